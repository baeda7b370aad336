//! Reads many shown elements of one list with one fold, so that a table costs about as much as one cell.
//!
//! The fold takes each byte that is no blank, with a bit for whether blanks came between it and the one
//! before, and a separator where an element closes. Each announced value has its separator, so no element
//! can be passed over, and one that closes without having opened is a fault.

use std::ops::Range;

use jurat_circuits::stream::{Fold, Part, Step};

use super::faults;
use super::list::Position;
use super::reader::{Content, Goal, Reader, Source, Text, Value, forbid_two_readings};
use super::token::Token;

/// The bits of a symbol that follow its byte.
const AFTER_BLANK: u64 = 1 << 8;
const SEPARATOR: u64 = 1 << 9;

/// The chance that false values have the true ones' fold grows with their length, so these bound it.
const MAX_BLOCKS: usize = 1024;
const MAX_SHOWN_LEN: usize = 4096;

/// Elements of one list, in order, of which none holds another.
pub(crate) struct Cells {
    pub list: usize,
    /// Those of all the cells. They leave no gap, since a fold lasts only while it runs.
    pub blocks: Range<usize>,
    cells: Vec<Cell>,
}

struct Cell {
    /// From the list's tag that opens it to the one that closes it.
    tags: Range<usize>,
    blocks: Range<usize>,
    shown: Vec<u8>,
}

pub(super) fn part(index: usize) -> Part {
    ("cells", index)
}

impl Cells {
    /// Takes out of `readers` those that can share a fold with another.
    pub fn gather(readers: &mut Vec<Reader>) -> Vec<Self> {
        let found = readers.iter().enumerate().filter_map(|(at, it)| Some((Self::of(it)?, at)));
        let mut found: Vec<_> = found.collect();
        found.sort_unstable_by_key(|(it, at)| (it.list, it.cells[0].tags.end, *at));
        let mut groups: Vec<(Self, Vec<usize>)> = Vec::new();
        for (next, at) in found {
            match groups.iter_mut().find(|(group, _)| group.is_followed_by(&next)) {
                Some((group, members)) => {
                    group.blocks.end = group.blocks.end.max(next.blocks.end);
                    group.cells.extend(next.cells);
                    members.push(at);
                }
                None => groups.push((next, vec![at])),
            }
        }
        groups.retain(|(_, members)| members.len() > 1);
        let mut places = 0..;
        readers.retain(|_| {
            places.next().is_some_and(|at| groups.iter().all(|(_, own)| !own.contains(&at)))
        });
        groups.into_iter().map(|(group, _)| group).collect()
    }

    /// A reader as one cell, if it shows all the text of an element that closes.
    fn of(reader: &Reader) -> Option<Self> {
        match (&reader.source, &reader.goal) {
            (
                &Source::Element { list, start, end: Some(end), content: Content::Text },
                Goal::Text { right, value: Value::Shown(shown), .. },
            ) if reader.left.is_empty() && right.is_empty() && shown.len() <= MAX_SHOWN_LEN => {
                let blocks = reader.blocks.clone();
                let cell = Cell { tags: start..end, blocks: blocks.clone(), shown: shown.clone() };
                Some(Self { list, blocks, cells: vec![cell] })
            }
            _ => None,
        }
    }

    fn is_followed_by(&self, next: &Self) -> bool {
        self.list == next.list
            && self.cells.last().is_some_and(|last| last.tags.end <= next.cells[0].tags.start)
            && (self.blocks.start..=self.blocks.end).contains(&next.blocks.start)
            && self.blocks.end.max(next.blocks.end) - self.blocks.start <= MAX_BLOCKS
    }

    /// The cells that lie in a block.
    pub(super) fn in_block(&self, block: usize) -> Vec<usize> {
        (0..self.cells.len()).filter(|&at| self.cells[at].blocks.contains(&block)).collect()
    }

    /// The fold of the announced values.
    pub(super) fn expected(&self, fold: &Fold) -> u64 {
        let symbols = self.cells.iter().flat_map(|cell| {
            let source = cell.shown.trim_ascii();
            let solid = source.iter().enumerate().filter(|(_, it)| !it.is_ascii_whitespace());
            let symbols = solid.map(|(at, &byte)| match source[..at].last() {
                Some(before) if before.is_ascii_whitespace() => u64::from(byte) | AFTER_BLANK,
                _ => u64::from(byte),
            });
            symbols.chain([u64::from(b'>') | SEPARATOR])
        });
        fold.extend(Fold::EMPTY, symbols)
    }

    /// Reads one byte of a block in which the cells `present` lie.
    pub(super) fn read<'a>(
        &self,
        step: &'a Step,
        token: &Token<'a>,
        position: &Position<'a>,
        present: &[usize],
        fold: &Fold,
    ) {
        let tags = || present.iter().map(|&at| &self.cells[at].tags);
        let opens = position.ends_one_of(step, tags().map(|tags| tags.start));
        let closes = position.ends_one_of(step, tags().map(|tags| tags.end));
        let is_inside = step.get("inside");
        step.set("inside", is_inside ^ opens ^ closes);
        step.forbid(faults::VALUE, closes & !is_inside);

        let text = Text::read(step, token, Content::Text, is_inside);
        let after_blank = step.get("blank") & step.get("begun") & text.is_solid;
        step.flag("blank", text.is_kept ^ text.is_solid, text.is_solid);
        step.seen("begun", text.is_solid, closes);
        let mut symbol = token.text_bits(step).to_vec();
        symbol.extend([after_blank, closes]);
        fold.absorb(step, "fold", &symbol, text.is_solid ^ closes, step.constant(false));
        let is_split =
            forbid_two_readings(step, token, &text, Content::Text, is_inside, closes, true);
        step.forbid(faults::SPLIT_NUMBER, is_split);
    }
}
