//! Finding out what a site speaks, with throw-away handshakes.

use std::time::Duration;

use futures::{SinkExt, StreamExt};
use jurat_primitives::Prg;
use jurat_tls::{Ephemeral, Probe, ProbeStep};

use crate::failure::{Peer, Result};
use crate::handshake::{client_hello, greet};
use crate::messages::Dial;
use crate::site::{Site, silent, within};
use crate::{Error, Host, Profile, Request, Roots, SiteReport, Uploads, schedule};

/// For each of a probe's connections, of which there are at most nine.
const PATIENCE: Duration = Duration::from_secs(10);

/// Finds out whether a site can be proven, with handshakes of its own and no request.
pub async fn probe(
    host: &dyn Host,
    url: &str,
    roots: &Roots,
    request_bytes: usize,
) -> std::result::Result<SiteReport, Error> {
    let target =
        jurat_content::encode_requests(&[Request::get(url)]).map_err(Error::from_content)?;
    let report = async {
        let mut prg = Prg::new(host.entropy());
        let profile = find_profile(host, &target.site, target.port, &mut prg).await?;
        let (tls, chain) =
            check_certificate(host, &target.site, target.port, profile, roots, &mut prg).await?;
        Ok(SiteReport {
            profile,
            tls,
            chain,
            uploads: Uploads::estimate(Some(&profile), request_bytes),
        })
    };
    report.await.map_err(|failure: crate::failure::Failure| failure.explain(Peer::Verifier).0)
}

pub(crate) async fn find_profile(
    host: &dyn Host,
    site: &str,
    port: u16,
    prg: &mut Prg,
) -> Result<Profile> {
    let mut probe = Probe::new(site, prg)?;
    loop {
        let mut socket = host.dial(site, port).await?;
        let attempt = async {
            // If the site has gone, the read says so.
            socket.tx.feed(probe.hello()).await.ok();
            loop {
                let step = match socket.rx.next().await {
                    Some(bytes) => probe.feed(&bytes, prg)?,
                    None => return probe.closed(prg),
                };
                if step != ProbeStep::Read {
                    return Ok(step);
                }
            }
        };
        if let ProbeStep::Done(profile) =
            within(host, PATIENCE, attempt).await.ok_or_else(silent)??
        {
            return Ok(profile);
        }
    }
}

/// Runs the handshake as far as the site's signature. Returns the chain as a ring takes it.
async fn check_certificate(
    host: &dyn Host,
    name: &str,
    port: u16,
    profile: Profile,
    roots: &Roots,
    prg: &mut Prg,
) -> Result<(jurat_attestation::Tls, String)> {
    let key = Ephemeral::new(profile.group, prg);
    let dial = Dial { seed: prg.bytes(), session_id: prg.bytes(), own_share: None };
    let hello = client_hello(&prg.bytes(), name, Some(profile), &dial, &key.share())?;
    let (site, socket) = (Site::new(host), host.dial(name, port).await?);
    let exchange = async {
        site.write(hello.record()).await?;
        let greeted = greet(&site, hello, roots, host.now().as_secs()).await?;
        let mut handshake = greeted.answer(&key.share())?;
        schedule::clear::derive(&key.agree(&handshake.site_share)?, &mut handshake).await?;
        site.hang_up();
        let member =
            jurat_ring::Member { name: name.into(), chain: handshake.site().chain().into() };
        Ok((crate::outcome::tls_names(profile, handshake.site().suite()), member.to_pem()))
    };
    site.record(crate::site::Source::Alone(socket), |_| Ok(()), exchange).await
}
