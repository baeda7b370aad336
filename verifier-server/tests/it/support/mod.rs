//! A sample bank, a folder, and the two programs.

mod http;
pub mod provers;
mod receiver;
mod server;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use jurat_testkit::{Ca, Site, SiteBuilder};
use serde_json::{Value, json};
use tempfile::TempDir;

pub use self::http::{Reply, curl};
pub use self::receiver::Receiver;
pub use self::server::Server;

pub const ACCOUNT: &str = r#"{"owner":{"name":"Zoë Müller"},"born":"1994-05-17","iban":"DE89370400440532013000","balance":12345.6}"#;
pub const AUDIENCE: &str = "https://lender.example";
const VERIFIER: &str = env!("CARGO_BIN_EXE_jurat-verifier");

/// Waits for what another process is to do. The limit only ends a hang.
#[track_caller]
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = attempt() {
            return value;
        }
        assert!(started.elapsed() < Duration::from_secs(90), "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

pub fn bank() -> SiteBuilder {
    Site::builder().file("account.json", ACCOUNT)
}

/// Asks for the owner's name and a balance of at least `least`.
pub fn template(least: &str) -> Value {
    json!({
        "v": 1,
        "name": "Balance",
        "allow": { "modes": ["mpc", "proxy"], "custom_trust": true },
        "requests": [{
            "site": "localhost", "port": null, "method": "GET", "path": ["account.json"],
            "content_type": "application/json",
            "fields": [{ "selector": "$.owner.name", "type": "string" }],
            "claims": [{ "selector": "$.balance", "type": "number", "op": ">=", "value": least }],
        }],
    })
}

/// A program that has ended.
#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let status = output.status.code();
        Self { status, stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, Some(0), "{self:?}");
        self.stdout
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    #[track_caller]
    pub fn fails(&self, status: i32, saying: &str) {
        assert!(self.status == Some(status) && self.stderr.contains(saying), "{self:?}");
        assert_eq!(self.stdout, "");
    }
}

/// The folder in which a test's programs run. It holds the test root as `ca.pem`.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("ca.pem", Ca::shared().pem());
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `jurat` with these arguments. They are separated by spaces, and `~` stands for a space.
    pub fn jurat_command(&self, args: &str) -> Command {
        let program = Path::new(VERIFIER).with_file_name("jurat");
        assert!(program.exists(), "run `cargo test -p jurat-cli -p jurat-verifier`");
        self.command(&program, args)
    }

    pub fn jurat(&self, args: &str) -> Run {
        Run::of(&mut self.jurat_command(args))
    }

    /// Proves through `verifier`, trusting the test root.
    pub fn prove(&self, verifier: &str, args: &str) -> Run {
        self.jurat(&format!("prove --cacert ca.pem --verifier {verifier} {args}"))
    }

    /// The payload of a file that `verifier`'s keys vouch for.
    #[track_caller]
    pub fn payload(&self, verifier: &str, file: &str) -> Value {
        self.jurat(&format!("verify {file} --cacert ca.pem --jwks {verifier} --json")).json()
    }

    pub fn verifier_command(&self, args: &str) -> Command {
        let mut command = self.command(Path::new(VERIFIER), args);
        command.env("JURAT_DATA_DIR", "data").env("JURAT_LISTEN", "127.0.0.1:0");
        command
    }

    pub fn admin(&self, args: &str) -> Run {
        Run::of(&mut self.verifier_command(args))
    }

    /// Starts a verifier that trusts the test root, and may dial `localhost` at these ports.
    pub fn verifier(&self, site_ports: &[u16], args: &str) -> Server {
        let mut command = self.verifier_command(&format!("--extra-ca ca.pem {args}"));
        command.args(site_ports.iter().map(|port| format!("--allow-site=localhost:{port}")));
        Server::start(command)
    }

    fn command(&self, program: &Path, args: &str) -> Command {
        let mut command = Command::new(program);
        command.args(args.split_whitespace().map(|arg| arg.replace('~', " ")));
        command.current_dir(&self.0).env_clear().env("HOME", self.path("home"));
        command.stdin(Stdio::null());
        command
    }
}

/// The bank, and a verifier that may dial it.
pub struct World {
    pub verifier: Server,
    pub site: Site,
    pub folder: Folder,
}

impl World {
    pub fn start(verifier_args: &str) -> Self {
        Self::with(bank(), verifier_args)
    }

    pub fn with(site: SiteBuilder, verifier_args: &str) -> Self {
        let (folder, site) = (Folder::new(), site.start());
        let verifier = folder.verifier(&[site.address().port()], verifier_args);
        Self { verifier, site, folder }
    }

    pub fn account_url(&self) -> String {
        self.site.url("/account.json")
    }

    /// Proves the account page.
    pub fn prove(&self, args: &str) -> Run {
        self.folder.prove(&self.verifier.url, &format!("{} {args}", self.account_url()))
    }

    #[track_caller]
    pub fn payload(&self, file: &str) -> Value {
        self.folder.payload(&self.verifier.url, file)
    }
}

/// A relying party's backend.
pub struct Lender {
    pub key: Value,
    ca: PathBuf,
}

impl Lender {
    pub fn new(folder: &Folder, args: &str) -> Self {
        let key = folder.admin(&format!("api-keys create lender --audience {AUDIENCE} {args}"));
        Self { key: key.json(), ca: folder.path("ca.pem") }
    }

    pub fn post(&self, verifier: &str, body: &Value) -> Reply {
        self.call(&format!("{verifier}/v1/requests"), &["--json", &body.to_string()])
    }

    #[track_caller]
    pub fn ask(&self, verifier: &str, body: &Value) -> Value {
        self.post(verifier, body).expect(201)
    }

    pub fn read(&self, verifier: &str, request: &Value) -> Reply {
        self.call(&format!("{verifier}/v1/requests/{}", text(&request["id"])), &[])
    }

    fn call(&self, url: &str, args: &[&str]) -> Reply {
        let own =
            ["--oauth2-bearer", text(&self.key["key"]), "--cacert", self.ca.to_str().unwrap()];
        curl(url, &[&own, args].concat())
    }
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not a string"))
}
