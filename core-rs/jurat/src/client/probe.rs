//! Tells a user whether a site can be proven, and at what cost.

use jurat_attestation::Tls;
use jurat_ring::Member;

use crate::connection::handshake::Checked;
use crate::connection::{Connection, plain};
use crate::{Error, Host, Request, Roots, SiteReport, Uploads};

/// Finds out whether a site can be proven, with handshakes of its own and no request.
pub async fn probe(
    host: &dyn Host,
    url: &str,
    roots: &Roots,
    request_bytes: usize,
) -> Result<SiteReport, Error> {
    let target =
        jurat_content::encode_requests(&[Request::get(url)]).map_err(Error::from_content)?;
    let report = async |_: &Connection<'_>, Checked { facts, .. }: Checked<'_>, _| {
        let profile = facts.profile();
        let chain = facts.site().map_or_else(Vec::new, |site| site.chain().into());
        Ok(SiteReport {
            profile,
            tls: Tls::new(profile.version.name(), facts.suite(), profile.group.name()),
            chain: Member { name: target.site.clone(), chain }.to_pem(),
            uploads: Uploads::estimate(Some(&profile), request_bytes),
        })
    };
    Ok(plain::connect(host, (&target.site, target.port), roots, report).await?)
}
