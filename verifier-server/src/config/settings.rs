//! Each setting, with its default and its parser.

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;

use clap::builder::BoolishValueParser;
use clap::{ArgAction, Args, ValueEnum, value_parser};
use ipnet::IpNet;
use jurat::Mode;
use jurat_net::{Endpoint, Resolution};
use url::Url;

const DAY: u64 = 86_400;

#[derive(Args)]
pub struct Config {
    /// The address to serve on
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:7047")]
    pub listen: SocketAddr,
    /// Holds the signing keys and the SQLite database [default: in the user's data folder]
    #[arg(long, global = true, value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
    /// A TOML file whose keys are the names of these flags
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// postgres://USER:PASSWORD@HOST/DATABASE, in place of SQLite
    #[arg(long, global = true, value_name = "URL")]
    pub database_url: Option<String>,
    /// The public URL, for `iss` and for links [default: from --listen]
    #[arg(long, value_name = "URL", value_parser = issuer)]
    pub issuer: Option<String>,
    /// Where a link's page sends Chrome for the extension [default: it serves jurat-chrome.zip, from
    /// the data folder or from beside this program]
    #[arg(long, value_name = "URL", value_parser = https_url)]
    pub chrome_store: Option<String>,
    /// The same for Firefox [default: it serves jurat-firefox.zip]
    #[arg(long, value_name = "URL", value_parser = https_url)]
    pub firefox_store: Option<String>,
    /// Serve /metrics here, and not on --listen
    #[arg(long, value_name = "ADDRESS")]
    pub metrics_listen: Option<SocketAddr>,
    /// Serve HTTPS with this PEM chain; SIGHUP reads it again
    #[arg(long, value_name = "FILE")]
    pub tls_cert: Option<PathBuf>,
    /// The PEM key of --tls-cert
    #[arg(long, value_name = "FILE")]
    pub tls_key: Option<PathBuf>,
    /// Believe X-Forwarded-For from this address or network
    #[arg(long, value_name = "CIDR", value_delimiter = ',', value_parser = network)]
    pub trusted_proxy: Vec<IpNet>,
    /// The form of the log on standard error [default: text on a terminal, else json]
    #[arg(long, value_name = "FORMAT")]
    pub log_format: Option<LogFormat>,
    /// How long a request is kept after it is fulfilled or has expired
    #[arg(long, value_name = "N", default_value_t = 7 * DAY, value_parser = seconds())]
    pub retention_seconds: u64,
    #[command(flatten)]
    pub policy: Policy,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(Args)]
#[command(next_help_heading = "Policy")]
pub struct Policy {
    /// Also trust the roots in this PEM file; attestations that rest on them say so
    #[arg(long, value_name = "FILE", value_delimiter = ',')]
    pub extra_ca: Vec<PathBuf>,
    /// Let the tunnel dial this, although it is private or not on port 443
    #[arg(long, value_name = "HOST:PORT", value_delimiter = ',')]
    pub allow_site: Vec<Endpoint>,
    /// Let webhooks go here, although it is private, not on port 443 or plain HTTP
    #[arg(long, value_name = "HOST:PORT", value_delimiter = ',')]
    pub allow_webhook: Vec<Endpoint>,
    /// Use this address in place of a look-up; the guard still applies
    #[arg(long, value_name = "HOST:PORT:ADDRESS", value_delimiter = ',')]
    pub resolve: Vec<Resolution>,
    /// Attest only these sites, such as bank.example or *.bank.example [default: any]
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = site_pattern)]
    pub only_site: Vec<String>,
    /// The modes that provers may use
    #[arg(long, value_delimiter = ',', default_value = "mpc,split,proxy", value_parser = mode)]
    pub modes: Vec<Mode>,
    /// The protocol's options that provers may use, or none [default: hidden-site,garbled-proof,
    /// and batch unless --issuer is set or --listen is public]
    #[arg(long, value_delimiter = ',', value_parser = option)]
    options: Vec<Option<&'static str>>,
    /// Serve provers that bring neither a token nor a proof request
    #[arg(long, value_name = "BOOL", default_value = "true")]
    #[arg(action = ArgAction::Set, value_parser = BoolishValueParser::new())]
    pub anonymous: bool,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// Sessions at once
    #[arg(long, value_name = "N", default_value_t = 32, value_parser = count())]
    pub max_sessions: usize,
    /// Sessions that may wait up to 3 seconds for a slot
    #[arg(long, value_name = "N", default_value_t = 8)]
    pub max_queued: u16,
    /// Sessions at once for one client address
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = count())]
    pub max_client_sessions: usize,
    /// Open connections, sessions included
    #[arg(long, value_name = "N", default_value_t = 900, value_parser = count())]
    pub max_connections: usize,
    /// The memory that all sessions together may reserve, in MiB
    #[arg(long, value_name = "N", default_value_t = 2048, value_parser = count())]
    pub memory_mb: usize,
    /// The most that one session may upload, in MiB
    #[arg(long, value_name = "N", default_value_t = 4096, value_parser = count())]
    pub max_upload_mb: usize,
    /// What one client address without a token may be sent in an hour, in MiB; 0 is no limit
    #[arg(long, value_name = "N", default_value_t = 8192)]
    pub hourly_download_mb: u32,
    /// Sessions, link look-ups, checks and failed logins a minute for one client address; 0 is no limit
    #[arg(long, value_name = "N", default_value_t = 300)]
    pub rate_limit: u32,
    /// The deadline for the preparation before the site is dialled
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = seconds())]
    pub prepare_seconds: u64,
    /// How long that preparation may stall
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = seconds())]
    pub stall_seconds: u64,
    /// How long a prepared session waits for its user
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = seconds())]
    pub approval_seconds: u64,
    /// The deadline for the probe, and for the exchange with the site
    #[arg(long, value_name = "N", default_value_t = 120, value_parser = seconds())]
    pub connect_seconds: u64,
    /// The deadline for the proof, with the user's confirmation
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = seconds())]
    pub prove_seconds: u64,
    /// The most proofs in a batch. Each sends the prover 60 MB or more
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = count())]
    pub max_batch: usize,
    /// The deadline for a whole batch, with the waits between its proofs
    #[arg(long, value_name = "N", default_value_t = DAY, value_parser = seconds())]
    pub batch_seconds: u64,
    /// How long sessions may go on after SIGTERM
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = seconds())]
    pub drain_seconds: u64,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

