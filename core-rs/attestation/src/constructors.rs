//! Constructors of a payload's parts, for the verifier. Other crates need them because the types are
//! non-exhaustive.

use crate::{
    Claim, Commitment, Exchange, Field, Mode, Payload, Pseudonym, Request, Response, Route, Tie,
    Tls, Trust, payload::VERSION,
};

type Pairs = Vec<(String, Option<String>)>;

#[doc(hidden)]
impl Payload {
    /// A payload with no site and no dates yet. No reader accepts it until those are set.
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
    /// The parameters of a connection, by their IANA names.
    pub fn new(version: &str, suite: &str, group: &str) -> Self {
        Self { version: version.into(), suite: suite.into(), group: group.into() }
    }
}

#[doc(hidden)]
impl Exchange {
    /// An exchange of which nothing is proven yet.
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
    /// The type of an optional field that is proven not to be there.
    pub const ABSENT: &str = "absent";

    pub fn new(selector: String, kind: String, value: String) -> Self {
        Self { selector, kind, value, format: None, context: None }
    }
}

#[doc(hidden)]
impl Claim {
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
    /// A commitment whose points are added once the proof has passed.
    pub fn new(selector: String, kind: String, scale: Option<u8>, format: Option<String>) -> Self {
        Self { selector, kind, scale, format, context: None, points: Vec::new() }
    }
}

#[doc(hidden)]
impl Pseudonym {
    /// A pseudonym whose value is added once the proof has passed.
    pub fn new(selector: String) -> Self {
        Self { selector, value: String::new() }
    }
}

#[doc(hidden)]
impl Tie {
    /// A tie whose digest is added once the proof has passed.
    pub fn new(name: String, selector: String) -> Self {
        Self { name, selector, digest: String::new() }
    }

    /// The rule of [`Self::is_name`], for error messages.
    pub const NAME_RULE: &str = "a tie's name has 1 to 32 letters, digits, `_` or `-`";

    /// Whether a tie may have this name.
    pub fn is_name(name: &str) -> bool {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
        (1..=32).contains(&name.len()) && name.bytes().all(is_plain)
    }
}
