use futures::executor::block_on;
use futures::future::{pending, try_join};
use serde::{Deserialize, Serialize};

use super::testing::{pair, tampered_pair};
use super::{Channel, Pipe, frame};
use crate::Error;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Bulk(#[serde(with = "serde_bytes")] Vec<u8>);
crate::message!(Bulk, 4 << 20);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Ping(u8);
crate::message!(Ping, 1);

#[test]
fn a_stalled_lane_does_not_hold_up_another() {
    let bulk = Bulk((0..3_000_000).map(|i| i as u8).collect());
    let (sender, receiver) = pair(
        async |lane| {
            let mut side = lane.fork(1);
            try_join(side.send(&bulk), lane.send(&Ping(7))).await
        },
        async |lane| Ok((lane.recv::<Ping>().await?, lane.fork(1).recv::<Bulk>().await?)),
    );
    sender.unwrap();
    assert!(receiver.unwrap() == (Ping(7), bulk));
}

#[test]
fn round_trips_follow_the_longest_chain() {
    let (left, _) = pair(
        async |lane| {
            for _ in 0..3 {
                lane.send(&Ping(0)).await?;
                lane.send(&Ping(1)).await?;
                lane.recv::<Ping>().await?;
            }
            Ok(lane.round_trips())
        },
        async |lane| {
            for _ in 0..3 {
                lane.recv::<Ping>().await?;
                lane.recv::<Ping>().await?;
                lane.send(&Ping(2)).await?;
            }
            Ok(())
        },
    );
    assert_eq!(left, Ok(3));
}

#[test]
fn wrong_long_and_padded_messages_are_refused() {
    let (_, wrong) =
        pair(async |lane| lane.send(&Ping(0)).await, async |lane| lane.recv::<Bulk>().await);
    assert_eq!(wrong, Err(Error::Malformed("Bulk")));

    let send = async |lane: &mut crate::Lane| lane.send(&Bulk(vec![0; 5 << 20])).await;
    let (_, long) = pair(send, async |lane| lane.recv::<Bulk>().await);
    assert_eq!(long, Err(Error::Malformed("Bulk")));

    let (_, padded) = tampered_pair(
        Some(Box::new(|_, bytes| bytes.push(0))),
        async |lane| lane.send(&Bulk(vec![1])).await,
        None,
        async |lane| lane.recv::<Bulk>().await,
    );
    assert_eq!(padded, Err(Error::Malformed("Bulk")));
}

fn outcome_of(frames: Vec<Vec<u8>>) -> Error {
    let (mut peer, pipe) = Pipe::pair(frames.len());
    for frame in frames {
        peer.tx.try_send(frame).unwrap();
    }
    drop(peer);
    block_on(Channel::new(pipe).0.run(pending::<Result<(), Error>>())).unwrap_err()
}

#[test]
fn bad_frames_end_a_protocol_that_waits_for_something_else() {
    assert_eq!(outcome_of(vec![]), Error::Closed);
    assert_eq!(outcome_of(vec![frame::abort(b"why")]), Error::Aborted(b"why".into()));
    for garbage in [vec![], vec![9; 20], vec![1, 200, 0, 0, 0, 0], vec![1; super::MAX_FRAME + 1]] {
        assert_eq!(outcome_of(vec![garbage]), Error::Malformed("frame"));
    }
    assert_eq!(outcome_of(vec![frame::credit(0, 1)]), Error::Malformed("credit"));
    let flood = vec![frame::data(0, true, 0, 0, &[]); 9000];
    assert_eq!(outcome_of(flood), Error::Malformed("data beyond its credit"));
}

#[test]
fn a_wide_lane_takes_more_without_credit_but_only_if_its_receiver_widened_it() {
    let outcome = |megabytes: usize, receiver_widens: bool| {
        let (_, received) = pair(
            async |lane| {
                let mut side = lane.fork(1);
                side.widen();
                side.send(&Bulk(vec![0; megabytes << 20])).await?;
                lane.send(&Ping(7)).await
            },
            async |lane| {
                if receiver_widens {
                    lane.fork(1).widen();
                }
                lane.recv::<Ping>().await
            },
        );
        received
    };
    assert_eq!(outcome(3, true), Ok(Ping(7)));
    assert_eq!(outcome(3, false), Err(Error::Malformed("data beyond its credit")));
}
