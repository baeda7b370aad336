//! Checks an attestation for the /verify page of a verifier that was built without the checker's module.

use axum::Json;
use axum::body::to_bytes;
use axum::extract::{Request, State};
use jurat_attestation::{Checks, Error, Jwks, is_presentation, read_text, verify};
use jurat_checker::Report;
use jurat_net::unix_time;

use super::error::ApiError;
use crate::app::AppState;
use crate::limits::ClientId;
use crate::refusals::{internal, user};

const MAX_BODY: usize = 1 << 20;

pub async fn create(
    State(app): AppState,
    client: ClientId,
    request: Request,
) -> Result<Json<Report>, ApiError> {
    app.capacity.charge(client)?;
    let file = to_bytes(request.into_body(), MAX_BODY).await.map_err(|_| {
        let message = "This verifier checks attestations of up to 1 MiB. Run `jurat verify`.";
        user("body_too_large", message)
    })?;
    let jwks = app.keys.jwks().map_err(internal)?;
    let checked = tokio::task::spawn_blocking(move || report(&file, &jwks));
    Ok(Json(checked.await.map_err(internal)??))
}

/// A presentation holds values that the verifier was never meant to see, so none is read.
fn report(file: &[u8], jwks: &Jwks) -> Result<Report, jurat::Error> {
    let refused = |error: Error| user(error.code(), error.to_string());
    let token = read_text(file).map_err(refused)?;
    if is_presentation(&token).map_err(refused)? {
        let message = "This route does not take presentations. Run `jurat verify`.";
        return Err(user("wrong_type", message));
    }
    Ok(Report::new(&verify(&token, jwks, &Checks::at(unix_time())).map_err(refused)?))
}
