//! What a sentence says of a value.

use jurat_claims::{Date, NumberFormat};
use serde_json::Value;

use super::span::Line;
use crate::{Claim, Field};

/// The most members of an `in` list that a sentence names.
const MAX_LISTED: usize = 12;

/// A proof speaks of the past, and a request for one of the present.
#[derive(Clone, Copy)]
pub(super) enum Tense {
    Past,
    Present,
}

impl Tense {
    fn pick(self, past: &'static str, present: &'static str) -> &'static str {
        if let Self::Past = self { past } else { present }
    }
}

/// The words between "is" and the bound, with a blank after them. `kind` is the claim's type.
pub(super) fn comparison(op: &str, kind: Option<&str>) -> &'static str {
    match (kind.unwrap_or_default(), op) {
        (_, "==") => "",
        (_, "!=") => "not ",
        (_, "in") => "one of ",
        ("instant" | "time", "<=") => "at or before ",
        ("instant" | "time", ">=") => "at or after ",
        ("date", "<=") => "on or before ",
        ("date", ">=") => "on or after ",
        ("date" | "instant" | "time", "<") => "before ",
        ("date" | "instant" | "time", ">") => "after ",
        (_, "<") => "less than ",
        (_, "<=") => "at most ",
        (_, ">") => "more than ",
        (_, ">=") => "at least ",
        _ => "in an unknown relation to ",
    }
}

pub(super) fn of_field(line: &mut Line, field: &Field, tense: Tense) {
    line.say(tense.pick(" was ", " is "));
    match field.kind.as_str() {
        Field::ABSENT => drop(line.say("absent")),
        "bytes" => drop(line.say("binary data")),
        _ if field.value.is_empty() => drop(line.say("empty")),
        kind => operand(line, kind, &field.value, &field.format, false),
    }
}

pub(super) fn of_claim(line: &mut Line, claim: &Claim, tense: Tense) {
    match claim.op.as_str() {
        "startswith" => line.say(tense.pick(" started with ", " starts with ")),
        "endswith" => line.say(tense.pick(" ended with ", " ends with ")),
        "contains" => line.say(tense.pick(" contained ", " contains ")),
        op => line.say(tense.pick(" was ", " is ")).say(comparison(op, Some(&claim.kind))),
    };
    let all = claim.value.as_array().map_or(std::slice::from_ref(&claim.value), Vec::as_slice);
    for (index, text) in all.iter().filter_map(Value::as_str).take(MAX_LISTED).enumerate() {
        operand(
            line.say(if index == 0 { "" } else { ", " }),
            &claim.kind,
            text,
            &claim.format,
            true,
        );
    }
    if all.len() > MAX_LISTED {
        line.say(&format!(" or {} others", all.len() - MAX_LISTED));
    }
}

/// A shown number may be an id or a year, so only a bound or an amount has its digits grouped.
fn operand(line: &mut Line, kind: &str, text: &str, format: &Option<String>, is_bound: bool) {
    let spelled = match kind {
        "number" if is_bound || format.is_some() => amount(text, format.as_deref()),
        "date" => text.parse::<Date>().ok().map(Date::in_words),
        _ => None,
    };
    match spelled {
        Some(spelled) => line.value(&spelled),
        None if kind == "string" => line.quote(text),
        None => line.plain(text),
    };
}

/// A plain decimal with its digits grouped as in English, and the currency or unit of its format.
fn amount(number: &str, format: Option<&str>) -> Option<String> {
    let format = format.and_then(|format| format.parse::<NumberFormat>().ok());
    let (prefix, suffix) = format.as_ref().map_or(("", ""), NumberFormat::units);
    let unsigned = number.strip_prefix('-').unwrap_or(number);
    let (whole, fraction) = unsigned.split_at(unsigned.find('.').unwrap_or(unsigned.len()));
    if number.len() > 48 || !unsigned.bytes().all(|b| b.is_ascii_digit() || b == b'.') {
        return None;
    }
    let mut spelled = String::from(&number[..number.len() - unsigned.len()]) + prefix;
    if prefix.ends_with(|c: char| c.is_ascii_alphabetic() || c == '.') {
        spelled.push(' ');
    }
    let is_grouped = whole.len() > 4 || format.is_some();
    for (index, digit) in whole.chars().enumerate() {
        if is_grouped && index > 0 && (whole.len() - index) % 3 == 0 {
            spelled.push(',');
        }
        spelled.push(digit);
    }
    Some(spelled + fraction + if suffix.is_empty() { "" } else { " " } + suffix)
}
