//! Handshakes in odd shapes, and handshakes that break a rule.

use jurat_testkit::{Ca, ClientCertificate, Key, Leaf};
use jurat_tls::*;
use rand_core::Rng;

use crate::client::*;

type Flight = Vec<Vec<u8>>;

fn refusal(offer: Offer, edit: impl Fn(&mut Flight) + Send + Sync + 'static) -> Error {
    let versions: &[_] = if offer == Offer::guess() {
        &[jurat_testkit::Version::Tls12]
    } else {
        &[jurat_testkit::Version::Tls12, jurat_testkit::Version::Tls13]
    };
    let site = bank().versions(versions).edit_flight(edit).start();
    Client::connect(site.address(), "localhost", offer, &roots()).err().expect("a refusal")
}

fn flip_last_byte(message: &mut [u8]) {
    *message.last_mut().unwrap() ^= 1;
}

fn message(kind: u8, body: &[u8]) -> Vec<u8> {
    [&[kind], &(body.len() as u32).to_be_bytes()[1..], body].concat()
}

/// Where a ServerHello's session id ends, and its suite starts.
fn suite_offset(hello: &[u8]) -> usize {
    39 + usize::from(hello[38])
}

fn add_extension(hello: &mut Vec<u8>, extension: &[u8]) {
    let list = suite_offset(hello) + 5;
    let extensions = [&hello[list..], extension].concat();
    *hello = message(
        2,
        &[&hello[4..list - 2], &(extensions.len() as u16).to_be_bytes(), &extensions].concat(),
    );
}

/// Feeds recorded bytes to a new handshake.
fn replay(profile: Profile, mut bytes: &[u8], roots: &Roots) -> Result<Greeting> {
    let mut state = AwaitHello::new(hello("localhost", exact(profile))?.0, roots, now());
    loop {
        let record = Record::parse(bytes)?.ok_or(CLOSED)?;
        bytes = &bytes[record.wire_len()..];
        match state.feed(record)? {
            Step::More(same) => state = same,
            Step::Done(greeting) => return Ok(greeting),
        }
    }
}

#[test]
fn messages_may_be_split_and_joined_anywhere() {
    for size in (1..=12).chain([31, 100, 333, 16_384]) {
        let site =
            bank().fragment_size(size).client_certificate(ClientCertificate::Optional).start();
        assert_eq!(probe(site.address()).0, Ok(TLS13));
        for profile in [TLS13, TLS12] {
            assert_eq!(get(site.address(), exact(profile)).unwrap().data, response(), "{size}");
        }
    }
}

#[test]
fn s4_a_site_without_the_certificates_key_is_refused() {
    for key in Key::ALL {
        let leaf = Leaf { key, ..Leaf::default() };
        for (profile, signed) in [(TLS13, 3), (TLS12, 2)] {
            let site = bank()
                .leaf(leaf.clone())
                .edit_flight(move |flight| flip_last_byte(&mut flight[signed]))
                .start();
            assert_eq!(
                get(site.address(), exact(profile)).unwrap_err(),
                Error::BadSignature,
                "{key:?}"
            );
        }
    }
    let mut impostor = Ca::shared().issue(&Leaf::default());
    impostor.chain = Ca::shared().issue(&Leaf::default()).chain;
    let site = bank().identity(impostor).start();
    for profile in [TLS13, TLS12] {
        assert_eq!(get(site.address(), exact(profile)).unwrap_err(), Error::BadSignature);
    }
}

#[test]
fn s4_the_key_share_and_the_finished_are_authenticated() {
    assert_eq!(refusal(exact(TLS12), |flight| flight[2][10] ^= 1), Error::BadSignature);
    assert_eq!(refusal(exact(TLS12), |flight| flight[0][10] ^= 1), Error::BadSignature);
    assert_eq!(refusal(exact(TLS13), |flight| flight[0][10] ^= 1), Error::BadTag);
    assert_eq!(refusal(exact(TLS13), |flight| flip_last_byte(&mut flight[4])), Error::BadFinished);
    let pkcs1 = |flight: &mut Flight| flight[3][4..6].copy_from_slice(&[4, 1]);
    assert_eq!(refusal(exact(TLS13), pkcs1), Error::UnsupportedSignature);
    let rsa_suite = |flight: &mut Flight| {
        let suite = suite_offset(&flight[0]);
        flight[0][suite + 1] = 0x2f;
    };
    assert_eq!(refusal(exact(TLS12), rsa_suite), Error::UnsupportedSignature);
}

