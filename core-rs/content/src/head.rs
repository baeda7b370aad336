//! Lines and header sections, which requests, responses and trailers share.

use std::borrow::Cow;
use std::ops::Range;

use crate::{Part, View};
use jurat_claims::selectors::is_token;

const MAX_HEADERS: usize = 1024;

/// Why a message cannot be parsed.
pub(crate) enum Flaw {
    /// More bytes could still make it whole.
    Unfinished,
    Malformed(&'static str),
}

/// One header line. Its name is always open.
pub struct Header<'a> {
    /// As it was written.
    pub name: &'a str,
    /// Where the value lies, without the open blanks around it.
    pub range: Range<usize>,
    /// A hidden value is not yet known to be free of line breaks.
    pub value: Part<'a>,
}

/// The header lines of one message, in order.
#[derive(Default)]
pub struct Headers<'a>(pub Vec<Header<'a>>);

impl<'a> Headers<'a> {
    /// Those with this name, in any case.
    pub fn named(&self, name: &str) -> impl Iterator<Item = &Header<'a>> {
        self.0.iter().filter(move |header| header.name.eq_ignore_ascii_case(name))
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.named(name).next().is_some()
    }

    /// The value of a header that has to be open, and may come only once.
    pub(crate) fn single(&self, name: &str) -> Result<Option<&'a [u8]>, Flaw> {
        let mut found = self.named(name);
        match (found.next().map(|header| header.value), found.next()) {
            (None, _) => Ok(None),
            (Some(_), Some(_)) => {
                Err(Flaw::Malformed("Content-Length or Transfer-Encoding is repeated"))
            }
            (Some(Part::Hidden), _) => {
                Err(Flaw::Malformed("Content-Length or Transfer-Encoding is hidden"))
            }
            (Some(Part::Open(value)), _) => Ok(Some(value)),
        }
    }

    pub(crate) fn content_length(&self) -> Result<Option<usize>, Flaw> {
        let parse =
            |digits| number(digits, 10).ok_or(Flaw::Malformed("Content-Length is not a number"));
        self.single("content-length")?.map(parse).transpose()
    }

    /// Whether any of these headers has a hidden value.
    pub fn hides_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.named(name).any(|header| header.value == Part::Hidden))
    }

    /// The last open Content-Type, as a browser would take it. Bytes that are not UTF-8 are
    /// replaced, so that they cannot hide a charset beside them.
    pub fn content_type(&self) -> Option<Cow<'a, str>> {
        Some(String::from_utf8_lossy(self.named("content-type").last()?.value.open()?))
    }

    /// What kind of body [`Self::content_type`] announces. Text that is no media type is of no kind.
    pub fn media_type(&self) -> MediaType {
        MediaType::new(&self.content_type().unwrap_or_default())
    }

    /// Whether Content-Encoding names anything but `identity`.
    pub fn is_encoded(&self) -> bool {
        let is_plain = |value: &[u8]| value.is_empty() || value.eq_ignore_ascii_case(b"identity");
        !self.named("content-encoding").all(|header| header.value.open().is_some_and(is_plain))
    }
}

/// The value of a Content-Type.
pub struct MediaType(String);

impl MediaType {
    /// From the value of a Content-Type header.
    pub fn new(content_type: &str) -> Self {
        Self(content_type.to_ascii_lowercase())
    }

    fn essence(&self) -> &str {
        self.0.split(';').next().unwrap_or_default().trim()
    }

    /// `application/json`, or a type with the suffix `+json`.
    pub fn is_json(&self) -> bool {
        let subtype = self.essence().strip_prefix("application/");
        subtype.is_some_and(|subtype| {
            is_token(subtype) && (subtype == "json" || subtype.ends_with("+json"))
        })
    }

    /// JSON with one value on each line.
    pub fn is_json_lines(&self) -> bool {
        let subtype = self.essence().strip_prefix("application/").unwrap_or_default();
        ["ndjson", "jsonl", "jsonlines", "json-lines", "stream+json"]
            .contains(&subtype.trim_start_matches("x-"))
    }

    /// A URL-encoded form.
    pub fn is_form(&self) -> bool {
        self.essence() == "application/x-www-form-urlencoded"
    }

    /// Whether every declared charset writes ASCII as itself and uses its bytes for nothing else. In
    /// Shift JIS or UTF-7, a scan for quotes and backslashes would see another structure than the site.
    pub fn keeps_ascii(&self) -> bool {
        self.0.split("charset").skip(1).all(|rest| {
            let label = rest.trim_start_matches([' ', '=', '"', '\'']);
            ["utf-8", "utf8", "us-ascii", "ascii", "iso-8859-", "latin1", "windows-125"]
                .iter()
                .any(|known| label.starts_with(known))
        })
    }
}

pub(crate) fn has_control(value: &[u8]) -> bool {
    value.iter().any(|byte| byte.is_ascii_control() && *byte != b'\t')
}

/// Digits alone, with no sign. A number too great for any message saturates, alike on every platform.
pub(crate) fn number(digits: &[u8], radix: u32) -> Option<usize> {
    let push = |sum: usize, &digit| {
        Some((sum * radix as usize + char::from(digit).to_digit(radix)? as usize).min(1 << 27))
    };
    digits.iter().try_fold(0, push).filter(|_| !digits.is_empty())
}

/// The line that starts at `at`, without its CRLF. Moves `at` past it.
pub(crate) fn line(view: &View, at: &mut usize) -> Result<Range<usize>, Flaw> {
    let end = view.find(*at..view.len(), b"\r\n").ok_or(Flaw::Unfinished)?;
    match view.get(end..end + 2) {
        Some(b"\r\n") => Ok(std::mem::replace(at, end + 2)..end),
        _ if end + 1 == view.len() && view.byte(end) == Some(b'\r') => Err(Flaw::Unfinished),
        _ => Err(Flaw::Malformed("a line does not end in CRLF")),
    }
}

/// Header lines up to the empty one. Moves `at` past that.
pub(crate) fn headers<'a>(view: &View<'a>, at: &mut usize) -> Result<Headers<'a>, Flaw> {
    let mut headers = Vec::new();
    loop {
        let line = line(view, at)?;
        if line.is_empty() {
            return Ok(Headers(headers));
        }
        if headers.len() == MAX_HEADERS {
            return Err(Flaw::Malformed("it has more than 1024 headers"));
        }
        headers.push(header(view, line)?);
    }
}

fn header<'a>(view: &View<'a>, line: Range<usize>) -> Result<Header<'a>, Flaw> {
    let name = view.find(line.clone(), b":").and_then(|colon| view.get(line.start..colon));
    let name = name.filter(|name| is_token(name)).and_then(|name| str::from_utf8(name).ok());
    let name =
        name.ok_or(Flaw::Malformed("a header line does not start with a name and a colon"))?;
    let is_blank = |at| matches!(view.byte(at), Some(b' ' | b'\t'));
    let mut range = line.start + name.len() + 1..line.end;
    while !range.is_empty() && is_blank(range.start) {
        range.start += 1;
    }
    while !range.is_empty() && is_blank(range.end - 1) {
        range.end -= 1;
    }
    let value =
        view.part(range.clone()).ok_or(Flaw::Malformed("a header value is only partly hidden"))?;
    Ok(Header { name, range, value })
}
