//! Proves that a value of a JSON document sits at its path.
//!
//! The trails of all the selectors on a document are merged into one tree, so that no hidden byte is scanned
//! twice. A walk over the tree goes through the document in order, and accounts for every byte from the
//! document's first to the start of the last selected value.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::slice::Iter;

use jurat_content::json::{self, Hop, Trail};
use jurat_selectors::Step;

use super::{invalid, response::ResponseCheck};
use crate::Result;
use crate::proof::{Class, Scan, Tally};
use crate::ranges::starting;

/// How far back from a member the comma before it is looked for.
const SEPARATOR_REACH: usize = 1024;
/// The longest spelling of a key or of a filter's value: six bytes for each of the selector's.
const MAX_TOKEN_LEN: usize = 6 * jurat_selectors::MAX_SELECTOR_LEN;

/// The selected values of one document.
pub struct Tree {
    /// Its start, the length of its prefix, and the start of its root value.
    origin: (usize, usize, usize),
    root: Node,
}

#[derive(Default)]
struct Node {
    /// By where their keys start, or in an array their values.
    children: BTreeMap<usize, Child>,
    /// One step always leads to one child. So two selectors that share a filter speak of the same element.
    steps: HashMap<Step, usize>,
}

struct Child {
    hop: Hop,
    index: Option<u32>,
    node: Node,
}

/// What is left of a trail.
struct Hints<'a> {
    hops: Iter<'a, Hop>,
    compared: Iter<'a, usize>,
}

impl Tree {
    pub fn new(trail: &Trail) -> Self {
        Self { origin: (trail.start, trail.prefix, trail.root), root: Node::default() }
    }

    /// Checks the open parts of a trail, and returns where its value starts. That holds only once
    /// [`Self::scan`] has added its tasks.
    pub fn insert(
        &mut self,
        check: &mut ResponseCheck,
        path: &[Step],
        trail: &Trail,
    ) -> Result<usize> {
        if self.origin != (trail.start, trail.prefix, trail.root) {
            return Err(invalid("one JSON document is placed twice"));
        }
        let mut hints = Hints { hops: trail.hops.iter(), compared: trail.compared.iter() };
        let value = self.root.insert(check, trail.root, path, &mut hints)?;
        if hints.hops.len() + hints.compared.len() > 0 {
            return Err(invalid("a trail is longer than its path"));
        }
        Ok(value)
    }

    pub fn scan(&self, check: &mut ResponseCheck) -> Result<()> {
        let (start, prefix_len, root) = self.origin;
        let prefix = starting(start, prefix_len);
        if json::prefix_len(&check.open(prefix.clone())?) != prefix_len {
            return Err(invalid("an unknown prefix stands before the JSON"));
        }
        whitespace(check, prefix.end..root)?;
        self.root.scan(check, root).map(drop)
    }
}

impl Node {
    /// This node's value starts at `at`.
    fn insert(
        &mut self,
        check: &mut ResponseCheck,
        at: usize,
        path: &[Step],
        hints: &mut Hints,
    ) -> Result<usize> {
        let Some((step, rest)) = path.split_first() else { return Ok(at) };
        let hop = hints.hops.next().ok_or_else(|| invalid("a trail is shorter than its path"))?;
        let opener = check.open(starting(at, 1))?;
        let start = match (step, &hop.key, opener.as_slice()) {
            (Step::Name(name), Some(key), b"{") => {
                let spells_name =
                    json::decode_string(&token(check, key.range.clone())?).as_ref() == Some(name);
                if !spells_name || check.open(starting(key.colon, 1))? != b":" {
                    return Err(invalid("a key is not the one that its path names"));
                }
                key.range.start
            }
            (Step::Index(_) | Step::Filter { .. }, None, b"[") => hop.value,
            _ => return Err(invalid("a step does not fit the container that it enters")),
        };

        let child = self.children.entry(start).or_insert_with(|| Child {
            hop: hop.clone(),
            index: None,
            node: Node::default(),
        });
        let has_other_index =
            matches!(step, Step::Index(index) if child.index.get_or_insert(*index) != index);
        if child.hop != *hop
            || has_other_index
            || *self.steps.entry(step.clone()).or_insert(start) != start
        {
            return Err(invalid("two trails disagree"));
        }
        if let Step::Filter { key, value } = step {
            let start = child.node.insert(check, hop.value, key, hints)?;
            let compared = starting(start, hints.compared.next().copied().unwrap_or(0));
            if !json::equals(&token(check, compared.clone())?, value) {
                return Err(invalid("an element does not pass its filter"));
            }
            terminator(check, compared.end)?;
        }
        child.node.insert(check, hop.value, rest, hints)
    }

    /// Accounts for the bytes from `at`, where this node's value starts, up to the start of the last value
    /// selected in it. Returns that offset, which lies outside strings, and how deep in this node it is.
    fn scan(&self, check: &mut ResponseCheck, at: usize) -> Result<(usize, u8)> {
        if self.children.is_empty() {
            return Ok((at, 0));
        }
        let array = check.tasks().new_array();
        let last_indexed =
            self.children.iter().rfind(|(_, child)| child.index.is_some()).map(|(start, _)| *start);
        let (mut cursor, mut depth) = (at + 1, 0);
        for (position, (&start, child)) in self.children.iter().enumerate() {
            let is_first = position == 0;
            if is_first && start == cursor {
                if child.index.is_some_and(|index| index != 0) {
                    return Err(invalid("an array's first element has an index other than 0"));
                }
            } else {
                let tally =
                    (Some(start) <= last_indexed).then_some(Tally { array, expected: child.index });
                check.scan(cursor..start, Scan::nesting(depth, tally))?;
                // Whitespace changes no state, so the comma too lies outside strings at this level.
                let tail = cursor.max(start.saturating_sub(SEPARATOR_REACH));
                check.scan(tail..start, Scan::separator(is_first && tail == cursor))?;
            }
            if let Some(key) = &child.hop.key {
                whitespace(check, key.range.end..key.colon)?;
                whitespace(check, key.colon + 1..child.hop.value)?;
            }
            (cursor, depth) = child.node.scan(check, child.hop.value)?;
        }
        Ok((cursor, depth + 1))
    }
}

fn token(check: &mut ResponseCheck, range: Range<usize>) -> Result<Vec<u8>> {
    if range.len() > MAX_TOKEN_LEN {
        return Err(invalid("a key or a filter's value is too long"));
    }
    check.open(range)
}

fn whitespace(check: &mut ResponseCheck, range: Range<usize>) -> Result<()> {
    if range.start == range.end {
        return Ok(());
    }
    check.scan(range, Scan::all("the whitespace before a JSON value", Class::Whitespace))
}

/// Shows that a value ends at `at`, without telling whether more follow it.
pub fn terminator(check: &mut ResponseCheck, at: usize) -> Result<()> {
    check.scan(starting(at, 1), Scan::all("the end of a JSON value", Class::Terminator))
}
