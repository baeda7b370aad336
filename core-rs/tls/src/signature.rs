//! Signature algorithms from RustCrypto, in the form that webpki takes.

use p256::ecdsa::signature::hazmat::PrehashVerifier;
use rsa::pkcs1::DecodeRsaPublicKey;
use rsa::traits::PublicKeyParts;
use rustls_pki_types::{
    AlgorithmIdentifier, CertificateDer, InvalidSignature, SignatureVerificationAlgorithm, alg_id,
};
use sha2::digest::FixedOutputReset;
use sha2::digest::const_oid::AssociatedOid;
use sha2::{Digest, Sha256, Sha384, Sha512};
use webpki::EndEntityCert;

use crate::codec::Reader;
use crate::profile::Suite;
use crate::{Error, Result, Version};

const MIN_RSA_BITS: u32 = 2048;

/// The signature schemes that a ClientHello offers.
pub(crate) const SCHEMES: [u16; 9] =
    [0x0403, 0x0804, 0x0401, 0x0503, 0x0805, 0x0501, 0x0806, 0x0601, 0x0807];

/// Checks a signature, given the public key, the message and the signature.
type Verify = fn(&[u8], &[u8], &[u8]) -> Option<()>;

#[derive(Debug)]
struct Algorithm(AlgorithmIdentifier, AlgorithmIdentifier, Verify);

impl SignatureVerificationAlgorithm for Algorithm {
    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        self.0
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        self.1
    }

    fn verify_signature(
        &self,
        key: &[u8],
        message: &[u8],
        signature: &[u8],
    ) -> std::result::Result<(), InvalidSignature> {
        self.2(key, message, signature).ok_or(InvalidSignature)
    }
}

const P256_SHA256: Algorithm = Algorithm(alg_id::ECDSA_P256, alg_id::ECDSA_SHA256, p256::<Sha256>);
const P256_SHA384: Algorithm = Algorithm(alg_id::ECDSA_P256, alg_id::ECDSA_SHA384, p256::<Sha384>);
const P384_SHA256: Algorithm = Algorithm(alg_id::ECDSA_P384, alg_id::ECDSA_SHA256, p384::<Sha256>);
const P384_SHA384: Algorithm = Algorithm(alg_id::ECDSA_P384, alg_id::ECDSA_SHA384, p384::<Sha384>);
const ED25519: Algorithm = Algorithm(alg_id::ED25519, alg_id::ED25519, ed25519);
const PSS_SHA256: Algorithm = with_rsa(alg_id::RSA_PSS_SHA256, pss::<Sha256>);
const PSS_SHA384: Algorithm = with_rsa(alg_id::RSA_PSS_SHA384, pss::<Sha384>);
const PSS_SHA512: Algorithm = with_rsa(alg_id::RSA_PSS_SHA512, pss::<Sha512>);
const PKCS1_SHA256: Algorithm = with_rsa(alg_id::RSA_PKCS1_SHA256, pkcs1::<Sha256>);
const PKCS1_SHA384: Algorithm = with_rsa(alg_id::RSA_PKCS1_SHA384, pkcs1::<Sha384>);
const PKCS1_SHA512: Algorithm = with_rsa(alg_id::RSA_PKCS1_SHA512, pkcs1::<Sha512>);

const fn with_rsa(signature: AlgorithmIdentifier, verify: Verify) -> Algorithm {
    Algorithm(alg_id::RSA_ENCRYPTION, signature, verify)
}

/// PKCS#1 named without its NULL parameters, which RFC 4055, section 5, says to accept.
const fn bare_pkcs1(oid: &'static [u8], verify: Verify) -> Algorithm {
    with_rsa(AlgorithmIdentifier::from_slice(oid), verify)
}

/// The algorithms that may sign a certificate.
pub(crate) const CHAIN_ALGORITHMS: &[&dyn SignatureVerificationAlgorithm] = &[
    &P256_SHA256,
    &P256_SHA384,
    &Algorithm(alg_id::ECDSA_P256, alg_id::ECDSA_SHA512, p256::<Sha512>),
    &P384_SHA256,
    &P384_SHA384,
    &Algorithm(alg_id::ECDSA_P384, alg_id::ECDSA_SHA512, p384::<Sha512>),
    &ED25519,
    &PSS_SHA256,
    &PSS_SHA384,
    &PSS_SHA512,
    &PKCS1_SHA256,
    &PKCS1_SHA384,
    &PKCS1_SHA512,
    &bare_pkcs1(b"\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x01\x0b", pkcs1::<Sha256>),
    &bare_pkcs1(b"\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x01\x0c", pkcs1::<Sha384>),
    &bare_pkcs1(b"\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x01\x0d", pkcs1::<Sha512>),
];

