//! Cuts a value out of the element or the body that holds it, and holds it against the full parse.

use std::ops::Range;

use memchr::memmem;
use zeroize::Zeroizing;

use super::lists::{Finding, Match};
use super::source::Text;
use super::{DIFFERS, Expected, Found, Page};
use crate::announcement::{Place, blocks_between};
use crate::charset::Language;
use crate::check::{HAS_NO_TEXT, HOLDS_ESCAPES};
use crate::entities::collapse;
use crate::proof::Content;
use crate::subject::{Kind, Spelling, Subject};
use crate::{Error, JsonHost};

const OTHER_COUNT: Error = Error::Unprovable(
    "a browser counts other elements than a proof would, since it repairs the tags around them or \
     reads names in another way. Count with an id or a class, as in `count(css:#loans > .row)`",
);

impl Found {
    /// The value as it is folded if a tag between two digits stands for this decimal separator.
    pub fn with_raised_point(self, point: Option<u8>) -> Self {
        let (Self::Text(source, notation, splits), Some(point)) = (&self, point) else {
            return self;
        };
        let mut pointed = Zeroizing::new(Vec::with_capacity(source.len() + splits.len()));
        for (place, &byte) in source.iter().enumerate() {
            pointed.extend(splits.binary_search(&place).map(|_| point));
            pointed.push(byte);
        }
        Self::Text(pointed, notation.clone(), Vec::new())
    }
}

