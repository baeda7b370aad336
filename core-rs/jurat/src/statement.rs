//! What is proven once the transcript is frozen. Both roles run this code.

use jurat_disclosure::{Cost, PageChallenge, Statement};
use jurat_mpc::garble::Replay;
use jurat_mpc::zk::Reveal;
use jurat_primitives::Block;
use jurat_tls::Secret;

use crate::Mode;
use crate::failure::Result;
use crate::handshake::Handshake;
use crate::identity::{self, Digests, SaltSeed, Scope};
use crate::options::hidden::Hidden;
use crate::records::{SealedRequest, SiteRecords, WireText};
use crate::schedule::{self, Completed, Transcript};
use crate::setup::BLOCK_CORRELATIONS;

/// What a party keeps of the garbled run.
pub(crate) struct LiveRun {
    /// The prover's commitment to its share.
    pub share: Vec<Block>,
    /// Its commitment to the masks of what it alone was to get.
    pub masks: Vec<Block>,
    /// All that the verifier returned.
    pub opened: Vec<Vec<u8>>,
    /// In a batch, where the verifier returns nothing: the site's handshake secret, as the prover
    /// named it.
    pub site_secret: Option<Secret>,
}

/// Where the proof's key schedule starts.
#[derive(Clone, Copy)]
pub(crate) enum Root<'a> {
    Shares {
        live: &'a LiveRun,
        verifier_share: &'a [u8],
    },
    /// In `proxy`: a secret that the prover committed to after the freeze. The recorded handshake binds it.
    Committed(&'a [Block]),
}

pub(crate) struct ProvenKeys {
    pub keys: Completed<Block>,
    /// The client's verify_data, in TLS 1.2.
    pub finished: Secret,
}

/// Derives both application keys in the proof.
pub(crate) async fn prove_keys<Z: Reveal>(
    zk: &mut Z,
    mode: Mode,
    root: Root<'_>,
    handshake: &mut Handshake<'_>,
) -> Result<ProvenKeys> {
    let profile = handshake.profile();
    let (mut replay, secret) = match root {
        Root::Shares { live, verifier_share } => {
            let bits = schedule::share_bits(profile.group, verifier_share);
            let constant: Vec<Block> = bits.iter().map(|&bit| zk.constant(bit)).collect();
            let mut replay = Replay::new(zk, &live.opened, &live.masks);
            let secret =
                schedule::shared_secret(&mut replay, profile.group, &live.share, &constant).await?;
            (replay, secret)
        }
        Root::Committed(secret) => (Replay::new(zk, &[], &[]), secret.to_vec()),
    };
    let derived = schedule::derive(&mut replay, mode, &secret, handshake).await?;
    let finished = derived.finished.clone();
    handshake.finish(&finished).await?;
    let seed = handshake.site_finished().map(|site| site.seed()).unwrap_or_default();
    let keys = derived.complete(&mut replay, seed).await?;
    replay.finish();
    if let Root::Shares { live: LiveRun { site_secret: Some(named), .. }, .. } = root {
        zk.require_bytes("the site's handshake secret", &keys.site_handshake, named);
    }
    Ok(ProvenKeys { keys, finished })
}

/// Both directions' records, and what is disclosed of them.
pub(crate) struct Traffic<'a> {
    pub request: SealedRequest,
    /// In `mpc`: the prover's commitment to its requests.
    pub committed: Option<Vec<Block>>,
    pub site: SiteRecords<'a>,
    pub statement: &'a Statement,
    pub hidden: Option<&'a Hidden>,
    /// If a page is read.
    pub challenge: Option<&'a PageChallenge<Block>>,
    pub scope: Scope<'a>,
    /// The prover's.
    pub salt_seed: Option<&'a SaltSeed>,
}

/// From this size on, a response with no hidden byte is not proven block by block.
const WORTH_OPENING_THE_KEY: usize = 8 << 10;

impl Traffic<'_> {
    /// The site's key protects nothing that the layout does not show anyway. Only close_notify
    /// tells the prover that the verifier has kept no later record back. But the key also opens the
    /// site's tickets, which would tell a hidden one.
    fn opens_key(&self) -> bool {
        self.hidden.is_none()
            && self.statement.opens_all_received()
            && self.site.close_notify
            && self.site.data_len >= WORTH_OPENING_THE_KEY
    }

    /// The statement's cost. With an opened key, nothing is decrypted inside the proof.
    pub fn cost(&self) -> Cost {
        let cost = self.statement.cost();
        if self.opens_key() { Cost { bytes_read: 0, ..cost } } else { cost }
    }

    /// About the correlations that [`Self::prove`] takes.
    pub fn correlations(&self) -> usize {
        let cost = self.cost();
        let read = cost.bytes_read as u64;
        let blocks = self.site.blocks() as u64 + (read + self.request.ciphertext.len() as u64) / 16;
        let ring = self.hidden.map_or(0, |hidden| hidden.and_gates as u64);
        let digests = identity::and_gates(self.statement.exchanges());
        (ring + digests + cost.and_gates + blocks * BLOCK_CORRELATIONS as u64).min(1 << 30) as usize
    }

    /// Returns the limbs of each committed value, and the digests of pseudonyms and ties.
    pub async fn prove<Z: Reveal>(
        &self,
        zk: &mut Z,
        proven: ProvenKeys,
    ) -> Result<(Vec<Vec<Vec<Block>>>, Digests)> {
        let (ProvenKeys { keys, finished }, open_key) = (proven, self.opens_key());
        let mut sent = WireText(
            self.request.prove(zk, &keys.client, &finished, self.committed.as_deref()).await?,
        );
        if let Some(hidden) = self.hidden {
            hidden.require(zk, &keys.site_handshake, &sent.0, self.statement).await?;
        }
        let mut received = self.site.prove(zk, keys.site, &keys.site_finished, open_key).await?;
        let values = self.statement.prove(zk, &mut sent, &mut received, self.challenge).await?;
        let exchanges = self.statement.exchanges();
        let digests = Digests::open(zk, values.identifiers, exchanges, self.scope, self.salt_seed);
        Ok((values.limbs, digests.await?))
    }
}

pub(crate) fn generators() -> jurat_mpc::zk::Generators {
    let (value, blinding) = jurat_attestation::pedersen::generators();
    jurat_mpc::zk::Generators { value, blinding }
}
