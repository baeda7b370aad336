//! The responses of a connection, each proven complete and paired with its request.

use std::ops::Range;

use crate::head::{self, Flaw, Flaw::Malformed};
use crate::{
    BodyMap, Error, Header, Headers, MAX_CHUNKS, MAX_RECEIVED, Part, Result, SentRequest, View,
    parse_requests,
};

const MAX_INTERIM: usize = 16;
/// In all responses of a connection, trailers included.
const MAX_HEADERS: usize = 16_384;
const TOO_LONG: &str = "the responses exceed the limit of 16 MB. Choose a smaller page";

/// Free text that means nothing to HTTP: the words after a status, or a chunk's extensions.
pub struct Remark<'a> {
    /// Where it lies. It is never empty.
    pub range: Range<usize>,
    /// A hidden remark is not yet known to be free of line breaks.
    pub text: Part<'a>,
}

/// One final response. Only its body, its remarks and the values of its headers can be hidden.
pub struct ReceivedResponse<'a> {
    /// The final status.
    pub status: u16,
    /// The words after it.
    pub reason: Option<Remark<'a>>,
    /// The words after each 1xx status, and the extensions of each chunk.
    pub remarks: Vec<Remark<'a>>,
    /// The headers of the 1xx responses before it.
    pub interim: Headers<'a>,
    /// Its own headers.
    pub headers: Headers<'a>,
    /// Empty unless the body is chunked.
    pub trailers: Headers<'a>,
    /// Where the body lies.
    pub body: BodyMap,
    /// Whether only the connection's end delimits the body. Some sites send close_notify after giving
    /// up on a client that stalls, so a prover may have cut such a body short.
    pub is_open_ended: bool,
    /// All of it, from the first interim response on.
    pub range: Range<usize>,
}

impl<'a> ReceivedResponse<'a> {
    /// Every line whose value can be hidden, in order.
    pub fn all_headers(&self) -> impl Iterator<Item = &Header<'a>> {
        self.interim.0.iter().chain(&self.headers.0).chain(&self.trailers.0)
    }

    /// The reason, and then the other remarks.
    pub fn all_remarks(&self) -> impl Iterator<Item = &Remark<'a>> {
        self.reason.iter().chain(&self.remarks)
    }

    /// An error that says why this response may lack what the user saw in the browser, such as a redirect.
    pub fn explanation(&self) -> Option<Error> {
        let has = |name| self.headers.named(name).next().is_some();
        let (code, advice) = match self.status {
            _ if has("cf-mitigated")
                || has("x-amzn-waf-action")
                || (self.status == 403 && has("x-datadome")) =>
            {
                (
                    "bot_challenge",
                    "a bot challenge. Pass it in the browser and use the new cookies, or connect from your own address with --direct or a relay",
                )
            }
            204 | 205 => ("no_content", "no body. Choose the request that carries the data"),
            304 => (
                "no_content",
                "no body, as if the page were cached. Remove the request's cache parameters",
            ),
            300..=399 => (
                "redirected",
                "a redirect, often to a login page. Redirects are not followed: log in again, or give the address that the browser ends up at",
            ),
            401 => ("unauthorized", "not logged in. Log in again and use the new cookies or token"),
            403 => (
                "forbidden",
                "access refused. Log in again; if the site blocks the verifier's address, connect with --direct or a relay",
            ),
            429 => ("rate_limited", "too many requests. Wait, then try again"),
            400..=499 => (
                "site_status",
                "it rejects the request. Check the address, method, headers and body",
            ),
            500.. => ("site_status", "an error of its own. Try again later"),
            _ => return None,
        };
        Some(Error::site(code, format!("the site answered {}: {advice}", self.status)))
    }
}

/// Parses all that was received: exactly one complete response for each request.
pub fn parse_responses<'a>(
    view: &View<'a>,
    requests: &[SentRequest],
    close_notify: bool,
) -> Result<Vec<ReceivedResponse<'a>>> {
    if view.len() > MAX_RECEIVED {
        return Err(Error::site("response_too_large", TOO_LONG));
    }
    let remarks = Vec::new();
    let mut parser = Parser { view, at: 0, chunks: 0, headers: 0, remarks, close_notify };
    let mut responses = Vec::new();
    for (index, request) in requests.iter().enumerate() {
        let (number, count) = (index + 1, requests.len());
        responses.push(parser.response(request.method == "HEAD").map_err(|flaw| match flaw {
            Flaw::Unfinished => Error::site(
                "truncated",
                format!(
                    "response {number} of {count} is truncated, or nothing proves its end: no length, last chunk or TLS close_notify. \
                     Try again, with one request for each proof if the site does not pipeline"
                ),
            ),
            Malformed(TOO_LONG) => Error::site("response_too_large", TOO_LONG),
            Malformed(reason) => Error::site("invalid_response", format!("response {number} of {count} cannot be attested: {reason}")),
        })?);
    }
    if parser.at != view.len() {
        return Err(Error::site(
            "invalid_response",
            "the site sent data after the last response, so no response can be attested",
        ));
    }
    Ok(responses)
}

/// Whether each request in `sent` has its whole response. An error means that waiting cannot help.
pub fn responses_complete(sent: &[u8], received: &[u8], close_notify: bool) -> Result<bool> {
    match parse_responses(
        &View::whole(received),
        &parse_requests(&View::whole(sent))?,
        close_notify,
    ) {
        Ok(_) => Ok(true),
        Err(error) if error.code() == "truncated" => Ok(false),
        Err(error) => Err(error),
    }
}

type Parsed<T> = std::result::Result<T, Flaw>;

