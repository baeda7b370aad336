//! What the two systems must do alike.

use hex_literal::hex;
use jurat_circuits::aes::Aes;
use jurat_circuits::{Hash, hmac};

use super::*;

#[test]
fn a_true_statement_passes_across_batches_and_windows() {
    for system in SYSTEMS {
        Trial::new(system, &[]).run(&Churn::with_true_result(250)).assert_commits_to(&[]);
    }
}

/// FIPS 197's example of AES-128 under a hidden key, and RFC 4231's second of HMAC-SHA-256. Each
/// party notes what is revealed.
#[derive(Default)]
struct KnownAnswers(RefCell<[Vec<u8>; 2]>);

impl Statement for KnownAnswers {
    async fn run(&self, zk: &mut impl Reveal, key: &[Block], proving: bool) -> Limbs {
        let nonce = zk.constant_bytes(&hex!("00112233445566778899aabb"));
        let block = Aes::new(zk, key).await?.counter_blocks(zk, &nonce, &[0xccdd_eeff]).await?;
        let mut revealed = zk.reveal("the block", &block).await?;

        let text = from_bytes(b"what do ya want for nothing?");
        let text = zk.witness(text.len(), proving.then_some(&text[..])).await?;
        let mac = zk.run(&hmac::of_secret(Hash::Sha256, b"Jefe", 28), &text).await?;
        zk.require_bytes("the MAC", &mac[..128], &hex!("5bdcc146bf60754e6a042426089575c7"));
        revealed.extend(zk.reveal("the MAC", &mac[128..]).await?);
        self.0.borrow_mut()[usize::from(proving)] = revealed;
        Ok(vec![block[..16].to_vec(), mac[..8].to_vec(), key[8..16].to_vec()])
    }
}

#[test]
fn aes_and_sha256_give_their_published_values() {
    let expected = hex!("69c4e0d86a7b0430d8cdb78070b4c55a 5a003f089d2739839dec58b964ec3843");
    for system in SYSTEMS {
        let (statement, key) = (KnownAnswers::default(), hex!("000102030405060708090a0b0c0d0e0f"));
        Trial::new(system, &key).run(&statement).assert_commits_to(&[0xc469, 0x5b, 1]);
        assert_eq!(statement.0.take(), [expected, expected]);
    }
}

#[test]
fn a_false_statement_stops_the_prover_and_is_refused_by_name_if_it_goes_on() {
    let mut statement = Churn::with_true_result(1);
    statement.required.as_mut().unwrap()[100] ^= 4;
    for system in SYSTEMS {
        let honest = Trial::new(system, &[]).run(&statement);
        assert!(!honest.prover_sent("ProofEnd") && !honest.prover_sent("OutputDigest"));
        assert_eq!(honest.prover.err(), Some(Error::Unsatisfied("the result")));
        assert_eq!(honest.verifier, Err(Error::Closed));

        let dishonest = Trial { regardless: true, ..Trial::new(system, &[]) }.run(&statement);
        assert_eq!(dishonest.verifier, Err(Error::Cheating("the result")));
    }
}

struct RevealAll;

impl Statement for RevealAll {
    async fn run(&self, zk: &mut impl Reveal, hidden: &[Block], _: bool) -> Limbs {
        zk.reveal("the revealed bytes", hidden).await.map(|_| Vec::new())
    }
}

#[test]
fn a_false_revealed_bit_is_refused() {
    let mut batches = 0..;
    let lies = [
        edit(move |batch: &mut crate::zk::ProofBits| {
            batch.bits[0] ^= u8::from(batches.next() == Some(1))
        }),
        edit(|inputs: &mut crate::zk::ProofInputs| inputs.bits.bits[0] ^= 1),
    ];
    for (system, by_prover) in SYSTEMS.into_iter().zip(lies) {
        let outcome = Trial { by_prover, ..Trial::new(system, &[9]) }.run(&RevealAll);
        assert_eq!(outcome.verifier, Err(Error::Cheating("the revealed bytes")));
    }
}

#[test]
fn random_bits_are_authenticated_and_a_session_has_one_proof() {
    // Past the garbled system's first batch, both ahead of the statement and in it.
    const COUNT: usize = 10_000;
    for system in SYSTEMS {
        let (mut held, mut seen) = (Vec::new(), Vec::new());
        let prove = async |lane: &mut Lane| {
            let prg = &mut Prg::new([1; 32]);
            let mut prover = Prover::setup(system, lane, &SESSION, prg, 1).await?;
            let early = prover.on(lane).random(COUNT).await?;
            prover
                .prove(lane, NONCE, generators(), prg, async |zk| -> Limbs {
                    let wires = [early.clone(), zk.random(COUNT).await?].concat();
                    held = zk.reveal("the bits", &wires).await?;
                    Ok(Vec::new())
                })
                .await
        };
        let verify = async |lane: &mut Lane| {
            let prg = &mut Prg::new([2; 32]);
            let mut verifier = Verifier::setup(system, lane, &SESSION, prg, 1).await?;
            let early = verifier.on(lane).random(COUNT).await?;
            verifier
                .verify(lane, NONCE, generators(), prg, async |zk| -> Limbs {
                    let wires = [early, zk.random(COUNT).await?].concat();
                    seen = zk.reveal("the bits", &wires).await?;
                    Ok(Vec::new())
                })
                .await?;
            let nothing = async |_: &mut crate::zk::Verifying<'_>| -> Limbs { Ok(Vec::new()) };
            Ok(verifier.verify(lane, NONCE, generators(), prg, nothing).await.err())
        };
        assert_eq!(
            pair(prove, verify).1,
            Ok(Some(Error::Unsupported("a second proof in one session")))
        );
        assert_eq!(held, seen);
        let ones: u32 = seen.iter().map(|byte| byte.count_ones()).sum();
        assert!(ones.abs_diff(COUNT as u32) < 400, "{ones} bits are set");
    }
}
