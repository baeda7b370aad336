//! Chooses the lists of tags that settle some selectors, each as short as it can be.

use std::cell::Cell;
use std::collections::HashMap;

use super::source::Source;
use super::tokens::{Kind, Token};
use crate::Error;
use crate::announcement::{List, MAX_TAGS, TOO_MANY_TAGS, blocks_between};
use crate::charset::Language;
use crate::css::{Matcher, Tests};
use crate::subject::{self, Subject, tests_with_bits};
use crate::tree::{Outline, Tree};

const NOT_IN_ANCHOR: Error = Error::NoMatch(
    "a selector looks only in the first element that matches its first step, and that holds no match. \
     Start at an element with an id or a class of its own, or at `body`",
);

/// What a list says of one selector.
pub(super) enum Finding {
    Element(Match),
    Count(usize),
}

/// The element that a selector matches, by its tags.
pub(super) struct Match {
    pub name: Vec<u8>,
    pub start_tag: Token,
    /// The tag that closes it, unless the page's end does or the selector does not need it.
    pub end_tag: Option<Token>,
    /// Whether the start tag is the element's own, and does not merely imply it.
    pub has_tag: bool,
}

/// For each of these tests, the first start tag that passes it. The tags are read once for all.
pub(super) fn find_anchors(
    source: &Source,
    tests: &Tests,
    mut wanted: Vec<usize>,
) -> HashMap<usize, Token> {
    let mut found = HashMap::new();
    for token in source.tags_from(0).filter(|token| matches!(token.kind, Kind::Start { .. })) {
        if wanted.is_empty() {
            break;
        }
        let tag = source.start_tag(token);
        found.extend(
            wanted.extract_if(.., |test| tag.passes(&tests.all[*test])).map(|test| (test, token)),
        );
    }
    found
}

/// The list from `anchor`, or from the page's start, and what it says of each subject.
/// An error comes with the place of the subject that it is about.
pub(super) fn make_list(
    source: &Source,
    language: Language,
    tests: &Tests,
    anchor: Option<Token>,
    subjects: &[&Subject],
    row: usize,
) -> Result<(List, Vec<Finding>), (usize, Error)> {
    let selectors = || subjects.iter().filter_map(|subject| subject.css.as_ref());
    let bits = tests_with_bits(selectors(), tests).map_err(|error| (0, error))?;
    let bit_tests: Vec<_> = bits.iter().map(|&test| &tests.all[test]).collect();
    let start = anchor.map_or(0, |anchor| anchor.span().start);
    let tags =
        || source.tags_from(start).take(MAX_TAGS).map(|token| source.announce(token, &bit_tests));
    let is_whole = source.is_whole && source.tags_from(start).nth(MAX_TAGS).is_none();
    let outline = Outline::new(tags(), language, anchor.is_none(), is_whole);
    let tokens: Vec<_> = source.tags_from(start).take(outline.tags).collect();

    let passes = |element, test| {
        outline.passes(element, &tests.all[test], bits.iter().position(|&it| it == test))
    };
    let work_left = Cell::new(Matcher::WORK);
    let matcher = Matcher::new(&outline.tree, outline.scope(), &passes, &work_left);
    // One more than the tags stands for the end of the page.
    let known = outline.tags + usize::from(outline.tree.depth() == 0);
    let row = matcher.choose_row(selectors(), row, known).map_err(|error| (0, error))?;
    let container_end = outline.tree[outline.anchor.unwrap_or(0)].closed_by();
    let unsettled = match () {
        () if container_end < known => NOT_IN_ANCHOR,
        () if outline.needs_repair => Error::NeedsRepair,
        () => TOO_MANY_TAGS,
    };

    let (mut needed, mut matches) = (1, Vec::new());
    for (index, subject) in subjects.iter().enumerate() {
        let found = match subject.kind {
            subject::Kind::Count => Ok((container_end < known).then(|| (container_end + 1, None))),
            _ => settle(&outline.tree, &matcher, subject, known),
        };
        let (tags, element) =
            found.and_then(|it| it.ok_or(unsettled.clone())).map_err(|error| (index, error))?;
        needed = needed.max(tags);
        matches.push(match element {
            Some(element) => Finding::Element(Match {
                name: outline.tree.name(element).into(),
                start_tag: tokens[outline.tree[element].opened_by()],
                end_tag: tokens.get(outline.tree[element].closed_by()).copied(),
                has_tag: outline.has_tag(element),
            }),
            None => {
                let selector = subject.css.as_ref().expect("a count has a selector");
                Finding::Count(matcher.all(&selector.0, tags).map_err(|it| (index, it))?.len())
            }
        });
    }
    if tokens.is_empty() {
        return Err((0, Error::NoMatch("the page has no tags. Use `text:`")));
    }
    let last = tokens.get(needed - 1).map_or(source.body.len(), |token| token.span().end) - 1;
    let list = List {
        is_document: anchor.is_none(),
        is_complete: needed > outline.tags,
        blocks: blocks_between(start, last),
        row,
        tags: List::write(tags().take(needed)),
    };
    Ok((list, matches))
}

/// The fewest tags, of those that are `known`, after which the match cannot change, and that match.
fn settle(
    tree: &Tree,
    matcher: &Matcher,
    subject: &Subject,
    known: usize,
) -> Result<Option<(usize, Option<usize>)>, Error> {
    let selector = subject.css.as_ref().expect("a list is made for selectors with `css:`");
    let Some(element) = matcher.first(selector, known)? else { return Ok(None) };
    let needs_end = subject.needs_end();
    let last = if needs_end { tree[element].closed_by() } else { tree[element].opened_by() };
    if last >= known {
        return Ok(None);
    }
    // Nearly always the first try settles it.
    let (mut too_few, mut enough, mut middle) = (last, known, last + 1);
    while too_few + 1 < enough {
        *if matcher.first(selector, middle)?.is_some() { &mut enough } else { &mut too_few } =
            middle;
        middle = too_few.midpoint(enough);
    }
    Ok(Some((enough, Some(element))))
}
