//! Finds where a JSON path leads in a document that is fully known.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::cmp::Ordering;
use std::collections::HashMap;
use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use jurat_claims::Decimal;
use jurat_claims::selectors::{Filter, JsonPath, Literal, PathStep};
use serde::Deserializer;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use zeroize::{Zeroize, Zeroizing};

use super::{Hop, Layer, MemberKey, decode_string};
use crate::{Error, Result, quoted};
use jurat_claims::Op;

/// The root, and what the proof's counter holds below it.
const MAX_DEPTH: usize = 256;

/// How much of a text is JSON.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// All of it.
    Whole,
    /// Its first value. Anything may follow.
    Start,
    /// Each line is a value, and the root is the array of them.
    Lines,
}

/// A well-formed document. The ranges that it takes and gives are those of its own text, unless they
/// are said to be in the body.
pub struct Document<'a> {
    /// Each byte that is not UTF-8 is replaced.
    text: Cow<'a, str>,
    /// The text as it was, if any was replaced.
    original: Option<Zeroizing<Vec<u8>>>,
    /// In the body: where it starts, or if it is escaped, where each of its bytes does.
    start: usize,
    offsets: Option<Vec<u32>>,
    root: Range<usize>,
    /// Each container is parsed once, however many paths go through it.
    children: RefCell<HashMap<Range<usize>, Rc<[Child]>>>,
    /// Where it is first nested too deep.
    too_deep: OnceCell<Option<usize>>,
}

/// A member or an element.
#[derive(Clone)]
struct Child {
    key: Option<Range<usize>>,
    value: Range<usize>,
}

impl<'a> Document<'a> {
    /// Parses `range` of `body`.
    pub fn parse(body: &'a [u8], range: Range<usize>, extent: Extent) -> Result<Self> {
        let bytes = &body[range.clone()];
        Self::new(with_same_offsets(bytes), bytes, range.start, None, extent)
    }

    /// Parses the first value of what `range` of `body` decodes to.
    pub fn parse_escaped(body: &[u8], range: Range<usize>, layers: &[Layer]) -> Result<Self> {
        let mut bytes = Zeroizing::new(body[range.clone()].to_vec());
        let mut offsets: Vec<_> = (range.start as u32..=range.end as u32).collect();
        for layer in layers {
            let (inner, places) = layer.decode(&bytes);
            (bytes, offsets) =
                (inner, places.into_iter().map(|place| offsets[place as usize]).collect());
        }
        Self::new(
            with_same_offsets(&bytes).into_owned().into(),
            &bytes,
            0,
            Some(offsets),
            Extent::Start,
        )
    }

    /// Parses the JSON that one of this document's strings starts with.
    pub fn parse_string(&self, string: Range<usize>) -> Result<Self> {
        let Some(content) = self.source(string.clone()).strip_prefix(b"\"") else {
            return Err(Error::user(
                "not_json",
                "a second path needs a string that holds JSON, and this value is no string",
            ));
        };
        let (bytes, mut offsets) = Layer::String.decode(content);
        offsets
            .iter_mut()
            .for_each(|offset| *offset = self.in_body(string.start + 1 + *offset as usize) as u32);
        Self::new(
            with_same_offsets(&bytes).into_owned().into(),
            &bytes,
            0,
            Some(offsets),
            Extent::Start,
        )
    }

