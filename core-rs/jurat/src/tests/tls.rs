//! Sites whose TLS is unusual, faulty or unsupported.

use std::collections::BTreeSet;

use jurat_testkit::{
    Ca, Chain, ClientCertificate, Group, Key, Leaf, Script, Stock, Suite, Validity, Version,
};

use super::account::*;
use super::compatibility::assert_documented;
use super::trial::{MODES, Trial};
use crate::{Fault, Mode};

/// Pairs the cases with the modes, so that neighbours differ.
fn rotating<T: std::fmt::Debug>(
    cases: impl IntoIterator<Item = T>,
) -> impl Iterator<Item = (T, Mode)> {
    announced(cases.into_iter().zip(MODES.into_iter().cycle()))
}

fn in_both_versions<T: Copy>(
    cases: impl IntoIterator<Item = T>,
) -> impl Iterator<Item = (T, Version)> {
    cases.into_iter().flat_map(|case| VERSIONS.map(|version| (case, version)))
}

#[test]
fn tickets_padding_and_empty_records_are_not_part_of_the_response() {
    let response = account();
    let (head, rest) = response.split_at(30);
    let (middle, end) = rest.split_at(100);
    let script = Script::new().ticket().read_request().ticket().write_padded(head, 1).ticket();
    let script = script.write_padded(middle, 300).write_padded([], 17).write(end).ticket();
    for mode in announced(MODES) {
        let site = scripted(Version::Tls13, script.clone().close_notify());
        let outcome = owner(&site, mode).reveal("body").run();
        assert_eq!(outcome.values(), [NAME, ACCOUNT]);
    }
}

#[test]
fn tls_1_2_works_with_and_without_the_extended_master_secret() {
    let with = bank(Version::Tls12);
    for (settings, extended) in
        [(with.clone(), true), (with.without_extended_master_secret(), false)]
    {
        let site = settings.start_stock(Stock::Nginx);
        for mode in announced(MODES) {
            let outcome =
                Trial::get(site.url("/account.json")).mode(mode).reveal("$.owner.name").run();
            assert_eq!(outcome.values(), [NAME]);
            assert_eq!(outcome.proven().profile.extended_master_secret, extended);
        }
    }
}

#[test]
fn a_hello_retry_request_leads_to_the_cheapest_group() {
    // The first offer holds an X25519 share.
    let site = bank(Version::Tls13).groups(&[Group::P384, Group::P256]).start();
    for trial in [owner(&site, Mode::Mpc).direct(), owner(&site, Mode::Proxy)] {
        assert_eq!(trial.run().payload().tls.group, "secp256r1");
    }
}

#[test]
fn a_site_that_prefers_aes_256_is_asked_for_aes_128() {
    for (mode, version) in every_mode() {
        let site = bank(version).suites(&[Suite::Aes256, Suite::Aes128]).start();
        assert!(owner(&site, mode).run().payload().tls.suite.ends_with("AES_128_GCM_SHA256"));
    }
}

#[test]
fn the_sites_flight_may_be_cut_and_joined_anywhere() {
    for ((size, version), mode) in rotating(in_both_versions([1, 3, 97, 16_384])) {
        let site = bank(version).fragment_size(size).start();
        assert_eq!(owner(&site, mode).run().values(), [NAME]);
    }
}

#[test]
fn every_kind_of_certificate_key_works() {
    for ((key, version), mode) in rotating(in_both_versions(Key::ALL)) {
        let site = bank(version).leaf(Leaf { key, ..Leaf::default() }).start();
        assert_eq!(owner(&site, mode).run().values(), [NAME]);
    }
}

#[test]
fn shuffled_and_surplus_certificates_work() {
    for ((chain, version), mode) in rotating(in_both_versions([Chain::Shuffled, Chain::Surplus])) {
        let site = bank(version).leaf(Leaf { chain, ..Leaf::default() }).start();
        assert_eq!(owner(&site, mode).run().values(), [NAME]);
    }
}

#[test]
fn the_digest_of_the_sites_own_certificate_is_attested() {
    let identity = Ca::shared().issue(&Leaf::default());
    let digest = jurat_tls::Cipher::Aes128.hash(&identity.chain[0]);
    let digest: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
    for (mode, version) in every_mode() {
        let site = bank(version).identity(identity.clone()).start();
        assert_eq!(owner(&site, mode).run().payload().certificate_sha256.as_ref(), Some(&digest));
    }
}

