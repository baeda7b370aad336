//! The place of a value in a page, through the real proof: rules S14 to S16. The catalogue of lies about
//! a page is in `jurat-markup`.

use jurat_testkit::{Script, Site, Version, http_response};
use zeroize::Zeroizing;

use super::scene::*;
use super::trial::{MODES, Trial};
use crate::Mode;
use crate::messages::FoldPoint;
use crate::records::Decrypted;

const TABLE: &str =
    "<table id=t><tr><td class=x>Giro<td>$1,000.00<tr><td class=y>Loan<td>$9,000.00</table>";

fn page() -> Site {
    scripted(Version::Tls13, Script::reply(http_response("text/html; charset=utf-8", TABLE)))
}

fn balance(site: &Site, mode: Mode) -> Trial {
    visit(site.url("/"), Version::Tls13, mode).reveal("css:#t .x").claim("css:#t .x + td >= 1000")
}

#[test]
fn a_page_is_proven_in_every_mode_and_by_both_proofs() {
    let site = page();
    let trials = MODES.map(|mode| balance(&site, mode));
    for trial in trials.into_iter().chain([balance(&site, Mode::Proxy).garbled()]) {
        let payload = trial.commit("css:#t .y + td").run().payload();
        let exchange = &payload.exchanges[0];
        assert_eq!((&*exchange.fields[0].value, exchange.commitments[0].points.len()), ("Giro", 1));
        assert_eq!(exchange.claims[0].format.as_deref(), Some("$1,234.56"));
    }
}

#[test]
fn s14_a_value_of_another_row_is_refused() {
    for mode in MODES {
        visit(page().url("/"), Version::Tls13, mode)
            .claim("css:#t .x + td >= 5000")
            .cheat("prover's reading", |read: &mut Decrypted| {
                replace(&mut read.data, "class=x", "class=z");
                replace(&mut read.data, "class=y", "class=x");
            })
            .shameless()
            .run()
            .assert_prover_failed("the announced tags of a page");
    }
}

#[test]
fn s15_a_claim_is_on_the_text_of_the_page() {
    balance(&page(), Mode::Proxy)
        .cheat("prover's committed texts", |text: &mut Zeroizing<Vec<u8>>| {
            replace(text, "1,000", "9,000")
        })
        .shameless()
        .run()
        .assert_prover_failed("the text of a value in a page");
}

#[test]
fn s16_the_point_is_fresh_and_follows_all_that_is_folded() {
    let site = page();
    let point = |seed| {
        let sent = balance(&site, Mode::Proxy).with(|it| it.seed = [seed; 32]).run().verifier_sent;
        sent.into_iter().find(|(name, _)| *name == "FoldPoint").unwrap().1
    };
    assert_ne!(point(1), point(2));

    // A prover that holds back its commitments, to the key or to the texts, never learns the point.
    for mode in MODES {
        let before = if mode == Mode::Proxy { 0 } else { 1 + usize::from(mode == Mode::Mpc) };
        let outcome = balance(&site, mode)
            .prover_tampers(nth("ProofBits", before, |bytes| *bytes = vec![8, 1, 0]))
            .run();
        assert_eq!(count(&outcome.prover_sent, "Declared"), 1);
        assert_eq!(count(&outcome.verifier_sent, "FoldPoint"), 0);
        assert_eq!(count(&outcome.verifier_sent, "Token"), 0);
    }
}

#[test]
fn a_point_that_folds_everything_alike_is_refused() {
    let outcome = balance(&page(), Mode::Proxy)
        .verifier_edits(|point: &mut FoldPoint| point.0 = [0; 8])
        .run();
    assert!(outcome.prover_error().message.contains("FoldPoint"), "{:?}", outcome.prover_error());
}
