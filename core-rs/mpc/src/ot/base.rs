//! 128 random OTs on ristretto255 (Masny and Rindal, ePrint 2019/706), in one message each way.
//!
//! The sender sends `A = a·G`. For choice `c`, the receiver draws `b` and a point `r_(1-c)`, and
//! sends both points with `r_c = b·G - H(r_(1-c))`. Key `j` is a hash of `a·(r_j + H(r_(1-j)))`,
//! which for `j = c` is `b·A`.
//!
//! One `a` serves all 128. That is sound only because every hash takes the transfer's index
//! (McQuoid, Rosulek and Roy, ePrint 2021/682).

use curve25519_dalek::ristretto::{CompressedRistretto, RistrettoBasepointTable};
use curve25519_dalek::traits::IsIdentity;
use curve25519_dalek::{RistrettoPoint, Scalar};
use jurat_channel::{Error, Lane, message};
use jurat_primitives::{Block, Prg, parallel};
use serde::{Deserialize, Serialize};
use subtle::{Choice, ConditionallySelectable};
use zeroize::Zeroizing;

use super::{Domain, Secrets};

const COUNT: usize = 128;

type Encoded = [u8; 32];

#[derive(Serialize, Deserialize)]
pub(super) struct BaseOtPoint(pub Encoded);
message!(BaseOtPoint, 32);

/// `(r_0, r_1)` for each transfer.
#[derive(Serialize, Deserialize)]
pub(super) struct BaseOtPairs(pub Vec<[Encoded; 2]>);
message!(BaseOtPairs, 2 + 64 * COUNT);

/// Both keys of each transfer.
pub(super) async fn send(
    lane: &mut Lane,
    domain: &Domain,
    prg: &mut Prg,
) -> Result<Secrets<[Block; 2]>, Error> {
    let secret = Zeroizing::new(Scalar::from_bytes_mod_order_wide(&prg.bytes()));
    let public = RistrettoPoint::mul_base(&secret).compress().0;
    lane.send(&BaseOtPoint(public)).await?;
    let BaseOtPairs(pairs) = lane.recv().await?;
    if pairs.len() != COUNT {
        return Err(Error::Malformed("BaseOtPairs"));
    }

    let oracles = Oracles::new(domain);
    let mut keys = Secrets::new(vec![[Block::ZERO; 2]; COUNT]);
    let points = parallel::map(2 * COUNT, |i| {
        let (index, side) = (i / 2, i % 2);
        let pair = &pairs[index];
        Some(
            CompressedRistretto(pair[side]).decompress()?
                + oracles.point(index, side, &pair[1 - side]),
        )
    });
    let points: Vec<_> =
        points.into_iter().collect::<Option<_>>().ok_or(Error::Malformed("BaseOtPairs"))?;
    parallel::for_each_chunk(keys.as_flattened_mut(), 1, |i, key| {
        key[0] = oracles.key(i / 2, i % 2, &public, &pairs[i / 2], points[i] * *secret);
    });
    Ok(keys)
}

/// The key that bit `i` of `choices` selects, for each transfer `i`.
pub(super) async fn receive(
    lane: &mut Lane,
    domain: &Domain,
    prg: &mut Prg,
    choices: Block,
) -> Result<Secrets<Block>, Error> {
    let oracles = Oracles::new(domain);
    let side = |index: usize| (choices.to_u128() >> index & 1) as usize;
    let coins: Secrets<[[u8; 64]; 2]> =
        Secrets::new((0..COUNT).map(|_| [prg.bytes(), prg.bytes()]).collect());
    let secret = |index: usize| Scalar::from_bytes_mod_order_wide(&coins[index][0]);

    let pairs = BaseOtPairs(parallel::map(COUNT, |index| {
        let mut other = RistrettoPoint::from_uniform_bytes(&coins[index][1]).compress().0;
        let offset = oracles.point(index, side(index), &other);
        let mut chosen = (RistrettoPoint::mul_base(&secret(index)) - offset).compress().0;
        let swap = Choice::from(side(index) as u8);
        chosen.iter_mut().zip(&mut other).for_each(|(a, b)| u8::conditional_swap(a, b, swap));
        [chosen, other]
    }));
    lane.send(&pairs).await?;

    let BaseOtPoint(public) = lane.recv().await?;
    let point = CompressedRistretto(public).decompress().filter(|point| !point.is_identity());
    let table =
        Box::new(RistrettoBasepointTable::create(&point.ok_or(Error::Malformed("BaseOtPoint"))?));
    Ok(Secrets::new(parallel::map(COUNT, |index| {
        oracles.key(index, side(index), &public, &pairs.0[index], &*table * &secret(index))
    })))
}

struct Oracles {
    point: Domain,
    key: Domain,
}

impl Oracles {
    fn new(domain: &Domain) -> Self {
        Self { point: domain.child("base point"), key: domain.child("base key") }
    }

    fn point(&self, index: usize, side: usize, other: &Encoded) -> RistrettoPoint {
        RistrettoPoint::from_uniform_bytes(&self.point.hash((2 * index + side) as u64, &[other]))
    }

    fn key(
        &self,
        index: usize,
        side: usize,
        public: &Encoded,
        pair: &[Encoded; 2],
        shared: RistrettoPoint,
    ) -> Block {
        let parts = [public, pair.as_flattened(), &shared.compress().0];
        Block::from_bytes(self.key.hash((2 * index + side) as u64, &parts))
    }
}
