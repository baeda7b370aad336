//! Large requests and responses, up to the limits and past them.

use jurat_testkit::{Script, Site, Version};

use super::account::*;
use super::compatibility::assert_documented;
use super::scene::{ask, bank};
use super::trial::{MODES, Trial};
use crate::messages::Token;
use crate::{MAX_REQUEST_BYTES, MAX_RESPONSE_BYTES, Mode, Request};

const BALANCE: &str = "12,345.67";

fn balance(site: &Site, mode: Mode) -> Trial {
    Trial::get(site.url("/")).mode(mode).reveal("css:#balance")
}

/// A request of exactly `length` bytes on the wire, most of them a cookie.
fn with_cookie(site: &Site, length: usize) -> Request {
    let request = |filler| Request::get(site.url("/")).header("Cookie", "c".repeat(filler));
    let least = jurat_content::encode_requests(&[request(1)]).unwrap().bytes.len();
    request(1 + length - least)
}

#[test]
fn a_500_kb_page_with_8_kb_of_cookies() {
    for (mode, version) in every_mode() {
        let site = scripted(version, Script::reply(page(500_000)));
        let trial = Trial::of(vec![with_cookie(&site, 8300)]).mode(mode).reveal("css:#balance");
        assert_eq!(trial.run().values(), [BALANCE]);
    }
}

#[test]
fn a_value_is_found_after_several_records_of_markup() {
    let body = format!(r#"{}<b id="balance">{BALANCE}</b>"#, "<i>row</i>".repeat(4000));
    let site = replying(jurat_testkit::http_response("text/html; charset=utf-8", body));
    assert_eq!(balance(&site, Mode::Proxy).run().values(), [BALANCE]);
}

#[test]
fn a_5_mb_page_is_not_uploaded_again_through_the_tunnel() {
    const SIZE: u64 = 5 << 20;
    let [small, large] = [2000, SIZE as usize].map(|length| replying(page(length)));
    let upload = |trial: Trial| {
        let outcome = trial.run();
        assert_eq!(outcome.values(), [BALANCE]);
        outcome.proven().stats.bytes_up
    };
    for mode in announced(MODES) {
        let usual = upload(balance(&small, mode));
        assert!(upload(balance(&large, mode)) < usual + SIZE / 20);
        if mode == Mode::Mpc {
            assert!(upload(balance(&large, mode).direct()) > usual + SIZE - 2000);
        }
    }
}

#[test]
fn a_request_may_have_64_kb_and_not_a_byte_more() {
    let site = replying(account());
    let trial = |length| Trial::of(vec![with_cookie(&site, length)]).reveal("$.owner.name");
    for mode in MODES {
        let outcome = trial(MAX_REQUEST_BYTES + 1).mode(mode).run();
        assert_documented("request_too_large", outcome.fails_with("request_too_large"));
        assert_eq!((outcome.verifier.len(), site.connections()), (0, 0));
    }
    assert_eq!(trial(MAX_REQUEST_BYTES).mode(Mode::Split).run().values(), [NAME]);
    assert_eq!(site.requests()[0].len(), 64 << 10);
}

#[test]
fn a_response_may_have_16_mb_and_not_a_byte_more() {
    let site = replying(page(16 << 20));
    assert_eq!(balance(&site, Mode::Split).run().values(), [BALANCE]);
    let site = scripted(Version::Tls12, Script::reply(page(MAX_RESPONSE_BYTES + 1)));
    let outcome = balance(&site, Mode::Proxy).run();
    assert_documented("response_too_large", outcome.fails_with("response_too_large"));
}

#[test]
fn a_far_larger_response_is_refused_without_waiting_for_its_end() {
    let script = Script::new().read_request().write("HTTP/1.1 200 OK\r\n\r\n");
    let site = scripted(Version::Tls13, script.write(vec![b'.'; 19 << 20]).stay_open());
    for trial in [balance(&site, Mode::Mpc).direct(), balance(&site, Mode::Split)] {
        let outcome = trial.run();
        assert!(outcome.fails_with("response_too_large").contains("16 MB"));
        assert_eq!(outcome.verifier_error().code, "response_too_large");
    }
    assert_eq!(site.requests().len(), 2);
}

#[test]
fn a_length_over_the_limit_is_named_as_soon_as_it_is_read() {
    let head = "HTTP/1.1 200 OK\r\nContent-Length: 50000000\r\n\r\n";
    let site = scripted(Version::Tls13, Script::new().read_request().write(head).stay_open());
    assert!(balance(&site, Mode::Proxy).run().fails_with("response_too_large").contains("16 MB"));
}

#[test]
fn a_token_far_longer_than_what_was_proven_is_not_parsed() {
    let site = bank(Version::Tls13);
    let outcome = ask(&site, Version::Tls13, Mode::Proxy)
        .verifier_edits(|token: &mut Token| token.0 += &" ".repeat(300 << 10))
        .run();
    outcome.assert_prover_refused("bad_message");
}
