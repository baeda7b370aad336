//! The prover's side of a batch: it prepares all proofs, and then runs each when it is due.

use std::cell::RefCell;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::time::Duration;

use jurat_batch::Store;
use jurat_channel::{Error as ChannelError, Lane};
use jurat_primitives::Prg;

use super::nest::Nest;
use super::{MAX_BATCH, PATIENCE, Turn};
use crate::client::watchdog::{run_watched, watch};
use crate::connection::within;
use crate::engine::batched::part_id;
use crate::engine::batched::prover::Stock;
use crate::engine::prover::Engine;
use crate::failure::{Failure, PROFILE_CHANGED, Party, Result, SCRATCH_FAILED, run_on_channel};
use crate::messages::{TlsChoice, lanes};
use crate::options::require_tls13;
use crate::session::prover::{Agreed, Ending, Prover, learn_profile};
use crate::task::Task;
use crate::{Error, Fault, Job, Mode, Phase, Pipe, Proven, ProverHost, Role, Roots, Stats};

/// Proxies close a WebSocket that is silent for a minute.
const KEEP_ALIVE: Duration = Duration::from_secs(20);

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
    mut each: impl FnMut(Result<Proven, Error>) -> Result<(), Error>,
) -> Result<Stats, Error> {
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

type Each<'a> = &'a mut dyn FnMut(Result<Proven, Error>) -> Result<(), Error>;

async fn run(
    host: &dyn ProverHost,
    job: Job,
    batch: Batch,
    store: &dyn Store,
    each: Each<'_>,
) -> Result<Stats, Error> {
    check(&job, batch)?;
    let roots = Roots::new(&job.extra_roots)?;
    let mut task = Task::new(job, &roots, host)?;
    task.options.batch = Some(batch.count);
    task.approve(host.approve().await?, host)?;
    let series = Series { host, roots: &roots, batch, store, verdict: RefCell::default() };
    let all = async |lane: &mut Lane| series.run(lane, &mut task, each).await;
    let (outcome, _) = run_on_channel(host.connect_verifier().await?, Party::Verifier, all).await;
    outcome.map_err(|error| match series.verdict.take() {
        Verdict::None => error,
        Verdict::Pending => task.with_warning(error),
        Verdict::Fatal(error) => error,
    })
}

fn check(job: &Job, batch: Batch) -> Result<(), Error> {
    let message = if cfg!(target_arch = "wasm32") {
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

/// How the current proof stands. It is kept outside the batch's channel, or a verifier that was caught
/// cheating could hang up, and the user would hear only of a lost connection.
#[derive(Default)]
enum Verdict {
    #[default]
    None,
    /// The site may have got a request.
    Pending,
    Fatal(Error),
}

impl<'a> Series<'a> {
    async fn run(&self, lane: &mut Lane, task: &mut Task, each: Each<'_>) -> Result<Stats> {
        let (prover, counters) = (Prover::new(self.host, self.roots), lane.sibling(lanes::METER));
        let longest = LONGEST_A_PROOF * self.batch.count as u32;
        let (mut agreed, mut stock) =
            watch(&prover, &counters, longest, self.prepare(&prover, lane, task)).await?;
        prover.meter.add_session(&counters);
        let stats = prover.meter.finish();

        let (mut nest, mut due, id) = (Nest::new(lane), self.host.now(), agreed.id);
        for index in 0..self.batch.count {
            self.wait(lane, due).await?;
            task.renew_dates(self.host).map_err(Failure::Private)?;
            due = due
                .max(self.host.now().saturating_sub(KEEP_ALIVE))
                .saturating_add(self.batch.every);
            agreed.id = part_id(&id, "proof", index);
            let engine = stock.next_engine();
            let prove = async |link| {
                self.verdict.replace(Verdict::Pending);
                let handled = match self.prove_one(link, task, &agreed, engine).await {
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

    async fn prepare(
        &self,
        prover: &Prover<'_>,
        lane: &mut Lane,
        task: &Task,
    ) -> Result<(Agreed, Stock<'a>)> {
        // A stale profile would waste the whole batch, so the site is always probed.
        let mut agreed = prover.agree(lane, task, TlsChoice::Probe, None).await?;
        let probed = learn_profile(lane, &agreed.hello).await?;
        let profile = require_tls13("A batch", agreed.hello.params(probed).profile)?;
        agreed.hello.tls = TlsChoice::Known(profile);

        prover.meter.enter(Phase::Batch);
        let (size, prg) = ((profile, self.batch.count), &mut Prg::new(self.host.entropy()));
        let stock = Stock::prepare(lane, &agreed.id, size, self.store, prg).await?;
        Ok((agreed, stock))
    }

    /// Runs one proof, which has no second try.
    async fn prove_one(
        &self,
        link: Pipe,
        task: &mut Task,
        agreed: &Agreed,
        engine: Box<dyn Engine + '_>,
    ) -> Result<Proven, Error> {
        let prover = Prover::new(self.host, self.roots);
        prover.may_retry.set(false);
        let steps = async |lane: &mut Lane| prover.run(lane, task, agreed, engine).await;
        match run_watched(&prover, link, steps).await {
            Ok(Ending::Attested(proven)) => Ok(Proven { stats: prover.meter.finish(), ..proven }),
            Ok(_) => unreachable!("the requests were approved first, and may not be repeated"),
            Err(error) if prover.request_left.get() => Err(task.with_warning(error)),
            Err(error) => Err(error),
        }
    }

    /// Keeps the link open until the next proof is `due`, and then announces that proof.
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

    /// Sends `turn` within a deadline, since no other one runs between proofs.
    async fn tell(&self, lane: &mut Lane, turn: Turn) -> Result<()> {
        Ok(within(self.host, PATIENCE, lane.send(&turn))
            .await
            .unwrap_or(Err(ChannelError::Closed))?)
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

/// The scratch file, as the engine's store of circuits.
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
