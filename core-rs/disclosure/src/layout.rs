//! What the prover declares. All of it is a hint: the verifier believes only what it checks or has proven.

use std::ops::Range;

use jurat_claims::selectors::Selector;
use jurat_claims::{Charset, Encoding, Notation, Predicate, TextNotation};
use jurat_content::{MAX_CHUNKS, MAX_REQUESTS, View, at_most, json::Trail};
use jurat_markup::Announcement;
use serde::{Deserialize, Serialize};

use crate::identity::{self, IdentifierUse};
use crate::proof::{Accepted, Precision};
use crate::{Error, MAX_ITEMS, Result, ranges};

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
    /// One for each exchange that has a selector with `css:`, `text:` or `after:`.
    #[serde(deserialize_with = "at_most::<MAX_REQUESTS, _, _>")]
    pub(crate) pages: Vec<Announcement>,
}

impl Layout {
    /// Whether its proof needs a [`PageChallenge`](crate::PageChallenge).
    pub fn needs_challenge(&self) -> bool {
        !self.pages.is_empty()
    }

    /// How many bytes the prover must commit to before it gets that challenge: at most 200 KB.
    pub fn committed_len(&self) -> usize {
        self.items.iter().map(Item::committed_len).sum()
    }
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

/// One field, claim, commitment, pseudonym or tie.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Item {
    /// Which response it is about.
    pub exchange: usize,
    pub selector: Selector,
    pub purpose: Purpose,
    /// One for each JSON path of the selector.
    #[serde(deserialize_with = "at_most::<4, _, _>")]
    pub trails: Vec<Trail>,
    pub hint: Hint,
}

/// What the verifier needs to know of an item besides its trails. A list or a parent is read to `read_to`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Hint {
    #[default]
    None,
    /// An optional value is not there. The trails then lead to its parent.
    Absent { read_to: usize },
    /// `shown` is the result in units of the last decimal, if it is shown.
    Total { read_to: usize, precision: Precision, shown: i128 },
}

impl Item {
    /// Whether two items are parts of one total.
    pub fn joins(&self, other: &Self) -> bool {
        matches!(&self.selector, Selector::Total(total) if total.spans_requests)
            && (&self.selector, &self.purpose) == (&other.selector, &other.purpose)
    }

    /// How many bytes the prover commits to for it: the window of a hidden text of a page.
    pub fn committed_len(&self) -> usize {
        let is_text =
            matches!(&self.selector, Selector::Value(locator) if locator.paths.is_empty());
        // A text's window is as wide in any charset.
        let notation = Notation::Text(TextNotation { charset: Charset::Ascii, entities: true });
        match &self.purpose {
            Purpose::Claim(predicate) if is_text => predicate.window(&notation),
            Purpose::Commit(encoding) if is_text => encoding.window(&notation),
            Purpose::Identify(_) if is_text => identity::AS_TEXT.window(&notation),
            _ => 0,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Purpose {
    /// Only a JSON value that is shown has its length declared, as it is written in the body.
    Show {
        len: usize,
    },
    Claim(Predicate),
    Commit(Encoding),
    Identify(IdentifierUse),
}

impl Purpose {
    /// What a total with this purpose must come to. `shown` is the result, if it is shown.
    pub fn accepted(&self, scale: usize, shown: i128) -> Result<Accepted> {
        let accepted = match self {
            Self::Show { .. } => Some(Accepted::exactly(shown)),
            Self::Claim(claim) => Accepted::by(claim, scale),
            _ => None,
        };
        accepted.ok_or_else(|| {
        Error::user(
            "invalid_selection",
            "a total can be revealed, or compared with a number. Its amounts are JSON numbers, also \
             `as cents`, or with `as 1234.56` strings that are written so",
        )
    })
    }
}
