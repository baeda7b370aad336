use std::ops::BitXor;

use jurat_channel::Error;
use jurat_circuits::{Byte, Circuit, Machine};

use super::{Joint, Output, zeros};

/// The wire of a run that computes nothing.
#[derive(Clone, Copy, Default)]
pub struct NoWire;

impl BitXor for NoWire {
    type Output = Self;
    fn bitxor(self, _: Self) -> Self {
        self
    }
}

pub(super) fn no_outputs(circuit: &Circuit, inputs: &[NoWire]) -> Vec<NoWire> {
    vec![NoWire; circuit.output_count() * circuit.instances(inputs.len())]
}

/// Counts what a computation costs.
#[derive(Clone, Copy, Debug, Default)]
pub struct GateCounter {
    /// AND gates outside S-boxes.
    pub ands: usize,
    pub sboxes: usize,
    pub public_bits: usize,
    pub opened_bits: usize,
    pub mask_bits: usize,
}

impl GateCounter {
    pub fn garbled_ands(&self) -> usize {
        self.ands + 32 * self.sboxes
    }

    /// About the bytes of all tables.
    pub fn table_bytes(&self) -> usize {
        self.garbled_ands().div_ceil(64) * jurat_primitives::gates::table_len(64)
    }
}

impl Machine for GateCounter {
    type Wire = NoWire;
    type Error = Error;

    fn one(&self) -> NoWire {
        NoWire
    }

    async fn run(&mut self, circuit: &Circuit, inputs: &[NoWire]) -> Result<Vec<NoWire>, Error> {
        self.ands += circuit.and_count() * circuit.instances(inputs.len());
        Ok(no_outputs(circuit, inputs))
    }

    async fn sub_bytes(&mut self, bytes: &mut [Byte<NoWire>]) -> Result<(), Error> {
        self.sboxes += bytes.len();
        Ok(())
    }
}

impl Joint for GateCounter {
    async fn public(&mut self, bits: &[bool]) -> Result<Vec<NoWire>, Error> {
        self.public_bits += bits.len();
        Ok(vec![NoWire; bits.len()])
    }

    async fn open<const N: usize>(
        &mut self,
        outputs: [Output<'_, NoWire>; N],
    ) -> Result<[Vec<u8>; N], Error> {
        for output in &outputs {
            self.opened_bits += output.wires().len();
            if let Output::ToProver(wires) = output {
                self.mask_bits += wires.len();
            }
        }
        Ok(zeros(&outputs))
    }
}
