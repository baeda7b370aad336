//! What an honest prover refuses: a wrong status, and whatever its own template would reject.

use jurat_attestation::{Payload, Trust};
use jurat_testkit::{Script, Site, Version, http_response};
use serde_json::{Value, json};

use super::account::{ACCOUNT, account, announced, replying, scripted};
use super::scene::count;
use super::trial::{Outcome, Trial};
use crate::{Mode, Plan, Request, Template, require_provable};

fn document(change: impl FnOnce(&mut Value)) -> Template {
    let mut document = json!({
        "v": 1,
        "allow": { "modes": ["split", "proxy"], "custom_trust": true },
        "requests": [{
            "site": "localhost", "port": null, "method": "GET", "path": ["a"],
            "content_type": "application/json",
            "fields": [{ "selector": "$.owner.name", "type": "string" }],
        }],
    });
    change(&mut document);
    Template::from_json(&document.to_string()).unwrap()
}

fn twice(document: &mut Value) {
    document["requests"] = json!([document["requests"][0], document["requests"][0]]);
}

fn following(requests: Vec<Request>, template: Template) -> Trial {
    Trial::of(requests).mode(Mode::Proxy).with(|trial| trial.job.template = Some(template))
}

fn serving() -> Site {
    scripted(Version::Tls13, Script::serve(|_| account()))
}

fn with_status(status: u16) -> Vec<u8> {
    String::from_utf8(account()).unwrap().replace("200 OK", &status.to_string()).into()
}

#[track_caller]
fn assert_nothing_disclosed(outcome: &Outcome) {
    assert_eq!(count(&outcome.prover_sent, "Declared"), 0);
    assert_eq!(outcome.verifier_error().code, "prover_gave_up");
}

#[test]
fn a_status_other_than_success_is_named_and_refused_unless_it_is_asked_for() {
    for (status, code, hint) in announced([
        (302, "redirected", "login"),
        (401, "unauthorized", "not logged in"),
        (403, "forbidden", "Log in"),
        (500, "site_status", "error"),
    ]) {
        let site = replying(with_status(status));
        let trial = || Trial::get(site.url("/a")).mode(Mode::Proxy).reveal("body");
        let outcome = trial().run();
        let message = outcome.fails_with(code);
        assert!(message.contains(hint) && message.contains(&format!("--status {status}")));
        assert_nothing_disclosed(&outcome);
        let asked = trial().with(|trial| trial.job.plan.selections[0].statuses = vec![status]);
        assert_eq!(asked.run().payload().exchanges[0].response.status, status);
    }
    let site = replying(with_status(201));
    let trial = || Trial::get(site.url("/a")).mode(Mode::Proxy);
    trial().run().proven();
    let outcome = trial().with(|trial| trial.job.plan.selections[0].statuses = vec![404]).run();
    assert!(outcome.fails_with("site_status").contains("answered 201"));
}

