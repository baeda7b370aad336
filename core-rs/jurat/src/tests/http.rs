//! HTTP as sites really speak it.

use std::cell::RefCell;
use std::rc::Rc;

use jurat_testkit::{Script, Version};

use super::account::*;
use super::trial::Trial;
use crate::{Exchange, Fault, Mode, Request};

#[test]
fn chunks_of_one_byte_with_extensions_and_a_trailer_give_the_same_fields() {
    for (mode, version) in every_mode() {
        let site = scripted(version, Script::reply(chunked(ACCOUNT, 1)));
        let outcome = owner(&site, mode).reveal("trailer:Digest").claim("$.balance > 12345").run();
        assert_eq!(outcome.values(), [NAME, "none"]);
        assert_eq!(outcome.payload().exchanges[0].claims.len(), 1);
    }
}

#[test]
fn values_and_secrets_may_straddle_chunks_and_records() {
    const COOKIE: &str = "hunter2-Xq7pLw";
    // Records of one byte put a boundary at every offset.
    for ((mode, version), (chunk, record)) in every_mode().zip([(13, 17), (7, 1), (100, 1)]) {
        let script = Script::new().read_request().write_records(chunked(ACCOUNT, chunk), record);
        let site = scripted(version, script);
        let request = Request::get(site.url("/")).header("Cookie", COOKIE);
        let outcome = Trial::of(vec![request]).mode(mode).reveal("$.owner.name").run();
        assert_eq!(outcome.values(), [NAME]);
        assert!(outcome.uploaded_part_of(NAME), "the search finds what is shown");
        assert!(!outcome.uploaded_part_of(&format!("{COOKIE} DE0212030 0202051 12345.67")));
    }
}

#[test]
fn the_user_confirms_what_the_site_really_answered() {
    let grown = r#"{"news":"An offer","owner":{"title":"Dr","name":"Zoë Berg"},"balance":7}"#;
    for (mode, version) in every_mode() {
        let site = scripted(version, Script::reply(json(grown)));
        let shown = Rc::new(RefCell::new(Vec::new()));
        let screen = shown.clone();
        // Preparation starts before the user has chosen anything.
        let mut trial = Trial::get(site.url("/account.json"))
            .mode(mode)
            .cheat("shown to the user", move |exchanges: &mut Vec<Exchange>| {
                screen.borrow_mut().append(exchanges)
            });
        let mut approved = owner(&site, mode).job.plan;
        approved.expected_response_bytes = Some(account().len());
        trial.revision = Some(approved);
        let outcome = trial.run();
        assert_eq!(outcome.values(), ["Zoë Berg"]);
        assert_eq!(*shown.borrow(), outcome.payload().exchanges);
        assert_eq!(outcome.verifier.len(), 1);
    }
}

#[test]
fn a_declined_value_never_reaches_the_verifier() {
    for (mode, version) in every_mode() {
        let site = bank(version).start();
        let outcome = owner(&site, mode).with(|trial| trial.confirms = false).run();
        outcome.fails_with("declined");
        assert_eq!(outcome.verifier_error().code, "prover_gave_up");
        assert!(!outcome.uploaded_part_of(NAME) && !outcome.uploaded_part_of("account.json"));
    }
}

#[test]
fn a_compressed_body_can_only_be_shown_whole() {
    let gzip = b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\x03\xab\x56\x4a\x54\
                 \xb2\x32\xac\x05\x00\xaf\xac\x1b\x56\x07\x00\x00\x00";
    let head = format!(
        "HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nContent-Length: {}\r\n\r\n",
        gzip.len()
    );
    let site = replying([head.as_bytes(), gzip].concat());
    let trial = |selector| Trial::get(site.url("/")).mode(Mode::Proxy).reveal(selector);
    let outcome = trial("$.a").run();
    let message = outcome.fails_with("encoded_body");
    assert!(message.contains("compressed") && message.contains("`body`"));
    let field = &trial("body").run().payload().exchanges[0].fields[0];
    assert_eq!((field.kind.as_str(), &field.value[..4]), ("bytes", "H4sI"));
}

