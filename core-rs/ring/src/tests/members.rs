//! Ring files, and which lists make a ring.

use jurat_primitives::Prg;
use jurat_testkit::{Ca, Chain, Key, Leaf, Validity};
use jurat_tls::Trust;
use rsa::pkcs8::EncodePublicKey;
use rustls_pki_types::CertificateDer;
use rustls_pki_types::pem::PemObject;

use super::scene::*;
use crate::{MAX_ENCODED_LEN, MAX_MEMBERS, Member, Ring, branch, read_pem};

fn member(name: &str, leaf: Leaf) -> Member {
    Member { name: name.into(), chain: Ca::shared().issue(&leaf).chain }
}

#[test]
fn a_file_gives_back_its_members() {
    let members = banks().0.map(|bank| bank.member());
    let file = members.each_ref().map(Member::to_pem).concat();
    assert_eq!(read_pem(file.as_bytes()).unwrap(), members);
    let by_rustls =
        CertificateDer::pem_slice_iter(file.as_bytes()).map(|der| der.unwrap().to_vec());
    assert!(by_rustls.eq(members.iter().flat_map(|member| member.chain.clone())));

    let pasted =
        format!("\u{feff}# banks\n{file}").replace('\n', " \r\n\t ").replace("Site:", "site:");
    assert_eq!(read_pem(pasted.as_bytes()).unwrap(), members);
}

#[test]
fn a_chain_without_a_label_takes_its_first_plain_name() {
    let [first, second] = [&["*.a.example", "a.example", "z.example"][..], &["b.example"]]
        .map(|names| Ca::shared().issue(&Leaf { chain: Chain::Surplus, ..Leaf::named(names) }));
    let file =
        format!("{}Site: www.a.example\n{}{}", first.chain_pem, first.chain_pem, second.chain_pem);
    let members = read_pem(file.as_bytes()).unwrap();
    let found = members.iter().map(|member| (member.name.as_str(), &member.chain));
    assert!(found.eq([
        ("a.example", &first.chain),
        ("www.a.example", &first.chain),
        ("b.example", &second.chain)
    ]));
    assert!(Ring::new(members, &roots(), NOW).is_ok());

    let public = read_pem(include_bytes!("../../../tls/tests/it/public_chain.pem")).unwrap();
    assert!(public.len() == 1 && public[0].chain.len() > 1);
}

