use std::slice::from_ref;

use serde_json::{Value, json};

use super::*;

const FORM: &str = "application/x-www-form-urlencoded";

fn attested(request: Request, selection: Selection) -> std::result::Result<Value, Refusal> {
    validate(from_ref(&request), from_ref(&selection), None).map_err(|error| error.code())?;
    let exchange = Connection::new(&[request], ok(JSON, "1")).attest(selection).unwrap();
    Ok(serde_json::to_value(exchange.request).unwrap())
}

#[test]
fn values_are_hidden_unless_revealed_and_attested_as_sent() {
    let request = get("/users/u-17/a%2Fb/?id=7&a%5B%5D=x%20y&flag&id=8&t=YQ==")
        .header("Cookie", "s=YQ==")
        .header("x-app", "web");
    let selection = Selection {
        hide: strings(&["request:path:1"]),
        ..reveal(&["request:query:a[]", "request:query:id", "request:header:X-App"])
    };
    let expected = json!({
        "method": "GET",
        "path": ["users", null, "a%2Fb", ""],
        "query": [["id", "7"], ["a%5B%5D", "x%20y"], ["flag", ""], ["id", "8"], ["t", null]],
        "headers": [["Host", "bank.example"], ["Cookie", null], ["x-app", "web"], ["Accept-Encoding", "identity"], ["Connection", "close"]],
    });
    assert_eq!(attested(request, selection), Ok(expected));
}

