//! The key schedule and the first record against RFC 8448, section 3, on every backend.

use futures::executor::block_on;
use jurat_channel::testing::pair;
use jurat_channel::{Error, Lane};
use jurat_circuits::{Circuit, Hash, Machine, Proof, bits, hmac};
use jurat_mpc::garble::{
    Evaluator, Garbler, GateCounter, Joint, LiveGarbler, NoWire, Output, Replay, Tables,
};
use jurat_mpc::zk::{self, Reveal, System};
use jurat_primitives::{Block, Prg};
use jurat_testkit::rfc8448::*;
use jurat_tls::{Cipher, Group, Version};

use super::scene::GARBLED;
use crate::records::{Keystream, RecordSizes};
use crate::schedule::{self, KnownTranscript, PublicInputs, Seeds};
use crate::statement::generators;
use crate::{Mode, Profile};

const SESSION: [u8; 32] = [9; 32];
/// Enough for `split`. They are all zero, so that masked values can be compared too.
const MASKS: [Block; 512] = [Block::ZERO; 512];

fn transcript() -> KnownTranscript {
    let (profile, hello_hash) =
        (Profile::tls13(Cipher::Aes128, Group::X25519), HELLO_HASH.to_vec());
    let inputs = PublicInputs { profile, hidden: false, seeds: Seeds::Tls13 { hello_hash } };
    KnownTranscript { inputs, flight_hash: HANDSHAKE_HASH.to_vec() }
}

/// The secret plus 5, and the modulus less 5: their sum needs reducing.
fn shares() -> [Vec<bool>; 2] {
    let (mut prover, mut verifier) = (SHARED_SECRET, [0xff; 32]);
    (prover[0], verifier[0]) = (prover[0] + 5, 0xed - 5);
    [prover, verifier].map(|share| bits::from_bytes(&share)[..255].to_vec())
}

/// The whole schedule. Then it opens both keys, and the keystream and tag of the client's record.
async fn run<M: Joint>(m: &mut M, mode: Mode, prover: &[M::Wire], verifier: &[M::Wire]) {
    let secret = schedule::shared_secret(m, Group::X25519, [prover, verifier]).await.unwrap();
    let (derived, ()) = schedule::derive(m, mode, &secret, &transcript()).await.unwrap();
    let keys = derived.complete(m, &[]).await.unwrap();
    let wires = [&keys.client.key, &keys.client.iv, &keys.site.key, &keys.site.iv];
    m.open(wires.map(|wires| Output::ToBoth(wires))).await.unwrap();

    let plan = RecordSizes::new(Version::Tls13, 50, 50);
    let keystream = Keystream::new(m, &keys.client, &plan).await.unwrap();
    let (stream, tag) = (keystream.bits(&plan), keystream.into_tags(&plan, &CLIENT_RECORD[5..56]));
    m.open([Output::ToBoth(&stream), Output::ToBoth(&tag)]).await.unwrap();
}

/// All that [`run`] opens, in order.
fn expected(mode: Mode) -> Vec<Vec<u8>> {
    let pad = |key: [u8; 32]| {
        bits::to_bytes(&hmac::pad_states(Hash::Sha256, 32).evaluate(&bits::from_bytes(&key))[..256])
    };
    let in_split = |secret: [u8; 32]| (mode == Mode::Split).then(|| secret.to_vec());
    let plaintext = (0..50).chain([23]).chain([0; 16]);
    let openings = [
        Some(pad(HANDSHAKE_SECRET)),
        Some([&CLIENT_HANDSHAKE_SECRET[..], &SITE_HANDSHAKE_SECRET, &pad(DERIVED_SECRET)].concat()),
        Some(pad(MASTER_SECRET)),
        in_split(CLIENT_APPLICATION_SECRET),
        Some(pad(CLIENT_APPLICATION_SECRET)),
        Some(pad(SITE_APPLICATION_SECRET)),
        Some(CLIENT_HANDSHAKE_SECRET.to_vec()),
        Some([&CLIENT_KEY[..], &CLIENT_IV, &SITE_KEY, &SITE_IV].concat()),
        Some(CLIENT_RECORD[5..].iter().zip(plaintext).map(|(a, b)| a ^ b).collect()),
    ];
    openings.into_iter().flatten().collect()
}

/// Runs on plain bits, and keeps what is opened.
#[derive(Default)]
struct Plain(Vec<Vec<u8>>);

