//! Selectors for an element that the user pointed at.

use std::iter::successors;

use jurat_claims::selectors::Selector;
use serde::Deserialize;

use super::DIFFERS;
use super::Page;
use super::document::Document;
use crate::check::PageCheck;
use crate::entities::collapse;
use crate::tree::Tree;
use crate::{Answer, BodyFacts, Error, Query};

/// How many selectors are tried for one element.
const MAX_TRIES: usize = 6;
/// Attributes that name an element, and so tend to outlast a redesign.
const NAMING_ATTRIBUTES: &str = "data-testid data-test data-qa data-field itemprop name";

const NO_PATTERN: Error = Error::Unprovable(
    "the value stands inside a longer word or number, or the words before it are repeated",
);

/// What a selector is wanted for.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Target {
    /// An index into the page's [outline](Page::outline).
    pub element: usize,
    /// What of it.
    pub wanted: Wanted,
    /// Elements whose ids differ from one answer to the next, so that no selector can start at them.
    #[serde(default)]
    pub unstable: Vec<usize>,
}

/// What a selector takes of its element.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Wanted {
    /// All of its text.
    Text,
    /// This part of its text, by a pattern.
    Part(String),
    /// The attribute with this name.
    Attribute(String),
    /// The JSON that this ending leads to, such as `@data-page $` or ` after:STATE = $`.
    Json(String),
    /// The number of its parent's children that have its name.
    Count,
}

/// A selector that matches only its target.
#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion {
    /// It starts at the nearest element from which a proof can read the page.
    pub selector: Selector,
    /// The text or the count, as a proof would show it. It is empty for JSON.
    pub value: String,
}

impl Page<'_> {
    /// The first selector that proves `target`, or why the nearest one fails.
    pub fn suggest(&self, target: &Target) -> jurat_content::Result<Suggestion> {
        let (document, Target { element, wanted, unstable }) = (self.document(), target);
        let (tree, mut start) = (&document.tree, *element);
        if !(1..tree.len()).contains(element) {
            return Err(Error::NoMatch("the page has no such element").into());
        }
        let (opening, ending) = match wanted {
            Wanted::Text => ("css:", String::new()),
            Wanted::Part(part) => {
                ("css:", pattern(&collapse(document.text(start)), part).ok_or(NO_PATTERN)?)
            }
            Wanted::Attribute(name) => ("css:", format!("@{name}")),
            Wanted::Json(ending) => ("css:", ending.clone()),
            Wanted::Count => {
                start = tree[start].parent();
                ("count(css:", format!(" > {})", name_of(tree, *element)))
            }
        };
        let mut refusal = None;
        for css in paths(document, start, unstable).take(MAX_TRIES) {
            let Ok(selector) = format!("{opening}{css}{ending}").parse() else { continue };
            let value = match (self.read(&selector), wanted) {
                (Ok(Answer::Shown(value)), Wanted::Part(part)) if value != *part => continue,
                (Ok(Answer::Shown(value)), _) => value,
                (Ok(Answer::Count(count)), _) => count.to_string(),
                (Ok(_), _) => String::new(),
                (Err(error), _) => {
                    refusal.get_or_insert(error);
                    continue;
                }
            };
            return Ok(Suggestion { selector, value });
        }
        Err(refusal.unwrap_or(DIFFERS.into()))
    }

    /// What the verifier would read from this selector's announcement.
    fn read(&self, selector: &Selector) -> jurat_content::Result<Answer> {
        let (announcement, _) = self.announce(&[(selector, true)], 0)?;
        let content_type = self.content_type.as_deref();
        let body = BodyFacts { content_type, len: self.source.body.len(), has_proven_end: true };
        let queries = [Query { selector, window: None }];
        Ok(PageCheck::new(&announcement, body, &queries, u64::MAX)?.answers.remove(0))
    }
}

/// `element`, and then its ancestors.
pub(super) fn lineage(tree: &Tree, element: usize) -> impl Iterator<Item = usize> {
    successors(Some(element), |&it| Some(tree[it].parent())).take_while(|&it| it > 0)
}

fn name_of(tree: &Tree, element: usize) -> String {
    escape(&String::from_utf8_lossy(tree.name(element)))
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
pub(super) fn paths(
    document: &Document,
    element: usize,
    unstable: &[usize],
) -> impl Iterator<Item = String> {
    let tree = &document.tree;
    let mut steps = String::new();
    lineage(tree, element).filter_map(move |ancestor| {
        let name = name_of(tree, ancestor);
        // Its text says something only if the selector says that it is the chosen one.
        let is_chosen = name == "option" && document.attribute(ancestor, b"selected").is_some();
        let is_root = tree[ancestor].parent() == 0 || name == "body";
        let may_anchor = !is_chosen && !unstable.contains(&ancestor);
        let own = may_anchor.then(|| own_name(document, ancestor, &name)).flatten();
        let anchor = own.or_else(|| is_root.then(|| name.clone()));
        let path = anchor.map(|anchor| format!("{anchor}{steps}"));
        steps = match tree.position(ancestor, true) {
            _ if is_chosen => format!(" > option[selected]{steps}"),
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
    let typed = || {
        let kind = document.attribute(element, b"type").filter(|_| tag == "script")?;
        let is_fit = is_plain(&kind.replace(['/', '+'], "-"));
        (is_fit && is_alone("type", &|other| other == kind, true))
            .then(|| format!("script[type=\"{kind}\"]"))
    };
    id.map(|id| format!("#{}", escape(id))).or_else(named).or_else(classed).or_else(typed)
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
