//! A site whose handshake is rustls's, and whose records after it follow a script.

mod config;
mod connection;
mod flight;
mod records;
mod script;

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

pub use script::{Script, http_response};

use crate::SiteBuilder;
use crate::listener::Listener;
use config::Config;

#[derive(Default)]
struct Log {
    connections: usize,
    handshakes: usize,
    bytes_after_hello: usize,
    application_bytes: usize,
    requests: Vec<Vec<u8>>,
}

struct Shared {
    config: Mutex<Arc<Config>>,
    log: Mutex<Log>,
}

impl Shared {
    fn log<T>(&self, access: impl FnOnce(&mut Log) -> T) -> T {
        access(&mut self.log.lock().unwrap())
    }
}

impl SiteBuilder {
    /// Starts the scripted site.
    pub fn start(self) -> Site {
        let buffer = self.socket_buffer;
        let shared =
            Arc::new(Shared { config: Mutex::new(Config::new(self)), log: Mutex::default() });
        let served = shared.clone();
        // A client that goes away is ordinary here: probes and failing proofs do.
        let listener =
            Listener::start(buffer, move |stream, _| drop(connection::serve(&stream, &served)));
        Site { listener, shared }
    }
}

/// A running scripted site, with a record of what it received.
pub struct Site {
    listener: Listener,
    shared: Arc<Shared>,
}

impl Site {
    /// The default settings.
    pub fn builder() -> SiteBuilder {
        SiteBuilder::default()
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.listener.address
    }

    /// `https://localhost:PORT` and then `path`.
    pub fn url(&self, path: &str) -> String {
        format!("https://localhost:{}{path}", self.address().port())
    }

    /// The root that a client must trust.
    pub fn root_pem(&self) -> String {
        self.shared.config.lock().unwrap().settings.identity.root_pem.clone()
    }

    /// Uses other settings for the connections to come, on the same port.
    pub fn reconfigure(&self, settings: SiteBuilder) {
        *self.shared.config.lock().unwrap() = Config::new(settings);
    }

    /// TCP connections so far, probes included.
    pub fn connections(&self) -> usize {
        self.shared.log(|log| log.connections)
    }

    /// Connections that completed a handshake.
    pub fn handshakes(&self) -> usize {
        self.shared.log(|log| log.handshakes)
    }

    /// Bytes of all whole records that followed a ClientHello.
    pub fn bytes_after_hello(&self) -> usize {
        self.shared.log(|log| log.bytes_after_hello)
    }

    /// Bytes of application data that were decrypted.
    pub fn application_bytes(&self) -> usize {
        self.shared.log(|log| log.application_bytes)
    }

    /// The requests that scripts have read, each with its body.
    pub fn requests(&self) -> Vec<Vec<u8>> {
        self.shared.log(|log| log.requests.clone())
    }

    /// Waits until every accepted connection is over, so that the counts are final. Panics after 30 s.
    pub fn wait_until_idle(&self) {
        let deadline = Instant::now() + Duration::from_secs(30);
        while self.listener.sockets.any_open() {
            assert!(Instant::now() < deadline, "a client has left its connection to the site open");
            std::thread::sleep(Duration::from_millis(2));
        }
    }
}
