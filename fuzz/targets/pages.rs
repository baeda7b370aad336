//! Values of pages. What is proven is what a full parser finds, whatever the prover announces.
#![no_main]

use jurat_claims::selectors::{Element, Locator, Selector};
use jurat_fuzz::samples::{PAGE, PAGE_SELECTORS, TRICKY_PAGE, TRICKY_SELECTORS};
use jurat_fuzz::{first_parts, mutated, plant, seed};
use jurat_markup::{Announcement, Answer, BodyFacts, Page, PageCheck, Query};
use scraper::{ElementRef, Html};

/// Greater plans are not run.
const MAX_GATES: u64 = 4_000_000;
const CONTENT_TYPES: [&str; 4] =
    ["text/html; charset=utf-8", "text/html", "application/xml", "text/plain"];
/// Their text is no part of the text of an element around them.
const HIDING: [&str; 7] =
    ["script", "style", "title", "textarea", "iframe", "noscript", "template"];

libfuzzer_sys::fuzz_target!(init: plant(seeds), |data: &[u8]| {
    let [choice, data @ ..] = data else { return };
    let [selector, page, edits] = first_parts(data);
    let Ok(selector) = String::from_utf8_lossy(selector).parse() else { return };
    let content_type = CONTENT_TYPES[usize::from(choice % 4)];
    let case = Case { selector, content_type, page };
    let Some(honest) = case.announce(page) else { return };
    let Some(answer) = case.prove(&honest) else { return };
    if content_type == CONTENT_TYPES[0] && let Some(parsed) = case.parse() {
        assert_eq!(answer, parsed);
    }
    // A liar edits its announcement, or makes an honest one of an edited page.
    let lie = match choice & 4 {
        0 => postcard::from_bytes(&mutated(&postcard::to_allocvec(&honest).unwrap(), edits)).ok(),
        _ => case.announce(&mutated(page, edits)),
    };
    if let Some(other) = lie.filter(|lie| *lie != honest).and_then(|lie| case.prove(&lie)) {
        assert_eq!(other, answer);
    }
});

fn seeds() -> Vec<Vec<u8>> {
    let long =
        format!("<style>{0}</style><script>{0}</script><p id=n>7</p>", "a{b:c} ".repeat(300));
    let feed = "<?xml version='1.0'?><f><e k='1'><![CDATA[a&b]]></e><x:e>2 &lt; 3</x:e><g/></f>";
    let mut cases = vec![(0, "css:#n", &long[..]), (1, "css:li:first-child", PAGE)];
    cases.extend([(2, "css:e[k]", feed), (2, "css:f > e@k", feed), (3, "text:a: {} b", "a:  1 b")]);
    cases.extend(PAGE_SELECTORS.iter().map(|selector| (0, *selector, PAGE)));
    cases.extend(TRICKY_SELECTORS.iter().map(|selector| (0, *selector, TRICKY_PAGE)));
    let both = |(choice, selector, page): (u8, &str, &str)| {
        [choice, choice | 4].map(|choice| seed(&[choice], &[selector, page, "\0\t1"]))
    };
    cases.into_iter().flat_map(both).collect()
}

struct Case<'a> {
    selector: Selector,
    content_type: &'a str,
    page: &'a [u8],
}

impl Case<'_> {
    fn announce(&self, page: &[u8]) -> Option<Announcement> {
        Some(
            Page::new(page, Some(self.content_type))
                .ok()?
                .announce(&[(&self.selector, true)], 0)
                .ok()?
                .0,
        )
    }

    /// What the verifier accepts of the true page.
    fn prove(&self, announcement: &Announcement) -> Option<Answer> {
        let content_type = Some(self.content_type);
        let body = BodyFacts { content_type, len: self.page.len(), has_proven_end: true };
        let queries = [Query { selector: &self.selector, window: None }];
        let mut plan = PageCheck::new(announcement, body, &queries, MAX_GATES).ok()?;
        plan.rehearse(self.page, &[]).ok()?;
        plan.answers.pop()
    }

    /// What `scraper` finds, for the selectors that are all CSS.
    fn parse(&self) -> Option<Answer> {
        let (css, attribute) = match &self.selector {
            Selector::Count(css) => (css, &None),
            Selector::Value(Locator { element: Some(Element { css, attribute }), cut, paths })
                if cut.is_none() && paths.is_empty() =>
            {
                (css, attribute)
            }
            _ => return None,
        };
        let matcher = scraper::Selector::parse(css).ok()?;
        let html = Html::parse_document(&String::from_utf8_lossy(self.page));
        let is_visible = |it: &ElementRef| {
            !it.ancestors().filter_map(ElementRef::wrap).any(|outer| hides(&outer))
        };
        let all = html.root_element().descendent_elements().filter(is_visible);
        let mut matches = all.filter(|it| matcher.matches(it));
        if matches!(self.selector, Selector::Count(_)) {
            return Some(Answer::Count(matches.count()));
        }
        let first = matches.next().expect("what is proven has a match");
        Some(Answer::Shown(match attribute {
            Some(name) => {
                let mut all = first.value().attrs.iter();
                let found = all.find(|(own, _)| match &own.prefix {
                    Some(prefix) if !prefix.is_empty() => {
                        name.eq_ignore_ascii_case(&format!("{prefix}:{}", own.local))
                    }
                    _ => name.eq_ignore_ascii_case(&own.local),
                });
                found.expect("what is proven has the attribute").1.to_string()
            }
            None => text(first).split_ascii_whitespace().collect::<Vec<_>>().join(" "),
        }))
    }
}

fn hides(element: &ElementRef) -> bool {
    HIDING.contains(&element.value().name())
}

fn text(element: ElementRef) -> String {
    let parts = element.children().map(|child| match ElementRef::wrap(child) {
        Some(inner) if inner.value().name() == "br" => " ".into(),
        Some(inner) if !hides(&inner) => text(inner),
        _ => child.value().as_text().map_or(String::new(), |own| own.to_string()),
    });
    parts.collect()
}
