//! Compares a JSON body that has hidden values with the one that a template expects.
//!
//! An ordinary parser will not do: it would pick one of two equal keys, and round long numbers, where the
//! site's parser may do otherwise.

use std::collections::BTreeSet;

use jurat_claims::selectors::{JsonPath, PathStep};
use serde_json::{Map, Value};

use crate::sets::set_of;

/// Stands for a hidden value in a body's text. JSON itself cannot hold it.
pub(super) const HIDDEN: char = '\0';
const MAX_DEPTH: usize = 32;
/// Two numbers of this many digits are equal if they are equal as doubles.
const MAX_DIGITS: usize = 15;

/// Whether `text` is `expected`, but for spacing, key order, and a string or number at each of the `free` paths.
pub(super) fn matches(expected: &Value, free: &BTreeSet<&JsonPath>, text: &str) -> bool {
    read(text, free)
        .is_some_and(|(found, blanked)| set_of(blanked.iter()) == *free && equal(expected, &found))
}

/// The body with `null` for each hidden value, and the paths of those values.
pub(super) fn parse(text: &str) -> Option<(Value, Vec<JsonPath>)> {
    read(text, &BTreeSet::new())
}

/// Whether a template's body can be compared exactly.
pub(super) fn is_exact(json: &Value) -> bool {
    fn within(json: &Value, depth: usize) -> bool {
        depth <= MAX_DEPTH
            && match json {
                Value::Number(number) => number.as_f64().is_some_and(|number| number.abs() < 1e15),
                Value::Array(items) => items.iter().all(|item| within(item, depth + 1)),
                Value::Object(members) => members.values().all(|item| within(item, depth + 1)),
                _ => true,
            }
    }
    within(json, 0)
}

fn equal(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| equal(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| equal(a, b)))
        }
        _ => a == b,
    }
}

fn read(text: &str, free: &BTreeSet<&JsonPath>) -> Option<(Value, Vec<JsonPath>)> {
    let mut reader = Reader { rest: text, free, path: JsonPath::default(), blanked: Vec::new() };
    let value = reader.value()?;
    reader.skip_blanks();
    reader.rest.is_empty().then_some((value, reader.blanked))
}

struct Reader<'a> {
    rest: &'a str,
    free: &'a BTreeSet<&'a JsonPath>,
    path: JsonPath,
    /// Where a string or number was read as `null`, because it is hidden or its path is free.
    blanked: Vec<JsonPath>,
}

impl<'a> Reader<'a> {
    fn skip_blanks(&mut self) {
        self.rest = self.rest.trim_start_matches([' ', '\t', '\r', '\n']);
    }

    fn eat(&mut self, token: &str) -> bool {
        self.skip_blanks();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn value(&mut self) -> Option<Value> {
        if self.path.0.len() > MAX_DEPTH {
            return None;
        }
        if self.eat("{") {
            let mut members = Map::new();
            while !self.eat("}") {
                (members.is_empty() || self.eat(",")).then_some(())?;
                let key: String = serde_json::from_str(self.scalar()?).ok()?;
                (self.eat(":") && !members.contains_key(&key)).then_some(())?;
                let value = self.child(PathStep::Name(key.clone()))?;
                members.insert(key, value);
            }
            return Some(members.into());
        }
        if self.eat("[") {
            let mut items = Vec::new();
            while !self.eat("]") {
                (items.is_empty() || self.eat(",")).then_some(())?;
                items.push(self.child(PathStep::Index(items.len().try_into().ok()?))?);
            }
            return Some(items.into());
        }
        self.leaf()
    }

    fn child(&mut self, step: PathStep) -> Option<Value> {
        self.path.0.push(step);
        let value = self.value();
        self.path.0.pop();
        value
    }

    fn leaf(&mut self) -> Option<Value> {
        let source = self.scalar()?;
        // A digit fits both inside a string and inside a number, but not after a backslash.
        let value: Value = serde_json::from_str(&source.replace(HIDDEN, "1")).ok()?;
        let is_free = self.free.contains(&self.path) && (value.is_string() || value.is_number());
        if is_free || source.contains(HIDDEN) {
            self.blanked.push(self.path.clone());
            return Some(Value::Null);
        }
        let digits = source.bytes().filter(u8::is_ascii_digit).count();
        let is_rounded = value.is_number() && (digits > MAX_DIGITS || source.contains(['e', 'E']));
        (!is_rounded).then_some(value)
    }

    /// The source of one string, number or literal.
    fn scalar(&mut self) -> Option<&'a str> {
        self.skip_blanks();
        let end = if self.rest.starts_with('"') {
            let mut escaped = false;
            let closes = |&byte: &u8| {
                let closes = byte == b'"' && !escaped;
                escaped = byte == b'\\' && !escaped;
                closes
            };
            self.rest.as_bytes()[1..].iter().position(closes)? + 2
        } else {
            let is_part =
                |c: char| c.is_ascii_alphanumeric() || matches!(c, '+' | '-' | '.' | HIDDEN);
            self.rest.find(|c| !is_part(c)).unwrap_or(self.rest.len())
        };
        let source;
        (source, self.rest) = self.rest.split_at(end);
        Some(source)
    }
}
