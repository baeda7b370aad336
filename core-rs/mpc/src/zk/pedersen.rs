//! Turns authenticated bits into Pedersen commitments (Garble-then-Prove, section 3.2.5).
//!
//! 1. The prover commits to each number, `C_j = m_j·G + ρ_j·B`. The last is a random mask.
//! 2. The verifier draws a scalar Γ (`gamma`) and weights `χ_j`. For each bit `u` it sends
//!    `W = H(K) - H(K + Δ) + Γ` (`corrections`). That lifts the MAC to the scalar field:
//!    `M' = H(M) + u·W = K' + u·Γ`, with `K' = H(K)`. A number's `M'` and `K'` are those of its
//!    bits times powers of 2.
//! 3. The prover commits to `m = Σχ_j·m_j`, `ρ = Σχ_j·ρ_j` and `Σχ_j·M'_j` ([`CombinedOpening`]).
//! 4. The verifier opens Δ and Γ. The prover checks every `W`, and only then opens.
//! 5. The verifier checks `Σχ_j·C_j = m·G + ρ·B` and `Σχ_j·M'_j = Σχ_j·K'_j + m·Γ`.
//!
//! Step 4 gives Δ away, so the prover must be bound to its whole proof by then.

use curve25519_dalek::ristretto::CompressedRistretto;
use curve25519_dalek::{RistrettoPoint, Scalar};
use jurat_channel::{Error, Message, message};
use jurat_primitives::{Block, Prg};
use serde::{Deserialize, Serialize};
use subtle::{Choice, ConditionallySelectable, ConstantTimeEq};
use zeroize::ZeroizeOnDrop;

/// Random bits of the value that masks the combination: 64 more than a scalar has.
pub(super) const MASK_BITS: usize = 253 + 64;
/// Random bits on which the prover tests delta. A false one passes only if they are all guessed.
pub(super) const TEST_BITS: usize = 128 + 40;
/// 64 commitments of 256 bytes.
const MAX_BITS: usize = 1 << 17;

pub(super) const FALSE_ANSWER: Error = Error::Cheating("the commitments to hidden values");

/// `G` and `B`: a commitment is `value * self.value + blinding * self.blinding`.
#[derive(Clone, Copy)]
pub struct Generators {
    pub value: RistrettoPoint,
    pub blinding: RistrettoPoint,
}

/// A Pedersen commitment to one integer of at most 252 bits, with its opening.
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

/// The verifier's `W` for each bit, and the seed of the weights.
#[derive(Serialize, Deserialize)]
pub struct LiftedKeys {
    pub corrections: Vec<[u8; 32]>,
    pub challenge: [u8; 32],
}
message!(LiftedKeys, 32 * (MAX_BITS + MASK_BITS + 2));

#[derive(Serialize, Deserialize)]
pub struct AnswerDigest(pub [u8; 32]);
message!(AnswerDigest, 32);

/// The verifier's secrets Δ and Γ, with the keys of the unused bits on which the prover tests Δ.
#[derive(Serialize, Deserialize)]
pub struct GlobalKeys {
    pub delta: Block,
    pub gamma: [u8; 32],
    pub test_keys: Vec<Block>,
}
message!(GlobalKeys, 64 + 16 * TEST_BITS);

/// The prover's answer: `m`, `ρ` and the lifted MAC of `m`, with a salt for its commitment.
#[derive(Serialize, Deserialize)]
pub struct CombinedOpening {
    pub value: [u8; 32],
    pub blinding: [u8; 32],
    pub mac: [u8; 32],
    pub salt: [u8; 32],
}
message!(CombinedOpening, 128);

/// One party's side of the conversion.
pub(super) struct Conversion {
    generators: Generators,
    session: [u8; 32],
    /// The wires of the limbs, then of the mask.
    numbers: Vec<Vec<Block>>,
}

/// The prover's commitments to the limbs and the mask.
pub(super) struct Committed(Vec<Limb>);

impl Committed {
    pub fn points(&self) -> PedersenPoints {
        PedersenPoints(self.0.iter().map(|limb| limb.point.compress().0).collect())
    }

    pub fn into_limbs(mut self) -> Vec<Limb> {
        self.0.pop();
        self.0
    }
}

/// What the verifier keeps until the answer.
pub(super) struct PendingCheck {
    points: Vec<RistrettoPoint>,
    pub gamma: Scalar,
    challenge: [u8; 32],
}

impl Conversion {
    /// `limbs` are integers of at most 252 bits, the least significant first.
    pub fn new(
        generators: Generators,
        session: [u8; 32],
        mut limbs: Vec<Vec<Block>>,
        mask: Vec<Block>,
    ) -> Self {
        limbs.push(mask);
        Self { generators, session, numbers: limbs }
    }

    /// Step 1 of the conversion. It uses nothing of the wires but their values.
    pub fn commit_to_values(&self, prg: &mut Prg) -> Committed {
        let limb = |macs: &Vec<Block>| {
            let (value, blinding) = (horner(macs.iter().map(|&mac| bit(mac))), random_scalar(prg));
            let point = self.commit(&value, &blinding);
            Limb { point, value: value.to_bytes(), blinding: blinding.to_bytes() }
        };
        Committed(self.numbers.iter().map(limb).collect())
    }

