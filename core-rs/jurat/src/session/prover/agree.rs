//! Steps 1 and 2: the terms of the session, and what the site speaks.

use jurat_channel::Lane;
use jurat_primitives::Prg;

use super::Prover;
use crate::failure::{Failure, Result};
use crate::messages::{Hello, SiteProfile, TlsChoice, Welcome, session_id};
use crate::task::Task;
use crate::{Engine, Profile};

/// The terms, which the verifier has accepted.
pub(crate) struct Agreed {
    pub hello: Hello,
    /// Names the session in every hash.
    pub id: [u8; 32],
}

impl Prover<'_> {
    /// Step 1: names the terms.
    pub async fn agree(
        &self,
        lane: &mut Lane,
        task: &Task,
        tls: TlsChoice,
        engine: Option<Engine>,
    ) -> Result<Agreed> {
        let (job, target) = (&task.job, &task.encoded);
        let mut hello = Hello {
            random: Prg::new(self.host.entropy()).bytes(),
            site: target.site.clone(),
            port: target.port,
            mode: job.mode,
            engine,
            route: job.route,
            tls,
            capacity: target.bytes.len(),
            audience: job.audience.clone(),
            nonce: job.nonce.clone(),
            token: job.token.clone(),
            request_id: job.request_id.clone(),
            options: task.options.clone(),
        };
        task.identity.introduce(lane, &mut hello).await?;
        let id = session_id(&hello, &lane.recv::<Welcome>().await?);
        Ok(Agreed { hello, id })
    }
}

/// Step 2: hears what the site speaks, if the verifier was asked to probe it. Returns what the
/// ClientHello will offer.
pub(crate) async fn learn_profile(lane: &mut Lane, hello: &Hello) -> Result<Option<Profile>> {
    if hello.tls != TlsChoice::Probe {
        return Ok(hello.tls.known());
    }
    // The probe takes a while, and the usual profile is the likely answer.
    let usual = hello.params(None);
    usual.build_circuits(usual.profile);
    let SiteProfile(profile) = lane.recv().await?;
    profile.validate().or(Err(Failure::malformed("SiteProfile")))?;
    Ok(Some(profile))
}
