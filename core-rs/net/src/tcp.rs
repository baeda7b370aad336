//! The pump between a TCP connection and a [`Pipe`].

use std::pin::pin;

use futures::future::{Either, select};
use futures::{SinkExt, StreamExt};
use jurat::{Error, Fault, Pipe};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;

use crate::websocket::LINGER;
use crate::{DialError, Dialer, Endpoint, PIPE_CAPACITY};

const READ_SIZE: usize = 32 << 10;

/// Connects to a site, for [`jurat::Host::dial`].
pub async fn dial_site(dialer: &Dialer, site: &str, port: u16) -> Result<Pipe, Error> {
    let endpoint = Endpoint::new(site, port)
        .map_err(|cause| Error::new("invalid_url", Fault::User, format!("Bad site: {cause}.")))?;
    let stream = dialer.dial(&endpoint).await.map_err(|error| match error {
        DialError::Forbidden(_) => Error::new(
            "address_not_allowed",
            Fault::User,
            format!(
                "The verifier dials only public addresses on port 443, and {endpoint} is not one. \
                 Connect directly or through a relay, or ask its operator for --allow-site."
            ),
        ),
        _ => Error::new(
            "site_unreachable",
            Fault::Network,
            format!("The site is unreachable: {error}. Check the URL, and try again."),
        ),
    })?;
    let (near, far) = Pipe::pair(PIPE_CAPACITY);
    tokio::spawn(pump(stream, far));
    Ok(near)
}

/// Moves bytes both ways. The pipe's input ends when the peer closes, and the connection closes
/// when the pipe is dropped.
pub(crate) async fn pump(mut stream: TcpStream, pipe: Pipe) {
    let Pipe { mut tx, mut rx, .. } = pipe;
    let (mut reader, mut writer) = stream.split();
    let receive = async move {
        let mut buffer = vec![0; READ_SIZE];
        while let Ok(length @ 1..) = reader.read(&mut buffer).await {
            if tx.feed(buffer[..length].to_vec()).await.is_err() {
                break;
            }
        }
    };
    let transmit = async move {
        while let Some(bytes) = rx.next().await {
            if !matches!(timeout(6 * LINGER, writer.write_all(&bytes)).await, Ok(Ok(()))) {
                // A site that stopped reading may still have answered, so reading goes on.
                while rx.next().await.is_some() {}
                return;
            }
        }
    };
    if let Either::Left(((), transmitting)) = select(pin!(receive), pin!(transmit)).await {
        let _ = timeout(LINGER, transmitting).await;
    }
}
