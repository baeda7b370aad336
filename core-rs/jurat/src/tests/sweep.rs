//! Spoils every type of message in every way, from each side. The outcome must be a refusal or the
//! true attestation.
//!
//! The tests run a seeded sample. `JURAT_SWEEP=all` runs every case, and `JURAT_SWEEP=SEED` another
//! sample. Add `--include-ignored` for the batch.

use std::cell::RefCell;
use std::rc::Rc;

use jurat_attestation::Payload;
use jurat_channel::Channel;
use jurat_channel::testing::Letter;
use jurat_primitives::Prg;
use jurat_testkit::{Site, Version};

use super::hidden_site;
use super::scene::*;
use super::trial::{Outcome, Trial};
use crate::{Engine, Mode};

const SIDES: [&str; 2] = ["prover's channel", "verifier's channel"];

#[derive(Clone, Copy, Debug)]
enum Harm {
    Flip,
    Truncate,
    Repeat,
    /// It changes places with the next message on its lane, as an earlier run had that one.
    Reorder,
}

#[derive(Clone, Copy, Debug)]
struct Case {
    side: usize,
    name: &'static str,
    /// Which message of that name, from 0.
    occurrence: usize,
    harm: Harm,
    dice: usize,
}

impl Trial {
    /// Every channel of one side shares the hook, as the sessions of a retry or a batch do.
    fn substituting(self, side: usize, hook: impl FnMut(Letter) -> Vec<Letter> + 'static) -> Self {
        let hook = Rc::new(RefCell::new(hook));
        self.cheat(SIDES[side], move |channel: &mut Channel| {
            let hook = hook.clone();
            channel.substitute(Box::new(move |letter| hook.borrow_mut()(letter)));
        })
    }

    /// Also returns what the verifier signed, whether or not it reached the prover.
    fn run_noting_payloads(self) -> (Outcome, Vec<Payload>) {
        let (notes, signed) = shared::<Vec<Payload>>();
        let note = move |payload: &mut Payload| notes.borrow_mut().push(payload.clone());
        (self.cheat("verifier's payload", note).allowing_unreached().run(), signed.take())
    }
}

/// Without what differs from run to run.
fn meaning(mut payload: Payload) -> Payload {
    let commitments = payload.exchanges.iter_mut().flat_map(|exchange| &mut exchange.commitments);
    commitments.for_each(|commitment| commitment.points.clear());
    (payload.iat, payload.observed_at, payload.jti, payload.cnf) = Default::default();
    payload
}

fn spoil(case: Case, honest: &[Letter]) -> impl FnMut(Letter) -> Vec<Letter> + use<> {
    let mut own = (0..honest.len()).filter(|&index| honest[index].name == case.name);
    let at = own.nth(case.occurrence).unwrap();
    // The last message on a lane changes places with the one before it.
    let neighbours = honest[at + 1..].iter().chain(honest[..=at].iter().rev().skip(1));
    let mut next =
        neighbours.chain([&honest[at]]).find(|letter| letter.lane == honest[at].lane).cloned();
    let (mut seen, mut held) = (0, None::<Letter>);
    move |mut letter| {
        if let Some(held) = held.take_if(|held| held.lane == letter.lane) {
            return vec![held];
        }
        seen += usize::from(letter.name == case.name);
        if letter.name != case.name || seen != case.occurrence + 1 {
            return vec![letter];
        }
        let length = letter.bytes.len().max(1);
        match case.harm {
            Harm::Flip => {
                letter.bytes.resize(length, 0);
                letter.bytes[case.dice / 8 % length] ^= 1 << (case.dice % 8);
            }
            Harm::Truncate => letter.bytes.truncate(case.dice % length),
            Harm::Repeat => return vec![letter.clone(), letter],
            Harm::Reorder => held = Some(std::mem::replace(&mut letter, next.take().unwrap())),
        }
        vec![letter]
    }
}

