//! A prover that cheats in the garbled run: rules S1, S2 and S6.

use std::ops::BitXor;
use std::time::Duration;

use futures::executor::block_on;
use jurat_circuits::{Backend, Circuit, Machine, bits};
use jurat_mpc::garble::{Joint, Output, TableChunk};
use jurat_primitives::Block;
use jurat_primitives::gates::table_len;
use jurat_testkit::{Group, Script, Site, Version};
use jurat_tls::{RecordKey, Secret};

use super::scene::*;
use super::trial::{ENGINES, Outcome, Trial};
use crate::Mode;
use crate::engine::prover_garbles::{Tags, program};
use crate::params::SessionParams;
use crate::schedule::clear::{ClearKeys, client_key};

const OPENED: &str = "the values opened from the key schedule";

#[test]
fn s1_the_ciphertext_is_that_of_the_committed_request() {
    for (version, mode, engine) in in_both_engines([Mode::Mpc]) {
        let site = bank(version);
        let outcome = ask(&site, version, mode)
            .engine(engine)
            .cheat("prover's plaintext", |text: &mut Secret| replace(text, "77777777", "88888888"))
            .shameless()
            .run();
        assert!(String::from_utf8_lossy(&site.requests()[0]).contains("88888888"));
        outcome.assert_prover_failed("the request's ciphertext");
    }
}

#[test]
fn s1_a_masked_output_has_the_committed_mask() {
    // TLS 1.2 masks nothing in `mpc`.
    for (version, mode, engine) in
        in_both_engines(GARBLED).filter(|it| (it.0, it.1) != (Version::Tls12, Mode::Mpc))
    {
        ask(&bank(version), version, mode)
            .engine(engine)
            .cheat("prover's masks", |masks: &mut Vec<Block>| masks[5] ^= Block::ONE)
            .shameless()
            .run()
            .assert_prover_failed(OPENED);
    }
}

/// The prover gets other bits than the tag out of the verifier, and still sends the site the tag.
#[test]
fn s1_the_tags_that_the_verifier_returned_are_proven() {
    for (version, mode) in in_both_versions([Mode::Mpc]) {
        ask_garbling(&bank(version), version, mode)
            .direct()
            .prover_tampers(nth("Decoding", 1, |bytes| *bytes.last_mut().unwrap() ^= 1))
            .verifier_edits(|Tags(tags): &mut Tags| *tags.last_mut().unwrap() ^= 1)
            .run()
            .assert_prover_failed("the request's tags");
    }
}

/// Runs a prover that takes the site's key from the client's slot, and checks that it got it.
fn assert_theft_is_refused(trial: Trial, version: Version) {
    let ((loot, seen_loot), (key, seen_key)) = (shared::<Vec<u8>>(), shared::<Vec<u8>>());
    let outcome = trial
        .cheat("prover's client secret", move |secret: &mut Secret| {
            *loot.borrow_mut() = client_key(profile(version), secret).unwrap().key().to_vec();
        })
        .cheat("prover's keys", move |keys: &mut ClearKeys| {
            *key.borrow_mut() = keys.site.key().to_vec();
        })
        .shameless()
        .run();
    assert_eq!(seen_loot, seen_key);
    outcome.assert_prover_failed(OPENED);
}

/// Without the client's key there is no request, so the site here answers unasked.
#[test]
fn s1_split_the_sites_secret_in_the_clients_slot_is_refused_in_tls13() {
    let eager = Script::new().write(json(POOR)).close_notify().pause(Duration::from_secs(2));
    let site = scripted(Version::Tls13, eager);
    let trial = ask_garbling(&site, Version::Tls13, Mode::Split).cheat_in(
        "LiveGarbler",
        "client's traffic label",
        |label: &mut &'static str| *label = "s ap traffic",
    );
    assert_theft_is_refused(trial, Version::Tls13);
}

fn swap_sides<W>(key_block: &mut [W]) {
    let (keys, ivs) = key_block.split_at_mut(256);
    keys.rotate_left(128);
    ivs.rotate_left(32);
}

