//! Selectors for a text that the user pointed at.

use std::iter::successors;

use jurat_selectors::Selector;

use super::document::Document;
use super::{Found, Page};
use crate::charset::Language;
use crate::css::is_named;
use crate::entities::collapse;
use crate::plan::Plan;
use crate::tree::INERT;
use crate::{Answer, Body, Query};

/// How many elements that show the text are looked at.
const MAX_PLACES: usize = 8;
/// How many selectors are tried for one of them.
const MAX_TRIES: usize = 6;
/// Attributes that name an element, and so tend to outlast a redesign.
const NAMING_ATTRIBUTES: &str = "data-testid data-test data-qa data-field itemprop name";

/// For each place at which a page shows `text`, a selector that proves it there. Elements whose whole
/// text it is come first.
pub fn find_value(body: &[u8], content_type: Option<&str>, text: &str) -> Vec<Selector> {
    let text = collapse(text);
    let page = match Page::new(body, content_type) {
        Ok(page) if page.reading.language != Language::Other && !text.is_empty() => page,
        _ => return Vec::new(),
    };
    let places = places(page.document(), &text).into_iter();
    let proven = places.filter_map(|(element, ending)| {
        let paths = paths(page.document(), element).take(MAX_TRIES);
        let selectors = paths.filter_map(|css| format!("css:{css}{ending}").parse().ok());
        selectors.into_iter().find(|selector| page.shows(selector, content_type, &text))
    });
    proven.collect()
}

impl Page<'_> {
    /// Whether the verifier would accept this selector's announcement, and read `text` from it.
    fn shows(&self, selector: &Selector, content_type: Option<&str>, text: &str) -> bool {
        let Ok((announcement, found)) = self.announce(&[(selector, true)]) else { return false };
        let body = Body { content_type, len: self.source.body.len(), has_proven_end: true };
        let plan = Plan::new(&announcement, body, &[Query { selector, window: None }], u64::MAX);
        matches!(found[..], [Found::Text(..)])
            && plan.is_ok_and(
                |plan| matches!(&plan.answers[0], Answer::Shown(shown) if collapse(shown) == text),
            )
    }
}

/// The innermost elements that show `text`, each with what must follow its CSS in a selector.
fn places(document: &Document, text: &str) -> Vec<(usize, String)> {
    let (tree, mut whole, mut partial) = (&document.tree, Vec::new(), Vec::new());
    let word = text.split(' ').max_by_key(|word| word.len()).unwrap_or(text);
    let holds = |element: usize| {
        let (name, own) = (tree.name(element), document.text(element));
        let is_shown = name == b"textarea" || !(name == b"script" || is_named(name, INERT));
        is_shown && own.contains(word) && collapse(own).contains(text)
    };
    let mut pending = vec![0];
    while let Some(element) = pending.pop().filter(|_| whole.len() < MAX_PLACES) {
        let end = tree.subtree(element).end;
        let children =
            successors(Some(element + 1), |&child| (child < end).then(|| tree[child].end()));
        let children: Vec<_> =
            children.take_while(|&child| child < end).filter(|&child| holds(child)).collect();
        if children.is_empty() && element > 0 {
            let own = collapse(document.text(element));
            match own == text {
                true => whole.push((element, String::new())),
                false => partial.extend(pattern(&own, text).map(|ending| (element, ending))),
            }
        }
        pending.extend(children.into_iter().rev());
    }
    let is_input = |&element: &usize| {
        let is_secret =
            |kind: &str| is_named(kind.to_ascii_lowercase().as_bytes(), "hidden password");
        tree.name(element) == b"input"
            && document.attribute(element, b"value").is_some_and(|value| collapse(value) == text)
            && !document.attribute(element, b"type").is_some_and(is_secret)
    };
    whole.extend(
        (1..tree.len()).filter(is_input).take(MAX_PLACES).map(|element| (element, "@value".into())),
    );
    whole.into_iter().chain(partial).take(MAX_PLACES).collect()
}

