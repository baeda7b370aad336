//! The site's records in the proof: every tag is checked and every type is proven, in sequence
//! from the first, under the one key that the proof derived (rules S5 and S7).

use jurat_circuits::aes::Aes;
use jurat_mpc::zk::Reveal;
use jurat_primitives::Block;
use jurat_tls::tls12::{VERIFY_DATA_LEN, finished_message};
use jurat_tls::{Alert, ContentType, Record, RecordKey, RecordSequence, Sealed, Version};

use super::text::{Piece, RecordText, SiteText};
use super::{MAX_RECORDS, too_many_records, xor};
use crate::MAX_RESPONSE_BYTES;
use crate::failure::{Failure, Result};
use crate::schedule::Key;

const TYPES: &str = "the types of the site's records";
const MASKS: &str = "the masks of the site's tags";

/// The frozen records, with what the prover says they hold.
pub(crate) struct SiteRecords<'a> {
    records: Vec<Claimed<'a>>,
    pub data_len: usize,
    pub close_notify: bool,
    tags_checked: bool,
}

struct Claimed<'a> {
    sealed: Sealed<'a>,
    content_type: ContentType,
    content_len: usize,
    /// The end of the plaintext, which is public: an alert, and in TLS 1.3 the type and padding.
    tail: Vec<u8>,
}

/// Whether the data ended in an orderly way, and not after some other alert.
pub(super) fn close_notify(alerts: &[[u8; 2]]) -> bool {
    ending(alerts).is_some_and(Alert::is_close_notify)
}

/// The alert that says how the data ended. Java sends user_canceled before every close_notify.
pub(super) fn ending(alerts: &[[u8; 2]]) -> Option<Alert> {
    alerts
        .iter()
        .filter_map(|alert| Alert::parse(alert).ok())
        .find(|alert| !alert.is_user_canceled())
}

impl<'a> SiteRecords<'a> {
    /// `log` starts at the first record under the application key. A last record that was cut
    /// short is left out; what it held is then missing from the response.
    pub fn new(
        version: Version,
        mut log: &'a [u8],
        claims: &[(u8, u16)],
        alerts: &[[u8; 2]],
    ) -> Result<Self> {
        let wrong = || Failure::cheating(TYPES);
        if claims.len() > MAX_RECORDS {
            return Err(too_many_records());
        }
        let mut all = Self {
            records: Vec::new(),
            data_len: 0,
            close_notify: close_notify(alerts),
            tags_checked: false,
        };
        let (mut sequence, mut unread_alerts) = (RecordSequence::new(version), alerts.iter());
        while let Some(record) = Record::parse(log)? {
            log = &log[record.wire_len()..];
            let sealed = sequence.next(record)?;
            let &(content_type, content_len) = claims.get(all.records.len()).ok_or_else(wrong)?;
            let (content_type, content_len) =
                (ContentType::from_byte(content_type).ok_or_else(wrong)?, usize::from(content_len));

            let mut tail = match content_type {
                ContentType::Alert if content_len == 2 => {
                    unread_alerts.next().ok_or_else(wrong)?.to_vec()
                }
                ContentType::Alert | ContentType::ChangeCipherSpec => return Err(wrong()),
                _ if unread_alerts.len() < alerts.len() => {
                    return Err(jurat_tls::Error::Protocol("data after an alert").into());
                }
                _ => vec![],
            };
            let extra = sealed.ciphertext.len().checked_sub(content_len).ok_or_else(wrong)?;
            match version {
                Version::Tls13 if extra > 0 => {
                    tail.extend([content_type as u8].into_iter().chain(vec![0; extra - 1]))
                }
                Version::Tls12 if extra == 0 && content_type == sealed.content_type => {}
                _ => return Err(wrong()),
            }
            if content_type == ContentType::ApplicationData {
                all.data_len += content_len;
            }
            all.records.push(Claimed { sealed, content_type, content_len, tail });
        }
        if all.records.len() != claims.len() || unread_alerts.len() > 0 {
            return Err(wrong());
        }
        if all.data_len > MAX_RESPONSE_BYTES {
            Err(crate::connection::too_large())
        } else {
            Ok(all)
        }
    }

