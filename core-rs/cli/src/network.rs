//! The flags that say how to reach sites and verifiers.

use std::path::PathBuf;

use jurat::{Error, Fault};
use jurat_net::{Client, ClientResponse, Dialer, Endpoint, ExtraRoots, Resolution};
use url::Url;

use crate::failure::Failure;

#[derive(clap::Args)]
#[command(next_help_heading = "Network")]
pub struct NetworkArgs {
    /// Also trust the roots in this PEM file
    #[arg(long, value_name = "FILE")]
    cacert: Vec<PathBuf>,
    /// Use this address for a host that this program dials itself
    #[arg(long, value_name = "HOST:PORT:ADDRESS")]
    resolve: Vec<Resolution>,
}

impl NetworkArgs {
    pub fn load(self) -> Result<(Client, ExtraRoots), Failure> {
        let roots = ExtraRoots::read(&self.cacert).map_err(Failure::usage)?;
        Ok((Client::new(Dialer::open(self.resolve), &roots), roots))
    }
}

/// Parses the URL of a verifier or a relay.
pub fn server_url(text: &str) -> Result<Url, &'static str> {
    let url = Url::parse(text).ok();
    url.filter(|url| matches!(url.scheme(), "https" | "http" | "wss" | "ws"))
        .ok_or("expected a URL such as https://verifier.example or http://127.0.0.1:7047")
}

/// Whether nobody on the way to `url` can read or change what passes.
pub fn is_protected(url: &Url) -> bool {
    matches!(url.scheme(), "https" | "wss")
        || Endpoint::of_url(url).is_ok_and(|to| to.is_loopback())
}

/// Fetches JSON that the user will rely on, so not over plain HTTP from another machine.
pub async fn fetch_json(client: &Client, url: &Url, what: &str) -> Result<ClientResponse, Failure> {
    if !is_protected(url) {
        return Err(Failure::usage(format!(
            "{what} could be changed on its way over http://; use https://"
        )));
    }
    let cause = match client.get(url, &[("accept", "application/json")]).await {
        Ok(response) if response.status < 500 => return Ok(response),
        Ok(response) => format!("the server answered with HTTP status {}", response.status),
        Err(error) => error.to_string(),
    };
    let message = format!("Cannot fetch {what}: {cause}.");
    Err(Error::new("verifier_unreachable", Fault::Network, message).into())
}