/// A pattern for `text` inside `own`, unless it stands inside a word or a number. It takes few words,
/// since a selector is shown and its neighbours may be private.
fn pattern(own: &str, text: &str) -> Option<String> {
    let stands_alone = |&(before, after): &(&str, &str)| {
        !before.ends_with(|c: char| c.is_alphanumeric() || c == '-')
            && !after.starts_with(char::is_alphanumeric)
    };
    let sides = own.match_indices(text).map(|(at, _)| (&own[..at], &own[at + text.len()..]));
    let (before, after) = sides.into_iter().find(stands_alone)?;
    let word_starts = before.trim_end().rmatch_indices(' ').map(|(at, _)| at + 1).chain([0]);
    let left = word_starts
        .take(3)
        .map(|at| &before[at..])
        .find(|it| it.is_empty() || own.matches(it).count() == 1)?;
    let blanks = after.len() - after.trim_start_matches(' ').len();
    let right = &after[..after[blanks..].find(' ').map_or(after.len(), |len| blanks + len)];
    // A side is compared with the source, which most often writes these two as entities.
    let written = |side: &str| side.replace('&', "&amp;").replace('<', "&lt;");
    Some(format!(" text:{}{{}}{}", written(left), written(right)))
}

/// Selectors that match only `element`: from each ancestor that is the page's only one with some id,
/// name or class, the nearest first, and then down by `>` steps.
fn paths(document: &Document, element: usize) -> impl Iterator<Item = String> {
    let tree = &document.tree;
    let lineage = successors(Some(element), |&it| Some(tree[it].parent())).take_while(|&it| it > 0);
    let mut steps = String::new();
    lineage.filter_map(move |ancestor| {
        let name = escape(&String::from_utf8_lossy(tree.name(ancestor)));
        let is_root = tree[ancestor].parent() == 0 || name == "body";
        let anchor = own_name(document, ancestor, &name).or_else(|| is_root.then(|| name.clone()));
        let path = anchor.map(|anchor| format!("{anchor}{steps}"));
        steps = match tree.position(ancestor, true) {
            (_, 1) => format!(" > {name}{steps}"),
            (position, _) => format!(" > {name}:nth-of-type({position}){steps}"),
        };
        path
    })
}

/// A compound that no other element of the page matches.
fn own_name(document: &Document, element: usize, tag: &str) -> Option<String> {
    let is_alone = |name: &str, has: &dyn Fn(&str) -> bool, is_typed: bool| {
        let mut others = (1..document.tree.len()).filter(|&other| other != element);
        !others.any(|other| {
            (!is_typed || document.tree.name(other) == document.tree.name(element))
                && document.attribute(other, name.as_bytes()).is_some_and(has)
        })
    };
    let value =
        |name: &str| document.attribute(element, name.as_bytes()).filter(|value| is_plain(value));
    let id = value("id").filter(|id| is_alone("id", &|other| other == *id, false));
    let named = || {
        NAMING_ATTRIBUTES.split(' ').find_map(|name| {
            let value =
                value(name).filter(|value| is_alone(name, &|other| other == *value, true))?;
            Some(format!("{tag}[{name}={}]", escape(value)))
        })
    };
    let classed = || {
        let classes = document
            .attribute(element, b"class")?
            .split_ascii_whitespace()
            .filter(|it| is_plain(it));
        let has =
            |class: &str, other: &str| other.split_ascii_whitespace().any(|word| word == class);
        let class =
            classes.take(6).find(|class| is_alone("class", &|other| has(class, other), true))?;
        Some(format!("{tag}.{}", escape(class)))
    };
    id.map(|id| format!("#{}", escape(id))).or_else(named).or_else(classed)
}

/// Whether a name is fit to stand in a selector. One with many digits may be an account's number.
fn is_plain(name: &str) -> bool {
    let is_harmless = |byte: u8| byte.is_ascii_alphanumeric() || b"-_:.".contains(&byte);
    (1..=64).contains(&name.len())
        && name.bytes().all(is_harmless)
        && name.bytes().filter(u8::is_ascii_digit).count() <= 3
}

fn escape(name: &str) -> String {
    let mut escaped = String::new();
    cssparser::serialize_identifier(name, &mut escaped).expect("writing to a string cannot fail");
    escaped
}
