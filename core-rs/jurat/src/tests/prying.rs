//! A verifier that pries: rules P1 to P7. What an honest one sees is in `leaks`.

use std::net::TcpStream;

use futures::SinkExt;
use futures::task::LocalSpawnExt;
use jurat_attestation::Payload;
use jurat_mpc::garble::opening::OpenedValue;
use jurat_testkit::{Script, Version};

use super::scene::*;
use super::trial::{MODES, Outcome};
use crate::engine::prover_garbles::Tags;
use crate::messages::FromSite;
use crate::records::Decrypted;
use crate::{Mode, Pipe};

#[track_caller]
fn assert_nothing_disclosed(outcome: &Outcome) {
    // In `proxy` the set-up runs beside the connection, and may end after it.
    const SET_UP: [&str; 4] = ["BaseOtPoint", "BaseOtPairs", "Extension", "FerretChallenge"];
    let names = outcome.prover_sent.iter().rev().map(|(name, _)| *name);
    let mut after = names.take_while(|name| *name != "ToSite");
    assert_eq!(after.find(|name| !SET_UP.contains(name)), None);
}

/// The verifier dials a site that only it trusts.
#[test]
fn p1_no_request_is_encrypted_for_a_site_that_the_prover_does_not_trust() {
    for (version, mode) in in_both_versions(MODES) {
        let site = bank(version);
        let outcome = ask(&site, version, mode).with(|trial| trial.job.extra_roots.clear()).run();
        outcome.assert_prover_refused("certificate_unknown_root");
        for name in ["RequestLength", "Decoding", "LayerShares", "ToSite"] {
            assert_eq!(count(&outcome.prover_sent, name), 0, "{name}");
        }
        site.wait_until_idle();
        assert_eq!(site.application_bytes(), 0);
    }
}

#[test]
fn p2_the_verifier_chooses_no_label_beyond_its_share() {
    for mode in GARBLED {
        // The message ends with the choices for the 255 bits of the share.
        let one_more = nth("VerifierProducts", 0, |bytes| *bytes.last_mut().unwrap() |= 0x80);
        let outcome = ask_garbling(&bank(Version::Tls13), Version::Tls13, mode)
            .verifier_tampers(one_more)
            .run();
        outcome.assert_prover_refused("bad_message");
        assert_eq!(count(&outcome.prover_sent, "Answer"), 0);
    }
}

/// Had its label entered the circuit, the request would have gone out under the wrong key.
#[test]
fn p2_the_verifier_cannot_put_a_label_of_its_own_in_a_slot() {
    for mode in GARBLED {
        let outcome = ask_garbling(&bank(Version::Tls13), Version::Tls13, mode)
            .cheat_in("Evaluator", "client's traffic label", |label: &mut &'static str| {
                *label = "s ap traffic";
            })
            .run();
        assert_eq!(outcome.values(), ["1000"]);
        assert_eq!(count(&outcome.prover_sent, "Answer"), 1);
    }
}

/// A false pad state would let the verifier choose the next inner hash.
#[test]
fn p3_a_false_value_from_the_key_schedule_is_not_used() {
    for (version, mode) in in_both_versions(GARBLED) {
        let outcome = ask_garbling(&bank(version), version, mode)
            .verifier_tampers(nth("OpenedValue", 0, |bytes| bytes[1] ^= 1))
            .run();
        outcome.assert_verifier_failed("the labels of a garbled output");
        assert_eq!(outcome.prover_sent.last().unwrap().0, "LabelDigests");
    }
}

/// The verifier cannot open a commitment to the labels of another ciphertext.
#[test]
fn p3_no_tag_is_decoded_for_a_ciphertext_without_its_labels() {
    for (version, mode) in in_both_versions([Mode::Mpc]) {
        let other_labels = |opened: &mut OpenedValue| {
            if opened.bytes.len() > 96 {
                opened.evidence[0] ^= 1;
            }
        };
        let outcome =
            ask_garbling(&bank(version), version, mode).verifier_edits(other_labels).run();
        outcome.assert_verifier_failed("the labels of a garbled output");
        assert_eq!(count(&outcome.prover_sent, "Decoding"), 1);
    }
}

