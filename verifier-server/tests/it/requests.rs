//! Proof requests, API keys and webhooks, on SQLite.

use jurat::{Job, Mode};
use serde_json::{Value, json};

use crate::support::provers::{self, Waiting, code};
use crate::support::{AUDIENCE, Lender, Receiver, Server, World, curl, eventually, template, text};

/// A job that answers `request`, which asks for `template("10000")`.
pub fn answer(url: &str, request: &Value) -> Job {
    let mut job = provers::job(url, Mode::Proxy);
    job.plan.selections[0].claims = vec!["$.balance >= 10000".into()];
    [job.request_id, job.audience, job.nonce] =
        ["id", "audience", "nonce"].map(|name| Some(text(&request[name]).into()));
    job
}

#[test]
fn a_request_is_answered_from_its_link_and_its_webhook_is_retried() {
    let receiver = Receiver::start();
    let world = World::start(&format!("--anonymous false --allow-webhook {}", receiver.address()));
    let (folder, url) = (&world.folder, &world.verifier.url);
    let (lender, stranger) = (Lender::new(folder, ""), Lender::new(folder, ""));
    let request =
        lender.ask(url, &json!({ "template": template("10000"), "webhook": receiver.url() }));
    assert_eq!(lender.read(url, &request).expect(200)["status"], "pending");

    let (link, port) = (text(&request["link"]), world.site.address().port());
    assert!(curl(link, &[]).head.contains("content-type: text/html"));
    let prove = format!("prove --request {link} --input port={port} --cacert ca.pem -b id=s3cret");
    folder.jurat(&prove).fails(2, "add --yes");
    folder.jurat(&format!("{prove} -y --verifier http://127.0.0.1:1")).fails(2, "out --verifier");
    folder.jurat(&format!("{prove} -y --token t")).fails(2, "leave out --token");
    assert_eq!(world.site.connections(), 0);
    let token = folder.jurat(&format!("{prove} --yes")).ok();

    let result = lender.read(url, &request).expect(200);
    assert_eq!(
        (text(&result["status"]), text(&result["attestation"])),
        ("fulfilled", token.trim())
    );
    folder.write("p.jwt", &token);
    let payload = world.payload("p.jwt");
    assert_eq!((text(&payload["aud"]), &payload["nonce"]), (AUDIENCE, &request["nonce"]));
    stranger.read(url, &request).refuses(404, "request_not_found");
    folder.jurat(&format!("{prove} --yes")).fails(1, "[request_fulfilled]");

    let mut first = receiver.next(&lender);
    first.answer(500);
    let mut second = receiver.next(&lender);
    second.answer(204);
    assert_eq!((&first.id, &first.event), (&second.id, &second.event));
    assert_eq!(second.event["data"]["attestation"], token.trim());
    let status = || lender.read(url, &request).expect(200)["webhook_status"].take();
    eventually("the delivery", || (status() == "delivered").then_some(()));
    assert!(receiver.is_quiet());
}

#[test]
fn the_verifier_enforces_the_template_and_takes_one_answer() {
    let world = World::start("");
    let (url, lender) = (&world.verifier.url, Lender::new(&world.folder, ""));
    let request = lender.ask(url, &json!({ "template": template("10000") }));
    let job = || answer(&world.account_url(), &request);
    let changed = |change: fn(&mut Job)| {
        let mut job = job();
        change(&mut job);
        code(provers::prove(url, job))
    };
    assert_eq!(changed(|job| job.nonce = Some("old".into())), "request_mismatch");
    assert_eq!(changed(|job| job.audience = None), "request_mismatch");
    assert_eq!(changed(|job| job.request_id = Some("\0".into())), "request_not_found");
    assert_eq!(changed(|job| job.mode = Mode::Split), "template_mismatch");
    let weaker = |job: &mut Job| job.plan.selections[0].claims = vec!["$.balance >= 1".into()];
    assert_eq!(changed(weaker), "template_mismatch");
    assert_eq!(lender.read(url, &request).expect(200)["status"], "pending");

    world.verifier.wait_for_sessions(0);
    let (early, late) = (Waiting::start(url, job()), Waiting::start(url, job()));
    world.verifier.wait_for_sessions(2);
    let first = early.approve().unwrap().attestation;
    assert_eq!(code(late.approve()), "request_fulfilled");
    assert_eq!(lender.read(url, &request).expect(200)["attestation"], first);
}

