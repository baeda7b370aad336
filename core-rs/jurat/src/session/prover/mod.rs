//! The prover's steps.

mod agree;
mod prove;
mod wait;

use std::cell::Cell;

use futures::future::try_join;
use jurat_channel::Lane;
use jurat_mpc::zk;
use jurat_primitives::Prg;

pub(crate) use self::agree::{Agreed, learn_profile};
use crate::background::beside;
use crate::connection::{Connection, FrozenLog, Source};
use crate::context::ProverSession;
use crate::engine::prover::{Engine, Prepared, Sent};
use crate::failure::{Failure, Result};
use crate::identity::hidden::RingProof;
use crate::messages::{TlsChoice, ToSite, lanes};
use crate::meter::Meter;
use crate::records::Decrypted;
use crate::task::Task;
use crate::{Phase, Profile, Proven, ProverHost, Roots, Route, Transfer, tamper_point};

/// The prover of one proof, which may take two sessions.
pub(crate) struct Prover<'a> {
    pub host: &'a dyn ProverHost,
    roots: &'a Roots,
    pub meter: Meter<'a>,
    /// The estimated totals of the session's bytes.
    pub expected: Cell<Transfer>,
    /// The verifier has no reason to speak now: the wait is for the user, or for a hidden site.
    pub paused: Cell<bool>,
    /// This session's preparation has passed all its checks.
    pub prepared: Cell<bool>,
    /// The site may have got a request.
    pub request_left: Cell<bool>,
    /// A second session is still allowed.
    pub may_retry: Cell<bool>,
}

/// How a session ends without an error.
pub(crate) enum Ending {
    Attested(Proven),
    /// Round trips take too long for the default engine. The next session can use this TLS choice.
    VerifierTooFar(TlsChoice),
    /// The approved requests are longer than the ones that were prepared for.
    RequestsTooLong(Profile),
    /// The site was slower than the quiet time, and the requests may be repeated.
    ResponseIncomplete(Profile),
}

/// The connection to the site is over, and its bytes are frozen.
struct Exchanged {
    sent: Sent,
    ring_proof: Option<RingProof>,
    log: FrozenLog,
    /// As far as the prover could read along.
    decrypted: Decrypted,
    /// The site ended the connection, and not the prover.
    site_closed: bool,
}

impl<'a> Prover<'a> {
    pub fn new(host: &'a dyn ProverHost, roots: &'a Roots) -> Self {
        Self {
            host,
            roots,
            meter: Meter::new(host),
            expected: Cell::default(),
            paused: Cell::new(false),
            prepared: Cell::new(false),
            request_left: Cell::new(false),
            may_retry: Cell::new(true),
        }
    }

    /// Steps 2 to 14, after [`Self::agree`] has done step 1.
    pub async fn run(
        &self,
        lane: &mut Lane,
        task: &mut Task,
        agreed: &Agreed,
        engine: Box<dyn Engine + '_>,
    ) -> Result<Ending> {
        let (Agreed { hello, id }, mut prg) = (agreed, Prg::new(self.host.entropy()));
        let (fork, mut fork_prg) = (lane.fork(lanes::CORRELATIONS), prg.fork());
        self.meter.enter(Phase::Prepare);
        // The proof's set-up waits for this, so that its upload does not hold up the engine's.
        let offer = learn_profile(lane, hello).await?; // Step 2.
        let set_up_proof = async |lane: &mut Lane| {
            let (system, correlations) = (hello.options.system(), hello.correlations());
            let proof = zk::Prover::setup(system, lane, id, &mut fork_prg, correlations).await?;
            Ok(tamper_point("prover's own check", proof))
        };
        let steps = async |proof| {
            let session = ProverSession::new(lane, (hello, *id), offer, proof, prg);
            let preparation = self.prepare(session, engine); // Step 3.
            let outcome = try_join(preparation, self.await_approval(task)).await;
            self.paused.set(false);
            let ((mut session, prepared), ()) = outcome?;
            if !session.params.fits(task.encoded.bytes.len()) {
                return Ok(Ending::RequestsTooLong(session.params.profile));
            }
            self.meter.enter(Phase::Connect);
            let exchanged = self.connect(&mut session, task, prepared).await?; // Steps 4 to 9.
            self.meter.enter(Phase::Prove);
            self.prove(&mut session, task, exchanged).await // Steps 10 to 14.
        };
        beside(fork, set_up_proof, steps).await
    }

    /// Step 3: all that needs no site, so that none of the site's timeouts runs.
    async fn prepare<'l, 'e>(
        &self,
        mut session: ProverSession<'l>,
        engine: Box<dyn Engine + 'e>,
    ) -> Result<(ProverSession<'l>, Box<dyn Prepared + 'e>)> {
        let (params, counts) = (&session.params, &session.counts);
        self.expected.set(params.proof_transfer() + engine.transfer(params, counts));
        let prepared = engine.prepare(&mut session).await?;
        self.prepared.set(true);
        self.meter.enter(Phase::Wait);
        self.paused.set(true);
        Ok((session, prepared))
    }

    /// Waits for the user's last word, unless an earlier session has had it.
    async fn await_approval(&self, task: &mut Task) -> Result<()> {
        if !task.approved {
            let revision = self.host.approve().await.map_err(Failure::Private)?;
            task.approve(revision, self.host).map_err(Failure::Private)?;
        }
        Ok(())
    }

    /// Steps 4 to 9: the live connection.
    async fn connect(
        &self,
        session: &mut ProverSession<'_>,
        task: &Task,
        prepared: Box<dyn Prepared + '_>,
    ) -> Result<Exchanged> {
        let (identity, target) = (&task.identity, &task.encoded);
        let site_lane = session.lane.sibling(lanes::SITE);
        let source = match session.route {
            Route::Prover => {
                // The error may name the prover's relay or its network.
                let socket = self.host.dial(&target.site, target.port).await;
                identity.source(socket.map_err(Failure::Private)?, site_lane)
            }
            _ => Source::OtherParty(site_lane),
        };
        let connection = &Connection::new(self.host);
        let live = async {
            // Step 4.
            let share = prepared.key_share();
            let greeted =
                identity.greet(session, connection, &target.site, share, self.roots).await?;
            // Steps 5 to 7. Only their result can send a request (rule P1).
            let keyed = prepared.derive_keys(session, greeted).await?;
            let witness = identity.witness(&target.site, &keyed.handshake)?;
            // Step 8.
            self.request_left.set(true);
            let sent = keyed.send(session, &target.bytes).await?;
            // The site is at work now, so these two cost no time.
            let ring_proof = match witness {
                Some(witness) => Some(witness.prove(session).await?),
                None => None,
            };
            session.params.build_circuits(sent.handshake.facts.profile());
            // Step 9.
            let decrypted = self.await_response(connection, task, &sent).await?;
            let site_closed = connection.ended();
            connection.hang_up();
            session.lane.send(&ToSite::Done).await?;
            Ok((sent, ring_proof, decrypted, site_closed))
        };
        let ((sent, ring_proof, decrypted, site_closed), log) =
            connection.record(source, |_| Ok(()), live).await?;
        identity.share_records(session.lane, &log[sent.handshake.start..]).await?;
        Ok(Exchanged { sent, ring_proof, log, decrypted, site_closed })
    }
}
