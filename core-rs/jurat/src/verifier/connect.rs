//! The live connection, up to the freeze.

use std::cell::Cell;
use std::pin::pin;

use futures::future::{Either, select};
use jurat_channel::Lane;
use jurat_primitives::Prg;
use jurat_tls::ClientHello;

use super::joint::{self, Joint};
use super::prepare::{Material, Session};
use super::{Terms, Verifier};
use crate::failure::{Failure, Result};
use crate::handshake::{client_hello, greet};
use crate::messages::{Dial, MAX_CLIENT_BYTES, ToSite, lanes};
use crate::options::hidden;
use crate::site::{Site, Source};
use crate::{Mode, Route, seam};

/// The log, the layout, the payload and the token can each hold the whole response.
const MEMORY_A_SITE_BYTE: usize = 8;

/// A frozen transcript.
pub(super) struct Recorded<'a> {
    pub keys: Keys<'a>,
    /// What the prover had sent to the site on its own by the freeze, after the ClientHello.
    pub from_prover: Vec<Vec<u8>>,
    /// The prover's key share, if the freeze came after its last word.
    pub done: Option<Vec<u8>>,
    /// When the connection began, in seconds. No request can have reached the site before, whereas
    /// a prover can put off the freeze.
    pub dialled_at: u64,
}

pub(super) enum Keys<'a> {
    Shared(Box<Joint<'a>>),
    /// In `proxy`, the handshake is read only inside the proof.
    Prover(ClientHello),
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
        let Terms { id, hello: terms, ring, memory, .. } = &session.terms;
        let joint_share = material.as_ref().map(|material| material.share.key_share());
        let mut hello = None;
        if ring.is_none() {
            let dial: Dial = lane.recv().await?;
            let ((Some(share), None) | (None, Some(share))) = (&joint_share, &dial.own_share)
            else {
                return Err(Failure::malformed("Dial"));
            };
            // Rule S4: the verifier builds the ClientHello, and the site's signature will cover it.
            hello = Some(client_hello(id, &terms.site, session.profile, &dial, share)?);
        }
        let site_lane = lane.sibling(lanes::SITE);
        let source = match terms.route {
            Route::Verifier => {
                Source::Dialled(self.host.dial(&terms.site, terms.port).await?, site_lane)
            }
            _ => Source::Peer(site_lane),
        };

        let covered = Cell::new(0);
        let grown = |length: usize| {
            let step = length.next_multiple_of(256 << 10);
            match step - covered.replace(step) {
                0 => Ok(()),
                more => self.reserve(memory, MEMORY_A_SITE_BYTE * more),
            }
        };
        let dialled_at = seam("verifier's clock", self.host.now().as_secs());
        let exchange = async {
            if let Some(hello) = &hello {
                site.write(hello.record()).await?;
            }
            let keys = match (material.zip(joint_share), hello) {
                (Some((material, share)), hello) => {
                    let handshake = match hello {
                        Some(hello) => {
                            greet(site, hello, self.roots, dialled_at).await?.answer(&share)?
                        }
                        None => hidden::hear(lane, site, material.setup.profile, share).await?,
                    };
                    let zk = session.zk.get(lane).await?;
                    let joint =
                        joint::run(lane, zk, material, handshake, terms.route, ring.as_ref(), prg);
                    Keys::Shared(Box::new(joint.await?))
                }
                (None, Some(hello)) => Keys::Prover(hello),
                (None, None) => unreachable!("only `mpc` hides its site"),
            };
            let room = if terms.mode == Mode::Mpc { 0 } else { MAX_CLIENT_BYTES };
            let (from_prover, done) = relay(lane, site, room).await?;
            site.hang_up();
            Ok((keys, from_prover, done))
        };
        let (keys, from_prover, done) = site.record(source, grown, exchange).await?;
        Ok(Recorded { keys, from_prover, done, dialled_at })
    }
}

/// Passes on and records up to `room` bytes of the prover's, until it is done or the site is.
/// They come in two writes: the end of the handshake, and the requests.
async fn relay(
    lane: &mut Lane,
    site: &Site<'_>,
    mut room: usize,
) -> Result<(Vec<Vec<u8>>, Option<Vec<u8>>)> {
    let mut recorded = Vec::new();
    while matches!(select(pin!(site.ends()), pin!(lane.readable())).await, Either::Right(_)) {
        match lane.recv().await? {
            ToSite::Done { own_share } => return Ok((recorded, Some(own_share))),
            // The site closed while this was arriving, so it reaches nobody.
            ToSite::Records(_) if site.ended() => break,
            ToSite::Records(bytes) if (1..=room).contains(&bytes.len()) && recorded.len() < 2 => {
                room -= bytes.len();
                recorded.push(bytes.clone());
                site.write(bytes).await?;
            }
            ToSite::Records(_) => return Err(Failure::malformed("ToSite")),
        }
    }
    Ok((recorded, None))
}
