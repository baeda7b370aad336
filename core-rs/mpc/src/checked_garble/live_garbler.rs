//! The verifier on the live connection. Its gates were garbled earlier, so it only sends input
//! labels, records each output `p + λ`, and then opens that λ.
//!
//! The prover's labels go by oblivious transfer on its very commitments in the proof: the label of
//! a bit is hidden under a hash of the MAC that the prover has if it committed to that bit. A proof
//! may end by giving away its global key, and with it the other labels and the offset. That shows
//! nothing new, since the verifier's share is open by then, and with it every wire.

use jurat_channel::{Error, Lane};
use jurat_circuits::{Byte, Circuit, Machine};
use jurat_primitives::Block;
use zeroize::Zeroizing;

use super::{Committed, Finished, Inputs, NO_AES, ShareLabels, transfer_pad};
use crate::garble::opening::active;
use crate::garble::{InputLabels, Joint, NoWire, Output, masks_of, split};
use crate::shared::output;
use crate::zk;

const SAME_RUN: &str = "the live run repeats the garbled one";

/// The verifier's live machine. It cannot be made without the prover's commitments, so it opens
/// nothing before it holds them.
pub struct LiveGarbler<'a> {
    lane: &'a mut Lane,
    committed: Committed,
    masks: std::iter::Copied<std::slice::Iter<'a, Block>>,
    opened: Vec<Vec<u8>>,
}

impl<'a> LiveGarbler<'a> {
    /// Sends the labels of both shares. `prover_share` and `masks` are the keys, in `proof`, of the
    /// prover's commitments.
    pub async fn start(
        lane: &'a mut Lane,
        session: &[u8; 32],
        committed: Committed,
        proof: &mut zk::Verifier,
        prover_share: &[Block],
        masks: &'a [Block],
        own_share: &[bool],
    ) -> Result<(Self, Inputs<NoWire>), Error> {
        let labels = &committed.labels;
        assert_eq!(prover_share.len(), labels.prover.len(), "a commitment for each bit");
        // The key of the proof's constant one is its global key plus 1.
        let global_key = Zeroizing::new(proof.on(lane).one() ^ Block::ONE);
        let pair = |(i, (&zero, &key)): (usize, (&Block, &Block))| {
            let pads = [key, key ^ *global_key].map(|mac| transfer_pad(session, i, mac));
            [zero ^ pads[0], zero ^ *labels.offset ^ pads[1]]
        };
        let prover = labels.prover.iter().zip(prover_share).enumerate().map(pair).collect();
        let verifier = active(&labels.verifier, *labels.offset, own_share);
        lane.send(&ShareLabels { prover, verifier }).await?;

        let [prover, verifier] = [(); 2].map(|()| vec![NoWire; own_share.len()]);
        let garbler = Self { lane, committed, masks: masks.iter().copied(), opened: Vec::new() };
        Ok((garbler, Inputs { prover, verifier }))
    }

    /// Ends the run. It sends nothing.
    pub fn finish(mut self) -> Finished {
        assert_eq!(self.committed.outputs.len(), 1, "{SAME_RUN}");
        let shared = self.committed.outputs.pop_front().expect(SAME_RUN);
        Finished { shared, opened: self.opened }
    }
}

impl Machine for LiveGarbler<'_> {
    type Wire = NoWire;
    type Error = Error;

    fn one(&self) -> NoWire {
        NoWire
    }

    async fn run(&mut self, circuit: &Circuit, inputs: &[NoWire]) -> Result<Vec<NoWire>, Error> {
        Ok(vec![NoWire; circuit.output_count() * circuit.instances(inputs.len())])
    }

    async fn sub_bytes(&mut self, _: &mut [Byte<NoWire>]) -> Result<(), Error> {
        Err(NO_AES)
    }
}

impl Joint for LiveGarbler<'_> {
    async fn public(&mut self, bits: &[bool]) -> Result<Vec<NoWire>, Error> {
        let labels = &mut self.committed.labels;
        let zeros = labels.public.pop_front().expect(SAME_RUN);
        self.lane.send(&InputLabels(active(&zeros, *labels.offset, bits))).await?;
        Ok(vec![NoWire; bits.len()])
    }

    async fn open<const N: usize>(
        &mut self,
        outputs: [Output<'_, NoWire>; N],
    ) -> Result<[Vec<u8>; N], Error> {
        // This insists on a commitment to the mask of each output that is the prover's alone.
        let count = masks_of(&outputs, &mut self.masks).len();
        let macs = self.committed.outputs.pop_front().filter(|macs| macs.len() == count);
        let recorded = output::as_verifier(self.lane, &macs.expect(SAME_RUN)).await?;
        let values = split(&outputs, &recorded);
        self.opened.push(recorded);
        Ok(values)
    }
}
