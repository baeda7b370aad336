//! Templates: read, followed, checked against a payload, and derived from one.
#![no_main]

use jurat_attestation::{Payload, RequestTemplate, Template};
use jurat_claims::selectors::Selector;
use jurat_claims::{ClaimSpec, CommitSpec};
use jurat_fuzz::samples::{ATTESTATION, TEMPLATE, segment, variants};
use jurat_fuzz::{assert_printable, plant, seed, texts};

libfuzzer_sys::fuzz_target!(init: plant(seeds), |data: &[u8]| {
    let [input, template, payload] = texts(data);
    let payload = serde_json::from_str::<Payload>(&payload).ok();
    if let Some(derived) = payload.as_ref().and_then(|it| Template::from_attestation(it).ok()) {
        follow(&derived, &input);
    }
    match Template::from_json(&template) {
        Ok(template) => {
            follow(&template, &input);
            if let Some(Err(error)) = payload.map(|payload| template.check(&payload)) {
                assert_printable(&error);
            }
        }
        Err(error) => assert_printable(&error),
    }
});

fn seeds() -> Vec<Vec<u8>> {
    let (templates, payloads) =
        (variants(TEMPLATE, "template"), variants(&segment(ATTESTATION, 1), "payload"));
    let cases = templates.iter().zip(&payloads);
    cases
        .flat_map(|(it, payload)| [seed(&[], &["7", it]), seed(&[], &["7", it, payload])])
        .collect()
}

fn follow(template: &Template, input: &str) {
    assert_eq!(Template::from_json(&template.to_json()).as_ref(), Ok(template));
    for request in template.requests() {
        for selector in request.reveal().iter().chain(&request.hide()) {
            selector.parse::<Selector>().unwrap();
        }
        request.claim().iter().for_each(|claim| drop(claim.parse::<ClaimSpec>().unwrap()));
        request.commit().iter().for_each(|commit| drop(commit.parse::<CommitSpec>().unwrap()));
        fill(request, input);
    }
}

/// Whatever the user types, the request that is made of it fits the template.
fn fill(request: &RequestTemplate, input: &str) {
    let inputs = request.inputs().into_iter().map(|name| (name, input.to_owned())).collect();
    let (Ok(url), Ok(body)) = (request.url(&inputs), request.body(&inputs)) else { return };
    let body = body.unwrap_or_default();
    assert_eq!(request.fits(request.method(), &url, body.as_bytes()), Ok(()), "{url:?} {body:?}");
}
