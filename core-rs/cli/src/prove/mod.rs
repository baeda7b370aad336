//! `jurat prove`.

mod link;
mod plan;
mod progress;
mod stats;

use std::path::PathBuf;
use std::time::Instant;

use jurat::{Fault, Job, Mode, Route};
use jurat_attestation::Template;
use jurat_net::{Endpoint, NativeProver};
use url::Url;

use self::progress::Bar;
use crate::curl::{self, Groups};
use crate::failure::Failure;
use crate::network::{NetworkArgs, is_protected, server_url};
use crate::output::{Output, openings_beside};
use crate::profiles;
use crate::verify::read_template;

#[derive(clap::Args)]
#[command(args_override_self = true)]
pub struct Args {
    /// Who checks the proof and signs the attestation
    #[arg(long, value_name = "URL", env = "JURAT_VERIFIER", value_parser = server_url)]
    #[arg(default_value = "http://127.0.0.1:7047")]
    verifier: Url,
    /// Your token, for a verifier that serves no anonymous provers
    #[arg(long, env = "JURAT_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// mpc, split or proxy. The last two upload less, and rely on the verifier's route to the site
    #[arg(long, default_value = "mpc")]
    mode: Mode,
    /// Dial the site from here, not through the verifier (mpc only)
    #[arg(long, conflicts_with = "relay")]
    direct: bool,
    /// Dial the site through this relay (mpc only)
    #[arg(long, value_name = "URL", value_parser = server_url)]
    relay: Option<Url>,
    /// Whom the proof is for, such as https://lender.example
    #[arg(long)]
    audience: Option<String>,
    /// The audience's challenge
    #[arg(long, allow_hyphen_values = true)]
    nonce: Option<String>,
    /// Take the requests and what to disclose from this template
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
    /// Answer a proof request. Its link sets the verifier, template, audience and nonce
    #[arg(long, value_name = "LINK", conflicts_with_all = ["template", "audience", "nonce"])]
    request: Option<String>,
    /// A value that the template leaves open, such as request:query:id=7
    #[arg(long, value_name = "NAME=VALUE")]
    input: Vec<String>,
    /// Answer the proof request without asking
    #[arg(short, long)]
    yes: bool,
    /// Write the attestation here, and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write the secret openings of --commit here [default: beside the attestation]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Write bytes, round trips, times and peak memory here, as JSON
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,
    /// Show no progress
    #[arg(short, long)]
    silent: bool,
    #[command(flatten)]
    groups: Groups,
    #[command(flatten)]
    network: NetworkArgs,
}

pub async fn run(mut args: Args) -> Result<(), Failure> {
    let route = if args.direct || args.relay.is_some() { Route::Prover } else { Route::Verifier };
    if route == Route::Prover && args.mode != Mode::Mpc {
        return Err(Failure::usage(format!(
            "--mode {} rests on the verifier dialling the site; leave out --direct and --relay",
            args.mode
        )));
    }
    let (client, roots) = args.network.load()?;
    let mut template = args.template.as_deref().map(read_template).transpose()?;
    let mut request_id = None;
    if let Some(link) = args.request.take_if(|text| !curl::is_method(text)) {
        let request = link::fetch(&client, &link).await?;
        (args.audience, args.nonce) = (Some(request.audience), Some(request.nonce));
        (template, request_id) = (Some(request.template), Some(request.id));
        args.verifier = request.verifier;
    } else if let Some(method) = &args.request {
        return Err(Failure::usage(format!("--request takes a link here; write -X {method}")));
    }
    let mut job = Job::new(match &template {
        Some(template) => {
            check_allowed(template, args.mode, route)?;
            plan::from_template(template, &args.groups.0, &args.input)?
        }
        None if args.input.is_empty() => plan::from_flags(&args.groups.0)?,
        None => return Err(Failure::usage("--input goes with --template or --request")),
    });
    let (first_url, _) = curl::parse_url(&job.plan.requests[0].url)?;
    let site = Endpoint::of_url(&first_url).map_err(Failure::usage)?;
    (job.mode, job.route) = (args.mode, route);
    (job.audience, job.nonce, job.request_id) = (args.audience, args.nonce, request_id);
    job.token = args.token.filter(|token| !token.is_empty());
    (job.extra_roots, job.profile) = (roots.pem, profiles::load(&site));
    if job.request_id.is_some() {
        // The link is the credential, and its verifier may be a stranger.
        job.token = None;
    }
    if job.token.is_some() && !is_protected(&args.verifier) {
        return Err(Failure::usage("a token is not sent over http://; use https://"));
    }

    let output = Output::public(args.output.as_deref())?;
    let openings = openings_output(&job, args.openings, &output)?;
    let stats = args.stats.as_deref().map(|path| Output::public(Some(path))).transpose()?;
    if stats.as_ref().is_some_and(|stats| stats.path() == output.path()) {
        return Err(Failure::usage("--stats and the attestation need different files"));
    }
    if job.request_id.is_some() && !args.yes {
        link::get_consent(&job, &args.verifier, &args.groups.0)?;
    }

    let (bar, started) = (Bar::new(args.silent), Instant::now());
    let host =
        NativeProver::new(client, Some(args.verifier), args.relay).on_progress(bar.updater());
    let outcome = jurat::prove(&host, job).await.map_err(|error| match error.fault {
        Fault::User if !host.has_connected() => Failure::wrong_input(error),
        _ => error.into(),
    });
    let elapsed = started.elapsed();
    bar.clear();
    host.close().await;
    let proven = outcome?;
    profiles::save(&site, proven.profile);

    let secret = openings.as_ref().zip(proven.openings.as_ref());
    secret.map(|(file, text)| file.write(text)).transpose()?;
    if let Err(failure) = output.write(&proven.attestation) {
        secret.and_then(|(file, _)| file.path()).map(std::fs::remove_file);
        return Err(failure);
    }
    bar.finish(elapsed, &output, openings.as_ref());
    stats.map_or(Ok(()), |file| file.write(&stats::json(&proven.stats, elapsed)))
}

/// The relying party would refuse the attestation, so no time is spent on it.
fn check_allowed(template: &Template, mode: Mode, route: Route) -> Result<(), Failure> {
    let flag = match route {
        _ if !template.allows_mode(mode) => format!("--mode {mode}"),
        _ if template.allows_route(route) => return Ok(()),
        Route::Prover => "--direct or --relay".into(),
        Route::Verifier => "the verifier's tunnel; give --direct".into(),
    };
    Err(Failure::refused("template_mismatch", format!("The template does not allow {flag}.")))
}

fn openings_output(
    job: &Job,
    given: Option<PathBuf>,
    attestation: &Output,
) -> Result<Option<Output>, Failure> {
    if job.plan.selections.iter().all(|selection| selection.commit.is_empty()) {
        return Ok(None);
    }
    match given.or_else(|| attestation.path().map(openings_beside)) {
        Some(path) if Some(&*path) != attestation.path() => Output::secret(&path).map(Some),
        _ => Err(Failure::usage("the openings of a commitment need a file of their own; give -o")),
    }
}
