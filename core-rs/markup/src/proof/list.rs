//! Proves that the tags of a page, from an anchor on, are the announced list.
//!
//! The bytes of each tag's name, and its `>` with its flags and test bits, are absorbed into a [`Fold`]: a
//! hash under the verifier's random value. Both parties fold the announced tags in the clear, and the two
//! results must be equal.

use std::ops::Range;

use jurat_circuits::stream::{Fold, Part, Signal, Step};

use super::token::Token;
use super::{faults, matcher};
use crate::announcement::List;

/// What is proven of one list.
pub(crate) struct ListCheck {
    /// The test that the first tag is the page's first to pass, and that tag's name. Without it the
    /// list starts with the page.
    pub anchor: Option<(usize, Vec<u8>)>,
    /// The tests that have a bit, in the order of the bits.
    pub tests: Vec<usize>,
    pub blocks: Range<usize>,
    pub tags: usize,
    /// It does not stop after `tags` tags, so the page must have no more.
    pub is_complete: bool,
    /// No tag after the list passes the anchor's test.
    pub is_only_anchor: bool,
    /// The announced tags.
    pub list: List,
}

/// Where a list stands at one byte.
pub(super) struct Position<'a> {
    /// This is the `>` of one of its tags.
    pub ends_tag: Signal<'a>,
    /// How many of its tags have ended before.
    pub count: Vec<Signal<'a>>,
}

impl<'a> Position<'a> {
    /// Whether this is the `>` of the list's tag number `index`.
    pub fn ends(&self, step: &'a Step, index: usize) -> Signal<'a> {
        self.ends_one_of(step, [index])
    }

    /// Whether this is the `>` of one of these tags, which all differ.
    pub fn ends_one_of(&self, step: &'a Step, tags: impl IntoIterator<Item = usize>) -> Signal<'a> {
        self.ends_tag & step.one_of(tags.into_iter().map(|index| step.equals(&self.count, index)))
    }
}

pub(super) fn part(index: usize) -> Part {
    ("list", index)
}

impl ListCheck {
    /// The fold of the announced tags. The anchor's name is left out: in the proof it has gone by when
    /// the tag turns out to pass.
    pub(super) fn expected(&self, fold: &Fold) -> u64 {
        let tags = self.list.read(&mut { self.tags }).expect("the list was checked");
        let symbols = tags
            .iter()
            .flat_map(|tag| tag.name.iter().map(|&it| it.into()).chain([tag.last_symbol()]));
        fold.extend(
            Fold::EMPTY,
            symbols.skip(self.anchor.as_ref().map_or(0, |(_, name)| name.len())),
        )
    }

    /// Whether the anchor's test runs in a block outside the list, where no tag may pass it.
    pub(super) fn watches(&self, block: usize) -> bool {
        self.anchor.is_some() && (block < self.blocks.start || self.is_only_anchor)
    }

    /// Reads a byte in the list's blocks. `passes` gives each test's bit at the end of a visible start tag.
    pub(super) fn read<'a>(
        &self,
        step: &'a Step,
        token: &Token<'a>,
        passes: impl Fn(usize) -> Signal<'a>,
        fold: &Fold,
    ) -> Position<'a> {
        let (mut is_running, mut starts) = (!step.get("ended"), step.constant(false));
        if let Some((test, name)) = &self.anchor {
            is_running = step.get("started") ^ step.get("ended");
            starts = passes(*test) & !step.get("started");
            step.set("started", step.get("started") ^ starts);
            // This also shows that every test has seen the whole of the anchor's tag.
            step.forbid(faults::ANCHOR, starts & !matcher::has_name(step, token, name, false));
            if self.is_only_anchor {
                step.forbid(faults::ANCHOR, passes(*test) & step.get("ended"));
            }
        }
        let is_visible = token.hiding.is_visible;
        let ends_any_tag = (token.ends_tag & is_visible) ^ token.hiding.ends;
        let ends_tag = (ends_any_tag & is_running) ^ starts;
        let count = step.get_word("count", (usize::BITS - self.tags.leading_zeros()) as usize);
        step.set_word("count", step.count(&count, ends_tag, step.constant(false)).0);
        let position = Position { ends_tag, count };
        if !self.is_complete {
            step.set("ended", step.get("ended") ^ position.ends(step, self.tags - 1));
        }

        let mut symbol = token.byte.bits.to_vec();
        if token.is_html {
            symbol[5] = symbol[5] ^ token.byte.is_in(b'A'..=b'Z');
        }
        symbol.extend([token.ends_tag & token.is_end_tag, token.self_closes & !token.is_end_tag]);
        symbol.extend(self.tests.iter().map(|&test| passes(test)));
        let marked = ends_tag ^ (token.in_name & is_visible & is_running);
        fold.absorb(step, "fold", &symbol, marked, step.constant(false));
        position
    }
}
