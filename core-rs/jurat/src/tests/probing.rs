//! Asking whether a site can be proven.

use std::io::{Read, Write};
use std::net::TcpListener;

use futures::executor::block_on;
use jurat_testkit::{Ca, Group, Leaf, Script, Suite, Validity, Version, http_response};

use super::account::*;
use super::compatibility::assert_documented;
use super::hosts::Loopback;
use super::scene::{scripted, visit};
use crate::{Error, Mode, Roots, SiteReport, Transfer, probe};

fn report(url: &str, haste: u32) -> Result<SiteReport, Error> {
    let roots = Roots::new(&[Ca::shared().pem().to_string()]).unwrap();
    block_on(probe(&Loopback { haste }, url, &roots))
}

fn listen() -> (TcpListener, String) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://localhost:{}/", listener.local_addr().unwrap().port());
    (listener, url)
}

#[test]
fn the_report_names_the_cheapest_settings_and_sends_no_request() {
    let usual = bank(Version::Tls13).versions(&VERSIONS).suites(&[Suite::Aes256, Suite::Aes128]);
    let dear = bank(Version::Tls12).suites(&[Suite::Aes256]).groups(&[Group::P384]);
    let cases = [
        (usual, ["1.3", "TLS_AES_128_GCM_SHA256", "x25519"]),
        (dear, ["1.2", "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384", "secp384r1"]),
    ];
    for (settings, names) in cases {
        let site = settings.start();
        let tls = report(&site.url("/"), 1).unwrap().tls;
        assert_eq!([tls.version, tls.suite, tls.group], names);
        site.wait_until_idle();
        assert_eq!(site.bytes_after_hello(), 0);
    }
}

#[test]
fn the_estimate_for_markup_is_close_in_both_directions() {
    let stats = |filler_len: usize| {
        let page =
            format!("{}<p id=accounts><b class=sum>5</b></p>", "<b>x</b>".repeat(filler_len / 8));
        let script = Script::reply(http_response("text/html; charset=utf-8", page));
        let site = scripted(Version::Tls13, script);
        let trial = visit(site.url("/"), Version::Tls13, Mode::Proxy).reveal("css:#accounts b.sum");
        trial.run().proven().stats.clone()
    };
    let (estimate, long, short) = (Transfer::of_markup(40_000), stats(40_000), stats(0));
    let (up, down) = (long.bytes_up - short.bytes_up, long.bytes_down - short.bytes_down);
    assert!(estimate.up.abs_diff(up) < up / 10, "{estimate:?} for {up} up");
    assert!(estimate.down.abs_diff(down) < down / 4, "{estimate:?} for {down} down");
}

#[test]
fn a_site_that_cannot_be_proven_is_refused_with_the_cause() {
    for version in VERSIONS {
        let leaf = |validity| Leaf { validity, ..Leaf::default() };
        let cases = [
            ("only_chacha20", bank(version).suites(&[Suite::ChaCha20])),
            ("only_http2", bank(version).alpn(&["h2"])),
            ("certificate_expired", bank(version).leaf(leaf(Validity::Expired))),
            ("certificate_not_yet_valid", bank(version).leaf(leaf(Validity::NotYet))),
            ("handshake_refused", bank(version).handshake_deadline(std::time::Duration::ZERO)),
        ];
        for (code, settings) in cases {
            let site = settings.start();
            let error = report(&site.url("/"), 1).unwrap_err();
            assert_eq!(error.code, code);
            assert_documented(code, &error.message);
        }
    }
}

#[test]
fn plain_http_is_not_taken_for_tls() {
    let (listener, url) = listen();
    let server = std::thread::spawn(move || {
        let (mut socket, _) = listener.accept().unwrap();
        socket.write_all(b"HTTP/1.1 400 Bad Request\r\n\r\n").unwrap();
        socket.read_to_end(&mut Vec::new()).ok();
    });
    let error = report(&url, 1).unwrap_err();
    assert_documented(&error.code, &error.message);
    assert_eq!(error.code, "not_tls");
    server.join().unwrap();
    assert_eq!(report(&url.replace("https", "http"), 1).unwrap_err().code, "invalid_url");
}

#[test]
fn a_silent_site_times_out() {
    let (_listener, url) = listen();
    assert_eq!(report(&url, 100).unwrap_err().code, "site_timeout");
}
