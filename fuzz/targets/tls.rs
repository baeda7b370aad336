//! All that a site can send: hellos, flights, records and tickets. Also files of roots and rings.
#![no_main]

#[path = "../../core-rs/testkit/src/gcm.rs"]
mod gcm;

use std::sync::LazyLock;

use jurat_fuzz::site::{self, *};
use jurat_fuzz::{parts, plant, seed};
use jurat_primitives::Prg;
use jurat_ring::{Member, Ring, read_pem};
use jurat_tls::ContentType::{ApplicationData, Handshake};
use jurat_tls::*;

const CLIENT_RANDOM: [u8; 32] = [1; 32];
const SESSION_ID: [u8; 32] = [2; 32];
const ENCRYPTED_EXTENSIONS: u8 = 8;
const CERTIFICATE_REQUEST: u8 = 13;
const CERTIFICATE_VERIFY: u8 = 15;
const FINISHED: u8 = 20;
/// Three sites, each its own root.
const RING: &str = include_str!("../fixtures/ring.pem");

static ROOTS: LazyLock<Roots> = LazyLock::new(|| Roots::new([PEM, RING]).unwrap());
static HELLOS: LazyLock<[ClientHello; 5]> = LazyLock::new(|| {
    let exact = |profile| Offer::exact(profile).unwrap();
    let offers = [
        Offer::guess(),
        exact(Profile::tls13(Cipher::Aes128, Group::X25519)),
        exact(Profile::tls13(Cipher::Aes256, Group::P256)),
        exact(Profile::tls12(Cipher::Aes128, Group::X25519, false)),
        exact(Profile::tls12(Cipher::Aes256, Group::P384, true)),
    ];
    offers.map(|offer| {
        let share = offer.share_group().map(|group| ephemeral(group).share());
        ClientHello::new(NAME, CLIENT_RANDOM, SESSION_ID, offer, share.as_deref()).unwrap()
    })
});

libfuzzer_sys::fuzz_target!(init: plant(seeds), |data: &[u8]| {
    let [case, choice, data @ ..] = data else { return };
    let hello = &HELLOS[usize::from(choice % 5)];
    match case % 9 {
        0 => drop(raw_flight(hello, data)),
        1 => drop(flight(hello, usize::from(choice / 5), &parts(data))),
        2 => drop(probe(&parts(data), usize::from(*choice))),
        3 => drop(records(*choice, data)),
        4 => drop(padded(data)),
        5 => tickets(data),
        6 => drop(roots(&parts(data))),
        7 => drop(ring(data).inspect_err(jurat_fuzz::assert_printable)),
        _ => drop(ring(&ring_file(&parts(data))).inspect_err(jurat_fuzz::assert_printable)),
    }
});

