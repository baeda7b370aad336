//! When a proof starts again, and when it must not.

use std::rc::Rc;

use jurat_testkit::{Group, Script, Site, Suite, Version};
use jurat_tls::Cipher;

use super::account::*;
use super::conditions::Fate;
use super::trial::{MODES, Outcome, Trial};
use crate::messages::Hello;
use crate::{Mode, Profile, Request};

const USUAL: Profile = Profile::tls13(Cipher::Aes128, jurat_tls::Group::X25519);

fn payment(site: &Site, mode: Mode) -> Trial {
    Trial::of(vec![post(site.url("/pay"), r#"{"sum":5}"#)]).mode(mode)
}

fn has_read(site: &Rc<Site>, count: usize) -> impl Fn() -> bool + use<> {
    let site = site.clone();
    move || site.requests().len() >= count
}

/// What each session asked for.
fn hellos(outcome: &Outcome) -> Vec<Hello> {
    let hellos = outcome.prover_sent.iter().filter(|(name, _)| *name == "Hello");
    hellos.map(|(_, bytes)| postcard::from_bytes(bytes).unwrap()).collect()
}

fn modes(outcome: &Outcome) -> Vec<Mode> {
    hellos(outcome).iter().map(|hello| hello.mode).collect()
}

#[test]
fn a_cached_profile_saves_the_probe() {
    let site = bank(Version::Tls12).groups(&[Group::P256]).start();
    let profile = owner(&site, Mode::Proxy).run().proven().profile;
    let outcome = owner(&site, Mode::Split).with(|trial| trial.job.profile = Some(profile)).run();
    assert_eq!((outcome.values(), site.connections()), (vec![NAME.into()], 2));
}

#[test]
fn a_stale_profile_costs_one_retry_in_the_same_mode_and_a_post_goes_once() {
    let old = Profile::tls12(Cipher::Aes128, jurat_tls::Group::X25519, true);
    let cases = [
        (USUAL, bank(Version::Tls12)),
        (USUAL, bank(Version::Tls13).groups(&[Group::P256])),
        (USUAL, bank(Version::Tls13).suites(&[Suite::Aes256])),
        (old, bank(Version::Tls12).groups(&[Group::P256])),
        (old, bank(Version::Tls13)),
        (Profile { extended_master_secret: false, ..old }, bank(Version::Tls13)),
    ];
    for ((stale, settings), mode) in cases.into_iter().zip(announced(MODES.into_iter().cycle())) {
        let site = settings.script(Script::reply(account())).start();
        let outcome = payment(&site, mode).with(|trial| trial.job.profile = Some(stale)).run();
        assert_ne!(outcome.proven().profile, stale);
        assert_eq!((modes(&outcome), outcome.payload().mode), (vec![mode; 2], mode));
        assert_eq!(site.requests().len(), 1);
    }
}

#[test]
fn a_prover_that_dials_probes_again_by_itself() {
    let site = bank(Version::Tls12).start();
    let outcome = owner(&site, Mode::Mpc).direct().with(|t| t.job.profile = Some(USUAL)).run();
    assert_eq!(outcome.payload().tls.version, "1.2");
}

#[test]
fn a_verifier_gets_one_retry_at_most_and_never_a_weaker_mode() {
    for (mode, version) in every_mode() {
        let site = bank(version).start();
        let outcome =
            owner(&site, mode).link_fails("FromSite", Fate::Refusal("profile_changed")).run();
        outcome.fails_with("profile_changed");
        assert_eq!(modes(&outcome), [mode; 2]);

        let outcome = owner(&site, mode).link_fails("Hello", Fate::Refusal("mode_refused")).run();
        outcome.fails_with("mode_refused");
        assert_eq!(modes(&outcome), [mode]);
    }
}

/// The verifier sees from the shuffle that its wrong kits will be found, and blames the site.
#[test]
fn p19_a_verifier_that_gives_up_in_the_preparation_gets_no_second_shuffle() {
    let site = bank(Version::Tls13).start();
    let trial = owner(&site, Mode::Mpc).with(|trial| trial.job.profile = Some(USUAL));
    let outcome = trial.link_fails("KitChallenge", Fate::Refusal("profile_changed")).run();
    outcome.fails_with("profile_changed");
    assert_eq!(modes(&outcome), [Mode::Mpc]);
}

#[test]
fn a_verifier_cannot_have_a_post_sent_again() {
    for (mode, version) in every_setup() {
        // In `mpc` the prover has no further say once it helps to seal the request.
        let (at, code) = match (mode, version) {
            (Mode::Mpc, Version::Tls13) => ("LayerShares", "profile_changed"),
            (_, Version::Tls13) => ("ToSite", "profile_changed"),
            (Mode::Proxy, _) => ("Frozen", "site_closed"),
            _ => ("Frozen", "profile_changed"),
        };
        let site = scripted(version, Script::reply(account()));
        let outcome = payment(&site, mode).link_fails(at, Fate::Refusal(code)).run();
        assert!(outcome.fails_with(code).contains("may have acted"));
        assert_eq!(modes(&outcome), [mode]);
    }
}

#[test]
fn a_post_to_a_slow_site_is_not_repeated() {
    side_by_side(every_mode(), |(mode, version)| {
        let site = Rc::new(scripted(version, Script::new().read_request().stay_open()));
        let patience = if mode == Mode::Proxy { 30 } else { 20 };
        let outcome = payment(&site, mode).cut_short(patience, has_read(&site, 1)).run();
        assert!(outcome.fails_with("site_timeout").contains("may have acted"));
        assert_eq!(outcome.verifier_error().code, "site_timeout");
        site.wait_until_idle();
        assert_eq!((modes(&outcome), site.requests().len()), (vec![mode], 1));
    });
}

#[test]
fn a_get_to_a_slow_site_is_repeated_with_more_patience() {
    let stalls = Script::new().read_request().write(&account()[..90]).stay_open();
    for (mode, version) in every_mode().take(2) {
        let site = bank(version).script(stalls.clone()).script(Script::reply(account()));
        let site = Rc::new(site.start());
        let outcome = owner(&site, mode).cut_short(5, has_read(&site, 1)).run();
        assert_eq!(outcome.values(), [NAME]);
        assert_eq!((modes(&outcome), site.requests().len()), (vec![mode; 2], 2));
        assert!(outcome.verifier[0].is_err());
    }
}

#[test]
fn a_get_to_a_silent_site_is_repeated_only_once() {
    let site = Rc::new(scripted(Version::Tls13, Script::new().read_request().stay_open()));
    let trial = owner(&site, Mode::Split).cut_short(5, has_read(&site, 1));
    let outcome = trial.cut_short(20, has_read(&site, 2)).run();
    assert!(!outcome.fails_with("site_timeout").contains("may have acted"));
    assert_eq!((modes(&outcome).len(), site.requests().len()), (2, 2));
}

#[test]
fn only_a_longer_plan_in_mpc_is_prepared_again() {
    let cases = [
        (Mode::Mpc, Version::Tls13, 101, 2),
        (Mode::Mpc, Version::Tls13, 1, 1),
        (Mode::Mpc, Version::Tls12, 1, 1),
        (Mode::Split, Version::Tls13, 3000, 1),
        (Mode::Proxy, Version::Tls12, 3000, 1),
    ];
    for (mode, version, length, sessions) in announced(cases) {
        let site = scripted(version, Script::reply(account()));
        let plan = |length| Trial::of(vec![post(site.url("/"), &"1".repeat(length))]).mode(mode);
        let approved = plan(length).reveal("$.owner.name").job.plan;
        let outcome = plan(100).with(|trial| trial.revision = Some(approved)).run();
        assert_eq!((outcome.values(), modes(&outcome)), (vec![NAME.into()], vec![mode; sessions]));
        let [request] = &site.requests()[..] else { panic!("not one request") };
        assert!(request.ends_with(format!("\n{}", "1".repeat(length)).as_bytes()));
    }
}

#[test]
fn an_approved_plan_cannot_go_to_another_site() {
    let [site, other] = [(); 2].map(|()| bank(Version::Tls13).start());
    let approved = Trial::of(vec![Request::get(other.url("/"))]).job.plan;
    let outcome = owner(&site, Mode::Proxy).with(|trial| trial.revision = Some(approved)).run();
    outcome.fails_with("site_changed");
    assert_eq!((site.connections(), other.connections()), (0, 0));
}
