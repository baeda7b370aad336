//! One branch of the OR proof: a sigma protocol for "I hold this key's signature on this message".
//!
//! True and simulated branches run the same code. Each commits for a planned challenge `c'`, and
//! answers `c` by adding the signature `c' - c` times. A simulated branch has random numbers for a
//! signature, which drop out because `c = c'`.

mod ecdsa;
mod pss;

use der::asn1::UintRef;
use jurat_primitives::Prg;
use p256::pkcs8::DecodePublicKey;
use subtle::{Choice, ConditionallySelectable};
use zeroize::Zeroizing;

use crate::certificate;

pub(crate) type Challenge = [u8; 16];

/// The true branch's `c'`. No part of a challenge is greater, so no exponent is negative.
pub(crate) const PLANNED_IF_TRUE: Challenge = [0xff; 16];

/// Bytes of the largest RSA signature.
const MAX_SIGNATURE_LEN: usize = 1024;
/// Bytes of a P-384 scalar.
const MAX_SCALAR_LEN: usize = 48;
/// The 48-byte integers of an ECDSA signature in DER, with their headers.
const MAX_DER_LEN: usize = 2 + 2 * (3 + MAX_SCALAR_LEN);
/// The most bytes in a commitment or a response.
pub(crate) const MAX_PART_LEN: usize = pss::SALT_LEN + pss::ROUNDS * MAX_SIGNATURE_LEN;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    P256(p256::PublicKey),
    P384(p384::PublicKey),
    Rsa(rsa::PublicKey),
}

impl Key {
    /// The key of a certificate in DER, unless it is of a kind that a ring cannot hide.
    pub fn of(certificate: &[u8]) -> Option<Self> {
        Self::from_spki(&certificate::public_key(certificate)?)
    }

    pub fn from_spki(der: &[u8]) -> Option<Self> {
        let p256 = || DecodePublicKey::from_public_key_der(der).ok().map(Self::P256);
        let p384 = || DecodePublicKey::from_public_key_der(der).ok().map(Self::P384);
        let rsa =
            || DecodePublicKey::from_public_key_der(der).ok().filter(pss::supports).map(Self::Rsa);
        p256().or_else(p384).or_else(rsa)
    }

    /// The most bytes in a signature by this key.
    pub fn signature_len(&self) -> usize {
        match self {
            Self::P256(_) | Self::P384(_) => MAX_DER_LEN,
            Self::Rsa(key) => rsa::traits::PublicKeyParts::size(key),
        }
    }

    /// The branch for this key's signature on `message`.
    pub fn branch(&self, message: &[u8]) -> Box<dyn Branch> {
        match self {
            Self::P256(key) => Box::new(ecdsa::Ecdsa::new::<sha2::Sha256>(key, message)),
            Self::P384(key) => Box::new(ecdsa::Ecdsa::new::<sha2::Sha384>(key, message)),
            Self::Rsa(key) => Box::new(pss::Pss::new(key, message)),
        }
    }
}

/// Answers the final challenge. It can do so only once, since two answers give the signature away.
pub(crate) type Respond<'a> = Box<dyn FnOnce(&Challenge) -> Vec<u8> + 'a>;

pub(crate) trait Branch {
    fn commitment_len(&self) -> usize;

    fn response_len(&self) -> usize;

    fn commit(
        &self,
        signature: &SignatureNumbers,
        planned: &Challenge,
        prg: &mut Prg,
    ) -> (Vec<u8>, Respond<'_>);

    /// Verifies the branch, whose parts must have their stated lengths. `None` refuses it.
    fn check(&self, commitment: &[u8], challenge: &Challenge, response: &[u8]) -> Option<()>;
}

/// A signature in one shape for every kind of key: RSA's integer, then ECDSA's r and s, each
/// big-endian in a field of fixed width.
pub(crate) struct SignatureNumbers(Zeroizing<[u8; MAX_SIGNATURE_LEN + 2 * MAX_SCALAR_LEN]>);

impl SignatureNumbers {
    const ENDS: [usize; 3] = [
        MAX_SIGNATURE_LEN,
        MAX_SIGNATURE_LEN + MAX_SCALAR_LEN,
        MAX_SIGNATURE_LEN + 2 * MAX_SCALAR_LEN,
    ];

    /// Reads `signature` both ways. The way that does not fit its key gives numbers that nobody uses.
    pub fn read(signature: &[u8]) -> Self {
        let mut numbers = Self(Zeroizing::new([0; _]));
        let integers = certificate::sequence(signature).unwrap_or_default();
        let scalar = |index: usize| {
            let integer = integers.get(index).and_then(|any| any.decode_as::<UintRef>().ok());
            integer.map_or(&[][..], |integer| integer.as_bytes())
        };
        let mut start = 0;
        for (end, number) in Self::ENDS.into_iter().zip([signature, scalar(0), scalar(1)]) {
            let field = numbers.0[start..end].iter_mut().rev();
            field.zip(number.iter().rev()).for_each(|(to, &from)| *to = from);
            start = end;
        }
        numbers
    }

    /// These numbers or random ones, in constant time.
    pub fn or_random(&self, keep: Choice, prg: &mut Prg) -> Self {
        let mut numbers = Self(Zeroizing::new(prg.bytes()));
        numbers.0.iter_mut().zip(&*self.0).for_each(|(to, from)| to.conditional_assign(from, keep));
        numbers
    }

    fn integer(&self, len: usize) -> &[u8] {
        &self.0[Self::ENDS[0] - len..Self::ENDS[0]]
    }

    fn scalars(&self, len: usize) -> [&[u8]; 2] {
        [1, 2].map(|field| &self.0[Self::ENDS[field] - len..Self::ENDS[field]])
    }
}
