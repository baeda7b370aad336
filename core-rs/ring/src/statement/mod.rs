//! Ties the OR proof's hash and member to the connection, inside the main proof.

mod choice;
mod client_auth;
mod hash;
mod hellos;
mod host;
mod prefix;

use jurat_circuits::{Proof, Wire, bits};
use jurat_tls::tls13::{finished_header, hkdf_label};
use jurat_tls::{Cipher, Profile, Version};
use zeroize::Zeroizing;

use self::hash::Hasher;
use self::prefix::{LENGTH_BITS, Prefix};
use crate::membership::CHALLENGE_BITS;
use crate::witness::FINISHED_HEADER_LEN;
use crate::{Error, Membership, Ring, checks};

/// Compressions besides the transcript's: two for the hellos, six for its three ends, eight for
/// HMAC.
const MORE_COMPRESSIONS: usize = 16;
/// AND gates for each byte of a Host value, roughly.
const HOST_GATES: usize = 40;

/// All that the verifier sees of a hidden site's handshake.
#[derive(Clone, Debug)]
pub struct PublicHandshake {
    profile: Profile,
    client_share: Vec<u8>,
    site_share: Vec<u8>,
    hello_hash: Vec<u8>,
    flight_hash: Vec<u8>,
}

impl PublicHandshake {
    /// Checks and keeps the two key shares, as TLS writes them, and the two hashes that the key
    /// schedule took: of the hellos, and through the site's Finished.
    pub fn new(
        profile: Profile,
        client_share: &[u8],
        site_share: &[u8],
        hello_hash: &[u8],
        flight_hash: &[u8],
    ) -> Result<Self, Error> {
        if profile.version != Version::Tls13 {
            return Err(Error::NeedsTls13);
        }
        let fits = profile.validate().is_ok()
            && [client_share, site_share].iter().all(|share| profile.group.is_share(share))
            && [hello_hash, flight_hash].iter().all(|hash| hash.len() == profile.cipher.hash_len());
        let handshake = Self {
            profile,
            client_share: client_share.into(),
            site_share: site_share.into(),
            hello_hash: hello_hash.into(),
            flight_hash: flight_hash.into(),
        };
        fits.then_some(handshake).ok_or(Error::BadHandshake)
    }
}

impl Ring {
    /// Estimates the AND gates and witness bits of [`Membership::statement`].
    pub fn and_gates(&self, cipher: Cipher, requests: usize) -> usize {
        let hasher = Hasher::new(cipher);
        let blocks = hasher.blocks(self.capacity());
        (blocks + MORE_COMPRESSIONS) * hasher.hash.compression().and_count()
            + blocks * 8 * (3 * hasher.hash.block_len() + 2 * hasher.hash.state_len())
            + self.members().len() * CHALLENGE_BITS
            + requests * self.host_width() * HOST_GATES
    }
}

impl<W: Wire> Membership<W> {
    /// Proves, as either role, that the member whose signature the prover holds signed this
    /// connection's key shares, asked for no client certificate, and is named by SNI and by every
    /// Host.
    ///
    /// `site_secret` is the site's handshake traffic secret, and each of `hosts` is a Host value of
    /// [`Ring::host_width`] bytes.
    pub async fn statement<P: Proof<Wire = W>>(
        &self,
        proof: &mut P,
        handshake: &PublicHandshake,
        site_secret: &[W],
        hosts: &[Vec<W>],
    ) -> Result<(), P::Error> {
        assert_eq!(handshake.profile.cipher, self.cipher, "a connection has one cipher");
        let (chosen, all_planned) = self.committed.split_at(self.challenges.len());
        choice::prove(proof, chosen, all_planned, &self.challenges).await?;

        let hasher = Hasher::new(self.cipher);
        let (witness, hash_len) = (self.witness.as_ref(), self.cipher.hash_len());
        let padded_len = hasher.blocks(self.ring.capacity()) * hasher.hash.block_len();
        let transcript =
            commit(proof, padded_len, witness.map(|own| own.before_finished())).await?;
        let hellos_len = hellos::prove(proof, &self.ring, handshake, chosen, &transcript);

        // The hellos' whole blocks are hashed once, for every later hash too.
        let start = hellos_len - hellos_len % hasher.hash.block_len();
        let (head, rest) = transcript.split_at(8 * start);
        let state = hasher.absorb(proof, hasher.initial_state(proof), head).await?;
        let tail = &rest[..8 * (hellos_len - start)];
        let hello_hash = hasher.finish(proof, state.clone(), tail, hellos_len).await?;
        proof.require_bytes(checks::HELLO_HASH, &hello_hash, &handshake.hello_hash);

        let lengths = witness.map(|own| {
            [own.parts.signed_len, own.before_finished().len()]
                .map(|len| (len as u16).to_le_bytes())
        });
        let lengths = lengths.as_ref().map(|lengths| lengths.as_flattened());
        let lengths = commit(proof, 2 * LENGTH_BITS / 8, lengths).await?;
        let [signed, verified] =
            Prefix::pair(proof, hasher, state, rest, hellos_len, &lengths).await?;
        let signed_hash = signed.hash(proof, &[]).await?;
        proof.require_bytes(checks::SIGNED_HASH, &signed_hash, &self.signed_hash);

        let finished_len = FINISHED_HEADER_LEN + hash_len;
        let finished = commit(proof, finished_len, witness.map(|own| own.finished())).await?;
        let label =
            proof.constant_bytes(&[hkdf_label("finished", &[], hash_len), vec![1]].concat());
        let key = hasher.hmac(proof, site_secret, &label).await?;
        let verified_hash = verified.hash(proof, &[]).await?;
        let verify_data = hasher.hmac(proof, &key, &verified_hash).await?;
        let expected = [proof.constant_bytes(&finished_header(self.cipher)), verify_data].concat();
        require_equal(proof, checks::FINISHED, &finished, &expected);
        let flight_hash = verified.hash(proof, &finished).await?;
        proof.require_bytes(checks::FLIGHT_HASH, &flight_hash, &handshake.flight_hash);

        client_auth::prove(proof, &transcript[8 * hellos_len..]).await?;
        host::prove(proof, &self.ring, chosen, hosts).await
    }
}

/// Commits to the prover's bytes, filled up with zeros to `len`.
async fn commit<P: Proof>(
    proof: &mut P,
    len: usize,
    bytes: Option<&[u8]>,
) -> Result<Vec<P::Wire>, P::Error> {
    let bits = bytes.map(|bytes| {
        let mut padded = Zeroizing::new(vec![0; len]);
        padded[..bytes.len()].copy_from_slice(bytes);
        Zeroizing::new(bits::from_bytes(&padded))
    });
    proof.witness(8 * len, bits.as_ref().map(|bits| bits.as_slice())).await
}

fn require_equal<P: Proof>(proof: &mut P, what: &'static str, a: &[P::Wire], b: &[P::Wire]) {
    proof.require(what, &bits::xor(a, b), &vec![false; a.len()]);
}

/// The XOR of the public rows whose wires are set. It costs no AND gate.
fn combine<W: Wire>(wires: &[W], rows: impl IntoIterator<Item = Vec<bool>>) -> Vec<W> {
    let mut sum = Vec::new();
    for (&wire, row) in wires.iter().zip(rows) {
        sum.resize(sum.len().max(row.len()), W::default());
        sum.iter_mut().zip(row).filter(|(_, bit)| *bit).for_each(|(sum, _)| *sum = *sum ^ wire);
    }
    sum
}
