//! Which client a request comes from.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::extract::rejection::ExtensionRejection;
use axum::extract::{Extension, FromRequestParts};
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};

use super::listener::Connection;
use crate::app::App;
use crate::limits::ClientId;

impl FromRequestParts<Arc<App>> for ClientId {
    type Rejection = ExtensionRejection;

    async fn from_request_parts(
        parts: &mut Parts,
        app: &Arc<App>,
    ) -> Result<Self, Self::Rejection> {
        let connection = Extension::<Arc<Connection>>::from_request_parts(parts, app).await?;
        Ok(origin(connection.peer, &parts.headers, |ip| app.is_trusted_proxy(ip)).into())
    }
}

/// Each trusted proxy vouches for the entry before it. What stands further left, the client wrote.
fn origin(peer: IpAddr, headers: &HeaderMap, is_trusted: impl Fn(IpAddr) -> bool) -> IpAddr {
    let lines = headers.get_all("x-forwarded-for").iter().rev();
    let mut entries = lines.flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b','));
    let mut client = peer;
    while is_trusted(client)
        && let Some(earlier) = entries.next().and_then(address)
    {
        client = earlier;
    }
    client
}

/// Some load balancers add the port.
fn address(entry: &[u8]) -> Option<IpAddr> {
    let entry = str::from_utf8(entry).ok()?.trim();
    entry.parse().or_else(|_| entry.parse().map(|socket: SocketAddr| socket.ip())).ok()
}

/// The secret in `Authorization: Bearer SECRET`.
pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, secret) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| secret.trim())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_trusted_proxies_are_believed() {
        for (peer, forwarded, expected) in [
            ("192.0.2.1", "192.0.2.9", "192.0.2.1"),
            ("127.0.0.1", "192.0.2.9, 192.0.2.2:4711", "192.0.2.2"),
            ("127.0.0.1", "192.0.2.9, 192.0.2.2, 127.0.0.2", "192.0.2.2"),
            ("127.0.0.1", "192.0.2.9, unknown", "127.0.0.1"),
        ] {
            let mut headers = HeaderMap::new();
            headers.insert("x-forwarded-for", forwarded.parse().unwrap());
            let client = origin(peer.parse().unwrap(), &headers, |ip| ip.is_loopback());
            assert_eq!(client.to_string(), expected);
        }
    }
}
