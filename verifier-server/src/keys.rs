//! The signing key and the public keys before it, in one file.
//!
//! The file is read at each use, so a rotation needs no restart.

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
}

impl Keys {
    /// A new signing key, with `older` retired.
    fn after(mut older: Vec<Jwk>) -> Self {
        let (key, now) = (SigningKey::generate(&mut jurat_net::rng()), unix_time());
        for jwk in &mut older {
            jwk.exp.get_or_insert(now);
        }
        let mut public = key.public_key();
        public.nbf = Some(now);
        older.insert(0, public);
        let signing = serde_json::from_str(&key.to_json()).expect("a key's stored form is JSON");
        Self { v: VERSION, signing, public: older }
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
                file.write(&Keys::after(Vec::new()))?;
            }
        }
        Self::open(data_dir)
    }

    pub fn signing_key(&self) -> Result<SigningKey, String> {
        SigningKey::from_json(&self.read()?.signing.to_string())
            .map_err(|error| format!("{}: {error}", self.0.display()))
    }

    pub fn jwks(&self) -> Result<Jwks, String> {
        Ok(self.read()?.public.into())
    }

    /// Signs with a new key from now on. The old private key is gone; its public key stays.
    pub fn rotate(&self) -> Result<(), String> {
        let _lock = self.lock()?;
        self.write(&Keys::after(self.read()?.public))
    }

    /// Removes a public key, so that nothing it signed is accepted. The signing key is replaced.
    pub fn revoke(&self, kid: &str) -> Result<(), String> {
        let _lock = self.lock()?;
        let mut keys = self.read()?;
        let index = keys.public.iter().position(|jwk| jwk.kid == kid);
        let index = index.ok_or("there is no key with that id; see `keys list`")?;
        keys.public.remove(index);
        self.write(&if index == 0 { Keys::after(keys.public) } else { keys })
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