#[test]
fn a_bad_file_is_refused_with_its_line() {
    let pem = Ca::shared().issue(&Leaf::named(&["a.example"])).chain_pem;
    let wildcard = Ca::shared().issue(&Leaf::named(&["*.a.example", "127.0.0.1"])).chain_pem;
    for (file, words) in [
        (String::new(), "holds no certificate"),
        (format!("\n{wildcard}"), "line 2 of the ring file has no DNS name"),
        (Ca::shared().pem(), "starts with a CA's certificate"),
        (format!("Site: a\nSite: b\n{pem}"), "names a site with no certificate (line 1)"),
        (format!("{pem}Site: b"), "names a site with no certificate"),
        (pem[..200].into(), "damaged"),
        (pem.replacen("MII", "AII", 1), "damaged"),
        (format!("{}{pem}", pem.trim_end()), "damaged"),
        (format!("{pem}x{pem}"), "a line of its own"),
    ] {
        let error = read_pem(file.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_ring_does_not_depend_on_the_order_or_spelling_given() {
    let (banks, _) = banks();
    let second = Bank::new("a.example", Key::SecondRsa);
    let mut members: Vec<_> = banks.iter().chain([&second]).map(Bank::member).collect();
    let ring = Ring::new(members.clone(), &roots(), NOW).unwrap();
    members.reverse();
    members[0].name = "A.Example.".into();
    assert_eq!(Ring::new(members, &roots(), NOW).unwrap().members(), ring.members());
    assert_eq!(ring.names(), banks.each_ref().map(|bank| bank.name));
    assert_eq!((ring.trust(), ring.host_width()), (Trust::Extra, 28));
    for bank in [&banks[0], &second] {
        assert_eq!(bank.visit(&ring, USUAL).refusal(&ring), None);
    }

    // Another certificate for a listed key.
    let renewed = Bank::new(banks[2].name, Key::RsaPss);
    assert_eq!(ring.position(renewed.name, &renewed.identity.chain[0]), Ok(3));
    assert_eq!(
        ring.position("a.example", &renewed.identity.chain[0]).unwrap_err().code(),
        "outside_ring"
    );
}

#[test]
fn a_bad_member_is_named_with_its_cause() {
    let good = member("a.example", Leaf::named(&["a.example"]));
    let leaf = || Leaf::named(&["b.example", "127.0.0.1"]);
    let b = |leaf| member("b.example", leaf);
    let with_chain = |chain| Member { name: "b.example".into(), chain };
    for (second, code, words) in [
        (good.clone(), "ring_duplicate_member", "a.example"),
        (member("a.example", Leaf::named(&["a.example"])), "ring_size", "a.example"),
        (member("c.example", leaf()), "ring_bad_certificate", "not for c.example"),
        (member("127.0.0.1", leaf()), "ring_bad_name", "127.0.0.1"),
        (member("b.example:443", leaf()), "ring_bad_name", "b.example:443"),
        (member("b\n", leaf()), "ring_bad_name", r"b\n"),
        (b(Leaf { validity: Validity::Expired, ..leaf() }), "ring_bad_certificate", "expired"),
        (b(Leaf { key: Key::Ed25519, ..leaf() }), "ring_unsupported_key", "b.example"),
        (with_chain(Ca::generate().issue(&leaf()).chain), "ring_bad_certificate", "not trusted"),
        (with_chain(vec![]), "ring_bad_certificate", "b.example"),
        (with_chain(vec![vec![]; 9]), "ring_chain_too_large", "b.example"),
        (with_chain(vec![vec![0; 16_385]]), "ring_chain_too_large", "b.example"),
    ] {
        let error = Ring::new(vec![good.clone(), second], &roots(), NOW).unwrap_err();
        assert!(error.code() == code && error.to_string().contains(words), "{error}");
    }
    for count in [0, 1, 65] {
        assert_eq!(
            Ring::new(vec![good.clone(); count], &roots(), NOW).unwrap_err().code(),
            "ring_size"
        );
    }
}

#[test]
fn rsa_keys_are_taken_by_size_and_exponent() {
    let takes = |bytes: usize, exponent: u32| {
        let modulus = rsa::BoxedUint::from_be_slice_vartime(&vec![0xff; bytes]);
        let der = rsa::PublicKey::new_unchecked(modulus, exponent.into()).to_public_key_der();
        branch::Key::from_spki(der.unwrap().as_bytes())
    };
    assert!(takes(256, 65_537).is_some());
    assert_eq!(
        [takes(255, 65_537), takes(1025, 65_537), takes(256, 3), takes(256, 65_539)],
        [const { None }; 4]
    );

    let (prg, branch) = (&mut Prg::new([1; 32]), takes(1024, 65_537).unwrap().branch(b""));
    let random = branch::SignatureNumbers::read(b"").or_random(0.into(), prg);
    let (commitment, respond) = branch.commit(&random, &[9; 16], prg);
    assert_eq!(commitment.len(), branch::MAX_PART_LEN);
    assert_eq!(branch.check(&commitment, &[9; 16], &respond(&[9; 16])), Some(()));
}

#[test]
fn the_greatest_ring_fits_its_limit() {
    let member = Member { name: "a".repeat(253), chain: vec![vec![0; 2048]; 8] };
    assert!(postcard::to_allocvec(&vec![member; MAX_MEMBERS]).unwrap().len() <= MAX_ENCODED_LEN);
}
