//! Selectors and their CSS, as users type them and as a prover may send them.
#![no_main]

use jurat_fuzz::samples::*;
use jurat_fuzz::{plant, reprinted};
use jurat_markup::validate_css;
use jurat_selectors::{Locator, Selector};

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

/// What is attested as CSS is CSS to Servo's parser too.
fn css(text: &str) {
    let Ok(guesses) = validate_css(text) else { return };
    assert!(guesses.iter().all(|guess| text.contains(guess)), "{text:?} has {guesses:?}");
    if let Err(error) = scraper::Selector::parse(text) {
        panic!("{text:?} is accepted, and Servo finds {error:?}");
    }
}
