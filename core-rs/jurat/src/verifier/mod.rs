//! The verifier's role. Nothing here is taken on the prover's word.

mod attest;
mod connect;
mod prepare;

use jurat_mpc::Lane;
use jurat_mpc::channel::Channel;
use jurat_primitives::Prg;

use crate::failure::{Peer, Result};
use crate::messages::Token;
use crate::meter::Meter;
use crate::site::Site;
use crate::{Error, Phase, Pipe, Roots, Stats, VerifierHost, seam};

/// Serves one session. Each item of `link` is one binary WebSocket message.
pub async fn verify(
    host: &dyn VerifierHost,
    link: Pipe,
    roots: &Roots,
) -> std::result::Result<Stats, Error> {
    let (channel, mut lane) = Channel::new(link);
    let mut channel = seam("verifier's channel", channel);
    let verifier = Verifier { host, roots, meter: Meter::new(host) };
    let outcome = channel.run(Box::pin(verifier.steps(&mut lane))).await;
    outcome.map_err(|failure| failure.end_session(channel, Peer::Prover))?;
    verifier.meter.add_session(&lane);
    let stats = verifier.meter.finish();
    Ok(Stats { bytes_up: stats.bytes_down, bytes_down: stats.bytes_up, ..stats })
}

struct Verifier<'a> {
    host: &'a dyn VerifierHost,
    roots: &'a Roots,
    meter: Meter<'a>,
}

impl Verifier<'_> {
    async fn steps(&self, lane: &mut Lane) -> Result<()> {
        let mut prg = Prg::new(self.host.entropy());
        self.enter(Phase::Start);
        let (mut session, material) = self.prepare(lane, &mut prg).await?;
        self.enter(Phase::Wait);
        lane.readable().await;
        self.enter(Phase::Connect);
        let site = Site::new(self.host);
        let recorded = self.connect(lane, &mut session, material, &site, &mut prg).await?;
        self.enter(Phase::Prove);
        let verified = self.check_proof(lane, session, recorded, &site, &mut prg).await?;
        Ok(lane.send(&Token(self.host.issue(verified).await?)).await?)
    }

    fn enter(&self, phase: Phase) {
        self.meter.enter(phase);
        self.host.phase(phase);
    }
}
