//! A job whose input has been checked.

use jurat_content::{Encoded, encode_requests};

use crate::messages::MAX_TEXT;
use crate::{Error, Fault, Job, Mode, Plan, Route};

pub(super) struct Task {
    pub job: Job,
    pub encoded: Encoded,
    pub approved: bool,
}

impl Task {
    pub fn new(mut job: Job) -> Result<Self, Error> {
        if job.route == Route::Prover && job.mode != Mode::Mpc {
            let message = format!(
                "In `{}` mode the verifier must dial the site itself. Use `mpc`, or its tunnel.",
                job.mode
            );
            return Err(Error::new("bad_route", Fault::User, message));
        }
        let texts = [
            ("audience", &job.audience),
            ("nonce", &job.nonce),
            ("token", &job.token),
            ("request id", &job.request_id),
        ];
        if let Some((name, _)) =
            texts.iter().find(|(_, text)| text.as_ref().is_some_and(|text| text.len() > MAX_TEXT))
        {
            let message =
                format!("The {name} is over the limit of {MAX_TEXT} bytes. Use a shorter one.");
            return Err(Error::new("input_too_long", Fault::User, message));
        }
        Ok(Self { encoded: encode(&mut job.plan)?, job, approved: false })
    }

    /// Takes the user's last word on the plan.
    pub fn approve(&mut self, revision: Option<Plan>) -> Result<(), Error> {
        if let Some(mut plan) = revision {
            let encoded = encode(&mut plan)?;
            if (&encoded.site, encoded.port) != (&self.encoded.site, self.encoded.port) {
                let message = "The approved requests go to another site than the prepared ones. Start a new proof.";
                return Err(Error::new("site_changed", Fault::User, message));
            }
            (self.job.plan, self.encoded) = (plan, encoded);
        }
        self.approved = true;
        Ok(())
    }
}

fn encode(plan: &mut Plan) -> Result<Encoded, Error> {
    plan.selections.resize_with(plan.requests.len().max(plan.selections.len()), Default::default);
    let encoded = encode_requests(&plan.requests).map_err(Error::from_content)?;
    jurat_disclosure::validate(&plan.requests, &plan.selections).map_err(Error::from_content)?;
    Ok(crate::seam("prover's requests", encoded))
}
