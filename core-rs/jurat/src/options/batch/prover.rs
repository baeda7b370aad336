//! The prover's side: it checks the circuits, keeps them, and evaluates two buckets for each proof.

use std::cell::RefCell;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::Arc;
use std::time::Duration;

use jurat_batch::{Evaluator, EvaluatorBucket, Store};
use jurat_channel::{Channel, Error as Mpc, Lane};
use jurat_circuits::bits;
use jurat_primitives::Prg;
use jurat_tls::Secret;
use zeroize::Zeroizing;

use super::circuits::Stages;
use super::nest::Nest;
use super::{MAX_BATCH, PATIENCE, SiteSecret, Turn, part_id};
use crate::failure::{Failure, PROFILE_CHANGED, Peer, Result, SCRATCH_FAILED};
use crate::handshake::Handshake;
use crate::messages::{Hello, Probed, TlsChoice, lanes};
use crate::options::require_tls13;
use crate::prover::{Prover, Task};
use crate::schedule::Transcript;
use crate::site::within;
use crate::{Error, Fault, Job, Mode, Phase, Proven, ProverHost, Role, Roots, Stats, seam};

/// Proxies close a WebSocket that is silent for a minute.
const KEEP_ALIVE: Duration = Duration::from_secs(20);

/// Without it the WebAssembly module would carry code that it never runs.
const SUPPORTED: bool = !cfg!(target_arch = "wasm32");

/// To prepare one proof: 300 MB at 2 Mbit/s.
const LONGEST_A_PROOF: Duration = Duration::from_secs(1200);

/// A series of proofs of one [`Job`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Batch {
    /// How many: 2 to [`MAX_BATCH`].
    pub count: usize,
    /// From the start of one to the start of the next.
    pub every: Duration,
}

impl Batch {
    /// Proofs that follow each other at once.
    pub fn new(count: usize) -> Self {
        Self { count, every: Duration::ZERO }
    }
}

/// Prepares a batch of [`Mode::Split`] proofs at once, runs them in turn, and returns what the
/// preparation cost. It needs TLS 1.3, and is not for WebAssembly.
///
/// The circuits go to `scratch`, such as a temporary file: 60 MB or more a proof, with every secret encrypted.
/// `each` gets every proof's outcome, and stops the batch by returning an error. A proof that fails
/// for the site's or the job's sake is not repeated, and the batch goes on; any other failure ends it.
pub async fn prove_batch(
    host: &dyn ProverHost,
    job: Job,
    batch: Batch,
    scratch: impl Read + Write + Seek,
    mut each: impl FnMut(std::result::Result<Proven, Error>) -> std::result::Result<(), Error>,
) -> std::result::Result<Stats, Error> {
    #[inline(never)]
    fn boxed<'a>(
        host: &'a dyn ProverHost,
        job: Job,
        batch: Batch,
        store: &'a dyn Store,
        each: Each<'a>,
    ) -> Role<'a, Stats> {
        Box::pin(run(host, job, batch, store, each))
    }
    boxed(host, job, batch, &Scratch(RefCell::new(scratch)), &mut each).await
}

type Each<'a> =
    &'a mut dyn FnMut(std::result::Result<Proven, Error>) -> std::result::Result<(), Error>;

async fn run(
    host: &dyn ProverHost,
    job: Job,
    batch: Batch,
    store: &dyn Store,
    each: Each<'_>,
) -> std::result::Result<Stats, Error> {
    check(&job, batch)?;
    let roots = Roots::new(&job.extra_roots)?;
    let mut task = Task::new(job, &roots, host)?;
    task.options.batch = Some(batch.count);
    task.approve(host.approve().await?, host)?;
    let (channel, mut lane) = Channel::new(host.connect_verifier().await?);
    let mut channel = seam("prover's channel", channel);
    let series = Series { host, roots: &roots, batch, store, verdict: RefCell::default() };
    let outcome = channel.run(Box::pin(series.run(&mut lane, &mut task, each))).await;
    let outcome = outcome.map_err(|failure| failure.end_session(channel, Peer::Verifier));
    outcome.map_err(|error| match series.verdict.take() {
        Verdict::None => error,
        Verdict::Pending => task.with_warning(error),
        Verdict::Fatal(error) => error,
    })
}

fn check(job: &Job, batch: Batch) -> std::result::Result<(), Error> {
    let message = if !SUPPORTED {
        "A batch needs a native program.".into()
    } else if job.mode != Mode::Split {
        "A batch is made of `split` proofs. Choose that mode.".into()
    } else if !(2..=MAX_BATCH).contains(&batch.count) {
        format!("A batch has 2 to {MAX_BATCH} proofs.")
    } else if job.request_id.is_some() {
        "A proof request is answered once, so not by a batch.".into()
    } else {
        return Ok(());
    };
    Err(Error::new("bad_batch", Fault::User, message))
}

struct Series<'a> {
    host: &'a dyn ProverHost,
    roots: &'a Roots,
    batch: Batch,
    store: &'a dyn Store,
    verdict: RefCell<Verdict>,
}

/// Of the current proof. It is kept apart, or a verifier that was caught cheating could replace it
/// with a lost connection.
#[derive(Default)]
enum Verdict {
    #[default]
    None,
    /// The site may have got a request.
    Pending,
    Fatal(Error),
}

struct Prepared {
    hello: Hello,
    id: [u8; 32],
    stages: Arc<Stages>,
    evaluators: [Evaluator; 2],
}

