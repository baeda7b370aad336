//! Calendar dates.

use std::{fmt, str::FromStr};

use crate::{Error, decimal::all_digits};

const NOT_A_DATE: Error = Error::WrongType("a date of the form YYYY-MM-DD");
/// What may follow the hours and minutes: seconds, their fraction and a zone.
pub(crate) const TIME_TAIL: &[u8] = b"0123456789:.+-Z";

/// The Julian day number of 1970-01-01.
const UNIX_EPOCH: i64 = time::UtcDateTime::UNIX_EPOCH.to_julian_day() as i64;

/// A day of the Gregorian calendar in the years 0 to 9999, written `YYYY-MM-DD`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Date(time::Date);

impl Date {
    /// From the integer YYYYMMDD, if there is such a day.
    pub(crate) fn from_number(number: u32) -> Option<Self> {
        let (year, month, day) = (number / 10_000, number / 100 % 100, number % 100);
        let month = (month as u8).try_into().ok().filter(|_| year <= 9999)?;
        time::Date::from_calendar_date(year as i32, month, day as u8).ok().map(Self)
    }

    /// The integer YYYYMMDD.
    pub(crate) fn number(self) -> u32 {
        let (year, month, day) = self.0.to_calendar_date();
        year as u32 * 10_000 + month as u32 * 100 + u32::from(day)
    }

    /// The days since 1970-01-01.
    pub(crate) fn days(self) -> i64 {
        i64::from(self.0.to_julian_day()) - UNIX_EPOCH
    }

    /// The day that is so many after 1970-01-01, if its year has four digits.
    pub fn from_days(days: i64) -> Option<Self> {
        let date = time::Date::from_julian_day((days + UNIX_EPOCH).try_into().ok()?).ok()?;
        (0..=9999).contains(&date.year()).then_some(Self(date))
    }

    /// The same day, some months later. A day that this month lacks becomes its last.
    pub fn add_months(self, months: i32) -> Option<Self> {
        let months = u32::try_from(self.0.year() * 12 + self.0.month() as i32 - 1 + months).ok()?;
        let first = Self::from_number(months / 12 * 10_000 + (months % 12 + 1) * 100 + 1)?.0;
        first.replace_day(self.0.day().min(first.month().length(first.year()))).ok().map(Self)
    }

    /// The day as `25 December 2026`.
    pub fn in_words(self) -> String {
        format!("{} {} {}", self.0.day(), self.0.month(), self.0.year())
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
        write!(f, "{:04}-{:02}-{:02}", self.0.year(), self.0.month() as u8, self.0.day())
    }
}
