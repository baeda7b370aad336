//! Selectors for a text that the user pointed at.

use std::ops::Range;

use crate::{
    Target, css,
    locate::Page,
    tokens::{Attributes, is_raw_text},
};

/// How many places that show the text are looked at.
const MAX_PLACES: usize = 8;
const MAX_SIDE_LEN: usize = 160;
const MAX_PATH_STEPS: usize = 32;
/// Attributes that name an element, and so tend to outlast a redesign.
const NAMING_ATTRIBUTES: [&str; 6] =
    ["data-testid", "data-test", "data-qa", "data-field", "itemprop", "name"];

/// Selectors that each locate `shown_text` in an HTML body, the most telling first.
///
/// An id, a naming attribute or a class comes first, then a pattern with the label before the value, and
/// last a path of positions, of which the attestation shows little.
pub fn find_value(body: &[u8], content_type: Option<&str>, shown_text: &str) -> Vec<Target> {
    let shown_text = shown_text.trim();
    let page = match Page::new(body, content_type) {
        Ok(page) if page.reading.is_html && !shown_text.is_empty() => page,
        _ => return Vec::new(),
    };
    let mut ranked = Vec::new();
    for place in page.places(shown_text) {
        let is_whole = place.value == page.tree().runs[place.run].span.range();
        let named = if is_whole { page.by_name(&place) } else { Vec::new() };
        let by_path = is_whole.then(|| page.by_path(&place));
        let groups = [named, page.by_label(&place), Vec::from_iter(by_path)];
        for (rank, candidates) in groups.into_iter().enumerate() {
            let finds_it =
                |target: &Target| page.locate(target).is_ok_and(|found| found.value == place.value);
            ranked.extend(
                candidates.into_iter().find(finds_it).map(|target| ((!is_whole, rank), target)),
            );
        }
    }
    ranked.sort_by_key(|entry| entry.0);
    ranked.into_iter().map(|entry| entry.1).collect()
}

struct Place {
    run: usize,
    owner: usize,
    value: Range<usize>,
}

impl Page<'_> {
    /// Where visible text holds `text` other than inside a word or a number, whole runs first.
    fn places(&self, text: &str) -> Vec<Place> {
        let tree = self.tree();
        let (mut whole, mut partial) = (Vec::new(), Vec::new());
        let mut run = 0;
        for value in self.find_shown(text, 0..self.body.len()) {
            run += tree.runs[run..].partition_point(|run| run.span.range().end < value.end);
            let Some((span, Some(owner))) =
                tree.runs.get(run).map(|run| (run.span.range(), run.owner))
            else {
                continue;
            };
            if span.start > value.start || is_raw_text(&tree.elements[owner].name) {
                continue;
            }
            if span == value {
                whole.push(Place { run, owner, value });
            } else if partial.len() < MAX_PLACES && self.stands_alone(&span, &value) {
                partial.push(Place { run, owner, value });
            }
            if whole.len() == MAX_PLACES {
                break;
            }
        }
        whole.into_iter().chain(partial).take(MAX_PLACES).collect()
    }

    fn stands_alone(&self, run: &Range<usize>, value: &Range<usize>) -> bool {
        let (before, after) = (&self.body[run.start..value.start], &self.body[value.end..run.end]);
        !matches!(before, [.., b'0'..=b'9', b'.' | b','] | [.., b'-' | b'&' | b'#'])
            && !matches!(after, [b'.' | b',', b'0'..=b'9', ..])
            && !before.last().into_iter().chain(after.first()).any(u8::is_ascii_alphanumeric)
    }

    fn by_name(&self, place: &Place) -> Vec<Target> {
        let tree = self.tree();
        let (mut ids, mut named, mut classed) = (Vec::new(), Vec::new(), Vec::new());
        let elements = tree.lineage(place.owner).map(|element| &tree.elements[element]);
        for element in elements.take_while(|element| element.runs.range().len() == 1).take(4) {
            let attributes =
                Attributes::of(&self.reading.decode_lossy(&self.body[element.tag.range()]));
            let get = |name| attributes.get(name).filter(|value| !value.is_empty());
            ids.extend(get("id").map(|id| format!("#{}", css::escape(id))));
            for name in NAMING_ATTRIBUTES {
                named.extend(get(name).map(|value| format!("[{name}={}]", css::escape(value))));
            }
            let classes = get("class").unwrap_or_default().split_ascii_whitespace().take(6);
            let name = css::escape(&element.name);
            classed.extend(classes.map(|class| format!("{name}.{}", css::escape(class))));
        }
        ids.into_iter().chain(named).chain(classed).map(Target::Css).collect()
    }

    /// Patterns from the text before the value, in its own run or the last one, to what just follows it.
    fn by_label(&self, place: &Place) -> Vec<Target> {
        let runs = &self.tree().runs;
        let (run, value) = (runs[place.run].span.range(), &place.value);
        let label =
            if run.start < value.start { Some(place.run) } else { place.run.checked_sub(1) };
        let label = label.map(|label| runs[label].span.range());
        let label_start =
            label.map(|label| self.last_words(label.start..label.end.min(value.start)));
        let tag_start = memchr::memrchr(b'<', &self.body[..run.start]);

        let right = self.reading.decode_lossy(self.next_word(value.end, value.end < run.end));

        let lefts =
            label_start.into_iter().chain(tag_start).map(|start| &self.body[start..value.start]);
        let is_harmless = |left: &str| {
            left.len() <= MAX_SIDE_LEN && !left.to_ascii_lowercase().contains("<input")
        };
        lefts
            .map(|left| self.reading.decode_lossy(left))
            .filter(|left| is_harmless(left) && right.len() <= MAX_SIDE_LEN)
            .map(|left| Target::Text { left: left.into(), right: right.to_string() })
            .collect()
    }

    /// The word or the start of the tag that follows `at`, with the blanks before it if they are in text.
    fn next_word(&self, at: usize, in_text: bool) -> &[u8] {
        let after = &self.body[at..];
        let blanks = after.len() - after.trim_ascii_start().len();
        let ends_word = |&end: &usize| {
            after[end].is_ascii_whitespace() || after[end] == b'<' || after[end - 1] == b'>'
        };
        let end = (blanks + 1..after.len()).find(ends_word).unwrap_or(after.len());
        &after[if in_text { 0 } else { blanks }..end]
    }

    /// Where the last three words of some text start. More of it is more likely to be private.
    fn last_words(&self, text: Range<usize>) -> usize {
        let starts_word = |&at: &usize| {
            self.body[at - 1].is_ascii_whitespace() && !self.body[at].is_ascii_whitespace()
        };
        (text.start + 1..text.end).rev().filter(starts_word).nth(2).unwrap_or(text.start)
    }

    fn by_path(&self, place: &Place) -> Target {
        let elements = &self.tree().elements;
        let step = |at: usize| {
            let (name, parent) = (css::escape(&elements[at].name), elements[at].parent());
            let earlier = elements[parent.unwrap_or(0)..at].iter();
            match earlier.filter(|other| other.parent() == parent).count() {
                _ if matches!(&*name, "html" | "head" | "body") => name,
                earlier => format!("{name}:nth-child({})", earlier + 1),
            }
        };
        let mut steps: Vec<String> =
            self.tree().lineage(place.owner).take(MAX_PATH_STEPS).map(step).collect();
        steps.reverse();
        Target::Css(steps.join(" > "))
    }
}
