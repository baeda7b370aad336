//! What an attestation says. `None` stands for a value that stayed hidden.

use std::str::FromStr;

use derive_more::Display;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::error::error;
use crate::text::quoted;

/// The version of the attestation format that this crate writes. It reads all earlier ones too.
pub(crate) const VERSION: u32 = 2;

/// The signed content of an attestation.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Payload {
    /// The format's version.
    pub v: u32,
    /// The verifier that vouches.
    pub iss: String,
    /// When it signed, in seconds since 1970.
    pub iat: u64,
    /// When the connection to the site began, in seconds since 1970. In version 1, when it ended.
    pub observed_at: u64,
    /// A unique id.
    pub jti: String,
    /// Whom the proof is for.
    pub aud: Option<String>,
    /// The audience's challenge.
    pub nonce: Option<String>,
    /// The key that signs presentations of this attestation.
    pub cnf: Option<Confirmation>,
    /// How the proof was made.
    pub mode: Mode,
    /// The protocol's options that were used, such as `garbled-proof`. None weakens the mode.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    /// Who dialled the site.
    pub route: Route,
    /// Where the site's certificate chain ends.
    pub trust: Trust,
    /// The name in the site's certificate. Empty if the site is hidden.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub site: String,
    /// If the site is hidden, the names of which it is one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sites: Vec<String>,
    /// Present only if the verifier dialled.
    pub port: Option<u16>,
    /// What the connection used.
    pub tls: Tls,
    /// The SHA-256 of the site's certificate in hexadecimal, by which logs and revocations can be
    /// looked up. Absent if the site is hidden, and in version 1.
    pub certificate_sha256: Option<String>,
    /// Whether several requests are proven to carry the same Cookie, the same Authorization, and the
    /// same value in each other hidden header that is not a browser's own.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub same_credentials: bool,
    /// Each request with its response, in order.
    pub exchanges: Vec<Exchange>,
}

/// The holder's public key (RFC 7800).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Confirmation {
    /// A P-256 key in JWK form.
    pub jwk: serde_json::Value,
}

/// Which application keys the prover is kept from until the connection is over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Display)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[display("{}", self.as_str())]
pub enum Mode {
    /// Both. A forger has to break the cryptography.
    #[default]
    Mpc,
    /// The site's. A forger who diverts the verifier's route to the site can change the request.
    Split,
    /// None. A forger who diverts the verifier's route to the site can change anything.
    Proxy,
}

/// Who dialled the site.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Display)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[display("{}", self.as_str())]
pub enum Route {
    /// The verifier resolved the name and dialled.
    #[default]
    Verifier,
    /// The prover or its relay did, so the proof shows only that a holder of the certificate answered.
    Prover,
}

/// Gives an enum the names that it has in JSON.
macro_rules! named {
    ($type:ident, $expected:literal, $($variant:ident = $name:literal),+) => {
        impl $type {
            /// The name that attestations and templates use.
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $name),+ }
            }
        }

        impl FromStr for $type {
            type Err = Error;

            fn from_str(name: &str) -> Result<Self, Error> {
                match name {
                    $($name => Ok(Self::$variant),)+
                    _ => Err(error!("unknown_name", "{} is not {}.", quoted(name), $expected)),
                }
            }
        }
    };
}

named!(Mode, "a mode; use mpc, split or proxy", Mpc = "mpc", Split = "split", Proxy = "proxy");
named!(Route, "a route; use verifier or prover", Verifier = "verifier", Prover = "prover");

/// Where the site's certificate chain ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Trust {
    /// In a root that browsers trust.
    Webpki,
    /// In a root that the verifier's operator added.
    #[default]
    Custom,
}

/// The connection's parameters, by their IANA names.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Tls {
    /// `1.3` or `1.2`.
    pub version: String,
    /// For example `TLS_AES_128_GCM_SHA256`.
    pub suite: String,
    /// For example `x25519`.
    pub group: String,
}

/// One request, its response, and what was proven of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Exchange {
    /// What was asked.
    pub request: Request,
    /// The head of the answer.
    pub response: Response,
    /// Values that were shown.
    pub fields: Vec<Field>,
    /// Statements about values that stayed hidden.
    pub claims: Vec<Claim>,
    /// Hidden values that the holder can present later.
    pub commitments: Vec<Commitment>,
    /// Names for hidden values, by which the audience can tell that it has met one before.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pseudonyms: Vec<Pseudonym>,
    /// Hidden values that are equal to others.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ties: Vec<Tie>,
}

