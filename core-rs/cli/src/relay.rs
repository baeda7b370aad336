//! `jurat relay`.

use std::net::SocketAddr;

use jurat_net::{Dialer, Endpoint, Resolution};
use tokio::net::TcpListener;

use crate::failure::Failure;
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// A loopback address to listen on
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:7048")]
    listen: SocketAddr,
    /// Dial this, although it is private or not on port 443
    #[arg(long, value_name = "HOST:PORT")]
    allow_site: Vec<Endpoint>,
    /// Use this address in place of a look-up; the guard still applies
    #[arg(long, value_name = "HOST:PORT:ADDRESS")]
    resolve: Vec<Resolution>,
}

pub async fn run(Args { listen, allow_site, resolve }: Args) -> Result<(), Failure> {
    if !listen.ip().is_loopback() {
        return Err(Failure::usage(
            "the relay listens on loopback only; elsewhere it would be an open proxy",
        ));
    }
    let cannot = |error| Failure::usage(format!("cannot listen on {listen}: {error}"));
    let listener = TcpListener::bind(listen).await.map_err(cannot)?;
    Output::Stdout
        .write(&format!("listening on ws://{}", listener.local_addr().map_err(cannot)?))?;
    jurat_net::relay::serve(listener, Dialer::guarded(resolve, allow_site)).await;
    Ok(())
}
