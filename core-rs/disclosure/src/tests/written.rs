//! Values as sites write them, each with a false twin that the verifier's circuit refuses.

use super::*;
use crate::layout::Purpose;

/// Attests `claimed` of `body`, and returns the type and format. With `from` changed to `to` the claim is
/// false: the prover says so, and a prover that goes on is refused.
fn attested(
    media: &str,
    body: &str,
    claimed: &str,
    [from, to]: [&str; 2],
) -> (String, Option<String>) {
    let connection = Connection::serving(media, body);
    let proven = connection.attest(claim(&[claimed])).unwrap().claims.remove(0);
    let layout = connection.layout(claim(&[claimed]));
    let twin = Connection::serving(media, body.replace(from, to));
    assert_eq!(twin.attest(claim(&[claimed])).err(), Some("false_claim"), "{body}");
    // It commits to the twin's text as an honest prover would, or the page's proof would fail first.
    let committed = String::from_utf8(connection.committed.take()).unwrap();
    twin.committed.replace(committed.replace(from, to).into_bytes());
    assert_eq!(twin.refusal(&layout), "a claim", "{body}");
    (proven.kind, proven.format)
}

#[test]
fn json_values_are_read_as_they_are_written() {
    let since = r#">= "2026-01-01""#;
    for (value, predicate, twin, kind, format) in [
        (r#""- $1.00""#, "< 0", ["-", "+"], "number", "$1,234.56"),
        (r#""(45.00)""#, "< 0", ["(45.00)", "4500.00"], "number", "1,234.56"),
        (r#""45,00-""#, "< 0", ["45,00-", "450,00"], "number", "1.234,56"),
        (r#""5 DR""#, "< 0 as 1,234.56 DR", ["DR", "CR"], "number", "1,234.56 DR"),
        (r#""12 Followers""#, ">= 10", ["12", "09"], "number", "1,234.56 Followers"),
        (
            r#""12 Followers""#,
            ">= 10 as 1,234.56 Followers",
            ["12", "09"],
            "number",
            "1,234.56 Followers",
        ),
        ("1050", ">= 10.5 as cents", ["1050", "1049"], "number", "cents"),
        (r#""1050""#, ">= 10.5 as cents", ["1050", "1049"], "number", "1,234.56 in cents"),
        (r#""4 March 2026""#, since, ["26", "25"], "date", "D MMM YYYY"),
        (r#""04.03.2026""#, since, ["26", "25"], "date", "DD.MM.YYYY"),
        (r#""2026/03/04""#, since, ["26", "25"], "date", "YYYY/MM/DD"),
        (
            r#""03/04/2026""#,
            r#"< "2026-04-01" as MM/DD/YYYY"#,
            ["03/04", "04/03"],
            "date",
            "MM/DD/YYYY",
        ),
        ("1772615700000", since, ["177", "176"], "date", "epoch-ms"),
        (r#""2026-03-04T09:15:00Z""#, r#"< "2026-03-04T12:00:00Z""#, ["09", "12"], "instant", ""),
        (r#""09:15""#, r#"< "12:00""#, ["09", "12"], "time", ""),
        (r#""09:15""#, r#"== "09:15" as text"#, ["09", "12"], "string", ""),
        ("true ", "== true", ["true ", "false"], "boolean", ""),
        ("null", "== null", ["null", "1234"], "null", ""),
        ("[12]", "!= null", ["[12]", "null"], "null", ""),
    ] {
        let found =
            attested(JSON, &format!(r#"{{"v":{value}}}"#), &format!("$.v {predicate}"), twin);
        assert_eq!((&found.0[..], found.1.as_deref().unwrap_or_default()), (kind, format));
    }
}

#[test]
fn an_ambiguous_value_needs_its_format() {
    for (value, predicate, code) in [
        ("04/03/2026", r#">= "2026-01-01""#, "ambiguous_date"),
        ("14/03/2026", r#">= "2026-01-01""#, "ambiguous_date"),
        ("5 DR", "> 0", "ambiguous_number"),
        ("5 Mio", "< 10", "unknown_number_affix"),
    ] {
        let connection = Connection::serving(JSON, format!(r#"["{value}"]"#));
        assert_eq!(connection.attest(claim(&[&format!("$[0] {predicate}")])).err(), Some(code));
    }
}

#[test]
fn the_limit_on_a_string_counts_decoded_bytes() {
    let body = format!(r#"{{"v":"{}z"}}"#, r"\u00e9".repeat(60));
    attested(JSON, &body, r#"$.v endswith "éz""#, ["z", "y"]);
    attested(JSON, &body, &format!(r#"$.v == "{}z""#, "é".repeat(60)), ["z", "y"]);
    attested(
        HTML,
        &format!("<p id=a>{}z</p>", "&eacute;".repeat(60)),
        r#"css:#a endswith "éz""#,
        ["z", "y"],
    );
    let commit = Selection { commit: strings(&["$.v"]), ..Selection::default() };
    assert_eq!(
        Connection::serving(JSON, body).attest(commit).unwrap().commitments[0].kind,
        "string"
    );
}

#[test]
fn a_tag_between_digits_is_a_point_only_where_the_format_says_so() {
    let raised = "css:#a < 11 as 1,234.56 with raised cents";
    let page = |price: &str| format!("<p id=a> {price} </p>");
    for price in ["$10<sup>99</sup>", "$<b>10</b><i>99</i>", "$10.<sup>99</sup>", "$<b>10</b>"] {
        let (_, format) = attested(HTML, &page(price), raised, ["10", "11"]);
        assert_eq!(format.as_deref(), Some("$1,234.56 with raised cents"));
    }
    let verdict =
        |price, claimed| Connection::serving(HTML, page(price)).attest(claim(&[claimed])).err();
    assert_eq!(
        verdict("1.000<sup>99</sup> €", "css:#a == 1000.99 as 1.234,56 with raised cents"),
        None
    );
    assert_eq!(verdict("10<!-- -->99", raised), Some("false_claim"));
    for price in ["1<b>000</b>", "1<b>0</b>99", "10<sup>1</sup>"] {
        assert_eq!(verdict(price, raised), Some("number_format_mismatch"));
    }

    let cells = Connection::serving(HTML, "<div id=p><b>10<i>99</i></b><u>5</u></div>");
    assert_eq!(cells.attest(reveal(&["css:#p b", "css:#p u"])).err(), Some("unprovable_selector"));

    // A prover can neither leave the point out nor put one where no tag is.
    let connection = Connection::serving(HTML, page("10<b>99</b>"));
    let mut layout = connection.layout(claim(&[raised]));
    assert!(connection.with("10<b>99", "<b>1099").verify(&layout).is_err());
    layout.items[0].purpose =
        Purpose::Claim("> 1000 as 1,234.56 with raised cents".parse().unwrap());
    connection.committed.replace(b"1099".into());
    assert!(connection.verify(&layout).is_err());
    assert!(connection.with("10<b>99", "<b>1099").verify(&layout).is_ok());
}

#[test]
fn an_entity_does_not_carry_a_digit_past_a_tag() {
    let page = |price| Connection::serving(HTML, format!("<p id=a>{price}</p>"));
    for price in ["10<sup>&#57;&#57;</sup>", "1&#x30;<sup>99</sup>"] {
        let hidden = page(price).attest(claim(&["css:#a > 1000 as 1,234.56"]));
        assert_eq!(hidden.err(), Some("unreadable_value"));
        assert_eq!(page(price).attest(reveal(&["css:#a"])).err(), Some("unprovable_selector"));

        // A prover that commits to such a text all the same fails in the proof.
        let plain = price.replace("&#57;", "99999").replace("&#x30;", "000000");
        let plain = format!("{}<sup></sup>", plain.replace("<sup>", "").replace("</sup>", ""));
        let honest = Connection::serving(HTML, format!("<p id=a>{plain}</p>"));
        let layout = honest.layout(claim(&["css:#a > 1000 as 1234.56"]));
        assert!(honest.verify(&layout).is_ok());
        honest.committed.replace(price.replace("<sup>", "").replace("</sup>", "").into());
        assert!(honest.with(&plain, price).verify(&layout).is_err());
    }
    for price in ["&#57;&#57;", "<b>99</b>&#160;&#x3D;"] {
        assert_eq!(page(price).attest(reveal(&["css:#a"])).err(), None);
    }
}

#[test]
fn commitments_attest_their_formats() {
    let body = r#"{"a":1050,"b":"04.03.2026","c":1772615700,"d":"09:15"}"#;
    let commit = strings(&["$.a as cents", "$.b as date", "$.c as epoch", "$.d as time"]);
    let exchange =
        Connection::serving(JSON, body).attest(Selection { commit, ..Selection::default() });
    let found: Vec<_> = exchange
        .unwrap()
        .commitments
        .into_iter()
        .map(|it| format!("{} {}", it.kind, it.format.unwrap()))
        .collect();
    assert_eq!(found, ["number cents", "date DD.MM.YYYY", "instant epoch", "time HH:mm:ss"]);
}
