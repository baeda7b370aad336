//! The server's life: start, housekeeping and the drain.

use std::io::{IsTerminal, stderr};
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use tokio::net::TcpListener;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

use crate::app::App;
use crate::config::{Config, LogFormat};
use crate::http::{self, ServerTls};
use crate::webhooks;

const HOUSEKEEPING: Duration = Duration::from_secs(60);

pub async fn run(config: Config) -> Result<(), String> {
    start_log(config.log_format);
    let mut signals = Signals::new().map_err(|error| format!("cannot catch signals: {error}"))?;
    let tls = ServerTls::default();
    load_certificate(&config, &tls)?;
    let (listener, address) = bind(config.listen).await?;
    let url = format!("{}://{address}", if config.tls_cert.is_some() { "https" } else { "http" });
    if config.issuer.is_none() && !address.ip().is_loopback() {
        tracing::warn!("attestations and links will name {url}; set --issuer to the public URL");
    }
    let issuer = config.issuer.clone().unwrap_or_else(|| url.clone());
    let app = Arc::new(App::new(config, issuer).await?);

    if let Some(address) = app.config.metrics_listen {
        let (listener, address) = bind(address).await?;
        tracing::info!(%address, "serving metrics");
        tokio::spawn(http::serve(listener, ServerTls::default(), http::metrics(&app), app.clone()));
    }
    tokio::spawn(http::serve(listener, tls.clone(), http::routes(&app), app.clone()));
    tokio::spawn(webhooks::run(app.clone()));
    tokio::spawn(keep_house(app.clone()));
    println!("listening on {url}");

    while signals.next().await == Signal::Reload {
        if let Err(error) = load_certificate(&app.config, &tls) {
            tracing::error!(error, "keeping the old certificate");
        }
    }
    // Everything but new sessions is still served, so that /readyz can tell the load balancer.
    app.draining.store(true, Ordering::SeqCst);
    tracing::info!(sessions = app.open_sessions.receiver_count(), "draining");
    tokio::select! {
        () = app.open_sessions.closed() => {}
        () = tokio::time::sleep(Duration::from_secs(app.config.limits.drain_seconds)) => {}
        () = async { while signals.next().await != Signal::Stop {} } => {}
    }
    tracing::info!(sessions_cut = app.open_sessions.receiver_count(), "stopping");
    let _ = tokio::time::timeout(Duration::from_secs(2), app.store.close()).await;
    Ok(())
}

async fn bind(address: SocketAddr) -> Result<(TcpListener, SocketAddr), String> {
    let cannot = |error| format!("cannot listen on {address}: {error}");
    let listener = TcpListener::bind(address).await.map_err(cannot)?;
    let address = listener.local_addr().map_err(cannot)?;
    Ok((listener, address))
}

fn load_certificate(config: &Config, tls: &ServerTls) -> Result<(), String> {
    match (&config.tls_cert, &config.tls_key) {
        (Some(chain), Some(key)) => tls.load(chain, key),
        (None, None) => Ok(()),
        _ => Err("--tls-cert and --tls-key go together".into()),
    }
}

async fn keep_house(app: Arc<App>) {
    loop {
        app.capacity.tidy();
        if let Err(error) = app.store.purge().await {
            tracing::error!(%error, "cannot delete old requests");
        }
        tokio::time::sleep(HOUSEKEEPING).await;
    }
}

/// Only this program's own events are logged: a library's could hold content.
fn start_log(format: Option<LogFormat>) {
    let filter = Targets::new().with_target(env!("CARGO_CRATE_NAME"), Level::INFO);
    let log = tracing_subscriber::fmt().with_writer(stderr).with_target(false);
    match format.unwrap_or(if stderr().is_terminal() { LogFormat::Text } else { LogFormat::Json }) {
        LogFormat::Text => log.finish().with(filter).init(),
        LogFormat::Json => log.json().flatten_event(true).finish().with(filter).init(),
    }
}

#[derive(PartialEq)]
enum Signal {
    Stop,
    Reload,
}

#[cfg(unix)]
struct Signals([tokio::signal::unix::Signal; 3]);

#[cfg(unix)]
impl Signals {
    fn new() -> std::io::Result<Self> {
        use tokio::signal::unix::{SignalKind as Kind, signal};
        Ok(Self([signal(Kind::terminate())?, signal(Kind::interrupt())?, signal(Kind::hangup())?]))
    }

    async fn next(&mut self) -> Signal {
        let [terminate, interrupt, hangup] = &mut self.0;
        tokio::select! {
            _ = terminate.recv() => Signal::Stop,
            _ = interrupt.recv() => Signal::Stop,
            _ = hangup.recv() => Signal::Reload,
        }
    }
}

#[cfg(windows)]
struct Signals(tokio::signal::windows::CtrlC);

#[cfg(windows)]
impl Signals {
    fn new() -> std::io::Result<Self> {
        tokio::signal::windows::ctrl_c().map(Self)
    }

    async fn next(&mut self) -> Signal {
        self.0.recv().await;
        Signal::Stop
    }
}
