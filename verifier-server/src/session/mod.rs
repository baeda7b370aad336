//! One proof or one batch, on a thread of its own, under the server's deadlines.

mod host;
mod meter;
pub mod policy;
pub mod served;

use std::future::ready;
use std::sync::Arc;
use std::time::Duration;

use futures::channel::mpsc::SendError;
use futures::{SinkExt, Stream, StreamExt, stream};
use jurat::{Engine, Error, Fault, Mode, Phase, Pipe, credit_in};
use jurat_net::PIPE_CAPACITY;
use jurat_net::websocket::{self, WebSocket};
use tokio::runtime::Handle;
use tokio::time::{Instant, sleep};

use self::host::SessionHost;
use self::meter::Meter;
use crate::app::App;
use crate::limits::ClientId;

/// For the prover's first message and the queue.
const ADMISSION_SECONDS: u64 = 15;
const WATCH_EVERY: Duration = Duration::from_millis(250);
/// A preparation that moves less than this in `--stall-seconds`, both ways together, has stalled.
const LEAST_PROGRESS: u64 = 16 << 10;

/// Serves one session to its end.
pub async fn run(app: &'static App, socket: WebSocket, client: ClientId) {
    let (near, far) = Pipe::pair(PIPE_CAPACITY);
    let meter = Arc::new(Meter::new(app, client));
    let (runtime, thread_meter) = (Handle::current(), meter.clone());
    let thread = std::thread::Builder::new().name("session".into()).spawn(move || {
        runtime.block_on(verify(SessionHost::new(app, thread_meter, client), near));
    });
    match thread {
        Ok(_) => {
            let count = |bytes| meter.count_received(bytes as u64);
            let incoming = far.tx.with(|frame: Vec<u8>| {
                meter.count_delivered(credit_in(&frame) as u64);
                ready(Ok::<_, SendError>(frame))
            });
            websocket::pump_metered(socket, incoming, paid_for(far.rx, &meter), count).await;
        }
        Err(error) => tracing::error!(%error, "cannot start a session's thread"),
    }
}

/// The session's frames, up to the first that the client's budget does not cover. In its place comes
/// the refusal.
fn paid_for(
    frames: impl Stream<Item = Vec<u8>> + Unpin,
    meter: &Meter,
) -> impl Stream<Item = Vec<u8>> {
    stream::unfold(Some(frames), move |frames| async move {
        let mut frames = frames?;
        let frame = frames.next().await?;
        Some(match meter.count_sent(frame.len() as u64).await {
            Ok(()) => (frame, Some(frames)),
            Err(error) => (refusal(&error), None),
        })
    })
}

async fn verify(host: SessionHost, link: Pipe) {
    let started = Instant::now();
    let mut last_word = link.tx.clone();
    let outcome = tokio::select! {
        biased;
        error = host.meter.overdrawn.wait() => Err(error.clone()),
        outcome = jurat::verify(&host, link, &host.app.roots) => outcome.map(drop),
        error = watch(&host) => {
            let _ = last_word.try_send(refusal(&error));
            Err(error)
        }
    };
    // The pump discards the rest, so that the prover gets to read the verdict.
    host.meter.allow(u64::MAX);
    let success = if host.batch.get().is_some() { "batch_done" } else { "attested" };
    let bytes = (host.meter.received(), host.meter.sent());
    report(&host, outcome.as_ref().map(|()| success), started.elapsed(), bytes);
}

/// The frame with which a party ends a session. It is the same in every protocol version.
fn refusal(error: &Error) -> Vec<u8> {
    const ABORT: u8 = 3;
    postcard::to_allocvec(&(ABORT, error)).unwrap_or_default()
}

/// Ends when the session passes a limit.
async fn watch(host: &SessionHost) -> Error {
    let limits = &host.app.config.limits;
    let started = Instant::now();
    let (mut mark, mut marked_at) = (0, started);
    loop {
        sleep(WATCH_EVERY).await;
        let received = host.meter.received();
        if received > limits.upload_bytes() {
            let limit = limits.max_upload_mb;
            let message = format!(
                "The upload passed the verifier's limit of {limit} MiB. \
                 Send fewer headers, or use another mode."
            );
            return Error::new("upload_limit", Fault::User, message);
        }
        let phase = host.phase.get();
        if host.batch.get().is_some() && started.elapsed().as_secs() >= limits.batch_seconds {
            return timed_out("the batch to end", limits.batch_seconds);
        }
        let (what, seconds) = match phase.map(|(phase, _)| phase) {
            None => ("the prover's first message", ADMISSION_SECONDS),
            Some(Phase::Batch) => ("the batch to end", limits.batch_seconds),
            Some(Phase::Prepare) => ("the preparation", limits.prepare_seconds),
            Some(Phase::Wait) => ("your approval", limits.approval_seconds),
            Some(Phase::Prove) => ("the proof", limits.prove_seconds),
            Some(_) => ("the exchange with the site", limits.connect_seconds),
        };
        if phase.map_or(started, |(_, since)| since).elapsed().as_secs() >= seconds {
            return timed_out(what, seconds);
        }
        // Megabytes may wait in the buffers of a slow path, so their arrival is progress too.
        let moved = received + host.meter.sent() + host.meter.delivered();
        if moved >= mark + LEAST_PROGRESS || !matches!(phase, Some((Phase::Prepare, _))) {
            (mark, marked_at) = (moved, Instant::now());
        } else if marked_at.elapsed().as_secs() >= limits.stall_seconds {
            return timed_out("a stalled preparation", limits.stall_seconds);
        }
    }
}

fn timed_out(what: &str, seconds: u64) -> Error {
    let message = format!("The verifier waited {seconds} seconds for {what}. Start again.");
    Error::new("session_timeout", Fault::Network, message)
}

/// Neither the site nor the client is logged, nor an error's message, which may name them.
fn report(
    host: &SessionHost,
    outcome: Result<&'static str, &Error>,
    time: Duration,
    (bytes, bytes_sent): (u64, u64),
) {
    let mode = host.mode.get().map_or("unknown", Mode::as_str);
    let engine = host.engine.get().map_or("none", Engine::as_str);
    let error = outcome.err();
    let outcome = match outcome {
        Ok(success) => success,
        Err(error)
            if matches!(&*error.code, "verifier_busy" | "rate_limited" | "download_limit") =>
        {
            "busy"
        }
        Err(error) if error.code == "session_timeout" => "timeout",
        Err(_) if host.phase.get().is_none() => "refused",
        Err(_) => "failed",
    };
    // A prover that gives up sends a code of its own choice.
    let is_plain = |code: &&str| {
        code.len() <= 40 && code.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_')
    };
    let code = error.map(|error| &*error.code).filter(is_plain);
    host.app.metrics.session(mode, engine, outcome, time);
    let ms = time.as_millis() as u64;
    tracing::info!(mode, engine, outcome, code, bytes, bytes_sent, ms, "session ended");
}
