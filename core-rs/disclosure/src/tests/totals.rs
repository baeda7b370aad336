//! Totals of lists, absent values, and the one row that is left to the user.

use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::layout::{Hint, Purpose};

const UNREADABLE: Refusal = "the keys and values of every element of a list";
const LANDING: Refusal = "the place at which a step of a JSON path lands";

const STATEMENT: &str = r#"{"tx":[
    {"kind":"salary","day":"2026-09-30","amount":3000},
    {"amount":3100.10,"kind":"s\u0061lary","day":"2026-10-01T08:00:00Z"},
    {"kind":"rent","day":"2026-10-03","amount":-1200.5,"meta":{"amount":9}},
    {"kind":null,"day":"2026-10-31T23:00:00Z","amount":0.005},
    {"kind":"salary","day":"2026-11-01","amount":5899.90}],"next":null}"#;
const INCOME: &str = "sum($.tx[?@.kind=='salary' && @.day>='2026-10-01'].amount)";

fn verdict(body: &str, claimed: &str) -> std::result::Result<(), Refusal> {
    Connection::serving(JSON, body).attest(claim(&[claimed])).map(drop)
}

/// The prover declares what is true of `pretended`, and the proof runs on `truth`.
fn forge(content_type: &str, pretended: &str, truth: &str, selection: Selection) -> Refusal {
    let len = pretended.len().max(truth.len());
    let [pretended, truth] =
        [pretended, truth].map(|body| Connection::serving(content_type, format!("{body:len$}")));
    let layout = pretended.layout(selection);
    truth.committed.replace(pretended.committed.take());
    truth.refusal(&layout)
}

