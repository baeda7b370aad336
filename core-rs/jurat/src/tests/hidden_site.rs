//! A site that is hidden in a ring, on whole proofs.

use std::sync::LazyLock;

use jurat_content::Encoded;
use jurat_ring::{Member, WitnessParts, checks, tampering};
use jurat_testkit::{Ca, Identity, Key, Leaf, Script, Site, SiteBuilder, Suite, Version};

use super::conditions::Fate;
use super::scene::*;
use super::trial::{Sent, Trial};
use crate::identity::hidden::Members;
use crate::schedule::clear::ClearKeys;
use crate::{Mode, Request};

const NAMES: [&str; 3] =
    ["alpha-bank.example", "bravo-savings-and-loan.example", "charlie.example"];

static RING: LazyLock<[Identity; 3]> = LazyLock::new(|| {
    let keys = [Key::P256, Key::RsaPss, Key::P384];
    std::array::from_fn(|i| Ca::shared().issue(&Leaf { key: keys[i], ..Leaf::named(&[NAMES[i]]) }))
});

fn settings(identity: &Identity) -> SiteBuilder {
    Site::builder().identity(identity.clone()).script(Script::reply(json(POOR)))
}

pub(super) fn member_settings(index: usize) -> SiteBuilder {
    settings(&RING[index])
}

pub(super) fn member(index: usize) -> Site {
    member_settings(index).start()
}

pub(super) fn hide(site: &Site, index: usize) -> Trial {
    let url = format!("https://{}:{}/account", NAMES[index], site.address().port());
    let pem = |(name, identity): (&&str, &Identity)| {
        Member { name: name.to_string(), chain: identity.chain.clone() }.to_pem()
    };
    Trial::of(vec![Request::get(&url).header("Cookie", COOKIE).header("Referer", url)])
        .direct()
        .claim("$.balance >= 500")
        .with(|trial| trial.job.hide_among = NAMES.iter().zip(&*RING).map(pem).collect())
}

/// By name, since the order of messages on different lanes is a matter of timing.
fn sizes(sent: &Sent) -> Vec<(&'static str, usize)> {
    let mut sizes: Vec<_> = sent.iter().map(|(name, bytes)| (*name, bytes.len())).collect();
    sizes.sort_by_key(|(name, _)| *name);
    sizes
}

#[test]
fn each_kind_of_member_gives_the_same_attestation_and_the_same_view() {
    let outcomes = [0, 1, 2].map(|index| hide(&member(index), index).run());
    for outcome in &outcomes {
        let payload = outcome.payload();
        assert_eq!((payload.site.as_str(), payload.port), ("", None));
        assert_eq!(payload.sites, NAMES);
        assert_eq!(payload.certificate_sha256, None);
        assert_eq!(payload.exchanges, outcomes[0].payload().exchanges);
        assert!(payload.exchanges[0].request.headers.contains(&("Host".into(), None)));
        assert_eq!(payload.exchanges[0].claims.len(), 1);
        assert_eq!(sizes(&outcome.prover_sent), sizes(&outcomes[0].prover_sent));
        assert_eq!(sizes(&outcome.verifier_sent), sizes(&outcomes[0].verifier_sent));

        // Names and certificates are in the ring's two messages, which are the same for all.
        let is_ring = |name: &str| matches!(name, "Hello" | "Members");
        let ring = |sent: &Sent| -> Vec<Vec<u8>> {
            let messages = sent.iter().filter(|(name, _)| is_ring(name));
            messages
                .map(|(name, bytes)| bytes[if *name == "Hello" { 32 } else { 0 }..].into())
                .collect()
        };
        assert_eq!(ring(&outcome.prover_sent), ring(&outcomes[0].prover_sent));
        let certificates =
            RING.iter().map(|identity| &identity.chain[0][identity.chain[0].len() - 8..]);
        let marks: Vec<_> =
            NAMES.iter().map(|name| &name.as_bytes()[..8]).chain(certificates).collect();
        let rest =
            outcome.prover_sent.iter().filter(|(name, _)| !is_ring(name) && *name != "TableChunk");
        assert!(
            !rest.flat_map(|(_, bytes)| bytes.windows(8)).any(|window| marks.contains(&window))
        );
    }
}

#[test]
fn it_goes_with_sha_384_with_several_requests_and_with_the_garbled_proof() {
    let script = Script::new().read_request().write(json(POOR)).read_request().write(json(RICH));
    let site = Site::builder().identity(RING[0].clone()).suites(&[Suite::Aes256]);
    let site = site.script(script.close_notify()).start();
    let twice =
        |trial: &mut Trial| trial.job.plan.requests.push(trial.job.plan.requests[0].clone());
    let payload = hide(&site, 0).with(twice).garbled().run().payload();
    assert_eq!(
        (payload.tls.suite.as_str(), payload.exchanges.len()),
        ("TLS_AES_256_GCM_SHA384", 2)
    );
    assert_eq!(payload.options, ["hidden-site", "garbled-proof"]);
}

/// A verifier could have planted it when it probed for an earlier proof.
#[test]
fn a_remembered_profile_does_not_mark_the_site() {
    let odd = crate::Profile::tls13(jurat_tls::Cipher::Aes128, jurat_tls::Group::P256);
    let payload = hide(&member(0), 0).with(|trial| trial.job.profile = Some(odd)).run().payload();
    assert_eq!(payload.tls.group, "x25519");
}

