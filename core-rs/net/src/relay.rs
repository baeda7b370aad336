//! A WebSocket-to-TCP relay on the user's own machine, so that a site sees their address.
//!
//! `GET /v1/relay?host=H&port=P` opens a WebSocket whose binary messages are the bytes of the TCP
//! connection. A failed dial closes it with code 4000 and the reason.

use std::sync::Arc;
use std::time::Duration;

use futures::{SinkExt, StreamExt};
use hyper::StatusCode;
use hyper::header::{HOST, ORIGIN};
use jurat::{Error, Fault, Pipe};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::accept_hdr_async_with_config;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::server::{ErrorResponse, Request};
use tokio_tungstenite::tungstenite::protocol::CloseFrame;
use url::Url;

use crate::websocket::{self, LINGER, WebSocket};
use crate::{Client, Dialer, Endpoint, PIPE_CAPACITY, Stream, route_of, tcp};

const PATH: &str = "/v1/relay";
const DIAL_FAILED: u16 = 4000;
const MAX_REASON: usize = 123;
const MAX_CONNECTIONS: usize = 64;
const HANDSHAKE_TIME: Duration = Duration::from_secs(10);
/// How long to wait for a refusal from a relay that does not answer pings.
const VERDICT_TIME: Duration = Duration::from_secs(12);
const EXTENSION_SCHEMES: [&str; 3] =
    ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

/// Serves a loopback listener for ever.
pub async fn serve(listener: TcpListener, dialer: Dialer) {
    let slots = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    while let Ok(slot) = slots.clone().acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            sleep(Duration::from_millis(100)).await;
            continue;
        };
        let dialer = dialer.clone();
        tokio::spawn(async move {
            relay(stream, &dialer).await;
            drop(slot);
        });
    }
}

async fn relay(stream: TcpStream, dialer: &Dialer) -> Option<()> {
    stream.set_nodelay(true).ok()?;
    let stream: Box<dyn Stream> = Box::new(stream);
    let mut site = None;
    let inspect = |request: &Request, response| match requested_site(request) {
        Ok(endpoint) => {
            site = Some(endpoint);
            Ok(response)
        }
        Err((status, reason)) => {
            let mut refusal = ErrorResponse::new(Some(reason.into()));
            *refusal.status_mut() = status;
            Err(refusal)
        }
    };
    let handshake = accept_hdr_async_with_config(stream, inspect, Some(websocket::config()));
    let mut socket = timeout(HANDSHAKE_TIME, handshake).await.ok()?.ok()?;
    match dialer.dial(&site?).await {
        Ok(stream) => {
            let (near, far) = Pipe::pair(PIPE_CAPACITY);
            tokio::join!(websocket::pump(socket, near), tcp::pump(stream, far));
        }
        Err(error) => {
            let reason = error.to_string();
            let reason = reason[..reason.floor_char_boundary(MAX_REASON)].into();
            socket.close(Some(CloseFrame { code: DIAL_FAILED.into(), reason })).await.ok()?;
            timeout(LINGER, socket.count()).await.ok()?;
        }
    }
    Some(())
}

fn requested_site(request: &Request) -> Result<Endpoint, (StatusCode, &'static str)> {
    // A page that rebinds its name to loopback still sends that name.
    let host = request.headers().get(HOST).and_then(|host| host.to_str().ok());
    let own = host.and_then(|host| Url::parse(&format!("http://{host}")).ok());
    if !own.is_some_and(|url| Endpoint::of_url(&url).is_ok_and(|own| own.is_loopback())) {
        return Err((StatusCode::FORBIDDEN, "The relay answers only to a loopback Host."));
    }
    let is_extension =
        |origin: &[u8]| EXTENSION_SCHEMES.iter().any(|start| origin.starts_with(start.as_bytes()));
    if !request.headers().get_all(ORIGIN).iter().all(|origin| is_extension(origin.as_bytes())) {
        return Err((StatusCode::FORBIDDEN, "The relay serves extensions, not web pages."));
    }
    if request.uri().path() != PATH {
        return Err((StatusCode::NOT_FOUND, "The relay is at /v1/relay."));
    }
    let query = url::form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes());
    let value = |name| query.into_iter().find(|(key, _)| key == name).map(|(_, value)| value);
    value("host")
        .zip(value("port"))
        .and_then(|(host, port)| Endpoint::new(&host, port.parse().ok()?).ok())
        .ok_or((StatusCode::BAD_REQUEST, "The query must be host=HOST&port=PORT."))
}

/// Connects to a site through the relay at `relay`.
pub(crate) async fn connect(
    client: &Client,
    relay: &Url,
    site: &str,
    port: u16,
) -> Result<WebSocket, Error> {
    let mut url = route_of(relay, PATH);
    url.query_pairs_mut().append_pair("host", site).append_pair("port", &port.to_string());
    let unreachable = |cause: &dyn std::fmt::Display| {
        let message = format!("The relay is unreachable: {cause}. Is `jurat relay` running?");
        Error::new("relay_unreachable", Fault::Network, message)
    };
    let mut socket = client.websocket(&url).await.map_err(|error| unreachable(&error))?;
    // The relay reads only once it has dialled, so the answer to a ping tells how that went.
    socket.send(Message::Ping(Default::default())).await.map_err(|error| unreachable(&error))?;
    match timeout(VERDICT_TIME, socket.next()).await {
        Err(_) | Ok(Some(Ok(Message::Pong(_) | Message::Ping(_)))) => Ok(socket),
        Ok(Some(Ok(Message::Close(Some(close))))) if u16::from(close.code) == DIAL_FAILED => {
            let message = format!("The relay cannot reach the site: {}.", close.reason);
            Err(Error::new("site_unreachable", Fault::Network, message))
        }
        Ok(_) => Err(unreachable(&"it ended the connection")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn status(target: &str, host: &str, origin: Option<&str>) -> u16 {
        let mut request = Request::builder().uri(target).header(HOST, host);
        if let Some(origin) = origin {
            request = request.header(ORIGIN, origin);
        }
        requested_site(&request.body(()).unwrap()).map_or_else(|error| error.0.as_u16(), |_| 101)
    }

    #[test]
    fn only_extensions_and_programs_on_this_machine_are_served() {
        let target = "/v1/relay?host=bank.example&port=443";
        for origin in [None, Some("chrome-extension://abc"), Some("moz-extension://abc")] {
            for host in ["127.0.0.1:7048", "localhost:7048", "[::1]:7048"] {
                assert_eq!(status(target, host, origin), 101);
            }
            assert_eq!(status(target, "rebound.example:7048", origin), 403);
        }
        for origin in ["https://page.example", "http://localhost:3000", "null", ""] {
            assert_eq!(status(target, "127.0.0.1:7048", Some(origin)), 403);
        }
        assert_eq!(status("/v1/relay?host=bank.example", "localhost", None), 400);
    }
}
