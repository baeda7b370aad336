//! JSON paths with filters, wildcards and JSON in strings. What is proven is the one node that RFC 9535
//! selects, also if the prover's layout is that of another body.
#![no_main]

use jurat_claims::Op;
use std::cmp::Ordering;

use jurat_claims::selectors::{Filter, JsonPath, Literal, Locator, PathStep, Selector};
use jurat_content::encode_requests;
use jurat_disclosure::Layout;
use jurat_fuzz::connection::{Connection, showing};
use jurat_fuzz::samples::{JSON, JSON_SELECTORS, LIST, REQUESTS, SEARCHES};
use jurat_fuzz::{first_parts, mutated, plant, request, response, seed};
use serde_json::Value;

/// Greater statements are not run.
const MAX_GATES: u64 = 1_000_000;

libfuzzer_sys::fuzz_target!(init: plant(seeds), |data: &[u8]| {
    let [chunk_len, data @ ..] = data else { return };
    let [selector, body, edits] = first_parts(data);
    let selector = String::from_utf8_lossy(selector);
    let Ok(Selector::Value(Locator { element: None, cut: None, paths })) = selector.parse() else {
        return;
    };
    let serving = |body: &[u8]| Connection {
        sent: encode_requests(&[request(REQUESTS[0])]).unwrap(),
        received: response("application/json", body, *chunk_len),
        close_notify: false,
    };
    let honest = serving(body);
    let Ok(declared) = honest.declare(&[showing(&selector)]) else { return };
    if declared.statement.cost().and_gates > MAX_GATES {
        return;
    }
    assert_eq!(honest.run(&declared.statement, &[]), Ok(0));
    compare(&honest, &declared.layout, body, &paths);

    let truth = mutated(body, edits);
    let lied_about = serving(&truth);
    let checked = lied_about.check(&declared.layout).ok().filter(|_| truth != body);
    if checked.is_some_and(|statement| lied_about.run(&statement, &[]).is_ok()) {
        compare(&lied_about, &declared.layout, &truth, &paths);
    }
});

fn seeds() -> Vec<Vec<u8>> {
    let plain = JSON_SELECTORS.iter().map(|selector| [selector, JSON, "\0\t1"]);
    let cases = plain.chain(SEARCHES.iter().map(|selector| [selector, LIST, "\0\x20a"]));
    cases.flat_map(|parts| [0, 9].map(|chunk_len| seed(&[chunk_len], &parts))).collect()
}

/// Holds the field of a proven layout against an evaluation of the whole body.
fn compare(connection: &Connection, layout: &Layout, body: &[u8], paths: &[JsonPath]) {
    let mut found = Value::from(String::from_utf8_lossy(body));
    for path in paths {
        let Some(root) = parse(found.as_str().expect("a path starts in a string")) else { return };
        let nodes = select(&root, &path.0);
        // Which row `[any]` stands for is the prover's choice, and the RFC has no answer.
        if path.0.contains(&PathStep::Chosen) {
            return assert!(!nodes.is_empty(), "{path} selects nothing");
        }
        assert_eq!(nodes.len(), 1, "{path} selects {nodes:?}");
        found = nodes[0].clone();
    }
    let statement = connection.check(layout).unwrap();
    let field = &statement.exchanges()[0].fields[0];
    match field.kind.as_str() {
        "string" => assert_eq!(found, field.value),
        _ => assert_eq!(found, field.value.parse::<Value>().unwrap()),
    }
}

/// `None` where serde_json's tree says less than the text: it keeps one of several members with one
/// name, and rounds long numbers.
fn parse(text: &str) -> Option<Value> {
    let value: Value = text.parse().ok()?;
    let colons = |text: &str| text.matches(':').count();
    let has_all_members = colons(text) == colons(&value.to_string());
    (has_all_members && is_exact(text) && !text.contains('\u{fffd}')).then_some(value)
}

/// Whether floats keep every number of this text apart.
fn is_exact(text: &str) -> bool {
    text.split(|c: char| !c.is_ascii_digit() && !".eE+-".contains(c)).all(|number| {
        number.len() < 15 && number.split(['e', 'E']).skip(1).all(|exponent| exponent.len() < 3)
    })
}

fn select<'a>(root: &'a Value, steps: &[PathStep]) -> Vec<&'a Value> {
    steps.iter().fold(vec![root], |nodes, step| {
        nodes.into_iter().flat_map(|node| follow(node, step)).collect()
    })
}

fn follow<'a>(node: &'a Value, step: &PathStep) -> Vec<&'a Value> {
    let elements = node.as_array().into_iter().flatten();
    let children = elements.clone().chain(node.as_object().into_iter().flat_map(|it| it.values()));
    match step {
        PathStep::Name(name) => Vec::from_iter(node.get(name)),
        PathStep::Index(index) => Vec::from_iter(node.get(*index as usize)),
        PathStep::FromEnd(index) => Vec::from_iter(elements.rev().nth(*index as usize - 1)),
        PathStep::Any | PathStep::Chosen => children.collect(),
        PathStep::Descendant(name) => {
            node.get(name).into_iter().chain(children.flat_map(|it| follow(it, step))).collect()
        }
        PathStep::Filter(filter) => children.filter(|child| passes(child, filter)).collect(),
    }
}

fn passes(node: &Value, filter: &Filter) -> bool {
    match filter {
        Filter::Has(key) => !select(node, key).is_empty(),
        Filter::Not(inner) => !passes(node, inner),
        Filter::All(parts) => parts.iter().all(|part| passes(node, part)),
        Filter::Any(parts) => parts.iter().any(|part| passes(node, part)),
        Filter::Compare(key, comparison, literal) => {
            let order = select(node, key).pop().and_then(|value| order(value, literal));
            match comparison {
                Op::Eq => order.is_some_and(Ordering::is_eq),
                Op::Ne => !order.is_some_and(Ordering::is_eq),
                Op::Le => order.is_some_and(Ordering::is_le),
                Op::Ge => order.is_some_and(Ordering::is_ge),
                Op::Lt => order.is_some_and(Ordering::is_lt),
                Op::Gt => order.is_some_and(Ordering::is_gt),
                other => panic!("a filter was parsed with {other}"),
            }
        }
    }
}

fn order(value: &Value, literal: &Literal) -> Option<Ordering> {
    match literal {
        Literal::String(text) => Some(value.as_str()?.cmp(text)),
        Literal::Number(number) => value.as_f64()?.partial_cmp(&number.parse().ok()?),
        Literal::Bool(wanted) => (value == wanted).then_some(Ordering::Equal),
        Literal::Null => value.is_null().then_some(Ordering::Equal),
    }
}
