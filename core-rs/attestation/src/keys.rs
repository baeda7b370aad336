//! P-256 keys: the private form that a verifier stores, and the public set that readers trust.

use std::fmt;

use p256::ecdsa::{self, VerifyingKey};
use rand_core::CryptoRng;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::json;
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use crate::file::without_bom;
use crate::{
    Confirmation, Payload, base64url,
    error::{Error, Result, ensure},
    json::{self, Repeats},
    jws,
};

/// A private key that signs attestations. It is wiped when dropped.
#[derive(Clone)]
pub struct SigningKey(pub(crate) ecdsa::SigningKey);

/// A private JWK with a version. Its public half is stored too, so that damage shows.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredKey {
    v: u32,
    kty: String,
    crv: String,
    x: String,
    y: String,
    d: Zeroizing<String>,
}

impl SigningKey {
    /// Makes a new key.
    pub fn generate(rng: &mut (impl CryptoRng + ?Sized)) -> Self {
        let mut bytes = Zeroizing::new([0; 32]);
        loop {
            rng.fill_bytes(&mut *bytes);
            if let Ok(key) = ecdsa::SigningKey::from_slice(&*bytes) {
                return Self(key);
            }
        }
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    pub fn from_json(text: &str) -> Result<Self> {
        let stored = read_secret(text, "signing key", "invalid_key")?;
        Self::from_stored(&stored).ok_or_else(|| {
            Error::new("invalid_key", "The signing key is damaged. Restore it from a backup.")
        })
    }

    /// The key's stored form, which is a secret.
    pub fn to_json(&self) -> Zeroizing<String> {
        write_secret(&self.to_stored(), 512)
    }

    /// The key's id: its RFC 7638 thumbprint.
    pub fn kid(&self) -> String {
        self.public_key().kid
    }

    /// The public half, without validity dates.
    pub fn public_key(&self) -> Jwk {
        Jwk::new(self.0.verifying_key())
    }

    /// Signs a payload as a compact JWS.
    pub fn sign(&self, payload: &Payload) -> String {
        jws::sign(&self.0, &self.kid(), jws::ATTESTATION, payload)
    }

    pub(crate) fn to_stored(&self) -> StoredKey {
        let Jwk { kty, crv, x, y, .. } = self.public_key();
        let d = base64url::encode(&Zeroizing::new(self.0.to_bytes())[..]).into();
        StoredKey { v: 1, kty, crv, x, y, d }
    }

    pub(crate) fn from_stored(stored: &StoredKey) -> Option<Self> {
        let d = Zeroizing::new(base64url::decode_32(&stored.d)?);
        let key = Self(ecdsa::SigningKey::from_slice(&*d).ok()?);
        let public = key.public_key();
        (public.x == stored.x && public.y == stored.y).then_some(key)
    }
}

impl fmt::Debug for SigningKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("SigningKey").field("kid", &self.kid()).finish_non_exhaustive()
    }
}

/// Parses a versioned file that holds secrets. The parser's errors quote their input, so they are dropped.
pub(crate) fn read_secret<T: DeserializeOwned>(
    text: &str,
    what: &str,
    code: &'static str,
) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        v: u32,
    }
    let text = without_bom(text);
    let invalid =
        |_| Error::new(code, format!("This is not a Jurat {what} file, or it is damaged."));
    let Versioned { v } = serde_json::from_str(text).map_err(invalid)?;
    ensure!(
        v == 1,
        "unsupported_version",
        "The {what} file has version {v}, and this program reads version 1. Update Jurat."
    );
    serde_json::from_str(text).map_err(invalid)
}

/// Writes into a buffer of sufficient `capacity`, because one that grows leaves copies behind.
pub(crate) fn write_secret(value: &impl Serialize, capacity: usize) -> Zeroizing<String> {
    let mut bytes = Vec::with_capacity(capacity);
    serde_json::to_writer(&mut bytes, value).expect("strings and numbers always serialise");
    Zeroizing::new(String::from_utf8(bytes).expect("JSON is UTF-8"))
}

