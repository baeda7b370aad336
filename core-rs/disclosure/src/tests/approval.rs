//! What needs the user's word: unusual values of open headers, and a hidden site's name.

use super::*;
use crate::Preview;

const SITE: &str = "api.north-bank.co.uk";
const OTHER: &str = "www.other.example";

fn answered(header: &str, body: &str, selection: Selection) -> Preview {
    let head = format!("HTTP/1.1 200 OK\r\n{header}\r\nContent-Length: {}\r\n\r\n", body.len());
    Connection::answered(head + body).declare(&[selection]).unwrap().statement.preview()
}

fn unasked(header: &str, selectors: &[&str], expected: Option<&str>) -> Vec<(String, String)> {
    let preview = answered(header, "1", reveal(selectors));
    let found = preview.find_unasked(&[reveal(selectors)], &[expected], SITE, &[]);
    found.into_iter().map(|entry| (entry.kind, entry.text)).collect()
}

#[test]
fn ordinary_types_charsets_and_codings_need_no_approval() {
    let reviewed = answered("Content-Type: application/json", "1", reveal(&[]));
    for header in [
        "Content-Type: text/html; charset=ISO-8859-1",
        "Content-Type: text/html;charset=\"Shift_JIS\"",
        "Content-Type: text/csv; charset=windows-1252; header=present",
        "Content-Type: application/xml; charset=GBK",
        "Content-Type: application/problem+json",
        "Content-Type: application/vnd.github.v3+json; charset=utf-8",
        "Content-Type: application/vnd.api+json; version=2.1",
        "Content-Type: application/json;odata.metadata=minimal;odata.streaming=true",
        "Content-Type: application/x-ndjson",
        "Content-Type: application/pdf",
        "Content-Type: image/svg+xml",
        "Content-Encoding: x-gzip",
        "Content-Encoding: deflate, br",
        "Content-Encoding: UTF-8",
    ] {
        assert_eq!(unasked(header, &[], None), [], "{header}");
        assert!(reviewed.covers(&answered(header, "1", reveal(&[]))), "{header}");
    }
}

#[test]
fn other_tags_or_another_count_need_approval_again() {
    let page = |body: &str| {
        let selection = claim(&["count(css:#a li) < 5"]);
        answered("Content-Type: text/html", &format!("<ul id=a>{body}</ul>"), selection)
    };
    assert!(page("<li>one</li>").covers(&page("<li>another</li>")));
    assert!(!page("<li>one</li>").covers(&page("<li>one</li><li>two</li>")));
}

#[test]
fn free_text_in_an_open_header_is_unasked_until_it_is_asked_for() {
    for (name, value) in [
        ("content-type", "application/json; user=alice"),
        ("content-type", "application/vnd.api+json; profile=\"/users/alice\""),
        ("content-type", "application/json; charset=alice"),
        ("content-type", "application/json; version=4915112345678"),
        ("content-type", "text/alice"),
        ("content-encoding", "gzip, alice"),
    ] {
        let header = format!("{name}: {value}");
        assert_eq!(unasked(&header, &[], None), [(name.into(), value.into())]);
        assert_eq!(unasked(&header, &[&format!("header:{name}")], None), []);
        assert_eq!(unasked(&header, &["header:*"], None), []);
    }
    assert_eq!(unasked("Content-Type: text/x-own", &[], Some("text/x-own")), []);
    assert_eq!(unasked("Content-Type: text/x-own; u=alice", &[], Some("text/x-own")).len(), 1);
}

fn hidden(site: &str, other: &str, header: &str, key: &str, value: &str) -> Preview {
    let (body, selection) = (format!(r#"{{"{key}":"{value}"}}"#), reveal(&[&format!("$.{key}")]));
    let mut preview = answered(&format!("{header}: 1"), &body, selection.clone());
    // The sample connection's Host is open, and a hidden site's is not.
    preview.exchanges[0].request.headers.clear();
    preview.unasked = preview.find_unasked(&[selection], &[], site, &[site.into(), other.into()]);
    preview
}

fn tells(site: &str, other: &str, value: &str) -> bool {
    !hidden(site, other, "Date", "a", value).unasked.is_empty()
}

#[test]
fn a_hidden_site_is_found_in_values_header_names_and_keys() {
    assert!(!tells(SITE, OTHER, "EUR, in the UK, with an API"));
    let texts = |header, key, value| {
        let found = hidden(SITE, OTHER, header, key, value).unasked;
        found.into_iter().map(|entry| entry.text).collect::<Vec<_>>()
    };
    assert!(texts("Date", "a", "North Bank Saver").contains(&"North Bank Saver".into()));
    assert_eq!(texts("X-NorthBank-Id", "a", ""), ["X-NorthBank-Id"]);
    assert!(texts("Date", "northbankId", "").contains(&"$.northbankId".into()));
    let wide = "é".repeat(30);
    assert!(tells(SITE, OTHER, &format!("{wide}-north\u{a0}bank-{wide}")));
}

#[test]
fn a_short_name_counts_only_as_a_word() {
    assert!(!tells("ing.example", OTHER, "Savings"));
    assert!(tells("ing.example", OTHER, "ING Savings"));
}

#[test]
fn only_what_sets_a_site_apart_in_its_ring_tells() {
    for (site, other, value) in [
        ("alpha.platform.example", "bravo.platform.example", "Alpha Tenant"),
        ("bank1.platform.example", "bank2.platform.example", "X-Bank1-Id"),
        ("www.northbank.com", "www.northbank.de", "help@northbank.com"),
        ("kunden.northbank.de", "www.northbank.com", "help@northbank.de"),
        ("api.platform.example", "www.platform.example", "https://api.platform.example/"),
    ] {
        assert!(tells(site, other, value) && !tells(other, site, value), "{site}");
    }
    assert!(!tells("alpha.platform.example", "bravo.platform.example", "Platform"));
}

#[test]
fn p6_a_mention_that_the_review_lacked_is_not_approved() {
    let with = |header| hidden(SITE, OTHER, header, "a", "1");
    assert!(with("x-northbank-id").covers(&with("X-NorthBank-Id")));
    assert!(with("x-northbank-id").covers(&with("X-Other")));
    assert!(!with("x-northbank-id").covers(&with("NorthBank-Edge")));
}

#[test]
fn mentions_are_bounded() {
    let many: String = (0..5000).map(|index| format!("northbank {index} ")).collect();
    assert_eq!(hidden(SITE, OTHER, "Date", "a", &many).unasked.len(), 64);
}
