//! The rule by which a shown field is the caption of a value. `docs/captions.md` has the argument.
//!
//! A prover picks its selectors, and could pick any caption with any value. So only a few exact
//! spellings count, in which the value's selector fixes the caption's.

use crate::selectors::{Cut, Element, JsonPath, Locator, PathStep};

/// The most characters of a caption. A longer text is prose.
const MAX_CAPTION_LEN: usize = 80;
/// The members by which an element of a JSON list names itself, the likeliest first.
const NAMING_MEMBERS: [&str; 6] =
    ["name", "label", "title", "caption", "displayName", "display_name"];
/// A child of a row that would shift the cells after it out of their columns.
const ODD_CELL: &str = ":is([colspan], :not(td, th))";
/// An input whose `value` is what it shows. That of a checkbox is there whether or not it is ticked.
const INPUT: &str = ":not([type=checkbox], [type=radio], [type=hidden])";
/// An element with a first child, and at most one more that holds text. Its first match is therefore also
/// the parent of the first match of [`LEADER`].
const HAS_CHILD: &str = ":has(> *):not(:has(> * ~ :not(br, img, svg) ~ :not(br, img, svg)))";
/// The first child of such an element.
const LEADER: &str = " > :first-child:not(:has(~ :not(br, img, svg) ~ :not(br, img, svg)))";

/// A shown field that is proven to belong to a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Caption<'a> {
    /// The field's selector, in canonical form.
    pub selector: String,
    /// The field's value.
    pub text: &'a str,
    /// What it says of the value.
    pub role: CaptionRole<'a>,
}

/// What a [`Caption`] says of its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaptionRole<'a> {
    /// It names this value and no other.
    Label,
    /// It stands before the value, which is all the rest of their parent's text. That may be several
    /// values in a row, so it names the value only in a statement that could not be of them together.
    Leader,
    /// It heads the value's column. With it comes the first cell of the value's row, if that is shown.
    Column(Option<&'a str>),
    /// It names the element of a JSON list that holds the value. Other values share it.
    Element,
}

/// How a caption and its value stand in a page, as children of one container. Positions count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaptionPair {
    /// The `dt` and the `dd` with this position among their kind.
    Term(usize),
    /// The `th` and the `td` with this position among their kind. No `td` follows that one.
    Heading(usize),
    /// A table's column header and a cell.
    Column {
        /// The headers are a `thead`, and not the first row of the `tbody`.
        has_head: bool,
        /// The value's row in the `tbody`.
        row: usize,
        /// The value's cell in its row.
        cell: usize,
        /// The same, counted from the row's end.
        from_end: usize,
    },
}

impl CaptionPair {
    /// The selectors of the value and of its caption, under the elements that `container` matches.
    pub fn selectors(self, container: &str) -> [Locator; 2] {
        self.endings().map(|ending| whole(format!("{container}{ending}"), None))
    }

    /// Both start with one element, the fork, which must lead to both and holds no other fork. So the
    /// first match of each selector comes from the same fork.
    fn endings(self) -> [String; 2] {
        let (fork, to_value, to_caption) = match self {
            Self::Term(n) => (
                format!("dt:nth-of-type({n}):not(:has(dt))"),
                format!("+ dd:nth-of-type({n})"),
                None,
            ),
            Self::Heading(n) => (
                format!("th:nth-of-type({n}):not(:has(th, + td + td))"),
                format!("+ td:nth-of-type({n})"),
                None,
            ),
            Self::Column { has_head, row, cell, from_end } => {
                let row = format!("> tr:nth-child({row})");
                let cell = format!("> :nth-child({cell}):nth-last-child({from_end})");
                match has_head {
                    true => (
                        format!(
                            "thead:not(:has(thead, tr + tr, > tr > {ODD_CELL}, + tbody thead, \
                             + tbody [rowspan], + tbody th + th, + tbody {row} > {ODD_CELL}))"
                        ),
                        format!("+ tbody {row} {cell}"),
                        Some(format!("> tr:only-child {cell}")),
                    ),
                    false => (
                        format!(
                            "tbody:not(:has(tbody, [rowspan], tr + tr > th + th, \
                             > :first-child > :is([colspan], :not(th)), {row} > {ODD_CELL}))"
                        ),
                        format!("{row} {cell}"),
                        Some(format!("> tr:first-child {cell}")),
                    ),
                }
            }
        };
        match to_caption {
            None => [format!(" > {fork} {to_value}"), format!(" > {fork}:has({to_value})")],
            Some(to_caption) => [
                format!(" > {fork}:has({to_caption}) {to_value}"),
                format!(" > {fork}:has({to_value}) {to_caption}"),
            ],
        }
    }

    /// The pair whose value `css` selects, and its container.
    fn of_value(css: &str) -> Option<(Self, &str)> {
        let mut numbers = css.rsplit(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty());
        let [last, cell, row] =
            [(); 3].map(|()| numbers.next().and_then(|it| it.parse().ok()).unwrap_or(0));
        let column = |has_head| Self::Column { has_head, row, cell, from_end: last };
        let pairs = [Self::Term(last), Self::Heading(last), column(true), column(false)];
        // Without a `thead`, the first row is the headers themselves.
        pairs.into_iter().take(if row > 1 { 4 } else { 3 }).find_map(|pair| {
            let container = css.strip_suffix(&pair.endings()[0])?;
            is_one_selector(container).then_some((pair, container))
        })
    }
}

