//! What a reader is told, and that a prover's choice of selectors and texts cannot bend it.

use jurat_attestation::*;
use jurat_claims::selectors::{CaptionPair, Locator};
use serde_json::{Value, json};

use crate::sample::*;

const WHEN: &str = "25 December 2026";

fn shown(selector: impl ToString, value: &str) -> Value {
    json!({ "selector": selector.to_string(), "type": "string", "value": value })
}

fn at_least(selector: impl ToString, format: Option<&str>) -> Value {
    let selector = selector.to_string();
    json!({ "selector": selector, "type": "number", "op": ">=", "value": "3000", "format": format })
}

/// A proof of this version, with an exchange for each list of fields and claims.
fn proof(version: u32, exchanges: &[&[Value]]) -> Payload {
    let mut proof = payload();
    let blank = proof.exchanges.remove(0);
    proof.v = version;
    for items in exchanges {
        let (claims, fields): (Vec<_>, Vec<_>) = items.iter().partition(|it| it["op"].is_string());
        let mut exchange = blank.clone();
        exchange.fields = serde_json::from_value(json!(fields)).unwrap();
        exchange.claims = serde_json::from_value(json!(claims)).unwrap();
        exchange.commitments.clear();
        proof.exchanges.push(exchange);
    }
    proof
}

/// Without their notes.
fn said(proof: &Payload) -> Vec<String> {
    let all = proof.exchanges.iter().flat_map(|exchange| sentences(proof, exchange));
    all.map(|it| it.spans.iter().map(ToString::to_string).collect()).collect()
}

fn subject(items: &[Value]) -> String {
    let last = said(&proof(2, &[items])).pop().unwrap();
    last.split(" at bank.example ").next().unwrap().into()
}

#[test]
fn a_proven_caption_leads_the_sentence() {
    let [value, caption] = Locator::after_first_child("div.card", "Available balance:");
    let items = [shown(caption, "Available balance:"), at_least(value, Some("1.234,56 €"))];
    let sentence = format!("\"Available balance\" at bank.example was at least 3,000 € on {WHEN}.");
    let signed = proof(2, &[&items]);
    assert_eq!(said(&signed), [sentence.as_str()]);
    let text = check(&key().sign(&signed)).unwrap().summary().to_string();
    let note = "This assumes that the site writes it like \"1.234,56 €\".";
    assert!(text.starts_with(&format!("Valid attestation\n\n{sentence} {note}\n\n")), "{text}");
}

#[test]
fn a_first_child_names_no_statement_that_could_be_of_several_values() {
    let [value, caption] = Locator::after_first_child("dl.a", "Status");
    let text =
        |op| json!({ "selector": value.to_string(), "type": "string", "op": op, "value": "x" });
    let mut opened = shown(&value, "5900");
    (opened["type"], opened["format"]) = (json!("number"), json!("1 234,56"));
    let numbers = ["1 234,56 €", "1 234.56", "$1,234.56 with raised cents"];
    let doubtful = ["!=", "startswith", "endswith", "contains"].map(text).into_iter();
    for item in doubtful.chain(numbers.map(|it| at_least(&value, Some(it)))).chain([opened]) {
        assert_eq!(subject(&[shown(&caption, "Status"), item]), "All the text after \"Status\"");
    }
    for item in [text("=="), text("in"), shown(&value, "x"), at_least(&value, Some("1,234.56"))] {
        assert_eq!(subject(&[shown(&caption, "Status"), item]), "\"Status\"");
    }
}

#[test]
fn a_caption_counts_only_in_the_same_response_and_from_version_2() {
    let [value, caption] = CaptionPair::Term(1).selectors("#a");
    let [value, caption] = [at_least(value, None), shown(caption, "Available balance")];
    let both = [caption.clone(), value.clone()];
    assert_eq!(subject(&both), "\"Available balance\"");
    for proof in [proof(2, &[&[caption], &[value]]), proof(1, &[&both])] {
        let said = said(&proof);
        assert!(said.len() == 2 && said.iter().all(|it| it.starts_with("An unlabelled value")));
    }
    let beside = [shown("css:#a > dt", "Available balance"), at_least("css:#a > dd", None)];
    assert_eq!(subject(&beside), "An unlabelled value");
}

#[test]
fn a_column_or_an_element_is_not_passed_off_as_the_values_own_name() {
    let cell = |row, cell| CaptionPair::Column { has_head: true, row, cell, from_end: 3 - cell };
    let [value, header] = cell(2, 2).selectors("#a");
    for (row, expected) in [(2, "in the row \"Savings\""), (1, "in one row of a table")] {
        let name = shown(&cell(row, 1).selectors("#a")[0], "Savings");
        let items = [name, shown(&header, "Balance"), at_least(&value, None)];
        assert_eq!(subject(&items), format!("\"Balance\" {expected}"));
    }
    assert_eq!(
        subject(&[shown("$.a[1].name", "Available balance"), at_least("$.a[1].limit", None)]),
        "The entry `limit` of item 2 named \"Available balance\" of `a`"
    );
}

