//! The RSA-PSS branch, with SHA-256. It opens the salt, which fixes the encoding `M` (RFC 8017,
//! section 9.1.1), and is a Guillou-Quisquater proof of the `s` (`root`) with `s^e = M` modulo `n`.
//!
//! The commitment is `A = k^e·M^c'`, the response `u = k·s^(c' - c)`, and the check `u^e·M^c = A`.
//! Two challenges that differ by a multiple of `e` would give no root. So the challenge is cut into
//! parts below `e`, each for a round of its own.

use crypto_bigint::BoxedUint;
use crypto_bigint::modular::BoxedMontyForm;
use jurat_primitives::Prg;
use rsa::traits::PublicKeyParts;
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use super::{Branch, Challenge, MAX_SIGNATURE_LEN, Respond, SignatureNumbers};

pub(super) const ROUNDS: usize = 8;
pub(super) const SALT_LEN: usize = 32;
const HASH_LEN: usize = 32;
const MIN_BITS: u32 = 2048;
/// e is 2^16 + 1.
const PART_BITS: u32 = 16;
/// Makes the bias of a reduced random number negligible.
const SPARE_BYTES: usize = 16;

pub(super) fn supports(key: &rsa::PublicKey) -> bool {
    *key.e_bytes() == [1, 0, 1]
        && key.n().bit_width() >= MIN_BITS
        && key.size() <= MAX_SIGNATURE_LEN
}

pub(super) struct Pss {
    key: rsa::PublicKey,
    digest: [u8; HASH_LEN],
}

impl Pss {
    pub fn new(key: &rsa::PublicKey, message: &[u8]) -> Self {
        Self { key: key.clone(), digest: Sha256::digest(message).into() }
    }

    /// The bits of an encoding.
    fn bits(&self) -> usize {
        self.key.n().bit_width() as usize - 1
    }

    /// The bytes of an encoding before its hash.
    fn block_len(&self) -> usize {
        self.bits().div_ceil(8) - HASH_LEN - 1
    }

    fn encoding(&self, salt: &[u8]) -> BoxedMontyForm {
        let hash = Sha256::digest([&[0; 8][..], &self.digest, salt].concat());
        let mut block = [&vec![0; self.block_len() - SALT_LEN - 1][..], &[1], salt].concat();
        mask(&mut block, &hash);
        block[0] &= 0xff >> (self.bits().next_multiple_of(8) - self.bits());
        self.reduce(&[&block[..], &hash, &[0xbc]].concat())
    }

    /// What stands in the salt's place, which is random for a number that is no encoding.
    fn salt(&self, encoding: &BoxedMontyForm) -> Vec<u8> {
        let mut bytes = self.bytes(encoding);
        let start = bytes.len() - self.bits().div_ceil(8);
        let (block, rest) = bytes[start..].split_at_mut(self.block_len());
        mask(block, &rest[..HASH_LEN]);
        block[block.len() - SALT_LEN..].to_vec()
    }

    fn reduce(&self, bytes: &[u8]) -> BoxedMontyForm {
        let bits = self.key.n_bits_precision() + 8 * SPARE_BYTES as u32;
        let number = Zeroizing::new(BoxedUint::from_be_slice_truncated(bytes, bits));
        BoxedMontyForm::new(number.rem(self.key.n()), self.key.n_params())
    }

    fn bytes(&self, number: &BoxedMontyForm) -> Vec<u8> {
        let bytes = number.retrieve().to_be_bytes();
        bytes[bytes.len() - self.key.size()..].to_vec()
    }

    /// The commitment that `response` answers: response^e · M^part.
    fn commitment(
        &self,
        encoding: &BoxedMontyForm,
        part: u16,
        response: &BoxedMontyForm,
    ) -> Vec<u8> {
        self.bytes(&to_the_e(response).mul(&power(encoding, part)))
    }
}

impl Branch for Pss {
    fn commitment_len(&self) -> usize {
        SALT_LEN + self.response_len()
    }

    fn response_len(&self) -> usize {
        ROUNDS * self.key.size()
    }

    fn commit(
        &self,
        signature: &SignatureNumbers,
        planned: &Challenge,
        prg: &mut Prg,
    ) -> (Vec<u8>, Respond<'_>) {
        let root = Zeroizing::new(self.reduce(signature.integer(self.key.size())));
        let mut commitment = self.salt(&to_the_e(&root));
        let encoding = self.encoding(&commitment);
        let rounds = parts(planned).map(|planned| {
            let mut random = Zeroizing::new(vec![0; self.key.size() + SPARE_BYTES]);
            prg.fill_bytes(&mut random);
            let nonce = Zeroizing::new(self.reduce(&random));
            commitment.extend(self.commitment(&encoding, planned, &nonce));
            (planned, nonce)
        });
        let respond = move |challenge: &Challenge| {
            let responses = rounds.iter().zip(parts(challenge)).map(|((planned, nonce), part)| {
                self.bytes(&nonce.mul(&power(&root, planned.wrapping_sub(part))))
            });
            responses.flatten().collect()
        };
        (commitment, Box::new(respond))
    }

    fn check(&self, commitment: &[u8], challenge: &Challenge, response: &[u8]) -> Option<()> {
        let (salt, commitments) = commitment.split_at(SALT_LEN);
        let (encoding, size) = (self.encoding(salt), self.key.size());
        let mut rounds = commitments.chunks(size).zip(parts(challenge)).zip(response.chunks(size));
        let holds = rounds.all(|((commitment, part), response)| {
            // Zero would answer every challenge.
            commitment.iter().any(|&byte| byte != 0)
                && self.commitment(&encoding, part, &self.reduce(response)) == commitment
        });
        holds.then_some(())
    }
}

fn parts(challenge: &Challenge) -> [u16; ROUNDS] {
    std::array::from_fn(|round| u16::from_be_bytes(challenge.as_chunks().0[round]))
}

fn to_the_e(number: &BoxedMontyForm) -> BoxedMontyForm {
    (0..PART_BITS).fold(number.clone(), |power, _| power.square()).mul(number)
}

/// In constant time.
fn power(number: &BoxedMontyForm, exponent: u16) -> BoxedMontyForm {
    number.pow_bounded_exp(&BoxedUint::from(exponent), PART_BITS)
}

/// XORs with MGF1 (RFC 8017, appendix B.2.1).
fn mask(block: &mut [u8], seed: &[u8]) {
    for (chunk, counter) in block.chunks_mut(HASH_LEN).zip(0u32..) {
        let stream =
            Sha256::new().chain_update(seed).chain_update(counter.to_be_bytes()).finalize();
        chunk.iter_mut().zip(stream).for_each(|(byte, mask)| *byte ^= mask);
    }
}
