//! Honest provers.

use jurat_content::{Request, encode_requests_padded};
use jurat_mpc::zk::System;
use jurat_testkit::{Ca, Chain, Key, Leaf, Stock};
use jurat_tls::{Cipher, Group, Profile};

use super::scene::*;
use crate::{Member, Ring, Witness};

#[test]
fn every_key_is_proven_under_both_ciphers_and_all_groups() {
    let (banks, ring) = banks();
    for (shift, cipher) in [Cipher::Aes128, Cipher::Aes256].into_iter().enumerate() {
        for (at, bank) in banks.iter().enumerate() {
            let visit = bank.visit(&ring, Profile::tls13(cipher, Group::ALL[(at + shift) % 3]));
            let proof = visit.in_the_clear(&or_proof(&ring, visit.witness(&ring), None).unwrap());
            assert_eq!(proof.violated, None, "{} {cipher:?}", bank.name);
            let estimate = ring.and_gates(cipher, 1);
            assert!(
                estimate.abs_diff(proof.and_count) < estimate / 20,
                "{estimate} {}",
                proof.and_count
            );
        }
    }
}

#[test]
fn the_verifier_sees_the_same_sizes_and_no_name_or_certificate() {
    let (banks, ring) = banks();
    let sizes = banks.each_ref().map(|bank| {
        let visit = bank.visit(&ring, USUAL);
        let sent = visit.prove(&ring, System::QuickSilver).unwrap();
        let signature = visit.flight.signature();
        for secret in [
            bank.name.as_bytes(),
            &bank.identity.chain[0][..32],
            &signature[signature.len() - 16..],
        ] {
            let holds = |bytes: &[u8]| bytes.windows(secret.len()).any(|window| window == secret);
            assert!(!sent.iter().any(|(_, bytes)| holds(bytes)));
        }
        sent.into_iter().map(|(name, bytes)| (name, bytes.len())).collect::<Vec<_>>()
    });
    assert_eq!(sizes[0], sizes[1]);
    assert_eq!(sizes[0], sizes[2]);
}

#[test]
fn stock_servers_take_the_hello_and_the_padded_host() {
    let (banks, ring) = banks();
    for (index, server) in Stock::ALL.into_iter().enumerate() {
        for (at, bank) in banks.iter().enumerate() {
            let site = bank.settings().start_stock(server);
            let cipher = [Cipher::Aes128, Cipher::Aes256][usize::from(at == 1)];
            let profile = Profile::tls13(cipher, Group::ALL[(index + at) % 3]);
            let mut visit = Visit::to(site.address(), bank.name, &ring, profile);
            let port = [format!(":{}", site.address().port()), String::new()];
            visit.hosts = vec![format!("{}{}", bank.name, port[at % 2])];
            let request = Request::get(format!("https://{}/account.json", visit.hosts[0]));
            let answer =
                visit.fetch(&encode_requests_padded(&[request], ring.host_width()).unwrap().bytes);
            assert!(answer.ends_with(BODY), "{server:?} {answer}");
            assert_eq!(visit.refusal(&ring), None, "{server:?} {}", bank.name);
        }
    }
}

#[test]
fn the_statement_also_runs_as_a_garbled_proof() {
    let (banks, ring) = banks();
    assert_eq!(banks[1].visit(&ring, USUAL).prove(&ring, System::Garbled).err(), None);
}

#[test]
fn a_ring_of_64_is_proven() {
    let (banks, _) = banks();
    let keys = [Key::P256, Key::P384, Key::SecondRsa].into_iter().cycle();
    let others = (0..61).zip(keys).map(|(number, key)| {
        let name = format!("bank{number}.example");
        Member { chain: Ca::shared().issue(&Leaf { key, ..Leaf::named(&[&name]) }).chain, name }
    });
    let ring =
        Ring::new(others.chain(banks.iter().map(Bank::member)).collect(), &roots(), NOW).unwrap();
    assert_eq!(banks[2].visit(&ring, USUAL).prove(&ring, System::QuickSilver).err(), None);
}

#[test]
fn a_site_may_send_more_than_its_listed_chain_up_to_a_limit() {
    let mut banks = [Bank::new("a.example", Key::P256), Bank::new("b.example", Key::P256)];
    let leaf = Leaf { chain: Chain::Surplus, ..Leaf::named(&["a.example"]) };
    let surplus = Ca::shared().issue(&leaf);
    banks[0].identity = surplus.clone();
    banks[0].identity.chain = vec![surplus.chain[0].clone(), surplus.chain[2].clone()];
    let ring = ring_of(&banks);

    banks[0].identity = surplus;
    assert_eq!(banks[0].visit(&ring, USUAL).refusal(&ring), None);

    banks[0].identity.chain.extend(vec![Ca::shared().der(); 4]);
    let visit = banks[0].visit(&ring, USUAL);
    let error = Witness::new(&ring, visit.name, &visit.flight).err().unwrap();
    assert_eq!(error.code(), "ring_handshake_too_long");
}

#[test]
fn hellos_have_one_length_and_offer_only_the_listed_kinds_of_key() {
    let (banks, ring) = banks();
    let share = ephemeral(Group::X25519, 1).share();
    let hello = |name| ring.client_hello(name, [0; 32], [0; 32], USUAL, &share);
    let hellos = banks.each_ref().map(|bank| hello(bank.name).unwrap());
    assert!(hellos.iter().all(|hello| hello.message().len() == hellos[0].message().len()));
    assert!(hellos.iter().all(|hello| hello.message()[..hello.share_end()].ends_with(&share)));
    let after_share = |at: usize| &hellos[at].message()[hellos[at].share_end()..];
    assert!(after_share(0).starts_with(&[0, 13, 0, 12, 0, 10, 4, 3, 5, 3, 4, 1, 5, 1, 6, 1]));
    assert!(after_share(2).starts_with(&[0, 13, 0, 10, 0, 8, 8, 4, 4, 1, 5, 1, 6, 1]));

    assert_eq!(hello("A.Example.").unwrap().message(), hellos[0].message());
    assert_eq!(hello("c.example").unwrap_err().code(), "outside_ring");
    let old = Profile::tls12(Cipher::Aes128, Group::X25519, true);
    let error = ring.client_hello("a.example", [0; 32], [0; 32], old, &share).unwrap_err();
    assert_eq!(error.code(), "ring_needs_tls13");
}
