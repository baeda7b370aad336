//! What a proof costs. A change here changes what users wait for.

use std::future::pending;

use jurat_testkit::{Script, Version};

use super::hosts::Timer;
use super::scene::*;
use super::trial::{Sent, Trial};
use crate::params::SessionParams;
use crate::{Engine, Mode, Request, Transfer};

#[test]
fn the_garbled_ands_are_pinned() {
    let ands = |mode, capacity| {
        let params = SessionParams::new(Some(profile(Version::Tls13)), mode, capacity);
        crate::engine::prover_garbles::count(&params).garbled_ands()
    };
    assert_eq!(ands(Mode::Split, 64 << 10), ands(Mode::Split, 256));
    // The design's floors are 255,000, 432,000, 664,000 and 1,512,000.
    assert_eq!(
        [
            ands(Mode::Split, 256),
            ands(Mode::Mpc, 256),
            ands(Mode::Mpc, 1024),
            ands(Mode::Mpc, 4096)
        ],
        [254_227, 429_554, 652_830, 1_510_145]
    );
    // The verifier garbles only the key schedule.
    let params = SessionParams::new(Some(profile(Version::Tls13)), Mode::Mpc, 4096);
    assert_eq!(params.count().garbled_ands(), 329_627);
}

fn bytes(sent: &Sent) -> usize {
    sent.iter().map(|(_, bytes)| bytes.len()).sum()
}

/// A request of 1 KB, nearly all of it a hidden cookie, and a response of 2 KB whose last field is
/// shown. The site's certificate and signature vary by a few bytes, so bytes are pinned to 1 kB.
#[test]
fn the_bytes_and_round_trips_of_each_mode_are_pinned() {
    // In TLS 1.3 and then in TLS 1.2: `mpc` and `split`, each by both engines. Then `proxy`.
    let pinned = [
        (1_335_500, 12_960_500, 37),
        (16_692_400, 566_350, 13),
        (851_100, 9_744_600, 13),
        (6_816_300, 564_850, 11),
        (1_324_200, 10_280_000, 41),
        (14_954_300, 566_550, 17),
        (834_300, 9_749_300, 18),
        (6_877_500, 565_050, 16),
        (243_800, 556_700, 4),
        (218_600, 556_700, 5),
    ];
    let proxy = VERSIONS.map(|version| (version, Mode::Proxy, Engine::default()));
    let cases = in_both_engines(GARBLED).chain(proxy);
    for ((version, mode, engine), (up, down, round_trips)) in cases.zip(pinned) {
        let body = |padding| format!(r#"{{"notes":"{}","balance":1000}}"#, "x".repeat(padding));
        let response = json(&body(1500 + 2048 - json(&body(1500)).len()));
        let site = scripted(version, Script::reply(&response));
        let request = |length| Request::get(site.url("/")).header("Cookie", "c".repeat(length));
        let short = jurat_content::encode_requests(&[request(1)]).unwrap().bytes.len();
        let outcome = Trial::of(vec![request(1 + 1024 - short)])
            .mode(mode)
            .engine(engine)
            .reveal("$.balance")
            .with(|trial| trial.job.profile = Some(profile(version)))
            // A busy machine could end a pause before the site's close, and so add a flight.
            .cheat("timer", |timer: &mut Timer| timer.end = Box::pin(pending()))
            .allowing_unreached()
            .run();
        assert_eq!((site.requests()[0].len(), response.len()), (1024, 2048));

        let stats = &outcome.proven().stats;
        println!("{stats:?}");
        assert!(stats.bytes_up as usize > bytes(&outcome.prover_sent));
        assert!(stats.bytes_down as usize > bytes(&outcome.verifier_sent));
        let estimate = Transfer::estimate(Some(&profile(version)), mode, engine, 1024);
        assert!(estimate.up.abs_diff(up) < up / 4 && estimate.down.abs_diff(down) < down / 20);
        assert!(stats.bytes_up.abs_diff(up) < 1000 && stats.bytes_down.abs_diff(down) < 1000);
        assert_eq!(stats.round_trips, round_trips);
    }
}
