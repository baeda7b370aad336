//! Finding out what a site speaks, with throw-away handshakes.

use std::time::Duration;

use futures::{SinkExt, StreamExt};
use jurat_primitives::Prg;
use jurat_tls::{Probe, ProbeStep};

use super::{site_silent, within};
use crate::failure::Result;
use crate::{Host, Profile};

/// For each of a probe's connections, of which there are at most nine.
const PATIENCE: Duration = Duration::from_secs(10);

/// Step 2: returns the version, cipher and group that a proof of this site will use.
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
            within(host, PATIENCE, attempt).await.ok_or_else(site_silent)??
        {
            return Ok(profile);
        }
    }
}
