//! Signing keys, and the data that an earlier release left.

use std::path::Path;

use jurat_attestation::{Checks, Jwks, Template, verify};
use serde_json::Value;

use crate::support::{Folder, World, curl, text};

fn key_ids(world: &World) -> Vec<String> {
    let jwks = world.verifier.get("/.well-known/jwks.json").expect(200);
    jwks["keys"].as_array().unwrap().iter().map(|key| text(&key["kid"]).into()).collect()
}

#[test]
fn the_key_survives_a_restart_and_rotates_without_one() {
    let mut world = World::start("");
    world.prove("--mode proxy -o old.jwt").ok();
    let first = key_ids(&world).remove(0);
    world.verifier = world.folder.verifier(&[world.site.address().port()], "");
    assert_eq!(key_ids(&world), [&*first]);

    world.folder.admin("keys rotate").ok();
    world.prove("--mode proxy -o new.jwt").ok();
    assert_eq!(key_ids(&world)[1..], [&*first]);
    world.payload("old.jwt");

    world.folder.admin(&format!("keys revoke {first}")).ok();
    let verify = format!("verify old.jwt --jwks {}", world.verifier.url);
    world.folder.jurat(&verify).fails(1, "[unknown_key]");
    world.payload("new.jwt");

    let signing = key_ids(&world);
    world.folder.admin(&format!("keys revoke {}", signing[0])).ok();
    assert!(key_ids(&world).len() == 1 && key_ids(&world) != signing);
}

#[test]
fn a_replica_with_a_copied_file_lists_a_prepared_key_before_any_signs_with_it() {
    let world = World::start("");
    let first = key_ids(&world).remove(0);
    world.folder.admin("keys prepare").ok();
    world.folder.admin("keys prepare").ok();
    let published = key_ids(&world);
    assert!(published.len() == 2 && published[0] == first);
    let other = Folder::new();
    std::fs::create_dir(other.path("data")).unwrap();
    std::fs::copy(world.folder.path("data/keys.json"), other.path("data/keys.json")).unwrap();
    let replica = other.verifier(&[], "");
    let signer = |file: &str| {
        world.prove(&format!("--mode proxy -o {file}")).ok();
        let reply = replica.get("/.well-known/jwks.json");
        assert!(reply.head.contains("cache-control: no-store"));
        let jwks = Jwks::from_json(&reply.body).unwrap();
        let checks = Checks::at(jurat_net::unix_time());
        verify(&world.folder.read(file), &jwks, &checks).unwrap().kid().to_owned()
    };

    assert_eq!(signer("old.jwt"), first);
    world.folder.admin("keys rotate").ok();
    assert_eq!(signer("new.jwt"), published[1]);
}

#[test]
fn a_prepared_key_is_revoked_by_its_id_or_with_the_signing_key() {
    let world = World::start("");
    for index in [1, 0] {
        world.folder.admin("keys prepare").ok();
        let before = key_ids(&world);
        world.folder.admin(&format!("keys revoke {}", before[index])).ok();
        let after = key_ids(&world);
        assert!(after.len() == 1 && after[0] != before[1]);
        assert_eq!(after[0] == before[0], index == 1);
    }
}

#[test]
fn a_damaged_key_file_is_never_replaced() {
    let folder = Folder::new();
    folder.admin("keys rotate").fails(1, "keys.json");
    drop(folder.verifier(&[], ""));
    folder.write("data/keys.json", "{");
    folder.admin("").fails(1, "keys.json is damaged");
    assert_eq!(folder.read("data/keys.json"), "{");
}

/// The fixtures are frozen. Their keys guard nothing.
#[test]
fn the_first_releases_data_folder_still_works() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1");
    let folder = Folder::new();
    std::fs::create_dir(folder.path("data")).unwrap();
    for name in ["jurat.db", "keys.json"] {
        std::fs::copy(fixtures.join(name), folder.path("data").join(name)).unwrap();
    }
    let known = std::fs::read(fixtures.join("known.json")).unwrap();
    let known: Value = serde_json::from_slice(&known).unwrap();
    let verifier = folder.verifier(&[], "");

    let url = format!("{}/v1/requests/{}", verifier.url, text(&known["fulfilled"]));
    let result = curl(&url, &["--oauth2-bearer", text(&known["api_key"])]).expect(200);
    let jwks = Jwks::from_json(&verifier.get("/.well-known/jwks.json").body).unwrap();
    let mut checks = Checks::at(result["fulfilled_at"].as_u64().unwrap());
    checks.nonce = Some(text(&result["nonce"]));
    verify(text(&result["attestation"]), &jwks, &checks).unwrap();
    let link = format!("{}/r/{}", verifier.url, text(&known["pending"]));
    let pending = curl(&link, &["-H", "Accept: application/json"]).expect(200);
    Template::from_json(&pending["template"].to_string()).unwrap();
}
