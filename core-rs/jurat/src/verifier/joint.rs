//! `mpc` and `split`: the key schedule that neither party can run alone, and then the requests.

use jurat_channel::Lane;
use jurat_circuits::Proof;
use jurat_mpc::e2f::VerifierSecret;
use jurat_mpc::garble::{Evaluator, opening};
use jurat_mpc::zk;
use jurat_primitives::{Block, Prg};
use jurat_ring::Ring;

use super::prepare::{Material, Schedule};
use crate::failure::{Failure, Result};
use crate::handshake::Handshake;
use crate::messages::{Sending, Tags};
use crate::options::hidden::Hidden;
use crate::records::{Keystream, SealedRequest};
use crate::schedule::share_bits;
use crate::setup::Setup;
use crate::statement::LiveRun;
use crate::{Route, seam};

pub(super) struct Joint<'a> {
    pub handshake: Handshake<'a>,
    pub secret: VerifierSecret,
    pub live: LiveRun,
    /// In `mpc`.
    pub request: Option<JointRequest>,
    pub hidden: Option<Hidden>,
}

/// What the client sent after its hello.
pub(super) struct JointRequest {
    /// The handshake's last records, on the prover's word until the proof opens their key.
    pub flight: Vec<u8>,
    pub sealed: SealedRequest,
    /// The prover's commitment to the requests.
    pub committed: Vec<Block>,
}

pub(super) async fn run<'a>(
    lane: &mut Lane,
    proof: &mut zk::Verifier,
    material: Material,
    mut handshake: Handshake<'a>,
    route: Route,
    ring: Option<&Ring>,
    prg: &mut Prg,
) -> Result<Joint<'a>> {
    let Material { setup, mut transfers, share, mask_bits, schedule } = material;
    let bits = setup.curve().field_bits();
    let labels = if matches!(schedule, Schedule::Garbled(_)) { bits } else { 0 };
    let (secret, own_labels) =
        share.convert(lane, &handshake.site_share, &mut transfers, labels).await?;

    // Rule S1: the prover's inputs are fixed before anything is returned to it.
    let mut zk = proof.on(lane);
    let (share, masks) = (zk.witness(bits, None).await?, zk.random(mask_bits).await?);
    zk.flush()?;

    let (mut live, mut request) =
        (LiveRun { share, masks, opened: vec![], site_secret: None }, None);
    match schedule {
        Schedule::Garbled(tables) => {
            let mut evaluator = Evaluator::new(lane, tables);
            let prover_labels = evaluator.input(bits).await?;
            let program =
                setup.program(&mut evaluator, &prover_labels, &own_labels, &mut handshake).await?;
            if route == Route::Prover {
                handshake.refuse_certificate_request()?;
            }
            if let Some(keystream) = program.keystream {
                let sent = encrypt(&mut evaluator, proof, setup, keystream, prg).await?;
                let (flight, records) = (sent.flight.clone(), sent.sealed.records());
                let finished = &program.derived.finished;
                handshake.deliver(flight, finished, &records, handshake.writer()).await?;
                request = Some(sent);
            }
            live.opened = evaluator.into_opened();
        }
        Schedule::Batched(buckets) => {
            let own_bits =
                seam("verifier's share", share_bits(setup.profile.group, secret.share()));
            live.site_secret = Some(buckets.derive(lane, &own_bits, &mut handshake).await?);
        }
    }
    let hidden = match ring {
        Some(ring) => Some(Hidden::verify(proof, lane, ring, &mut handshake, prg).await?),
        None => None,
    };
    Ok(Joint { handshake, secret, live, request, hidden })
}

async fn encrypt(
    evaluator: &mut Evaluator<'_>,
    proof: &mut zk::Verifier,
    setup: Setup,
    keystream: Keystream<Block>,
    prg: &mut Prg,
) -> Result<JointRequest> {
    let Sending { flight, request_len } = evaluator.lane.recv().await?;
    if !(1..=setup.capacity).contains(&request_len) {
        return Err(Failure::malformed("Sending"));
    }
    let mut zk = proof.on(evaluator.lane);
    let committed = zk.witness(8 * request_len, None).await?;
    zk.flush()?;

    let plan = setup.plan(request_len);
    let ciphertext = evaluator.encrypt(&keystream.bits(&plan), prg).await?;
    let ciphertext = seam("verifier's ciphertext", ciphertext);
    let tags = opening::decode(evaluator.lane, &keystream.into_tags(&plan, &ciphertext)).await?;
    evaluator.lane.send(&Tags(tags.clone())).await?;
    Ok(JointRequest { flight, sealed: SealedRequest { plan, ciphertext, tags }, committed })
}
