//! A statement, run between two parties of which either may lie.

mod both;
mod conversion;
mod garbled;
mod quicksilver;

use std::cell::RefCell;
use std::rc::Rc;

use curve25519_dalek::constants::RISTRETTO_BASEPOINT_POINT;
use curve25519_dalek::{RistrettoPoint, Scalar};
use jurat_channel::testing::{Tamper, edit, pair, tampered_pair};
use jurat_channel::{Error, Lane};
use jurat_circuits::bits::from_bytes;
use jurat_circuits::{Builder, Circuit, Proof, sbox};
use jurat_primitives::{Block, Prg};

use super::{Generators, Limb, Prover, Reveal, System, Verifier};

const SESSION: [u8; 32] = [7; 32];
const NONCE: [u8; 32] = [3; 32];
const SYSTEMS: [System; 2] = [System::QuickSilver, System::Garbled];

type Limbs = Result<Vec<Vec<Block>>, Error>;

trait Statement {
    /// `hidden` holds what the prover committed to ahead of the proof.
    async fn run(&self, zk: &mut impl Reveal, hidden: &[Block], proving: bool) -> Limbs;
}

struct Trial {
    system: System,
    hidden: Vec<u8>,
    regardless: bool,
    by_prover: Option<Tamper>,
    by_verifier: Option<Tamper>,
}

struct Outcome {
    prover: Result<Vec<Limb>, Error>,
    verifier: Result<Vec<RistrettoPoint>, Error>,
    /// The name and length of each message from the prover.
    sent: Vec<(&'static str, usize)>,
    /// The verifier's, if it accepted.
    round_trips: u32,
}

impl Trial {
    fn new(system: System, hidden: &[u8]) -> Self {
        Self {
            system,
            hidden: hidden.to_vec(),
            regardless: false,
            by_prover: None,
            by_verifier: None,
        }
    }

    fn run(self, statement: &impl Statement) -> Outcome {
        let Self { system, hidden, regardless, mut by_prover, by_verifier } = self;
        let (hidden, sent, mut round_trips) =
            (from_bytes(&hidden), Rc::new(RefCell::new(vec![])), 0);
        let log = sent.clone();
        let watch: Tamper = Box::new(move |name, bytes| {
            by_prover.iter_mut().for_each(|tamper| tamper(name, bytes));
            log.borrow_mut().push((name, bytes.len()));
        });
        let prove = async |lane: &mut Lane| {
            let prg = &mut Prg::new([1; 32]);
            let mut prover = Prover::setup(system, lane, &SESSION, prg, 1).await?;
            if regardless {
                prover.go_on_regardless();
            }
            let wires = prover.on(lane).witness(hidden.len(), Some(&hidden)).await?;
            prover.on(lane).flush().await?;
            prover
                .prove(lane, NONCE, generators(), prg, async |zk| {
                    statement.run(zk, &wires, true).await
                })
                .await
        };
        let verify = async |lane: &mut Lane| {
            let prg = &mut Prg::new([2; 32]);
            let mut verifier = Verifier::setup(system, lane, &SESSION, prg, 1).await?;
            let wires = verifier.on(lane).witness(hidden.len(), None).await?;
            verifier.on(lane).flush()?;
            let (_, points) = verifier
                .verify(lane, NONCE, generators(), prg, async |zk| {
                    statement.run(zk, &wires, false).await
                })
                .await?;
            round_trips = lane.round_trips();
            Ok(points)
        };
        let (prover, verifier) = tampered_pair(Some(watch), prove, by_verifier, verify);
        Outcome { prover, verifier, sent: sent.take(), round_trips }
    }
}

impl Outcome {
    fn prover_sent(&self, message: &str) -> bool {
        self.sent.iter().any(|(name, _)| *name == message)
    }

    /// Both parties ended well, with commitments that open to `values`.
    fn assert_commits_to(self, values: &[u32]) {
        let (points, limbs) = (self.verifier.unwrap(), self.prover.unwrap());
        assert_eq!((points.len(), limbs.len()), (values.len(), values.len()));
        for ((&value, limb), point) in values.iter().zip(&limbs).zip(points) {
            let (value, blinding) =
                (Scalar::from(value), Scalar::from_bytes_mod_order(limb.blinding));
            assert_eq!((limb.value, limb.point), (value.to_bytes(), point));
            assert_eq!(point, value * generators().value + blinding * generators().blinding);
        }
    }
}

fn generators() -> Generators {
    Generators {
        value: RISTRETTO_BASEPOINT_POINT,
        blinding: RistrettoPoint::from_uniform_bytes(&[9; 64]),
    }
}

fn adder() -> Circuit {
    let mut b = Builder::new();
    let (left, right) = (b.inputs(8), b.inputs(8));
    let sum = b.add(&left, &right);
    b.finish(&sum)
}

/// Every byte value goes through the S-box and an adder, `rounds` times over.
struct Churn {
    rounds: usize,
    required: Option<Vec<u8>>,
}

impl Churn {
    fn with_true_result(rounds: usize) -> Self {
        let mut bytes: Vec<u8> = (0..=255).collect();
        for _ in 0..rounds {
            sbox::apply(&mut bytes);
            let sums: Vec<u8> = bytes.chunks(2).map(|pair| pair[0].wrapping_add(pair[1])).collect();
            bytes[..128].copy_from_slice(&sums);
        }
        Self { rounds, required: Some(bytes) }
    }
}

impl Statement for Churn {
    async fn run(&self, zk: &mut impl Reveal, _: &[Block], proving: bool) -> Limbs {
        let witness = from_bytes(&(0..=255).collect::<Vec<u8>>());
        let mut wires = zk.witness(2048, proving.then_some(&witness[..])).await?;
        for _ in 0..self.rounds {
            zk.sub_bytes(wires.as_chunks_mut().0).await?;
            let sums = zk.run(&adder(), &wires).await?;
            wires[..1024].copy_from_slice(&sums);
        }
        self.required.iter().for_each(|bytes| zk.require_bytes("the result", &wires, bytes));
        Ok(Vec::new())
    }
}

/// Commits to the first of two hidden bytes, and to their sum.
struct Sum;

impl Statement for Sum {
    async fn run(&self, zk: &mut impl Reveal, hidden: &[Block], _: bool) -> Limbs {
        Ok(vec![hidden[..8].to_vec(), zk.run(&adder(), hidden).await?])
    }
}
