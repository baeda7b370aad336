//! Selectors with `css:`, `text:` and `after:`, from the request to the attested value. Lies about a
//! page are in `jurat-markup`.

use super::*;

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

fn verdict(content_type: &str, body: &str, claimed: &str) -> std::result::Result<(), Refusal> {
    Connection::serving(content_type, body).attest(claim(&[claimed])).map(drop)
}

#[test]
fn values_of_a_page_survive_any_chunking() {
    let connection = Connection::serving(HTML, PAGE);
    let expected = connection.attest(page_selection()).unwrap();
    assert_eq!([&expected.fields[0].value, &expected.fields[1].value], ["Zoë & 名", "Köln"]);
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
    for (content_type, head) in [
        ("text/html; charset=iso-8859-1", ""),
        ("text/html", "<title>S3CRET</title><meta charset=iso-8859-1>"),
        ("text/html", "<META content='text/html; charset=windows-1252' HTTP-EQUIV=Content-Type>"),
    ] {
        let connection =
            Connection::serving(content_type, [head.as_bytes(), b"<p id=n>M\xfcller</p>"].concat());
        assert_eq!(connection.value("css:#n").unwrap(), "Müller");
        assert_eq!(connection.value("text:Mü{}r").unwrap(), "lle");
        connection.attest(claim(&["css:#n == \"Müller\""])).unwrap();
    }
    let marked = Connection::serving("text/html; charset=iso-8859-1", "\u{feff}<p id=n>Müller</p>");
    assert_eq!(marked.value("css:#n").unwrap(), "Müller");
    assert_eq!(
        Connection::serving("text/html", "<p id=n>Müller</p>").value("css:#n"),
        Err("unknown_charset")
    );
    let script = Connection::serving("text/html", "<meta charset=utf-8><script id=d>[1]</script>");
    assert_eq!(script.value("css:#d $[0]").unwrap(), "1");
    let risky = Connection::serving("text/html; charset=shift_jis", "<script id=d>[1]</script>");
    assert_eq!(risky.value("css:#d $[0]"), Err("unknown_charset"));
}

#[test]
fn values_are_what_a_browser_shows() {
    for (page, selector, value) in [
        ("<p id=p>$<b>12</b>.50</p>", "css:#p", "$12.50"),
        ("<p id=p>$<!-- -->12.50</p>", "css:#p", "$12.50"),
        ("<p id=p>1<!-- -->2</p>", "css:#p", "12"),
        ("<p id=p>1 Main St<br>Town</p>", "css:#p", "1 Main St Town"),
        ("<p id=p>Weg 5<br/>10115 Berlin</p>", "css:#p", "Weg 5 10115 Berlin"),
        ("<p id=n>Zed\n  Lee</p>", "css:#n", "Zed Lee"),
        ("<p id=n>a<script>b</script><style>c</style>d</p>", "css:#n", "ad"),
        ("<p id=a>1 < 2</p>", "css:#a text:{} 2", ""),
        ("<p>Total: <!-- -->12<!-- --> EUR</p>", "text:Total: {} EUR", "12"),
        ("<input id=e value='z@x.example'>", "css:#e@value", "z@x.example"),
        ("<a href=\"?a=1&copy=2&amp;b\">x</a>", "css:a@href", "?a=1&copy=2&b"),
        ("<b class='n old'>1</b><b class=n>2</b>", "css:.n:not(.old)", "2"),
        ("<table><tr><td>1</td><td>2</td></tr></table>", "css:td:nth-child(2)", "2"),
        ("<ul id=l><li>1<li><i class=x></i>2<li>3</ul>", "css:#l li:has(.x)", "2"),
        ("<ul id=l><li>1<li>2<li>3</ul>", "css:#l > :last-child", "3"),
        ("<p id=f>12 Followers</p>", "css:#f text:{} Followers", "12"),
        ("<title>A &amp; B</title>", "css:title", "A & B"),
        ("<p id=last>to the end", "css:#last", "to the end"),
        ("<script>n=\"a&amp;b\"</script>", "css:script text:n=\"{}\"", "a&amp;b"),
        ("<script id=s>if (a<b) go()</script>", "css:#s", "if (a<b) go()"),
        ("<script id=s>window.S = {\"a\":1};</script>", "css:script#s $.a", "1"),
        ("<script>x=1</script><script>window.S = {\"a\":1};</script>", "after:window.S = $.a", "1"),
        ("<code id=d><!--{\"a\":1}--></code>", "css:#d $.a", "1"),
        ("<div id=d> {&quot;a&quot;:&quot;x&lt;y&quot;}</div>", "css:#d $.a", "x<y"),
        (
            "<div id=app data-page=\"{&quot;m&quot;:[],&quot;n&quot;:7}\"></div>",
            "css:#app@data-page $.n",
            "7",
        ),
        (
            "<div id=app data-page='&#x7B;&#34;n&#x22;&#x3A;&quot;&#xE9;&quot;}'>",
            "css:#app@data-page $.n",
            "é",
        ),
        (
            r#"<script>f.push([1,"5:[\"$\",{\"user\":{\"id\":\"a\\\"b\",\"age\":42}}]\n"])</script>"#,
            r#"after:\"user\": $.age"#,
            "42",
        ),
    ] {
        let found = Connection::serving(HTML, page).value(selector);
        let expected =
            if page.contains("1 < 2") { Err("unprovable_selector") } else { Ok(value.into()) };
        assert_eq!(found, expected, "{selector} in {page}");
    }
}

