//! The choices that a handshake settles.

use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256, Sha384};
use zeroize::Zeroizing;

use crate::{Error, Result};

/// Key material, wiped on drop.
pub type Secret = Zeroizing<Vec<u8>>;

/// A TLS version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Version {
    /// RFC 5246.
    Tls12,
    /// RFC 8446.
    Tls13,
}

impl Version {
    /// The name in an attestation.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Tls12 => "1.2",
            Self::Tls13 => "1.3",
        }
    }

    /// Bytes of the IV that the key schedule derives.
    pub const fn iv_len(self) -> usize {
        match self {
            Self::Tls12 => 4,
            Self::Tls13 => 12,
        }
    }
}

/// The cipher of a suite, which also settles its hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Cipher {
    /// AES-128-GCM with SHA-256.
    Aes128,
    /// AES-256-GCM with SHA-384.
    Aes256,
}

impl Cipher {
    /// The IANA name of its one suite in TLS 1.3.
    pub fn tls13_suite(self) -> &'static str {
        Suite::tls13(self).name
    }

    /// Bytes of an AES key.
    pub const fn key_len(self) -> usize {
        match self {
            Self::Aes128 => 16,
            Self::Aes256 => 32,
        }
    }

    /// Bytes of a hash, and of a TLS 1.3 secret.
    pub const fn hash_len(self) -> usize {
        match self {
            Self::Aes128 => 32,
            Self::Aes256 => 48,
        }
    }

    /// The suite's hash of `data`.
    pub fn hash(self, data: &[u8]) -> Vec<u8> {
        match self {
            Self::Aes128 => Sha256::digest(data).to_vec(),
            Self::Aes256 => Sha384::digest(data).to_vec(),
        }
    }

    /// The suite's HMAC of the concatenated `parts`.
    pub fn hmac(self, key: &[u8], parts: &[&[u8]]) -> Secret {
        fn run<M: Mac + KeyInit>(key: &[u8], parts: &[&[u8]]) -> Secret {
            let mut mac = M::new_from_slice(key).expect("HMAC takes a key of any length");
            parts.iter().for_each(|part| mac.update(part));
            Zeroizing::new(mac.finalize().as_bytes().to_vec())
        }
        match self {
            Self::Aes128 => run::<Hmac<Sha256>>(key, parts),
            Self::Aes256 => run::<Hmac<Sha384>>(key, parts),
        }
    }
}

/// A key exchange group, with its number on the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Group {
    /// Curve25519 (RFC 7748).
    X25519 = 29,
    /// NIST P-256.
    P256 = 23,
    /// NIST P-384.
    P384 = 24,
}

impl Group {
    /// Every group, cheapest first.
    pub const ALL: [Self; 3] = [Self::X25519, Self::P256, Self::P384];

    pub(crate) const CHEAP: [Self; 2] = [Self::X25519, Self::P256];

    /// The IANA name.
    pub const fn name(self) -> &'static str {
        match self {
            Self::X25519 => "x25519",
            Self::P256 => "secp256r1",
            Self::P384 => "secp384r1",
        }
    }

    /// Bytes of a key share: a u-coordinate, or an uncompressed SEC 1 point.
    pub const fn share_len(self) -> usize {
        match self {
            Self::X25519 => 32,
            Self::P256 => 65,
            Self::P384 => 97,
        }
    }

    pub(crate) const fn id(self) -> u16 {
        self as u16
    }

    pub(crate) fn from_id(id: u16) -> Option<Self> {
        Self::ALL.into_iter().find(|group| group.id() == id)
    }

    /// Any 32 bytes are an X25519 share; the others must be uncompressed and on their curve.
    pub fn is_share(self, share: &[u8]) -> bool {
        share.len() == self.share_len()
            && match self {
                Self::X25519 => true,
                Self::P256 => p256::PublicKey::from_sec1_bytes(share).is_ok(),
                Self::P384 => p384::PublicKey::from_sec1_bytes(share).is_ok(),
            }
    }
}

/// What a site chooses, and what a ClientHello must repeat to get the same choice again.
///
/// It has a fixed size, so one from a peer needs only [`Profile::validate`]. Programs keep it with
/// serde; its fields and methods are private to Jurat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Profile {
    #[doc(hidden)]
    pub version: Version,
    #[doc(hidden)]
    pub cipher: Cipher,
    #[doc(hidden)]
    pub group: Group,
    /// TLS 1.2 only: the site uses the extended master secret (RFC 7627).
    #[doc(hidden)]
    pub extended_master_secret: bool,
    /// TLS 1.2 only: the group list includes P-384. That list also limits the curve of the site's
    /// certificate, so it cannot be cut down to `group`.
    #[doc(hidden)]
    pub lists_p384: bool,
}

#[doc(hidden)]
impl Profile {
    /// A TLS 1.3 profile.
    pub const fn tls13(cipher: Cipher, group: Group) -> Self {
        Self {
            version: Version::Tls13,
            cipher,
            group,
            extended_master_secret: false,
            lists_p384: false,
        }
    }

    /// A TLS 1.2 profile that lists P-384 only if that is its group.
    pub const fn tls12(cipher: Cipher, group: Group, extended_master_secret: bool) -> Self {
        let lists_p384 = matches!(group, Group::P384);
        Self { version: Version::Tls12, cipher, group, extended_master_secret, lists_p384 }
    }

    /// Refuses a profile that no probe can have found.
    pub fn validate(&self) -> Result<()> {
        let possible = match self.version {
            Version::Tls13 => !self.extended_master_secret && !self.lists_p384,
            Version::Tls12 => self.lists_p384 || self.group != Group::P384,
        };
        possible.then_some(()).ok_or(Error::BadInput("a profile that contradicts itself"))
    }
}

/// One cipher suite on the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Suite {
    pub id: u16,
    pub name: &'static str,
    pub version: Version,
    pub cipher: Cipher,
}

impl Suite {
    pub const ALL: [Self; 6] = {
        use {Cipher::*, Version::*};
        const fn suite(id: u16, name: &'static str, version: Version, cipher: Cipher) -> Suite {
            Suite { id, name, version, cipher }
        }
        [
            suite(0x1301, "TLS_AES_128_GCM_SHA256", Tls13, Aes128),
            suite(0x1302, "TLS_AES_256_GCM_SHA384", Tls13, Aes256),
            suite(0xc02b, "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256", Tls12, Aes128),
            suite(0xc02f, "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256", Tls12, Aes128),
            suite(0xc02c, "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384", Tls12, Aes256),
            suite(0xc030, "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384", Tls12, Aes256),
        ]
    };

    /// The one suite that TLS 1.3 has for this cipher.
    pub fn tls13(cipher: Cipher) -> Self {
        Self::ALL[cipher as usize]
    }

    /// Whether the site signs with RSA. Only a suite of TLS 1.2 says so.
    pub fn is_rsa(self) -> bool {
        self.name.starts_with("TLS_ECDHE_RSA_")
    }
}
