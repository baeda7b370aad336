//! The prover's run in preparation, on the keys of the verifier's masks. It checks the products,
//! and keeps of each AND gate only `Tx + k[λy]`, `Ty + k[λx]` and `k[λz] + k[λx·λy]`.

use std::collections::VecDeque;

use jurat_channel::{Error, Lane, Message};
use jurat_circuits::Circuit;
use jurat_primitives::{Block, Prg};
use zeroize::Zeroizing;

use super::pass::{self, Pass};
use super::products::{Masks, Products, Unused};
use super::rows::{self, Gate};
use super::{GateRows, GatesEnd, ProductNonce, Program};
use crate::ot::Secrets;
use crate::shared::{BitDifferences, Delta};

/// What the prover needs to check a live run. There is one only if the products were proven.
pub struct Checks {
    pub(super) delta: Delta,
    pub(super) share_bits: usize,
    /// For each instance of a component.
    pub(super) gates: VecDeque<Secrets<Gate>>,
    pub(super) stages: VecDeque<Stage>,
}

pub(super) struct Stage {
    /// The verifier's hash of the gates' `c`.
    pub hash: [u8; 32],
    /// The keys of the outputs' masks.
    pub outputs: Secrets<Block>,
}

impl Checks {
    /// The other side of [`Garbling::commit`](super::Garbling::commit). It needs no tables, so on a
    /// lane of its own its nonce leaves while they still arrive.
    pub async fn receive<P: Program>(
        lane: &mut Lane,
        delta: Delta,
        mut keys: Zeroizing<Vec<Block>>,
        prg: &mut Prg,
        program: &P,
    ) -> Result<Self, P::Error> {
        let (share_bits, mut keys) = (program.share_bits(), Unused(&mut keys));
        let nonce = ProductNonce(prg.bytes());
        lane.send(&nonce).await?;
        let (inputs, verifier) = (lane.recv::<BitDifferences>().await?, keys.take(share_bits));
        inputs.apply(&delta, verifier)?;

        let products = Products::new(&nonce, &inputs);
        let mut receiver = Receiver { lane, delta, keys, products, gates: VecDeque::new() };
        let prover = receiver.public(share_bits);
        let outputs = pass::run(&mut receiver, program, &prover, verifier).await?;

        let Receiver { lane, delta, keys, products, gates } = receiver;
        let GatesEnd { sums, stages } = lane.recv().await?;
        if stages.len() != outputs.len() {
            return Err(Error::Malformed(GatesEnd::NAME).into());
        }
        if !products.accepts(sums, &delta, keys.rest()) {
            return Err(Error::Cheating("the products of the verifier's masks").into());
        }
        let stages = stages.into_iter().zip(outputs).map(|(hash, outputs)| Stage { hash, outputs });
        Ok(Self { delta, share_bits, gates, stages: stages.collect() })
    }
}

struct Receiver<'a> {
    lane: &'a mut Lane,
    delta: Delta,
    keys: Unused<'a>,
    products: Products,
    gates: VecDeque<Secrets<Gate>>,
}

impl Pass for Receiver<'_> {
    /// The key of a one whose MAC is 1.
    fn one(&self) -> Block {
        self.delta.block() ^ Block::ONE
    }

    async fn run(
        &mut self,
        circuit: &Circuit,
        instances: &[&[Block]],
    ) -> Result<Vec<Block>, Error> {
        let mut outputs = Vec::new();
        for inputs in instances {
            let GateRows { commitments, rows } = self.lane.recv().await?;
            if rows.len() != rows::BYTES * circuit.and_count() {
                return Err(Error::Malformed(GateRows::NAME));
            }
            let keys = self.keys.take(2 * circuit.and_count());
            commitments.apply(&self.delta, keys).map_err(|_| Error::Malformed(GateRows::NAME))?;
            let (masks, wires) = Masks::trace(circuit, self.one(), inputs, keys);
            outputs.extend(wires);

            let gates = rows.as_chunks().0.iter().zip(masks.gates());
            let gates = gates.map(|(rows, keys)| Gate::received(rows, keys));
            self.gates.push_back(Secrets::new(gates.collect()));
            self.products.fold_keys(&commitments, &masks);
        }
        Ok(outputs)
    }
}
