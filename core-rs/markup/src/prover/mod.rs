//! The honest prover: it finds each value in the whole body, and announces what proves it.

mod caption;
mod document;
mod lists;
mod outline;
mod source;
mod suggest;
mod tokens;
mod values;

use std::cell::{Cell, OnceCell};
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8};
use jurat_claims::Notation;
use jurat_claims::selectors::Selector;
use zeroize::Zeroizing;

use self::document::{Document, ignore_case_of_labels};
use self::lists::{find_anchors, make_list};
pub use self::outline::Outlined;
use self::source::{Source, Text};
pub use self::suggest::{Suggestion, Target, Wanted};
use crate::announcement::{BLOCK_LEN, Place};
use crate::charset::{BYTE_ORDER_MARK, Decoding, Language, NOT_ASCII_BASED};
use crate::css::{Matcher, Tests};
use crate::entities::collapse;
use crate::subject::{Kind, Subject};
use crate::tree::Tree;
use crate::{Announcement, Error, JsonHost};

/// How far a `meta` tag with the charset is looked for. Reading that far costs a proof little.
const META_REACH: usize = 16 * BLOCK_LEN;

const DIFFERS: Error = Error::Unprovable(
    "a browser reads the tags around the value in another way than a proof would, or the value holds a \
     `<` that is not escaped. Start the selector at another element, or select a part of the value, as \
     in `css:#a text:{} items`",
);

/// What a selector finds in the clear.
pub enum Found {
    /// A text's source, as it is shown or committed to, and the places in it where a tag parts two digits.
    Text(Zeroizing<Vec<u8>>, Notation, Vec<usize>),
    /// The bytes from where the selector's path begins to the end of what holds the JSON.
    Json(Range<usize>, JsonHost),
    /// How many elements match.
    Count(usize),
}

/// A body, with each of its readings made when it is first needed.
pub struct Page<'a> {
    source: Source<'a>,
    content_type: Option<String>,
    reading: Decoding,
    has_mark: bool,
    /// Whether a `meta` tag gives the charset, and if so, whether in its `content`.
    meta: Option<bool>,
    document: OnceCell<Document>,
    /// What selectors without `css:` read: for `text:`, and for `after:`.
    texts: [OnceCell<Text>; 2],
}

/// What the full parse says of a selector with `css:`.
#[derive(Clone, Copy)]
struct Expected {
    /// The first match.
    element: Option<usize>,
    matches: usize,
    /// The page has one anchor, and any others lie inside it.
    has_one_anchor: bool,
}

impl<'a> Page<'a> {
    /// Refuses a charset in which no proof can read it.
    pub fn new(body: &'a [u8], content_type: Option<&str>) -> Result<Self, Error> {
        if Encoding::for_bom(body).is_some_and(|(encoding, _)| encoding != UTF_8) {
            return Err(NOT_ASCII_BASED);
        }
        let (declared, has_mark) = (Decoding::new(content_type), body.starts_with(BYTE_ORDER_MARK));
        let source = Source::new(body, declared.language);
        let (reading, meta) = match () {
            () if has_mark => (Decoding::utf8(declared.language), None),
            () if declared.is_declared() => (declared, None),
            () => {
                with_meta(&source, declared).map_or((declared, None), |(it, kind)| (it, Some(kind)))
            }
        };
        let (reading, has_mark) = (reading.require_ascii_based()?, has_mark && !declared.is_utf8());
        Ok(Self {
            source,
            content_type: content_type.map(String::from),
            reading,
            has_mark,
            meta,
            document: OnceCell::new(),
            texts: Default::default(),
        })
    }

    fn document(&self) -> &Document {
        self.document.get_or_init(|| Document::new(&self.source, &self.reading))
    }

    /// Whether `count(css:…)` would be 0.
    pub fn has_no_match(&self, count: &Selector, row: usize) -> bool {
        let expected = || self.expected(&[(count, true)], row).ok()?.pop()?;
        matches!(count, Selector::Count(_)) && expected().is_some_and(|it| it.matches == 0)
    }

