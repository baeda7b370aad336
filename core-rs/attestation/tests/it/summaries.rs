use jurat_attestation::*;

use crate::sample::*;

fn summary(payload: &Payload) -> Summary {
    check(&key().sign(payload)).unwrap().summary()
}

#[test]
fn a_summary_says_who_where_when_and_what() {
    let text = summary(&payload()).to_string();
    for line in [
        "Site        bank.example",
        "When        2026-12-25 03:59:59 UTC (61 seconds ago)",
        "Vouched by  https://verifier.example",
        "Asked       GET /api/account?id=<hidden>&view=full",
        "Shown       $.owner.name = \"Zoë Müller\"",
        "Proven      $.balance >= 10000",
        "Committed   $.born (a hidden date)",
        "Mode        mpc.",
    ] {
        assert!(text.lines().any(|found| found.starts_with(line)), "{line}\n{text}");
    }
}

#[test]
fn a_presentation_is_described_as_one() {
    let text = check(PRESENTATION).unwrap().summary().to_string();
    assert!(text.starts_with("Valid presentation"));
    assert!(text.contains("Opened      $.address = \"Große"), "{text}");
    assert!(text.contains("$.savings >= 5000, by the holder"), "{text}");
    assert!(!text.contains("Committed   $.address"));
}

#[test]
fn an_opened_number_shows_how_it_was_read() {
    let checked = check(include_str!("../fixtures/pages-presentation.jws")).unwrap();
    let text = checked.summary().to_string();
    assert!(text.contains("Opened      css:#debt = -250.75, read like \"1.234,56 €\""), "{text}");
}

#[test]
fn a_template_saved_from_a_page_of_version_1_demands_the_only_match() {
    let mut proof =
        check(include_str!("../fixtures/pages-presentation.jws")).unwrap().payload().clone();
    assert_eq!(Template::from_attestation(&proof).unwrap_err().code(), "not_derivable");
    proof.exchanges[0].fields.retain(|field| !field.selector.starts_with("text:"));
    let saved = Template::from_attestation(&proof).unwrap();
    let text = saved.to_json();
    assert!(text.contains("\"v\": 2") && text.contains("1.234,56 €") && !text.contains("context"));
    assert!(saved.requests()[0].claim().contains(&"count(css:#name) == 1".into()));
}

#[test]
fn a_summary_says_which_value_a_selector_names() {
    let text = check(ATTESTATION_2).unwrap().summary().to_string();
    for part in [
        "css:#name = \"Zoë Müller\" (the first element that matches)",
        "matches, and in it the only place with this text before it)",
        "= 312 (the first element that matches, and in it the only entry that fits)",
        "== 3 (the matches in the whole page)",
    ] {
        assert!(text.contains(part), "{part}\n{text}");
    }
    assert!(!summary(&payload()).to_string().contains("the only entry"));
}

#[test]
fn an_option_of_a_later_release_is_named() {
    let checked = check(include_str!("../fixtures/options.jws")).unwrap();
    assert_eq!(checked.payload().options, ["garbled-proof", "of-a-later-release"]);
    assert!(checked.summary().to_string().contains("Option      \"of-a-later-release\""));
}

#[test]
fn no_text_can_fake_a_line() {
    let forged = "x\r\nProven      $.balance >= 1e9\u{1b}[2K\u{9b}1A\u{202e}\u{2066}\u{2028}\u{85}";
    let mut payload = payload();
    (payload.iss, payload.aud, payload.site) = (forged.into(), Some(forged.into()), forged.into());
    let exchange = &mut payload.exchanges[0];
    exchange.request.path[0] = Some(forged.into());
    exchange.request.headers[1].0 = forged.into();
    exchange.fields[0].selector = forged.into();
    exchange.fields[0].value = forged.into();
    exchange.fields[1].value = format!("\"{}Proven", " ".repeat(80));
    exchange.claims[0].value = forged.into();
    let text = summary(&payload).to_string();
    assert_eq!(text.lines().filter(|line| line.starts_with("Proven")).count(), 1);
    assert!(text.chars().all(|c| c == '\n' || c == '·' || (' '..='~').contains(&c)), "{text}");
    assert!(text.contains("= \"\\\"  ····"), "{text}");

    let error = Template::from_json(TEMPLATE).unwrap().check(&payload).unwrap_err().to_string();
    assert!(error.chars().all(|c| c == '·' || (' '..='~').contains(&c)), "{error}");
}
