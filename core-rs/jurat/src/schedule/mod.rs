//! The key schedule on wires. The same code is garbled, run live and proven.

pub(crate) mod clear;
mod hmac;
mod tls12;
mod tls13;

use jurat_circuits::bits::swap_bytes;
use jurat_circuits::{Hash, Machine, Wire, modular};
use jurat_mpc::e2f::Curve;
use jurat_mpc::garble::Joint;
use jurat_tls::{Cipher, Group, Secret, Version};

use crate::failure::Result;
use crate::setup::Setup;
use crate::{Mode, Profile};

/// The public values that the schedule takes from the start.
#[derive(Clone)]
pub(crate) enum Seeds {
    Tls13 { hello_hash: Vec<u8> },
    Tls12 { master: Vec<u8>, key_block: Vec<u8>, client_finished: Vec<u8> },
}

/// Where the schedule's public values come from.
pub(crate) trait Transcript {
    fn profile(&self) -> Profile;

    fn seeds(&self) -> Seeds;

    /// TLS 1.3: whether only the prover may read the site's flight.
    fn is_hidden(&self) -> bool;

    /// TLS 1.3: checks the site's flight, and returns the hash through its Finished.
    async fn flight_hash(&mut self, site_secret: &[u8]) -> Result<Vec<u8>>;
}

/// The transcript of a run that comes before the connection. The circuits do not depend on it.
pub(crate) struct Blank(pub Setup);

impl Transcript for Blank {
    fn profile(&self) -> Profile {
        self.0.profile
    }

    fn is_hidden(&self) -> bool {
        self.0.hidden
    }

    fn seeds(&self) -> Seeds {
        match self.0.profile.version {
            Version::Tls13 => Seeds::Tls13 { hello_hash: vec![] },
            Version::Tls12 => {
                Seeds::Tls12 { master: vec![], key_block: vec![], client_finished: vec![] }
            }
        }
    }

    async fn flight_hash(&mut self, _: &[u8]) -> Result<Vec<u8>> {
        Ok(vec![])
    }
}

/// One direction's key and IV.
#[derive(Clone)]
pub(crate) struct Key<W> {
    pub key: Vec<W>,
    pub iv: Vec<W>,
}

impl<W: Wire> Key<W> {
    /// As [`jurat_tls::nonce`].
    pub fn nonce<M: Machine<Wire = W>>(&self, m: &M, counter: u64) -> Vec<W> {
        let mut nonce = m.constant_bytes(&jurat_tls::nonce(&[], counter));
        nonce.iter_mut().zip(&self.iv).for_each(|(wire, &iv)| *wire = *wire ^ iv);
        nonce
    }
}

/// As much of the schedule as the live connection needs.
pub(crate) struct Derived<W> {
    /// What the client's Finished is made from. In TLS 1.2 it is the verify_data. In TLS 1.3 it is
    /// the handshake secret, which only the prover's live run can read.
    pub finished: Secret,
    /// In `split`, what only the prover's live run can read: the client's traffic secret in
    /// TLS 1.3, and its key and IV in TLS 1.2.
    pub client_secret: Secret,
    /// Always there in `mpc`.
    pub client_key: Option<Key<W>>,
    rest: Rest<W>,
}

enum Rest<W> {
    Tls13(tls13::Rest<W>),
    Tls12(tls12::Rest<W>),
}

/// What the proof adds to [`Derived`].
pub(crate) struct Completed<W> {
    pub client: Key<W>,
    pub site: Key<W>,
    /// TLS 1.3: the client's handshake secret, now open.
    pub client_handshake: Vec<u8>,
    /// TLS 1.3: the site's handshake secret.
    pub site_handshake: Vec<W>,
    /// TLS 1.2: the site's verify_data.
    pub site_finished: Vec<W>,
}

/// The shared secret in TLS's byte order, from the two shares as integers.
pub(crate) async fn shared_secret<M: Joint>(
    m: &mut M,
    group: Group,
    prover: &[M::Wire],
    verifier: &[M::Wire],
) -> Result<Vec<M::Wire>> {
    let curve = curve(group);
    let add = modular::add(curve.modulus(), curve.field_bits());
    Ok(in_tls_order(group, m.run(&add, &[prover, verifier].concat()).await?, M::Wire::default()))
}

/// The whole bytes of a field element, from its bits with the least significant first.
pub(crate) fn in_tls_order<W: Copy>(group: Group, mut bits: Vec<W>, zero: W) -> Vec<W> {
    bits.resize(8 * curve(group).field_len(), zero);
    if group == Group::X25519 { bits } else { swap_bytes(&bits) }
}

/// `secret` is the shared secret; in `proxy` it is the handshake secret of TLS 1.3 or the master
/// secret of TLS 1.2, of [`root_len`] bytes.
pub(crate) async fn derive<M: Joint>(
    m: &mut M,
    mode: Mode,
    secret: &[M::Wire],
    transcript: &mut impl Transcript,
) -> Result<Derived<M::Wire>> {
    let cipher = transcript.profile().cipher;
    match transcript.seeds() {
        Seeds::Tls13 { hello_hash } => {
            tls13::derive(m, cipher, mode, secret, &hello_hash, transcript).await
        }
        Seeds::Tls12 { master, key_block, client_finished } => {
            Ok(tls12::derive(m, cipher, mode, secret, [&master, &key_block, &client_finished])
                .await?)
        }
    }
}

impl<W: Wire> Derived<W> {
    /// The rest of the schedule, which is never garbled.
    pub async fn complete<M: Joint<Wire = W>>(
        self,
        m: &mut M,
        site_finished_seed: &[u8],
    ) -> Result<Completed<W>> {
        Ok(match self.rest {
            Rest::Tls13(rest) => rest.complete(m, self.client_key).await?,
            Rest::Tls12(rest) => rest.complete(m, site_finished_seed).await?,
        })
    }
}

pub(crate) fn root_len(profile: Profile) -> usize {
    match profile.version {
        Version::Tls13 => profile.cipher.hash_len(),
        Version::Tls12 => jurat_tls::tls12::MASTER_SECRET_LEN,
    }
}

/// A big-endian share as the circuit takes it.
pub(crate) fn share_bits(group: Group, share: &[u8]) -> zeroize::Zeroizing<Vec<bool>> {
    let mut bits = swap_bytes(&jurat_circuits::bits::from_bytes(share));
    bits.truncate(curve(group).field_bits());
    bits.into()
}

pub(crate) fn curve(group: Group) -> Curve {
    match group {
        Group::X25519 => Curve::X25519,
        Group::P256 => Curve::P256,
        Group::P384 => Curve::P384,
    }
}

pub(crate) fn hash(cipher: Cipher) -> Hash {
    match cipher {
        Cipher::Aes128 => Hash::Sha256,
        Cipher::Aes256 => Hash::Sha384,
    }
}
