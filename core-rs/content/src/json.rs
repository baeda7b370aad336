//! Finds where a JSON path leads in a document that is fully known.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use jurat_selectors::{Literal, Step};
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

use crate::{Error, Result, at_most, quoted};

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
/// What sites put before JSON so that it cannot be run as a script. Longer spellings come first.
const GUARDS: [&str; 6] = [")]}',", ")]}'", "while(1);", "while (1);", "for(;;);", "for (;;);"];

/// The length of the byte-order mark and the guard that `text` starts with.
pub fn prefix_len(text: &[u8]) -> usize {
    let rest = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
    let guard = GUARDS.iter().find(|guard| rest.starts_with(guard.as_bytes()));
    text.len() - rest.len() + guard.map_or(0, |guard| guard.len())
}

/// Where one step of a path lands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hop {
    /// Absent for an element of an array.
    pub key: Option<Key>,
    /// Where the value starts.
    pub value: usize,
}

/// Where a member's key lies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Key {
    /// With its quotes.
    pub range: Range<usize>,
    /// The colon after it.
    pub colon: usize,
}

/// The way from a document's root to one value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trail {
    /// Where the document starts.
    pub start: usize,
    /// The length of its byte-order mark and guard.
    pub prefix: usize,
    /// Where the root value starts.
    pub root: usize,
    /// One for each step. The hops of a filter's key follow that of the element.
    #[serde(deserialize_with = "at_most::<2048, _, _>")]
    pub hops: Vec<Hop>,
    /// For each filter, the length of the value that it compares.
    #[serde(deserialize_with = "at_most::<64, _, _>")]
    pub compared: Vec<usize>,
}

/// A well-formed document. All offsets count from the start of the text that holds it.
pub struct Document<'a> {
    text: Cow<'a, str>,
    start: usize,
    prefix: usize,
    root: Range<usize>,
}

impl<'a> Document<'a> {
    /// Parses `range` of `text`.
    pub fn parse(text: &'a [u8], range: Range<usize>) -> Result<Self> {
        let bytes = &text[range.clone()];
        let mut document = Self {
            text: with_same_offsets(bytes),
            start: range.start,
            prefix: prefix_len(bytes),
            root: 0..0,
        };
        let root: &RawValue = serde_json::from_str(&document.text[document.prefix..]).map_err(|error| {
            let (line, column) = (error.line(), error.column());
            Error::site("not_json", format!("the content is not JSON (line {line}, column {column}). For a page, use a css: or text: selector"))
        })?;
        document.root = document.range_of(root);
        Ok(document)
    }

    /// The trail to the one value at `path`, and where that value lies.
    pub fn locate(&self, path: &[Step]) -> Result<(Trail, Range<usize>)> {
        let mut trail = Trail {
            start: self.start,
            prefix: self.prefix,
            root: self.root.start,
            ..Trail::default()
        };
        let value = self.follow(self.root.clone(), path, &mut trail)?;
        Ok((trail, value))
    }

    /// The contents of every string, and every number, that is a value and not a key. In order.
    pub fn scalars(&self) -> Vec<Range<usize>> {
        let scalar = |token: Range<usize>| match self.source(token.clone()).as_bytes()[0] {
            b'"' if self.text[token.end - self.start..].trim_start().starts_with(':') => None,
            b'"' => Some(token.start + 1..token.end - 1),
            b'-' | b'0'..=b'9' => Some(token),
            _ => None,
        };
        self.tokens().filter_map(scalar).collect()
    }

    /// The most containers that are open at once before `end`.
    pub fn depth_before(&self, end: usize) -> usize {
        let tokens = self.tokens().take_while(|token| token.start < end);
        let depths = tokens.scan(0, |depth, token| {
            match self.source(token) {
                "[" | "{" => *depth += 1,
                "]" | "}" => *depth -= 1,
                _ => {}
            }
            Some(*depth)
        });
        depths.max().unwrap_or(0)
    }

