//! Proofs that fail: each with its cause, its exit status, and no file.

use std::net::TcpListener;

use futures::{SinkExt, StreamExt};
use jurat_testkit::{Ca, Leaf, Link, Shape};
use tokio::net::TcpSocket;
use tokio_tungstenite::tungstenite::Message;

use crate::support::provers::send_raw;
use crate::support::{Folder, Run, Server, World, bank, eventually};

const OUTPUT: &str = "--reveal $.owner.name --commit $.balance -o out/p.jwt --stats out/stats.json";

/// Runs a failing proof, and checks that an older file is untouched and that no new one is left.
#[track_caller]
fn leaves_no_file(folder: &Folder, prove: impl FnOnce(&str) -> Run) -> Run {
    std::fs::create_dir_all(folder.path("out")).unwrap();
    folder.write("out/p.jwt", "older");
    let run = prove(OUTPUT);
    assert_eq!(folder.path("out").read_dir().unwrap().count(), 1, "{run:?}");
    assert_eq!(folder.read("out/p.jwt"), "older");
    run
}

/// A port that is ours, and on which nothing listens.
fn closed_port() -> (TcpSocket, u16) {
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let port = socket.local_addr().unwrap().port();
    (socket, port)
}

#[test]
fn a_wrong_certificate_stops_the_proof_before_the_request() {
    let world = World::with(bank().leaf(Leaf::named(&["other.example"])), "");
    leaves_no_file(&world.folder, |output| world.prove(output)).fails(1, "certificate");
    let probe = world.folder.jurat(&format!("probe {} --cacert ca.pem", world.account_url()));
    probe.fails(1, "certificate");
    assert_eq!(world.site.application_bytes(), 0);
}

#[test]
fn the_verifier_does_not_take_the_provers_root() {
    let ca = Ca::generate();
    let world = World::with(bank().identity(ca.issue(&Leaf::default())), "");
    world.folder.write("own.pem", ca.pem());
    let prove = |output: &str| world.prove(&format!("--cacert own.pem {output}"));
    leaves_no_file(&world.folder, prove).fails(1, "root");
}

#[test]
fn a_false_claim_gives_no_attestation() {
    let world = World::start("");
    let prove = |output: &str| world.prove(&format!("--mode proxy --claim $.balance~<~5 {output}"));
    leaves_no_file(&world.folder, prove).fails(1, "$.balance");
}

#[test]
fn what_is_unreachable_is_named() {
    let (folder, (_socket, port)) = (Folder::new(), closed_port());
    let verifier = folder.verifier(&[port], &format!("--resolve localhost:{port}:127.0.0.1"));
    let site = format!("https://localhost:{port} --resolve localhost:{port}:127.0.0.1");
    let relay = format!("relay --listen 127.0.0.1:0 --allow-site 127.0.0.1:{port}");
    let relay = Server::start(folder.jurat_command(&relay));
    let nowhere = format!("http://127.0.0.1:{port}");
    for (verifier, args, code) in [
        (&nowhere, site.clone(), "[verifier_unreachable]"),
        (&verifier.url, site.clone(), "[site_unreachable]"),
        (&verifier.url, format!("{site} --direct"), "[site_unreachable]"),
        (&verifier.url, format!("127.0.0.1:{port} --relay {}", relay.url), "[site_unreachable]"),
        (&verifier.url, format!("{site} --relay {nowhere}"), "[relay_unreachable]"),
    ] {
        let prove = |output: &str| folder.prove(verifier, &format!("{args} {output}"));
        leaves_no_file(&folder, prove).fails(3, code);
    }
}

#[test]
fn neither_the_tunnel_nor_the_relay_dials_loopback_unasked() {
    let (folder, site) = (Folder::new(), bank().start());
    let verifier = folder.verifier(&[], "");
    let relay = Server::start(folder.jurat_command("relay --listen 127.0.0.1:0"));
    let url = site.url("/account.json");
    folder.prove(&verifier.url, &url).fails(1, "[address_not_allowed]");
    let relayed = folder.prove(&verifier.url, &format!("{url} --relay {}", relay.url));
    relayed.fails(3, "not a public address");
    assert_eq!(site.connections(), 0);
}

#[test]
fn a_cut_connection_ends_both_sides() {
    let world = World::start("");
    let link = Link::start(world.verifier.address(), Shape::new(4.0, 1));
    let verifier = format!("http://{}", link.address());
    let run = std::thread::scope(|scope| {
        scope.spawn(|| {
            eventually("the upload", || (link.bytes_up() > 300_000).then_some(()));
            link.cut();
        });
        leaves_no_file(&world.folder, |output| {
            world.folder.prove(&verifier, &format!("{} {output}", world.account_url()))
        })
    });
    run.fails(3, "verifier");
    world.verifier.wait_for_sessions(0);
    assert_eq!(world.verifier.metric("jurat_reserved_memory_bytes"), 0.0);
}

#[test]
fn the_verifier_ends_a_session_of_garbage_and_goes_on() {
    let world = World::start("");
    for frame in [vec![], vec![0xff; 40], vec![1, 0, 0, 0, 0, 0, 7], vec![1; 300_000]] {
        send_raw(&world.verifier.url, vec![frame]);
    }
    world.prove("--mode proxy").ok();
    let refused = r#"jurat_sessions_total{mode="unknown",engine="none",outcome="refused"}"#;
    assert_eq!(world.verifier.metric(refused), 4.0);
    assert!(!world.verifier.log().contains("panicked"));
}

#[test]
fn the_prover_refuses_a_garbage_frame() {
    let (folder, site) = (Folder::new(), bank().start());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let verifier = format!("http://{}", listener.local_addr().unwrap());
    listener.set_nonblocking(true).unwrap();
    let runtime = tokio::runtime::Runtime::new().unwrap();
    runtime.spawn(async {
        let (stream, _) = tokio::net::TcpListener::from_std(listener)?.accept().await?;
        let mut socket = tokio_tungstenite::accept_async(stream).await.unwrap();
        socket.send(Message::binary(vec![0xff; 40])).await.unwrap();
        std::io::Result::Ok(socket.count().await)
    });
    let prove = |output: &str| folder.prove(&verifier, &format!("{} {output}", site.url("/")));
    leaves_no_file(&folder, prove).fails(1, "verifier");
}
