//! Turns authenticated bits into Pedersen commitments (Garble-then-Prove, section 3.2.5).
//!
//! The MACs are lifted to the group's scalar field under a new global key, gamma, and one random
//! combination of the values is opened in both forms. The verifier gives away delta on the way, so
//! this comes after the proof has been accepted, and nothing comes after it.

use curve25519_dalek::ristretto::CompressedRistretto;
use curve25519_dalek::{RistrettoPoint, Scalar};
use jurat_primitives::{Block, Prg};
use serde::{Deserialize, Serialize};
use subtle::{Choice, ConditionallySelectable, ConstantTimeEq};
use zeroize::ZeroizeOnDrop;

use super::{Accepted, Proving, Verifying};
use crate::channel::Message;
use crate::{Error, message};

/// Random bits of the value that masks the combination: 64 more than a scalar has.
const MASK_BITS: usize = 253 + 64;
/// Random bits on which the prover tests delta. A false one passes only if they are all guessed.
const TEST_BITS: usize = 128 + 40;
/// 64 commitments of 256 bytes.
const MAX_BITS: usize = 1 << 17;

/// A commitment is `value * self.value + blinding * self.blinding`.
#[derive(Clone, Copy)]
pub struct Generators {
    pub value: RistrettoPoint,
    pub blinding: RistrettoPoint,
}

/// A commitment with its opening.
#[derive(ZeroizeOnDrop)]
pub struct Limb {
    pub point: RistrettoPoint,
    pub value: [u8; 32],
    pub blinding: [u8; 32],
}

/// The limbs' commitments, then the mask's.
#[derive(Serialize, Deserialize)]
pub struct PedersenPoints(pub Vec<[u8; 32]>);
message!(PedersenPoints, 1 << 16);

#[derive(Serialize, Deserialize)]
pub struct LiftedKeys {
    /// For each bit, what turns the hash of its MAC into a MAC under gamma if the bit is set.
    pub corrections: Vec<[u8; 32]>,
    pub challenge: [u8; 32],
}
message!(LiftedKeys, 32 * (MAX_BITS + MASK_BITS + 2));

#[derive(Serialize, Deserialize)]
pub struct AnswerDigest(pub [u8; 32]);
message!(AnswerDigest, 32);

#[derive(Serialize, Deserialize)]
pub struct GlobalKeys {
    pub delta: Block,
    pub gamma: [u8; 32],
    pub test_keys: Vec<Block>,
}
message!(GlobalKeys, 64 + 16 * TEST_BITS);

#[derive(Serialize, Deserialize)]
pub struct CombinedOpening {
    pub value: [u8; 32],
    pub blinding: [u8; 32],
    pub mac: [u8; 32],
    pub salt: [u8; 32],
}
message!(CombinedOpening, 128);

/// One party's side of the conversion. `limbs` are integers of at most 252 bits, the least
/// significant first.
pub struct Pedersen<'a> {
    pub generators: Generators,
    pub session: &'a [u8; 32],
    pub limbs: &'a [Vec<Block>],
}

