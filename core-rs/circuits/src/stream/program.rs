//! Unrolls an automaton into circuits, and runs them in a proof.

use std::collections::HashMap;

use super::step::Key;
use super::{Part, Signal, Step, Symbol};
use crate::{Bit, Builder, Circuit, Proof, Wire};

/// About the AND gates in one call. More would leave the cache, and fewer would spend the time on calls.
const GATES_A_CALL: usize = 4096;
const MAX_WIDTH: usize = 32;

/// The state of an automaton between two bytes, as wires of a proof.
#[derive(Clone, Default)]
pub struct Registers<W>(HashMap<Key, W>);

impl<W: Wire> Registers<W> {
    /// A register of one bit.
    pub fn get(&self, part: Part, name: &'static str) -> W {
        self.word(part, name, 1)[0]
    }

    /// A register of `len` bits.
    pub fn word(&self, part: Part, name: &'static str, len: usize) -> Vec<W> {
        (0..len).map(|at| self.0.get(&(part, name, at)).copied().unwrap_or_default()).collect()
    }

    /// Overwrites a register of one bit.
    pub fn set(&mut self, part: Part, name: &'static str, wire: W) {
        self.0.insert((part, name, 0), wire);
    }
}

/// An automaton that is ready to run.
pub struct Program {
    /// The widest first, down to one byte.
    circuits: Vec<Unrolled>,
}

/// It takes `width` bytes and the registers, and gives the registers and the faults.
struct Unrolled {
    width: usize,
    circuit: Circuit,
    keys: Vec<Key>,
    /// Each kind of fault, and how many outputs it has.
    faults: Vec<(&'static str, usize)>,
}

impl Program {
    /// The most AND gates for one byte that a proof can run.
    pub const MAX_GATES: usize = 1 << 20;

    /// Compiles an automaton. `logic` must use the same registers at every byte.
    pub fn new(logic: impl for<'a> Fn(&'a Step, &Symbol<'a>)) -> Self {
        Self::with_chore(logic, 1, |_| {})
    }

    /// An automaton with a costly `chore`, which runs at least once in every `period` bytes, and after
    /// the last. It must do no harm to run it more often.
    pub fn with_chore(
        logic: impl for<'a> Fn(&'a Step, &Symbol<'a>),
        period: usize,
        chore: impl Fn(&Step),
    ) -> Self {
        let unroll = |width| Unrolled::new(&logic, width, period, &chore);
        let single = unroll(1);
        let width = (GATES_A_CALL / single.circuit.and_count().max(1)).clamp(1, MAX_WIDTH);
        let width = match period {
            1 => 1 << width.ilog2(),
            _ => period.min(Self::MAX_GATES / single.circuit.and_count().max(1)),
        };
        Self { circuits: (width > 1).then(|| unroll(width)).into_iter().chain([single]).collect() }
    }

    /// The AND gates that `logic` takes for each byte, at most.
    pub fn gates(logic: impl for<'a> Fn(&'a Step, &Symbol<'a>)) -> usize {
        Unrolled::new(&logic, 1, 1, &|_| {}).circuit.and_count()
    }

    /// The AND gates for each byte of a long run, and for a byte by itself.
    pub fn gates_a_byte(&self) -> [usize; 2] {
        let ends = [&self.circuits[0], &self.circuits[self.circuits.len() - 1]];
        ends.map(|unrolled| unrolled.circuit.and_count().div_ceil(unrolled.width))
    }

    /// Reads `bytes`, which hold eight wires each, and requires that no fault occurs.
    pub async fn run<P: Proof>(
        &self,
        proof: &mut P,
        registers: &mut Registers<P::Wire>,
        mut bytes: &[P::Wire],
    ) -> Result<(), P::Error> {
        let keys = &self.circuits[0].keys;
        let mut state: Vec<_> =
            keys.iter().map(|key| registers.0.get(key).copied().unwrap_or_default()).collect();
        for Unrolled { width, circuit, faults, .. } in &self.circuits {
            let zeros = vec![false; circuit.output_count()];
            while let Some(block) = bytes.split_off(..8 * width) {
                state = proof.run(circuit, &[block, &state].concat()).await?;
                let mut at = keys.len();
                for &(what, count) in faults {
                    proof.require(what, &state[at..at + count], &zeros[..count]);
                    at += count;
                }
                state.truncate(keys.len());
            }
        }
        registers.0 = keys.iter().copied().zip(state).collect();
        Ok(())
    }
}

/// Runs an automaton from its start over bytes of a circuit that is being built, and returns what it
/// gives at each. It can have no faults.
pub fn transduce(
    builder: &mut Builder,
    bytes: &[[Bit; 8]],
    logic: impl for<'a> Fn(&'a Step, &Symbol<'a>) -> Vec<Signal<'a>>,
) -> Vec<Vec<Bit>> {
    let step = Step::new(std::mem::take(builder), true);
    let outputs = bytes.iter().map(|byte| {
        let outputs = logic(&step, &Symbol::new(&step, byte.map(|bit| step.signal(bit))));
        step.advance();
        outputs.iter().map(|signal| signal.bit).collect()
    });
    let outputs = outputs.collect();
    assert!(step.faults.borrow().is_empty(), "nothing would check these faults");
    *builder = step.builder.take();
    outputs
}

impl Unrolled {
    fn new(
        logic: &impl for<'a> Fn(&'a Step, &Symbol<'a>),
        width: usize,
        period: usize,
        chore: &impl Fn(&Step),
    ) -> Self {
        let step = Step::new(Builder::new(), false);
        let input = step.builder.borrow_mut().inputs(8 * width);
        for bytes in input.as_chunks::<8>().0.chunks(period) {
            for byte in bytes {
                logic(&step, &Symbol::new(&step, byte.map(|bit| step.signal(bit))));
                step.advance();
            }
            chore(&step);
            step.advance();
        }
        let (registers, mut faults) = (step.registers.take(), step.faults.take());
        faults.sort_by_key(|fault| fault.0);
        let outputs = registers.iter().map(|register| register.now);
        let outputs: Vec<_> = outputs.chain(faults.iter().map(|fault| fault.1)).collect();
        Self {
            width,
            circuit: step.builder.take().finish(&outputs),
            keys: registers.iter().map(|register| register.key).collect(),
            faults: faults
                .chunk_by(|a, b| a.0 == b.0)
                .map(|kind| (kind[0].0, kind.len()))
                .collect(),
        }
    }
}
