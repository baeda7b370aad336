//! The verifier's role. Nothing here is taken on the prover's word.

mod attest;
mod connect;
mod joint;
mod prepare;
mod terms;

use jurat_channel::{Channel, Lane};
use jurat_mpc::zk;
use jurat_primitives::Prg;
use prepare::Session;
pub(crate) use terms::Terms;

use crate::failure::{Peer, Result};
use crate::later::beside;
use crate::messages::{Token, lanes};
use crate::meter::Meter;
use crate::options::batch::verifier::Buckets;
use crate::site::Site;
use crate::{Error, Phase, Pipe, Role, Roots, Stats, VerifierHost, seam};

/// Serves one session. Each item of `link` is one binary WebSocket message.
pub async fn verify(
    host: &dyn VerifierHost,
    link: Pipe,
    roots: &Roots,
) -> std::result::Result<Stats, Error> {
    #[inline(never)]
    fn boxed<'a>(host: &'a dyn VerifierHost, link: Pipe, roots: &'a Roots) -> Role<'a, Stats> {
        Box::pin(serve(host, link, roots))
    }
    boxed(host, link, roots).await
}

async fn serve(
    host: &dyn VerifierHost,
    link: Pipe,
    roots: &Roots,
) -> std::result::Result<Stats, Error> {
    let verifier = Verifier { host, roots, meter: Meter::new(host) };
    let session = async |lane: &mut Lane| {
        verifier.enter(Phase::Start);
        let terms = verifier.welcome(lane).await?;
        match terms.hello.options.batch {
            None => verifier.steps(lane, terms, None).await,
            Some(count) => verifier.serve_batch(lane, terms, count).await,
        }
    };
    verifier.meter.add_session(&over(link, session).await?);
    let stats = verifier.meter.finish();
    Ok(Stats { bytes_up: stats.bytes_down, bytes_down: stats.bytes_up, ..stats })
}

/// Returns the lane, for its counters.
async fn over(
    link: Pipe,
    steps: impl AsyncFnOnce(&mut Lane) -> Result<()>,
) -> std::result::Result<Lane, Error> {
    let (channel, mut lane) = Channel::new(link);
    let mut channel = seam("verifier's channel", channel);
    let outcome = channel.run(Box::pin(steps(&mut lane))).await;
    outcome.map(|()| lane).map_err(|failure| failure.end_session(channel, Peer::Prover))
}

pub(crate) struct Verifier<'a> {
    pub host: &'a dyn VerifierHost,
    roots: &'a Roots,
    meter: Meter<'a>,
}

impl Verifier<'_> {
    /// One proof of a batch, whose terms are agreed already.
    pub async fn verify_once(
        &self,
        link: Pipe,
        terms: Terms,
        buckets: Buckets,
    ) -> std::result::Result<(), Error> {
        let steps = async |lane: &mut Lane| {
            self.host.admit(&terms::admission(&terms.hello)).await?;
            self.steps(lane, terms, Some(buckets)).await
        };
        over(link, steps).await.map(drop)
    }

    async fn steps(&self, lane: &mut Lane, terms: Terms, buckets: Option<Buckets>) -> Result<()> {
        let mut prg = Prg::new(self.host.entropy());
        let (id, system) = (terms.id, terms.hello.options.system());
        let correlations = terms.hello.correlations();
        let (fork, mut fork_prg) = (lane.fork(lanes::CORRELATIONS), prg.fork());
        let set_up = async |lane: &mut Lane| {
            zk::Verifier::setup(system, lane, &id, &mut fork_prg, correlations).await
        };
        let rest = async |zk| {
            let mut session = Session { profile: terms.hello.tls.known(), terms, zk };
            let material = self.prepare(lane, &mut session, buckets, &mut prg).await?;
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

    pub fn enter(&self, phase: Phase) {
        self.meter.enter(phase);
        self.host.phase(phase);
    }
}
