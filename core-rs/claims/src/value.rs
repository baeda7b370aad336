//! A hidden value, read in the clear.

use std::fmt;

use crate::{Carrier, Date, Decimal, Error, NumberFormat, carrier::Reach};

/// What a value's source bytes mean.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    /// A JSON number, or formatted text.
    Number(Decimal),
    /// A date, without the time that may have followed it.
    Date(Date),
    /// Decoded text.
    Text(String),
}

impl Value {
    /// A JSON number if there is no format, and formatted text if there is one.
    pub(crate) fn number(
        format: Option<&NumberFormat>,
        carrier: &Carrier,
        source: &[u8],
    ) -> Result<Self, Error> {
        let number = match format {
            Some(_) if carrier.is_bare_json(source) => {
                Err(Error::WrongType("text, so it has no number format"))
            }
            Some(format) => format.read(&carrier.decode(source, Reach::NUMBER)?),
            None if !carrier.is_bare_json(source) => {
                Err(Error::WrongType("a JSON number, and no number format was named"))
            }
            None if source.len() > Reach::JSON_NUMBER_LEN => {
                Err(Error::TooLong(Reach::JSON_NUMBER_LEN))
            }
            None => str::from_utf8(source).map_err(|_| Error::WrongType("a number"))?.parse(),
        };
        number.map(Self::Number)
    }

    pub(crate) fn date(carrier: &Carrier, source: &[u8]) -> Result<Self, Error> {
        Date::ignoring_time(&carrier.decode(source, Reach::DATE)?).map(Self::Date)
    }

    pub(crate) fn text(carrier: &Carrier, source: &[u8], reach: Reach) -> Result<Self, Error> {
        Ok(Self::Text(std::mem::take(&mut *carrier.decode(source, reach)?)))
    }
}

/// The format in which a number is written: none for a JSON number.
pub(crate) fn settle_format(
    named: Option<&NumberFormat>,
    carrier: &Carrier,
    source: &[u8],
) -> Result<Option<NumberFormat>, Error> {
    if carrier.is_bare_json(source) {
        return Value::number(named, carrier, source).map(|_| None);
    }
    NumberFormat::settle(named, &carrier.decode(source, Reach::NUMBER)?).map(Some)
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Date(date) => date.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}
