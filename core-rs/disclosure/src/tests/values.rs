use jurat_claims::Notation;
use serde_json::json;

use super::*;
use crate::layout::Purpose;

fn decide(value: &str, predicate: &str) -> std::result::Result<(), Refusal> {
    Connection::serving(JSON, format!(r#"{{"v":{value}}}"#))
        .attest(claim(&[&format!("$.v {predicate}")]))
        .map(drop)
}

#[test]
fn numbers_compare_exactly_or_are_refused() {
    for value in
        ["10000", "10000.01", "1e5", "9007199254740993", "\"10,000.00\"", "\"10.000,00 €\""]
    {
        assert_eq!(decide(value, ">= 10000"), Ok(()), "{value}");
    }
    for value in ["9999.99", "-20000"] {
        assert_eq!(decide(value, ">= 10000"), Err("false_claim"));
        let layout = Connection::serving(JSON, format!("[{}]", "9".repeat(value.len())))
            .layout(claim(&["$[0] >= 10000"]));
        assert_eq!(Connection::serving(JSON, format!("[{value}]")).refusal(&layout), "a claim");
    }
    assert_eq!(decide("9007199254740993", "> 9007199254740992"), Ok(()));
    assert_eq!(decide("\"10.000\"", ">= 10000"), Err("ambiguous_number"));
    assert_eq!(decide("\"10.000\"", ">= 10000 as 1.234,56"), Ok(()));
}

#[test]
fn claims_are_attested_with_their_types_and_formats() {
    let body = r#"{"born":"1990-02-03","country":"DE","sum":"$1,250.00","mail":"zoe@uni.example"}"#;
    let claims = [
        "$['born'] <= \"2008-12-25\"",
        "$.country in [\"DE\",\"FR\"]",
        "$.sum > 1e3",
        "$.mail endswith \"@uni.example\"",
    ];
    let exchange = Connection::serving(JSON, body).attest(claim(&claims)).unwrap();
    let expected = json!([
        {"selector": "$.born", "type": "date", "op": "<=", "value": "2008-12-25"},
        {"selector": "$.country", "type": "string", "op": "in", "value": ["DE", "FR"]},
        {"selector": "$.sum", "type": "number", "op": ">", "value": "1000", "format": "$1,234.56"},
        {"selector": "$.mail", "type": "string", "op": "endswith", "value": "@uni.example"},
    ]);
    assert_eq!(serde_json::to_value(exchange.claims).unwrap(), expected);
}

#[test]
fn no_declared_range_tells_the_count_of_digits() {
    let seen = |balance: &str| {
        let connection = Connection::serving(
            JSON,
            format!(r#"{{"balance":{balance},"note":"{}"}}"#, "x".repeat(99 - balance.len())),
        );
        let declaration = connection.declare(&[claim(&["$.balance > 1"])]).unwrap();
        (declaration.layout, declaration.statement.received.reads)
    };
    assert_eq!(seen("2"), seen("123456789.25"));
}

#[test]
fn the_wires_of_a_commitment_hold_the_limbs_of_its_value() {
    let head = "HTTP/1.1 200 OK\r\nX-Since: 2020-01-02\r\nContent-Length: 1\r\n\r\n7";
    let connection = Connection::new(
        &[get("/a"), get("/b")],
        [&ok(JSON, r#"{"name":"Zoë","sum":-12.5}"#), head.as_bytes()].concat(),
    );
    let commit = |selectors| Selection { commit: strings(selectors), ..Selection::default() };
    let declaration =
        connection.declare(&[commit(&["$.sum", "$.name"]), commit(&["header:X-Since"])]).unwrap();
    let proven = connection.verify(&declaration.layout).unwrap();

    let kinds: Vec<_> = proven
        .statement
        .exchanges
        .iter()
        .flat_map(|exchange| &exchange.commitments)
        .map(|commitment| &commitment.kind)
        .collect();
    assert_eq!(kinds, ["number", "string", "date"]);
    let padded = |limb: &Vec<bool>| {
        std::array::from_fn(|at| bits::to_bytes(limb).get(at).copied().unwrap_or(0))
    };
    let wires: Vec<Vec<[u8; 32]>> =
        proven.limbs.iter().map(|limbs| limbs.iter().map(padded).collect()).collect();
    let sources = [
        (Notation::Json, "-12.5"),
        (Notation::Json, "\"Zoë\""),
        (Notation::Json, "\"2020-01-02\""),
    ];
    let limbs = declaration.layout.items.iter().zip(sources).map(|(item, (notation, source))| {
        let Purpose::Commit(encoding) = &item.purpose else { panic!("not a commitment") };
        encoding.encode(&encoding.read(&notation, source.as_bytes()).unwrap()).unwrap()
    });
    assert_eq!(wires, limbs.collect::<Vec<_>>());
    assert_eq!(
        connection.with("-12.5", "false").refusal(&declaration.layout),
        "the syntax of a committed value"
    );
}

#[test]
fn s9_the_end_of_the_body_ends_only_a_root_number() {
    Connection::serving(JSON, "12").attest(claim(&["$ > 5"])).unwrap();
    let refusal = |truth: &str, pretended: &str, text: &str| {
        let mut layout = Connection::serving(JSON, pretended).layout(claim(&[text]));
        let truth = Connection::serving(JSON, truth);
        layout.received = truth.layout(reveal(&["body"])).received;
        truth.refusal(&layout)
    };
    assert_eq!(refusal("[12", "[12]", "$[0] < 50"), "a claim");
    assert_eq!(refusal(&format!("1.{}e9", "0".repeat(60)), "1", "$ < 50"), "a claim");
}

#[test]
fn p4_the_preview_shows_where_each_hidden_value_starts() {
    let declaration =
        Connection::serving(JSON, "[1,22222,3]").declare(&[claim(&["$[2] > 1", "$[1] > 1"])]);
    let body = &declaration.unwrap().statement.preview().exposure[0].body;
    assert_eq!(serde_json::to_value(body).unwrap(), json!(["[", 2, 6, 2]));
}

#[test]
fn s9_json_in_latin_1_does_not_differ_from_its_own_text() {
    let pretended = Connection::serving("application/json; charset=iso-8859-1", r#"["Turkiye"]"#);
    let layout = pretended.layout(claim(&[r#"$[0] != "Türkiye""#]));
    assert_eq!(pretended.with("Turk", b"T\xfcrk").refusal(&layout), "a claim");
}
