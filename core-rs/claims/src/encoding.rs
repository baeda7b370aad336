//! How a committed value becomes limbs, each of which fits a scalar of ristretto255.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::{
    Date, DateFormat, Decimal, Error, Format, Instant, Notation, NumberFormat, Predicate, Time,
    Value, ValueType, instant::DAY, notation::ReadLimits, predicate::Bound,
};

/// One committed integer, little-endian.
pub type Limb = [u8; 32];

pub(crate) const TEXT_LIMB_LEN: usize = 31;
const MAX_SCALE: u8 = 18;
/// Added to a signed number, so that limbs are ordered as their values are.
const OFFSET: i128 = 1 << 63;

/// The public type and layout of a committed value. Call [`validate`](Self::validate) on a peer's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Encoding {
    /// One limb of 64 bits: `value × 10^scale + 2^63`.
    Number {
        /// How it is written in text. A JSON number has none.
        format: Option<NumberFormat>,
        /// The decimals that are kept, at most 18.
        scale: u8,
    },
    /// One limb of 64 bits: `YYYYMMDD + 2^63`.
    Date,
    /// UTF-8 padded with zeros, in limbs of 31 bytes.
    Text {
        /// The padded length, from 1 to 256.
        width: u16,
    },
    /// The limbs of `Text`, read from a wider window: escapes make it longer than 256 bytes as written.
    LongText {
        /// The padded length, from 1 to 256.
        width: u16,
    },
    /// One limb of 64 bits: 2^63 plus a date as `YYYYMMDD`, or plus the nanoseconds of an instant since
    /// 1970 or of a time since midnight.
    Moment {
        /// How it is written, which also says which of the three it is.
        format: DateFormat,
    },
}

impl Encoding {
    /// The scale of a number when none is named.
    pub const DEFAULT_SCALE: u8 = 4;
    /// The width of text when none is named: four limbs.
    pub const DEFAULT_WIDTH: u16 = 124;

    /// Checks the limits of the scale and the width.
    pub fn validate(&self) -> Result<(), Error> {
        match *self {
            Self::Number { scale, .. } if scale > MAX_SCALE => {
                Err(Error::Syntax("the scale of a committed number is from 0 to 18"))
            }
            Self::Text { width } | Self::LongText { width }
                if width == 0 || usize::from(width) > ReadLimits::TEXT.text =>
            {
                Err(Error::Syntax("the width of committed text is from 1 to 256"))
            }
            _ => Ok(()),
        }
    }

    /// What the value is read as.
    pub fn value_type(&self) -> ValueType {
        match self {
            Self::Number { .. } => ValueType::Number,
            Self::Date => ValueType::Date,
            Self::Text { .. } | Self::LongText { .. } => ValueType::String,
            Self::Moment { format } => format.value_type(),
        }
    }

    /// How the value is written. A JSON number in whole units, an ISO date and text have no format.
    pub fn format(&self) -> Option<Format> {
        match self {
            Self::Number { format, .. } => format.clone().map(Format::Number),
            Self::Moment { format } => Some(Format::Date(format.clone())),
            _ => None,
        }
    }

    pub(crate) fn is_iso(&self) -> bool {
        let iso = [DateFormat::iso_instant(), DateFormat::iso_time()];
        *self == Self::Date || matches!(self, Self::Moment { format } if iso.contains(format))
    }

    /// The length of each limb in bits.
    pub fn limb_bits(&self) -> Vec<usize> {
        let (Self::Text { width } | Self::LongText { width }) = *self else { return vec![64] };
        let width = usize::from(width);
        (0..width).step_by(TEXT_LIMB_LEN).map(|at| 8 * TEXT_LIMB_LEN.min(width - at)).collect()
    }

    /// How many bytes the circuit reads, from the value's first. It depends only on the encoding.
    pub fn window(&self, notation: &Notation) -> usize {
        notation.window(self.limits(notation))
    }

    pub(crate) fn limits(&self, notation: &Notation) -> ReadLimits {
        match *self {
            Self::Number { .. } => ReadLimits::NUMBER,
            Self::Date => ReadLimits::DATE,
            Self::Text { width } => ReadLimits { text: width.into(), ..ReadLimits::TEXT },
            Self::LongText { width } => {
                ReadLimits { text: width.into(), ..notation.text_limits(true) }
            }
            Self::Moment { ref format } => format.limits(),
        }
    }

    /// The value that is written as `source`.
    pub fn read(&self, notation: &Notation, source: &[u8]) -> Result<Value, Error> {
        match self {
            Self::Number { format, .. } => Value::number(format.as_ref(), notation, source),
            Self::Date => Value::date(notation, source),
            Self::Text { .. } | Self::LongText { .. } => {
                Value::text(notation, source, self.limits(notation))
            }
            Self::Moment { format } => format.read(notation, source),
        }
    }