#[test]
fn totals_are_exact() {
    let connection = Connection::serving(JSON, STATEMENT);
    for (selector, value) in [
        (INCOME, "9000"),
        ("sum($.tx[*].amount)", "10799.505"),
        ("sum($.tx[?@.amount<0].amount)", "-1200.5"),
        ("sum($.tx[?@.kind=='gift'].amount)", "0"),
        ("min($.tx[*].amount)", "-1200.5"),
        ("min($.tx[?@.amount>0].amount)", "0.005"),
        ("max($.tx[?@.day<='2026-10-31'].amount)", "3100.1"),
        ("count($.tx[?@.day=='2026-10-31'])", "1"),
        ("count($.tx[?@.kind!='salary'])", "2"),
        ("count($.tx[?@.kind=='overdraft'])", "0"),
        ("$.tx.length()", "5"),
    ] {
        assert_eq!(connection.value(selector), Ok(value.into()), "{selector}");
    }
    for (content_type, body, selector, value) in [
        (JSON, "[0.1,0.2,0.30000000000000004]", "sum($[*])", "0.60000000000000004"),
        (JSON, "[999999999999999999,1]", "sum($[*])", "1000000000000000000"),
        (JSON, "[]", "count($[*])", "0"),
        ("application/x-ndjson", "{\"a\":1}\n{\"a\":2}", "sum($[*].a)", "3"),
        (JSON, r#"{"d":"[{\"a\":1},{\"a\":2}]"}"#, "sum($.d $[*].a)", "3"),
        (HTML, "<script id=s>S={\"l\":[4,5]}</script>", "max(css:#s $.l[*])", "5"),
    ] {
        assert_eq!(
            Connection::serving(content_type, body).value(selector),
            Ok(value.into()),
            "{selector}"
        );
    }
}

#[test]
fn s17_a_false_claim_on_a_total_is_refused() {
    let connection = Connection::answered(chunked(JSON, STATEMENT.as_bytes().chunks(7)));
    for (selector, holds, fails) in [
        (INCOME, ">= 9000", "> 9000"),
        (INCOME, "== 9000", "!= 9000"),
        (INCOME, "< 9000.00001", ">= 9000.00001"),
        (INCOME, "== 90 as cents", ">= 91 as cents"),
        ("count($.tx[?@.kind=='rent'])", "== 1", "== 0"),
        ("min($.tx[*].amount)", ">= -1200.5", ">= 0"),
        ("max($.tx[*].amount)", "< 6000", "<= 5899.89"),
    ] {
        assert_eq!(verdict(STATEMENT, &format!("{selector} {fails}")), Err("false_claim"));
        let mut layout = connection.layout(claim(&[&format!("{selector} {holds}")]));
        assert!(!holds_any_amount(&layout));
        connection.verify(&layout).unwrap();
        layout.items[0].purpose = Purpose::Claim(fails.parse().unwrap());
        assert_eq!(connection.refusal(&layout), "a total");
    }
    assert_eq!(forge(JSON, "[5,6]", "[5,5]", reveal(&["sum($[*])"])), "a total");
    assert_eq!(forge(JSON, "[5]", "[]", claim(&["max($[*]) <= 9"])), "a total");
}

fn holds_any_amount(layout: &Layout) -> bool {
    let shows_result = !matches!(layout.items[0].hint, Hint::Total { shown: 0, .. });
    shows_result
        || ["3100", "1200.5,", "5899.9", "2026-10-03"].iter().any(|secret| holds(layout, secret))
}

#[test]
fn s17_an_element_that_cannot_be_read_is_never_skipped() {
    let none = "count($.l[?@.k=='od']) == 0";
    let (spent, recent) = ("sum($.l[*].v) <= 9", "count($.l[?@.d>='2026-10-01']) == 0");
    for (list, claimed, refusal, fault) in [
        (r#"[{"kind":"od"}]"#, none, "unreadable_element", UNREADABLE),
        (r#"[{"k":["od"]}]"#, none, "unreadable_element", UNREADABLE),
        (r#"[{"k":"a"},"od"]"#, none, "unreadable_element", UNREADABLE),
        (r#"{"error":"try later"}"#, none, "no_match", UNREADABLE),
        ("null", none, "no_match", "the syntax of the JSON that is searched"),
        (r#"[{"v":"-5"}]"#, "count($.l[?@.v<0]) == 0", "unreadable_element", UNREADABLE),
        (r#"[{"v":null}]"#, "count($.l[?@.v<0]) == 0", "unreadable_element", UNREADABLE),
        (
            r#"[{"d":"15.11.2026"}]"#,
            recent,
            "unreadable_element",
            "the spelling of a value that a filter compares",
        ),
        (r#"[{"value":500}]"#, spent, "unreadable_element", UNREADABLE),
        (r#"[{"v":"500"}]"#, spent, "unreadable_element", UNREADABLE),
        (r#"[{"v":null}]"#, spent, "unreadable_element", UNREADABLE),
        (r#"[{"v":5e2}]"#, spent, "unreadable_element", UNREADABLE),
        (r#"[{"v":500,"v":1}]"#, spent, "unprovable_selector", UNREADABLE),
        (r#"[{"v":10000000000000000001}]"#, spent, "number_out_of_scale", UNREADABLE),
        (r#"[{"v":9.0000000000000000001}]"#, spent, "number_out_of_scale", UNREADABLE),
        (r#"[{"v":"1,500"}]"#, "sum($.l[*].v) <= 9 as 1234.56", "unreadable_element", UNREADABLE),
        (r#"[{"v":"5-"}]"#, "sum($.l[*].v) >= 0 as 1234.56", "unreadable_element", UNREADABLE),
    ] {
        let truth = format!("{{\"l\":{list}}}");
        assert_eq!(verdict(&truth, claimed), Err(refusal), "{list}");
        assert_eq!(forge(JSON, r#"{"l":[]}"#, &truth, claim(&[claimed])), fault, "{list}");
    }
    assert_eq!(verdict(r#"{"items":[]}"#, none), Err("no_match"));
    assert_eq!(verdict("[]", "min($[*]) >= 0"), Err("no_match"));
    assert_eq!(verdict(r#"["12.50","-0.5"]"#, "sum($[*]) == 12 as 1234.56"), Ok(()));
    assert_eq!(verdict("[1]", "sum($[*]) == 1 as 1.234,56"), Err("invalid_selection"));

    let connection = Connection::serving(JSON, "[0,0,0,900]");
    let mut cut_short = connection.layout(claim(&["sum($[*]) >= 0"]));
    let Hint::Total { read_to, .. } = &mut cut_short.items[0].hint else { unreachable!() };
    *read_to = 5;
    assert_eq!(connection.refusal(&cut_short), "the end of the JSON that is searched");
}

#[test]
fn s17_a_total_spans_only_requests_that_differ() {
    let pages = |second: &str| {
        Connection::new(
            &[get("/tx?page=1"), get(second)],
            [ok(JSON, "[4,-7.25]"), ok(JSON, "[5.0001]")].concat(),
        )
    };
    let both = |claimed: &str| {
        vec![Selection { claims: strings(&[claimed]), ..reveal(&["request:query:page"]) }; 2]
    };
    for holds in [
        "all:sum($[*]) == 1.7501",
        "all:min($[*]) == -7.25",
        "all:max($[?@<5]) == 4",
        "all:count($[*]) == 3",
    ] {
        let exchanges = pages("/tx?page=2").attest_all(&both(holds)).unwrap();
        assert_eq!(exchanges[0].claims, exchanges[1].claims);
    }
    assert_eq!(pages("/tx?page=2").attest_all(&both("all:sum($[*]) > 2")), Err("false_claim"));
    assert_eq!(
        pages("/tx?page=1").attest_all(&both("all:count($[*]) == 3")),
        Err("invalid_selection")
    );
    let hidden = vec![claim(&["all:count($[*]) == 3"]); 2];
    assert_eq!(pages("/tx?page=2").attest_all(&hidden), Err("invalid_selection"));

    let connection = Connection::serving(JSON, "[5]");
    let mut twice = connection.layout(claim(&["all:sum($[*]) == 5"]));
    twice.items[0].purpose = Purpose::Claim("== 10".parse().unwrap());
    twice.items.push(twice.items[0].clone());
    assert_eq!(connection.refusal(&twice), "invalid_selection");
}

#[test]
fn s17_absence_is_proven_from_a_parent_that_exists() {
    let field = |content_type, body: &str, selector: &str| {
        let field =
            Connection::serving(content_type, body).attest(reveal(&[selector]))?.fields.remove(0);
        Ok::<_, Refusal>(format!("{} {}", field.kind, field.value))
    };
    let body = r#"{"o":{"a":1,"n":{"b":2}},"l":[1],"z":null}"#;
    let page = "<p id=a><b class=x>1</b></p><b class=y>2</b>";
    for (content_type, body, selector, expected) in [
        (JSON, body, "optional($.o.a)", Ok("number 1")),
        (JSON, body, "optional($.o.b)", Ok("absent ")),
        (JSON, body, "optional($.l[1])", Ok("absent ")),
        (JSON, body, "optional($.x.a)", Err("no_match")),
        (JSON, body, "optional($.z.a)", Err("no_match")),
        (JSON, body, "optional($.l.a)", Err("no_match")),
        (HTML, page, "optional(css:#a .x)", Ok("string 1")),
        (HTML, page, "optional(css:#a .y)", Ok("absent ")),
        (HTML, page, "optional(css:#b .x)", Err("no_match")),
        (HTML, page, "optional(css:#a .y, #b .y)", Err("no_match")),
        (HTML, page, "count(css:#a .x, #b .x)", Err("no_match")),
        (HTML, page, "count(css:#a .x:any)", Err("unprovable_selector")),
        (HTML, page, "css:#a .x:ANY", Err("invalid_selector")),
        (HTML, page, "optional(css:#b)", Err("invalid_selector")),
    ] {
        assert_eq!(field(content_type, body, selector), expected.map(String::from), "{selector}");
    }
    for truth in [r#"{"o":{"debt":5}}"#, r#"{"o":{"\u0064ebt":5}}"#, r#"{"o":[]}"#] {
        assert_eq!(forge(JSON, r#"{"o":{}}"#, truth, reveal(&["optional($.o.debt)"])), LANDING);
    }
    let refusal = forge(HTML, page, &page.replace("=x", "=y"), reveal(&["optional(css:#a .y)"]));
    assert_eq!(refusal, "the announced tags of a page");
}

const PAYMENTS: &str = r#"[{"to":"Ann","sum":5},{"to":"Bob","sum":900},{"to":"Cy","sum":700}]"#;
const TABLE: &str =
    "<table id=t><tr><th>To<th>Sum<tr><td>Ann<td>5<tr><td>Bob<td>900<tr><td>Cy<td>700</table>";
const ROWS: [(&str, &str, &str, &str, usize); 2] = [
    (JSON, PAYMENTS, "$[any].to", "$[any].sum", 3),
    (HTML, TABLE, "css:#t tr:any > td:first-child", "css:#t tr:any > td:last-child", 4),
];

#[test]
fn the_user_chooses_one_row() {
    for (content_type, body, payee, sum, last) in ROWS {
        let connection = Connection::serving(content_type, body);
        let shown = |bound: &str, row| {
            let selection =
                Selection { claims: vec![format!("{sum} {bound}")], row, ..reveal(&[payee]) };
            connection.attest(selection).map(|mut exchange| exchange.fields.remove(0).value)
        };
        assert_eq!(shown("> 800", None).unwrap(), "Bob");
        assert_eq!(shown("> 600", Some(last)).unwrap(), "Cy");
        assert_eq!(shown("> 600", None), Err("several_matches"));
        assert_eq!(shown("> 800", Some(last)), Err("false_claim"));
        assert_eq!(shown("> 1000", None), Err("false_claim"));
        assert_eq!(shown("> 0", Some(last + 1)), Err("no_match"));
        assert_eq!(shown("> 0", Some(0)), Err("invalid_selection"));
        connection.attest(claim(&[&format!("{sum} > 600")])).unwrap();
    }
}

#[test]
fn s17_all_values_of_a_row_are_of_one_row() {
    let json = Connection::serving(JSON, PAYMENTS);
    let in_row =
        |row| json.layout(Selection { row: Some(row), ..reveal(&["$[any].to", "$[any].sum"]) });
    let mut mixed = in_row(1);
    mixed.items[1] = in_row(2).items.remove(1);
    mixed.received = json.layout(reveal(&["body"])).received;
    assert_eq!(json.refusal(&mixed), "invalid_layout");
    let indented = Connection::serving(JSON, format!(" {PAYMENTS}"));
    let in_row =
        |row| indented.layout(Selection { row: Some(row), ..reveal(&["$[any].to", "$[any].sum"]) });
    let mut mixed = in_row(1);
    mixed.items[1] = in_row(2).items.remove(1);
    mixed.items[1].trails[0].root = 0;
    mixed.received = indented.layout(reveal(&["body"])).received;
    assert_eq!(indented.refusal(&mixed), "invalid_layout");
    let other_lists = reveal(&["$.a[any].to", "$.b[any].sum"]);
    assert_eq!(validate(&[get("/")], &[other_lists]).unwrap_err().code(), "invalid_selection");
    assert_eq!(
        forge(JSON, r#"[1,      {"to":9}]"#, r#"[{"re":  {"to":9}}]"#, reveal(&["$[any].to"])),
        LANDING
    );

    let (_, _, payee, sum, _) = ROWS[1];
    let selection =
        Selection { claims: vec![format!("{sum} > 800")], row: Some(2), ..reveal(&[payee]) };
    let refusal = forge(HTML, &TABLE.replace("<td>5<", "<td>900<"), TABLE, selection);
    assert_eq!(refusal, "the text of a value in a page");
}

#[test]
fn a_shown_total_has_no_length_by_which_its_parts_could_differ() {
    let json = Connection::serving(JSON, PAYMENTS);
    let mut layout = json.layout(reveal(&["all:sum($[*].sum)"]));
    layout.items[0].purpose = crate::layout::Purpose::Show { len: 1 };
    assert_eq!(json.refusal(&layout), "invalid_layout");
}

#[test]
fn searches_that_take_long_to_build_are_refused_first() {
    let tests: Vec<_> = (1..100).map(|digit| format!("@.sum<{digit}e300")).collect();
    let selector = format!("sum($[?{}].sum)", tests.join("&&"));
    let refusal = Connection::serving(JSON, PAYMENTS).attest(reveal(&[&selector])).unwrap_err();
    assert_eq!(refusal, "disclosure_too_large");
}

#[test]
fn the_and_counts_of_searches_are_pinned() {
    let gates = |selector: &str| {
        let cost = |rows: usize| {
            let row = r#"{"kind":"rent","day":"2026-10-03","amount":-1200.5},"#.repeat(rows);
            let body =
                format!(r#"{{"tx":[{row}{{"kind":"salary","day":"2026-10-03","amount":1}}]}}"#);
            let declared =
                Connection::serving(JSON, &body).declare(&[reveal(&[selector])]).unwrap();
            (declared.statement.cost().and_gates, body.len() as u64)
        };
        let ((few, short), (many, long)) = (cost(10), cost(50));
        (many - few) / (long - short)
    };
    assert_eq!(
        ["$.tx[?@.kind=='salary'].amount", "count($.tx[?@.kind=='salary'])", INCOME].map(gates),
        [139, 166, 313]
    );
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn each_total_agrees_with_an_evaluation_on_integers(
        rows in prop::collection::vec((any::<bool>(), -99_999_999i64..99_999_999, any::<bool>()), 0..7),
        scale in 0..6usize,
        (pretty, chunk) in (any::<bool>(), 1..90usize),
    ) {
        let written = |units: i128| {
            let size = format!("{:01$}", units.abs(), scale + 1);
            let (whole, fraction) = size.split_at(size.len() - scale);
            format!("{}{whole}{}{fraction}", if units < 0 { "-" } else { "" }, if scale > 0 { "." } else { "" })
        };
        let list = rows.iter().map(|&(counts, units, first)| {
            let members = [format!("\"k\":{}", json!(if counts { "in" } else { "out" })), format!("\"v\":{}", written(units.into()))];
            format!("{{{},{}}}", members[usize::from(first)], members[usize::from(!first)])
        });
        let body = format!("[{}]", list.collect::<Vec<_>>().join(if pretty { " ,\n " } else { "," }));
        let connection = Connection::answered(chunked(JSON, body.as_bytes().chunks(chunk)));
        let counted = || rows.iter().filter(|row| row.0).map(|row| i128::from(row.1));
        let results = [
            ("count($[?@.k=='in'])", Some(counted().count().to_string())),
            ("sum($[?@.k=='in'].v)", Some(written(counted().sum()))),
            ("min($[?@.k=='in'].v)", counted().min().map(written)),
            ("max($[?@.k=='in'].v)", counted().max().map(written)),
        ];
        let claims = results.iter().filter_map(|(selector, result)| Some(format!("{selector} == {}", result.as_ref()?)));
        let mut layout = connection.layout(Selection { claims: claims.collect(), ..Selection::default() });
        prop_assert!(connection.verify(&layout).is_ok());
        let last = layout.items.len() - 1;
        layout.items[last].purpose = Purpose::Claim(format!("!= {}", results[last].1.as_ref().unwrap()).parse().unwrap());
        prop_assert_eq!(connection.refusal(&layout), "a total");
    }
}
