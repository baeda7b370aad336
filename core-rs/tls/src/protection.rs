//! AES-GCM record protection in the clear (RFC 8446, section 5.2, and RFC 5288).

use std::collections::BTreeSet;

use aes_gcm::{AeadInOut, Aes128Gcm, Aes256Gcm, KeyInit};
use ghash::GHash;
use ghash::universal_hash::UniversalHash;
use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

use crate::inbox::UNEXPECTED_RECORD;
use crate::record::OVERSIZED;
use crate::{ContentType, Error, MAX_PLAINTEXT, Record, Result, Secret, Version};

/// Bytes of a record's tag.
pub const TAG_LEN: usize = 16;
pub(crate) const EXPLICIT_NONCE_LEN: usize = 8;

/// A record's nonce. `counter` is the sequence number in TLS 1.3, and the explicit nonce in TLS 1.2.
/// One formula serves both: the IV, filled up with zeros, XOR the counter at the end.
pub fn nonce(iv: &[u8], counter: u64) -> [u8; 12] {
    let mut nonce = [0; 12];
    nonce[4..].copy_from_slice(&counter.to_be_bytes());
    nonce.iter_mut().zip(iv).for_each(|(byte, iv)| *byte ^= iv);
    nonce
}

/// A record's additional data. `ciphertext_len` leaves out the explicit nonce and the tag.
/// TLS 1.3 uses neither the sequence number nor the type.
pub fn aad(
    version: Version,
    sequence: u64,
    content_type: ContentType,
    ciphertext_len: usize,
) -> Vec<u8> {
    match version {
        Version::Tls13 => header(ContentType::ApplicationData, ciphertext_len + TAG_LEN).to_vec(),
        Version::Tls12 => {
            [&sequence.to_be_bytes()[..], &header(content_type, ciphertext_len)].concat()
        }
    }
}

/// What a client's record has before its ciphertext: the header, and in TLS 1.2 the sequence
/// number as the explicit nonce.
pub fn sealed_prefix(
    version: Version,
    sequence: u64,
    content_type: ContentType,
    ciphertext_len: usize,
) -> Vec<u8> {
    match version {
        Version::Tls13 => aad(version, sequence, content_type, ciphertext_len),
        Version::Tls12 => {
            let header = header(content_type, EXPLICIT_NONCE_LEN + ciphertext_len + TAG_LEN);
            [&header[..], &sequence.to_be_bytes()].concat()
        }
    }
}

fn header(content_type: ContentType, len: usize) -> [u8; 5] {
    let [high, low] = u16::try_from(len).expect("a record is shorter than 64 KiB").to_be_bytes();
    [content_type as u8, 3, 3, high, low]
}

/// GCM's tag with no AES key: `hash_key` is the encrypted zero block, and `mask` is the encrypted
/// nonce with counter 1.
pub fn tag(hash_key: &[u8; 16], mask: &[u8; 16], aad: &[u8], ciphertext: &[u8]) -> [u8; TAG_LEN] {
    let mut ghash = GHash::new(&(*hash_key).into());
    ghash.update_padded(aad);
    ghash.update_padded(ciphertext);
    let lengths = (aad.len() as u128 * 8) << 64 | (ciphertext.len() as u128 * 8);
    ghash.update_padded(&lengths.to_be_bytes());
    let hash = ghash.finalize();
    std::array::from_fn(|index| hash[index] ^ mask[index])
}

/// A protected record in its parts. Its tag is not checked yet.
#[derive(Clone, Copy, Debug)]
pub struct Sealed<'a> {
    /// The connection's version.
    pub version: Version,
    /// How many records came before it under the same key.
    pub sequence: u64,
    /// The type in the header. TLS 1.3 hides the true one inside.
    pub content_type: ContentType,
    /// The second argument of [`nonce`].
    pub counter: u64,
    /// Without the explicit nonce and the tag.
    pub ciphertext: &'a [u8],
    /// The tag that the record came with.
    pub tag: [u8; TAG_LEN],
}

impl Sealed<'_> {
    /// The record's additional data.
    pub fn aad(&self) -> Vec<u8> {
        aad(self.version, self.sequence, self.content_type, self.ciphertext.len())
    }

    /// Checks the tag with no AES key, as in [`tag`].
    pub fn check_tag(&self, hash_key: &[u8; 16], mask: &[u8; 16]) -> Result<()> {
        let matches = tag(hash_key, mask, &self.aad(), self.ciphertext).ct_eq(&self.tag);
        bool::from(matches).then_some(()).ok_or(Error::BadTag)
    }
}

/// Numbers the records under one key from 0, and refuses a repeated explicit nonce.
#[derive(Clone, Debug)]
pub struct RecordSequence {
    version: Version,
    next: u64,
    explicit_nonces: BTreeSet<u64>,
}

impl RecordSequence {
    /// Starts at sequence number 0, which in TLS 1.2 is the Finished record.
    pub fn new(version: Version) -> Self {
        Self { version, next: 0, explicit_nonces: BTreeSet::new() }
    }

