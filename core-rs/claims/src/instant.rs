//! Instants and times of day, exact to the nanosecond.

use std::fmt;

use crate::Date;

pub(crate) const SECOND: i64 = 1_000_000_000;
pub(crate) const MINUTE: i64 = 60 * SECOND;
pub(crate) const HOUR: i64 = 60 * MINUTE;
pub(crate) const DAY: i128 = 24 * HOUR as i128;

/// A point in time. It parses from ISO 8601 with a zone, and prints in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Instant(
    /// Nanoseconds since 1970 began in UTC, without leap seconds.
    pub(crate) i128,
);

/// A time of day with no zone, written `HH:MM`, with seconds and their fraction if it has any.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Time(
    /// Nanoseconds since midnight.
    pub(crate) i64,
);

impl Instant {
    /// The days since 1970-01-01, in UTC.
    pub(crate) fn days(self) -> i64 {
        self.0.div_euclid(DAY) as i64
    }
}

impl fmt::Display for Instant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let time = Time(self.0.rem_euclid(DAY) as i64);
        let seconds = if time.0 % MINUTE == 0 { ":00" } else { "" };
        match Date::from_days(self.days()) {
            Some(date) => write!(f, "{date}T{time}{seconds}Z"),
            // A zone can carry a value over either end of the calendar.
            None => write!(f, "{} ns since 1970", self.0),
        }
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:02}:{:02}", self.0 / HOUR, self.0 % HOUR / MINUTE)?;
        if self.0 % MINUTE != 0 {
            write!(f, ":{:02}", self.0 % MINUTE / SECOND)?;
        }
        match self.0 % SECOND {
            0 => Ok(()),
            fraction => write!(f, ".{}", format!("{fraction:09}").trim_end_matches('0')),
        }
    }
}
