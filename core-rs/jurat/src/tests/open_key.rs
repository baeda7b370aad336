//! A response with no hidden byte is proven by opening the site's key.

use jurat_mpc::zk::ProofBits;
use jurat_testkit::{Script, Version};

use super::scene::*;
use super::trial::{MODES, Outcome, Trial};
use crate::Mode;

fn page() -> String {
    format!(r#"{{"notes":"{}"}}"#, "x".repeat(40_000))
}

/// The bytes of the proof itself.
fn proof_len(outcome: &Outcome) -> usize {
    outcome
        .prover_sent
        .iter()
        .filter(|(name, _)| *name == "ProofBits")
        .map(|(_, bytes)| bytes.len())
        .sum()
}

fn site(version: Version) -> jurat_testkit::Site {
    let response = format!(
        "HTTP/1.1 200 OK\r\nSet-Cookie: a=b\r\nContent-Length: {}\r\n\r\n{}",
        page().len(),
        page()
    );
    scripted(version, Script::reply(response.as_bytes()))
}

#[test]
fn the_key_is_opened_only_if_no_byte_is_hidden() {
    for (version, mode) in in_both_versions(MODES) {
        let site = site(version);
        let trial = || Trial::get(site.url("/")).mode(mode).reveal("body");
        let whole = trial().reveal("header:*").run();
        assert_eq!(whole.values(), [page()]);
        // An AES block takes 133 bytes of proof.
        assert!(proof_len(&whole) < 100_000);
        if mode == Mode::Proxy {
            assert!(proof_len(&trial().run()) > 133 * 40_000 / 16);
        }
    }
}

#[test]
fn s5_a_false_opened_key_is_refused() {
    let site = site(Version::Tls13);
    let trial = || Trial::get(site.url("/")).mode(Mode::Proxy).reveal("body").reveal("header:*");
    let batches = trial().run().prover_sent.iter().filter(|(name, _)| *name == "ProofBits").count();
    let mut seen = 0;
    // Nothing in the request is hidden, so the key and the IV are the proof's last bits.
    let outcome = trial()
        .prover_edits(move |batch: &mut ProofBits| {
            seen += 1;
            let end = batch.bits.len();
            batch.bits[end - 20] ^= u8::from(seen == batches);
        })
        .run();
    assert!(outcome.verifier_error().message.contains("the site's opened key"));
}
