//! Deciding that the site has said all that it will.
//!
//! Outside `proxy` the prover cannot read the response yet. The last request asks the site to
//! close; for one that does not, a quiet time has to do.

use std::time::Duration;

use super::connect::{Secrets, Sent};
use super::{Prover, Task};
use crate::failure::{Failure, Result};
use crate::records::Decrypted;
use crate::site::{PATIENCE, Site};

/// Tickets look like response records, and banks are slow.
const QUIET: Duration = Duration::from_secs(5);
/// Once as much has arrived as was expected.
const QUIET_IF_ALL_THERE: Duration = Duration::from_secs(1);
/// When there will be no second try.
const QUIET_LAST_TRY: Duration = Duration::from_secs(20);
/// A prover that can read looks at the response whenever it pauses this long.
const PAUSE: Duration = Duration::from_millis(25);
/// For a site that never stops.
const LONGEST: Duration = Duration::from_secs(300);

impl Prover<'_> {
    pub(super) fn may_repeat(&self, task: &Task) -> bool {
        task.encoded.repeatable && self.may_retry.get()
    }

    pub(super) async fn await_response(
        &self,
        site: &Site<'_>,
        task: &Task,
        sent: &Sent<'_>,
        decrypted: &mut Decrypted,
    ) -> Result<()> {
        let (start, before) = (self.host.now(), site.received());
        while !site.ended() {
            if self.host.now().saturating_sub(start) > LONGEST {
                let message = format!(
                    "The site was still answering after the limit of {} seconds.",
                    LONGEST.as_secs()
                );
                return Err(Failure::site("site_timeout", message));
            }
            let received = site.received();
            let quiet = if let Secrets::Own(keys) = &sent.secrets {
                if site.changes(received, PAUSE).await {
                    continue;
                }
                decrypted.advance(&keys.site, &site.log())?;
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
        Ok(())
    }
}