#[test]
fn under_a_wildcard_the_name_asked_for_is_attested() {
    let site = bank(Version::Tls13).leaf(Leaf::named(&["*.bank.example", "127.0.0.1"])).start();
    let port = site.address().port();
    let trial = |name| Trial::get(format!("https://{name}:{port}/account.json"));
    let payload = trial("WWW.Bank.example").mode(Mode::Split).run().payload();
    assert_eq!((payload.site.as_str(), payload.port), ("www.bank.example", Some(port)));
    assert_eq!(trial("127.0.0.1").mode(Mode::Proxy).run().payload().site, "127.0.0.1");
    trial("a.b.bank.example").mode(Mode::Proxy).run().fails_with("certificate_wrong_name");
}

#[test]
fn each_fault_of_a_certificate_has_its_message_and_nothing_is_sent() {
    let issue = |leaf| Ca::shared().issue(&leaf);
    let cases = [
        ("certificate_expired", issue(Leaf { validity: Validity::Expired, ..Leaf::default() })),
        ("certificate_wrong_name", issue(Leaf::named(&["other.example"]))),
        ("certificate_unknown_root", Ca::generate().issue(&Leaf::default())),
        (
            "certificate_missing_intermediate",
            issue(Leaf { chain: Chain::MissingIntermediate, ..Leaf::default() }),
        ),
    ];
    let mut messages = BTreeSet::new();
    for (index, (code, identity)) in cases.iter().enumerate() {
        for (turn, mode) in announced(MODES.into_iter().enumerate()) {
            let site = bank(VERSIONS[(index + turn) % 2]).identity(identity.clone()).start();
            let outcome = owner(&site, mode).run();
            messages.insert(assert_documented(code, outcome.fails_with(code)));
            assert_eq!(outcome.verifier_error().code, *code);
            site.wait_until_idle();
            assert_eq!(site.bytes_after_hello(), 0);
        }
    }
    assert_eq!(messages.len(), cases.len());
}

#[test]
fn an_optional_client_certificate_is_declined() {
    for (mode, version) in every_setup() {
        let site = bank(version).client_certificate(ClientCertificate::Optional).start();
        assert_eq!(owner(&site, mode).run().values(), [NAME]);
    }
}

#[test]
fn a_demanded_client_certificate_is_named() {
    const CODE: &str = "client_certificate_required";
    for (mode, version) in every_setup() {
        let site = bank(version).client_certificate(ClientCertificate::Required).start();
        assert_documented(CODE, owner(&site, mode).run().fails_with(CODE));
    }
}

#[test]
fn each_unsupported_site_is_named() {
    let cases = [
        ("only_cbc", bank(Version::Tls12).suites(&[Suite::Cbc])),
        ("only_chacha20", bank(Version::Tls13).suites(&[Suite::ChaCha20])),
        ("only_chacha20", bank(Version::Tls12).suites(&[Suite::ChaCha20])),
        ("only_http2", bank(Version::Tls13).alpn(&["h2"])),
        ("only_http2", bank(Version::Tls12).alpn(&["h2"])),
        ("only_old_tls", bank(Version::Tls11).suites(&[Suite::Cbc])),
        ("unsupported_key_exchange", bank(Version::Tls13).groups(&[Group::P521])),
    ];
    for (code, settings) in cases {
        let site = settings.start_stock(Stock::GnuTls);
        let trial = || Trial::get(site.url("/"));
        for trial in [trial().direct(), trial().mode(Mode::Split), trial().mode(Mode::Proxy)] {
            let outcome = trial.run();
            assert_documented(code, outcome.fails_with(code));
            assert_eq!(outcome.prover_error().fault, Fault::Site);
        }
    }
}

#[test]
fn a_key_update_and_a_renegotiation_are_named() {
    let answer = || Script::new().read_request();
    // What follows a KeyUpdate is under a key that the prover does not derive.
    let foreign_record = [&[23, 3, 3, 0, 32][..], &[9; 32]].concat();
    let key_update = answer().record(22, [24, 0, 0, 1, 0]).write_raw(foreign_record);
    let cases = [
        (Version::Tls13, key_update, "change its keys"),
        (Version::Tls12, answer().hello_request(), "renegotiate"),
    ];
    for (version, script, cause) in cases {
        let site = scripted(version, script);
        for mode in announced([Mode::Split, Mode::Proxy]) {
            assert!(owner(&site, mode).run().fails_with("tls_feature_refused").contains(cause));
        }
    }
}

#[test]
fn a_root_that_only_the_prover_knows_is_refused() {
    for (mode, version) in every_setup() {
        let site = bank(version).start();
        let outcome = owner(&site, mode).with(|trial| trial.verifier_roots.clear()).run();
        let message = outcome.fails_with("certificate_unknown_root");
        assert!(message.starts_with("The verifier ended the session"));
    }
}
