//! Provers that lie, each refused by the check that is meant for it.

use jurat_channel::Error::{Cheating, Malformed};
use jurat_channel::testing::edit;
use jurat_mpc::zk::System;
use jurat_testkit::{Ca, ClientCertificate, Key, Leaf, Stock};
use jurat_tls::{ClientHello, Group, HELLO_SESSION_ID, Offer};

use super::scene::*;
use crate::checks::*;
use crate::tampering::rewrite;
use crate::{PublicHandshake, RingCommitments, RingResponses, Witness};

#[test]
fn a_site_outside_the_ring_is_refused() {
    let (banks, ring) = banks();
    for (index, key) in [Key::P256, Key::P384, Key::SecondRsa].into_iter().enumerate() {
        let visit = Bank::new(banks[index].name, key).visit(&ring, USUAL);
        let error = Witness::new(&ring, visit.name, &visit.flight).err().unwrap();
        assert_eq!(error.code(), "outside_ring");
        let _lie = rewrite(move |parts| parts.index = Some(index));
        assert_eq!(visit.refusal(&ring), Some(SIGNATURE));
    }
}

/// Each server answers other extensions, so the request lies at another offset.
#[test]
fn a_site_that_asks_for_a_client_certificate_is_refused() {
    let (banks, ring) = banks();
    let settings = || banks[0].settings().client_certificate(ClientCertificate::Optional);
    let (own, stock) = (settings().start(), settings().start_stock(Stock::Nginx));
    for address in [own.address(), stock.address()] {
        let visit = Visit::to(address, banks[0].name, &ring, USUAL);
        assert_eq!(visit.refusal(&ring), Some(NO_CERTIFICATE_REQUEST));
    }
}

#[test]
fn a_replayed_signature_is_refused() {
    let (banks, ring) = banks();
    for bank in &banks {
        let (old, mut new) = (bank.visit(&ring, USUAL), bank.visit(&ring, USUAL));
        let parts = old.witness(&ring).parts;
        {
            let signature = parts.signature.clone();
            let _lie = rewrite(move |parts| parts.signature = signature.clone());
            assert_eq!(new.refusal(&ring), Some(SIGNATURE));
        }
        // The old hash is truly signed, but is not that of this transcript.
        let mut membership = or_proof(&ring, old.witness(&ring), None).unwrap();
        membership.witness = Some(new.witness(&ring));
        assert_eq!(new.in_the_clear(&membership).violated, Some(SIGNED_HASH));

        // The whole old transcript has another key share of the site's, and then of the client's.
        let _lie = rewrite(move |own| *own = parts.clone());
        assert_eq!(new.refusal(&ring), Some(SERVER_HELLO));
        new.client_share = ephemeral(Group::X25519, 2).share();
        assert_eq!(new.refusal(&ring), Some(CLIENT_SHARE));
    }
}

#[test]
fn a_point_in_the_session_id_or_the_random_is_refused() {
    let (banks, ring) = banks();
    let site = banks[0].settings().start();
    let joint: [u8; 32] = ephemeral(Group::X25519, 2).share().try_into().unwrap();
    let own = ephemeral(Group::X25519, 1);
    let hello = ring.client_hello(banks[0].name, joint, joint, USUAL, &own.share()).unwrap();
    let mut visit = Visit::with(site.address(), banks[0].name, hello, own);
    assert_eq!(visit.flight.transcript()[HELLO_SESSION_ID], joint);
    assert_eq!(visit.refusal(&ring), None);

    // The site echoes the session id, so the point lies in its hello too.
    let true_share = std::mem::replace(&mut visit.site_share, joint.into());
    assert_eq!(visit.refusal(&ring), Some(SERVER_HELLO));
    (visit.client_share, visit.site_share) = (joint.into(), true_share);
    assert_eq!(visit.prove(&ring, System::QuickSilver).err(), Some(Cheating(CLIENT_SHARE)));
}

#[test]
fn a_hello_of_another_shape_is_refused() {
    let (banks, ring) = banks();
    let (site, key) = (banks[0].settings().start(), ephemeral(Group::X25519, 1));
    let offer = Offer::exact(USUAL).unwrap();
    let hello = ClientHello::new(banks[0].name, [0; 32], [0; 32], offer, Some(&key.share()));
    let visit = Visit::with(site.address(), banks[0].name, hello.unwrap(), key);
    assert_eq!(visit.refusal(&ring), Some(CLIENT_SHARE));
}

