use jurat_attestation::BodyPart;

use super::*;

const ACCOUNT: &str =
    r#"{"iban":"S3CRET","list":[1,{"x":"]"},"Zoë"],"balance":12345.67,"pin":"S3CRET"}"#;

fn account_selection() -> Selection {
    Selection { claims: strings(&["$.balance > 12345.66"]), ..reveal(&["$.list[2]"]) }
}

#[test]
fn one_byte_chunks_extensions_and_trailers_give_the_same_fields() {
    let plain = Connection::serving(JSON, ACCOUNT).attest(account_selection()).unwrap();
    let connection = Connection::answered(chunked(JSON, ACCOUNT.as_bytes().chunks(1)));
    let exchange = connection.attest(account_selection()).unwrap();
    assert_eq!((exchange.fields, exchange.claims), (plain.fields, plain.claims));
    assert!(!holds(&connection.layout(account_selection()), "d1gest"));
    assert_eq!(connection.value("trailer:digest").unwrap(), "d1gest");
    assert_eq!(connection.value("body").unwrap(), ACCOUNT);
}

#[test]
fn a_chunk_boundary_at_any_offset_splits_no_value_and_opens_no_secret() {
    let expected = Connection::serving(JSON, ACCOUNT)
        .declare(&[account_selection()])
        .unwrap()
        .statement
        .preview();
    for at in 1..ACCOUNT.len() {
        let (first, second) = ACCOUNT.as_bytes().split_at(at);
        let connection = Connection::answered(chunked(JSON, [first, second]));
        let proven = connection.verify(&connection.layout(account_selection())).unwrap();
        assert_eq!(proven.statement.exchanges[0].fields[0].value, "Zoë");
        assert_eq!(proven.statement.preview().exposure[0].body, expected.exposure[0].body);
    }
    let open = |text: &str| BodyPart::Open(text.into());
    let hidden = BodyPart::Hidden;
    assert_eq!(
        expected.exposure[0].body,
        [
            open("{"),
            hidden(16),
            open("\"list\":["),
            hidden(12),
            open("\"Zoë\""),
            hidden(2),
            open("\"balance\":"),
            hidden(24)
        ]
    );
}

