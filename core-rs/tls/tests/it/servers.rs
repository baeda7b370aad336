//! The same questions, put to five independent servers.

use std::net::SocketAddr;

use jurat_testkit::{self as kit, ClientCertificate, Key, Leaf, SiteBuilder, Stock, Suite};
use jurat_tls::*;

use crate::client::*;

const VERSIONS: [(kit::Version, Version); 2] =
    [(kit::Version::Tls13, Version::Tls13), (kit::Version::Tls12, Version::Tls12)];
const GROUPS: [(kit::Group, Group); 3] = [
    (kit::Group::X25519, Group::X25519),
    (kit::Group::P256, Group::P256),
    (kit::Group::P384, Group::P384),
];
const CIPHERS: [(Suite, Cipher); 2] =
    [(Suite::Aes128, Cipher::Aes128), (Suite::Aes256, Cipher::Aes256)];

/// Runs `check` on each stock server that can have these settings.
fn on_stock(settings: &SiteBuilder, check: impl Fn(Stock, SocketAddr)) {
    for server in Stock::ALL.into_iter().filter(|server| settings.runs_on(*server)) {
        println!("{server:?}");
        check(server, settings.start_stock(server).address());
    }
}

fn rsa_bank() -> SiteBuilder {
    bank().leaf(Leaf { key: Key::RsaPss, ..Leaf::default() })
}

#[test]
fn every_version_group_and_cipher_on_every_server() {
    for (kit_group, group) in GROUPS {
        let settings = if group == Group::P256 { bank() } else { rsa_bank() }.groups(&[kit_group]);
        let check = |address| {
            assert_eq!(probe(address).0, Ok(Profile::tls13(Cipher::Aes128, group)));
            for (_, cipher) in CIPHERS {
                // Go has had the extended master secret only since 1.21.
                let fetch = |profile| get(address, exact(profile));
                let old = fetch(Profile::tls12(cipher, group, true))
                    .or_else(|_| fetch(Profile::tls12(cipher, group, false)));
                for fetched in [fetch(Profile::tls13(cipher, group)), old] {
                    assert!(fetched.unwrap().data.ends_with(BODY.as_bytes()));
                }
            }
        };
        check(settings.clone().start().address());
        on_stock(&settings, |_, address| check(address));
    }
}

#[test]
fn the_probe_finds_a_site_with_only_aes_256_and_p384() {
    for (kit_version, version) in VERSIONS {
        let settings = rsa_bank()
            .versions(&[kit_version])
            .suites(&[Suite::Aes256])
            .groups(&[kit::Group::P384]);
        on_stock(&settings, |_, address| {
            let profile = probe_and_get(address).unwrap().profile();
            assert_eq!(
                (profile.version, profile.cipher, profile.group),
                (version, Cipher::Aes256, Group::P384)
            );
        });
    }
}

#[test]
fn tls_1_2_with_and_without_the_extended_master_secret() {
    let settings = bank().versions(&[kit::Version::Tls12]);
    assert_eq!(
        probe_and_get(settings.start_stock(Stock::Nginx).address()).unwrap().profile(),
        TLS12
    );
    on_stock(&settings.without_extended_master_secret(), |_, address| {
        assert_eq!(
            probe_and_get(address).unwrap().profile(),
            Profile { extended_master_secret: false, ..TLS12 }
        );
    });
}

#[test]
fn p384_is_avoided_unless_the_certificate_needs_it() {
    let settings =
        bank().versions(&[kit::Version::Tls12]).groups(&[kit::Group::P384, kit::Group::P256]);
    let profile = |settings: &SiteBuilder| {
        probe_and_get(settings.start_stock(Stock::Nginx).address()).unwrap().profile()
    };
    assert_eq!(profile(&settings), Profile { group: Group::P256, ..TLS12 });
    let settings = settings.leaf(Leaf { key: Key::P384, ..Leaf::default() });
    assert_eq!(profile(&settings), Profile::tls12(Cipher::Aes128, Group::P384, true));
    assert_eq!(
        profile(&settings.groups(&[kit::Group::X25519, kit::Group::P384])),
        Profile { lists_p384: true, ..TLS12 }
    );
}

#[test]
fn an_optional_client_certificate_is_declined() {
    for (version, _) in VERSIONS {
        let settings = bank().versions(&[version]).client_certificate(ClientCertificate::Optional);
        on_stock(&settings, |_, address| {
            assert!(probe_and_get(address).unwrap().certificate_requested())
        });
    }
}

#[test]
fn a_demanded_client_certificate_is_named() {
    for (version, _) in VERSIONS {
        on_stock(
            &bank().versions(&[version]).client_certificate(ClientCertificate::Required),
            |server, address| {
                let outcome = get(address, exact(probe(address).0.unwrap()));
                match server {
                    Stock::Nginx => assert!(outcome.unwrap().data.starts_with(b"HTTP/1.1 400")),
                    _ => assert_eq!(outcome.unwrap_err(), Error::ClientCertificateRequired),
                }
            },
        );
    }
}

#[test]
fn each_unsupported_site_is_named() {
    let cases = [
        (bank().suites(&[Suite::Cbc]), Error::OnlyCbc),
        (bank().suites(&[Suite::ChaCha20]), Error::OnlyChaCha20),
        (bank().suites(&[Suite::ChaCha20]).versions(&[kit::Version::Tls12]), Error::OnlyChaCha20),
        (bank().suites(&[Suite::Cbc]).versions(&[kit::Version::Tls11]), Error::OnlyOldTls),
        (bank().groups(&[kit::Group::P521]), Error::UnsupportedKeyExchange),
        (bank().alpn(&["h2"]), Error::OnlyHttp2),
    ];
    for (settings, cause) in cases {
        on_stock(&settings, |_, address| assert_eq!(probe(address).0.as_ref(), Err(&cause)));
    }
}
