//! A proof that has been read, and what the reader checked of it.

use serde_json::Value;

use crate::{
    Payload,
    error::{Result, ensure},
    jws::Token,
    payload,
};

/// The payload's members that this release knows, and so that `crit` may name.
const MEMBERS: &[&str] = &[
    "v",
    "iss",
    "iat",
    "observed_at",
    "jti",
    "aud",
    "nonce",
    "cnf",
    "mode",
    "options",
    "route",
    "trust",
    "site",
    "sites",
    "port",
    "tls",
    "certificate_sha256",
    "same_credentials",
    "exchanges",
];

/// An attestation, a presentation or a bundle that passed [`verify`](crate::verify).
#[derive(Clone, Debug)]
pub struct Attestation {
    pub(crate) payload: Payload,
    pub(crate) json: Value,
    pub(crate) kid: String,
    pub(crate) presented: Option<Presented>,
    pub(crate) checked: Checked,
    /// In a bundle, the attestations after this one.
    pub(crate) others: Vec<Attestation>,
}

/// Which of the optional checks the reader asked for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Checked {
    pub audience: bool,
    pub nonce: bool,
    pub template: bool,
    pub now: u64,
}

impl Attestation {
    /// Reads one attestation. The caller sees to its signature.
    pub(crate) fn read(token: &Token, checked: Checked) -> Result<Self> {
        let (payload, json) = read_payload(token)?;
        Ok(Self {
            payload,
            json,
            kid: token.kid.clone(),
            presented: None,
            checked,
            others: Vec::new(),
        })
    }

    /// What was proven. A presentation's openings and claims stand among the fields and claims, and
    /// its audience and nonce replace the attestation's. Of a bundle, it is the first of [`Self::parts`].
    pub fn payload(&self) -> &Payload {
        &self.payload
    }

    /// The attestation of each host, in order. Only a bundle has more than one.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.others)
    }

    /// The payload as JSON, with any members that this version does not know. A presentation adds
    /// `presented_at`.
    pub fn json(&self) -> &Value {
        &self.json
    }

    /// The id of the verifier's key.
    pub fn kid(&self) -> &str {
        &self.kid
    }

    /// When a presentation was made, by its holder's clock. It is `None` for an attestation.
    pub fn presented_at(&self) -> Option<u64> {
        self.presented.as_ref().map(|presented| presented.at)
    }

    /// How many of an exchange's fields and claims the verifier signed. A presentation added the rest.
    #[doc(hidden)]
    pub fn attested_counts(&self, exchange: usize) -> (usize, usize) {
        let all = &self.payload.exchanges[exchange];
        let all = (all.fields.len(), all.claims.len());
        self.presented.as_ref().map_or(all, |presented| presented.attested[exchange])
    }
}

/// Parses an attestation's payload, typed and as JSON, without checking its signature.
pub(crate) fn read_payload(token: &Token) -> Result<(Payload, Value)> {
    ensure!(
        !token.is_presentation,
        "wrong_type",
        "This is a presentation. Use the attestation that it was made from."
    );
    let (payload, json) = token.payload::<Payload>(payload::VERSION, MEMBERS)?;
    ensure!(
        payload.site.is_empty() != payload.sites.is_empty(),
        "malformed",
        "An attestation names either one site or a list of sites."
    );
    let is_operand = |value: &Value| {
        value.as_array().map_or(value.is_string(), |items| items.iter().all(Value::is_string))
    };
    ensure!(
        payload.exchanges.iter().flat_map(|e| &e.claims).all(|claim| is_operand(&claim.value)),
        "malformed",
        "A claim's value is a string or a list of strings."
    );
    Ok((payload, json))
}

/// What sets a checked presentation apart from an attestation.
#[derive(Clone, Debug)]
pub(crate) struct Presented {
    pub at: u64,
    /// For each exchange, how many of its fields and claims come from the attestation.
    pub attested: Vec<(usize, usize)>,
}