    /// The limbs of a value, as the circuit computes them.
    pub fn encode(&self, value: &Value) -> Result<Vec<Limb>, Error> {
        self.validate()?;
        let integer = |signed: i128| vec![limb(&(signed + OFFSET).to_le_bytes())];
        match (self, value) {
            (Self::Number { scale, .. }, Value::Number(number)) => match number
                .units((*scale).into())
            {
                (floor, ceiling) if floor == ceiling && floor.abs() < OFFSET => Ok(integer(floor)),
                _ => Err(Error::OutOfScale(*scale)),
            },
            (_, Value::Date(date)) if self.value_type() == ValueType::Date => {
                Ok(integer(date.number().into()))
            }
            (_, Value::Time(time)) if self.value_type() == ValueType::Time => {
                Ok(integer(time.0.into()))
            }
            (_, Value::Instant(instant)) if self.value_type() == ValueType::Instant => {
                let wrong =
                    Error::WrongType("an instant from 1678 to 2261, as a committed one must be");
                (-OFFSET..OFFSET).contains(&instant.0).then(|| integer(instant.0)).ok_or(wrong)
            }
            (Self::Text { width } | Self::LongText { width }, Value::Text(text))
                if text.len() > usize::from(*width) =>
            {
                Err(Error::TooLong(usize::from(*width)))
            }
            (Self::Text { .. } | Self::LongText { .. }, Value::Text(text))
                if !text.contains('\0') =>
            {
                let mut limbs: Vec<Limb> =
                    text.as_bytes().chunks(TEXT_LIMB_LEN).map(limb).collect();
                limbs.resize(self.limb_bits().len(), Limb::default());
                Ok(limbs)
            }
            _ => Err(Error::WrongType("of the committed type")),
        }
    }

    /// The value of some limbs. Only what [`encode`](Self::encode) gives is accepted.
    pub fn decode(&self, limbs: &[Limb]) -> Result<Value, Error> {
        let low = limbs.first().and_then(|limb| limb.first_chunk()).ok_or(Error::BadLimbs)?;
        let signed = i64::from_le_bytes(*low) ^ i64::MIN;
        let value = match self {
            Self::Number { scale, .. } => {
                Some(Value::Number(Decimal::from_units(signed.into(), *scale)))
            }
            Self::Date | Self::Moment { .. } => match self.value_type() {
                ValueType::Instant => Some(Value::Instant(Instant(signed.into()))),
                ValueType::Time => {
                    (0..DAY).contains(&signed.into()).then_some(Value::Time(Time(signed)))
                }
                _ => signed.try_into().ok().and_then(Date::from_number).map(Value::Date),
            },
            Self::Text { .. } | Self::LongText { .. } => {
                let bytes = limbs.iter().flat_map(|limb| &limb[..TEXT_LIMB_LEN]).copied();
                String::from_utf8(bytes.take_while(|&byte| byte != 0).collect())
                    .ok()
                    .map(Value::Text)
            }
        };
        value
            .filter(|value| self.encode(value).is_ok_and(|again| again == limbs))
            .ok_or(Error::BadLimbs)
    }

    /// The values of the one limb of a number, date or time for which `predicate` holds. Never empty.
    pub fn limb_range(&self, predicate: &Predicate) -> Result<RangeInclusive<u64>, Error> {
        // A day is many instants. As with a bound between two numbers, `>` starts after the floor and `>=`
        // at the ceiling.
        let (floor, ceiling) = match (self, &predicate.bound, predicate.span(self.value_type())) {
            (Self::Number { scale, .. }, Bound::Number(bound), _) => bound.units((*scale).into()),
            (_, _, Some(span)) => (*span.end(), *span.start()),
            _ => {
                return Err(Error::NoRange(
                    "a later claim compares a committed number, date or time to another, or a committed \
                     instant to an instant or a date",
                ));
            }
        };
        let range = predicate.op().integer_range(floor, ceiling);
        let (low, high) = range.ok_or(Error::NoRange("a later claim uses == < <= > or >="))?;
        let low = u64::try_from((low + OFFSET).max(0));
        let high = u64::try_from(high.saturating_add(OFFSET).min(u64::MAX.into()));
        match (low, high) {
            (Ok(low), Ok(high)) if low <= high => Ok(low..=high),
            _ => Err(Error::NoRange("no value that this commitment can hold satisfies the claim")),
        }
    }
}

fn limb(bytes: &[u8]) -> Limb {
    std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0))
}