fn seeds() -> Vec<Vec<u8>> {
    let with = |kind: u8, body: &[u8]| [&[kind], body].concat();
    let hello_13 = |id: &[u8], suite, group: Group, name| {
        let share = [vec![0, name], vector(2, &ephemeral(group).share())].concat();
        site::hello(id, suite, &[vec![0, 43, 0, 2, 3, 4, 0, 51], vector(2, &share)].concat())
    };
    let alpn = b"\0\x10\0\x0b\0\x09\x08http/1.1";
    let flight_13 = |hello: Vec<u8>| {
        vec![
            with(SERVER_HELLO, &hello),
            with(ENCRYPTED_EXTENSIONS, &vector(2, alpn)),
            with(CERTIFICATE_REQUEST, &[0, 0, 0]),
            vec![CERTIFICATE],
            vec![CERTIFICATE_VERIFY],
            vec![FINISHED],
        ]
    };
    let extensions = [&alpn[..], b"\0\x17\0\0\xff\x01\0\x01\0\0\x0b\0\x02\x01\0\0\0\0\0"].concat();
    let flight_12 = vec![
        with(SERVER_HELLO, &site::hello(&[], 0xc02c, &extensions)),
        vec![CERTIFICATE],
        [vec![KEY_EXCHANGE, 3, 0, 24], vector(1, &ephemeral(Group::P384).share())].concat(),
        with(CERTIFICATE_REQUEST, &[1, 1, 0, 0, 0, 0]),
        vec![HELLO_DONE],
    ];
    let flights = [
        (1, flight_13(hello_13(&SESSION_ID, 0x1301, Group::X25519, 29))),
        (2, flight_13(hello_13(&SESSION_ID, 0x1302, Group::P256, 23))),
        (4, flight_12),
    ];
    let mut seeds = Vec::new();
    for (choice, mut messages) in flights {
        let slices: Vec<&[u8]> = messages.iter().map(Vec::as_slice).collect();
        flight(&HELLOS[usize::from(choice)], 0, &slices).expect("a seed is a whole handshake");
        seeds.extend([choice, choice + 35, 0].map(|choice| seed(&[1, choice], &messages)));
        let version = if choice == 4 { Version::Tls12 } else { Version::Tls13 };
        messages.iter_mut().find(|it| it[0] == CERTIFICATE).unwrap().extend(chain(version));
        seeds.push(seed(&[1, choice], &messages));
    }
    let plain = record(Handshake, &site::flight_12(&CLIENT_RANDOM));
    let finished = [record(ContentType::ChangeCipherSpec, &[1]), record(Handshake, &[0; 40])];
    seeds.extend(
        [0, 3].map(|choice| seed(&[0, choice], &[[&plain[..], &finished.concat()].concat()])),
    );
    let probed = Probe::new(NAME, &mut Prg::new([0; 32])).unwrap().hello();
    let hello = hello_13(&probed[44..][..probed[43].into()], 0x1301, Group::X25519, 29);
    let mut retry = hello.clone();
    retry[2..34].copy_from_slice(&Cipher::Aes128.hash(b"HelloRetryRequest"));
    let [hello, retry] =
        [hello, retry].map(|body| record(Handshake, &message(SERVER_HELLO, &body)));
    let refusal = record(ContentType::Alert, &[2, 40]);
    for answer in [&plain, &hello, &retry, &refusal] {
        seeds.extend([seed(&[2, 0], &[answer]), seed(&[2, 9], &[&refusal, answer, answer])]);
    }
    for choice in [0, 1] {
        seeds.push(seed(&[3, choice], &[key(choice).1.seal(0, ApplicationData, b"text")]));
    }
    seeds.extend([seed(&[4, 0], &[b"text\x17\0\0"]), seed(&[5, 0], &[message(4, b"ticket")])]);
    let public = include_bytes!("../../core-rs/tls/tests/it/public_chain.pem");
    seeds.extend([PEM.as_bytes(), public].map(|file| seed(&[6, 0], &[file])));
    seeds.push(seed(&[6, 0], &[certificate(), certificate()]));
    let members = ring(RING.as_bytes()).unwrap().members().to_vec();
    let labelled: String = members.iter().map(Member::to_pem).collect();
    seeds.extend([RING.as_bytes(), labelled.as_bytes(), public].map(|file| seed(&[7, 0], &[file])));
    seeds.push(seed(&[8, 0], &members.into_iter().flat_map(|it| it.chain).collect::<Vec<_>>()));
    seeds
}

/// The body of a Certificate message.
fn chain(version: Version) -> Vec<u8> {
    let entry = vector(3, &certificate());
    match version {
        Version::Tls12 => vector(3, &entry),
        Version::Tls13 => [vec![0], vector(3, &[entry, vec![0, 0]].concat())].concat(),
    }
}

/// Feeds a state the records at the start of `bytes` until it is done.
fn drive<S, T>(
    mut state: S,
    bytes: &mut &[u8],
    feed: fn(S, Record) -> Result<Step<S, T>>,
) -> Option<T> {
    loop {
        let record = Record::parse(bytes).ok()??;
        *bytes = &bytes[record.wire_len()..];
        match feed(state, record).ok()? {
            Step::More(same) => state = same,
            Step::Done(next) => return Some(next),
        }
    }
}

fn greet(hello: &ClientHello, bytes: &mut &[u8]) -> Option<Greeting> {
    let greeting = drive(AwaitHello::new(hello.clone(), &ROOTS, NOW), bytes, AwaitHello::feed)?;
    greeting.profile().validate().unwrap();
    assert_eq!(greeting.key_share().len(), greeting.profile().group.share_len());
    Some(greeting)
}

