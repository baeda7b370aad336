//! The prover's role: one session, or two where a second is safe and may help.

mod connect;
pub(crate) mod hosts;
mod joint;
mod prepare;
mod prove;
mod task;
mod wait;

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::pin;
use std::time::Duration;

use futures::future::{Either, select};
use jurat_channel::{Channel, Lane};
use jurat_mpc::zk;
use jurat_primitives::Prg;
use prepare::Session;
pub(crate) use task::Task;

use crate::failure::{PROFILE_CHANGED, Peer, Result};
use crate::handshake::SITE_CLOSED;
use crate::later::beside;
use crate::messages::{Hello, TlsChoice, lanes};
use crate::meter::Meter;
use crate::options::batch::prover::Buckets;
use crate::probe::find_profile;
use crate::site::Site;
use crate::{
    Error, Fault, Job, Mode, Phase, Pipe, Profile, Progress, Proven, ProverHost, Role, Roots,
    Route, seam,
};

/// The longest that an honest verifier is silent: a probe in which every connection is slow.
const VERIFIER_PATIENCE: Duration = Duration::from_secs(90);

/// The longest request uploads 450 MB, which takes this long at 1 Mbit/s.
const LONGEST_SESSION: Duration = Duration::from_secs(3600);

/// Runs one proof, and retries once where that is safe. If the job's template names several hosts, it
/// awaits [`ProverHost::approve`] first, runs a proof for each, and returns them as one bundle.
///
/// ```
/// use jurat::{Error, Job, Plan, ProverHost, Request, Selection};
///
/// async fn prove_balance(host: &dyn ProverHost, cookie: &str) -> Result<String, Error> {
///     let request = Request::get("https://bank.example/api/account").header("Cookie", cookie);
///     let mut selection = Selection::default();
///     selection.claims.push("$.balance >= 10000".into());
///     let mut job = Job::new(Plan::new(vec![request], vec![selection]));
///     job.audience = Some("https://lender.example".into());
///     Ok(jurat::prove(host, job).await?.attestation)
/// }
/// ```
pub async fn prove(host: &dyn ProverHost, job: Job) -> std::result::Result<Proven, Error> {
    #[inline(never)]
    fn boxed(host: &dyn ProverHost, job: Job) -> Role<'_, Proven> {
        Box::pin(start(host, job))
    }
    boxed(host, job).await
}

async fn start(host: &dyn ProverHost, mut job: Job) -> std::result::Result<Proven, Error> {
    let roots = Roots::new(&job.extra_roots)?;
    match job.template.take_if(|template| hosts::has_several_hosts(template)) {
        Some(template) => hosts::prove_each(host, job, &template, &roots).await,
        None => attempts(host, Task::new(job, &roots, host)?, &roots).await,
    }
}

async fn attempts(
    host: &dyn ProverHost,
    mut task: Task,
    roots: &Roots,
) -> std::result::Result<Proven, Error> {
    let prover = Prover::new(host, roots);
    let mut tls = match (task.job.profile, task.job.mode) {
        (Some(profile), _) if task.can_use(profile) => TlsChoice::Known(profile),
        (_, Mode::Proxy) => TlsChoice::Guess,
        _ => TlsChoice::Probe,
    };
    loop {
        tls = match Box::pin(prover.session(&mut task, tls)).await {
            Ok(Ending::Attested(proven)) => return Ok(prover.with_stats(proven)),
            Ok(Ending::Outgrown(profile)) => TlsChoice::Known(profile),
            Ok(Ending::Unfinished(profile)) => {
                prover.may_retry.set(false);
                TlsChoice::Known(profile)
            }
            // The verifier's word is enough here only because no request has left. It could time a
            // hidden site's second probe, from its refusal to the next session.
            Err(error)
                if may_be_stale(&error, tls)
                    && task.ring.is_none()
                    && !prover.request_left.get()
                    && prover.may_retry.replace(false) =>
            {
                TlsChoice::Probe
            }
            Err(error) => return Err(prover.with_warning(error, &task)),
        };
    }
}

