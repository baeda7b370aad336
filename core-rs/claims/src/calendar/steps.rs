//! A date's pattern as a row of choices between literals, which the clear reader and the circuit both follow.

use std::ops::RangeInclusive;

use crate::{
    SPACES,
    instant::{HOUR, MINUTE, SECOND},
};

const MONTHS: &str =
    "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";

/// A part of a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum DateToken {
    Year,
    Month,
    MonthName,
    Day,
    /// A day with `st`, `nd`, `rd` or `th`.
    Ordinal,
    /// It is read, and not held against the date.
    Weekday,
    /// Hours and minutes. Seconds and their fraction may follow.
    Clock,
    /// The same from 1 to 12, with AM or PM.
    HalfDayClock,
    Zone,
    Literal(&'static str),
}

/// What a step's value counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum DateField {
    Century,
    /// Within its century.
    Year,
    Month,
    Day,
    /// They add up to the time since the day's midnight, which is UTC's if there is a zone.
    Nanoseconds,
}

impl DateField {
    /// Its place in the integer YYYYMMDD.
    pub fn weight(self) -> i64 {
        match self {
            Self::Century => 1_000_000,
            Self::Year => 10_000,
            Self::Month => 100,
            Self::Day => 1,
            Self::Nanoseconds => 0,
        }
    }
}

/// Takes the longest choice that the text goes on with, in either case of ASCII, and fails if there is none.
pub(crate) struct DateStep {
    pub field: DateField,
    /// In lower case, and all different.
    pub choices: Vec<(String, i64)>,
    /// It is skipped unless the step before took some text. Its choices include the empty one.
    pub is_dependent: bool,
}

impl DateStep {
    fn new(field: DateField, choices: impl IntoIterator<Item = (String, i64)>) -> Self {
        let mut choices: Vec<_> = choices.into_iter().collect();
        choices.sort();
        choices.dedup();
        Self { field, choices, is_dependent: false }
    }

    /// Text with no value.
    fn any_of(choices: impl IntoIterator<Item = impl ToString>) -> Self {
        Self::new(DateField::Nanoseconds, choices.into_iter().map(|choice| (choice.to_string(), 0)))
    }

    fn optional(mut self) -> Self {
        self.choices.push((String::new(), 0));
        self
    }
}

/// The steps that read a pattern.
pub(crate) fn of(tokens: &[DateToken]) -> impl Iterator<Item = DateStep> {
    tokens.iter().enumerate().flat_map(|(at, &token)| {
        let (previous, next) = (at.checked_sub(1).map(|at| &tokens[at]), tokens.get(at + 1));
        // Digits that touch other digits must keep their leading zero.
        let is_padded = [previous, next].into_iter().flatten().any(|token| {
            !matches!(
                token,
                DateToken::Literal(_) | DateToken::MonthName | DateToken::Weekday | DateToken::Zone
            )
        });
        of_token(token, is_padded, next != Some(&DateToken::Literal(".")))
    })
}

fn of_token(token: DateToken, is_padded: bool, takes_dot: bool) -> Vec<DateStep> {
    let number = |field, range| DateStep::new(field, numbers(range, is_padded));
    match token {
        DateToken::Year => [DateField::Century, DateField::Year]
            .map(|it| DateStep::new(it, numbers(0..=99, true)))
            .into(),
        DateToken::Month => vec![number(DateField::Month, 1..=12)],
        DateToken::MonthName => vec![DateStep::new(DateField::Month, names(MONTHS, takes_dot))],
        DateToken::Day => vec![number(DateField::Day, 1..=31)],
        DateToken::Ordinal => {
            vec![number(DateField::Day, 1..=31), DateStep::any_of(["st", "nd", "rd", "th"])]
        }
        DateToken::Weekday => {
            vec![DateStep::any_of(names(WEEKDAYS, takes_dot).map(|(name, _)| name))]
        }
        DateToken::Clock => clock(numbers(0..=23, is_padded)),
        DateToken::HalfDayClock => {
            let mut steps = clock(numbers(1..=12, is_padded).map(|(text, hour)| (text, hour % 12)));
            let halves = [("am", 0), ("a.m.", 0), ("pm", 12 * HOUR), ("p.m.", 12 * HOUR)];
            steps.push(DateStep::any_of(SPACES).optional());
            steps.push(DateStep::new(
                DateField::Nanoseconds,
                halves.map(|(text, value)| (text.into(), value)),
            ));
            steps
        }
        DateToken::Zone => {
            vec![
                DateStep::any_of(SPACES).optional(),
                DateStep::new(DateField::Nanoseconds, zones()),
            ]
        }
        DateToken::Literal(" ") => vec![DateStep::any_of(SPACES)],
        DateToken::Literal("T") => vec![DateStep::any_of(["t", " "])],
        DateToken::Literal(text) => vec![DateStep::any_of([text])],
    }
}

fn numbers(range: RangeInclusive<i64>, is_padded: bool) -> impl Iterator<Item = (String, i64)> {
    let widths = if is_padded { 2..=2 } else { 1..=2 };
    range
        .flat_map(move |value| widths.clone().map(move |width| (format!("{value:0width$}"), value)))
}

/// Each name in full and cut short, with its place from 1.
fn names(all: &'static str, takes_dot: bool) -> impl Iterator<Item = (String, i64)> {
    all.split(' ').zip(1..).flat_map(move |(name, place)| {
        let short = [&name[..3], if name == "september" { "sept" } else { &name[..3] }];
        let dotted = short.map(|short| format!("{short}{}", if takes_dot { "." } else { "" }));
        let plain = short.into_iter().chain([name]).map(String::from);
        plain.chain(dotted).map(move |name| (name, place))
    })
}

fn clock(hours: impl Iterator<Item = (String, i64)>) -> Vec<DateStep> {
    let sixtieths = |unit: i64| {
        DateStep::new(
            DateField::Nanoseconds,
            (0..60).map(|count| (format!(":{count:02}"), count * unit)),
        )
    };
    let hours =
        DateStep::new(DateField::Nanoseconds, hours.map(|(text, hour)| (text, hour * HOUR)));
    let fraction = (0..9).rev().map(|power| {
        let (point, unit) = (if power == 8 { "." } else { "" }, 10i64.pow(power));
        let digits = (0..10).map(|digit| (format!("{point}{digit}"), digit * unit));
        DateStep { is_dependent: true, ..DateStep::new(DateField::Nanoseconds, digits).optional() }
    });
    [hours, sixtieths(MINUTE), sixtieths(SECOND).optional()].into_iter().chain(fraction).collect()
}

/// Each zone, with what must be added to its time to get UTC's.
fn zones() -> Vec<(String, i64)> {
    let mut zones = Vec::from(["z", "utc", "gmt"].map(|name| (name.into(), 0)));
    for (sign, direction) in [('+', -1), ('-', 1)] {
        for hours in 0..=14 {
            zones.push((format!("{sign}{hours:02}"), direction * hours * HOUR));
            for minutes in [0, 30, 45] {
                let offset = direction * (hours * HOUR + minutes * MINUTE);
                zones.extend(
                    [":", ""].map(|it| (format!("{sign}{hours:02}{it}{minutes:02}"), offset)),
                );
            }
        }
    }
    zones
}
