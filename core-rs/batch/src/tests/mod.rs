//! Both parties in one thread. They are seeded, so a dishonest one can rehearse a batch first and
//! know the cut, as if it had guessed right.

mod honest;
mod math;
mod offline;
mod online;

use std::cell::{Cell, RefCell};

use jurat_channel::testing::{Tamper, edit, tampered_pair};
use jurat_channel::{Error, Message};
use jurat_circuits::{Bit, Builder, Circuit, bits};
use jurat_primitives::Prg;

use crate::spec::BatchSpec;
use crate::{Evaluator, EvaluatorBucket, Function, Garbler, GarblerBucket, Store, cut};

const SESSION: [u8; 32] = [7; 32];
const BITS: usize = 12;

#[derive(Default)]
struct Memory {
    bytes: RefCell<Vec<u8>>,
    broken: Cell<bool>,
}

impl Memory {
    fn usable(&self) -> std::io::Result<()> {
        if self.broken.get() { Err(std::io::ErrorKind::StorageFull.into()) } else { Ok(()) }
    }
}

impl Store for Memory {
    fn append(&self, more: &[u8]) -> std::io::Result<u64> {
        let mut bytes = self.bytes.borrow_mut();
        bytes.extend_from_slice(more);
        self.usable().map(|()| (bytes.len() - more.len()) as u64)
    }

    fn read(&self, offset: u64, into: &mut [u8]) -> std::io::Result<()> {
        into.copy_from_slice(&self.bytes.borrow()[offset as usize..][..into.len()]);
        self.usable()
    }
}

/// Ways to garble another function that the evaluator cannot tell from the right one.
#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    None,
    /// The lowest output is inverted.
    Output,
    /// The garbler's lowest bit is inverted, so it has another input in this circuit.
    Input,
    /// The outputs are wrong only if the evaluator's input is odd.
    Selective,
    /// The outputs' labels are none that the translation knows.
    Garbage,
}

/// `x + y`, and above it the product of the lowest bits.
fn adder(flaw: Flaw) -> Circuit {
    let mut builder = Builder::new();
    let (mut x, y) = (builder.inputs(BITS), builder.inputs(BITS));
    let flip = |bit: Bit, when: Flaw| if flaw == when { !bit } else { bit };
    x[0] = flip(x[0], Flaw::Input);
    let mut outputs = builder.add(&x, &y);
    outputs.push(builder.and(flip(x[0], Flaw::Selective), y[0]));
    outputs[0] = flip(outputs[0], Flaw::Output);
    if flaw == Flaw::Garbage {
        outputs.rotate_left(1);
    }
    builder.finish(&outputs)
}

fn number(value: u16, width: usize) -> Vec<bool> {
    bits::from_bytes(&value.to_le_bytes())[..width].to_vec()
}

fn sum(x: u16, y: u16) -> Vec<bool> {
    number(((x + y) % (1 << BITS)) | (x & y & 1) << BITS, BITS + 1)
}

/// Changes the `nth` message of type `M`.
fn edit_nth<M: Message>(nth: usize, mut change: impl FnMut(&mut M) + 'static) -> Option<Tamper> {
    let mut places = 0..;
    edit(move |message: &mut M| {
        if places.next() == Some(nth) {
            change(message);
        }
    })
}

/// A batch of the adder, and how its parties misbehave in preparation.
struct Setup {
    executions: usize,
    /// The garbler's.
    spec: BatchSpec,
    garbler: Option<Tamper>,
    evaluator: Option<Tamper>,
    evaluator_seed: u8,
    store: Memory,
}

impl Setup {
    fn new(executions: usize) -> Self {
        let function = Function { circuit: &adder(Flaw::None), garbler_bits: BITS };
        let spec = BatchSpec::new(&SESSION, function, executions).unwrap();
        let store = Memory::default();
        Self { executions, spec, garbler: None, evaluator: None, evaluator_seed: 2, store }
    }

    fn rounds(&self) -> Vec<cut::Round> {
        cut::rounds(&self.spec, &Prg::new([self.evaluator_seed; 32]).bytes())
    }

    fn attempt(self) -> (Result<Garbler, Error>, Result<Evaluator, Error>, Memory) {
        let Self { executions, spec, garbler, evaluator, evaluator_seed, store } = self;
        let function = Function { circuit: &adder(Flaw::None), garbler_bits: BITS };
        let (own, other) = (&mut Prg::new([1; 32]), &mut Prg::new([evaluator_seed; 32]));
        let (garbler, evaluator) = tampered_pair(
            garbler,
            async |lane| Garbler::prepare_for(lane, spec, function, own).await,
            evaluator,
            async |lane| {
                Evaluator::prepare(lane, &SESSION, function, executions, &store, other).await
            },
        );
        (garbler, evaluator, store)
    }

    fn prepare(self) -> Batch {
        let (garbler, evaluator, store) = self.attempt();
        Batch { evaluator: evaluator.unwrap(), garbler: garbler.unwrap(), store }
    }
}

struct Batch {
    garbler: Garbler,
    evaluator: Evaluator,
    store: Memory,
}

impl Batch {
    fn next(&mut self) -> Execution<'_> {
        let (garbler, evaluator) = (self.garbler.next_bucket(), self.evaluator.next_bucket());
        let buckets = (garbler.unwrap(), evaluator.unwrap());
        Execution { buckets, store: &self.store, garbler: None, evaluator: None }
    }
}

/// One execution, and how its parties misbehave.
struct Execution<'a> {
    buckets: (GarblerBucket, EvaluatorBucket),
    store: &'a Memory,
    garbler: Option<Tamper>,
    evaluator: Option<Tamper>,
}

impl Execution<'_> {
    fn attempt(self, x: u16, y: u16) -> (Result<(), Error>, Result<Vec<bool>, Error>) {
        let function = Function { circuit: &adder(Flaw::None), garbler_bits: BITS };
        let (x, y, (garbler, evaluator)) = (number(x, BITS), number(y, BITS), self.buckets);
        tampered_pair(
            self.garbler,
            async |lane| garbler.run(lane, &x).await,
            self.evaluator,
            async |lane| Ok(evaluator.run(lane, function, self.store, &y).await?.to_vec()),
        )
    }

    fn run(self, x: u16, y: u16) -> Result<Vec<bool>, Error> {
        self.attempt(x, y).1
    }
}
