//! Rule P4: a search for secrets in all that the verifier gets.

use std::collections::HashMap;

use jurat_circuits::bits;
use jurat_testkit::gcm;
use jurat_testkit::{Script, Version};
use jurat_tls::tls13::{HandshakeSecret, TrafficSecrets};
use jurat_tls::{Cipher, Secret};
use zeroize::Zeroizing;

use super::scene::*;
use super::trial::Trial;
use crate::schedule::clear::ClearKeys;
use crate::{Engine, Mode, Request};

const CLIENT_HANDSHAKE: &str = "client's handshake secret";
const SHOWN: &str = "Zoe Muller of Hamburg";
/// The cookie is longer than a record of the request. None has a run of zeros, as the dates in a
/// certificate do.
const HIDDEN: [(&str, &str); 7] = [
    (
        "cookie",
        "ogyjey4XVnHrkgn5ZYXltMT02fLPFlDf51Hs4J20FzLAksYccMrHDv9mzmNrwUtI4gdoVMoulCcR37T7br7Wz6MYslBix7uackWwsg8AmddkPjcEp9hGVz9DozcAp3ZEbp",
    ),
    ("query value", "x7Kp2mWq9ZtR"),
    ("new cookie", "vB4nJ8sLd3HyT6cX"),
    ("sibling's key", "internal_risk_grade"),
    ("sibling's value", "DE89370400445532013861XY"),
    ("claimed value", "48151623.42"),
    ("committed value", "27182818284"),
];

