use jurat_attestation::Context;

use super::*;
use crate::layout::Purpose;

const PAGE: &str = "<!doctype html><title>Bank</title><p>S3CRET<p id=name> Zo&euml; &amp; 名 </p>\
    <table><tr><td>Balance: 10.250,00 EUR<td><b class=\"sum\">$1,250.00</b></table>\
    <script id=\"data\" type=\"application/json\">\n{\"pin\":\"S3CRET\",\"user\":{\"age\":42,\"city\":\"Köln\"}}</script>";

fn page_selection() -> Selection {
    Selection {
        claims: strings(&[
            "text:Balance: {} EUR >= 10000",
            "css:b.sum < 2000",
            "css:script#data $.user.age >= 18",
        ]),
        ..reveal(&["css:#name", "css:script#data $.user.city"])
    }
}

#[test]
fn values_of_a_page_survive_any_chunking() {
    let connection = Connection::serving(HTML, PAGE);
    let expected = connection.attest(page_selection()).unwrap();
    assert_eq!([&expected.fields[0].value, &expected.fields[1].value], ["Zoë & 名", "Köln"]);
    assert_eq!(expected.claims[0].context, Some(Context::new("Balance: ".into(), " EUR".into())));
    assert_eq!(expected.claims[0].format.as_deref(), Some("1.234,56"));
    for secret in ["S3CRET", "250", "42"] {
        assert!(!holds(&connection.layout(page_selection()), secret));
    }
    for size in [1, 2, 7, 50] {
        let exchange = Connection::answered(chunked(HTML, PAGE.as_bytes().chunks(size)))
            .attest(page_selection())
            .unwrap();
        assert_eq!((&exchange.fields, &exchange.claims), (&expected.fields, &expected.claims));
    }
}

#[test]
fn a_charset_comes_from_the_header_or_the_page() {
    let by_header = Connection::serving("text/html; charset=iso-8859-1", b"<p id=n>M\xfcller</p>");
    let by_meta =
        Connection::serving("text/html", b"<meta charset=iso-8859-1><p id=n>M\xfcller</p>");
    for connection in [by_header, by_meta] {
        assert_eq!(connection.value("css:#n").unwrap(), "Müller");
        connection.attest(claim(&["css:#n == \"Müller\""])).unwrap();
    }
    let script = Connection::serving("text/html", "<meta charset=utf-8><script id=d>[1]</script>");
    assert_eq!(script.value("css:#d $[0]").unwrap(), "1");
}

#[test]
fn five_megabytes_before_a_value_cost_nothing() {
    let connection = Connection::serving(
        HTML,
        "<p>filler text, and more of it</p>".repeat(160_000) + "<b id=sum>12</b>",
    );
    let proven = connection.verify(&connection.layout(claim(&["css:#sum > 5"]))).unwrap();
    assert!(connection.received.len() > 5 << 20 && proven.statement.cost().bytes_read < 300);
}

#[test]
fn s9_a_value_of_a_page_is_all_that_stands_between_its_sides() {
    let page = |text: &str| Connection::serving(HTML, format!("<b id=n>{text}<i>x</i>"));
    assert_eq!(
        page("1000</b>").refusal(&page("10</b>  ").layout(claim(&["css:#n < 50"]))),
        "a claim"
    );

    let connection = page("-1000</b>");
    let honest = connection.layout(reveal(&["css:#n", "body"]));
    let mut prefix = honest.clone();
    prefix.items[0].purpose = Purpose::Show { len: 3 };
    assert_eq!(connection.refusal(&prefix), "invalid_layout");
    let mut suffix = honest.clone();
    suffix.items[0].context.as_mut().unwrap().left.end += 1;
    suffix.items[0].purpose = Purpose::Show { len: 4 };
    assert!(connection.verify(&suffix).is_err());
    let mut renamed = honest;
    renamed.items[0].selector = "css:#balance".parse().unwrap();
    assert!(connection.verify(&renamed).is_err());
}

#[test]
fn s9_two_claims_with_one_selector_are_on_one_element() {
    let connection = Connection::serving(HTML, "<b class='n a'>1</b><b class='n b'>99</b>");
    let mut layout = connection.layout(claim(&["css:.a < 20", "css:.b > 10"]));
    layout.items[0].selector = "css:.n".parse().unwrap();
    connection.verify(&layout).unwrap();
    layout.items[1].selector = "css:.n".parse().unwrap();
    assert_eq!(connection.refusal(&layout), "invalid_layout");
}

#[test]
fn s8_json_in_a_script_starts_at_the_start_tag() {
    let connection = Connection::serving(
        HTML,
        r#"<script id=a>{"v":1}</script><script id=b>{"v":9}</script><p id=c>{"v":9}</p>"#,
    );
    let honest = connection.layout(reveal(&["css:#a $.v", "css:#b $.v"]));
    let mut layout = honest.clone();
    layout.items[0].trail = layout.items.pop().unwrap().trail;
    assert_eq!(connection.refusal(&layout), "invalid_layout");
    layout.items[0].trail.as_mut().unwrap().start = honest.items[0].trail.as_ref().unwrap().start;
    assert_eq!(connection.refusal(&layout), "the whitespace before a JSON value");
    assert_eq!(connection.value("css:#c $.v"), Err("invalid_selection"));
}

#[test]
fn s9_a_right_side_cannot_be_skipped_as_blanks_before_the_value() {
    let page = |text: &str| Connection::serving("text/plain", format!("Tier:{text} | end"));
    // The first right side follows the left one at once, so the true value is empty.
    let (truth, pretended) = (page(" | Offer: gold"), page(" ! Offer: gold"));
    let claimed = pretended.layout(claim(&["text:Tier:{} | endswith \"gold\""]));
    pretended.verify(&claimed).unwrap();
    assert_eq!(truth.refusal(&claimed), "a claim");

    let mut shown = pretended.layout(reveal(&["text:Tier:{} |"]));
    shown.received = truth.layout(reveal(&["body"])).received;
    assert!(truth.verify(&shown).is_err());
    assert_eq!(truth.value("text:Tier:{} |").unwrap(), "");
}

#[test]
fn s8_json_is_read_only_from_raw_text_in_utf_8() {
    let verdict = |content_type: &str, name: &str| {
        let page = |name: &str| format!("<{name} id=d>[9]</{name}>");
        let mut layout = Connection::serving(HTML, page("script")).layout(reveal(&["css:#d $[0]"]));
        let truth = Connection::serving(content_type, page(name));
        layout.received = truth.layout(reveal(&["body"])).received;
        layout.items[0].context.as_mut().unwrap().right = format!("</{name}>").into();
        truth.verify(&layout).err()
    };
    assert_eq!(verdict(HTML, "script"), None);
    assert_eq!(verdict(HTML, "strong"), Some("invalid_selection"));
    assert_eq!(verdict("text/html; charset=shift_jis", "script"), Some("unsupported_charset"));
}
