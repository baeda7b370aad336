//! A site that is hidden in a ring, after DiStefano. The prover runs the handshake's states alone,
//! and tells the verifier only what the key schedule needs. The proof then covers all of it.

use jurat_channel::{Lane, message};
use jurat_disclosure::Statement;
use jurat_mpc::zk;
use jurat_mpc::zk::Reveal;
use jurat_primitives::{Block, Prg};
use jurat_ring::{Member, Membership, PublicHandshake, Ring, Witness};
use serde::{Deserialize, Serialize};

use crate::failure::{Failure, Result};
use crate::handshake::Handshake;
use crate::messages::{FromSite, lanes};
use crate::schedule::{Transcript, curve};
use crate::site::{MAX_PIECE, Site};
use crate::{Error, Fault, Job, Mode, Profile, Roots, Route};

#[derive(Serialize, Deserialize)]
pub(crate) struct Members(pub Vec<Member>);
message!(Members, jurat_ring::MAX_ENCODED_LEN);

/// The hashes hide the site, since the hellos' random bytes stay with the prover.
#[derive(Serialize, Deserialize)]
pub(crate) struct Hellos {
    pub site_share: Vec<u8>,
    pub hash: Vec<u8>,
}
message!(Hellos, 160);

#[derive(Serialize, Deserialize)]
pub(crate) struct FlightHash(pub Vec<u8>);
message!(FlightHash, 64);

/// The ring that a job asks for.
pub(crate) fn ring_of(
    job: &Job,
    roots: &Roots,
    now: u64,
) -> std::result::Result<Option<Ring>, Error> {
    if job.hide_among.is_empty() {
        return Ok(None);
    }
    if (job.mode, job.route) != (Mode::Mpc, Route::Prover) {
        let message = "A site can be hidden only in `mpc` mode, and not on the verifier's tunnel. \
                       Dial it directly, or through a relay.";
        return Err(Error::new("bad_route", Fault::User, message));
    }
    let mut members = Vec::new();
    for file in &job.hide_among {
        members.extend(jurat_ring::read_pem(file.as_bytes()).map_err(ring_error)?);
    }
    Ring::new(members, &roots.0, now).map(Some).map_err(ring_error)
}

pub(crate) fn ring_error(error: jurat_ring::Error) -> Error {
    Error::new(error.code(), Fault::User, error.to_string())
}

/// Rule S4: the verifier checks every chain by itself. `names` are the ones that it admitted.
pub(crate) async fn receive_ring(
    lane: &mut Lane,
    names: &[String],
    roots: &Roots,
    now: u64,
) -> Result<Ring> {
    let Members(members) = lane.recv().await?;
    let ring = Ring::new(members, &roots.0, now).map_err(ring_error)?;
    if ring.names() == names { Ok(ring) } else { Err(Failure::malformed("Members")) }
}

/// The prover's side of the hellos.
pub(crate) async fn announce(lane: &mut Lane, handshake: &mut Handshake<'_>) -> Result<()> {
    handshake.hide(lane.sibling(lanes::HIDDEN_SITE));
    let hellos =
        Hellos { site_share: handshake.site_share.clone(), hash: handshake.hello_hash().into() };
    Ok(lane.send(&hellos).await?)
}

/// The verifier's side of the hellos.
pub(crate) async fn hear<'a>(
    lane: &mut Lane,
    site: &'a Site<'a>,
    profile: Profile,
    client_share: Vec<u8>,
) -> Result<Handshake<'a>> {
    let hellos: Hellos = lane.recv().await?;
    if hellos.hash.len() != profile.cipher.hash_len()
        || curve(profile.group).check_site_share(&hellos.site_share).is_err()
    {
        return Err(Failure::malformed("Hellos"));
    }
    Ok(Handshake::announced(site, profile, client_share, hellos, lane.sibling(lanes::HIDDEN_SITE)))
}

/// Passes on the records under the site's application key, all at once: how they arrived would
/// say something of the site.
pub(crate) async fn pass_on(lane: &Lane, records: &[u8]) -> Result<()> {
    let mut lane = lane.sibling(lanes::SITE);
    for piece in records.chunks(MAX_PIECE).chain([&[][..]]) {
        lane.send(&FromSite(piece.into())).await?;
    }
    Ok(())
}

/// What the proof has to show of a hidden handshake.
pub(crate) struct Hidden {
    membership: Membership,
    announced: PublicHandshake,
    pub and_gates: usize,
}

impl Hidden {
    /// Shows that one of the ring signed.
    pub async fn prove(
        zk: &mut zk::Prover,
        lane: &mut Lane,
        (ring, witness): (&Ring, Witness),
        handshake: &mut Handshake<'_>,
        prg: &mut Prg,
    ) -> Result<Self> {
        Self::new(Membership::prove(zk, lane, ring, witness, prg).await?, ring, handshake).await
    }

    pub async fn verify(
        zk: &mut zk::Verifier,
        lane: &mut Lane,
        ring: &Ring,
        handshake: &mut Handshake<'_>,
        prg: &mut Prg,
    ) -> Result<Self> {
        let membership =
            Membership::verify(zk, lane, ring, handshake.profile().cipher, prg).await?;
        Self::new(membership, ring, handshake).await
    }

    async fn new(
        membership: Membership,
        ring: &Ring,
        handshake: &mut Handshake<'_>,
    ) -> Result<Self> {
        let (profile, flight_hash) = (handshake.profile(), handshake.flight_hash(&[]).await?);
        let Handshake { client_share, site_share, .. } = &*handshake;
        let announced = PublicHandshake::new(
            profile,
            client_share,
            site_share,
            handshake.hello_hash(),
            &flight_hash,
        )
        .or(Err(Failure::malformed("Hellos")))?;
        Ok(Self { membership, announced, and_gates: ring.and_gates(profile.cipher, 1) })
    }

    /// Ties the signature to this connection, and to the Host of each of the `requests`.
    pub async fn require<Z: Reveal>(
        &self,
        zk: &mut Z,
        site_secret: &[Block],
        requests: &[Block],
        statement: &Statement,
    ) -> Result<()> {
        let hosts = statement.hidden_hosts().iter();
        let hosts: Vec<_> =
            hosts.map(|host| requests[8 * host.start..8 * host.end].to_vec()).collect();
        Ok(self.membership.statement(zk, &self.announced, site_secret, &hosts).await?)
    }
}
