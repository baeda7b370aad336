//! The verifier's steps. Nothing here is taken on the prover's word.

mod agree;
mod attest;
mod relay;

use std::cell::Cell;

use jurat_channel::Lane;
use jurat_mpc::zk;
use jurat_primitives::Prg;

pub(crate) use self::agree::Agreed;
use self::relay::Relayed;
use crate::background::beside;
use crate::connection::{Connection, FrozenLog, Source};
use crate::context::VerifierSession;
use crate::engine::verifier::{Engine, Prepared, Sent};
use crate::failure::Result;
use crate::identity::hidden::RingProof;
use crate::messages::{Token, lanes};
use crate::meter::Meter;
use crate::{Phase, Roots, Route, VerifierHost, tamper_point};

/// The log, the layout, the payload and the token can each hold the whole response.
const MEMORY_A_SITE_BYTE: usize = 8;

pub(crate) struct Verifier<'a> {
    pub host: &'a dyn VerifierHost,
    pub roots: &'a Roots,
    pub meter: Meter<'a>,
}

/// The connection to the site is over, and its bytes are frozen.
struct Exchanged<'a> {
    sent: Sent<'a>,
    ring_proof: Option<RingProof>,
    relayed: Relayed,
    log: FrozenLog,
    /// When the connection began, in seconds. No request can have reached the site before, whereas
    /// a prover can put off the freeze (rule S13).
    dialled_at: u64,
}

impl Verifier<'_> {
    /// Steps 2 to 14, after [`Self::agree`] has done step 1.
    pub async fn run(
        &self,
        lane: &mut Lane,
        agreed: &Agreed<'_>,
        engine: Box<dyn Engine>,
    ) -> Result<()> {
        let (Agreed { hello, id, resources, .. }, mut prg) =
            (agreed, Prg::new(self.host.entropy()));
        let (fork, mut fork_prg) = (lane.fork(lanes::CORRELATIONS), prg.fork());
        let set_up_proof = async |lane: &mut Lane| {
            let (system, correlations) = (hello.options.system(), hello.correlations());
            zk::Verifier::setup(system, lane, id, &mut fork_prg, correlations).await
        };
        let steps = async |proof| {
            self.enter(Phase::Prepare);
            let offer = self.learn_profile(lane, hello).await?; // Step 2.
            let session = &mut VerifierSession::new(lane, (hello, *id), offer, proof, prg);
            let prepared = engine.prepare(session, resources).await?; // Step 3.
            self.enter(Phase::Wait);
            session.lane.readable().await;
            self.enter(Phase::Connect);
            let connection = &Connection::new(self.host);
            let exchanged = self.connect(session, agreed, prepared, connection).await?; // Steps 4 to 9.
            self.enter(Phase::Prove);
            self.check_proof(session, agreed, exchanged).await // Steps 10 to 13.
        };
        let verified = beside(fork, set_up_proof, steps).await?;
        Ok(lane.send(&Token(self.host.issue(verified).await?)).await?) // Step 14.
    }

    /// Steps 4 to 9: the live connection.
    async fn connect<'c>(
        &self,
        session: &mut VerifierSession<'_>,
        Agreed { hello, identity, resources, .. }: &Agreed<'_>,
        prepared: Box<dyn Prepared>,
        connection: &'c Connection<'c>,
    ) -> Result<Exchanged<'c>> {
        let site_lane = session.lane.sibling(lanes::SITE);
        let source = match session.route {
            Route::Verifier => {
                Source::SharedSocket(self.host.dial(&hello.site, hello.port).await?, site_lane)
            }
            _ => Source::OtherParty(site_lane),
        };
        let reserved_for = Cell::new(0);
        let reserve = |log_len: usize| {
            let rounded = log_len.next_multiple_of(256 << 10);
            match rounded - reserved_for.replace(rounded) {
                0 => Ok(()),
                more => resources.reserve_memory(MEMORY_A_SITE_BYTE * more),
            }
        };
        // Step 4.
        let dialled_at = tamper_point("verifier's clock", self.host.now().as_secs());
        let live = async {
            let share = prepared.key_share();
            let greeted =
                identity.greet(session, connection, share, self.roots, dialled_at).await?;
            // Steps 5 to 7.
            let keyed = prepared.derive_keys(session, greeted).await?;
            // Step 8.
            let sent = keyed.send(session).await?;
            let ring_proof = identity.check_ring(session).await?;
            // Step 9.
            let relayed = Relayed::until_done(session.lane, connection, &sent).await?;
            connection.hang_up();
            Ok((sent, ring_proof, relayed))
        };
        let ((sent, ring_proof, relayed), log) = connection.record(source, reserve, live).await?;
        Ok(Exchanged { sent, ring_proof, relayed, log, dialled_at })
    }

    pub fn enter(&self, phase: Phase) {
        self.meter.enter(phase);
        self.host.phase(phase);
    }
}