impl Config {
    /// A batch lets a prover claim hours of a slot and gigabytes, so strangers get none by default.
    pub fn options(&self) -> Vec<&'static str> {
        match self.policy.options.as_slice() {
            [] if self.issuer.is_none() && self.listen.ip().is_loopback() => jurat::OPTIONS.into(),
            [] => vec!["hidden-site", "garbled-proof"],
            given => given.iter().flatten().copied().collect(),
        }
    }

    pub fn data_dir(&self) -> Result<PathBuf, String> {
        let usual = || Some(dirs::data_local_dir()?.join("jurat-verifier"));
        self.data_dir
            .clone()
            .or_else(usual)
            .ok_or("there is no home folder; give --data-dir".into())
    }
}

impl Limits {
    /// One client may hold 64 connections besides those of its running sessions.
    pub fn max_client_connections(&self) -> usize {
        self.max_client_sessions + 64
    }

    pub fn upload_bytes(&self) -> u64 {
        (self.max_upload_mb as u64) << 20
    }
}

impl Policy {
    pub fn allows_site(&self, site: &str) -> bool {
        let matches = |pattern: &String| match pattern.strip_prefix('*') {
            Some(suffix) => site.ends_with(suffix),
            None => site == pattern,
        };
        self.only_site.is_empty() || self.only_site.iter().any(matches)
    }
}

fn seconds() -> clap::builder::RangedU64ValueParser {
    value_parser!(u64).range(1..=3650 * DAY)
}

fn count() -> clap::builder::RangedU64ValueParser<usize> {
    (1..=1 << 24).into()
}

fn https_url(text: &str) -> Result<String, &'static str> {
    let url = Url::parse(text).ok().filter(|url| url.scheme() == "https");
    url.map(String::from).ok_or("expected an https URL")
}

fn issuer(text: &str) -> Result<String, &'static str> {
    match Url::parse(text) {
        Ok(url)
            if matches!(url.scheme(), "https" | "http")
                && url.query().or(url.fragment()).is_none() =>
        {
            Ok(url.as_str().trim_end_matches('/').into())
        }
        _ => Err("expected a URL such as https://verifier.example"),
    }
}

fn network(text: &str) -> Result<IpNet, &'static str> {
    let single = |_| text.parse::<IpAddr>().map(IpNet::from);
    text.parse().or_else(single).map_err(|_| "expected an address, or a network such as 10.0.0.0/8")
}

fn site_pattern(text: &str) -> Result<String, &'static str> {
    let (wildcard, name) = text.strip_prefix("*.").map_or(("", text), |name| ("*.", name));
    match Endpoint::new(name, 443) {
        Ok(site) if !name.contains('*') => Ok(format!("{wildcard}{}", site.host())),
        _ => Err("expected a name such as bank.example or *.bank.example"),
    }
}

fn mode(text: &str) -> Result<Mode, &'static str> {
    serde_json::from_value(text.trim().into()).map_err(|_| "expected mpc, split or proxy")
}

fn option(text: &str) -> Result<Option<&'static str>, String> {
    match jurat::OPTIONS.iter().find(|name| **name == text.trim()) {
        Some(name) => Ok(Some(name)),
        None if text.trim() == "none" => Ok(None),
        None => Err(format!("expected {} or none", jurat::OPTIONS.join(", "))),
    }
}
