//! Sites and links that close, stall or crawl.

use std::cell::Cell;
use std::net::TcpListener;
use std::rc::Rc;
use std::time::Duration;

use jurat_testkit::{Link, Script, Shape, Version, http_response};

use super::account::*;
use super::conditions::Fate;
use super::scene::{GARBLED, in_both_engines};
use super::trial::{MODES, Trial};
use crate::{Engine, Error, Fault, Mode, Pipe, Profile, messages};

const TLS12: Profile = Profile::tls12(jurat_tls::Cipher::Aes128, jurat_tls::Group::X25519, true);

#[test]
fn a_full_body_needs_no_close_notify() {
    for (mode, version) in every_setup() {
        let site = scripted(version, Script::new().read_request().write(account()));
        assert_eq!(owner(&site, mode).run().values(), [NAME]);
    }
}

#[test]
fn a_site_may_cancel_before_its_close_notify_as_java_does() {
    let script = Script::new().read_request().write(account()).record(21, [1, 90]).close_notify();
    assert_eq!(owner(&scripted(Version::Tls13, script), Mode::Split).run().values(), [NAME]);
}

#[test]
fn a_body_that_is_cut_short_is_truncated() {
    let (whole, chunks) = (account(), chunked(ACCOUNT, 16));
    let cut = |bytes: &[u8], by| Script::new().read_request().write(&bytes[..bytes.len() - by]);
    // The selected field has arrived in each of them.
    let scripts = [
        cut(&whole, 1),
        cut(&whole, 1).close_notify(),
        cut(&chunks, "0\r\nDigest: none\r\n\r\n".len()).close_notify(),
        cut(&whole, 5).write_raw([23, 3, 3, 0, 40, 1, 2, 3]),
        cut(&whole, 5).record(21, [2, 80]),
    ];
    for ((mode, version), script) in every_setup().zip(scripts.into_iter().cycle()) {
        let site = scripted(version, script);
        let outcome = owner(&site, mode).run();
        assert!(outcome.fails_with("truncated").contains("truncated"));
        assert_eq!(outcome.verifier_error().code, "truncated");
        assert_eq!((outcome.prover_error().fault, site.requests().len()), (Fault::Site, 1));
    }
}

#[test]
fn user_canceled_neither_ends_a_body_nor_spoils_its_close_notify() {
    let response = format!("HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n\r\n{ACCOUNT}");
    let canceled = Script::new().read_request().write(response).record(21, [1, 90]);
    let run = |script| owner(&scripted(Version::Tls13, script), Mode::Split).run();
    assert_eq!(run(canceled.clone().close_notify()).values(), [NAME]);
    run(canceled.clone()).fails_with("truncated");
    run(canceled.record(21, [2, 80]).close_notify()).fails_with("truncated");
}

#[test]
fn a_body_with_no_length_ends_only_at_a_close_notify() {
    let response = format!("HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n\r\n{ACCOUNT}");
    let unframed = Script::new().read_request().write(response);
    for (mode, version) in every_setup() {
        let site = scripted(version, unframed.clone().close_notify());
        assert_eq!(owner(&site, mode).run().values(), [NAME]);
    }
    for (mode, version) in every_mode() {
        let site = scripted(version, unframed.clone());
        assert!(owner(&site, mode).run().fails_with("truncated").contains("close_notify"));
    }
}

#[test]
fn a_site_that_stays_open_costs_one_quiet_time_at_most() {
    // It is longer than the tickets, which therefore cannot pass for it.
    let response = json(&format!("{ACCOUNT}{}", " ".repeat(2000)));
    let cases = [
        (Mode::Mpc, Version::Tls13, false, None, &[5][..]),
        (Mode::Mpc, Version::Tls12, true, Some(response.len()), &[1]),
        (Mode::Split, Version::Tls13, false, Some(response.len()), &[1]),
        (Mode::Split, Version::Tls12, false, None, &[5]),
        (Mode::Proxy, Version::Tls13, false, None, &[]),
        (Mode::Proxy, Version::Tls12, false, None, &[]),
    ];
    side_by_side(cases, |(mode, version, direct, expected, waits)| {
        let site = scripted(version, Script::new().read_request().write(&response).stay_open());
        let timeouts = Rc::default();
        let mut trial = owner(&site, mode).note_timeouts(&timeouts);
        trial.job.plan.expected_response_bytes = expected;
        assert_eq!(if direct { trial.direct() } else { trial }.run().values(), [NAME]);
        // Ten seconds is the beat of the watch on the verifier.
        timeouts.borrow_mut().retain(|seconds| ![0, 10].contains(seconds));
        assert_eq!(*timeouts.borrow(), waits);
        site.wait_until_idle();
    });
}

