//! The JSON bodies of the HTTP API and of webhooks. `/openapi.json` is generated from these types, so their
//! comments are published.

use std::collections::BTreeMap;

use jurat::{Fault, Mode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, value::RawValue};

use crate::store::Status;

pub const USUAL_LIFETIME: i64 = 3600;
pub const MAX_LIFETIME: i64 = 30 * 86_400;
pub const MAX_WEBHOOK_URL: usize = 2048;
pub const FULFILLED: &str = "request.fulfilled";

/// A relying party's request for one proof.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewRequest {
    /// A Jurat template.
    #[schemars(with = "Map<String, Value>")]
    pub template: Box<RawValue>,
    /// The values of the template's parameters.
    #[serde(default)]
    pub parameters: BTreeMap<String, String>,
    /// Who asks. Required unless the API key has one.
    #[schemars(length(max = 256))]
    pub audience: Option<String>,
    /// Seconds.
    #[schemars(range(min = 1, max = MAX_LIFETIME), extend("default" = USUAL_LIFETIME))]
    pub expires_in: Option<i64>,
    /// Where to send the result.
    #[schemars(url, length(max = MAX_WEBHOOK_URL))]
    pub webhook: Option<String>,
}

/// A stored request, as its owner sees it.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Request")]
pub struct RequestState {
    pub id: String,
    pub status: Status,
    #[schemars(url)]
    pub link: String,
    pub audience: String,
    pub nonce: String,
    pub expires_at: i64,
    #[serde(flatten)]
    pub result: Option<RequestResult>,
}

#[derive(Serialize, JsonSchema)]
pub struct RequestResult {
    pub fulfilled_at: i64,
    /// A compact JWS, once fulfilled.
    pub attestation: Option<String>,
    #[schemars(extend("enum" = ["pending", "delivered", "failed", null]))]
    pub webhook_status: Option<&'static str>,
}

/// What a prover needs in order to answer a request.
#[derive(Serialize, JsonSchema)]
pub struct Link {
    pub id: String,
    #[schemars(url)]
    pub verifier: String,
    /// A Jurat template.
    pub template: Map<String, Value>,
    pub audience: String,
    pub nonce: String,
    pub expires_at: i64,
    /// What the link's own page shows. It may change in any release.
    pub page: Value,
}

/// The body of a webhook.
#[derive(Serialize, JsonSchema)]
pub struct Event<'a> {
    #[serde(rename = "type")]
    #[schemars(extend("const" = FULFILLED))]
    pub kind: &'a str,
    #[schemars(with = "String", extend("format" = "date-time"))]
    pub timestamp: Option<String>,
    pub data: EventData<'a>,
}

#[derive(Serialize, JsonSchema)]
pub struct EventData<'a> {
    pub id: &'a str,
    pub audience: &'a str,
    pub nonce: &'a str,
    pub attestation: &'a str,
}

/// What this verifier offers.
#[derive(Serialize, JsonSchema)]
pub struct Info {
    #[schemars(url)]
    pub issuer: String,
    pub version: &'static str,
    pub protocol_versions: &'static [u16],
    #[schemars(with = "Vec<String>", extend("items" = { "enum": [Mode::Mpc, Mode::Split, Mode::Proxy] }))]
    pub modes: Vec<Mode>,
    /// The protocol's options that provers may use, such as hidden-site, garbled-proof and batch.
    pub options: Vec<&'static str>,
    pub anonymous: bool,
    /// Only with `Authorization: Bearer TOKEN`: whether sessions accept this prover's token.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token_accepted: Option<bool>,
    pub limits: BTreeMap<&'static str, u64>,
}

/// Why a call was refused.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Error")]
pub struct ErrorBody {
    /// Stable, in snake case.
    pub code: String,
    #[schemars(with = "String", extend("enum" = [Fault::User, Fault::Site, Fault::Verifier, Fault::Network]))]
    pub fault: Fault,
    /// What happened and what to do.
    pub message: String,
}