#[test]
fn p4_the_layout_does_not_depend_on_any_hidden_byte() {
    let request = get("/a/SEGMENT?token=QUERY").header("Cookie", "COOKIE");
    let head = "HTTP/1.1 103\r\nLink: HINT\r\n\r\nHTTP/1.1 200 OK\r\nSet-Cookie: SESSION\r\nX-Age: 4321\r\n\r\n";
    let connection =
        Connection { close_notify: true, ..Connection::new(&[request], [head, ACCOUNT].concat()) };
    let selection = Selection {
        claims: strings(&["$.balance > 5", "header:X-Age > 5"]),
        commit: strings(&["$.iban"]),
        hide: strings(&["request:path:1"]),
        ..reveal(&["$.list[2]"])
    };
    let layout = connection.layout(selection.clone());
    connection.verify(&layout).unwrap();
    let mut other = connection.with(r#"12345.67,"pin":"S3CRET""#, r#"7,"pin":"longer secret""#);
    for secret in ["SEGMENT", "QUERY", "COOKIE", "HINT", "SESSION", "4321", "S3CRET", "iban\":\"S"]
    {
        assert!(!holds(&layout, secret), "{secret}");
    }
    for secret in ["SEGMENT", "QUERY", "COOKIE", "HINT", "SESSION", "4321", "S3CRET"] {
        other = other.with(secret, "9".repeat(secret.len()));
    }
    assert_eq!(other.layout(selection), layout);
}

#[test]
fn an_encoded_body_is_offered_only_whole() {
    let head = "HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nContent-Length: 7\r\n\r\n";
    let connection = Connection::answered([head, r#"{"a":1}"#].concat());
    for selector in ["$.a", "css:p", "text:\":{}}"] {
        assert_eq!(connection.value(selector), Err("encoded_body"));
    }
    let field = connection.attest(reveal(&["body"])).unwrap().fields.remove(0);
    assert_eq!((field.kind.as_str(), field.value.as_str()), ("bytes", "eyJhIjoxfQ"));

    let pretended = connection.with("Content-Encoding", "Content-Language");
    let mut layout = pretended.layout(reveal(&["$.a"]));
    layout.received =
        layout::Opened::new(&connection.received, std::iter::once(0..connection.received.len()));
    assert_eq!(connection.refusal(&layout), "encoded_body");
}

#[test]
fn interim_responses_and_odd_headers_are_parsed() {
    let connection = Connection::answered(
        "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: x\r\n\r\nHTTP/1.1 200\r\ncontent-length:1\r\n\
         set-cookie: a\r\nset-cookie: b\r\ndate: \ttoday \r\nempty:\r\n\r\n5",
    );
    let exchange = connection.attest(reveal(&["header:Date", "$"])).unwrap();
    let headers = serde_json::json!([
        ["content-length", null],
        ["set-cookie", null],
        ["set-cookie", null],
        ["date", "today"],
        ["empty", null]
    ]);
    assert_eq!(
        (exchange.response.status, serde_json::to_value(exchange.response.headers).unwrap()),
        (200, headers)
    );
    assert_eq!([&exchange.fields[0].value, &exchange.fields[1].value], ["today", "5"]);
    assert_eq!(connection.value("header:Set-Cookie"), Err("several_matches"));
    assert_eq!(connection.value("header:Link"), Err("no_match"));
}

#[test]
fn a_status_without_the_field_is_explained() {
    for (head, code) in [
        ("204 No Content", "no_content"),
        ("302 Found\r\nLocation: https://login.example/", "redirected"),
        ("401", "unauthorized"),
        ("403", "forbidden"),
        ("429", "rate_limited"),
        ("403\r\ncf-mitigated: challenge", "bot_challenge"),
        ("503", "site_status"),
        ("200", "not_json"),
    ] {
        let connection =
            Connection::answered(format!("HTTP/1.1 {head}\r\nContent-Length: 0\r\n\r\n"));
        assert_eq!(connection.value("$.balance"), Err(code));
        assert_eq!(
            connection.attest(Selection::default()).unwrap().response.status.to_string(),
            head[..3]
        );
    }
}

#[test]
fn s7_a_truncated_response_is_refused_by_both() {
    for whole in [ok(JSON, ACCOUNT), chunked(JSON, ACCOUNT.as_bytes().chunks(40))] {
        let layout = Connection::answered(&whole).layout(Selection::default());
        for end in 0..whole.len() {
            let cut = Connection { close_notify: true, ..Connection::answered(&whole[..end]) };
            assert_eq!(cut.value("$.iban"), Err("truncated"));
            let open = layout.received.ranges.iter().map(|range| range.start..range.end.min(end));
            assert_eq!(
                cut.refusal(&Layout {
                    received: layout::Opened::new(&whole, open),
                    ..layout.clone()
                }),
                "truncated"
            );
        }
    }
}

#[test]
fn s7_a_body_that_ends_with_the_connection_needs_close_notify() {
    let cut = Connection::answered("HTTP/1.1 200 OK\r\n\r\n12\n");
    let closed = Connection { close_notify: true, ..cut.clone() };
    assert_eq!(closed.value("$").unwrap(), "12");
    assert_eq!(cut.refusal(&closed.layout(reveal(&["$"]))), "truncated");
}

#[test]
fn s7_a_body_that_ends_with_the_connection_must_show_its_own_end() {
    let closed = |kind: &str, body: &str| Connection {
        close_notify: true,
        ..Connection::answered(format!("HTTP/1.1 200 OK\r\nContent-Type: {kind}\r\n\r\n{body}"))
    };
    for (kind, body) in [(JSON, "{\"a\":100}\n"), (HTML, "<p>100</p></HTML>\r\n")] {
        assert_eq!(closed(kind, body).value("body").unwrap(), body);
    }
    assert_eq!(closed(JSON, "[100]").value("$").unwrap(), "[100]");
    assert_eq!(closed(HTML, "<p>100</p><p>1").value("css:p:first-child").unwrap(), "100");
    for (kind, body, selection) in [
        (JSON, "{\"a\":100", reveal(&["body"])),
        (JSON, "100", reveal(&["body"])),
        (JSON, "100", reveal(&["$"])),
        (JSON, "100", claim(&["$ < 500"])),
        (HTML, "<p>No debts</p>", reveal(&["body"])),
        ("application/x-ndjson", "{}\n", reveal(&["body"])),
        ("text/plain", "", reveal(&["body"])),
    ] {
        assert_eq!(closed(kind, body).attest(selection), Err("unproven_end"), "{body}");
    }
}

#[test]
fn p4_reasons_and_chunk_extensions_stay_hidden() {
    let said = |name: &str| {
        Connection::answered(format!(
            "HTTP/1.1 103 Wait, {name}\r\n\r\nHTTP/1.1 200 Hello {name}\r\nTransfer-Encoding: chunked\r\n\r\n\
             2;u={name}\r\n[1\r\n2;u={name}\r\n0]\r\n0;u={name}\r\n\r\n"
        ))
    };
    for selectors in [&["$[0]"][..], &["body"], &["header:*"], &["body", "header:*"]] {
        let selection = reveal(selectors);
        let layout = said("alice").layout(selection.clone());
        assert_eq!(layout, said("carol").layout(selection));
        let exposure = said("alice").verify(&layout).unwrap().statement.preview().exposure;
        assert!(exposure[0].reason.is_empty() && exposure[0].remarks.is_empty());
    }
}

#[test]
fn pipelined_responses_are_paired_in_order() {
    let mut head = get("/head");
    head.method = "HEAD".into();
    let received = [
        &ok(JSON, "[1]"),
        &b"HTTP/1.1 200 OK\r\nContent-Length: 50\r\n\r\n"[..],
        &chunked(JSON, [&b"[2"[..], b"]"]),
    ]
    .concat();
    let connection = Connection::new(&[get("/one"), head, get("/two")], received);
    let exchanges =
        connection.attest_all(&[reveal(&["$[0]"]), reveal(&["body"]), reveal(&["$[0]"])]).unwrap();
    let seen: Vec<_> = exchanges
        .iter()
        .map(|exchange| {
            (exchange.request.path[0].as_deref().unwrap(), exchange.fields[0].value.as_str())
        })
        .collect();
    assert_eq!(seen, [("one", "1"), ("head", ""), ("two", "2")]);
}

#[test]
fn a_preview_covers_a_shifted_response_but_not_a_changed_value() {
    let headers =
        vec![("content-encoding".into(), "br".into()), ("set-cookie".into(), "a\nb".into())];
    let seen = PreviewResponse { status: 200, headers, body: ACCOUNT.into() };
    let approved = preview(&[get("/")], &[seen], &[account_selection()], None).unwrap();
    let actual = |body: String| {
        let mut response = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n\
            Transfer-Encoding: chunked\r\n\r\n"
            .to_vec();
        for chunk in body.as_bytes().chunks(7) {
            response.extend([format!("{}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat());
        }
        response.extend(b"0\r\nDigest: d1gest\r\n\r\n");
        Connection::answered(response).declare(&[account_selection()]).unwrap().statement.preview()
    };
    assert!(
        approved.covers(&actual(
            ACCOUNT.replace("S3CRET", "a longer secret").replace("12345", "99999")
        ))
    );
    assert!(!approved.covers(&actual(ACCOUNT.replace("Zoë", "Zoe"))));
}

#[test]
fn the_greatest_body_can_be_opened_whole() {
    let connection =
        Connection::serving("text/plain", vec![b'x'; jurat_content::MAX_RECEIVED - 100]);
    let declaration = connection.declare(&[reveal(&["body"])]).unwrap();
    assert!(postcard::to_allocvec(&declaration.layout).unwrap().len() <= MAX_LAYOUT_LEN);
    assert!(declaration.statement.cost().and_gates < 50);
    assert_eq!(
        Connection::serving("text/plain", vec![b'x'; jurat_content::MAX_RECEIVED]).value("body"),
        Err("response_too_large")
    );
}

#[test]
fn all_headers_and_the_body_open_everything_that_was_received() {
    let head = "HTTP/1.1 103\r\nLink: x\r\n\r\nHTTP/1.1 200 OK\r\nSet-Cookie: a\r\nSet-Cookie: b\r\n\
        Content-Length: 1\r\n\r\n5";
    let chunks = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n\
        2\r\n[1\r\n1\r\n]\r\n0\r\nDigest: d1gest\r\n\r\n";
    let (plain, in_chunks) = (Connection::answered(head), Connection::answered(chunks));
    let statement = |connection: &Connection, selectors: &[&str]| {
        connection.verify(&connection.layout(reveal(selectors))).unwrap().statement
    };
    for connection in [&plain, &in_chunks] {
        assert!(statement(connection, &["body", "header:*"]).opens_all_received());
        assert!(!statement(connection, &["body"]).opens_all_received());
        assert!(!statement(connection, &["header:*"]).opens_all_received());
    }

    let exchange = plain.attest(reveal(&["header:*"])).unwrap();
    let headers =
        serde_json::json!([["Set-Cookie", "a"], ["Set-Cookie", "b"], ["Content-Length", "1"]]);
    assert_eq!(serde_json::to_value(exchange.response.headers).unwrap(), headers);
    assert!(exchange.fields.is_empty());
    assert_eq!(plain.attest(claim(&["header:* == \"a\""])), Err("invalid_selection"));
}

#[test]
fn p4_all_headers_leave_out_the_cookies_of_a_login() {
    let response = "HTTP/1.1 204\r\nSet-Cookie: SESSION\r\nDate: today\r\n\r\n";
    let shown = |request: Request, selectors: &[&str]| {
        let layout = Connection::new(&[request], response).layout(reveal(selectors));
        assert!(holds(&layout, "today"));
        holds(&layout, "SESSION")
    };
    assert!(shown(get("/").header("Accept", "*/*"), &["header:*"]));
    for request in [get("/").header("Cookie", "a"), get("/?token=a"), post(JSON, "[1]")] {
        assert!(!shown(request.clone(), &["header:*", "body"]));
        assert!(shown(request, &["header:*", "header:Set-Cookie"]));
    }
    let by_link = Selection { hide: strings(&["request:path:1"]), ..reveal(&["header:*"]) };
    assert!(!holds(&Connection::new(&[get("/login/secret")], response).layout(by_link), "SESSION"));
}

#[test]
fn p6_a_header_or_trailer_that_the_preview_lacked_is_not_approved() {
    let seen = |header: &str, trailer: &str, selector: &str| {
        let response = format!(
            "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n{header}\r\n\r\n0\r\n{trailer}\r\n\r\n"
        );
        Connection::answered(response).declare(&[reveal(&[selector])]).unwrap().statement.preview()
    };
    let approved = seen("a: 1", "B: 2", "header:*");
    assert_eq!(approved.exposure[0].other_names, ["B: 2"]);
    assert!(approved.covers(&seen("A: 1", "B: 2", "header:*")));
    assert!(!approved.covers(&seen("A: 1\r\nSet-Cookie: new", "B: 2", "header:*")));
    assert!(!approved.covers(&seen("A: 1", "B: 3", "header:*")));
    assert!(seen("A: 1", "B: 2", "body").covers(&seen("Set-Cookie: new", "C: 3", "body")));
}

#[test]
fn p6_free_text_that_is_always_open_is_not_approved_unseen() {
    let seen = |header: &str| {
        let response = format!("HTTP/1.1 200 OK\r\nContent-Length: 1\r\n{header}\r\n\r\n5");
        Connection::answered(response).declare(&[reveal(&[])]).unwrap().statement.preview()
    };
    let approved = seen("Content-Type: application/hal+json");
    for harmless in [
        seen("content-type: Application/HAL+json; charset=\"UTF-8\""),
        seen("Content-Encoding: gzip"),
    ] {
        assert!(approved.covers(&harmless), "{harmless:?}");
    }
    for telling in [
        seen("Content-Type: application/hal+json; profile=\"/users/alice\""),
        seen("Content-Encoding: alice"),
    ] {
        assert!(!approved.covers(&telling) && telling.covers(&telling), "{telling:?}");
    }
}
