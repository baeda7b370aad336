//! Admitting a prover, and all that needs no site.

use std::cell::Cell;

use futures::channel::oneshot;
use futures::future::try_join;
use jurat_mpc::e2f::VerifierShare;
use jurat_mpc::garble::Tables;
use jurat_mpc::ot::RandomOtReceiver;
use jurat_mpc::{Error as Mpc, Lane, zk};
use jurat_primitives::Prg;

use super::Verifier;
use crate::failure::{Failure, Result};
use crate::later::Later;
use crate::messages::{Hello, MAX_TEXT, Probed, TlsChoice, Version, Welcome, lanes, session_id};
use crate::probe::find_profile;
use crate::setup::{Setup, transfers_needed};
use crate::{
    Admission, Error, Fault, MAX_REQUEST_BYTES, Mode, PROTOCOL_VERSIONS, Phase, Profile, Route,
};

/// The largest window of correlations, a batch of the proof, and the lanes' queues.
const BASE_MEMORY: usize = 64 << 20;
/// A byte of the requests is 128 bytes of wires, in a few copies.
pub(super) const MEMORY_A_REQUEST_BYTE: usize = 768;

/// What every mode prepares.
pub(super) struct Session {
    pub id: [u8; 32],
    pub hello: Hello,
    pub zk: Later<zk::Verifier>,
    /// Unknown only in `proxy`.
    pub profile: Option<Profile>,
    /// Bytes reserved so far.
    pub memory: Cell<usize>,
}

/// What `mpc` and `split` prepare besides.
pub(super) struct Material {
    pub setup: Setup,
    pub transfers: RandomOtReceiver,
    pub share: VerifierShare,
    pub tables: Tables,
}

impl Verifier<'_> {
    /// Accepts the terms. Returns them, with the session's id and the memory reserved for it.
    pub(super) async fn welcome(
        &self,
        lane: &mut Lane,
        prg: &mut Prg,
    ) -> Result<(Hello, [u8; 32], Cell<usize>)> {
        let hello = self.admit(lane).await?;
        let memory = Cell::new(0);
        self.reserve(&memory, BASE_MEMORY + MEMORY_A_REQUEST_BYTE * hello.capacity)?;
        let welcome = Welcome { random: prg.bytes() };
        lane.send(&welcome).await?;
        let id = session_id(&hello, &welcome);
        Ok((hello, id, memory))
    }

    pub(super) async fn prepare(
        &self,
        lane: &mut Lane,
        session: &mut Session,
        prg: &mut Prg,
    ) -> Result<Option<Material>> {
        self.enter(Phase::Prepare);
        let Session { id, hello, zk, profile, memory } = session;
        let [mut share_lane, mut table_lane] =
            [lanes::KEY_SHARE, lanes::TABLES].map(|id| lane.fork(id));
        let mut share_prg = prg.fork();
        let (tell_setup, setup) = oneshot::channel::<Setup>();
        let tables = async {
            if hello.tls == TlsChoice::Probe {
                let found =
                    *profile.insert(find_profile(self.host, &hello.site, hello.port, prg).await?);
                table_lane.send(&Probed(found)).await?;
            }
            if hello.mode == Mode::Proxy {
                return Ok::<_, Failure>(None);
            }
            let setup = Setup::or_usual(*profile, hello.mode, hello.capacity);
            tell_setup.send(setup).ok();
            let tally = setup.tally();
            self.reserve(memory, Tables::limit(&tally))?;
            Ok(Some(Tables::receive(&mut table_lane, id, &tally).await?))
        };
        let share = async {
            if hello.mode == Mode::Proxy {
                return Ok(None);
            }
            let (lane, prg) = (&mut share_lane, &mut share_prg);
            let mut transfers = RandomOtReceiver::setup(lane, id, prg, transfers_needed()).await?;
            let setup = setup.await.or(Err(Mpc::Closed))?;
            let share =
                VerifierShare::prepare(lane, id, setup.curve(), prg, &mut transfers).await?;
            Ok(Some((setup, transfers, share)))
        };
        let (tables, share) = try_join(tables, share).await?;
        lane.join(share_lane);
        lane.join(table_lane);
        let Some(((setup, transfers, share), tables)) = share.zip(tables) else { return Ok(None) };
        zk.get(lane).await?;
        Ok(Some(Material { setup, transfers, share, tables }))
    }

    /// Asks the host for `more` bytes on top of those `reserved`.
    pub(super) fn reserve(&self, reserved: &Cell<usize>, more: usize) -> Result<()> {
        reserved.set(reserved.get() + more);
        Ok(self.host.reserve(reserved.get())?)
    }

    async fn admit(&self, lane: &mut Lane) -> Result<Hello> {
        let Version(version) = lane.recv().await?;
        if !PROTOCOL_VERSIONS.contains(&version) {
            let message = format!(
                "The prover speaks protocol version {version}, and the verifier speaks version {}. Update the older one.",
                PROTOCOL_VERSIONS[0]
            );
            return Err(Error::new("version_mismatch", Fault::User, message).into());
        }
        let hello: Hello = lane.recv().await?;
        if !is_sound(&hello) {
            return Err(Failure::malformed("Hello"));
        }
        let Hello { site, port, mode, route, audience, nonce, token, request_id, .. } =
            hello.clone();
        self.host
            .admit(&Admission { site, port, mode, route, audience, nonce, token, request_id })
            .await?;
        Ok(hello)
    }
}

fn is_sound(hello: &Hello) -> bool {
    let dials = hello.route == Route::Verifier;
    let offer_fits = match hello.tls {
        TlsChoice::Known(profile) => profile.validate().is_ok(),
        TlsChoice::Probe => dials,
        TlsChoice::Guess => hello.mode == Mode::Proxy,
    };
    // The name must be the one that the ClientHello and the certificate check will use, to the byte.
    let in_name = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'.' | b'-' | b'_' | b':' | b'[' | b']');
    let texts = [&hello.audience, &hello.nonce, &hello.token, &hello.request_id];
    offer_fits
        && (dials || hello.mode == Mode::Mpc)
        && (1..=253).contains(&hello.site.len())
        && hello.site.bytes().all(in_name)
        && !hello.site.ends_with('.')
        && (1..=MAX_REQUEST_BYTES).contains(&hello.capacity)
        && texts.into_iter().flatten().all(|text| text.len() <= MAX_TEXT)
}
