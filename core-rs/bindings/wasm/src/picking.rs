//! What the extension asks while it looks for the source of a clicked value.

use jurat::{Error, Fault};
use jurat_claims::Value;
use jurat_claims::selectors::Selector;
use jurat_markup::{Page, Target};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::boundary::{Problem, Result, from_json, to_json};

/// Every number, date and instant that a claim could read in a text, each with its format.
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

/// A selector in the one spelling that an attestation has. Throws if it is none.
#[wasm_bindgen]
pub fn spell(selector: &str) -> Result<String> {
    let parsed = selector.parse::<Selector>();
    Ok(parsed
        .map_err(|error| Error::new(error.code(), Fault::User, error.to_string()))?
        .to_string())
}

/// The elements of a page. Throws if no proof can read its charset.
#[wasm_bindgen]
pub fn outline(body: &[u8], content_type: &str) -> Result<String> {
    Ok(to_json(&page(body, content_type)?.outline()))
}

/// For each of the targets a selector with its value, or the problem that keeps it from being proven.
#[wasm_bindgen]
pub fn suggest(body: &[u8], content_type: &str, targets: &str) -> Result<String> {
    let (page, targets) = (page(body, content_type)?, from_json::<Vec<Target>>(targets)?);
    let suggestions = targets.iter().map(|target| match page.suggest(target) {
        Ok(found) => json!({ "selector": found.selector.to_string(), "value": found.value }),
        Err(error) => json!({ "problem": Problem::from(error).0 }),
    });
    Ok(to_json(&Vec::from_iter(suggestions)))
}

fn page<'a>(body: &'a [u8], content_type: &str) -> Result<Page<'a>> {
    Ok(Page::new(body, Some(content_type)).map_err(jurat_content::Error::from)?)
}
