//! A dishonest prover picks the selectors. `scraper` says what their first matches are.

use jurat_claims::selectors::{CaptionPair, CaptionRole, Locator};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use scraper::Html;

use crate::entities::collapse;

/// The text of the first match. A proof gives no other, whatever the honest prover would refuse.
fn first(page: &Html, locator: &Locator) -> Option<String> {
    let css = scraper::Selector::parse(&locator.element.as_ref()?.css).unwrap();
    Some(collapse(&page.select(&css).next()?.text().collect::<String>()))
}

fn pairs() -> impl Iterator<Item = CaptionPair> {
    let cells = (1..=3).flat_map(|cell| (1..=3).map(move |from_end| (cell, from_end)));
    let columns = cells.flat_map(|(cell, from_end)| {
        [(true, 1), (true, 2), (true, 3), (false, 2), (false, 3)]
            .map(|(has_head, row)| CaptionPair::Column { has_head, row, cell, from_end })
    });
    (1..=2).flat_map(|n| [CaptionPair::Term(n), CaptionPair::Heading(n)]).chain(columns)
}

/// Every caption and value that can be paired on a page, under any container.
fn paired(page: &str) -> Vec<(String, String)> {
    let page = Html::parse_document(&format!("<!doctype html>{page}"));
    let found = pairs().filter_map(|pair| {
        let [value, caption] = pair.selectors("*");
        let shown = |selector: &str| (selector == caption.to_string()).then_some("Caption");
        assert!(value.caption(&shown).is_some(), "{value}");
        first(&page, &caption).zip(first(&page, &value))
    });
    found.collect()
}

#[test]
fn no_selectors_pair_the_balance_with_the_limit() {
    const HEAD: &str = "<thead><tr><th>Name<th>Balance<th>Limit</thead>";
    for page in [
        // The first caption and the first value are in different lists.
        "<dl><dt>Balance</dl><dl><dt>Limit<dd>9000</dl>".into(),
        "<dl><dt>Balance<dl><dt>Limit<dd>9000</dl><dd>5</dl>".into(),
        "<dl><dd>5<dt>Balance<dd>9000<dt>Limit</dl>".into(),
        "<table><tr><th>Balance<td>9000<td>5</table>".into(),
        format!("<table>{HEAD}<tbody></table><table><thead><tr><th>a<th>Limit<th>b<tbody><tr><td>x<td>9000<td>5</table>"),
        // The cell's position is not its column.
        format!("<table>{HEAD}<tr><td colspan=2>x<td>9000<td>y</table>"),
        format!("<table>{HEAD}<tr><td rowspan=2>x<td>5<td>7<tr><td>5<td>9000<td>y</table>"),
        format!("<table>{HEAD}<tr><td hidden>y<td>9000<td>x<td>5</table>"),
        "<table><thead><tr><template></template><th>Balance<th>Limit<tbody><tr><td>5<td>9000<td>x</table>".into(),
        "<table><thead><tr><th colspan=2>Name<th>Balance<th>x<tbody><tr><td>x<td>9000<td>5</table>".into(),
        // Another header is nearer.
        format!("<table>{HEAD}<tr><th>Card<th>Limit<th>Used<tr><td>x<td>9000<td>5</table>"),
        "<table><thead><tr><th>x<th>Balance<tr><th>x<th>Limit<tbody><tr><td>x<td>9000</table>".into(),
        "<table><tr><th>x<th>Balance<tr><th>x<th>Limit<tr><td>x<td>9000</table>".into(),
        "<table><tr><td>x<th>Balance<td>5<tr><td>Limit<td>9000<td>x</table>".into(),
    ] {
        let is_twin = |(caption, value): &(String, String)| {
            caption.starts_with("Balance") && value == "9000"
        };
        assert!(!paired(&page).iter().any(is_twin), "{page}");
    }
}

#[test]
fn a_first_child_leads_at_most_one_other() {
    for (content, is_paired) in [
        ("<td>Balance<td>5", true),
        ("<td>Balance<td>-<td>9000", false),
        ("<td>Balance<td><td>9000", false),
        ("<td>Balance<td>5<td>Limit<td>9000", false),
    ] {
        let page = Html::parse_document(&format!("<table><tr id=a>{content}</table>"));
        for parent in ["#a", "table tr"] {
            let [_, caption] = Locator::after_first_child(parent, "Balance");
            assert_eq!(first(&page, &caption).is_some(), is_paired, "{content}");
        }
    }
}

