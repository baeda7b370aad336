//! The pass over a body's hidden bytes, from the first to the last block that a value needs.
//!
//! Each block runs one automaton, made of the tokenizer for its kind and of the lists and readers that
//! lie in it. When a list or a reader has had its last block, its fold is compared with the announced one.

mod cells;
pub(crate) mod faults;
mod hiding;
mod list;
mod matcher;
mod reader;
mod token;
mod tokenizer;

use std::cell::RefCell;
use std::collections::HashMap;

use jurat_circuits::stream::{FOLD_BITS, Fold, Part, Program, Registers, Step, Symbol};
use jurat_circuits::{Builder, Proof};

pub(crate) use self::cells::Cells;
pub(crate) use self::list::ListCheck;
pub(crate) use self::reader::{Content, Goal, Reader, Source, Value};
use self::token::Token;
pub(crate) use self::tokenizer::starts_name;
use crate::announcement::{BLOCK_LEN, BlockKind};
use crate::charset::{BYTE_ORDER_MARK, Language};
use crate::css::Test;

const MARK: Part = ("byte-order mark", 0);
const EXPECTED: Part = ("expected", 0);

/// All that is proven of one body.
pub(crate) struct PageTasks {
    /// `Other` if no tag is looked for.
    pub language: Language,
    /// Whether the body starts with a byte-order mark, where that matters.
    pub has_mark: Option<bool>,
    pub blocks: Vec<BlockKind>,
    /// The bytes in the blocks.
    pub len: usize,
    pub tests: Vec<Test>,
    pub lists: Vec<ListCheck>,
    pub readers: Vec<Reader>,
    pub cells: Vec<Cells>,
}

/// What runs in a block. Blocks with the same one share their circuits.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Setting {
    kind: BlockKind,
    is_first: bool,
    /// Lists that lie in the block.
    lists: Vec<usize>,
    /// Lists that do not, and whose anchor's test no tag may pass.
    watching: Vec<usize>,
    /// Each with whether it folds here.
    readers: Vec<(usize, bool)>,
    /// Each with those of its cells that lie in the block.
    cells: Vec<(usize, Vec<usize>)>,
}

impl PageTasks {
    fn setting(&self, block: usize) -> Setting {
        let (lists, others): (Vec<_>, Vec<_>) =
            (0..self.lists.len()).partition(|&list| self.lists[list].blocks.contains(&block));
        let readers = self.readers.iter().enumerate().filter(|(_, it)| it.blocks.contains(&block));
        let cells = self.cells.iter().enumerate().filter(|(_, it)| it.blocks.contains(&block));
        Setting {
            kind: self.blocks[block],
            is_first: block == 0,
            lists,
            watching: others.into_iter().filter(|&list| self.lists[list].watches(block)).collect(),
            readers: readers.map(|(index, reader)| (index, reader.folds_in(block))).collect(),
            cells: cells.map(|(index, cells)| (index, cells.in_block(block))).collect(),
        }
    }

    /// The AND gates of the pass, or `None` as soon as they exceed `limit`.
    pub fn gates(&self, limit: u64) -> Option<u64> {
        let (fold, mut known) = (Fold::for_rehearsal(), HashMap::new());
        let mut total = 0;
        for block in 0..self.blocks.len() {
            let gates = *known.entry(self.setting(block)).or_insert_with_key(|setting| {
                Program::gates(|step, byte| self.read(step, byte, setting, &fold))
            });
            // A short last block is charged in full, so that building circuits is paid for too.
            if gates > Program::MAX_GATES || total + (gates * BLOCK_LEN) as u64 > limit {
                return None;
            }
            total += (gates * BLOCK_LEN.min(self.len - block * BLOCK_LEN)) as u64;
        }
        Some(total)
    }

