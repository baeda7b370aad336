//! What the check of a page takes and gives, and what its parts share.

use std::ops::Range;

use jurat_claims::{Notation, selectors::Selector};
use serde::{Deserialize, Serialize};

use crate::announcement::{BLOCK_LEN, Place};
use crate::{Error, charset::Decoding, css::Tests, subject::Subject};

/// What the verifier knows of a body without any proof.
#[derive(Clone, Copy)]
pub struct BodyFacts<'a> {
    /// The response's Content-Type.
    pub content_type: Option<&'a str>,
    /// In bytes, without chunk framing.
    pub len: usize,
    /// Whether a length or a last chunk proves that it ends there.
    pub has_proven_end: bool,
}

/// One selector with `css:`, `text:` or `after:`.
pub struct Query<'a> {
    /// What is looked for.
    pub selector: &'a Selector,
    /// For a text that stays hidden.
    pub window: Option<CommittedText>,
}

/// Where a hidden text lies among the bytes that the prover commits to.
#[derive(Clone)]
pub struct CommittedText {
    /// The text is padded with zeros to fill it.
    pub committed: Range<usize>,
    /// Whether it will be read as a number.
    pub is_number: bool,
    /// Whether it will be read as a date, a time or an identifier, which a lost digit would change too.
    pub has_digits: bool,
    /// The decimal separator for which a tag between two digits stands, if its format says so.
    pub raised_point: Option<u8>,
}

/// What a query finds, once the proof has passed.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// A text, decoded.
    Shown(String),
    /// The query's window holds the text's source.
    Hidden(Notation),
    /// The offset at which the query's path begins, and what stands there.
    Json(usize, JsonHost),
    /// How many elements match.
    Count(usize),
}

/// What holds JSON in a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JsonHost {
    /// A script, or a body that is no page.
    Raw,
    /// An element's text, with entities.
    Text,
    /// An attribute's value, with entities.
    Attribute,
}

/// What the verifier learns of a page's structure. None of it is attested.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Structure {
    /// How many bytes the proof reads, from the body's first.
    pub scanned: usize,
    /// The announced tags from each anchor on, such as `<tr><td></td>`.
    pub tags: Vec<String>,
    /// Each compound that tests attributes, and how many of those tags pass it.
    pub tests: Vec<(String, usize)>,
}

/// One query, or the page's declaration of its charset.
pub(super) struct Item<'a> {
    pub subject: Subject,
    pub place: &'a Place,
    pub window: Option<CommittedText>,
    pub selector: Option<&'a Selector>,
}

impl Item<'_> {
    pub fn error(&self, error: Error) -> jurat_content::Error {
        let error = jurat_content::Error::from(error);
        self.selector.map_or(error.clone(), |selector| error.about(selector))
    }
}

/// What all checks of one announcement share.
pub(super) struct PageContext<'a> {
    pub body: BodyFacts<'a>,
    pub reading: Decoding,
    pub tests: Tests,
    /// The blocks that the proof reads.
    pub blocks: usize,
}

impl PageContext<'_> {
    /// All the blocks of the body, which the proof must read.
    pub fn whole_body(&self) -> Result<Range<usize>, Error> {
        match (self.body.has_proven_end, self.blocks == self.body.len.div_ceil(BLOCK_LEN)) {
            (false, _) => Err(Error::UnprovenEnd),
            (_, false) => Err(Error::Invalid("the proof does not read to the end of the body")),
            _ => Ok(0..self.blocks),
        }
    }
}

/// `inner`, if it is not empty and lies in `outer`.
pub(super) fn within(inner: &Range<usize>, outer: &Range<usize>) -> Result<Range<usize>, Error> {
    match outer.start <= inner.start && inner.start < inner.end && inner.end <= outer.end {
        true => Ok(inner.clone()),
        false => Err(Error::Invalid("a place lies outside the blocks that hold it")),
    }
}
