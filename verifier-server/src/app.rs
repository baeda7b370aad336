//! What every connection and session shares.

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use axum::extract::State;

use jurat::Roots;
use jurat_net::{Client, Dialer, ExtraRoots};
use tokio::sync::{Notify, watch};
use zeroize::Zeroizing;

use crate::config::Config;
use crate::install::Install;
use crate::keys::KeyFile;
use crate::limits::Capacity;
use crate::metrics::Metrics;
use crate::store::Store;

/// The extractor by which a route gets the [`App`].
pub type AppState = State<Arc<App>>;

/// The server's settings, keys, database and limits.
pub struct App {
    pub config: Config,
    /// The public URL, with no slash at its end.
    pub issuer: String,
    pub install: Install,
    pub keys: KeyFile,
    pub store: Store,
    pub pseudonym_key: Zeroizing<[u8; 32]>,
    pub roots: Roots,
    pub tunnel: Dialer,
    /// It has exceptions of its own, so that no prover can tunnel to a webhook's receiver.
    pub webhook_client: Client,
    pub webhook_queued: Notify,
    pub capacity: Capacity,
    pub metrics: Metrics,
    pub draining: AtomicBool,
    /// Each open session holds a receiver, so that the drain can wait for the last.
    pub open_sessions: watch::Sender<()>,
}

impl App {
    pub async fn new(config: Config, issuer: String) -> Result<Self, String> {
        let (policy, data_dir) = (&config.policy, config.data_dir()?);
        let extra_roots = ExtraRoots::read(&policy.extra_ca)?;
        let guarded = |exceptions: &[_]| Dialer::guarded(policy.resolve.clone(), exceptions.into());
        let roots = Roots::new(&extra_roots.pem).map_err(|error| format!("--extra-ca: {error}"))?;
        let keys = KeyFile::open_or_create(&data_dir)?;
        let store = Store::open(config.database_url.as_deref(), &data_dir).await?;
        Ok(Self {
            issuer,
            install: Install::new(&config, &data_dir)?,
            roots,
            keys,
            pseudonym_key: store.pseudonym_key().await?,
            store,
            tunnel: guarded(&policy.allow_site),
            webhook_client: Client::new(guarded(&policy.allow_webhook), &extra_roots),
            webhook_queued: Notify::new(),
            capacity: Capacity::new(&config.limits),
            metrics: Metrics::new(),
            draining: AtomicBool::new(false),
            open_sessions: watch::Sender::new(()),
            config,
        })
    }

    pub fn is_trusted_proxy(&self, address: IpAddr) -> bool {
        self.config.trusted_proxy.iter().any(|network| network.contains(&address.to_canonical()))
    }

    pub fn retention(&self) -> i64 {
        self.config.retention_seconds.cast_signed()
    }
}
