//! Whole proofs in which the verifier garbles: the choice of engine, and rules P14 to P19, S18 and
//! S19. The tests of `jurat-mpc` break each part in more ways.

use std::time::Duration;

use jurat_mpc::checked_garble::GatesEnd;
use jurat_mpc::garble::TableChunk;
use jurat_testkit::{Site, Version};

use super::scene::*;
use super::trial::{Outcome, Trial};
use crate::messages::Hello;
use crate::{Engine, Mode};

const GATES: &str = "the gates that the verifier garbled";
const KITS: &str = "the test of the kits";
const MACS: &str = "the MACs of the verifier's opened bits";

fn engines(outcome: &Outcome) -> Vec<Option<Engine>> {
    let hellos = outcome.prover_sent.iter().filter(|(name, _)| *name == "Hello");
    hellos.map(|(_, bytes)| postcard::from_bytes::<Hello>(bytes).unwrap().engine).collect()
}

/// The prover names the check and never tries again, and the site gets no request.
#[track_caller]
fn assert_caught(outcome: &Outcome, site: &Site, check: &str) {
    outcome.assert_verifier_failed(check);
    assert_eq!(outcome.verifier.len(), 1);
    site.wait_until_idle();
    assert_eq!(site.application_bytes(), 0);
}

/// How many outputs an honest prover has a share of. In `mpc`, the last two are the ciphertext
/// and the tags.
fn outputs(version: Version, mode: Mode) -> usize {
    count(&ask(&bank(version), version, mode).run().prover_sent, "OutputShares")
}

#[test]
fn the_verifier_garbles_unless_it_is_far_or_the_job_rules_it_out() {
    use Engine::{ProverGarbles, VerifierGarbles};
    let site = bank(Version::Tls13);
    let trial = |mode| ask(&site, Version::Tls13, mode);
    let far = |trial: Trial| trial.with(|trial| trial.round_trip = Duration::from_millis(300));
    for (trial, expected) in [
        (trial(Mode::Split), vec![Some(VerifierGarbles)]),
        (far(trial(Mode::Split)), vec![Some(VerifierGarbles), Some(ProverGarbles)]),
        (far(trial(Mode::Split)).engine(VerifierGarbles), vec![Some(VerifierGarbles)]),
        (trial(Mode::Split).engine(ProverGarbles), vec![Some(ProverGarbles)]),
        (trial(Mode::Split).garbled(), vec![Some(ProverGarbles)]),
        (far(trial(Mode::Proxy)), vec![None]),
    ] {
        let mode = trial.job.mode;
        let outcome = trial.run();
        assert_eq!((engines(&outcome), outcome.payload().mode), (expected, mode));
    }
}

#[test]
fn neither_party_lets_a_garbled_proof_rest_on_lpn() {
    let site = bank(Version::Tls13);
    let trial = || ask(&site, Version::Tls13, Mode::Split).garbled();
    trial()
        .engine(Engine::VerifierGarbles)
        .allowing_unreached()
        .run()
        .assert_prover_refused("bad_engine");
    let other = |hello: &mut Hello| hello.engine = Some(Engine::VerifierGarbles);
    trial().prover_edits(other).run().assert_verifier_refused("bad_message");
}

#[test]
fn p14_no_share_leaves_after_a_wrong_gate() {
    for (version, mode) in in_both_versions(GARBLED) {
        let site = bank(version);
        let spoil = |chunk: &mut TableChunk| chunk.tables.iter_mut().for_each(|byte| *byte ^= 1);
        let outcome = ask(&site, version, mode).verifier_edits(spoil).run();
        assert_caught(&outcome, &site, GATES);
        assert_eq!(count(&outcome.prover_sent, "OutputShares"), 0);
    }
}

/// The verifier feeds in the label that would hand the prover the site's secret, or its own.
#[test]
fn p15_the_verifier_cannot_put_another_label_in_a_slot() {
    for mode in GARBLED {
        let site = bank(Version::Tls13);
        let outcome = ask(&site, Version::Tls13, mode)
            .cheat_in("LiveGarbler", "client's traffic label", |label: &mut &'static str| {
                *label = "s ap traffic";
            })
            .run();
        assert_caught(&outcome, &site, "the colour of an input's label");
    }
}

