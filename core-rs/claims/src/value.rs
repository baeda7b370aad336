//! A hidden value, read in the clear.

use std::fmt;

use crate::{Date, Decimal, Error, Instant, Notation, Time, notation::ReadLimits};

/// The first bytes of all JSON values but `null`.
pub(crate) const NOT_NULL_STARTS: &[u8] = b"\"{[tf-0123456789";

/// What a value's source bytes mean.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    /// A JSON number, or formatted text.
    Number(Decimal),
    /// A date, without the time that may have followed it.
    Date(Date),
    /// A date and a time with a zone, or an epoch.
    Instant(Instant),
    /// A time of day.
    Time(Time),
    /// Decoded text.
    Text(String),
    /// `true` or `false`.
    Boolean(bool),
    /// Whether a JSON value is `null`.
    IsNull(bool),
}

impl Value {
    pub(crate) fn boolean(notation: &Notation, source: &[u8]) -> Result<Self, Error> {
        match (notation, source) {
            (Notation::Json, b"true" | b"false") => Ok(Self::Boolean(source == b"true")),
            _ => Err(Error::WrongType("JSON's true or false")),
        }
    }

    pub(crate) fn is_null(notation: &Notation, source: &[u8]) -> Result<Self, Error> {
        let is_other = source.first().is_some_and(|first| NOT_NULL_STARTS.contains(first));
        match *notation == Notation::Json && (is_other || source == b"null") {
            true => Ok(Self::IsNull(!is_other)),
            false => Err(Error::WrongType("JSON, so it cannot be null")),
        }
    }

    pub(crate) fn date(notation: &Notation, source: &[u8]) -> Result<Self, Error> {
        Date::ignoring_time(&notation.decode(source, ReadLimits::DATE)?).map(Self::Date)
    }

    pub(crate) fn text(
        notation: &Notation,
        source: &[u8],
        limits: ReadLimits,
    ) -> Result<Self, Error> {
        Ok(Self::Text(std::mem::take(&mut *notation.decode(source, limits)?)))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Date(date) => date.fmt(f),
            Self::Instant(instant) => instant.fmt(f),
            Self::Time(time) => time.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::Boolean(value) => value.fmt(f),
            Self::IsNull(is_null) => f.write_str(if *is_null { "null" } else { "not null" }),
        }
    }
}