/// The garbled circuit is another one, with the sides swapped. The prover is even given the
/// client's key, which it needs to finish the handshake.
#[test]
fn s1_split_the_sites_secret_in_the_clients_slot_is_refused_in_tls12() {
    let (site, (labels, known)) = (bank(Version::Tls12), shared::<Vec<Vec<Block>>>());
    let mut trial = ask_garbling(&site, Version::Tls12, Mode::Split);
    for machine in ["Garbler", "Evaluator"] {
        let labels = labels.clone();
        trial = trial.cheat_in(machine, "key block", move |block: &mut Vec<Block>| {
            labels.borrow_mut().push(block.clone());
            swap_sides(block);
        });
    }
    let trial = trial.cheat("prover's client key", move |key: &mut RecordKey| {
        let known = known.borrow();
        let bits: Vec<bool> = known[0].iter().zip(&known[1]).map(|(a, b)| a != b).collect();
        let block = bits::to_bytes(&bits);
        *key = RecordKey::new(jurat_tls::Version::Tls12, &block[..16], &block[32..36]).unwrap();
    });
    assert_theft_is_refused(trial, Version::Tls12);
}

/// Nothing is garbled in `proxy`, so the other circuit is the one that the prover proves.
#[test]
fn s5_proxy_the_sites_secret_in_the_clients_slot_is_refused() {
    ask(&bank(Version::Tls13), Version::Tls13, Mode::Proxy)
        .cheat_in("Proving", "client's traffic label", |label: &mut &'static str| {
            *label = "s ap traffic";
        })
        .shameless()
        .run()
        .assert_prover_failed("the gates of the proof");
    ask(&bank(Version::Tls12), Version::Tls12, Mode::Proxy)
        .cheat_in("Proving", "key block", |block: &mut Vec<Block>| swap_sides(block))
        .shameless()
        .run()
        .assert_prover_failed("the tags of the site's records");
}

/// A wire, as the offset in the tables of the last gate that feeds it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct LastGate(usize);

impl BitXor for LastGate {
    type Output = Self;
    fn bitxor(self, other: Self) -> Self {
        self.max(other)
    }
}

#[derive(Default)]
struct GateFinder {
    offset: usize,
    openings: Vec<LastGate>,
}

impl Backend for GateFinder {
    type Wire = LastGate;

    fn one(&self) -> LastGate {
        LastGate(0)
    }

    fn and_many(&mut self, _: &[LastGate], _: &[LastGate], out: &mut [LastGate]) {
        out.iter_mut().zip(0..).for_each(|(wire, i)| *wire = LastGate(self.offset + 24 * i));
        self.offset += table_len(out.len());
    }
}

type Outcomes<T> = Result<T, jurat_channel::Error>;

impl Machine for GateFinder {
    type Wire = LastGate;
    type Error = jurat_channel::Error;

    fn one(&self) -> LastGate {
        LastGate(0)
    }

    async fn run(&mut self, circuit: &Circuit, inputs: &[LastGate]) -> Outcomes<Vec<LastGate>> {
        Ok(circuit.run(self, inputs))
    }
}

impl Joint for GateFinder {
    async fn public(&mut self, bits: &[bool]) -> Outcomes<Vec<LastGate>> {
        Ok(vec![LastGate(0); bits.len()])
    }

