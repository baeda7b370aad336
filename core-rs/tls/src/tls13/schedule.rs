//! The key schedule with no PSK (RFC 8446, section 7.1), in the clear:
//!
//! ```text
//! handshake = Extract(handshake_salt, ECDH secret)
//! master    = Extract(Derive-Secret(handshake, "derived", ""), 0)
//! ```
//!
//! Each gives both directions' traffic secrets from a transcript hash, and those a key and an IV.

use crate::codec::vector;
use crate::{Cipher, Error, RecordKey, Result, Secret, Version};

/// The `HkdfLabel` for `label`, which is given without its `tls13 ` prefix. HKDF-Expand's first
/// block is the HMAC of these bytes and then 0x01.
pub fn hkdf_label(label: &str, context: &[u8], len: usize) -> Vec<u8> {
    let label = [b"tls13 ", label.as_bytes()].concat();
    [&(len as u16).to_be_bytes()[..], &vector(1, &label), &vector(1, context)].concat()
}

/// `HKDF-Expand-Label`, for at most one hash of output, which is all that TLS asks for.
pub fn expand_label(
    cipher: Cipher,
    secret: &[u8],
    label: &str,
    context: &[u8],
    len: usize,
) -> Secret {
    assert!(len <= cipher.hash_len(), "one block of HKDF output is too short");
    let mut output = cipher.hmac(secret, &[&hkdf_label(label, context, len), &[1]]);
    output.truncate(len);
    output
}

fn derive_secret(cipher: Cipher, secret: &[u8], label: &str, transcript_hash: &[u8]) -> Secret {
    expand_label(cipher, secret, label, transcript_hash, cipher.hash_len())
}

/// The public salt with which the handshake secret is extracted from the shared secret.
pub fn handshake_salt(cipher: Cipher) -> Vec<u8> {
    let zeros = vec![0; cipher.hash_len()];
    derive_secret(cipher, &cipher.hmac(&zeros, &[&zeros]), "derived", &cipher.hash(&[])).to_vec()
}

/// The record key of a traffic secret (section 7.3).
pub fn traffic_key(cipher: Cipher, secret: &[u8]) -> Result<RecordKey> {
    if secret.len() != cipher.hash_len() {
        return Err(Error::BadInput("a traffic secret of the wrong length"));
    }
    let key = expand_label(cipher, secret, "key", &[], cipher.key_len());
    let iv = expand_label(cipher, secret, "iv", &[], Version::Tls13.iv_len());
    RecordKey::new(Version::Tls13, &key, &iv)
}

/// The body of a Finished message (section 4.4.4).
pub fn verify_data(cipher: Cipher, traffic_secret: &[u8], transcript_hash: &[u8]) -> Secret {
    let key = expand_label(cipher, traffic_secret, "finished", &[], cipher.hash_len());
    cipher.hmac(&key, &[transcript_hash])
}

/// One stage's secrets for the two directions.
pub struct TrafficSecrets {
    pub client: Secret,
    pub site: Secret,
}

/// The handshake secret.
pub struct HandshakeSecret(Cipher, Secret);

impl HandshakeSecret {
    /// Extracts it from the ECDH secret.
    pub fn new(cipher: Cipher, shared_secret: &[u8]) -> Self {
        Self(cipher, cipher.hmac(&handshake_salt(cipher), &[shared_secret]))
    }

    /// The secret itself.
    pub fn as_bytes(&self) -> &[u8] {
        &self.1
    }

    /// The handshake traffic secrets, from [`super::Hello::transcript_hash`].
    pub fn traffic(&self, hello_hash: &[u8]) -> TrafficSecrets {
        let derive = |label| derive_secret(self.0, &self.1, label, hello_hash);
        TrafficSecrets { client: derive("c hs traffic"), site: derive("s hs traffic") }
    }

    /// The salt of the master secret.
    pub fn derived(&self) -> Secret {
        derive_secret(self.0, &self.1, "derived", &self.0.hash(&[]))
    }

    /// The next stage.
    pub fn master(&self) -> MasterSecret {
        MasterSecret(self.0, self.0.hmac(&self.derived(), &[&vec![0; self.0.hash_len()]]))
    }
}

/// The master secret.
pub struct MasterSecret(Cipher, Secret);

impl MasterSecret {
    /// The secret itself.
    pub fn as_bytes(&self) -> &[u8] {
        &self.1
    }

    /// The application traffic secrets, from [`super::Authenticated::transcript_hash`].
    pub fn traffic(&self, handshake_hash: &[u8]) -> TrafficSecrets {
        let derive = |label| derive_secret(self.0, &self.1, label, handshake_hash);
        TrafficSecrets { client: derive("c ap traffic"), site: derive("s ap traffic") }
    }
}
