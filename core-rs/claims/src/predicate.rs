//! A statement on one hidden value.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{
    Carrier, Date, Decimal, Error, NumberFormat, Op, Operand, Value, ValueType, carrier::Reach,
    format::CENT_PLACES,
};

const MAX_DIGITS: usize = 48;
const MAX_EXPONENT: i32 = 100;
const MAX_SET_LEN: usize = 512;
const MAX_SET_BYTES: usize = 8192;
/// `&#x0041;` is the longest way to write one byte.
const LONGEST_ESCAPE: usize = 8;

/// What is claimed of a value. It is canonical and bounded however it was made, deserialising included.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Members", into = "Members")]
pub struct Predicate {
    op: Op,
    value: Operand,
    format: Option<NumberFormat>,
    pub(crate) bound: Bound,
}

/// The operand, parsed as the claim's type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Bound {
    Number(Decimal),
    Date(Date),
    Text,
    Boolean(bool),
    Null,
}

impl Predicate {
    /// Checks that the parts fit together and are within limits.
    pub fn new(
        value_type: ValueType,
        op: Op,
        value: Operand,
        format: Option<&str>,
    ) -> Result<Self, Error> {
        let (bound, value) = match (value_type, value) {
            (ValueType::String, value) => (Bound::Text, check_strings(op, value)?),
            (ValueType::Boolean | ValueType::Null, value) => {
                (parse_literal(value_type, op, &value)?, value)
            }
            (ValueType::Number, Operand::One(text)) if op.is_for_numbers() => {
                let number = parse_bound(&text)?;
                let canonical = Operand::One(number.to_string());
                (Bound::Number(number), canonical)
            }
            (ValueType::Date, Operand::One(text)) if op.is_for_numbers() => {
                let wrong = Error::Syntax("a date is a real day, written \"YYYY-MM-DD\"");
                (Bound::Date(text.parse().map_err(|_| wrong)?), Operand::One(text))
            }
            _ => {
                return Err(Error::Syntax(
                    "numbers and dates compare to one value, with == != < <= > or >=",
                ));
            }
        };
        if format.is_some() && value_type != ValueType::Number {
            return Err(Error::Syntax("only a claim on a number can name a format"));
        }
        Ok(Self { op, value, format: format.map(str::parse).transpose()?, bound })
    }

    /// What the hidden value is read as.
    pub fn value_type(&self) -> ValueType {
        match self.bound {
            Bound::Number(_) => ValueType::Number,
            Bound::Date(_) => ValueType::Date,
            Bound::Text => ValueType::String,
            Bound::Boolean(_) => ValueType::Boolean,
            Bound::Null => ValueType::Null,
        }
    }

    /// The operator.
    pub fn op(&self) -> Op {
        self.op
    }

    /// The operand, in its canonical spelling.
    pub fn value(&self) -> &Operand {
        &self.value
    }

    /// How the value is written. A JSON number in whole units has no format.
    pub fn format(&self) -> Option<&NumberFormat> {
        self.format.as_ref()
    }

    /// The floor and the ceiling of a number's bound, in units of `10^-scale` of the JSON number as it is
    /// written, which may be in cents. They saturate beyond 10^37. Any other claim has none.
    pub fn bound_in_units(&self, scale: u8) -> Option<(i128, i128)> {
        let (Bound::Number(bound), (None, in_cents)) =
            (&self.bound, NumberFormat::parts(self.format()))
        else {
            return None;
        };
        Some(bound.units(u16::from(scale) + u16::from(if in_cents { CENT_PLACES } else { 0 })))
    }

    /// This predicate with the number format in which `source` is written. Refuses to guess.
    pub fn settle(&self, carrier: &Carrier, source: &[u8]) -> Result<Self, Error> {
        let format = match self.bound {
            Bound::Number(_) => NumberFormat::settle(self.format(), carrier, source)?,
            _ => None,
        };
        Ok(Self { format, ..self.clone() })
    }

    /// Whether the claim holds of the value written as `source`. An error says why no proof can tell.
    pub fn holds(&self, carrier: &Carrier, source: &[u8]) -> Result<bool, Error> {
        let value = match self.bound {
            Bound::Number(_) => Value::number(self.format(), carrier, source),
            Bound::Date(_) => Value::date(carrier, source),
            // The narrow window of `==` holds every spelling of an equal value.
            Bound::Text => Value::text(carrier, source, Reach::TEXT),
            Bound::Boolean(_) => Value::boolean(carrier, source),
            Bound::Null => Value::is_null(carrier, source),
        };
        Ok(self.holds_of(&value?))
    }