#[test]
fn pauses_before_the_head_and_between_chunks_lose_nothing() {
    let (response, pause) = (chunked(ACCOUNT, 16), Duration::from_secs(2));
    let (first, rest) = response.split_at(150);
    let script = Script::new().read_request().ticket().pause(pause).write(first).pause(pause);
    let script = script.write(rest).close_notify();
    side_by_side(every_setup(), |(mode, version)| {
        let site = scripted(version, script.clone());
        let trial = Trial::get(site.url("/")).mode(mode).reveal("body");
        assert_eq!(trial.run().values(), [ACCOUNT]);
    });
}

#[test]
fn a_site_that_goes_around_the_request_is_named_on_both_sides() {
    let (before, after) = (Script::new(), Script::new().read_request());
    let scripts = [
        before.clone(),
        before.reset(),
        after.clone(),
        after.clone().reset(),
        after.close_notify(),
    ];
    for (index, script) in scripts.into_iter().enumerate() {
        for (turn, mode) in announced(MODES.into_iter().enumerate()) {
            let site = scripted(VERSIONS[(index + turn) % 2], script.clone());
            let outcome = owner(&site, mode).run();
            assert!(outcome.fails_with("site_closed").contains("The site closed the connection"));
            assert_eq!(outcome.verifier_error().code, "site_closed");
            assert!(site.requests().len() <= 1);
        }
    }
}

#[test]
fn the_same_holds_when_the_prover_dials() {
    for version in announced(VERSIONS) {
        let site = scripted(version, Script::new().read_request().reset());
        let outcome = owner(&site, Mode::Mpc).direct().run();
        outcome.fails_with("site_closed");
        assert_eq!(outcome.verifier_error().code, "site_closed");
    }
}

#[test]
fn a_site_that_closes_at_every_hello_is_named_on_both_sides() {
    for (mode, version) in every_mode() {
        let site = bank(version).handshake_deadline(Duration::ZERO).start();
        let outcome = owner(&site, mode).run();
        outcome.fails_with("handshake_refused");
        assert_eq!(outcome.verifier_error().code, "handshake_refused");
    }
}

#[test]
fn a_failed_dial_reaches_the_prover_with_its_cause() {
    let site = bank(Version::Tls13).start();
    for trial in [owner(&site, Mode::Proxy), owner(&site, Mode::Mpc).direct()] {
        let trial = trial.cheat("dial", |socket: &mut Result<Pipe, Error>| {
            *socket = Err(Error::new("site_unreachable", Fault::Network, "No route."));
        });
        let outcome = trial.run();
        assert!(outcome.fails_with("site_unreachable").ends_with("No route."));
        assert_eq!(outcome.prover_error().fault, Fault::Network);
    }
}

/// The time is the link's, reckoned from its messages, so the machine's speed plays no part.
#[test]
fn on_a_slow_link_the_handshake_is_over_before_a_site_gives_up() {
    const BYTES_A_SECOND: f64 = 5e6 / 8.0;
    const ONE_WAY_SECONDS: f64 = 0.04;
    #[derive(Default)]
    struct Clock {
        now: Cell<f64>,
        upwards: Cell<bool>,
        dialled: Cell<f64>,
        finished: Cell<Option<f64>>,
    }
    let proxy = VERSIONS.map(|version| (version, Mode::Proxy, Engine::ProverGarbles));
    for (version, mode, engine) in in_both_engines(GARBLED).chain(proxy) {
        let (site, clock) = (bank(version).start(), Rc::new(Clock::default()));
        let (link, dial) = (clock.clone(), clock.clone());
        let trial = owner(&site, mode)
            .engine(engine)
            .cheat("dial", move |_: &mut Result<Pipe, Error>| dial.dialled.set(dial.now.get()))
            .on_message(move |name, length, upwards| {
                let turns = link.upwards.replace(upwards) != upwards;
                let delay = if turns { ONE_WAY_SECONDS } else { 0.0 };
                link.now.set(link.now.get() + delay + length as f64 / BYTES_A_SECOND);
                // The client's Finished leaves once its tag is known.
                let is_first = link.finished.get().is_none();
                if match mode {
                    Mode::Mpc => matches!(name, "Tags" | "OutputShares"),
                    _ => name == "ToSite" && is_first,
                } {
                    link.finished.set(Some(link.now.get()));
                }
            });
        assert_eq!(trial.run().values(), [NAME]);
        let (preparation, end) = (clock.dialled.get(), clock.finished.get().unwrap());
        println!("prepared in {preparation:.2} s, shook hands in {:.2} s", end - preparation);
        assert!(end - preparation < if engine == Engine::ProverGarbles { 2.0 } else { 5.0 });
        assert!(preparation > 2.0 || mode == Mode::Proxy);
    }
}

