//! Layouts with arbitrary damage are refused or harmless, and never cause a panic.

use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::Value;

use super::*;

fn sample() -> (Connection, Layout) {
    let json = r#" {"a":[{"k":"x","v":1},2,{"k":"y","v":30}], "b" : "text"}"#;
    let page = "<p id=n>7</p><script id=d>{\"z\":[5]}</script>";
    let requests = [get("/u/17?id=3").header("Cookie", "c"), post(JSON, r#"{"pin":"12","n":3}"#)];
    let connection = Connection::new(
        &requests,
        [chunked(JSON, json.as_bytes().chunks(20)), ok(HTML, page)].concat(),
    );
    let selections = [
        Selection {
            hide: strings(&["request:path:1"]),
            ..reveal(&["$.a[1]", "$.a[?@.k=='y'].v", "$.b", "trailer:Digest"])
        },
        Selection {
            hide: strings(&["request:body:$.pin"]),
            claims: strings(&["css:#d $.z[0] > 1"]),
            ..reveal(&["css:#n"])
        },
    ];
    let layout = connection.declare(&selections).unwrap().layout;
    (connection, layout)
}

fn numbers<'v>(value: &'v mut Value, found: &mut Vec<&'v mut Value>) {
    match value {
        Value::Number(_) => found.push(value),
        Value::Array(items) => items.iter_mut().for_each(|item| numbers(item, found)),
        Value::Object(members) => {
            members
                .iter_mut()
                .filter(|(name, _)| *name != "bytes")
                .for_each(|(_, member)| numbers(member, found));
        }
        _ => {}
    }
}

#[test]
fn no_changed_offset_changes_what_is_attested() {
    let (connection, honest) = sample();
    let truth = connection.verify(&honest).unwrap().statement.exchanges;
    // With every byte open, a moved offset gets past the first checks.
    let received =
        layout::Opened::new(&connection.received, std::iter::once(0..connection.received.len()));
    for layout in [honest.clone(), Layout { received, ..honest }] {
        let mut tree = serde_json::to_value(layout).unwrap();
        let mut all = Vec::new();
        numbers(&mut tree, &mut all);
        let originals: Vec<u64> = all.iter().map(|number| number.as_u64().unwrap()).collect();
        for (at, old) in originals.into_iter().enumerate() {
            for new in [0, old.wrapping_sub(1), old + 1, u64::MAX] {
                let mut changed = tree.clone();
                let mut all = Vec::new();
                numbers(&mut changed, &mut all);
                *all[at] = new.into();
                let Ok(layout) = serde_json::from_value::<Layout>(changed) else { continue };
                if let Ok(proven) = connection.verify(&layout) {
                    for (exchange, truth) in proven.statement.exchanges.iter().zip(&truth) {
                        assert_eq!(
                            (&exchange.request, &exchange.fields, &exchange.claims),
                            (&truth.request, &truth.fields, &truth.claims)
                        );
                    }
                }
            }
        }
    }
}

#[test]
fn a_layout_cannot_ask_for_unbounded_work() {
    let connection = Connection::serving("text/plain", vec![b'x'; 1 << 20]);
    let honest = connection.layout(reveal(&["body"]));
    let repeated = |count| Layout { items: vec![honest.items[0].clone(); count], ..honest.clone() };
    connection.verify(&repeated(4)).unwrap();
    assert_eq!(connection.refusal(&repeated(7)), "disclosure_too_large");
    assert_eq!(connection.refusal(&repeated(MAX_ITEMS + 1)), "undecodable");

    let nested = Connection::serving(JSON, format!("[{}{}]", "[".repeat(31), "]".repeat(31)));
    let mut layout = nested.layout(reveal(&[&format!("${}", "[0]".repeat(31))]));
    layout.items[0].trails = vec![layout.items[0].trails[0].clone(); 3];
    layout.items = vec![layout.items[0].clone(); 100];
    assert_eq!(nested.refusal(&layout), "disclosure_too_large");
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn damaged_bytes_cause_no_panic(rounds in prop::collection::vec(prop::collection::vec((any::<Index>(), any::<u8>()), 1..3), 60)) {
        let (connection, layout) = sample();
        let encoded = postcard::to_allocvec(&layout).unwrap();
        let values = |proven: Proven| proven.statement.exchanges.into_iter().flat_map(|exchange| exchange.fields).map(|field| field.value).collect::<Vec<_>>();
        let truth = values(connection.verify(&layout).unwrap());
        for edits in rounds {
            let mut damaged = encoded.clone();
            edits.iter().for_each(|(at, byte)| *at.get_mut(&mut damaged) = *byte);
            if let Some(proven) = postcard::from_bytes(&damaged).ok().and_then(|layout| connection.verify(&layout).ok()) {
                prop_assert!(values(proven).iter().all(|value| truth.contains(value)));
            }
        }
    }
}
