//! Turns what the user asked for into the bytes that are sent.

use std::fmt;

use serde::{Deserialize, Serialize};
use zeroize::{Zeroize, ZeroizeOnDrop, Zeroizing};

use crate::url::{Url, split_authority};
use crate::{Error, MAX_REQUESTS, MAX_SENT, Result, authority, head, quoted, sent};
use jurat_claims::selectors::is_token;

/// How much longer than the ring's longest name the host of the page that asked may be.
const PAGE_HOST_SLACK: usize = 24;

/// An HTTP request. It holds credentials, so it is wiped when dropped and `Debug` shows no value.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize, Zeroize, ZeroizeOnDrop)]
#[non_exhaustive]
pub struct Request {
    /// For example `GET`.
    pub method: String,
    /// An `https://` URL. Its path and query are sent as they are written.
    pub url: String,
    /// Names and values, in order. Host and the framing headers are added.
    #[serde(default)]
    pub headers: Vec<(String, String)>,
    /// The body, if there is one.
    #[serde(default)]
    pub body: Option<Vec<u8>>,
}

impl Request {
    /// A request with no headers and no body.
    pub fn new(method: impl Into<String>, url: impl Into<String>) -> Self {
        Self { method: method.into(), url: url.into(), headers: Vec::new(), body: None }
    }

    /// A GET with no headers.
    pub fn get(url: impl Into<String>) -> Self {
        Self::new("GET", url)
    }

    /// Adds a header.
    pub fn header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }
}

impl fmt::Debug for Request {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let names: Vec<&str> = self.headers.iter().map(|(name, _)| name.as_str()).collect();
        f.debug_struct("Request")
            .field("method", &self.method)
            .field("headers", &names)
            .finish_non_exhaustive()
    }
}

/// Requests to one site, ready to be sent on one connection.
pub struct Encoded {
    /// The host name in lower case, or an address.
    pub site: String,
    /// The TCP port.
    pub port: u16,
    /// Every request, one after another.
    pub bytes: Zeroizing<Vec<u8>>,
    /// Whether all are GET or HEAD, and so may be sent again.
    pub repeatable: bool,
}

/// Writes the requests as pipelined HTTP/1.1.
pub fn encode_requests(requests: &[Request]) -> Result<Encoded> {
    encode_requests_padded(requests, 0)
}

/// As [`encode_requests`], with spaces after each Host value up to `host_width` bytes, so that no
/// length tells the site, and likewise after each value that names it or the page that asked. HTTP
/// does not count them as part of the value.
pub fn encode_requests_padded(requests: &[Request], host_width: usize) -> Result<Encoded> {
    let (Some(first), ..=MAX_REQUESTS) = (requests.first(), requests.len()) else {
        return Err(invalid(format!("a proof holds from 1 to {MAX_REQUESTS} requests")));
    };
    let Url { site, port, .. } = Url::parse(&first.url)?;
    // Growing would leave copies of the credentials behind.
    let mut output = Output(Zeroizing::new(Vec::with_capacity(MAX_SENT)));
    for (index, request) in requests.iter().enumerate() {
        let url = Url::parse(&request.url)?;
        if (&url.site, url.port) != (&site, port) {
            return Err(Error::user(
                "several_sites",
                "the URLs of one proof must have the same host and port. Make one proof for each site",
            ));
        }
        output.request(request, &url, host_width, index + 1 == requests.len())?;
    }
    let repeatable =
        requests.iter().all(|request| matches!(request.method.as_str(), "GET" | "HEAD"));
    Ok(Encoded { site, port, bytes: output.0, repeatable })
}

/// How often a header's value holds a site's name, in any case.
pub fn mentions(value: &[u8], name: &str) -> usize {
    value
        .windows(name.len().max(1))
        .filter(|text| text.eq_ignore_ascii_case(name.as_bytes()))
        .count()
}

/// Whether a header holds the page that made the request, which may be on another host of the site.
pub fn names_the_page(header: &str) -> bool {
    ["origin", "referer"].iter().any(|known| header.eq_ignore_ascii_case(known))
}

/// The spaces that bring each mention of the site in `value` to `width` bytes.
fn site_padding(value: &str, url: &Url, width: usize) -> usize {
    let host = authority(&url.site, url.port);
    let [names, with_port] = [&url.site, &host].map(|name| mentions(value.as_bytes(), name));
    let used = names * url.site.len() + with_port * (host.len() - url.site.len());
    (names * width).saturating_sub(used).min(MAX_SENT)
}

