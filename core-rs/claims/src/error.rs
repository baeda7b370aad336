//! Why a selector or a claim cannot be stated, or a value cannot be read.

/// A refusal. No message quotes the hidden value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A selector is malformed.
    #[error("{0}")]
    Selector(String),
    /// The claim or commitment is malformed.
    #[error("{0}")]
    Syntax(&'static str),
    /// The named number format is not one of the known ones.
    #[error(
        "unknown number format; use 1,234.56 or 1.234,56 or 1 234,56 or 1 234.56 or 1'234.56 or \
         1,23,456.78 or 1234.56 or 1234,56, with a currency or unit around it if you like, or `cents`. \
         A word that changes the sign or size is no unit"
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
         its sign or size (as k, M or Mio do); if it is harmless, put it in a pattern, as in \
         `css:#count text:{{}} new messages`, or else reveal the value"
    )]
    UnknownAffix,
    /// DR or CR follows the number, and no format says which is negative.
    #[error(
        "sites differ in whether DR or CR is negative; name the format with `as 1,234.56 DR`, where DR is \
         negative and CR positive, or with `as 1,234.56 CR negative`"
    )]
    AmbiguousSign,
    /// The named format of a date or time is malformed.
    #[error(
        "unknown date format; use epoch, epoch-ms, or a pattern such as DD.MM.YYYY, MM/DD/YYYY, \
         MMM D, YYYY or h:mm A. A date has one YYYY, one month and one day, and may have a time (HH:mm) \
         and then a zone (Z)"
    )]
    UnknownDateFormat,
    /// Sites mean different dates by text like the value's.
    #[error("the value is ambiguous as a date; name the site's format by adding {0}")]
    AmbiguousDate(&'static str),
    /// The value does not fit the date format that was named.
    #[error(
        "the value is no real date or time written as `{0}`; name the format that the site uses"
    )]
    DateMismatch(String),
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
            Self::AmbiguousSign => "ambiguous_number",
            Self::UnknownDateFormat => "unknown_date_format",
            Self::AmbiguousDate(_) => "ambiguous_date",
            Self::DateMismatch(_) => "date_format_mismatch",
            Self::WrongType(_) => "wrong_value_type",
            Self::Unreadable(_) => "unreadable_value",
            Self::TooLong(_) => "value_too_long",
            Self::OutOfScale(_) => "number_out_of_scale",
            Self::BadLimbs => "invalid_opening",
            Self::NoRange(_) => "not_a_range_claim",
        }
    }
}
