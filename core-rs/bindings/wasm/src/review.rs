//! Previews what a proof would disclose, for the review that the user approves.

use js_sys::Uint8Array;
use jurat::{Plan, Transfer};
use jurat_content::encode_requests;
use jurat_disclosure::{Preview, PreviewResponse};
use jurat_ring::Ring;
use jurat_tls::Cipher;
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::boundary::{Result, from_json, job_of};
use crate::host::unix_time;
use crate::ring::ring_of;
use crate::template::part_for;

/// Previews a job whose requests go to one host, as if the site answered with these heads and bodies.
/// Returns what the verifier would learn, the credentials in which the requests differ, and the cost.
#[wasm_bindgen]
pub fn preview(
    job: &str,
    template: Option<String>,
    heads: &str,
    bodies: Vec<Uint8Array>,
) -> Result<String> {
    let mut job = job_of(job, template)?;
    job.template = job.template.take().map(|whole| part_for(whole, &job.plan.requests));
    let mut responses: Vec<PreviewResponse> = from_json(heads)?;
    for (response, body) in responses.iter_mut().zip(bodies) {
        response.body = body.to_vec();
    }
    let ring = (!job.hide_among.is_empty()).then(|| ring_of(&job.hide_among, &job.extra_roots));
    let ring = ring.transpose()?;
    job.plan.settle(job.template.as_ref(), ring.is_some(), unix_time())?;
    let Plan { requests, selections, .. } = &job.plan;
    let width = ring.as_ref().map(Ring::host_width);
    let mut preview = jurat_disclosure::preview(requests, &responses, selections, width)?;
    let names: Vec<String> = ring.iter().flat_map(Ring::names).map(String::from).collect();
    preview.unasked = job.unasked(&preview, &encode_requests(requests)?.site, &names);
    let request_bytes = preview.exposure.iter().map(|exposure| exposure.request_len).sum();
    let engine = job.engine.unwrap_or_default();
    let session = Transfer::estimate(job.profile.as_ref(), job.mode, engine, request_bytes);
    let ring_gates = ring.map_or(0, |ring| ring.and_gates(Cipher::Aes128, requests.len()));
    let (session, reading) =
        (session + Transfer::of_gates(ring_gates as u64), Transfer::of_reading(preview.cost));
    let described = json!({
        "disclosed": preview,
        "differingCredentials": job.plan.differing_credentials(),
        "transfer": session + reading,
        "readingUpload": reading.up,
        "seconds": session.seconds_in_a_browser(reading),
    });
    Ok(described.to_string())
}

/// Throws if a preview shows text that nobody asked for. It is for a proof that had no review.
#[wasm_bindgen(js_name = refuseUnasked)]
pub fn refuse_unasked(actual: &str) -> Result<()> {
    Ok(jurat::refuse_unasked(&from_json::<Preview>(actual)?.unasked)?)
}

/// Whether `actual` discloses nothing beyond `approved`, so that the user need not be asked again.
#[wasm_bindgen]
pub fn covers(approved: &str, actual: &str) -> Result<bool> {
    Ok(from_json::<Preview>(approved)?.covers(&from_json(actual)?))
}
