//! Dates and times as sites write them.

mod infer;
pub(crate) mod steps;

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{
    Carrier, Date, Decimal, Error, Instant, Time, Value, ValueType, carrier::Reach, time::DAY,
};
pub(crate) use infer::known_spellings;
use steps::{Field, Token};

const MAX_LEN: usize = 48;
const ISO_INSTANT: &str = "YYYY-MM-DDTHH:mm:ssZ";
const ISO_TIME: &str = "HH:mm:ss";

/// Each spelling comes before those that begin it. All spellings of a token read the same values, so that
/// a format tells nothing of a value: not whether its day has two digits, nor whether its month is May.
const TOKENS: [(&str, Token); 9] = [
    ("YYYY", Token::Year),
    ("MMMM|MMM", Token::MonthName),
    ("MM|M", Token::Month),
    ("Do", Token::Ordinal),
    ("DD|D", Token::Day),
    ("dddd|ddd", Token::Weekday),
    ("HH:mm:ss.SSS|HH:mm:ss|HH:mm|H:mm:ss|H:mm", Token::Clock),
    ("hh:mm:ss A|hh:mm A|h:mm:ss A|h:mm A", Token::HalfDayClock),
    (" Z|Z", Token::Zone),
];
const LITERALS: &str = " |.|,|/|-|T|at|年|月|日";

/// How a date, an instant or a time of day is written: `epoch`, `epoch-ms`, or a pattern such as
/// `DD.MM.YYYY`, `MMM D, YYYY h:mm A Z` or `HH:mm`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct DateFormat {
    spelling: String,
    pub(crate) layout: Layout,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Layout {
    /// A JSON number, in quotes or not, with this many decimal places down to nanoseconds.
    Epoch(u8),
    Pattern(Vec<Token>),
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
            Layout::Pattern(tokens) if !tokens.contains(&Token::Year) => ValueType::Time,
            Layout::Pattern(tokens) if !tokens.contains(&Token::Zone) => ValueType::Date,
            _ => ValueType::Instant,
        }
    }

    /// Whether the value is a count of seconds or milliseconds.
    pub fn is_epoch(&self) -> bool {
        matches!(self.layout, Layout::Epoch(_))
    }

    pub(crate) fn reach(&self) -> Reach {
        if self.is_epoch() { Reach::NUMBER } else { Reach::WRITTEN_DATE }
    }

    /// The value that is written as `source`.
    pub(crate) fn read(&self, carrier: &Carrier, source: &[u8]) -> Result<Value, Error> {
        let mismatch = || Error::DateMismatch(self.to_string());
        let Layout::Epoch(places) = self.layout else {
            return self.read_text(&carrier.decode(source, self.reach())?).ok_or_else(mismatch);
        };
        let count = epoch_count(carrier, source).ok_or_else(mismatch)?;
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
        let Layout::Pattern(tokens) = &self.layout else { return None };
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
                Field::Nanoseconds => nanoseconds += value,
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

fn epoch_count(carrier: &Carrier, source: &[u8]) -> Option<Decimal> {
    if !carrier.is_bare_json(source) {
        return carrier.decode(source, Reach::NUMBER).ok()?.parse().ok();
    }
    str::from_utf8(source).ok().filter(|text| text.len() <= Reach::JSON_NUMBER_LEN)?.parse().ok()
}

fn tokens(mut rest: &str) -> Option<Vec<Token>> {
    let mut tokens = Vec::new();
    while !rest.is_empty() {
        let named = TOKENS.iter().flat_map(|(all, token)| all.split('|').map(|it| (it, *token)));
        let mut known = named.chain(LITERALS.split('|').map(|it| (it, Token::Literal(it))));
        let (spelling, token) = known.find(|(spelling, _)| rest.starts_with(spelling))?;
        rest = &rest[spelling.len()..];
        tokens.push(token);
    }
    let count = |kinds: &[Token]| tokens.iter().filter(|token| kinds.contains(token)).count();
    let clocks = count(&[Token::Clock, Token::HalfDayClock]);
    let is_time = clocks == 1 && tokens.len() == 1;
    let is_date = count(&[Token::Year]) == 1
        && count(&[Token::Month, Token::MonthName]) == 1
        && count(&[Token::Day, Token::Ordinal]) == 1
        && count(&[Token::Weekday]) <= 1
        && (count(&[Token::Zone])..=1).contains(&clocks);
    (is_time || is_date).then_some(tokens)
}

impl FromStr for DateFormat {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        let layout = match text {
            "epoch" => Some(Layout::Epoch(9)),
            "epoch-ms" => Some(Layout::Epoch(6)),
            _ if text.len() > MAX_LEN => None,
            _ => tokens(text).map(Layout::Pattern),
        };
        Ok(Self { layout: layout.ok_or(Error::UnknownDateFormat)?, spelling: text.into() })
    }
}

impl fmt::Display for DateFormat {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.spelling)
    }
}

impl TryFrom<String> for DateFormat {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

impl From<DateFormat> for String {
    fn from(format: DateFormat) -> Self {
        format.spelling
    }
}
