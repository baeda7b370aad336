//! A prover that declares its own layout. Mostly it declares the honest layout of a response that it would
//! like to have got, whose open bytes are those of the true one.

use super::*;
use crate::layout::{Opened, Purpose};

const NESTING: Refusal = "the nesting of the JSON before a field (at most 255 levels)";
const COMMA: Refusal = "the comma before a JSON field (at most 1023 bytes before it)";
const WHITESPACE: Refusal = "the whitespace before a JSON value";
const END: Refusal = "the end of a JSON value";

fn forge(truth: &str, pretended: &str, selection: Selection) -> Refusal {
    assert_eq!(truth.len(), pretended.len(), "{truth}");
    Connection::serving(JSON, truth)
        .refusal(&Connection::serving(JSON, pretended).layout(selection))
}

#[test]
fn opened_bytes_are_tied_to_both_directions() {
    let connection = Connection::new(&[get("/mine")], ok(JSON, "[1234]"));
    let layout = connection.layout(reveal(&["$[0]"]));
    assert_eq!(
        connection.with("1234", "1235").refusal(&layout),
        "the opened bytes of the response"
    );
    assert_eq!(connection.with("200", "500").refusal(&layout), "the opened bytes of the response");
    assert_eq!(connection.with("mine", "rich").refusal(&layout), "the opened bytes of the request");
}

