//! What a body's bytes mean, decided from the Content-Type, a byte-order mark and a `meta` tag.
//!
//! The last two are proven like any other value. A prover that leaves the tag out never selects another
//! charset; it only restricts the proof to ASCII.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252, X_USER_DEFINED};
use jurat_claims::Charset;

use crate::Error;

pub(crate) const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
/// The tag in which a page declares its charset.
pub(crate) const META: &str = "meta:is([charset], [http-equiv=content-type])";
pub(crate) const NOT_ASCII_BASED: Error =
    Error::Charset("UTF-16 and ISO-2022 are not supported; reveal the whole `body` instead");
const UNDECLARED: Error = Error::Charset(
    "it is not ASCII, and the page names no charset in its Content-Type or a `meta` tag; select an \
     ASCII part with `text:`, or reveal the whole `body`",
);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Html,
    Xml,
    Other,
}

/// How a body is to be read.
#[derive(Clone, Copy)]
pub(crate) struct Decoding {
    pub language: Language,
    /// Unless it is known, only ASCII has a meaning.
    encoding: Option<&'static Encoding>,
}

impl Decoding {
    /// By the Content-Type alone.
    pub fn new(content_type: Option<&str>) -> Self {
        let content_type = content_type.unwrap_or("text/html").to_ascii_lowercase();
        let language = match content_type.split(';').next().unwrap_or_default().trim() {
            "text/html" | "application/xhtml+xml" => Language::Html,
            other if other.ends_with("/xml") || other.ends_with("+xml") => Language::Xml,
            _ => Language::Other,
        };
        let default = (language != Language::Html).then_some(UTF_8);
        Self { language, encoding: charset_parameter(&content_type).or(default) }
    }

    pub fn utf8(language: Language) -> Self {
        Self { language, encoding: Some(UTF_8) }
    }

    pub fn is_utf8(&self) -> bool {
        self.encoding == Some(UTF_8)
    }

    pub fn is_declared(&self) -> bool {
        self.encoding.is_some()
    }

    /// With the charset that the [`META`] tag has in its `charset`, or else in its `content`.
    pub fn with_meta(self, in_content: bool, value: &[u8]) -> Self {
        let declared = match in_content {
            true => charset_parameter(&String::from_utf8_lossy(value).to_ascii_lowercase()),
            false => Encoding::for_label(value),
        };
        // A tag that could be read as ASCII is not in UTF-16, whatever it says.
        let encoding = declared.map(|encoding| match encoding.name() {
            "UTF-16LE" | "UTF-16BE" => UTF_8,
            _ if encoding == X_USER_DEFINED => WINDOWS_1252,
            _ => encoding,
        });
        Self { encoding, ..self }
    }

    pub fn require_ascii_based(self) -> Result<Self, Error> {
        self.or_utf8().is_ascii_compatible().then_some(self).ok_or(NOT_ASCII_BASED)
    }

    pub fn decode<'a>(&self, bytes: &'a [u8]) -> Result<Cow<'a, str>, Error> {
        if self.encoding.is_none() && !bytes.is_ascii() {
            return Err(UNDECLARED);
        }
        let text = self.or_utf8().decode_without_bom_handling_and_without_replacement(bytes);
        text.ok_or(Error::Charset("it is not valid in the page's charset; reveal the whole `body`"))
    }

    /// For comparing only: nothing that is attested comes from here.
    pub fn decode_lossy<'a>(&self, bytes: &'a [u8]) -> Cow<'a, str> {
        self.or_utf8().decode_without_bom_handling(bytes).0
    }

    /// A part of a selector, as the body would spell it.
    pub fn encode(&self, text: &str) -> Result<Vec<u8>, Error> {
        match self.or_utf8().encode(text) {
            _ if self.encoding.is_none() && !text.is_ascii() => Err(UNDECLARED),
            (bytes, _, false) => Ok(bytes.into()),
            _ => Err(Error::NoMatch("the selector has a character that the page's charset lacks")),
        }
    }

    /// The charset as far as claims can read it.
    pub fn for_claims(&self) -> Charset {
        match self.encoding {
            Some(encoding) if encoding == UTF_8 => Charset::Utf8,
            Some(encoding) if encoding.is_single_byte() => {
                Charset::SingleByte(Box::new(std::array::from_fn(|at| {
                    let byte = [0x80 + at as u8];
                    self.decode(&byte).ok().and_then(|text| text.chars().next()).unwrap_or('\0')
                })))
            }
            _ => Charset::Ascii,
        }
    }

    fn or_utf8(&self) -> &'static Encoding {
        self.encoding.unwrap_or(UTF_8)
    }
}

/// The charset in a lower-case Content-Type.
fn charset_parameter(content_type: &str) -> Option<&'static Encoding> {
    content_type.split(';').find_map(|parameter| {
        let (name, label) = parameter.split_once('=')?;
        let label = label.trim().trim_matches(['"', '\'']);
        name.trim().ends_with("charset").then(|| Encoding::for_label(label.as_bytes()))?
    })
}
