use std::collections::BTreeSet;

use jurat_testkit::{Ca, Chain, Key, Leaf, Validity};
use jurat_tls::*;
use rustls_pki_types::CertificateDer;
use rustls_pki_types::pem::PemObject;

use crate::client::*;

#[test]
fn every_kind_of_key_passes_in_both_versions() {
    for key in Key::ALL {
        let site = bank().leaf(Leaf { key, ..Leaf::default() }).start();
        assert_eq!(
            get(site.address(), exact(TLS13)).unwrap().site.suite(),
            "TLS_AES_128_GCM_SHA256"
        );
        let signer = if matches!(key, Key::RsaPss | Key::RsaPkcs1Sha384) { "RSA" } else { "ECDSA" };
        let suite = get(site.address(), exact(TLS12)).unwrap().site.suite();
        assert_eq!(suite, format!("TLS_ECDHE_{signer}_WITH_AES_128_GCM_SHA256"));
    }
}

#[test]
fn s4_a_forged_certificate_of_any_kind_is_refused() {
    for key in Key::ALL {
        let mut chain = Ca::shared().issue(&Leaf { key, ..Leaf::default() }).chain;
        assert_eq!(roots().verify(&chain, "localhost", now()), Ok(Trust::Extra));
        let name = chain[0].windows(9).position(|window| window == b"localhost").unwrap();
        chain[0][name] = b'v';
        assert_eq!(
            roots().verify(&chain, "vocalhost", now()).unwrap_err().code(),
            "certificate_invalid",
            "{key:?}"
        );
    }
}

#[test]
fn shuffled_and_surplus_certificates_pass() {
    for (chain, len) in [(Chain::Shuffled, 3), (Chain::Surplus, 5)] {
        let site = bank().leaf(Leaf { chain, ..Leaf::default() }).start();
        for profile in [TLS13, TLS12] {
            assert_eq!(get(site.address(), exact(profile)).unwrap().site.chain().len(), len);
        }
    }
}

#[test]
fn a_wildcard_covers_one_label_and_an_address_needs_its_own_entry() {
    let site = bank().leaf(Leaf::named(&["*.bank.example", "127.0.0.1"])).start();
    let passes = |host| match Client::connect(site.address(), host, exact(TLS13), &roots()) {
        Ok(_) => true,
        Err(Error::WrongName { .. }) => false,
        Err(other) => panic!("{other}"),
    };
    assert_eq!(["www.bank.example", "127.0.0.1"].map(passes), [true; 2]);
    assert_eq!(["bank.example", "a.b.bank.example", "127.0.0.2"].map(passes), [false; 3]);
}

#[test]
fn each_fault_has_its_own_message_and_nothing_is_sent() {
    let issue = |leaf| Ca::shared().issue(&leaf);
    let cases = [
        (issue(Leaf { validity: Validity::Expired, ..Leaf::default() }), "certificate_expired"),
        (
            issue(Leaf { validity: Validity::NotYet, ..Leaf::default() }),
            "certificate_not_yet_valid",
        ),
        (issue(Leaf::named(&["other.example"])), "certificate_wrong_name"),
        (Ca::generate().issue(&Leaf::default()), "certificate_unknown_root"),
        (
            issue(Leaf { chain: Chain::MissingIntermediate, ..Leaf::default() }),
            "certificate_missing_intermediate",
        ),
    ];
    let mut messages = BTreeSet::new();
    for (identity, code) in &cases {
        let site = bank().identity(identity.clone()).start();
        for profile in [TLS13, TLS12] {
            let error = get(site.address(), exact(profile)).unwrap_err();
            assert_eq!(error.code(), *code);
            messages.insert(error.to_string());
        }
        site.wait_until_idle();
        assert_eq!((site.connections(), site.bytes_after_hello()), (2, 0));
    }
    assert_eq!(messages.len(), cases.len());
    assert!(
        messages.iter().any(|message| message.contains("not for localhost, but for other.example"))
    );
}

#[test]
fn a_test_root_counts_only_where_it_was_added() {
    let chain = Ca::shared().issue(&Leaf::default()).chain;
    assert_eq!(Roots::default().verify(&chain, "localhost", now()), Err(Error::UnknownRoot));
    assert_eq!(
        Roots::default().verify(&[Ca::shared().der()], "localhost", now()),
        Err(Error::UnknownRoot)
    );
    assert_eq!(roots().verify(&[], "localhost", now()), Err(Error::Protocol("no certificate")));
    assert_eq!(
        roots().verify(&vec![chain[0].clone(); 33], "localhost", now()),
        Err(Error::TooLarge("32 certificates"))
    );
}

#[test]
fn roots_are_read_as_people_save_them() {
    let identity = Ca::shared().issue(&Leaf::default());
    let (pem, other) = (Ca::shared().pem(), Ca::generate().pem());
    let files = [
        Ca::shared().der(),
        format!("\u{feff}{}", pem.replace('\n', "\r\n")).into(),
        format!("# Bündel\n{other}\u{feff}{}", pem.trim_end()).into(),
        format!("{}  {}", identity.key_pem, pem.replace('\n', "\n  ")).into(),
    ];
    for file in files {
        assert_eq!(
            Roots::new([file]).unwrap().verify(&identity.chain, "localhost", now()),
            Ok(Trust::Extra)
        );
    }
    for file in ["", "hello", &identity.key_pem, &pem[..200], &pem.replacen("MII", "AAA", 1)] {
        assert_eq!(Roots::new([file]).unwrap_err().code(), "bad_ca_file");
    }
}

#[test]
fn a_public_chain_ends_in_a_webpki_root_whatever_is_added() {
    const HOST: &str = "testssl.kamusm.gov.tr";
    const JANUARY_2018: u64 = 1_514_764_800;
    let pem = include_bytes!("public_chain.pem");
    let chain: Vec<_> =
        CertificateDer::pem_slice_iter(pem).take(2).map(|der| der.unwrap().to_vec()).collect();
    for roots in [Roots::default(), Roots::new([pem]).unwrap()] {
        assert_eq!(roots.verify(&chain, HOST, JANUARY_2018), Ok(Trust::WebPki));
        assert_eq!(roots.verify(&chain, HOST, now()), Err(Error::CertificateExpired));
    }
    assert_eq!(roots().verify(&chain[..1], HOST, JANUARY_2018), Err(Error::MissingIntermediate));
}
