//! A batch of proofs. The tests of its cut-and-choose are in `jurat-batch`.

use jurat_testkit::{Script, Site, Version};
use zeroize::Zeroizing;

use super::scene::*;
use super::trial::Trial;
use crate::{Mode, Request};

fn feed(site: &Site, count: usize) -> Trial {
    ask(site, Version::Tls13, Mode::Split).batch(count)
}

#[test]
fn a_failed_proof_spoils_no_other_but_a_cheating_verifier_ends_the_batch() {
    let site = std::rc::Rc::new(bank(Version::Tls13));
    let mut later = ["{}", RICH, RICH].into_iter();
    let changing = site.clone();
    let (cheated, caught) = shared::<bool>();
    let outcome = feed(&site, 4)
        // In the last proof the verifier cheats, and then spoils the batch's link to hide that.
        .verifier_tampers(nth("FerretResponse", 3, move |digest| {
            digest[0] ^= 1;
            cheated.replace(true);
        }))
        .verifier_tampers(Box::new(move |name, bytes| {
            if *caught.borrow() && name == "Nested" && bytes == &[0] {
                bytes.push(0);
            }
        }))
        .prover_tampers(Box::new(move |name, _| {
            if name == "Turn" && !changing.requests().is_empty() {
                let script = Script::reply(json(later.next().unwrap()));
                changing.reconfigure(Site::builder().versions(&[Version::Tls13]).script(script));
            }
        }))
        .run();

    let first = outcome.read(&outcome.earlier[0].as_ref().unwrap().attestation);
    assert_eq!(first.exchanges[0].fields[0].value, "1000");
    assert_eq!((first.mode, first.options), (Mode::Split, vec!["batch".to_owned()]));
    assert!(outcome.earlier[1].as_ref().is_err_and(|error| error.message.contains("$.balance")));
    let third = outcome.read(&outcome.earlier[2].as_ref().unwrap().attestation);
    assert_eq!(third.exchanges[0].fields[0].value, "9000");
    assert_ne!(first.jti, third.jti);
    outcome.assert_prover_refused("verifier_cheated");
    assert_eq!((site.requests().len(), outcome.verifier.len()), (3, 1));
    // The prover garbles nothing, and so no pad's state is opened on the live connection.
    assert_eq!(count(&outcome.prover_sent, "TableChunk"), 0);
}

/// One batch serves for three lies, since each takes long to prepare.
#[test]
fn a_false_share_or_secret_gets_no_attestation_and_a_false_proof_ends_the_batch() {
    let site = bank(Version::Tls13);
    let mut proofs = 0;
    let outcome = feed(&site, 4)
        .cheat("verifier's share", move |share: &mut Zeroizing<Vec<bool>>| {
            share[3] ^= proofs == 0;
            proofs += 1;
        })
        .prover_tampers(nth("SiteSecret", 0, |secret| secret[5] ^= 1))
        // The third proof commits to another share than it evaluates with (rule S1).
        .prover_tampers(nth("ProofBits", 2, |bits| bits[9] ^= 1))
        .shameless()
        .run();
    assert!(outcome.earlier.len() == 2 && outcome.earlier.iter().all(Result::is_err));
    assert_eq!(outcome.verifier_error().code, "prover_cheated");
    assert_eq!(count(&outcome.prover_sent, "SiteSecret"), 2);
    assert_eq!((site.requests().len(), count(&outcome.verifier_sent, "Token")), (1, 0));
}

#[test]
fn what_cannot_be_batched_is_refused_before_any_circuit_is_sent() {
    let site = bank(Version::Tls12);
    let outcome = feed(&site, 2).run();
    assert_eq!(outcome.prover_error().code, "needs_tls13");
    assert!(
        outcome.verifier_sent.iter().all(|(name, _)| matches!(*name, "Welcome" | "SiteProfile"))
    );

    let trial = || Trial::of(vec![Request::get(site.url("/"))]);
    for trial in [trial().batch(1), trial().batch(1025), trial().batch(2).mode(Mode::Mpc)] {
        let outcome = trial.run();
        assert_eq!(
            (outcome.prover_error().code.as_str(), outcome.verifier.len()),
            ("bad_batch", 0)
        );
    }
}
