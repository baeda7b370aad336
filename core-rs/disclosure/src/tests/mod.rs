//! Whole disclosures in the clear-text backend.

mod approval;
mod automata;
mod captions;
mod cheating;
mod credentials;
mod hidden_site;
mod hostile;
mod http;
mod identity;
mod json;
mod lengths;
mod pages;
mod requests;
mod searches;
mod totals;
mod values;
mod written;

use std::cell::RefCell;
use std::convert::Infallible;
use std::ops::Range;

use futures::executor::block_on;
use jurat_attestation::Exchange;
use jurat_circuits::stream::Fold;
use jurat_circuits::{Clear, Plaintext, bits};
use jurat_content::{Request, encode_requests};

use crate::*;

/// The code of an error, or the requirement of the proof that failed.
type Refusal = &'static str;

const JSON: &str = "application/json";
const HTML: &str = "text/html; charset=utf-8";

#[derive(Clone)]
struct Connection {
    sent: Vec<u8>,
    received: Vec<u8>,
    close_notify: bool,
    host: ExpectedHost<'static>,
    /// What the prover committed to for its latest declaration.
    committed: RefCell<Vec<u8>>,
}

struct Proven {
    statement: Statement,
    limbs: Vec<Vec<Vec<bool>>>,
    identifiers: Identifiers<bool>,
    and_gates: usize,
}

/// Fails a test that reads out of order, too much at once, or other bytes than were announced.
struct StrictText<'a> {
    data: &'a [u8],
    read: Vec<Range<usize>>,
}

impl Plaintext<Clear> for StrictText<'_> {
    async fn read(
        &mut self,
        _: &mut Clear,
        range: Range<usize>,
    ) -> std::result::Result<Vec<bool>, Infallible> {
        assert!(range.len() <= 4096 && self.read.last().is_none_or(|last| last.end <= range.start));
        self.read.push(range.clone());
        Ok(bits::from_bytes(&self.data[range]))
    }
}

impl Connection {
    fn new(requests: &[Request], received: impl AsRef<[u8]>) -> Self {
        Self {
            sent: encode_requests(requests).unwrap().bytes.to_vec(),
            received: received.as_ref().into(),
            close_notify: false,
            host: ExpectedHost::Named { site: "bank.example", port: 443 },
            committed: RefCell::default(),
        }
    }

    fn answered(received: impl AsRef<[u8]>) -> Self {
        Self::new(&[get("/")], received)
    }

    fn serving(content_type: &str, body: impl AsRef<[u8]>) -> Self {
        Self::answered(ok(content_type, body))
    }

    fn facts(&self) -> ConnectionFacts<'static> {
        let (sent_len, received_len) = (self.sent.len(), self.received.len());
        ConnectionFacts { host: self.host, sent_len, received_len, close_notify: self.close_notify }
    }

    fn declare(&self, selections: &[Selection]) -> Result<Declaration> {
        let declaration = declare(&self.sent, &self.received, self.close_notify, selections)?;
        self.committed.replace(declaration.committed.to_vec());
        Ok(declaration)
    }

    fn layout(&self, selection: Selection) -> Layout {
        self.declare(&[selection]).unwrap().layout
    }

    /// The verifier's side: it gets the layout over the wire, checks it and runs the proof.
    fn verify(&self, layout: &Layout) -> std::result::Result<Proven, Refusal> {
        let layout: Layout = postcard::from_bytes(&postcard::to_allocvec(layout).unwrap())
            .map_err(|_| "undecodable")?;
        let statement = check(&layout, &self.facts()).map_err(|error| error.code())?;
        let mut proof = Clear::default();
        let [mut sent, mut received] =
            [&self.sent, &self.received].map(|data| StrictText { data, read: Vec::new() });
        let mut committed = self.committed.borrow().clone();
        committed.resize(layout.committed_len(), 0);
        let challenge = PageChallenge {
            fold: Fold::new(0x5eed_1234_abcd_ef77).unwrap(),
            committed: bits::from_bytes(&committed),
        };
        let Ok(HiddenValues { limbs, identifiers }) =
            block_on(statement.prove(&mut proof, &mut sent, &mut received, Some(&challenge)));
        assert_eq!(statement.sent.reads, ranges::merged(sent.read));
        assert_eq!(statement.received.reads, ranges::merged(received.read));
        proof
            .violated
            .map_or(Ok(Proven { statement, limbs, identifiers, and_gates: proof.and_count }), Err)
    }

    fn refusal(&self, layout: &Layout) -> Refusal {
        self.verify(layout).err().expect("the layout is accepted")
    }

    /// An honest run. What the prover declares, the verifier must accept.
    fn attest_all(&self, selections: &[Selection]) -> std::result::Result<Vec<Exchange>, Refusal> {
        let declaration = self.declare(selections).map_err(|error| error.code())?;
        let statement = self.verify(&declaration.layout).unwrap().statement;
        assert_eq!(statement.preview(), declaration.statement.preview());
        Ok(statement.exchanges)
    }

    fn attest(&self, selection: Selection) -> std::result::Result<Exchange, Refusal> {
        Ok(self.attest_all(&[selection])?.remove(0))
    }

    fn value(&self, selector: &str) -> std::result::Result<String, Refusal> {
        Ok(self.attest(reveal(&[selector]))?.fields.remove(0).value)
    }

    /// The same connection with `from` replaced in both directions by as many other bytes.
    fn with(&self, from: &str, to: impl AsRef<[u8]>) -> Self {
        let mut changed = self.clone();
        assert_eq!(from.len(), to.as_ref().len());
        let data = if position(&self.sent, from).is_some() {
            &mut changed.sent
        } else {
            &mut changed.received
        };
        let at = position(data, from).unwrap();
        data[at..at + from.len()].copy_from_slice(to.as_ref());
        changed
    }
}

fn position(data: &[u8], text: &str) -> Option<usize> {
    data.windows(text.len()).position(|window| window == text.as_bytes())
}

fn holds(layout: &Layout, text: &str) -> bool {
    position(&postcard::to_allocvec(layout).unwrap(), text).is_some()
}

fn get(target: &str) -> Request {
    Request::get(format!("https://bank.example{target}"))
}

fn post(content_type: &str, body: &str) -> Request {
    let mut request = get("/api").header("Content-Type", content_type);
    (request.method, request.body) = ("POST".into(), Some(body.into()));
    request
}

fn ok(content_type: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let body = body.as_ref();
    [
        format!(
            "HTTP/1.1 200 OK\r\nContent-Type: {content_type}\r\nContent-Length: {}\r\n\r\n",
            body.len()
        )
        .as_bytes(),
        body,
    ]
    .concat()
}

fn chunked<'a>(content_type: &str, chunks: impl IntoIterator<Item = &'a [u8]>) -> Vec<u8> {
    let mut response = format!(
        "HTTP/1.1 200 OK\r\nContent-Type: {content_type}\r\nTransfer-Encoding: chunked\r\n\r\n"
    )
    .into_bytes();
    for chunk in chunks {
        response.extend(
            [format!("{:x};e=\",]\"\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat(),
        );
    }
    [&response, &b"0\r\nDigest: d1gest\r\n\r\n"[..]].concat()
}

fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().map(ToString::to_string).collect()
}

fn reveal(selectors: &[&str]) -> Selection {
    Selection { reveal: strings(selectors), ..Selection::default() }
}

fn claim(claims: &[&str]) -> Selection {
    Selection { claims: strings(claims), ..Selection::default() }
}

fn hide(selectors: &[&str]) -> Selection {
    Selection { hide: strings(selectors), ..Selection::default() }
}

fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
