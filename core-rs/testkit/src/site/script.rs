//! What a site does on one connection, once the handshake is over.

use std::sync::Arc;
use std::time::Duration;

use super::records::{ALERT, APPLICATION_DATA, HANDSHAKE, MAX_CONTENT};

type Responder = Arc<dyn Fn(&[u8]) -> Vec<u8> + Send + Sync>;

#[derive(Clone)]
pub(super) enum Action {
    ReadRequest,
    Respond(Responder),
    Serve(Responder),
    Record { content_type: u8, content: Vec<u8>, padding: usize },
    Ticket,
    Raw(Vec<u8>),
    Pause(Duration),
    Reset,
    StayOpen,
}

/// Steps that run in order. After the last one the site closes the connection, with a close_notify
/// only if the script has sent one.
#[derive(Clone, Default)]
pub struct Script(pub(super) Vec<Action>);

impl Script {
    /// A script with no steps, which closes at once.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads a request, writes `response`, and closes with close_notify.
    pub fn reply(response: impl AsRef<[u8]>) -> Self {
        Self::new().read_request().write(response).close_notify()
    }

    /// Answers each request until one says `Connection: close`, and closes with close_notify.
    pub fn serve(respond: impl Fn(&[u8]) -> Vec<u8> + Send + Sync + 'static) -> Self {
        Self::new().then(Action::Serve(Arc::new(respond))).close_notify()
    }

    pub(super) fn serve_files(files: Vec<(String, Vec<u8>)>) -> Self {
        Self::serve(move |request| {
            let request = String::from_utf8_lossy(request);
            let path = request.split([' ', '?']).nth(1).unwrap_or_default().trim_start_matches('/');
            let content_type = match path.rsplit('.').next() {
                Some("json") => "application/json",
                Some("html") => "text/html",
                _ => "text/plain",
            };
            match files.iter().find(|(name, _)| name == path) {
                Some((_, content)) => http_response(content_type, content),
                None => b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n".to_vec(),
            }
        })
    }

    fn then(mut self, action: Action) -> Self {
        self.0.push(action);
        self
    }

    /// Reads one request, with the body that its Content-Length announces.
    pub fn read_request(self) -> Self {
        self.then(Action::ReadRequest)
    }

    /// Reads one request, and writes what `respond` makes of it.
    pub fn respond(self, respond: impl Fn(&[u8]) -> Vec<u8> + Send + Sync + 'static) -> Self {
        self.then(Action::Respond(Arc::new(respond)))
    }

    /// Writes one record, or several full ones if `bytes` is over 16 KiB.
    pub fn write(self, bytes: impl AsRef<[u8]>) -> Self {
        self.write_records(bytes, MAX_CONTENT)
    }

    /// Writes `bytes` in records of `size` bytes.
    pub fn write_records(self, bytes: impl AsRef<[u8]>, size: usize) -> Self {
        bytes
            .as_ref()
            .chunks(size)
            .fold(self, |script, piece| script.record(APPLICATION_DATA, piece))
    }

    /// Writes one record, which may be empty, with `padding` zeros if the version is TLS 1.3.
    pub fn write_padded(self, bytes: impl AsRef<[u8]>, padding: usize) -> Self {
        self.then(Action::Record {
            content_type: APPLICATION_DATA,
            content: bytes.as_ref().to_vec(),
            padding,
        })
    }

    /// Writes one protected record of any type.
    pub fn record(self, content_type: u8, content: impl AsRef<[u8]>) -> Self {
        self.then(Action::Record { content_type, content: content.as_ref().to_vec(), padding: 0 })
    }

    /// Writes a NewSessionTicket, if the version is TLS 1.3.
    pub fn ticket(self) -> Self {
        self.then(Action::Ticket)
    }

    /// Writes the HelloRequest with which a TLS 1.2 site asks to renegotiate.
    pub fn hello_request(self) -> Self {
        self.record(HANDSHAKE, [0; 4])
    }

    /// Writes close_notify.
    pub fn close_notify(self) -> Self {
        self.record(ALERT, [1, 0])
    }

    /// Writes bytes to the socket as they are.
    pub fn write_raw(self, bytes: impl AsRef<[u8]>) -> Self {
        self.then(Action::Raw(bytes.as_ref().to_vec()))
    }

    /// Waits.
    pub fn pause(self, duration: Duration) -> Self {
        self.then(Action::Pause(duration))
    }

    /// Ends with a TCP reset.
    pub fn reset(self) -> Self {
        self.then(Action::Reset)
    }

    /// Keeps the connection open until the client closes it.
    pub fn stay_open(self) -> Self {
        self.then(Action::StayOpen)
    }
}

/// A `200 OK` with a Content-Length.
pub fn http_response(content_type: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let body = body.as_ref();
    let head = format!(
        "HTTP/1.1 200 OK\r\nContent-Type: {content_type}\r\nContent-Length: {}\r\n\r\n",
        body.len()
    );
    [head.as_bytes(), body].concat()
}
