//! Two verifiers with PostgreSQL, behind the nginx configuration that is shipped.

use std::net::{SocketAddr, TcpListener, TcpStream};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use jurat_testkit::{Ca, Leaf};
use nix::sys::signal::{Signal, kill};
use nix::unistd::{Pid, Uid, User};
use serde_json::json;
use tempfile::TempDir;

use crate::requests::answer;
use crate::support::provers::Waiting;
use crate::support::{Folder, Lender, Receiver, Run, bank, eventually, template, text};

/// Looks on PATH, and where Debian keeps server programs.
pub fn program(name: &str, package: &str) -> Command {
    let versions = Path::new("/usr/lib/postgresql").read_dir().into_iter().flatten().flatten();
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = versions.map(|version| version.path().join("bin"));
    let folders = folders.chain(std::env::split_paths(&path)).chain([PathBuf::from("/usr/sbin")]);
    let found = folders.map(|folder| folder.join(name)).find(|program| program.is_file());
    Command::new(found.unwrap_or_else(|| panic!("this test needs {name}: install {package}")))
}

/// Ends on SIGQUIT, which lets PostgreSQL take its children along.
pub struct Daemon(Child);

impl Drop for Daemon {
    fn drop(&mut self) {
        kill(Pid::from_raw(self.0.id().cast_signed()), Signal::SIGQUIT).ok();
        self.0.wait().ok();
    }
}

/// A server with only a Unix socket in `home`. It refuses to run as root.
pub fn start_postgres(home: &Path) -> Daemon {
    let user = Uid::effective().is_root().then(|| User::from_name("nobody").unwrap().unwrap());
    let command = |name| {
        let mut command = program(name, "postgresql");
        if let Some(user) = &user {
            std::os::unix::fs::chown(home, Some(user.uid.as_raw()), None).unwrap();
            command.uid(user.uid.as_raw()).gid(user.gid.as_raw());
        }
        command.current_dir(home).env_clear().env("LC_ALL", "C");
        command
    };
    Run::of(command("initdb").args("-D data -U jurat -A trust -E UTF8 --no-sync".split(' '))).ok();
    let mut server = command("postgres");
    server.args(["-D", "data", "-h", "", "-k"]).arg(home).stderr(Stdio::null());
    let daemon = Daemon(server.spawn().unwrap());
    let is_ready = || Run::of(command("pg_isready").arg("-h").arg(home)).status == Some(0);
    eventually("PostgreSQL", || is_ready().then_some(()));
    daemon
}

fn start_nginx(folder: &Folder, front: SocketAddr, replicas: [SocketAddr; 2]) -> Daemon {
    let identity = Ca::shared().issue(&Leaf::named(&["127.0.0.1"]));
    folder.write("fullchain.pem", identity.chain_pem);
    folder.write("privkey.pem", identity.key_pem);
    // The test restarts replicas faster than nginx forgives them.
    let servers = replicas.map(|address| format!("server {address} max_fails=0;")).concat();
    let shipped = include_str!("../../deploy/nginx.conf")
        .replace("server 127.0.0.1:7047;", &servers)
        .replace("listen 443", &format!("listen {front}"))
        .replace("/etc/jurat/", "");
    let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
    let temporary = temporary.map(|kind| format!("{kind}_temp_path {kind};")).concat();
    let main = "daemon off; master_process off; pid nginx.pid; events {}";
    folder.write("nginx.conf", format!("{main} http {{ access_log off; {temporary}\n{shipped} }}"));
    let mut nginx = program("nginx", "nginx");
    nginx.args(["-e", "nginx.log", "-c", "nginx.conf", "-p"]).arg(folder.path(""));
    let mut daemon = Daemon(nginx.spawn().unwrap());
    eventually("nginx", || {
        assert!(daemon.0.try_wait().unwrap().is_none(), "{}", folder.read("nginx.log"));
        folder.path("nginx.pid").exists().then(|| TcpStream::connect(front).ok())?
    });
    daemon
}

#[test]
fn no_request_result_or_webhook_is_lost_to_kill_9() {
    let (folder, home) = (Folder::new(), TempDir::new().unwrap());
    let (site, receiver, _postgres) =
        (bank().start(), Receiver::start(), start_postgres(home.path()));
    let reserved = TcpListener::bind("127.0.0.1:0").unwrap();
    let front = reserved.local_addr().unwrap();
    let public = format!("https://{front}");
    let database = format!(
        "--database-url postgres://jurat@localhost/postgres?host={}",
        home.path().display()
    );
    let start = |listen: &str| {
        let shared = format!("--issuer {public} {database} --trusted-proxy 127.0.0.1");
        let own = format!("--listen {listen} --allow-webhook {}", receiver.address());
        folder.verifier(&[site.address().port()], &format!("{shared} {own}"))
    };
    // They race to make the key and the schema.
    let [one, two] = std::thread::scope(|scope| {
        [(); 2].map(|()| scope.spawn(|| start("127.0.0.1:0"))).map(|start| start.join().unwrap())
    });
    let addresses = [one.address(), two.address()];
    let restart = |index: usize| start(&addresses[index].to_string());
    drop(reserved);
    let _nginx = start_nginx(&folder, front, addresses);
    let (lender, account) = (Lender::new(&folder, &database), site.url("/account.json"));

    // After a request is acknowledged.
    let body = json!({ "template": template("10000"), "webhook": receiver.url() });
    let request = lender.ask(&one.url, &body);
    drop(one);
    assert_eq!(lender.read(&public, &request).expect(200)["status"], "pending");

    // In the middle of a proof.
    let interrupted = Waiting::start(&two.url, answer(&account, &request));
    two.wait_for_sessions(1);
    drop(two);
    assert!(interrupted.outcome().is_err());
    let two = restart(1);
    assert_eq!(lender.read(&public, &request).expect(200)["status"], "pending");

    // After the result is acknowledged, while its webhook is on its way.
    let link = text(&request["link"]);
    let token = folder.jurat(&format!("prove --request {link} {account} --cacert ca.pem")).ok();
    let unanswered = receiver.next(&lender);
    drop(two);
    let _one = restart(0);
    assert_eq!(lender.read(&public, &request).expect(200)["attestation"], token.trim());
    let mut again = receiver.next(&lender);
    again.answer(200);
    assert_eq!((again.id, again.event), (unanswered.id, unanswered.event));
    let status = || lender.read(&public, &request).expect(200)["webhook_status"].take();
    eventually("the delivery", || (status() == "delivered").then_some(()));

    folder.write("p.jwt", token);
    assert_eq!(folder.payload(&public, "p.jwt")["iss"], public);
    assert!(!folder.path("data/jurat.db").exists());
}