/// Lists and tables inside each other, some with a caption or a value missing. `?` marks a text.
fn nested() -> impl Strategy<Value = String> {
    Just(String::new()).prop_recursive(3, 12, 3, |inner| {
        let shape = prop::sample::select(vec![
            "<dl><dt>a?;#<dd>a?;#<dt>b?;<dd>b?;#</dl>",
            "<dl><dt>a?;#</dl>",
            "<table><tr><th>a?;#<td>a?;#</table>",
            "<table><caption>#</caption><thead><tr><th>a?;#<th>b?;<tbody><tr><td>a?;#<td>b?;</table>",
            "<table><thead><tr><th>a?;<th>b?;<tbody><tr><td>a?;#<td>b?;<tr><td>a?;<td>b?;#</table>",
            "<table><tr><th>a?;#<th>b?;<tr><td>a?;#<td>b?;</table>",
            "<table><tr><th>a?;<th>b?;#</table>",
            "###",
        ]);
        (shape, any::<u32>(), prop::collection::vec(inner, 3)).prop_map(|(shape, id, inner)| {
            let shape = shape.replace('?', &id.to_string());
            let gaps = inner.iter().map(String::as_str).chain([""]);
            shape.split('#').zip(gaps).map(|(tags, gap)| [tags, gap].concat()).collect()
        })
    })
}

#[test]
fn the_first_caption_is_that_of_the_first_value_however_they_nest() {
    let rng_seed = RngSeed::Fixed(1);
    let config = Config { cases: 100, rng_seed, failure_persistence: None, ..Config::default() };
    let checked = std::cell::Cell::new(0);
    let outcome = TestRunner::new(config).run(&nested(), |page| {
        for (caption, value) in paired(&page) {
            prop_assert_eq!(caption.split(';').next(), value.split(';').next());
            checked.set(checked.get() + 1);
        }
        Ok(())
    });
    outcome.unwrap();
    assert!(checked.get() > 100, "{checked:?}");
}

/// The role that a shown "Balance" at `caption` has for `value`.
fn role(value: &str, caption: &str) -> Option<CaptionRole<'static>> {
    let value = value.parse::<jurat_claims::selectors::Selector>().ok()?;
    let shown = |selector: &str| (selector == caption).then_some("Balance");
    Some(value.locator()?.caption(&shown)?.role)
}

#[test]
fn a_container_cannot_escape_the_steps_that_follow_it() {
    let of_pair = |[value, caption]: [Locator; 2]| role(&value.to_string(), &caption.to_string());
    for (container, is_caption) in [
        ("#a", true),
        ("#a\\:b > li:any > dl[name=x]", true),
        ("#limit, #a", false),
        ("#limit /*", false),
        (":is(#limit", false),
        ("#limit:not(a) :not(b", false),
        ("#limit[a='", false),
        ("#limit\\", false),
    ] {
        let expected = is_caption.then_some(CaptionRole::Label);
        assert_eq!(of_pair(CaptionPair::Term(1).selectors(container)), expected, "{container}");
        assert_eq!(
            of_pair(Locator::after_first_child(container, "Balance")),
            is_caption.then_some(CaptionRole::Leader)
        );
    }
    assert_eq!(of_pair(Locator::labelled_input("a")), Some(CaptionRole::Label));
    assert_eq!(of_pair(Locator::labelled_input("a + input")), None);
}

#[test]
fn other_spellings_tie_nothing() {
    let leader = |parent| Locator::after_first_child(parent, "Balance")[1].to_string();
    for (value, caption) in [
        ("css:#a > dt + dd", "css:#a > dt"),
        ("css:#a > :nth-child(2)", "css:#a > :first-child"),
        ("css:#a text:Balance{}", "css:#a > :first-child"),
        ("css:#a text:Limit{}", &leader("#a")),
        ("css:#a text:Balance{} more", &leader("#a")),
        ("css:#a text:Balance{}", &leader("#b")),
        // The first `li` may have no child, and the text "Unpaid Balance".
        ("css:#a > li text:Balance{}", &leader("#a > li")),
        ("css:#a@value", "css:label[for=a]"),
        ("$.a[0].n", "$.a[1].name"),
        ("$.a[*].n", "$.a[*].name"),
        ("$.a[0].b[1].n", "$.a[0].name"),
        ("$.a[0].n $.n", "$.a[0].name"),
        ("css:#a $[0].n", "css:#b $[0].name"),
    ] {
        assert_eq!(role(value, caption), None, "{value}");
    }
    assert_eq!(role("$.a[any].sum.n", "$.a[any].name"), Some(CaptionRole::Element));
    let [value, caption] = CaptionPair::Term(1).selectors("#a").map(|it| it.to_string());
    for ending in ["@title", " text:limit {}", " $.limit", " > b"] {
        assert_eq!(role(&format!("{value}{ending}"), &caption), None, "{ending}");
    }
}
