//! Files that are compiled in. No page is ever built from a client's text.

use axum::extract::{Path, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};

use super::error::ApiError;
use crate::app::AppState;
use crate::limits::ClientId;
use crate::refusals::user;

/// Name, content type and contents.
type Files = &'static [(&'static str, &'static str, &'static [u8])];

const HTML: &str = "text/html; charset=utf-8";
const CSS: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

/// The page imports `check.js`, which is one of two scripts. With the module, it is the one that runs the
/// npm package's own files.
const VERIFY: Files = &[
    ("index.html", HTML, include_bytes!("../../web/verify/index.html")),
    ("style.css", CSS, include_bytes!("../../web/verify/style.css")),
    ("page.js", SCRIPT, include_bytes!("../../web/verify/page.js")),
    ("draw.js", SCRIPT, include_bytes!("../../web/verify/draw.js")),
    ("verifier.js", SCRIPT, include_bytes!("../../web/verify/verifier.js")),
    #[cfg(feature = "browser-checker")]
    ("check.js", SCRIPT, include_bytes!("../../web/verify/check.js")),
    #[cfg(feature = "browser-checker")]
    ("checker.js", SCRIPT, include_bytes!("../../../core-rs/bindings/node/src/checker.js")),
    #[cfg(feature = "browser-checker")]
    ("wasm.js", SCRIPT, include_bytes!("../../../core-rs/bindings/node/src/wasm.js")),
    #[cfg(not(feature = "browser-checker"))]
    ("check.js", SCRIPT, include_bytes!("../../web/verify/check-on-server.js")),
];
const REQUEST: Files = &[
    ("index.html", HTML, include_bytes!("../../web/request/index.html")),
    ("request.css", CSS, include_bytes!("../../web/request/request.css")),
    ("request.js", SCRIPT, include_bytes!("../../web/request/request.js")),
    ("asks.js", SCRIPT, include_bytes!("../../web/request/asks.js")),
    ("help.js", SCRIPT, include_bytes!("../../web/request/help.js")),
];

fn file(files: Files, wanted: &str) -> Response {
    match files.iter().find(|(name, ..)| *name == wanted) {
        Some(&(_, content_type, bytes)) => ([(CONTENT_TYPE, content_type)], bytes).into_response(),
        None => ApiError::from(user("not_found", "There is no such file.")).into_response(),
    }
}

pub async fn verify() -> Response {
    file(VERIFY, "index.html")
}

/// A file of the /verify page. Only the checker's module is large enough to be charged for.
pub async fn verify_file(
    State(app): AppState,
    client: ClientId,
    Path(name): Path<String>,
) -> Result<Response, ApiError> {
    if name == "wasm.js" {
        app.capacity.charge_download(client, 1 << 20)?;
    }
    Ok(file(VERIFY, &name))
}

pub fn request() -> Response {
    file(REQUEST, "index.html")
}

/// A file of a link's page, or the packed extension that the page offers.
pub async fn request_file(
    State(app): AppState,
    client: ClientId,
    Path(name): Path<String>,
) -> Result<Response, ApiError> {
    let Some(zip) = app.install.zips.get(&name) else { return Ok(file(REQUEST, &name)) };
    app.capacity.charge(client)?;
    app.capacity.charge_download(client, zip.len() as u64)?;
    Ok(([(CONTENT_TYPE, "application/zip")], zip.clone()).into_response())
}