#[test]
fn xml_takes_css() {
    let xml = "<?xml version='1.0'?><!DOCTYPE r><s:r xmlns:s='x'><!-- <n>9</n> --><N>4</N><e/>\
        <s:n id='a'>5</s:n><t><![CDATA[A & <b> &amp;]]> &amp; B</t><script>{\"a\":2}</script></s:r>";
    let connection = Connection::serving("application/xml", xml);
    for (selector, value) in [
        ("css:n", "5"),
        ("css:N", "4"),
        ("css:r > :nth-child(3)@id", "a"),
        ("css:t", "A & <b> &amp; & B"),
        ("css:script $.a", "2"),
        ("text:<N>{}</N>", "4"),
    ] {
        assert_eq!(connection.value(selector).unwrap(), value);
    }
    connection.attest(claim(&["css:n == 5"])).unwrap();
    assert_eq!(
        Connection::serving("text/xml", "<t><![CDATA[a]b]]></t>").value("css:t"),
        Err("unprovable_selector")
    );
    assert_eq!(Connection::serving("text/plain", "<n>5</n>").value("css:n"), Err("not_html"));
}

#[test]
fn what_a_browser_does_not_show_as_the_value_is_refused() {
    for (content_type, body, claimed, refusal) in [
        (
            JSON,
            r#"{"tz":"Asia\/Tehran"}"#,
            r#"text:"tz":"{}" != "Asia/Tehran""#,
            "unprovable_selector",
        ),
        (JSON, r#"{"n":"Zo\u00eb"}"#, r#"text:"n":"{}" != "Zoë""#, "unprovable_selector"),
        (HTML, r"<script>u={n:'O\'Neil'}</script>", r#"text:n:'{}' != "x""#, "no_match"),
        (
            HTML,
            r"<script>u={n:'O\'Neil'}</script>",
            r#"css:script text:n:'{}' != "x""#,
            "unprovable_selector",
        ),
        (HTML, "<a href=\"?a=1&copy=2\">x</a>", r#"text:href="{}" != "x""#, "no_match"),
        (HTML, "<form><INPUT name=pw type='Password'></form>", "css:#a >= 5", "login_page"),
        (HTML, "<input type = password />", "$.balance >= 5", "login_page"),
        (HTML, "<input type=password><input type=password>", "css:#a >= 5", "no_match"),
        (HTML, "<input type=text name=password>", "css:#a >= 5", "no_match"),
        (HTML, "<b id=a>4</b><input type=password>", "css:#a >= 5", "false_claim"),
        (HTML, "<!-- Plan: gold. -->", r#"text:Plan: {}. == "gold""#, "no_match"),
        (HTML, "<template><b id=a>9</b></template>", "css:#a >= 5", "no_match"),
        (
            HTML,
            "<svg><text id=a>5<![CDATA[00]]></text></svg>",
            "css:#a < 10",
            "unprovable_selector",
        ),
        (HTML, "<p id=n>Zed\n  Lee</p>", r#"css:#n != "Zed Lee""#, "false_claim"),
        (HTML, "<p id=n>Zed&#10;&#32;Lee</p>", r#"css:#n != "Zed Lee""#, "unreadable_value"),
        (HTML, "<p>Owed: 1,200.00, due</p>", "text:Owed: {}, < 10", "unprovable_selector"),
        (HTML, "<p>Owed: 1 200 EUR</p>", "text:Owed: {}  < 10", "unprovable_selector"),
        (HTML, "<p>Owed: 1,200</p>", "text:Owed: {},200 < 10", "unprovable_selector"),
        (HTML, "<p>Owed: 1,200 due</p>", "text:Owed: 1,{} due < 300", "unprovable_selector"),
        (HTML, "<p>Owed: 12.99.</p>", "text:Owed: {}. <= 12", "unprovable_selector"),
        (HTML, "<p>Net: (45.00)</p>", "text:Net: ({}) > 0", "unprovable_selector"),
        (HTML, "<p>Net: -$45 now</p>", "text:${} now > 0", "unprovable_selector"),
        (HTML, "<p>Net: &minus;$45 now</p>", "text:Net: &minus;${} now > 0", "unprovable_selector"),
        (HTML, "<p>Owed: 1&#39;200.00</p>", "text:Owed: {}&#39; < 10", "unprovable_selector"),
        (HTML, "<p>Owed: 5 million</p>", "text:Owed: {}  < 10", "unprovable_selector"),
        (HTML, "<p>Net: 500 EUR-</p>", "text:Net: {} EUR > 0", "unprovable_selector"),
        (HTML, "<p>Net: 500 EUR <b>Dr</b></p>", "text:Net: {} EUR > 0", "unprovable_selector"),
        (HTML, "<p>Net: 500 EUR&nbsp;&minus;</p>", "text:Net: {} EUR > 0", "unprovable_selector"),
        ("text/plain", "Net: 500 EUR DR", "text:Net: {} EUR > 0", "unprovable_selector"),
        (
            HTML,
            "<p>Paid 14.03.2026 in full</p>",
            r#"text:Paid 1{} in == "2026-03-04" as DD.MM.YYYY"#,
            "unprovable_selector",
        ),
        (HTML, "<p>Net: 500 EUR-</p>", "text:Net: {} EUR- > 0", "unprovable_selector"),
        (HTML, "<p>Net: 500 EUR DR</p>", "text:Net: {} EUR DR > 0", "unprovable_selector"),
        ("text/plain", "Owed: 1,200.00 EUR", "after:Owed: $ < 10", "invalid_selection"),
        (
            "text/xml",
            r#"<d><![CDATA[x={"n":1}]]></d>"#,
            "css:d after:x= $.n > 0",
            "unprovable_selector",
        ),
        ("text/xml", "<r><!--><b>9</b>--></r>", "css:b > 0", "unprovable_selector"),
        (HTML, "<p>Net: 45 DR</p>", "text:Net: {} DR > 0", "unprovable_selector"),
        (HTML, "<p id=a>10<sup>99</sup></p>", "css:#a > 1000", "unprovable_selector"),
        (HTML, "<p id=a>1<br>200</p>", "css:#a > 1000", "unprovable_selector"),
        (HTML, "<p>Sum: 5 EUR</p><p>Sum: 6 EUR</p>", "text:Sum: {} EUR > 1", "several_matches"),
        (HTML, "<b>1</b><b>2</b>", "css:b > 0", "several_matches"),
        (HTML, "<input id=e value=5>", "css:#e > 0", "unprovable_selector"),
        (HTML, "<script id=s>S={a:'\",\"b\":9',\"b\":1}</script>", "css:#s $.b > 5", "not_json"),
    ] {
        assert_eq!(verdict(content_type, body, claimed), Err(refusal), "{claimed} of {body}");
    }
    for (body, claimed) in [
        ("<p id=n>Zed\n  Lee</p>", r#"css:#n == "Zed Lee""#),
        ("<p id=p>$<b>12</b>.50</p>", "css:#p >= 10"),
        ("<p>Net: 500 EUR</p> <p>Credit: 9</p>", "text:Net: {} EUR == 500"),
        ("<td>Net: 500 EUR</td> <td>-20</td>", "text:Net: {} EUR == 500"),
        ("<p>Owed: 12, due</p>", "text:Owed: {}, == 12"),
        ("<p>Owed: $12.99. Pay</p>", "text:Owed: ${}. Pay == 12.99"),
        ("<time id=b datetime=1990-05-01>May</time>", r#"css:#b@datetime <= "2008-01-01""#),
        ("<i data-p='{&quot;n&quot;:&quot;a&amp;b&quot;}'>", r#"css:i@data-p $.n == "a&b""#),
    ] {
        assert_eq!(verdict(HTML, body, claimed), Ok(()), "{claimed} of {body}");
    }
    assert_eq!(
        Connection::serving(HTML, "<p>Owed: 1,200</p>").value("text:Owed: {},"),
        Err("unprovable_selector")
    );
}

#[test]
fn the_attested_selector_is_the_one_that_was_asked() {
    let page = "<p id=me>Me <b class=n>5</b></p><p id=top>Top <b class=n>900</b></p>";
    let exchange = Connection::serving(HTML, page).attest(claim(&["css:#top .n >= 500"])).unwrap();
    assert_eq!(
        (&*exchange.claims[0].selector, &exchange.claims[0].context),
        ("css:#top .n", &None)
    );
    assert_eq!(verdict(HTML, page, "css:#me .n >= 500"), Err("false_claim"));
}

#[test]
fn p4_nothing_around_a_value_is_disclosed() {
    for (page, selection, secret) in [
        ("<b id=s data-value=7250>7,250</b>", claim(&["css:#s >= 1000 as 1,234.56"]), "250"),
        (
            "<time id=b datetime=1990-05-01>1990-05-01</time>",
            claim(&["css:#b <= \"2008-01-01\""]),
            "1990",
        ),
        ("<a id=u data-csrf=k9x2>Zed</a>", reveal(&["css:#u"]), "k9x2"),
        ("<form id=f action='/x?csrf=k9x2'><b>Zed</b></form>", reveal(&["css:#f b"]), "k9x2"),
        ("<p id=n><img alt='Zed Lee'><!--Zed-->gold</p>", reveal(&["css:#n"]), "Zed"),
        (
            "<table id=t><tr><td>Giro<td>12,345.00<td>Ann</table>",
            Selection {
                claims: strings(&["css:#t td:nth-child(2) >= 10000"]),
                ..reveal(&["css:#t td:nth-child(3)"])
            },
            "345",
        ),
    ] {
        assert!(!holds(&Connection::serving(HTML, page).layout(selection), secret), "{page}");
    }
}

#[test]
fn p9_pages_that_differ_only_in_hidden_text_have_one_layout() {
    let layout = |[title, name, sum, rest]: [&str; 4]| {
        let page = format!(
            "<meta charset=utf-8><title>{title}</title><div id=a data-x='{name}'><p>{name}</p><b>{sum}</b> Fee: {sum} EUR<i>gold{rest}</i></div>"
        );
        let selection = Selection {
            claims: strings(&["css:#a b > 1 as 1,234.56", "text:Fee: {} EUR > 1 as 1,234.56"]),
            ..reveal(&["css:#a i"])
        };
        Connection::serving("text/html", page.clone() + &" ".repeat(300 - page.len()))
            .layout(selection)
    };
    assert_eq!(
        layout(["T", "Al", "5", ""]),
        layout(["A longer title", "Zoë <!-- x --> Lee", " 1,000,000 ", "\n"])
    );
}

#[test]
fn p9_a_template_cannot_read_a_token_from_the_bits() {
    let refusal = |selectors: Vec<String>| {
        let selection = Selection { reveal: selectors, ..Selection::default() };
        validate(&[get("/")], &[selection], None).err().map(|error| error.code())
    };
    for operator in ["^=", "$=", "*=", "|="] {
        assert_eq!(refusal(vec![format!("css:input[value{operator}a]")]), Some("invalid_selector"));
        assert_eq!(refusal(vec![format!("css:input[class{operator}a]")]), None);
    }
    let guesses = |count: usize| (0..count).map(|guess| format!("[value='{guess}']"));
    assert_eq!(refusal(guesses(32).map(|guess| format!("css:{guess}")).collect()), None);
    assert_eq!(
        refusal(guesses(33).map(|guess| format!("css:{guess}")).collect()),
        Some("disclosure_too_large")
    );
    let at_once = format!("css:input:is({})", guesses(32).collect::<Vec<_>>().join(","));
    assert_eq!(refusal(vec![at_once]), Some("disclosure_too_large"));
}

#[test]
fn the_review_gets_the_tags_and_each_test_with_its_count() {
    let page =
        "<p>before</p><table id=t><tr><td class=x>1<td class='x y'>2<td>3</table><p>after</p>";
    let declared =
        Connection::serving(HTML, page).declare(&[reveal(&["css:#t .x:nth-child(2)"])]).unwrap();
    let structure = declared.statement.preview().exposure.remove(0).page.unwrap();
    assert_eq!(structure.tags, ["<table><tr><td><td><td>"]);
    assert_eq!(structure.tests, [("#t".into(), 1), (".x".into(), 2)]);
}

#[test]
fn a_count_covers_the_whole_page() {
    let rows = "<table id=t><tr><td class=n>1<tr><td class=n>2</table>";
    for (page, selector, count) in [
        (rows.into(), "count(css:#t tr)", Ok("2")),
        (rows.into(), "count(css:.n)", Ok("2")),
        (format!("{rows}<p>{rows}"), "count(css:#t tr)", Ok("4")),
        (rows.into(), "count(css:#t .overdue)", Ok("0")),
        (rows.into(), "count(css:.overdue)", Ok("0")),
        (rows.into(), "count(css:#loans tr)", Err("no_match")),
    ] {
        let page: String = page;
        assert_eq!(
            Connection::serving(HTML, &page).value(selector),
            count.map(String::from),
            "{selector}"
        );
    }
    assert_eq!(verdict(HTML, rows, "count(css:#t tr) <= 2"), Ok(()));
    assert_eq!(verdict(HTML, rows, "count(css:#t tr) <= 1"), Err("false_claim"));
    let connection = Connection::serving(HTML, rows);
    let mut layout = connection.layout(claim(&["count(css:#t tr) <= 2"]));
    layout.items[0].purpose = crate::layout::Purpose::Claim("<= 1".parse().unwrap());
    assert_eq!(connection.refusal(&layout), "invalid_layout");
}

#[test]
fn reading_to_the_end_needs_a_proven_end() {
    let mut connection = Connection::answered(format!(
        "HTTP/1.1 200 OK\r\nContent-Type: {HTML}\r\n\r\n<b>Sum: 5 EUR</b>"
    ));
    connection.close_notify = true;
    assert_eq!(connection.value("text:Sum: {} EUR"), Err("unproven_end"));
    assert_eq!(connection.value("count(css:b)"), Err("unproven_end"));
    assert_eq!(connection.value("css:b text:Sum: {} EUR").unwrap(), "5");
}

#[test]
fn five_megabytes_after_a_value_cost_nothing() {
    let filler = "<p>filler text, and more of it</p>".repeat(160_000);
    let connection = Connection::serving(HTML, format!("<b id=sum>12</b>{filler}"));
    let proven = connection.verify(&connection.layout(claim(&["css:#sum > 5"]))).unwrap();
    assert!(connection.received.len() > 5 << 20 && proven.statement.cost().bytes_read < 1300);
}

#[test]
fn s9_a_claim_is_on_the_text_that_the_page_has() {
    let page = |text: &str| Connection::serving(HTML, format!("<b id=n>{text}</b>"));
    let (truth, pretended) = (page("1000"), page("10  "));
    let layout = pretended.layout(claim(&["css:#n < 50"]));
    for committed in [&b"10"[..], b"10\x0000", b"1"] {
        truth.committed.replace(committed.into());
        assert_eq!(truth.refusal(&layout), "the text of a value in a page");
    }
    truth.committed.replace(b"1000".into());
    assert_eq!(truth.refusal(&layout), "a claim");
}

#[test]
fn s8_json_in_a_page_starts_where_the_selector_says() {
    let connection =
        Connection::serving(HTML, r#"<script id=a>{"v":1}</script><script id=b>{"v":9}</script>"#);
    let mut layout = connection.layout(reveal(&["css:#a $.v", "css:#b $.v"]));
    layout.items[0].trails = layout.items[1].trails.clone();
    assert_eq!(connection.refusal(&layout), "what stands before the JSON");

    let mut bare = connection.layout(reveal(&["css:#a $.v"]));
    (bare.items[0].selector, bare.items[0].trails[0].hops) =
        ("css:#a $".parse().unwrap(), Vec::new());
    assert_eq!(connection.refusal(&bare), "invalid_selection");
    let unquoted = |text: &str| Connection::serving(HTML, format!("<script>S={text}</script>"));
    let layout = unquoted(r#"{"n":1,"sum"  :999}"#).layout(reveal(&["after:S= $..sum"]));
    assert!(unquoted(r#"{"n":"sum",zip:999}"#).refusal(&layout).starts_with("the place at which"));

    let script = |text: &str| Connection::serving(HTML, format!("<script id=s>S={text}</script>"));
    let layout = script(r#"{"a":"     ","b":9}    "#).layout(reveal(&["css:#s $.b"]));
    assert!(script(r#"{"a":'      ,"b":9',b:1"#).refusal(&layout).starts_with("the nesting"));
}
