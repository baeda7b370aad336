//! Compact JSON Web Signatures with ES256 (RFC 7515), and no other algorithm.

use std::cell::Cell;

use p256::ecdsa::{
    Signature, SigningKey, VerifyingKey,
    signature::{Signer, Verifier},
};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::file::without_bom;
use crate::{
    base64url,
    error::{Error, Result, ensure},
    json::{self, Repeats},
    text::quoted,
};

pub const ATTESTATION: &str = "jurat+jwt";
pub const PRESENTATION: &str = "jurat-presentation+jwt";

/// The longest token that is read, in bytes.
pub const MAX_TOKEN_LEN: usize = 128 << 20;
const MAX_HEADER_LEN: usize = 4096;
/// The most JSON values in a presentation, which has to be parsed before any signature can be checked.
/// The largest real one has about 2,000.
const MAX_PRESENTATION_VALUES: usize = 1 << 14;

/// Signs `payload` as a token of the type `typ`, whose header names the key as `kid`.
pub fn sign(key: &SigningKey, kid: &str, typ: &str, payload: &impl Serialize) -> String {
    let header = json!({ "alg": "ES256", "kid": kid, "typ": typ }).to_string();
    let payload = serde_json::to_vec(payload).expect("payloads have string keys only");
    let signed = format!("{}.{}", base64url::encode(header), base64url::encode(payload));
    let signature: Signature = key.sign(signed.as_bytes());
    format!("{signed}.{}", base64url::encode(signature.to_bytes()))
}

/// A token of one of the two known types, whose signature is not yet checked.
pub struct Token {
    pub compact: String,
    pub kid: String,
    pub is_presentation: bool,
    payload_start: usize,
    signed_len: usize,
}

impl Token {
    /// Takes a token as it may arrive in mail or JSON: wrapped, indented or in quotes.
    pub fn parse(text: &str) -> Result<Self> {
        ensure!(
            text.len() <= MAX_TOKEN_LEN,
            "too_large",
            "The file is over 128 MiB, more than any attestation."
        );
        let text = without_bom(text).trim_ascii();
        let text = text.strip_prefix('"').unwrap_or(text);
        let mut compact = text.strip_suffix('"').unwrap_or(text).to_owned();
        compact.retain(|c| !c.is_ascii_whitespace());
        let parts: Vec<&str> = compact.splitn(4, '.').collect();
        let [header, payload, _] = parts[..] else { return Err(malformed()) };
        let (payload_start, signed_len) = (header.len() + 1, header.len() + 1 + payload.len());
        let header = (header.len() <= MAX_HEADER_LEN)
            .then(|| object(header, &Cell::new(json::MAX_VALUES)))
            .flatten();
        let header = header.ok_or_else(malformed)?;
        let member = |name: &str| header[name].as_str().unwrap_or_default();

        let typ = member("typ");
        ensure!(
            typ == ATTESTATION || typ == PRESENTATION,
            "wrong_type",
            "This token has the type {}, so it is not a Jurat attestation or presentation.",
            quoted(typ)
        );
        ensure!(
            member("alg") == "ES256",
            "unsupported_algorithm",
            "The token is signed with {}. Only ES256 is accepted.",
            quoted(member("alg"))
        );
        ensure!(
            header.get("crit").is_none(),
            "unknown_critical",
            "The token's header demands an extension that this program lacks. Update Jurat."
        );
        let (kid, is_presentation) = (member("kid").into(), typ == PRESENTATION);
        Ok(Self { compact, kid, is_presentation, payload_start, signed_len })
    }

    pub fn is_signed_by(&self, key: &VerifyingKey) -> bool {
        base64url::decode(&self.compact[self.signed_len + 1..])
            .and_then(|bytes| Signature::from_slice(&bytes).ok())
            .is_some_and(|signature| {
                key.verify(&self.compact.as_bytes()[..self.signed_len], &signature).is_ok()
            })
    }

    /// The payload, typed and as it stands. `known` lists the members that `crit` may name.
    pub fn payload<T: DeserializeOwned>(&self, latest: u32, known: &[&str]) -> Result<(T, Value)> {
        let limit = if self.is_presentation { MAX_PRESENTATION_VALUES } else { json::MAX_VALUES };
        let left = Cell::new(limit);
        let json = object(&self.compact[self.payload_start..self.signed_len], &left);
        ensure!(
            left.get() > 0,
            "too_large",
            "The token holds {limit} JSON values or more, which no real one does."
        );
        let json = json.ok_or_else(malformed)?;
        let version = json["v"].as_u64().ok_or_else(malformed)?;
        ensure!(
            (1..=latest.into()).contains(&version),
            "unsupported_version",
            "The token has version {version}, and this program reads up to version {latest}. Update Jurat."
        );
        if let Some(critical) = json.get("crit") {
            for name in critical.as_array().ok_or_else(malformed)? {
                let name = name.as_str().ok_or_else(malformed)?;
                ensure!(
                    known.contains(&name),
                    "unknown_critical",
                    "The token cannot be read without its member {}, which this program does not know. Update Jurat.",
                    quoted(name)
                );
            }
        }
        let typed = json::typed(&json).map_err(|cause| {
            Error::new(
                "malformed",
                format!("The token's content is not valid: {}.", quoted(&cause.to_string())),
            )
        })?;
        Ok((typed, json))
    }
}

fn object(part: &str, left: &Cell<usize>) -> Option<Value> {
    json::parse_counting(&base64url::decode(part)?, Repeats::LastCounts, left)
        .ok()
        .filter(Value::is_object)
}

fn malformed() -> Error {
    Error::new(
        "malformed",
        "This is not an attestation, or a part of it is missing. One is three runs of letters and digits, joined by dots.",
    )
}
