//! The HTTP routes.

mod client;
mod error;
mod listener;
mod openapi;
mod pages;
mod report;
mod requests;

use std::sync::Arc;
use std::sync::atomic::Ordering;

use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::header::{self, HeaderMap, HeaderValue};
use axum::http::{Method, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use jurat_net::websocket;

use self::client::bearer;
use self::error::ApiError;
use self::listener::Connection;
pub use self::listener::{load_certificate, serve};
use crate::api::Info;
use crate::app::{App, AppState};
use crate::limits::ClientId;
use crate::refusals::{self, internal, user};
use crate::session;
use crate::store::KeyRole;

const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; \
    style-src 'self'; connect-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'";

/// Everything that the main address serves.
pub fn routes(app: &'static App) -> Router {
    let public = Router::new()
        .route("/v1/info", get(info))
        .route("/.well-known/jwks.json", get(jwks))
        .route("/openapi.json", get(openapi::serve))
        .route("/r/{id}", get(requests::link))
        .layer(middleware::from_fn(allow_any_origin));
    let router = public
        .route("/v1/session", get(open_session))
        .route("/v1/requests", post(requests::create))
        .route("/v1/requests/{id}", get(requests::read))
        // Redirects are relative, so that they work behind a proxy that adds a prefix.
        .route("/", get(async || Redirect::temporary("verify")))
        .route("/verify/", get(async || Redirect::temporary("../verify")))
        .route("/verify", get(pages::verify))
        .route("/verify/report", post(report::create))
        .route("/verify/{name}", get(pages::verify_file))
        .route("/request/{name}", get(pages::request_file))
        .route("/healthz", get("ok\n"))
        .route("/readyz", get(ready))
        .with_state(app);
    let router =
        if app.config.metrics_listen.is_none() { router.merge(metrics(app)) } else { router };
    router
        .fallback(async || ApiError::from(user("not_found", "No such route. See /openapi.json.")))
        .layer(DefaultBodyLimit::max(requests::MAX_BODY))
        .layer(middleware::map_response(protect))
}

/// `/metrics`.
pub fn metrics(app: &'static App) -> Router {
    const TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    let render = async |State(app): AppState| {
        ([(header::CONTENT_TYPE, TYPE)], app.metrics.render(&app.capacity))
    };
    Router::new().route("/metrics", get(render)).with_state(app)
}

async fn protect(mut response: Response) -> Response {
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // A link's address is all that it takes to answer a request.
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

async fn allow_any_origin(request: Request, next: Next) -> Response {
    let mut response = match *request.method() {
        Method::OPTIONS => {
            // The wildcard does not cover Authorization.
            [(header::ACCESS_CONTROL_ALLOW_HEADERS, "*, authorization")].into_response()
        }
        _ => next.run(request).await,
    };
    let any = HeaderValue::from_static("*");
    response.headers_mut().insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, any);
    response
}

async fn info(
    State(app): AppState,
    client: ClientId,
    headers: HeaderMap,
) -> Result<impl IntoResponse, ApiError> {
    let (policy, limits) = (&app.config.policy, &app.config.limits);
    let mut info = Info {
        issuer: app.issuer.clone(),
        version: env!("CARGO_PKG_VERSION"),
        protocol_versions: jurat::PROTOCOL_VERSIONS,
        modes: policy.modes.clone(),
        options: app.config.options(),
        anonymous: policy.anonymous,
        token_accepted: None,
        limits: [
            ("request_bytes", jurat::MAX_REQUEST_BYTES as u64),
            ("response_bytes", jurat::MAX_RESPONSE_BYTES as u64),
            ("upload_bytes", limits.upload_bytes()),
            ("hourly_download_bytes", u64::from(limits.hourly_download_mb) << 20),
            ("prepare_seconds", limits.prepare_seconds),
            ("approval_seconds", limits.approval_seconds),
            ("connect_seconds", limits.connect_seconds),
            ("prove_seconds", limits.prove_seconds),
            ("batch_proofs", limits.max_batch.min(jurat::MAX_BATCH) as u64),
            ("batch_seconds", limits.batch_seconds),
        ]
        .into(),
    };
    if let Some(token) = bearer(&headers) {
        // A guess costs as much here as in a session.
        app.capacity.charge(client)?;
        let key = app.store.authenticate(token, KeyRole::Prover).await.map_err(internal)?;
        info.token_accepted = Some(key.is_some());
    }
    Ok(Json(info))
}

async fn jwks(State(app): AppState) -> Result<impl IntoResponse, ApiError> {
    Ok(Json(app.keys.jwks().map_err(internal)?))
}

async fn ready(State(app): AppState) -> Result<&'static str, ApiError> {
    if app.draining.load(Ordering::SeqCst) {
        return Err(refusals::draining().into());
    }
    app.keys.jwks().map_err(internal)?;
    app.store.ping().await.map_err(internal)?;
    Ok("ok\n")
}

/// There is no Origin check: extensions call this, and a session carries no ambient credentials.
/// Refusals come inside the session, since a browser hides the status of a failed upgrade.
async fn open_session(
    State(app): AppState,
    Extension(connection): Extension<Arc<Connection>>,
    client: ClientId,
    mut request: Request,
) -> Result<Response, ApiError> {
    let headers = request.headers();
    let is = |name, value: &[u8]| {
        headers.get(name).is_some_and(|found| found.as_bytes().eq_ignore_ascii_case(value))
    };
    let key = headers
        .get(header::SEC_WEBSOCKET_KEY)
        .filter(|_| is(header::UPGRADE, b"websocket") && is(header::SEC_WEBSOCKET_VERSION, b"13"))
        .ok_or_else(|| {
            user("upgrade_required", "This route is a WebSocket. A proxy must pass Upgrade on.")
        })?;
    let accept = websocket::accept_key(key.as_bytes());
    let open = app.open_sessions.subscribe();
    // This one is a status, so that a load balancer tries the next replica.
    if app.draining.load(Ordering::SeqCst) {
        return Err(refusals::draining().into());
    }
    let share = app.capacity.open_socket(client)?;
    let upgrade = hyper::upgrade::on(&mut request);
    tokio::spawn(async move {
        if let Ok(upgraded) = upgrade.await {
            session::run(app, websocket::accept(upgraded).await, client).await;
        }
        drop((open, connection, share));
    });
    let switch = [(header::CONNECTION, "upgrade"), (header::UPGRADE, "websocket")];
    let accept = [(header::SEC_WEBSOCKET_ACCEPT, accept)];
    Ok((StatusCode::SWITCHING_PROTOCOLS, switch, accept).into_response())
}
