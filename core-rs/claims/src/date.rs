//! Calendar dates.

use std::{fmt, str::FromStr};

use crate::{Error, decimal::all_digits};

const NOT_A_DATE: Error = Error::WrongType("a date of the form YYYY-MM-DD");
/// What may follow the hours and minutes: seconds, their fraction and a zone.
pub(crate) const TIME_TAIL: &[u8] = b"0123456789:.+-Z";

/// A day of the Gregorian calendar, written `YYYY-MM-DD`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Date(u32);

impl Date {
    /// From the integer YYYYMMDD, if there is such a day.
    pub(crate) fn from_number(number: u32) -> Option<Self> {
        let (year, month, day) = (number / 10_000, number / 100 % 100, number % 100);
        let leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        let days = match month {
            1 | 3 | 5 | 7 | 8 | 10 | 12 => 31,
            4 | 6 | 9 | 11 => 30,
            2 => 28 + u32::from(leap),
            _ => 0,
        };
        (year <= 9999 && (1..=days).contains(&day)).then_some(Self(number))
    }

    /// The integer YYYYMMDD.
    pub(crate) fn number(self) -> u32 {
        self.0
    }

    /// The days since 1970-01-01.
    pub(crate) fn days(self) -> i64 {
        let [year, month, day] = [self.0 / 10_000, self.0 / 100 % 100, self.0 % 100].map(i64::from);
        // A year that starts in March ends with its leap day.
        let (year, month) = if month < 3 { (year - 1, month + 9) } else { (year, month - 3) };
        let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
        365 * year + leap_days + (153 * month + 2) / 5 + day - 719_469
    }

    /// The day that is so many after 1970-01-01, if its year has four digits.
    pub(crate) fn from_days(days: i64) -> Option<Self> {
        let near =
            u32::try_from((days + 719_528) * 400 / 146_097).ok().filter(|year| *year <= 10_000)?;
        let numbers = (near.saturating_sub(1)..=near + 1)
            .flat_map(|year| (101..=1231).map(move |day| year * 10_000 + day));
        numbers.filter_map(Self::from_number).find(|date| date.days() == days)
    }

    /// The date as written. A time may follow; it and its zone are ignored.
    pub(crate) fn ignoring_time(text: &str) -> Result<Self, Error> {
        let (date, time) = text.split_at_checked(10).ok_or(NOT_A_DATE)?;
        match time.as_bytes() {
            [] => date.parse(),
            [b'T' | b' ', b'0'..=b'2', b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9', tail @ ..]
                if tail.iter().all(|byte| TIME_TAIL.contains(byte)) =>
            {
                date.parse()
            }
            _ => Err(NOT_A_DATE),
        }
    }
}

impl FromStr for Date {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let digits = text.replace('-', "");
        let dashed = matches!(text.as_bytes(), [_, _, _, _, b'-', _, _, b'-', _, _]);
        if !dashed || digits.len() != 8 || !all_digits(&digits) {
            return Err(NOT_A_DATE);
        }
        digits.parse().ok().and_then(Self::from_number).ok_or(NOT_A_DATE)
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:04}-{:02}-{:02}", self.0 / 10_000, self.0 / 100 % 100, self.0 % 100)
    }
}
