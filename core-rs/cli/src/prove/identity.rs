//! Pseudonyms and ties on the command line.

use std::collections::{BTreeMap, BTreeSet};

use jurat::Plan;
use jurat_attestation::printable;

use crate::failure::Failure;

/// What the user is told of a proof that has a pseudonym.
pub const PSEUDONYM_NOTICE: &str = "The audience gets a pseudonym, by which it can recognise you \
    again. It cannot find the value behind it, but the verifier can test guesses of that value.";

pub fn has_pseudonym(plan: &Plan) -> bool {
    plan.selections.iter().any(|selection| !selection.pseudonyms.is_empty())
}

/// A tie that stands alone proves nothing, so its name is probably misspelt.
pub fn refuse_lone_ties(plan: &Plan) -> Result<(), Failure> {
    let mut places: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for (index, selection) in plan.selections.iter().enumerate() {
        for (name, selector) in selection.ties.iter().filter_map(|tie| tie.split_once('=')) {
            places.entry(name).or_default().insert((index, selector));
        }
    }
    match places.iter().find(|(_, places)| places.len() < 2) {
        Some((name, _)) => Err(Failure::usage(format!(
            "only one --tie has the name {}; give NAME=SELECTOR for each of the equal values",
            printable(name)
        ))),
        None => Ok(()),
    }
}
