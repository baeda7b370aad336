//! Filters, wildcards and JSON inside strings: the steps that are proven without opening anything.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;

const LANDING: &str = "the place at which a step of a JSON path lands";

#[test]
fn everyday_paths_lead_to_their_one_value() {
    let rows = r#"[{"c":1,"t":2,"b":3}]"#;
    let list = r#"{"l":[{"k":"a\/b","n":-1.50,"v":1,"t":true},{"k":"Zo\u00eb","n":10,"v":2,"u":{"w":[0,7]}},
        {"k":"Zoe","n":9.99,"v":3,"t":null},"x",[{"k":"a/b"}]]}"#;
    for (body, selector, value) in [
        (rows, "$.[0].b", "3"),
        (rows, "$..b", "3"),
        (rows, "$[*].b", "3"),
        (rows, "$[-1].b", "3"),
        (rows, "$[?@.c==1 && @.t==2].b", "3"),
        (list, "$.l[?@.k=='a/b'].v", "1"),
        (list, "$.l[?@.k=='Zoë'].v", "2"),
        (list, "$.l[?@.k>'Zoe' && @.k<'a'].v", "2"),
        (list, "$.l[?@.n<0].v", "1"),
        (list, "$.l[?@.n==-1.5].v", "1"),
        (list, "$.l[?@.n>9.99].v", "2"),
        (list, "$.l[?@.n==1e1].v", "2"),
        (list, "$.l[?@.n>=0 && @.n!=10].v", "3"),
        (list, "$.l[?@.t==true || @.n==11].v", "1"),
        (list, "$.l[?@.t==null].v", "3"),
        (list, "$.l[?@.v && !@.t].v", "2"),
        (list, "$.l[?@.u.w[1]==7].v", "2"),
        (list, "$.l[?@=='x']", "x"),
        (list, "$.l[-3].v", "3"),
        (list, "$.*[*].u.w[-1]", "7"),
        (r#"{"x":{"id":1,"v":5},"y":{"id":2,"v":6}}"#, "$[?@.id==2].v", "6"),
        (r#"{"d":"{\"a\":1}"}"#, "$.d $.a", "1"),
        (r#"{"d":" {\u0022s\":\"\\u00e9\\\"\",\n\"e\":\"[{\\\"k\\\":4}]\"}"}"#, "$.d $.s", "é\""),
        (r#"{"d":"{\"e\":\"[{\\\"k\\\":4}]\"}"}"#, "$.d $.e $[?@.k>3].k", "4"),
        (r#"/*{"a":1}*/"#, "$.a", "1"),
        (r#"/**/ cb_1({"a":1});"#, "$.a", "1"),
        (r#"go(1); var s = {"a":1};"#, "after:var s = $.a", "1"),
    ] {
        assert_eq!(Connection::serving(JSON, body).value(selector), Ok(value.into()), "{selector}");
    }
    let lines = Connection::serving("application/x-ndjson", "{\"a\":1}\r\n\n{\"b\":2}\n{\"b\":3}");
    for (selector, value) in
        [("$[0].a", "1"), ("$[1].b", "2"), ("$[-1].b", "3"), ("$[?@.b<3].b", "2")]
    {
        assert_eq!(lines.value(selector).unwrap(), value);
    }
    let nested = Connection::serving(JSON, r#"{"d":"{\"n\":12.5,\"s\":\"Zo\\u00eb\"}"}"#);
    nested.attest(claim(&["$.d $.n > 12", r#"$.d $.s == "Zoë""#])).unwrap();
}

#[test]
fn a_path_that_does_not_single_out_a_value_is_refused() {
    for (body, selector, refusal) in [
        (r#"[{"b":1},{"b":1}]"#, "$[*].b", "several_matches"),
        (r#"{"b":1,"c":{"b":1}}"#, "$..b", "several_matches"),
        (r#"[{"n":1e3}]"#, "$[?@.n>5].n", "unprovable_selector"),
        (r#"{"d":"{\"a\":1}"}"#, "$.d.a", "no_match"),
        (r#"{"d":5}"#, "$.d $.a", "not_json"),
    ] {
        assert_eq!(Connection::serving(JSON, body).value(selector), Err(refusal), "{selector}");
    }
}

#[test]
fn p4_a_search_opens_nothing() {
    let connection = Connection::serving(
        JSON,
        r#"cb_s3cret([{"kind":"rent","sum":4711},{"kind":"pay","v":1}])"#,
    );
    let layout = connection.layout(reveal(&["$[?@.kind!='rent'].v"]));
    assert!(["s3cret", "pay", "4711"].iter().all(|secret| !holds(&layout, secret)));
}

#[test]
fn s14_no_other_element_passes_a_filter() {
    for (pretended, truth, selector, refusal) in [
        (
            r#"[{"c":"EUR","v":9},{"c":"USD"}]"#,
            r#"[{"c":"EUR","v":9},{"c":"EUR"}]"#,
            "$[?@.c=='EUR'].v",
            LANDING,
        ),
        (
            r#"[{"c":"USD     "},{"c":"EUR","v":9}]"#,
            r#"[{"c":"\u0045UR"},{"c":"EUR","v":9}]"#,
            "$[?@.c=='EUR'].v",
            LANDING,
        ),
        (r#"[{"c":"EUR","v":9}]"#, r#"[{"c":"USD","v":9}]"#, "$[?@.c=='EUR'].v", LANDING),
        (r#"[{"c":1,"v":9},{"c":2.0}]"#, r#"[{"c":1,"v":9},{"c":1.0}]"#, "$[?@.c==1].v", LANDING),
        (
            r#"[{"c":1,"v":9},{"c":2.0}]"#,
            r#"[{"c":1,"v":9},{"c":1e0}]"#,
            "$[?@.c==1].v",
            "the spelling of a value that a filter compares",
        ),
        (r#"[1,9  ]"#, r#"[1,9,2]"#, "$[-1]", LANDING),
        (r#"[1, 9 ]"#, r#"[1,[9]]"#, "$[-1]", LANDING),
        (r#"{"a":{"b":9},"c":1}"#, r#"{"a":{"b":9},"b":1}"#, "$..b", LANDING),
        (r#"{"d":"{\"a\":9}"}"#, r#"{"d":"{\"b\":9}"}"#, "$.d $.a", LANDING),
        (r#"{"d":"[1        ,9]"}"#, r#"{"d":"[1","e":" ,9]"}"#, "$.d $[1]", LANDING),
        (r#"{"d":"[1 ] "}"#, r#"{"d":"[12] "}"#, "$.d $[0]", "the end of a JSON value"),
    ] {
        let layout = Connection::serving(JSON, pretended).layout(reveal(&[selector]));
        assert_eq!(Connection::serving(JSON, truth).refusal(&layout), refusal, "{truth}");
    }
    let connection = Connection::serving(JSON, r#"[{"c":1,"v":9},{"c":2}]"#);
    let mut layout = connection.layout(reveal(&["$[?@.c==1].v"]));
    layout.items[0].trails[0].hops[0].read_to = 15;
    assert_eq!(connection.refusal(&layout), "the end of the JSON that is searched");
}

fn scalar() -> impl Strategy<Value = Value> {
    prop_oneof![
        "[abé€/\"\n]{0,3}".prop_map(Value::from),
        (-30i32..30, 0..3).prop_map(|(units, places)| json!(f64::from(units) / 10f64.powi(places))),
        (-12i32..120).prop_map(Value::from),
        prop_oneof![
            Just(json!(null)),
            Just(json!(true)),
            Just(json!({"k": 1})),
            Just(json!(["a"]))
        ],
    ]
}

/// RFC 9535's comparison, on parsed values.
fn compares(value: &Value, operator: &str, literal: &Value) -> bool {
    let order = match (value, literal) {
        (Value::String(a), Value::String(b)) => Some(a.cmp(b)),
        _ => value.as_f64().zip(literal.as_f64()).and_then(|(a, b)| a.partial_cmp(&b)),
    };
    match operator {
        "!=" => !order.is_some_and(|it| it.is_eq()),
        _ => order.is_some_and(|it| match operator {
            "==" => it.is_eq(),
            "<" => it.is_lt(),
            "<=" => it.is_le(),
            ">" => it.is_gt(),
            _ => it.is_ge(),
        }),
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    /// The prover names each element in turn, and the proof passes only for the one that alone compares so.
    #[test]
    fn the_proof_of_a_filter_agrees_with_an_evaluation(
        values in prop::collection::vec(scalar(), 1..4),
        literal in scalar().prop_filter("it can be ordered", |it| it.is_string() || it.is_number()),
        operator in prop::sample::select(vec!["==", "!=", "<", "<=", ">", ">="]),
        is_escaped: bool,
    ) {
        let rows: Vec<_> = values.iter().map(|value| json!({"k": value, "v": true})).collect();
        let mut body = serde_json::to_string_pretty(&rows).unwrap();
        if is_escaped {
            body = body.replace('é', "\\u00e9").replace('€', "\\u20AC").replace('a', "\\u0061").replace('/', "\\/");
        }
        let connection = Connection::serving(JSON, &body);
        let passing: Vec<_> = (0..values.len()).filter(|&at| compares(&values[at], operator, &literal)).collect();
        for at in 0..values.len() {
            let mut layout = connection.layout(reveal(&[&format!("$[-{}].v", values.len() - at)]));
            layout.items[0].selector = format!("$[?@.k{operator}{literal}].v").parse().unwrap();
            prop_assert_eq!(connection.verify(&layout).is_ok(), passing == [at]);
        }
    }
}
