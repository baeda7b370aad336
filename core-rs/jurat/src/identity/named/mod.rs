//! A site that the verifier knows by name. Both parties build the same ClientHello, see every byte
//! of the handshake, and check the certificate by themselves (rules S4 and P1).

pub(super) mod prover;
pub(super) mod verifier;

use jurat_channel::message;
use jurat_tls::ClientHello;
use serde::{Deserialize, Serialize};

use crate::connection::offer;
use crate::context::Session;
use crate::failure::Result;

/// The parts of the ClientHello that the prover chooses.
#[derive(Serialize, Deserialize)]
pub(crate) struct ClientHelloParts {
    /// The prover's part of the client's random.
    pub seed: [u8; 32],
    pub session_id: [u8; 32],
    /// The key share, unless it is the joint one.
    pub own_share: Option<Vec<u8>>,
}
message!(ClientHelloParts, 192);

impl ClientHelloParts {
    /// The client's random. The session's `id` holds randomness of the verifier's, so the prover
    /// cannot repeat it. In TLS 1.2 nothing else makes the site's signature fresh (rule S4).
    pub fn client_random(&self, id: &[u8; 32]) -> [u8; 32] {
        blake3::derive_key("jurat 2 client random", [*id, self.seed].as_flattened())
    }

    fn build<Z>(&self, session: &Session<'_, Z>, site: &str, share: &[u8]) -> Result<ClientHello> {
        let (offer, random) = (offer(session.offer)?, self.client_random(&session.id));
        let share = offer.share_group().map(|_| share);
        Ok(ClientHello::new(site, random, self.session_id, offer, share)?)
    }
}
