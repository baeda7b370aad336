//! A TLS site in memory, with fixed keys. Its certificate is its own root.

use base64::{Engine, engine::general_purpose::STANDARD};
use ed25519_dalek::{Signer, SigningKey};
use jurat_primitives::Prg;
use jurat_tls::tls12::{KeyBlock, MASTER_SECRET_LEN, finished_message, prf, verify_data};
use jurat_tls::{Cipher, ContentType, Ephemeral, Group, Record, RecordKey, Version};

pub const NAME: &str = "bank.example";
pub const PEM: &str = include_str!("../fixtures/site.pem");
/// A time at which the certificate is valid.
pub const NOW: u64 = 2_000_000_000;
pub const RANDOM: [u8; 32] = [5; 32];

pub const SERVER_HELLO: u8 = 2;
pub const CERTIFICATE: u8 = 11;
pub const KEY_EXCHANGE: u8 = 12;
pub const HELLO_DONE: u8 = 14;

pub fn certificate() -> Vec<u8> {
    let lines: String = PEM.lines().filter(|line| !line.starts_with('-')).collect();
    STANDARD.decode(lines).unwrap()
}

pub fn ephemeral(group: Group) -> Ephemeral {
    Ephemeral::new(group, &mut Prg::new([3; 32]))
}

/// `bytes` after their length in `width` bytes.
pub fn vector(width: usize, bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_be_bytes()[4 - width..], bytes].concat()
}

pub fn message(kind: u8, body: &[u8]) -> Vec<u8> {
    [vec![kind], vector(3, body)].concat()
}

pub fn record(content_type: ContentType, payload: &[u8]) -> Vec<u8> {
    Record { content_type, payload }.to_bytes()
}

/// The scheme and the signature.
pub fn sign(content: &[u8]) -> Vec<u8> {
    [vec![8, 7], vector(2, &SigningKey::from_bytes(&[7; 32]).sign(content).to_bytes())].concat()
}

/// The body of a ServerHello.
pub fn hello(session_id: &[u8], suite: u16, extensions: &[u8]) -> Vec<u8> {
    let [high, low] = suite.to_be_bytes();
    [&[3, 3], &RANDOM[..], &vector(1, session_id), &[high, low, 0], &vector(2, extensions)].concat()
}

/// The first flight of TLS 1.2, with X25519 and AES-128.
pub fn flight_12(client_random: &[u8]) -> Vec<u8> {
    let parameters = [vec![3, 0, 29], vector(1, &ephemeral(Group::X25519).share())].concat();
    let signature = sign(&[client_random, &RANDOM, &parameters].concat());
    [
        message(SERVER_HELLO, &hello(&[], 0xc02b, &[])),
        message(CERTIFICATE, &vector(3, &vector(3, &certificate()))),
        message(KEY_EXCHANGE, &[parameters, signature].concat()),
        message(HELLO_DONE, &[]),
    ]
    .concat()
}

/// One connection in TLS 1.2. It checks nothing, and answers the first request that it gets.
#[derive(Default)]
pub struct Connection {
    unread: Vec<u8>,
    transcript: Vec<u8>,
    key: Option<RecordKey>,
    pub is_over: bool,
}

impl Connection {
    /// What the site sends once it has read `bytes`.
    pub fn answer(&mut self, bytes: &[u8]) -> Vec<u8> {
        self.unread.extend(bytes);
        let (unread, mut at, mut answer) = (std::mem::take(&mut self.unread), 0, Vec::new());
        while let Ok(Some(record)) = Record::parse(&unread[at..]) {
            at += record.wire_len();
            answer.extend(self.read(record).unwrap_or_default());
        }
        self.unread = unread[at..].to_vec();
        answer
    }

    fn read(&mut self, Record { content_type, payload }: Record) -> Option<Vec<u8>> {
        match (content_type, &self.key) {
            (ContentType::Handshake, None) if self.transcript.is_empty() => {
                let flight = flight_12(payload.get(6..38)?);
                self.transcript = [payload, &flight].concat();
                Some(record(ContentType::Handshake, &flight))
            }
            (ContentType::Handshake, None) => self.finish(payload),
            (ContentType::ApplicationData, Some(key)) if !self.is_over => {
                self.is_over = true;
                let response = crate::response("application/json", b"{\"a\":1}", 0);
                let close = key.seal(2, ContentType::Alert, &[1, 0]);
                Some([key.seal(1, ContentType::ApplicationData, &response), close].concat())
            }
            _ => None,
        }
    }

    fn finish(&mut self, key_exchange: &[u8]) -> Option<Vec<u8>> {
        const CIPHER: Cipher = Cipher::Aes128;
        let secret = ephemeral(Group::X25519).agree(key_exchange.get(5..)?).ok()?;
        let client_random = self.transcript[6..38].to_vec();
        let seed = [b"master secret", &client_random[..], &RANDOM].concat();
        let master = prf(CIPHER, &secret, &seed, MASTER_SECRET_LEN);
        let seed = [b"key expansion", &RANDOM[..], &client_random].concat();
        let keys = KeyBlock::new(CIPHER, &master, &seed);
        let mut finished = key_exchange.to_vec();
        for label in [b"client finished", b"server finished"] {
            self.transcript.extend(finished);
            let seed = [label, &CIPHER.hash(&self.transcript)[..]].concat();
            finished = finished_message(&verify_data(CIPHER, &master, &seed));
        }
        let key = RecordKey::new(Version::Tls12, &keys.site_key, &keys.site_iv).ok()?;
        let finished = self.key.insert(key).seal(0, ContentType::Handshake, &finished);
        Some([record(ContentType::ChangeCipherSpec, &[1]), finished].concat())
    }
}
