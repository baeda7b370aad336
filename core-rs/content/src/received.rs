//! The responses of a connection, each proven complete and paired with its request.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::head::{self, Flaw, Flaw::Malformed};
use crate::{
    Body, Error, Header, Headers, MAX_CHUNKS, MAX_RECEIVED, Result, SentRequest, View,
    parse_requests,
};

const MAX_INTERIM: usize = 16;
/// In all responses of a connection, trailers included.
const MAX_HEADERS: usize = 16_384;
const TOO_LONG: &str = "the responses exceed the limit of 16 MB. Choose a smaller page";

/// One final response. Only its body and the values of its headers can be hidden.
pub struct Response<'a> {
    /// The final status.
    pub status: u16,
    /// The words after it.
    pub reason: &'a [u8],
    /// The other free text that is always open: the words after a 1xx status, and chunk extensions.
    pub remarks: BTreeSet<&'a [u8]>,
    /// The headers of the 1xx responses before it.
    pub interim: Headers<'a>,
    /// Its own headers.
    pub headers: Headers<'a>,
    /// Empty unless the body is chunked.
    pub trailers: Headers<'a>,
    /// Where the body lies.
    pub body: Body,
    /// All of it, from the first interim response on.
    pub range: Range<usize>,
}

impl<'a> Response<'a> {
    /// Every line whose value can be hidden, in order.
    pub fn all_headers(&self) -> impl Iterator<Item = &Header<'a>> {
        self.interim.0.iter().chain(&self.headers.0).chain(&self.trailers.0)
    }

    /// Why this response may lack what the user saw in the browser, if its head tells.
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
) -> Result<Vec<Response<'a>>> {
    if view.len() > MAX_RECEIVED {
        return Err(Error::site("response_too_large", TOO_LONG));
    }
    let remarks = BTreeSet::new();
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
    remarks: BTreeSet<&'a [u8]>,
    close_notify: bool,
}

impl<'a> Parser<'_, 'a> {
    fn response(&mut self, to_head: bool) -> Parsed<Response<'a>> {
        let start = self.at;
        let mut interim = Headers::default();
        for _ in 0..=MAX_INTERIM {
            let (status, reason, is_old) = self.status_line()?;
            let headers = self.headers()?;
            match status {
                101 => return Err(Malformed("it switches to another protocol (status 101)")),
                206 => return Err(Malformed("it holds only a part of the page (status 206)")),
                ..200 => {
                    self.remark(reason);
                    interim.0.extend(headers.0);
                }
                _ => {
                    let (body, trailers) =
                        self.body(&headers, is_old, to_head || matches!(status, 204 | 304))?;
                    return Ok(Response {
                        status,
                        reason,
                        remarks: std::mem::take(&mut self.remarks),
                        interim,
                        headers,
                        trailers,
                        body,
                        range: start..self.at,
                    });
                }
            }
        }
        Err(Malformed("more than 16 interim responses come before it"))
    }

    fn remark(&mut self, text: &'a [u8]) {
        if !text.is_empty() {
            self.remarks.insert(text);
        }
    }

    fn headers(&mut self) -> Parsed<Headers<'a>> {
        let headers = head::headers(self.view, &mut self.at)?;
        self.headers += headers.0.len();
        if self.headers > MAX_HEADERS {
            return Err(Malformed("the responses have more than 16,384 headers"));
        }
        Ok(headers)
    }

    fn open_line(&mut self) -> Parsed<&'a [u8]> {
        let line = head::line(self.view, &mut self.at)?;
        self.view.get(line).ok_or(Malformed("a status line or chunk framing is hidden"))
    }

    /// The status, the words after it, and whether the version is HTTP/1.0.
    fn status_line(&mut self) -> Parsed<(u16, &'a [u8], bool)> {
        let line = self.open_line()?;
        let status = line.get(9..12).and_then(|digits| head::number(digits, 10));
        match (line.get(..9), status, line.get(12)) {
            (
                Some(version @ (b"HTTP/1.1 " | b"HTTP/1.0 ")),
                Some(status @ 100..),
                None | Some(b' '),
            ) => Ok((status as u16, line[12..].trim_ascii(), version == b"HTTP/1.0 ")),
            _ => Err(Malformed("it does not start with an HTTP/1 status line")),
        }
    }

    fn body(
        &mut self,
        headers: &Headers,
        is_old: bool,
        is_bodiless: bool,
    ) -> Parsed<(Body, Headers<'a>)> {
        if headers.hides_any(&["content-type", "content-encoding"]) {
            return Err(Malformed("Content-Type or Content-Encoding is hidden"));
        }
        let mut body = Body::default();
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

    fn chunked(&mut self) -> Parsed<(Body, Headers<'a>)> {
        let mut body = Body::default();
        loop {
            let mut parts = self.open_line()?.splitn(2, |byte| *byte == b';');
            let size = parts.next().unwrap_or_default();
            self.remark(parts.next().unwrap_or_default());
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