    async fn open<const N: usize>(
        &mut self,
        outputs: [Output<'_, LastGate>; N],
    ) -> Outcomes<[Vec<u8>; N]> {
        Ok(outputs.map(|(Output::ToBoth(wires) | Output::ToProver(wires))| {
            self.openings.extend(wires.iter().max());
            vec![0; wires.len() / 8]
        }))
    }
}

/// Spoils the table of a gate that feeds only outputs: those of the first opening, or the
/// keystream. No colour changes, so the decoded value stays right, and the label that the verifier
/// gets depends on the gate's secret inputs. For one pair of them in four the table is not read.
fn flawed_table(version: Version, mode: Mode, in_keystream: bool) -> Outcome {
    let site = bank(version);
    let attempts = (0..24).map(|_| {
        let trial = ask_garbling(&site, version, mode);
        let capacity =
            jurat_content::encode_requests(&trial.job.plan.requests).unwrap().bytes.len();
        let setup = SessionParams::new(Some(profile(version)), mode, capacity);
        let (mut finder, share) = (GateFinder::default(), [LastGate(0); 255]);
        let program = block_on(program(&setup, &mut finder, [&share, &share], &setup.blank()));
        let LastGate(gate) = match program.unwrap().keystream.filter(|_| in_keystream) {
            Some(keystream) => {
                keystream.bits(&setup.record_sizes(capacity)).into_iter().max().unwrap()
            }
            None => finder.openings[0],
        };
        let mut start = 0;
        let spoil = move |TableChunk { tables, .. }: &mut TableChunk| {
            if (start..start + tables.len()).contains(&gate) {
                (0..3).for_each(|word| tables[gate - start + 8 * word + 3] ^= 1 << word);
            }
            start += tables.len();
        };
        trial.prover_edits(spoil).run()
    });
    attempts.into_iter().find(|outcome| outcome.prover.is_err()).expect("a flaw that is noticed")
}

#[test]
fn s2_no_hash_is_returned_of_a_label_that_the_prover_did_not_name() {
    for (version, mode) in in_both_versions(GARBLED) {
        let outcome = flawed_table(version, mode, false);
        assert_eq!(count(&outcome.verifier_sent, "OpenedValue"), 0);
        outcome.assert_prover_failed("the labels of a garbled output");
    }
}

#[test]
fn s2_the_hash_of_the_ciphertexts_labels_stays_closed_unless_the_prover_names_it() {
    for (version, mode) in in_both_versions([Mode::Mpc]) {
        let outcome = flawed_table(version, mode, true);
        assert_eq!(count(&outcome.prover_sent, "ExpectedLabels"), 1);
        assert_eq!(count(&outcome.verifier_sent, "LabelSalt"), 0);
        outcome.assert_prover_failed("the labels of a garbled output");
    }
}

/// The verifier holds a label for every power of the hash key, and flips a bit of the request.
#[test]
fn s6_the_verifier_gets_no_tag_for_another_ciphertext() {
    for (version, mode) in in_both_versions([Mode::Mpc]) {
        let site = bank(version);
        let outcome = ask_garbling(&site, version, mode)
            .cheat("verifier's ciphertext", |ciphertext: &mut Vec<u8>| ciphertext[27] ^= 1)
            .run();
        site.wait_until_idle();
        assert_eq!(site.application_bytes(), 0);
        // One for the ciphertext, and one for its tags.
        assert_eq!(count(&outcome.prover_sent, "Decoding"), 2);
        assert!(outcome.prover_error().fault == crate::Fault::Site);
    }
}

#[test]
fn s6_a_retry_repeats_nothing_that_was_prepared() {
    for (mode, engine) in GARBLED.into_iter().flat_map(|mode| ENGINES.map(|it| (mode, it))) {
        // The profile is stale, so the first session ends at the site's hello.
        let builder = Site::builder().versions(&[Version::Tls13]).groups(&[Group::P256]);
        let site = builder.script(Script::reply(json(POOR))).start();
        let outcome = ask(&site, Version::Tls13, mode).engine(engine).run();
        assert_eq!((outcome.values(), outcome.verifier.len()), (vec!["1000".to_string()], 2));
        for sent in [&outcome.prover_sent, &outcome.verifier_sent] {
            let mut starts = std::collections::HashSet::new();
            for (name, bytes) in sent.iter().filter(|(name, _)| *name != "FromSite") {
                assert!(bytes.get(..32).is_none_or(|start| starts.insert(start)), "{name}");
            }
        }
    }
}
