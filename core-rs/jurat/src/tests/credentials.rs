//! Several requests of one login, on whole proofs: rule S11.

use jurat_attestation::Payload;
use jurat_testkit::{Script, Site, Version};
use jurat_tls::Secret;

use super::scene::*;
use super::trial::{MODES, Trial};
use crate::{Mode, Request};

fn site() -> Site {
    scripted(Version::Tls13, Script::serve(|_| json(POOR)))
}

fn logged_in_as(site: &Site, users: [&str; 2], mode: Mode) -> Trial {
    let request = |user| Request::get(site.url("/")).header("Cookie", format!("user={user}"));
    Trial::of(users.map(request).into()).mode(mode).reveal("$.balance")
}

#[test]
fn s11_only_the_same_credentials_are_attested_as_such() {
    let site = site();
    for mode in MODES {
        let outcome = logged_in_as(&site, ["annabel", "annabel"], mode).run();
        assert!(outcome.payload().same_credentials && !outcome.uploaded_part_of("annabel"));
    }
    assert!(!logged_in_as(&site, ["ann", "bob"], Mode::Proxy).run().payload().same_credentials);
}

#[test]
fn s11_a_prover_that_sends_another_cookie_than_it_declares_is_refused() {
    for mode in KEYED {
        let site = site();
        let outcome = logged_in_as(&site, ["ann", "ann"], mode)
            .cheat("prover's sealed requests", |text: &mut Secret| replace(text, "=ann", "=bob"))
            .shameless()
            .run();
        assert!(String::from_utf8_lossy(&site.requests()[0]).contains("user=bob"));
        outcome.assert_prover_failed("the equality of the requests' credentials");
    }
}

#[test]
fn the_prover_refuses_a_token_that_says_otherwise_of_the_login_or_the_certificate() {
    let changes: [fn(&mut Payload); 2] = [
        |payload| payload.same_credentials = false,
        |payload| payload.certificate_sha256 = Some("00".repeat(32)),
    ];
    for change in changes {
        logged_in_as(&site(), ["ann", "ann"], Mode::Proxy)
            .cheat("verifier's payload", change)
            .run()
            .assert_verifier_failed("what its attestation says");
    }
}
