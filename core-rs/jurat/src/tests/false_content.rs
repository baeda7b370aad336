//! A prover that lies in its disclosure, through the real proof: rules S8, S9 and S10. The
//! catalogue of such lies is in `jurat-disclosure`.

use jurat_attestation::{Payload, pedersen};
use jurat_mpc::zk::{Accepted, ProofEnd};
use jurat_primitives::Block;
use jurat_testkit::{Script, Version};
use jurat_tls::Secret;

use super::scene::*;
use super::trial::MODES;
use crate::Verified;
use crate::records::Decrypted;

#[test]
fn s8_a_hidden_gap_cannot_move_a_field() {
    const TRUTH: &str = r#"{"balance":5,"limit":9000}"#;
    const PRETENDED: &str = r#"{"balance":          9000}"#;
    for mode in MODES {
        ask(&scripted(Version::Tls13, Script::reply(json(TRUTH))), Version::Tls13, mode)
            .cheat("prover's reading", |read: &mut Decrypted| {
                replace(&mut read.data, TRUTH, PRETENDED);
            })
            .shameless()
            .run()
            .assert_prover_failed("the whitespace before a JSON value");
    }
}

#[test]
fn s8_a_hidden_cookie_cannot_add_a_header() {
    for mode in KEYED {
        let site = bank(Version::Tls13);
        let outcome = ask(&site, Version::Tls13, mode)
            .cheat("prover's sealed requests", |text: &mut Secret| {
                replace(text, COOKIE, "a\r\nX-User: admin");
            })
            .shameless()
            .run();
        assert!(String::from_utf8_lossy(&site.requests()[0]).contains("\r\nX-User: admin\r\n"));
        outcome.assert_prover_failed("a hidden header of the request");
    }
}

#[test]
fn s9_a_claim_does_not_hold_of_a_prefix() {
    for mode in MODES {
        let site = bank(Version::Tls13);
        visit(site.url("/"), Version::Tls13, mode)
            .claim("$.balance < 50")
            .cheat("prover's reading", |read: &mut Decrypted| {
                replace(&mut read.data, ":1000,", ":10  ,");
            })
            .shameless()
            .run()
            .assert_prover_failed("a claim");
    }
}

#[test]
fn s9_a_commitment_to_another_value_is_refused() {
    for mode in MODES {
        let site = bank(Version::Tls13);
        let one = pedersen::generators().0.compress().0;
        visit(site.url("/"), Version::Tls13, mode)
            .commit("$.balance")
            .prover_tampers(nth("PedersenPoints", 0, move |bytes| {
                bytes[1..33].copy_from_slice(&one)
            }))
            .run()
            .assert_prover_failed("the commitments to hidden values");
    }
}

#[test]
fn s10_nothing_is_signed_if_the_last_check_fails() {
    for mode in MODES {
        ask(&bank(Version::Tls13), Version::Tls13, mode)
            .prover_edits(|end: &mut ProofEnd| end.sums[0] ^= Block::ONE)
            .run()
            .assert_prover_failed("the gates of the proof");
    }
}

/// Whether a type implements a trait. The inherent constant is chosen where its bound holds.
macro_rules! implements {
    ($type:ty: $($bound:tt)+) => {{
        struct Probe<T>(std::marker::PhantomData<T>);
        #[allow(dead_code)]
        trait Otherwise {
            const HOLDS: bool = false;
        }
        impl<T> Otherwise for Probe<T> {}
        #[allow(dead_code)]
        impl<T: $($bound)+> Probe<T> {
            const HOLDS: bool = true;
        }
        Probe::<$type>::HOLDS
    }};
}

/// That there is no public constructor either is a doctest of [`Verified`].
#[test]
fn s10_no_trait_makes_or_copies_what_signing_takes() {
    let found = [
        implements!(Payload: Clone),
        implements!(Verified: Clone),
        implements!(Verified: Default),
        implements!(Verified: From<Payload>),
        implements!(Verified: serde::de::DeserializeOwned),
        implements!(Accepted: Clone),
        implements!(Accepted: Default),
    ];
    assert_eq!(found, [true, false, false, false, false, false, false]);
}