#[test]
fn p3_false_tags_end_the_proof_before_its_last_message() {
    let outcome = ask_garbling(&bank(Version::Tls13), Version::Tls13, Mode::Mpc)
        .verifier_edits(|Tags(tags): &mut Tags| tags[0] ^= 1)
        .run();
    outcome.assert_verifier_failed("the request's tags");
    assert_eq!(count(&outcome.prover_sent, "ProofEnd"), 0);
}

/// Flipping one bit of a hidden digit leaves a digit in one balance, and breaks the other's JSON.
#[test]
fn p5_an_altered_record_ends_the_same_way_whatever_it_hides() {
    for (version, mode) in in_both_versions(MODES) {
        let errors = [r#"{"balance":1000}"#, r#"{"balance":1007}"#].map(|body| {
            let site = scripted(version, Script::new().read_request().write(json(body)));
            let (nonce, suffix) = if version == Version::Tls13 { (0, 1) } else { (8, 0) };
            let length = nonce + json(body).len() + suffix + 16;
            let flip = move |FromSite(piece): &mut FromSite| {
                let header = [23, 3, 3, 0, length as u8];
                if let Some(at) = piece.windows(5).position(|window| window == header) {
                    piece[at + 5 + length - 16 - suffix - 2] ^= 8;
                }
            };
            let trial = visit(site.url("/"), version, mode).claim("$.balance > 5");
            let outcome = trial.verifier_edits(flip).run();
            outcome.assert_prover_refused("bad_record_tag");
            assert_nothing_disclosed(&outcome);
            outcome.verifier_error().clone()
        });
        assert_eq!(errors[0], errors[1]);
    }
}

#[test]
fn p5_the_verifier_is_not_told_why_the_prover_gives_up() {
    let site = bank(Version::Tls13);
    let trial = || visit(site.url("/"), Version::Tls13, Mode::Proxy);
    // As with bytes that the parser accepts and the circuit does not.
    let unprovable = |read: &mut Decrypted| replace(&mut read.data, ":1000,", ":10  ,");
    let trials = [
        (trial().claim("$.balance > 5000"), "false_claim"),
        (trial().reveal("$.debt"), "no_match"),
        (trial().with(|trial| trial.confirms = false), "declined"),
        (
            trial().claim("$.balance < 50").cheat("prover's reading", unprovable),
            "unprovable_response",
        ),
    ];
    let told = trials.map(|(trial, code)| {
        let outcome = trial.run();
        outcome.assert_prover_refused(code);
        assert_eq!(count(&outcome.prover_sent, "ProofEnd"), 0);
        outcome.verifier_error().clone()
    });
    assert!(told.iter().all(|error| *error == told[0]), "{told:?}");
}

#[test]
fn p4_the_verifier_is_not_told_about_the_provers_own_route() {
    // This test's end of a connection holds a port on which nothing listens.
    let site = bank(Version::Tls13);
    let held = TcpStream::connect(site.address()).unwrap();
    let url = format!("https://localhost:{}/", held.local_addr().unwrap().port());
    for known in [Some(profile(Version::Tls13)), None] {
        let trial = visit(url.clone(), Version::Tls13, Mode::Mpc).direct();
        let outcome = trial.with(|trial| trial.job.profile = known).run();
        assert_eq!(outcome.prover_error().code, "site_unreachable");
        // After a failed probe it is not even called.
        let told: Vec<_> = outcome.verifier.into_iter().map(|it| it.unwrap_err().code).collect();
        assert_eq!(told, Vec::from_iter(known.map(|_| "prover_gave_up")));
    }
}

