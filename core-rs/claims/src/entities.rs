//! The HTML entities that claims decode, in the clear. Any other one makes a value unreadable.

use zeroize::Zeroizing;

use crate::Error;

pub(crate) const MAX_DECIMAL_REFERENCE_DIGITS: usize = 5;
pub(crate) const MAX_HEX_REFERENCE_DIGITS: usize = 4;

const NUMBER_ENTITIES: [(&str, char); 10] = [
    ("nbsp", '\u{a0}'),
    ("thinsp", '\u{2009}'),
    ("euro", '€'),
    ("pound", '£'),
    ("yen", '¥'),
    ("dollar", '$'),
    ("minus", '\u{2212}'),
    ("ndash", '\u{2013}'),
    ("apos", '\''),
    ("rsquo", '’'),
];

const PUNCTUATION_ENTITIES: [(&str, char); 13] = [
    ("amp", '&'),
    ("lt", '<'),
    ("gt", '>'),
    ("quot", '"'),
    ("commat", '@'),
    ("copy", '©'),
    ("reg", '®'),
    ("deg", '°'),
    ("middot", '·'),
    ("mdash", '\u{2014}'),
    ("lsquo", '‘'),
    ("ldquo", '“'),
    ("rdquo", '”'),
];

/// The names of U+00C0 to U+00FF.
const LETTER_ENTITIES: &str = "Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute \
    Ecirc Euml Igrave Iacute Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash \
    Ugrave Uacute Ucirc Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring aelig ccedil \
    egrave eacute ecirc euml igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml \
    divide oslash ugrave uacute ucirc uuml yacute thorn yuml";

/// Which named entities are decoded. Each costs gates at every byte of a window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Entities {
    /// A digit may not be an entity here. The proof finds a tag between two digits by their bytes, so
    /// `10<sup>&#57;&#57;</sup>` would read as 1099.
    OfNumbers,
    OfText,
}

impl Entities {
    pub fn table(self) -> Vec<(&'static str, char)> {
        let mut table = NUMBER_ENTITIES.to_vec();
        if self == Self::OfText {
            table.extend(PUNCTUATION_ENTITIES);
            table.extend(LETTER_ENTITIES.split_ascii_whitespace().zip('\u{c0}'..));
        }
        table
    }

    /// The text as a browser reads it, with CRLF as one line feed.
    pub fn decode(self, source: &str) -> Result<String, Error> {
        let source = Zeroizing::new(source.replace("\r\n", "\n"));
        if source.contains('\r') {
            return Err(Error::Unreadable("a lone carriage return"));
        }
        let mut text = String::with_capacity(source.len());
        let mut rest = source.as_str();
        while let Some((before, after)) = rest.split_once('&') {
            text.push_str(before);
            let decoded;
            (decoded, rest) = match after.as_bytes() {
                [b'#', ..] => self.reference(after)?,
                // No entity has a name of one letter, so `AT&T` is plain text.
                [a, b, ..] if a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric() => {
                    self.reference(after)?
                }
                _ => ('&', after),
            };
            text.push(decoded);
        }
        text.push_str(rest);
        Ok(text)
    }

    fn reference(self, after_ampersand: &str) -> Result<(char, &str), Error> {
        let found = after_ampersand.split_once(';').and_then(|(name, rest)| {
            let decoded = match name.strip_prefix('#') {
                Some(number) => numeric_reference(number),
                None => self.table().into_iter().find(|entry| entry.0 == name).map(|entry| entry.1),
            };
            Some((decoded?, rest))
        });
        match found {
            Some(('0'..='9', _)) if self == Self::OfNumbers => {
                Err(Error::Unreadable("a digit that is written as an HTML entity"))
            }
            _ => found.ok_or(Error::Unreadable("a rare or unfinished HTML entity")),
        }
    }
}

fn numeric_reference(number: &str) -> Option<char> {
    let (digits, radix, limit) = match number.strip_prefix(['x', 'X']) {
        Some(digits) => (digits, 16, MAX_HEX_REFERENCE_DIGITS),
        None => (number, 10, MAX_DECIMAL_REFERENCE_DIGITS),
    };
    if digits.len() > limit || digits.starts_with('+') {
        return None;
    }
    let code = u16::from_str_radix(digits, radix).ok()?;
    // Browsers read 0x80 to 0x9F as Windows-1252, not as the code points that they name.
    // And they collapse a blank with its neighbours, however it is written.
    char::from_u32(code.into()).filter(|_| code > 0x20 && !(0x80..0xa0).contains(&code))
}
