//! The client presents no certificate: rule S12.

use jurat_testkit::{ClientCertificate, Script, Site, SiteBuilder, Version};
use jurat_tls::{ContentType, Record};

use super::compatibility::assert_documented;
use super::hidden_site;
use super::scene::*;
use super::trial::Trial;
use crate::Mode;
use crate::failure::Result;
use crate::messages::RequestLength;

const CODE: &str = "client_certificate_requested";

fn asking(settings: SiteBuilder) -> Site {
    settings.client_certificate(ClientCertificate::Optional).start()
}

fn asking_bank(version: Version) -> Site {
    asking(Site::builder().versions(&[version]).script(Script::reply(json(POOR))))
}

fn going_on(trial: Trial) -> Trial {
    trial.cheat("prover's own check of the flight", |verdict: &mut Result<()>| *verdict = Ok(()))
}

/// The site takes each of these flights and answers, so only the verifier can object.
#[test]
fn s12_in_mpc_a_flight_of_the_provers_own_is_refused() {
    for version in VERSIONS {
        let rewrite = move |RequestLength { flight, .. }: &mut RequestLength| {
            let first = Record::parse(flight).unwrap().unwrap();
            // TLS 1.3 loses its ChangeCipherSpec, and TLS 1.2 has its first record cut in two.
            let pieces = first.payload.chunks(30).filter(|_| version == Version::Tls12);
            let records = pieces.flat_map(|payload| {
                Record { content_type: ContentType::Handshake, payload }.to_bytes()
            });
            *flight = records.chain(flight[first.wire_len()..].iter().copied()).collect();
        };
        let site = asking_bank(version);
        let outcome = ask(&site, version, Mode::Mpc).prover_edits(rewrite).run();
        assert_eq!(site.requests().len(), 1);
        outcome.assert_prover_failed("the client's handshake records");
    }
}

#[test]
fn s12_a_prover_that_dials_cannot_be_asked_for_a_certificate_in_tls13() {
    let site = asking_bank(Version::Tls13);
    let trial = || ask(&site, Version::Tls13, Mode::Mpc).direct();
    assert_documented(CODE, trial().run().fails_with(CODE));
    going_on(trial()).run().assert_verifier_refused(CODE);
    assert!(site.requests().is_empty());
}

#[test]
fn s12_in_tls12_the_sites_finished_shows_that_none_was_presented() {
    let site = asking_bank(Version::Tls12);
    assert_eq!(ask(&site, Version::Tls12, Mode::Mpc).direct().run().values(), ["1000"]);
}

#[test]
fn s12_a_hidden_site_is_proven_not_to_have_asked() {
    let site = asking(hidden_site::member_settings(0));
    let outcome = hidden_site::hide(&site, 0).run();
    outcome.assert_prover_refused(CODE);
    assert_eq!(outcome.verifier_error().code, "prover_gave_up");
    assert!(site.requests().is_empty());

    let outcome = going_on(hidden_site::hide(&site, 0)).shameless().run();
    outcome.assert_prover_failed(jurat_ring::checks::NO_CERTIFICATE_REQUEST);
}
