use jurat_claims::Predicate;
use jurat_markup::{Error, locate};

use crate::{HTML, prove, shown, target};

#[test]
fn real_html_is_located_with_the_least_context() {
    for (body, selector, expected) in [
        ("<p>Hi <SPAN id=b>10</span>", "css:#b", "css:#b|<SPAN id=b>|10|</span>"),
        ("<b id='b'>\r\n 10\r\n</b >\r\n", "css:b#b", "css:b#b|<b id='b'>\r\n |10|\r\n</b >"),
        (
            "<div id=b><i></i> <b>10</b></div>",
            "css:#b",
            "css:#b|<div id=b><i></i> <b>|10|</b></div>",
        ),
        ("<!-- <b id=b>9</b> --><b id=b><!---->10</b>", "css:#b", "css:#b|<b id=b><!---->|10|</b>"),
        ("<script>'<b id=b>9</b>'</script><b id=b>10</b>", "css:#b", "css:#b|<b id=b>|10|</b>"),
        (
            "<b title='>' class='x a:b'>10</b>",
            r"css:.a\:b",
            r"css:.a\:b|<b title='>' class='x a:b'>|10|</b>",
        ),
        ("<b id=b> </b>", "css:#b", "css:#b|<b id=b> ||</b>"),
        ("<title>A &amp; B</title>", "css:title", "css:title|<title>|A & B|</title>"),
        ("<svg><title/><text id=b>10</text></svg>", "css:#b", "css:#b|<text id=b>|10|</text>"),
        ("<ul><li id=b>10<li data-secret=s>20</ul>", "css:#b", "css:#b|<li id=b>|10|<li "),
        ("<ul><li>10<li id=b>20</ul>", "css:#b", "css:#b|<li id=b>|20|</ul>"),
        ("<p id=b>10<div>x</div>", "css:#b", "css:#b|<p id=b>|10|<div>"),
        ("<body><p id=b>10</body></html>\n", "css:#b", "css:#b|<p id=b>|10|</body>"),
        (
            "<select><option>A<option selected>B</select>",
            "css:[selected]",
            "css:[selected]|<option selected>|B|</select>",
        ),
    ] {
        assert_eq!(shown(body, selector).as_deref(), Ok(expected));
    }
}

#[test]
fn a_selector_is_narrowed_to_what_the_context_shows() {
    let table = "<table id=t><tr><td>1<td>2<tr class=sum> <th>3<td class=v>4</table>";
    for (selector, expected) in [
        ("css:#t > tbody > tr:nth-child(2) td", "css:td|<td class=v>|4|</table>"),
        ("css:th + .v", "css:.v|<td class=v>|4|</table>"),
        ("css:.sum :first-child", "css:.sum th|<tr class=sum> <th>|3|<td "),
        ("css:#t tr:first-child > td:first-child", "css:#t tr > td|<table id=t><tr><td>|1|<td>"),
    ] {
        assert_eq!(shown(table, selector).as_deref(), Ok(expected));
    }
    let secret_between = "<div id=a><input value=token><b>10</b></div>";
    assert_eq!(shown(secret_between, "css:#a b").as_deref(), Ok("css:b|<b>|10|</b>"));
}

#[test]
fn refusals_say_why() {
    for (body, selector, cause) in [
        ("<b>1</b>", "css:i", "matches nothing"),
        ("<b>1</b><b>2</b><b>3</b>", "css:b", "matches 3 elements"),
        ("<b>10<sup>99</sup></b>", "css:b", "split by tags"),
        ("<b>10</i>00</b>", "css:b", "split by tags"),
        ("<b>10", "css:b", "do not show where"),
        ("<div>Sum <b>10</div>", "css:b", "do not show where"),
        ("<b>1 < 2</b>", "css:b", "holds a `<`"),
        ("<input id=a value=1>", "css:#a", "has no text"),
        ("<b><input value=token>1</b>", "css:b", "form field"),
        ("<b>1</b>", "css:b, i", "not a list"),
        ("<b>1</b>", "css:b:not(i)", "pseudo-classes"),
        ("<b>1</b>", "css:b[a='", "attribute test"),
        ("<b>1</b>", "css:b:nth-child()", "a position"),
        ("<b>1</b>", "css:b >", "name is missing"),
    ] {
        let message = shown(body, selector).unwrap_err().to_string();
        assert!(message.contains(cause), "{selector} in {body}: {message}");
    }
    assert_eq!(
        locate(b"<b>1</b>", Some("application/json"), &target("css:b")),
        Err(Error::NotHtml)
    );
}

#[test]
fn the_text_of_a_script_is_raw() {
    let json = r#"{"a":"<b>&amp;</b>"}"#;
    let body = format!("<script id=d type=application/json>\n{json}\n</script><p>x");
    let (_, checked) = prove(body.as_bytes(), HTML, "css:script#d").unwrap();
    assert_eq!((checked.value.as_deref(), checked.raw_text), (Some(json), true));
}

#[test]
fn a_located_value_carries_a_claim() {
    let body = b"<td id=b>\n  10.000,00&nbsp;\x80\n  </td>";
    let content_type = Some("text/html;charset=ISO-8859-1");
    let located = locate(body, content_type, &target("css:#b")).unwrap();
    let (carrier, source) =
        (located.check(body, content_type).unwrap().carrier, &body[located.value]);
    let claim = ">= 10000".parse::<Predicate>().unwrap().settle(&carrier, source).unwrap();
    assert_eq!(claim.to_string(), ">= 10000 as 1.234,56 €");
    assert_eq!(claim.holds(&carrier, source), Ok(true));
}

#[test]
fn large_and_deep_pages_are_handled() {
    let rows = "<tr class=row><td class=name>Item &amp; more<td class=price>1.00\n".repeat(80_000);
    let page = format!("<table>{rows}<tr><td id=total>80,000.00</table>");
    assert!(page.len() > 5_000_000);
    assert_eq!(
        shown(&page, "css:#total").as_deref(),
        Ok("css:#total|<td id=total>|80,000.00|</table>")
    );

    let deep = format!("{}<b id=b>10</b>", "<div>".repeat(50_000));
    assert_eq!(shown(&deep, "css:#b").as_deref(), Ok("css:#b|<b id=b>|10|</b>"));
}
