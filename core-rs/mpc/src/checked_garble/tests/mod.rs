//! A program, run from preparation to proof between two parties of which either may lie.

mod cheating;
mod programs;

use std::cell::RefCell;
use std::rc::Rc;

use curve25519_dalek::constants::RISTRETTO_BASEPOINT_POINT;
use jurat_channel::testing::{Tamper, tampered_pair};
use jurat_channel::{Error, Lane};
use jurat_circuits::{Hash, Proof};
use jurat_primitives::{Block, Prg};
use programs::{Hmacs, Noting, Small, counts, in_the_clear};

use super::{Checks, Cost, Evaluator, Garbling, LiveGarbler, Program};
use crate::garble::{Joint, Output, Replay, Tables};
use crate::shared::{ProverKeys, VerifierBits, output};
use crate::zk::{self, Generators, Reveal, System};

const SESSION: [u8; 32] = [5; 32];
const NONCE: [u8; 32] = [6; 32];
const GENERATORS: Generators =
    Generators { value: RISTRETTO_BASEPOINT_POINT, blinding: RISTRETTO_BASEPOINT_POINT };

type Sent = Vec<(&'static str, Vec<u8>)>;

#[derive(Default)]
struct Trial {
    by_prover: Option<Tamper>,
    by_verifier: Option<Tamper>,
    /// Changes what the verifier will commit to, and so all that it derives from that.
    spoil: Option<fn(&mut Garbling)>,
}

struct Outcome {
    /// What each opening gave the program, and then the shared bits, once opened.
    prover: Result<Vec<Vec<u8>>, Error>,
    verifier: Result<Vec<Vec<u8>>, Error>,
    from_prover: Sent,
    from_verifier: Sent,
    /// From the prover's commitments to the end of the last stage.
    round_trips: u32,
}

fn shares(bits: usize) -> [Vec<bool>; 2] {
    let mut prg = Prg::new([9; 32]);
    [(); 2].map(|()| (0..bits).map(|_| prg.block().lsb()).collect())
}

fn watched(mut tamper: Option<Tamper>) -> (Option<Tamper>, Rc<RefCell<Sent>>) {
    let sent = Rc::new(RefCell::new(Vec::new()));
    let log = sent.clone();
    let watch: Tamper = Box::new(move |name, bytes| {
        tamper.iter_mut().for_each(|tamper| tamper(name, bytes));
        log.borrow_mut().push((name, bytes.clone()));
    });
    (Some(watch), sent)
}

/// Proves every recorded value, of which the last is the shared bits'.
async fn replay(
    zk: &mut impl Reveal,
    program: &impl Program<Error = Error>,
    [share, masks]: [&[Block]; 2],
    recorded: &[Vec<u8>],
) -> Result<Vec<Vec<Block>>, Error> {
    let mut replay = Replay::new(zk, recorded, masks);
    let public = replay.public(&shares(share.len())[1]).await?;
    let last = program.run(&mut replay, share, &public).await?;
    replay.open([Output::ToBoth(&last)]).await?;
    replay.finish();
    Ok(Vec::new())
}

impl Trial {
    fn run(self, program: &impl Program<Error = Error>) -> Outcome {
        let (counts, bits) = (counts(program), program.share_bits());
        let ([own, other], count) = (shares(bits), Cost::of(&counts, bits).correlations);
        let prover = async |lane: &mut Lane| {
            let prg = &mut Prg::new([1; 32]);
            let mut proof = zk::Prover::setup(System::QuickSilver, lane, &SESSION, prg, 1).await?;
            proof.go_on_regardless();
            let tables = Tables::receive(lane, &counts).await?;
            let mut supply = ProverKeys::setup(lane, &SESSION, prg, count).await?;
            let keys = supply.random(lane, count).await?;
            let checks = Checks::receive(lane, supply.delta(), keys, prg, program).await?;

            let mut zk = proof.on(lane);
            let share = zk.witness(bits, Some(&own)).await?;
            let masks = zk.random(counts.mask_bits).await?;
            zk.flush().await?;
            let (mut evaluator, inputs) =
                Evaluator::start(lane, &SESSION, tables, checks, &share, &masks).await?;
            let mut noting = Noting(&mut evaluator, Vec::new());
            let last = program.run(&mut noting, &inputs.prover, &inputs.verifier).await?;
            let values = noting.1;
            let mut end = evaluator.finish(&last)?;
            let zeros = vec![0; last.len() / 8];
            let last = output::as_prover(lane, &supply.delta(), &end.shared, &zeros).await?;
            end.opened.push(last.clone());

            let statement = async |zk: &mut zk::Proving<'_>| {
                replay(zk, program, [&share, &masks], &end.opened).await
            };
            proof.prove(lane, NONCE, GENERATORS, prg, statement).await?;
            Ok([values, vec![last]].concat())
        };
        let mut round_trips = 0;
        let verifier = async |lane: &mut Lane| {
            let prg = &mut Prg::new([2; 32]);
            let mut proof =
                zk::Verifier::setup(System::QuickSilver, lane, &SESSION, prg, 1).await?;
            let mut garbling = Garbling::send(lane, prg, program).await?;
            self.spoil.inspect(|spoil| spoil(&mut garbling));
            let mut supply = VerifierBits::setup(lane, &SESSION, prg, count).await?;
            let macs = supply.random(lane, count).await?;
            let committed = garbling.commit(lane, macs, program).await?;

            let mut zk = proof.on(lane);
            let (share, masks) =
                (zk.witness(bits, None).await?, zk.random(counts.mask_bits).await?);
            zk.flush()?;
            let before = lane.round_trips();
            let (mut garbler, inputs) =
                LiveGarbler::start(lane, &SESSION, committed, &mut proof, &share, &masks, &other)
                    .await?;
            program.run(&mut garbler, &inputs.prover, &inputs.verifier).await?;
            let mut end = garbler.finish();
            round_trips = 1 + lane.round_trips() - before;
            end.opened.push(output::as_verifier(lane, &end.shared).await?);

            let statement = async |zk: &mut zk::Verifying<'_>| {
                replay(zk, program, [&share, &masks], &end.opened).await
            };
            proof.verify(lane, NONCE, GENERATORS, prg, statement).await?;
            Ok(end.opened)
        };
        let (by_prover, from_prover) = watched(self.by_prover);
        let (by_verifier, from_verifier) = watched(self.by_verifier);
        let (prover, verifier) = tampered_pair(by_prover, prover, by_verifier, verifier);
        let (from_prover, from_verifier) = (from_prover.take(), from_verifier.take());
        Outcome { prover, verifier, from_prover, from_verifier, round_trips }
    }
}

