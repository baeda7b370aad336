//! A site that is hidden in a ring of sites, after DiStefano. The prover reads the handshake alone,
//! and tells the verifier only what the key schedule needs. The proof then covers all of it.
//! `docs/protocol-options.md` has the steps.

pub(super) mod prover;
pub(super) mod verifier;

use jurat_channel::{Lane, message};
use jurat_disclosure::Statement;
use jurat_mpc::zk::Reveal;
use jurat_primitives::Block;
use jurat_ring::{Member, Membership, PublicHandshake, Ring, Witness};
use serde::{Deserialize, Serialize};

use crate::connection::handshake::{HandshakeFacts, Hiding};
use crate::context::ProverSession;
use crate::failure::{Failure, Result};
use crate::messages::lanes;
use crate::{Error, Fault};

/// The certificate chains of the ring.
#[derive(Serialize, Deserialize)]
pub(crate) struct Members(pub Vec<Member>);
message!(Members, jurat_ring::MAX_ENCODED_LEN);

/// The site's key share and the hash of both hellos. The hellos' random bytes stay with the prover,
/// so the hash does not tell the site.
#[derive(Serialize, Deserialize)]
struct Hellos {
    site_share: Vec<u8>,
    hash: Vec<u8>,
}
message!(Hellos, 160);

fn ring_error(error: jurat_ring::Error) -> Error {
    Error::new(error.code(), Fault::User, error.to_string())
}

fn hiding(lane: &Lane, ring: &Ring) -> Hiding {
    Hiding { lane: lane.sibling(lanes::HIDDEN_SITE), trust: ring.trust() }
}

/// The signature of the ring's true member.
pub(crate) struct RingWitness<'a>(&'a Ring, Witness);

impl RingWitness<'_> {
    /// Shows the verifier that one of the ring signed.
    pub async fn prove(self, session: &mut ProverSession<'_>) -> Result<RingProof> {
        let (Self(ring, witness), zk) = (self, session.proof.get(session.lane).await?);
        let membership =
            Membership::prove(zk, session.lane, ring, witness, &mut session.prg).await?;
        Ok(RingProof { membership, and_gates: ring.and_gates(session.params.profile.cipher, 1) })
    }
}

/// One of the ring has signed something. The proof still has to tie that to this connection.
pub(crate) struct RingProof {
    membership: Membership,
    pub and_gates: usize,
}

impl RingProof {
    /// Ties the signature to the `handshake`, and to the Host of each of the `requests`.
    pub async fn require<Z: Reveal>(
        &self,
        zk: &mut Z,
        handshake: &HandshakeFacts,
        site_secret: &[Block],
        requests: &[Block],
        statement: &Statement,
    ) -> Result<()> {
        let HandshakeFacts { transcript, client_share, site_share, .. } = handshake;
        let (hello_hash, flight_hash) = (transcript.inputs.hello_hash(), &transcript.flight_hash);
        let announced = PublicHandshake::new(
            handshake.profile(),
            client_share,
            site_share,
            hello_hash,
            flight_hash,
        )
        .or(Err(Failure::malformed("Hellos")))?;
        let hosts = statement.hidden_hosts().iter();
        let hosts: Vec<_> =
            hosts.map(|host| requests[8 * host.start..8 * host.end].to_vec()).collect();
        Ok(self.membership.statement(zk, &announced, site_secret, &hosts).await?)
    }
}
