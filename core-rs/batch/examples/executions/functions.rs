//! The paper's test functions, each as one circuit.

use std::cell::RefCell;
use std::convert::Infallible;
use std::ops::BitXor;

use futures::executor::block_on;
use jurat_circuits::aes::Aes;
use jurat_circuits::{Backend, Bit, Builder, Circuit, Hash, Machine, hmac};

/// AES-128 of the garbler's block under the evaluator's key, with the key schedule.
pub fn aes() -> Circuit {
    record(|recorder| {
        let (block, key) = (recorder.inputs(128), recorder.inputs(128));
        let Ok(aes) = block_on(Aes::new(recorder, &key));
        // The cipher takes 96 wires and a public counter, so the rest join before its first S-boxes.
        recorder.late = block[96..].to_vec();
        let Ok(output) = block_on(aes.counter_blocks(recorder, &block[..96], &[0]));
        output
    })
}

/// SHA-256 of the XOR of two inputs of 32 bytes: one compression.
pub fn sha256() -> Circuit {
    record(|recorder| {
        let (x, y) = (recorder.inputs(256), recorder.inputs(256));
        let mut padding = [0; 32];
        (padding[0], padding[30]) = (0x80, 1);
        let message = x.iter().zip(y).map(|(&x, y)| x ^ y).chain(recorder.constant_bytes(&padding));
        // The state after HMAC's inner pad is one compression, of the key plus that pad.
        let pad = recorder.constant_bytes(&[0x36; 64]);
        let key: Vec<Node<'_>> = message.zip(pad).map(|(bit, pad)| bit ^ pad).collect();
        hmac::pad_states(Hash::Sha256, 64).run(recorder, &key)[..256].to_vec()
    })
}

fn record(outputs: impl for<'a> FnOnce(&mut Recorder<'a>) -> Vec<Node<'a>>) -> Circuit {
    let builder = RefCell::new(Builder::new());
    let outputs = outputs(&mut Recorder { builder: &builder, late: Vec::new() });
    let outputs: Vec<Bit> = outputs.iter().map(|node| node.0).collect();
    builder.into_inner().finish(&outputs)
}

/// A wire of the circuit being built. Only the constant zero has no builder.
#[derive(Clone, Copy)]
struct Node<'a>(Bit, Option<&'a RefCell<Builder>>);

impl Default for Node<'_> {
    fn default() -> Self {
        Self(Bit::ZERO, None)
    }
}

impl BitXor for Node<'_> {
    type Output = Self;
    fn bitxor(self, other: Self) -> Self {
        let builder = self.1.or(other.1);
        builder.map_or(self, |cell| Self(cell.borrow_mut().xor(self.0, other.0), builder))
    }
}

/// Copies the components that it runs into one builder.
struct Recorder<'a> {
    builder: &'a RefCell<Builder>,
    /// Added to the last inputs of the next component.
    late: Vec<Node<'a>>,
}

impl<'a> Recorder<'a> {
    fn inputs(&self, count: usize) -> Vec<Node<'a>> {
        let bits = self.builder.borrow_mut().inputs(count);
        bits.into_iter().map(|bit| Node(bit, Some(self.builder))).collect()
    }
}

impl<'a> Backend for Recorder<'a> {
    type Wire = Node<'a>;

    fn one(&self) -> Node<'a> {
        Node(Bit::ONE, Some(self.builder))
    }

    fn and_many(&mut self, a: &[Node<'a>], b: &[Node<'a>], out: &mut [Node<'a>]) {
        for ((out, a), b) in out.iter_mut().zip(a).zip(b) {
            *out = Node(self.builder.borrow_mut().and(a.0, b.0), Some(self.builder));
        }
    }
}

impl<'a> Machine for Recorder<'a> {
    type Wire = Node<'a>;
    type Error = Infallible;

    fn one(&self) -> Node<'a> {
        Backend::one(self)
    }

    async fn run(
        &mut self,
        circuit: &Circuit,
        inputs: &[Node<'a>],
    ) -> Result<Vec<Node<'a>>, Infallible> {
        let mut inputs = inputs.to_vec();
        for (input, late) in inputs.iter_mut().rev().zip(self.late.drain(..).rev()) {
            *input = *input ^ late;
        }
        Ok(circuit.run(self, &inputs))
    }
}
