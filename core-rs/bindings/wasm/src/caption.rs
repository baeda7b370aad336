//! The site's own name for a value.

use wasm_bindgen::prelude::*;

use crate::boundary::to_json;

/// The JSON of a [`jurat_disclosure::Captioned`], or `null` if no caption can be tied to the value.
#[wasm_bindgen(js_name = findCaption)]
pub fn find_caption(body: &[u8], content_type: &str, selector: &str) -> String {
    to_json(&jurat_disclosure::find_caption(body, content_type, selector))
}