struct Parser<'v, 'a> {
    view: &'v View<'a>,
    at: usize,
    chunks: usize,
    headers: usize,
    /// Of the response that is being read.
    remarks: Vec<Remark<'a>>,
    close_notify: bool,
}

impl<'a> Parser<'_, 'a> {
    fn response(&mut self, to_head: bool) -> Parsed<ReceivedResponse<'a>> {
        let start = self.at;
        let mut interim = Headers::default();
        for _ in 0..=MAX_INTERIM {
            let (status, reason, is_old) = self.status_line()?;
            let headers = self.headers()?;
            match status {
                101 => return Err(Malformed("it switches to another protocol (status 101)")),
                206 => return Err(Malformed("it holds only a part of the page (status 206)")),
                ..200 => {
                    self.remarks.extend(reason);
                    interim.0.extend(headers.0);
                }
                _ => {
                    let is_bodiless = to_head || matches!(status, 204 | 304);
                    let (body, trailers) = self.body(&headers, is_old, is_bodiless)?;
                    let has = |name| headers.named(name).next().is_some();
                    let is_framed = has("content-length") || has("transfer-encoding");
                    return Ok(ReceivedResponse {
                        status,
                        reason,
                        remarks: std::mem::take(&mut self.remarks),
                        interim,
                        headers,
                        trailers,
                        body,
                        is_open_ended: !is_bodiless && !is_framed,
                        range: start..self.at,
                    });
                }
            }
        }
        Err(Malformed("more than 16 interim responses come before it"))
    }

    fn headers(&mut self) -> Parsed<Headers<'a>> {
        let headers = head::headers(self.view, &mut self.at)?;
        self.headers += headers.0.len();
        if self.headers > MAX_HEADERS {
            return Err(Malformed("the responses have more than 16,384 headers"));
        }
        Ok(headers)
    }

    /// A line's open start, and the remark after the first `separator` that comes from `skip` bytes on.
    fn remarked_line(
        &mut self,
        skip: usize,
        separator: &[u8],
    ) -> Parsed<(&'a [u8], Option<Remark<'a>>)> {
        let line = head::line(self.view, &mut self.at)?;
        let mark = self.view.find(line.start + skip..line.end, separator);
        let start = self.view.get(line.start..mark.unwrap_or(line.end));
        let start = start.ok_or(Malformed("a status or a chunk's size is hidden"))?;
        let range = mark.map_or(line.end, |mark| mark + 1)..line.end;
        let text = self.view.part(range.clone());
        let text = text.ok_or(Malformed("a reason or a chunk extension is only partly hidden"))?;
        Ok((start, (!range.is_empty()).then_some(Remark { range, text })))
    }

    /// The status, the words after it, and whether the version is HTTP/1.0.
    fn status_line(&mut self) -> Parsed<(u16, Option<Remark<'a>>, bool)> {
        let (line, reason) = self.remarked_line(9, b" ")?;
        let status = line.get(9..).and_then(|digits| head::number(digits, 10));
        match (line.get(..9), status, line.len()) {
            (Some(version @ (b"HTTP/1.1 " | b"HTTP/1.0 ")), Some(status @ 100..), 12) => {
                Ok((status as u16, reason, version == b"HTTP/1.0 "))
            }
            _ => Err(Malformed("it does not start with an HTTP/1 status line")),
        }
    }

    fn body(
        &mut self,
        headers: &Headers,
        is_old: bool,
        is_bodiless: bool,
    ) -> Parsed<(BodyMap, Headers<'a>)> {
        if headers.hides_any(&["content-type", "content-encoding"]) {
            return Err(Malformed("Content-Type or Content-Encoding is hidden"));
        }
        let mut body = BodyMap::default();
        match (headers.single("transfer-encoding")?, headers.content_length()?) {
            (Some(_), Some(_)) => {
                return Err(Malformed("it has both Transfer-Encoding and Content-Length"));
            }
            _ if is_bodiless => {}
            (Some(coding), None) if coding.eq_ignore_ascii_case(b"chunked") && !is_old => {
                return self.chunked();
            }
            (Some(_), None) => {
                return Err(Malformed("its Transfer-Encoding is not HTTP/1.1's `chunked`"));
            }
            (None, Some(length)) => body.push(self.take(length)?),
            (None, None) if self.close_notify => body.push(self.take(self.view.len() - self.at)?),
            (None, None) => return Err(Flaw::Unfinished),
        }
        Ok((body, Headers::default()))
    }

    fn chunked(&mut self) -> Parsed<(BodyMap, Headers<'a>)> {
        let mut body = BodyMap::default();
        loop {
            let (size, extensions) = self.remarked_line(0, b";")?;
            self.remarks.extend(extensions);
            let size = head::number(size.trim_ascii_end(), 16)
                .ok_or(Malformed("a chunk's size is not a number"))?;
            if size == 0 {
                return Ok((body, self.headers()?));
            }
            self.chunks += 1;
            if self.chunks > MAX_CHUNKS {
                return Err(Malformed("the responses have more than 262,144 chunks"));
            }
            body.push(self.take(size)?);
            let end = self.take(2)?;
            if self.view.get(end) != Some(b"\r\n") {
                return Err(Malformed("a chunk does not end in CRLF"));
            }
        }
    }

    fn take(&mut self, length: usize) -> Parsed<Range<usize>> {
        if length > MAX_RECEIVED {
            return Err(Malformed(TOO_LONG));
        }
        if length > self.view.len() - self.at {
            return Err(Flaw::Unfinished);
        }
        self.at += length;
        Ok(self.at - length..self.at)
    }
}