    fn new(
        text: Cow<'a, str>,
        bytes: &[u8],
        start: usize,
        offsets: Option<Vec<u32>>,
        extent: Extent,
    ) -> Result<Self> {
        let (children, too_deep) = Default::default();
        let original = (text.as_bytes() != bytes).then(|| bytes.to_vec().into());
        let mut document = Self { text, original, start, offsets, root: 0..0, children, too_deep };
        let text = &*document.text;
        let mut values = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
        let not_json = |error: serde_json::Error| {
            let (line, column) = (error.line(), error.column());
            Error::site(
                "not_json",
                format!(
                    "the content is not JSON (line {line}, column {column}). For a page use `css:`, and for JSON in other text `after:`, as in `after:window.STATE = $.user.age`"
                ),
            )
        };
        document.root = match extent {
            Extent::Whole => document.range_of(serde_json::from_str(text).map_err(not_json)?),
            Extent::Start => {
                let first = values.next().unwrap_or_else(|| serde_json::from_str(text));
                document.range_of(first.map_err(not_json)?)
            }
            Extent::Lines => {
                let lines =
                    values.map(|line| Ok(Child { key: None, value: document.range_of(line?) }));
                let lines = lines.collect::<serde_json::Result<_>>().map_err(not_json)?;
                // One past the end, so that it is not the range of a first and only line.
                document.children.borrow_mut().insert(0..text.len() + 1, lines);
                0..text.len() + 1
            }
        };
        Ok(document)
    }

    /// The offset in the body at which one of its bytes starts.
    pub fn in_body(&self, offset: usize) -> usize {
        self.offsets.as_ref().map_or(self.start + offset, |offsets| offsets[offset] as usize)
    }

    /// The bytes of its text.
    #[allow(clippy::len_without_is_empty, reason = "it holds a value")]
    pub fn len(&self) -> usize {
        self.text.len()
    }

    /// Where the root value starts in the body.
    pub fn root(&self) -> usize {
        self.in_body(self.root.start)
    }

    /// A part of its text, as the site wrote it.
    pub fn source(&self, range: Range<usize>) -> &[u8] {
        &self.bytes()[range]
    }

    /// The hops to the one value at `path`, and where that value lies. `[any]` stands for the index `row`.
    pub fn locate(&self, path: &JsonPath, row: usize) -> Result<(Vec<Hop>, Range<usize>)> {
        let (mut hops, mut container, mut read) = (Vec::new(), self.root.clone(), 0);
        for (step, written) in path.resolved().iter().zip(&path.0) {
            let matches = match step {
                PathStep::Chosen => {
                    self.matches(&container, &PathStep::Index(row.try_into().unwrap_or(u32::MAX)))
                }
                _ => self.matches(&container, step),
            };
            let Child { key, value } = only(matches, written)?;
            let read_to = if !step.reads_all() {
                value.start + 1
            } else {
                container.end.min(self.bytes().len())
            };
            let key = key.filter(|_| step.is_direct() && self.offsets.is_none()).map(|key| {
                let blanks =
                    self.bytes()[key.end..].iter().position(|&byte| byte == b':').unwrap_or(0);
                MemberKey {
                    colon: self.in_body(key.end + blanks),
                    range: self.in_body(key.start)..self.in_body(key.end),
                }
            });
            hops.push(Hop {
                key,
                value: self.in_body(value.start),
                read_to: self.in_body(read_to),
            });
            (container, read) = (value, read.max(read_to - usize::from(!step.reads_all())));
        }
        if self.too_deep.get_or_init(|| self.find_too_deep()).is_some_and(|at| at < read) {
            return Err(Error::site(
                "json_too_deep",
                "the JSON is nested beyond the limit of 256 levels. Reveal `body` instead",
            ));
        }
        Ok((hops, container))
    }

    /// In the body: the contents of every string, and every number, that is a value and not a key.
    pub fn scalars(&self) -> Vec<Range<usize>> {
        let scalar = |token: Range<usize>| match self.bytes()[token.start] {
            b'"' if self.is_key(&token) => None,
            b'"' => Some(token.start + 1..token.end - 1),
            b'-' | b'0'..=b'9' => Some(token),
            _ => None,
        };
        let scalars = self.tokens(&self.root).filter_map(scalar);
        scalars.map(|range| self.in_body(range.start)..self.in_body(range.end)).collect()
    }

    fn is_key(&self, string: &Range<usize>) -> bool {
        self.bytes()[string.end..].trim_ascii_start().starts_with(b":")
    }