#[test]
fn s4_no_message_may_be_left_out_or_repeated() {
    let out_of_place = Error::Protocol("a handshake message out of place");
    for (profile, last) in [(TLS13, 4), (TLS12, 3)] {
        for index in 1..last {
            assert_eq!(
                refusal(exact(profile), move |flight| drop(flight.remove(index))),
                out_of_place
            );
            assert_eq!(
                refusal(exact(profile), move |flight| drop(flight.drain(index..last))),
                out_of_place
            );
            assert_eq!(
                refusal(exact(profile), move |flight| flight.insert(index, flight[index].clone())),
                out_of_place
            );
        }
    }
}

#[test]
fn no_message_may_span_a_change_of_keys() {
    let spanning = Error::Protocol("handshake bytes that span a change of keys");
    assert_eq!(refusal(exact(TLS13), |flight| flight[0].push(8)), spanning);
    assert_eq!(refusal(exact(TLS13), |flight| flight.push(vec![4])), spanning);
    assert_eq!(refusal(exact(TLS12), |flight| flight.push(vec![20])), spanning);
}

#[test]
fn what_was_not_offered_is_refused() {
    let not_offered = Error::Protocol("an extension that was not offered");
    assert_eq!(
        refusal(exact(TLS12), |flight| add_extension(&mut flight[0], &[0, 35, 0, 0])),
        not_offered
    );
    assert_eq!(
        refusal(exact(TLS13), |flight| add_extension(&mut flight[0], &[0, 41, 0, 2, 0, 0])),
        not_offered
    );
    assert_eq!(
        refusal(exact(TLS13), |flight| flight[1] = message(8, &[0, 4, 0, 42, 0, 0])),
        not_offered
    );
    let repeated = refusal(exact(TLS12), |flight| add_extension(&mut flight[0], &[0, 23, 0, 0]));
    assert_eq!(repeated, Error::Protocol("a repeated extension, or too many"));
    let h2 = |flight: &mut Flight| flight[1] = message(8, b"\0\x09\0\x10\0\x05\0\x03\x02h2");
    assert_eq!(refusal(exact(TLS13), h2), Error::OnlyHttp2);

    let compress = |flight: &mut Flight| {
        let suite = suite_offset(&flight[0]);
        flight[0][suite + 2] = 1;
    };
    assert_eq!(refusal(exact(TLS12), compress), Error::Forbidden("compress records"));
    let resume = |flight: &mut Flight| flight[0][39..71].copy_from_slice(&SESSION_ID);
    assert_eq!(refusal(Offer::guess(), resume), Error::Forbidden("resume a session"));
    assert_eq!(
        refusal(exact(TLS12), |flight| flight.insert(1, vec![0; 4])),
        Error::Forbidden("renegotiate")
    );
    assert_eq!(
        refusal(exact(TLS13), |flight| flight[0][40] ^= 1),
        Error::Protocol("another session id than the client's")
    );
}

#[test]
fn the_downgrade_sentinel_counts_only_if_tls_1_3_was_offered() {
    assert_eq!(
        refusal(Offer::guess(), |flight| flight[0][30..38].copy_from_slice(b"DOWNGRD\x01")),
        Error::Downgrade
    );
    let (_, greeting, _) =
        greet(bank().start().address(), "localhost", exact(TLS12), &roots()).unwrap();
    let Greeting::Tls12(flight) = greeting else { panic!("TLS 1.3 was not offered") };
    assert!(flight.site_random().ends_with(b"DOWNGRD\x01"));
}

#[test]
fn an_endless_handshake_hits_a_limit() {
    let error = |bytes: &[u8]| replay(TLS12, bytes, &Roots::default()).err().unwrap();
    assert_eq!(error(&[22, 3, 3, 0, 4, 2, 2, 0, 1]), Error::TooLarge("128 KiB a message"));
    assert_eq!(error(&[21, 3, 3, 0, 2, 1, 112].repeat(200_000)), Error::TooLarge("1 MiB"));
    assert_eq!(error(&[22, 3, 3, 0, 0]), Error::Protocol("a record out of place"));
}

#[test]
fn s4_no_changed_byte_panics_or_moves_the_signed_key_share() {
    let (site, roots, mut rng) = (bank().start(), roots(), rng());
    for profile in [TLS12, TLS13] {
        let (wire, greeting, _) =
            greet(site.address(), "localhost", exact(profile), &roots).unwrap();
        assert_eq!(
            replay(profile, &wire.received, &roots).unwrap().key_share(),
            greeting.key_share()
        );
        let mut refused = 0;
        for index in 0..wire.received.len() {
            let mut changed = wire.received.clone();
            changed[index] ^= (rng.next_u32() as u8).max(1);
            match replay(profile, &changed, &roots) {
                Ok(Greeting::Tls12(flight)) => {
                    assert_eq!(flight.site().key_share(), greeting.key_share())
                }
                Ok(Greeting::Tls13(_)) => {}
                Err(_) => refused += 1,
            }
        }
        assert!(refused > 50);
    }
}
