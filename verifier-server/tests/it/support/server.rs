//! A running `jurat-verifier` or `jurat relay`.

use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::process::{Child, Command, Stdio};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use tempfile::NamedTempFile;

use super::{Reply, curl, eventually};

/// Dropping it is `kill -9`.
pub struct Server {
    pub url: String,
    pub child: Child,
    log: NamedTempFile,
}

impl Server {
    pub fn start(mut command: Command) -> Self {
        let log = NamedTempFile::new().unwrap();
        let child = command.stdout(Stdio::piped()).stderr(log.reopen().unwrap()).spawn().unwrap();
        let mut server = Self { url: String::new(), child, log };
        let mut line = String::new();
        BufReader::new(server.child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let url = line.trim().strip_prefix("listening on ");
        server.url = url.unwrap_or_else(|| panic!("no start: {}", server.log())).into();
        server
    }

    pub fn address(&self) -> SocketAddr {
        self.url.split_once("://").unwrap().1.parse().unwrap()
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap()
    }

    pub fn get(&self, path: &str) -> Reply {
        curl(&format!("{}{path}", self.url), &[])
    }

    /// A sample of `/metrics`, or 0 if it has none yet.
    pub fn metric(&self, name: &str) -> f64 {
        let metrics = self.get("/metrics").body;
        let mut values = metrics.lines().filter_map(|line| line.strip_prefix(name));
        values.find_map(|value| value.trim().parse().ok()).unwrap_or(0.0)
    }

    #[track_caller]
    pub fn wait_for_sessions(&self, count: u32) {
        let is_reached = || self.metric("jurat_active_sessions") == f64::from(count);
        eventually("the count of sessions", || is_reached().then_some(()));
    }

    pub fn signal(&self, signal: Signal) {
        kill(Pid::from_raw(self.child.id().cast_signed()), signal).unwrap();
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
