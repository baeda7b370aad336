//! The verifier's second run, on the MACs of its masks. It commits to λ for its own input, and to
//! λz and λx·λy for each AND gate. It sends each gate's rows, proves the products, and ends with
//! the hash of each stage.

use std::collections::VecDeque;

use jurat_channel::{Error, Lane};
use jurat_circuits::Circuit;
use jurat_primitives::Block;
use zeroize::Zeroizing;

use super::garbling::Labels;
use super::pass::{self, Pass};
use super::products::{Masks, Products, Unused};
use super::rows::{Gate, StageHash};
use super::{Garbling, GateRows, GatesEnd, ProductNonce, Program};
use crate::ot::Secrets;
use crate::shared::BitDifferences;

/// What the verifier keeps for the live run. It serves one connection.
pub struct Committed {
    pub(super) labels: Labels,
    /// For each stage, the MACs of its outputs' masks.
    pub(super) outputs: VecDeque<Secrets<Block>>,
}

impl Garbling {
    /// `macs` are of unused random bits, exactly as many as [`Cost`](super::Cost) says. After the
    /// prover's nonce it waits for nothing.
    pub async fn commit<P: Program>(
        self,
        lane: &mut Lane,
        mut macs: Zeroizing<Vec<Block>>,
        program: &P,
    ) -> Result<Committed, P::Error> {
        let (Self { labels, gates }, mut macs) = (self, Unused(&mut macs));
        let nonce: ProductNonce = lane.recv().await?;
        let own = macs.take(labels.verifier.len());
        let inputs = BitDifferences::commit(own, |i| labels.verifier[i].lsb());
        lane.send(&inputs).await?;

        let products = Products::new(&nonce, &inputs);
        let (stage, stages) = (StageHash::new(), Vec::new());
        let mut committer = Committer { lane, macs, gates, products, stage, stages };
        let prover = committer.public(labels.prover.len());
        let outputs = pass::run(&mut committer, program, &prover, own).await?;

        let Committer { lane, macs, products, stages, .. } = committer;
        lane.send(&GatesEnd { sums: products.prove(macs.rest()), stages }).await?;
        Ok(Committed { labels, outputs })
    }
}

struct Committer<'a> {
    lane: &'a mut Lane,
    macs: Unused<'a>,
    gates: VecDeque<Secrets<Gate>>,
    products: Products,
    stage: StageHash,
    stages: Vec<[u8; 32]>,
}

impl Pass for Committer<'_> {
    /// The MAC of a one whose key is Δ + 1.
    fn one(&self) -> Block {
        Block::ONE
    }

    async fn run(
        &mut self,
        circuit: &Circuit,
        instances: &[&[Block]],
    ) -> Result<Vec<Block>, Error> {
        let mut outputs = Vec::new();
        for inputs in instances {
            let gates = self.gates.pop_front().expect("this run repeats the garbled one");
            let macs = self.macs.take(2 * gates.len());
            let commitments = BitDifferences::commit(macs, |i| gates[i / 2].bit(i % 2));
            let (masks, wires) = Masks::trace(circuit, self.one(), inputs, macs);
            outputs.extend(wires);

            let (rows, values): (Vec<_>, Vec<_>) =
                gates.iter().zip(masks.gates()).map(|(gate, macs)| gate.rows(macs)).unzip();
            self.stage.add(&Secrets::new(values));
            self.products.fold_macs(&commitments, &masks);
            self.lane.send(&GateRows { commitments, rows: rows.into_flattened() }).await?;
        }
        Ok(outputs)
    }

    fn end_stage(&mut self) {
        self.stages.push(self.stage.end().into());
    }
}
