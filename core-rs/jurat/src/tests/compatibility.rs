//! Versions, groups, ciphers and modes, against five servers.

use jurat_testkit::{Group, Key, Leaf, SiteBuilder, Stock, Suite, Version};
use jurat_tls::Cipher;

use super::account::*;
use super::trial::{MODES, Trial};
use crate::{Mode, Profile};

const GROUPS: [(Group, jurat_tls::Group); 3] = [
    (Group::X25519, jurat_tls::Group::X25519),
    (Group::P256, jurat_tls::Group::P256),
    (Group::P384, jurat_tls::Group::P384),
];
const CIPHERS: [(Suite, Cipher); 2] =
    [(Suite::Aes128, Cipher::Aes128), (Suite::Aes256, Cipher::Aes256)];

/// A site that accepts one version, one group and one cipher.
#[derive(Clone, Copy, Debug)]
struct Combination {
    version: Version,
    group: (Group, jurat_tls::Group),
    cipher: (Suite, Cipher),
}

impl Combination {
    /// The groups vary fastest.
    fn all() -> impl Iterator<Item = Self> {
        VERSIONS.into_iter().flat_map(|version| {
            let with = move |cipher| GROUPS.map(|group| Self { version, group, cipher });
            CIPHERS.into_iter().flat_map(with)
        })
    }

    /// In TLS 1.2, an ECDSA certificate's curve has to be among the site's groups.
    fn is_rsa(self) -> bool {
        self.group.0 != Group::P256
    }

    fn settings(self) -> SiteBuilder {
        let key = if self.is_rsa() { Key::RsaPss } else { Key::P256 };
        let site = bank(self.version).leaf(Leaf { key, ..Leaf::default() });
        site.groups(&[self.group.0]).suites(&[self.cipher.0])
    }

    fn prove(self, url: String, mode: Mode, profile: Option<Profile>) {
        let trial = Trial::get(url).mode(mode).reveal("$.owner.name");
        let outcome = trial.with(|trial| trial.job.profile = profile).run();
        assert_eq!(outcome.values(), [NAME]);

        let (version, prefix) = match self.version {
            Version::Tls13 => ("1.3", ""),
            _ if self.is_rsa() => ("1.2", "ECDHE_RSA_WITH_"),
            _ => ("1.2", "ECDHE_ECDSA_WITH_"),
        };
        let cipher = match self.cipher.1 {
            Cipher::Aes128 => "AES_128_GCM_SHA256",
            Cipher::Aes256 => "AES_256_GCM_SHA384",
        };
        let payload = outcome.payload();
        assert_eq!((payload.mode, payload.tls.version.as_str()), (mode, version));
        assert_eq!(payload.tls.suite, format!("TLS_{prefix}{cipher}"));
        assert_eq!(payload.tls.group, self.group.1.name());
    }
}

fn on_rustls(mode: Mode) {
    for combination in announced(Combination::all()) {
        let site = combination.settings().start();
        combination.prove(site.url("/account.json"), mode, None);
    }
}

/// Each version and cipher meets all three modes, one with each group.
fn on_stock(server: Stock) {
    for (index, combination) in announced(Combination::all().enumerate()) {
        let (mut settings, mut profile) = (combination.settings(), None);
        // Go cannot limit the ciphers of TLS 1.3, so there the prover does.
        if !settings.runs_on(server) {
            settings = settings.suites(&[Suite::Aes128, Suite::Aes256, Suite::ChaCha20]);
            profile = (combination.cipher.1 == Cipher::Aes256)
                .then_some(Profile::tls13(Cipher::Aes256, combination.group.1));
        }
        let site = settings.start_stock(server);
        let mode = MODES[(index + index / 3 + server as usize) % 3];
        combination.prove(site.url("/account.json"), mode, profile);
    }
}

#[test]
fn rustls_in_mpc() {
    on_rustls(Mode::Mpc);
}

#[test]
fn rustls_in_split() {
    on_rustls(Mode::Split);
}

#[test]
fn rustls_in_proxy() {
    on_rustls(Mode::Proxy);
}

#[test]
fn nginx() {
    on_stock(Stock::Nginx);
}

#[test]
fn caddy() {
    on_stock(Stock::Caddy);
}

#[test]
fn gnutls_serv() {
    on_stock(Stock::GnuTls);
}

#[test]
fn node() {
    on_stock(Stock::Node);
}

/// The manual must quote this refusal as users get it. Returns it without who passed it on.
#[track_caller]
pub(super) fn assert_documented(code: &str, message: &str) -> String {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/compatibility.md");
    let message = message.trim_start_matches("The verifier ended the session: ");
    let row = format!("| `{code}` | {message} |");
    assert!(std::fs::read_to_string(path).unwrap().contains(&row), "{path} lacks: {row}");
    message.into()
}
