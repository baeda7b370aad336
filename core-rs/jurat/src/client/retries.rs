//! One proof: a session, and a second one where that is safe and may help.

use jurat_channel::Lane;
use jurat_primitives::Prg;

use super::watchdog::run_watched;
use crate::connection::SITE_CLOSED;
use crate::connection::probe::find_profile;
use crate::engine::EngineName;
use crate::failure::{Failure, PROFILE_CHANGED};
use crate::messages::TlsChoice;
use crate::session::prover::{Ending, Prover};
use crate::task::Task;
use crate::{Error, Mode, Phase, Proven, ProverHost, Roots, Route};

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
    loop {
        tls = match Box::pin(session(&prover, &mut task, tls)).await {
            Ok(Ending::Attested(proven)) => {
                return Ok(Proven { stats: prover.meter.finish(), ..proven });
            }
            Ok(Ending::RequestsTooLong(profile)) => TlsChoice::Known(profile),
            Ok(Ending::ResponseIncomplete(profile)) => {
                prover.may_retry.set(false);
                TlsChoice::Known(profile)
            }
            Err(error) if prover.request_left.get() => return Err(task.with_warning(error)),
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
    prover.expected_up.set(0);
    // Step 2, where the prover dials. It comes before step 1, so that the verifier cannot time it.
    if tls == TlsChoice::Probe && task.job.route == Route::Prover {
        let (target, prg) = (&task.encoded, &mut Prg::new(prover.host.entropy()));
        tls = TlsChoice::Known(find_profile(prover.host, &target.site, target.port, prg).await?);
    }
    // An error about a hidden site would tell the verifier which one it is.
    let discreet =
        if task.options.hides_site() { Failure::kept_private } else { |failure| failure };
    let steps = async |lane: &mut Lane| {
        let agreed = prover.agree(lane, task, tls).await.map_err(discreet)?;
        let engine = EngineName::for_mode(task.job.mode).for_prover();
        prover.run(lane, task, &agreed, engine).await.map_err(discreet)
    };
    run_watched(prover, prover.host.connect_verifier().await?, steps).await
}
