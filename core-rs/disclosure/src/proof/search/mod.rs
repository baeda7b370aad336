//! Proves where steps of JSON paths lead from one container, without opening any byte of it.
//!
//! It serves the steps that must rule out every other child, such as filters, and all steps in JSON that
//! is escaped. The prover names the offset at which each step lands. An automaton gets a mark at that
//! byte, and fails unless the step's value starts there, and where it must be the only one, nowhere else.

mod compare;
mod faults;
mod layers;
mod lexer;
mod paths;
mod total;

use jurat_circuits::stream::{self, Part, Program, Registers, Step, Symbol};
use jurat_circuits::{Bit, Builder, Proof, bits};
use jurat_claims::circuits::{Byte, marked_bytes};
use jurat_claims::selectors::{MAX_SELECTOR_LEN, PathStep};
use jurat_content::json::Layer;

pub use self::faults::advice;
use self::faults::{END, LANDING};
pub use self::lexer::Container;
use self::lexer::Lexeme;
use self::paths::{Follower, Literals};
pub use self::total::{ListTotal, Precision, RESULT_BITS};

/// The most bytes between two runs of a total's arithmetic.
const MAX_PERIOD: usize = 32;

const JSON: Part = ("json", 0);

/// The steps that are proven from one container.
pub struct Search {
    pub container: Container,
    /// The offset up to which it is read.
    pub end: usize,
    /// Each step, with no `*`, and the offset at which it lands. A name or an index may land nowhere.
    pub landings: Vec<(PathStep, Option<usize>)>,
    /// The totals of an array, each with its number in the proof.
    pub totals: Vec<(ListTotal, usize)>,
}

fn landing_part(index: usize) -> Part {
    ("landing", index)
}

impl Search {
    /// The AND gates for each byte of a long run, and for a byte by itself. `None` if a filter's number has
    /// too many digits.
    pub fn gates(&self) -> Option<[usize; 2]> {
        (self.literals().longest <= MAX_SELECTOR_LEN).then(|| self.program().gates_a_byte())
    }

    /// A bound on the work and the memory that building its circuits takes, in no particular unit.
    pub fn weight(&self) -> usize {
        let Literals { longest, count, .. } = self.literals();
        // A total's circuit reads a whole period, whatever its size.
        let width = if self.totals.is_empty() { 1 } else { MAX_PERIOD };
        longest.saturating_mul(count * width)
    }

    fn program(&self) -> Program {
        let periods = self.totals.iter().filter_map(|(total, _)| total.period());
        let chore = |step: &Step| {
            for (index, (total, _)) in self.totals.iter().enumerate() {
                step.part(self::total::part(index), || total.do_chore(step));
            }
        };
        Program::with_chore(
            |step, byte| self.read(step, byte),
            periods.min().map_or(1, |it| it.min(MAX_PERIOD)),
            chore,
        )
    }

    fn literals(&self) -> Literals {
        let mut literals = Literals::default();
        literals.add_steps(self.landings.iter().map(|(step, _)| step));
        for (total, _) in &self.totals {
            literals.add_steps(&total.key);
            total.filter.iter().for_each(|filter| literals.add_filter(filter));
        }
        literals
    }

    fn read<'a>(&self, step: &'a Step, byte: &Symbol<'a>) {
        let (Container { layers, at_quote, .. }, literals) = (&self.container, self.literals());
        let (is_ready, byte) = layers::unwrap(step, byte, layers, *at_quote);
        step.when(is_ready, || {
            step.part(JSON, || {
                let lexeme = Lexeme::read(step, byte, &self.container, !literals.needs_unicode);
                let follower = Follower::new(step, &lexeme, literals.longest);
                let searches = self.landings.iter().any(|(step, _)| !step.is_direct());
                let children = (searches || !self.totals.is_empty()).then(|| follower.children());
                for (index, (landing, offset)) in self.landings.iter().enumerate() {
                    step.part(landing_part(index), || match offset {
                        Some(_) => check_landing(step, &follower, children, landing),
                        None => check_absence(step, &lexeme, &follower, landing),
                    });
                }
                for (index, ((total, _), children)) in
                    self.totals.iter().zip(children.iter().cycle()).enumerate()
                {
                    step.part(self::total::part(index), || {
                        total.read(step, &lexeme, &follower, *children)
                    });
                }
            });
        });
    }
}

fn check_landing<'a>(
    step: &'a Step,
    follower: &Follower<'a, '_>,
    children: Option<paths::Children<'a>>,
    landing: &PathStep,
) {
    let no = step.constant(false);
    let mark = step.previous("mark", no);
    let starts = match (landing, children) {
        (PathStep::Descendant(name), _) => {
            return step.forbid(LANDING, mark ^ follower.descendant(name));
        }
        (PathStep::Filter(filter), Some(children)) => {
            step.flag("marked", mark, children.ends);
            step.forbid(
                LANDING,
                children.ends & (follower.passes(children, filter, false) ^ step.get("marked")),
            );
            children.starts
        }
        (PathStep::FromEnd(_), Some(children)) => {
            let counts = children.starts & step.flag("marked", mark, no);
            let (count, overflows) = step.count(&step.get_word("count", 32), counts, no);
            step.set_word("count", count);
            step.forbid(LANDING, overflows);
            children.starts & children.is_array
        }
        (PathStep::Chosen, Some(children)) => children.starts & children.is_array,
        (direct, _) => follower.follow(follower.root(), 0, std::slice::from_ref(direct)),
    };
    step.forbid(LANDING, mark & !starts);
}

