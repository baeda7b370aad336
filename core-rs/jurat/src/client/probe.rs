//! Tells a user whether a site can be proven.

use jurat_attestation::Tls;
use jurat_ring::Member;

use crate::connection::handshake::Checked;
use crate::connection::{Connection, plain};
use crate::{Error, Host, Request, Roots, SiteReport};

/// Finds out whether a site can be proven, with handshakes of its own and no request.
pub async fn probe(host: &dyn Host, url: &str, roots: &Roots) -> Result<SiteReport, Error> {
    let target =
        jurat_content::encode_requests(&[Request::get(url)]).map_err(Error::from_content)?;
    let report = async |_: &Connection<'_>, Checked { facts, .. }: Checked<'_>, _| {
        let profile = facts.profile();
        let chain = facts.site().map_or_else(Vec::new, |site| site.chain().clone());
        Ok(SiteReport {
            profile,
            tls: Tls::new(profile.version.name(), facts.suite(), profile.group.name()),
            chain: Member { name: target.site.clone(), chain }.to_pem(),
        })
    };
    Ok(plain::connect(host, (&target.site, target.port), roots, report).await?)
}
