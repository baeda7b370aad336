//! Pseudonyms and ties, through both programs.

use std::path::Path;

use tempfile::TempDir;

use crate::cluster::{program, start_postgres};
use crate::support::{AUDIENCE, Folder, Run, Server, World, bank, text};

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
