//! A prover that lies about the connection: rules S3, S4, S5 and S7.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::rc::Rc;
use std::time::Duration;

use jurat_testkit::{Script, Site, Version};
use jurat_tls::{ContentType, Record, RecordKey, Secret, TAG_LEN};

use super::scene::*;
use super::trial::MODES;
use crate::identity::named::ClientHelloParts;
use crate::messages::{Declared, FromSite, Hello, ToSite};
use crate::records::Decrypted;
use crate::schedule::clear::ClearKeys;
use crate::{Engine, Mode};

const TYPES: &str = "the types of the site's records";
const TAGS: &str = "the tags of the site's records";

fn reads_rich(reading: &mut Decrypted) {
    replace(&mut reading.data, POOR, RICH);
}

/// The prover says that it is done, but never ends its stream of the site's records.
#[test]
fn s3_the_verifiers_share_stays_closed_while_records_can_still_come() {
    let site = bank(Version::Tls13);
    let outcome = ask(&site, Version::Tls13, Mode::Mpc)
        .direct()
        .with(|trial| trial.haste = 15)
        .prover_edits(|FromSite(piece): &mut FromSite| {
            if piece.is_empty() {
                piece.push(ContentType::ApplicationData as u8);
            }
        })
        .run();
    assert_eq!(count(&outcome.prover_sent, "ToSite"), 1);
    assert_eq!(count(&outcome.verifier_sent, "Frozen"), 0);
    outcome.assert_prover_refused("verifier_timeout");
}

/// The prover ends its stream before the response, and sends that afterwards.
#[test]
fn s3_records_after_the_freeze_count_for_nothing() {
    let (site, mut held, mut sealed) = (bank(Version::Tls13), None::<Vec<u8>>, false);
    let late = Box::new(move |name, bytes: &mut Vec<u8>| {
        sealed |= name == "ExpectedLabels";
        if sealed && name == "FromSite" {
            *bytes = held.replace(bytes.clone()).unwrap_or(vec![0]);
        }
    });
    let trial = ask(&site, Version::Tls13, Mode::Mpc).engine(Engine::ProverGarbles);
    let outcome = trial.direct().prover_tampers(late).run();
    outcome.assert_prover_failed(TYPES);
}

#[test]
fn s4_the_verifier_checks_the_chain_against_its_own_roots() {
    for (version, mode) in in_both_versions(MODES) {
        ask(&bank(version), version, mode)
            .with(|trial| trial.verifier_roots.clear())
            .run()
            .assert_verifier_refused("certificate_unknown_root");
    }
}

#[test]
fn s4_the_verifier_checks_the_time_on_its_own_clock() {
    for (version, mode) in in_both_versions(MODES) {
        ask(&bank(version), version, mode)
            .cheat("verifier's clock", |now: &mut u64| *now += 200 * 365 * 86_400)
            .run()
            .assert_verifier_refused("certificate_expired");
    }
}

#[test]
fn s4_the_name_is_the_certificates() {
    ask(&bank(Version::Tls12), Version::Tls12, Mode::Mpc)
        .direct()
        .prover_edits(|hello: &mut Hello| hello.site = "bank.example".into())
        .run()
        .assert_verifier_refused("certificate_wrong_name");
}

/// The prover passes on a handshake that the site signed for another ClientHello.
#[test]
fn s4_the_signature_covers_the_verifiers_own_client_hello() {
    ask(&bank(Version::Tls12), Version::Tls12, Mode::Mpc)
        .direct()
        .prover_edits(|dial: &mut ClientHelloParts| dial.seed[0] ^= 1)
        .run()
        .assert_verifier_refused("bad_handshake_signature");
}

#[test]
fn s4_the_key_share_is_the_joint_one() {
    let own_share = || {
        let mut prg = jurat_primitives::Prg::new([7; 32]);
        jurat_tls::Ephemeral::new(jurat_tls::Group::X25519, &mut prg).share()
    };
    for (version, mode) in in_both_versions(GARBLED) {
        ask(&bank(version), version, mode)
            .prover_edits(move |dial: &mut ClientHelloParts| dial.own_share = Some(own_share()))
            .run()
            .assert_verifier_refused("bad_message");
    }
    // A prover that dials can send the site any share. Then the flight does not decrypt. If the
    // verifier garbles, the prover stops sooner, since the two hash different hellos.
    for (engine, code) in
        [(Engine::ProverGarbles, "bad_record_tag"), (Engine::VerifierGarbles, "verifier_cheated")]
    {
        let outcome = ask(&bank(Version::Tls13), Version::Tls13, Mode::Mpc)
            .engine(engine)
            .direct()
            .cheat("prover's key share", move |share: &mut Vec<u8>| *share = own_share())
            .run();
        assert_eq!(outcome.verifier_error().code, code);
        assert_eq!(count(&outcome.verifier_sent, "Frozen"), 0);
    }
}

