//! The holder's secrets: what opens an attestation's commitments, and the key that presents them.

use rand_core::CryptoRng;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use zeroize::{ZeroizeOnDrop, Zeroizing};

use crate::error::{Error, Result};
use crate::keys::{StoredKey, read_secret, write_secret};
use crate::{Confirmation, SigningKey, base64url};

/// Everything that the holder needs to present an attestation. It is wiped when dropped.
#[derive(Clone, derive_more::Debug)]
#[debug("Openings {{ commitments: {}, .. }}", commitments.len())]
pub struct Openings {
    pub(crate) key: SigningKey,
    pub(crate) commitments: Vec<Opening>,
}

/// The limbs and blindings behind one commitment.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Opening {
    pub exchange: usize,
    pub selector: String,
    pub limbs: Vec<Secret>,
    pub blindings: Vec<Secret>,
}

/// A little-endian scalar, written in base64url.
#[derive(Clone, ZeroizeOnDrop)]
pub(crate) struct Secret(pub [u8; 32]);

#[derive(Serialize, Deserialize)]
struct Stored {
    v: u32,
    key: StoredKey,
    commitments: Vec<Opening>,
}

impl Openings {
    /// A new holder's key, with no openings yet.
    pub fn new(rng: &mut (impl CryptoRng + ?Sized)) -> Self {
        Self { key: SigningKey::generate(rng), commitments: Vec::new() }
    }

    /// The holder's public key, as the payload's `cnf`.
    pub fn confirmation(&self) -> Confirmation {
        Confirmation::new(self.key.0.verifying_key())
    }

    /// The holder's public key, for [`Confirmation::from_sec1`].
    pub fn holder_key(&self) -> Vec<u8> {
        self.key.0.verifying_key().to_sec1_point(true).as_bytes().to_vec()
    }

    /// Records the little-endian scalars behind the commitment that `selector` names in an exchange.
    pub fn add(
        &mut self,
        exchange: usize,
        selector: &str,
        limbs: &[[u8; 32]],
        blindings: &[[u8; 32]],
    ) {
        let secrets = |scalars: &[[u8; 32]]| scalars.iter().copied().map(Secret).collect();
        let (limbs, blindings) = (secrets(limbs), secrets(blindings));
        self.commitments.push(Opening { exchange, selector: selector.into(), limbs, blindings });
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    pub fn from_json(text: &str) -> Result<Self> {
        let Stored { key, commitments, .. } = read_secret(text, "openings", "invalid_openings")?;
        let key = SigningKey::from_stored(&key).ok_or_else(|| {
            Error::new(
                "invalid_openings",
                "The key in the openings file is damaged. Prove the page again.",
            )
        })?;
        Ok(Self { key, commitments })
    }

    /// The stored form, which is a secret.
    pub fn to_json(&self) -> Zeroizing<String> {
        let room = |opening: &Opening| {
            128 + 6 * opening.selector.len() + 46 * (opening.limbs.len() + opening.blindings.len())
        };
        let stored =
            Stored { v: 1, key: self.key.to_stored(), commitments: self.commitments.clone() };
        write_secret(&stored, 512 + self.commitments.iter().map(room).sum::<usize>())
    }
}

impl Serialize for Secret {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.serialize_str(&Zeroizing::new(base64url::encode(self.0)))
    }
}

impl<'de> Deserialize<'de> for Secret {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let text = Zeroizing::<String>::deserialize(deserializer)?;
        base64url::decode_32(&text)
            .map(Self)
            .ok_or_else(|| de::Error::custom("expected 32 bytes in base64url"))
    }
}