impl Locator {
    /// The selectors of a value that is all of an element's text after its first child, and of that child,
    /// whose text is `caption`.
    pub fn after_first_child(parent: &str, caption: &str) -> [Self; 2] {
        let parent = format!("{parent}{}", if is_own_anchor(parent) { "" } else { HAS_CHILD });
        let child = whole(format!("{parent}{LEADER}"), None);
        let cut = Some(Cut::Between(caption.replace('&', "&amp;"), String::new()));
        [Self { cut, ..whole(parent, None) }, child]
    }

    /// The selectors of an input's value and of its label.
    pub fn labelled_input(id: &str) -> [Self; 2] {
        [
            whole(format!("input#{id}{INPUT}"), Some("value")),
            whole(format!("label[for={id}]"), None),
        ]
    }

    /// The selectors of the members that may name the element of a JSON list which holds this value.
    pub fn naming_members(&self) -> Vec<Self> {
        let Some(JsonPath(steps)) = self.paths.last() else { return Vec::new() };
        let Some(element) = steps.iter().rposition(|step| !matches!(step, PathStep::Name(_)))
        else {
            return Vec::new();
        };
        // `[*]` is the only element that has the keys after it, so it can differ with the last key.
        let varies =
            steps.contains(&PathStep::Any) || matches!(steps[element], PathStep::Descendant(_));
        let mut members = Vec::new();
        for name in NAMING_MEMBERS {
            let mut member = self.clone();
            let JsonPath(steps) = &mut member.paths[self.paths.len() - 1];
            steps.truncate(element + 1);
            steps.push(PathStep::Name(name.into()));
            members.push(member);
        }
        if varies || element + 1 == steps.len() || members.contains(self) {
            members.clear();
        }
        members
    }

    /// This value's caption. `shown` gives the text of a string field **of the same response**, by its
    /// canonical selector. The attestation must prove places, which version 1 does not.
    pub fn caption<'a>(&self, shown: &dyn Fn(&str) -> Option<&'a str>) -> Option<Caption<'a>> {
        let read = |locator: &Self, role| {
            let selector = locator.to_string();
            let text = shown(&selector).filter(|text| is_caption(text))?;
            Some(Caption { selector, text, role })
        };
        if !self.paths.is_empty() {
            return self
                .naming_members()
                .iter()
                .find_map(|member| read(member, CaptionRole::Element));
        }
        let Element { css, attribute } = self.element.as_ref()?;
        let tied =
            |[value, caption]: [Self; 2], role| read(&caption, role).filter(|_| value == *self);
        if attribute.is_some() {
            let id = css.strip_prefix("input#")?.strip_suffix(INPUT)?;
            return tied(Self::labelled_input(id), CaptionRole::Label)
                .filter(|_| id.chars().all(is_in_name));
        }
        if let Some(Cut::Between(left, _)) = &self.cut {
            let parent = css.strip_suffix(HAS_CHILD).unwrap_or(css);
            let text = left.replace("&amp;", "&");
            let caption = tied(Self::after_first_child(parent, &text), CaptionRole::Leader);
            return caption.filter(|caption| caption.text == text && is_one_selector(parent));
        }
        let (pair, container) = CaptionPair::of_value(self.whole_element()?)?;
        let role = match pair {
            CaptionPair::Column { has_head, row, cell, from_end } if cell > 1 => {
                let from_end = from_end.saturating_add(cell - 1);
                let [first, _] =
                    CaptionPair::Column { has_head, row, cell: 1, from_end }.selectors(container);
                CaptionRole::Column(shown(&first.to_string()).filter(|text| is_short(text)))
            }
            CaptionPair::Column { .. } => CaptionRole::Column(None),
            _ => CaptionRole::Label,
        };
        read(&pair.selectors(container)[1], role)
    }
}

fn whole(css: String, attribute: Option<&str>) -> Locator {
    let element = Some(Element { css, attribute: attribute.map(String::from) });
    Locator { element, cut: None, paths: Vec::new() }
}

fn is_short(text: &str) -> bool {
    (1..=MAX_CAPTION_LEN).contains(&text.chars().count())
}

/// A text with no letter is another value, and names nothing.
fn is_caption(text: &str) -> bool {
    is_short(text) && text.contains(|c: char| c.is_ascii_alphabetic() || is_foreign_letter(c))
}

/// Nearly any character beyond Latin-1's signs but for punctuation, currencies and symbols. The exact
/// table would be a large part of the checker's module.
fn is_foreign_letter(c: char) -> bool {
    matches!(c, '\u{c0}'..='\u{1fff}' | '\u{3040}'..='\u{d7ff}')
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-' || c == '_'
}

/// Whether this is one compound with an id, a class or an attribute. Only its first match is searched.
fn is_own_anchor(css: &str) -> bool {
    css.contains(['#', '.', '[']) && css.chars().all(|c| is_in_name(c) || "#.[=]".contains(c))
}

/// Whether steps that are appended to this CSS apply to all of it. They would not after a list's comma,
/// nor in a comment, a string, an escape or a bracket that it leaves open, which CSS closes at its end.
fn is_one_selector(css: &str) -> bool {
    let (mut parentheses, mut brackets, mut chars) = (0, 0, css.chars());
    while let Some(c) = chars.next() {
        match c {
            '(' => parentheses += 1,
            ')' if parentheses > 0 => parentheses -= 1,
            '[' => brackets += 1,
            ']' if brackets > 0 => brackets -= 1,
            '\\' if chars.next().is_some_and(|next| matches!(next, '.' | ':' | '0'..='9')) => {}
            c if is_in_name(c) || " #.:*>+~=".contains(c) => {}
            _ => return false,
        }
    }
    !css.is_empty() && parentheses == 0 && brackets == 0
}