/// An HTTP request.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Request {
    /// For example `GET`.
    pub method: String,
    /// The path's segments, as they were sent.
    pub path: Vec<Option<String>>,
    /// The query's names and values, as they were sent.
    pub query: Vec<(String, Option<String>)>,
    /// Every header, in order.
    pub headers: Vec<(String, Option<String>)>,
    /// Absent if the request had none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub body: Option<Body>,
}

/// A request's body.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
#[non_exhaustive]
pub enum Body {
    /// Nothing is known but the length. Only version 1 has this.
    Opaque {
        /// The length in bytes.
        opaque: u64,
    },
    /// Open text around hidden values.
    Parts(Vec<BodyPart>),
    /// Nothing is known. It is written `{"opaque": true}`.
    #[serde(with = "opaque")]
    #[cfg_attr(feature = "schema", schemars(with = "opaque::Written"))]
    Hidden,
}

/// A stretch of a request's body.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
#[non_exhaustive]
pub enum BodyPart {
    /// Text that was shown.
    Open(String),
    /// The length in bytes of one hidden value. Only attestations of version 1 have this.
    Hidden(u64),
    /// One hidden value. It is written `null`.
    Withheld,
}

/// How [`Body::Hidden`] is written.
mod opaque {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    #[cfg_attr(feature = "schema", schemars(inline))]
    pub struct Written {
        opaque: bool,
    }

    pub fn serialize<S: Serializer>(to: S) -> Result<S::Ok, S::Error> {
        Written { opaque: true }.serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<(), D::Error> {
        Written::deserialize(from)?.opaque.then_some(()).ok_or(D::Error::custom("expected true"))
    }
}

/// The head of an HTTP response.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Response {
    /// The final status code.
    pub status: u16,
    /// Every header, in order.
    pub headers: Vec<(String, Option<String>)>,
}

/// A value that was shown.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Field {
    /// Where it was found, in canonical form.
    pub selector: String,
    /// For example `string` or `number`.
    #[serde(rename = "type")]
    pub kind: String,
    /// Decoded text for strings and HTML, and the exact source text for other JSON.
    pub value: String,
    /// For a number or date that a presentation opens, how it was written. The prover chose this.
    pub format: Option<String>,
    /// For HTML and text selectors.
    pub context: Option<Context>,
}

/// The proven text on either side of an HTML or text value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Context {
    /// What stands just before the value.
    pub before: String,
    /// What stands just after it.
    pub after: String,
}

/// A statement that was proven of a hidden value.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Claim {
    /// Where the value was found, in canonical form.
    pub selector: String,
    /// `number`, `date`, `instant`, `time`, `string`, `boolean` or `null`.
    #[serde(rename = "type")]
    pub kind: String,
    /// For example `>=`.
    pub op: String,
    /// A string, or for `in` a list of them.
    #[cfg_attr(feature = "schema", schemars(with = "crate::schema::Operand"))]
    pub value: serde_json::Value,
    /// How a number or date was written, such as `$1,234.56`, `cents`, `DD.MM.YYYY` or `epoch`.
    pub format: Option<String>,
    /// For HTML and text selectors.
    pub context: Option<Context>,
}

/// Pedersen commitments to a hidden value.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Commitment {
    /// Where the value was found, in canonical form.
    pub selector: String,
    /// `number`, `date`, `instant`, `time` or `string`.
    #[serde(rename = "type")]
    pub kind: String,
    /// For a number, the decimal places in its committed integer.
    pub scale: Option<u8>,
    /// How a number or date was written, such as `$1,234.56`, `cents`, `DD.MM.YYYY` or `epoch`.
    pub format: Option<String>,
    /// For HTML and text selectors.
    pub context: Option<Context>,
    /// One compressed ristretto255 point for each limb of the value, in base64url.
    pub points: Vec<String>,
}

/// A name for a hidden value. It is the same for the same verifier, site, method, path, selector,
/// audience and value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Pseudonym {
    /// Where the hidden value was found, in canonical form.
    pub selector: String,
    /// 32 bytes in base64url. Empty in a preview.
    pub value: String,
}

/// A hidden value that equals every other whose tie has the same digest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Tie {
    /// In one attestation, all ties of one name are proven equal.
    pub name: String,
    /// Where the value was found, in canonical form: in the response, the path or the query.
    pub selector: String,
    /// A SHA-256 of a hidden salt and the value, in base64url. Empty in a preview.
    pub digest: String,
}
