//! What the prover declares. All of it is a hint: the verifier believes only what it checks or has proven.

use std::ops::Range;

use jurat_claims::{Encoding, Predicate};
use jurat_content::{MAX_CHUNKS, MAX_REQUESTS, View, at_most, json::Trail};
use jurat_selectors::Selector;
use serde::{Deserialize, Serialize};

use crate::{MAX_ITEMS, ranges};

const MAX_RUNS: usize = 2 * MAX_CHUNKS;

/// The opened bytes of a connection, and where the selected values lie. It holds no hidden byte.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    pub(crate) sent: Opened,
    pub(crate) received: Opened,
    #[serde(deserialize_with = "at_most::<MAX_ITEMS, _, _>")]
    pub(crate) items: Vec<Item>,
    /// One for each exchange.
    #[serde(deserialize_with = "at_most::<MAX_REQUESTS, _, _>")]
    pub(crate) asked: Vec<Asked>,
    /// There are several requests, and all carry the same credentials.
    pub(crate) same_credentials: bool,
}

/// What the user asked to have attested of one exchange, among what the verifier sees anyway. A length
/// can tell which of a few values is hidden, so none is attested unasked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Asked {
    /// `request:header:Content-Length`
    pub request_length: bool,
    /// `header:*`
    pub all_headers: bool,
}

/// The open bytes of one direction.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Opened {
    #[serde(deserialize_with = "at_most::<MAX_RUNS, _, _>")]
    pub ranges: Vec<Range<usize>>,
    /// Those of all ranges, one after another.
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

impl Opened {
    pub fn new(data: &[u8], ranges: impl IntoIterator<Item = Range<usize>>) -> Self {
        let ranges = ranges::merged(ranges);
        let bytes = ranges.iter().map(|range| &data[range.clone()]).collect::<Vec<_>>().concat();
        Self { ranges, bytes }
    }

    /// `None` unless the ranges are in order, inside `len`, and use up the bytes.
    pub fn view(&self, len: usize) -> Option<View<'_>> {
        let mut rest = self.bytes.as_slice();
        let runs =
            self.ranges.iter().map(|range| Some((range.start, rest.split_off(..range.len())?)));
        let view = View::sparse(len, runs.collect::<Option<_>>()?)?;
        rest.is_empty().then_some(view)
    }
}

/// One field, claim or commitment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Item {
    /// Which response it is about.
    pub exchange: usize,
    pub selector: Selector,
    pub purpose: Purpose,
    /// For JSON selectors.
    pub trail: Option<Trail>,
    /// For HTML and text selectors.
    pub context: Option<Surroundings>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Purpose {
    /// Only a value that is shown has its length declared.
    Show {
        len: usize,
    },
    Claim(#[serde(with = "as_text")] Predicate),
    Commit(Encoding),
}

/// What stands around a value of a page, by offsets in the body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Surroundings {
    /// The value starts where this ends.
    pub left: Range<usize>,
    /// The bytes after the value. After a hidden value, their offset stays hidden.
    #[serde(with = "serde_bytes")]
    pub right: Vec<u8>,
    /// What shows the page's charset.
    #[serde(deserialize_with = "at_most::<16, _, _>")]
    pub evidence: Vec<Range<usize>>,
}

/// As text, a claim's size can be bounded before any of it is parsed.
mod as_text {
    use jurat_claims::Predicate;
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    const MAX_LEN: usize = 64 << 10;

    pub fn serialize<S: Serializer>(
        predicate: &Predicate,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_str(predicate)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Predicate, D::Error> {
        match String::deserialize(deserializer)? {
            text if text.len() > MAX_LEN => Err(D::Error::custom("a claim is longer than 64 KB")),
            text => text.parse().map_err(D::Error::custom),
        }
    }
}
