//! Finds values, and says what a proof of them would disclose.

use js_sys::Uint8Array;
use jurat::Uploads;
use jurat_content::Request;
use jurat_disclosure::{Preview, PreviewResponse, Selection, preview_hidden};
use jurat_markup::Target;
use jurat_tls::Cipher;
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::boundary::{Result, from_json};
use crate::ring::ring_of;

#[derive(serde::Deserialize)]
struct Plan {
    requests: Vec<Request>,
    selections: Vec<Selection>,
    /// As in [`jurat::Job`].
    #[serde(default)]
    hide_among: Vec<String>,
    #[serde(default)]
    extra_roots: Vec<String>,
}

/// Selectors for text that a page shows, best first.
#[wasm_bindgen(js_name = findText)]
pub fn find_text(body: &[u8], content_type: &str, text: &str) -> Vec<String> {
    jurat_markup::find_value(body, Some(content_type), text).iter().map(Target::to_string).collect()
}

/// What the verifier would learn if the site answered with these heads and bodies, and the cost.
#[wasm_bindgen]
pub fn preview(plan: &str, heads: &str, bodies: Vec<Uint8Array>) -> Result<String> {
    let Plan { requests, selections, hide_among, extra_roots } = from_json(plan)?;
    let mut responses: Vec<PreviewResponse> = from_json(heads)?;
    for (response, body) in responses.iter_mut().zip(bodies) {
        response.body = body.to_vec();
    }
    let ring = (!hide_among.is_empty()).then(|| ring_of(&hide_among, &extra_roots)).transpose()?;
    let preview = match &ring {
        Some(ring) => preview_hidden(&requests, &responses, &selections, ring.host_width())?,
        None => jurat_disclosure::preview(&requests, &responses, &selections)?,
    };
    let request_bytes = preview.exposure.iter().map(|exposure| exposure.request_len).sum();
    let mut uploads = Uploads::estimate(None, request_bytes);
    // The proof sends a bit for each gate.
    uploads.mpc += ring.map_or(0, |ring| ring.and_gates(Cipher::Aes128, requests.len()) as u64 / 8);
    let described =
        json!({ "exchanges": preview.exchanges, "exposure": preview.exposure, "uploads": uploads });
    Ok(described.to_string())
}

/// Whether a user who approved one preview has approved the other too.
#[wasm_bindgen]
pub fn covers(approved: &str, actual: &str) -> Result<bool> {
    Ok(from_json::<Preview>(approved)?.covers(&from_json(actual)?))
}