#[test]
fn one_template_serves_each_amount() {
    let world = World::start("");
    let (folder, url) = (&world.folder, &world.verifier.url);
    let lender = Lender::new(folder, "");
    let mut reusable = template("1");
    reusable["v"] = 2.into();
    reusable["parameters"] = json!({ "amount": { "type": "number" } });
    reusable["requests"][0]["claims"][0]["value"] = json!({ "parameter": "amount" });
    let asking = |parameters: Value| json!({ "template": reusable, "parameters": parameters });
    lender.post(url, &asking(json!({}))).refuses(400, "missing_parameter");
    lender
        .post(url, &asking(json!({ "amount": "1", "sum": "1" })))
        .refuses(400, "unknown_parameter");

    let request = lender.ask(url, &asking(json!({ "amount": "10000" })));
    let (link, port) = (text(&request["link"]), world.site.address().port());
    let way = format!("--input port={port} --cacert ca.pem -b id=s3cret --mode proxy");
    folder.write("p.jwt", folder.jurat(&format!("prove --request {link} {way} -y")).ok());
    folder.write("t.json", reusable.to_string());
    let nonce = text(&request["nonce"]);
    let verify = format!(
        "verify p.jwt --jwks {url} --audience {AUDIENCE} --nonce {nonce} --template t.json"
    );
    folder.jurat(&format!("{verify} --param amount=10000")).ok();
    folder.jurat(&format!("{verify} --param amount=10001")).fails(1, "[template_mismatch]");
    folder.jurat(&verify).fails(2, "parameter \"amount\"");
    let prove = format!("prove --template t.json --verifier {url} {way}");
    folder.jurat(&format!("{prove} --param sum=1")).fails(2, "no parameter \"sum\"");
    folder.jurat(&format!("{prove} --param amount=5")).ok();
}

#[test]
fn a_relative_bound_is_counted_from_the_day_of_the_proof() {
    let world = World::start("");
    let (folder, url) = (&world.folder, &world.verifier.url);
    let lender = Lender::new(folder, "");
    let prove = |bound: &str| {
        let mut dated = template("1");
        dated["v"] = 2.into();
        dated["requests"][0]["claims"] =
            json!([{ "selector": "$.born", "type": "date", "op": "<=", "value": bound }]);
        let request = lender.ask(url, &json!({ "template": dated }));
        let (link, port) = (text(&request["link"]), world.site.address().port());
        folder.jurat(&format!(
            "prove --request {link} --input port={port} --cacert ca.pem --mode proxy -y"
        ))
    };
    prove("18 years before").ok();
    prove("150 years before").fails(1, "[false_claim]");
}

#[test]
fn bad_requests_are_refused_with_their_cause() {
    let world = World::start("--only-site localhost");
    let (folder, url) = (&world.folder, &world.verifier.url);
    let lender = Lender::new(folder, "");
    let with = |name: &str, value: Value| {
        let mut body = json!({ "template": template("1") });
        body[name] = value;
        lender.post(url, &body)
    };
    with("template", json!({ "v": 1 })).refuses(400, "invalid_template");
    with("expires", json!(5)).refuses(400, "invalid_request");
    with("expires_in", json!(0)).refuses(400, "invalid_request");
    with("audience", json!("https://other.example")).refuses(403, "audience_not_allowed");
    // The tunnel's exception is not the webhooks'.
    with("webhook", json!(world.account_url())).refuses(400, "webhook_not_allowed");
    let mut elsewhere = template("1");
    elsewhere["requests"][0]["site"] = "bank.example".into();
    with("template", elsewhere).refuses(403, "site_not_allowed");
    let mut outdated = template("1");
    outdated["requests"][0]["content_type"] = "text/html".into();
    outdated["requests"][0]["fields"] = json!([{ "selector": "text:<b>{}</b>" }]);
    with("template", outdated).refuses(400, "unprovable_template");

    let body = json!({ "template": template("1") });
    curl(&format!("{url}/v1/requests"), &["-d", "{}"]).refuses(401, "unauthorized");
    Lender::new(folder, "--role prover").post(url, &body).refuses(401, "unauthorized");
    let request = lender.ask(url, &body);
    folder.admin(&format!("api-keys revoke {}", text(&lender.key["id"]))).ok();
    lender.read(url, &request).refuses(401, "unauthorized");
    let link = curl(text(&request["link"]), &["-H", "Accept: application/json"]);
    link.refuses(404, "request_not_found");
    assert!(link.head.contains("access-control-allow-origin: *"));
    assert!(!stored_bytes(&world).contains(text(&lender.key["key"])));
}