/// Some sites refuse an offer by hanging up. Right after a probe, that is not the reason.
fn may_be_stale(error: &Error, tls: TlsChoice) -> bool {
    error.code == PROFILE_CHANGED || (error.code == SITE_CLOSED && tls != TlsChoice::Probe)
}

/// How a session ends without an error.
enum Ending {
    Attested(Proven),
    /// The approved requests are longer than the ones that were prepared for.
    Outgrown(Profile),
    /// The site was slower than the quiet time, and the requests may be repeated.
    Unfinished(Profile),
}

/// What outlives a session.
pub(crate) struct Prover<'a> {
    host: &'a dyn ProverHost,
    roots: &'a Roots,
    pub meter: Meter<'a>,
    expected_up: Cell<u64>,
    /// The verifier has no reason to speak: the wait is for the user, or for a hidden site.
    paused: Cell<bool>,
    /// The site may have got a request.
    request_left: Cell<bool>,
    may_retry: Cell<bool>,
}

impl<'a> Prover<'a> {
    pub fn new(host: &'a dyn ProverHost, roots: &'a Roots) -> Self {
        Self {
            host,
            roots,
            meter: Meter::new(host),
            expected_up: Cell::new(0),
            paused: Cell::new(false),
            request_left: Cell::new(false),
            may_retry: Cell::new(true),
        }
    }

    /// One proof of a batch, whose terms are agreed already. It has no second try.
    pub async fn prove_once(
        self,
        link: Pipe,
        task: &mut Task,
        hello: &Hello,
        id: [u8; 32],
        buckets: Buckets<'_>,
    ) -> std::result::Result<Proven, Error> {
        self.may_retry.set(false);
        let steps = async |lane: &mut Lane| self.steps(lane, task, hello, id, Some(buckets)).await;
        match Box::pin(self.over(link, steps)).await {
            Ok(Ending::Attested(proven)) => Ok(self.with_stats(proven)),
            Ok(_) => unreachable!("the requests were approved first, and may not be repeated"),
            Err(error) => Err(self.with_warning(error, task)),
        }
    }

    fn with_stats(self, proven: Proven) -> Proven {
        Proven { stats: self.meter.finish(), ..proven }
    }

    fn with_warning(&self, error: Error, task: &Task) -> Error {
        if self.request_left.get() { task.with_warning(error) } else { error }
    }

    /// Nothing that a session prepares outlives it (rule S6).
    async fn session(&self, task: &mut Task, tls: TlsChoice) -> std::result::Result<Ending, Error> {
        self.meter.enter(Phase::Start);
        self.expected_up.set(0);
        let (hides_site, tls) = (task.ring.is_some(), self.own_probe(task, tls).await?);
        let mut steps = async |lane: &mut Lane| {
            let (hello, id) = self.introduce(lane, task, tls).await?;
            self.steps(lane, task, &hello, id, None).await
        };
        let discreetly = async |lane: &mut Lane| match steps(lane).await {
            Err(failure) if hides_site => Err(failure.kept_private()),
            outcome => outcome,
        };
        self.over(self.host.connect_verifier().await?, discreetly).await
    }

    /// A prover that dials probes before it calls the verifier, which could time a hidden site's.
    async fn own_probe(
        &self,
        task: &Task,
        tls: TlsChoice,
    ) -> std::result::Result<TlsChoice, Error> {
        if tls != TlsChoice::Probe || task.job.route != Route::Prover {
            return Ok(tls);
        }
        let (target, prg) = (&task.encoded, &mut Prg::new(self.host.entropy()));
        let profile = find_profile(self.host, &target.site, target.port, prg).await;
        profile.map(TlsChoice::Known).map_err(|failure| failure.explain(Peer::Verifier).0)
    }