#[test]
fn interim_responses_a_bare_status_and_odd_headers_are_parsed() {
    let head = format!(
        "HTTP/1.1 200\r\ncontent-type: application/json\r\nset-cookie: a=1\r\nset-cookie: b=2\r\n\
         date:today\r\nCONTENT-LENGTH: {}\r\n\r\n",
        ACCOUNT.len()
    );
    let interim = "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\n";
    // A prover that reads along must not take the pause for the end.
    let script = Script::new().read_request().write(interim);
    let script = script.pause(std::time::Duration::from_millis(200)).write(head).write(ACCOUNT);
    for mode in announced([Mode::Mpc, Mode::Proxy]) {
        let site = scripted(Version::Tls13, script.clone());
        let outcome = owner(&site, mode).reveal("header:Date").run();
        assert_eq!(outcome.values(), [NAME, "today"]);
        let response = &outcome.payload().exchanges[0].response;
        let hidden = response.headers.iter().filter(|(_, value)| value.is_none());
        let hidden: Vec<_> = hidden.map(|(name, _)| name.as_str()).collect();
        assert_eq!(
            (response.status, hidden),
            (200, vec!["set-cookie", "set-cookie", "CONTENT-LENGTH"])
        );
    }
}

#[test]
fn each_refusal_of_a_site_is_explained_and_no_redirect_is_followed() {
    let elsewhere = bank(Version::Tls13).start();
    let redirect = format!("302 Found\r\nLocation: {}", elsewhere.url("/login"));
    let cases = [
        ("204 No Content", "no_content", "no body"),
        (&redirect, "redirected", "login"),
        ("401 Unauthorized", "unauthorized", "Log in"),
        ("403 Forbidden", "forbidden", "access refused"),
        ("429 Too Many Requests", "rate_limited", "Wait"),
        ("403 Forbidden\r\ncf-mitigated: challenge", "bot_challenge", "bot challenge"),
    ];
    for (status, code, advice) in cases {
        let site = replying(format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\n\r\n"));
        let request = Request::get(site.url("/")).header("Cookie", "session=1");
        let mode = if code == "redirected" { Mode::Mpc } else { Mode::Proxy };
        let outcome = Trial::of(vec![request]).mode(mode).reveal("$.balance").run();
        let message = outcome.fails_with(code);
        assert!(message.contains(&status[..3]) && message.contains(advice));
        assert_eq!((outcome.prover_error().fault, site.requests().len()), (Fault::Site, 1));
        assert_eq!(outcome.verifier_error().code, "prover_gave_up");
    }
    assert_eq!(elsewhere.connections(), 0);
}

#[test]
fn an_answer_that_is_not_http_is_named() {
    for (mode, version) in every_mode() {
        let site = scripted(version, Script::reply("* OK IMAP4rev1 ready\r\n"));
        assert!(owner(&site, mode).run().fails_with("invalid_response").contains("status line"));
    }
}

#[test]
fn cookies_and_queries_are_sent_as_they_were_written() {
    const TARGET: &str = "/a%2Fb/c?q=caf%C3%a9%20%26+x&empty=&flag";
    const COOKIE: &str = "id=YWJjZA==; next=\"/a+b\"";
    for (mode, version) in every_mode() {
        let site = scripted(version, Script::reply(account()));
        let request = Request::get(site.url(&format!("{TARGET}#top"))).header("Cookie", COOKIE);
        let payload = Trial::of(vec![request]).mode(mode).run().payload();
        let expected = format!(
            "GET {TARGET} HTTP/1.1\r\nHost: localhost:{}\r\nCookie: {COOKIE}\r\n\
             Accept-Encoding: identity\r\nConnection: close\r\n\r\n",
            site.address().port()
        );
        assert_eq!(site.requests(), [expected.as_bytes()]);
        assert_eq!(payload.exchanges[0].request.query[0], ("q".into(), None));
    }
}
