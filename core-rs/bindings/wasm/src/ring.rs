//! Builds the ring: the certificates of the sites among which the user's own is hidden.

use jurat::{Error, Fault, SiteReport};
use jurat_ring::{Ring, read_pem};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::boundary::{Problem, Result};
use crate::host::{BrowserHost, JsHost, unix_time};

/// Fetches a site's certificates and TLS parameters through the host's own connections. Throws unless
/// the certificates are fit for a ring.
#[wasm_bindgen(js_name = probeMember)]
pub async fn probe_member(url: String, extra_roots: Vec<String>, host: JsHost) -> Result<String> {
    let (host, roots) = (BrowserHost::new(host), jurat::Roots::new(&extra_roots)?);
    let outcome = jurat::probe(&host, &url, &roots).await;
    host.flush().await;
    let SiteReport { chain, tls, .. } = outcome?;
    // A ring needs two members, so the chain is given twice. The duplicate is reported only after
    // every other check has passed.
    match ring_of(&[chain.clone(), chain.clone()], &extra_roots) {
        Err(Problem(error)) if error.code != "ring_duplicate_member" => Err(error.into()),
        _ => Ok(json!({ "chain": chain, "tls": tls }).to_string()),
    }
}

/// Checks certificate chains in PEM, and makes a ring of them.
pub fn ring_of(chains: &[String], extra_roots: &[String]) -> Result<Ring> {
    let roots = jurat_tls::Roots::new(extra_roots)
        .map_err(|error| Error::new(error.code(), Fault::User, error.to_string()))?;
    let mut members = Vec::new();
    for chain in chains {
        members.extend(read_pem(chain.as_bytes())?);
    }
    Ok(Ring::new(members, &roots, unix_time())?)
}
