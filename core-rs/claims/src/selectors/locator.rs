//! The selectors that name one value in the body of a response.

use std::fmt;

use crate::selectors::{JsonPath, Parsed, PathStep, path_parser};

/// Narrows a body down to one value, by each of its members in turn. At least one is present.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Locator {
    /// `css:`
    pub element: Option<Element>,
    /// `text:` or `after:`
    pub cut: Option<Cut>,
    /// The first leads into the JSON found so far, and each further one into the JSON in a string.
    pub paths: Vec<JsonPath>,
}

/// The first element of a page that matches, or one of its attributes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Element {
    /// As it was written. It is parsed where it is used.
    pub css: String,
    /// The name after `@`.
    pub attribute: Option<String>,
}

/// A place in text, named by a left side that occurs only once.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Cut {
    /// `text:LEFT{}RIGHT`. In an element, an empty side stands for that end of the element.
    Between(String, String),
    /// `after:LEFT`, which a path follows.
    After(String),
}

impl Locator {
    pub(super) fn parse(text: &str) -> Parsed<Self> {
        let (element, rest) = match text.strip_prefix("css:") {
            Some(css) => Element::parse(css).map(|(element, rest)| (Some(element), rest))?,
            None => (None, text),
        };
        let (cut, paths) = if let Some(pattern) = rest.strip_prefix("text:") {
            (Some(between(pattern, element.is_some())?), Vec::new())
        } else if let Some(rest) = rest.strip_prefix("after:") {
            after(rest.trim()).map(|(cut, paths)| (Some(cut), paths))?
        } else if rest.is_empty() && element.is_some() {
            (None, Vec::new())
        } else {
            (None, path_parser::paths(rest.trim_end())?)
        };
        if cut.is_some() && element.as_ref().is_some_and(|element| element.attribute.is_some()) {
            return Err("only a JSON path can follow an attribute");
        }
        let in_css =
            element.as_ref().and_then(|element| row_of_css(&element.css)).into_iter().count();
        if in_css
            + paths
                .iter()
                .flat_map(|path| &path.0)
                .filter(|step| **step == PathStep::Chosen)
                .count()
            > 1
        {
            return Err("a selector leaves only one row to the prover");
        }
        Ok(Self { element, cut, paths })
    }

    pub(super) fn row(&self) -> Option<String> {
        self.element.as_ref().and_then(|element| row_of_css(&element.css)).or_else(|| {
            let path = self.paths.iter().position(|path| path.0.contains(&PathStep::Chosen))?;
            let mut row = Self { paths: self.paths[..=path].into(), ..self.clone() };
            let steps = &mut row.paths[path].0;
            steps.truncate(steps.iter().position(|step| *step == PathStep::Chosen)? + 1);
            Some(row.to_string())
        })
    }

    /// The CSS selector, if this is all the text of an element.
    pub fn whole_element(&self) -> Option<&str> {
        match self {
            Self { element: Some(Element { css, attribute: None }), cut: None, paths } => {
                paths.is_empty().then_some(css)
            }
            _ => None,
        }
    }
}

impl Element {
    /// Returns what follows the element too.
    fn parse(text: &str) -> Parsed<(Self, &str)> {
        let (css, mut rest) = text.split_at(end_of_css(text));
        let css = css.trim();
        if css.is_empty() || css.starts_with('$') {
            return Err("expected a CSS selector after `css:`, as in `css:#balance`");
        }
        // In the canonical spelling it would escape what follows, which would then read as CSS.
        if (css.len() - css.trim_end_matches('\\').len()) % 2 == 1 {
            return Err("the CSS ends in a backslash");
        }
        let mut attribute = None;
        if let Some(named) = rest.strip_prefix('@') {
            let name;
            (name, rest) = named.split_once(' ').unwrap_or((named.trim_end(), ""));
            let fits = |c: char| c.is_ascii_alphanumeric() || "-_:.".contains(c);
            if name.is_empty() || !name.chars().all(fits) {
                return Err(
                    "expected the name of an attribute after `@`, as in `css:time@datetime`",
                );
            }
            attribute = Some(name.into());
        }
        Ok((Self { css: css.into(), attribute }, rest.trim_start()))
    }
}

/// Where something starts that CSS never holds.
fn end_of_css(text: &str) -> usize {
    let ends = |previous: char, rest: &str| {
        let is_pattern = rest.starts_with("text:") && rest.contains("{}");
        rest.starts_with('@')
            || (previous == ' '
                && (rest.starts_with('$') || is_pattern || rest.starts_with("after:")))
    };
    find_in_css(text, ends).unwrap_or(text.len())
}

/// The selector up to and with its `:any`.
pub(super) fn row_of_css(css: &str) -> Option<String> {
    find_in_css(css, |_, rest| rest.starts_with(":any")).map(|at| format!("css:{}:any", &css[..at]))
}

/// Whether each selector of a list has a step before its last.
pub(super) fn has_parent(css: &str) -> bool {
    let comma = find_in_css(css, |_, rest| rest.starts_with(','));
    let first = css[..comma.unwrap_or(css.len())].trim();
    find_in_css(first, |_, rest| rest.starts_with([' ', '>', '+', '~'])).is_some()
        && comma.is_none_or(|at| has_parent(&css[at + 1..]))
}

/// The first place outside brackets and quotes that passes `test`, which gets the character before it too.
fn find_in_css(text: &str, test: impl Fn(char, &str) -> bool) -> Option<usize> {
    let (mut quote, mut bracketed, mut previous) = (None, false, '\0');
    let mut chars = text.char_indices();
    while let Some((at, c)) = chars.next() {
        match (c, quote) {
            ('\\', _) => drop(chars.next()),
            (c, Some(open)) if c == open => quote = None,
            ('\'' | '"', None) => quote = Some(c),
            ('[' | ']', None) => bracketed = c == '[',
            (_, None) if !bracketed && test(previous, &text[at..]) => return Some(at),
            _ => {}
        }
        previous = c;
    }
    None
}

/// Spaces at the end of a pattern are part of its right side.
fn between(pattern: &str, is_in_element: bool) -> Parsed<Cut> {
    match pattern.split_once("{}") {
        Some((_, right)) if right.contains("{}") => Err("a pattern holds `{}` only once"),
        Some(("", "")) => Err("a pattern has text on a side of `{}`"),
        Some((left, right)) if is_in_element || !(left.is_empty() || right.is_empty()) => {
            Ok(Cut::Between(left.into(), right.into()))
        }
        _ => Err("a pattern has text on both sides of `{}`, as in `text:Total: {} EUR`"),
    }
}

/// The left side may itself hold ` $`, so it ends at the first one that starts a path.
fn after(text: &str) -> Parsed<(Cut, Vec<JsonPath>)> {
    let mut error = "a path follows the left side, as in `after:window.STATE = $.user.age`";
    for (at, _) in text.match_indices(" $") {
        match path_parser::paths(&text[at..]) {
            Ok(paths) => return Ok((Cut::After(text[..at].trim_end().into()), paths)),
            Err(cause) => error = cause,
        }
    }
    Err(error)
}

impl fmt::Display for Locator {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let element = self.element.iter().map(|Element { css, attribute }| match attribute {
            Some(name) => format!("css:{css}@{name}"),
            None => format!("css:{css}"),
        });
        let cut = self.cut.iter().map(|cut| match cut {
            Cut::Between(left, right) => format!("text:{left}{{}}{right}"),
            Cut::After(left) => format!("after:{left}"),
        });
        let parts = element.chain(cut).chain(self.paths.iter().map(ToString::to_string));
        f.write_str(&parts.collect::<Vec<_>>().join(" "))
    }
}
