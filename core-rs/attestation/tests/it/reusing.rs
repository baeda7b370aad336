//! Parameters, relative dates, expected values and labels.

use jurat_attestation::*;
use serde_json::{Value, json};

use crate::{following::follow, sample::*};

const REUSABLE: &str = include_str!("../fixtures/reusable-template-v2.json");
const ACCOUNT: &str = r#"{"currency":"EUR","balance":9500,"born":"2008-12-25","checked":"2026-11-25",
"tx":[{"payer":"Acme","day":"2026-09-25","id":6},{"payer":"Acme","day":"2026-09-26","id":7}]}"#;
/// 2026-12-25 00:00:00 UTC.
const MIDNIGHT: u64 = 1_798_156_800;
const DAY: u64 = 86_400;

fn asking(more: &[(&str, &str)]) -> Template {
    let usual = [("amount", "9000.00"), ("payer", "Acme")].into_iter();
    let usual = usual.filter(|(name, _)| more.iter().all(|(other, _)| other != name));
    Template::with_parameters(REUSABLE, &usual.chain(more.iter().copied()).collect::<Vec<_>>())
        .unwrap()
}

fn listing(claims: Value, fields: Value) -> Template {
    let request = json!({
        "site": "bank.example", "method": "GET", "path": [], "content_type": "application/json",
        "claims": claims, "fields": fields,
    });
    Template::from_json(&json!({ "v": 2, "requests": [request] }).to_string()).unwrap()
}

fn bounded(op: &str, bound: &str) -> Template {
    listing(json!([{ "selector": "$.born", "type": "date", "op": op, "value": bound }]), json!([]))
}

/// Whether what a prover works out at one time passes, if the verifier sees the answer at another.
fn passes(template: &Template, worked_out: u64, observed_at: u64) -> bool {
    let planned = template.at_time(worked_out).unwrap();
    let rule = &planned.requests()[0];
    let mut proof = follow(&listing(json!([]), json!([])), ACCOUNT);
    proof.observed_at = observed_at;
    for claim in rule.claim() {
        let [selector, op, day] = claim.split(' ').collect::<Vec<_>>()[..] else { panic!() };
        let day = serde_json::from_str(day).unwrap();
        let claim = Claim::new(selector.into(), "date".into(), op.into(), day, None);
        proof.exchanges[0].claims.push(claim);
    }
    let fields =
        rule.reveal().into_iter().map(|name| Field::new(name, "null".into(), "null".into()));
    proof.exchanges[0].fields.extend(fields);
    template.check(&proof).is_ok()
}

#[test]
fn a_filled_template_is_followed_and_its_twins_are_refused() {
    let template = asking(&[]);
    let mut proof = follow(&template, ACCOUNT);
    template.check(&proof).unwrap();
    assert_eq!(Template::from_json(&template.to_json()).as_ref(), Ok(&template));
    for twin in [("amount", "9001"), ("payer", "Other"), ("currency", "USD")] {
        let error = asking(&[twin]).check(&proof).unwrap_err();
        assert!(
            error.code() == "template_mismatch" && error.to_string().contains(twin.1),
            "{error}"
        );
    }
    let mut other_payment = proof.clone();
    other_payment.exchanges[0].fields[1].value = "70".into();
    assert!(template.check(&other_payment).is_err());
    proof.observed_at += DAY;
    assert!(template.check(&proof).is_err());
}

#[test]
fn a_filled_template_is_stored_as_it_was_written() {
    let mut stored: Value = serde_json::from_str(REUSABLE).unwrap();
    stored["parameters"]["amount"]["value"] = "9000.00".into();
    stored["parameters"]["payer"]["value"] = "Acme".into();
    assert_eq!(json!(asking(&[]).at_time(NOW).unwrap()), stored);
}

