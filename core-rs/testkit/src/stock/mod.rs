//! Starts unmodified servers from the system's packages.

mod caddy;
mod gnutls;
mod openssl;

use std::fs::{self, File};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::{SiteBuilder, Suite, Version};

const START_TIMEOUT: Duration = Duration::from_secs(60);
/// Another process can take the port between our choosing it and the server's binding it.
const START_ATTEMPTS: usize = 3;

/// A server program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stock {
    /// nginx, on OpenSSL.
    Nginx,
    /// Caddy, on Go's TLS.
    Caddy,
    /// gnutls-serv.
    GnuTls,
    /// Node's `https` module.
    Node,
}

impl Stock {
    /// Every server.
    pub const ALL: [Self; 4] = [Self::Nginx, Self::Caddy, Self::GnuTls, Self::Node];

    fn program(self) -> PathBuf {
        match self {
            Self::Nginx => find_program("nginx", "nginx"),
            Self::Caddy => find_program("caddy", "caddy"),
            Self::GnuTls => find_program("gnutls-serv", "gnutls-bin"),
            Self::Node => find_program("node", "nodejs"),
        }
    }
}

fn find_program(name: &str, package: &str) -> PathBuf {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path)
        .chain(["/usr/sbin".into(), "/usr/local/sbin".into()])
        .map(|folder| folder.join(name))
        .find(|program| program.is_file())
        .unwrap_or_else(|| panic!("this test needs {name}, which is not on PATH: install it (on Debian, `apt-get install {package}`)"))
}

/// One try at starting a server. Its folder holds `chain.pem`, `key.pem`, `root.pem` and `www/`.
struct Launch<'a> {
    settings: &'a SiteBuilder,
    folder: &'a Path,
    port: u16,
    command: Command,
}

impl Launch<'_> {
    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.folder.join(name);
        fs::create_dir_all(path.parent().expect("a path in the folder"))
            .and_then(|()| fs::write(&path, content))
            .expect("a temporary file");
    }

    fn version_range(&self) -> (Version, Version) {
        let versions = self.settings.usable_versions();
        versions
            .iter()
            .copied()
            .min()
            .zip(versions.iter().copied().max())
            .expect("a version with one of the suites")
    }
}

impl SiteBuilder {
    /// Whether `server` can be configured so.
    pub fn runs_on(&self, server: Stock) -> bool {
        let scripted = !self.scripts.is_empty()
            || self.fragment_size.is_some()
            || self.edit.is_some()
            || self.handshake_deadline.is_some()
            || self.socket_buffer.is_some();
        // Go has no setting for the suites of TLS 1.3.
        let fixed_suites_fit = !self.usable_versions().contains(&Version::Tls13)
            || [Suite::Aes128, Suite::Aes256, Suite::ChaCha20]
                .iter()
                .all(|suite| self.suites.contains(suite));
        !scripted
            && match server {
                Stock::Nginx => self.alpn.is_none(),
                Stock::Caddy => {
                    self.alpn.is_none()
                        && self.extended_master_secret
                        && !self.versions.contains(&Version::Tls11)
                        && fixed_suites_fit
                }
                Stock::GnuTls | Stock::Node => true,
            }
    }

    /// Starts `server` with these settings, and waits until it listens.
    pub fn start_stock(&self, server: Stock) -> StockSite {
        assert!(self.runs_on(server), "{server:?} cannot be configured so");
        let mut log = String::new();
        for _ in 0..START_ATTEMPTS {
            let (mut site, ready_line) = self.spawn(server);
            if site.wait_for(&ready_line) {
                return site;
            }
            log = site.log();
        }
        panic!("{server:?} did not start. It wrote:\n{log}");
    }

    /// Also returns what the server prints once it has its port.
    fn spawn(&self, server: Stock) -> (StockSite, String) {
        let folder =
            tempfile::Builder::new().prefix("jurat-site-").tempdir().expect("a temporary folder");
        let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))
            .and_then(|free| free.local_addr())
            .expect("a port on loopback");
        let command = Command::new(server.program());
        let mut launch =
            Launch { settings: self, folder: folder.path(), port: address.port(), command };
        launch.write("chain.pem", &self.identity.chain_pem);
        launch.write("key.pem", &self.identity.key_pem);
        launch.write("root.pem", &self.identity.root_pem);
        for (name, content) in &self.files {
            launch.write(&format!("www/{name}"), content);
        }
        let ready_line = match server {
            Stock::Nginx => openssl::nginx(&mut launch),
            Stock::Caddy => caddy::caddy(&mut launch),
            Stock::GnuTls => gnutls::gnutls_serv(&mut launch),
            Stock::Node => openssl::node(&mut launch),
        };
        let log = File::create(folder.path().join("log")).expect("a log file");
        let child = launch
            .command
            .current_dir(folder.path())
            .stdin(Stdio::null())
            .stdout(log.try_clone().expect("a log file"))
            .stderr(log)
            .spawn()
            .unwrap_or_else(|error| panic!("{server:?} cannot be run: {error}"));
        (StockSite { child, address, root_pem: self.identity.root_pem.clone(), folder }, ready_line)
    }
}

/// A running server. It is one process, which ends when this is dropped.
pub struct StockSite {
    child: Child,
    address: SocketAddr,
    root_pem: String,
    folder: TempDir,
}

impl StockSite {
    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// `https://localhost:PORT` and then `path`.
    pub fn url(&self, path: &str) -> String {
        format!("https://localhost:{}{path}", self.address.port())
    }

    /// The root that a client must trust.
    pub fn root_pem(&self) -> String {
        self.root_pem.clone()
    }

    /// What the server has printed.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.folder.path().join("log")).unwrap_or_default())
            .into_owned()
    }

    /// Reads the log and does not dial, since the port might be someone else's.
    fn wait_for(&mut self, ready_line: &str) -> bool {
        let deadline = Instant::now() + START_TIMEOUT;
        while Instant::now() < deadline && matches!(self.child.try_wait(), Ok(None)) {
            if self.log().contains(ready_line) {
                return true;
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        false
    }
}

impl Drop for StockSite {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