#[test]
fn an_answer_that_the_template_rejects_is_never_disclosed() {
    let strict = |document: &mut Value| document["allow"]["custom_trust"] = false.into();
    let numeric = http_response("application/json", r#"{"owner":{"name":7}}"#);
    for (response, template, code, cause) in [
        (with_status(201), document(|_| ()), "template_mismatch", "answered 201"),
        (with_status(404), document(|_| ()), "site_status", "accepts only the status 200"),
        (http_response("text/plain", ACCOUNT), document(|_| ()), "template_mismatch", "text/plain"),
        (numeric, document(|_| ()), "template_mismatch", "number"),
        (account(), document(strict), "trust_not_allowed", "custom_trust"),
    ] {
        let site = replying(response);
        let outcome = following(vec![Request::get(site.url("/a"))], template).run();
        assert!(outcome.fails_with(code).contains(cause), "{cause}");
        assert_nothing_disclosed(&outcome);
    }
    let site = replying(with_status(404));
    let template = document(|document| document["requests"][0]["statuses"] = json!([404]));
    let payload = following(vec![Request::get(site.url("/a"))], template.clone()).run().payload();
    template.check(&payload).unwrap();
}

#[test]
fn a_token_that_the_template_rejects_is_not_returned() {
    let site = serving();
    let template = document(|document| document["max_age"] = 60.into());
    let outcome = following(vec![Request::get(site.url("/a"))], template)
        .cheat("verifier's payload", |payload: &mut Payload| payload.observed_at -= 61)
        .run();
    assert!(outcome.prover_error().message.contains("max_age"), "{:?}", outcome.prover_error());

    let mut job = following(vec![Request::get(site.url("/a"))], document(|_| ())).job;
    let proven = following(job.plan.requests.clone(), document(|_| ())).run();
    assert_eq!(proven.payload().trust, Trust::Custom);
    job.template = Some(document(|document| document["allow"]["custom_trust"] = false.into()));
    let refusal = crate::rules::check_token(&job, &proven.proven().attestation).unwrap_err();
    assert_eq!(refusal.code, "trust_not_allowed");
}

#[test]
fn what_is_known_beforehand_is_refused_before_any_connection() {
    let site = serving();
    let get = |cookie: &str| Request::get(site.url("/a")).header("Cookie", cookie);
    let elsewhere = Request::get(site.url("/b"));
    let mpc = document(|document| document["allow"]["modes"] = json!(["mpc"]));
    for (trial, code) in [
        (following(vec![get("s=a")], mpc.clone()), "template_mismatch"),
        (following(vec![get("s=a")], mpc).mode(Mode::Mpc).direct(), "template_mismatch"),
        (following(vec![elsewhere], document(|_| ())), "template_mismatch"),
        (following(vec![get("s=a")], document(twice)), "template_mismatch"),
        (following(vec![get("s=a"), get("s=b")], document(twice)), "credentials_differ"),
    ] {
        let outcome = trial.run();
        assert!(!outcome.fails_with(code).contains("s=a"));
        assert!(outcome.verifier.is_empty());
    }
    assert_eq!(site.connections(), 0);

    let lenient = document(|document| {
        twice(document);
        document["allow"]["different_credentials"] = true.into();
    });
    following(vec![get("s=a"), get("s=b")], lenient).run().proven();
}

#[test]
fn a_revised_plan_is_held_against_the_template_too() {
    let site = serving();
    let revision = Plan::new(vec![Request::get(site.url("/b"))], Vec::new());
    let trial = following(vec![Request::get(site.url("/a"))], document(|_| ()));
    trial.with(|trial| trial.revision = Some(revision)).run().fails_with("template_mismatch");
    assert!(site.requests().is_empty());
}

#[test]
fn accept_language_is_sent_only_if_it_is_pinned_or_revealed() {
    let sent = |change: &dyn Fn(Trial) -> Trial| {
        let site = serving();
        let request = Request::get(site.url("/a")).header("accept-language", "fr");
        change(Trial::of(vec![request]).mode(Mode::Proxy)).run().proven();
        String::from_utf8(site.requests().remove(0)).unwrap().to_ascii_lowercase()
    };
    assert!(!sent(&|trial| trial).contains("accept-language"));
    let revealed = sent(&|trial| trial.reveal("request:header:accept-language"));
    assert!(revealed.contains("accept-language: fr\r\n"));

    let headers = json!(["@browser", ["Accept-Language", "de-DE"], ["X-Unit", "EUR"]]);
    let template = document(|document| document["requests"][0]["headers"] = headers);
    let pinned = sent(&|trial| trial.with(|trial| trial.job.template = Some(template.clone())));
    assert!(pinned.contains("accept-language: de-de\r\nx-unit: eur\r\n"), "{pinned}");
    assert_eq!(pinned.matches("accept-language").count(), 1);
}

#[test]
fn a_template_that_nobody_could_meet_is_found_out() {
    let fields = |count| (0..count).map(|at| json!({ "selector": format!("$.a{at}") }));
    let typed = |selector, kind| json!([{ "selector": selector, "type": kind, "context": null }]);
    let on_body = json!([{ "selector": "body", "type": "string", "op": "==", "value": "a" }]);
    for (member, value, cause) in [
        ("fields", typed("css:a >", "string"), "css:a >"),
        ("fields", typed("$.born", "date"), "type date"),
        ("fields", typed("header:Age", "boolean"), "type boolean"),
        ("fields", fields(257).collect(), "256 values"),
        ("claims", on_body, "one value"),
        ("method", json!("HEAD"), "no body"),
        ("statuses", json!([206]), "206"),
        ("headers", json!([["Range", "bytes=0-9"]]), "Range"),
        ("headers", json!([["If-Match", "a"]]), "If-Match"),
        ("headers", json!([["X-HTTP-Method-Override", "DELETE"]]), "change the method"),
        ("path", json!(["a".repeat(70_000)]), "64 KB"),
    ] {
        let error = require_provable(&document(|document| document["requests"][0][member] = value));
        let error = error.expect_err(cause);
        assert!(error.code == "unprovable_template" && error.message.contains(cause), "{error}");
    }
    let in_source = |version: u32| {
        document(|document| {
            document["v"] = version.into();
            document["requests"][0]["content_type"] = "text/html".into();
            document["requests"][0]["fields"] = json!([{ "selector": "text:Meter {} kWh" }]);
        })
    };
    assert!(require_provable(&in_source(1)).unwrap_err().message.contains("css:ELEMENT text:"));
    require_provable(&in_source(2)).unwrap();
    let posts = |document: &mut Value| {
        document["requests"][0]["method"] = "POST".into();
        document["requests"][0]["body"] = json!({ "form": [["id", null]] });
    };
    require_provable(&document(posts)).unwrap();
    let hidden_body_first = document(|document| {
        posts(document);
        twice(document);
    });
    assert!(require_provable(&hidden_body_first).unwrap_err().message.contains("last request"));
}

#[test]
fn a_plan_that_is_settled_again_keeps_only_the_new_dates() {
    let template = document(|document| {
        document["v"] = 2.into();
        document["requests"][0]["claims"] = json!([{ "selector": "$.born", "type": "date", "op": "<=", "value": "18 years before" }]);
    });
    let mut plan = Plan::new(vec![Request::get("https://localhost/a")], Vec::new());
    for (now, day) in [(1_798_171_200, "2008-12-25"), (1_798_344_000, "2008-12-27")] {
        plan.settle(Some(&template), false, now).unwrap();
        assert_eq!(plan.selections[0].claims, [format!("$.born <= \"{day}\"")]);
    }
}
