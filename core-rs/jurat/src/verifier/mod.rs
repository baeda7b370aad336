//! The verifier's role. Nothing here is taken on the prover's word.

mod attest;
mod connect;
mod prepare;

use jurat_mpc::channel::Channel;
use jurat_mpc::ot::CotSender;
use jurat_mpc::{Lane, zk};
use jurat_primitives::Prg;
use prepare::Session;

use crate::failure::{Peer, Result};
use crate::later::beside;
use crate::messages::{Token, lanes};
use crate::meter::Meter;
use crate::setup::Setup;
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
        let (hello, id, memory) = self.welcome(lane, &mut prg).await?;
        let usual = Setup::or_usual(hello.tls.known(), hello.mode, hello.capacity);
        let (fork, mut fork_prg) = (lane.fork(lanes::CORRELATIONS), prg.fork());
        let set_up = async |lane: &mut Lane| {
            CotSender::setup(lane, &id, &mut fork_prg, usual.correlations())
                .await
                .map(zk::Verifier::new)
        };
        let rest = async |zk| {
            let mut session = Session { id, profile: hello.tls.known(), hello, zk, memory };
            let material = self.prepare(lane, &mut session, &mut prg).await?;
            self.enter(Phase::Wait);
            lane.readable().await;
            self.enter(Phase::Connect);
            let site = Site::new(self.host);
            let recorded = self.connect(lane, &mut session, material, &site, &mut prg).await?;
            self.enter(Phase::Prove);
            self.check_proof(lane, session, recorded, &site, &mut prg).await
        };
        let verified = beside(fork, set_up, rest).await?;
        Ok(lane.send(&Token(self.host.issue(verified).await?)).await?)
    }

    fn enter(&self, phase: Phase) {
        self.meter.enter(phase);
        self.host.phase(phase);
    }
}
