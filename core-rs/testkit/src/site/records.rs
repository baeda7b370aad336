//! Record protection on ring, so that it shares no code with the client under test.

use std::io::{self, Read};

use ring::aead::{self, Aad, LessSafeKey, Nonce, UnboundKey};
use rustls::ConnectionTrafficSecrets;

pub(super) const CHANGE_CIPHER_SPEC: u8 = 20;
pub(super) const ALERT: u8 = 21;
pub(super) const HANDSHAKE: u8 = 22;
pub(super) const APPLICATION_DATA: u8 = 23;
pub(super) const HEADER_LEN: usize = 5;
pub(super) const MAX_CONTENT: usize = 1 << 14;

/// One whole record, with its header.
pub(super) fn read_record(from: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut record = vec![0; HEADER_LEN];
    from.read_exact(&mut record)?;
    record.resize(HEADER_LEN + usize::from(u16::from_be_bytes([record[3], record[4]])), 0);
    from.read_exact(&mut record[HEADER_LEN..])?;
    Ok(record)
}

pub(super) fn frame(content_type: u8, payload: &[u8]) -> Vec<u8> {
    [&header(content_type, payload.len())[..], payload].concat()
}

fn header(content_type: u8, len: usize) -> [u8; HEADER_LEN] {
    let [high, low] = u16::try_from(len).expect("a record under 64 KiB").to_be_bytes();
    [content_type, 3, 3, high, low]
}

/// One direction of a connection.
pub(super) struct Protection {
    pub tls13: bool,
    key: LessSafeKey,
    iv: [u8; 12],
    sequence: u64,
}

impl Protection {
    pub fn new(tls13: bool, key: UnboundKey, iv: [u8; 12], sequence: u64) -> Self {
        Self { tls13, key: LessSafeKey::new(key), iv, sequence }
    }

    /// Takes over from rustls.
    pub fn resume(tls13: bool, (sequence, secrets): (u64, ConnectionTrafficSecrets)) -> Self {
        let (algorithm, key, iv) = match secrets {
            ConnectionTrafficSecrets::Aes128Gcm { key, iv } => (&aead::AES_128_GCM, key, iv),
            ConnectionTrafficSecrets::Aes256Gcm { key, iv } => (&aead::AES_256_GCM, key, iv),
            ConnectionTrafficSecrets::Chacha20Poly1305 { key, iv } => {
                (&aead::CHACHA20_POLY1305, key, iv)
            }
            _ => unreachable!("the site is given no other cipher"),
        };
        let key = UnboundKey::new(algorithm, key.as_ref()).expect("rustls's key");
        Self::new(tls13, key, iv.as_ref().try_into().expect("rustls's IV"), sequence)
    }

    /// How many of the nonce's last bytes a record carries.
    fn explicit_len(&self) -> usize {
        if self.tls13 || self.key.algorithm() == &aead::CHACHA20_POLY1305 { 0 } else { 8 }
    }

    /// The nonce and the additional data of the next record.
    fn advance(&mut self, content_type: u8, ciphertext_len: usize) -> ([u8; 12], Aad<Vec<u8>>) {
        let sequence = self.sequence.to_be_bytes();
        self.sequence += 1;
        let mut nonce = self.iv;
        nonce[4..].iter_mut().zip(sequence).for_each(|(byte, counter)| *byte ^= counter);
        let aad = match self.tls13 {
            true => header(content_type, ciphertext_len + aead::MAX_TAG_LEN).to_vec(),
            false => [&sequence[..], &header(content_type, ciphertext_len)].concat(),
        };
        (nonce, Aad::from(aad))
    }

    /// TLS 1.2 has no padding, and ignores it.
    pub fn seal(&mut self, content_type: u8, content: &[u8], padding: usize) -> Vec<u8> {
        let (outer_type, mut body) = match self.tls13 {
            true => (APPLICATION_DATA, [content, &[content_type], &vec![0; padding]].concat()),
            false => (content_type, content.to_vec()),
        };
        let (nonce, aad) = self.advance(outer_type, body.len());
        self.key
            .seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), aad, &mut body)
            .expect("a short record");
        frame(outer_type, &[&nonce[12 - self.explicit_len()..], &body].concat())
    }

    /// The record's type and content, or `None` if it is not authentic.
    pub fn open(&mut self, record: &[u8]) -> Option<(u8, Vec<u8>)> {
        let (explicit, body) = record[HEADER_LEN..].split_at_checked(self.explicit_len())?;
        let (mut nonce, aad) = self.advance(record[0], body.len().checked_sub(aead::MAX_TAG_LEN)?);
        nonce[12 - explicit.len()..].copy_from_slice(explicit);
        let mut body = body.to_vec();
        let plaintext =
            self.key.open_in_place(Nonce::assume_unique_for_key(nonce), aad, &mut body).ok()?;
        if !self.tls13 {
            return Some((record[0], plaintext.to_vec()));
        }
        let end = plaintext.iter().rposition(|&byte| byte != 0)?;
        Some((plaintext[end], plaintext[..end].to_vec()))
    }
}
