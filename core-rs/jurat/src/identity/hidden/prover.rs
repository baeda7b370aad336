//! The prover's side of a hidden site.

use async_trait::async_trait;
use jurat_channel::Lane;
use jurat_ring::{Ring, Witness};
use jurat_tls::Trust;

use super::{Hellos, Members, RingWitness, hiding, ring_error};
use crate::connection::handshake::{Checked, Flight, Greeted};
use crate::connection::{Connection, MAX_PIECE, Source};
use crate::context::ProverSession;
use crate::engine::prover::KeyShare;
use crate::failure::Result;
use crate::identity::ProverIdentity;
use crate::messages::{FromSite, Hello, lanes};
use crate::options::require_tls13;
use crate::{Error, Fault, Job, Mode, Pipe, Roots, Route};

pub(in crate::identity) struct Hidden(Ring);

impl Hidden {
    /// Reads and checks the ring that a job asks for.
    pub fn new(job: &Job, roots: &Roots, now: u64) -> Result<Self, Error> {
        if (job.mode, job.route) != (Mode::Mpc, Route::Prover) {
            let message = "A site can be hidden only in `mpc` mode, and not on the verifier's \
                           tunnel. Dial it directly, or through a relay.";
            return Err(Error::new("bad_route", Fault::User, message));
        }
        let mut members = Vec::new();
        for file in &job.hide_among {
            members.extend(jurat_ring::read_pem(file.as_bytes()).map_err(ring_error)?);
        }
        Ring::new(members, &roots.0, now).map(Self).map_err(ring_error)
    }
}

#[async_trait(?Send)]
impl ProverIdentity for Hidden {
    fn ring(&self) -> Option<(Vec<String>, Trust)> {
        Some((self.0.names().into_iter().map(String::from).collect(), self.0.trust()))
    }

    fn host_width(&self) -> Option<usize> {
        Some(self.0.host_width())
    }

    fn accept(&self, site: &str) -> Result<(), Error> {
        self.0.require_name(site).map_err(ring_error)
    }

    async fn introduce(&self, lane: &mut Lane, hello: &mut Hello) -> Result<()> {
        require_tls13("Hiding the site", hello.params(hello.tls.known()).profile)?;
        (hello.site, hello.port) = Default::default();
        hello.send(lane).await?;
        Ok(lane.send(&Members(self.0.members().into())).await?)
    }

    fn source(&self, socket: Pipe, _: Lane) -> Source {
        Source::OwnSocket(socket)
    }

    async fn greet<'a>(
        &self,
        session: &mut ProverSession<'_>,
        connection: &'a Connection<'a>,
        name: &str,
        share: KeyShare,
        roots: &Roots,
    ) -> Result<Greeted<'a>> {
        // The random stays secret, and blinds the hashes. The joint key share is what is fresh.
        let (random, session_id) = (session.prg.bytes(), session.prg.bytes());
        let hello =
            self.0.client_hello(name, random, session_id, session.params.profile, &share.point);
        let (now, hiding) = (connection.host.now().as_secs(), Some(hiding(session.lane, &self.0)));
        let greeted =
            Greeted::read(connection, hello.map_err(ring_error)?, roots, now, hiding).await?;
        let (site_share, hash) = (greeted.site_share.clone(), greeted.hello_hash().into());
        session.lane.send(&Hellos { site_share, hash }).await?;
        Ok(greeted)
    }

    fn witness(&self, name: &str, handshake: &Checked<'_>) -> Result<Option<RingWitness<'_>>> {
        let Flight::Tls13(flight) = &handshake.facts.flight else {
            unreachable!("only TLS 1.3 was offered")
        };
        Ok(Some(RingWitness(&self.0, Witness::new(&self.0, name, flight).map_err(ring_error)?)))
    }

    /// They go all at once, because how they arrived would say something of the site.
    async fn share_records(&self, lane: &Lane, records: &[u8]) -> Result<()> {
        let mut lane = lane.sibling(lanes::SITE);
        for piece in records.chunks(MAX_PIECE).chain([&[][..]]) {
            lane.send(&FromSite(piece.into())).await?;
        }
        Ok(())
    }
}
