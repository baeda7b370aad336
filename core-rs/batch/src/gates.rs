//! Runs a whole circuit on labels.

use jurat_circuits::{Backend, Circuit};
use jurat_primitives::gates::{GateEvaluator, GateGarbler, table_len};
use jurat_primitives::{Block, Prg};

use crate::Secrets;

/// Tables are handed on in pieces of about this size, which hash fast and stay in the cache.
const PIECE: usize = 64 << 10;

pub fn table_bytes(circuit: &Circuit) -> usize {
    struct Counting(usize);
    impl Backend for Counting {
        type Wire = bool;

        fn one(&self) -> bool {
            true
        }

        fn and_many(&mut self, _: &[bool], _: &[bool], out: &mut [bool]) {
            self.0 += table_len(out.len());
        }
    }
    let mut counting = Counting(0);
    circuit.run(&mut counting, &vec![false; circuit.input_count()]);
    counting.0
}

/// Garbles from the inputs' labels of zero to the outputs'. `sink` gets the tables, piece by piece.
pub fn garble(
    circuit: &Circuit,
    (key, delta, dice): (Block, Block, Prg),
    inputs: &[Block],
    sink: impl FnMut(&[u8]),
) -> Secrets<Block> {
    let gates = GateGarbler::new(key, delta, dice);
    let mut garbling = Garbling { gates, delta, tables: Vec::with_capacity(2 * PIECE), sink };
    let outputs = circuit.run(&mut garbling, inputs).into();
    (garbling.sink)(&garbling.tables);
    outputs
}

struct Garbling<F> {
    gates: GateGarbler,
    delta: Block,
    tables: Vec<u8>,
    sink: F,
}

impl<F: FnMut(&[u8])> Backend for Garbling<F> {
    type Wire = Block;

    fn one(&self) -> Block {
        self.delta
    }

    fn and_many(&mut self, a: &[Block], b: &[Block], out: &mut [Block]) {
        self.gates.and_many(a, b, out, &mut self.tables);
        if self.tables.len() >= PIECE {
            (self.sink)(&self.tables[..PIECE]);
            self.tables.drain(..PIECE);
        }
    }
}

/// Evaluates from active labels to active labels. `tables` is [`table_bytes`] bytes of any content.
pub fn evaluate(circuit: &Circuit, key: Block, inputs: &[Block], tables: &[u8]) -> Secrets<Block> {
    circuit.run(&mut Evaluating { gates: GateEvaluator::new(key), tables }, inputs).into()
}

struct Evaluating<'a> {
    gates: GateEvaluator,
    tables: &'a [u8],
}

impl Backend for Evaluating<'_> {
    type Wire = Block;

    /// The garbler's label for one is delta, so the active label of either constant is zero.
    fn one(&self) -> Block {
        Block::ZERO
    }

    fn and_many(&mut self, a: &[Block], b: &[Block], out: &mut [Block]) {
        let tables = self.tables.split_off(..table_len(out.len()));
        self.gates.and_many(a, b, out, tables.expect("the function that was prepared"));
    }
}
