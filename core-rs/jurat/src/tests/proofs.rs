//! Honest proofs in every mode.

use jurat_testkit::{Script, Site, Version, http_response};

use super::scene::GARBLED;
use super::trial::{ENGINES, Trial};
use crate::{Engine, Mode, Request};

const ACCOUNT: &[u8] =
    br#"{"iban":"DE02120300000000202051","owner":{"name":"Zoe Muller"},"balance":12345.67}"#;

fn bank(version: Version) -> Site {
    Site::builder()
        .versions(&[version])
        .script(Script::reply(http_response("application/json", ACCOUNT)))
        .start()
}

#[test]
fn every_mode_shows_claims_and_commits_in_both_versions() {
    for version in [Version::Tls13, Version::Tls12] {
        let joint = GARBLED.into_iter().flat_map(|mode| ENGINES.map(|engine| (mode, engine)));
        for (mode, engine) in joint.chain([(Mode::Proxy, Engine::default())]) {
            let site = bank(version);
            let request =
                Request::get(site.url("/account?id=7")).header("Cookie", "session=hunter2hunter2");
            let outcome = Trial::of(vec![request])
                .mode(mode)
                .engine(engine)
                .reveal("$.owner.name")
                .claim("$.balance >= 10000")
                .commit("$.balance")
                .run();
            let payload = outcome.payload();
            assert_eq!((payload.mode, payload.site.as_str()), (mode, "localhost"));
            assert_eq!(outcome.values(), ["Zoe Muller"]);
            assert_eq!(payload.exchanges[0].claims[0].value, "10000");
            println!("{version:?} {mode:?} {:?}", outcome.proven().stats);
        }
    }
}

#[test]
fn the_prover_can_dial_the_site_itself() {
    for version in [Version::Tls13, Version::Tls12] {
        let site = bank(version);
        let payload = Trial::get(site.url("/")).direct().reveal("body").run().payload();
        assert_eq!((payload.route, payload.port), (crate::Route::Prover, None));
        assert_eq!(payload.exchanges[0].fields[0].value.as_bytes(), ACCOUNT);
    }
}
