//! The offsets by which a verifier follows a JSON path. All count from the start of the body.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::at_most;

/// The way from the start of a document to one value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trail {
    /// What is opened before the root value: a guard, the `(` of a callback, or the start of a comment.
    pub opening: Range<usize>,
    /// Where the root value starts.
    pub root: usize,
    /// One for each step.
    #[serde(deserialize_with = "at_most::<32, _, _>")]
    pub hops: Vec<Hop>,
}

/// Where one step of a path lands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hop {
    /// The key, for a name in a document that is not escaped.
    pub key: Option<MemberKey>,
    /// Where the value starts.
    pub value: usize,
    /// How far the proof must read to be sure of this step.
    pub read_to: usize,
}

/// Where a member's key lies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MemberKey {
    /// With its quotes.
    pub range: Range<usize>,
    /// The colon after it.
    pub colon: usize,
}
