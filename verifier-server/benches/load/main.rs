//! The verifier under load, on loopback: `cargo bench -p jurat-verifier --bench load`.
//!
//! The provers share the machine with it, so its capacity is worked out from its own CPU time.

#[cfg(target_os = "linux")]
#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../../tests/it/support/mod.rs"]
mod support;

#[cfg(target_os = "linux")]
mod runs;

fn main() {
    #[cfg(target_os = "linux")]
    runs::main();
    #[cfg(not(target_os = "linux"))]
    eprintln!("This benchmark reads the verifier's CPU time and memory from Linux's /proc.");
}