impl Machine for Plain {
    type Wire = bool;
    type Error = Error;

    fn one(&self) -> bool {
        true
    }

    async fn run(&mut self, circuit: &Circuit, inputs: &[bool]) -> Result<Vec<bool>, Error> {
        Ok(circuit.evaluate(inputs))
    }
}

impl Joint for Plain {
    async fn public(&mut self, bits: &[bool]) -> Result<Vec<bool>, Error> {
        Ok(bits.to_vec())
    }

    async fn open<const N: usize>(
        &mut self,
        outputs: [Output<'_, bool>; N],
    ) -> Result<[Vec<u8>; N], Error> {
        let values =
            outputs.map(|(Output::ToBoth(wires) | Output::ToProver(wires))| bits::to_bytes(wires));
        self.0.push(values.concat());
        Ok(values)
    }
}

#[test]
fn plain_bits_match_rfc_8448() {
    for mode in GARBLED {
        let (mut plain, [prover, verifier]) = (Plain::default(), shares());
        block_on(run(&mut plain, mode, &prover, &verifier));
        assert_eq!(plain.0, expected(mode));
    }
}

#[test]
fn the_garbled_run_matches_rfc_8448() {
    for mode in GARBLED {
        let (nothing, mut counts) = ([NoWire; 255], GateCounter::default());
        block_on(run(&mut counts, mode, &nothing, &nothing));
        let prover = async |lane: &mut Lane| {
            let mut garbler = Garbler::new(lane, &mut Prg::new([1; 32]));
            let wires = garbler.input(510);
            run(&mut garbler, mode, &wires[..255], &wires[255..]).await;
            let mut garbled = garbler.finish().await?;
            let mut garbler = LiveGarbler::new(lane, &mut garbled, &MASKS);
            garbler.input(&wires, &shares().concat()).await?;
            run(&mut garbler, mode, &nothing, &nothing).await;
            Ok(garbler.into_opened())
        };
        let verifier = async |lane: &mut Lane| {
            let tables = Tables::receive(lane, &counts).await?;
            let mut evaluator = Evaluator::new(lane, tables);
            let labels = evaluator.input(510).await?;
            run(&mut evaluator, mode, &labels[..255], &labels[255..]).await;
            Ok(evaluator.into_opened())
        };
        assert_eq!(pair(prover, verifier), (Ok(expected(mode)), Ok(expected(mode))));
    }
}

async fn replay(zk: &mut impl Reveal, mode: Mode, witness: Option<&[bool]>, opened: &[Vec<u8>]) {
    let wires = Proof::witness(zk, 510, witness).await.unwrap();
    let mut replay = Replay::new(zk, opened, &MASKS);
    run(&mut replay, mode, &wires[..255], &wires[255..]).await;
    replay.finish();
}

/// The verifier's verdict on a proof that the schedule opens these values.
fn verdict(mode: Mode, opened: &[Vec<u8>]) -> Result<(), Error> {
    let prover = async |lane: &mut Lane| {
        let prg = &mut Prg::new([1; 32]);
        let mut prover =
            zk::Prover::setup(System::QuickSilver, lane, &SESSION, prg, 450_000).await?;
        prover.go_on_regardless();
        let statement = async |zk: &mut zk::Proving<'_>| {
            replay(zk, mode, Some(&shares().concat()), opened).await;
            Ok(vec![])
        };
        prover.prove(lane, [0; 32], generators(), prg, statement).await
    };
    let verifier = async |lane: &mut Lane| {
        let prg = &mut Prg::new([2; 32]);
        let mut verifier =
            zk::Verifier::setup(System::QuickSilver, lane, &SESSION, prg, 450_000).await?;
        let statement = async |zk: &mut zk::Verifying<'_>| {
            replay(zk, mode, None, opened).await;
            Ok(vec![])
        };
        verifier.verify(lane, [0; 32], generators(), prg, statement).await.map(drop)
    };
    pair(prover, verifier).1
}

#[test]
fn the_proof_matches_rfc_8448() {
    for mode in GARBLED {
        let mut opened = expected(mode);
        assert_eq!(verdict(mode, &opened), Ok(()));
        opened.last_mut().unwrap()[0] ^= 1;
        let refused = Error::Cheating("the values opened from the key schedule");
        assert_eq!(verdict(mode, &opened), Err(refused));
    }
}