fn named<'a>(sent: &'a Sent, names: &[&str]) -> Vec<&'a [u8]> {
    sent.iter().filter(|(name, _)| names.contains(name)).map(|(_, bytes)| &bytes[..]).collect()
}

#[test]
fn hmacs_match_plain_bits_and_are_proven_at_the_stated_cost() {
    for hash in [Hash::Sha256, Hash::Sha384] {
        let (program, outcome) = (Hmacs(hash), Trial::default().run(&Hmacs(hash)));
        let mut expected = in_the_clear(&program, &shares(256));
        assert_eq!(outcome.prover, Ok(expected.clone()));
        let recorded = outcome.verifier.unwrap();
        assert_ne!(recorded[1][..32], expected[1][..32], "the prover's own output is masked");
        expected[1][..32].copy_from_slice(&recorded[1][..32]);
        assert_eq!(recorded, expected);
        assert_eq!(outcome.round_trips, 4);

        let cost = Cost::of(&counts(&program), 256);
        let names = ["TableChunk", "GateRows", "ShareLabels", "InputLabels", "OpenedBits"];
        let down = named(&outcome.from_verifier, &names).concat().len();
        assert!(down.abs_diff(cost.down) < cost.down / 100, "{down} bytes, {cost:?}");
        let up = named(&outcome.from_prover, &["ProductNonce", "OutputShares"]).concat().len();
        assert!(up.abs_diff(cost.up) < 50, "{up} bytes, {cost:?}");
    }
}

#[test]
fn constants_pass_through_gates_openings_and_shared_bits() {
    let outcome = Trial::default().run(&Small);
    assert_eq!(outcome.prover, Ok(in_the_clear(&Small, &shares(64))));
    assert!(outcome.verifier.is_ok());
}
