//! `jurat`: proves what an HTTPS site showed you, and checks such proofs.

mod choices;
mod curl;
mod failure;
mod network;
mod output;
mod present;
mod probe;
mod profiles;
mod prove;
mod relay;
mod ring;
mod verify;

use std::alloc::System;
use std::process::ExitCode;

use clap::Parser;
use zeroizing_alloc::ZeroAlloc;

use crate::failure::Failure;

/// Cookies, wires and keys are secrets, so all memory is wiped as it is freed.
#[global_allocator]
static ALLOCATOR: ZeroAlloc<System> = ZeroAlloc(System);

/// Prove what an HTTPS site showed you, with no help from the site and no secret given away.
#[derive(Parser)]
#[command(name = "jurat", version)]
#[command(after_help = "Exit status: 0 done, 1 refused or invalid, 2 wrong usage, 3 unreachable.")]
enum Command {
    /// Fetch from a site, and have a verifier attest the parts that you choose
    Prove(Box<prove::Args>),
    /// Check an attestation or a presentation, and show what it proves
    Verify(verify::Args),
    /// Open committed values, or prove claims about them, with no verifier
    Present(present::Args),
    /// Find out whether a site can be proven, and at what cost
    Probe(probe::Args),
    /// Let the browser extension reach sites from this machine's address
    Relay(relay::Args),
}

fn main() -> ExitCode {
    run(Command::parse()).map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

/// The protocol computes on this thread, while the runtime's one worker moves its bytes.
fn run(command: Command) -> Result<(), Failure> {
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(1)
        .enable_all()
        .build()
        .map_err(|error| Failure::refused("system", format!("Cannot start: {error}.")))?;
    let outcome = runtime.block_on(async {
        match command {
            Command::Prove(args) => prove::run(*args).await,
            Command::Verify(args) => verify::run(args).await,
            Command::Present(args) => present::run(&args),
            Command::Probe(args) => probe::run(args).await,
            Command::Relay(args) => relay::run(args).await,
        }
    });
    // A name look-up that has timed out cannot be cancelled, and must not hold up the exit.
    runtime.shutdown_background();
    outcome
}
