use jurat_channel::testing::{pair, tampered_pair};
use jurat_channel::{Error, Lane, Message};
use jurat_primitives::{Block, Prg};

use super::{BitDifferences, OpenedBits, ProverKeys, VerifierBits};

const SESSION: [u8; 32] = [4; 32];

#[test]
fn bits_past_the_first_window_are_committed_and_opened_on_any_lane() {
    const COUNTS: [usize; 2] = [200_000, 300_000];
    let prover = async |lane: &mut Lane| {
        let lane = &mut lane.fork(3);
        let mut supply = ProverKeys::setup(lane, &SESSION, &mut Prg::new([1; 32]), 1).await?;
        supply.random(lane, COUNTS[0]).await?;
        Ok((supply.delta(), supply.random(lane, COUNTS[1]).await?))
    };
    let verifier = async |lane: &mut Lane| {
        let lane = &mut lane.fork(3);
        let mut supply = VerifierBits::setup(lane, &SESSION, &mut Prg::new([2; 32]), 1).await?;
        supply.random(lane, COUNTS[0]).await?;
        supply.random(lane, COUNTS[1]).await
    };
    let (prover, verifier) = pair(prover, verifier);
    let ((delta, mut keys), mut macs) = (prover.unwrap(), verifier.unwrap());

    let (keys, macs) = (&mut keys[COUNTS[1] - 11..], &mut macs[COUNTS[1] - 11..]);
    BitDifferences::commit(macs, |i| i % 3 == 0).apply(&delta, keys).unwrap();
    let is_mac = |(key, mac): (&Block, &Block)| *mac == *key ^ delta.block().times_bit(mac.lsb());
    assert!(keys.iter().zip(&*macs).all(is_mac));

    let opened = |error: u8| {
        let mut opened = OpenedBits::new(macs);
        opened.bits[1] ^= error;
        opened.check(&delta, keys)
    };
    assert_eq!(opened(0), Ok(vec![0b0100_1001, 0b010]));
    assert!(matches!(opened(0b100), Err(Error::Cheating(_))));
    assert_eq!(opened(0b1000), Err(Error::Malformed(OpenedBits::NAME)), "a bit of the padding");
}

/// The second count begins the next window, and the third needs its rows.
#[test]
fn a_window_that_is_begun_early_is_checked_before_it_is_used() {
    const COUNTS: [usize; 3] = [1_500_000, 2_000_000, 400_000];
    let run = |error: u8| {
        let (total, mut responses) = (COUNTS.iter().sum(), 0);
        let spoil = Box::new(move |name: &str, bytes: &mut Vec<u8>| {
            responses += usize::from(name == "FerretResponse");
            if name == "FerretResponse" && responses == 2 {
                bytes[0] ^= error;
            }
        });
        let prover = async |lane: &mut Lane| {
            let mut supply =
                ProverKeys::setup(lane, &SESSION, &mut Prg::new([1; 32]), total).await?;
            supply.random(lane, COUNTS[0]).await?;
            let before = lane.traffic().sent;
            let keys = supply.random(lane, COUNTS[1]).await?;
            assert!(lane.traffic().sent > before + 300_000, "the trees left early");
            Ok((supply.delta(), [keys, supply.random(lane, COUNTS[2]).await?]))
        };
        let verifier = async |lane: &mut Lane| {
            let mut supply =
                VerifierBits::setup(lane, &SESSION, &mut Prg::new([2; 32]), total).await?;
            supply.random(lane, COUNTS[0]).await?;
            Ok([supply.random(lane, COUNTS[1]).await?, supply.random(lane, COUNTS[2]).await?])
        };
        tampered_pair(Some(spoil), prover, None, verifier)
    };
    let (prover, verifier) = run(0);
    let (delta, keys) = prover.unwrap();
    let is_mac = |(key, mac): (&Block, &Block)| *mac == *key ^ delta.block().times_bit(mac.lsb());
    for (keys, macs) in keys.iter().zip(verifier.unwrap()) {
        assert!(keys.iter().zip(macs.iter()).all(is_mac));
    }
    assert_eq!(run(1).1.err(), Some(Error::Cheating("Ferret consistency")));
}
