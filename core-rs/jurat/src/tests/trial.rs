//! One run of both roles, set up by a test.

use std::any::Any;
use std::cell::RefCell;
use std::io::Cursor;
use std::rc::Rc;
use std::time::Duration;

use futures::executor::LocalPool;
use jurat_attestation::{Attestation, Checks, Jwks, Payload, SigningKey};
use jurat_channel::testing::{Tamper, edit};
use jurat_channel::{Channel, Message};
use jurat_primitives::Prg;
use jurat_testkit::Ca;

use super::cheat::{self, Change};
use super::hosts::{MakeLink, TestHost, World};
use crate::{
    Batch, Engine, Error, Host, Job, Mode, Pipe, Plan, Proven, Request, Roots, Route, Selection,
    Stats, prove, prove_batch,
};

pub(super) const ENGINES: [Engine; 2] = [Engine::VerifierGarbles, Engine::ProverGarbles];
pub(super) const MODES: [Mode; 3] = [Mode::Mpc, Mode::Split, Mode::Proxy];

/// Each message that a party sent: its name and its encoding.
pub(super) type Sent = Vec<(&'static str, Vec<u8>)>;

pub(super) struct Trial {
    pub job: Job,
    pub batch: Option<Batch>,
    pub verifier_roots: Vec<String>,
    /// What the user approves in place of the job's plan.
    pub revision: Option<Plan>,
    pub confirms: bool,
    /// Timeouts run this many times faster.
    pub haste: u32,
    pub link: MakeLink,
    /// What the prover measures as it opens the link and says hello.
    pub round_trip: Duration,
    /// All of both parties' randomness comes from it.
    pub seed: [u8; 32],
    /// Whether a change that is never reached is a mistake in the test.
    strict: bool,
    changes: Vec<(&'static str, Change)>,
    tampers: [Vec<Tamper>; 2],
}

pub(super) struct Outcome {
    /// Of a batch: the error that ended it, or else its last proof.
    pub prover: Result<Proven, Error>,
    /// A batch's other proofs.
    pub earlier: Vec<Result<Proven, Error>>,
    /// One for each session.
    pub verifier: Vec<Result<Stats, Error>>,
    pub prover_sent: Sent,
    pub verifier_sent: Sent,
    jwks: Jwks,
    now: u64,
}

impl Trial {
    pub fn get(url: impl Into<String>) -> Self {
        Self::of(vec![Request::get(url)])
    }

    /// Both parties trust the test CA, and the queues between them hold one frame.
    pub fn of(requests: Vec<Request>) -> Self {
        let selections = vec![Selection::default(); requests.len()];
        let mut job = Job::new(Plan::new(requests, selections));
        job.extra_roots = vec![Ca::shared().pem().to_string()];
        Self {
            verifier_roots: job.extra_roots.clone(),
            job,
            batch: None,
            revision: None,
            confirms: true,
            haste: 1,
            link: Box::new(|_| Pipe::pair(0)),
            round_trip: Duration::ZERO,
            seed: [42; 32],
            strict: true,
            changes: Vec::new(),
            tampers: Default::default(),
        }
    }

    pub fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    pub fn mode(self, mode: Mode) -> Self {
        self.with(|trial| trial.job.mode = mode)
    }

    pub fn engine(self, engine: Engine) -> Self {
        self.with(|trial| trial.job.engine = Some(engine))
    }

    pub fn direct(self) -> Self {
        self.with(|trial| trial.job.route = Route::Prover)
    }

    pub fn batch(self, count: usize) -> Self {
        self.mode(Mode::Split).with(|trial| trial.batch = Some(Batch::new(count)))
    }

    pub fn garbled(self) -> Self {
        self.with(|trial| trial.job.proof = crate::ProofSystem::Garbled)
    }

    pub fn reveal(self, selector: &str) -> Self {
        self.with(|trial| trial.job.plan.selections[0].reveal.push(selector.into()))
    }

    pub fn claim(self, claim: &str) -> Self {
        self.with(|trial| trial.job.plan.selections[0].claims.push(claim.into()))
    }

    pub fn commit(self, selector: &str) -> Self {
        self.with(|trial| trial.job.plan.selections[0].commit.push(selector.into()))
    }

    /// Changes the value that passes a tamper point in the protocol code.
    pub fn cheat<T: Any>(
        mut self,
        point: &'static str,
        mut change: impl FnMut(&mut T) + 'static,
    ) -> Self {
        self.changes.push((
            point,
            Box::new(move |value| change(value.downcast_mut().expect("the tamper point's type"))),
        ));
        self
    }

    /// Changes the value that passes a tamper point, in the machines whose type has `machine` in its name.
    pub fn cheat_in<T: Any>(
        mut self,
        machine: &'static str,
        point: &'static str,
        mut change: impl FnMut(&mut T) + 'static,
    ) -> Self {
        // Other machines may have another type of wire.
        let change = move |value: &mut dyn Any| match value.downcast_mut::<(&'static str, T)>() {
            Some((name, value)) if name.contains(machine) => change(value),
            _ => {}
        };
        self.changes.push((point, Box::new(change)));
        self
    }

    /// The prover sends the end of its proof even if it knows the statement to be false.
    pub fn shameless(self) -> Self {
        self.cheat("prover's own check", jurat_mpc::zk::Prover::go_on_regardless)
    }

    pub fn allowing_unreached(self) -> Self {
        self.with(|trial| trial.strict = false)
    }

    pub fn prover_tampers(self, tamper: Tamper) -> Self {
        self.with(|trial| trial.tampers[0].push(tamper))
    }

    pub fn verifier_tampers(self, tamper: Tamper) -> Self {
        self.with(|trial| trial.tampers[1].push(tamper))
    }

    pub fn prover_edits<M: Message>(self, change: impl FnMut(&mut M) + 'static) -> Self {
        self.prover_tampers(edit(change).unwrap())
    }

    pub fn verifier_edits<M: Message>(self, change: impl FnMut(&mut M) + 'static) -> Self {
        self.verifier_tampers(edit(change).unwrap())
    }

    pub fn run(mut self) -> Outcome {
        let sent: [Rc<RefCell<Sent>>; 2] = Default::default();
        let tampers = std::mem::take(&mut self.tampers);
        for ((point, tampers), sent) in
            ["prover's channel", "verifier's channel"].into_iter().zip(tampers).zip(sent.clone())
        {
            let tampers = Rc::new(RefCell::new(tampers));
            self = self.cheat(point, move |channel: &mut Channel| {
                let (tampers, sent) = (tampers.clone(), sent.clone());
                channel.tamper(Some(Box::new(move |name, bytes| {
                    tampers.borrow_mut().iter_mut().for_each(|tamper| tamper(name, bytes));
                    sent.borrow_mut().push((name, bytes.clone()));
                })));
            });
        }

        let (mut pool, mut prg) = (LocalPool::new(), Prg::new(self.seed));
        let host = TestHost(Rc::new(World {
            key: SigningKey::generate(&mut prg),
            prg: RefCell::new(prg),
            haste: self.haste,
            verifier_roots: Roots::new(&self.verifier_roots).unwrap(),
            sessions: RefCell::default(),
            revision: RefCell::new(self.revision),
            confirms: self.confirms,
            link: self.link,
            round_trip: self.round_trip,
            spawner: pool.spawner(),
        }));
        let mut earlier = Vec::new();
        let (prover, unreached) = cheat::with(self.changes, || {
            let outcome = match self.batch {
                None => pool.run_until(prove(&host, self.job)),
                Some(batch) => {
                    let each = |proof| {
                        earlier.push(proof);
                        Ok(())
                    };
                    pool.run_until(prove_batch(&host, self.job, batch, Cursor::new(vec![]), each))
                        .and_then(|_| earlier.pop().unwrap())
                }
            };
            pool.run();
            outcome
        });
        let harmless = |point: &&str| point.ends_with("channel") || point.ends_with("own check");
        assert!(
            !self.strict || unreached.iter().all(harmless),
            "never reached {unreached:?}: {:?}",
            prover.as_ref().err()
        );
        let [prover_sent, verifier_sent] = sent.map(|sent| sent.take());
        let jwks = Jwks::from(vec![host.0.key.public_key()]);
        Outcome {
            prover,
            earlier,
            verifier: host.0.sessions.take(),
            prover_sent,
            verifier_sent,
            jwks,
            now: host.now().as_secs(),
        }
    }
}

impl Outcome {
    #[track_caller]
    pub fn proven(&self) -> &Proven {
        self.prover
            .as_ref()
            .unwrap_or_else(|error| panic!("{error:?}; the verifier: {:?}", self.verifier))
    }

    /// What a token says, if its signature is this run's verifier's.
    #[track_caller]
    pub fn read(&self, token: &str) -> Payload {
        self.check(token).unwrap().payload().clone()
    }

    /// What a reader with no template makes of a token.
    pub fn check(&self, token: &str) -> Result<Attestation, jurat_attestation::Error> {
        jurat_attestation::verify(token, &self.jwks, &Checks::at(self.now))
    }

    #[track_caller]
    pub fn payload(&self) -> Payload {
        self.read(&self.proven().attestation)
    }

    /// The values shown of the first exchange.
    #[track_caller]
    pub fn values(&self) -> Vec<String> {
        self.payload().exchanges[0].fields.iter().map(|field| field.value.clone()).collect()
    }

    #[track_caller]
    pub fn prover_error(&self) -> &Error {
        self.prover.as_ref().err().expect("the prover got an attestation")
    }

    /// The last session's error. No session may have ended in an attestation.
    #[track_caller]
    pub fn verifier_error(&self) -> &Error {
        assert!(self.verifier.iter().all(Result::is_err), "the verifier signed");
        self.verifier.last().and_then(|session| session.as_ref().err()).expect("a session")
    }
}