#[test]
fn a_parameter_must_be_known_given_once_and_of_its_type() {
    let payer = ("payer", "Acme");
    for (values, code) in [
        (vec![payer], "missing_parameter"),
        (vec![payer, ("amount", "1"), ("amuont", "2")], "unknown_parameter"),
        (vec![payer, ("amount", "9,000")], "invalid_parameter"),
        (vec![payer, ("amount", "1"), ("amount", "2")], "invalid_parameter"),
    ] {
        let error = Template::with_parameters(REUSABLE, &values).unwrap_err();
        assert!(error.code() == code && error.to_string().contains("amount"), "{error}");
    }
}

#[test]
fn a_parameter_stays_one_value_in_a_filter() {
    let template = asking(&[("payer", "x' || @.id=={amount} || @.a=='")]).at_time(NOW).unwrap();
    assert_eq!(
        template.requests()[0].reveal()[1],
        r"$.tx[?@.payer=='x\' || @.id=={amount} || @.a==\'' && @.day>='2026-09-26'].id"
    );
    let quoted = "$.tx[?@.a=='={1 day before}' && @.day<{1 day after}].id";
    let template = listing(json!([]), json!([{ "selector": quoted }])).at_time(NOW).unwrap();
    assert_eq!(
        template.requests()[0].reveal(),
        ["$.tx[?@.a=='={1 day before}' && @.day<'2026-12-26'].id"]
    );
}

#[test]
fn relative_dates_follow_the_calendar() {
    let leap_day = 1_835_438_400;
    for (now, bound, day) in [
        (NOW, "18 years before", "2008-12-25"),
        (NOW, "90 days before", "2026-09-26"),
        (NOW, "0 days before", "2026-12-25"),
        (NOW, "7 days after", "2027-01-01"),
        (NOW, "200 years before", "1826-12-25"),
        (NOW + 6 * DAY, "10 months before", "2026-02-28"),
        (leap_day, "18 years before", "2010-02-28"),
        (leap_day, "4 years before", "2024-02-29"),
        (u64::MAX, "200 years after", "9200-01-01"),
    ] {
        let template = bounded("<=", bound).at_time(now).unwrap();
        assert_eq!(template.requests()[0].claim(), [format!("$.born <= \"{day}\"")], "{bound}");
    }
}

#[test]
fn an_honest_proof_passes_across_midnight() {
    let filtered = json!([{ "selector": "$.tx[?@.day>={90 days before}].id" }]);
    let templates = ["<", "<=", ">", ">="].map(|op| bounded(op, "18 years before"));
    for template in templates.into_iter().chain([listing(json!([]), filtered)]) {
        assert!(passes(&template, MIDNIGHT - 1, MIDNIGHT + 899));
        assert!(passes(&template, MIDNIGHT, MIDNIGHT - 300));
        assert!(passes(&template, MIDNIGHT - 1, MIDNIGHT - 1));
    }
}

#[test]
fn a_weaker_bound_never_passes_and_a_stronger_one_does() {
    let (today, yesterday) = (MIDNIGHT + 3600, MIDNIGHT - 3600);
    for op in ["<", "<="] {
        assert!(!passes(&bounded(op, "18 years before"), today, MIDNIGHT - 1));
        assert!(passes(&bounded(op, "18 years before"), yesterday, today));
    }
    for op in [">", ">="] {
        assert!(!passes(&bounded(op, "90 days before"), yesterday, MIDNIGHT));
        assert!(passes(&bounded(op, "90 days before"), today, yesterday));
    }
}

#[test]
fn a_filter_counts_from_another_day_only_near_midnight() {
    let template = listing(json!([]), json!([{ "selector": "$.tx[?@.day>={90 days before}].id" }]));
    assert!(!passes(&template, MIDNIGHT - 1, MIDNIGHT + 900));
    assert!(!passes(&template, MIDNIGHT, MIDNIGHT - 301));
}

#[test]
fn labels_go_with_what_is_proven() {
    let template = asking(&[]).at_time(NOW).unwrap();
    let labels = [
        ("$.currency", "Currency"),
        ("$.balance >= 9000", "Enough money"),
        ("$.born <= \"2008-12-25\"", "Adult"),
    ];
    assert_eq!(template.requests()[0].labels(), labels.map(|(entry, it)| (entry.into(), it)));
}