    fn read<'a>(&self, step: &'a Step, byte: &Symbol<'a>, setting: &Setting, fold: &Fold) {
        if setting.is_first && self.has_mark.is_some() {
            step.part(MARK, || {
                let is_first = !step.previous("started", step.constant(true));
                let reached = step.chain(
                    "bytes",
                    is_first,
                    BYTE_ORDER_MARK[..2].iter().map(|&it| byte.is(it)),
                );
                step.set("found", step.get("found") ^ (reached[2] & byte.is(BYTE_ORDER_MARK[2])));
            });
        }
        let token = Token::read(step, byte, self.language, setting.kind);
        let ends_start_tag = token.ends_tag & token.hiding.is_visible & !token.is_end_tag;
        let known = RefCell::new(HashMap::new());
        let passes = |test: usize| {
            // Such a block holds no tag, and a test starts afresh with each.
            if setting.kind != BlockKind::Any {
                return step.constant(false);
            }
            let evaluate =
                || ends_start_tag & matcher::passes(step, &token, &self.tests[test], test);
            *known.borrow_mut().entry(test).or_insert_with(evaluate)
        };
        for (test, _) in
            setting.watching.iter().filter_map(|&list| self.lists[list].anchor.as_ref())
        {
            step.forbid(faults::ANCHOR, passes(*test));
        }
        let mut positions: Vec<_> = self.lists.iter().map(|_| None).collect();
        for &index in &setting.lists {
            let read = || self.lists[index].read(step, &token, passes, fold);
            positions[index] = Some(step.part(list::part(index), read));
        }
        for &(index, folds) in &setting.readers {
            let read = || self.readers[index].read(step, &token, &positions, folds.then_some(fold));
            step.part(reader::part(index), read);
        }
        for (index, present) in &setting.cells {
            let cells = &self.cells[*index];
            let position =
                positions[cells.list].as_ref().expect("cells lie in their list's blocks");
            step.part(cells::part(*index), || cells.read(step, &token, position, present, fold));
        }
    }
}

/// One proof of a [`PageCheck`](crate::PageCheck), as the prover or as the verifier.
pub struct PageProof<'a, W> {
    checks: &'a PageTasks,
    fold: &'a Fold,
    committed: &'a [W],
    registers: Registers<W>,
    /// The latest setting of each kind of block, with its circuits.
    programs: HashMap<BlockKind, (Setting, Program)>,
    /// The offsets at which readers get their mark, descending.
    marks: Vec<(usize, usize)>,
    offset: usize,
}

impl<'a, W: jurat_circuits::Wire> PageProof<'a, W> {
    pub(crate) fn new(checks: &'a PageTasks, fold: &'a Fold, committed: &'a [W]) -> Self {
        let marks =
            checks.readers.iter().enumerate().filter_map(|(index, reader)| match reader.goal {
                Goal::Mark(offset) => Some((offset, index)),
                Goal::Text { .. } => None,
            });
        let mut marks: Vec<_> = marks.collect();
        marks.sort_unstable_by(|a, b| b.cmp(a));
        Self {
            checks,
            fold,
            committed,
            registers: Registers::default(),
            programs: HashMap::new(),
            marks,
            offset: 0,
        }
    }

    /// Reads the body's next bytes. The proof is whole once it has had all that the plan reads.
    pub async fn feed<P: Proof<Wire = W>>(
        &mut self,
        proof: &mut P,
        mut bytes: &[W],
    ) -> Result<(), P::Error> {
        while !bytes.is_empty() {
            while let Some((_, reader)) = self.marks.pop_if(|(offset, _)| *offset == self.offset) {
                self.registers.set(reader::part(reader), "mark", proof.one());
            }
            let block = self.offset / BLOCK_LEN;
            let block_end = self.checks.len.min((block + 1) * BLOCK_LEN);
            let end = self.marks.last().map_or(block_end, |(offset, _)| block_end.min(*offset));
            let piece;
            (piece, bytes) = bytes.split_at(bytes.len().min(8 * (end - self.offset)));
            assert!(!piece.is_empty(), "a run gets no more bytes than its plan reads");

            let setting = self.checks.setting(block);
            let kind = setting.kind;
            if self.programs.get(&kind).is_none_or(|(known, _)| *known != setting) {
                let program =
                    Program::new(|step, byte| self.checks.read(step, byte, &setting, self.fold));
                self.programs.insert(kind, (setting, program));
            }
            self.programs[&kind].1.run(proof, &mut self.registers, piece).await?;
            self.offset += piece.len() / 8;
            if self.offset == block_end {
                self.conclude(proof, block).await?;
            }
        }
        Ok(())
    }

