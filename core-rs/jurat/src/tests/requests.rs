//! Bodies, other methods, and several requests on one connection.

use jurat_attestation::{Body, BodyPart};
use jurat_testkit::{Script, Stock, Version};

use super::account::*;
use super::trial::Trial;
use crate::{Mode, Request};

const LOGIN: &str = r#"{"query":"balance","pin":"Xq7pLw-9042"}"#;

#[test]
fn a_post_carries_its_body_and_hides_the_chosen_part() {
    for (mode, version) in every_setup() {
        let site = scripted(version, Script::reply(account()));
        let outcome = Trial::of(vec![post(site.url("/api"), LOGIN)])
            .mode(mode)
            .reveal("$.owner.name")
            .with(|trial| trial.job.plan.selections[0].hide.push("request:body:$.pin".into()))
            .run();
        assert_eq!(outcome.values(), [NAME]);
        assert!(site.requests()[0].ends_with(format!("\r\n\r\n{LOGIN}").as_bytes()));
        let parts = vec![
            BodyPart::Open(r#"{"query":"balance","pin":""#.into()),
            BodyPart::Withheld,
            BodyPart::Open(r#""}"#.into()),
        ];
        let request = outcome.payload().exchanges.remove(0).request;
        assert_eq!((request.method.as_str(), request.body), ("POST", Some(Body::Parts(parts))));
        assert!(!outcome.uploaded_part_of("Xq7pLw-9042"));
    }
}

#[test]
fn pipelined_requests_are_each_paired_with_their_response() {
    let script = Script::serve(|request| match &request[..6] {
        b"GET /a" => chunked(r#"{"n":1}"#, 3),
        b"HEAD /" => b"HTTP/1.1 200 OK\r\nContent-Length: 500\r\n\r\n".to_vec(),
        b"DELETE" => b"HTTP/1.1 204 No Content\r\n\r\n".to_vec(),
        _ => json(r#"{"n":4}"#),
    });
    for (mode, version) in every_mode() {
        let site = scripted(version, script.clone());
        let mut requests = vec![Request::get(site.url("/a")); 3];
        (requests[1].method, requests[2].method) = ("HEAD".into(), "DELETE".into());
        requests.push(post(site.url("/b"), LOGIN));
        let mut trial = Trial::of(requests).mode(mode).reveal("$.n");
        trial.job.plan.selections[3].reveal.push("$.n".into());
        let exchanges = trial.run().payload().exchanges;
        let seen = exchanges.iter().map(|exchange| {
            let value = exchange.fields.first().map_or("", |field| &field.value);
            format!("{} {} {value}", exchange.request.method, exchange.response.status)
        });
        assert_eq!(Vec::from_iter(seen), ["GET 200 1", "HEAD 200 ", "DELETE 204 ", "POST 200 4"]);
        assert_eq!(exchanges[3].request.body, Some(Body::Hidden));
        assert_eq!(site.handshakes(), 1);
    }
}

#[test]
fn stock_servers_answer_pipelined_requests() {
    let servers = [Stock::Nginx, Stock::Caddy, Stock::Node];
    for ((mode, version), server) in every_mode().zip(servers) {
        let site = bank(version).file("card.json", r#"{"limit":500}"#).start_stock(server);
        let requests = ["/account.json", "/card.json"].map(|path| Request::get(site.url(path)));
        let mut trial = Trial::of(requests.into()).mode(mode).reveal("$.owner.name");
        trial.job.plan.selections[1].reveal.push("$.limit".into());
        let exchanges = trial.run().payload().exchanges;
        assert_eq!([0, 1].map(|index| exchanges[index].fields[0].value.as_str()), [NAME, "500"]);
    }
}

#[test]
fn a_site_that_does_not_pipeline_is_explained() {
    let site = replying(account());
    let outcome = Trial::of(vec![Request::get(site.url("/")); 2]).mode(Mode::Proxy).run();
    let message = outcome.fails_with("truncated");
    assert!(message.contains("2 of 2") && message.contains("pipeline"));
}

#[test]
fn a_job_that_cannot_work_is_refused_before_anyone_is_called() {
    let site = bank(Version::Tls13).start();
    let get = || Request::get(site.url("/"));
    let other = Request::get(site.url("/").replace("localhost", "127.0.0.1"));
    let cases = [
        (Trial::of(vec![get(), other]), "several_sites"),
        (Trial::of(vec![]), "invalid_request"),
        (Trial::of(vec![get().header("Cookie", "a\r\nb: c")]), "invalid_request"),
        (Trial::of(vec![post(site.url("/"), LOGIN), get()]), "body_not_last"),
        (Trial::of(vec![get()]).reveal("$.["), "invalid_selector"),
        (Trial::of(vec![get()]).mode(Mode::Split).direct(), "bad_route"),
        (Trial::of(vec![get()]).mode(Mode::Proxy).direct(), "bad_route"),
        (owner(&site, Mode::Mpc).with(|t| t.job.nonce = Some("n".repeat(2049))), "input_too_long"),
    ];
    for (trial, code) in cases {
        let outcome = trial.run();
        outcome.fails_with(code);
        assert!(outcome.verifier.is_empty());
    }
    assert_eq!(site.connections(), 0);
}
