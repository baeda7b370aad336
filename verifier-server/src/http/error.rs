//! Errors as HTTP responses: `{ code, fault, message }`, with a status that follows from the code.

use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use jurat::{Error, Fault};

use crate::api::ErrorBody;

pub struct ApiError(Error);

impl From<Error> for ApiError {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let (status, header) = match &*self.0.code {
            "unauthorized" => {
                (StatusCode::UNAUTHORIZED, Some((header::WWW_AUTHENTICATE, "Bearer")))
            }
            "rate_limited" => (StatusCode::TOO_MANY_REQUESTS, Some((header::RETRY_AFTER, "60"))),
            "download_limit" => (StatusCode::TOO_MANY_REQUESTS, None),
            "audience_not_allowed"
            | "site_not_allowed"
            | "mode_not_allowed"
            | "route_not_allowed"
            | "trust_not_allowed" => (StatusCode::FORBIDDEN, None),
            "not_found" | "request_not_found" => (StatusCode::NOT_FOUND, None),
            "request_expired" | "request_fulfilled" => (StatusCode::GONE, None),
            "body_too_large" => (StatusCode::PAYLOAD_TOO_LARGE, None),
            _ if self.0.fault == Fault::Verifier => (StatusCode::SERVICE_UNAVAILABLE, None),
            _ => (StatusCode::BAD_REQUEST, None),
        };
        let Error { code, fault, message, .. } = self.0;
        (status, header.map(|header| [header]), Json(ErrorBody { code, fault, message }))
            .into_response()
    }
}
