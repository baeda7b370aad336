//! The prover's side: where a value and its context lie in a body.

use std::{cell::OnceCell, ops::Range};

use crate::{
    Checked, Error, Opened, Target,
    charset::Reading,
    check::{MAX_LEFT_LEN, check, check_as},
    css::Selector,
    nesting::is_void,
    tree::Tree,
};

const MAX_OPENED_TAGS: usize = 16;
const UNCLEAR_END: Error = Error::Unprovable(
    "the tags around it do not show where the element starts and ends; select its parent, or use `text:`",
);

/// A value and the bytes to open around it. The three ranges are adjacent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Located {
    /// The selector to attest: the one asked for, narrowed to what the context shows.
    pub target: Target,
    /// The start tags or the pattern's left side, and the blanks before the value.
    pub left: Range<usize>,
    /// The value's source.
    pub value: Range<usize>,
    /// The blanks after the value, and the tags that end it or the pattern's right side.
    pub right: Range<usize>,
    /// What shows the charset, to be opened too: the body's first bytes, a `meta` tag, or nothing.
    pub evidence: Vec<Range<usize>>,
}

impl Located {
    /// What the verifier would make of this with the value opened. `body` is the one it was located in.
    pub fn check(&self, body: &[u8], content_type: Option<&str>) -> Result<Checked, Error> {
        let bytes = |range: &Range<usize>| body.get(range.clone()).unwrap_or_default();
        let evidence: Vec<_> =
            self.evidence.iter().map(|range| (range.start, bytes(range))).collect();
        let (left, value, right) =
            (bytes(&self.left), Some(bytes(&self.value)), bytes(&self.right));
        check(&self.target, &Opened { content_type, evidence: &evidence, left, value, right })
    }
}

/// Finds the one value that `target` selects, with a context that [`check`] accepts.
pub fn locate(body: &[u8], content_type: Option<&str>, target: &Target) -> Result<Located, Error> {
    Page::new(body, content_type)?.locate(target)
}

/// A body, parsed at most once.
pub(crate) struct Page<'a> {
    pub body: &'a [u8],
    pub reading: Reading,
    tree: OnceCell<Tree>,
}

impl<'a> Page<'a> {
    pub fn new(body: &'a [u8], content_type: Option<&str>) -> Result<Self, Error> {
        if i32::try_from(body.len()).is_err() {
            return Err(Error::Unprovable("the page is larger than 2 GiB"));
        }
        Ok(Self { body, reading: Reading::new(content_type, &[(0, body)])?, tree: OnceCell::new() })
    }

    pub fn tree(&self) -> &Tree {
        self.tree.get_or_init(|| Tree::of_page(self.body))
    }

    pub fn locate(&self, target: &Target) -> Result<Located, Error> {
        match target {
            Target::Css(css) => self.locate_element(css),
            Target::Text { left, right } => self.locate_pattern([left, right]),
        }
    }

    /// `value` in `context`, if the verifier will accept it for `target`.
    pub fn vetted(
        &self,
        target: Target,
        context: Range<usize>,
        value: Range<usize>,
    ) -> Result<Located, Error> {
        let (left, right) = (context.start..value.start, value.end..context.end);
        let bytes = |range: &Range<usize>| &self.body[range.clone()];
        check_as(&self.reading, &target, bytes(&left), Some(bytes(&value)), bytes(&right))?;
        Ok(Located { target, left, value, right, evidence: self.reading.evidence.clone() })
    }

    fn locate_element(&self, css: &str) -> Result<Located, Error> {
        let selector: Selector = css.parse()?;
        if !self.reading.is_html {
            return Err(Error::NotHtml);
        }
        let index = match selector.select(self.tree(), self.body, &self.reading)[..] {
            [] => return Err(Error::NoMatch),
            [index] => index,
            ref several => return Err(Error::SeveralElements(several.len())),
        };
        let element = &self.tree().elements[index];
        let value = self.text_of(index)?;
        let end = element.end.range().end;

        let as_asked = selector.is_local().then(|| css.to_owned());
        let starts = self.context_starts(index);
        let mut refusal = UNCLEAR_END;
        for css in as_asked.into_iter().chain(selector.narrowings(&element.name)) {
            for &start in &starts {
                match self.vetted(Target::Css(css.clone()), start..end, value.clone()) {
                    Ok(located) => return Ok(located),
                    Err(Error::Mismatch(_)) => {}
                    Err(error) if start == starts[0] => refusal = error,
                    Err(_) => {}
                }
            }
        }
        Err(refusal)
    }

    /// The source of an element's text, which must be all in one piece.
    fn text_of(&self, index: usize) -> Result<Range<usize>, Error> {
        let Tree { elements, runs } = self.tree();
        let element = &elements[index];
        let end = element.end.range();
        if is_void(&element.name) {
            return Err(Error::Unprovable(
                "the element has no text; select an attribute with a pattern, such as \
                 `text:name=\"city\" value=\"{}\"`",
            ));
        }
        let value = match &runs[element.runs.range()] {
            [] => end.start..end.start,
            [run] => run.span.range(),
            _ => {
                return Err(Error::Unprovable(
                    "the element's text is split by tags or comments; select the inner element that \
                     holds the value, or use `text:`",
                ));
            }
        };
        if element.tag.range().is_empty() || end.is_empty() {
            return Err(UNCLEAR_END);
        }
        let mut inner =
            elements[index..].iter().take_while(|inner| inner.tag.range().start < end.start);
        if inner.any(|inner| &*inner.name == "input") {
            return Err(Error::Unprovable(
                "its context would show a form field, which may be secret; use `text:`",
            ));
        }
        Ok(value)
    }

    /// Where the left context may start: at the element's own tag, or at an ancestor's that leads straight
    /// to it. Anything else in between might be secret.
    fn context_starts(&self, index: usize) -> Vec<usize> {
        let tree = self.tree();
        let tags = tree.lineage(index).map(|element| tree.elements[element].tag.range());
        let mut starts: Vec<usize> = Vec::new();
        for tag in tags.filter(|tag| !tag.is_empty()).take(MAX_OPENED_TAGS) {
            let gap = starts.last().map_or(&[][..], |&inner| &self.body[tag.end..inner]);
            if gap.len() > MAX_LEFT_LEN || !gap.trim_ascii().is_empty() {
                break;
            }
            starts.push(tag.start);
        }
        starts
    }
}
