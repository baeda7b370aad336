//! The program's commands.

use clap::{Parser, Subcommand};

use super::Config;
use crate::store::KeyRole;
use crate::util::check_audience;

/// Checks Jurat proofs and signs attestations. With no command, it serves.
#[derive(Parser)]
#[command(name = "jurat-verifier", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub config: Config,
}

#[derive(Subcommand)]
pub enum Command {
    /// List, rotate and revoke the keys that sign attestations
    #[command(subcommand)]
    Keys(KeysCommand),
    /// Create, list and revoke the keys of relying parties and provers
    #[command(subcommand)]
    ApiKeys(ApiKeysCommand),
}

#[derive(Subcommand)]
pub enum KeysCommand {
    /// Show the public keys, the signing one first
    List,
    /// Publish the next key without signing with it, so that every replica can list it first
    Prepare,
    /// Sign with the prepared key, or a new one; the old public key stays in the key set
    Rotate,
    /// Remove a key from the key set, so that nothing it signed is accepted
    Revoke {
        #[arg(allow_hyphen_values = true)]
        kid: String,
    },
}

#[derive(Subcommand)]
pub enum ApiKeysCommand {
    /// Make a key, and show its secrets this once
    Create {
        /// Whose key it is
        name: String,
        #[arg(long, value_enum, default_value = "relying-party")]
        role: KeyRole,
        /// The only audience that its requests may name, such as https://lender.example
        #[arg(long, value_parser = check_audience)]
        audience: Option<String>,
    },
    /// Show the keys, without their secrets
    List,
    /// End a key, with its open requests and webhooks
    Revoke { id: String },
}
