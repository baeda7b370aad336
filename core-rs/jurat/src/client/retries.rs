//! One proof: a session, and another one where that is safe and may help.

use std::time::Duration;

use jurat_channel::Lane;
use jurat_primitives::Prg;

use super::watchdog::run_watched;
use crate::connection::SITE_CLOSED;
use crate::connection::probe::find_profile;
use crate::failure::{Failure, PROFILE_CHANGED};
use crate::messages::TlsChoice;
use crate::session::prover::{Ending, Prover};
use crate::task::Task;
use crate::{Engine, Error, Mode, Phase, ProofSystem, Proven, ProverHost, Roots, Route, engine};

/// If the verifier garbles, the site is kept waiting for about 30 round trips to the verifier, and
/// some sites give up after 10 seconds.
const SLOW_ROUND_TRIP: Duration = Duration::from_millis(250);

pub(super) async fn prove_task(
    host: &dyn ProverHost,
    mut task: Task,
    roots: &Roots,
) -> Result<Proven, Error> {
    let prover = Prover::new(host, roots);
    // A verifier could tell a hidden site by an odd profile that it had once supplied, or by the
    // time that a second probe takes. So a hidden site is probed exactly once.
    let is_named = !task.options.hides_site();
    let mut tls = match (task.job.profile, task.job.mode) {
        (Some(profile), _) if is_named && profile.validate().is_ok() => TlsChoice::Known(profile),
        (_, Mode::Proxy) => TlsChoice::Guess,
        _ => TlsChoice::Probe,
    };
    if task.job.proof == ProofSystem::Garbled {
        // Its purpose is to do without LPN, on which the other engine rests.
        task.job.engine.get_or_insert(Engine::ProverGarbles);
    }
    loop {
        tls = match Box::pin(session(&prover, &mut task, tls)).await {
            Ok(Ending::Attested(proven)) => {
                return Ok(Proven { stats: prover.meter.finish(), ..proven });
            }
            Ok(Ending::VerifierTooFar(tls)) => {
                task.job.engine = Some(Engine::ProverGarbles);
                tls
            }
            Ok(Ending::RequestsTooLong(profile)) => TlsChoice::Known(profile),
            Ok(Ending::ResponseIncomplete(profile)) => {
                prover.may_retry.set(false);
                TlsChoice::Known(profile)
            }
            Err(error) if prover.request_left.get() => return Err(task.with_warning(error)),
            // A verifier whose spoilt kits will fail their test knows it first, and gets no second try.
            Err(error) if !prover.prepared.get() => return Err(error),
            // The verifier's word is enough here, since no request has left.
            Err(error)
                if is_named && may_be_stale(&error, tls) && prover.may_retry.replace(false) =>
            {
                TlsChoice::Probe
            }
            Err(error) => return Err(error),
        };
    }
}

/// Whether a stale TLS profile could explain this error. Some sites refuse an offer by hanging up,
/// in place of an alert.
fn may_be_stale(error: &Error, tls: TlsChoice) -> bool {
    error.code == PROFILE_CHANGED || (error.code == SITE_CLOSED && tls != TlsChoice::Probe)
}

/// Runs one session. Nothing that it prepares outlives it (rule S6).
async fn session(
    prover: &Prover<'_>,
    task: &mut Task,
    mut tls: TlsChoice,
) -> Result<Ending, Error> {
    prover.meter.enter(Phase::Start);
    prover.expected.take();
    prover.prepared.set(false);
    // Step 2, where the prover dials. It comes before step 1, so that the verifier cannot time it.
    if tls == TlsChoice::Probe && task.job.route == Route::Prover {
        let (target, prg) = (&task.encoded, &mut Prg::new(prover.host.entropy()));
        tls = TlsChoice::Known(find_profile(prover.host, &target.site, target.port, prg).await?);
    }
    // An error about a hidden site would tell the verifier which one it is.
    let discreet =
        if task.options.hides_site() { Failure::kept_private } else { |failure| failure };
    let chosen = (task.job.mode != Mode::Proxy).then(|| task.job.engine.unwrap_or_default());
    let before = prover.host.now();
    let link = prover.host.connect_verifier().await?;
    let connected = prover.host.now();
    let steps = async |lane: &mut Lane| {
        let agreed = prover.agree(lane, task, tls, chosen).await.map_err(discreet)?;
        // Opening the link took two round trips or more, and step 1 took one. The lesser measure
        // counts, so that one stall does not pass for distance.
        let round_trip =
            (connected.saturating_sub(before) / 2).min(prover.host.now().saturating_sub(connected));
        if chosen.is_some() && task.job.engine.is_none() && round_trip > SLOW_ROUND_TRIP {
            return Ok(Ending::VerifierTooFar(tls));
        }
        prover.run(lane, task, &agreed, engine::for_prover(chosen)).await.map_err(discreet)
    };
    run_watched(prover, link, steps).await
}
