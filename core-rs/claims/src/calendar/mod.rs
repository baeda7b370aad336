//! Dates and times as sites write them.

mod infer;
pub(crate) mod steps;

use std::{fmt, str::FromStr};

use crate::{
    Date, Decimal, Error, Instant, Notation, Time, Value, ValueType, instant::DAY,
    notation::ReadLimits,
};
pub(crate) use infer::known_spellings;
use steps::{DateField, DateToken};

const MAX_LEN: usize = 48;
const ISO_INSTANT: &str = "YYYY-MM-DDTHH:mm:ssZ";
const ISO_TIME: &str = "HH:mm:ss";

/// Each spelling comes before those that begin it. All spellings of a token read the same values, so that
/// a format tells nothing of a value: not whether its day has two digits, nor whether its month is May.
const TOKENS: [(&str, DateToken); 9] = [
    ("YYYY", DateToken::Year),
    ("MMMM|MMM", DateToken::MonthName),
    ("MM|M", DateToken::Month),
    ("Do", DateToken::Ordinal),
    ("DD|D", DateToken::Day),
    ("dddd|ddd", DateToken::Weekday),
    ("HH:mm:ss.SSS|HH:mm:ss|HH:mm|H:mm:ss|H:mm", DateToken::Clock),
    ("hh:mm:ss A|hh:mm A|h:mm:ss A|h:mm A", DateToken::HalfDayClock),
    (" Z|Z", DateToken::Zone),
];
const LITERALS: &str = " |.|,|/|-|T|at|年|月|日";

/// How a date, an instant or a time of day is written: `epoch`, `epoch-ms`, or a pattern such as
/// `DD.MM.YYYY`, `MMM D, YYYY h:mm A Z` or `HH:mm`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DateFormat {
    spelling: String,
    pub(crate) layout: DateLayout,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum DateLayout {
    /// A JSON number, in quotes or not, with this many decimal places down to nanoseconds.
    Epoch(u8),
    Pattern(Vec<DateToken>),
}

impl DateFormat {
    pub(crate) fn iso_instant() -> Self {
        ISO_INSTANT.parse().expect("the pattern is well-formed")
    }

    pub(crate) fn iso_time() -> Self {
        ISO_TIME.parse().expect("the pattern is well-formed")
    }

    /// What it reads: an instant if it is an epoch or has a zone, else a date if it has one, else a time.
    pub fn value_type(&self) -> ValueType {
        match &self.layout {
            DateLayout::Pattern(tokens) if !tokens.contains(&DateToken::Year) => ValueType::Time,
            DateLayout::Pattern(tokens) if !tokens.contains(&DateToken::Zone) => ValueType::Date,
            _ => ValueType::Instant,
        }
    }

    /// Whether the value is a count of seconds or milliseconds.
    pub fn is_epoch(&self) -> bool {
        matches!(self.layout, DateLayout::Epoch(_))
    }

    pub(crate) fn limits(&self) -> ReadLimits {
        if self.is_epoch() { ReadLimits::NUMBER } else { ReadLimits::WRITTEN_DATE }
    }

    /// The value that is written as `source`.
    pub(crate) fn read(&self, notation: &Notation, source: &[u8]) -> Result<Value, Error> {
        let mismatch = || Error::DateMismatch(self.to_string());
        let DateLayout::Epoch(places) = self.layout else {
            return self.read_text(&notation.decode(source, self.limits())?).ok_or_else(mismatch);
        };
        let count = epoch_count(notation, source).ok_or_else(mismatch)?;
        // This range also keeps milliseconds from being read as seconds.
        match count.units(places.into()) {
            (floor, ceiling) if floor == ceiling && floor.abs() <= i64::MAX.into() => {
                Ok(Value::Instant(Instant(floor)))
            }
            _ => Err(mismatch()),
        }
    }