#[test]
fn s5_a_forged_response_is_refused() {
    for (version, mode) in in_both_versions(MODES) {
        ask(&bank(version), version, mode)
            .cheat("prover's reading", reads_rich)
            .shameless()
            .run()
            .assert_prover_failed("the opened bytes of the response");
    }
}

/// Turns [`POOR`] into [`RICH`] in the ciphertext of a stream's response, and back.
fn enrich(version: Version, mut stream: &mut [u8]) {
    let (nonce, suffix) = if version == Version::Tls13 { (0, 1) } else { (8, 0) };
    while let Some(length) = Record::parse(stream).unwrap().map(|record| record.wire_len()) {
        let record;
        (record, stream) = stream.split_at_mut(length);
        if length == 5 + nonce + json(POOR).len() + suffix + TAG_LEN && record[0] == 23 {
            let body = &mut record[length - TAG_LEN - suffix - POOR.len()..];
            let change = POOR.bytes().zip(RICH.bytes()).map(|(poor, rich)| poor ^ rich);
            body.iter_mut().zip(change).for_each(|(byte, change)| *byte ^= change);
        }
    }
}

/// A diverted route to the site, for one connection, on which the response is enriched.
fn divert(site: &Site, version: Version) -> String {
    let (listener, address) = (TcpListener::bind("127.0.0.1:0").unwrap(), site.address());
    let url = format!("https://localhost:{}/", listener.local_addr().unwrap().port());
    std::thread::spawn(move || -> std::io::Result<()> {
        let (mut client, mut site) = (listener.accept()?.0, TcpStream::connect(address)?);
        let (mut from_client, mut to_site) = (client.try_clone()?, site.try_clone()?);
        std::thread::spawn(move || std::io::copy(&mut from_client, &mut to_site));
        let mut header = [0; 5];
        while site.read_exact(&mut header).is_ok() {
            let mut record = header.to_vec();
            record.resize(5 + usize::from(u16::from_be_bytes([header[3], header[4]])), 0);
            site.read_exact(&mut record[5..])?;
            enrich(version, &mut record);
            client.write_all(&record)?;
        }
        client.shutdown(Shutdown::Write)
    });
    url
}

/// The ciphertext really decrypts to the forged balance, so only the tag can tell.
#[test]
fn s5_a_response_that_was_forged_on_the_route_fails_its_tag() {
    for (version, mode) in in_both_versions(GARBLED) {
        let site = bank(version);
        let trial = visit(divert(&site, version), version, mode).reveal("$.balance");
        let trial = if mode == Mode::Mpc { trial.direct() } else { trial };
        trial
            .cheat("prover's log", move |log: &mut Rc<Vec<u8>>| {
                enrich(version, Rc::make_mut(log).as_mut_slice());
            })
            .cheat("prover's reading", reads_rich)
            .run()
            .assert_prover_failed(TAGS);
    }
}

#[test]
fn s5_proxy_the_secret_is_the_one_of_the_recorded_handshake() {
    let run = |version| {
        ask(&bank(version), version, Mode::Proxy)
            .cheat("prover's keys", |keys: &mut ClearKeys| keys.root[0] ^= 1)
            .shameless()
            .run()
    };
    run(Version::Tls13).assert_verifier_refused("bad_record_tag");
    run(Version::Tls12).assert_prover_failed(TAGS);
}

#[test]
fn s5_a_request_other_than_the_attested_one_is_refused() {
    for (version, mode) in in_both_versions(KEYED) {
        let site = bank(version);
        let outcome = ask(&site, version, mode)
            .cheat("prover's sealed requests", |text: &mut Secret| replace(text, "mine", "boss"))
            .shameless()
            .run();
        assert!(site.requests()[0].starts_with(b"GET /accounts/boss "));
        outcome.assert_prover_failed("the opened bytes of the request");
    }
}