#[test]
fn host_is_the_true_name_with_at_most_a_port() {
    let (banks, ring) = banks();
    let mut visit = banks[0].visit(&ring, USUAL);
    let membership = or_proof(&ring, visit.witness(&ring), None).unwrap();
    visit.hosts = ["a.example", "a.example:9", "a.example:65530"].map(String::from).into();
    assert_eq!(visit.in_the_clear(&membership).violated, None);
    for host in [
        "bank.example",
        "a.exampl",
        " a.example",
        "a.example.evil.example",
        "a.example1",
        "a.example:",
        "a.example::1",
        "a.example:1:1",
        "a.example:1/",
        "a.example :1",
        "a.example:1 1",
        "a.example\r\nX: y",
        "a.example                  x",
    ] {
        visit.hosts[1] = host.into();
        assert_eq!(visit.in_the_clear(&membership).violated, Some(HOST), "{host:?}");
    }
    visit.hosts[1] = banks[1].name.into();
    assert_eq!(visit.prove(&ring, System::QuickSilver).err(), Some(Cheating(HOST)));
}

#[test]
fn the_server_name_is_that_of_the_chosen_member() {
    let identity = Ca::shared().issue(&Leaf::named(&["a.example", "b.example"]));
    let banks = ["a.example", "b.example"].map(|name| Bank { name, identity: identity.clone() });
    let ring = ring_of(&banks);
    let mut visit = banks[0].visit(&ring, USUAL);
    assert_eq!(visit.refusal(&ring), None);
    visit.hosts = vec!["b.example".into()];
    let _lie = rewrite(|parts| parts.index = Some(1));
    assert_eq!(visit.refusal(&ring), Some(SERVER_NAME));
}

#[test]
fn the_chosen_member_is_the_one_whose_branch_was_true() {
    let (banks, ring) = banks();
    let visit = banks[0].visit(&ring, USUAL);
    let mut membership = or_proof(&ring, visit.witness(&ring), None).unwrap();
    for (chosen, check) in [
        ([false, true, false], CHALLENGES),
        ([false, false, false], ONE_MEMBER),
        ([true, true, false], ONE_MEMBER),
        ([true, true, true], ONE_MEMBER),
    ] {
        membership.committed[..3].copy_from_slice(&chosen);
        assert_eq!(visit.in_the_clear(&membership).violated, Some(check));
    }
}

#[test]
fn each_hash_and_the_finished_are_those_of_the_transcript() {
    let (banks, ring) = banks();
    type Lie = fn(&mut Visit, &mut crate::WitnessParts);
    let lies: [(Lie, _); 7] = [
        (|visit, _| visit.hello_hash[0] ^= 1, HELLO_HASH),
        (|visit, _| visit.flight_hash[31] ^= 1, FLIGHT_HASH),
        (|visit, _| visit.site_secret[5] ^= 1, FINISHED),
        (|_, parts| *parts.transcript.last_mut().unwrap() ^= 1, FINISHED),
        (|_, parts| parts.signed_len += 1, SIGNED_HASH),
        (|_, parts| parts.signed_len = 100, LENGTHS),
        (|_, parts| parts.signed_len = parts.transcript.len(), LENGTHS),
    ];
    for (lie, check) in lies {
        let mut visit = banks[0].visit(&ring, USUAL);
        let mut membership = or_proof(&ring, visit.witness(&ring), None).unwrap();
        lie(&mut visit, &mut membership.witness.as_mut().unwrap().parts);
        assert_eq!(visit.in_the_clear(&membership).violated, Some(check));
    }
}

#[test]
fn a_proof_with_every_branch_simulated_is_refused() {
    let (banks, ring) = banks();
    let mut witness = banks[0].visit(&ring, USUAL).witness(&ring);
    witness.parts.index = None;
    assert_eq!(or_proof(&ring, witness, None).err(), Some(Cheating(SIGNATURE)));
}

#[test]
fn messages_of_the_wrong_shape_are_refused() {
    let (banks, ring) = banks();
    let visit = banks[0].visit(&ring, USUAL);
    let [first, last] = ["RingCommitments", "RingResponses"].map(Malformed);
    for (tamper, error) in [
        (edit(|message: &mut RingCommitments| message.signed_hash.push(0)), &first),
        (edit(|message: &mut RingCommitments| message.commitments.push(0)), &first),
        (edit(|message: &mut RingCommitments| message.commitments.truncate(9)), &first),
        (edit(|message: &mut RingResponses| message.challenges.push([0; 16])), &last),
        (edit(|message: &mut RingResponses| message.responses.clear()), &last),
        (
            edit(|message: &mut RingCommitments| message.commitments.fill(0xff)),
            &Cheating(SIGNATURE),
        ),
        (edit(|message: &mut RingResponses| message.responses.fill(0xff)), &Cheating(SIGNATURE)),
    ] {
        assert_eq!(or_proof(&ring, visit.witness(&ring), tamper).err().as_ref(), Some(error));
    }
    let Visit { client_share, site_share, hello_hash, .. } = &visit;
    for (share, hash) in [(&site_share[1..], &hello_hash[..]), (site_share, &hello_hash[1..])] {
        let error = PublicHandshake::new(USUAL, client_share, share, hello_hash, hash).unwrap_err();
        assert_eq!(error.code(), "ring_bad_handshake");
    }
}
