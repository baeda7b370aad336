use jurat_channel::Error;
use jurat_circuits::{Byte, Circuit, Machine};
use jurat_primitives::Block;

use super::{Joint, Output, concat, masks_of, split};
use crate::zk::Reveal;

const WHAT: &str = "the values opened from the key schedule";

/// Runs the computation again inside the proof, and holds each opened value against the one from
/// the live run (rule S1). Past the end of the live run, values are only revealed and proven.
pub struct Replay<'a, Z> {
    zk: &'a mut Z,
    opened: std::slice::Iter<'a, Vec<u8>>,
    masks: std::iter::Copied<std::slice::Iter<'a, Block>>,
}

impl<'a, Z: Reveal> Replay<'a, Z> {
    /// `masks` are the wires of the masks that were committed to before the live run.
    pub fn new(zk: &'a mut Z, opened: &'a [Vec<u8>], masks: &'a [Block]) -> Self {
        Self { zk, opened: opened.iter(), masks: masks.iter().copied() }
    }

    /// Ends the replay, which must have covered the whole live run.
    pub fn finish(self) {
        assert_eq!(self.opened.len(), 0, "every opened value is proven");
    }
}

impl<Z: Reveal> Machine for Replay<'_, Z> {
    type Wire = Block;
    type Error = Error;

    fn one(&self) -> Block {
        self.zk.one()
    }

    async fn run(&mut self, circuit: &Circuit, inputs: &[Block]) -> Result<Vec<Block>, Error> {
        self.zk.run(circuit, inputs).await
    }

    async fn sub_bytes(&mut self, bytes: &mut [Byte<Block>]) -> Result<(), Error> {
        self.zk.sub_bytes(bytes).await
    }
}

impl<Z: Reveal> Joint for Replay<'_, Z> {
    async fn public(&mut self, bits: &[bool]) -> Result<Vec<Block>, Error> {
        Ok(bits.iter().map(|&bit| self.constant(bit)).collect())
    }

    async fn open<const N: usize>(
        &mut self,
        outputs: [Output<'_, Block>; N],
    ) -> Result<[Vec<u8>; N], Error> {
        let masks = masks_of(&outputs, &mut self.masks);
        let wires: Vec<Block> =
            concat(&outputs).into_iter().zip(masks).map(|(wire, mask)| wire ^ mask).collect();
        match self.opened.next() {
            Some(bytes) => {
                self.zk.require_bytes(WHAT, &wires, bytes);
                Ok(split(&outputs, bytes))
            }
            None => Ok(split(&outputs, &self.zk.reveal(WHAT, &wires).await?)),
        }
    }
}
