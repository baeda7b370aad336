//! The garbler's preparation (figures B.1 and B.3). It keeps only seeds, and garbles a circuit
//! again when it turns out to be in a bucket.

mod online;

use std::collections::VecDeque;
use std::sync::Arc;

use jurat_channel::{Error, Lane};
use jurat_circuits::bits;
use jurat_mpc::ot::RandomOtSender;
use jurat_primitives::{Block, Prg, parallel};
pub use online::GarblerBucket;
use zeroize::Zeroizing;

use crate::bundle::{Bundle, Seed};
use crate::difference::{self, Challenge, ClaimedDifferences};
use crate::messages::{
    BatchStart, BundleDigests, ChallengeSeed, CheckedSeeds, ClaimDigests, CutSeed, DIGESTS_AT_ONCE,
    KeptBundle, Receipt, TABLE_PIECE, TablePiece, check,
};
use crate::spec::BatchSpec;
use crate::{Function, Secrets, cut, transfers, work};

/// The garbler's unspent buckets.
pub struct Garbler {
    buckets: VecDeque<GarblerBucket>,
}

impl Garbler {
    /// Prepares `executions` buckets. `session` must serve nothing else.
    pub async fn prepare(
        lane: &mut Lane,
        session: &[u8; 32],
        function: Function<'_>,
        executions: usize,
        prg: &mut Prg,
    ) -> Result<Self, Error> {
        Self::prepare_for(lane, BatchSpec::new(session, function, executions)?, function, prg).await
    }

    pub(crate) async fn prepare_for(
        lane: &mut Lane,
        spec: BatchSpec,
        function: Function<'_>,
        prg: &mut Prg,
    ) -> Result<Self, Error> {
        let spec = Arc::new(spec);
        let circuits = Circuits { spec: &spec, function, master: prg.bytes().into() };
        let start: BatchStart = lane.recv().await?;
        if start.spec != spec.digest() {
            return Err(Error::Malformed("the batch's session, function or size"));
        }
        circuits.send_digests(lane).await?;

        let CutSeed(seed) = lane.recv().await?;
        check(spec.commit("cut", &seed) == start.cut, "the opening of the cut")?;
        let rounds = cut::rounds(&spec, &seed);
        let claims = work::spread(rounds.len(), |number| {
            let splits = |&index: &usize| Bundle::splits(&spec, index, &circuits.seed(index));
            ClaimedDifferences::of(
                &spec,
                number,
                &rounds[number].bucket.iter().map(splits).collect::<Vec<_>>(),
            )
        });
        lane.send(&ClaimDigests(claims.await)).await?;

        let ChallengeSeed(seed) = lane.recv().await?;
        check(spec.commit("challenge", &seed) == start.challenge, "the opening of the challenge")?;
        let challenge = difference::challenge(&spec, &seed);

        let (mut buckets, mut supply) = (VecDeque::with_capacity(rounds.len()), None);
        for (number, round) in rounds.into_iter().enumerate() {
            if let Some(next) = transfers::extension_before(&spec, number) {
                supply = Some(RandomOtSender::setup(lane, &next.session, prg, next.count).await?);
            }
            let supply = supply.as_mut().expect("the first bucket has an extension");
            let keys = [spec.main, spec.recovery].map(|shape| supply.take(shape.transferred()));
            let seeds = |indexes: &[usize]| indexes.iter().map(|&i| *circuits.seed(i)).collect();
            lane.send(&CheckedSeeds(seeds(&round.checked))).await?;
            circuits.send_bucket(lane, &round.bucket, &challenge, &keys).await?;
            buckets.push_back(GarblerBucket {
                spec: spec.clone(),
                number,
                seeds: Secrets::new(seeds(&round.bucket)),
                indexes: round.bucket,
                trapdoor: prg.block().into(),
            });
        }
        let Receipt = lane.recv().await?;
        Ok(Self { buckets })
    }

    /// Takes the next bucket, which is spent whether or not it is run. Both parties keep one order.
    pub fn next_bucket(&mut self) -> Option<GarblerBucket> {
        self.buckets.pop_front()
    }
}

/// Makes any circuit of the batch from one master seed.
struct Circuits<'a> {
    spec: &'a BatchSpec,
    function: Function<'a>,
    master: Zeroizing<[u8; 32]>,
}

impl Circuits<'_> {
    fn seed(&self, index: usize) -> Zeroizing<Seed> {
        Zeroizing::new(self.spec.oracle("seed", index).prg(&*self.master).bytes())
    }

    async fn send_digests(&self, lane: &mut Lane) -> Result<(), Error> {
        let (spec, count) = (self.spec, self.spec.circuit_count());
        for first in (0..count).step_by(DIGESTS_AT_ONCE) {
            let digests = work::spread(DIGESTS_AT_ONCE.min(count - first), |offset| {
                let index = first + offset;
                Bundle::new(spec, index, &self.seed(index))
                    .digest(spec.circuit(index, self.function))
            });
            lane.send(&BundleDigests(digests.await)).await?;
        }
        // The receipts wait in the lane's window meanwhile, so they cost no round trips.
        for _ in 0..count.div_ceil(DIGESTS_AT_ONCE) {
            let Receipt = lane.recv().await?;
        }
        Ok(())
    }

    /// `keys` are those of the function's transfers, and those for recovery.
    async fn send_bucket(
        &self,
        lane: &mut Lane,
        indexes: &[usize],
        challenge: &Challenge,
        keys: &[Secrets<[Block; 2]>; 2],
    ) -> Result<(), Error> {
        let spec = self.spec;
        let first = Bundle::splits(spec, indexes[0], &self.seed(indexes[0]));
        for group in indexes.chunks(work::at_once()) {
            let made = parallel::map(group.len(), |place| {
                let (index, seed) = (group[place], self.seed(group[place]));
                let bundle = Bundle::new(spec, index, &seed);
                let mut tables = Vec::with_capacity(spec.shape(index).table_bytes);
                let circuit = spec.circuit(index, self.function);
                let keys = &keys[usize::from(!spec.is_main(index))];
                let kept = KeptBundle {
                    commitments: bundle.garble(circuit, |piece| tables.extend_from_slice(piece)),
                    difference: bits::xor(&bundle.splits.signals, &first.signals),
                    opening: bundle.splits.open(challenge),
                    transfers: transfers::encrypt(spec, index, &bundle, keys),
                };
                (kept, tables)
            });
            for (kept, tables) in made {
                lane.send(&kept).await?;
                for piece in tables.chunks(TABLE_PIECE) {
                    lane.send(&TablePiece(piece.to_vec())).await?;
                }
            }
        }
        Ok(())
    }
}
