//! How a value is written in a response, and how it ends.

use zeroize::Zeroizing;

use crate::{Error, entities::Entities};

/// No page holds this byte. In a value it stands for an `&` that starts no entity, and is not read.
pub(crate) const ESCAPE: u8 = 0x1b;

/// How a hidden value is written, and what ends it. The verifier derives this from what was opened; it is
/// never sent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notation {
    /// A JSON number, up to its terminator, or a JSON string with its quotes.
    Json,
    /// A header value in UTF-8, up to its CR.
    Header,
    /// HTML or plain text, up to a NUL.
    Text(TextNotation),
}

/// How the text of a page is written. The prover commits to it without blanks at either end, padded with
/// zeros.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextNotation {
    /// What the value's bytes mean.
    pub charset: Charset,
    /// Whether `&` starts an HTML entity.
    pub entities: bool,
}

/// The charsets that claims read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Charset {
    /// Any other charset, or an unproven one: only ASCII values are read.
    Ascii,
    /// UTF-8.
    Utf8,
    /// The characters of the bytes from 0x80 on, with NUL for a byte that has none.
    SingleByte(Box<[char; 128]>),
}

/// How much of a value is read, and with which entities.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ReadLimits {
    /// Bytes as written, without quotes.
    pub source: usize,
    /// Bytes of UTF-8 once decoded.
    pub text: usize,
    pub entities: Entities,
}

impl ReadLimits {
    pub const NUMBER: Self = Self { source: 48, text: 32, entities: Entities::OfNumbers };
    pub const DATE: Self = Self { source: 48, text: 36, entities: Entities::OfNumbers };
    pub const WRITTEN_DATE: Self = Self { source: 72, text: 56, entities: Entities::OfNumbers };
    pub const TEXT: Self = Self { source: 256, text: 256, entities: Entities::OfText };
    /// With a JSON string's room for quotes, it holds `false` and a terminator.
    pub const LITERAL: Self = Self { source: 4, text: 4, entities: Entities::OfNumbers };
    /// A JSON number has no escapes.
    pub const JSON_NUMBER_LEN: usize = 48;
}

impl Notation {
    /// The limits for a string. Long ones leave room for the escapes of 256 decoded bytes: in JSON for all,
    /// and in a page, where a byte costs three times the gates, for as many as one circuit may hold.
    pub(crate) fn text_limits(&self, is_long: bool) -> ReadLimits {
        let source = match self {
            Self::Json if is_long => 6 * ReadLimits::TEXT.text,
            Self::Text(_) if is_long => 3 * ReadLimits::TEXT.text,
            _ => ReadLimits::TEXT.source,
        };
        ReadLimits { source, ..ReadLimits::TEXT }
    }

    /// Whether a string needs the long limits.
    pub(crate) fn is_long(&self, source: &[u8]) -> bool {
        source.len() > ReadLimits::TEXT.source + if *self == Self::Json { 2 } else { 0 }
    }

    /// The bytes that hold the longest value within the limits, and its end.
    pub(crate) fn window(&self, limits: ReadLimits) -> usize {
        limits.source
            + match self {
                Self::Json => 2,
                Self::Header | Self::Text(_) => 1,
            }
    }

    pub(crate) fn is_bare_json(&self, source: &[u8]) -> bool {
        *self == Self::Json && !source.starts_with(b"\"")
    }

    /// The value's text, which must be within the limits.
    pub(crate) fn decode(
        &self,
        source: &[u8],
        limits: ReadLimits,
    ) -> Result<Zeroizing<String>, Error> {
        let quotes = if *self == Self::Json { 2 } else { 0 };
        if source.len() > limits.source + quotes {
            return Err(Error::TooLong(limits.source));
        }
        let text = Zeroizing::new(match self {
            Self::Json if source.starts_with(b"\"") && source.ends_with(b"\"") => {
                serde_json::from_slice(source)
                    .map_err(|_| Error::Unreadable("a broken escape or character"))?
            }
            Self::Json => return Err(Error::WrongType("a string")),
            Self::Header => {
                check_extent(source, source.iter().any(|byte| b"\r\n".contains(byte)))?;
                Charset::Utf8.decode(source)?
            }
            Self::Text(notation) => notation.decode(source, limits.entities)?,
        });
        if text.contains('\0') {
            return Err(Error::Unreadable("a NUL or an unassigned character"));
        }
        if text.len() > limits.text {
            return Err(Error::TooLong(limits.text));
        }
        Ok(text)
    }
}

impl TextNotation {
    fn decode(&self, source: &[u8], entities: Entities) -> Result<String, Error> {
        check_extent(source, false)?;
        if source.contains(&ESCAPE) {
            return Err(Error::Unreadable("an `&` inside a CDATA section"));
        }
        let text = self.charset.decode(source)?;
        if self.entities { entities.decode(&Zeroizing::new(text)) } else { Ok(text) }
    }
}

fn check_extent(source: &[u8], holds_its_end: bool) -> Result<(), Error> {
    if holds_its_end {
        return Err(Error::Unreadable("a line break"));
    }
    if source.trim_ascii() != source {
        return Err(Error::Unreadable("a blank at its start or end"));
    }
    Ok(())
}

impl Charset {
    fn decode(&self, source: &[u8]) -> Result<String, Error> {
        match self {
            Self::Ascii if !source.is_ascii() => Err(Error::Unreadable(
                "non-ASCII text in an undeclared or multi-byte charset other than UTF-8",
            )),
            Self::Ascii | Self::Utf8 => String::from_utf8(source.to_vec())
                .map_err(|_| Error::Unreadable("bytes that are not UTF-8")),
            Self::SingleByte(high) => Ok(source
                .iter()
                .map(|&byte| byte.checked_sub(0x80).map_or(byte.into(), |at| high[usize::from(at)]))
                .collect()),
        }
    }
}
