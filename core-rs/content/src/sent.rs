//! The requests of a connection, with every byte accounted for.

use std::ops::Range;

use crate::head::{self, Flaw, Flaw::Malformed};
use crate::{Error, Headers, MAX_REQUESTS, Part, Result, View};

const VERSION: &[u8] = b" HTTP/1.1";

/// One request. Outside `body`, only the values listed here can be hidden.
pub struct SentRequest<'a> {
    /// In capitals.
    pub method: &'a str,
    /// The path's segments, without their slashes.
    pub path: Vec<(Range<usize>, Part<'a>)>,
    /// The query's parameters.
    pub query: Vec<Parameter<'a>>,
    /// Every header.
    pub headers: Headers<'a>,
    /// The value of the one Host header, and where it lies.
    pub host: (Range<usize>, Part<'a>),
    /// Empty if there is none. Nothing has been checked of its bytes.
    pub body: Range<usize>,
}

/// One `name=value` of a query or a form. Without `=`, the value is empty.
pub struct Parameter<'a> {
    /// As it was sent.
    pub name: &'a [u8],
    /// Where the value lies.
    pub range: Range<usize>,
    /// A hidden value is not yet known to be free of separators.
    pub value: Part<'a>,
}

/// Parses all that was sent, from its first byte to its last.
pub fn parse_requests<'a>(view: &View<'a>) -> Result<Vec<SentRequest<'a>>> {
    let (mut requests, mut at) = (Vec::new(), 0);
    while at < view.len() || requests.is_empty() {
        if requests.len() == MAX_REQUESTS {
            return Err(refusal(Malformed("a proof holds at most 64 requests")));
        }
        requests.push(request(view, &mut at).map_err(refusal)?);
    }
    Ok(requests)
}

/// Parses `range` as parameters joined by `&`.
pub fn parse_parameters<'a>(view: &View<'a>, range: Range<usize>) -> Result<Vec<Parameter<'a>>> {
    parameters(view, range).map_err(refusal)
}

/// Headers that would change the framing, or ask for a part of the answer only.
pub(crate) fn is_refused_header(name: &str) -> bool {
    // Gateways in the CGI tradition read `_` as `-`.
    let name = name.to_ascii_lowercase().replace('_', "-");
    matches!(name.as_str(), "transfer-encoding" | "range" | "upgrade" | "expect")
}

pub(crate) fn is_method(method: &[u8]) -> bool {
    !method.is_empty()
        && method != b"CONNECT"
        && method.iter().all(|byte| byte.is_ascii_uppercase() || *byte == b'-')
}

fn refusal(flaw: Flaw) -> Error {
    let reason = match flaw {
        Flaw::Unfinished => "it is cut short",
        Malformed(reason) => reason,
    };
    Error::user("invalid_request", format!("the request cannot be attested: {reason}"))
}

fn request<'a>(view: &View<'a>, at: &mut usize) -> Result<SentRequest<'a>, Flaw> {
    let line = head::line(view, at)?;
    let method = view.find(line.clone(), b" ").and_then(|space| view.get(line.start..space));
    let method =
        method.filter(|method| is_method(method)).and_then(|method| str::from_utf8(method).ok());
    let method =
        method.ok_or(Malformed("its method is not an open word in capitals, or is CONNECT"))?;

    let target = line.start + method.len() + 1..line.end.saturating_sub(VERSION.len());
    let is_visible =
        |bytes: &[u8]| bytes.iter().all(|byte| byte.is_ascii_graphic() && *byte != b'#');
    if target.is_empty()
        || view.byte(target.start) != Some(b'/')
        || view.get(target.end..line.end) != Some(VERSION)
        || !view.runs(target.clone()).all(|(_, bytes)| is_visible(bytes))
    {
        return Err(Malformed("its first line is not `METHOD /path HTTP/1.1`"));
    }
    let mark = view.find(target.clone(), b"?");
    let segments = view.split(target.start + 1..mark.unwrap_or(target.end), b'/').into_iter();
    let path =
        segments.map(|range| Some((range.clone(), view.part(range)?))).collect::<Option<_>>();
    let path = path.ok_or(Malformed("a path segment is only partly hidden"))?;
    let query =
        mark.map(|mark| parameters(view, mark + 1..target.end)).transpose()?.unwrap_or_default();

    let headers = head::headers(view, at)?;
    if headers.0.iter().any(|header| is_refused_header(header.name)) {
        return Err(Malformed("it has a Transfer-Encoding, Range, Upgrade or Expect header"));
    }
    if headers.0.iter().any(|header| header.value.open().is_some_and(head::has_control)) {
        return Err(Malformed("a header value holds a control character"));
    }
    if headers.has("content_length") {
        return Err(Malformed("a framing header is misspelt"));
    }
    // A proxy drops every header that Connection names, Content-Length and its own among them.
    let is_option = |value: &[u8]| {
        value.eq_ignore_ascii_case(b"close") || value.eq_ignore_ascii_case(b"keep-alive")
    };
    if !headers.named("connection").all(|header| header.value.open().is_some_and(is_option)) {
        return Err(Malformed("its Connection header is not an open `close` or `keep-alive`"));
    }
    let host = match headers.named("host").collect::<Vec<_>>()[..] {
        [host] => (host.range.clone(), host.value),
        _ => return Err(Malformed("it has no Host header, or several")),
    };
    let body = *at..*at + headers.content_length()?.unwrap_or(0);
    if body.end > view.len() {
        return Err(Flaw::Unfinished);
    }
    if matches!(method, "GET" | "HEAD") && !body.is_empty() {
        return Err(Malformed("GET and HEAD have no body"));
    }
    *at = body.end;
    Ok(SentRequest { method, path, query, headers, host, body })
}

fn parameters<'a>(view: &View<'a>, range: Range<usize>) -> Result<Vec<Parameter<'a>>, Flaw> {
    let parameter = |whole: Range<usize>| {
        let equals = view.find(whole.clone(), b"=");
        let name = view
            .get(whole.start..equals.unwrap_or(whole.end))
            .ok_or(Malformed("a parameter's name is hidden"))?;
        let range = equals.map_or(whole.end, |equals| equals + 1)..whole.end;
        let value = view
            .part(range.clone())
            .ok_or(Malformed("a parameter's value is only partly hidden"))?;
        Ok(Parameter { name, range, value })
    };
    view.split(range, b'&').into_iter().map(parameter).collect()
}
