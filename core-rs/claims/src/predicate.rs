//! A statement on one hidden value.

use std::{fmt, ops::RangeInclusive};

use crate::{
    Date, DateFormat, Decimal, Error, Format, Instant, Notation, NumberFormat, Op, Operand, Time,
    Value, ValueType, format::CENT_PLACES, instant::DAY, notation::ReadLimits,
};

const MAX_DIGITS: usize = 48;
const MAX_EXPONENT: i32 = 100;
const MAX_SET_LEN: usize = 512;
const MAX_SET_BYTES: usize = 8192;
/// `&#x0041;` is the longest way to write one byte.
const LONGEST_ESCAPE: usize = 8;

/// What is claimed of a value. It is canonical and bounded however it was made, deserialising included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Predicate {
    op: Op,
    value: Operand,
    format: Option<Format>,
    pub(crate) bound: Bound,
}

/// The operand, parsed as the claim's type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Bound {
    Number(Decimal),
    Date(Date),
    Instant(Instant),
    Time(Time),
    /// Whether escapes make it longer than 256 bytes as written, so that it needs a wider window.
    Text {
        is_long: bool,
    },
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
            (ValueType::String, value) => {
                (Bound::Text { is_long: false }, check_strings(op, value)?)
            }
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
            (ValueType::Instant, Operand::One(text)) if op.is_for_numbers() => {
                let instant: Instant = text.parse()?;
                (Bound::Instant(instant), Operand::One(instant.to_string()))
            }
            (ValueType::Time, Operand::One(text)) if op.is_for_numbers() => {
                let time: Time = text.parse()?;
                (Bound::Time(time), Operand::One(time.to_string()))
            }
            _ => {
                return Err(Error::Syntax(
                    "numbers and dates compare to one value, with == != < <= > or >=",
                ));
            }
        };
        let format = format.map(|format| Format::new(value_type, format)).transpose()?;
        Ok(Self { op, value, format, bound })
    }

    /// What the hidden value is read as.
    pub fn value_type(&self) -> ValueType {
        match self.bound {
            Bound::Number(_) => ValueType::Number,
            Bound::Date(_) => ValueType::Date,
            Bound::Instant(_) => ValueType::Instant,
            Bound::Time(_) => ValueType::Time,
            Bound::Text { .. } => ValueType::String,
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

    /// How the value is written. A JSON number in whole units has no format, nor has ISO 8601.
    pub fn format(&self) -> Option<&Format> {
        self.format.as_ref()
    }

    pub(crate) fn number_format(&self) -> Option<&NumberFormat> {
        if let Some(Format::Number(format)) = &self.format { Some(format) } else { None }
    }

    /// The format that is read. An ISO date has a reader of its own, which ignores a time and a zone.
    pub(crate) fn date_format(&self) -> Option<DateFormat> {
        match (&self.format, &self.bound) {
            (Some(Format::Date(format)), _) => Some(format.clone()),
            (_, Bound::Instant(_)) => Some(DateFormat::iso_instant()),
            (_, Bound::Time(_)) => Some(DateFormat::iso_time()),
            _ => None,
        }
    }

    /// The values of a type that equal the bound: dates as YYYYMMDD, and the others in nanoseconds.
    pub(crate) fn span(&self, value_type: ValueType) -> Option<RangeInclusive<i128>> {
        let (first, len) = match (value_type, &self.bound) {
            (ValueType::Date, Bound::Date(date)) => (date.number().into(), 1),
            (ValueType::Instant, Bound::Date(date)) => (i128::from(date.days()) * DAY, DAY),
            (ValueType::Instant, Bound::Instant(instant)) => (instant.0, 1),
            (ValueType::Time, Bound::Time(time)) => (time.0.into(), 1),
            _ => return None,
        };
        Some(first..=first + len - 1)
    }

    /// The floor and the ceiling of a number's bound, in units of `10^-scale` of the JSON number as it is
    /// written, which may be in cents. They saturate beyond 10^37. Any other claim has none.
    pub fn bound_in_units(&self, scale: u8) -> Option<(i128, i128)> {
        let (Bound::Number(bound), (None, in_cents)) =
            (&self.bound, NumberFormat::parts(self.number_format()))
        else {
            return None;
        };
        Some(bound.units(u16::from(scale) + u16::from(if in_cents { CENT_PLACES } else { 0 })))
    }

    /// Fills in the format in which `source` is written, and widens the window if it must. An ambiguous
    /// value is an error.
    pub fn settle(&self, notation: &Notation, source: &[u8]) -> Result<Self, Error> {
        let mut settled = self.clone();
        match &mut settled.bound {
            Bound::Number(_) => {
                let format = NumberFormat::settle(self.number_format(), notation, source)?;
                settled.format = format.map(Format::Number);
            }
            Bound::Date(_) | Bound::Instant(_) | Bound::Time(_)
                if self.format.is_none() && self.read(notation, source).is_err() =>
            {
                let span = self.span(ValueType::Instant);
                let at_least = span.filter(|_| matches!(self.op, Op::Eq | Op::Ge | Op::Gt));
                let at_least = at_least.map(|span| *span.start());
                let format = DateFormat::infer(self.value_type(), at_least, notation, source)?;
                settled.format = Some(Format::Date(format));
            }
            Bound::Text { is_long } => *is_long |= notation.is_long(source),
            _ => {}
        }
        Ok(settled)
    }

    /// Whether the claim holds of the value written as `source`. An error says why no proof can tell.
    pub fn holds(&self, notation: &Notation, source: &[u8]) -> Result<bool, Error> {
        Ok(self.holds_of(&self.read(notation, source)?))
    }

    fn read(&self, notation: &Notation, source: &[u8]) -> Result<Value, Error> {
        match (&self.bound, self.date_format()) {
            (_, Some(format)) => format.read(notation, source),
            (Bound::Number(_), _) => Value::number(self.number_format(), notation, source),
            // The narrow window of `==` holds every spelling of an equal value.
            (Bound::Text { is_long }, _) => {
                Value::text(notation, source, notation.text_limits(*is_long))
            }
            (Bound::Boolean(_), _) => Value::boolean(notation, source),
            (Bound::Null, _) => Value::is_null(notation, source),
            _ => Value::date(notation, source),
        }
    }

    /// Whether the claim holds of a value that is already read. It never holds of another type.
    pub fn holds_of(&self, value: &Value) -> bool {
        match (value, &self.bound) {
            (Value::Number(number), Bound::Number(bound)) => self.op.accepts(number.cmp(bound)),
            (Value::Date(date), Bound::Date(bound)) => self.op.accepts(date.cmp(bound)),
            (Value::Instant(it), Bound::Date(bound)) => {
                self.op.accepts(it.days().cmp(&bound.days()))
            }
            (Value::Instant(it), Bound::Instant(bound)) => self.op.accepts(it.cmp(bound)),
            (Value::Time(time), Bound::Time(bound)) => self.op.accepts(time.cmp(bound)),
            (Value::Text(text), Bound::Text { .. }) => {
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

    /// How many bytes the circuit reads, from the value's first. It depends only on the settled claim.
    pub fn window(&self, notation: &Notation) -> usize {
        notation.window(self.limits(notation))
    }

    pub(crate) fn limits(&self, notation: &Notation) -> ReadLimits {
        match self.bound {
            Bound::Number(_) => ReadLimits::NUMBER,
            Bound::Date(_) | Bound::Instant(_) | Bound::Time(_) => {
                self.date_format().map_or(ReadLimits::DATE, |format| format.limits())
            }
            Bound::Text { is_long } if matches!(self.op, Op::Eq | Op::In) => {
                let widest = notation.text_limits(is_long);
                let text = self.value.items().iter().map(String::len).max().unwrap_or(0);
                ReadLimits { source: widest.source.min(text * LONGEST_ESCAPE), text, ..widest }
            }
            Bound::Text { is_long } => notation.text_limits(is_long),
            Bound::Boolean(_) | Bound::Null => ReadLimits::LITERAL,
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
        "< <= > and >= compare a number (without quotes), a time (\"09:15\"), an instant with a zone \
         (\"2026-03-04T09:15:00Z\") or a date (\"YYYY-MM-DD\"), not text"
    } else if (op == Op::In) != matches!(value, Operand::Many(_)) {
        "`in` takes a list of strings, such as [\"DE\",\"FR\"], and no other operator does"
    } else if items.is_empty() || items.len() > MAX_SET_LEN {
        "the list of `in` holds from 1 to 512 strings"
    } else if items.iter().any(|item| item.len() > ReadLimits::TEXT.text || item.contains('\0')) {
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
        match (&self.bound, &self.format) {
            (_, Some(format)) => write!(f, " as {format}"),
            (Bound::Text { is_long: true }, _) => f.write_str(" as long text"),
            (Bound::Text { .. }, _) if self.value.evident_type(self.op) != ValueType::String => {
                f.write_str(" as text")
            }
            _ => Ok(()),
        }
    }
}
