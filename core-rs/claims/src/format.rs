//! What follows `as` in a claim or a commitment.

use std::{fmt, str::FromStr};

use crate::{DateFormat, Error, Notation, Value, ValueType, amount::Amount, notation::ReadLimits};

/// The decimal places between cents and whole units.
pub(crate) const CENT_PLACES: u8 = 2;

/// How a hidden value is written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// Of a number.
    Number(NumberFormat),
    /// Of a date, an instant or a time of day.
    Date(DateFormat),
}

impl Format {
    /// Parses the format of a claim whose bound has this type.
    pub fn new(value_type: ValueType, text: &str) -> Result<Self, Error> {
        let format: DateFormat = match value_type {
            ValueType::Number => return text.parse().map(Self::Number),
            ValueType::Date | ValueType::Instant | ValueType::Time => text.parse()?,
            _ => return Err(Error::Syntax("only a number, a date or a time has a format")),
        };
        match (value_type, format.value_type()) {
            (bound, read) if bound == read => Ok(Self::Date(format)),
            (ValueType::Date, ValueType::Instant) => Ok(Self::Date(format)),
            (ValueType::Instant, ValueType::Date) => Err(Error::Syntax(
                "a format without a zone reads no instant: add its time and zone, as in `DD.MM.YYYY \
                 HH:mm Z`, or compare whole days",
            )),
            _ => Err(Error::Syntax("a time of day compares only to a time of day")),
        }
    }

    /// Whether the value is read as a number first, so that no digit or sign may be cut off it.
    pub fn is_numeric(&self) -> bool {
        !matches!(self, Self::Date(format) if !format.is_epoch())
    }

    /// The decimal separator for which a tag between two digits stands, if cents are raised.
    pub fn raised_point(&self) -> Option<u8> {
        let Self::Number(NumberFormat { amount: Some(amount), .. }) = self else { return None };
        amount.is_raised.then_some(amount.style.point as u8)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(format) => format.fmt(f),
            Self::Date(format) => format.fmt(f),
        }
    }
}

/// How a number is written: `cents` for a JSON number, and for text a sample such as `$1,234.56`,
/// `1.234,56 €` or `1234.56 in cents`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NumberFormat {
    /// A JSON number has none.
    pub(crate) amount: Option<Amount>,
    pub(crate) in_cents: bool,
}

impl NumberFormat {
    /// Whether the number is written as text, and not as a JSON number.
    pub fn is_text(&self) -> bool {
        self.amount.is_some()
    }

    /// The currency before the digits and the unit after them. A number of cents has neither, since they
    /// would be those of the cents.
    pub fn units(&self) -> (&str, &str) {
        let amount = self.amount.as_ref().filter(|_| !self.in_cents);
        amount.map_or(("", ""), |amount| (amount.prefix, &amount.suffix))
    }

    /// The format in which `source` is written: none for a JSON number in whole units.
    pub(crate) fn settle(
        named: Option<&Self>,
        notation: &Notation,
        source: &[u8],
    ) -> Result<Option<Self>, Error> {
        if notation.is_bare_json(source) {
            return Value::number(named, notation, source).map(|_| named.cloned());
        }
        let (amount, in_cents) = Self::parts(named);
        let amount = Amount::settle(amount, &notation.decode(source, ReadLimits::NUMBER)?)?;
        Ok(Some(Self { amount: Some(amount), in_cents }))
    }

    /// The sample, and whether the number counts cents.
    pub(crate) fn parts(format: Option<&Self>) -> (Option<&Amount>, bool) {
        format.map_or((None, false), |format| (format.amount.as_ref(), format.in_cents))
    }
}

impl FromStr for NumberFormat {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        if text == "cents" {
            return Ok(Self { amount: None, in_cents: true });
        }
        let sample = text.strip_suffix(" in cents");
        let amount: Amount = sample.unwrap_or(text).parse()?;
        if amount.is_raised && sample.is_some() {
            return Err(Error::Syntax(
                "an amount with raised cents is in whole units, not in cents",
            ));
        }
        Ok(Self { amount: Some(amount), in_cents: sample.is_some() })
    }
}

impl fmt::Display for NumberFormat {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.amount {
            None => f.write_str("cents"),
            Some(amount) => write!(f, "{amount}{}", if self.in_cents { " in cents" } else { "" }),
        }
    }
}

impl Value {
    /// A JSON number unless the format has a sample. Cents become whole units.
    pub(crate) fn number(
        format: Option<&NumberFormat>,
        notation: &Notation,
        source: &[u8],
    ) -> Result<Self, Error> {
        let (amount, in_cents) = NumberFormat::parts(format);
        let number = match amount {
            Some(_) if notation.is_bare_json(source) => {
                Err(Error::WrongType("text, so it has no number format"))
            }
            Some(amount) => amount.read(&notation.decode(source, ReadLimits::NUMBER)?),
            None if !notation.is_bare_json(source) => {
                Err(Error::WrongType("a JSON number, and no number format was named"))
            }
            None if source.len() > ReadLimits::JSON_NUMBER_LEN => {
                Err(Error::TooLong(ReadLimits::JSON_NUMBER_LEN))
            }
            None => str::from_utf8(source).map_err(|_| Error::WrongType("a number"))?.parse(),
        }?;
        Ok(Self::Number(if in_cents { number.lowered(CENT_PLACES) } else { number }))
    }
}