    fn find_too_deep(&self) -> Option<usize> {
        let mut depth = 0;
        let is_too_deep = |token: &Range<usize>| {
            match self.bytes()[token.start] {
                b'[' | b'{' => depth += 1,
                b']' | b'}' => depth -= 1,
                _ => {}
            }
            depth > MAX_DEPTH
        };
        self.tokens(&self.root).find(is_too_deep).map(|token| token.start)
    }

    /// Each string, each number, and each other byte of a value.
    fn tokens(&self, value: &Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let (bytes, mut at) = (&self.bytes()[..value.end.min(self.bytes().len())], value.start);
        std::iter::from_fn(move || {
            let (from, first) = (at, *bytes.get(at)?);
            at += 1;
            if first == b'"' {
                while bytes[at] != b'"' {
                    at += if bytes[at] == b'\\' { 2 } else { 1 };
                }
                at += 1;
            } else if first == b'-' || first.is_ascii_digit() {
                at +=
                    bytes[at..].iter().take_while(|byte| b"0123456789+-.eE".contains(byte)).count();
            }
            Some(from..at)
        })
    }

    fn children(&self, container: &Range<usize>) -> Rc<[Child]> {
        let parse = || {
            let mut parser = serde_json::Deserializer::from_str(&self.text[container.clone()]);
            let child = |(key, value): (Option<_>, _)| Child {
                key: key.map(|key| self.range_of(key)),
                value: self.range_of(value),
            };
            parser.deserialize_any(Children).unwrap_or_default().into_iter().map(child).collect()
        };
        self.children.borrow_mut().entry(container.clone()).or_insert_with(parse).clone()
    }

    fn matches(&self, container: &Range<usize>, step: &PathStep) -> Vec<Child> {
        let children = self.children(container);
        let element = |index: Option<usize>| {
            index
                .and_then(|index| children.get(index))
                .filter(|it| it.key.is_none())
                .cloned()
                .into_iter()
                .collect()
        };
        let select = |keep: &dyn Fn(&Child) -> bool| {
            children.iter().filter(|it| keep(it)).cloned().collect()
        };
        match step {
            PathStep::Name(name) => {
                select(&|child| child.key.as_ref().is_some_and(|key| self.spells(key, name)))
            }
            PathStep::Index(index) => element(Some(*index as usize)),
            PathStep::FromEnd(index) => element(children.len().checked_sub(*index as usize)),
            PathStep::Any | PathStep::Chosen => children.to_vec(),
            PathStep::Filter(filter) => select(&|child| self.passes(&child.value, filter)),
            PathStep::Descendant(name) => {
                let keys = self
                    .tokens(container)
                    .filter(|token| self.is_key(token) && self.spells(token, name));
                keys.filter_map(|key| self.value_after(key)).collect()
            }
        }
    }

    fn value_after(&self, key: Range<usize>) -> Option<Child> {
        let (_, rest) = self.text[key.end..].split_once(':')?;
        let value = serde_json::Deserializer::from_str(rest).into_iter().next()?.ok()?;
        Some(Child { key: Some(key), value: self.range_of(value) })
    }

    fn spells(&self, string: &Range<usize>, text: &str) -> bool {
        match self.source(string.clone()) {
            [b'"', content @ .., b'"'] if !content.contains(&b'\\') => content == text.as_bytes(),
            source => decode_string(source).as_deref() == Some(text),
        }
    }

    /// Where names and indexes lead from a value.
    pub(super) fn follow_key(
        &self,
        value: &Range<usize>,
        key: &[PathStep],
    ) -> Option<Range<usize>> {
        key.iter()
            .try_fold(value.clone(), |value, step| Some(self.matches(&value, step).pop()?.value))
    }

    /// The elements of a value, if it is an array.
    pub fn elements(&self, value: &Range<usize>) -> Option<Vec<Range<usize>>> {
        let is_array = value.end > self.len() || self.bytes()[value.start] == b'[';
        is_array.then(|| self.children(value).iter().map(|child| child.value.clone()).collect())
    }