impl Pedersen<'_> {
    /// Follows [`Proving::finish`].
    pub async fn prove(&self, mut zk: Proving<'_>, prg: &mut Prg) -> Result<Vec<Limb>, Error> {
        let (mask, test) = (zk.random(MASK_BITS).await?, zk.random(TEST_BITS).await?);
        let numbers = self.with_mask(&mask);
        let values: Vec<Scalar> =
            numbers.iter().map(|macs| horner(macs.iter().map(|&mac| bit(mac)))).collect();
        let blindings: Vec<Scalar> = values.iter().map(|_| random_scalar(prg)).collect();
        let points: Vec<_> =
            values.iter().zip(&blindings).map(|(v, r)| self.commit(v, r)).collect();
        zk.lane
            .send(&PedersenPoints(points.iter().map(|point| point.compress().0).collect()))
            .await?;

        let lifted: LiftedKeys = zk.lane.recv().await?;
        let macs = numbers.concat();
        let corrections: Vec<Scalar> =
            lifted.corrections.iter().map(scalar::<LiftedKeys>).collect::<Result<_, _>>()?;
        if corrections.len() != macs.len() {
            return Err(Error::Malformed(LiftedKeys::NAME));
        }
        let lifted_macs = macs.iter().zip(&corrections).enumerate();
        let lifted_macs =
            lifted_macs.map(|(i, (&mac, correction))| self.hash(i, mac) + bit(mac) * correction);
        let weights = weights(&lifted.challenge, self.limbs.len());
        let answer = CombinedOpening {
            value: weighted(&weights, values.iter().copied()).to_bytes(),
            blinding: weighted(&weights, blindings.iter().copied()).to_bytes(),
            mac: weighted(&weights, pack(&numbers, lifted_macs)).to_bytes(),
            salt: prg.bytes(),
        };
        zk.lane.send(&AnswerDigest(answer.digest())).await?;

        // P5: delta is tested on bits that mean nothing. With the true delta, the keys derived
        // below are the verifier's own, so this check's outcome says nothing of the hidden bits.
        let keys: GlobalKeys = zk.lane.recv().await?;
        let key = |mac: &Block| *mac ^ keys.delta.times_bit(mac.lsb());
        if !bool::from(test.iter().map(key).collect::<Vec<_>>().ct_eq(&keys.test_keys)) {
            return Err(Error::Cheating("the revealed global key"));
        }
        let own_keys: Vec<Block> = macs.iter().map(key).collect();
        let expected = self.corrections(&own_keys, keys.delta, scalar::<GlobalKeys>(&keys.gamma)?);
        if !bool::from(expected.ct_eq(&corrections)) {
            return Err(Error::Cheating("the lifted keys"));
        }
        zk.lane.send(&answer).await?;

        let limb = |i: usize| Limb {
            point: points[i],
            value: values[i].to_bytes(),
            blinding: blindings[i].to_bytes(),
        };
        Ok((0..self.limbs.len()).map(limb).collect())
    }

    /// Returns a commitment for each limb.
    pub async fn verify(
        &self,
        mut zk: Verifying<'_>,
        _: &Accepted,
        prg: &mut Prg,
    ) -> Result<Vec<RistrettoPoint>, Error> {
        let (mask, test_keys) = (zk.random(MASK_BITS).await?, zk.random(TEST_BITS).await?);
        let numbers = self.with_mask(&mask);
        let PedersenPoints(encoded) = zk.lane.recv().await?;
        let points: Option<Vec<_>> =
            encoded.iter().map(|&point| CompressedRistretto(point).decompress()).collect();
        let points = points.filter(|points| points.len() == numbers.len());
        let mut points = points.ok_or(Error::Malformed(PedersenPoints::NAME))?;

        let (keys, delta, gamma, challenge) =
            (numbers.concat(), zk.delta(), random_scalar(prg), prg.bytes());
        let corrections =
            self.corrections(&keys, delta, gamma).iter().map(Scalar::to_bytes).collect();
        zk.lane.send(&LiftedKeys { corrections, challenge }).await?;
        let AnswerDigest(digest) = zk.lane.recv().await?;
        zk.lane.send(&GlobalKeys { delta, gamma: gamma.to_bytes(), test_keys }).await?;

        let answer: CombinedOpening = zk.lane.recv().await?;
        let [value, blinding, mac] =
            [&answer.value, &answer.blinding, &answer.mac].map(scalar::<CombinedOpening>);
        let (value, weights) = (value?, weights(&challenge, self.limbs.len()));
        let lifted_keys = keys.iter().enumerate().map(|(i, &key)| self.hash(i, key));
        let combined: RistrettoPoint =
            weights.iter().zip(&points).map(|(weight, point)| weight * point).sum();
        if answer.digest() != digest
            || mac? != weighted(&weights, pack(&numbers, lifted_keys)) + value * gamma
            || combined != self.commit(&value, &blinding?)
        {
            return Err(Error::Cheating("the commitments to hidden values"));
        }
        points.pop();
        Ok(points)
    }

    fn with_mask<'a>(&'a self, mask: &'a [Block]) -> Vec<&'a [Block]> {
        self.limbs.iter().map(Vec::as_slice).chain([mask]).collect()
    }

    fn commit(&self, value: &Scalar, blinding: &Scalar) -> RistrettoPoint {
        value * self.generators.value + blinding * self.generators.blinding
    }

    fn corrections(&self, keys: &[Block], delta: Block, gamma: Scalar) -> Vec<Scalar> {
        keys.iter()
            .enumerate()
            .map(|(i, &key)| self.hash(i, key) - self.hash(i, key ^ delta) + gamma)
            .collect()
    }

    fn hash(&self, index: usize, block: Block) -> Scalar {
        let mut hasher = blake3::Hasher::new_keyed(self.session);
        hasher
            .update(b"lifted MAC")
            .update(&(index as u64).to_le_bytes())
            .update(&block.to_bytes());
        let mut wide = [0; 64];
        hasher.finalize_xof().fill(&mut wide);
        Scalar::from_bytes_mod_order_wide(&wide)
    }
}

impl CombinedOpening {
    pub(super) fn digest(&self) -> [u8; 32] {
        let parts = [self.value, self.blinding, self.mac, self.salt];
        blake3::derive_key("jurat 1 conversion answer", parts.as_flattened())
    }
}

fn bit(mac: Block) -> Scalar {
    Scalar::conditional_select(&Scalar::ZERO, &Scalar::ONE, Choice::from(u8::from(mac.lsb())))
}

/// The sum of `2^i` times the i-th digit.
fn horner(digits: impl DoubleEndedIterator<Item = Scalar>) -> Scalar {
    digits.rev().fold(Scalar::ZERO, |sum, digit| sum + sum + digit)
}

/// From a scalar for each bit to one for each number.
fn pack(
    numbers: &[&[Block]],
    mut bits: impl Iterator<Item = Scalar>,
) -> impl Iterator<Item = Scalar> {
    numbers
        .iter()
        .map(move |number| horner(bits.by_ref().take(number.len()).collect::<Vec<_>>().into_iter()))
}

/// Random for the limbs, and one for the mask, so that the verifier cannot cancel it.
fn weights(challenge: &[u8; 32], limbs: usize) -> Vec<Scalar> {
    let mut prg = Prg::new(*challenge);
    (0..limbs).map(|_| random_scalar(&mut prg)).chain([Scalar::ONE]).collect()
}

fn weighted(weights: &[Scalar], values: impl Iterator<Item = Scalar>) -> Scalar {
    weights.iter().zip(values).map(|(weight, value)| weight * value).sum()
}

fn random_scalar(prg: &mut Prg) -> Scalar {
    Scalar::from_bytes_mod_order_wide(&prg.bytes())
}

fn scalar<M: Message>(bytes: &[u8; 32]) -> Result<Scalar, Error> {
    Scalar::from_canonical_bytes(*bytes).into_option().ok_or(Error::Malformed(M::NAME))
}
