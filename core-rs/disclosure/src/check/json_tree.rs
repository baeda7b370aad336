//! Proves where names and indexes lead in JSON that is not escaped.
//!
//! The steps of all the selectors below one value are merged into a tree, so that no hidden byte is scanned
//! twice. A walk over the tree goes through the JSON in order, and accounts for every byte from that value's
//! first to the start of the last selected one.

use std::collections::{BTreeMap, HashMap};

use jurat_claims::selectors::PathStep;
use jurat_content::json::{self, Hop};

use crate::Result;
use crate::check::body::ResponseCheck;
use crate::errors::invalid;
use crate::proof::{Class, CommaCount, Scan};
use crate::ranges::starting;

/// How far back from a member the comma before it is looked for.
const SEPARATOR_REACH: usize = 1024;
/// The longest spelling of a key: six bytes for each of the selector's.
const MAX_KEY_LEN: usize = 6 * jurat_claims::selectors::MAX_SELECTOR_LEN;

/// The selected values inside one value.
#[derive(Default)]
pub struct Tree {
    /// By where their keys start, or in an array their values.
    children: BTreeMap<usize, Child>,
    /// One step always leads to one child, even where a key is repeated.
    steps: HashMap<PathStep, usize>,
}

struct Child {
    hop: Hop,
    index: Option<u32>,
    tree: Tree,
}

impl Tree {
    /// Checks the open parts of some hops from the value at `at`, and returns where they lead. That holds
    /// only once [`Self::scan`] has added its tasks.
    pub fn insert(
        &mut self,
        check: &mut ResponseCheck,
        at: usize,
        path: &[PathStep],
        hops: &[Hop],
    ) -> Result<usize> {
        let (Some(step), Some(hop)) = (path.first(), hops.first()) else { return Ok(at) };
        let opener = check.open(starting(at, 1))?;
        let (start, index) = match (step, &hop.key, opener.as_slice()) {
            (PathStep::Name(name), Some(key), b"{") if key.range.len() <= MAX_KEY_LEN => {
                let spells_name =
                    json::decode_string(&check.open(key.range.clone())?).as_ref() == Some(name);
                if !spells_name || check.open(starting(key.colon, 1))? != b":" {
                    return Err(invalid("a key is not the one that its path names"));
                }
                (key.range.start, None)
            }
            (PathStep::Index(index), None, b"[") => (hop.value, Some(*index)),
            _ => return Err(invalid("a step does not fit the container that it enters")),
        };
        let child = self.children.entry(start).or_insert_with(|| Child {
            hop: hop.clone(),
            index,
            tree: Self::default(),
        });
        if (&child.hop, child.index) != (hop, index)
            || *self.steps.entry(step.clone()).or_insert(start) != start
        {
            return Err(invalid("two trails disagree"));
        }
        child.tree.insert(check, hop.value, &path[1..], &hops[1..])
    }

    /// Accounts for the bytes from `at`, where this tree's value starts, up to the start of the last value
    /// selected in it. Returns that offset, which lies outside strings, and how deep in this value it is.
    pub fn scan(
        &self,
        check: &mut ResponseCheck,
        at: usize,
        is_strict: bool,
    ) -> Result<(usize, u8)> {
        if self.children.is_empty() {
            return Ok((at, 0));
        }
        let array = check.tasks().new_array();
        let (mut cursor, mut depth) = (at + 1, 0);
        for (position, (&start, child)) in self.children.iter().enumerate() {
            let is_first = position == 0;
            if is_first && start == cursor {
                if child.index.is_some_and(|index| index != 0) {
                    return Err(invalid("an array's first element has an index other than 0"));
                }
            } else {
                let commas = child.index.map(|expected| CommaCount { array, expected });
                check.scan(cursor..start, Scan::nesting(depth, commas, is_strict))?;
                // Whitespace changes no state, so the comma too lies outside strings at this level.
                let tail = cursor.max(start.saturating_sub(SEPARATOR_REACH));
                check.scan(tail..start, Scan::separator(is_first && tail == cursor))?;
            }
            if let Some(key) = &child.hop.key {
                whitespace(check, key.range.end..key.colon)?;
                whitespace(check, key.colon + 1..child.hop.value)?;
            }
            (cursor, depth) = child.tree.scan(check, child.hop.value, is_strict)?;
        }
        Ok((cursor, depth + 1))
    }
}

/// Has a range scanned for whitespace, unless it is empty.
pub fn whitespace(check: &mut ResponseCheck, range: std::ops::Range<usize>) -> Result<()> {
    if range.start == range.end {
        return Ok(());
    }
    check.scan(range, Scan::all("the whitespace before a JSON value", Class::Whitespace))
}
