//! `jurat prove`.

mod batch;
mod identity;
mod link;
mod plan;
mod progress;
mod questions;
mod results;
mod stats;

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::builder::PossibleValuesParser;
use jurat::{Batch, Engine, Job, Mode, Plan, ProofSystem, Route, Unasked};
use jurat_attestation::printable;
use jurat_net::{Endpoint, NativeProver};
use serde_json::json;
use url::Url;

use self::progress::Bar;
use self::results::Results;
use crate::choices::{ENGINES, one_of};
use crate::curl::{self, Groups};
use crate::failure::{Failure, before_connecting, explain};
use crate::network::{NetworkArgs, is_protected, server_url};
use crate::output::Output;
use crate::verify::read_template;
use crate::{profiles, ring};

const DEFAULT_VERIFIER: &str = "http://127.0.0.1:7047";
const VERIFIER_VARIABLE: &str = "JURAT_VERIFIER";
const TOKEN_VARIABLE: &str = "JURAT_TOKEN";

#[derive(clap::Args)]
pub struct Args {
    /// Who checks the proof and signs the attestation
    #[arg(long, value_name = "URL", env = VERIFIER_VARIABLE, value_parser = server_url)]
    #[arg(default_value = DEFAULT_VERIFIER)]
    verifier: Url,
    /// Your token, for a verifier that serves no anonymous provers
    #[arg(long, env = TOKEN_VARIABLE, hide_env_values = true)]
    token: Option<String>,
    /// mpc, split or proxy. The last two move fewer bytes, and rely on the verifier's route to the site
    #[arg(long, default_value = "mpc")]
    mode: Mode,
    /// Who garbles, in mpc and split. The garbler sends most of the bytes
    /// [default: verifier-garbles, unless the verifier is far away or --proof is garbled]
    #[arg(long, conflicts_with = "batch", value_parser = one_of::<Engine>(ENGINES))]
    engine: Option<Engine>,
    /// Dial the site from here, not through the verifier (mpc only)
    #[arg(long, conflicts_with = "relay", overrides_with = "direct")]
    direct: bool,
    /// Dial the site through this relay (mpc only)
    #[arg(long, value_name = "URL", value_parser = server_url)]
    relay: Option<Url>,
    /// Prove only that the site is one of those whose certificates this file holds (mpc only).
    /// The site is dialled from here, or through --relay
    #[arg(long, value_name = "CERTS.pem")]
    hide_among: Vec<PathBuf>,
    /// How the answer is proven. `garbled` assumes less, and downloads far more
    #[arg(long, default_value = "quicksilver", value_parser = one_of::<ProofSystem>(&["quicksilver", "garbled"]))]
    proof: ProofSystem,
    /// Prepare N proofs at once, and then make them in turn (split only)
    #[arg(long, value_name = "N", conflicts_with = "request")]
    #[arg(value_parser = clap::value_parser!(u16).range(2..=jurat::MAX_BATCH as i64))]
    batch: Option<u16>,
    /// Start a proof of the batch this often
    #[arg(long, value_name = "SECONDS", requires = "batch", value_parser = seconds)]
    every: Option<Duration>,
    /// Whom the proof is for, such as https://lender.example
    #[arg(long)]
    audience: Option<String>,
    /// The audience's challenge
    #[arg(long, allow_hyphen_values = true)]
    nonce: Option<String>,
    /// Take the requests and what to disclose from this template
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
    /// The value of one of the template's parameters
    #[arg(long, value_name = "NAME=VALUE", requires = "template", conflicts_with = "request")]
    param: Vec<String>,
    /// Answer a proof request. Its link sets the verifier, template, audience and nonce
    #[arg(long, value_name = "LINK", conflicts_with_all = ["template", "audience", "nonce"])]
    request: Option<String>,
    /// A value that the template leaves open, such as request:query:id=7
    #[arg(long, value_name = "NAME=VALUE")]
    input: Vec<String>,
    /// Let the value of this tie, which one host of the template gives, be sent to another
    #[arg(long, value_name = "NAME", requires = "template")]
    pass_on: Vec<String>,
    /// The row that `[any]` or `:any` stands for, counted from 1 [default: the one that fits]
    #[arg(long, value_name = "N")]
    row: Option<NonZeroUsize>,
    /// Answer the proof request without asking
    #[arg(short, long, overrides_with = "yes")]
    yes: bool,
    /// Go on without asking if the answer would show text of this kind, which no selector asks for
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(Unasked::KINDS))]
    allow_showing: Vec<String>,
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
    #[arg(short, long, overrides_with = "silent")]
    silent: bool,
    #[command(flatten)]
    groups: Groups,
    #[command(flatten)]
    network: NetworkArgs,
}

