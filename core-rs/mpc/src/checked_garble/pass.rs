//! One run of a program before the connection, when no value is known and nothing is opened.

use std::collections::VecDeque;

use jurat_channel::Error;
use jurat_circuits::{Byte, Circuit, Machine};
use jurat_primitives::Block;

use super::{NO_AES, Program};
use crate::garble::{Joint, Output, concat, zeros};
use crate::ot::Secrets;

/// What differs between the runs. A wire is a label of zero, a mask's MAC or a mask's key.
pub trait Pass {
    fn one(&self) -> Block;

    /// Wires with λ = 0. Both the MAC and the key of that are zero.
    fn public(&mut self, count: usize) -> Vec<Block> {
        vec![Block::ZERO; count]
    }

    /// Runs each instance by itself, so that all runs meet the gates in one order.
    async fn run(&mut self, circuit: &Circuit, instances: &[&[Block]])
    -> Result<Vec<Block>, Error>;

    fn end_stage(&mut self) {}
}

/// Returns each stage's output wires. The last stage's are those that the program returns.
pub async fn run<P: Program>(
    pass: &mut impl Pass,
    program: &P,
    prover: &[Block],
    verifier: &[Block],
) -> Result<VecDeque<Secrets<Block>>, P::Error> {
    let mut running = Running { pass, outputs: VecDeque::new() };
    let last = program.run(&mut running, prover, verifier).await?;
    running.end_stage(last);
    Ok(running.outputs)
}

struct Running<'a, P> {
    pass: &'a mut P,
    outputs: VecDeque<Secrets<Block>>,
}

impl<P: Pass> Running<'_, P> {
    fn end_stage(&mut self, outputs: Vec<Block>) {
        self.pass.end_stage();
        self.outputs.push_back(outputs.into());
    }
}

impl<P: Pass> Machine for Running<'_, P> {
    type Wire = Block;
    type Error = Error;

    fn one(&self) -> Block {
        self.pass.one()
    }

    async fn run(&mut self, circuit: &Circuit, inputs: &[Block]) -> Result<Vec<Block>, Error> {
        let instances: Vec<_> = inputs.chunks(circuit.input_count()).collect();
        self.pass.run(circuit, &instances).await
    }

    async fn sub_bytes(&mut self, _: &mut [Byte<Block>]) -> Result<(), Error> {
        Err(NO_AES)
    }
}

impl<P: Pass> Joint for Running<'_, P> {
    async fn public(&mut self, bits: &[bool]) -> Result<Vec<Block>, Error> {
        Ok(self.pass.public(bits.len()))
    }

    async fn open<const N: usize>(
        &mut self,
        outputs: [Output<'_, Block>; N],
    ) -> Result<[Vec<u8>; N], Error> {
        self.end_stage(concat(&outputs));
        Ok(zeros(&outputs))
    }
}
