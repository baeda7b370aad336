//! The second proof system, on whole proofs.

use jurat_testkit::{Script, Version};
use jurat_tls::Secret;

use super::scene::*;
use super::trial::{MODES, Trial};
use crate::Mode;
use crate::messages::Hello;

#[test]
fn it_attests_the_same_fields_claims_and_commitments_in_every_mode() {
    for (version, mode) in
        MODES.map(|mode| (Version::Tls13, mode)).into_iter().chain([(Version::Tls12, Mode::Proxy)])
    {
        let site = bank(version);
        let trial =
            || visit(site.url("/"), version, mode).reveal("$.limit").claim("$.balance >= 999");
        let (usual, garbled) =
            (trial().run().payload(), trial().commit("$.balance").garbled().run());
        let payload = garbled.payload();
        let [usual, own] = [&usual.exchanges[0], &payload.exchanges[0]];
        assert_eq!((&own.fields, &own.claims), (&usual.fields, &usual.claims));
        assert_eq!(payload.options, ["garbled-proof"]);
        assert!(garbled.proven().openings.is_some() && !own.commitments[0].points.is_empty());
    }
}

#[test]
fn s8_a_false_statement_is_refused() {
    let site = bank(Version::Tls13);
    let outcome = ask(&site, Version::Tls13, Mode::Proxy)
        .garbled()
        .cheat("prover's sealed requests", |text: &mut Secret| {
            replace(text, COOKIE, "a\r\nX-User: admin")
        })
        .shameless()
        .run();
    outcome.assert_prover_failed("a hidden header of the request");
}

/// The prover's messages and its error are the same whether or not its bits use the spoilt row.
#[test]
fn p5_a_spoilt_row_is_caught_before_the_opening_whatever_the_hidden_bits() {
    let views = [POOR, RICH].map(|body| {
        let site = scripted(Version::Tls13, Script::reply(json(body)));
        let trial: Trial = visit(site.url("/"), Version::Tls13, Mode::Proxy).claim("$.balance > 5");
        let outcome =
            trial.garbled().verifier_tampers(nth("GarbledRows", 1, |rows| rows[100] ^= 4)).run();
        outcome.assert_prover_refused("verifier_cheated");
        assert_eq!(count(&outcome.prover_sent, "OutputOpening"), 0);
        let mut sent: Vec<_> =
            outcome.prover_sent.iter().map(|(name, bytes)| (*name, bytes.len())).collect();
        // How the lanes take turns depends on when the site answers.
        sent.sort_by_key(|(name, _)| *name);
        (outcome.prover_error().clone(), sent)
    });
    assert_eq!(views[0], views[1]);
}

#[test]
fn a_statement_that_would_download_too_much_is_refused_before_it_is_declared() {
    let body = format!(r#"{{"notes":"{}","balance":1}}"#, "x".repeat(800 << 10));
    let site = scripted(Version::Tls13, Script::reply(json(&body)));
    let outcome = ask(&site, Version::Tls13, Mode::Proxy).garbled().run();
    outcome.assert_prover_refused("disclosure_too_large");
    assert_eq!(count(&outcome.prover_sent, "Declared"), 0);
}

#[test]
fn an_option_that_the_verifier_lacks_is_named() {
    let site = bank(Version::Tls13);
    let outcome = ask(&site, Version::Tls13, Mode::Proxy)
        .prover_edits(|hello: &mut Hello| hello.options.unknown = Some("time-travel".into()))
        .run();
    outcome.assert_verifier_refused("option_unknown");
    assert!(outcome.prover_error().message.contains("time-travel"));
}
