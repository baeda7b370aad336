//! `jurat-attestation` as JavaScript calls it: files in, JSON out.
//!
//! Built for WebAssembly, this is the module inside the npm package and the `/verify` page. The verifier
//! also links it, to make the same [`Report`] for a page that has no module.

mod call;
#[cfg(target_arch = "wasm32")]
mod exports;
mod report;

pub use call::{Expected, Passed, Refusal, answer};
pub use report::Report;
