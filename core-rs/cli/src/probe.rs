//! `jurat probe`.

use std::path::PathBuf;

use indicatif::DecimalBytes;
use jurat::{Engine, Mode, Roots, Transfer};
use jurat_net::{Endpoint, NativeProver};
use serde_json::json;
use url::Url;

use crate::choices::{ENGINES, one_of};
use crate::failure::Failure;
use crate::network::{NetworkArgs, server_url};
use crate::output::Output;
use crate::{curl, profiles, ring};

#[derive(clap::Args)]
pub struct Args {
    /// The site. It gets a handshake, and no request
    url: String,
    /// The size of the request to estimate for, headers included
    #[arg(long, value_name = "N", default_value_t = 1024)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=jurat::MAX_REQUEST_BYTES as i64))]
    request_bytes: u32,
    /// The engine to estimate for
    #[arg(long, default_value = ENGINES[0], value_parser = one_of::<Engine>(ENGINES))]
    engine: Engine,
    /// Reach the site through this relay
    #[arg(long, value_name = "URL", value_parser = server_url)]
    relay: Option<Url>,
    /// Put the site's certificates into this file, for `jurat prove --hide-among`
    #[arg(long, value_name = "FILE")]
    save_chain: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    network: NetworkArgs,
}

pub async fn run(args: Args) -> Result<(), Failure> {
    let (url, _) = curl::parse_url(&args.url)?;
    let site = Endpoint::of_url(&url).map_err(Failure::usage)?;
    let (client, roots) = args.network.load()?;
    let host = NativeProver::new(client, None, args.relay);
    let (roots, size) = (Roots::new(&roots.pem)?, args.request_bytes);
    let report = jurat::probe(&host, &format!("https://{site}/"), &roots).await?;
    profiles::save(&site, report.profile);
    args.save_chain.map(|path| ring::save(&path, site.host(), &report)).transpose()?;

    let (tls, engine) = (&report.tls, args.engine);
    let estimate = |mode| Transfer::estimate(Some(&report.profile), mode, engine, size as usize);
    let costs = [Mode::Mpc, Mode::Split, Mode::Proxy].map(|mode| (mode.as_str(), estimate(mode)));
    if args.json {
        let mut json =
            json!({ "site": site.host(), "port": site.port(), "tls": tls, "engine": engine });
        for (mode, cost) in costs {
            json["uploads"][mode] = cost.up.into();
            json["downloads"][mode] = cost.down.into();
        }
        return Output::Stdout.write(&format!("{json:#}"));
    }
    let both_ways =
        |cost: Transfer| format!("{} up, {} down", DecimalBytes(cost.up), DecimalBytes(cost.down));
    Output::Stdout.write(&format!(
        "{site} can be proven, with TLS {}, {} and {}.\n\
         A request of {size} bytes takes about:\n{}\
         Each 100 KB of HTML before the last value adds about {} in any mode.",
        tls.version,
        tls.suite,
        tls.group,
        costs.map(|(mode, cost)| format!("  {mode:7}{}\n", both_ways(cost))).concat(),
        both_ways(Transfer::of_markup(100_000)),
    ))
}
