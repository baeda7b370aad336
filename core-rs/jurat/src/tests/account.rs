//! A small account page, and the ways to go through modes and versions with it.

use jurat_testkit::{Script, Site, SiteBuilder, Version, http_response};

use super::trial::{MODES, Outcome, Trial};
use crate::{Mode, Request};

pub(super) const ACCOUNT: &str =
    r#"{"iban":"DE02120300000000202051","owner":{"name":"Zoë Müller"},"balance":12345.67}"#;
pub(super) const NAME: &str = "Zoë Müller";
pub(super) const VERSIONS: [Version; 2] = [Version::Tls13, Version::Tls12];

/// Every mode in both versions.
pub(super) fn every_setup() -> impl Iterator<Item = (Mode, Version)> {
    announced(VERSIONS.into_iter().flat_map(|version| MODES.map(|mode| (mode, version))))
}

/// Every mode once, for a case in which the version hardly matters.
pub(super) fn every_mode() -> impl Iterator<Item = (Mode, Version)> {
    announced(MODES.into_iter().zip([Version::Tls13, Version::Tls12, Version::Tls13]))
}

/// Prints each item, so that a failure shows which one it was.
pub(super) fn announced<T: std::fmt::Debug>(
    items: impl IntoIterator<Item = T>,
) -> impl Iterator<Item = T> {
    items.into_iter().inspect(|item| println!("{item:?}"))
}

/// For cases that mostly wait.
pub(super) fn side_by_side<T: Send + std::fmt::Debug>(
    items: impl IntoIterator<Item = T>,
    case: impl Fn(T) + Sync,
) {
    std::thread::scope(|scope| {
        for item in items {
            let thread = std::thread::Builder::new().name(format!("{item:?}"));
            thread.spawn_scoped(scope, || case(item)).unwrap();
        }
    });
}

pub(super) fn json(body: &str) -> Vec<u8> {
    http_response("application/json", body)
}

pub(super) fn account() -> Vec<u8> {
    json(ACCOUNT)
}

/// Serves the account at `/account.json`.
pub(super) fn bank(version: Version) -> SiteBuilder {
    Site::builder().versions(&[version]).file("account.json", ACCOUNT)
}

pub(super) fn scripted(version: Version, script: Script) -> Site {
    bank(version).script(script).start()
}

pub(super) fn replying(response: impl AsRef<[u8]>) -> Site {
    scripted(Version::Tls13, Script::reply(response))
}

/// Shows the owner's name.
pub(super) fn owner(site: &Site, mode: Mode) -> Trial {
    Trial::get(site.url("/account.json")).mode(mode).reveal("$.owner.name")
}

pub(super) fn post(url: String, body: &str) -> Request {
    let mut request = Request::get(url).header("Content-Type", "application/json");
    (request.method, request.body) = ("POST".into(), Some(body.into()));
    request
}

/// A JSON response in chunks of `size` bytes, each with an extension, and a trailer.
pub(super) fn chunked(body: &str, size: usize) -> Vec<u8> {
    let mut response =
        b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nTransfer-Encoding: chunked\r\n\r\n"
            .to_vec();
    for chunk in body.as_bytes().chunks(size) {
        response.extend([format!("{:x};n=1\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat());
    }
    [&response[..], b"0\r\nDigest: none\r\n\r\n"].concat()
}

/// An HTML response of exactly `length` bytes, with `#balance` at its start, where it costs no scan.
pub(super) fn page(length: usize) -> Vec<u8> {
    let with = |filler: &str| {
        let body = format!(r#"<!doctype html><b id="balance">12,345.67</b><p>{filler}</p>"#);
        http_response("text/html; charset=utf-8", body)
    };
    let mut filler = "<i>row</i>".repeat(length / 10 - 20);
    filler += &" ".repeat(length - with(&filler).len());
    let response = with(&filler);
    assert_eq!(response.len(), length);
    response
}

impl Outcome {
    /// The prover's message. Its code must be `code`, and no session may have ended well.
    #[track_caller]
    pub fn fails_with(&self, code: &str) -> &str {
        let error = self.prover_error();
        println!("{error:?}");
        assert_eq!(error.code, code, "{error}");
        assert!(self.verifier.iter().all(Result::is_err), "the verifier signed");
        &error.message
    }

    /// Whether any six bytes in a row of `secret` are in a message of the prover's.
    pub fn uploaded_part_of(&self, secret: &str) -> bool {
        let parts: Vec<_> = secret.as_bytes().windows(6).collect();
        let mut starts = [false; 256];
        parts.iter().for_each(|part| starts[usize::from(part[0])] = true);
        let mut windows = self.prover_sent.iter().flat_map(|(_, bytes)| bytes.windows(6));
        windows.any(|window| starts[usize::from(window[0])] && parts.contains(&window))
    }
}
