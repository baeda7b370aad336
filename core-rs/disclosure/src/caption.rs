//! Finds the caption that a site gives a value, and the selectors that prove it.

use jurat_attestation::Field;
use jurat_claims::selectors::{Locator, Selector};
use jurat_content::Request;
use jurat_markup::Page;
use serde::Serialize;

use crate::{PreviewResponse, Selection, preview};

/// A value with its caption. A reader is told of the caption if both selectors are proven of one response.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Captioned {
    /// The caption's selector, which must be revealed.
    pub selector: String,
    /// The caption as a proof would show it.
    pub text: String,
    /// The same value, spelled so that it ties the two together. It may quote the caption.
    pub value_selector: String,
}

/// The caption of the value at `selector`, if a proof of this body can tie one to it.
pub fn find_caption(body: &[u8], content_type: &str, selector: &str) -> Option<Captioned> {
    let selector: Selector = selector.parse().ok()?;
    let Selector::Value(locator) = &selector else { return None };
    let candidates = match locator.paths.is_empty() {
        true => Page::new(body, Some(content_type)).ok()?.captions(&selector),
        false => locator.naming_members().into_iter().map(|it| [locator.clone(), it]).collect(),
    };
    let headers = vec![("Content-Type".into(), content_type.into())];
    let response = [PreviewResponse { status: 200, headers, body: body.into() }];
    let show = |selectors: &[Locator]| {
        let reveal = selectors.iter().map(ToString::to_string).collect();
        let selection = [Selection { reveal, ..Selection::default() }];
        let shown = preview(&[Request::get("https://site.example/")], &response, &selection);
        Some(shown.ok()?.exchanges.pop()?.fields)
    };
    candidates.first()?;
    let value = show(std::slice::from_ref(locator))?.pop()?.value;
    candidates.into_iter().find_map(|pair| {
        let fields = show(&pair)?;
        let field = |selector: &str| fields.iter().find(|field| field.selector == selector);
        let is_text = |field: &&Field| field.kind == "string";
        let caption = pair[0].caption(&|it| Some(&field(it).filter(is_text)?.value))?;
        let value_selector = pair[0].to_string();
        (field(&value_selector)?.value == value).then(|| Captioned {
            selector: caption.selector,
            text: caption.text.into(),
            value_selector,
        })
    })
}
