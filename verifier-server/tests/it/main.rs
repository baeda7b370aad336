//! Tests of the real `jurat` and `jurat-verifier`, on loopback.
//! Run them with `cargo test -p jurat-cli -p jurat-verifier`, which builds both.
#![cfg(unix)]

mod cluster;
mod failures;
mod files;
mod identity;
mod keys;
mod limits;
mod lists;
mod operations;
mod options;
mod proving;
mod refusals;
mod report;
mod requests;
mod support;
mod surface;
