//! Step 6: TLS's key schedule on wires. The same code is counted, garbled, run live and proven.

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
use crate::{Mode, Profile};

/// The public values that the schedule takes from the start.
pub(crate) struct PublicInputs {
    pub profile: Profile,
    /// Whether only the prover may read the site's flight.
    pub hidden: bool,
    pub seeds: Seeds,
}

/// What the hellos contribute to the keys.
#[derive(Clone)]
pub(crate) enum Seeds {
    Tls13 { hello_hash: Vec<u8> },
    Tls12 { master: Vec<u8>, key_block: Vec<u8>, client_finished: Vec<u8> },
}

impl PublicInputs {
    /// The hash of both hellos in TLS 1.3. It is empty in TLS 1.2, which has no use for one.
    pub fn hello_hash(&self) -> &[u8] {
        match &self.seeds {
            Seeds::Tls13 { hello_hash } => hello_hash,
            Seeds::Tls12 { .. } => &[],
        }
    }
}

/// The handshake, as the key schedule needs it.
pub(crate) trait Transcript {
    /// What it becomes once the site has been checked.
    type Checked;

    fn inputs(&self) -> &PublicInputs;

    /// Step 7: waits for the site's flight and checks it. In TLS 1.3 that takes the site's handshake
    /// secret, and yields the hash through its Finished.
    async fn check(self, site_secret: &[u8]) -> Result<(Vec<u8>, Self::Checked)>;
}

/// The transcript of a run that is not on the live connection, and so has nothing to check.
pub(crate) struct KnownTranscript {
    pub inputs: PublicInputs,
    pub flight_hash: Vec<u8>,
}

impl KnownTranscript {
    /// One with empty values.
    pub fn blank(profile: Profile, hidden: bool) -> Self {
        let seeds = match profile.version {
            Version::Tls13 => Seeds::Tls13 { hello_hash: vec![] },
            Version::Tls12 => {
                Seeds::Tls12 { master: vec![], key_block: vec![], client_finished: vec![] }
            }
        };
        Self { inputs: PublicInputs { profile, hidden, seeds }, flight_hash: vec![] }
    }
}

impl Transcript for &KnownTranscript {
    type Checked = ();

    fn inputs(&self) -> &PublicInputs {
        &self.inputs
    }

    async fn check(self, _: &[u8]) -> Result<(Vec<u8>, ())> {
        Ok((self.flight_hash.clone(), ()))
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
    /// TLS 1.2: the client's verify_data.
    pub client_finished: Vec<u8>,
    /// TLS 1.2: the site's verify_data.
    pub site_finished: Vec<W>,
}

/// The shared secret in TLS's byte order, from the two shares as integers.
pub(crate) async fn shared_secret<M: Joint>(
    m: &mut M,
    group: Group,
    shares: [&[M::Wire]; 2],
) -> Result<Vec<M::Wire>> {
    let curve = curve(group);
    let add = modular::add(curve.modulus(), curve.field_bits());
    Ok(in_tls_order(group, m.run(&add, &shares.concat()).await?, M::Wire::default()))
}

/// The whole bytes of a field element, from its bits with the least significant first.
pub(crate) fn in_tls_order<W: Copy>(group: Group, mut bits: Vec<W>, zero: W) -> Vec<W> {
    bits.resize(8 * curve(group).field_len(), zero);
    if group == Group::X25519 { bits } else { swap_bytes(&bits) }
}

/// Runs as much of the schedule as the live connection needs, and checks the site on the way.
///
/// `secret` is the shared secret. In `proxy` it is the handshake secret of TLS 1.3 or the master
/// secret of TLS 1.2, of [`root_len`] bytes.
pub(crate) async fn derive<M: Joint, T: Transcript>(
    m: &mut M,
    mode: Mode,
    secret: &[M::Wire],
    transcript: T,
) -> Result<(Derived<M::Wire>, T::Checked)> {
    let cipher = transcript.inputs().profile.cipher;
    match transcript.inputs().seeds.clone() {
        Seeds::Tls13 { hello_hash } => {
            tls13::derive(m, cipher, mode, secret, &hello_hash, transcript).await
        }
        Seeds::Tls12 { master, key_block, client_finished } => {
            let (_, checked) = transcript.check(&[]).await?;
            let seeds = [&master[..], &key_block, &client_finished];
            Ok((tls12::derive(m, cipher, mode, secret, seeds).await?, checked))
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
            Rest::Tls12(rest) => rest.complete(m, &self.finished, site_finished_seed).await?,
        })
    }
}

/// The bytes of the secret from which `proxy` proves the schedule.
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
