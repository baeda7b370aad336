//! The prover as the browser extension calls it. Private to Jurat.
#![cfg(target_arch = "wasm32")]
#[cfg(feature = "threads")]
pub use wasm_bindgen_rayon::init_thread_pool;
