//! The rules of proofs that the extension needs to find a clicked value in the site's responses.

use jurat::{Error, Fault};
use jurat_claims::Value;
use jurat_claims::selectors::Selector;
use jurat_markup::{Page, Target};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::boundary::{Problem, Result, from_json, to_json};

/// Lists every number, date and instant that a claim could read in a text, each with its format.
#[wasm_bindgen]
pub fn readings(text: &str) -> String {
    let readings = jurat_claims::readings(text).into_iter().map(|reading| {
        let kind = match reading.value {
            Value::Number(_) => "number",
            Value::Date(_) => "date",
            _ => "instant",
        };
        json!({ "type": kind, "format": reading.format, "value": reading.value.to_string() })
    });
    to_json(&Vec::from_iter(readings))
}

/// Rewrites a selector in the spelling that attestations use. Throws if the text is not a selector.
#[wasm_bindgen(js_name = canonicalSelector)]
pub fn canonical_selector(selector: &str) -> Result<String> {
    let parsed = selector.parse::<Selector>();
    Ok(parsed
        .map_err(|error| Error::new(error.code(), Fault::User, error.to_string()))?
        .to_string())
}

/// Lists the elements of a page. Throws if no proof can read its charset.
#[wasm_bindgen]
pub fn outline(body: &[u8], content_type: &str) -> Result<String> {
    Ok(to_json(&page(body, content_type)?.outline()))
}

/// Suggests a selector for each [`Target`] in a page. Each answer has the selector and its value, or
/// the error that keeps the target from being proven.
#[wasm_bindgen]
pub fn suggest(body: &[u8], content_type: &str, targets: &str) -> Result<String> {
    let (page, targets) = (page(body, content_type)?, from_json::<Vec<Target>>(targets)?);
    let suggestions = targets.iter().map(|target| match page.suggest(target) {
        Ok(found) => json!({ "selector": found.selector.to_string(), "value": found.value }),
        Err(error) => json!({ "problem": Problem::from(error).0 }),
    });
    Ok(to_json(&Vec::from_iter(suggestions)))
}

/// Finds the site's own name for the value that a selector names. Returns the JSON of a
/// [`jurat_disclosure::Captioned`], or `null` if no caption can be tied to the value.
#[wasm_bindgen(js_name = findCaption)]
pub fn find_caption(body: &[u8], content_type: &str, selector: &str) -> String {
    to_json(&jurat_disclosure::find_caption(body, content_type, selector))
}

/// The prefix that a proof skips before JSON, such as `)]}'`. Empty if the text starts with none.
#[wasm_bindgen(js_name = jsonGuard)]
pub fn json_guard(text: &str) -> String {
    text[..jurat_content::json::prefix_len(text.as_bytes())].into()
}

/// Whether a proof reads a body of this type as one JSON value on each line.
#[wasm_bindgen(js_name = isJsonLines)]
pub fn is_json_lines(content_type: &str) -> bool {
    jurat_content::MediaType::new(content_type).is_json_lines()
}

fn page<'a>(body: &'a [u8], content_type: &str) -> Result<Page<'a>> {
    Ok(Page::new(body, Some(content_type)).map_err(jurat_content::Error::from)?)
}