/// A public P-256 key, with the time in which it signed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Jwk {
    kty: String,
    crv: String,
    x: String,
    y: String,
    /// The id that tokens name.
    #[serde(default)]
    pub kid: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    alg: Option<String>,
    #[serde(default, rename = "use", skip_serializing_if = "Option::is_none")]
    usage: Option<String>,
    /// When the key was made, in seconds since 1970. It vouches for nothing dated earlier.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nbf: Option<u64>,
    /// When the key was retired. What it signed until then stays valid.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exp: Option<u64>,
}

impl Jwk {
    fn new(key: &VerifyingKey) -> Self {
        let point = key.to_sec1_point(false);
        let (x, y) = point.as_bytes()[1..].split_at(32);
        let (x, y) = (base64url::encode(x), base64url::encode(y));
        let required = format!(r#"{{"crv":"P-256","kty":"EC","x":"{x}","y":"{y}"}}"#);
        Self {
            kty: "EC".into(),
            crv: "P-256".into(),
            x,
            y,
            kid: base64url::encode(Sha256::digest(required)),
            alg: Some("ES256".into()),
            usage: Some("sig".into()),
            nbf: None,
            exp: None,
        }
    }

    /// `None` unless this is a point of P-256 that is meant for ES256 signatures.
    pub(crate) fn verifying_key(&self) -> Option<VerifyingKey> {
        let signs = self.alg.as_deref().is_none_or(|alg| alg == "ES256")
            && self.usage.as_deref().is_none_or(|usage| usage == "sig");
        if !signs || self.kty != "EC" || self.crv != "P-256" {
            return None;
        }
        let (x, y) = (base64url::decode_32(&self.x)?, base64url::decode_32(&self.y)?);
        VerifyingKey::from_sec1_bytes(&[&[4][..], &x, &y].concat()).ok()
    }
}

/// The keys of the verifiers that a reader trusts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Jwks {
    /// Current and retired keys. A revoked key is left out.
    pub keys: Vec<Jwk>,
}

impl From<Vec<Jwk>> for Jwks {
    fn from(keys: Vec<Jwk>) -> Self {
        Self { keys }
    }
}

impl Jwks {
    /// Reads a JSON Web Key Set. Keys of other kinds are skipped, as RFC 7517 asks.
    ///
    /// ```
    /// # let text = include_str!("../tests/fixtures/jwks.json");
    /// let jwks = jurat_attestation::Jwks::from_json(text)?;
    /// assert_eq!(jwks.keys[0].kid, "SWlHX0x52VYcxD-5aliT035opbkTKv-gl_JR2wRRRDQ");
    /// # Ok::<(), jurat_attestation::Error>(())
    /// ```
    pub fn from_json(text: &str) -> Result<Self> {
        let set =
            json::parse(without_bom(text).as_bytes(), Repeats::LastCounts).unwrap_or_default();
        let listed = set["keys"].as_array().ok_or_else(|| {
            Error::new(
                "invalid_jwks",
                "This is not a key set. Use the verifier's /.well-known/jwks.json.",
            )
        })?;
        Ok(Self { keys: listed.iter().filter_map(|key| json::typed(key).ok()).collect() })
    }
}

impl Confirmation {
    /// Checks a holder's public key in SEC 1 form, and wraps it for a payload.
    #[doc(hidden)]
    pub fn from_sec1(bytes: &[u8]) -> Result<Self> {
        let key = VerifyingKey::from_sec1_bytes(bytes)
            .map_err(|_| Error::new("invalid_key", "The holder's key is not a point of P-256."))?;
        Ok(Self::new(&key))
    }

    pub(crate) fn new(key: &VerifyingKey) -> Self {
        let Jwk { kty, crv, x, y, .. } = Jwk::new(key);
        Self { jwk: json!({ "kty": kty, "crv": crv, "x": x, "y": y }) }
    }

    pub(crate) fn verifying_key(&self) -> Option<VerifyingKey> {
        json::typed::<Jwk>(&self.jwk).ok()?.verifying_key()
    }
}
