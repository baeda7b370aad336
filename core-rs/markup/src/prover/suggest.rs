//! Selectors for a text that the user pointed at.

use std::cmp::Reverse;
use std::iter::successors;

use jurat_selectors::Selector;

use super::Page;
use super::document::Document;
use super::values::DIFFERS;
use crate::charset::Language;
use crate::css::is_named;
use crate::entities::collapse;
use crate::plan::Plan;
use crate::tree::{INERT, Tree};
use crate::{Answer, Body, Query};

/// For how many of the elements that show the text a selector is made.
const MAX_PLACES: usize = 8;
/// How many selectors are tried for one of them.
const MAX_TRIES: usize = 6;
/// Attributes that name an element, and so tend to outlast a redesign.
const NAMING_ATTRIBUTES: &str = "data-testid data-test data-qa data-field itemprop name";

/// A selector that proves a text at one place.
#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion {
    /// It matches no other element.
    pub selector: Selector,
    /// The text as a proof would show it.
    pub value: String,
    /// The element stands exactly where the user pointed.
    pub is_pointed_at: bool,
}

/// A selector for each place at which a page shows `text`, the likeliest first.
///
/// `pointed` tells apart places with the same text, such as the rows of a table. It lists the element
/// in the browser and then its ancestors, each as its name and its number among the siblings of that
/// name. It may be empty. If the likeliest place cannot be proven, the error says why: another place
/// would be another fact.
pub fn suggest(
    body: &[u8],
    content_type: Option<&str>,
    text: &str,
    pointed: &[(String, usize)],
) -> jurat_content::Result<Vec<Suggestion>> {
    let page = match Page::new(body, content_type) {
        Ok(page) if page.reading.language != Language::Other && !text.trim().is_empty() => page,
        _ => return Ok(Vec::new()),
    };
    let (document, text) = (page.document(), collapse(text));
    let mut places = places(document, &text);
    // Scripts add and remove elements, mostly far from the value, so the nearest steps count most.
    places.sort_by_cached_key(|(element, ending)| {
        let is_part = ending.starts_with(" text:");
        Reverse((shared_steps(&document.tree, *element, pointed), !is_part))
    });
    let mut suggestions = Vec::new();
    for (rank, (element, ending)) in places.iter().take(MAX_PLACES).enumerate() {
        let is_pointed_at = shared_steps(&document.tree, *element, pointed) == pointed.len().max(1);
        match page.select(*element, ending, content_type, &text) {
            Ok((selector, value)) => {
                suggestions.push(Suggestion { selector, value, is_pointed_at })
            }
            Err(refusal) if rank == 0 && !pointed.is_empty() => return Err(refusal),
            Err(_) => {}
        }
    }
    Ok(suggestions)
}

/// The selectors that [`suggest`] gives if nobody pointed at the text.
pub fn find_value(body: &[u8], content_type: Option<&str>, text: &str) -> Vec<Selector> {
    let suggestions = suggest(body, content_type, text, &[]).unwrap_or_default();
    suggestions.into_iter().map(|suggestion| suggestion.selector).collect()
}

impl Page<'_> {
    /// The first selector of `element` that proves `text`, with its value. Or why the first one fails.
    fn select(
        &self,
        element: usize,
        ending: &str,
        content_type: Option<&str>,
        text: &str,
    ) -> jurat_content::Result<(Selector, String)> {
        let (paths, mut refusal) = (paths(self.document(), element).take(MAX_TRIES), None);
        for selector in paths.filter_map(|css| format!("css:{css}{ending}").parse().ok()) {
            match self.read(&selector, content_type) {
                Ok(Answer::Shown(value)) if squeeze(&value) == squeeze(text) => {
                    return Ok((selector, value));
                }
                other => refusal = refusal.or(other.err()),
            }
        }
        Err(refusal.unwrap_or(DIFFERS.into()))
    }

    /// What the verifier would read from this selector's announcement.
    fn read(
        &self,
        selector: &Selector,
        content_type: Option<&str>,
    ) -> jurat_content::Result<Answer> {
        let (announcement, _) = self.announce(&[(selector, true)], 0)?;
        let body = Body { content_type, len: self.source.body.len(), has_proven_end: true };
        let queries = [Query { selector, window: None }];
        Ok(Plan::new(&announcement, body, &queries, u64::MAX)?.answers.remove(0))
    }
}

/// Leaves out every kind of space. A browser adds some between blocks, and shows `&nbsp;` as one.
pub(super) fn squeeze(text: &str) -> String {
    text.split_whitespace().collect()
}

/// `element`, and then its ancestors.
pub(super) fn lineage(tree: &Tree, element: usize) -> impl Iterator<Item = usize> {
    successors(Some(element), |&it| Some(tree[it].parent())).take_while(|&it| it > 0)
}

/// For how many steps towards the root `element` stands as the one that was pointed at.
fn shared_steps(tree: &Tree, element: usize, pointed: &[(String, usize)]) -> usize {
    let is_alike = |&(own, (name, position)): &(usize, &(String, usize))| {
        tree.name(own).eq_ignore_ascii_case(name.as_bytes())
            && tree.position(own, true).0 == *position
    };
    lineage(tree, element).zip(pointed).take_while(is_alike).count()
}

/// The innermost elements that show `text`, each with what must follow its CSS in a selector.
fn places(document: &Document, text: &str) -> Vec<(usize, String)> {
    let (tree, squeezed, mut places) = (&document.tree, squeeze(text), Vec::new());
    let holds = |element: usize| {
        let name = tree.name(element);
        let is_shown = name == b"textarea" || !(name == b"script" || is_named(name, INERT));
        is_shown && squeeze(document.text(element)).contains(&squeezed)
    };
    let mut pending = vec![0];
    while let Some(element) = pending.pop() {
        let end = tree.subtree(element).end;
        let children =
            successors(Some(element + 1), |&child| (child < end).then(|| tree[child].end()));
        let children: Vec<_> =
            children.take_while(|&child| child < end).filter(|&child| holds(child)).collect();
        if children.is_empty() && element > 0 {
            let own = collapse(document.text(element));
            match squeeze(&own) == squeezed {
                true => places.push((element, String::new())),
                false => places.extend(pattern(&own, text).map(|ending| (element, ending))),
            }
        }
        pending.extend(children.into_iter().rev());
    }
    let is_input = |&element: &usize| {
        let is_secret =
            |kind: &str| is_named(kind.to_ascii_lowercase().as_bytes(), "hidden password");
        tree.name(element) == b"input"
            && document.attribute(element, b"value").is_some_and(|value| squeeze(value) == squeezed)
            && !document.attribute(element, b"type").is_some_and(is_secret)
    };
    places.extend((1..tree.len()).filter(is_input).map(|element| (element, "@value".into())));
    places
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
pub(super) fn paths(document: &Document, element: usize) -> impl Iterator<Item = String> {
    let tree = &document.tree;
    let mut steps = String::new();
    lineage(tree, element).filter_map(move |ancestor| {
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
pub(super) fn is_plain(name: &str) -> bool {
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
