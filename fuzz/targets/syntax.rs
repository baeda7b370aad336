//! Selectors and their CSS, as users type them and as a prover may send them.
#![no_main]

use jurat_claims::selectors::{Locator, Selector};
use jurat_fuzz::samples::*;
use jurat_fuzz::{plant, reprinted};
use jurat_markup::validate_css;

libfuzzer_sys::fuzz_target!(init: plant(seeds), |text: &str| {
    // A selector is sent to the verifier, and signed, as the text that is printed of it.
    match reprinted(text) {
        Some(Selector::Value(Locator { element: Some(element), .. })) => css(&element.css),
        Some(Selector::Count(counted)) => css(&counted),
        _ => {}
    }
});

fn seeds() -> Vec<Vec<u8>> {
    let of_json = [JSON_SELECTORS, SEARCHES];
    let others = [PAGE_SELECTORS, TRICKY_SELECTORS, OTHER_SELECTORS, REQUEST_SELECTORS];
    [of_json.concat(), others.concat()].concat().into_iter().map(Vec::from).collect()
}

/// What is attested as CSS is CSS to Servo's parser too. Only Jurat takes a `:has` inside another.
fn css(text: &str) {
    if validate_css(text).is_ok() && text.to_ascii_lowercase().matches(":has(").count() < 2 {
        scraper::Selector::parse(text).expect(text);
    }
}
