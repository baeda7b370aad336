//! Generated pages, with omitted end tags, decoys and odd spelling, against `scraper`'s parse and matcher.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use scraper::{ElementRef, Html};

use super::*;
use crate::entities::collapse;

fn pick(options: &'static [&'static str]) -> impl Strategy<Value = &'static str> {
    prop::sample::select(options)
}

fn attributes() -> impl Strategy<Value = String> {
    let one = pick(&[
        "",
        "",
        " class=a",
        " CLASS='b a'",
        " class=\"ab\"",
        " id=x",
        " ID = \"y\"",
        "\nid='x'",
        " title='>'",
        " title=\"<i class=a>\"",
        " data-k",
        " data-k=''",
        " data-k=v/",
        "/class=b",
        " type=TEXT",
        " =",
        " class",
    ]);
    prop::collection::vec(one, 0..3).prop_map(|all| all.concat())
}

fn content() -> impl Strategy<Value = String> {
    let leaf = pick(&[
        "one",
        " two\n",
        "3",
        "four &amp; ",
        "é",
        "",
        "<br>",
        "<img class=a>",
        "<hr/>",
        "<!-- <b class=a>x</b> -->",
        "<!-->",
        "<?x ?>",
        "<script>'<i id=x>'</script>",
        "<script><!--\n--></SCRIPT >",
        "<style>a>b{}</style>",
        "<textarea><b id=x></textarea>",
        "<template><p id=x>t</p></template>",
        "<noscript><i class=a></noscript>",
        "<svg><title>t</title><path class=b /></svg>",
        "</span>",
        "</p>",
        "<input type=hidden id=y data-k=v>",
    ]);
    leaf.prop_map(String::from).prop_recursive(4, 40, 5, |inner| {
        let shape = prop::sample::select(vec![
            "<div@>#</div>",
            "<div@>#</DIV >",
            "<span@>#</span>",
            "<b@>#</b>",
            "<I@>#</i>",
            "<p@>#</p>",
            "<p@>#",
            "<ul@><li@>#<li>#</ul>",
            "<table@><tr><td@>#<td>#<tr><th>#</table>",
            "<dl><dt@>#<dd>#</dl>",
            "<section@>#</section>",
            "<span@>#",
            "<select@><option>a<option@>b</select>",
            "##",
        ]);
        (shape, attributes(), prop::collection::vec(inner, 3)).prop_map(
            |(shape, attributes, inner)| {
                let shape = shape.replace('@', &attributes);
                shape
                    .split('#')
                    .zip(inner.iter().map(String::as_str).chain([""]))
                    .map(|(a, b)| [a, b].concat())
                    .collect()
            },
        )
    })
}

fn selector() -> impl Strategy<Value = String> {
    let compound = (
        pick(&["div", "span", "b", "i", "p", "li", "td", "tr", "*", "*", "*", "body", "tbody"]),
        pick(&[
            "",
            "",
            "",
            ".a",
            ".b",
            "#x",
            "#y",
            "[data-k]",
            "[data-k='']",
            "[class^=a]",
            "[class$=b]",
            "[class*='b a']",
            "[type=text]",
            "[title='>']",
        ]),
        pick(&[
            "",
            "",
            "",
            "",
            "",
            ":first-child",
            ":nth-child(2)",
            ":last-child",
            ":nth-of-type(2n)",
            ":only-of-type",
            ":not(.a)",
            ":has(b)",
            ":has(> .a)",
            ":has(+ p)",
            ":not(div *)",
            ":is(.a, #x)",
        ]),
    );
    let compound =
        compound.prop_map(|(name, test, condition)| [name, test, condition].concat()).boxed();
    let steps =
        prop::collection::vec((pick(&[" ", " ", " > ", " + ", " ~ "]), compound.clone()), 0..2);
    (compound, steps).prop_map(|(first, steps)| {
        steps.into_iter().fold(first, |all, (joint, next)| all + joint + &next)
    })
}

fn shown_text(element: ElementRef, text: &mut String) {
    for child in element.children() {
        match (child.value().as_text(), ElementRef::wrap(child).map(|it| (it.value().name(), it))) {
            (Some(own), _) => text.push_str(own),
            (_, Some(("br", _))) => text.push(' '),
            (
                _,
                None
                | Some(("script" | "style" | "title" | "textarea" | "noscript" | "template", _)),
            ) => {}
            (_, Some((_, inner))) => shown_text(inner, text),
        }
    }
}

#[test]
fn no_value_differs_from_an_independent_parse() {
    let config = Config {
        cases: 500,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..Config::default()
    };
    let pages = prop::collection::vec(content(), 1..4)
        .prop_map(|parts| format!("<!DOCTYPE html>{}", parts.concat()));
    let proven = std::cell::Cell::new(0);
    let outcome = TestRunner::new(config).run(
        &(pages, prop::collection::vec(selector(), 30)),
        |(page, selectors)| {
            let html = Html::parse_document(&page);
            let is_live = |it: &ElementRef| !it.ancestors().any(|node| node.value().is_fragment());
            for css in selectors {
                let all: Vec<_> =
                    html.root_element().descendent_elements().filter(is_live).collect();
                let matcher = scraper::Selector::parse(&css).unwrap();
                let matches: Vec<_> = all.into_iter().filter(|it| matcher.matches(it)).collect();
                let selector = format!("css:{css}");
                let Ok(announcement) = announced(&page, &[&selector]) else { continue };
                match verify(&page, &[&selector], &announcement) {
                    Ok(answers) => {
                        let mut expected = String::new();
                        shown_text(matches[0], &mut expected);
                        prop_assert_eq!(&answers, &[Answer::Shown(collapse(&expected))], "{}", css);
                        proven.set(proven.get() + 1);
                    }
                    // Only a page with two readings gets past the honest prover's own checks.
                    Err(fault) => {
                        prop_assert!(fault.starts_with("the absence of"), "{}: {}", css, fault)
                    }
                }
                let count = format!("count({selector})");
                if let Ok(announcement) = announced(&page, &[&count])
                    && let Ok(answers) = verify(&page, &[&count], &announcement)
                {
                    prop_assert_eq!(answers, [Answer::Count(matches.len())], "{}", css);
                }
            }
            Ok(())
        },
    );
    outcome.unwrap();
    assert!(proven.get() > 400, "{}", proven.get());
}

#[test]
fn a_count_that_a_browser_makes_otherwise_is_refused() {
    // The browser opens the `i` again inside the `div`, which no list from there can show.
    let page = |end: &str| format!("<!doctype html><b><i>{end}</b><div><a>1</a></div>");
    assert_eq!(announced(&page(""), &["count(css:div *)"]), Err("unprovable_selector"));
    let (page, selectors) = (page("</i>"), ["count(css:div *)"]);
    let announcement = announced(&page, &selectors).unwrap();
    assert_eq!(verify(&page, &selectors, &announcement), Ok(vec![Answer::Count(1)]));
}

#[test]
fn without_a_doctype_ids_and_classes_match_in_any_case() {
    let page = "<b id=X class=A>1</b><b id=x class=a>2</b>";
    for selector in ["css:#x", "css:.a"] {
        assert_eq!(value(page, selector), Err("several_matches"));
        assert_eq!(value(&format!("<!doctype html>{page}"), selector).unwrap(), "2");
    }
    assert_eq!(announced(page, &["count(css:.a)"]), Err("unprovable_selector"));
}
