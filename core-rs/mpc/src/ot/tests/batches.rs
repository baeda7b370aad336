use super::*;
use crate::ot::batches::{BATCH, MAX_BATCHES, OtBatch, SoftSpokenReceiver, SoftSpokenSender};
use crate::ot::softspoken::SeedTrees;

const TAKES: [usize; 5] = [0, 100, BATCH - 100, 1, 2 * BATCH];

async fn take_macs(lane: &mut Lane) -> Result<Vec<Block>, Error> {
    let (mut receiver, mut macs) =
        (SoftSpokenReceiver::setup(lane, &SESSION, &mut prg(2)).await?, vec![]);
    for count in TAKES {
        macs.extend(receiver.take(count)?);
        receiver.send(lane).await?;
    }
    Ok(macs)
}

async fn take_keys(lane: &mut Lane) -> Result<(Block, Vec<Block>), Error> {
    let (mut sender, mut keys) =
        (SoftSpokenSender::setup(lane, &SESSION, &mut prg(1)).await?, vec![]);
    for count in TAKES {
        while sender.available() < count {
            sender.receive(lane).await?;
        }
        keys.extend(sender.take(count)?);
    }
    assert_eq!(lane.round_trips(), 1);
    Ok((sender.delta(), keys))
}

fn refusal(by_receiver: Option<Tamper>) -> Option<Error> {
    tampered_pair(None, take_keys, by_receiver, take_macs).0.err()
}

#[test]
fn batches_are_correlated_under_one_delta_and_never_repeat() {
    let (keys, macs) = pair(take_keys, take_macs);
    let ((delta, keys), macs) = (keys.unwrap(), macs.unwrap());
    assert_correlated(delta, &keys, &macs);
    let distinct: HashSet<u128> = keys.iter().map(|key| key.to_u128()).collect();
    assert_eq!(distinct.len(), 3 * BATCH + 1);
}

#[test]
fn p7_every_batch_is_checked() {
    for spoiled in 0..4 {
        let mut batches = 0..;
        let spoil = edit(move |OtBatch(rows): &mut OtBatch| {
            rows.corrections[70] ^= ERROR.times_bit(batches.next() == Some(spoiled));
        });
        assert_eq!(refusal(spoil), Some(Error::Cheating("SoftSpoken consistency")));
    }
    let spoil = edit(|trees: &mut SeedTrees| trees.tag_sums[3][1] ^= ERROR);
    assert_eq!(refusal(spoil), Some(Error::Cheating("SoftSpoken trees")));
}

#[test]
fn batches_of_the_wrong_shape_or_number_are_refused() {
    let short = edit(|trees: &mut SeedTrees| trees.level_sums.truncate(1));
    assert_eq!(refusal(short), Some(Error::Malformed("SeedTrees")));
    let short = edit(|OtBatch(rows): &mut OtBatch| rows.corrections.truncate(1));
    assert_eq!(refusal(short), Some(Error::Malformed("OtBatch")));

    let (sender, receiver) = pair(
        async |lane| {
            let mut sender = SoftSpokenSender::setup(lane, &SESSION, &mut prg(1)).await?;
            for _ in 1..MAX_BATCHES {
                sender.receive(lane).await?;
            }
            Ok(sender.receive(lane).await)
        },
        async |lane| {
            let mut receiver = SoftSpokenReceiver::setup(lane, &SESSION, &mut prg(2)).await?;
            for _ in 0..MAX_BATCHES {
                receiver.take(BATCH)?;
                receiver.send(lane).await?;
            }
            let (seeds, _) =
                Seeds::full(&Domain::new(&SESSION, "test"), vec![[ERROR; 2]; 128].into());
            lane.send(&OtBatch(seeds.macs(0, BATCH).0)).await?;
            Ok(receiver.take(1).err())
        },
    );
    assert_eq!(sender, Ok(Err(Error::Malformed("OtBatch"))));
    assert!(matches!(receiver, Ok(Some(Error::Unsupported(_)))));
}
