//! Takes rustls's first flight apart, and sends it in another shape.

use std::sync::OnceLock;

use ring::{aead, hkdf};
use rustls::{CipherSuite, KeyLog};

use super::records::{
    CHANGE_CIPHER_SPEC, HANDSHAKE, HEADER_LEN, MAX_CONTENT, Protection, frame, read_record,
};
use crate::SiteBuilder;

/// Catches the site's TLS 1.3 handshake traffic secret.
#[derive(Debug, Default)]
pub(super) struct SecretLog(OnceLock<Vec<u8>>);

impl KeyLog for SecretLog {
    fn log(&self, label: &str, _client_random: &[u8], secret: &[u8]) {
        if label == "SERVER_HANDSHAKE_TRAFFIC_SECRET" {
            self.0.get_or_init(|| secret.to_vec());
        }
    }
}

struct IvLen;

impl hkdf::KeyType for IvLen {
    fn len(&self) -> usize {
        12
    }
}

impl SecretLog {
    fn protection(&self, suite: CipherSuite) -> Option<Protection> {
        let (cipher, hash) = match suite {
            CipherSuite::TLS13_AES_128_GCM_SHA256 => (&aead::AES_128_GCM, hkdf::HKDF_SHA256),
            CipherSuite::TLS13_AES_256_GCM_SHA384 => (&aead::AES_256_GCM, hkdf::HKDF_SHA384),
            _ => (&aead::CHACHA20_POLY1305, hkdf::HKDF_SHA256),
        };
        let secret = hkdf::Prk::new_less_safe(hash, self.0.get()?);
        let key =
            secret.expand(&[&[0, cipher.key_len() as u8], b"\x09tls13 key\0"], cipher).ok()?.into();
        let mut iv = [0; 12];
        secret.expand(&[b"\0\x0c\x08tls13 iv\0"], IvLen).ok()?.fill(&mut iv).ok()?;
        Some(Protection::new(true, key, iv, 0))
    }
}

/// `flight` with the site's edit and fragment size applied.
pub(super) fn reshape(
    mut flight: &[u8],
    settings: &SiteBuilder,
    suite: CipherSuite,
    log: &SecretLog,
) -> Vec<u8> {
    let mut opener = log.protection(suite);
    let mut joined = Vec::new();
    while let Ok(record) = read_record(&mut flight) {
        match record[0] {
            HANDSHAKE => joined.extend(&record[HEADER_LEN..]),
            CHANGE_CIPHER_SPEC => {}
            _ => joined.extend(
                opener
                    .as_mut()
                    .and_then(|opener| opener.open(&record))
                    .expect("rustls's own record")
                    .1,
            ),
        }
    }
    let mut messages = split_messages(&joined);
    if let Some(edit) = &settings.edit {
        edit(&mut messages);
    }

    let size = settings.fragment_size.unwrap_or(MAX_CONTENT);
    let plain = |bytes: &[u8]| {
        bytes.chunks(size).flat_map(|piece| frame(HANDSHAKE, piece)).collect::<Vec<_>>()
    };
    let (Some(mut sealer), [server_hello, rest @ ..]) = (log.protection(suite), &messages[..])
    else {
        return plain(&messages.concat());
    };
    let mut records = [plain(server_hello), frame(CHANGE_CIPHER_SPEC, &[1])].concat();
    records.extend(rest.concat().chunks(size).flat_map(|piece| sealer.seal(HANDSHAKE, piece, 0)));
    records
}

fn split_messages(mut joined: &[u8]) -> Vec<Vec<u8>> {
    let mut messages = Vec::new();
    while let &[_, high, middle, low, ..] = joined {
        let (message, rest) =
            joined.split_at(4 + u32::from_be_bytes([0, high, middle, low]) as usize);
        messages.push(message.to_vec());
        joined = rest;
    }
    messages
}