#[test]
fn a_body_is_opaque_whole_or_split_at_its_values() {
    let body = |request, selection| attested(request, selection).unwrap()["body"].take();
    let query = || post(JSON, r#"{"q":"{a}","v":{"id":"x\"\u00e9","n":-1.5,"on":true}}"#);
    assert_eq!(body(query(), Selection::default()), json!({"opaque": true}));
    assert_eq!(body(post(JSON, "[1]"), reveal(&["request:body"])), json!(["[1]"]));
    let both_hidden =
        json!([r#"{"q":"{a}","v":{"id":""#, null, r#"","n":"#, null, r#","on":true}}"#]);
    assert_eq!(body(query(), hide(&["request:body:$.v.id", "request:body:$.v.n"])), both_hidden);
    assert_eq!(body(query(), reveal(&["request:body:$.q"])), both_hidden);
    assert_eq!(
        body(post(FORM, "a=1&pin=1234"), hide(&["request:form:pin"])),
        json!(["a=1&pin=", null])
    );
    assert_eq!(
        body(post(FORM, "a=1&pin=1234"), reveal(&["request:form:a"])),
        json!(["a=1&pin=", null])
    );
}

#[test]
fn what_cannot_work_is_refused_before_anything_is_sent() {
    for (request, selection, code) in [
        (get("/"), reveal(&["balance"]), "invalid_selector"),
        (get("/"), reveal(&["css:p >"]), "invalid_selector"),
        (get("/"), claim(&["$.a == EUR"]), "invalid_claim"),
        (get("/"), claim(&["body contains \"a\""]), "invalid_selection"),
        (get("/"), hide(&["$.a"]), "invalid_selection"),
        (get("/"), hide(&["request:header:Host"]), "invalid_selection"),
        (get("/"), reveal(&["request:query:id"]), "no_match"),
        (get("/a"), hide(&["request:path:1"]), "no_match"),
        (get("/"), hide(&["request:path:0"]), "cannot_hide"),
        (get("/a%20b"), hide(&["request:path:0"]), "cannot_hide"),
        (get("/?a=1;b"), Selection::default(), "cannot_hide"),
        (post(JSON, r#"{"a":{"b":true}}"#), hide(&["request:body:$.a"]), "cannot_hide"),
        (post(FORM, r#"{"a":1}"#), hide(&["request:body:$.a"]), "request_body_unsupported"),
        (
            post("application/json; charset=utf-7", r#"{"a":1}"#),
            hide(&["request:body:$.a"]),
            "request_body_unsupported",
        ),
    ] {
        assert_eq!(attested(request, selection), Err(code));
    }
    let many = Selection {
        claims: (0..=MAX_HIDDEN_ITEMS).map(|at| format!("$[{at}] > 0")).collect(),
        ..Selection::default()
    };
    assert_eq!(attested(get("/"), many), Err("disclosure_too_large"));
}

#[test]
fn s8_a_body_that_could_be_read_as_a_request_is_refused() {
    let requests =
        [post("text/plain", "GET /rich HTTP/1.1\r\nHost: bank.example\r\n\r\n"), get("/mine")];
    let connection = Connection::new(&requests, [ok(JSON, "0"), ok(JSON, "9")].concat());
    let shown = [reveal(&["request:body"]), reveal(&["$"])];
    assert_eq!(
        validate(&requests, &[Selection::default(), reveal(&["$"])], None).unwrap_err().code(),
        "body_not_last"
    );
    assert_eq!(validate(&requests, &shown, None).unwrap_err().code(), "body_not_last");

    let harmless = connection.with("rich HTTP/", "rich text/");
    let mut layout = harmless.declare(&shown).unwrap().layout;
    harmless.verify(&layout).unwrap();
    let at = position(&connection.sent, "GET /rich").unwrap();
    for hidden in [at..at + 42, at + 10..at + 11] {
        layout.sent = layout::Opened::new(
            &connection.sent,
            ranges::without(0..connection.sent.len(), &[hidden]),
        );
        assert_eq!(connection.refusal(&layout), "body_not_last");
    }
}

/// The prover declares the layout of a harmless request, but sent other hidden bytes.
#[test]
fn s8_hidden_bytes_add_no_header_parameter_segment_or_member() {
    let refusal = |request: Request, selection: Selection, truth: &[u8]| {
        let pretended = Connection::new(&[request], ok(JSON, "1"));
        let from = if truth.len() == 2 { "77" } else { "77777777" };
        pretended.with(from, truth).refusal(&pretended.layout(selection))
    };
    for truth in [b"\r\nX-A: 1", b"a\nX-A: 1", b"a\rX-A: 1", b"a\0X-A: 1"] {
        assert_eq!(
            refusal(get("/").header("Cookie", "77777777"), hide(&[]), truth),
            "a hidden header of the request"
        );
    }
    for truth in [b"1&user=2", b"1;user=2", b"1#aaaaaa", b"1 HTTP/1", b"1\r\naaaaa", b"1\xa0HTTP/1"]
    {
        assert_eq!(refusal(get("/?id=77777777&user=1"), hide(&[]), truth), "a hidden query value");
    }
    for truth in [&b".."[..], b"../admin", b"a?user=2", b"%2e%2e%2", b"a;b=cccc", b"a\\bbbbbb"] {
        let target = format!("/u/{}/x", "7".repeat(truth.len()));
        assert_eq!(
            refusal(get(&target), hide(&["request:path:1"]), truth),
            "a hidden path segment"
        );
    }
    assert_eq!(
        refusal(post(FORM, "a=77777777"), hide(&["request:form:a"]), b"1&user=2"),
        "a hidden form value"
    );
    for truth in [
        br#"","u":"2"#,
        br#"aaaaaaa\"#,
        br#"\\","u":"#,
        br#"aaaaa\u0"#,
        br#"\u\",aaa"#,
        b"aaa\naaaa",
    ] {
        let request = post(JSON, r#"{"a":"77777777","b":"x"}"#);
        assert_eq!(
            refusal(request, hide(&["request:body:$.a"]), truth),
            "a hidden string of the request's body"
        );
    }
    let request = post(JSON, r#"{"a":77777777}"#);
    assert_eq!(
        refusal(request, hide(&["request:body:$.a"]), br#"1,"u":22"#),
        "a hidden number of the request's body"
    );
}

#[test]
fn s8_only_whole_values_can_be_hidden() {
    let mut request = post(JSON, r#"{"key":"value"}"#).header("X-App", "web1");
    request.url.push_str("?name=12");
    let connection = Connection::new(&[request], ok(JSON, "1"));
    let layout = connection.layout(hide(&[]));
    let without = |text: &str| {
        let at = position(&connection.sent, text).unwrap();
        let sent =
            layout::Opened::new(&connection.sent, [0..at, at + text.len()..connection.sent.len()]);
        connection.verify(&Layout { sent, ..layout.clone() }).map(drop)
    };
    for text in ["value", "web1", "12", "api"] {
        assert_eq!(without(text), Ok(()));
    }
    for text in [
        "POST", "/api", "ap", "?", "name", "=12", "HTTP", "bank", "X-App", "web", "web1\r\n", "15",
        "close",
    ] {
        assert_eq!(without(text), Err("invalid_request"), "{text}");
    }
    for text in ["key", "val", "\":\""] {
        assert_eq!(without(text), Err("request_body_unsupported"), "{text}");
    }
    assert_eq!(without("\"value\""), Err("a hidden number of the request's body"));
    assert_eq!(without("bank.example"), Err("invalid_layout"));
    assert_eq!(without(JSON), Err("invalid_layout"));
}

#[test]
fn s8_the_verifier_refuses_requests_that_no_honest_prover_writes() {
    let honest = Connection::serving(JSON, "1");
    let refusal = |sent: &str| {
        let layout = Layout {
            sent: layout::Opened::new(sent.as_bytes(), std::iter::once(0..sent.len())),
            ..honest.layout(hide(&[]))
        };
        Connection { sent: sent.into(), ..honest.clone() }.verify(&layout).err()
    };
    let with = |rest: &str| refusal(&format!("GET / HTTP/1.1\r\nHost: bank.example\r\n{rest}"));
    assert_eq!(with("\r\n"), None);
    for rest in [
        "Host: evil.example\r\n\r\n",
        "Range: bytes=1-\r\n\r\n",
        "Transfer_Encoding: chunked\r\n\r\n",
        "Content_Length: 1\r\n\r\n",
        "Connection: close, Cookie\r\n\r\n",
        "Connection: close\r\nConnection: Content-Length\r\n\r\n",
        "Upgrade: h2c\r\n\r\n",
        "Expect: 100-continue\r\n\r\n",
        "X-A: a\0b\r\n\r\n",
        "X-A: a\nX-B: b\r\n\r\n",
        "X-A : a\r\n\r\n",
        "Content-Length: 1\r\n\r\na",
        "\r\nGET",
        " a\r\n\r\n",
    ] {
        assert_eq!(with(rest), Some("invalid_request"), "{rest}");
    }
    assert_eq!(
        refusal("GET https://evil.example/ HTTP/1.1\r\nHost: bank.example\r\n\r\n"),
        Some("invalid_request")
    );
    for line in ["GET /a#b", "GET /a b", "get /", "CONNECT /"] {
        let sent = format!("{line} HTTP/1.1\r\nHost: bank.example\r\n\r\n");
        assert_eq!(refusal(&sent), Some("invalid_request"), "{line}");
    }
    for length in ["5", "+1", "1\r\nContent-Length: 1"] {
        let sent =
            format!("POST / HTTP/1.1\r\nHost: bank.example\r\nContent-Length: {length}\r\n\r\na");
        assert_eq!(refusal(&sent), Some("invalid_request"), "{length}");
    }
    assert_eq!(refusal("GET / HTTP/1.1\r\nHost: evil.example\r\n\r\n"), Some("invalid_layout"));
    assert_eq!(
        refusal("GET / HTTP/1.1\r\nHost: bank.example:8443\r\n\r\n"),
        Some("invalid_layout")
    );
}

#[test]
fn s8_values_are_hidden_only_in_a_body_that_has_one_reading() {
    let verdict = |name: &str, value: &str| {
        let request = post(JSON, r#"{"a":"pin"}"#).header(name, value);
        let connection = Connection::new(&[request], ok(JSON, "1"));
        let at = position(&connection.sent, "pin").unwrap();
        let sent = layout::Opened::new(&connection.sent, [0..at, at + 3..connection.sent.len()]);
        connection.verify(&Layout { sent, ..connection.layout(hide(&[])) }).err()
    };
    assert_eq!(verdict("Content-Encoding", "identity"), None);
    assert_eq!(verdict("Content-Encoding", "br"), Some("request_body_unsupported"));
    assert_eq!(verdict("Content-Type", JSON), Some("request_body_unsupported"));
}
