//! Predicts what a proof would disclose, from the responses that a browser saw.

use jurat_content::{Request, encode_requests_padded};
use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

use crate::Preview;
use crate::{Error, Result, Selection, declare_padded};

/// A response as a browser saw it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PreviewResponse {
    /// The final status.
    pub status: u16,
    /// Framing headers and Content-Encoding are ignored.
    pub headers: Vec<(String, String)>,
    /// Decompressed, and in the charset that the site sent.
    #[serde(with = "serde_bytes")]
    pub body: Vec<u8>,
}

/// What a proof would disclose if the site answered as it answered the browser.
pub fn preview(
    requests: &[Request],
    responses: &[PreviewResponse],
    selections: &[Selection],
) -> Result<Preview> {
    preview_padded(requests, responses, selections, None)
}

/// As [`preview`]. With a `host_width` the site is hidden, and Host values are padded to that many bytes.
pub fn preview_padded(
    requests: &[Request],
    responses: &[PreviewResponse],
    selections: &[Selection],
    host_width: impl Into<Option<usize>>,
) -> Result<Preview> {
    let host_width = host_width.into();
    if responses.len() != requests.len() {
        return Err(Error::user(
            "invalid_selection",
            "a preview needs one response for each request",
        ));
    }
    let mut received = Zeroizing::new(Vec::new());
    for (request, response) in requests.iter().zip(responses) {
        response.write(&mut received, request.method == "HEAD");
    }
    let sent = encode_requests_padded(requests, host_width.unwrap_or(0))?;
    Ok(declare_padded(&sent.bytes, &received, false, selections, host_width)?.statement.preview())
}

impl PreviewResponse {
    fn write(&self, output: &mut Vec<u8>, to_head: bool) {
        let mut line = |parts: &[&str]| {
            output.extend(parts.iter().chain(&["\r\n"]).flat_map(|part| part.bytes()))
        };
        line(&["HTTP/1.1 ", &self.status.to_string()]);
        for (name, values) in &self.headers {
            let is_replaced = ["content-length", "transfer-encoding", "content-encoding"]
                .iter()
                .any(|known| name.eq_ignore_ascii_case(known));
            if !is_replaced && !name.contains([':', '\r', '\n']) {
                // Developer tools join repeated headers with line feeds.
                values
                    .split('\n')
                    .for_each(|value| line(&[name, ": ", value.trim_end_matches('\r')]));
            }
        }
        line(&["Content-Length: ", &self.body.len().to_string(), "\r\n"]);
        if !to_head && !matches!(self.status, 204 | 304) {
            output.extend_from_slice(&self.body);
        }
    }
}
