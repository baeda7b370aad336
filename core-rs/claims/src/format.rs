//! What follows `as` in a claim or a commitment.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{Carrier, Error, Value, amount::Amount, carrier::Reach};

/// The decimal places between cents and whole units.
pub(crate) const CENT_PLACES: u8 = 2;

/// How a number is written: `cents` for a JSON number, and for text a sample such as `$1,234.56`,
/// `1.234,56 €` or `1234.56 in cents`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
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

    /// The format in which `source` is written: none for a JSON number in whole units.
    pub(crate) fn settle(
        named: Option<&Self>,
        carrier: &Carrier,
        source: &[u8],
    ) -> Result<Option<Self>, Error> {
        if carrier.is_bare_json(source) {
            return Value::number(named, carrier, source).map(|_| named.cloned());
        }
        let (amount, in_cents) = Self::parts(named);
        let amount = Amount::settle(amount, &carrier.decode(source, Reach::NUMBER)?)?;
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
        Ok(Self { amount: Some(sample.unwrap_or(text).parse()?), in_cents: sample.is_some() })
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

impl TryFrom<String> for NumberFormat {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

impl From<NumberFormat> for String {
    fn from(format: NumberFormat) -> Self {
        format.to_string()
    }
}