pub async fn run(mut args: Args) -> Result<(), Failure> {
    let route = route(&args)?;
    if args.engine.is_some() && args.mode == Mode::Proxy {
        return Err(Failure::usage("nobody garbles in --mode proxy; leave out --engine"));
    }
    let (client, roots) = args.network.load()?;
    let mut template =
        args.template.as_deref().map(|path| read_template(path, &args.param)).transpose()?;
    let mut request_id = None;
    if let Some(link) = args.request.take_if(|text| !curl::is_method(text)) {
        let request = link::fetch(&client, &link).await?;
        refuse_overruled(&args.verifier, args.token.as_deref(), &request.verifier)?;
        (args.audience, args.nonce) = (Some(request.audience), Some(request.nonce));
        (template, request_id) = (Some(request.template), Some(request.id));
        args.verifier = request.verifier;
    } else if let Some(method) = &args.request {
        return Err(Failure::usage(format!("--request takes a link here; write -X {method}")));
    } else if args.yes {
        return Err(Failure::usage(
            "--yes answers a --request; to let an answer show more, give --allow-showing",
        ));
    }
    let ring_files = args.hide_among.iter().map(|path| jurat_net::read_text(path));
    let ring_files = ring_files.collect::<Result<Vec<_>, _>>().map_err(Failure::usage)?;
    let ring = ring::names(&ring_files)?;
    let mut job = Job::new(match &template {
        Some(wanted) if ring.is_empty() => {
            plan::from_template(wanted, &args.groups.0, &args.input)?
        }
        Some(wanted) => plan::at_own_site(wanted, &args.groups.0, &args.input)?,
        None if args.input.is_empty() => plan::from_flags(&args.groups.0)?,
        None => return Err(Failure::usage("--input goes with --template or --request")),
    });
    job.plan.selections.resize_with(job.plan.requests.len(), Default::default);
    for selection in &mut job.plan.selections {
        selection.row = args.row.map(NonZeroUsize::get);
    }
    let unknown =
        template.iter().flat_map(|it| identity::to_look_up(it, &args.groups.0, &args.input));
    let unknown: Vec<_> = unknown.collect();
    let (first_url, _) = curl::parse_url(&job.plan.requests[0].url)?;
    let site = Endpoint::of_url(&first_url).map_err(Failure::usage)?;
    (job.mode, job.route, job.engine, job.proof) = (args.mode, route, args.engine, args.proof);
    let hides_site = !ring_files.is_empty();
    job.hide_among = ring_files;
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

    (job.template, job.allow_showing) = (template, args.allow_showing);
    let guards_site = hides_site && !job.allow_showing.iter().any(|it| it == Unasked::SITE_NAME);
    let lost_origin = guards_site && plan::leave_out_origin(&mut job.plan);
    let typed = header_names(&job.plan);
    job.settle(&ring, jurat_net::unix_time()).map_err(before_connecting)?;
    identity::refuse_lone_ties(&job.plan)?;
    let left_out: Vec<_> = typed.difference(&header_names(&job.plan)).cloned().collect();

    let count = args.batch.map(usize::from);
    let results = Results::each(&job, args.output.as_deref(), args.openings.as_deref(), count)?;
    let stats = args.stats.as_deref().map(|path| Output::public(Some(path))).transpose()?;
    if stats.as_ref().is_some_and(|stats| results.iter().any(|one| one.path() == stats.path())) {
        return Err(Failure::usage("--stats and the attestation need different files"));
    }
    let asks_consent = job.request_id.is_some() && !args.yes;
    if asks_consent {
        link::get_consent(&job, &ring, &args.verifier, &args.groups.0, &unknown)?;
    }

    let (bar, started) = (Bar::new(args.silent), Instant::now());
    // What bears on privacy is said with no terminal too, unless the question has said it.
    let tells = !asks_consent && !args.silent;
    if identity::has_pseudonym(&job.plan) && tells {
        eprintln!("{}", identity::PSEUDONYM_NOTICE);
    }
    if !left_out.is_empty() {
        bar.say(&format!(
            "Not sent, so that the proof can pass a template: {}.",
            left_out.join(", ")
        ));
    }
    if lost_origin && !header_names(&job.plan).contains("origin") {
        bar.say("Not sent, since its echo would tell the hidden site: origin.");
    }
    let mut host = NativeProver::new(client, Some(args.verifier), args.relay);
    host.on_progress = Box::new(bar.updater());
    if questions::has_terminal() {
        host.on_unasked = Box::new(questions::about_unasked(bar.clone()));
    }
    if !unknown.is_empty() {
        if tells {
            eprintln!("{}", identity::look_up_notice(&unknown));
        }
        jurat::look_up(&host, &mut job, &unknown, &args.pass_on).await?;
    }
    let outcome = match count.map(Batch::new) {
        None => jurat::prove(&host, job).await.map_err(|error| explain(&host, error)).and_then(
            |proven| {
                let elapsed = started.elapsed();
                if !hides_site {
                    profiles::save(&site, proven.profile);
                }
                results[0].write(&proven, &bar, elapsed)?;
                stats.map_or(Ok(()), |file| file.write(&stats::json(json!(proven.stats), elapsed)))
            },
        ),
        Some(mut batch) => {
            batch.every = args.every.unwrap_or_default();
            batch::run(&host, job, batch, &results, stats, &bar).await
        }
    };
    bar.clear();
    host.close().await;
    outcome
}

