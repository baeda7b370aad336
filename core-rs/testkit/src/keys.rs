//! Keys of every kind that real certificates have.

use std::convert::Infallible;
use std::sync::LazyLock;

use p384::ecdsa::signature::hazmat::PrehashSigner;
use p384::pkcs8::DecodePrivateKey;
use rcgen::{KeyPair, PublicKeyData, SignatureAlgorithm, SigningKey};
use ring::rand::{SecureRandom, SystemRandom};
use rsa::pkcs8::EncodePrivateKey;

/// The key of a leaf and of its issuer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    P256,
    P384,
    /// P-384, in a certificate that a P-384 issuer signed with SHA-256.
    P384SignedWithSha256,
    /// RSA. The scripted site signs its handshake with PSS.
    RsaPss,
    /// RSA, in a certificate signed with PKCS#1 and SHA-384. The scripted site signs a TLS 1.2
    /// handshake in the same way.
    RsaPkcs1Sha384,
    Ed25519,
    /// As [`Key::RsaPss`], whose leaves all share one key, with another key.
    SecondRsa,
}

impl Key {
    /// Every kind.
    pub const ALL: [Self; 6] = [
        Self::P256,
        Self::P384,
        Self::P384SignedWithSha256,
        Self::RsaPss,
        Self::RsaPkcs1Sha384,
        Self::Ed25519,
    ];

    pub(crate) fn leaf(self) -> KeyPair {
        static RSA: LazyLock<Vec<u8>> = LazyLock::new(generate_rsa);
        static SECOND_RSA: LazyLock<Vec<u8>> = LazyLock::new(generate_rsa);
        self.pair(if self == Self::SecondRsa { &SECOND_RSA } else { &RSA })
    }

    pub(crate) fn issuer(self) -> IssuerKey {
        static RSA: LazyLock<Vec<u8>> = LazyLock::new(generate_rsa);
        IssuerKey { pair: self.pair(&RSA), p384_with_sha256: self == Self::P384SignedWithSha256 }
    }

    fn pair(self, rsa: &LazyLock<Vec<u8>>) -> KeyPair {
        let load_rsa =
            |algorithm| KeyPair::from_pkcs8_der_and_sign_algo(&rsa.as_slice().into(), algorithm);
        match self {
            Self::P256 => KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256),
            Self::P384 | Self::P384SignedWithSha256 => {
                KeyPair::generate_for(&rcgen::PKCS_ECDSA_P384_SHA384)
            }
            Self::RsaPss | Self::SecondRsa => load_rsa(&rcgen::PKCS_RSA_SHA256),
            Self::RsaPkcs1Sha384 => load_rsa(&rcgen::PKCS_RSA_SHA384),
            Self::Ed25519 => KeyPair::generate_for(&rcgen::PKCS_ED25519),
        }
        .expect("a test key")
    }
}

/// Signs certificates, also in the one way that ring cannot.
pub(crate) struct IssuerKey {
    pub pair: KeyPair,
    p384_with_sha256: bool,
}

impl PublicKeyData for IssuerKey {
    fn der_bytes(&self) -> &[u8] {
        self.pair.der_bytes()
    }

    fn algorithm(&self) -> &'static SignatureAlgorithm {
        // A signature's identifier names the hash but not the curve.
        if self.p384_with_sha256 { &rcgen::PKCS_ECDSA_P256_SHA256 } else { self.pair.algorithm() }
    }
}

impl SigningKey for IssuerKey {
    fn sign(&self, message: &[u8]) -> Result<Vec<u8>, rcgen::Error> {
        if !self.p384_with_sha256 {
            return self.pair.sign(message);
        }
        let key = p384::ecdsa::SigningKey::from_pkcs8_der(self.pair.serialized_der())
            .expect("a P-384 key");
        let hash = ring::digest::digest(&ring::digest::SHA256, message);
        let signature: p384::ecdsa::Signature =
            key.sign_prehash(hash.as_ref()).expect("a signature");
        Ok(signature.to_der().as_bytes().to_vec())
    }
}

fn generate_rsa() -> Vec<u8> {
    let key = rsa::PrivateKey::new(&mut SystemRng, 2048).expect("an RSA key");
    key.to_pkcs8_der().expect("an RSA key in PKCS#8").as_bytes().to_vec()
}

pub(crate) fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    rand_core::Rng::fill_bytes(&mut SystemRng, &mut bytes);
    bytes
}

struct SystemRng;

impl rand_core::TryRng for SystemRng {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(u32::from_le_bytes(random()))
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(u64::from_le_bytes(random()))
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        SystemRandom::new().fill(bytes).expect("the system's randomness");
        Ok(())
    }
}

impl rand_core::TryCryptoRng for SystemRng {}