    /// Checks whatever has had its last block.
    async fn conclude<P: Proof<Wire = W>>(
        &self,
        proof: &mut P,
        block: usize,
    ) -> Result<(), P::Error> {
        let (checks, registers) = (self.checks, &self.registers);
        if let Some(has_mark) = checks.has_mark.filter(|_| block == 0) {
            proof.require(faults::BYTE_ORDER_MARK, &[registers.get(MARK, "found")], &[has_mark]);
        }
        for (index, list) in
            checks.lists.iter().enumerate().filter(|(_, it)| it.blocks.end == block + 1)
        {
            let found = registers.word(list::part(index), "fold", FOLD_BITS);
            proof.require(faults::TAGS, &found, &Fold::register_bits(list.expected(self.fold)));
        }
        for (index, cells) in
            checks.cells.iter().enumerate().filter(|(_, it)| it.blocks.end == block + 1)
        {
            let found = registers.word(cells::part(index), "fold", FOLD_BITS);
            proof.require(faults::VALUE, &found, &Fold::register_bits(cells.expected(self.fold)));
        }
        for (index, reader) in checks.readers.iter().enumerate() {
            let part = reader::part(index);
            let has_an_end = match (&reader.source, &reader.goal) {
                (Source::Element { .. }, Goal::Mark(_)) => !reader.left.is_empty(),
                (source, _) => !matches!(source, Source::Body(_)),
            };
            if has_an_end && reader.blocks.end == block + 1 {
                proof.require(faults::VALUE, &[registers.get(part, "done")], &[true]);
            }
            if reader.watches_sign && reader.blocks.end == block + 1 {
                proof.require(faults::SIGN_FOLLOWS, &[registers.get(part, "sign")], &[false]);
            }
            if let Goal::Text { right, blocks, value } = &reader.goal
                && blocks.end == block + 1
            {
                proof.require(faults::VALUE, &[registers.get(part, "folded")], &[true]);
                let mut folds = registers.word(part, "fold", FOLD_BITS);
                folds.extend(self.expected_folds(proof, value, &reader.tails(right)).await?);
                require_one_equal(proof, &folds).await?;
            }
        }
        Ok(())
    }

    /// The fold of the value with each of the tails.
    async fn expected_folds<P: Proof<Wire = W>>(
        &self,
        proof: &mut P,
        value: &Value,
        tails: &[Vec<u8>],
    ) -> Result<Vec<W>, P::Error> {
        let (range, forbidden) = match value {
            Value::Committed(range, forbidden) => (range, forbidden),
            Value::Shown(value) => {
                let extend =
                    |fold, bytes: &[u8]| self.fold.extend(fold, bytes.iter().map(|&it| it.into()));
                let value = extend(Fold::EMPTY, value);
                let bits = tails.iter().flat_map(|tail| Fold::register_bits(extend(value, tail)));
                return Ok(bits.map(|bit| proof.constant(bit)).collect());
            }
        };
        let up_to_nul = Program::new(|step, byte| {
            step.part(EXPECTED, || {
                let is_inside = !step.seen("ended", byte.is(0), step.constant(false));
                step.forbid(faults::VALUE, is_inside & byte.is_in(forbidden.iter().copied()));
                self.fold.absorb(step, "fold", &byte.bits, is_inside, step.constant(false));
            });
        });
        let every_byte = Program::new(|step, byte| {
            let yes = step.constant(true);
            step.part(EXPECTED, || self.fold.absorb(step, "fold", &byte.bits, yes, !yes));
        });
        let (mut value, mut folds) = (Registers::default(), Vec::new());
        up_to_nul.run(proof, &mut value, &self.committed[8 * range.start..8 * range.end]).await?;
        for tail in tails {
            let (mut registers, tail) = (value.clone(), proof.constant_bytes(tail));
            every_byte.run(proof, &mut registers, &tail).await?;
            folds.extend(registers.word(EXPECTED, "fold", FOLD_BITS));
        }
        Ok(folds)
    }
}

/// Requires that the first of some folds equals one of the others, without telling which.
async fn require_one_equal<P: Proof>(proof: &mut P, folds: &[P::Wire]) -> Result<(), P::Error> {
    let mut builder = Builder::new();
    let (found, others) = (builder.inputs(FOLD_BITS), builder.inputs(folds.len() - FOLD_BITS));
    let equal: Vec<_> =
        others.chunks(FOLD_BITS).map(|other| builder.equal(&found, other)).collect();
    let any = builder.any(&equal);
    let verdict = proof.run(&builder.finish(&[any]), folds).await?;
    proof.require(faults::VALUE, &verdict, &[true]);
    Ok(())
}
