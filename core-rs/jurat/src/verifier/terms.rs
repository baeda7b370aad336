//! Admitting a prover.

use std::cell::Cell;

use jurat_channel::Lane;
use jurat_primitives::Prg;
use jurat_ring::Ring;
use jurat_tls::Version as Tls;

use super::Verifier;
use crate::failure::{Failure, Result};
use crate::messages::{Hello, MAX_TEXT, TlsChoice, Version, Welcome, session_id};
use crate::options::hidden::receive_ring;
use crate::{
    Admission, Error, Fault, MAX_BATCH, MAX_REQUEST_BYTES, Mode, PROTOCOL_VERSIONS, Route,
};

/// The largest window of correlations, a batch of the proof, and the lanes' queues.
const BASE_MEMORY: usize = 64 << 20;
/// A byte of the requests is 128 bytes of wires, in a few copies.
pub(super) const MEMORY_A_REQUEST_BYTE: usize = 768;
/// The chains, and the wires of a transcript.
const RING_MEMORY: usize = 32 << 20;

/// What the parties have agreed on.
#[derive(Clone)]
pub(crate) struct Terms {
    pub id: [u8; 32],
    pub hello: Hello,
    /// If the site is hidden.
    pub ring: Option<Ring>,
    /// Bytes reserved so far.
    pub memory: Cell<usize>,
}

impl Verifier<'_> {
    pub(super) async fn welcome(&self, lane: &mut Lane) -> Result<Terms> {
        let hello = read_hello(lane).await?;
        self.host.admit(&admission(&hello)).await?;
        let memory = Cell::new(0);
        self.reserve(&memory, BASE_MEMORY + MEMORY_A_REQUEST_BYTE * hello.capacity)?;
        let welcome = Welcome { random: Prg::new(self.host.entropy()).bytes() };
        lane.send(&welcome).await?;
        let mut ring = None;
        if hello.options.hides_site() {
            self.reserve(&memory, RING_MEMORY)?;
            let now = self.host.now().as_secs();
            ring = Some(receive_ring(lane, &hello.options.sites, self.roots, now).await?);
        }
        Ok(Terms { id: session_id(&hello, &welcome), hello, ring, memory })
    }

    /// Asks the host for `more` bytes on top of those `reserved`.
    pub(crate) fn reserve(&self, reserved: &Cell<usize>, more: usize) -> Result<()> {
        reserved.set(reserved.get() + more);
        Ok(self.host.reserve(reserved.get())?)
    }
}

pub(super) fn admission(hello: &Hello) -> Admission {
    let Hello { site, port, mode, route, audience, nonce, token, request_id, options, .. } =
        hello.clone();
    let (batch, names, sites) = (options.batch, options.names(), options.sites);
    Admission {
        site,
        sites,
        port,
        mode,
        options: names,
        batch,
        route,
        audience,
        nonce,
        token,
        request_id,
    }
}

async fn read_hello(lane: &mut Lane) -> Result<Hello> {
    let Version(version) = lane.recv().await?;
    if !PROTOCOL_VERSIONS.contains(&version) {
        let message = format!(
            "The prover speaks protocol version {version}, and the verifier speaks version {}. Update the older one.",
            PROTOCOL_VERSIONS[0]
        );
        return Err(Error::new("version_mismatch", Fault::User, message).into());
    }
    let hello: Hello = lane.recv().await?;
    if let Some(name) = &hello.options.unknown {
        let name: String = jurat_attestation::printable(name).chars().take(64).collect();
        let message = format!("This verifier does not know the option {name}. Use a newer one.");
        return Err(Error::new("option_unknown", Fault::User, message).into());
    }
    if is_sound(&hello) { Ok(hello) } else { Err(Failure::malformed("Hello")) }
}

fn is_sound(hello: &Hello) -> bool {
    let (dials, options) = (hello.route == Route::Verifier, &hello.options);
    let offer_fits = match hello.tls {
        TlsChoice::Known(profile) => profile.validate().is_ok(),
        TlsChoice::Probe => dials,
        TlsChoice::Guess => hello.mode == Mode::Proxy,
    };
    let site_fits = if options.hides_site() {
        !dials
            && (hello.site.as_str(), hello.port) == ("", 0)
            && hello.tls.known().is_some_and(|profile| profile.version == Tls::Tls13)
            && options.sites.len() <= jurat_ring::MAX_MEMBERS
            && options.sites.iter().all(|name| is_name(name))
    } else {
        is_name(&hello.site)
    };
    let batch_fits = options.batch.is_none_or(|count| {
        (2..=MAX_BATCH).contains(&count)
            && (hello.mode, hello.tls) == (Mode::Split, TlsChoice::Probe)
            && hello.request_id.is_none()
    });
    let texts = [&hello.audience, &hello.nonce, &hello.token, &hello.request_id];
    offer_fits
        && site_fits
        && batch_fits
        && (dials || hello.mode == Mode::Mpc)
        && (1..=MAX_REQUEST_BYTES).contains(&hello.capacity)
        && texts.into_iter().flatten().all(|text| text.len() <= MAX_TEXT)
}

/// The name must be the one that the ClientHello and the certificate check will use, to the byte.
fn is_name(name: &str) -> bool {
    let in_name = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'.' | b'-' | b'_' | b':' | b'[' | b']');
    (1..=253).contains(&name.len()) && name.bytes().all(in_name) && !name.ends_with('.')
}
