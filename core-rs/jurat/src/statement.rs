//! Steps 11 and 12: what is proven once the site's bytes are frozen. Both roles run this code.

use jurat_disclosure::{Cost, PageChallenge, Statement};
use jurat_mpc::garble::Replay;
use jurat_mpc::zk::Reveal;
use jurat_primitives::Block;
use jurat_tls::Secret;

use crate::Mode;
use crate::connection::handshake::{Finished, HandshakeFacts};
use crate::digests::{self, Digests, SaltSeed, Scope};
use crate::failure::Result;
use crate::identity::hidden::RingProof;
use crate::records::{SealedRequests, SiteRecords, WireText};
use crate::schedule::{self, Completed};

/// Correlations for one AES-256 block, which is the dearer kind.
const BLOCK_CORRELATIONS: usize = 8 * 197;

/// What a party keeps of the key schedule's run on the live connection.
pub(crate) struct LiveRun {
    /// The prover's commitment to its share.
    pub share: Vec<Block>,
    /// Its commitment to the masks of what it alone was to get.
    pub masks: Vec<Block>,
    /// All that was opened, as the verifier saw it.
    pub opened: Vec<Vec<u8>>,
    /// In a batch, where nothing is opened: the site's handshake secret, as the prover named it.
    pub site_secret: Option<Secret>,
}

/// Where the proof's key schedule starts.
pub(crate) enum KeySource {
    /// The two shares of the secret, of which the verifier's is open by now.
    Shares { live: LiveRun, verifier_share: Vec<u8> },
    /// In `proxy`: a secret that the prover committed to after the freeze.
    Committed,
}

impl KeySource {
    /// Step 11: derives both application keys, and proves all that the live run opened (rule S1).
    /// `committed` is the secret of [`Self::Committed`].
    pub async fn prove_keys<Z: Reveal>(
        &self,
        zk: &mut Z,
        mode: Mode,
        handshake: &Finished,
        committed: &[Block],
    ) -> Result<Completed<Block>> {
        let (transcript, group) = (&handshake.facts.transcript, handshake.facts.profile().group);
        let (mut replay, secret, named_secret) = match self {
            Self::Shares { live, verifier_share } => {
                let bits = schedule::share_bits(group, verifier_share);
                let constant: Vec<Block> = bits.iter().map(|&bit| zk.constant(bit)).collect();
                let mut replay = Replay::new(zk, &live.opened, &live.masks);
                let shares = [&live.share[..], &constant];
                let secret = schedule::shared_secret(&mut replay, group, shares).await?;
                (replay, secret, live.site_secret.as_ref())
            }
            Self::Committed => (Replay::new(zk, &[], &[]), committed.into(), None),
        };
        let (derived, ()) = schedule::derive(&mut replay, mode, &secret, transcript).await?;
        let keys = derived.complete(&mut replay, &handshake.site_finished_seed).await?;
        replay.finish();
        if let Some(named) = named_secret {
            zk.require_bytes("the site's handshake secret", &keys.site_handshake, named);
        }
        Ok(keys)
    }
}

/// What is proven of both directions' records, under the keys that the proof has derived.
pub(crate) struct RecordsStatement<'a> {
    pub handshake: &'a HandshakeFacts,
    pub requests: SealedRequests,
    pub site_records: SiteRecords<'a>,
    pub disclosure: &'a Statement,
    /// If the site is hidden.
    pub ring_proof: Option<&'a RingProof>,
    /// If a page is read.
    pub challenge: Option<PageChallenge<Block>>,
    pub scope: Scope<'a>,
    /// Only the prover has one.
    pub salt_seed: Option<&'a SaltSeed>,
}

/// From this size on, a response with no hidden byte is not proven block by block.
const WORTH_OPENING_THE_KEY: usize = 8 << 10;

impl RecordsStatement<'_> {
    /// Whether the verifier gets the site's key, in place of a proof of each block. That is safe if
    /// the layout shows every byte anyway, and close_notify tells the prover that the verifier has
    /// kept no later record back. The key also opens the site's tickets, which would name a hidden site.
    fn opens_key(&self) -> bool {
        self.ring_proof.is_none()
            && self.disclosure.opens_all_received()
            && self.site_records.close_notify
            && self.site_records.data_len >= WORTH_OPENING_THE_KEY
    }

    /// The statement's cost. With an opened key, nothing is decrypted inside the proof.
    pub fn cost(&self) -> Cost {
        let cost = self.disclosure.cost();
        if self.opens_key() { Cost { bytes_read: 0, ..cost } } else { cost }
    }

    /// About the correlations that [`Self::prove`] takes.
    pub fn correlations(&self) -> usize {
        let cost = self.cost();
        let read = cost.bytes_read as u64;
        let blocks =
            self.site_records.blocks() as u64 + (read + self.requests.ciphertext.len() as u64) / 16;
        let ring = self.ring_proof.map_or(0, |ring| ring.and_gates as u64);
        let digests = digests::and_gates(self.disclosure.exchanges());
        (ring + digests + cost.and_gates + blocks * BLOCK_CORRELATIONS as u64).min(1 << 30) as usize
    }

    /// Proves the records (step 11) and the disclosure (step 12). Returns the limbs of each committed
    /// value, and the digests of pseudonyms and ties.
    pub async fn prove<Z: Reveal>(
        &self,
        zk: &mut Z,
        keys: Completed<Block>,
    ) -> Result<(Vec<Vec<Vec<Block>>>, Digests)> {
        let Self { handshake, requests, site_records, disclosure, challenge, .. } = self;
        let mut sent = WireText(requests.prove(zk, &keys.client, &keys.client_finished).await?);
        if let Some(ring_proof) = self.ring_proof {
            ring_proof.require(zk, handshake, &keys.site_handshake, &sent.0, disclosure).await?;
        }
        let mut received =
            site_records.prove(zk, keys.site, &keys.site_finished, self.opens_key()).await?;
        let values = disclosure.prove(zk, &mut sent, &mut received, challenge.as_ref()).await?;
        let exchanges = disclosure.exchanges();
        let digests = Digests::open(zk, values.identifiers, exchanges, self.scope, self.salt_seed);
        Ok((values.limbs, digests.await?))
    }
}

/// The generators of step 13's Pedersen commitments.
pub(crate) fn generators() -> jurat_mpc::zk::Generators {
    let (value, blinding) = jurat_attestation::pedersen::generators();
    jurat_mpc::zk::Generators { value, blinding }
}