/// A link sets the verifier and needs no token. The environment's are defaults, and give way to it,
/// but a flag that says otherwise would be ignored.
fn refuse_overruled(given: &Url, token: Option<&str>, verifier: &Url) -> Result<(), Failure> {
    let usual = std::env::var(VERIFIER_VARIABLE).unwrap_or(DEFAULT_VERIFIER.into());
    let is_usual = server_url(&usual).is_ok_and(|usual| usual == *given);
    if !is_usual && given.origin() != verifier.origin() {
        return Err(Failure::usage("the link is for another verifier; leave out --verifier"));
    }
    if token.is_some() && token != std::env::var(TOKEN_VARIABLE).ok().as_deref() {
        return Err(Failure::usage("a link's verifier is sent no token; leave out --token"));
    }
    Ok(())
}

/// In lower case, and safe to print. Content-Type is implied, so its absence is no surprise.
fn header_names(plan: &Plan) -> BTreeSet<String> {
    let headers = plan.requests.iter().flat_map(|request| &request.headers);
    let names = headers.map(|(name, _)| printable(&name.to_ascii_lowercase()));
    names.filter(|name| name != "content-type").collect()
}

fn route(args: &Args) -> Result<Route, Failure> {
    if args.batch.is_some() && args.mode != Mode::Split {
        return Err(Failure::usage("--batch goes with --mode split"));
    }
    if !args.direct && args.relay.is_none() && args.hide_among.is_empty() {
        return Ok(Route::Verifier);
    }
    match args.mode {
        Mode::Mpc => Ok(Route::Prover),
        mode => Err(Failure::usage(format!(
            "--mode {mode} rests on the verifier dialling the site; leave out --direct, --relay and --hide-among"
        ))),
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("expected a number of seconds, such as 60 or 0.5")
}