/// The spaces after a header's value.
fn padding(name: &str, value: &str, url: &Url, width: usize) -> Result<usize> {
    let page = value.split_once("://").filter(|_| width > 0 && names_the_page(name));
    let Some((_, address)) = page else { return Ok(site_padding(value, url, width)) };
    let (host, rest) = address.split_at(address.find(['/', '?']).unwrap_or(address.len()));
    let spare = (width + PAGE_HOST_SLACK).checked_sub(host.len()).ok_or_else(|| {
        let message = format!(
            "the host in the header {} is so long that its length would tell the site. Leave the header out",
            quoted(name)
        );
        Error::user("cannot_hide", message)
    })?;
    Ok(spare + site_padding(rest, url, width))
}

fn invalid(message: impl ToString) -> Error {
    Error::user("invalid_request", message)
}

struct Output(Zeroizing<Vec<u8>>);

impl Output {
    fn request(
        &mut self,
        request: &Request,
        url: &Url,
        host_width: usize,
        is_last: bool,
    ) -> Result<()> {
        let method = request.method.as_str();
        let body = request.body.as_deref().unwrap_or_default();
        if !sent::is_method(method.as_bytes()) {
            return Err(invalid(format!(
                "{} is not a method that can be proven. Write it in capitals, such as GET or POST",
                quoted(method)
            )));
        }
        if matches!(method, "GET" | "HEAD") && !body.is_empty() {
            return Err(invalid(format!(
                "a {method} request has no body. Use POST, or move the data to the query"
            )));
        }
        let host = authority(&url.site, url.port);
        let spaces = " ".repeat(host_width.saturating_sub(host.len()));
        self.text(&[method, " ", &url.target, " HTTP/1.1\r\nHost: ", &host, &spaces, "\r\n"])?;
        for (name, value) in &request.headers {
            let value = value.trim_matches([' ', '\t']);
            if is_sent(name, value, url)? {
                let spaces = " ".repeat(padding(name, value, url, host_width)?);
                self.text(&[name, ": ", value, &spaces, "\r\n"])?;
            }
        }
        self.text(&["Accept-Encoding: identity\r\n"])?;
        if !body.is_empty() || matches!(method, "POST" | "PUT" | "PATCH") {
            self.text(&["Content-Length: ", &body.len().to_string(), "\r\n"])?;
        }
        self.text(&[if is_last { "Connection: close\r\n" } else { "" }, "\r\n"])?;
        self.bytes(body)
    }

    fn text(&mut self, parts: &[&str]) -> Result<()> {
        parts.iter().try_for_each(|part| self.bytes(part.as_bytes()))
    }

    fn bytes(&mut self, bytes: &[u8]) -> Result<()> {
        if bytes.len() > MAX_SENT - self.0.len() {
            return Err(Error::user(
                "request_too_large",
                "the requests exceed the limit of 64 KB. Leave out the cookies and headers that the site does not need",
            ));
        }
        self.0.extend_from_slice(bytes);
        Ok(())
    }
}

/// Whether a header of the user's goes on the wire. Those that are replaced or dropped do not.
fn is_sent(name: &str, value: &str, url: &Url) -> Result<bool> {
    // Developer tools list HTTP/2's pseudo-headers among the others.
    if matches!(name, ":authority" | ":method" | ":path" | ":scheme") {
        return Ok(false);
    }
    if !is_token(name) {
        return Err(invalid(
            "a header's name is empty, or holds a space or another character that HTTP forbids. Write headers as `Name: value`",
        ));
    }
    if head::has_control(value.as_bytes()) {
        return Err(invalid(format!(
            "the header {} holds a line break or another control character. Remove it",
            quoted(name)
        )));
    }
    match name.to_ascii_lowercase().as_str() {
        "host" if split_authority(value).ok() != Some((url.site.clone(), url.port)) => {
            Err(invalid(
                "the Host header differs from the URL's host, which is the one that is attested. Remove the header",
            ))
        }
        "host" | "content-length" | "accept-encoding" | "connection" | "keep-alive"
        | "proxy-connection" | "te" => Ok(false),
        lower if lower.starts_with("if-") => Ok(false),
        _ if !sent::is_refused_header(name) => Ok(true),
        _ if value.is_empty() => Ok(false),
        _ => Err(invalid(format!(
            "a request with the header {} cannot be proven. Remove it",
            quoted(name)
        ))),
    }
}
