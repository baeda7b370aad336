//! Proofs that succeed: every server, route, mode and command.

use std::os::unix::fs::PermissionsExt;

use jurat_testkit::{Script, Site, Stock, http_response};
use serde_json::{Value, json};

use crate::support::{ACCOUNT, AUDIENCE, Folder, Server, World, bank, template};

#[track_caller]
fn assert_shows_only_the_name(payload: &Value) {
    let name = json!([{ "selector": "$.owner.name", "type": "string", "value": "Zoë Müller" }]);
    assert_eq!(payload["exchanges"][0]["fields"], name);
    for secret in ["DE89", "12345.6", "s3cret"] {
        assert!(!payload.to_string().contains(secret), "{secret} in {payload}");
    }
}

#[test]
fn nginx_node_and_rustls_are_proven() {
    let (nginx, node) = (bank().start_stock(Stock::Nginx), bank().start_stock(Stock::Node));
    let (folder, rustls) = (Folder::new(), bank().start());
    let ports = [nginx.address(), node.address(), rustls.address()].map(|address| address.port());
    let verifier = folder.verifier(&ports, "");
    for port in ports {
        let url = format!("https://localhost:{port}/account.json");
        let args = format!("{url} -b id=s3cret --reveal $.owner.name -o proof.jwt");
        folder.prove(&verifier.url, &args).ok();
        let payload = folder.payload(&verifier.url, "proof.jwt");
        assert_shows_only_the_name(&payload);
        assert_eq!((&payload["port"], &payload["iss"]), (&json!(port), &json!(verifier.url)));
    }
    let summary = folder.jurat(&format!("verify proof.jwt --jwks {}", verifier.url)).ok();
    assert!(summary.contains("Zoë Müller") && summary.contains("localhost"), "{summary}");
    let log = verifier.log();
    assert_eq!(log.matches(r#""outcome":"attested""#).count(), 3, "{log}");
    assert!(
        !["localhost", "Zo", "account", "127.0.0.1"].iter().any(|it| log.contains(it)),
        "{log}"
    );
}

#[test]
fn every_mode_and_route_is_named_in_the_attestation() {
    let world = World::start("");
    let allow = format!("--allow-site localhost:{}", world.site.address().port());
    let relay = world.folder.jurat_command(&format!("relay --listen 127.0.0.1:0 {allow}"));
    let relay = Server::start(relay);
    for (flags, mode, route) in [
        ("--mode split", "split", "verifier"),
        ("--mode proxy", "proxy", "verifier"),
        ("--direct", "mpc", "prover"),
        (&format!("--relay {}", relay.url), "mpc", "prover"),
    ] {
        let token = world.prove(&format!("{flags} -b id=s3cret --reveal $.owner.name")).ok();
        world.folder.write("proof.jwt", token);
        let payload = world.payload("proof.jwt");
        assert_shows_only_the_name(&payload);
        assert_eq!((&payload["mode"], &payload["route"]), (&json!(mode), &json!(route)));
    }
}

#[test]
fn a_probe_is_remembered_and_stats_are_written() {
    let world = World::start("");
    let probe = format!("probe {} --cacert ca.pem", world.account_url());
    let report = world.folder.jurat(&format!("{probe} --json")).json();
    assert_eq!(report["tls"]["version"], "1.3");
    let said = world.folder.jurat(&probe).ok();
    assert!(said.contains("can be proven") && said.contains("100 KB of HTML"), "{said}");
    assert_eq!(world.site.application_bytes(), 0);

    let before = world.site.connections();
    world.prove("--mode split --engine verifier-garbles --stats stats.json").ok();
    assert_eq!(world.site.connections(), before + 1);
    let stats: Value = serde_json::from_str(&world.folder.read("stats.json")).unwrap();
    for member in "v bytes_down round_trips total_ms cpu_ms peak_memory_bytes".split(' ') {
        assert!(stats[member].as_f64().unwrap() > 0.0, "{member} in {stats}");
    }
    for (actual, estimate) in [("bytes_up", "uploads"), ("bytes_down", "downloads")] {
        let ratio = stats[actual].as_f64().unwrap() / report[estimate]["split"].as_f64().unwrap();
        assert!((0.8..1.2).contains(&ratio), "{stats} against {report}");
    }
}

#[test]
fn pipelined_requests_reach_the_site_as_typed() {
    let script = Script::serve(|_| http_response("application/json", ACCOUNT));
    let world = World::with(Site::builder().script(script), "");
    let (first, second) = (world.site.url("/users/u77?q=a%2fb'c"), world.site.url("/search"));
    let args = format!(
        "--mode proxy curl {first} -b id=YWJj== --compressed --hide request:path:1 \
         --reveal $.owner.name --next {second} --json {{\"a\":1}} --claim $.balance~>~5 -o p.jwt"
    );
    world.folder.prove(&world.verifier.url, &args).ok();

    let seen: Vec<_> = world.site.requests().into_iter().flat_map(String::from_utf8).collect();
    assert!(seen[0].starts_with("GET /users/u77?q=a%2fb'c HTTP/1.1\r\n"), "{seen:?}");
    assert!(seen[0].contains("\r\nCookie: id=YWJj==\r\n") && !seen[1].contains("Cookie"));
    assert!(seen[1].starts_with("POST /search ") && seen[1].ends_with("\r\n\r\n{\"a\":1}"));
    let exchanges = &world.payload("p.jwt")["exchanges"];
    assert_eq!(exchanges[0]["request"]["path"], json!(["users", null]));
    assert_eq!(
        (&exchanges[1]["claims"][0]["op"], &exchanges[1]["fields"]),
        (&json!(">"), &json!([]))
    );
}

#[test]
fn one_template_drives_the_proof_and_the_check() {
    let world = World::start("");
    let (folder, url) = (&world.folder, &world.verifier.url);
    folder.write("t.json", template("10000").to_string());
    folder.write("stricter.json", template("12000").to_string());
    let port = world.site.address().port();
    let bound = format!("--audience {AUDIENCE} --nonce n1");
    let args = format!("--template t.json --input port={port} -H X-Unlisted:1 -b id=s3cret");
    folder.prove(url, &format!("{args} {bound} --mode proxy -o p.jwt")).ok();

    let verify = |args: &str| folder.jurat(&format!("verify p.jwt --jwks {url} {args}"));
    assert_shows_only_the_name(&verify(&format!("--template t.json {bound} --json")).json());
    verify(&format!("--template stricter.json {bound}")).fails(1, "[template_mismatch]");
    verify("--template t.json").fails(1, "[audience_required]");
    verify("--nonce n2").fails(1, "[nonce_mismatch]");
    folder.prove(url, &format!("{args} --mode split")).fails(1, "does not allow --mode split");
    let elsewhere = world.site.url("/other.json");
    folder.prove(url, &format!("--template t.json {elsewhere}")).fails(1, "[template_mismatch]");
}

#[test]
fn a_commitment_is_presented_later_and_its_openings_are_kept_safe() {
    let world = World::start("");
    let folder = &world.folder;
    world.prove("--mode proxy --commit $.balance --commit $.iban -o p.jwt").ok();
    let mode = folder.path("p.jwt.openings").metadata().unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o600);
    world.prove("-o p.jwt").fails(2, "belongs to an earlier proof");

    let present = |args| folder.jurat(&format!("present p.jwt --audience a --nonce n {args}"));
    present("--open $.iban --claim $.balance~>=~5000 -o shown.jwt").ok();
    let shown = world.payload("shown.jwt");
    assert_eq!(shown["exchanges"][0]["fields"][0]["value"], "DE89370400440532013000");
    assert_eq!(shown["exchanges"][0]["claims"][0]["value"], "5000");
    assert!(!shown.to_string().contains("12345.6"));
    present("--claim $.balance~>=~50000").fails(1, "$.balance");
    present("--open $.iban -o p.jwt").fails(2, "belongs to an earlier proof");
}
