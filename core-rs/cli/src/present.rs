//! `jurat present`.

use std::path::PathBuf;

use jurat_attestation::Openings;

use crate::failure::Failure;
use crate::output::{Output, openings_beside};
use crate::verify::read_token;

#[derive(clap::Args)]
pub struct Args {
    /// An attestation that was made with --commit
    file: PathBuf,
    /// Show a committed value
    #[arg(long, value_name = "SELECTOR")]
    open: Vec<String>,
    /// Prove a fact about a committed value, such as '$.balance >= 5000'
    #[arg(long)]
    claim: Vec<String>,
    /// Whom the presentation is for
    #[arg(long)]
    audience: String,
    /// The audience's challenge, if it gave you one
    #[arg(long, allow_hyphen_values = true)]
    nonce: Option<String>,
    /// The attestation's openings [default: FILE.openings]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Write the presentation here, and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let token = read_token(&args.file)?;
    let path = args.openings.clone().unwrap_or_else(|| openings_beside(&args.file));
    let text = jurat_net::read_text(&path).map_err(|cause| {
        Failure::usage(format!("{cause}; `jurat prove --commit` writes this file"))
    })?;
    let openings = Openings::from_json(&text)
        .map_err(|error| Failure::wrong_input(error).within(path.display()))?;
    let output = Output::public(args.output.as_deref())?;
    output.write(&jurat_attestation::present(
        &token,
        &openings,
        &args.open,
        &args.claim,
        &args.audience,
        args.nonce.as_deref().unwrap_or_default(),
        jurat_net::unix_time(),
        &mut jurat_net::rng(),
    )?)
}