    /// Finds each selector's value, and says what the verifier must be told. The flag says whether a text
    /// is shown, and `:any` stands for the row with the index `row`.
    pub fn announce(
        &self,
        selectors: &[(&Selector, bool)],
        row: usize,
    ) -> jurat_content::Result<(Announcement, Vec<Found>)> {
        let about = |(index, error): (usize, Error)| match selectors.get(index) {
            Some((selector, _)) => jurat_content::Error::from(error).about(selector),
            None => error.into(),
        };
        let mut tests = Tests::default();
        let mut subjects = subjects(selectors, &mut tests, &self.reading).map_err(about)?;
        let expected = self.expected(selectors, row).map_err(about)?;
        subjects.extend(self.meta.map(|in_content| Subject::of_charset(in_content, &mut tests)));

        // Selectors share a list if they share an anchor.
        let mut groups: Vec<(Option<usize>, Vec<usize>)> = Vec::new();
        let mut reads_to_end = false;
        for (index, subject) in subjects.iter().enumerate() {
            reads_to_end |= subject.css.is_none() || subject.kind == Kind::Count;
            let Some(selector) = &subject.css else { continue };
            let may_anchor =
                subject.kind != Kind::Count || expected[index].is_some_and(|it| it.has_one_anchor);
            let anchor = selector.anchor(&tests).filter(|_| may_anchor);
            match groups.iter_mut().find(|(own, _)| *own == anchor) {
                Some((_, members)) => members.push(index),
                None => groups.push((anchor, vec![index])),
            }
        }
        let anchors =
            find_anchors(&self.source, &tests, groups.iter().filter_map(|group| group.0).collect());

        let mut announcement = Announcement { has_mark: self.has_mark, ..Announcement::default() };
        let mut matches: Vec<_> = subjects.iter().map(|_| (0, None)).collect();
        for (list, (anchor, members)) in groups.iter().enumerate() {
            let anchor =
                anchor.map(|test| anchors.get(&test).copied().ok_or((members[0], DIFFERS)));
            let own: Vec<_> = members.iter().map(|&index| &subjects[index]).collect();
            let made = make_list(
                &self.source,
                self.reading.language,
                &tests,
                anchor.transpose().map_err(about)?,
                &own,
                row,
            );
            let (made, found) = made.map_err(|(member, error)| about((members[member], error)))?;
            announcement.lists.push(made);
            members
                .iter()
                .zip(found)
                .for_each(|(&index, found)| matches[index] = (list, Some(found)));
        }
        let mut values = Vec::new();
        for (index, (subject, (list, found))) in subjects.iter().zip(matches).enumerate() {
            let (place, value) = self
                .find(subject, found.as_ref(), expected.get(index).copied().flatten())
                .map_err(|error| about((index, error)))?;
            let is_shown = selectors.get(index).is_none_or(|(_, is_shown)| *is_shown);
            let shown = match &value {
                Found::Text(source, ..) if is_shown => source.to_vec(),
                _ => Vec::new(),
            };
            announcement.places.push(Place { list, shown, ..place });
            values.push(value);
        }
        values.truncate(selectors.len());
        announcement.meta =
            self.meta.and_then(|in_content| Some((announcement.places.pop()?, in_content)));
        let listed = announcement.lists.iter().map(|list| list.blocks.end).max().unwrap_or(0);
        let all = self.source.body.len().div_ceil(BLOCK_LEN);
        announcement.blocks = self.source.blocks(if reads_to_end { all } else { listed });
        Ok((announcement, values))
    }

    /// Runs each selector on the full parse, and refuses one that matches nothing or several values.
    fn expected(
        &self,
        selectors: &[(&Selector, bool)],
        row: usize,
    ) -> Result<Vec<Option<Expected>>, (usize, Error)> {
        let mut tests = Tests::default();
        let subjects = subjects(selectors, &mut tests, &Decoding::utf8(self.reading.language))?;
        if subjects.iter().all(|subject| subject.css.is_none()) {
            return Ok(vec![None; subjects.len()]);
        }
        let (document, work_left) = (self.document(), Cell::new(4 * Matcher::WORK));
        if document.is_in_quirks_mode {
            tests.all.iter_mut().for_each(ignore_case_of_labels);
        }
        let passes = |element, test| document.passes(element, &tests.all[test]);
        let matcher = Matcher::new(&document.tree, 1..document.tree.len(), &passes, &work_left);
        let with_css = subjects.iter().filter_map(|subject| subject.css.as_ref());
        matcher.choose_row(with_css, row, Tree::ALL_TAGS).map_err(|error| (0, error))?;
        let expect = |subject: &Subject| {
            let Some(selector) = &subject.css else { return Ok(None) };
            let all = matcher.all(&selector.0, Tree::ALL_TAGS)?;
            let value = |&element: &usize| match &subject.attribute {
                Some(name) => document.attribute(element, name).map(String::from),
                None => Some(collapse(document.text(element))),
            };
            if subject.kind != Kind::Count {
                let first = all.first().map(value).ok_or(Error::NoMatch(
                    "no element of the page as the site sent it fits the selector. If a script adds the \
                     value, select it in the JSON that the script reads",
                ))?;
                if all[1..].iter().any(|other| value(other) != first) {
                    return Err(Error::SeveralElements(all.len()));
                }
            }
            let anchors = matcher.passing(selector.0[0].1.test);
            let ends = anchors.first().zip(anchors.last());
            let has_one_anchor =
                ends.is_some_and(|(first, last)| document.tree.subtree(*first).contains(last));
            Ok(Some(Expected { element: all.first().copied(), matches: all.len(), has_one_anchor }))
        };
        subjects
            .iter()
            .enumerate()
            .map(|(index, it)| expect(it).map_err(|error| (index, error)))
            .collect()
    }
}

fn subjects(
    selectors: &[(&Selector, bool)],
    tests: &mut Tests,
    reading: &Decoding,
) -> Result<Vec<Subject>, (usize, Error)> {
    let parse = |(index, (selector, _)): (usize, &(&Selector, bool))| {
        Subject::new(selector, tests, reading).map_err(|error| (index, error))
    };
    selectors.iter().enumerate().map(parse).collect()
}

/// The reading that a page declares for itself, and whether it does so in a `content`.
fn with_meta(source: &Source, declared: Decoding) -> Option<(Decoding, bool)> {
    debug_assert_eq!(declared.language, Language::Html);
    let mut tests = Tests::default();
    let test = Subject::of_charset(false, &mut tests).css?.anchor(&tests)?;
    let tags = source.tags_from(0).take_while(|token| token.span().end <= META_REACH);
    let starts = tags.filter(|token| matches!(token.kind, tokens::Kind::Start { .. }));
    let tag =
        starts.map(|token| source.start_tag(token)).find(|tag| tag.passes(&tests.all[test]))?;
    let in_content = tag.attribute(b"charset").is_none();
    let value = &source.body[tag.attribute(if in_content { b"content" } else { b"charset" })?];
    let reading = declared.with_meta(in_content, value);
    // The verifier sees the value, so it may hold nothing but a media type and a charset.
    let is_ordinary =
        value.is_ascii() && value.len() <= 64 && value.split(|&it| it == b';').count() <= 2;
    (reading.is_declared() && is_ordinary).then_some((reading, in_content))
}
