//! Policy, and limits under load.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use jurat::Mode;
use jurat_testkit::{Link, Script, Shape, Site};
use serde_json::json;

use crate::support::provers::{self, Waiting, code, job};
use crate::support::{Lender, World, curl, eventually, text};

#[test]
fn policy_decides_who_proves_what() {
    let world = World::start("--anonymous no --modes proxy --only-site localhost");
    let prover = Lender::new(&world.folder, "--role prover");
    let token = format!("--token {}", text(&prover.key["key"]));
    let lenders = format!("--token {}", text(&Lender::new(&world.folder, "").key["key"]));
    world.prove("--mode proxy").fails(1, "[unauthorized]");
    world.prove(&format!("--mode proxy {lenders}")).fails(1, "[unauthorized]");
    world.prove(&token).fails(1, "[mode_not_allowed]");
    let by_address = format!("https://{} --mode proxy {token}", world.site.address());
    world.folder.prove(&world.verifier.url, &by_address).fails(1, "[site_not_allowed]");
    assert_eq!(world.site.connections(), 0);
    world.prove(&format!("--mode proxy {token}")).ok();
    let info = world.verifier.get("/v1/info").expect(200);
    assert_eq!((&info["modes"], &info["anonymous"]), (&json!(["proxy"]), &json!(false)));
    let accepted = |key: &str| {
        let header = format!("Authorization: Bearer {key}");
        let url = format!("{}/v1/info", world.verifier.url);
        curl(&url, &["-H", &header]).expect(200)["token_accepted"].as_bool()
    };
    assert_eq!([text(&prover.key["key"]), "wrong"].map(accepted), [Some(true), Some(false)]);
    assert!(info.get("token_accepted").is_none());
}

#[test]
fn forwarded_addresses_count_only_from_a_trusted_proxy() {
    for (flag, other_client) in [("", 429), ("--trusted-proxy 127.0.0.0/8", 404)] {
        let world = World::start(&format!("--rate-limit 1 {flag}"));
        let look_up = |client: &str| {
            let from = format!("X-Forwarded-For: {client}");
            let link = format!("{}/r/00", world.verifier.url);
            curl(&link, &["-H", "Accept: application/json", "-H", &from]).status
        };
        assert_eq!(["192.0.2.1", "192.0.2.1", "192.0.2.2"].map(look_up), [404, 429, other_client]);
        look_up("127.0.0.1");
        world.prove("").fails(1, "[rate_limited]");
    }
}

#[test]
fn memory_and_upload_limits_are_named() {
    World::start("--memory-mb 6").prove("").fails(1, "[memory_limit]");
    let world = World::start("--max-upload-mb 1");
    world.prove("--engine prover-garbles").fails(1, "[upload_limit]");
}

#[test]
fn an_anonymous_client_is_sent_no_more_than_its_budget() {
    let world = World::start("--hourly-download-mb 16");
    let sent = || world.verifier.metric("jurat_sent_bytes_total");
    let flags = "--mode split --engine verifier-garbles";
    world.prove(flags).ok();
    let after_one = sent();
    assert!((9e6..11e6).contains(&after_one), "{after_one}");
    // The second preparation does not fit, and is refused before it starts.
    world.prove(flags).fails(1, "[download_limit]");
    assert!(sent() - after_one < 1e6);

    let prover = Lender::new(&world.folder, "--role prover");
    world.prove(&format!("{flags} --token {}", text(&prover.key["key"]))).ok();
    let attested = r#"{mode="split",engine="verifier-garbles",outcome="attested"}"#;
    let count = || world.verifier.metric(&format!("jurat_sessions_total{attested}"));
    eventually("both reports", || (count() == 2.0).then_some(()));
}

#[test]
fn a_user_who_never_approves_and_a_stalled_upload_lose_their_slots() {
    let world = World::start("--approval-seconds 1");
    let waiting = Waiting::start(&world.verifier.url, job(&world.account_url(), Mode::Split));
    assert_eq!(code(waiting.outcome()), "session_timeout");
    world.verifier.wait_for_sessions(0);

    let world = World::start("--stall-seconds 1");
    let link = Link::start(world.verifier.address(), Shape::new(4.0, 1));
    let url = format!("http://{}", link.address());
    let stalled = Waiting::start(&url, job(&world.account_url(), Mode::Mpc));
    // On a busy machine it may stall by itself.
    let has_ended = || world.verifier.log().contains("session ended");
    eventually("the upload", || (link.bytes_up() > 300_000 || has_ended()).then_some(()));
    link.stall();
    eventually("the session's end", || has_ended().then_some(()));
    world.verifier.wait_for_sessions(0);
    assert!(world.verifier.log().contains("session_timeout"));
    link.cut();
    assert!(stalled.outcome().is_err());
}

