//! The sites among which the user's own is hidden.

use jurat::{Error, Fault, SiteReport};
use jurat_ring::{Ring, read_pem};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::boundary::{Problem, Result};
use crate::host::{BrowserHost, JsHost};

/// A site's certificates and what it speaks, found out through the host's own connections.
/// It fails unless a ring can hold them.
#[wasm_bindgen(js_name = probeMember)]
pub async fn probe_member(url: String, extra_roots: Vec<String>, host: JsHost) -> Result<String> {
    let (host, roots) = (BrowserHost::new(host), jurat::Roots::new(&extra_roots)?);
    let outcome = jurat::probe(&host, &url, &roots, 0).await;
    host.flush().await;
    let SiteReport { chain, profile, tls, .. } = outcome?;
    // A ring has at least two members, and objects to a repeated one only if that is fit.
    match ring_of(&[chain.clone(), chain.clone()], &extra_roots) {
        Err(Problem(error)) if error.code != "ring_duplicate_member" => Err(error.into()),
        _ => Ok(json!({ "chain": chain, "profile": profile, "tls": tls }).to_string()),
    }
}

pub fn ring_of(chains: &[String], extra_roots: &[String]) -> Result<Ring> {
    let roots = jurat_tls::Roots::new(extra_roots)
        .map_err(|error| Error::new(error.code(), Fault::User, error.to_string()))?;
    let mut members = Vec::new();
    for chain in chains {
        members.extend(read_pem(chain.as_bytes())?);
    }
    Ok(Ring::new(members, &roots, (js_sys::Date::now() / 1000.0) as u64)?)
}
