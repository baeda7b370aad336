//! The prover as the browser extension calls it. Private to Jurat: nothing here is a stable API.
//!
//! Structured values cross as JSON text. Every error is an object `{ code, fault, message }`.

#![cfg(target_arch = "wasm32")]

mod boundary;
mod history;
mod host;
mod picking;
mod review;
mod ring;
mod template;

use wasm_bindgen::prelude::*;
#[cfg(feature = "threads")]
pub use wasm_bindgen_rayon::init_thread_pool;
use zeroizing_alloc::ZeroAlloc;

use crate::boundary::{Result, job_of};
use crate::host::{BrowserHost, JsHost};

/// Wipes each block that it frees, since wires and shares live in ordinary vectors.
#[global_allocator]
static ALLOCATOR: ZeroAlloc<std::alloc::System> = ZeroAlloc(std::alloc::System);

/// Runs one [`jurat::Job`]. Returns its attestation, openings, TLS profile and statistics.
#[wasm_bindgen]
pub async fn prove(job: String, template: Option<String>, host: JsHost) -> Result<String> {
    let host = BrowserHost::new(host);
    let outcome = host.run(jurat::prove(&host, job_of(&job, template)?)).await;
    host.flush().await;
    let jurat::Proven { attestation, openings, profile, stats, .. } = outcome?;
    let proven = serde_json::json!({
        "attestation": attestation, "openings": openings, "profile": profile, "stats": stats,
    });
    Ok(proven.to_string())
}

/// How many threads of the pool have done work.
#[wasm_bindgen(js_name = workersSeen)]
pub fn workers_seen() -> usize {
    jurat_primitives::parallel::workers_seen()
}

/// The protocol versions that this build speaks.
#[wasm_bindgen(js_name = protocolVersions)]
pub fn protocol_versions() -> Vec<u16> {
    jurat::PROTOCOL_VERSIONS.to_vec()
}

/// Throws unless the PEM text holds usable root certificates.
#[wasm_bindgen(js_name = checkRoots)]
pub fn check_roots(pem: String) -> Result<()> {
    jurat::Roots::new(&[pem])?;
    Ok(())
}
