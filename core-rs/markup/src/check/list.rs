//! Builds the tree of one announced list, and runs its selectors.

use std::cell::Cell;

use super::context::{Item, PageContext, Structure, within};
use crate::Error;
use crate::announcement::{BLOCK_LEN, List};
use crate::charset::Language;
use crate::css::{Complex, Matcher, is_named};
use crate::proof::ListCheck;
use crate::subject::{Kind, tests_with_bits};
use crate::tree::{Outline, Tag};

/// The proof looks for this name in each tag, at one gate for each of its bytes.
const MAX_ANCHOR_NAME_LEN: usize = 256;

/// What a list says of one selector.
pub(super) enum Outcome {
    /// The selector has no `css:`, or names no list.
    None,
    /// The first match, by the tags that open and close it. The latter may be the page's end, or later.
    Element {
        name: Vec<u8>,
        has_tag: bool,
        opened_by: usize,
        closed_by: usize,
    },
    Count(usize),
}

impl PageContext<'_> {
    pub(super) fn check_list(
        &self,
        list: &List,
        tags: &[Tag],
        items: Vec<(&Item, &mut Outcome)>,
        work_left: &Cell<usize>,
        structure: &mut Structure,
    ) -> jurat_content::Result<ListCheck> {
        let subjects = || items.iter().map(|(item, _)| &item.subject);
        let selectors = || subjects().filter_map(|subject| subject.css.as_ref());
        // Where a count starts makes no difference to it.
        let anchor =
            selectors().next().and_then(|it| it.anchor(&self.tests)).filter(|_| !list.is_document);
        let has_own_start = subjects().zip(selectors()).all(|(subject, selector)| {
            selector.anchor(&self.tests) == anchor
                || (list.is_document && subject.kind == Kind::Count)
        });
        let is_lower_case = |tag: &Tag| !tag.name.iter().any(u8::is_ascii_uppercase);
        if items.is_empty()
            || tags.is_empty()
            || !has_own_start
            || list.is_document != anchor.is_none()
            || (list.is_document && list.blocks.start != 0)
            || (self.reading.language == Language::Html && !tags.iter().all(is_lower_case))
        {
            return Err(
                Error::Invalid("a list of tags does not start where its selectors do").into()
            );
        }
        let is_only_anchor =
            anchor.is_some() && subjects().any(|subject| subject.kind == Kind::Count);
        if list.is_complete || is_only_anchor {
            let end = self.whole_body().map_err(|error| items[0].0.error(error))?.end;
            if list.is_complete && list.blocks.end != end {
                return Err(Error::Invalid("a complete list does not reach the body's end").into());
            }
        }
        let blocks = within(&list.blocks, &(0..self.blocks))?;
        if tags.iter().map(|tag| tag.name.len() + 2).sum::<usize>() > blocks.len() * BLOCK_LEN {
            return Err(Error::Invalid("a list has more tags than its blocks can hold").into());
        }
        if anchor.is_some() && tags[0].name.len() > MAX_ANCHOR_NAME_LEN {
            return Err(Error::TooLarge("256 bytes for the name of an anchor's tag").into());
        }
        let tests = tests_with_bits(selectors(), &self.tests)?;

        let outline = Outline::new(
            tags.iter().cloned(),
            self.reading.language,
            list.is_document,
            list.is_complete,
        );
        if outline.tags < tags.len() {
            return Err(match outline.needs_repair {
                true => Error::NeedsRepair.into(),
                false => Error::Invalid("a list of tags goes on after its anchor").into(),
            });
        }
        let sizes: Vec<_> = self.tests.all.iter().map(|test| test.size() / 2).collect();
        let passes = |element, test: usize| {
            work_left.set(work_left.get().saturating_sub(sizes[test]));
            outline.passes(element, &self.tests.all[test], tests.iter().position(|&it| it == test))
        };
        let matcher = Matcher::new(&outline.tree, outline.scope(), &passes, work_left);
        matcher.chosen.set(Some(list.row));
        // The tag that closes the anchor may start another.
        let has_second_anchor = anchor.is_some_and(|test| {
            (outline.scope().end..outline.tree.len()).any(|it| passes(it, test))
        });
        let seen = tags.len() + usize::from(list.is_complete);
        for (item, outcome) in items {
            let selector = item.subject.css.as_ref().expect("the list's items have selectors");
            let found = match item.subject.kind {
                Kind::Count if has_second_anchor => Err(Error::Invalid("a count misses an anchor")),
                Kind::Count => count(&outline, &matcher, selector, seen),
                _ => first(&outline, &matcher, selector, seen),
            };
            *outcome = found.map_err(|error| item.error(error))?;
        }
        self.describe(tags, &tests, structure);

        Ok(ListCheck {
            anchor: anchor.map(|test| (test, tags[0].name.clone())),
            tests,
            blocks,
            tags: tags.len(),
            is_complete: list.is_complete,
            is_only_anchor,
            list: list.clone(),
        })
    }

    fn describe(&self, tags: &[Tag], tests: &[usize], structure: &mut Structure) {
        let written = tags.iter().enumerate().map(|(at, tag)| {
            let name =
                if tag.name.is_empty() { &tags[at.saturating_sub(1)].name } else { &tag.name };
            let [before, after] =
                [tag.is_end, tag.is_self_closing].map(|is| if is { "/" } else { "" });
            format!("<{before}{}{after}>", self.reading.decode_lossy(name))
        });
        structure.tags.push(written.collect());
        structure.tests.extend(tests.iter().enumerate().map(|(bit, &test)| {
            (
                self.tests.spellings[test].clone(),
                tags.iter().filter(|tag| tag.bits >> bit & 1 == 1).count(),
            )
        }));
    }
}

fn first(
    outline: &Outline,
    matcher: &Matcher,
    selector: &Complex,
    seen: usize,
) -> Result<Outcome, Error> {
    let element = matcher
        .first(selector, seen)?
        .ok_or(Error::Invalid("its tags do not settle a selector"))?;
    Ok(Outcome::Element {
        name: outline.tree.name(element).into(),
        has_tag: outline.has_tag(element),
        opened_by: outline.tree[element].opened_by(),
        closed_by: outline.tree[element].closed_by(),
    })
}

fn count(
    outline: &Outline,
    matcher: &Matcher,
    selector: &Complex,
    seen: usize,
) -> Result<Outcome, Error> {
    if outline.tree[outline.anchor.unwrap_or(0)].closed_by() >= seen {
        return Err(Error::Invalid("its tags do not settle a count"));
    }
    // Otherwise "none" would hold of any page on which the container has another name.
    for container in selector.containers() {
        if matcher.all(container, seen)?.is_empty() {
            return Err(Error::NoMatch(
                "a count needs its container, which is the selector without its last step. Correct \
                 that part, or count the container itself",
            ));
        }
    }
    let matches = matcher.all(&selector.0, seen)?;
    // A stray `</p>` makes an element that a list from an anchor would miss, so there would be two counts.
    let is_stray = |&it: &usize| !outline.has_tag(it) && is_named(outline.tree.name(it), "p br");
    if matches.iter().any(is_stray) {
        Err(Error::NeedsRepair)
    } else {
        Ok(Outcome::Count(matches.len()))
    }
}
