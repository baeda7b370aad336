//! Pseudonyms, ties and bundles, through both programs.

use std::path::Path;

use jurat_testkit::Site;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::cluster::{program, start_postgres};
use crate::support::{AUDIENCE, Folder, Lender, Run, Server, World, bank, curl, text};

fn pseudonym(folder: &Folder, verifier: &Server, url: &str, audience: &str) -> String {
    let args = format!("{url} --mode proxy --pseudonym $.iban --audience {audience} -o p.jwt");
    let run = folder.prove(&verifier.url, &args);
    assert!(run.stderr.contains("the verifier can test guesses"), "{run:?}");
    run.ok();
    let attested = folder.payload(&verifier.url, "p.jwt")["exchanges"][0]["pseudonyms"][0].take();
    assert_eq!(attested["selector"], "$.iban");
    text(&attested["value"]).into()
}

#[test]
fn a_pseudonym_survives_an_upgrade_a_restart_and_a_new_signing_key() {
    let (folder, site) = (Folder::new(), bank().start());
    let (ports, url) = ([site.address().port()], site.url("/account.json"));
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1");
    std::fs::create_dir(folder.path("data")).unwrap();
    std::fs::copy(fixtures.join("jurat.db"), folder.path("data/jurat.db")).unwrap();
    let first = pseudonym(&folder, &folder.verifier(&ports, ""), &url, AUDIENCE);

    folder.admin("keys rotate").ok();
    let verifier = folder.verifier(&ports, "");
    assert_eq!(pseudonym(&folder, &verifier, &url, AUDIENCE), first);
    assert_ne!(pseudonym(&folder, &verifier, &url, "https://other.example"), first);

    let stranger = Folder::new();
    assert_ne!(pseudonym(&stranger, &stranger.verifier(&ports, ""), &url, AUDIENCE), first);
}

#[test]
fn replicas_on_an_upgraded_postgresql_give_one_pseudonym() {
    let (home, site, folders) =
        (TempDir::new().unwrap(), bank().start(), [(); 2].map(|()| Folder::new()));
    let _postgres = start_postgres(home.path());
    let url = format!("postgres://jurat@localhost/postgres?host={}", home.path().display());
    let sql =
        |statements| Run::of(program("psql", "postgresql").args([&url, "-c", statements])).ok();
    let database = format!("--database-url {url}");
    // This leaves the schema of the first release.
    folders[0].admin(&format!("api-keys list {database}")).ok();
    sql("DROP TABLE secrets; DELETE FROM _sqlx_migrations WHERE version > 1");

    // They race to migrate, and to make the key.
    let [one, two] = std::thread::scope(|scope| {
        let start = |folder: &Folder| {
            let verifier = folder.verifier(&[site.address().port()], &database);
            pseudonym(folder, &verifier, &site.url("/account.json"), AUDIENCE)
        };
        let started = folders.each_ref().map(|folder| scope.spawn(move || start(folder)));
        started.map(|replica| replica.join().unwrap())
    });
    assert_eq!(one, two);

    sql("UPDATE secrets SET value = 'ab'");
    folders[0].admin(&database).fails(1, "the key of pseudonyms is damaged");
}

#[test]
fn flags_that_cannot_work_are_refused_before_any_connection() {
    let world = World::start("");
    world.prove("--pseudonym $.iban").fails(2, "--audience");
    let committing =
        format!("--pseudonym $.iban --audience {AUDIENCE} --commit $.balance -o c.jwt");
    world.prove(&committing).fails(2, "beside commitments");
    world.prove("--tie user=$.iban --tie usr=$.balance").fails(2, "only one --tie");
    world.prove("--tie $.iban").fails(2, "NAME=SELECTOR");
    assert_eq!(world.site.connections(), 0);
}