    /// Whether the claim holds of a value that is already read. It never holds of another type.
    pub fn holds_of(&self, value: &Value) -> bool {
        match (value, &self.bound) {
            (Value::Number(number), Bound::Number(bound)) => self.op.accepts(number.cmp(bound)),
            (Value::Date(date), Bound::Date(bound)) => self.op.accepts(date.cmp(bound)),
            (Value::Text(text), Bound::Text) => {
                self.value.items().iter().any(|item| match self.op {
                    Op::StartsWith => text.starts_with(item),
                    Op::EndsWith => text.ends_with(item),
                    Op::Contains => text.contains(item),
                    Op::In => text == item,
                    op => op.accepts(text.cmp(item)),
                })
            }
            (Value::Boolean(value), Bound::Boolean(bound)) => self.op.accepts(value.cmp(bound)),
            (Value::IsNull(is_null), Bound::Null) => *is_null == (self.op == Op::Eq),
            _ => false,
        }
    }

    /// How many bytes the circuit reads, from the value's first. It does not depend on the value.
    pub fn window(&self, carrier: &Carrier) -> usize {
        carrier.window(self.reach())
    }

    pub(crate) fn reach(&self) -> Reach {
        match self.bound {
            Bound::Number(_) => Reach::NUMBER,
            Bound::Date(_) => Reach::DATE,
            Bound::Text if matches!(self.op, Op::Eq | Op::In) => {
                let text = self.value.items().iter().map(String::len).max().unwrap_or(0);
                Reach { source: Reach::TEXT.source.min(text * LONGEST_ESCAPE), text, ..Reach::TEXT }
            }
            Bound::Text => Reach::TEXT,
            Bound::Boolean(_) | Bound::Null => Reach::LITERAL,
        }
    }
}

fn parse_bound(text: &str) -> Result<Decimal, Error> {
    let number: Decimal = text.parse().map_err(|_| {
        Error::Syntax("write the number of a claim as JSON does, such as 10000 or -0.5")
    })?;
    if number.digits.len() > MAX_DIGITS || number.exponent.abs() > MAX_EXPONENT {
        return Err(Error::Syntax(
            "the number of a claim has at most 48 significant digits, within 100 places of the point",
        ));
    }
    Ok(number)
}

fn parse_literal(value_type: ValueType, op: Op, value: &Operand) -> Result<Bound, Error> {
    if !matches!(op, Op::Eq | Op::Ne) {
        return Err(Error::Syntax("true, false and null compare with == or !="));
    }
    let text = if let Operand::One(text) = value { text.as_str() } else { "" };
    match (value_type, text) {
        (ValueType::Boolean, "true" | "false") => Ok(Bound::Boolean(text == "true")),
        (ValueType::Null, "null") => Ok(Bound::Null),
        _ => Err(Error::Syntax("the type boolean compares to true or false, and null to null")),
    }
}

fn check_strings(op: Op, value: Operand) -> Result<Operand, Error> {
    let items = value.items();
    let fault = if !op.is_for_strings() {
        "< <= > and >= compare a number (without quotes) or a date (\"YYYY-MM-DD\"), not text"
    } else if (op == Op::In) != matches!(value, Operand::Many(_)) {
        "`in` takes a list of strings, such as [\"DE\",\"FR\"], and no other operator does"
    } else if items.is_empty() || items.len() > MAX_SET_LEN {
        "the list of `in` holds from 1 to 512 strings"
    } else if items.iter().any(|item| item.len() > Reach::TEXT.text || item.contains('\0')) {
        "a string in a claim has at most 256 bytes, and no NUL"
    } else if items.iter().map(String::len).sum::<usize>() > MAX_SET_BYTES {
        "the list of `in` holds at most 8192 bytes"
    } else if !op.is_for_numbers() && op != Op::In && items.iter().any(String::is_empty) {
        "every text starts with, ends with and contains the empty string; give a longer one"
    } else {
        return Ok(value);
    };
    Err(Error::Syntax(fault))
}

/// Prints `OP VALUE [as FORMAT]`.
impl fmt::Display for Predicate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.bound, serde_json::to_string(&self.value)) {
            (Bound::Number(number), _) => write!(f, "{} {number}", self.op)?,
            (Bound::Boolean(value), _) => write!(f, "{} {value}", self.op)?,
            (Bound::Null, _) => write!(f, "{} null", self.op)?,
            (_, json) => write!(f, "{} {}", self.op, json.map_err(|_| fmt::Error)?)?,
        }
        self.format.iter().try_for_each(|format| write!(f, " as {format}"))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Members {
    #[serde(rename = "type")]
    value_type: ValueType,
    op: Op,
    value: Operand,
    format: Option<String>,
}

impl TryFrom<Members> for Predicate {
    type Error = Error;

    fn try_from(members: Members) -> Result<Self, Error> {
        Self::new(members.value_type, members.op, members.value, members.format.as_deref())
    }
}

impl From<Predicate> for Members {
    fn from(predicate: Predicate) -> Self {
        let value_type = predicate.value_type();
        let Predicate { op, value, format, .. } = predicate;
        Self { value_type, op, value, format: format.map(String::from) }
    }
}
