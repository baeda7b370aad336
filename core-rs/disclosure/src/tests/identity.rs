//! Pseudonyms and ties.

use proptest::prelude::*;

use super::*;
use crate::identity::IdentifierUse;
use crate::layout::{Item, Purpose};

const SYNTAX: Refusal = "the syntax of an identifier";
const UNEQUAL: Refusal = "the equality of tied values";

fn pseudonym(selector: &str) -> Selection {
    Selection { pseudonyms: strings(&[selector]), ..Selection::default() }
}

fn tie(ties: &[&str]) -> Selection {
    Selection { ties: strings(ties), ..Selection::default() }
}

fn padded(text: &str) -> Vec<bool> {
    let mut bytes = text.as_bytes().to_vec();
    bytes.resize(IDENTIFIER_LEN, 0);
    bits::from_bytes(&bytes)
}

/// `/me` gives `id`, and then `target` is asked for.
fn me_and(id: &str, target: &str) -> Connection {
    let answers = [ok(JSON, format!(r#"{{"id":{id}}}"#)), ok(JSON, "{}")];
    Connection::new(&[get("/me"), get(target)], answers.concat())
}

fn id_and(selector: &str) -> [Selection; 2] {
    [tie(&["user=$.id"]), tie(&[&format!("user={selector}")])]
}

#[test]
fn s20_an_identifier_has_one_spelling_wherever_it_stands() {
    let with_header = "HTTP/1.1 200 OK\r\nX-User: 4711\r\nContent-Length: 0\r\n\r\n";
    let cases = [
        (Connection::serving(JSON, r#"{"id":4711,"b":1}"#), "$.id"),
        (Connection::serving(JSON, r#"{"id":"4711"}"#), "$.id"),
        (Connection::serving(JSON, r#"{"id":"47\u00311"}"#), "$.id"),
        (Connection::serving(HTML, "<p id=u> 47&#49;1 </p>"), "css:#u"),
        (Connection::answered(with_header), "header:X-User"),
    ];
    for (connection, selector) in cases {
        let layout = connection.layout(pseudonym(selector));
        let proven = connection.verify(&layout).unwrap();
        assert_eq!(proven.identifiers.pseudonyms, [padded("4711")], "{selector}");
        assert_eq!(proven.statement.exchanges[0].pseudonyms[0].selector, selector);
        assert!(!holds(&layout, "4711"));
    }
}

#[test]
fn s20_what_identifies_nobody_is_refused_from_any_prover() {
    let honest = Connection::serving(JSON, r#"{"id":"12345"}"#);
    for value in [r#"""     "#, "null   ", "true   ", "[12345]", r#"{"a":1}"#] {
        let connection = honest.with(r#""12345""#, value);
        assert_eq!(connection.attest(pseudonym("$.id")), Err("not_an_identifier"), "{value}");
        assert_eq!(connection.refusal(&honest.layout(pseudonym("$.id"))), SYNTAX, "{value}");
    }
    let number = |len| Connection::serving(JSON, format!("[{:<60}]", "7".repeat(len)));
    let layout = number(48).layout(pseudonym("$[0]"));
    assert_eq!(
        number(48).verify(&layout).unwrap().identifiers.pseudonyms,
        [padded(&"7".repeat(48))]
    );
    assert_eq!(number(49).refusal(&layout), SYNTAX);
    assert_eq!(number(49).attest(pseudonym("$[0]")), Err("not_an_identifier"));
}

#[test]
fn s20_a_prover_cannot_take_a_part_of_an_id() {
    let connection = Connection::serving(JSON, r#"{"id":4711}"#);
    let layout = connection.with("4711", " 711").layout(pseudonym("$.id"));
    assert_eq!(connection.refusal(&layout), "the whitespace before a JSON value");

    let page = Connection::serving(HTML, "<p id=u>4711</p>");
    let layout = page.layout(pseudonym("css:#u"));
    page.committed.replace(b"471".to_vec());
    assert!(page.verify(&layout).is_err());
}

#[test]
fn p11_a_pseudonym_is_refused_beside_a_commitment_or_a_hidden_site() {
    let both = Selection { commit: strings(&["$.id"]), ..pseudonym("$.id") };
    assert!(validate(&[get("/")], &[both]).unwrap_err().to_string().contains("commitments"));
    let hidden = validate_padded(&[get("/")], &[pseudonym("$.id")], 32).unwrap_err();
    assert!(hidden.to_string().contains("cannot be hidden"));

    let connection = Connection::serving(JSON, r#"{"id":4711}"#);
    let mut layout = connection.layout(pseudonym("$.id"));
    let facts = ConnectionFacts { host: ExpectedHost::Hidden { width: 12 }, ..connection.facts() };
    assert_eq!(check(&layout, &facts).err().unwrap().code(), "invalid_selection");
    let commit = Selection { commit: strings(&["$.id"]), ..Selection::default() };
    layout.items.extend(connection.layout(commit).items);
    assert_eq!(connection.refusal(&layout), "invalid_selection");
}

#[test]
fn s21_two_fields_are_tied_only_if_they_are_equal() {
    let ties = || tie(&["n=$.a", "n=$.b"]);
    let connection = Connection::serving(JSON, r#"{"a":4711,"b":"4711" }"#);
    assert_eq!(connection.attest(ties()).unwrap().ties.len(), 2);
    for other in [r#""4712" "#, r#""47110""#, r#""471"  "#] {
        let unequal = connection.with(r#""4711" "#, other);
        assert_eq!(unequal.attest(ties()), Err("false_tie"));
        assert_eq!(unequal.refusal(&connection.layout(ties())), UNEQUAL);
    }
}

#[test]
fn s21_a_request_cannot_ask_for_another_id_than_the_answer_gave() {
    for (target, selector) in
        [("/accounts/4711", "request:path:1"), ("/a?u=4711", "request:query:u")]
    {
        let connection = me_and("4711", target);
        let Declaration { layout, tied, .. } = connection.declare(&id_and(selector)).unwrap();
        assert_eq!(tied.get("user"), Some(&b"4711"[..]));
        assert!(!holds(&layout, "4711"));
        let proven = connection.verify(&layout).unwrap();
        assert_eq!(proven.identifiers.ties["user"], padded("4711"));
        assert_eq!(proven.statement.exchanges[1].ties[0].selector, selector);

        let other = connection.with("4711", "4712");
        assert_eq!(other.attest_all(&id_and(selector)), Err("false_tie"));
        assert_eq!(other.refusal(&layout), UNEQUAL);
    }
}

#[test]
fn s21_a_query_value_that_sites_may_read_otherwise_is_refused() {
    let selections = id_and("request:query:u");
    let honest = me_and(r#""a@b""#, "/a?u=a%40b");
    let layout = honest.declare(&selections).unwrap().layout;
    assert!(honest.verify(&layout).is_ok());
    for value in ["a+40b", "a%00b", "a%4gb", "a%%40", "a@bb%", "a@b%4"] {
        let connection = honest.with("a%40b", value);
        assert_eq!(connection.attest_all(&selections), Err("not_an_identifier"), "{value}");
        assert_eq!(connection.refusal(&layout), SYNTAX, "{value}");
    }

    let repeated = me_and("1", "/a?u=1&%75=2");
    assert_eq!(repeated.attest_all(&selections), Err("several_matches"));
    let mut layout = repeated.declare(&[tie(&["user=$.id"]), tie(&[])]).unwrap().layout;
    layout.items.push(Item {
        hint: Default::default(),
        exchange: 1,
        selector: "request:query:u".parse().unwrap(),
        purpose: Purpose::Identify(IdentifierUse::Tie("user".into())),
        trails: Vec::new(),
    });
    assert_eq!(repeated.refusal(&layout), "several_matches");
}

#[test]
fn what_cannot_be_tied_is_refused_before_anything_is_sent() {
    let refusal = |selection| validate(&[get("/a?u=1&e=")], &[selection]).unwrap_err().to_string();
    assert!(refusal(tie(&["$.id"])).contains("NAME=SELECTOR"));
    assert!(refusal(tie(&["$.a[?@.b==1].id"])).contains("NAME=SELECTOR"));
    assert!(refusal(tie(&["n=body"])).contains("one value"));
    assert!(refusal(tie(&["n=request:query:e"])).contains("1 to 256 bytes"));
    assert!(refusal(tie(&["n=request:path:4"])).contains("no such part"));
    assert!(refusal(pseudonym("request:query:u")).contains("of the response"));
    let shown = Selection { reveal: strings(&["request:query:u"]), ..tie(&["n=request:query:u"]) };
    assert!(refusal(shown).contains("both revealed and tied"));
}

#[test]
fn an_approval_does_not_cover_a_pseudonym_that_it_did_not_show() {
    let connection = Connection::serving(JSON, r#"{"id":4711}"#);
    let preview = |selection| connection.declare(&[selection]).unwrap().statement.preview();
    assert!(preview(pseudonym("$.id")).covers(&preview(pseudonym("$.id"))));
    assert!(!preview(tie(&["n=$.id"])).covers(&preview(pseudonym("$.id"))));
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn a_query_value_is_read_as_the_string_that_it_encodes(id in "[ -~é€]{1,12}", lower: bool) {
        let escaped = percent_encoding::utf8_percent_encode(&id, percent_encoding::NON_ALPHANUMERIC);
        let escaped = escaped.map(|piece| match lower && piece.starts_with('%') {
            true => piece.to_lowercase(),
            false => piece.into(),
        });
        let target = format!("/a?u={}", escaped.collect::<String>());
        let connection = me_and(&serde_json::to_string(&id).unwrap(), &target);
        let layout = connection.declare(&id_and("request:query:u")).unwrap().layout;
        prop_assert_eq!(&connection.verify(&layout).unwrap().identifiers.ties["user"], &padded(&id));
    }
}
