//! Reads, repeats and presents the finished proofs in the extension's history.

use jurat::{Error, Fault, Job};
use jurat_attestation::{Openings, Template, sentences, unverified_payload, unverified_statements};
use rand_core::UnwrapErr;
use wasm_bindgen::prelude::*;

use crate::boundary::{Result, from_json, to_json};
use crate::host::unix_time;

/// Throws unless an attestation is well formed. The signature is not checked.
#[wasm_bindgen(js_name = checkWellFormed)]
pub fn check_well_formed(attestation: &str) -> Result<()> {
    unverified_payload(attestation)?;
    Ok(())
}

/// The sentences that a reader of an attestation or a presentation is shown. The verifier's signature
/// is not checked.
#[wasm_bindgen(js_name = readSentences)]
pub fn read_sentences(token: &str) -> Result<String> {
    let mut all = Vec::new();
    for payload in unverified_statements(token)? {
        all.extend(payload.exchanges.iter().flat_map(|exchange| sentences(&payload, exchange)));
    }
    Ok(to_json(&all))
}

/// Throws unless these openings hold the key that the attestation names.
#[wasm_bindgen(js_name = checkOpenings)]
pub fn check_openings(attestation: &str, openings: &str) -> Result<()> {
    if unverified_payload(attestation)?.cnf == Some(Openings::from_json(openings)?.confirmation()) {
        return Ok(());
    }
    let message = "The file pairs a proof with the openings of another. Use another backup.";
    Err(Error::new("invalid_openings", Fault::User, message).into())
}

/// Makes the template that asks for the same proof again.
#[wasm_bindgen(js_name = templateFrom)]
pub fn template_from(attestation: &str) -> Result<String> {
    Ok(Template::from_attestation(&unverified_payload(attestation)?)?.to_json())
}

/// Makes the template for "Prove again", with the mode and the route of `job`. No relying party checks
/// the new proof against it, so it does not demand that all requests have the same credentials.
#[wasm_bindgen(js_name = templateToRepeat)]
pub fn template_to_repeat(attestation: &str, job: &str) -> Result<String> {
    let (mut payload, job) = (unverified_payload(attestation)?, from_json::<Job>(job)?);
    (payload.mode, payload.route) = (job.mode, job.route);
    // A proof of version 1 would count as one whose credentials were the same.
    (payload.v, payload.same_credentials) = (payload.v.max(2), false);
    Ok(Template::from_attestation(&payload)?.to_json())
}

/// Makes a presentation: it opens committed values, or proves claims about them, for one audience.
#[wasm_bindgen]
pub fn present(
    attestation: &str,
    openings: &str,
    opens: Vec<String>,
    claims: Vec<String>,
    audience: &str,
    nonce: &str,
) -> Result<String> {
    let openings = Openings::from_json(openings)?;
    let now = unix_time();
    let rng = &mut UnwrapErr(getrandom::SysRng);
    Ok(jurat_attestation::present(
        attestation,
        &openings,
        &opens,
        &claims,
        audience,
        nonce,
        now,
        rng,
    )?)
}
