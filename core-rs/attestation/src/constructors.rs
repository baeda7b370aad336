//! Makes a payload's parts, which other crates cannot spell out because they may grow.
//!
//! Each constructor takes what has no safe default.

use crate::{
    Claim, Commitment, Exchange, Field, Mode, Payload, Pseudonym, Request, Response, Route, Tie,
    Tls, Trust, payload::VERSION,
};

type Pairs = Vec<(String, Option<String>)>;

#[doc(hidden)]
impl Payload {
    /// Private to Jurat. It has no site and no dates yet, so no reader accepts it.
    pub fn new(mode: Mode, route: Route, trust: Trust, tls: Tls, exchanges: Vec<Exchange>) -> Self {
        Self {
            v: VERSION,
            iss: String::new(),
            iat: 0,
            observed_at: 0,
            jti: String::new(),
            aud: None,
            nonce: None,
            cnf: None,
            mode,
            options: Vec::new(),
            route,
            trust,
            site: String::new(),
            sites: Vec::new(),
            port: None,
            tls,
            certificate_sha256: None,
            same_credentials: false,
            exchanges,
        }
    }
}

#[doc(hidden)]
impl Tls {
    /// Private to Jurat.
    pub fn new(version: &str, suite: &str, group: &str) -> Self {
        Self { version: version.into(), suite: suite.into(), group: group.into() }
    }
}

#[doc(hidden)]
impl Exchange {
    /// Private to Jurat.
    pub fn new(request: Request, status: u16, headers: Pairs) -> Self {
        let response = Response { status, headers };
        Self {
            request,
            response,
            fields: vec![],
            claims: vec![],
            commitments: vec![],
            pseudonyms: vec![],
            ties: vec![],
        }
    }
}

#[doc(hidden)]
impl Request {
    /// Private to Jurat.
    pub fn new(
        method: String,
        path: Vec<Option<String>>,
        query: Pairs,
        headers: Pairs,
        body: Option<crate::Body>,
    ) -> Self {
        Self { method, path, query, headers, body }
    }
}

#[doc(hidden)]
impl Field {
    /// Private to Jurat. The type of an optional field that is proven not to be there.
    pub const ABSENT: &str = "absent";

    /// Private to Jurat.
    pub fn new(selector: String, kind: String, value: String) -> Self {
        Self { selector, kind, value, format: None, context: None }
    }
}

#[doc(hidden)]
impl Claim {
    /// Private to Jurat.
    pub fn new(
        selector: String,
        kind: String,
        op: String,
        value: serde_json::Value,
        format: Option<String>,
    ) -> Self {
        Self { selector, kind, op, value, format, context: None }
    }
}

#[doc(hidden)]
impl Commitment {
    /// Private to Jurat. The points are made last.
    pub fn new(selector: String, kind: String, scale: Option<u8>, format: Option<String>) -> Self {
        Self { selector, kind, scale, format, context: None, points: Vec::new() }
    }
}

#[doc(hidden)]
impl Pseudonym {
    /// Private to Jurat. The value is made last.
    pub fn new(selector: String) -> Self {
        Self { selector, value: String::new() }
    }
}

#[doc(hidden)]
impl Tie {
    /// Private to Jurat. The digest is made last.
    pub fn new(name: String, selector: String) -> Self {
        Self { name, selector, digest: String::new() }
    }

    /// Private to Jurat: what [`Self::is_name`] accepts.
    pub const NAME_RULE: &str = "a tie's name has 1 to 32 letters, digits, `_` or `-`";

    /// Private to Jurat.
    pub fn is_name(name: &str) -> bool {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
        (1..=32).contains(&name.len()) && name.bytes().all(is_plain)
    }
}