#[test]
fn when_one_party_vanishes_the_other_fails_and_lets_go_of_the_site() {
    for (mode, version) in every_mode() {
        let request = if mode == Mode::Mpc { "LayerShares" } else { "ToSite" };
        for at in announced([
            "Hello",
            "Welcome",
            "ClientHelloParts",
            "FromSite",
            request,
            "Frozen",
            "Declared",
        ]) {
            let answers = matches!(at, "Frozen" | "Declared");
            let script = if answers { Script::reply(account()) } else { Script::new().stay_open() };
            let (site, timeouts) = (scripted(version, script), Rc::default());
            let outcome =
                owner(&site, mode).link_fails(at, Fate::Cut).note_timeouts(&timeouts).run();
            assert!(outcome.fails_with("connection_lost").contains("to the verifier"));
            assert_eq!(outcome.verifier_error().code, "connection_lost");
            assert!(timeouts.borrow().iter().all(|seconds| [0, 10].contains(seconds)));
            site.wait_until_idle();
        }
    }
}

#[test]
fn a_verifier_that_falls_silent_is_given_up() {
    let cases = [(Mode::Mpc, "SiteProfile"), (Mode::Split, "Frozen"), (Mode::Proxy, "Hello")];
    side_by_side(cases, |(mode, at)| {
        let site = bank(Version::Tls13).start();
        let outcome = owner(&site, mode).link_fails(at, Fate::Silent).run();
        assert!(outcome.fails_with("verifier_timeout").starts_with("The verifier stopped"));
        site.wait_until_idle();
    });
}

#[test]
fn a_crawling_site_is_not_taken_for_a_silent_verifier() {
    let crawl =
        |script: Script, piece: &[u8]| script.write(piece).pause(Duration::from_millis(100));
    let site =
        scripted(Version::Tls12, account().chunks(8).fold(Script::new().read_request(), crawl));
    // Each piece that the prover passes on stands for ten seconds.
    let passed_on = Rc::new(Cell::new(false));
    let due = passed_on.clone();
    let trial = owner(&site, Mode::Mpc)
        .direct()
        .on_message(move |name, _, _| passed_on.set(passed_on.get() || name == "FromSite"))
        .cut_short(10, move || due.take());
    assert_eq!(trial.with(|trial| trial.job.profile = Some(TLS12)).run().values(), [NAME]);
}

#[test]
fn a_site_that_never_answers_the_hello_is_named() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://localhost:{}/", listener.local_addr().unwrap().port());
    let dialled = Rc::new(Cell::new(false));
    let (dial, due) = (dialled.clone(), dialled);
    let outcome = Trial::get(url)
        .mode(Mode::Proxy)
        .cheat("dial", move |_: &mut Result<Pipe, Error>| dial.set(true))
        .cut_short(30, move || due.get())
        .run();
    // Both parties wait equally long, so either may be the first to say it.
    assert!(outcome.fails_with("site_timeout").contains("The site stopped answering."));
    assert_eq!(outcome.verifier_error().code, "site_timeout");
}

#[test]
fn a_megabyte_passes_through_tiny_socket_buffers() {
    let body = format!("<b>start</b>{}", ".".repeat(1 << 20));
    let routes = every_mode().map(|setup| (setup, false));
    let routes = routes.chain([((Mode::Mpc, Version::Tls12), true)]);
    side_by_side(routes, |((mode, version), direct)| {
        let script = Script::reply(http_response("text/html", &body));
        let site = bank(version).script(script).socket_buffer(4096).start();
        let shape = Shape { socket_buffer: Some(4096), ..Shape::default() };
        let link = Link::start(site.address(), shape);
        let url = format!("https://localhost:{}/", link.address().port());
        let trial = Trial::get(url).mode(mode).reveal("css:b");
        assert_eq!(if direct { trial.direct() } else { trial }.run().values(), ["start"]);
    });
}

#[test]
fn a_mismatch_of_protocol_versions_names_both() {
    let site = bank(Version::Tls13).start();
    let outcome =
        owner(&site, Mode::Mpc).prover_edits(|version: &mut messages::Version| version.0 = 9).run();
    for message in [outcome.fails_with("version_mismatch"), &outcome.verifier_error().message] {
        assert!(message.contains("version 9") && message.contains("version 2"), "{message}");
    }
    assert_eq!(site.connections(), 0);
}