    /// Step 2: draws gamma and the weights, and lifts the keys.
    pub fn lift_keys(
        &self,
        PedersenPoints(encoded): PedersenPoints,
        delta: Block,
        prg: &mut Prg,
    ) -> Result<(PendingCheck, LiftedKeys), Error> {
        let points: Option<Vec<_>> =
            encoded.iter().map(|&point| CompressedRistretto(point).decompress()).collect();
        let points = points.filter(|points| points.len() == self.numbers.len());
        let points = points.ok_or(Error::Malformed(PedersenPoints::NAME))?;
        let (gamma, challenge) = (random_scalar(prg), prg.bytes());
        let corrections = self.corrections(&self.numbers.concat(), delta, gamma);
        Ok((PendingCheck { points, gamma, challenge }, LiftedKeys { corrections, challenge }))
    }

    /// Step 3. The answer must stay hidden until [`Self::check_lifting`] has passed.
    pub fn answer(
        &self,
        Committed(limbs): &Committed,
        lifted: &LiftedKeys,
        prg: &mut Prg,
    ) -> Result<CombinedOpening, Error> {
        let macs = self.numbers.concat();
        let corrections: Vec<Scalar> =
            lifted.corrections.iter().map(scalar::<LiftedKeys>).collect::<Result<_, _>>()?;
        if corrections.len() != macs.len() {
            return Err(Error::Malformed(LiftedKeys::NAME));
        }
        let lifted_macs = macs.iter().zip(&corrections).enumerate();
        let lifted_macs =
            lifted_macs.map(|(i, (&mac, correction))| self.hash(i, mac) + bit(mac) * correction);
        let weights = weights(&lifted.challenge, self.numbers.len() - 1);
        let combine = |part: fn(&Limb) -> [u8; 32]| {
            weighted(&weights, limbs.iter().map(part).map(Scalar::from_bytes_mod_order)).to_bytes()
        };
        Ok(CombinedOpening {
            value: combine(|limb| limb.value),
            blinding: combine(|limb| limb.blinding),
            mac: weighted(&weights, pack(&self.numbers, lifted_macs)).to_bytes(),
            salt: prg.bytes(),
        })
    }

    /// Step 4, after [`GlobalKeys::test`]. With the true delta and true MACs, the keys derived here
    /// are the verifier's own, so the outcome says nothing of the hidden bits.
    pub fn check_lifting(&self, lifted: &LiftedKeys, keys: &GlobalKeys) -> Result<(), Error> {
        let own_keys: Vec<Block> =
            self.numbers.iter().flatten().map(|&mac| keys.key(mac)).collect();
        let expected = self.corrections(&own_keys, keys.delta, scalar::<GlobalKeys>(&keys.gamma)?);
        let same = expected.as_flattened().ct_eq(lifted.corrections.as_flattened());
        if same.into() { Ok(()) } else { Err(Error::Cheating("the lifted keys")) }
    }

    /// Step 5. Returns each limb's commitment. `answer` must have been fixed before gamma was sent.
    pub fn check_answer(
        &self,
        PendingCheck { mut points, gamma, challenge }: PendingCheck,
        answer: &CombinedOpening,
    ) -> Result<Vec<RistrettoPoint>, Error> {
        let [value, blinding, mac] =
            [&answer.value, &answer.blinding, &answer.mac].map(scalar::<CombinedOpening>);
        let (value, weights) = (value?, weights(&challenge, self.numbers.len() - 1));
        let lifted_keys =
            self.numbers.iter().flatten().enumerate().map(|(i, &key)| self.hash(i, key));
        let combined: RistrettoPoint =
            weights.iter().zip(&points).map(|(weight, point)| weight * point).sum();
        if mac? != weighted(&weights, pack(&self.numbers, lifted_keys)) + value * gamma
            || combined != self.commit(&value, &blinding?)
        {
            return Err(FALSE_ANSWER);
        }
        points.pop();
        Ok(points)
    }

    fn commit(&self, value: &Scalar, blinding: &Scalar) -> RistrettoPoint {
        value * self.generators.value + blinding * self.generators.blinding
    }

    fn corrections(&self, keys: &[Block], delta: Block, gamma: Scalar) -> Vec<[u8; 32]> {
        keys.iter()
            .enumerate()
            .map(|(i, &key)| (self.hash(i, key) - self.hash(i, key ^ delta) + gamma).to_bytes())
            .collect()
    }

    fn hash(&self, index: usize, block: Block) -> Scalar {
        let mut hasher = blake3::Hasher::new_keyed(&self.session);
        hasher
            .update(b"lifted MAC")
            .update(&(index as u64).to_le_bytes())
            .update(&block.to_bytes());
        let mut wide = [0; 64];
        hasher.finalize_xof().fill(&mut wide);
        Scalar::from_bytes_mod_order_wide(&wide)
    }
}

impl GlobalKeys {
    /// Rule P5: delta is tested on bits that mean nothing.
    pub(super) fn test(&self, macs: &[Block]) -> Result<(), Error> {
        let keys: Vec<Block> = macs.iter().map(|&mac| self.key(mac)).collect();
        let same = keys.ct_eq(&self.test_keys);
        if same.into() { Ok(()) } else { Err(Error::Cheating("the revealed global key")) }
    }

    fn key(&self, mac: Block) -> Block {
        mac ^ self.delta.times_bit(mac.lsb())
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
    numbers: &[Vec<Block>],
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
