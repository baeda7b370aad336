//! Accepts connections, with or without TLS, and keeps their number and their idle time bounded.

use std::net::IpAddr;
use std::path::Path;
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use jurat_net::Stream;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use zeroize::Zeroizing;

use crate::app::App;
use crate::limits::{PerClient, SPARE_CONNECTIONS, Share};

/// For the TLS handshake, and for each request's head.
const HEAD_TIME: Duration = Duration::from_secs(10);
/// For a connection that does not become a session, however slowly its client sends or reads.
const CONNECTION_TIME: Duration = Duration::from_secs(120);
const MAX_HEAD: usize = 64 << 10;

/// An open connection. A session keeps it after the upgrade, so it still counts.
pub struct Connection {
    pub peer: IpAddr,
    _permit: OwnedSemaphorePermit,
    _share: Option<Share>,
}

/// The certificate and key in use, if the server speaks TLS.
#[derive(Clone, Default)]
pub struct ServerTls(Arc<RwLock<Option<TlsAcceptor>>>);

impl ServerTls {
    /// Reads both files, and uses them for new connections.
    pub fn load(&self, chain_path: &Path, key_path: &Path) -> Result<(), String> {
        let chain = CertificateDer::pem_slice_iter(jurat_net::read_text(chain_path)?.as_bytes())
            .collect::<Result<Vec<_>, _>>()
            .map_err(|_| format!("{} is not a PEM certificate chain", chain_path.display()))?;
        let key = Zeroizing::new(jurat_net::read_text(key_path)?);
        let key = PrivateKeyDer::from_pem_slice(key.as_bytes())
            .map_err(|_| format!("{} is not an unencrypted PEM key", key_path.display()))?;
        let mut config = ServerConfig::builder_with_provider(jurat_net::crypto_provider())
            .with_safe_default_protocol_versions()
            .and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, key))
            .map_err(|error| format!("--tls-cert and --tls-key are not a usable pair: {error}"))?;
        config.alpn_protocols = vec![b"http/1.1".to_vec()];
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = Some(Arc::new(config).into());
        Ok(())
    }

    fn current(&self) -> Option<TlsAcceptor> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

/// Serves `router` until the process ends.
pub async fn serve(listener: TcpListener, tls: ServerTls, router: Router, app: Arc<App>) {
    let limits = &app.config.limits;
    let permits = Arc::new(Semaphore::new(limits.max_connections));
    let peers = PerClient::new(limits.max_client_sessions + SPARE_CONNECTIONS);
    while let Ok(permit) = permits.clone().acquire_owned().await {
        let (stream, peer) = match listener.accept().await {
            Ok((stream, address)) => (stream, address.ip().to_canonical()),
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                sleep(Duration::from_millis(200)).await;
                continue;
            }
        };
        let share = peers.take(peer.into());
        if share.is_some() || peer.is_loopback() || app.is_trusted_proxy(peer) {
            let connection = Arc::new(Connection { peer, _permit: permit, _share: share });
            tokio::spawn(converse(stream, tls.current(), router.clone(), connection));
        }
    }
}

async fn converse(
    stream: TcpStream,
    tls: Option<TlsAcceptor>,
    router: Router,
    connection: Arc<Connection>,
) -> Option<()> {
    stream.set_nodelay(true).ok()?;
    let stream: Box<dyn Stream> = match tls {
        Some(tls) => Box::new(timeout(HEAD_TIME, tls.accept(stream)).await.ok()?.ok()?),
        None => Box::new(stream),
    };
    let service = TowerToHyperService::new(router.layer(Extension(connection)));
    let mut conversation = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEAD_TIME)
        .max_buf_size(MAX_HEAD)
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades();
    if timeout(CONNECTION_TIME / 2, &mut conversation).await.is_err() {
        std::pin::Pin::new(&mut conversation).graceful_shutdown();
        timeout(CONNECTION_TIME / 2, conversation).await.ok()?.ok()?;
    }
    Some(())
}