#[test]
fn every_step_that_bears_on_the_meaning_is_named() {
    for (selector, expected) in [
        ("$.limit.balance", "The entry `limit.balance`"),
        ("$.memo $.balance", "The entry `balance` in the text of `memo`"),
        ("css:.post $.balance", "The entry `balance` in one of the page's elements"),
        ("after:limit = $.n", "The entry `n` in the data after `limit =`"),
        ("$.a[any].n", "The entry `n` of one chosen item of `a`"),
        ("$[-1]", "The value of the last item"),
        ("$..n", "The entry `..n`"),
        (
            "$.a[?@.x!='y' && (@.n<5 || !@.z)].n",
            "The entry `n` of the item (where `x` is not \"y\" and (`n` is less than 5 or it is \
             false that (`z` exists))) of `a`",
        ),
        (
            "sum($.tx[?@.day>='2026-10-01'].amount)",
            "The sum of `amount` over the items (where `day` is on or after \"2026-10-01\") of `tx`",
        ),
        ("all:count($.tx[*])", "The number of the items of `tx` in several answers together"),
        ("count(css:#loans tr)", "The number of elements that match `#loans tr`"),
        ("css:#a text:available balance{}", "All the text after \"available balance\""),
        ("text:Total: {} DR", "All the text between \"Total:\" and \"DR\""),
        ("css:#balance", "The element with the id `balance`"),
        ("css:#balance + b", "An unlabelled value"),
        ("css:#balance@data-limit", "An unlabelled value"),
        ("css:span.css-1q2w3e", "An unlabelled value"),
        ("request:query:balance", "The prover's own `request:query:balance`"),
    ] {
        assert_eq!(subject(&[at_least(selector, None)]), expected);
    }
}

#[test]
fn a_bound_is_in_the_units_that_the_prover_chose_to_read() {
    let ending = |kind: &str, op: &str, value: Value, format: Option<&str>| {
        let claim =
            json!({ "selector": "$.n", "type": kind, "op": op, "value": value, "format": format });
        let proof = proof(2, &[&[claim]]);
        let text = sentences(&proof, &proof.exchanges[0])[0].to_string();
        text.replace("The entry `n` at bank.example ", "").replace(WHEN, "DAY")
    };
    for (value, format, expected) in [
        ("-1234567.5", Some("$1,234.56"), "was at most -$1,234,567.5 on DAY. This assumes"),
        ("1200", Some("CHF 1'234.56"), "was at most CHF 1,200 on DAY."),
        ("100", Some("cents"), "was at most 100 on DAY, if the site's number is in cents."),
        ("100", Some("1,234.56 € in cents"), "was at most 100 on DAY, if the site's number is in"),
        ("2008", None, "was at most 2008 on DAY. This is the site's bare number."),
        ("1e9", None, "was at most 1e9 on DAY."),
    ] {
        let text = ending("number", "<=", json!(value), format);
        assert!(text.starts_with(expected), "{text}");
    }
    assert_eq!(
        ending("date", "<=", json!("2008-03-04"), Some("DD/MM/YYYY")),
        "was on or before 4 March 2008, as seen on DAY. This assumes that the site writes it \
         like \"DD/MM/YYYY\"."
    );
    assert_eq!(ending("string", "in", json!(["a", "b"]), None), "was one of \"a\", \"b\" on DAY.");
    assert!(ending("string", "in", json!(vec!["a"; 20]), None).contains("\"a\" or 8 others on"));
}

#[test]
fn no_text_can_end_its_quotes_reorder_the_sentence_or_push_it_away() {
    let [value, caption] = CaptionPair::Term(1).selectors("#a");
    let forged = "a\" “b” \u{202e}\n    c";
    let items = [shown(caption, forged), shown(value, &"x".repeat(500))];
    let (caption, value) = (r#""a\" \“b\” \u{202e}\n ···c""#, "x".repeat(120));
    assert_eq!(
        said(&proof(2, &[&items])),
        [format!("{caption} at bank.example was \"{value}\" (and 380 more characters) on {WHEN}.")]
    );
    let [value, caption] = CaptionPair::Term(1).selectors("#a");
    let prose = [shown(caption, &"Balance ".repeat(11)), at_least(value, None)];
    assert_eq!(subject(&prose), "An unlabelled value");
    assert_eq!(subject(&[at_least("$['a` was `b']", None)]), r"The entry `['a\` was \`b']`");
}

#[test]
fn a_holder_sees_what_a_presentation_will_say() {
    let seen = said(&unverified_statements(PRESENTATION).unwrap()[0]);
    assert_eq!(seen, said(check(PRESENTATION).unwrap().payload()));
    let about = |key: &str| seen.iter().filter(|it| it.contains(key)).cloned().collect::<String>();
    assert!(about("`address`").contains("was \"Große") && !about("`address`").contains("sealed"));
    assert!(
        about("`savings`").contains("was at least 5000") && !about("`savings`").contains("sealed")
    );
    assert!(about("`debt`").contains("at bank.example was"));
}

#[test]
fn a_template_asks_in_the_same_words_beside_its_labels() {
    let template = json!({ "v": 2, "requests": [{
        "site": "bank.example", "method": "GET", "path": [""], "content_type": "application/json",
        "fields": [{ "selector": "$.name" }, { "selector": "$.currency", "value": "EUR" }],
        "claims": [{ "label": "Adult", "selector": "$.born", "type": "date", "op": "<=", "value": "18 years before" }],
    }] });
    let template = Template::from_json(&template.to_string()).unwrap().at_time(NOW).unwrap();
    let asks = template.requests()[0].asks();
    assert_eq!(
        asks.iter().map(|it| (it.kind, it.label.as_deref(), it.to_string())).collect::<Vec<_>>(),
        [
            ("shown", None, "The entry `name`".into()),
            ("shown", None, "The entry `currency` is \"EUR\"".into()),
            ("proven", Some("Adult"), "The entry `born` is on or before 25 December 2008".into()),
        ]
    );
}