    /// The value of a pattern's decoded text.
    pub(crate) fn read_text(&self, text: &str) -> Option<Value> {
        let DateLayout::Pattern(tokens) = &self.layout else { return None };
        let (mut rest, mut took_some) = (text.as_bytes(), false);
        let (mut number, mut nanoseconds) = (0, 0);
        for step in steps::of(tokens) {
            if step.is_dependent && !took_some {
                continue;
            }
            let fitting = step.choices.iter().filter(|(choice, _)| {
                let start = rest.get(..choice.len());
                start.is_some_and(|start| start.eq_ignore_ascii_case(choice.as_bytes()))
            });
            let (choice, value) = fitting.max_by_key(|(choice, _)| choice.len())?;
            (rest, took_some) = (&rest[choice.len()..], !choice.is_empty());
            match step.field {
                DateField::Nanoseconds => nanoseconds += value,
                field => number += value * field.weight(),
            }
        }
        if !rest.is_empty() {
            return None;
        }
        let date = || Date::from_number(number.try_into().ok()?);
        Some(match self.value_type() {
            ValueType::Time => Value::Time(Time(nanoseconds)),
            ValueType::Date => Value::Date(date()?),
            _ => {
                Value::Instant(Instant(i128::from(date()?.days()) * DAY + i128::from(nanoseconds)))
            }
        })
    }
}

fn epoch_count(notation: &Notation, source: &[u8]) -> Option<Decimal> {
    if !notation.is_bare_json(source) {
        return notation.decode(source, ReadLimits::NUMBER).ok()?.parse().ok();
    }
    str::from_utf8(source)
        .ok()
        .filter(|text| text.len() <= ReadLimits::JSON_NUMBER_LEN)?
        .parse()
        .ok()
}

fn tokens(mut rest: &str) -> Option<Vec<DateToken>> {
    let mut tokens = Vec::new();
    while !rest.is_empty() {
        let named = TOKENS.iter().flat_map(|(all, token)| all.split('|').map(|it| (it, *token)));
        let mut known = named.chain(LITERALS.split('|').map(|it| (it, DateToken::Literal(it))));
        let (spelling, token) = known.find(|(spelling, _)| rest.starts_with(spelling))?;
        rest = &rest[spelling.len()..];
        tokens.push(token);
    }
    let count = |kinds: &[DateToken]| tokens.iter().filter(|token| kinds.contains(token)).count();
    let clocks = count(&[DateToken::Clock, DateToken::HalfDayClock]);
    let is_time = clocks == 1 && tokens.len() == 1;
    let is_date = count(&[DateToken::Year]) == 1
        && count(&[DateToken::Month, DateToken::MonthName]) == 1
        && count(&[DateToken::Day, DateToken::Ordinal]) == 1
        && count(&[DateToken::Weekday]) <= 1
        && (count(&[DateToken::Zone])..=1).contains(&clocks);
    (is_time || is_date).then_some(tokens)
}

impl FromStr for DateFormat {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        let layout = match text {
            "epoch" => Some(DateLayout::Epoch(9)),
            "epoch-ms" => Some(DateLayout::Epoch(6)),
            _ if text.len() > MAX_LEN => None,
            _ => tokens(text).map(DateLayout::Pattern),
        };
        Ok(Self { layout: layout.ok_or(Error::UnknownDateFormat)?, spelling: text.into() })
    }
}

impl fmt::Display for DateFormat {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.spelling)
    }
}

impl FromStr for Instant {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let is_padded = text.as_bytes().get(10) == Some(&b'T');
        match is_padded.then(|| DateFormat::iso_instant().read_text(text)).flatten() {
            Some(Value::Instant(instant)) if Date::from_days(instant.days()).is_some() => {
                Ok(instant)
            }
            _ => Err(Error::Syntax("an instant has a zone, as in \"2026-03-04T09:15:00Z\"")),
        }
    }
}

impl FromStr for Time {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let is_padded = text.as_bytes().get(2) == Some(&b':');
        match is_padded.then(|| DateFormat::iso_time().read_text(text)).flatten() {
            Some(Value::Time(time)) => Ok(time),
            _ => Err(Error::Syntax("a time of day is written \"09:15\" or \"21:15:30\"")),
        }
    }
}
