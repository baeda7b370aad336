//! The signing key and the public keys before it, in one file.
//!
//! The file is read at each use and replaced whole, so a rotation needs no restart, and a replica
//! publishes every key that it signs with. Replicas with copies of the file publish a key ahead of time.

use std::path::{Path, PathBuf};

use jurat_attestation::{Jwk, Jwks, SigningKey};
use jurat_net::unix_time;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::private_file;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Keys {
    v: u32,
    /// The private half of the first of `public`.
    signing: Value,
    /// Newest first.
    public: Vec<Jwk>,
    /// A key that is published, and signs from the next rotation on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    next: Option<KeyPair>,
}

#[derive(Serialize, Deserialize)]
struct KeyPair {
    private: Value,
    public: Jwk,
}

impl KeyPair {
    fn generate() -> Self {
        let key = SigningKey::generate(&mut jurat_net::rng());
        let mut public = key.public_key();
        public.nbf = Some(unix_time());
        let private = serde_json::from_str(&key.to_json()).expect("a key's stored form is JSON");
        Self { private, public }
    }
}

impl Keys {
    /// Signs with `key`, with `older` retired.
    fn new(key: KeyPair, mut older: Vec<Jwk>) -> Self {
        let now = unix_time();
        for jwk in &mut older {
            jwk.exp.get_or_insert(now);
        }
        older.insert(0, key.public);
        Self { v: VERSION, signing: key.private, public: older, next: None }
    }
}

pub struct KeyFile(PathBuf);

impl KeyFile {
    /// The keys in `data_dir`, which must exist: a mistyped folder must not get a key of its own.
    pub fn open(data_dir: &Path) -> Result<Self, String> {
        let file = Self::at(data_dir);
        file.signing_key()?;
        Ok(file)
    }

    /// The keys in `data_dir`, with a first key if there is none.
    pub fn open_or_create(data_dir: &Path) -> Result<Self, String> {
        let file = Self::at(data_dir);
        if !file.0.exists() {
            let _lock = file.lock()?;
            if !file.0.try_exists().map_err(|error| file.cannot_write(error))? {
                file.write(&Keys::new(KeyPair::generate(), Vec::new()))?;
            }
        }
        Self::open(data_dir)
    }

    pub fn signing_key(&self) -> Result<SigningKey, String> {
        SigningKey::from_json(&self.read()?.signing.to_string())
            .map_err(|error| format!("{}: {error}", self.0.display()))
    }

    /// The signing key, the retired ones from newest to oldest, and last a prepared one.
    pub fn jwks(&self) -> Result<Jwks, String> {
        let Keys { mut public, next, .. } = self.read()?;
        public.extend(next.map(|next| next.public));
        Ok(public.into())
    }

    /// Publishes the key that the next rotation will sign with, unless there is one already.
    pub fn prepare(&self) -> Result<(), String> {
        let _lock = self.lock()?;
        let mut keys = self.read()?;
        keys.next.get_or_insert_with(KeyPair::generate);
        self.write(&keys)
    }

    /// Signs with the prepared key from now on, or else with a new one. The old private key is gone; its
    /// public key stays.
    pub fn rotate(&self) -> Result<(), String> {
        let _lock = self.lock()?;
        let Keys { public, next, .. } = self.read()?;
        self.write(&Keys::new(next.unwrap_or_else(KeyPair::generate), public))
    }

    /// Removes a public key, so that nothing it signed is accepted. The signing key is replaced by a new
    /// one. A prepared key goes with it, since whoever took the one from this file has the other.
    pub fn revoke(&self, kid: &str) -> Result<(), String> {
        let _lock = self.lock()?;
        let mut keys = self.read()?;
        if keys.next.take_if(|next| next.public.kid == kid).is_some() {
            return self.write(&keys);
        }
        let index = keys.public.iter().position(|jwk| jwk.kid == kid);
        let index = index.ok_or("there is no key with that id; see `keys list`")?;
        keys.public.remove(index);
        self.write(&if index == 0 { Keys::new(KeyPair::generate(), keys.public) } else { keys })
    }

    fn at(data_dir: &Path) -> Self {
        Self(data_dir.join("keys.json"))
    }

    fn read(&self) -> Result<Keys, String> {
        let path = self.0.display();
        let text = jurat_net::read_text(&self.0)?;
        // The parser's own message could quote the key.
        let damaged = |_| format!("{path} is damaged; restore it from a backup");
        match serde_json::from_str::<Value>(&text).map_err(damaged)?["v"].as_u64() {
            Some(v) if v != u64::from(VERSION) => {
                Err(format!("{path} has version {v}; update jurat-verifier"))
            }
            _ => serde_json::from_str(&text).map_err(damaged),
        }
    }

    fn write(&self, keys: &Keys) -> Result<(), String> {
        let json = serde_json::to_vec_pretty(keys).expect("keys always serialise");
        private_file::replace(&self.0, &json).map_err(|error| self.cannot_write(error))
    }

    /// Keeps two replicas that start together from each making a key.
    fn lock(&self) -> Result<std::fs::File, String> {
        let file = private_file::open(&self.0.with_extension("lock"));
        file.and_then(|file| file.lock().map(|()| file)).map_err(|error| self.cannot_write(error))
    }

    fn cannot_write(&self, error: std::io::Error) -> String {
        format!("cannot write {}: {error}", self.0.display())
    }
}
