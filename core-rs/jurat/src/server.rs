//! What is around the verifier's session: the channel, and the choice between one proof and a batch.

use jurat_channel::Lane;

use crate::batch::verifier::serve_batch;
use crate::failure::{Party, run_on_channel};
use crate::meter::Meter;
use crate::session::verifier::Verifier;
use crate::{Error, Phase, Pipe, Role, Roots, Stats, VerifierHost, engine};

/// Serves one session. Each item of `link` is one binary WebSocket message.
pub async fn verify(host: &dyn VerifierHost, link: Pipe, roots: &Roots) -> Result<Stats, Error> {
    #[inline(never)]
    fn boxed<'a>(host: &'a dyn VerifierHost, link: Pipe, roots: &'a Roots) -> Role<'a, Stats> {
        Box::pin(serve(host, link, roots))
    }
    boxed(host, link, roots).await
}

async fn serve(host: &dyn VerifierHost, link: Pipe, roots: &Roots) -> Result<Stats, Error> {
    let verifier = Verifier { host, roots, meter: Meter::new(host) };
    let session = async |lane: &mut Lane| {
        verifier.enter(Phase::Start);
        let agreed = verifier.agree(lane).await?;
        match agreed.hello.options.batch {
            None => verifier.run(lane, &agreed, engine::for_verifier(agreed.hello.engine)).await,
            Some(count) => serve_batch(&verifier, lane, agreed, count).await,
        }
    };
    let (outcome, lane) = run_on_channel(link, Party::Prover, session).await;
    outcome?;
    verifier.meter.add_session(&lane);
    let stats = verifier.meter.finish();
    Ok(Stats { bytes_up: stats.bytes_down, bytes_down: stats.bytes_up, ..stats })
}
