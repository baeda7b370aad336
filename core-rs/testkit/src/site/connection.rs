//! One connection of the scripted site.

use std::io::{self, ErrorKind, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustls::{ProtocolVersion, ServerConnection};

use super::config::Config;
use super::flight::{SecretLog, reshape};
use super::records::{ALERT, APPLICATION_DATA, HANDSHAKE, MAX_CONTENT, Protection, read_record};
use super::script::Action;
use super::{Script, Shared};
use crate::keys::random;

const BAD_RECORD_MAC: [u8; 2] = [2, 20];

pub(super) fn serve(stream: &TcpStream, shared: &Shared) -> io::Result<()> {
    shared.log(|log| log.connections += 1);
    let config = shared.config.lock().unwrap().clone();
    let Ok(mut connection) = handshake(stream, &config, shared) else {
        // Closing with unread bytes would send a reset, which can overtake the alert.
        stream.shutdown(Shutdown::Write)?;
        stream.set_read_timeout(None)?;
        loop {
            receive(stream, shared)?;
        }
    };
    let earlier = shared.log(|log| {
        log.handshakes += 1;
        log.handshakes - 1
    });
    let scripts = &config.settings.scripts;
    match scripts.get(earlier).or(scripts.last()) {
        Some(script) => connection.run(script),
        None => connection.run(&Script::serve_files(config.settings.files.clone())),
    }
}

fn receive(mut stream: &TcpStream, shared: &Shared) -> io::Result<Vec<u8>> {
    read_record(&mut stream)
        .inspect(|record| shared.log(|log| log.bytes_after_hello += record.len()))
}

/// Gives rustls one record at a time, so that it never takes a byte of the request.
fn handshake<'a>(
    mut stream: &'a TcpStream,
    config: &Config,
    shared: &'a Shared,
) -> io::Result<Connection<'a>> {
    let settings = &config.settings;
    let deadline = settings.handshake_deadline.map(|limit| Instant::now() + limit);
    let secret_log = Arc::new(SecretLog::default());
    let mut tls_config = config.tls.clone();
    tls_config.key_log = secret_log.clone();
    let mut tls = ServerConnection::new(tls_config.into()).map_err(io::Error::other)?;
    let mut is_hello = true;
    while tls.is_handshaking() {
        // A timeout of zero is an error, which is what a passed deadline should be.
        stream.set_read_timeout(
            deadline.map(|deadline| deadline.saturating_duration_since(Instant::now())),
        )?;
        let record = if is_hello { read_record(&mut stream)? } else { receive(stream, shared)? };
        let mut unread = record.as_slice();
        while !unread.is_empty() && tls.read_tls(&mut unread)? > 0 {}
        let outcome = tls.process_new_packets();
        let mut output = Vec::new();
        while tls.wants_write() {
            tls.write_tls(&mut output)?;
        }
        let reshaped = is_hello
            && outcome.is_ok()
            && (settings.fragment_size.is_some() || settings.edit.is_some());
        if let Some(suite) = tls.negotiated_cipher_suite().filter(|_| reshaped) {
            output = reshape(&output, settings, suite.suite(), &secret_log);
        }
        stream.write_all(&output)?;
        outcome.map_err(io::Error::other)?;
        is_hello = false;
    }
    stream.set_read_timeout(None)?;
    let tls13 = tls.protocol_version() == Some(ProtocolVersion::TLSv1_3);
    let secrets = tls.dangerous_extract_secrets().map_err(io::Error::other)?;
    let (sending, receiving) =
        (Protection::resume(tls13, secrets.tx), Protection::resume(tls13, secrets.rx));
    Ok(Connection { stream, shared, sending, receiving, unread: Vec::new() })
}

struct Connection<'a> {
    stream: &'a TcpStream,
    shared: &'a Shared,
    sending: Protection,
    receiving: Protection,
    unread: Vec<u8>,
}

impl Connection<'_> {
    fn run(&mut self, script: &Script) -> io::Result<()> {
        for action in &script.0 {
            match action {
                Action::ReadRequest => drop(self.read_request()?),
                Action::Respond(respond) => {
                    let request = self.read_request()?;
                    self.write(&respond(&request))?;
                }
                Action::Serve(respond) => loop {
                    let request = self.read_request()?;
                    self.write(&respond(&request))?;
                    if header(&request, "connection").is_some_and(|value| value == "close") {
                        break;
                    }
                },
                Action::Record { content_type, content, padding } => {
                    self.send(*content_type, content, *padding)?
                }
                Action::Ticket if self.sending.tls13 => self.send(HANDSHAKE, &ticket(), 0)?,
                Action::Ticket => {}
                Action::Raw(bytes) => self.stream.write_all(bytes)?,
                Action::Pause(duration) => std::thread::sleep(*duration),
                Action::Reset => {
                    return socket2::SockRef::from(self.stream).set_linger(Some(Duration::ZERO));
                }
                Action::StayOpen => return self.read_to_end(),
            }
        }
        self.stream.shutdown(Shutdown::Write)?;
        self.read_to_end()
    }

    fn send(&mut self, content_type: u8, content: &[u8], padding: usize) -> io::Result<()> {
        self.stream.write_all(&self.sending.seal(content_type, content, padding))
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        bytes.chunks(MAX_CONTENT).try_for_each(|piece| self.send(APPLICATION_DATA, piece, 0))
    }

    /// Reads one record of application data. Anything else ends the connection.
    fn read(&mut self) -> io::Result<()> {
        match self.receiving.open(&receive(self.stream, self.shared)?) {
            Some((APPLICATION_DATA, content)) => {
                self.shared.log(|log| log.application_bytes += content.len());
                self.unread.extend(content);
                Ok(())
            }
            Some(_) => Err(ErrorKind::UnexpectedEof.into()),
            None => self.send(ALERT, &BAD_RECORD_MAC, 0).and(Err(ErrorKind::InvalidData.into())),
        }
    }

    fn read_to_end(&mut self) -> io::Result<()> {
        loop {
            self.read()?;
        }
    }

    fn read_request(&mut self) -> io::Result<Vec<u8>> {
        loop {
            if let Some(len) = request_len(&self.unread).filter(|len| *len <= self.unread.len()) {
                let request: Vec<u8> = self.unread.drain(..len).collect();
                self.shared.log(|log| log.requests.push(request.clone()));
                return Ok(request);
            }
            self.read()?;
        }
    }
}

fn head_len(bytes: &[u8]) -> Option<usize> {
    bytes.windows(4).position(|window| window == b"\r\n\r\n").map(|start| start + 4)
}

/// The value, in lower case, of the header with this lower-case name.
fn header(request: &[u8], name: &str) -> Option<String> {
    let head = String::from_utf8_lossy(&request[..head_len(request)?]).to_ascii_lowercase();
    head.lines()
        .find_map(|line| Some(line.strip_prefix(name)?.strip_prefix(':')?.trim().to_string()))
}

fn request_len(bytes: &[u8]) -> Option<usize> {
    let body_len =
        header(bytes, "content-length").and_then(|value| value.parse().ok()).unwrap_or(0);
    head_len(bytes)?.checked_add(body_len)
}

/// A well-formed NewSessionTicket (RFC 8446, section 4.6.1) that the site will never honour.
fn ticket() -> Vec<u8> {
    let (lifetime, age_add, nonce, no_extensions) =
        (3600u32.to_be_bytes(), random::<4>(), [1, 0], [0, 0]);
    let body =
        [&lifetime[..], &age_add, &nonce, &[0, 192], &random::<192>(), &no_extensions].concat();
    [&[4, 0, 0, body.len() as u8][..], &body].concat()
}