    /// Splits the next record.
    pub fn next<'a>(&mut self, record: Record<'a>) -> Result<Sealed<'a>> {
        const SHORT: Error = Error::Protocol("a protected record that is too short");
        let (body, &tag) = record.payload.split_last_chunk().ok_or(SHORT)?;
        let (counter, ciphertext, limit) = match (self.version, record.content_type) {
            (Version::Tls13, ContentType::ApplicationData) if body.is_empty() => return Err(SHORT),
            (Version::Tls13, ContentType::ApplicationData) => (self.next, body, MAX_PLAINTEXT + 1),
            (Version::Tls13, _) | (_, ContentType::ChangeCipherSpec) => {
                return Err(UNEXPECTED_RECORD);
            }
            (Version::Tls12, ContentType::Handshake) if self.next > 0 => {
                return Err(Error::Forbidden("renegotiate"));
            }
            (Version::Tls12, _) => {
                let (&explicit, ciphertext) = body.split_first_chunk().ok_or(SHORT)?;
                let counter = u64::from_be_bytes(explicit);
                if !self.explicit_nonces.insert(counter) {
                    return Err(Error::Protocol("the same nonce twice"));
                }
                (counter, ciphertext, MAX_PLAINTEXT)
            }
        };
        if ciphertext.len() > limit {
            return Err(OVERSIZED);
        }
        let sequence = self.next;
        self.next += 1;
        Ok(Sealed {
            version: self.version,
            sequence,
            content_type: record.content_type,
            counter,
            ciphertext,
            tag,
        })
    }
}

/// The layout of a record's plaintext: content, and in TLS 1.3 the type byte and zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opened {
    /// The true type, which TLS 1.3 encrypts.
    pub content_type: ContentType,
    /// Bytes of content.
    pub content_len: usize,
    /// Zeros after the type byte.
    pub padding: usize,
}

enum Aead {
    Aes128(Box<Aes128Gcm>),
    Aes256(Box<Aes256Gcm>),
}

/// One direction's key and IV.
#[derive(getset::Getters)]
pub struct RecordKey {
    version: Version,
    aead: Aead,
    /// The AES key.
    #[getset(get = "pub")]
    key: Secret,
    /// The IV.
    #[getset(get = "pub")]
    iv: Secret,
}

impl RecordKey {
    /// Takes a key of 16 or 32 bytes, and an IV of the version's length.
    pub fn new(version: Version, key: &[u8], iv: &[u8]) -> Result<Self> {
        let aead = Aes128Gcm::new_from_slice(key)
            .map(|aead| Aead::Aes128(Box::new(aead)))
            .or_else(|_| Aes256Gcm::new_from_slice(key).map(|aead| Aead::Aes256(Box::new(aead))))
            .ok()
            .filter(|_| iv.len() == version.iv_len())
            .ok_or(Error::BadInput("a key or an IV of the wrong length"))?;
        Ok(Self {
            version,
            aead,
            key: Zeroizing::new(key.to_vec()),
            iv: Zeroizing::new(iv.to_vec()),
        })
    }

    /// A whole record, unpadded. Use each sequence number once, and at most [`MAX_PLAINTEXT`] bytes.
    pub fn seal(&self, sequence: u64, content_type: ContentType, content: &[u8]) -> Vec<u8> {
        assert!(content.len() <= MAX_PLAINTEXT, "the content does not fit in a record");
        let inner_type: &[u8] =
            if self.version == Version::Tls13 { &[content_type as u8] } else { &[] };
        let len = content.len() + inner_type.len();
        let prefix = sealed_prefix(self.version, sequence, content_type, len);
        let mut record = [&prefix, content, inner_type].concat();
        let (nonce, aad) =
            (nonce(&self.iv, sequence).into(), aad(self.version, sequence, content_type, len));
        let body = (&mut record[prefix.len()..]).into();
        let tag = match &self.aead {
            Aead::Aes128(aead) => aead.encrypt_inout_detached(&nonce, &aad, body),
            Aead::Aes256(aead) => aead.encrypt_inout_detached(&nonce, &aad, body),
        };
        record.extend(tag.expect("a record is far below GCM's limit"));
        record
    }

    /// Checks the tag and appends the record's content to `output`, where it is decrypted in place.
    /// On failure `output` is as it was.
    pub fn open(&self, sealed: &Sealed<'_>, output: &mut Vec<u8>) -> Result<Opened> {
        let start = output.len();
        output.extend_from_slice(sealed.ciphertext);
        let opened = self.open_in_place(sealed, &mut output[start..]);
        output.truncate(start + opened.as_ref().map_or(0, |opened| opened.content_len));
        opened
    }

    fn open_in_place(&self, sealed: &Sealed<'_>, body: &mut [u8]) -> Result<Opened> {
        let (nonce, aad, tag) =
            (nonce(&self.iv, sealed.counter).into(), sealed.aad(), sealed.tag.into());
        match &self.aead {
            Aead::Aes128(aead) => aead.decrypt_inout_detached(&nonce, &aad, body.into(), &tag),
            Aead::Aes256(aead) => aead.decrypt_inout_detached(&nonce, &aad, body.into(), &tag),
        }
        .map_err(|_| Error::BadTag)?;
        if self.version == Version::Tls12 {
            return Ok(Opened {
                content_type: sealed.content_type,
                content_len: body.len(),
                padding: 0,
            });
        }
        let content_len = body
            .iter()
            .rposition(|&byte| byte != 0)
            .ok_or(Error::Protocol("a record with no type"))?;
        match ContentType::from_byte(body[content_len]) {
            None | Some(ContentType::ChangeCipherSpec) => Err(UNEXPECTED_RECORD),
            Some(content_type) => {
                Ok(Opened { content_type, content_len, padding: body.len() - content_len - 1 })
            }
        }
    }
}
