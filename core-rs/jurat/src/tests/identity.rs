//! Pseudonyms and ties, on whole proofs: rules S20, S21 and P10 to P12.

use jurat_attestation::Payload;
use jurat_primitives::Block;
use jurat_testkit::{Script, Site, Version};
use jurat_tls::Secret;

use super::scene::*;
use super::trial::{MODES, Trial};
use crate::messages::Hello;
use crate::records::Decrypted;
use crate::{Mode, Request};

const LENDER: &str = "https://lender.example";
const ME: &str = r#"{"id":"u-471108","twin":"u-471108"}"#;

type Key = Option<&'static [u8; 32]>;

fn site(body: &'static str) -> Site {
    scripted(Version::Tls13, Script::serve(move |_| json(body)))
}

fn named(url: String, selector: &str) -> Trial {
    visit(url, Version::Tls13, Mode::Proxy).with(|trial| {
        trial.job.audience = Some(LENDER.into());
        trial.job.plan.selections[0].pseudonyms.push(selector.into());
    })
}

fn pseudonym(trial: Trial) -> String {
    trial.run().payload().exchanges[0].pseudonyms[0].value.clone()
}

fn me_and_account(site: &Site, id: &str, mode: Mode) -> Trial {
    let urls = [site.url("/me"), site.url(&format!("/accounts/{id}"))];
    Trial::of(urls.map(Request::get).into()).mode(mode).with(|trial| {
        trial.job.plan.selections[0].ties.push("user=$.id".into());
        trial.job.plan.selections[1].ties.push("user=request:path:1".into());
    })
}

/// Recipients keep pseudonyms, so this value must never change.
#[test]
fn s20_a_pseudonym_is_the_same_in_every_mode_and_release() {
    let site = site(ME);
    let trials = MODES.map(|mode| named(site.url("/me"), "$['id']").mode(mode));
    let garbled = named(site.url("/me?fresh=1"), "$.id").garbled();
    for (seed, trial) in (0..).zip(trials.into_iter().chain([garbled])) {
        let outcome = trial.with(|trial| trial.seed = [seed; 32]).run();
        let attested = &outcome.payload().exchanges[0].pseudonyms[0];
        assert_eq!(
            (&*attested.selector, &*attested.value),
            ("$.id", "vNOZzMeaWqSQXcYVZE8x1cl8GWpGGPPyZHnX5N0yWeM")
        );
        assert!(!outcome.uploaded_part_of("u-471108"));
    }
}

#[test]
fn p10_a_pseudonym_differs_with_the_key_the_audience_the_place_and_the_value() {
    let (site, other) = (site(ME), site(r#"{"id":"u-471109"}"#));
    let usual = || named(site.url("/me"), "$.id");
    let all = [
        usual(),
        usual().cheat("verifier's pseudonym key", |key: &mut Key| *key = Some(&[8; 32])),
        usual().with(|trial| trial.job.audience = Some("https://other.example".into())),
        usual().with(|trial| trial.job.plan.requests[0].method = "POST".into()),
        named(site.url("/you"), "$.id"),
        named(site.url("/me"), "$.twin"),
        named(other.url("/me"), "$.id"),
    ];
    assert_eq!(std::collections::BTreeSet::from(all.map(pseudonym)).len(), 7);
}

#[test]
fn s20_a_prover_cannot_open_another_digest_to_get_a_second_pseudonym() {
    named(site(ME).url("/me"), "$.id")
        .cheat_in("Proving", "an identifier's digest", |wires: &mut Vec<Block>| wires.reverse())
        .shameless()
        .run()
        .assert_prover_failed("the digest of a pseudonym or a tie");
}

#[test]
fn p11_a_pseudonym_needs_an_audience_and_a_verifier_with_a_key() {
    let site = site(ME);
    let usual = || named(site.url("/me"), "$.id");
    let outcome = usual().with(|trial| trial.job.audience = None).run();
    assert!(outcome.prover_error().code == "audience_needed" && outcome.verifier.is_empty());
    let unnamed = usual().prover_edits(|hello: &mut Hello| hello.audience = None).run();
    unnamed.assert_verifier_refused("audience_needed");
    let keyless = usual().cheat("verifier's pseudonym key", |key: &mut Key| *key = None).run();
    keyless.assert_verifier_refused("pseudonyms_unsupported");
}

#[test]
fn p12_a_tie_shows_nothing_of_its_value_and_links_no_proofs() {
    let (site, mut digests) = (site(ME), std::collections::BTreeSet::new());
    let trials = MODES.map(|mode| me_and_account(&site, "u-471108", mode));
    for (seed, trial) in (0..).zip(trials) {
        let outcome = trial.with(|trial| trial.seed = [seed; 32]).run();
        let exchanges = outcome.payload().exchanges;
        assert_eq!(exchanges[1].request.path, [Some("accounts".into()), None]);
        assert_eq!(exchanges[0].ties[0].digest, exchanges[1].ties[0].digest);
        assert!(!outcome.uploaded_part_of("u-471108"));
        assert!(digests.insert(exchanges[0].ties[0].digest.clone()));
    }
}

#[test]
fn s21_a_prover_that_asks_for_another_account_is_refused() {
    let site = site(ME);
    me_and_account(&site, "u-999999", Mode::Proxy).run().assert_prover_refused("false_tie");
    me_and_account(&site, "u-999999", Mode::Mpc)
        .cheat("prover's reading", |read: &mut Decrypted| {
            replace(&mut read.data, "471108", "999999")
        })
        .shameless()
        .run()
        .assert_prover_failed("the equality of tied values");
    me_and_account(&site, "u-471108", Mode::Proxy)
        .cheat("prover's sealed requests", |text: &mut Secret| replace(text, "471108", "999999"))
        .shameless()
        .run()
        .assert_prover_failed("the equality of tied values");
}

#[test]
fn the_prover_refuses_a_token_with_another_digest_or_a_malformed_pseudonym() {
    let site = site(ME);
    me_and_account(&site, "u-471108", Mode::Proxy)
        .cheat("verifier's payload", |it: &mut Payload| it.exchanges[0].ties[0].digest.clear())
        .run()
        .assert_verifier_failed("what its attestation says");
    named(site.url("/me"), "$.id")
        .cheat("verifier's payload", |it: &mut Payload| it.exchanges[0].pseudonyms[0].value.clear())
        .run()
        .assert_verifier_failed("what its attestation says");
}
