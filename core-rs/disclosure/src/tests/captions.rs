//! Captions that the finder offers, proven together with their values.

use super::*;

const TABLE: &str = "<table id=t><thead><tr><th>Account<th>Limit<th>Available balance</thead>\
    <tr><td>Card<td>9.000,00 €<td>5,00 €<tr><td>Savings<td>0,00 €<td><b id=v>3.250,00 €</b>\
    <tfoot><tr><td colspan=2>Total<td>3.255,00 €</table>";

fn caption(content_type: &str, body: &str, selector: &str) -> Option<Captioned> {
    find_caption(body.as_bytes(), content_type, selector)
}

#[test]
fn a_caption_is_proven_beside_a_hidden_value() {
    for page in [
        TABLE,
        "<table class=a><tr><th>Limit<th>Available balance<tr><td>9<td id=v>3.250,00 €</table>",
        "<dl id=a><dt>Limit<dd>9<dt><i></i>Available balance<dd><b id=v>3.250,00 €</b></dl>",
        "<table id=a><tr><th>Limit<td>9<th>Available balance<td id=v>3.250,00 €</table>",
        "<table id=a><tr><td>Limit<td>9<tr><td>Available balance<td id=v>3.250,00 €</table>",
        "<p id=a><b>Available balance</b><br><b id=v>3.250,00 €</b><img></p>",
        "<div class=card><span>Available balance</span><span id=v>3.250,00 €</span></div>",
        "<main><div><p>Limit</p><p>9</p></div>\n<div>\n <p>Available\n balance</p>\n <p><b id=v>3.250,00 €</b></p>\n</div></main>",
    ] {
        let page = format!("<!doctype html><body>{page}");
        let found = caption(HTML, &page, "css:#v").unwrap_or_else(|| panic!("{page}"));
        assert_eq!(found.text, "Available balance");
        let site = Connection::serving(HTML, &page);
        let prove = |bound: &str| {
            let claims = vec![format!("{} >= {bound} as 1.234,56 €", found.value_selector)];
            site.attest(Selection { claims, ..reveal(&[&found.selector]) })
        };
        assert_eq!(prove("3250").unwrap().fields[0].value, "Available balance", "{page}");
        assert_eq!(prove("3251").unwrap_err(), "false_claim", "{page}");
    }
}

#[test]
fn labels_patterns_and_names_in_json_are_found() {
    let form = "<label for=a>City</label><input id=a value=Bonn><label for=b>Adult</label>\
        <input id=b type=checkbox value=yes>";
    let line = "<p id=a><b>Savings &amp; loans:</b> 5 €</p>";
    let list = r#"{"name":"Zoë","a":[{"id":1,"name":"Card","n":9},{"id":2,"title":"Savings","sum":{"n":5}}]}"#;
    for (content_type, body, selector, text) in [
        (HTML, form, "css:#a@value", Some("City")),
        (HTML, form, "css:#b@value", None),
        (HTML, line, "css:#a text:loans: {}", Some("Savings & loans:")),
        (HTML, line, "css:#a text:loans: {} €", None),
        (JSON, list, "$.a[0].n", Some("Card")),
        (JSON, list, "$.a[?@.id==2].sum.n", Some("Savings")),
        (JSON, list, "$.a[*].sum.n", None),
        (JSON, list, "$.a[0].name", None),
        (JSON, list, "$.name", None),
        (JSON, list, "not a selector", None),
    ] {
        let found = caption(content_type, body, selector);
        assert_eq!(found.as_ref().map(|it| &*it.text), text, "{selector}");
    }
}

#[test]
fn a_text_that_is_merely_near_is_no_caption() {
    for page in [
        "<div id=a><b>5</b><i>Available balance</i><b id=v>9000</b><i>Limit</i></div>",
        "<p id=a><b>Available balance</b> 5, and a limit of <b id=v>9000</b></p>",
        "<p id=a>Not your <b>Available balance</b> <b id=v>9000</b></p>",
        "<p id=a><b>EUR</b><b id=v>9000</b></p>",
        "<p id=a><b>Balance -</b><b id=v>9000</b></p>",
        "<dl id=a><dd>5<dt>Available balance<dd id=v>9000<dt>Limit</dl>",
        "<dl id=a><dt>Available balance<dd>5 <small id=v>9000</small></dl>",
        "<table id=a><tr><th>Available balance<td id=v>9000<td>5</table>",
        &TABLE.replace("<th>Account", "<th colspan=2>Account"),
        &TABLE.replace("<td>Card", "<td rowspan=2>Card"),
    ] {
        assert_eq!(
            caption(HTML, &format!("<!doctype html><body>{page}"), "css:#v"),
            None,
            "{page}"
        );
    }
}
