use jurat_testkit::Script;
use jurat_testkit::gcm;
use jurat_tls::*;

use crate::client::*;

#[test]
fn framing_waits_for_a_whole_record_and_refuses_early() {
    let bytes = [23, 3, 3, 0, 2, 8, 9, 21];
    assert!((0..7).all(|len| Record::parse(&bytes[..len]) == Ok(None)));
    assert_eq!(Record::parse(&bytes).unwrap().unwrap().to_bytes(), bytes[..7]);
    assert_eq!(Record::parse(b"H"), Err(Error::NotTls));
    assert_eq!(Record::parse(&[22, 9, 9, 0, 0]), Err(Error::NotTls));
    assert_eq!(Record::parse(&[23, 3, 3, 0x41, 0]), Ok(None));
    assert_eq!(Record::parse(&[23, 3, 3, 0x41, 1]), Err(Error::Protocol("an oversized record")));
}

#[test]
fn tickets_and_padding_are_told_from_data() {
    let response = response();
    let (head, tail) = response.split_at(20);
    let script = Script::new()
        .ticket()
        .read_request()
        .write_padded(head, 300)
        .ticket()
        .write_padded("", 5)
        .write(tail);
    let fetched = get(scripted(script.close_notify()).address(), exact(TLS13)).unwrap();
    assert_eq!(fetched.data, response);
    let layout: Vec<_> =
        fetched.records.iter().map(|record| (record.content_type as u8, record.padding)).collect();
    assert_eq!(layout, [(22, 0), (23, 300), (22, 0), (23, 5), (23, 0), (21, 0)]);
}

#[test]
fn long_messages_pass_in_both_directions() {
    let request =
        [b"POST / HTTP/1.1\r\nContent-Length: 70000\r\n\r\n", &[b'x'; 70_000][..]].concat();
    let site = scripted(Script::new().respond(<[u8]>::to_vec));
    for profile in [TLS13, TLS12] {
        let client =
            Client::connect(site.address(), "localhost", exact(profile), &roots()).unwrap();
        let fetched = client.fetch(&request).unwrap();
        assert!(fetched.data == request && !fetched.close_notify);
    }
    assert!(site.requests() == [request.clone(), request.clone()]);
    assert_eq!(site.application_bytes(), 2 * request.len());
}

#[test]
fn s5_a_record_opens_only_unchanged_and_in_its_place() {
    for (version, key_len) in
        [(Version::Tls13, 16), (Version::Tls13, 32), (Version::Tls12, 16), (Version::Tls12, 32)]
    {
        let key = RecordKey::new(version, &vec![1; key_len], &vec![2; version.iv_len()]).unwrap();
        let opens = |bytes: &[u8]| {
            let Ok(Some(record)) = Record::parse(bytes) else { return false };
            let Ok(sealed) = RecordSequence::new(version).next(record) else { return false };
            let mut output = b"kept".to_vec();
            let opened = key.open(&sealed, &mut output).is_ok();
            assert_eq!(output, if opened { "kept and seventeen more" } else { "kept" }.as_bytes());
            assert_eq!(
                sealed
                    .check_tag(
                        &gcm::hash_key(key.key()),
                        &gcm::mask(key.key(), jurat_tls::nonce(key.iv(), sealed.counter))
                    )
                    .is_ok(),
                opened
            );
            opened
        };
        let record = key.seal(0, ContentType::ApplicationData, b" and seventeen more");
        assert!(opens(&record));
        assert!(!opens(&key.seal(1, ContentType::ApplicationData, b" and seventeen more")));
        for index in (0..record.len()).filter(|index| *index != 2) {
            let mut changed = record.clone();
            changed[index] ^= 1;
            assert!(!opens(&changed), "byte {index}");
        }
    }
}

#[test]
fn a_repeated_explicit_nonce_is_refused() {
    let record = Record { content_type: ContentType::ApplicationData, payload: &[5; 30] };
    let mut sequence = RecordSequence::new(Version::Tls12);
    assert!(sequence.next(record).is_ok());
    assert_eq!(sequence.next(record).err(), Some(Error::Protocol("the same nonce twice")));
}

#[test]
fn s7_what_is_not_data_gets_a_named_error() {
    let error = |profile, script: Script| {
        get(scripted(script.stay_open()).address(), exact(profile)).unwrap_err()
    };
    assert_eq!(error(TLS12, Script::new().hello_request()), Error::Forbidden("renegotiate"));
    assert_eq!(
        error(TLS13, Script::new().record(22, [24, 0, 0, 1, 0])).code(),
        "tls_feature_refused"
    );
    assert_eq!(error(TLS13, Script::new().record(0, "")), Error::Protocol("a record with no type"));
    assert_eq!(
        error(TLS13, Script::new().write_padded("x", 16_384)),
        Error::Protocol("an oversized record")
    );
    let unprotected_close = Script::new().write_raw([21, 3, 3, 0, 2, 1, 0]);
    for profile in [TLS13, TLS12] {
        assert_eq!(error(profile, unprotected_close.clone()).code(), "tls_protocol");
        assert!(
            error(profile, Script::new().record(21, [2, 80]))
                .to_string()
                .contains("internal_error")
        );
    }
}
