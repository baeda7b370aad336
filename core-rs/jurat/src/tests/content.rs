//! Fields, claims and commitments, from the site's bytes to what a reader gets.

use jurat_attestation::{Openings, present};
use jurat_primitives::Prg;
use jurat_testkit::{Script, http_response};

use super::account::*;
use super::trial::{Outcome, Trial};
use crate::Mode;

fn run(response: Vec<u8>, choose: impl FnOnce(Trial) -> Trial) -> Outcome {
    let site = replying(response);
    choose(Trial::get(site.url("/")).mode(Mode::Proxy)).run()
}

fn shown(response: Vec<u8>, selectors: &[&str]) -> Vec<String> {
    run(response, |trial| selectors.iter().fold(trial, |trial, selector| trial.reveal(selector)))
        .values()
}

#[test]
fn a_field_is_exactly_its_text_in_any_script() {
    let body = "\u{feff}{\"before\":\"é 日本 🎉 \\u00e9\",\"name\":\"\\u005Ao\\u00eb 東京 \\ud83c\\udf89\"}";
    assert_eq!(shown(json(body), &["$.name"]), ["Zoë 東京 🎉"]);
    let latin = b"<p>Gr\xfc\xdfe</p><b id=name>Zo\xeb &amp; S&ouml;hne &#8364;</b>";
    let response = http_response("text/html; charset=iso-8859-1", latin);
    assert_eq!(shown(response, &["css:#name"]), ["Zoë & Söhne €"]);
}

#[test]
fn arrays_empty_values_odd_keys_and_a_guard_prefix_give_the_right_value() {
    let body = r#")]}'
    {
      "list" : [ 1, [2, 3], { "id": 4 } ],
      "empty": "", "none": null, "nothing": [],
      "a.b": 5, "say \"hi\"": 6,
      "accounts": [{"currency": "USD", "balance": 7}, {"balance": 8, "currency": "EUR"}]
    }"#;
    let cases = [
        ("$.list[2].id", "4"),
        ("$.empty", ""),
        ("$.none", "null"),
        ("$.nothing", "[]"),
        ("$['a.b']", "5"),
        (r#"$['say "hi"']"#, "6"),
        ("$.accounts[?@.currency=='EUR'].balance", "8"),
    ];
    assert_eq!(shown(json(body), &cases.map(|case| case.0)), cases.map(|case| case.1));
}

#[test]
fn a_decoy_is_never_taken_for_the_field() {
    let decoys = r#""memo":"\",\"balance\":999999,\"","old":{"balance":888888}"#;
    let body = format!(r#"{{{decoys},"balance":5}}"#);
    assert_eq!(shown(json(&body), &["$.balance"]), ["5"]);
    run(json(&body), |trial| trial.claim("$.balance > 1000")).fails_with("false_claim");
    run(json(&format!("{{{decoys}}}")), |trial| trial.reveal("$.balance")).fails_with("no_match");
}

const NUMBERS: &str = r#"{"a":9999.99,"b":10000,"c":10000.01,"d":-20000,"e":1e5,
    "f":9007199254740993,"g":"10,000.00","h":"10.000,00 €","i":"10.000"}"#;

#[test]
fn numbers_compare_exactly() {
    let claims = [
        "$.a < 10000",
        "$.b == 10000",
        "$.c > 10000",
        "$.d < 10000",
        "$.e == 100000",
        "$.f > 9007199254740992",
        "$.g == 10000",
        "$.h == 10000",
    ];
    let outcome = run(json(NUMBERS), |trial| claims.into_iter().fold(trial, Trial::claim));
    let proven = &outcome.payload().exchanges[0].claims;
    assert_eq!(proven.len(), claims.len());
    assert_eq!(proven[7].format.as_deref(), Some("1.234,56 €"));
}

#[test]
fn a_false_or_ambiguous_claim_is_told_to_the_user_alone() {
    for (claim, code) in [("$.a >= 10000", "false_claim"), ("$.i >= 10000", "ambiguous_number")] {
        let outcome = run(json(NUMBERS), |trial| trial.claim(claim));
        assert!(outcome.fails_with(code).contains(&claim[..3]));
        assert_eq!(outcome.verifier_error().code, "prover_gave_up");
    }
}

#[test]
fn every_mode_shows_claims_and_commits_to_html_and_text_and_the_holder_presents_it() {
    let page = r#"<!doctype html><h1 id="owner">Zo&euml; Müller</h1><p>Customer since 2011.</p>
        <table><tr><td class="balance">$12,345.67<td id="born">1990-04-01</table>
        <p>Salary: 4.200,00 EUR a month</p><script id="data">{"tier":"gold"}</script>"#;
    for (mode, version) in every_mode() {
        let site =
            scripted(version, Script::reply(http_response("text/html; charset=utf-8", page)));
        let outcome = Trial::get(site.url("/"))
            .mode(mode)
            .reveal("css:#owner")
            .reveal("text:Customer since {}.")
            .reveal("css:script#data $.tier")
            .claim("css:.balance >= 10000")
            .claim("text:Salary: {} EUR > 4000")
            .commit("css:.balance")
            .commit("css:#born")
            .run();
        assert_eq!(outcome.values(), [NAME, "2011", "gold"]);
        assert!(!outcome.uploaded_part_of("12,345.67 1990-04-01 4.200,00"));
        let (proven, payload) = (outcome.proven(), outcome.payload());
        assert_eq!(payload.exchanges[0].claims[0].format.as_deref(), Some("$1,234.56"));

        let openings = Openings::from_json(proven.openings.as_ref().unwrap()).unwrap();
        let show = |claim: &str| {
            let (opens, claims) = (["css:#born".into()], [claim.into()]);
            let (token, rng) = (&proven.attestation, &mut Prg::new([1; 32]));
            present(token, &openings, &opens, &claims, "lender", "n1", payload.iat, rng)
        };
        let presented = outcome.read(&show("css:.balance > 12345").unwrap()).exchanges.remove(0);
        assert_eq!(presented.fields.last().unwrap().value, "1990-04-01");
        assert_eq!(presented.claims.last().unwrap().value, "12345");
        assert_eq!(show("css:.balance > 12346").unwrap_err().code(), "false_claim");
    }
}
