//! Generated pages, against the full HTML parser and selector engine behind `scraper`.

use std::cell::Cell;

use jurat_markup::{Error, find_value};
use proptest::{
    collection::vec,
    prelude::*,
    sample::select,
    test_runner::{RngSeed, TestRunner},
};

use crate::{HTML, prove};

fn runner(cases: u32) -> TestRunner {
    let rng_seed = RngSeed::Fixed(7);
    TestRunner::new(ProptestConfig {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    })
}

fn element(
    name: &'static str,
    content: BoxedStrategy<String>,
    omissible: bool,
) -> BoxedStrategy<String> {
    let attributes =
        select(&["", "", " class=a", " CLASS='b a'", " id=\"x\"", " lang=en-GB title='>'"][..]);
    let build = move |(attributes, content, omit): (&str, String, bool)| {
        let end = if omissible && omit { String::new() } else { format!("</{name}>") };
        format!("<{name}{attributes}>{content}{end}\r\n")
    };
    (attributes, content, any::<bool>()).prop_map(build).boxed()
}

fn several(item: impl Strategy<Value = String> + 'static) -> BoxedStrategy<String> {
    vec(item, 1..3).prop_map(|items| items.concat()).boxed()
}

fn page() -> impl Strategy<Value = String> {
    let text = || " ?([0-9]{1,3}|é|&amp;|&euro;|&#65;){1,2} ?".boxed();
    let inline =
        prop_oneof![text(), element("span", text(), false), Just("<!-- <p> --><br>".to_owned())];
    let paragraph = element("p", inline.clone().boxed(), true);
    let flow =
        prop_oneof![inline, paragraph.prop_map(|p| p + "<hr>")].prop_recursive(3, 12, 2, |inner| {
            let cells =
                prop_oneof![element("td", inner.clone(), true), element("th", inner.clone(), true)];
            let terms =
                prop_oneof![element("dt", inner.clone(), true), element("dd", inner.clone(), true)];
            prop_oneof![
                element("div", several(inner.clone()), false),
                element("ul", several(element("li", inner, true)), false),
                element("dl", several(terms), false),
                element("table", several(element("tr", several(cells), true)), false),
            ]
        });
    let opening = select(&["", "<title>t</title>", "<html><head><meta></head><body>"][..]);
    (opening, several(flow)).prop_map(|(opening, body)| format!("<!doctype html>{opening}{body}"))
}

const SELECTOR: &str = r"((body|div|tbody|tr|ul|\.a|#x|dt|th)(:first-child|:nth-child\(2n\))?( | > | \+ | ~ ))?(td|li|dd|p|span|\.b|\[lang\|=en\]|\[class\^='b'\])(|||:last-child|:nth-of-type\(2\)|:only-child|:nth-last-child\(-n\+1\))";

#[test]
fn elements_and_their_text_agree_with_a_full_parser() {
    let proven = Cell::new(0);
    let result = runner(500).run(&(page(), vec(SELECTOR, 12)), |(page, selectors)| {
        let document = scraper::Html::parse_document(&page);
        let select = |css: &str| {
            document.select(&scraper::Selector::parse(css).unwrap()).collect::<Vec<_>>()
        };
        for css in selectors {
            let expected = select(&css);
            match prove(page.as_bytes(), HTML, &format!("css:{css}")) {
                Ok((attested, checked)) => {
                    prop_assert_eq!(expected.len(), 1);
                    let text: String = expected[0].text().collect();
                    prop_assert_eq!(checked.value.unwrap(), text.trim());
                    prop_assert!(select(&attested["css:".len()..]).contains(&expected[0]));
                    proven.set(proven.get() + 1);
                }
                Err(Error::NoMatch) => prop_assert_eq!(expected.len(), 0),
                Err(Error::SeveralElements(count)) => prop_assert_eq!(expected.len(), count),
                Err(error) => {
                    prop_assert_eq!(expected.len(), 1);
                    let pieces = expected[0].text().filter(|text| !text.trim().is_empty());
                    prop_assert!(pieces.count() > 1, "{css}: {error}");
                }
            }
        }
        Ok(())
    });
    result.unwrap();
    assert!(proven.get() > 150, "{}", proven.get());
}

#[test]
fn tag_soup_never_yields_a_context_that_the_verifier_refuses() {
    let soup = "(</?(b|p|td|tr|li|table|script|svg|body|head|title|plaintext)( id=b)?/?>|<!--|-->|<!|<\\?|</|[<>&'1é\r\n\0 ]){0,14}";
    let result = runner(3000).run(&soup, |page| {
        let suggested = find_value(page.as_bytes(), HTML, "1");
        for target in &suggested {
            let value = prove(page.as_bytes(), HTML, &target.to_string()).unwrap().1.value;
            prop_assert_eq!(value.as_deref(), Some("1"));
        }
        for selector in ["css:#b", "css:p > *", "text:>{}<", "text: {}é"] {
            let outcome = prove(page.as_bytes(), HTML, selector);
            prop_assert!(!matches!(outcome, Err(Error::Mismatch(_))), "{selector}: {outcome:?}");
        }
        Ok(())
    });
    result.unwrap();
}
