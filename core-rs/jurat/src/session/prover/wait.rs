//! Step 9: deciding that the site has said all that it will.
//!
//! Outside `proxy` the prover cannot read the response yet. The last request asks the site to
//! close; for one that does not, a quiet time has to do.

use std::time::Duration;

use super::Prover;
use crate::connection::{Connection, PATIENCE};
use crate::engine::prover::Sent;
use crate::failure::{Failure, Result};
use crate::records::Decrypted;
use crate::task::Task;

/// The usual quiet time. It is long, since tickets look like response records and banks are slow.
const QUIET: Duration = Duration::from_secs(5);
/// The quiet time once as much has arrived as was expected.
const QUIET_IF_ALL_THERE: Duration = Duration::from_secs(1);
/// The quiet time when there will be no second try.
const QUIET_LAST_TRY: Duration = Duration::from_secs(20);
/// A prover that can read looks at the response whenever it pauses this long.
const PAUSE: Duration = Duration::from_millis(25);
/// The limit for a site that never stops.
const LONGEST: Duration = Duration::from_secs(300);

impl Prover<'_> {
    /// Whether the requests could be sent again in a second session.
    pub(super) fn may_repeat(&self, task: &Task) -> bool {
        task.encoded.repeatable && self.may_retry.get()
    }

    /// Waits for the site's answer, and returns as much of it as the prover can read already.
    pub(super) async fn await_response(
        &self,
        site: &Connection<'_>,
        task: &Task,
        sent: &Sent,
    ) -> Result<Decrypted> {
        let (start, before) = (self.host.now(), site.received());
        let mut decrypted = Decrypted::new(&sent.handshake);
        // The verifier sees nothing of a hidden site's answer until it is over.
        self.paused.set(task.options.hides_site());
        while !site.ended() {
            if self.host.now().saturating_sub(start) > LONGEST {
                let message = format!(
                    "The site was still answering after the limit of {} seconds.",
                    LONGEST.as_secs()
                );
                return Err(Failure::site("site_timeout", message));
            }
            let received = site.received();
            let quiet = if let Some(key) = sent.secrets.site_key() {
                if site.changes(received, PAUSE).await {
                    continue;
                }
                decrypted.advance(key, &site.log())?;
                // A response that cannot be parsed will not get better either.
                if decrypted.answers(&task.encoded.bytes) != Some(false) {
                    break;
                }
                PATIENCE
            } else if !self.may_repeat(task) {
                QUIET_LAST_TRY
            } else if task
                .job
                .plan
                .expected_response_bytes
                .is_some_and(|expected| received - before >= expected.max(1))
            {
                QUIET_IF_ALL_THERE
            } else {
                QUIET
            };
            if !site.changes(received, quiet).await {
                break;
            }
        }
        self.paused.set(false);
        Ok(decrypted)
    }
}