    async fn over(
        &self,
        link: Pipe,
        steps: impl AsyncFnOnce(&mut Lane) -> Result<Ending>,
    ) -> std::result::Result<Ending, Error> {
        let (channel, mut lane) = Channel::new(link);
        let (mut channel, counters) =
            (seam("prover's channel", channel), lane.sibling(lanes::METER));
        let outcome = channel.run(self.watch(&counters, LONGEST_SESSION, steps(&mut lane))).await;
        self.meter.add_session(&counters);
        outcome.map_err(|failure| failure.end_session(channel, Peer::Verifier))
    }

    async fn steps(
        &self,
        lane: &mut Lane,
        task: &mut Task,
        hello: &Hello,
        id: [u8; 32],
        buckets: Option<Buckets<'_>>,
    ) -> Result<Ending> {
        let mut prg = Prg::new(self.host.entropy());
        let (fork, mut fork_prg) = (lane.fork(lanes::CORRELATIONS), prg.fork());
        let set_up = async |lane: &mut Lane| {
            let system = hello.options.system();
            let prover = zk::Prover::setup(system, lane, &id, &mut fork_prg, hello.correlations());
            Ok(seam("prover's own check", prover.await?))
        };
        let rest = async |zk| {
            let mut session = Session { id, zk, profile: hello.tls.known() };
            let material = self.prepare(lane, task, hello, &mut session, buckets, &mut prg).await?;
            if let Some(material) = &material
                && material.outgrown_by(task)
            {
                return Ok(Ending::Outgrown(material.setup.profile));
            }
            self.meter.enter(Phase::Connect);
            let site = Site::new(self.host);
            let exchanged =
                self.connect(lane, &mut session, material, task, &site, &mut prg).await?;
            self.meter.enter(Phase::Prove);
            self.prove(lane, session, exchanged, task, &site, &mut prg).await
        };
        beside(fork, set_up, rest).await
    }

    /// Reports progress, and gives up on a verifier that has gone silent.
    pub async fn watch<T>(
        &self,
        counters: &Lane,
        longest: Duration,
        steps: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let (mut steps, mut reported) = (pin!(steps), None);
        let reporting = poll_fn(|cx| {
            let poll = steps.as_mut().poll(cx);
            let (phase, traffic) = (self.meter.phase(), counters.traffic());
            let (bytes_up, bytes_down) = (traffic.sent, traffic.received);
            let state = Some((phase, bytes_up + bytes_down));
            if std::mem::replace(&mut reported, state) != state {
                self.host.progress(Progress {
                    phase,
                    bytes_up,
                    bytes_down,
                    expected_up: self.expected_up.get(),
                });
            }
            poll
        });
        match select(pin!(reporting), pin!(self.overdue(counters, longest))).await {
            Either::Left((outcome, _)) => outcome,
            Either::Right((message, _)) => {
                Err(Error::new("verifier_timeout", Fault::Network, message).into())
            }
        }
    }

    /// Ends, with the reason, when the session has been silent or has lasted for too long. Time
    /// spent paused does not count.
    async fn overdue(&self, counters: &Lane, longest: Duration) -> &'static str {
        const STEP: Duration = Duration::from_secs(10);
        let (mut before, mut idle, mut spent) = (0, Duration::ZERO, Duration::ZERO);
        while spent < longest {
            self.host.sleep(STEP).await;
            let step = if self.paused.get() { Duration::ZERO } else { STEP };
            // Passing on a slow site's bytes needs no answer, and stops when the credit does.
            let moved = counters.traffic().received + counters.traffic().sent;
            idle = if moved == before { idle + step } else { Duration::ZERO };
            (before, spent) = (moved, spent + step);
            if idle >= VERIFIER_PATIENCE {
                return "The verifier stopped answering. Try again, or use another verifier.";
            }
        }
        "The proof passed its time limit. Use a faster link, a shorter request or another verifier."
    }
}
