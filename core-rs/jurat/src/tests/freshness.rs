//! A prover cannot make an old handshake or an old answer look new.

use std::io::Read;
use std::net::TcpListener;
use std::time::{Duration, SystemTime};

use jurat_testkit::{Script, Version};
use jurat_tls::{HEADER_LEN, HELLO_RANDOM};

use super::account::side_by_side;
use super::scene::*;
use super::trial::MODES;
use crate::Mode;
use crate::identity::named::ClientHelloParts;
use crate::messages::FromSite;

/// Whoever once learnt the secret of a signed key share could pose as the site with this replay.
#[test]
fn s4_the_tls12_signature_of_an_earlier_connection_is_refused() {
    let site = bank(Version::Tls12);
    let trial = || ask(&site, Version::Tls12, Mode::Mpc).direct();
    let earlier = trial().run().prover_sent;
    let named = |wanted| earlier.iter().filter(move |(name, _)| *name == wanted);
    let dial = named("ClientHelloParts").next().unwrap().1.clone();
    let pieces = named("FromSite").map(|(_, bytes)| postcard::from_bytes::<FromSite>(bytes));
    let mut recording: Vec<u8> = pieces.flat_map(|piece| piece.unwrap().0).collect();
    trial()
        .with(|trial| trial.seed = [43; 32])
        .prover_tampers(nth("ClientHelloParts", 0, move |bytes| *bytes = dial.clone()))
        .prover_edits(move |piece: &mut FromSite| piece.0 = std::mem::take(&mut recording))
        .run()
        .assert_verifier_refused("bad_handshake_signature");
}

#[test]
fn s4_the_prover_cannot_repeat_the_clients_random() {
    for (version, mode) in in_both_versions(MODES) {
        let [first, second] = [1, 2].map(|seed| {
            let listener = TcpListener::bind("127.0.0.1:0").unwrap();
            let url = format!("https://localhost:{}/", listener.local_addr().unwrap().port());
            let site = std::thread::spawn(move || {
                let mut start = [0; HEADER_LEN + HELLO_RANDOM.end];
                listener.accept().unwrap().0.read_exact(&mut start).unwrap();
                start[HEADER_LEN..][HELLO_RANDOM].to_vec()
            });
            visit(url, version, mode)
                .with(|trial| trial.seed = [seed; 32])
                .prover_edits(|dial: &mut ClientHelloParts| dial.seed = [7; 32])
                .run();
            site.join().unwrap()
        });
        assert_ne!(first, second);
    }
}

/// The prover sits on the answer before it lets the transcript be frozen.
#[test]
fn s13_the_attested_time_is_no_later_than_the_request() {
    let now = || SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
    side_by_side([Mode::Mpc, Mode::Proxy], |mode| {
        let (note, asked_at) = std::sync::mpsc::channel();
        let answer = Script::new().respond(move |_| {
            note.send(now()).unwrap();
            json(POOR)
        });
        let site = scripted(Version::Tls13, answer.close_notify());
        let stall = |name, bytes: &mut Vec<u8>| {
            let is_done = name == "ToSite" && bytes[0] == 1;
            std::thread::sleep(Duration::from_secs(if is_done { 2 } else { 0 }));
        };
        let (start, trial) = (now(), ask(&site, Version::Tls13, mode));
        let payload = trial.prover_tampers(Box::new(stall)).run().payload();
        assert!((start..=asked_at.recv().unwrap()).contains(&payload.observed_at));
        assert!(payload.iat >= payload.observed_at + 2);
    });
}
