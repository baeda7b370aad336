//! An ordinary HTTP and WebSocket client, for verifiers, relays, key sets and webhooks.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use http_body_util::{BodyExt, Full, Limited};
use hyper::{Method, Request, header};
use hyper_util::rt::TokioIo;
use tokio::time::timeout;
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::pki_types::ServerName;
use tokio_rustls::rustls::{ClientConfig, RootCertStore, crypto};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::{client_async_with_config, tungstenite};
use url::{Position, Url};

use crate::address::Endpoint;
use crate::dial::{DialError, Dialer};
use crate::files::ExtraRoots;
use crate::websocket::{self, Stream, WebSocket};

const REQUEST_TIME: Duration = Duration::from_secs(15);
const MAX_BODY: usize = 1 << 20;

/// Why a request got no answer.
#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    /// No connection was made.
    #[error(transparent)]
    Dial(#[from] DialError),
    /// The server answered a WebSocket handshake with this status.
    #[error("it answered with HTTP status {0}, not with a WebSocket")]
    NotUpgraded(u16),
    /// The server took too long.
    #[error("it did not answer within {} seconds", REQUEST_TIME.as_secs())]
    Timeout,
    /// The URL, TLS or HTTP failed.
    #[error("{0}")]
    Failed(String),
}

fn failed(cause: impl ToString) -> ClientError {
    ClientError::Failed(cause.to_string())
}

/// The cryptography of ordinary TLS connections.
#[allow(deprecated, reason = "the alternative is a far larger C library")]
pub fn crypto_provider() -> Arc<crypto::CryptoProvider> {
    crypto::ring::default_provider().into()
}

/// An HTTP response.
#[derive(Debug)]
pub struct ClientResponse {
    /// The status code.
    pub status: u16,
    /// The body, of at most 1 MiB.
    pub body: Bytes,
}

/// Makes one connection for each request, and follows no redirect.
#[derive(Clone)]
pub struct Client {
    dialer: Dialer,
    tls: TlsConnector,
}

impl Client {
    /// A client that trusts the public roots and `extra_roots`.
    pub fn new(dialer: Dialer, extra_roots: &ExtraRoots) -> Self {
        let mut roots = RootCertStore { roots: webpki_roots::TLS_SERVER_ROOTS.to_vec() };
        roots.add_parsable_certificates(extra_roots.der.iter().cloned());
        let config = ClientConfig::builder_with_provider(crypto_provider())
            .with_safe_default_protocol_versions()
            .expect("ring supports the default versions")
            .with_root_certificates(roots)
            .with_no_client_auth();
        Self { dialer, tls: Arc::new(config).into() }
    }

    /// The dialer that makes this client's connections.
    pub fn dialer(&self) -> &Dialer {
        &self.dialer
    }

    /// Sends a GET.
    pub async fn get(
        &self,
        url: &Url,
        headers: &[(&str, &str)],
    ) -> Result<ClientResponse, ClientError> {
        in_time(self.send(Method::GET, url, headers, Bytes::new())).await
    }

    /// Sends a POST.
    pub async fn post(
        &self,
        url: &Url,
        headers: &[(&str, &str)],
        body: String,
    ) -> Result<ClientResponse, ClientError> {
        in_time(self.send(Method::POST, url, headers, body.into())).await
    }

    /// Opens a WebSocket. `http` and `https` URLs stand for `ws` and `wss`.
    pub async fn websocket(&self, url: &Url) -> Result<WebSocket, ClientError> {
        let scheme = if is_secure(url)? { "wss" } else { "ws" };
        let address = format!("{scheme}://{}", &url[Position::BeforeHost..Position::AfterQuery]);
        let request = address.into_client_request().map_err(failed)?;
        in_time(async {
            let stream = self.connect(url).await?;
            match client_async_with_config(request, stream, Some(websocket::config())).await {
                Ok((socket, _)) => Ok(socket),
                Err(tungstenite::Error::Http(response)) => {
                    Err(ClientError::NotUpgraded(response.status().as_u16()))
                }
                Err(error) => Err(failed(error)),
            }
        })
        .await
    }

    async fn connect(&self, url: &Url) -> Result<Box<dyn Stream>, ClientError> {
        let secure = is_secure(url)?;
        let endpoint = Endpoint::of_url(url).map_err(failed)?;
        let tcp = self.dialer.dial(&endpoint).await?;
        if !secure {
            return Ok(Box::new(tcp));
        }
        let name = ServerName::try_from(endpoint.host().to_owned()).map_err(failed)?;
        let tls = self.tls.connect(name, tcp).await;
        Ok(Box::new(tls.map_err(|error| failed(format!("TLS with {endpoint} failed: {error}")))?))
    }

    async fn send(
        &self,
        method: Method,
        url: &Url,
        headers: &[(&str, &str)],
        body: Bytes,
    ) -> Result<ClientResponse, ClientError> {
        let mut request = Request::builder()
            .method(method)
            .uri(&url[Position::BeforePath..Position::AfterQuery])
            .header(header::HOST, &url[Position::BeforeHost..Position::AfterPort])
            .header(header::USER_AGENT, concat!("jurat/", env!("CARGO_PKG_VERSION")))
            .header(header::CONNECTION, "close");
        for &(name, value) in headers {
            request = request.header(name, value);
        }
        let request = request.body(Full::new(body)).map_err(failed)?;
        let io = TokioIo::new(self.connect(url).await?);
        let (mut sender, connection) =
            hyper::client::conn::http1::handshake(io).await.map_err(failed)?;
        let exchange = async move {
            let (head, body) = sender.send_request(request).await.map_err(failed)?.into_parts();
            let body = Limited::new(body, MAX_BODY).collect().await.map_err(failed)?;
            Ok(ClientResponse { status: head.status.as_u16(), body: body.to_bytes() })
        };
        // A failure of the connection also fails the exchange, which says more.
        tokio::join!(exchange, connection).0
    }
}

fn is_secure(url: &Url) -> Result<bool, ClientError> {
    match url.scheme() {
        "https" | "wss" => Ok(true),
        "http" | "ws" => Ok(false),
        _ => Err(failed("the URL must start with https:// or http://")),
    }
}

async fn in_time<T>(work: impl Future<Output = Result<T, ClientError>>) -> Result<T, ClientError> {
    timeout(REQUEST_TIME, work).await.unwrap_or(Err(ClientError::Timeout))
}
