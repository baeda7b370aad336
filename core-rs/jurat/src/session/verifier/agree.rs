//! Steps 1 and 2: admitting a prover, and finding out what its site speaks.

use jurat_channel::Lane;
use jurat_primitives::Prg;
use jurat_tls::Version as Tls;

use super::Verifier;
use crate::connection::probe::find_profile;
use crate::context::{MEMORY_A_REQUEST_BYTE, Resources};
use crate::failure::{Failure, Result};
use crate::identity::{self, VerifierIdentity};
use crate::messages::{Hello, MAX_TEXT, SiteProfile, TlsChoice, Version, Welcome, session_id};
use crate::{
    Admission, Engine, Error, Fault, MAX_BATCH, MAX_REQUEST_BYTES, Mode, PROTOCOL_VERSIONS,
    Profile, Route,
};

/// The largest window of correlations, a batch of the proof, and the lanes' queues.
const BASE_MEMORY: usize = 64 << 20;

/// The terms, which the verifier has accepted.
pub(crate) struct Agreed<'a> {
    pub hello: Hello,
    /// Names the session in every hash.
    pub id: [u8; 32],
    pub identity: Box<dyn VerifierIdentity>,
    pub resources: Resources<'a>,
}

impl<'a> Verifier<'a> {
    /// Step 1: hears the terms, and accepts them if the host does.
    pub async fn agree(&self, lane: &mut Lane) -> Result<Agreed<'a>> {
        let hello = read_hello(lane).await?;
        self.admit(&hello).await?;
        let resources = Resources::new(self.host);
        resources.reserve_memory(BASE_MEMORY + MEMORY_A_REQUEST_BYTE * hello.capacity)?;
        let welcome = Welcome { random: Prg::new(self.host.entropy()).bytes() };
        lane.send(&welcome).await?;
        let now = self.host.now().as_secs();
        let identity = identity::for_hello(lane, &hello, &resources, self.roots, now).await?;
        Ok(Agreed { id: session_id(&hello, &welcome), hello, identity, resources })
    }

    /// Asks the host whether its policy allows a proof on these terms.
    pub async fn admit(&self, hello: &Hello) -> Result<()> {
        Ok(self.host.admit(&admission(hello)).await?)
    }

    /// Step 2: probes the site, if the prover asked for that. Returns what the ClientHello will offer.
    pub async fn learn_profile(&self, lane: &mut Lane, hello: &Hello) -> Result<Option<Profile>> {
        if hello.tls != TlsChoice::Probe {
            return Ok(hello.tls.known());
        }
        let prg = &mut Prg::new(self.host.entropy());
        let profile = find_profile(self.host, &hello.site, hello.port, prg).await?;
        lane.send(&SiteProfile(profile)).await?;
        Ok(Some(profile))
    }
}

fn admission(hello: &Hello) -> Admission {
    let Hello { site, port, mode, route, audience, nonce, token, request_id, options, .. } =
        hello.clone();
    let (batch, names, sites) = (options.batch, options.names(), options.sites);
    Admission {
        site,
        sites,
        port,
        mode,
        engine: hello.engine,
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

/// Whether an honest prover could have sent this.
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
    let has_own_engine = hello.mode == Mode::Proxy || options.batch.is_some();
    offer_fits
        && hello.engine.is_none() == has_own_engine
        && !(options.garbled_proof && hello.engine.is_some_and(Engine::needs_lpn))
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
