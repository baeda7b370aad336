//! Proof requests: the relying party's API, and the link that its user opens.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{FromRequestParts, Path, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use jurat::Error;
use jurat_attestation::{Template, printable};
use jurat_net::{Endpoint, unix_time};
use serde_json::{Value, json};
use url::Url;

use super::error::ApiError;
use super::pages;
use crate::api::{
    Link, MAX_LIFETIME, MAX_WEBHOOK_URL, NewRequest, RequestResult, RequestState, USUAL_LIFETIME,
};
use crate::app::App;
use crate::app::AppState;
use crate::limits::ClientId;
use crate::refusals::{self, internal, user};
use crate::session::{policy, served};
use crate::store::{ApiKey, KeyRole, ProofRequest};
use crate::util::{check_audience, now, random_hex};

pub const MAX_BODY: usize = 256 << 10;

impl FromRequestParts<Arc<App>> for ApiKey {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, ApiError> {
        if let Some(secret) = super::client::bearer(&parts.headers)
            && let Some(key) =
                app.store.authenticate(secret, KeyRole::RelyingParty).await.map_err(internal)?
        {
            return Ok(key);
        }
        app.capacity.charge(ClientId::from_request_parts(parts, app).await.map_err(internal)?)?;
        let message = "Send a relying party's API key as `Authorization: Bearer KEY`.";
        Err(user("unauthorized", message).into())
    }
}

pub async fn create(
    State(app): AppState,
    key: ApiKey,
    body: Result<Bytes, BytesRejection>,
) -> Result<impl IntoResponse, ApiError> {
    let body = body.map_err(|_| user("body_too_large", "The body must be at most 256 KiB."))?;
    let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&body);
    let new: NewRequest = serde_json::from_slice(body).map_err(invalid)?;
    let lifetime = new.expires_in.unwrap_or(USUAL_LIFETIME);
    if !(1..=MAX_LIFETIME).contains(&lifetime) {
        return Err(invalid(format!("expires_in must be 1 to {MAX_LIFETIME} seconds")).into());
    }
    let request = ProofRequest {
        id: random_hex::<16>(),
        template: template(&app, new.template.get(), &new.parameters)?.to_json(),
        audience: audience(&key, new.audience)?,
        owner: key.id,
        nonce: random_hex::<16>(),
        webhook: new.webhook.map(|url| webhook(&app, &url)).transpose()?,
        expires_at: now() + lifetime,
        fulfilled_at: None,
    };
    app.store.create_request(&request, app.retention()).await.map_err(internal)?;
    Ok((StatusCode::CREATED, Json(describe(&app, request, None))))
}

pub async fn read(
    State(app): AppState,
    key: ApiKey,
    Path(id): Path<String>,
) -> Result<Json<RequestState>, ApiError> {
    let request = app.store.request(&id).await.map_err(internal)?;
    let request = request.filter(|it| it.owner == key.id).ok_or_else(refusals::unknown_request)?;
    let Some(fulfilled_at) = request.fulfilled_at else {
        return Ok(Json(describe(&app, request, None)));
    };
    let attestation = app.store.attestation(&id).await.map_err(internal)?;
    let webhook_status = app.store.delivery_status(&id).await.map_err(internal)?;
    let result = RequestResult { fulfilled_at, attestation, webhook_status };
    Ok(Json(describe(&app, request, Some(result))))
}

/// A page for a person, or for a program what it needs to answer the request. Never the result.
pub async fn link(
    State(app): AppState,
    client: ClientId,
    Path(id): Path<String>,
    headers: HeaderMap,
) -> Result<Response, ApiError> {
    let accepted = headers.get(header::ACCEPT).and_then(|accept| accept.to_str().ok());
    if !accepted.is_some_and(|types| types.contains("application/json")) {
        return Ok(pages::request());
    }
    app.capacity.charge(client)?;
    let ProofRequest { id, template, audience, nonce, expires_at, .. } =
        policy::pending_request(&app, &id).await?;
    let page = page(&app, &template).map_err(internal)?;
    let template = serde_json::from_str(&template).map_err(internal)?;
    let answer =
        Link { id, verifier: app.issuer.clone(), template, audience, nonce, expires_at, page };
    Ok(Json(answer).into_response())
}

/// What the link's page shows. The asker's own words are made printable, as a proof's are.
fn page(app: &App, template: &str) -> Result<Value, jurat_attestation::Error> {
    let template = Template::from_json(template)?.at_time(unix_time())?;
    let requests = template.requests().iter();
    let requests = requests.map(|it| json!({ "site": it.site(), "items": it.asks() }));
    Ok(json!({
        "name": template.name().map(printable),
        "description": template.description().map(|it| printable(&it.replace(['\r', '\n'], " "))),
        "hidden_among": template.hidden_among(),
        "requests": Value::from_iter(requests),
        "install": app.install.describe(),
    }))
}

fn describe(app: &App, request: ProofRequest, result: Option<RequestResult>) -> RequestState {
    let (status, link) = (request.status(), format!("{}/r/{}", app.issuer, request.id));
    let ProofRequest { id, audience, nonce, expires_at, .. } = request;
    RequestState { id, status, link, audience, nonce, expires_at, result }
}

fn invalid(cause: impl std::fmt::Display) -> Error {
    user("invalid_request", format!("The request is not valid: {cause}."))
}

/// Refuses now what no user could answer later.
fn template(
    app: &App,
    json: &str,
    parameters: &BTreeMap<String, String>,
) -> Result<Template, Error> {
    let values: Vec<_> = parameters.iter().map(|(name, value)| (&**name, &**value)).collect();
    let template =
        Template::with_parameters(json, &values).map_err(|e| user(e.code(), e.to_string()))?;
    jurat::require_provable(&template)?;
    served::require_served(app, &template)?;
    Ok(template)
}

fn audience(key: &ApiKey, asked: Option<String>) -> Result<String, Error> {
    match (&key.audience, asked) {
        (Some(fixed), Some(asked)) if *fixed != asked => {
            Err(user("audience_not_allowed", format!("This API key may ask only for {fixed}.")))
        }
        (Some(fixed), _) => Ok(fixed.clone()),
        (None, Some(asked)) => check_audience(&asked).map_err(invalid),
        (None, None) => Err(invalid("audience is missing; give your origin")),
    }
}

/// The guard decides at each delivery. This only refuses early what it would never let through.
fn webhook(app: &App, text: &str) -> Result<String, Error> {
    let passes = |url: &Url| {
        let dialer = app.webhook_client.dialer();
        let Ok(endpoint) = Endpoint::of_url(url) else { return false };
        let is_plain = url.username().is_empty() && url.password().is_none();
        let has_scheme =
            url.scheme() == "https" || url.scheme() == "http" && dialer.is_exempt(&endpoint);
        is_plain && has_scheme && dialer.might_allow(&endpoint) && text.len() <= MAX_WEBHOOK_URL
    };
    Url::parse(text).ok().filter(passes).map(String::from).ok_or_else(|| {
        let message = "A webhook must be an https URL of a public host on port 443, with no \
                       password, unless the verifier's operator names it in --allow-webhook.";
        user("webhook_not_allowed", message)
    })
}
