//! `jurat verify`.

use std::path::{Path, PathBuf};

use jurat_attestation::{Checks, Jwks, Template};
use jurat_net::{read_text, route_of};

use crate::failure::Failure;
use crate::network::{NetworkArgs, fetch_json, server_url};
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// The attestation, presentation or bundle, or - for standard input
    file: PathBuf,
    /// The keys that you trust: a key set's file or URL, or the verifier's URL
    #[arg(long, value_name = "FILE|URL")]
    jwks: String,
    /// Accept only a proof made for this audience
    #[arg(long)]
    audience: Option<String>,
    /// Accept only a proof that carries this nonce
    #[arg(long, allow_hyphen_values = true)]
    nonce: Option<String>,
    /// Accept only a proof that fits this template
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
    /// The value of one of the template's parameters
    #[arg(long, value_name = "NAME=VALUE", requires = "template")]
    param: Vec<String>,
    /// Accept only a proof of an answer that is at most this old
    #[arg(long, value_name = "SECONDS")]
    max_age: Option<u64>,
    /// Print the payload, and the notices as `notices`
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    network: NetworkArgs,
}

pub async fn run(args: Args) -> Result<(), Failure> {
    let token = read_token(&args.file)?;
    let template =
        args.template.as_deref().map(|path| read_template(path, &args.param)).transpose()?;
    let jwks = read_jwks(&args.jwks, args.network).await?;
    let mut checks = Checks::at(jurat_net::unix_time());
    checks.audience = args.audience.as_deref();
    checks.nonce = args.nonce.as_deref();
    checks.max_age = args.max_age;
    checks.template = template.as_ref();
    let attestation = jurat_attestation::verify(&token, &jwks, &checks)?;
    Output::Stdout.write(&match args.json {
        true => {
            let mut payload = attestation.json().clone();
            let parts: Vec<_> = attestation.parts().map(|part| part.json()).collect();
            if parts.len() > 1 {
                payload["parts"] = serde_json::json!(parts);
            }
            payload["notices"] = serde_json::json!(attestation.summary().notices);
            format!("{payload:#}")
        }
        false => attestation.summary().to_string(),
    })
}

/// A file that cannot be read is wrong usage; one that is not text is an invalid proof.
pub fn read_token(path: &Path) -> Result<String, Failure> {
    Ok(jurat_attestation::read_text(&jurat_net::read_bytes(path).map_err(Failure::usage)?)?)
}

pub fn read_template(path: &Path, parameters: &[String]) -> Result<Template, Failure> {
    let values: Option<Vec<_>> = parameters.iter().map(|text| text.split_once('=')).collect();
    let values = values.ok_or_else(|| Failure::usage("--param takes NAME=VALUE"))?;
    Template::with_parameters(&read_text(path).map_err(Failure::usage)?, &values)
        .map_err(|error| Failure::wrong_input(error).within(path.display()))
}

async fn read_jwks(source: &str, network: NetworkArgs) -> Result<Jwks, Failure> {
    let text = match server_url(source) {
        Err(_) => read_text(Path::new(source)).map_err(Failure::usage)?,
        Ok(url) => {
            let url =
                if url.path() == "/" { route_of(&url, "/.well-known/jwks.json") } else { url };
            let (status, body) = fetch_json(&network.load()?.0, &url, "the key set").await?;
            if status != 200 {
                return Err(Failure::usage(format!("{url} answered with HTTP status {status}")));
            }
            String::from_utf8_lossy(&body).into_owned()
        }
    };
    Jwks::from_json(&text).map_err(|error| Failure::wrong_input(error).within(source))
}
