//! A hidden value, read in the clear.

use std::fmt;

use crate::{
    Carrier, Date, Decimal, Error, Instant, NumberFormat, Time, carrier::Reach, format::CENT_PLACES,
};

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
    /// A JSON number unless the format has a sample. Cents become whole units.
    pub(crate) fn number(
        format: Option<&NumberFormat>,
        carrier: &Carrier,
        source: &[u8],
    ) -> Result<Self, Error> {
        let (amount, in_cents) = NumberFormat::parts(format);
        let number = match amount {
            Some(_) if carrier.is_bare_json(source) => {
                Err(Error::WrongType("text, so it has no number format"))
            }
            Some(amount) => amount.read(&carrier.decode(source, Reach::NUMBER)?),
            None if !carrier.is_bare_json(source) => {
                Err(Error::WrongType("a JSON number, and no number format was named"))
            }
            None if source.len() > Reach::JSON_NUMBER_LEN => {
                Err(Error::TooLong(Reach::JSON_NUMBER_LEN))
            }
            None => str::from_utf8(source).map_err(|_| Error::WrongType("a number"))?.parse(),
        }?;
        Ok(Self::Number(if in_cents { number.lowered(CENT_PLACES) } else { number }))
    }

    pub(crate) fn boolean(carrier: &Carrier, source: &[u8]) -> Result<Self, Error> {
        match (carrier, source) {
            (Carrier::Json, b"true" | b"false") => Ok(Self::Boolean(source == b"true")),
            _ => Err(Error::WrongType("JSON's true or false")),
        }
    }

    pub(crate) fn is_null(carrier: &Carrier, source: &[u8]) -> Result<Self, Error> {
        let is_other = source.first().is_some_and(|first| NOT_NULL_STARTS.contains(first));
        match *carrier == Carrier::Json && (is_other || source == b"null") {
            true => Ok(Self::IsNull(!is_other)),
            false => Err(Error::WrongType("JSON, so it cannot be null")),
        }
    }

    pub(crate) fn date(carrier: &Carrier, source: &[u8]) -> Result<Self, Error> {
        Date::ignoring_time(&carrier.decode(source, Reach::DATE)?).map(Self::Date)
    }

    pub(crate) fn text(carrier: &Carrier, source: &[u8], reach: Reach) -> Result<Self, Error> {
        Ok(Self::Text(std::mem::take(&mut *carrier.decode(source, reach)?)))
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