impl Page<'_> {
    pub(super) fn find(
        &self,
        subject: &Subject,
        found: Option<&Finding>,
        expected: Option<Expected>,
    ) -> Result<(Place, Found), Error> {
        let element = expected.and_then(|expected| expected.element);
        match (found, &subject.attribute) {
            (Some(&Finding::Count(count)), _) => match expected.map(|it| it.matches) {
                Some(parsed) if parsed == count => Ok((Place::default(), Found::Count(count))),
                _ => Err(OTHER_COUNT),
            },
            (Some(Finding::Element(found)), Some(name)) => {
                self.in_attribute(subject, found, name, element)
            }
            (Some(Finding::Element(found)), None) => {
                self.in_element(subject, found, element.ok_or(DIFFERS)?)
            }
            (None, _) => self.in_body(subject),
        }
    }

    fn in_attribute(
        &self,
        subject: &Subject,
        found: &Match,
        name: &[u8],
        element: Option<usize>,
    ) -> Result<(Place, Found), Error> {
        let range =
            self.source.start_tag(found.start_tag).attribute(name).filter(|_| found.has_tag);
        let range = range.ok_or(Error::NoMatch("the element lacks this attribute"))?;
        let (source, span) = (&self.source.body[range.clone()], found.start_tag.span());
        let value = Zeroizing::new(Spelling::Attribute.value(&self.reading.decode_lossy(source)));
        if element.is_some_and(|element| self.document().attribute(element, name) != Some(&value)) {
            return Err(DIFFERS);
        }
        let blocks = blocks_between(span.start, span.end - 1);
        let place = Place { element_blocks: blocks.clone(), ..Place::default() };
        Ok(match subject.kind {
            Kind::Json => (
                Place { json_start: range.start, ..place },
                Found::Json(range, JsonHost::Attribute),
            ),
            _ => (
                Place { value_blocks: blocks, ..place },
                Found::Text(
                    source.to_vec().into(),
                    Spelling::Attribute.notation(&self.reading),
                    Vec::new(),
                ),
            ),
        })
    }

    fn in_element(
        &self,
        subject: &Subject,
        found: &Match,
        element: usize,
    ) -> Result<(Place, Found), Error> {
        let (language, len, start) =
            (self.reading.language, self.source.body.len(), found.start_tag.span().end);
        let Range { start: end, end: after } = found.end_tag.map_or(len..len, |tag| tag.span());
        if end < start {
            return Err(HAS_NO_TEXT);
        }
        let content = subject.content(language, Some(&found.name));
        let spelling = subject.spelling(language, Some(&found.name));
        let text = self.source.text(start..end, content);
        let own = if content == Content::Script {
            &self.source.text(start..end, Content::Bytes)
        } else {
            &text
        };
        let whole = self.decode(own, 0..own.bytes.len(), spelling);
        let parsed = Zeroizing::new(collapse(self.document().text(element)));
        if subject.left.is_empty() && subject.right.is_empty() && whole != parsed {
            return Err(DIFFERS);
        }
        let (mut place, value) = self.cut(
            subject,
            &text,
            own.bytes.len(),
            start..end,
            (content, spelling),
            Some(&parsed),
        )?;
        let needs_end = subject.kind == Kind::Text || !subject.left.is_empty();
        place.element_blocks = blocks_between(start - 1, if needs_end { after } else { start } - 1);
        if subject.kind == Kind::Text && subject.right.is_empty() {
            place.value_blocks.end = place.element_blocks.end;
        }
        Ok((place, value))
    }

    fn in_body(&self, subject: &Subject) -> Result<(Place, Found), Error> {
        let (language, all) = (self.reading.language, 0..self.source.body.len());
        let (content, spelling) =
            (subject.content(language, None), subject.spelling(language, None));
        let text = self.texts[usize::from(subject.kind == Kind::Json)]
            .get_or_init(|| self.source.text(all.clone(), content));
        let parsed =
            (content == Content::Text).then(|| Zeroizing::new(collapse(self.document().text(0))));
        self.cut(
            subject,
            text,
            text.bytes.len(),
            all,
            (content, spelling),
            parsed.as_ref().map(|it| it.as_str()),
        )
    }

    /// Finds the sides in `text`, which was read from `range` and ends at `len`. What lies between them,
    /// and they too, must be in the `parsed` text.
    fn cut(
        &self,
        subject: &Subject,
        text: &Text,
        len: usize,
        range: Range<usize>,
        (content, spelling): (Content, Spelling),
        parsed: Option<&str>,
    ) -> Result<(Place, Found), Error> {
        let Subject { left, right, .. } = subject;
        let start = if left.is_empty() { 0 } else { self.only_place(subject, text)? + left.len() };
        let before =
            start.checked_sub(1).map_or(range.start - range.start.min(1), |last| text.offset(last));
        if subject.kind == Kind::Json {
            let host = if spelling == Spelling::Raw { JsonHost::Raw } else { JsonHost::Text };
            let place = Place { json_start: before + 1, ..Place::default() };
            return Ok((place, Found::Json(before + 1..range.end.max(before + 1), host)));
        }
        let end = match right.is_empty() {
            true => len.max(start),
            false => {
                let missing = Error::NoMatch("the right side does not follow the left one");
                start + memmem::find(&text.bytes[start..], right).ok_or(missing)?
            }
        };
        let with_sides = self.decode(text, start - left.len()..end + right.len(), spelling);
        if parsed.is_some_and(|parsed| !parsed.contains(&*with_sides)) {
            return Err(DIFFERS);
        }
        let source = Zeroizing::new(text.source(start..end).trim_ascii().to_vec());
        if source.iter().any(|byte| subject.forbidden(content, spelling).contains(byte)) {
            return Err(HOLDS_ESCAPES);
        }
        let last = if right.is_empty() { before } else { text.offset(end + right.len() - 1) };
        let place = Place { value_blocks: blocks_between(before, last), ..Place::default() };
        let first = end - text.bytes[start..end].trim_ascii_start().len();
        Ok((place, Found::Text(source, spelling.notation(&self.reading), text.splits(first..end))))
    }

    fn decode(&self, text: &Text, range: Range<usize>, spelling: Spelling) -> Zeroizing<String> {
        spelling.value(&self.reading.decode_lossy(&text.source(range))).into()
    }

    /// Where the left side starts. Places that overlap count too.
    fn only_place(&self, subject: &Subject, text: &Text) -> Result<usize, Error> {
        let finder = memmem::Finder::new(&subject.left);
        let next = |from: usize| finder.find(&text.bytes[from..]).map(|distance| from + distance);
        let mut places = std::iter::successors(next(0), |place| next(place + 1)).take(1000);
        match (places.next(), places.count()) {
            (Some(place), 0) => Ok(place),
            (Some(_), others) => Err(Error::SeveralPlaces(others + 1)),
            (None, _) => {
                Err(Error::NoMatch(match (self.reading.language, subject.kind, &subject.css) {
                    (Language::Html, Kind::Json, None) => {
                        "no script of the page holds the left side"
                    }
                    (Language::Html, Kind::Text, None) => {
                        "the page's text does not hold the left side. Write an entity as the source does, and \
                     no tags. For an element use `css:#name`, for an attribute `css:a@href`, and for a \
                     script `after:window.STATE = $.name` or `css:script#data text:name=\"{}\"`"
                    }
                    _ => {
                        "the left side does not occur. Write an entity as the source does, and no tags"
                    }
                }))
            }
        }
    }
}