#[test]
fn a_template_that_nobody_could_meet_here_is_refused() {
    let world = World::start("");
    let (folder, lender) = (&world.folder, Lender::new(&world.folder, ""));
    let post = |url: &str, changes: &[(&str, Value)]| {
        let mut template = template("1");
        for (path, value) in changes {
            let (parent, name) = path.rsplit_once('/').unwrap();
            template.pointer_mut(parent).unwrap()[name] = value.clone();
        }
        lender.post(url, &json!({ "template": template }))
    };
    let url = &world.verifier.url;
    let (port, dialling) = (("/requests/0/port", json!(8)), ("/allow/routes", json!(["prover"])));
    post(url, &[("/requests/0/fields/0/type", json!("date"))]).refuses(400, "unprovable_template");
    post(url, &[("/requests/0/claims/0/selector", json!("body"))])
        .refuses(400, "unprovable_template");
    post(url, &[("/requests/0/headers", json!([["Range", "bytes=0-9"]]))])
        .refuses(400, "unprovable_template");
    post(url, &[("/allow/custom_trust", json!(false))]).refuses(403, "trust_not_allowed");
    post(url, &[("/allow/modes", json!(["proxy"])), dialling.clone()])
        .refuses(403, "route_not_allowed");
    post(url, std::slice::from_ref(&port)).refuses(403, "site_not_allowed");
    post(url, &[port, dialling.clone()]).expect(201);

    let picky = folder.verifier(&[], "--modes proxy");
    post(&picky.url, &[dialling]).refuses(403, "route_not_allowed");
    post(&picky.url, &[("/allow/modes", json!(["mpc"]))]).refuses(403, "mode_not_allowed");
    let public = Server::start(folder.verifier_command(""));
    post(&public.url, &[]).refuses(403, "trust_not_allowed");
    post(&public.url, &[("/requests/0/site", json!("bank.example"))]).expect(201);
}

fn stored_bytes(world: &World) -> String {
    let files = world.folder.path("data").read_dir().unwrap();
    let bytes: Vec<u8> =
        files.flat_map(|file| std::fs::read(file.unwrap().path()).unwrap()).collect();
    String::from_utf8_lossy(&bytes).into_owned()
}

#[test]
fn only_requested_attestations_are_kept_and_only_for_a_time() {
    let mut world = World::start("--retention-seconds 2");
    let (url, lender) = (world.verifier.url.clone(), Lender::new(&world.folder, ""));
    let signature = |token: &str| token.trim().rsplit('.').next().unwrap()[..24].to_owned();
    let unrequested = signature(&world.prove("--mode proxy").ok());
    let request = lender.ask(&url, &json!({ "template": template("10000") }));
    let proven = provers::prove(&url, answer(&world.account_url(), &request)).unwrap();
    let (requested, stored) = (signature(&proven.attestation), stored_bytes(&world));
    assert!(stored.contains(&requested) && !stored.contains(&unrequested));
    eventually("the retention", || (lender.read(&url, &request).status == 404).then_some(()));
    world.verifier = world.folder.verifier(&[], "");
    eventually("the deletion", || (!stored_bytes(&world).contains(&requested)).then_some(()));
}

#[test]
fn a_request_expires() {
    let world = World::start("");
    let (url, lender) = (&world.verifier.url, Lender::new(&world.folder, ""));
    let request = lender.ask(url, &json!({ "template": template("10000"), "expires_in": 1 }));
    let status = || lender.read(url, &request).expect(200)["status"].take();
    eventually("the expiry", || (status() == "expired").then_some(()));
    let link = curl(text(&request["link"]), &["-H", "Accept: application/json"]);
    link.refuses(410, "request_expired");
    let late = provers::prove(url, answer(&world.account_url(), &request));
    assert_eq!(code(late), "request_expired");
}