fn cases(honest: &[Vec<Letter>; 2], prg: &mut Prg) -> Vec<Case> {
    let mut roll = || u32::from_le_bytes(prg.bytes()) as usize;
    let mut cases = Vec::new();
    for (side, letters) in honest.iter().enumerate() {
        let mut names: Vec<_> = letters.iter().map(|letter| letter.name).collect();
        names.sort_unstable();
        for same in names.chunk_by(|a, b| a == b) {
            for harm in [Harm::Flip, Harm::Truncate, Harm::Repeat, Harm::Reorder] {
                let occurrence = roll() % same.len();
                cases.push(Case { side, name: same[0], occurrence, harm, dice: roll() });
            }
        }
    }
    cases
}

fn sweep(sample: usize, site: &Site, trial: impl Fn(&Site) -> Trial) {
    let honest: [Rc<RefCell<Vec<Letter>>>; 2] = Default::default();
    let recording = (0..2).fold(trial(site), |trial, side| {
        let letters = honest[side].clone();
        trial.substituting(side, move |letter| {
            letters.borrow_mut().push(letter.clone());
            vec![letter]
        })
    });
    let truth = meaning(recording.run().payload());
    let honest = honest.map(|letters| letters.take());

    let setting = std::env::var("JURAT_SWEEP").unwrap_or_default();
    let name = std::thread::current().name().unwrap_or_default().to_owned();
    let mut prg = Prg::new(blake3::hash(format!("{name} {setting}").as_bytes()).into());
    let mut cases = cases(&honest, &mut prg);
    if setting != "all" {
        cases.sort_by_key(|case| case.dice);
        cases.truncate(sample);
    }
    for case in cases {
        // A party that waits for what never comes is ended by its own deadline, here a short one.
        let trial = trial(site).with(|trial| trial.haste = 30);
        let (outcome, signed) =
            trial.substituting(case.side, spoil(case, &honest[case.side])).run_noting_payloads();
        let ending = outcome.prover.as_ref().map_or_else(|error| &*error.code, |_| "attested");
        println!("{name} {case:?}: {ending}");
        assert!(signed.into_iter().all(|payload| meaning(payload) == truth), "{case:?}");
        // The prover has no key with which to check the signature.
        if outcome.prover.is_ok() && !matches!(case.name, "Token" | "Nested") {
            assert_eq!(meaning(outcome.payload()), truth, "{case:?}");
        }
    }
}

/// With a probe where the mode has one, a field, a claim and a commitment.
fn everything(site: &Site, mode: Mode) -> Trial {
    let trial = Trial::get(site.url("/account")).mode(mode);
    trial.reveal("$.limit").claim("$.balance >= 500").commit("$.balance")
}

fn sweep_mode(sample: usize, version: Version, mode: Mode) {
    sweep(sample, &bank(version), |site| everything(site, mode));
}

#[test]
fn mpc() {
    sweep_mode(5, Version::Tls13, Mode::Mpc);
}

#[test]
fn mpc_in_tls12_on_the_provers_route() {
    sweep(3, &bank(Version::Tls12), |site| everything(site, Mode::Mpc).direct());
}

#[test]
fn the_prover_garbles() {
    let trial = |site: &Site| everything(site, Mode::Mpc).engine(Engine::ProverGarbles);
    sweep(4, &bank(Version::Tls13), trial);
}

#[test]
fn split() {
    sweep_mode(4, Version::Tls13, Mode::Split);
}

#[test]
fn proxy() {
    sweep_mode(6, Version::Tls13, Mode::Proxy);
}

#[test]
fn garbled_proof() {
    sweep(4, &bank(Version::Tls12), |site| everything(site, Mode::Proxy).garbled());
}

#[test]
fn hidden_site() {
    sweep(3, &hidden_site::member(0), |site| hidden_site::hide(site, 0));
}

#[test]
#[ignore = "each case prepares a batch, which takes many seconds"]
fn batch() {
    sweep(1, &bank(Version::Tls13), |site| ask(site, Version::Tls13, Mode::Split).batch(2));
}
