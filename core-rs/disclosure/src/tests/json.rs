use jurat_claims::selectors::{JsonPath, PathStep, Selector};
use jurat_content::json::{Hop, MemberKey, Trail, type_of};
use proptest::prelude::*;
use serde_json::Value;

use super::*;
use crate::layout::{Item, Purpose};

#[test]
fn values_are_exact() {
    let body = "\u{feff})]}',\n {\r\n\t\"名前\" :\t\"Zoë 😀\", \"e\\u0301\": \"\\u00e9\\ud83d\\ude00\\n\", \"a.b\": {\"it's \\\"q\\\"\": null},\n\
        \"empty\": [\"\", [], {}, [ [ 0 ] ]], \"n\": -1.50E+3 , \"t\": true}\n";
    let connection = Connection::serving(JSON, body);
    let cases = [
        ("$.t", "boolean", "true"),
        ("$.名前", "string", "Zoë 😀"),
        ("$.e\u{301}", "string", "é😀\n"),
        (r#"$['a.b']['it\'s "q"']"#, "null", "null"),
        ("$.empty[0]", "string", ""),
        ("$.empty[2]", "object", "{}"),
        ("$.empty[3]", "array", "[ [ 0 ] ]"),
        ("$.empty[3][0][0]", "number", "0"),
        ("$.n", "number", "-1.50E+3"),
    ];
    let fields = connection.attest(reveal(&cases.map(|case| case.0))).unwrap().fields;
    for (field, case) in fields.iter().zip(cases) {
        assert_eq!((field.selector.as_str(), field.kind.as_str(), field.value.as_str()), case);
        assert_eq!(connection.value(case.0).unwrap(), case.2);
    }
}

#[test]
fn filters_and_indexes_share_an_array() {
    let body = r#"[{"v":1,"c":"USD"},{"v":2,"c":"E\u0055R"},7,{"o":{"id":100.0},"v":4},[5,6]]"#;
    let connection = Connection::serving(JSON, body);
    let selection = reveal(&[
        "$[?@.c=='EUR'].v",
        "$[2]",
        "$[?@.o.id==100].v",
        "$[3].v",
        "$[4][1]",
        "$[?@[0]==5]",
    ]);
    let values: Vec<_> =
        connection.attest(selection).unwrap().fields.into_iter().map(|field| field.value).collect();
    assert_eq!(values, ["2", "7", "4", "4", "6", "[5,6]"]);
    assert!(!holds(&connection.layout(reveal(&["$[?@.c=='EUR'].v"])), "USD"));
    assert_eq!(connection.value("$[?@.c=='CHF'].v"), Err("no_match"));
}

#[test]
fn what_cannot_be_proven_is_refused_with_its_cause() {
    assert_eq!(Connection::serving(JSON, r#"{"a":1,"a":2}"#).value("$.a"), Err("several_matches"));
    assert_eq!(
        Connection::serving(JSON, r#"{"a":"\ud800"}"#).value("$.a"),
        Err("invalid_json_value")
    );
    assert_eq!(
        Connection::serving("application/json; charset=Shift_JIS", "[1]").value("$[0]"),
        Err("unsupported_charset")
    );
    let nested = |depth| {
        Connection::serving(JSON, format!("[{}{},1]", "[".repeat(depth), "]".repeat(depth)))
    };
    assert_eq!(nested(255).value("$[1]").unwrap(), "1");
    assert_eq!(nested(256).value("$[1]"), Err("json_too_deep"));
}

#[test]
fn a_byte_that_is_not_utf8_does_not_hide_the_charset() {
    let serving = |content_type: &str, body: &[u8]| {
        let rest = format!("\"\r\nContent-Length: {}\r\n\r\n", body.len());
        let head = format!("HTTP/1.1 200 OK\r\nContent-Type: {content_type}; name=\"");
        Connection::answered([head.as_bytes(), b"\x96\xbe", rest.as_bytes(), body].concat())
    };
    let truth = serving("application/json; charset=Shift_JIS", b"[1]");
    assert_eq!(truth.value("$[0]"), Err("unsupported_charset"));

    let mut layout =
        serving("application/json; charset=us-ascii ", b"[1]").layout(reveal(&["$[0]"]));
    layout.received = truth.layout(reveal(&["body"])).received;
    assert_eq!(truth.verify(&layout).err(), Some("unsupported_charset"));

    let page = serving("text/html; charset=Shift_JIS", b"<b>\x83\x5c</b>");
    assert_eq!(page.value("css:b").unwrap(), "ソ");
}

#[test]
fn a_megabyte_before_a_field_is_scanned_once_and_nothing_after_it() {
    let filler = r#"{"text":"a \"quoted\" ] }, value","n":[1,2]},"#.repeat(24_000);
    let connection = Connection::serving(
        JSON,
        format!(r#"{{"rows":[{filler}0],"a":1,"b":2,"more":[{filler}0]}}"#),
    );
    let proven = connection.verify(&connection.layout(reveal(&["$.a", "$.b"]))).unwrap();
    let cost = proven.statement.cost();
    assert!(filler.len() > 1 << 20 && cost.bytes_read < filler.len() + 300);
    assert!(proven.and_gates < 29 * filler.len());
    assert!(cost.and_gates.abs_diff(proven.and_gates as u64) < cost.and_gates / 20);
}

/// Few keys, and strings that look like JSON, so that decoys abound.
fn documents() -> impl Strategy<Value = Value> {
    let text = prop::collection::vec(
        prop::sample::select(vec![
            "\"", "\\", "a", ":", ",", "[", "]", "{", "}", "1", " ", "é", "\"a\":1,",
        ]),
        0..5,
    );
    let leaf = prop_oneof![
        (0..200).prop_map(Value::from),
        text.prop_map(|parts| parts.concat().into()),
        Just(Value::Null)
    ];
    let containers = |inner: BoxedStrategy<Value>| {
        let keys = prop::sample::select(strings(&["a", "b", "\"a", "\\", "A"]));
        let objects = prop::collection::vec((keys, inner.clone()), 0..4).prop_map(Value::from_iter);
        prop_oneof![prop::collection::vec(inner, 0..4).prop_map(Value::from), objects]
    };
    containers(leaf.prop_recursive(3, 16, 4, containers).boxed())
}

fn all_paths<'v>(value: &'v Value, path: Vec<PathStep>, paths: &mut Vec<(String, &'v Value)>) {
    let children: Vec<_> = match value {
        Value::Array(items) => (0..).map(PathStep::Index).zip(items).collect(),
        Value::Object(members) => {
            members.iter().map(|(name, member)| (PathStep::Name(name.clone()), member)).collect()
        }
        _ => Vec::new(),
    };
    for (step, child) in children {
        all_paths(child, [path.clone(), vec![step]].concat(), paths);
    }
    paths.push((JsonPath(path).to_string(), value));
}

fn spelt(document: &Value, pretty: bool) -> String {
    if pretty { format!("{document:#}") } else { document.to_string() }
}

fn parsed(field: &jurat_attestation::Field) -> Value {
    if field.kind == "string" {
        field.value.clone().into()
    } else {
        serde_json::from_str(&field.value).unwrap()
    }
}

/// Every way to point at something that looks like the value of one step from the root.
fn forgeries(text: &[u8], step: &PathStep) -> Vec<(Hop, usize)> {
    let spans =
        (1..text.len()).flat_map(|start| (start + 1..=text.len()).map(move |end| start..end));
    let forge = |span: Range<usize>| {
        let key = match step {
            PathStep::Name(_) => {
                let colon = text[..span.start].iter().rposition(|byte| *byte == b':')?;
                Some(MemberKey { range: colon.checked_sub(3)?..colon, colon })
            }
            _ => None,
        };
        Some((Hop { key, value: span.start, read_to: 0 }, span.len()))
    };
    spans.filter(|span| type_of(&text[span.clone()]).is_some()).filter_map(forge).collect()
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn any_set_of_paths_gives_what_serde_json_reads(document in documents(), pretty: bool, chunk in 1..40usize, picks: u64) {
        let mut paths = Vec::new();
        all_paths(&document, Vec::new(), &mut paths);
        let picked: Vec<_> = paths.iter().enumerate().filter(|(at, _)| picks >> (at % 32 * 2) & 3 == 0).map(|(_, path)| path).collect();
        let connection = Connection::answered(chunked(JSON, spelt(&document, pretty).as_bytes().chunks(chunk)));
        let selectors: Vec<_> = picked.iter().map(|(path, _)| path.as_str()).collect();
        let fields = connection.attest(reveal(&selectors)).unwrap().fields;
        prop_assert_eq!(fields.iter().map(parsed).collect::<Vec<_>>(), picked.iter().map(|(_, value)| (*value).clone()).collect::<Vec<_>>());
    }

    #[test]
    fn s8_of_all_offsets_only_the_true_one_is_accepted(document in documents(), pretty: bool, index in 0..3u32) {
        let text = spelt(&document, pretty);
        let (step, truth) = match &document {
            Value::Array(items) => (PathStep::Index(index), items.get(index as usize)),
            _ => (PathStep::Name("a".into()), document.get("a")),
        };
        let connection = Connection::serving(JSON, &text);
        let mut layout = connection.layout(reveal(&["body"]));
        let mut accepted = Vec::new();
        for (hop, len) in forgeries(text.as_bytes(), &step) {
            let trails = vec![Trail { hops: vec![hop], ..Trail::default() }];
            let selector = Selector::from(JsonPath(vec![step.clone()]));
            layout.items = vec![Item { exchange: 0, selector, purpose: Purpose::Show { len }, trails, hint: Default::default() }];
            accepted.extend(connection.verify(&layout).ok().map(|proven| parsed(&proven.statement.exchanges[0].fields[0])));
        }
        prop_assert_eq!(accepted, Vec::from_iter(truth.cloned()));
    }
}
