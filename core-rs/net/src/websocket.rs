//! WebSockets, and the pump between one and a [`Pipe`].

use std::pin::pin;
use std::time::Duration;

use futures::future::{Either, select};
use futures::stream::{SplitSink, SplitStream};
use futures::{SinkExt, StreamExt};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use jurat::Pipe;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::time::{Instant, interval_at, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};

/// Above the protocol's largest frame, and above a whole request sent to a relay at once.
const MAX_MESSAGE: usize = 256 << 10;
/// Keeps proxies from closing a session that waits for its user.
const PING_EVERY: Duration = Duration::from_secs(15);
/// A peer that answers no ping for this long is gone.
const SILENCE: Duration = Duration::from_secs(60);
/// How long the last frames have to reach the peer once this side is done.
pub(crate) const LINGER: Duration = Duration::from_secs(5);
const FRAMES_PER_FLUSH: usize = 16;

/// A byte stream: TCP, with or without TLS.
pub trait Stream: AsyncRead + AsyncWrite + Send + Unpin + 'static {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin + 'static> Stream for T {}

/// An open WebSocket.
pub type WebSocket = WebSocketStream<Box<dyn Stream>>;

pub(crate) fn config() -> WebSocketConfig {
    WebSocketConfig::default()
        .max_message_size(Some(MAX_MESSAGE))
        .max_frame_size(Some(MAX_MESSAGE))
        .max_write_buffer_size(4 * MAX_MESSAGE)
}

/// The `Sec-WebSocket-Accept` that answers a `Sec-WebSocket-Key`.
pub fn accept_key(key: &[u8]) -> String {
    tokio_tungstenite::tungstenite::handshake::derive_accept_key(key)
}

/// The server's side of a connection that has switched protocols.
pub async fn accept(upgraded: Upgraded) -> WebSocket {
    let stream: Box<dyn Stream> = Box::new(TokioIo::new(upgraded));
    WebSocketStream::from_raw_socket(stream, Role::Server, Some(config())).await
}

/// Moves frames both ways until either end is gone.
pub async fn pump(socket: WebSocket, pipe: Pipe) {
    pump_metered(socket, pipe.tx, pipe.rx, |_| async {}).await;
}

/// Like [`pump`], with the pipe's halves apart. It reads on only when `meter` has accepted the size of
/// the last frame.
pub async fn pump_metered<F: Future>(
    socket: WebSocket,
    incoming: impl futures::Sink<Vec<u8>> + Unpin,
    outgoing: impl futures::Stream<Item = Vec<u8>>,
    meter: impl Fn(usize) -> F,
) {
    let (sink, stream) = socket.split();
    match select(pin!(receive(stream, incoming, meter)), pin!(transmit(sink, outgoing))).await {
        // Closing with unread input would reset the connection, and the peer would lose the
        // last frames: the attestation, or the reason for a refusal.
        Either::Right(((), receiving)) => drop(timeout(LINGER, receiving).await),
        Either::Left(((), transmitting)) => drop(timeout(LINGER, transmitting).await),
    }
}

async fn receive<F: Future>(
    mut stream: SplitStream<WebSocket>,
    mut tx: impl futures::Sink<Vec<u8>> + Unpin,
    meter: impl Fn(usize) -> F,
) {
    while let Ok(Some(Ok(message))) = timeout(SILENCE, stream.next()).await {
        let frame: Vec<u8> = match message {
            Message::Binary(bytes) => bytes.into(),
            // No frame of the protocol is empty, so the session refuses this by name.
            Message::Text(_) => Vec::new(),
            Message::Close(_) => return,
            // The library echoes it, so it must count towards a limit too.
            Message::Ping(payload) => {
                meter(2 + payload.len()).await;
                continue;
            }
            _ => continue,
        };
        let length = frame.len();
        // Once the session is over, this discards what the peer had already sent.
        let _ = tx.send(frame).await;
        meter(length).await;
    }
}

async fn transmit(
    mut sink: SplitSink<WebSocket, Message>,
    frames: impl futures::Stream<Item = Vec<u8>>,
) {
    let mut batches = pin!(frames.ready_chunks(FRAMES_PER_FLUSH));
    let mut pings = interval_at(Instant::now() + PING_EVERY, PING_EVERY);
    loop {
        let messages = tokio::select! {
            batch = batches.next() => match batch {
                Some(frames) => frames.into_iter().map(Message::binary).collect(),
                None => break,
            },
            _ = pings.tick() => vec![Message::Ping(Default::default())],
        };
        let mut messages = futures::stream::iter(messages).map(Ok);
        if !matches!(timeout(SILENCE, sink.send_all(&mut messages)).await, Ok(Ok(()))) {
            return;
        }
    }
    let _ = timeout(LINGER, sink.close()).await;
}