    /// Each string, each number, and each other byte of the root value.
    fn tokens(&self) -> impl Iterator<Item = Range<usize>> {
        let bytes = self.source(self.root.clone()).as_bytes();
        let mut at = 0;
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
            Some(self.root.start + from..self.root.start + at)
        })
    }

    fn follow(
        &self,
        mut value: Range<usize>,
        path: &[Step],
        trail: &mut Trail,
    ) -> Result<Range<usize>> {
        for step in path {
            let mut matches = self.matches(value, step);
            let (count, step) = (matches.len(), quoted(step));
            let (found, part) = match (matches.pop(), count) {
                (Some(only), 1) => only,
                (None, _) => {
                    return Err(Error::user(
                        "no_match",
                        format!("nothing in the JSON matches the step {step}. Check its spelling"),
                    ));
                }
                _ => {
                    return Err(Error::user(
                        "several_matches",
                        format!("{count} values match the step {step}. Narrow the selector to one"),
                    ));
                }
            };
            trail.hops.extend(part.hops);
            trail.compared.extend(part.compared);
            value = found;
        }
        Ok(value)
    }

    fn matches(&self, container: Range<usize>, step: &Step) -> Vec<(Range<usize>, Trail)> {
        let source = self.source(container);
        let hop = |key, value: &RawValue| {
            let value = self.range_of(value);
            (
                value.clone(),
                Trail { hops: vec![Hop { key, value: value.start }], ..Trail::default() },
            )
        };
        let elements =
            || serde_json::from_str::<Vec<&RawValue>>(source).unwrap_or_default().into_iter();
        match step {
            Step::Name(name) => {
                let members = serde_json::Deserializer::from_str(source)
                    .deserialize_map(Named(name))
                    .unwrap_or_default();
                let member = |(key, value)| {
                    let range = self.range_of(key);
                    let blanks = self.text[range.end - self.start..].find(':').unwrap_or(0);
                    hop(Some(Key { colon: range.end + blanks, range }), value)
                };
                members.into_iter().map(member).collect()
            }
            Step::Index(index) => elements()
                .nth(*index as usize)
                .map(|element| hop(None, element))
                .into_iter()
                .collect(),
            Step::Filter { key, value } => {
                let passing = |element| {
                    let (element, mut trail) = hop(None, element);
                    let compared = self.follow(element.clone(), key, &mut trail).ok()?;
                    trail.compared.push(compared.len());
                    equals(self.source(compared).as_bytes(), value).then_some((element, trail))
                };
                elements().filter_map(passing).collect()
            }
        }
    }

    fn source(&self, range: Range<usize>) -> &str {
        &self.text[range.start - self.start..range.end - self.start]
    }

    fn range_of(&self, value: &RawValue) -> Range<usize> {
        let start = self.start + (value.get().as_ptr().addr() - self.text.as_ptr().addr());
        start..start + value.get().len()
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

/// Collects the members of an object that have one name.
struct Named<'n>(&'n str);

impl<'de> Visitor<'de> for Named<'_> {
    type Value = Vec<(&'de RawValue, &'de RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(
        self,
        mut map: A,
    ) -> std::result::Result<Self::Value, A::Error> {
        let mut members = Vec::new();
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            if decode_string(key.get().as_bytes()).as_deref() == Some(self.0) {
                members.push((key, value));
            }
        }
        Ok(members)
    }
}

/// The text of `source`, if it is exactly one JSON string.
pub fn decode_string(source: &[u8]) -> Option<String> {
    serde_json::from_slice(source).ok().filter(|_| source.trim_ascii().len() == source.len())
}

/// The name of the type of `source`, if it is exactly one JSON value in UTF-8.
pub fn type_of(source: &[u8]) -> Option<&'static str> {
    let value: &RawValue = serde_json::from_str(str::from_utf8(source).ok()?).ok()?;
    let name = match source.first()? {
        b'"' => "string",
        b'{' => "object",
        b'[' => "array",
        b't' | b'f' => "boolean",
        b'n' => "null",
        _ => "number",
    };
    (value.get().len() == source.len()).then_some(name)
}

/// Whether `source` is exactly one JSON value, equal to `literal`. Numbers compare by their exact value.
pub fn equals(source: &[u8], literal: &Literal) -> bool {
    match literal {
        Literal::String(text) => decode_string(source).as_ref() == Some(text),
        Literal::Number(number) => {
            let value = str::from_utf8(source)
                .ok()
                .filter(|_| type_of(source) == Some("number"))
                .and_then(exact_value);
            value.is_some() && value == exact_value(number)
        }
        Literal::Bool(_) | Literal::Null => source == literal.to_string().as_bytes(),
    }
}

/// The sign, the digits without zeros at either end, and the power of ten of the last digit.
fn exact_value(number: &str) -> Option<(bool, String, i64)> {
    let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole.trim_start_matches('-'), fraction].concat();
    let significant = digits.trim_matches('0');
    if significant.is_empty() {
        return Some((false, String::new(), 0));
    }
    let zeros = digits.len() - digits.trim_end_matches('0').len();
    let power = i64::from(exponent.parse::<i32>().ok()?) + zeros as i64 - fraction.len() as i64;
    Some((number.starts_with('-'), significant.into(), power))
}