/// The sockets' buffers take megabytes of tables at once, and need longer than a stall to drain.
#[test]
fn a_slow_download_is_no_stall() {
    let world = World::start("--stall-seconds 3");
    let shape = Shape { megabits_up: Some(100.0), ..Shape::new(5.0, 1) };
    let link = Link::start(world.verifier.address(), shape);
    let url = format!("http://{}", link.address());
    assert_eq!(code(provers::prove(&url, job(&world.account_url(), Mode::Mpc))), "ok");
}

#[test]
fn under_overload_honest_provers_finish_or_are_told_busy() {
    const BUDGET: f64 = 256.0 * 1024.0 * 1024.0;
    let world = World::start("--max-sessions 2 --max-queued 1 --memory-mb 256");
    let (verifier, url) = (&world.verifier, &*world.verifier.url);
    let job = || job(&world.account_url(), Mode::Proxy);
    let [first, second] = [(); 2].map(|()| Waiting::start(url, job()));
    verifier.wait_for_sessions(2);
    world.prove("").fails(1, "[verifier_busy]");
    assert_eq!(code(first.approve()), "ok");

    let outcomes = std::thread::scope(|scope| {
        let junk = || provers::send_raw(url, vec![vec![0; 65_542]; 64]);
        let _junk = [(); 3].map(|()| scope.spawn(junk));
        let honest = [job(), job(), job(), job()];
        let honest = honest.map(|job| scope.spawn(move || code(provers::prove(url, job))));
        eventually("the provers", || {
            assert_eq!(verifier.get("/healthz").status, 200);
            assert!(verifier.metric("jurat_reserved_memory_bytes") <= BUDGET);
            assert!(verifier.metric("jurat_active_sessions") <= 2.0);
            honest.iter().all(|prover| prover.is_finished()).then_some(())
        });
        honest.map(|prover| prover.join().unwrap())
    });
    assert!(outcomes.contains(&"ok".into()), "{outcomes:?}");
    assert!(outcomes.iter().all(|code| code == "ok" || code == "verifier_busy"), "{outcomes:?}");
    assert_eq!(code(second.approve()), "ok");
    verifier.wait_for_sessions(0);
}

#[test]
fn one_client_behind_a_proxy_cannot_hold_every_connection() {
    let world = World::start("--max-client-sessions 1 --trusted-proxy 127.0.0.0/8");
    let upgrade = |client: &str| {
        let mut socket = TcpStream::connect(world.verifier.address()).unwrap();
        let head = format!(
            "GET /v1/session HTTP/1.1\r\nHost: localhost\r\nConnection: upgrade\r\n\
             Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n\
             Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nX-Forwarded-For: {client}\r\n\r\n"
        );
        socket.write_all(head.as_bytes()).unwrap();
        let mut status_line = [0; 12];
        socket.read_exact(&mut status_line).unwrap();
        (String::from_utf8_lossy(&status_line[9..]).into_owned(), socket)
    };
    let held: Vec<_> = (0..65).map(|_| upgrade("192.0.2.1")).collect();
    assert!(held.iter().all(|(status, _)| status == "101"));
    assert_eq!([upgrade("192.0.2.1").0, upgrade("192.0.2.2").0], ["429", "101"]);
}

#[test]
fn a_connection_over_the_limit_is_served_once_another_closes() {
    let world = World::start("--max-connections 1");
    let first = TcpStream::connect(world.verifier.address()).unwrap();
    let mut second = TcpStream::connect(world.verifier.address()).unwrap();
    second.write_all(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
    let mut status_line = [0; 12];
    second.set_read_timeout(Some(Duration::from_millis(500))).unwrap();
    assert!(second.read_exact(&mut status_line).is_err());

    drop(first);
    second.set_read_timeout(None).unwrap();
    second.read_exact(&mut status_line).unwrap();
    assert_eq!(&status_line, b"HTTP/1.1 200");
}

#[test]
fn a_phase_that_passes_its_deadline_is_named() {
    let world = World::start("--prepare-seconds 1");
    let link = Link::start(world.verifier.address(), Shape::new(8.0, 1));
    let slow = format!("http://{}", link.address());
    let error = provers::prove(&slow, job(&world.account_url(), Mode::Mpc)).err().unwrap();
    assert!(error.message.contains("for the preparation"), "{error}");

    let mute = Site::builder().script(Script::new().read_request().stay_open());
    let world = World::with(mute, "--connect-seconds 1");
    world.prove("--mode proxy").fails(3, "for the exchange with the site");

    let world = World::start("--prove-seconds 1");
    let waiting = Waiting::unconfirmed(&world.verifier.url, job(&world.account_url(), Mode::Proxy));
    let error = waiting.approve().err().unwrap();
    assert!(error.message.contains("for the proof"), "{error}");
}
