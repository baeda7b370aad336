use crate::selectors::Selector;

#[test]
fn spellings_become_canonical_and_stay_so() {
    for (given, canonical) in [
        ("$", "$"),
        (" $['a'][\"b\"][ 0 ] ", "$.a.b[0]"),
        (r#"$["a.b"]['it\'s']['"']['\u00e9']['\n']"#, r#"$['a.b']['it\'s']['"'].é['\u000a']"#),
        (r"$['a\u00a0']", "$['a\u{a0}']"),
        ("$.a[?( @.b.c == \"EUR\" )].d", "$.a[?@.b.c=='EUR'].d"),
        ("$[?@.id==-1.5e3][?@[0]==null]", "$[?@.id==-1.5e3][?@[0]==null]"),
        ("css: div > a[href $= ' $x']", "css:div > a[href $= ' $x']"),
        ("css:script#data  $['a']", "css:script#data $.a"),
        ("$.[0].*..a..['b c'][ * ][-1]", "$[0][*]..a..['b c'][*][-1]"),
        ("$[?(@.a==1&&@.b>'x')||!@.c]", "$[?(@.a==1 && @.b>'x') || !@.c]"),
        ("$[?@.a != null && !(@<=2 || @.b)]", "$[?@.a!=null && !(@<=2 || @.b)]"),
        ("$.payload  $['n']", "$.payload $.n"),
        ("css:input#mail @value", "css:input#mail@value"),
        ("css:a[title='x@y']@href", "css:a[title='x@y']@href"),
        ("css:#app@data-page $.n $.m", "css:#app@data-page $.n $.m"),
        ("css:#sum  text:{} $", "css:#sum text:{} $"),
        ("css:svg text:first-child", "css:svg text:first-child"),
        ("after:window.$S =  $.user.age", "after:window.$S = $.user.age"),
        ("css:#s after:var $ = $.a", "css:#s after:var $ = $.a"),
        ("count( css:#loans tr:not(.x) )", "count(css:#loans tr:not(.x))"),
        ("sum( $.tx[?@.kind == 'pay'].sum[0] )", "sum($.tx[?@.kind=='pay'].sum[0])"),
        ("all:max(css:#s $.a[?@.id==1].tx.*)", "all:max(css:#s $.a[?@.id==1].tx[*])"),
        ("count($.tx)", "count($.tx[*])"),
        ("$.length()", "count($[*])"),
        ("text:a{}.length()", "text:a{}.length()"),
        ("optional( $['a'][any].b )", "optional($.a[any].b)"),
        ("text:Balance: {} ", "text:Balance: {} "),
        ("header:content-TYPE", "header:Content-Type"),
        ("header:*", "header:*"),
        ("trailer:digest", "trailer:Digest"),
        ("body", "body"),
        ("request:header:cookie", "request:header:Cookie"),
        ("request:query:a:b", "request:query:a:b"),
        ("request:path:2", "request:path:2"),
        ("request:form:pin", "request:form:pin"),
        ("request:body", "request:body"),
        ("request:body:$['x']", "request:body:$.x"),
    ] {
        let selector: Selector = given.parse().unwrap();
        assert_eq!(selector.to_string(), canonical);
        assert_eq!(canonical.parse::<Selector>().unwrap(), selector);
        assert_eq!(
            serde_json::from_value::<Selector>(serde_json::to_value(&selector).unwrap()).unwrap(),
            selector
        );
    }
}

#[test]
fn errors_name_the_cause() {
    for (given, cause) in [
        ("balance", "expected `$.path`"),
        ("$..*", "only a name"),
        ("count($.a[?@.id==1].tx)", "end a count"),
        ("count($.tx[?@.overdraft])", "must compare"),
        ("sum($.a[*].tx[*].v)", "one list"),
        ("sum(css:td)", "list of JSON"),
        ("optional($.a[?@.b==1])", "ends with a name"),
        ("css:tr:any@data-row $[any]", "only one row"),
        ("$.a $", "inside the string"),
        ("after:x", "a path follows"),
        ("css:a@", "attribute"),
        ("css:a@href text:x{}y", "attribute"),
        ("count($.a $.b", "expected `)`"),
        ("$[?@.a<null]", "only with =="),
        ("$[?@.a[-1]==1]", "only names"),
        ("$.a-b", "['the name']"),
        ("$[-0]", "expected an index"),
        ("$[01]", "expected an index"),
        ("$[0:2]", "expected `]`"),
        ("$['a", "not closed"),
        ("$[?@.a=1]", "a filter has the form"),
        ("$[?@.a==EUR]", "quoted string"),
        ("$[?@[?@.a==1]==1]", "another filter"),
        ("text:{} EUR", "both sides"),
        ("text:a{}b{}c", "only once"),
        ("css:", "CSS selector"),
        ("css:script\\\u{85} $.a", "backslash"),
        (&format!("$[\"{}\"]", "'".repeat(1500)), "longer than"),
        ("header:a b", "header name"),
        ("request:path:x", "path segment"),
    ] {
        let error = given.parse::<Selector>().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn claims_split_at_the_operator() {
    for (claim, selector, rest) in [
        ("$.a>=1", "$.a", ">=1"),
        ("$.a[?@.c=='x'].b == \"y == 1 z\"", "$.a[?@.c=='x'].b", "== \"y == 1 z\""),
        ("$.domain in [\"a\"]", "$.domain", "in [\"a\"]"),
        ("css:div > table > [x] > 5", "css:div > table > [x]", "> 5"),
        ("text:<b>{} in 2024 <= 3", "text:<b>{} in 2024", "<= 3"),
        ("css:a > b >= 10 as 1,234.5", "css:a > b", ">= 10 as 1,234.5"),
        ("$[?@.a>5].b > 3", "$[?@.a>5].b", "> 3"),
        ("count(css:a > b) == 1", "count(css:a > b)", "== 1"),
        ("after:s == 1 ? $.a < 2", "after:s == 1 ? $.a", "< 2"),
        ("$.a == EUR", "$.a", "== EUR"),
    ] {
        assert_eq!(Selector::split_prefix(claim).unwrap(), (selector.parse().unwrap(), rest));
    }
    assert!(Selector::split_prefix("$.a").unwrap_err().to_string().contains("SELECTOR OP VALUE"));
}
