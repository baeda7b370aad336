//! Reports a session's progress, and gives up on a verifier that has gone silent.

use std::future::poll_fn;
use std::pin::pin;
use std::time::Duration;

use futures::future::{Either, select};
use jurat_channel::Lane;

use crate::failure::{Party, Result, run_on_channel};
use crate::messages::lanes;
use crate::session::prover::Prover;
use crate::{Error, Fault, Pipe, Progress, Transfer};

/// The longest that an honest verifier is silent: a probe in which every connection is slow.
const VERIFIER_PATIENCE: Duration = Duration::from_secs(90);

/// If the prover garbles, the longest request takes this long to upload at 1 Mbit/s.
const LONGEST_SESSION: Duration = Duration::from_secs(3600);

/// Runs a session over `link`, watches it, and counts its bytes.
pub(crate) async fn run_watched<T>(
    prover: &Prover<'_>,
    link: Pipe,
    session: impl AsyncFnOnce(&mut Lane) -> Result<T>,
) -> Result<T, Error> {
    let watched = async |lane: &mut Lane| {
        watch(prover, &lane.sibling(lanes::METER), LONGEST_SESSION, session(lane)).await
    };
    let (outcome, lane) = run_on_channel(link, Party::Verifier, watched).await;
    prover.meter.add_session(&lane);
    outcome
}

/// Runs `steps` for at most `longest`. `counters` is any lane of their channel.
pub(crate) async fn watch<T>(
    prover: &Prover<'_>,
    counters: &Lane,
    longest: Duration,
    steps: impl Future<Output = Result<T>>,
) -> Result<T> {
    let (mut steps, mut reported) = (pin!(steps), None);
    let reporting = poll_fn(|cx| {
        let poll = steps.as_mut().poll(cx);
        let (phase, traffic) = (prover.meter.phase(), counters.traffic());
        let (bytes_up, bytes_down) = (traffic.sent, traffic.received);
        let state = Some((phase, bytes_up + bytes_down));
        if std::mem::replace(&mut reported, state) != state {
            let Transfer { up: expected_up, down: expected_down } = prover.expected.get();
            prover.host.progress(Progress {
                phase,
                bytes_up,
                bytes_down,
                expected_up,
                expected_down,
            });
        }
        poll
    });
    match select(pin!(reporting), pin!(overdue(prover, counters, longest))).await {
        Either::Left((outcome, _)) => outcome,
        Either::Right((message, _)) => {
            Err(Error::new("verifier_timeout", Fault::Network, message).into())
        }
    }
}

/// Ends, with the reason, when the session has been silent or has lasted for too long. Time spent
/// paused does not count.
async fn overdue(prover: &Prover<'_>, counters: &Lane, longest: Duration) -> &'static str {
    const STEP: Duration = Duration::from_secs(10);
    let (mut before, mut idle, mut spent) = (0, Duration::ZERO, Duration::ZERO);
    while spent < longest {
        prover.host.sleep(STEP).await;
        let step = if prover.paused.get() { Duration::ZERO } else { STEP };
        // Sent bytes count too: passing on a slow site's answer draws no reply.
        let moved = counters.traffic().received + counters.traffic().sent;
        idle = if moved == before { idle + step } else { Duration::ZERO };
        (before, spent) = (moved, spent + step);
        if idle >= VERIFIER_PATIENCE {
            return "The verifier stopped answering. Try again, or use another verifier.";
        }
    }
    "The proof passed its time limit. Use a faster link, a shorter request or another verifier."
}
