//! What the prover's session asks of an engine. Each state is consumed by the step that follows it.

use async_trait::async_trait;
use jurat_channel::Lane;
use jurat_circuits::{Proof, bits};
use jurat_mpc::e2f::Opening;
use jurat_mpc::garble::GateCounter;
use jurat_tls::{RecordKey, Secret};
use zeroize::Zeroizing;

use crate::connection::handshake::{Checked, Finished, Greeted};
use crate::context::ProverSession;
use crate::failure::Result;
use crate::messages::{RequestLength, ToSite};
use crate::params::SessionParams;
use crate::records::{RecordSizes, SealedRequests};
use crate::statement::KeySource;
use crate::{Transfer, tamper_point};

/// An engine that has been chosen.
#[async_trait(?Send)]
pub(crate) trait Engine {
    /// About the bytes that this engine adds to a session. `counts` are those of the key schedule.
    fn transfer(&self, params: &SessionParams, counts: &GateCounter) -> Transfer;

    /// Step 3: does all that needs no site.
    async fn prepare<'e>(
        self: Box<Self>,
        session: &mut ProverSession<'_>,
    ) -> Result<Box<dyn Prepared + 'e>>
    where
        Self: 'e;
}

/// An engine that is ready for one connection (rule S6).
#[async_trait(?Send)]
pub(crate) trait Prepared {
    /// The client's key share, for the ClientHello.
    fn key_share(&self) -> KeyShare;

    /// Steps 5 to 7: runs the key schedule, and checks the site on the way.
    async fn derive_keys<'a>(
        self: Box<Self>,
        session: &mut ProverSession<'_>,
        greeted: Greeted<'a>,
    ) -> Result<Keyed<'a>>;
}

pub(crate) struct KeyShare {
    pub point: Vec<u8>,
    /// Whether the verifier had a part in it, and so knows it already.
    pub is_joint: bool,
}

/// The site has been checked, and the client's key is ready for use.
pub(crate) struct Keyed<'a> {
    pub handshake: Checked<'a>,
    /// What the client's Finished is made from, as in [`Derived`](crate::schedule::Derived).
    pub finished: Secret,
    pub client_key: ClientKey,
    pub secrets: Box<dyn Secrets>,
}

/// Who holds the key that seals the requests.
pub(crate) enum ClientKey {
    /// In `split` and `proxy`, the prover does.
    Own(RecordKey),
    /// In `mpc`, neither party does.
    Joint(Box<dyn Sealer>),
}

/// Seals records together with the verifier.
#[async_trait(?Send)]
pub(crate) trait Sealer {
    /// Opens the ciphertext of `plaintext` to both parties, and then its tags.
    async fn seal(
        self: Box<Self>,
        lane: &mut Lane,
        sizes: RecordSizes,
        plaintext: &[u8],
    ) -> Result<SealedRequests>;
}

/// What the prover holds of the connection's secrets until the freeze.
#[async_trait(?Send)]
pub(crate) trait Secrets {
    /// The site's key, if the prover may read the response as it arrives.
    fn site_key(&self) -> Option<&RecordKey>;

    /// Step 10: derives the site's key. `opening` is the verifier's share, if it sent one.
    async fn open(
        self: Box<Self>,
        opening: Option<Opening>,
        handshake: &Finished,
    ) -> Result<Opened>;
}

/// What the prover knows after the freeze.
pub(crate) struct Opened {
    pub site_key: RecordKey,
    pub key_source: KeySource,
    /// The secret that [`KeySource::Committed`] stands for. It is empty for any other source.
    pub to_commit: Secret,
}

/// The requests have gone out.
pub(crate) struct Sent {
    pub handshake: Finished,
    pub requests: SealedRequests,
    pub secrets: Box<dyn Secrets>,
}

impl Keyed<'_> {
    /// Step 8: seals the requests, and sends them with the end of the handshake.
    pub async fn send(self, session: &mut ProverSession<'_>, requests: &[u8]) -> Result<Sent> {
        let Self { handshake, finished, client_key, secrets } = self;
        let flight = handshake.facts.client_flight(&finished)?;
        let params = SessionParams { profile: handshake.facts.profile(), ..session.params };
        let (sizes, lane) = (params.record_sizes(requests.len()), &mut *session.lane);
        match client_key {
            ClientKey::Own(key) => {
                #[cfg(test)]
                let requests =
                    &tamper_point("prover's sealed requests", Secret::new(requests.into()));
                let records = sizes.seal(&key, &finished, requests);
                let relay = async |bytes| Ok(lane.send(&ToSite::Records(bytes)).await?);
                let handshake = handshake.send(flight, &finished, &records, relay).await?;
                let requests = SealedRequests::parse(sizes, &records.concat())?;
                Ok(Sent { handshake, requests, secrets })
            }
            ClientKey::Joint(sealer) => {
                // The verifier could not rebuild the flight of a hidden site, and must not see it.
                let shown = if params.hidden { vec![] } else { flight.clone() };
                lane.send(&RequestLength { flight: shown, length: requests.len() }).await?;
                // Rule S1: the requests are fixed before any ciphertext is opened.
                let mut zk = session.proof.get(lane).await?.on(lane);
                let request_bits = Zeroizing::new(bits::from_bytes(requests));
                let committed = zk.witness(request_bits.len(), Some(&request_bits)).await?;
                zk.flush().await?;

                let plaintext = sizes.plaintext(&finished, requests);
                let plaintext = tamper_point("prover's plaintext", plaintext);
                let mut requests = sealer.seal(lane, sizes, &plaintext).await?;
                requests.committed = Some(committed);
                let (records, write) = (requests.records(), handshake.site_writer());
                let handshake = handshake.send(flight, &finished, &records, write).await?;
                Ok(Sent { handshake, requests, secrets })
            }
        }
    }
}
