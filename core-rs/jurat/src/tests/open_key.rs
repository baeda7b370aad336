//! A response with no hidden byte is proven by opening the site's key.

use jurat_mpc::zk::ProofBits;
use jurat_testkit::{Script, Site, Version};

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

fn response() -> Vec<u8> {
    let head = format!("HTTP/1.1 200 OK\r\nSet-Cookie: a=b\r\nContent-Length: {}", page().len());
    format!("{head}\r\n\r\n{}", page()).into_bytes()
}

fn body_of(site: &Site, mode: Mode) -> Trial {
    Trial::get(site.url("/")).mode(mode).reveal("body")
}

/// An AES block takes 133 bytes of proof.
const BLOCK_BY_BLOCK: usize = 133 * 40_000 / 16;

#[test]
fn a_wholly_shown_response_takes_no_proof_of_its_blocks() {
    for (version, mode) in in_both_versions(MODES) {
        let site = scripted(version, Script::reply(response()));
        let whole = body_of(&site, mode).reveal("header:*").run();
        assert_eq!(whole.values(), [page()]);
        // A prover that reads along may hang up before close_notify has come.
        assert!(mode == Mode::Proxy || proof_len(&whole) < 100_000);
    }
}

#[test]
fn p4_the_key_stays_closed_if_it_could_open_a_hidden_byte() {
    let site = scripted(Version::Tls13, Script::reply(response()));
    assert!(proof_len(&body_of(&site, Mode::Split).run()) > BLOCK_BY_BLOCK);

    // To the prover this looks like a verifier that keeps the site's last records back.
    let site =
        scripted(Version::Tls13, Script::new().read_request().write_records(response(), 16_000));
    assert!(proof_len(&body_of(&site, Mode::Split).reveal("header:*").run()) > BLOCK_BY_BLOCK);
}

#[test]
fn s5_a_false_opened_key_is_refused() {
    let site = scripted(Version::Tls13, Script::reply(response()));
    let trial = || body_of(&site, Mode::Split).reveal("header:*");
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