/// The container is of the kind that a name or an index enters, and has no such child.
fn check_absence<'a>(
    step: &'a Step,
    lexeme: &Lexeme<'a>,
    follower: &Follower<'a, '_>,
    landing: &PathStep,
) {
    let other_bracket = if matches!(landing, PathStep::Name(_)) { b'[' } else { b'{' };
    step.forbid(LANDING, follower.root() & lexeme.byte.is(other_bracket));
    step.forbid(LANDING, follower.follow(follower.root(), 0, std::slice::from_ref(landing)));
}

/// One proof of a [`Search`], as the prover or as the verifier.
pub struct SearchRun<'a, W> {
    search: &'a Search,
    program: Program,
    registers: Registers<W>,
    /// The offsets at which landings get their mark, descending.
    marks: Vec<(usize, usize)>,
    offset: usize,
}

impl<'a, W: jurat_circuits::Wire> SearchRun<'a, W> {
    pub fn new(search: &'a Search) -> Self {
        let mut marks: Vec<_> = search
            .landings
            .iter()
            .enumerate()
            .filter_map(|(index, it)| Some((it.1?, index)))
            .collect();
        marks.sort_unstable_by(|a, b| b.cmp(a));
        let program = search.program();
        Self {
            search,
            program,
            registers: Registers::default(),
            marks,
            offset: search.container.start,
        }
    }

    /// Reads the next bytes, up to the search's end.
    pub async fn feed<P: Proof<Wire = W>>(
        &mut self,
        proof: &mut P,
        mut bytes: &[W],
    ) -> Result<(), P::Error> {
        let Search { container, end, .. } = self.search;
        if container.is_lines && self.offset == container.start {
            self.program.run(proof, &mut self.registers, &proof.constant_bytes(b"[")).await?;
        }
        while !bytes.is_empty() {
            while let Some((_, index)) = self.marks.pop_if(|(offset, _)| *offset == self.offset) {
                let busy: Vec<_> = (0..container.layers.len())
                    .map(|it| self.registers.get(layers::part(it), "busy"))
                    .collect();
                proof.require(LANDING, &busy, &vec![false; busy.len()]);
                self.registers.set(landing_part(index), "mark", proof.one());
            }
            let len = self.marks.last().map_or(*end, |(offset, _)| *offset) - self.offset;
            let piece;
            (piece, bytes) = bytes.split_at(bytes.len().min(8 * len));
            assert!(!piece.is_empty(), "a search gets no more bytes than it reads");
            self.program.run(proof, &mut self.registers, piece).await?;
            self.offset += piece.len() / 8;
        }
        if self.offset == *end {
            if container.is_lines {
                self.program.run(proof, &mut self.registers, &proof.constant_bytes(b"\n]")).await?;
            }
            self.conclude(proof);
        }
        Ok(())
    }

    /// Once all bytes are read: each total's number, and what [`ListTotal::result`] takes.
    pub fn results(&self) -> impl Iterator<Item = (usize, Vec<W>)> {
        let totals = self.search.totals.iter().enumerate();
        totals.map(|(index, (total, number))| (*number, total.registers(&self.registers, index)))
    }

    fn conclude<P: Proof<Wire = W>>(&self, proof: &mut P) {
        let Search { landings, totals, .. } = self.search;
        if !totals.is_empty()
            || landings.iter().any(|(step, offset)| step.reads_all() || offset.is_none())
        {
            proof.require(END, &[self.registers.get(JSON, "done")], &[true]);
        }
        for (index, (step, _)) in landings.iter().enumerate() {
            // A mark waits for a decoded byte, and none comes after a layer's end.
            proof.require(LANDING, &[self.registers.get(landing_part(index), "mark")], &[false]);
            if let PathStep::FromEnd(place) = step {
                let count = self.registers.word(landing_part(index), "count", 32);
                proof.require(LANDING, &count, &bits::from_bytes(&place.to_le_bytes()));
            }
        }
    }
}

/// How many bytes to read for `len` decoded ones. A value whose escapes need more cannot be read.
pub fn escaped_len(len: usize, layers: &[Layer]) -> usize {
    layers.iter().fold(len, |len, _| len + len / 2 + 32)
}

/// The first `len` bytes that `window` decodes to, padded with zeros.
pub fn unwrap_window(
    builder: &mut Builder,
    window: &[Byte],
    layers: &[Layer],
    len: usize,
) -> Vec<Byte> {
    let decoded = stream::transduce(builder, window, |step, byte| {
        let (is_ready, byte) = layers::unwrap(step, byte, layers, false);
        [is_ready].into_iter().chain(byte.bits).collect()
    });
    let split = |outputs: &Vec<Bit>| (outputs[0], std::array::from_fn(|at| outputs[at + 1]));
    marked_bytes(builder, &decoded.iter().map(split).collect::<Vec<_>>(), len)
}
