//! Why a claim cannot be stated, or a value cannot be read.

/// A refusal. No message quotes the hidden value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The selector in front of the claim is malformed.
    #[error("{0}")]
    Selector(String),
    /// The claim or commitment is malformed.
    #[error("{0}")]
    Syntax(&'static str),
    /// The named number format is not one of the known ones.
    #[error(
        "unknown number format; use 1,234.56 or 1.234,56 or 1 234,56 or 1 234.56 or 1'234.56 or \
         1,23,456.78 or 1234.56 or 1234,56, with a currency or unit around it if you like"
    )]
    UnknownFormat,
    /// The value reads as different numbers in different formats.
    #[error(
        "the value is ambiguous: its separator could mark thousands or decimals; name the site's \
         format by adding `as 1,234.56` or `as 1.234,56`"
    )]
    AmbiguousNumber,
    /// Something stands beside the number that might change its sign or size.
    #[error(
        "the number stands beside something other than a known currency or unit, which could change \
         its sign or size (as parentheses, DR, a trailing minus or k do); if it is a plain word, \
         put it in a pattern, as in `css:#count text:{{}} Followers`, or else reveal the value"
    )]
    UnknownAffix,
    /// The value does not fit the format that was named.
    #[error("the value is not written as `{0}`; name the format that the site uses")]
    FormatMismatch(String),
    /// The value is not of the type that is needed.
    #[error("the value is not {0}; check the selector, or reveal the value instead")]
    WrongType(&'static str),
    /// The value is written in a way that the circuits do not decode.
    #[error("the value holds {0}, which a proof cannot read; reveal the value instead")]
    Unreadable(&'static str),
    /// The value does not fit its window.
    #[error("the value is longer than the {0} bytes that this proof reads; select a shorter one")]
    TooLong(usize),
    /// The number does not fit a commitment at this scale.
    #[error(
        "the number is too large, or has too many decimals, for a commitment at scale {0}; add \
         `scale N` with the count of decimals to keep"
    )]
    OutOfScale(u8),
    /// The limbs are not the encoding of any value.
    #[error("the opening is not a value of the committed type")]
    BadLimbs,
    /// The claim is no range of the committed value.
    #[error("{0}")]
    NoRange(&'static str),
}

impl Error {
    /// A stable name for programs to match on.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Selector(_) => "invalid_selector",
            Self::Syntax(_) => "invalid_claim",
            Self::UnknownFormat => "unknown_number_format",
            Self::AmbiguousNumber => "ambiguous_number",
            Self::UnknownAffix => "unknown_number_affix",
            Self::FormatMismatch(_) => "number_format_mismatch",
            Self::WrongType(_) => "wrong_value_type",
            Self::Unreadable(_) => "unreadable_value",
            Self::TooLong(_) => "value_too_long",
            Self::OutOfScale(_) => "number_out_of_scale",
            Self::BadLimbs => "invalid_opening",
            Self::NoRange(_) => "not_a_range_claim",
        }
    }
}
