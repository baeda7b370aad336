//! What a body's bytes mean, decided from the Content-Type and a few opened bytes.
//!
//! Prover and verifier run the same code: one on the start of the body, the other on the evidence. Leaving
//! evidence out never selects another charset; it only restricts the proof to ASCII.

use std::{borrow::Cow, ops::Range};

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252, X_USER_DEFINED};
use jurat_claims::Charset;

use crate::{
    Error,
    tokens::{Attributes, Kind, scan},
};

/// Browsers look this far for a `meta` tag.
const META_REACH: usize = 1024;
const UTF_8_MARK: &[u8] = b"\xef\xbb\xbf";
const NOT_ASCII_BASED: Error =
    Error::Charset("UTF-16 and ISO-2022 are not supported; reveal the whole `body` instead");

/// How a body is to be read.
pub(crate) struct Reading {
    pub is_html: bool,
    /// Whether `&` starts an entity, as in HTML and XML.
    pub has_entities: bool,
    /// Unless it is known, only ASCII has a meaning.
    encoding: Option<&'static Encoding>,
    /// The bytes of the body that the encoding rests on.
    pub evidence: Vec<Range<usize>>,
}

impl Reading {
    /// From pieces of the body with their offsets.
    pub fn new(content_type: Option<&str>, pieces: &[(usize, &[u8])]) -> Result<Self, Error> {
        let content_type = content_type.unwrap_or("text/html").to_ascii_lowercase();
        let media_type = content_type.split(';').next().unwrap_or_default().trim();
        let is_html = matches!(media_type, "text/html" | "application/xhtml+xml");
        let has_entities = is_html || media_type.ends_with("/xml") || media_type.ends_with("+xml");
        let starts = pieces.iter().filter(|piece| piece.0 == 0).map(|piece| piece.1);
        let start = starts.max_by_key(|start| start.len()).unwrap_or_default();

        let mut evidence = Vec::new();
        let mut encoding = charset_parameter(&content_type).or((!is_html).then_some(UTF_8));
        match Encoding::for_bom(start) {
            Some((marked, _)) if marked != UTF_8 => return Err(NOT_ASCII_BASED),
            Some((_, len)) if encoding != Some(UTF_8) => {
                evidence.push(0..len);
                encoding = Some(UTF_8);
            }
            _ => {}
        }
        if let (None, Some((declared, span))) = (encoding, first_meta(pieces)) {
            evidence.push(span);
            encoding = Some(declared);
        }
        if let Some(other) = encoding.filter(|&encoding| encoding != UTF_8) {
            if !other.is_ascii_compatible() {
                return Err(NOT_ASCII_BASED);
            }
            // A byte-order mark would overrule the declaration, so its absence is shown.
            match start.iter().zip(UTF_8_MARK).position(|(byte, mark)| byte != mark) {
                Some(at) => evidence.insert(0, 0..at + 1),
                None => encoding = None,
            }
        }
        Ok(Self { is_html, has_entities, encoding, evidence })
    }

    pub fn decode<'a>(&self, bytes: &'a [u8]) -> Result<Cow<'a, str>, Error> {
        // An escape byte could switch an unseen ISO-2022 to other characters.
        if self.encoding.is_none() && (!bytes.is_ascii() || bytes.contains(&0x1b)) {
            return Err(Error::Charset(
                "it is not ASCII, and the page names no charset in its Content-Type or its first 1024 \
                 bytes; select an ASCII part with `text:`, or reveal the whole `body`",
            ));
        }
        let text = self.or_utf8().decode_without_bom_handling_and_without_replacement(bytes);
        text.ok_or(Error::Charset("it is not valid in the page's charset; reveal the whole `body`"))
    }

    /// For searching only: nothing that is attested comes from here.
    pub fn decode_lossy<'a>(&self, bytes: &'a [u8]) -> Cow<'a, str> {
        self.or_utf8().decode_without_bom_handling(bytes).0
    }

    pub fn encode<'a>(&self, text: &'a str) -> Option<Cow<'a, [u8]>> {
        let (bytes, _, unmappable) = self.or_utf8().encode(text);
        (!unmappable).then_some(bytes)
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

fn first_meta(pieces: &[(usize, &[u8])]) -> Option<(&'static Encoding, Range<usize>)> {
    let mut found = Vec::new();
    for &(offset, piece) in pieces {
        let piece = &piece[..piece.len().min(META_REACH.saturating_sub(offset))];
        scan(piece, |token| {
            if matches!(&token.kind, Kind::Start { name, .. } if name == "meta") {
                let span = offset + token.span.start..offset + token.span.end;
                found.extend(declared_by(&piece[token.span]).map(|encoding| (encoding, span)));
            }
            true
        });
    }
    found.into_iter().min_by_key(|(_, span)| span.start)
}

fn declared_by(meta: &[u8]) -> Option<&'static Encoding> {
    let attributes = Attributes::of(&String::from_utf8_lossy(meta).to_ascii_lowercase());
    let encoding = match attributes.get("charset") {
        Some(label) => Encoding::for_label(label.as_bytes())?,
        None if attributes.get("http-equiv")? == "content-type" => {
            charset_parameter(attributes.get("content")?)?
        }
        None => return None,
    };
    // A tag that could be read as ASCII is not in UTF-16, whatever it says.
    Some(match encoding.name() {
        "UTF-16LE" | "UTF-16BE" => UTF_8,
        _ if encoding == X_USER_DEFINED => WINDOWS_1252,
        _ => encoding,
    })
}
