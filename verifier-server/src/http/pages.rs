//! Files that are compiled in. No page is ever built from a client's text.

use axum::extract::Path;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Redirect, Response};

use super::error::ApiError;
use crate::refusals::user;

/// Name, content type and contents.
type Files = &'static [(&'static str, &'static str, &'static [u8])];

const VERIFY: Files = include!("../../web/verify/files.rs");
const REQUEST: Files = &[
    ("index.html", "text/html; charset=utf-8", include_bytes!("../../web/request/index.html")),
    ("request.css", "text/css; charset=utf-8", include_bytes!("../../web/request/request.css")),
    (
        "request.js",
        "text/javascript; charset=utf-8",
        include_bytes!("../../web/request/request.js"),
    ),
];

fn file(files: Files, wanted: &str) -> Response {
    match files.iter().find(|(name, ..)| *name == wanted) {
        Some(&(_, content_type, bytes)) => ([(CONTENT_TYPE, content_type)], bytes).into_response(),
        None => ApiError::from(user("not_found", "There is no such file.")).into_response(),
    }
}

// Redirects are relative, so that they work behind a proxy that adds a prefix.
pub async fn home() -> Redirect {
    Redirect::temporary("verify")
}

pub async fn verify_without_slash() -> Redirect {
    Redirect::temporary("../verify")
}

pub async fn verify() -> Response {
    file(VERIFY, "index.html")
}

pub async fn verify_file(Path(name): Path<String>) -> Response {
    file(VERIFY, &name)
}

pub fn request() -> Response {
    file(REQUEST, "index.html")
}

pub async fn request_file(Path(name): Path<String>) -> Response {
    file(REQUEST, &name)
}

pub async fn openapi() -> impl IntoResponse {
    ([(CONTENT_TYPE, "application/json")], include_str!("../../openapi.json"))
}