impl Series<'_> {
    async fn run(&self, lane: &mut Lane, task: &mut Task, each: Each<'_>) -> Result<Stats> {
        let (prover, counters) = (Prover::new(self.host, self.roots), lane.sibling(lanes::METER));
        let longest = LONGEST_A_PROOF * self.batch.count as u32;
        let Prepared { hello, id, stages, mut evaluators } =
            prover.watch(&counters, longest, self.prepare(&prover, lane, task)).await?;
        prover.meter.add_session(&counters);
        let stats = prover.meter.finish();

        let (mut nest, mut due) = (Nest::new(lane), self.host.now());
        for index in 0..self.batch.count {
            self.wait(lane, due).await?;
            task.renew_dates(self.host).map_err(Failure::Private)?;
            due = due
                .max(self.host.now().saturating_sub(KEEP_ALIVE))
                .saturating_add(self.batch.every);
            // Rule S6: they are spent now, whatever becomes of the proof.
            let buckets = evaluators.each_mut().map(|one| one.next_bucket().expect("one a proof"));
            let buckets = Buckets { stages: &stages, store: self.store, buckets };
            let prove = async |link| {
                let prover = Prover::new(self.host, self.roots);
                let id = part_id(&id, "proof", index);
                self.verdict.replace(Verdict::Pending);
                let handled = match prover.prove_once(link, task, &hello, id, buckets).await {
                    Err(error) if ends_the_batch(&error) => Err(error),
                    outcome => each(outcome),
                };
                self.verdict.replace(handled.clone().err().map_or(Verdict::None, Verdict::Fatal));
                handled
            };
            nest.run(self.host, prove).await?.map_err(Failure::Private)?;
        }
        Ok(stats)
    }

    async fn prepare(&self, prover: &Prover<'_>, lane: &mut Lane, task: &Task) -> Result<Prepared> {
        // A stale profile would waste the whole batch, so the site is always probed.
        let (mut hello, id) = prover.introduce(lane, task, TlsChoice::Probe).await?;
        let Probed(profile) = lane.recv().await?;
        profile.validate().or(Err(Failure::malformed("Probed")))?;
        hello.tls = TlsChoice::Known(require_tls13("A batch", profile)?);

        prover.meter.enter(Phase::Batch);
        let (stages, mut prg) = (Stages::of(profile), Prg::new(self.host.entropy()));
        let mut prepare = async |stage: usize| {
            let (id, function) = (part_id(&id, "stage", stage), stages.functions()[stage]);
            Evaluator::prepare(lane, &id, function, self.batch.count, self.store, &mut prg).await
        };
        let evaluators = [prepare(0).await?, prepare(1).await?];
        Ok(Prepared { hello, id, stages, evaluators })
    }

    async fn wait(&self, lane: &mut Lane, due: Duration) -> Result<()> {
        let mut left = due.saturating_sub(self.host.now());
        while left > KEEP_ALIVE {
            self.host.sleep(KEEP_ALIVE).await;
            self.tell(lane, Turn::Wait).await?;
            left = (left - KEEP_ALIVE).min(due.saturating_sub(self.host.now()));
        }
        self.host.sleep(left).await;
        self.tell(lane, Turn::Prove).await
    }

    /// No other deadline runs between proofs.
    async fn tell(&self, lane: &mut Lane, turn: Turn) -> Result<()> {
        Ok(within(self.host, PATIENCE, lane.send(&turn)).await.unwrap_or(Err(Mpc::Closed))?)
    }
}

/// Whether the later proofs could not pass, or should not be tried with this verifier.
fn ends_the_batch(error: &Error) -> bool {
    let codes = [
        PROFILE_CHANGED,
        "connection_lost",
        "verifier_timeout",
        "prover_cheated",
        "bad_message",
        SCRATCH_FAILED,
    ];
    error.fault == Fault::Verifier || codes.contains(&error.code.as_str())
}

/// One proof's circuits.
pub(crate) struct Buckets<'a> {
    stages: &'a Stages,
    store: &'a dyn Store,
    buckets: [EvaluatorBucket; 2],
}

/// What the key schedule gives the prover.
pub(crate) struct Secrets {
    pub client_handshake: Secret,
    pub site_handshake: Secret,
    pub client_traffic: Secret,
}

impl Buckets<'_> {
    /// Runs the key schedule, and checks the site's flight on the way (rule P1).
    pub async fn derive(
        self,
        lane: &mut Lane,
        share: &[bool],
        handshake: &mut Handshake<'_>,
    ) -> Result<Secrets> {
        if !SUPPORTED {
            unreachable!("no batch was prepared");
        }
        let ([first, second], functions) = (self.buckets, self.stages.functions());
        let input = |hash: &[u8]| Zeroizing::new([share, &bits::from_bytes(hash)].concat());
        let both =
            first.run(lane, functions[0], self.store, &input(handshake.hello_hash())).await?;
        let (client, site) = both.split_at(both.len() / 2);
        let [client_handshake, site_handshake] =
            [client, site].map(|secret| Zeroizing::new(bits::to_bytes(secret)));
        // Had the verifier entered a false share, this is a secret of no connection, and fails here.
        let flight_hash = handshake.flight_hash(&site_handshake).await?;
        lane.send(&SiteSecret(site_handshake.to_vec())).await?;
        let traffic = second.run(lane, functions[1], self.store, &input(&flight_hash)).await?;
        let client_traffic = Zeroizing::new(bits::to_bytes(&traffic));
        Ok(Secrets { client_handshake, site_handshake, client_traffic })
    }
}

struct Scratch<F>(RefCell<F>);

impl<F: Read + Write + Seek> Store for Scratch<F> {
    fn append(&self, bytes: &[u8]) -> io::Result<u64> {
        let mut file = self.0.borrow_mut();
        let offset = file.seek(SeekFrom::End(0))?;
        file.write_all(bytes).map(|()| offset)
    }

    fn read(&self, offset: u64, into: &mut [u8]) -> io::Result<()> {
        let mut file = self.0.borrow_mut();
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(into)
    }
}