type Secrets = Vec<(&'static str, Vec<u8>)>;

/// Finds any eight consecutive bytes of a secret: at any offset in bits, with the bits of each
/// byte in either order, and forwards or backwards.
struct Search {
    windows: HashMap<[u8; 7], &'static str>,
    /// By a window's first three bytes.
    possible: Vec<bool>,
}

impl Search {
    fn new(secrets: &Secrets) -> Self {
        let mut search = Self { windows: HashMap::new(), possible: vec![false; 1 << 24] };
        let mirrored =
            |bytes: &[u8]| bytes.iter().map(|byte| byte.reverse_bits()).collect::<Vec<_>>();
        for (name, secret) in secrets {
            let backwards: Vec<u8> = secret.iter().rev().copied().collect();
            for form in [mirrored(secret), mirrored(&backwards), secret.clone(), backwards] {
                for window in bits::from_bytes(&form).windows(56).map(bits::to_bytes) {
                    for window in [mirrored(&window), window] {
                        search.possible[Self::index(&window)] = true;
                        search.windows.insert(window.try_into().unwrap(), name);
                    }
                }
            }
        }
        search
    }

    fn index(window: &[u8]) -> usize {
        usize::from(window[0]) << 16 | usize::from(window[1]) << 8 | usize::from(window[2])
    }

    fn found_in(&self, messages: &[(&str, Vec<u8>)]) -> Vec<&'static str> {
        let windows = messages.iter().flat_map(|(_, bytes)| bytes.windows(7));
        let candidates = windows.filter(|window| self.possible[Self::index(window)]);
        let mut found: Vec<_> =
            candidates.filter_map(|window| self.windows.get(window)).copied().collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}

#[test]
fn the_search_finds_a_piece_of_a_secret_at_any_offset() {
    let secret = HIDDEN[4].1.as_bytes();
    let search = Search::new(&vec![("secret", secret.to_vec())]);
    for offset in 0..8 {
        let shifted =
            [vec![true; offset], bits::from_bytes(&secret[9..17]), vec![true; 9]].concat();
        assert_eq!(search.found_in(&[("", bits::to_bytes(&shifted))]), ["secret"]);
    }
}

/// A chunk ends in the middle of the sibling's value, and a record in the middle of the new cookie.
fn script() -> Script {
    let [_, _, cookie, key, value, claimed, committed] = HIDDEN.map(|(_, text)| text);
    let body = format!(
        r#"{{"{key}":"{value}","name":"{SHOWN}","balance":{claimed},"points":{committed}}}"#
    );
    let (first, second) = body.split_at(body.find(value).unwrap() + value.len() / 2);
    let response = format!(
        "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nSet-Cookie: {cookie}\r\n\
         Transfer-Encoding: chunked\r\n\r\n{:x}\r\n{first}\r\n{:x}\r\n{second}\r\n0\r\n\r\n",
        first.len(),
        second.len()
    );
    let (first, second) = response.split_at(response.find(cookie).unwrap() + cookie.len() / 2);
    Script::new().read_request().write(first).ticket().write(second).close_notify()
}

/// Notes each secret that the prover works out.
fn noting_secrets(mut trial: Trial, version: Version) -> (Trial, impl FnOnce() -> Secrets) {
    let (notes, noted) = shared::<Secrets>();
    let note = move |name, secret: &[u8]| notes.borrow_mut().push((name, secret.to_vec()));
    let [note_keys, note_shared, note_traffic, note_share] = [(); 4].map(|()| note.clone());
    trial = trial
        .cheat("prover's keys", move |keys: &mut ClearKeys| {
            note_keys("root secret", &keys.root);
            note_keys("client's key", keys.client.key());
            note_keys("client's IV", keys.client.iv());
            note_keys("client's hash key", &gcm::hash_key(keys.client.key()));
            (0..4).for_each(|record| {
                note_keys(
                    "client's mask",
                    &gcm::mask(keys.client.key(), jurat_tls::nonce(keys.client.iv(), record)),
                )
            });
            note_keys("site's key", keys.site.key());
            note_keys("site's IV", keys.site.iv());
            note_keys("site's hash key", &gcm::hash_key(keys.site.key()));
            if version == Version::Tls13 {
                note_keys(CLIENT_HANDSHAKE, &keys.finished);
            }
        })
        .cheat("prover's shared secret", move |secret: &mut Secret| {
            note_shared("shared secret", secret);
            let handshake = HandshakeSecret::new(Cipher::Aes128, secret);
            note_shared("derived secret", &handshake.derived());
            note_shared("master secret", handshake.master().as_bytes());
        });
    if version == Version::Tls13 {
        trial = trial.cheat("prover's traffic secrets", move |secrets: &mut TrafficSecrets| {
            note_traffic("client's traffic secret", &secrets.client);
            note_traffic("site's traffic secret", &secrets.site);
        });
    }
    if trial.job.mode != Mode::Proxy {
        trial = trial.cheat("prover's share", move |share: &mut Zeroizing<Vec<bool>>| {
            note_share("prover's share", &bits::to_bytes(share));
        });
    }
    (trial, move || noted.take())
}

#[test]
fn p4_the_verifier_gets_no_hidden_value_and_no_key() {
    let tunnelled = in_both_engines(GARBLED).map(|case| (case, false));
    let others =
        [(Mode::Proxy, false), (Mode::Mpc, true)].into_iter().flat_map(|(mode, direct)| {
            VERSIONS.map(|version| ((version, mode, Engine::default()), direct))
        });
    for ((version, mode, engine), direct) in tunnelled.chain(others) {
        let site = scripted(version, script());
        let request = Request::get(site.url(&format!("/account?id={}", HIDDEN[1].1)));
        let trial =
            Trial::of(vec![request.header("Cookie", HIDDEN[0].1)]).mode(mode).engine(engine);
        let trial = trial.reveal("$.name").claim("$.balance > 5").commit("$.points");
        let (trial, noted) = noting_secrets(if direct { trial.direct() } else { trial }, version);
        let outcome = trial.run();
        assert_eq!(outcome.values(), [SHOWN]);

        let mut secrets = noted();
        secrets.extend(HIDDEN.map(|(name, text)| (name, text.as_bytes().to_vec())));
        secrets.push(("shown value", SHOWN.into()));
        let search = Search::new(&secrets);

        // What the verifier sends is what it got from the site, or decoded from its labels.
        assert_eq!(search.found_in(&outcome.verifier_sent), [""; 0]);
        let payload = format!("{:?}", outcome.payload()).into_bytes();
        assert_eq!(search.found_in(&[("Token", payload)]), ["shown value"]);
        let done = outcome.prover_sent.iter().rposition(|(name, _)| *name == "ToSite").unwrap();
        let (live, frozen) = outcome.prover_sent.split_at(done + 1);
        assert_eq!(search.found_in(live), [""; 0]);
        // These are meant to be opened, and show that the search works.
        let mut opened = vec!["shown value", "site's hash key"];
        if version == Version::Tls13 {
            opened.insert(0, CLIENT_HANDSHAKE);
        }
        assert_eq!(search.found_in(frozen), opened);
    }
}
