//! Commitments with a proof of difference (section 3), which tie the garbler to one input.
//!
//! A circuit's signal string `m` says in which order the labels of the garbler's input are
//! committed. The garbler splits it `SPLITS` times into `r` and `r ^ m`, and commits to each half.
//! For a bucket it claims how each circuit's `m` and `r` differ from the first circuit's. Then the
//! evaluator picks a side of each split. A false claim about `m` is false on one side of every split.

use jurat_circuits::bits;
use jurat_primitives::Prg;

use crate::spec::BatchSpec;
use crate::{Digest, Domain, Secrets};

/// Splits of each signal string: the paper's s. A false claim passes with chance 2^-44.
pub const SPLITS: usize = 44;
const SALT: usize = 16;

/// For each split, whether `r ^ m` is opened rather than `r`.
pub type Challenge = [bool; SPLITS];

pub fn challenge(spec: &BatchSpec, seed: &[u8; 32]) -> Challenge {
    spec.oracle.child("challenge").prg(seed).bytes::<SPLITS>().map(|byte| byte & 1 == 1)
}

/// The bytes that open one side of every split.
pub fn opening_len(spec: &BatchSpec) -> usize {
    SPLITS * half_len(spec)
}

fn half_len(spec: &BatchSpec) -> usize {
    spec.main.garbler_bytes() + SALT
}

/// The garbler's secrets for one circuit.
pub struct Splits {
    pub signals: Secrets<u8>,
    /// Each split's `r` and its salt, then `r ^ m` and its salt.
    halves: Secrets<u8>,
    half_len: usize,
}

impl Splits {
    pub fn new(spec: &BatchSpec, mut prg: Prg) -> Self {
        let (len, half_len) = (spec.main.garbler_bytes(), half_len(spec));
        let mut signals = Secrets::new(vec![0; len]);
        let mut halves = Secrets::new(vec![0; 2 * SPLITS * half_len]);
        prg.fill_bytes(&mut signals);
        prg.fill_bytes(&mut halves);
        for split in halves.chunks_mut(2 * half_len) {
            for (byte, signal) in signals.iter().enumerate() {
                split[half_len + byte] = split[byte] ^ signal;
            }
        }
        Self { signals, halves, half_len }
    }

    fn half(&self, split: usize, side: bool) -> &[u8] {
        &self.halves[(2 * split + usize::from(side)) * self.half_len..][..self.half_len]
    }

    pub fn commit(&self, spec: &BatchSpec, index: usize) -> Vec<[Digest; 2]> {
        let oracle = spec.oracle("split", index);
        let pair =
            |split| [false, true].map(|side| oracle.digest(split, &[self.half(split, side)]));
        (0..SPLITS).map(pair).collect()
    }

    /// Opens the challenged side of each split. A second challenge would give `m` away.
    pub fn open(&self, challenge: &Challenge) -> Vec<u8> {
        let halves = challenge.iter().enumerate().map(|(split, &side)| self.half(split, side));
        halves.collect::<Vec<_>>().concat()
    }
}

/// Whether `opening` fits a circuit's commitments.
pub fn opens(
    spec: &BatchSpec,
    index: usize,
    commitments: &[[Digest; 2]],
    challenge: &Challenge,
    opening: &[u8],
) -> bool {
    let oracle = spec.oracle("split", index);
    opening.chunks(half_len(spec)).enumerate().all(|(split, half)| {
        oracle.digest(split, &[half]) == commitments[split][usize::from(challenge[split])]
    })
}

/// A hash of the claims about one bucket. It is all that the garbler sends of them before the
/// challenge, since the evaluator can work them out from the openings.
pub struct ClaimedDifferences {
    oracle: Domain,
    challenge: Challenge,
    first: Option<Secrets<u8>>,
    digest: Digest,
}

impl ClaimedDifferences {
    pub fn new(spec: &BatchSpec, bucket: usize, challenge: Challenge) -> Self {
        Self {
            oracle: spec.oracle("claims", bucket),
            challenge,
            first: None,
            digest: Digest::default(),
        }
    }

    /// The digest that an honest garbler sends for a bucket of these circuits.
    pub fn of(spec: &BatchSpec, bucket: usize, circuits: &[Splits]) -> Digest {
        let mut claims = Self::new(spec, bucket, [false; SPLITS]);
        for splits in circuits {
            let difference = bits::xor(&splits.signals, &circuits[0].signals);
            claims.add(&difference, &Secrets::new(splits.open(&[false; SPLITS])));
        }
        claims.digest
    }

    /// Takes the next circuit's opening, and how its `m` differs from the first circuit's.
    pub fn add(&mut self, difference: &[u8], opening: &[u8]) {
        let first = self.first.get_or_insert_with(|| opening.to_vec().into());
        let half_len = difference.len() + SALT;
        let mut claim = difference.to_vec();
        let halves = opening.chunks(half_len).zip(first.chunks(half_len));
        for ((own, first), side) in halves.zip(self.challenge) {
            let bytes = own.iter().zip(first).zip(difference);
            claim.extend(
                bytes.map(|((own, first), signal)| own ^ first ^ (signal * u8::from(side))),
            );
        }
        self.digest = self.oracle.digest(0, &[bytemuck::bytes_of(&self.digest), &claim]);
    }

    pub fn digest(&self) -> Digest {
        self.digest
    }
}
