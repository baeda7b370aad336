//! Programs rely on the flags and the routes, so each change to them must be a deliberate one.
//! After adding to them, run these tests with `UPDATE_SNAPSHOTS=1`. Nothing may be taken away.

use std::path::Path;

use crate::support::Folder;

#[track_caller]
fn assert_snapshot(name: &str, text: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/snapshots").join(name);
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(&path, text).unwrap();
    }
    assert_eq!(text, std::fs::read_to_string(path).unwrap());
}

fn help(commands: &[&str], run: impl Fn(&str) -> String) -> String {
    commands.iter().map(|command| run(&format!("{command} --help"))).collect::<Vec<_>>().join("\n")
}

#[test]
fn the_help_of_both_programs_is_as_recorded() {
    let folder = Folder::new();
    let commands = ["", "prove", "verify", "present", "probe", "relay"];
    assert_snapshot("jurat.txt", &help(&commands, |args| folder.jurat(args).ok()));
    let commands = ["", "keys", "keys revoke", "api-keys", "api-keys create", "api-keys revoke"];
    assert_snapshot("jurat-verifier.txt", &help(&commands, |args| folder.admin(args).ok()));
}

#[test]
fn the_routes_and_their_statuses_are_as_recorded() {
    let document = Folder::new().verifier(&[], "").get("/openapi.json").expect(200);
    let mut lines = Vec::new();
    for (path, methods) in document["paths"].as_object().unwrap() {
        for (method, operation) in methods.as_object().unwrap() {
            let statuses = operation["responses"].as_object().unwrap().keys().cloned();
            let statuses = statuses.collect::<Vec<_>>().join(" ");
            lines.push(format!("{path} {} {statuses}\n", method.to_uppercase()));
        }
    }
    lines.sort();
    assert_snapshot("routes.txt", &lines.concat());
}