#[test]
fn the_verifier_cannot_time_the_probe() {
    let (site, (note, probes)) = (std::rc::Rc::new(member(0)), shared::<usize>());
    let mut trial = hide(&site, 0);
    trial.link = Box::new(move |_| {
        *note.borrow_mut() = site.connections();
        crate::Pipe::pair(0)
    });
    trial.run().proven();
    assert_eq!(probes.take(), 1);
}

#[test]
fn the_verifier_cannot_ask_for_a_second_probe() {
    let site = member(0);
    let outcome = hide(&site, 0).link_fails("Hello", Fate::Refusal("profile_changed")).run();
    outcome.fails_with("profile_changed");
    let sessions = outcome.prover_sent.iter().filter(|(name, _)| *name == "Hello").count();
    assert_eq!((sessions, site.connections()), (1, 1));
}

/// The key would open the site's tickets, and they tell who issued them.
#[test]
fn p4_the_sites_key_stays_shut_even_if_all_of_the_response_is_shown() {
    let body = format!(r#"{{"balance":1000,"notes":"{}"}}"#, "x".repeat(9000));
    let script = Script::new().ticket().read_request().write(json(&body)).close_notify();
    let site = Site::builder().identity(RING[0].clone()).script(script).start();
    let (note, key) = shared::<Vec<u8>>();
    let outcome = hide(&site, 0)
        .with(|trial| trial.job.plan.selections[0].claims.clear())
        .reveal("body")
        .reveal("header:*")
        .cheat("prover's keys", move |keys: &mut ClearKeys| {
            *note.borrow_mut() = keys.site.key().into()
        })
        .run();
    assert_eq!(outcome.values()[0], body);
    let key = key.take();
    let mut proof = outcome.prover_sent.iter().filter(|(name, _)| *name == "ProofBits");
    assert!(!proof.any(|(_, bytes)| bytes.windows(key.len()).any(|window| window == key)));
}

fn outsider() -> Site {
    settings(&Ca::shared().issue(&Leaf { key: Key::SecondRsa, ..Leaf::named(&[NAMES[1]]) })).start()
}

#[test]
fn a_site_outside_the_ring_gets_no_request_and_the_verifier_hears_no_cause() {
    let site = outsider();
    let outcome = hide(&site, 1).run();
    outcome.assert_prover_refused("outside_ring");
    assert_eq!(
        (outcome.verifier_error().code.as_str(), site.application_bytes()),
        ("prover_gave_up", 0)
    );

    let outcome = hide(&member(0), 2).run();
    assert!(outcome.prover_error().message.contains(NAMES[0]));
    assert_eq!(outcome.verifier_error().code, "prover_gave_up");
}

#[test]
fn s4_a_prover_that_passes_an_outsider_off_as_a_member_is_refused() {
    let _guard = tampering::rewrite(|parts: &mut WitnessParts| parts.index = Some(1));
    hide(&outsider(), 1).shameless().run().assert_prover_failed(checks::SIGNATURE);
}

#[test]
fn s4_the_signature_of_an_earlier_connection_is_refused() {
    let (earlier, kept) = shared::<Option<WitnessParts>>();
    let guard = tampering::rewrite(move |parts: &mut WitnessParts| {
        *earlier.borrow_mut() = Some(parts.clone())
    });
    hide(&member(0), 0).run().proven();
    drop(guard);

    let _guard = tampering::rewrite(move |parts: &mut WitnessParts| *parts = kept.take().unwrap());
    // The tests' seeds repeat the client's key share, which a real prover cannot do.
    hide(&member(0), 0).shameless().run().assert_prover_failed(checks::SERVER_HELLO);
}

#[test]
fn s8_the_host_of_another_member_is_refused() {
    let site = member(0);
    let outcome = hide(&site, 0)
        .cheat("prover's requests", |encoded: &mut Encoded| {
            replace(
                &mut encoded.bytes,
                &format!("{}:{}", NAMES[0], ""),
                &format!("{}:000", NAMES[2]),
            );
        })
        .shameless()
        .run();
    assert!(String::from_utf8_lossy(&site.requests()[0]).contains(NAMES[2]));
    outcome.assert_prover_failed(checks::HOST);
}

#[test]
fn s4_the_verifier_checks_the_ring_by_itself() {
    let site = member(0);
    let outcome = hide(&site, 0).with(|trial| trial.verifier_roots.clear()).run();
    assert!(outcome.verifier_error().code.starts_with("ring_"));

    let outcome =
        hide(&site, 0).prover_edits(|Members(members): &mut Members| members.truncate(2)).run();
    outcome.assert_verifier_refused("bad_message");
    assert_eq!(site.application_bytes(), 0);
}

#[test]
fn what_would_show_the_site_is_refused_before_the_verifier_learns_anything() {
    let (site, old) = (member(0), settings(&RING[0]).versions(&[Version::Tls12]).start());
    for (trial, code) in [
        (hide(&site, 0).with(|trial| trial.job.route = crate::Route::Verifier), "bad_route"),
        (hide(&site, 0).mode(Mode::Split), "bad_route"),
        (hide(&site, 0).with(|trial| drop(trial.job.hide_among.remove(0))), "outside_ring"),
        (hide(&old, 0), "needs_tls13"),
        (hide(&site, 0).reveal("request:header:Referer"), "invalid_selection"),
    ] {
        let outcome = trial.run();
        assert_eq!((outcome.prover_error().code.as_str(), outcome.prover_sent.len()), (code, 0));
    }
}
