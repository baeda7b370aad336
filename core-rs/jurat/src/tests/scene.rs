//! What the tests of the security rules share: a site, a request, and ways to judge a refusal.

use std::cell::RefCell;
use std::rc::Rc;

use jurat_channel::testing::Tamper;
use jurat_testkit::{Script, Site, Version, http_response};
use jurat_tls::{Cipher, Group};

use super::trial::{ENGINES, Outcome, Sent, Trial};
use crate::{Engine, Error, Fault, Mode, Profile, Request};

pub const VERSIONS: [Version; 2] = [Version::Tls13, Version::Tls12];
pub const GARBLED: [Mode; 2] = [Mode::Mpc, Mode::Split];
/// The modes in which the prover holds the client's key.
pub const KEYED: [Mode; 2] = [Mode::Split, Mode::Proxy];

pub const POOR: &str = r#"{"balance":1000,"limit":50}"#;
pub const RICH: &str = r#"{"balance":9000,"limit":50}"#;
pub const COOKIE: &str = "session=77777777";

pub fn in_both_versions<const N: usize>(modes: [Mode; N]) -> impl Iterator<Item = (Version, Mode)> {
    let all = VERSIONS.into_iter().flat_map(move |version| modes.map(|mode| (version, mode)));
    all.inspect(|(version, mode)| println!("{version:?}, {mode}"))
}

pub fn in_both_engines<const N: usize>(
    modes: [Mode; N],
) -> impl Iterator<Item = (Version, Mode, Engine)> {
    let all =
        in_both_versions(modes).flat_map(|(version, mode)| ENGINES.map(|it| (version, mode, it)));
    all.inspect(|(.., engine)| println!("{engine:?}"))
}

pub fn profile(version: Version) -> Profile {
    match version {
        Version::Tls13 => Profile::tls13(Cipher::Aes128, Group::X25519),
        _ => Profile::tls12(Cipher::Aes128, Group::X25519, true),
    }
}

pub fn json(body: &str) -> Vec<u8> {
    http_response("application/json", body)
}

pub fn scripted(version: Version, script: Script) -> Site {
    Site::builder().versions(&[version]).script(script).start()
}

pub fn bank(version: Version) -> Site {
    scripted(version, Script::reply(json(POOR)))
}

/// A request with a cookie. The profile is known, so the site sees one connection.
pub fn visit(url: String, version: Version, mode: Mode) -> Trial {
    Trial::of(vec![Request::get(url).header("Cookie", COOKIE)])
        .mode(mode)
        .with(|trial| trial.job.profile = Some(profile(version)))
}

pub fn ask(site: &Site, version: Version, mode: Mode) -> Trial {
    visit(site.url("/accounts/mine"), version, mode).reveal("$.balance")
}

/// For the rules of the engine in which the prover garbles.
pub fn ask_garbling(site: &Site, version: Version, mode: Mode) -> Trial {
    ask(site, version, mode).engine(Engine::ProverGarbles)
}

/// Overwrites the first `from` with `to`, which is as long.
#[track_caller]
pub fn replace(bytes: &mut [u8], from: &str, to: &str) {
    let at = bytes.windows(from.len()).position(|window| window == from.as_bytes()).unwrap();
    bytes[at..][..from.len()].copy_from_slice(to.as_bytes());
}

/// Changes the encoding of one message: the `n`th with this name, from 0.
pub fn nth(
    wanted: &'static str,
    n: usize,
    mut change: impl FnMut(&mut Vec<u8>) + 'static,
) -> Tamper {
    let mut seen = 0;
    Box::new(move |name, bytes| {
        if name == wanted {
            if seen == n {
                change(bytes);
            }
            seen += 1;
        }
    })
}

pub fn count(sent: &Sent, wanted: &str) -> usize {
    sent.iter().filter(|(name, _)| *name == wanted).count()
}

/// Two handles on one value: one for a dishonest role, and one for the test.
pub fn shared<T: Default>() -> (Rc<RefCell<T>>, Rc<RefCell<T>>) {
    let value = Rc::<RefCell<T>>::default();
    (value.clone(), value)
}

#[track_caller]
fn assert_cheated(error: &Error, code: &str, fault: Fault, check: &str) {
    // What a party only heard from the other one begins differently.
    let (party, _) = code.split_once('_').unwrap();
    let start = format!("The {party} failed the check of {check}.");
    assert!(error.message.starts_with(&start), "{error:?}");
    assert_eq!((error.code.as_str(), error.fault), (code, fault));
}

impl Outcome {
    #[track_caller]
    pub fn assert_prover_failed(&self, check: &str) {
        assert_cheated(self.verifier_error(), "prover_cheated", Fault::User, check);
        assert_eq!(count(&self.verifier_sent, "Token"), 0);
    }

    #[track_caller]
    pub fn assert_verifier_failed(&self, check: &str) {
        assert_cheated(self.prover_error(), "verifier_cheated", Fault::Verifier, check);
    }

    /// The verifier found this out by itself.
    #[track_caller]
    pub fn assert_verifier_refused(&self, code: &str) {
        let error = self.verifier_error();
        assert!(error.code == code && !error.message.contains("ended the session"), "{error:?}");
    }

    /// The prover found this out by itself.
    #[track_caller]
    pub fn assert_prover_refused(&self, code: &str) {
        let error = self.prover_error();
        assert!(error.code == code && !error.message.contains("ended the session"), "{error:?}");
    }
}
