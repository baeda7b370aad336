//! What `jurat prove` refuses to attest or to show, and how a user allows it.

use std::io::Write;
use std::process::{Command, Stdio};

use jurat_testkit::{Leaf, Script, Site, http_response};
use serde_json::json;

use crate::support::{ACCOUNT, Folder, Run, World, template};

fn answering(response: impl Into<Vec<u8>>) -> World {
    let response = response.into();
    World::with(Site::builder().script(Script::serve(move |_| response.clone())), "")
}

#[test]
fn an_error_page_is_attested_only_if_its_status_is_asked_for() {
    let page = String::from_utf8(http_response("application/json", r#"{"n":"guest"}"#)).unwrap();
    let world = answering(page.replace("200 OK", "401 Unauthorized"));
    world.prove("--mode proxy -f --reveal $.n -o p.jwt").fails(1, "401: not logged in");
    assert!(!world.folder.path("p.jwt").exists());
    world.prove("--mode proxy --reveal $.n --status 200,401 -o p.jwt").ok();
    let payload = world.payload("p.jwt");
    assert_eq!(payload["exchanges"][0]["response"]["status"], 401);
    let notices = payload["notices"].as_array().unwrap();
    assert!(notices.iter().any(|notice| notice["code"] == "no_template"), "{payload}");
}

#[test]
fn a_proof_that_its_template_rejects_leaves_no_file() {
    let world = answering(http_response("text/plain", ACCOUNT));
    let mut wanted = template("1");
    wanted["allow"]["modes"] = json!(["proxy", "split"]);
    world.folder.write("t.json", wanted.to_string());
    world.prove("--mode proxy --template t.json -o p.jwt").fails(1, "text/plain");
    world.prove("--mode split --batch 2 --template t.json -o p.jwt").fails(1, "text/plain");
    assert!(["p.jwt", "p.1.jwt", "p.2.jwt"].iter().all(|name| !world.folder.path(name).exists()));
}

#[test]
fn a_template_with_two_requests_takes_one_login_and_its_own_language() {
    let world = answering(http_response("application/json", ACCOUNT));
    let mut wanted = template("1");
    wanted["requests"][0]["headers"] = json!(["@browser", ["Accept-Language", "de-DE"]]);
    wanted["requests"] = json!([wanted["requests"][0], wanted["requests"][0]]);
    world.folder.write("t.json", wanted.to_string());
    let (first, url) =
        ("--mode proxy --template t.json -H Accept-Language:fr", world.account_url());
    world.prove(&format!("{first} -b s=a --next {url} -b s=b")).fails(1, "[credentials_differ]");
    assert_eq!(world.site.connections(), 0);

    world.prove(&format!("{first} -b s=a --next {url} -b s=a -o p.jwt")).ok();
    let seen: Vec<_> = world.site.requests().into_iter().flat_map(String::from_utf8).collect();
    assert_eq!(seen.iter().filter(|it| it.contains("Accept-Language: de-DE\r\n")).count(), 2);
    let verify = format!("verify p.jwt --template t.json --jwks {}", world.verifier.url);
    world.folder.jurat(&verify).ok();
}

/// Runs `jurat` on a terminal of its own, with `answer` typed in.
fn on_terminal(folder: &Folder, args: &str, answer: &str) -> Run {
    let jurat = folder.jurat_command("");
    let line = format!("'{}' {args}", jurat.get_program().display());
    let mut script = Command::new("script");
    script.args(["--quiet", "--return", "--command", &line, "/dev/null"]);
    script.current_dir(folder.path("")).env("HOME", folder.path("home"));
    let (typed, mut keyboard) = std::io::pipe().unwrap();
    writeln!(keyboard, "{answer}").unwrap();
    Run::of(script.stdin(Stdio::from(typed)))
}

#[test]
fn free_text_in_an_open_header_is_shown_only_with_the_users_word() {
    let world = answering(http_response("application/json; user=alice", ACCOUNT));
    let refused = world.prove("--mode proxy -o p.jwt");
    refused.fails(1, "user=alice");
    refused.fails(1, "--allow-showing content-type");
    world.prove("--mode proxy --allow-showing site-name").fails(1, "[would_show_more]");
    world.prove("--mode proxy --allow-showing content-type").ok();
    world.prove("--mode proxy --reveal header:Content-Type").ok();

    let (url, verifier) = (world.account_url(), &world.verifier.url);
    let args = format!("prove {url} --cacert ca.pem --verifier {verifier} --mode proxy -o p.jwt");
    let declined = on_terminal(&world.folder, &args, "n");
    assert!(declined.status == Some(1) && declined.stdout.contains("user=alice"), "{declined:?}");
    assert!(!world.folder.path("p.jwt").exists());
    on_terminal(&world.folder, &args, "y").ok();
    assert!(world.payload("p.jwt").to_string().contains("user=alice"));
}

#[test]
fn a_hidden_sites_name_is_shown_only_with_the_users_word() {
    let folder = Folder::new();
    let verifier = folder.verifier(&[], "");
    let banks = ["northbank.example", "southbank.example"].map(|name| {
        let site = Site::builder().leaf(Leaf::named(&[name]));
        let site = site.file("a.json", r#"{"product":"North Bank Saver"}"#).start();
        let port = site.address().port();
        let page = format!("https://{name}:{port}/a.json --resolve {name}:{port}:127.0.0.1");
        folder.jurat(&format!("probe {page} --cacert ca.pem --save-chain ring.pem")).ok();
        (page, site)
    });
    let (page, site) = &banks[0];
    let args =
        format!("{page} --hide-among ring.pem --reveal $.product -H Origin:https://a.example");
    folder.prove(&verifier.url, &args).fails(1, "the hidden site's name in `North Bank Saver`");
    folder.prove(&verifier.url, &format!("{args} --allow-showing site-name")).ok();
    let seen = site.requests().into_iter().flat_map(String::from_utf8);
    assert_eq!(seen.map(|it| it.contains("Origin:")).collect::<Vec<_>>(), [false, true]);
}
