//! Templates with several hosts, and ids that are looked up: rules S22 and P13.

use futures::executor::block_on;
use jurat_disclosure::TiedValues;
use jurat_testkit::{Leaf, Script, Site, Version};
use serde_json::json;

use super::hosts::Loopback;
use super::scene::*;
use super::trial::Trial;
use crate::{Error, Job, Mode, Request, Template, look_up, require_provable};

fn site(version: Version, body: &str) -> Site {
    let (leaf, body) = (Leaf::named(&["id.bank.example", "api.bank.example"]), json(body));
    Site::builder()
        .versions(&[version])
        .leaf(leaf)
        .script(Script::serve(move |_| body.clone()))
        .start()
}

/// `/me` at one host, and the account `id` at the other, each with a cookie of its own.
fn both(me: &Site, api: &Site, id: &str) -> Trial {
    let text = include_str!("../../../attestation/tests/fixtures/template-bundle.json");
    let mut template: serde_json::Value = serde_json::from_str(text).unwrap();
    template["allow"] = json!({ "modes": ["mpc", "proxy"], "custom_trust": true });
    let ports = [me, api].map(|site| site.address().port());
    (0..2).for_each(|index| template["requests"][index]["port"] = json!(ports[index]));
    let requests = vec![
        Request::get(format!("https://id.bank.example:{}/me", ports[0])).header("Cookie", "at=id"),
        Request::get(format!("https://api.bank.example:{}/accounts/{id}", ports[1]))
            .header("Cookie", "at=api"),
    ];
    Trial::of(requests).mode(Mode::Proxy).with(|trial| {
        trial.job.template = Some(Template::from_json(&template.to_string()).unwrap());
        trial.job.audience = Some("https://lender.example".into());
    })
}

fn sites() -> [Site; 2] {
    [site(Version::Tls13, r#"{"id":471108}"#), site(Version::Tls12, POOR)]
}

fn find_user(job: &mut Job) -> Result<(), Error> {
    block_on(look_up(&Loopback { haste: 1 }, job, &["user".into()], &["user".into()]))
}

#[test]
fn p13_a_looked_up_value_goes_to_another_host_only_if_the_user_says_so() {
    let [me, api] = sites();
    let job = &mut both(&me, &api, "unknown").job;
    let refusal = block_on(look_up(&Loopback { haste: 1 }, job, &["user".into()], &[]));
    assert_eq!(refusal.unwrap_err().code, "tie_crosses_hosts");
    assert_eq!(me.connections() + api.connections(), 0);
}

#[test]
fn p13_two_hosts_give_one_bundle_and_each_gets_only_its_own_cookie() {
    for mode in [Mode::Mpc, Mode::Proxy] {
        let [me, api] = sites();
        let trial = both(&me, &api, "unknown").mode(mode);
        let outcome = trial.with(|trial| find_user(&mut trial.job).unwrap()).run();
        let proof = outcome.check(&outcome.proven().attestation).unwrap();
        let hosts: Vec<_> = proof.parts().map(|part| &part.payload().site).collect();
        assert_eq!(hosts, ["id.bank.example", "api.bank.example"]);
        let [me, api] = [me, api].map(|site| String::from_utf8(site.requests().concat()).unwrap());
        assert!(me.contains("at=id") && !me.contains("at=api"), "{me}");
        assert!(
            api.contains("/accounts/471108 ") && api.contains("at=api") && !api.contains("at=id")
        );
    }
}

#[test]
fn s22_another_persons_answer_makes_no_bundle_that_passes() {
    let [me, api] = sites();
    let honest = both(&me, &api, "999999").run();
    assert_eq!(honest.prover_error().code, "false_tie");
    assert_eq!(count(&honest.prover_sent, "Declared"), 1);

    let modified = both(&me, &api, "999999")
        .cheat("prover's tied values", |tied: &mut TiedValues| *tied = TiedValues::default())
        .run();
    assert_eq!(modified.check(&modified.proven().attestation).unwrap_err().code(), "false_tie");
}

#[test]
fn what_makes_one_attestation_refuses_several_hosts() {
    let [me, api] = sites();
    let usual = || both(&me, &api, "471108");
    let refusal = require_provable(usual().job.template.as_ref().unwrap()).unwrap_err();
    assert!(refusal.message.contains("id.bank.example, api.bank.example"));
    for trial in [usual().batch(2), usual().with(|trial| trial.job.request_id = Some("r".into()))] {
        assert_eq!(trial.run().prover_error().code, "several_hosts");
    }
    let swapped = usual().with(|trial| trial.job.plan.requests.reverse()).run();
    assert_eq!(swapped.prover_error().code, "template_mismatch");
    assert_eq!(me.connections() + api.connections(), 0);
}

#[test]
fn a_looked_up_value_cannot_change_the_rest_of_a_url() {
    let job = |site: &Site, target, tie: &str| {
        let url = |target| format!("https://id.bank.example:{}{target}", site.address().port());
        let mut job = Trial::of([url("/me"), url(target)].map(Request::get).into()).job;
        job.plan.selections[0].ties.push("user=$.id".into());
        job.plan.selections[1].ties.push(tie.into());
        job
    };
    let site = site(Version::Tls12, r#"{"id":"../é&admin=1"}"#);
    let mut in_query = job(&site, "/a?uid=1&u=0&z=2", "user=request:query:u");
    find_user(&mut in_query).unwrap();
    assert!(in_query.plan.requests[1].url.ends_with("/a?uid=1&u=..%2F%C3%A9%26admin%3D1&z=2"));
    let in_path = || job(&site, "/a/0", "user=request:path:1");
    assert_eq!(find_user(&mut in_path()).unwrap_err().code, "cannot_hide");

    let before = site.application_bytes();
    let (mut posted, mut untrusted) = (in_path(), in_path());
    posted.plan.requests[0].method = "POST".into();
    assert_eq!(find_user(&mut posted).unwrap_err().code, "cannot_look_up");
    untrusted.extra_roots.clear();
    assert!(find_user(&mut untrusted).unwrap_err().code.starts_with("certificate"));
    assert_eq!(site.application_bytes(), before);
}
