//! Routes, HTTPS, settings and the drain.

use jurat::Mode;
use jurat_testkit::{Ca, Leaf};
use nix::sys::signal::Signal;
use serde_json::Value;

use crate::support::provers::{Waiting, code, job};
use crate::support::{Folder, World, curl, eventually, text};

#[test]
fn every_route_of_the_openapi_document_answers_as_it_says() {
    let folder = Folder::new();
    let verifier = folder.verifier(&[], "");
    let document = verifier.get("/openapi.json").expect(200);
    for (path, methods) in document["paths"].as_object().unwrap() {
        for (method, operation) in methods.as_object().unwrap() {
            let url = verifier.url.clone() + &path.replace("{id}", "00");
            let reply = curl(&url, &["-X", &method.to_uppercase()]);
            assert!(
                operation["responses"][reply.status.to_string()].is_object(),
                "{url} {reply:?}"
            );
            assert!(reply.head.contains("content-security-policy: default-src 'none'"));
            let is_public = reply.head.contains("access-control-allow-origin: *");
            let public = ["/v1/info", "/.well-known/jwks.json", "/openapi.json", "/r/{id}"];
            assert_eq!(is_public, public.contains(&&**path), "{path}");
        }
    }
    let schemas = &document["components"]["schemas"];
    for rest in document.to_string().split("\"#/components/schemas/").skip(1) {
        assert!(schemas[rest.split('"').next().unwrap()].is_object(), "{rest}");
    }
    let info = verifier.get("/v1/info").expect(200);
    assert!(
        info.as_object()
            .unwrap()
            .keys()
            .all(|name| schemas["Info"]["properties"][name].is_object())
    );
    verifier.get("/nothing").refuses(404, "not_found");
}

#[test]
fn a_typo_stops_the_start_and_metrics_can_move() {
    let folder = Folder::new();
    folder.write("v.toml", "metrics-listen = '127.0.0.1:0'\nanonymus = false\n");
    folder.admin("--config v.toml").fails(2, "v.toml, line 2: anonymus is not a setting");

    folder.write("v.toml", "metrics-listen = '127.0.0.1:0'\n");
    let verifier = folder.verifier(&[], "--config v.toml");
    assert_eq!(verifier.get("/metrics").status, 404);
    let line: Value = serde_json::from_str(verifier.log().lines().next().unwrap()).unwrap();
    let metrics = curl(&format!("http://{}/metrics", text(&line["address"])), &[]);
    assert!(metrics.body.contains("jurat_active_sessions 0"));
}

#[test]
fn https_serves_proofs_and_takes_a_new_certificate_on_sighup() {
    let mut world = World::start("");
    let install = |folder: &Folder, ca: &Ca| {
        let identity = ca.issue(&Leaf::named(&["127.0.0.1"]));
        folder.write("chain.pem", identity.chain_pem);
        folder.write("key.pem", identity.key_pem);
    };
    install(&world.folder, Ca::shared());
    let port = world.site.address().port();
    world.verifier = world.folder.verifier(&[port], "--tls-cert chain.pem --tls-key key.pem");
    world.prove("-o p.jwt").ok();
    assert!(text(&world.payload("p.jwt")["iss"]).starts_with("https://"));

    install(&world.folder, &Ca::generate());
    world.verifier.signal(Signal::SIGHUP);
    let verify = format!("verify p.jwt --cacert ca.pem --jwks {}", world.verifier.url);
    let refused = || Some(world.folder.jurat(&verify)).filter(|run| run.status != Some(0));
    eventually("the new certificate", refused).fails(3, "UnknownIssuer");
}

#[test]
fn sigterm_lets_running_proofs_finish_and_refuses_new_ones() {
    let mut world = World::start("--drain-seconds 600");
    let running = Waiting::start(&world.verifier.url, job(&world.account_url(), Mode::Proxy));
    world.verifier.wait_for_sessions(1);
    assert_eq!(world.verifier.get("/readyz").status, 200);
    world.verifier.signal(Signal::SIGTERM);
    eventually("the drain", || (world.verifier.get("/readyz").status == 503).then_some(()));
    assert_eq!(world.verifier.get("/healthz").status, 200);
    world.prove("").fails(3, "HTTP 503");
    assert_eq!(code(running.approve()), "ok");
    assert!(eventually("the exit", || world.verifier.child.try_wait().unwrap()).success());
}