/// What `scheme` can mean under `suite`. TLS 1.3 ties ECDSA's curve to its hash and bans PKCS#1;
/// a TLS 1.2 suite says whether the key is RSA.
fn algorithms(suite: Suite, scheme: u16) -> &'static [Algorithm] {
    match (suite.version, suite.is_rsa(), scheme) {
        (Version::Tls13, _, 0x0403) => &[P256_SHA256],
        (Version::Tls13, _, 0x0503) => &[P384_SHA384],
        (Version::Tls12, false, 0x0403) => &[P256_SHA256, P384_SHA256],
        (Version::Tls12, false, 0x0503) => &[P384_SHA384, P256_SHA384],
        (_, false, 0x0807) => &[ED25519],
        (Version::Tls12, false, _) => &[],
        (_, _, 0x0804) => &[PSS_SHA256],
        (_, _, 0x0805) => &[PSS_SHA384],
        (_, _, 0x0806) => &[PSS_SHA512],
        (Version::Tls12, true, 0x0401) => &[PKCS1_SHA256],
        (Version::Tls12, true, 0x0501) => &[PKCS1_SHA384],
        (Version::Tls12, true, 0x0601) => &[PKCS1_SHA512],
        _ => &[],
    }
}

/// Checks that `rest`, a scheme and a signature, signs `signed` under the chain's first key.
pub(crate) fn verify_handshake(
    suite: Suite,
    chain: &[Vec<u8>],
    signed: &[u8],
    mut rest: Reader<'_>,
) -> Result<()> {
    let algorithms = algorithms(suite, rest.u16()?);
    let signature = rest.last_vector(2)?;
    if algorithms.is_empty() {
        return Err(Error::UnsupportedSignature);
    }
    let leaf = CertificateDer::from(chain.first().ok_or(Error::BadSignature)?.as_slice());
    let leaf = EndEntityCert::try_from(&leaf).map_err(|_| Error::BadSignature)?;
    let valid = algorithms
        .iter()
        .any(|algorithm| leaf.verify_signature(algorithm, signed, signature).is_ok());
    valid.then_some(()).ok_or(Error::BadSignature)
}

fn p256<D: Digest>(key: &[u8], message: &[u8], signature: &[u8]) -> Option<()> {
    let signature = p256::ecdsa::Signature::from_der(signature).ok()?;
    p256::ecdsa::VerifyingKey::from_sec1_bytes(key)
        .ok()?
        .verify_prehash(&D::digest(message), &signature)
        .ok()
}

fn p384<D: Digest>(key: &[u8], message: &[u8], signature: &[u8]) -> Option<()> {
    let signature = p384::ecdsa::Signature::from_der(signature).ok()?;
    p384::ecdsa::VerifyingKey::from_sec1_bytes(key)
        .ok()?
        .verify_prehash(&D::digest(message), &signature)
        .ok()
}

fn ed25519(key: &[u8], message: &[u8], signature: &[u8]) -> Option<()> {
    let signature = ed25519_dalek::Signature::from_slice(signature).ok()?;
    ed25519_dalek::VerifyingKey::try_from(key).ok()?.verify_strict(message, &signature).ok()
}

/// The `rsa` crate itself refuses keys above 8,192 bits.
fn rsa_key(key: &[u8]) -> Option<rsa::PublicKey> {
    rsa::PublicKey::from_pkcs1_der(key).ok().filter(|key| key.n().bit_width() >= MIN_RSA_BITS)
}

fn pss<D: Digest + FixedOutputReset>(key: &[u8], message: &[u8], signature: &[u8]) -> Option<()> {
    rsa_key(key)?.pss_verify::<D>(message, signature).ok()
}

fn pkcs1<D: Digest + AssociatedOid>(key: &[u8], message: &[u8], signature: &[u8]) -> Option<()> {
    rsa_key(key)?.pkcs1v15_verify::<D>(message, signature).ok()
}