    /// For the prover, which checked the tags when it decrypted.
    pub fn with_tags_checked(self) -> Self {
        Self { tags_checked: true, ..self }
    }

    /// About the AES blocks that [`Self::prove`] takes.
    pub fn blocks(&self) -> usize {
        self.records.iter().map(|record| 2 + record.tail.len().div_ceil(16)).sum()
    }

    /// Returns the application data, to be proven as it is read. `verify_data` is the site's, in
    /// TLS 1.2. With `open_key` the verifier gets the key, and decrypts the data by itself.
    pub async fn prove<Z: Reveal>(
        &self,
        zk: &mut Z,
        key: Key<Block>,
        verify_data: &[Block],
        open_key: bool,
    ) -> Result<SiteText<'a>> {
        let aes = Aes::new(zk, &key.key).await?;
        // With the transcript frozen, the hash key and the masks can forge nothing any more.
        let hash_key = aes.hash_key(zk).await?;
        let hash_key = block(zk.reveal(MASKS, &hash_key).await?);

        let mut data = Vec::new();
        for &Claimed { ref sealed, content_type, content_len, ref tail } in &self.records {
            let (tail, what) = if sealed.version == Version::Tls12 && sealed.sequence == 0 {
                let mut finished = zk.constant_bytes(&finished_message(&[0; VERIFY_DATA_LEN])[..4]);
                finished.extend_from_slice(verify_data);
                (finished, "the site's Finished")
            } else {
                (zk.constant_bytes(tail), TYPES)
            };
            let end = sealed.ciphertext.len();
            let start = end - tail.len() / 8;
            let tail_blocks = if tail.is_empty() { 0..0 } else { start / 16..end.div_ceil(16) };
            let counters: Vec<u32> =
                [1].into_iter().chain(tail_blocks.map(|block| block as u32 + 2)).collect();
            let blocks = aes.counter_blocks(zk, &key.nonce(zk, sealed.counter), &counters).await?;

            let (mask, keystream) = blocks.split_at(128);
            let mask = block(zk.reveal(MASKS, mask).await?);
            // An honest prover stops at a bad tag, before its proof begins.
            if !self.tags_checked && sealed.check_tag(&hash_key, &mask).is_err() {
                return Err(Failure::cheating("the tags of the site's records"));
            }
            if !tail.is_empty() {
                let keystream = &keystream[8 * (start % 16)..][..tail.len()];
                zk.require_bytes(what, &xor(keystream, &tail), &sealed.ciphertext[start..]);
            }
            if content_type == ContentType::ApplicationData {
                data.push((sealed, content_len));
            }
        }
        if open_key {
            return Ok(SiteText::Open(decrypt(zk, &key, &data).await?));
        }
        let pieces = data.iter().map(|(sealed, len)| Piece {
            counter: sealed.counter,
            ciphertext: &sealed.ciphertext[..*len],
        });
        Ok(SiteText::Sealed(RecordText::new(aes, key, pieces.collect())))
    }
}

/// Opens the key, and with it these records, each of which has the given length of content.
async fn decrypt<Z: Reveal>(
    zk: &mut Z,
    key: &Key<Block>,
    records: &[(&Sealed<'_>, usize)],
) -> Result<Vec<u8>> {
    const WHAT: &str = "the site's opened key";
    let (key, iv) = (zk.reveal(WHAT, &key.key).await?, zk.reveal(WHAT, &key.iv).await?);
    let mut data = Vec::new();
    for (sealed, content_len) in records {
        let opened = RecordKey::new(sealed.version, &key, &iv)?.open(sealed, &mut data);
        if !opened.is_ok_and(|opened| opened.content_len == *content_len) {
            return Err(Failure::cheating(WHAT));
        }
    }
    Ok(data)
}

fn block(bytes: Vec<u8>) -> [u8; 16] {
    std::array::from_fn(|i| bytes[i])
}
