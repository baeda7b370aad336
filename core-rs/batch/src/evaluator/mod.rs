//! The evaluator's preparation (figures B.1 and B.3). It has no input yet, so it may abort freely.

mod online;
mod stored;

use std::collections::VecDeque;
use std::sync::Arc;

use jurat_channel::{Error, Lane};
use jurat_mpc::ot::RandomOtReceiver;
use jurat_primitives::{Block, Prg, parallel};
pub use online::EvaluatorBucket;
use stored::{StoredCircuit, StoredWires};

use crate::bundle::Bundle;
use crate::difference::{self, Challenge, ClaimedDifferences};
use crate::messages::{
    BatchStart, BundleDigests, ChallengeSeed, CheckedSeeds, ClaimDigests, CutSeed, DIGESTS_AT_ONCE,
    KeptBundle, Receipt, TABLE_PIECE, TablePiece, check, well_formed,
};
use crate::spec::BatchSpec;
use crate::store::StoreEntry;
use crate::{Digest, Function, Secrets, Store, cut, encoding, transfers, work};

/// The evaluator's unspent buckets. Their tables are in the store.
pub struct Evaluator {
    buckets: VecDeque<EvaluatorBucket>,
}

impl Evaluator {
    /// The other side of [`Garbler::prepare`](crate::Garbler::prepare).
    pub async fn prepare(
        lane: &mut Lane,
        session: &[u8; 32],
        function: Function<'_>,
        executions: usize,
        store: &dyn Store,
        prg: &mut Prg,
    ) -> Result<Self, Error> {
        let spec = Arc::new(BatchSpec::new(session, function, executions)?);
        let (cut_seed, challenge_seed) = (prg.bytes(), prg.bytes());
        let (cut, challenge) =
            (spec.commit("cut", &cut_seed), spec.commit("challenge", &challenge_seed));
        lane.send(&BatchStart { spec: spec.digest(), cut, challenge }).await?;
        let digests = receive_digests(lane, spec.circuit_count()).await?;

        lane.send(&CutSeed(cut_seed)).await?;
        let ClaimDigests(claimed) = lane.recv().await?;
        well_formed::<ClaimDigests>(claimed.len() == executions)?;

        lane.send(&ChallengeSeed(challenge_seed)).await?;
        let challenge = difference::challenge(&spec, &challenge_seed);
        let checker = Checker { spec: &spec, function, digests: &digests, challenge };

        let (mut buckets, mut supply) = (VecDeque::with_capacity(executions), None);
        for (number, round) in cut::rounds(&spec, &cut_seed).into_iter().enumerate() {
            if let Some(next) = transfers::extension_before(&spec, number) {
                supply = Some(RandomOtReceiver::setup(lane, &next.session, prg, next.count).await?);
            }
            let supply = supply.as_mut().expect("the first bucket has an extension");
            let chosen = [spec.main, spec.recovery].map(|shape| supply.take(shape.transferred()));
            checker.check_seeds(lane, &round.checked).await?;

            let mut claims = ClaimedDifferences::new(&spec, number, challenge);
            let mut circuits = Vec::with_capacity(round.bucket.len());
            for index in round.bucket {
                let chosen = &chosen[usize::from(!spec.is_main(index))];
                let (tables, record) =
                    checker.receive(lane, store, index, chosen, &mut claims).await?;
                circuits.push(StoredCircuit::new(store, index, tables, &record, prg)?);
            }
            check(claims.digest() == claimed[number], "the proof of difference")?;
            let [input_mask, guess_mask] = chosen.map(|(bits, _)| encoding::decode(&bits));
            let spec = spec.clone();
            buckets.push_back(EvaluatorBucket { spec, number, circuits, input_mask, guess_mask });
        }
        lane.send(&Receipt).await?;
        Ok(Self { buckets })
    }

    /// Takes the next bucket, which is spent whether or not it is run. Both parties keep one order.
    pub fn next_bucket(&mut self) -> Option<EvaluatorBucket> {
        self.buckets.pop_front()
    }
}

async fn receive_digests(lane: &mut Lane, count: usize) -> Result<Vec<Digest>, Error> {
    let mut digests = Vec::with_capacity(count);
    while digests.len() < count {
        let BundleDigests(more) = lane.recv().await?;
        well_formed::<BundleDigests>(more.len() == DIGESTS_AT_ONCE.min(count - digests.len()))?;
        digests.extend(more);
        lane.send(&Receipt).await?;
    }
    Ok(digests)
}

/// Checks each circuit against the digest that the garbler sent before the cut.
struct Checker<'a> {
    spec: &'a BatchSpec,
    function: Function<'a>,
    digests: &'a [Digest],
    challenge: Challenge,
}

impl Checker<'_> {
    async fn check_seeds(&self, lane: &mut Lane, indexes: &[usize]) -> Result<(), Error> {
        let CheckedSeeds(seeds) = lane.recv().await?;
        well_formed::<CheckedSeeds>(seeds.len() == indexes.len())?;
        let good = work::spread(indexes.len(), |place| {
            let index = indexes[place];
            let circuit = self.spec.circuit(index, self.function);
            Bundle::new(self.spec, index, &seeds[place]).digest(circuit) == self.digests[index]
        });
        check(!good.await.contains(&false), "a checked circuit")
    }

    /// Takes in a circuit of a bucket, and stores its tables.
    async fn receive(
        &self,
        lane: &mut Lane,
        store: &dyn Store,
        index: usize,
        chosen: &(Secrets<bool>, Secrets<Block>),
        claims: &mut ClaimedDifferences,
    ) -> Result<(StoreEntry, StoredWires), Error> {
        let (spec, shape) = (self.spec, self.spec.shape(index));
        let KeptBundle { commitments, difference, opening, transfers } = lane.recv().await?;
        well_formed::<KeptBundle>(
            commitments.fit(shape)
                && difference.len() == shape.garbler_bytes()
                && opening.len() == difference::opening_len(spec)
                && transfers.len() == shape.transferred(),
        )?;
        let tables = StoreEntry::write(store, &receive_tables(lane, shape.table_bytes).await?)?;
        let digest = commitments.digest(spec, index, &tables.hash);
        check(digest == self.digests[index], "a circuit of a bucket")?;

        let opens = difference::opens(spec, index, &commitments.splits, &self.challenge, &opening);
        check(opens, "the opening of a split commitment")?;
        claims.add(&difference, &opening);

        let labels = transfers::decrypt(spec, index, chosen, &transfers, &commitments.transferred);
        let labels = labels.ok_or(Error::Cheating("a transferred label"))?;
        let record = StoredWires {
            released: commitments.released,
            translation: commitments.translation,
            gate_key: commitments.gate_key,
            output_keys: commitments.output_keys,
            difference,
            mask: encoding::decode(&labels).to_vec(),
        };
        parallel::yield_now().await;
        Ok((tables, record))
    }
}

async fn receive_tables(lane: &mut Lane, len: usize) -> Result<Vec<u8>, Error> {
    let mut tables = Vec::with_capacity(len);
    while tables.len() < len {
        let TablePiece(piece) = lane.recv().await?;
        well_formed::<TablePiece>(piece.len() == TABLE_PIECE.min(len - tables.len()))?;
        tables.extend_from_slice(&piece);
    }
    Ok(tables)
}
