//! Templates with totals, optional fields and a chosen row.

use jurat_attestation::*;
use serde_json::{Value, json};

use crate::following::follow;

fn template(requests: &[Value]) -> Result<Template, Error> {
    let complete = |more: &Value| {
        let mut request = json!({
            "site": "bank.example", "method": "GET", "path": ["tx"], "content_type": "application/json",
        });
        request.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        request
    };
    Template::from_json(
        &json!({ "v": 2, "requests": requests.iter().map(complete).collect::<Vec<_>>() })
            .to_string(),
    )
}

fn none(selector: &str) -> Value {
    json!([{ "selector": selector, "type": "number", "op": "==", "value": "0" }])
}

#[test]
fn a_total_needs_each_part_of_its_request_pinned_tied_or_free() {
    for (mut request, part) in [
        (json!({ "query": [["from", null]] }), "request:query:from"),
        (json!({ "path": ["tx", null] }), "request:path:1"),
        (json!({ "method": "POST", "body": { "form": [["from", null]] } }), "request:form:from"),
        (
            json!({ "method": "POST", "body": { "json": { "from": null }, "hidden": ["$.from"] } }),
            "request:body:$.from",
        ),
    ] {
        template(&[request.clone()]).unwrap();
        for selector in ["count($.tx[?@.kind=='overdraft'])", "count(css:#loans tr)"] {
            request["claims"] = none(selector);
            let message = template(&[request.clone()]).unwrap_err().to_string();
            assert!(
                message.contains(part) && message.contains("could empty the list"),
                "{message}"
            );
        }
        request["free"] = json!([part]);
        template(&[request.clone()]).unwrap();
        request["free"] = json!([part, "request:query:other"]);
        assert!(template(&[request]).is_err());
    }
    let me = json!({ "path": ["me"], "ties": [{ "name": "id", "selector": "$.id" }] });
    let tied = json!({
        "path": ["tx", null], "claims": none("count($[*])"), "ties": [{ "name": "id", "selector": "request:path:1" }],
    });
    template(&[me, tied.clone()]).unwrap();
    let chosen = json!({ "path": ["me"], "ties": [{ "name": "id", "selector": "$[any].id" }] });
    assert!(template(&[chosen, tied]).unwrap_err().to_string().contains("another request"));
    let by_row = json!({ "path": ["me"], "pseudonyms": [{ "selector": "$[any].id" }] });
    assert!(template(&[by_row]).unwrap_err().to_string().contains("no row"));
}

#[test]
fn the_requests_of_one_total_differ_in_a_pinned_part() {
    let page = |query: Value| {
        let free = if query[0][1].is_null() { json!(["request:query:page"]) } else { json!([]) };
        json!({ "query": query, "free": free, "claims": none("all:count($[*])") })
    };
    let [first, second, any] =
        [json!("1"), json!("2"), json!(null)].map(|it| page(json!([["page", it]])));
    template(&[first.clone(), second]).unwrap();
    for pair in [[first.clone(), first.clone()], [first, any.clone()], [any.clone(), any]] {
        assert!(template(&pair).unwrap_err().to_string().contains("counted twice"));
    }
}

#[test]
fn a_chosen_row_passes_only_a_template_that_asks_for_it() {
    let asking =
        |selector: &str| template(&[json!({ "fields": [{ "selector": selector }] })]).unwrap();
    let proof = follow(&asking("$[any].to"), r#"[{"to":"Ann"}]"#);
    asking("$[any].to").check(&proof).unwrap();
    assert!(asking("$[0].to").check(&proof).is_err());
}

#[test]
fn an_optional_field_passes_with_its_type_or_absent() {
    let asking = |kind: &str| {
        template(&[json!({ "fields": [{ "selector": "optional($.title)", "type": kind }] })])
            .unwrap()
    };
    let passes =
        |kind: &str, answer: &str| asking(kind).check(&follow(&asking(kind), answer)).is_ok();
    assert!(
        passes("string", r#"{"title":"Dr"}"#) && passes("string", "{}") && passes("absent", "{}")
    );
    assert!(!passes("string", r#"{"title":5}"#) && !passes("absent", r#"{"title":"Dr"}"#));
}

#[test]
fn the_worked_examples_can_be_followed() {
    let manual = include_str!("../../../../docs/templates.md");
    let (_, examples) = manual.split_once("## Worked examples").unwrap();
    let examples =
        examples.split("```json").skip(1).map(|block| block.split_once("```").unwrap().0);
    let answer = r#"{"next":null,"currency":"EUR","born":"25.12.2000","tx":[
        {"kind":"salary","day":"2026-11-25","amount":450000},{"kind":"salary","day":"2026-12-20","amount":450000}]}"#;
    let poor = answer.replace("450000", "449999").replace("2000", "2010").replacen(
        "salary",
        "overdraft",
        1,
    );
    let mut count = 0;
    for example in examples {
        let amount: &[_] = if example.contains("parameters") { &[("amount", "9000")] } else { &[] };
        let template = Template::with_parameters(example, amount).unwrap();
        template.check(&follow(&template, answer)).unwrap();
        assert!(std::panic::catch_unwind(|| follow(&template, &poor)).is_err());
        count += 1;
    }
    assert_eq!(count, 3);
}
