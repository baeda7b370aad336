//! The words of a claim: its type, operator and operand.

use std::{cmp::Ordering, fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{Date, Error, Instant, Time};

/// An enum whose variants each have one spelling, in text and in serde.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident, $unknown:literal, { $($variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum $name {
            $(#[doc = concat!("`", $word, "`")] #[serde(rename = $word)] $variant,)*
        }

        impl $name {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its spelling in claims and attestations.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)*
                }
            }
        }

        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self, Error> {
                let found = Self::ALL.iter().find(|word| word.as_str() == text);
                found.copied().ok_or(Error::Syntax($unknown))
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(self.as_str())
            }
        }
    };
}

words! {
    /// What a hidden value is read as.
    ValueType, "the type of a claim is `number`, `date`, `instant`, `time`, `string`, `boolean` or `null`", {
        Number = "number",
        Date = "date",
        String = "string",
        Boolean = "boolean",
        Null = "null",
        Instant = "instant",
        Time = "time",
    }
}

words! {
    /// How a hidden value relates to the operand.
    Op, "the operator is one of == != < <= > >= in startswith endswith contains", {
        Eq = "==",
        Ne = "!=",
        Le = "<=",
        Ge = ">=",
        Lt = "<",
        Gt = ">",
        In = "in",
        StartsWith = "startswith",
        EndsWith = "endswith",
        Contains = "contains",
    }
}

impl Op {
    /// Whether a comparison holds when the value is ordered thus against the operand.
    pub fn accepts(self, ordering: Ordering) -> bool {
        match self {
            Self::Eq => ordering.is_eq(),
            Self::Ne => ordering.is_ne(),
            Self::Lt => ordering.is_lt(),
            Self::Le => ordering.is_le(),
            Self::Gt => ordering.is_gt(),
            Self::Ge => ordering.is_ge(),
            Self::In | Self::StartsWith | Self::EndsWith | Self::Contains => false,
        }
    }

    /// The least and the greatest integer for which an ordering or `==` holds. `floor` and `ceiling` are the
    /// integers on either side of the operand, and are equal if it is one.
    pub fn integer_range(self, floor: i128, ceiling: i128) -> Option<(i128, i128)> {
        Some(match self {
            Self::Eq => (ceiling, floor),
            Self::Ge => (ceiling, i128::MAX),
            Self::Gt => (floor + 1, i128::MAX),
            Self::Le => (i128::MIN, floor),
            Self::Lt => (i128::MIN, ceiling - 1),
            _ => return None,
        })
    }

    pub(crate) fn is_for_numbers(self) -> bool {
        !matches!(self, Self::In | Self::StartsWith | Self::EndsWith | Self::Contains)
    }

    pub(crate) fn is_for_strings(self) -> bool {
        !matches!(self, Self::Lt | Self::Le | Self::Gt | Self::Ge)
    }
}

/// The public side of a claim, as text. In JSON it is a string, or an array of strings.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged, expecting = "a string or an array of strings")]
pub enum Operand {
    /// A number, a date, a string, `true`, `false` or `null`.
    One(String),
    /// The strings of `in`.
    Many(Vec<String>),
}

impl Operand {
    /// The type of an operand in quotes: a date, an instant or a time wherever it can be one.
    pub fn evident_type(&self, op: Op) -> ValueType {
        match self {
            Self::One(text) if op.is_for_numbers() => match () {
                () if text.parse::<Date>().is_ok() => ValueType::Date,
                () if text.parse::<Instant>().is_ok() => ValueType::Instant,
                () if text.parse::<Time>().is_ok() => ValueType::Time,
                () => ValueType::String,
            },
            _ => ValueType::String,
        }
    }

    pub(crate) fn items(&self) -> &[String] {
        match self {
            Self::One(item) => std::slice::from_ref(item),
            Self::Many(items) => items,
        }
    }
}