#[test]
fn s8_a_gap_cannot_move_a_field() {
    let balance = || reveal(&["$.balance"]);
    assert_eq!(
        forge(r#"{"balance":5,"limit":9000}"#, r#"{"balance":          9000}"#, balance()),
        WHITESPACE
    );
    assert_eq!(
        forge(r#"{"balance":5,"limit":9000}"#, r#"{"balance"          :9000}"#, balance()),
        WHITESPACE
    );
    assert_eq!(
        forge(r#"{"other":{"balance":9000}}"#, r#"         {"balance":9000} "#, balance()),
        WHITESPACE
    );
    assert_eq!(
        forge(
            r#"{"balance":5,"limit":9000}"#,
            r#"{"balance":          9000}"#,
            claim(&["$.balance > 10"])
        ),
        WHITESPACE
    );
}

#[test]
fn s8_decoys_are_refused() {
    let b = || reveal(&["$.b"]);
    assert_eq!(forge(r#"{"x":{"y":1,"b":9}}"#, r#"{"x":111111,"b":9} "#, b()), NESTING);
    assert_eq!(
        forge(r#"{"x":"}","y":{"z":1,"b":9}}"#, r#"{"x":11111111111111,"b":9} "#, b()),
        NESTING
    );
    assert_eq!(forge(r#"{"x":1,"a,\"b":9}"#, r#"{"x":11111,"b":9}"#, b()), NESTING);
    assert_eq!(
        forge(r#"{"x":"\\","y":{"\"":1,"b":9}}"#, r#"{"x":1111111111111111,"b":9} "#, b()),
        NESTING
    );
    assert_eq!(forge(r#"["a,9,"]"#, r#"[11,9,1]"#, reveal(&["$[1]"])), NESTING);
    // The gap leaves `a` and enters its sibling, so that its depth is right at its end.
    assert_eq!(
        forge(
            r#"{"a":{"x":1},"c":{"y":1,"b":9}}"#,
            r#"{"a":{"x":1111111111111,"b":9}}"#,
            reveal(&["$.a.b"])
        ),
        NESTING
    );
    let overflow = format!(r#"{{"x":{}{{"y":1,"b":9}}{}}}"#, "[".repeat(255), "]".repeat(255));
    assert_eq!(
        forge(&overflow, &format!(r#"{{"x":{},"b":9}}{}"#, "1".repeat(261), " ".repeat(256)), b()),
        NESTING
    );
}

#[test]
fn s8_an_index_counts_every_comma_at_its_level_and_no_other() {
    const INDEX: Refusal = "the index of a JSON element";
    assert_eq!(forge("[1,2,9]", "[111,9]", reveal(&["$[1]"])), INDEX);
    assert_eq!(forge(r#"[",",9]"#, "[1,1,9]", reveal(&["$[2]"])), INDEX);
    assert_eq!(forge("[[1,2],9]", "[11,22,9]", reveal(&["$[2]"])), INDEX);
    assert_eq!(
        forge(r#"[0,0,{"k":1},9]"#, r#"[111,{"k":1},9]"#, reveal(&["$[-2]", "$[2]"])),
        INDEX
    );

    let connection = Connection::serving(JSON, "[9,1]");
    let mut layout = connection.layout(reveal(&["$[0]"]));
    layout.items[0].selector = "$[1]".parse().unwrap();
    assert_eq!(connection.refusal(&layout), "invalid_layout");
}

#[test]
fn s8_a_filter_and_its_value_lie_in_one_element() {
    let euros = || reveal(&["$[?@.c=='EUR'].v"]);
    assert_eq!(
        forge(
            r#"[{"c":"EUR","v":1},{"c":"JPY","v":9}]"#,
            r#"[{"c":"EUR","w":1111111111111,"v":9}]"#,
            euros()
        ),
        NESTING
    );
}

#[test]
fn s8_keys_prefixes_and_origins_are_checked_in_the_open() {
    let connection = Connection::serving(JSON, r#"{"limit":{"a":9}}"#);
    let honest = connection.layout(reveal(&["$.limit.a", "body"]));
    let edited = |selector: &str, edit: fn(&mut jurat_content::json::Trail)| {
        let mut layout = honest.clone();
        layout.items[0].selector = selector.parse().unwrap();
        edit(&mut layout.items[0].trails[0]);
        connection.verify(&layout).err()
    };
    assert_eq!(edited("$.limit.a", |_| {}), None);
    assert_eq!(edited("$.balance.a", |_| {}), Some("invalid_layout"));
    assert_eq!(
        edited("$.a", |trail| (trail.opening, trail.root, _) = (0..9, 9, trail.hops.remove(0))),
        Some("invalid_layout")
    );
    assert_eq!(
        edited("$.a", |trail| (trail.opening, trail.root, _) = (9..9, 9, trail.hops.remove(0))),
        Some("invalid_layout")
    );
    assert_eq!(edited("$[0].a", |trail| trail.hops[0].key = None), Some("invalid_layout"));
}

#[test]
fn s9_neither_a_prefix_nor_a_suffix_is_the_value() {
    assert_eq!(forge(r#"{"a":1000}"#, r#"{"a":10  }"#, reveal(&["$.a"])), END);
    assert_eq!(forge(r#"{"a":9e-9}"#, r#"{"a":9   }"#, reveal(&["$.a"])), END);
    assert_eq!(forge("1000", "10  ", reveal(&["$"])), END);
    assert_eq!(forge(r#"{"a":-900}"#, r#"{"a": 900}"#, reveal(&["$.a"])), WHITESPACE);
    assert_eq!(forge("[1,0.900]", "[1,  900]", reveal(&["$[1]"])), COMMA);
    let far = " ".repeat(1100);
    let (truth, pretended) = (format!("[1{far}900]"), format!("[ {far}900]"));
    assert_eq!(forge(&truth, &pretended, reveal(&["$[0]"])), COMMA);
    assert_eq!(forge("[-900]", "[ 900]", claim(&["$[0] > 0"])), COMMA);
    assert_eq!(forge(r#"{"a":-900}"#, r#"{"a": 900}"#, claim(&["$.a > 0"])), WHITESPACE);
    assert_eq!(forge(r#"{"a":1000}"#, r#"{"a":10  }"#, claim(&["$.a < 50"])), "a claim");
    assert_eq!(forge(r#"{"a":"DE\"x"}"#, r#"{"a":"DE"   }"#, claim(&["$.a == \"DE\""])), "a claim");
    assert_eq!(
        forge(r#"{"a":1,"b":"9000"}"#, r#"{"a":        9000}"#, claim(&["$.a > 50"])),
        WHITESPACE
    );

    let connection = Connection::serving(JSON, r#"{"a":"DE\",x"}"#);
    let mut layout = connection.layout(reveal(&["$.a"]));
    layout.items[0].purpose = Purpose::Show { len: 5 };
    assert_eq!(connection.refusal(&layout), "invalid_json_value");
}

#[test]
fn s9_a_window_that_the_body_cuts_does_not_read_the_next_response() {
    let serving =
        |first| Connection::new(&[get("/a"), get("/b")], [ok(JSON, first), ok(JSON, "0")].concat());
    let layout = serving(r#"["a"]"#)
        .declare(&[claim(&["$[0] startswith \"a\""]), hide(&[])])
        .unwrap()
        .layout;
    assert_eq!(serving(r#"["abc"#).refusal(&layout), "a claim");
}

#[test]
fn s9_a_claim_on_a_header_is_on_all_of_its_value() {
    let response =
        |line: &str| Connection::answered(format!("HTTP/1.1 204\r\nX-Role:{line}\r\n\r\n"));
    let not_guest = || claim(&["header:X-Role != \"guest\""]);
    let layout = response("admins").layout(not_guest());
    for padded in [" guest", "\tguest", "guest ", "guest\t"] {
        assert_eq!(response(padded).refusal(&layout), "a claim");
    }
    assert_eq!(response(" guest").refusal(&response(" admin").layout(not_guest())), "a claim");
    let long = |end: &str| response(&format!(" 1{}{end}", "0".repeat(47)));
    let layout = long("0").layout(reveal(&[]));
    let items = response(" 5").layout(claim(&["header:X-Role > 1"])).items;
    assert_eq!(long("x").refusal(&Layout { items, ..layout }), "a claim");
}

#[test]
fn s7_hidden_bytes_of_a_response_cannot_change_its_framing() {
    let pretended = Connection::answered(
        "HTTP/1.1 200 OK\r\nX: ......................\r\nContent-Length: 1\r\n\r\n5",
    );
    let layout = pretended.layout(reveal(&["$"]));
    for truth in
        ["a\r\nContent-Length: 999", "a\r\n\r\nbody of the error", "aa\nContent-Length: 999"]
    {
        assert_eq!(
            pretended.with("......................", truth).refusal(&layout),
            "a hidden header of the response"
        );
    }

    let connection = Connection::answered(chunked(JSON, [&b"[10"[..], b"00]"]));
    let layout = connection.layout(hide(&[]));
    for text in ["200", " OK", "K\r\n", JSON, "chunked", "Digest", "3;", ";e=", "\r\n3;", "\r\n0"] {
        let at = position(&connection.received, text).unwrap();
        let received =
            Opened::new(&connection.received, [0..at, at + text.len()..connection.received.len()]);
        assert_eq!(
            connection.refusal(&Layout { received, ..layout.clone() }),
            "invalid_response",
            "{text}"
        );
    }
}

#[test]
fn s7_a_hidden_reason_or_chunk_extension_cannot_change_the_framing() {
    let pretended = Connection::answered(
        "HTTP/1.1 103 aaaaaaaaa\r\n\r\nHTTP/1.1 200 bbbbbbbbb\r\nTransfer-Encoding: chunked\r\n\r\n\
         2;ccccccccc\r\n[1\r\n2;ddddddddd\r\n0]\r\n0;eeeeeeeee\r\n\r\n",
    );
    for selection in [reveal(&[]), reveal(&["body"]), claim(&["$[0] == 10"])] {
        let layout = pretended.layout(selection);
        pretended.verify(&layout).unwrap();
        for remark in ["a", "b", "c", "d", "e"].map(|letter| letter.repeat(9)) {
            for truth in ["\r\n00\r\n1;x", "x\nX-A: 12", "12345678\r"] {
                let refusal = pretended.with(&remark, truth).refusal(&layout);
                assert_eq!(refusal, "a hidden reason or chunk extension");
            }
        }
    }
}

#[test]
fn s7_a_timeout_is_no_answer_to_the_request() {
    let response = "HTTP/1.1 408\r\nContent-Length: 0\r\n\r\n";
    let connection = Connection::answered(response);
    assert_eq!(connection.attest(reveal(&[])), Err("site_status"));
    let received = Opened::new(response.as_bytes(), std::iter::once(0..response.len()));
    let layout = Layout { received, ..connection.with("408", "404").layout(reveal(&[])) };
    assert_eq!(connection.refusal(&layout), "site_status");
}

#[test]
fn s7_responses_cannot_be_mispaired() {
    let two = Connection::new(
        &[get("/a"), get("/b")],
        [ok(JSON, "[1]"), ok(JSON, r#"{"x":9}"#)].concat(),
    );
    let honest = two.declare(&[reveal(&["body"]), reveal(&["$.x"])]).unwrap().layout;
    for (exchange, refusal) in [(0, "invalid_layout"), (2, "invalid_layout")] {
        let mut layout = honest.clone();
        layout.items[1].exchange = exchange;
        assert_eq!(two.refusal(&layout), refusal);
    }

    let one = Connection::new(&[get("/a")], ok(JSON, "[1]"));
    let single = one.layout(hide(&[]));
    let surplus = Connection { received: two.received.clone(), ..one.clone() };
    assert_eq!(surplus.refusal(&single), "invalid_response");
    assert_eq!(
        surplus.refusal(&Layout { received: honest.received.clone(), ..single.clone() }),
        "invalid_response"
    );
    let unanswered = Connection { received: one.received.clone(), ..two.clone() };
    assert_eq!(unanswered.refusal(&Layout { sent: honest.sent, ..single.clone() }), "truncated");

    // The first request is hidden, so that the first response would pass as the answer to the second.
    let second = position(&two.sent, "GET /b").unwrap();
    let sent = Opened::new(&two.sent, std::iter::once(second..two.sent.len()));
    assert_eq!(unanswered.refusal(&Layout { sent, ..single }), "invalid_request");
}

#[test]
fn s7_partial_and_ambiguous_responses_are_refused() {
    let honest = Connection::serving(JSON, "1").layout(hide(&[]));
    for response in [
        "HTTP/1.1 206 Partial\r\nContent-Length: 1\r\n\r\n1",
        "HTTP/1.1 101\r\n\r\nHTTP/1.1 204\r\n\r\n",
        "HTTP/1.1 200\r\nContent-Length: 1\r\nContent-Length: 1\r\n\r\n1",
        "HTTP/1.1 204\r\nContent-Length: 5\r\nTransfer-Encoding: chunked\r\n\r\n",
        "HTTP/1.0 200\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
        "HTTP/1.1 200\r\nTransfer-Encoding: gzip\r\n\r\n0\r\n\r\n",
        "HTTP/1.1 200\r\nTransfer-Encoding: chunked\r\n\r\n1\r\n1230\r\n\r\n",
    ] {
        let received = Opened::new(response.as_bytes(), std::iter::once(0..response.len()));
        let layout = Layout { received, ..honest.clone() };
        assert_eq!(Connection::answered(response).refusal(&layout), "invalid_response");
    }
}

#[test]
fn s8_a_key_needs_its_colon_and_a_charset_that_keeps_quotes() {
    let relaid = |content_type: &str, truth: &str| {
        let truth = Connection::serving(content_type, truth);
        let mut layout = Connection::serving(JSON, r#"{"a":9}"#).layout(reveal(&["$.a"]));
        layout.received = truth.layout(reveal(&["body"])).received;
        truth.verify(&layout).err()
    };
    assert_eq!(relaid(JSON, r#"{"a":9}"#), None);
    assert_eq!(relaid(JSON, r#"{"a",9}"#), Some("invalid_layout"));
    assert_eq!(relaid(JSON, r#"["a":9]"#), Some("invalid_layout"));
    assert_eq!(relaid("text/x; charset=sjis", r#"{"a":9}"#), Some("unsupported_charset"));
}

#[test]
fn s8_a_second_trail_cannot_leave_what_the_first_has_proven() {
    let edited = |body: &str, selectors: [&str; 2], edit: fn(&mut crate::layout::Item)| {
        let connection = Connection::serving(JSON, body);
        let mut layout = connection.layout(reveal(&[selectors[0], selectors[1], "body"]));
        edit(&mut layout.items[1]);
        connection.verify(&layout).err()
    };
    let other_index = edited("[[1,2]]", ["$[0][0]", "$[0][1]"], |item| {
        item.selector = "$[1][1]".parse().unwrap();
    });
    assert_eq!(other_index, Some("invalid_layout"));
    let other_value = edited(r#"{"a":[1],"b":[9]}"#, ["$.a", "$.a[0]"], |item| {
        item.trails[0].hops[0].value = 13;
    });
    assert_eq!(other_value, Some("invalid_layout"));
    let other_root = edited(r#"[1,[9]]"#, ["$[0]", "$[1]"], |item| {
        item.selector = "$".parse().unwrap();
        let trail = &mut item.trails[0];
        (trail.root, trail.hops) = (3, Vec::new());
    });
    assert_eq!(other_root, Some(WHITESPACE));
}