    /// Whether a value is a container of the kind that a name or an index enters, and has no such child.
    pub fn lacks(&self, value: &Range<usize>, step: &PathStep) -> bool {
        let fits = match step {
            PathStep::Name(_) => value.end <= self.len() && self.bytes()[value.start] == b'{',
            _ => self.elements(value).is_some(),
        };
        fits && self.matches(value, step).is_empty()
    }

    fn passes(&self, element: &Range<usize>, filter: &Filter) -> bool {
        let follow = |key| self.follow_key(element, key);
        match filter {
            Filter::Has(key) => follow(key).is_some(),
            Filter::Not(inner) => !self.passes(element, inner),
            Filter::All(parts) => parts.iter().all(|part| self.passes(element, part)),
            Filter::Any(parts) => parts.iter().any(|part| self.passes(element, part)),
            Filter::Compare(key, comparison, literal) => accepts(
                *comparison,
                follow(key).and_then(|value| order(self.source(value), literal)),
            ),
        }
    }

    fn bytes(&self) -> &[u8] {
        self.original.as_ref().map_or(self.text.as_bytes(), |original| original)
    }

    fn range_of(&self, value: &RawValue) -> Range<usize> {
        let start = value.get().as_ptr().addr() - self.text.as_ptr().addr();
        start..start + value.get().len()
    }
}

impl Drop for Document<'_> {
    fn drop(&mut self) {
        if let Cow::Owned(text) = &mut self.text {
            text.zeroize();
        }
    }
}

fn only(mut matches: Vec<Child>, step: &PathStep) -> Result<Child> {
    let (count, step) = (matches.len(), quoted(step));
    match (matches.pop(), count) {
        (Some(only), 1) => Ok(only),
        (None, _) => Err(Error::user(
            "no_match",
            format!(
                "nothing in the JSON matches the step {step}. Check its spelling. For JSON inside a string, start a second path, as in `$.payload $.name`"
            ),
        )),
        _ => Err(Error::user(
            "several_matches",
            format!("{count} values match the step {step}. Narrow the selector to one"),
        )),
    }
}

/// Whether two values in this order, or of different types, compare so.
pub(super) fn accepts(comparison: Op, order: Option<Ordering>) -> bool {
    order.map_or(comparison == Op::Ne, |order| comparison.accepts(order))
}

/// How a value compares with a literal of its own type. Numbers compare by their exact value.
pub(super) fn order(source: &[u8], literal: &Literal) -> Option<Ordering> {
    match literal {
        Literal::String(text) => Some(decode_string(source)?.as_str().cmp(text)),
        Literal::Number(number) => {
            Some(str::from_utf8(source).ok()?.parse::<Decimal>().ok()?.cmp(&number.parse().ok()?))
        }
        Literal::Bool(_) | Literal::Null => {
            (source == literal.to_string().as_bytes()).then_some(Ordering::Equal)
        }
    }
}

/// A stray Latin-1 byte in one string should not keep the other values from being proven.
fn with_same_offsets(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map(Cow::Borrowed).unwrap_or_else(|_| {
        bytes
            .utf8_chunks()
            .flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().map(|_| '\u{7f}')))
            .collect()
    })
}

/// Collects the members of an object with their keys, or the elements of an array.
struct Children;

impl<'de> Visitor<'de> for Children {
    type Value = Vec<(Option<&'de RawValue>, &'de RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object or an array")
    }

    fn visit_map<A: MapAccess<'de>>(
        self,
        mut map: A,
    ) -> std::result::Result<Self::Value, A::Error> {
        let members = std::iter::from_fn(|| map.next_entry().transpose());
        members.map(|member| member.map(|(key, value)| (Some(key), value))).collect()
    }

    fn visit_seq<A: SeqAccess<'de>>(
        self,
        mut list: A,
    ) -> std::result::Result<Self::Value, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose())
            .map(|element| Ok((None, element?)))
            .collect()
    }
}