/// The site answers a request that the prover slips in before the attested one. In TLS 1.3 the
/// ChangeCipherSpec makes way for it, so that the flight has as many records as ever.
#[test]
fn s5_a_request_hidden_in_the_finisheds_place_is_refused() {
    const HIDDEN: &[u8] = b"GET /accounts/boss HTTP/1.1\r\nHost: localhost\r\n\r\n";
    for (version, mode) in in_both_versions(KEYED) {
        let answer = Script::new().read_request().write(json(RICH)).close_notify();
        let site = scripted(version, answer.pause(Duration::from_secs(1)));
        let (sealed, hidden) = shared::<Vec<u8>>();
        let seal = move |key: &RecordKey| {
            let sequence = u64::from(version == Version::Tls12);
            *sealed.borrow_mut() = key.seal(sequence, ContentType::ApplicationData, HIDDEN);
        };
        let trial = ask(&site, version, mode);
        let trial = match mode {
            Mode::Split => trial.cheat("prover's client key", move |key: &mut RecordKey| seal(key)),
            _ => trial.cheat("prover's keys", move |keys: &mut ClearKeys| seal(&keys.client)),
        };
        let slip_in = move |message: &mut ToSite| {
            if let (ToSite::Records(flight), hidden @ [_, ..]) = (message, &hidden.take()[..]) {
                flight.drain(..if version == Version::Tls13 { 6 } else { 0 });
                flight.extend(hidden);
            }
        };
        let outcome = trial.prover_edits(slip_in).run();
        assert_eq!(site.requests(), [HIDDEN]);
        outcome.assert_prover_failed(match version {
            Version::Tls13 => "the client's handshake records",
            _ => "the records sent to the site",
        });
    }
}

#[test]
fn s5_no_record_follows_the_attested_requests() {
    for (version, mode) in in_both_versions(KEYED) {
        let mut writes = 0;
        let append = move |message: &mut ToSite| {
            writes += 1;
            if let (ToSite::Records(records), 2) = (message, writes) {
                records.extend([23, 3, 3, 0, 30].into_iter().chain([0; 30]));
            }
        };
        ask(&bank(version), version, mode)
            .prover_edits(append)
            .run()
            .assert_prover_failed("the records sent to the site");
    }
}

/// The first write takes the request's first byte along, which could as well be all but its last.
#[test]
fn s7_a_request_cannot_reach_the_site_in_parts() {
    let mut writes = 0;
    let move_a_byte = move |message: &mut ToSite| {
        writes += 1;
        match (message, writes) {
            (ToSite::Records(flight), 1) => flight.push(23),
            (ToSite::Records(requests), 2) => drop(requests.remove(0)),
            _ => {}
        }
    };
    let site = bank(Version::Tls13);
    let outcome = ask(&site, Version::Tls13, Mode::Proxy).prover_edits(move_a_byte).run();
    assert_eq!(site.requests().len(), 1);
    outcome.assert_prover_failed("the requests' arrival in one piece");
}

#[test]
fn s7_a_handshake_record_does_not_pass_as_the_response() {
    for mode in MODES {
        let script = Script::new().read_request().record(22, json(RICH)).write(json(POOR));
        let site = scripted(Version::Tls13, script.close_notify());
        let swap_types = |reading: &mut Decrypted| {
            let length = json(POOR).len() as u16;
            for (content_type, _) in reading.records.iter_mut().filter(|(_, len)| *len == length) {
                *content_type ^= 22 ^ 23;
            }
            reads_rich(reading);
        };
        ask(&site, Version::Tls13, mode)
            .cheat("prover's reading", swap_types)
            .shameless()
            .run()
            .assert_prover_failed(TYPES);
    }
}

#[test]
fn s7_the_types_in_the_headers_of_tls12_cannot_be_overruled() {
    ask(&bank(Version::Tls12), Version::Tls12, Mode::Proxy)
        .prover_edits(|declared: &mut Declared| declared.records[0].0 = 23)
        .run()
        .assert_prover_failed(TYPES);
}

/// Only a close_notify could end this body, and the site broke off with another alert.
#[test]
fn s7_a_truncated_response_does_not_pass_as_closed() {
    for (version, mode) in in_both_versions(MODES) {
        let start = "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n\r\n[10]";
        let site = scripted(version, Script::new().read_request().write(start).record(21, [2, 80]));
        visit(site.url("/"), version, mode)
            .reveal("body")
            .cheat("prover's reading", |reading: &mut Decrypted| reading.alerts = vec![[1, 0]])
            .shameless()
            .run()
            .assert_prover_failed(TYPES);
    }
}
