//! The route on which the server checks an attestation for its /verify page.

use crate::support::{Folder, World, curl};

const PRESENTATION: &str =
    include_str!("../../../core-rs/attestation/tests/fixtures/presentation.jws");
const STRANGER: &str = include_str!("../../../core-rs/attestation/tests/fixtures/attestation.jws");

#[test]
fn only_this_verifiers_attestations_of_a_bounded_size_get_a_report() {
    let world = World::start("");
    let post = |content: &str| {
        world.folder.write("body", content);
        let body = format!("@{}", world.folder.path("body").display());
        let url = format!("{}/verify/report", world.verifier.url);
        curl(&url, &["-H", "Expect:", "--data-binary", &body])
    };
    world.prove("--mode proxy -o proof.jwt").ok();
    let token = world.folder.read("proof.jwt");
    let report = post(&token).expect(200);
    assert_eq!(report["title"], "Valid attestation");
    assert!(report["warnings"].to_string().contains("could have forged all of this"));

    post(&token.replacen(".ey", ".eY", 1)).refuses(400, "bad_signature");
    post(STRANGER).refuses(400, "unknown_key");
    post(PRESENTATION).refuses(400, "wrong_type");
    post("hello").refuses(400, "malformed");
    post(&"a".repeat((1 << 20) + 1)).refuses(413, "body_too_large");
}

#[test]
fn reports_count_against_the_rate_limit() {
    let folder = Folder::new();
    let verifier = folder.verifier(&[], "--rate-limit 1");
    let post = || curl(&format!("{}/verify/report", verifier.url), &["-d", "hello"]);
    post().refuses(400, "malformed");
    post().refuses(429, "rate_limited");
}
