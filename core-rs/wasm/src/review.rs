//! Finds values, and says what a proof of them would disclose.

use js_sys::Uint8Array;
use jurat::Uploads;
use jurat_content::Request;
use jurat_disclosure::{PreviewResponse, Selection};
use jurat_markup::Target;
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::boundary::{Result, from_json};

#[derive(serde::Deserialize)]
struct Plan {
    requests: Vec<Request>,
    selections: Vec<Selection>,
}

/// Selectors for text that a page shows, best first.
#[wasm_bindgen(js_name = findText)]
pub fn find_text(body: &[u8], content_type: &str, text: &str) -> Vec<String> {
    jurat_markup::find_value(body, Some(content_type), text).iter().map(Target::to_string).collect()
}

/// What the verifier would learn if the site answered with these heads and bodies, and the cost.
#[wasm_bindgen]
pub fn preview(plan: &str, heads: &str, bodies: Vec<Uint8Array>) -> Result<String> {
    let plan: Plan = from_json(plan)?;
    let mut responses: Vec<PreviewResponse> = from_json(heads)?;
    for (response, body) in responses.iter_mut().zip(bodies) {
        response.body = body.to_vec();
    }
    let preview = jurat_disclosure::preview(&plan.requests, &responses, &plan.selections)?;
    let request_bytes = preview.exposure.iter().map(|exposure| exposure.request_len).sum();
    let uploads = Uploads::estimate(None, request_bytes);
    let described =
        json!({ "exchanges": preview.exchanges, "exposure": preview.exposure, "uploads": uploads });
    Ok(described.to_string())
}