fn raw_flight(hello: &ClientHello, mut bytes: &[u8]) -> Option<()> {
    match greet(hello, &mut bytes)? {
        Greeting::Tls12(flight) => {
            // The seeds hold the only signature that there is.
            let share = ephemeral(Group::X25519).share();
            assert_eq!(
                (&flight.site().key_share()[..], flight.site_random()),
                (&share[..], RANDOM)
            );
            let awaiting = flight.exchange(&share).unwrap().finish(&[0; 12]);
            drive(awaiting, &mut bytes, tls12::AwaitFinished::feed).map(drop)
        }
        Greeting::Tls13(hello) => {
            let secret = vec![9; hello.profile().cipher.hash_len()];
            let flight = hello.decrypt_with(&secret).unwrap();
            assert!(drive(flight, &mut bytes, tls13::AwaitFlight::feed).is_none());
            None
        }
    }
}

/// Each part is a message's type and body. The harness adds what the fuzzer cannot guess: lengths,
/// encryption, and for an empty body the true certificate, signature or Finished.
fn flight(hello: &ClientHello, fragment: usize, parts: &[&[u8]]) -> Option<()> {
    let fragment = if fragment == 0 { MAX_PLAINTEXT } else { fragment };
    let in_records = |bytes: &[u8]| -> Vec<u8> {
        bytes.chunks(fragment).flat_map(|piece| record(Handshake, piece)).collect()
    };
    let mut messages = parts.iter().take(12).filter_map(|part| part.split_first());
    let (kind, first) = messages.next()?;
    let mut sent = message(*kind, first);
    let Some(Greeting::Tls13(greeted)) = greet(hello, &mut &in_records(&sent)[..]) else {
        for (&kind, body) in messages {
            let body = match (kind, body) {
                (CERTIFICATE, []) => chain(Version::Tls12),
                (KEY_EXCHANGE, _) => {
                    [body, &sign(&[&CLIENT_RANDOM, first.get(2..34)?, body].concat())].concat()
                }
                _ => body.into(),
            };
            sent.extend(message(kind, &body));
        }
        return greet(hello, &mut &in_records(&sent)[..]).map(drop);
    };

    let cipher = greeted.profile().cipher;
    let secret = vec![9; cipher.hash_len()];
    let mut transcript = [&hello.message()[..], &sent].concat();
    let (start, mut is_signed) = (transcript.len(), false);
    for (&kind, body) in messages {
        let body = match (kind, body) {
            (CERTIFICATE, []) => chain(Version::Tls13),
            (CERTIFICATE_VERIFY, []) => {
                is_signed = true;
                let label = b"TLS 1.3, server CertificateVerify\0";
                sign(&[&[b' '; 64][..], label, &cipher.hash(&transcript)].concat())
            }
            (FINISHED, []) => {
                tls13::verify_data(cipher, &secret, &cipher.hash(&transcript)).to_vec()
            }
            _ => body.into(),
        };
        transcript.extend(message(kind, &body));
    }
    let key = tls13::traffic_key(cipher, &secret).unwrap();
    let pieces = (0..).zip(transcript[start..].chunks(fragment));
    let sealed: Vec<u8> = pieces.flat_map(|(at, piece)| key.seal(at, Handshake, piece)).collect();
    let awaiting = greeted.decrypt_with(&secret).unwrap();
    let done = drive(awaiting, &mut &sealed[..], tls13::AwaitFlight::feed)?;
    assert!(is_signed && transcript.starts_with(done.transcript()));
    done.client_flight(&secret).unwrap();
    Some(())
}