/// A spoilt correction would show in the answer only if its bit is set.
#[test]
fn p5_a_dishonest_verifier_gets_no_answer_in_the_conversion() {
    let lies = [("LiftedKeys", "the lifted keys"), ("GlobalKeys", "the revealed global key")];
    for (mode, body) in MODES.into_iter().zip([POOR, RICH, r#"{"balance":1001}"#]) {
        for (message, check) in lies {
            let site = scripted(Version::Tls13, Script::reply(json(body)));
            let outcome = visit(site.url("/"), Version::Tls13, mode)
                .commit("$.balance")
                .verifier_tampers(nth(message, 0, |bytes| bytes[4] ^= 1))
                .run();
            outcome.assert_verifier_failed(check);
            assert_eq!(outcome.prover_sent.last().unwrap().0, "AnswerDigest");
        }
    }
}

#[test]
fn p6_the_verifier_cannot_ask_for_more() {
    for mode in MODES {
        let outcome = ask(&bank(Version::Tls13), Version::Tls13, mode)
            .verifier_tampers(nth("Frozen", 0, |bytes| bytes.extend(b"$.limit")))
            .run();
        outcome.assert_prover_refused("bad_message");
        assert_nothing_disclosed(&outcome);
    }
}

#[test]
fn p6_nothing_is_proven_that_the_user_declined() {
    for mode in MODES {
        let site = bank(Version::Tls13);
        let outcome = ask(&site, Version::Tls13, mode).with(|trial| trial.confirms = false).run();
        outcome.assert_prover_refused("declined");
        assert_nothing_disclosed(&outcome);
    }
}

#[test]
fn p6_an_attestation_of_anything_else_is_refused() {
    let changes: [fn(&mut Payload); 3] = [
        |payload| payload.exchanges[0].fields[0].value = "0".into(),
        |payload| payload.aud = Some("https://other.example".into()),
        |payload| payload.mode = Mode::Mpc,
    ];
    for change in changes {
        ask(&bank(Version::Tls13), Version::Tls13, Mode::Proxy)
            .cheat("verifier's payload", change)
            .run()
            .assert_verifier_failed("what its attestation says");
    }
}

/// Changes a correction, which the message's last 48 bytes then no longer fit.
fn inconsistent(extension: &mut [u8]) {
    extension[extension.len() - 100] ^= 1;
}

#[test]
fn p7_an_inconsistent_extension_is_refused_by_either_party() {
    let site = bank(Version::Tls13);
    let spoil = || nth("Extension", 0, |bytes| inconsistent(bytes));
    for mode in MODES {
        let outcome = ask(&site, Version::Tls13, mode).prover_tampers(spoil()).run();
        outcome.assert_prover_failed("SoftSpoken consistency");
        assert_eq!(count(&outcome.verifier_sent, "FerretTrees"), 0);
    }
    for mode in GARBLED {
        let outcome = ask(&site, Version::Tls13, mode).verifier_tampers(spoil()).run();
        outcome.assert_verifier_failed("SoftSpoken consistency");
        assert_eq!(count(&outcome.prover_sent, "ProverKey"), 0);
    }
}

#[test]
fn p7_an_inconsistent_window_is_never_used() {
    // Opening this much outruns the first window.
    let page = format!(r#"{{"balance":"{}"}}"#, "9".repeat(20_000));
    let site = scripted(Version::Tls13, Script::reply(json(&page)));
    for (mode, window) in MODES.into_iter().flat_map(|mode| [(mode, 0), (mode, 1)]) {
        let spoil = nth("FerretTrees", window, |bytes| *bytes.last_mut().unwrap() ^= 1);
        let outcome = ask(&site, Version::Tls13, mode).verifier_tampers(spoil).run();
        outcome.assert_verifier_failed("Ferret consistency");
        let mut after = outcome.prover_sent.iter().rev().map(|(name, _)| *name);
        assert_eq!(
            after.find(|name| ["ProofBits", "FerretChallenge"].contains(name)),
            Some("FerretChallenge")
        );
    }
}

/// Frames that cost nothing would keep a prover waiting for ever.
#[test]
fn empty_credit_is_no_sign_of_life() {
    const EMPTY_CREDIT: [u8; 6] = [2, 0, 0, 0, 0, 0];
    let site = bank(Version::Tls13);
    let outcome = ask(&site, Version::Tls13, Mode::Proxy)
        .with(|trial| {
            trial.link = Box::new(|spawner| {
                let (near, far) = Pipe::pair(0);
                let mut to_prover = far.tx.clone();
                let send = async move { drop(to_prover.send(EMPTY_CREDIT.to_vec()).await) };
                spawner.spawn_local(send).unwrap();
                (near, far)
            });
        })
        .run();
    outcome.assert_prover_refused("bad_message");
}
