//! `jurat-verifier`: checks Jurat proofs and signs attestations.

mod admin;
mod api;
mod app;
mod config;
mod http;
mod install;
mod keys;
mod limits;
mod metrics;
mod private_file;
mod refusals;
mod serve;
mod session;
mod store;
mod util;
mod webhooks;

use std::alloc::System;
use std::process::ExitCode;

use zeroizing_alloc::ZeroAlloc;

use crate::config::{Cli, Command};

/// Wires, shares and keys are secrets, so all memory is wiped as it is freed.
#[global_allocator]
static ALLOCATOR: ZeroAlloc<System> = ZeroAlloc(System);

fn main() -> ExitCode {
    let outcome = config::load().map_err(|message| (2, message));
    match outcome.and_then(|cli| run(cli).map_err(|message| (1, message))) {
        Ok(()) => ExitCode::SUCCESS,
        Err((status, message)) => {
            eprintln!("jurat-verifier: {message}");
            ExitCode::from(status)
        }
    }
}

fn run(Cli { command, config }: Cli) -> Result<(), String> {
    let runtime = tokio::runtime::Runtime::new().map_err(|error| error.to_string())?;
    let outcome = runtime.block_on(async {
        match command {
            None => serve::run(config).await,
            Some(Command::Keys(command)) => admin::keys(command, &config),
            Some(Command::ApiKeys(command)) => admin::api_keys(command, &config).await,
        }
    });
    // Sessions that outlived the drain still use the runtime's timers, and end with the process.
    std::mem::forget(runtime);
    outcome
}