/// Each part is what one connection brings before it closes.
fn probe(connections: &[&[u8]], piece_len: usize) -> Result<()> {
    let mut prg = Prg::new([0; 32]);
    let mut probe = Probe::new(NAME, &mut prg)?;
    for bytes in connections.iter().chain(std::iter::repeat(&&[][..])).take(9) {
        let mut pieces = bytes.chunks(if piece_len == 0 { usize::MAX } else { piece_len });
        let step = loop {
            let Some(piece) = pieces.next() else { break probe.closed(&mut prg)? };
            match probe.feed(piece, &mut prg)? {
                ProbeStep::Read => {}
                step => break step,
            }
        };
        match step {
            ProbeStep::Done(profile) => {
                Offer::exact(profile).unwrap();
                return Ok(());
            }
            step => assert_eq!(step, ProbeStep::Redial),
        }
    }
    panic!("a probe makes at most nine connections");
}

fn key(choice: u8) -> (Version, RecordKey) {
    let version = if choice & 1 == 0 { Version::Tls13 } else { Version::Tls12 };
    (version, RecordKey::new(version, &[4; 16], &[6; 12][..version.iv_len()]).unwrap())
}

/// The two ways to check a tag agree, and only what the seeds sealed has a good one.
fn records(choice: u8, mut bytes: &[u8]) -> Option<()> {
    let (version, key) = key(choice);
    let mut sequence = RecordSequence::new(version);
    loop {
        let record = Record::parse(bytes).ok()??;
        bytes = &bytes[record.wire_len()..];
        drop(Alert::parse(record.payload).map(|alert| alert.error(true).to_string()));
        let (sealed, mut content) = (sequence.next(record).ok()?, Vec::new());
        let opens = key.open(&sealed, &mut content).is_ok();
        assert_eq!(
            sealed
                .check_tag(
                    &gcm::hash_key(key.key()),
                    &gcm::mask(key.key(), jurat_tls::nonce(key.iv(), sealed.counter))
                )
                .is_ok(),
            opens
        );
        assert_eq!(content, if opens { &b"text"[..] } else { &[] });
    }
}

/// A TLS 1.3 record with a good tag, whose content, type and padding are `inner`.
fn padded(inner: &[u8]) -> Option<()> {
    let (version, key) = key(0);
    let (last, rest) = inner.split_last().filter(|_| inner.len() <= MAX_PLAINTEXT)?;
    let mut bytes = key.seal(0, ApplicationData, rest);
    bytes[HEADER_LEN + rest.len()] ^= last ^ ApplicationData as u8;
    let mut sealed = RecordSequence::new(version).next(Record::parse(&bytes).ok()??).unwrap();
    sealed.tag = tag(
        &gcm::hash_key(key.key()),
        &gcm::mask(key.key(), jurat_tls::nonce(key.iv(), 0)),
        &sealed.aad(),
        sealed.ciphertext,
    );
    let mut content = Vec::new();
    let opened = key.open(&sealed, &mut content).ok()?;
    assert_eq!([content, vec![opened.content_type as u8], vec![0; opened.padding]].concat(), inner);
    Some(())
}

/// The transcript may be frozen anywhere.
fn tickets(content: &[u8]) {
    if tls13::check_tickets(content).is_ok() {
        assert!(
            (0..content.len().min(64)).all(|len| tls13::check_tickets(&content[..len]).is_ok())
        );
    }
}

/// A file of roots, and then a chain.
fn roots(parts: &[&[u8]]) -> Result<Trust> {
    let chain: Vec<Vec<u8>> = parts[1..].iter().map(|der| der.to_vec()).collect();
    let trust = Roots::new([parts[0]])?.verify(&chain, NAME, NOW);
    assert_ne!(trust, Ok(Trust::WebPki));
    trust.inspect_err(jurat_fuzz::assert_printable)
}

/// Each part is a certificate. Mutations of its DER reach further than those of its base64.
fn ring_file(certificates: &[&[u8]]) -> Vec<u8> {
    let chain = certificates.iter().map(|der| der.to_vec()).collect();
    let labelled = Member { name: String::new(), chain }.to_pem();
    labelled.split_once('\n').unwrap().1.into()
}

fn ring(file: &[u8]) -> std::result::Result<Ring, jurat_ring::Error> {
    let ring = Ring::new(read_pem(file)?, &ROOTS, NOW)?;
    let written: String = ring.members().iter().map(Member::to_pem).collect();
    assert_eq!(read_pem(written.as_bytes()).unwrap(), ring.members());
    Ok(ring)
}
