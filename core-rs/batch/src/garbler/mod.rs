//! The garbler's preparation (figures B.1 and B.3). It keeps only seeds, and garbles a circuit
//! again when it turns out to be in a bucket.

mod online;

use std::collections::VecDeque;
use std::sync::Arc;

use jurat_channel::{Error, Lane};
use jurat_mpc::ot::RandomOtSender;
use jurat_primitives::{Block, Prg, parallel};
pub use online::GarblerBucket;
use zeroize::Zeroizing;

use crate::bundle::{Bundle, Seed};
use crate::difference::{self, Challenge, Claims};
use crate::messages::{
    BatchStart, BundleDigests, ChallengeSeed, CheckedSeeds, ClaimDigests, CutSeed, DIGESTS_AT_ONCE,
    KeptBundle, Receipt, TABLE_PIECE, TablePiece, check,
};
use crate::oracle::xor;
use crate::plan::Plan;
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
        Self::follow(lane, Plan::new(session, function, executions)?, function, prg).await
    }

    pub(crate) async fn follow(
        lane: &mut Lane,
        plan: Plan,
        function: Function<'_>,
        prg: &mut Prg,
    ) -> Result<Self, Error> {
        let plan = Arc::new(plan);
        let maker = Maker { plan: &plan, function, master: prg.bytes().into() };
        let start: BatchStart = lane.recv().await?;
        if start.terms != plan.terms() {
            return Err(Error::Malformed("the batch's session, function or size"));
        }
        maker.send_digests(lane).await?;

        let CutSeed(seed) = lane.recv().await?;
        check(plan.commit("cut", &seed) == start.cut, "the opening of the cut")?;
        let rounds = cut::rounds(&plan, &seed);
        let claims = work::spread(rounds.len(), |number| {
            let splits = |&index: &usize| Bundle::splits(&plan, index, &maker.seed(index));
            Claims::of(&plan, number, &rounds[number].bucket.iter().map(splits).collect::<Vec<_>>())
        });
        lane.send(&ClaimDigests(claims.await)).await?;

        let ChallengeSeed(seed) = lane.recv().await?;
        check(plan.commit("challenge", &seed) == start.challenge, "the opening of the challenge")?;
        let challenge = difference::challenge(&plan, &seed);

        let (mut buckets, mut supply) = (VecDeque::with_capacity(rounds.len()), None);
        for (number, round) in rounds.into_iter().enumerate() {
            if let Some(next) = transfers::extension_before(&plan, number) {
                supply = Some(RandomOtSender::setup(lane, &next.session, prg, next.count).await?);
            }
            let supply = supply.as_mut().expect("the first bucket has an extension");
            let keys = [plan.main, plan.recovery].map(|shape| supply.take(shape.transferred()));
            let seeds = |indexes: &[usize]| indexes.iter().map(|&i| *maker.seed(i)).collect();
            lane.send(&CheckedSeeds(seeds(&round.checked))).await?;
            maker.send_bucket(lane, &round.bucket, &challenge, &keys).await?;
            buckets.push_back(GarblerBucket {
                plan: plan.clone(),
                number,
                seeds: Secrets::new(seeds(&round.bucket)),
                indexes: round.bucket,
                trapdoor: prg.block().into(),
            });
        }
        let Receipt = lane.recv().await?;
        Ok(Self { buckets })
    }

    /// Spends a bucket, whether or not it is then run. Both parties take them in the same order.
    pub fn next_bucket(&mut self) -> Option<GarblerBucket> {
        self.buckets.pop_front()
    }

    pub fn remaining(&self) -> usize {
        self.buckets.len()
    }
}

struct Maker<'a> {
    plan: &'a Plan,
    function: Function<'a>,
    master: Zeroizing<[u8; 32]>,
}

impl Maker<'_> {
    fn seed(&self, index: usize) -> Zeroizing<Seed> {
        Zeroizing::new(self.plan.oracle("seed", index).prg(&*self.master).bytes())
    }

    async fn send_digests(&self, lane: &mut Lane) -> Result<(), Error> {
        let (plan, count) = (self.plan, self.plan.circuit_count());
        for first in (0..count).step_by(DIGESTS_AT_ONCE) {
            let digests = work::spread(DIGESTS_AT_ONCE.min(count - first), |offset| {
                let index = first + offset;
                Bundle::new(plan, index, &self.seed(index))
                    .digest(plan.circuit(index, self.function))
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
        let plan = self.plan;
        let first = Bundle::splits(plan, indexes[0], &self.seed(indexes[0]));
        for group in indexes.chunks(work::at_once()) {
            let made = parallel::map(group.len(), |place| {
                let (index, seed) = (group[place], self.seed(group[place]));
                let bundle = Bundle::new(plan, index, &seed);
                let mut tables = Vec::with_capacity(plan.shape(index).table_bytes);
                let circuit = plan.circuit(index, self.function);
                let keys = &keys[usize::from(!plan.is_main(index))];
                let kept = KeptBundle {
                    commitments: bundle.garble(circuit, |piece| tables.extend_from_slice(piece)),
                    difference: xor(&bundle.splits.signals, &first.signals),
                    opening: bundle.splits.open(challenge),
                    transfers: transfers::encrypt(plan, index, &bundle, keys),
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