#[test]
fn a_path_segment_is_tied_only_to_the_id_that_the_site_gave() {
    let site = bank().file("me.json", r#"{"file":"account.json"}"#).file("other.json", "{}");
    let world = World::with(site, "");
    let prove = |path| {
        let (me, next) = (world.site.url("/me.json"), world.site.url(path));
        let args = format!("{me} --tie f=$.file --next {next} --tie f=request:path:0");
        world.folder.prove(&world.verifier.url, &format!("{args} --mode proxy -o t.jwt"))
    };
    prove("/other.json").fails(1, "[false_tie]");
    prove("/account.json").ok();
    let payload = world.payload("t.jwt");
    assert!(!payload.to_string().contains("account.json"));
    let [me, account] = [0, 1].map(|index| text(&payload["exchanges"][index]["ties"][0]["digest"]));
    assert_eq!(me, account);
}

fn with_ids() -> World {
    World::with(
        bank()
            .file("me.json", r#"{"file":"account.json"}"#)
            .file("other.json", r#"{"balance":99999}"#),
        "",
    )
}

/// `/me.json` at localhost names the file that is then asked of `second`.
fn me_then_account(site: &Site, second: &str) -> Value {
    let port = site.address().port();
    json!({
        "v": 2,
        "allow": { "modes": ["proxy"], "custom_trust": true },
        "requests": [{
            "site": "localhost", "port": port, "method": "GET", "path": ["me.json"],
            "content_type": "application/json",
            "pseudonyms": [{ "selector": "$.file" }],
            "ties": [{ "name": "user", "selector": "$.file" }],
        }, {
            "site": second, "port": port, "method": "GET", "path": [null],
            "content_type": "application/json",
            "claims": [{ "selector": "$.balance", "type": "number", "op": ">=", "value": "10000" }],
            "ties": [{ "name": "user", "selector": "request:path:0" }],
        }],
    })
}

#[test]
fn a_proof_request_has_its_id_looked_up_and_takes_no_other() {
    let world = with_ids();
    let (lender, verifier) = (Lender::new(&world.folder, ""), &world.verifier.url);
    let request =
        lender.ask(verifier, &json!({ "template": me_then_account(&world.site, "localhost") }));
    let prove = |args| {
        let link = text(&request["link"]);
        world.folder.jurat(&format!("prove --request {link} --mode proxy --cacert ca.pem {args}"))
    };
    let unasked = prove("");
    unasked.fails(2, "the verifier can test guesses");
    unasked.fails(2, "user is looked up first");
    assert_eq!(world.site.connections(), 0);
    prove("--yes --input request:path:0=other.json").fails(1, "[false_tie]");
    let token = prove("--yes").ok();
    assert_eq!(lender.read(verifier, &request).expect(200)["attestation"], token.trim());
}

#[test]
fn p13_several_hosts_give_one_file_and_share_no_login() {
    let mut world = with_ids();
    let (folder, port) = (&world.folder, world.site.address().port());
    world.verifier = folder.verifier(&[port], &format!("--allow-site 127.0.0.1:{port}"));
    let (verifier, template) = (&world.verifier.url, me_then_account(&world.site, "127.0.0.1"));
    folder.write("t.json", template.to_string());
    let terms = format!("--template t.json --audience {AUDIENCE} --nonce n");
    let prove =
        |args: &str| folder.prove(verifier, &format!("{terms} --mode proxy -o b.txt {args}"));

    prove("-b s=one").fails(2, "a login goes only to its own");
    let urls = format!("localhost:{port}/me.json 127.0.0.1:{port}/account.json");
    prove(&format!("{urls} -b s=one")).fails(2, "a login goes only to its own");
    prove("--site localhost -b s=one").fails(2, "add --next --site 127.0.0.1");
    prove("--site bank.example -b s=one").fails(2, "--site takes a host of the template");
    let logins = "--site 127.0.0.1 -b s=two --next --site localhost -b s=one";
    prove(logins).fails(1, "$.file at localhost would be sent to 127.0.0.1");
    let mut greedy = template.clone();
    (0..2).for_each(|index| greedy["requests"][index]["query"] = json!([["token", null]]));
    folder.write("greedy.json", greedy.to_string());
    let args = "--template greedy.json --input request:query:token=secret";
    folder.prove(verifier, args).fails(2, "several hosts take request:query:token");
    assert_eq!(world.site.connections(), 0);

    prove(&format!("--pass-on user {logins}")).ok();
    let requests = world.site.requests().into_iter().map(|it| String::from_utf8(it).unwrap());
    let sent: Vec<_> = requests.filter(|request| !request.is_empty()).collect();
    assert_eq!(sent.len(), 3);
    for request in sent {
        assert_eq!(request.contains("Host: localhost"), request.contains("s=one"), "{request}");
        assert_ne!(request.contains("s=one"), request.contains("s=two"), "{request}");
    }
    let checked = folder.jurat(&format!("verify b.txt --jwks {verifier} {terms} --json")).json();
    assert_eq!(checked["parts"][1]["exchanges"][0]["claims"][0]["value"], "10000");
    let report =
        curl(&format!("{verifier}/verify/report"), &["-H", "Expect:", "-d", &folder.read("b.txt")])
            .expect(200);
    assert_eq!(report["title"], "Valid bundle");
    assert!(
        report.to_string().contains("127.0.0.1 rests on") && report.to_string().contains("Tied")
    );

    let refusal = Lender::new(folder, "").post(verifier, &json!({ "template": template }));
    refusal.refuses(400, "several_hosts");
}