#[test]
fn p17_the_key_is_not_used_if_the_last_stage_fails() {
    for (version, mode) in in_both_versions([Mode::Mpc]) {
        let site = bank(version);
        let spoil = |end: &mut GatesEnd| end.stages.last_mut().unwrap()[0] ^= 1;
        let outcome = ask(&site, version, mode).verifier_edits(spoil).run();
        assert_caught(&outcome, &site, GATES);
        assert_eq!(count(&outcome.prover_sent, "LayerShares"), 0);
    }
}

#[test]
fn p17_the_site_is_not_dialled_unless_the_kits_pass() {
    let site = bank(Version::Tls13);
    let outcome = ask(&site, Version::Tls13, Mode::Mpc)
        .direct()
        .verifier_tampers(nth("KitSalt", 0, |bytes| bytes[0] ^= 1))
        .run();
    assert_caught(&outcome, &site, KITS);
    assert_eq!(site.connections(), 0);
}

/// A fault in AES's last rounds would give the verifier the key, were the ciphertext opened.
#[test]
fn p17_no_ciphertext_leaves_after_a_wrong_bit_in_any_round() {
    for layer in [0, 35, 39] {
        let site = bank(Version::Tls13);
        let outcome = ask(&site, Version::Tls13, Mode::Mpc)
            .verifier_tampers(nth("LayerOpening", layer, |bytes| bytes[4] ^= 1))
            .run();
        assert_caught(&outcome, &site, MACS);
        assert_eq!(count(&outcome.prover_sent, "LayerShares"), layer + 1);
        assert_eq!(outcome.prover_sent.last().unwrap().0, "LayerShares");
    }
}

/// The verifier flips a bit of the request, and computes its share of the tag for that.
#[test]
fn s6_the_verifier_gets_no_tag_for_another_ciphertext() {
    for (version, mode) in in_both_versions([Mode::Mpc]) {
        let site = bank(version);
        let outcome = ask(&site, version, mode)
            .cheat("verifier's ciphertext", |ciphertext: &mut Vec<u8>| ciphertext[27] ^= 1)
            .run();
        assert_caught(&outcome, &site, MACS);
    }
}

/// The prover keeps the true tag for the site, and has the verifier record another.
#[test]
fn s18_the_tags_that_the_verifier_recorded_are_proven() {
    for (version, mode) in in_both_versions([Mode::Mpc]) {
        let other_tag = |bytes: &mut Vec<u8>| *bytes.last_mut().unwrap() ^= 1;
        ask(&bank(version), version, mode)
            .direct()
            .prover_tampers(nth("OutputShares", outputs(version, mode) - 1, other_tag))
            .shameless()
            .run()
            .assert_prover_failed("the request's tags");
    }
}

/// The prover flips a masked bit for the verifier alone, so that its own value stays true.
#[test]
fn s18_the_masked_values_that_the_verifier_recorded_are_proven() {
    let (version, mode) = (Version::Tls13, Mode::Split);
    let other_value = |bytes: &mut Vec<u8>| *bytes.last_mut().unwrap() ^= 1;
    ask(&bank(version), version, mode)
        .prover_tampers(nth("OutputShares", outputs(version, mode) - 1, other_value))
        .shameless()
        .run()
        .assert_prover_failed("the values opened from the key schedule");
}

#[test]
fn s19_a_prover_that_probes_the_masks_gets_no_salt_and_no_connection() {
    let site = bank(Version::Tls13);
    let probe = |bytes: &mut Vec<u8>| bytes[32..96].iter_mut().for_each(|byte| *byte ^= 0xff);
    let outcome =
        ask(&site, Version::Tls13, Mode::Mpc).prover_tampers(nth("KitTerms", 0, probe)).run();
    outcome.assert_prover_failed(KITS);
    assert_eq!((count(&outcome.verifier_sent, "KitSalt"), site.connections()), (0, 0));
}
