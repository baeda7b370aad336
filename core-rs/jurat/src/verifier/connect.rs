//! The live connection, up to the freeze.

use std::cell::Cell;
use std::pin::pin;

use futures::future::{Either, select};
use jurat_circuits::Proof;
use jurat_mpc::e2f::VerifierSecret;
use jurat_mpc::garble::{Evaluator, opening};
use jurat_mpc::{Lane, zk};
use jurat_primitives::{Block, Prg};
use jurat_tls::ClientHello;

use super::Verifier;
use super::prepare::{Material, Session};
use crate::failure::{Failure, Result};
use crate::handshake::{Greeted, Handshake, client_hello, greet};
use crate::messages::{Dial, MAX_CLIENT_BYTES, Sending, Tags, ToSite, lanes};
use crate::records::SealedRequest;
use crate::site::{Site, Source};
use crate::statement::LiveRun;
use crate::{Mode, Route, seam};

/// The log, the layout, the payload and the token can each hold the whole response.
const MEMORY_A_SITE_BYTE: usize = 8;

/// A frozen transcript.
pub(super) struct Recorded<'a> {
    pub keys: Keys<'a>,
    /// What the prover had sent to the site on its own by the freeze, after the ClientHello.
    pub from_prover: Vec<u8>,
    /// The prover's key share, if the freeze came after its last word.
    pub done: Option<Vec<u8>>,
    pub frozen_at: u64,
}

pub(super) enum Keys<'a> {
    Shared(Box<Joint<'a>>),
    /// In `proxy`, the handshake is read only inside the proof.
    Prover {
        hello: ClientHello,
        dialled_at: u64,
    },
}

pub(super) struct Joint<'a> {
    pub handshake: Handshake<'a>,
    pub secret: VerifierSecret,
    pub live: LiveRun,
    /// In `mpc`: the records, and the prover's commitment to the requests in them.
    pub request: Option<(SealedRequest, Vec<Block>)>,
}

impl Verifier<'_> {
    pub(super) async fn connect<'a>(
        &self,
        lane: &mut Lane,
        session: &mut Session,
        material: Option<Material>,
        site: &'a Site<'a>,
        prg: &mut Prg,
    ) -> Result<Recorded<'a>> {
        let Session { hello: terms, zk, profile, memory, .. } = session;
        let dial: Dial = lane.recv().await?;
        let share = match (&material, &dial.own_share) {
            (Some(material), None) => material.share.key_share(),
            (None, Some(share)) => share.clone(),
            _ => return Err(Failure::malformed("Dial")),
        };
        // Rule S4: the verifier builds the ClientHello, and the site's signature will cover it.
        let hello = client_hello(&terms.site, *profile, &dial, &share)?;
        let site_lane = lane.sibling(lanes::SITE);
        let source = match terms.route {
            Route::Verifier => {
                Source::Dialled(self.host.dial(&terms.site, terms.port).await?, site_lane)
            }
            Route::Prover => Source::Peer(site_lane),
        };

        let covered = Cell::new(0);
        let grown = |length: usize| {
            let step = length.next_multiple_of(256 << 10);
            match step - covered.replace(step) {
                0 => Ok(()),
                more => self.reserve(memory, MEMORY_A_SITE_BYTE * more),
            }
        };
        let exchange = async {
            let dialled_at = seam("verifier's clock", self.host.now().as_secs());
            site.write(hello.record()).await?;
            let keys = match material {
                Some(material) => {
                    let greeted = greet(site, hello, self.roots, dialled_at).await?;
                    let zk = zk.get(lane).await?;
                    let joint = self.run_jointly(lane, zk, material, greeted, site, prg).await?;
                    Keys::Shared(Box::new(joint))
                }
                None => Keys::Prover { hello, dialled_at },
            };
            let room = if terms.mode == Mode::Mpc { 0 } else { MAX_CLIENT_BYTES };
            let (from_prover, done) = relay(lane, site, room).await?;
            site.hang_up();
            Ok((keys, from_prover, done))
        };
        let (keys, from_prover, done) = site.record(source, grown, exchange).await?;
        Ok(Recorded { keys, from_prover, done, frozen_at: self.host.now().as_secs() })
    }

    /// `mpc` and `split`.
    async fn run_jointly<'a>(
        &self,
        lane: &mut Lane,
        proof: &mut zk::Verifier,
        material: Material,
        greeted: Greeted<'a>,
        site: &'a Site<'a>,
        prg: &mut Prg,
    ) -> Result<Joint<'a>> {
        let Material { setup, mut transfers, share, tables } = material;
        let site_share = greeted.site_share().to_vec();
        let mut handshake = greeted.answer(&share.key_share())?;
        let (secret, own_labels) = share.convert(lane, &site_share, &mut transfers).await?;

        // Rule S1: the prover's inputs are fixed before anything is returned to it.
        let mut zk = proof.on(lane);
        let share = zk.witness(own_labels.len(), None).await?;
        let masks = zk.random(setup.tally().mask_bits).await?;
        zk.flush()?;

        let mut evaluator = Evaluator::new(lane, tables);
        let prover_labels = evaluator.input(own_labels.len()).await?;
        let program =
            setup.program(&mut evaluator, &prover_labels, &own_labels, &mut handshake).await?;

        let mut request = None;
        if let Some(keystream) = program.keystream {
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
            let tags =
                opening::decode(evaluator.lane, &keystream.into_tags(&plan, &ciphertext)).await?;
            evaluator.lane.send(&Tags(tags.clone())).await?;
            let sealed = SealedRequest { plan, ciphertext, tags };
            let write = async |bytes| site.write(bytes).await;
            handshake.deliver(flight, &program.derived.finished, &sealed.records(), write).await?;
            request = Some((sealed, committed));
        }
        Ok(Joint {
            handshake,
            secret,
            live: LiveRun { share, masks, opened: evaluator.into_opened() },
            request,
        })
    }
}

/// Passes on and records up to `room` bytes of the prover's, until it is done or the site is.
async fn relay(
    lane: &mut Lane,
    site: &Site<'_>,
    room: usize,
) -> Result<(Vec<u8>, Option<Vec<u8>>)> {
    let mut recorded = Vec::new();
    while matches!(select(pin!(site.ends()), pin!(lane.readable())).await, Either::Right(_)) {
        match lane.recv().await? {
            ToSite::Done { own_share } => return Ok((recorded, Some(own_share))),
            ToSite::Records(bytes) if (1..=room - recorded.len()).contains(&bytes.len()) => {
                recorded.extend_from_slice(&bytes);
                site.write(bytes).await?;
            }
            ToSite::Records(_) => return Err(Failure::malformed("ToSite")),
        }
    }
    Ok((recorded, None))
}
