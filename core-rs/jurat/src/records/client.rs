//! The client's records. How the requests are cut into records follows from their length, so
//! there is nothing for a prover to declare and no room for a record of its own (rule S5).

use jurat_circuits::{Machine, Proof, Wire, gcm};
use jurat_primitives::Block;
use jurat_tls::tls12::{VERIFY_DATA_LEN, finished_message};
use jurat_tls::{ContentType, RecordKey, TAG_LEN, Version, aad, sealed_prefix};
use zeroize::Zeroizing;

use super::xor;
use crate::failure::{Failure, Result};
use crate::schedule::Key;

const FINISHED_LEN: usize = 4 + VERIFY_DATA_LEN;
/// The proof's name for the one value that a prover takes from the verifier unchecked.
pub(crate) const REQUEST_TAGS: &str = "the request's tags";

/// Each record's type and length of content, from sequence number 0.
pub(crate) struct RecordSizes {
    version: Version,
    records: Vec<(ContentType, usize)>,
}

impl RecordSizes {
    /// For `length` bytes of requests, in records of the size that suits `capacity`. The records of
    /// shorter requests are prefixes of those of longer ones.
    pub fn new(version: Version, length: usize, capacity: usize) -> Self {
        // A record costs a mask of 5,120 ANDs, and each byte of the longest costs 68 in powers.
        let size = (capacity * 5120 / 68).isqrt().next_multiple_of(32).max(64);
        let (step, finished) = match version {
            Version::Tls13 => (size - 1, None),
            Version::Tls12 => (size, Some((ContentType::Handshake, FINISHED_LEN))),
        };
        let data = (0..length)
            .step_by(step)
            .map(|at| (ContentType::ApplicationData, step.min(length - at)));
        Self { version, records: finished.into_iter().chain(data).collect() }
    }

    /// The plaintext of all records, end to end. TLS 1.3 ignores `verify_data`.
    pub fn plaintext(&self, verify_data: &[u8], requests: &[u8]) -> Zeroizing<Vec<u8>> {
        let bytes = self.interleave(verify_data, requests, |bytes| bytes.to_vec());
        Zeroizing::new(bytes)
    }

    /// Each whole record, for a prover that holds the key.
    pub fn seal(&self, key: &RecordKey, verify_data: &[u8], requests: &[u8]) -> Vec<Vec<u8>> {
        let plaintext = self.plaintext(verify_data, requests);
        let mut rest = plaintext.as_slice();
        let records = self.each().map(|(sequence, content_type, len)| {
            let content;
            (content, rest) = rest.split_at(len);
            key.seal(sequence, content_type, &content[..len - self.suffix().len()])
        });
        records.collect()
    }

    /// Each record's length of ciphertext.
    pub fn lengths(&self) -> impl Iterator<Item = usize> {
        self.each().map(|(.., len)| len)
    }

    /// Each record's sequence number, type and length of ciphertext.
    fn each(&self) -> impl Iterator<Item = (u64, ContentType, usize)> {
        (0..).zip(&self.records).map(|(sequence, &(content_type, len))| {
            (sequence, content_type, len + self.suffix().len())
        })
    }

    /// What follows each record's content.
    fn suffix(&self) -> &'static [u8] {
        match self.version {
            Version::Tls13 => &[ContentType::ApplicationData as u8],
            Version::Tls12 => &[],
        }
    }

    /// Puts the public bytes around the requests, whether those are bytes or wires.
    fn interleave<T: Copy>(
        &self,
        verify_data: &[u8],
        mut requests: &[T],
        public: impl Fn(&[u8]) -> Vec<T>,
    ) -> Vec<T> {
        let width = public(&[0]).len();
        let mut all = Vec::new();
        for &(content_type, len) in &self.records {
            if content_type == ContentType::Handshake {
                all.extend(public(&finished_message(&std::array::from_fn(|i| verify_data[i]))));
            } else {
                let content;
                (content, requests) = requests.split_at(width * len);
                all.extend_from_slice(content);
                all.extend(public(self.suffix()));
            }
        }
        all
    }

    /// Picks the requests out of the wires of all plaintext.
    fn requests<W: Copy>(&self, mut plaintext: &[W]) -> Vec<W> {
        let mut requests = Vec::new();
        for &(content_type, len) in &self.records {
            if content_type == ContentType::ApplicationData {
                requests.extend_from_slice(&plaintext[..8 * len]);
            }
            plaintext = &plaintext[8 * (len + self.suffix().len())..];
        }
        requests
    }
}

/// All that sealing the records needs of the key.
pub(crate) struct Keystream<W>(gcm::Keystream<W>);

impl<W: Wire> Keystream<W> {
    pub async fn new<M: Machine<Wire = W>>(
        m: &mut M,
        key: &Key<W>,
        sizes: &RecordSizes,
    ) -> Result<Self, M::Error> {
        let records: Vec<_> =
            sizes.each().map(|(sequence, _, len)| (key.nonce(m, sequence), len)).collect();
        Ok(Self(gcm::Keystream::new(m, &key.key, &records).await?))
    }

    /// The keystream of all these records, end to end.
    pub fn bits(&self, sizes: &RecordSizes) -> Vec<W> {
        let records = sizes.each().map(|(sequence, _, len)| self.0.bits(sequence as usize, len));
        records.flatten().copied().collect()
    }

    /// The records' tags, end to end. It takes `self`: one nonce gets one tag (rule S6).
    pub fn into_tags(self, sizes: &RecordSizes, mut ciphertext: &[u8]) -> Vec<W> {
        let tags = sizes.each().flat_map(|(sequence, content_type, len)| {
            let own;
            (own, ciphertext) = ciphertext.split_at(len);
            self.0.tag(sequence as usize, &aad(sizes.version, sequence, content_type, len), own)
        });
        tags.collect()
    }
}

/// The client's records as the verifier saw them.
pub(crate) struct SealedRequests {
    sizes: RecordSizes,
    pub ciphertext: Vec<u8>,
    tags: Vec<u8>,
    /// In `mpc`: the prover's commitment to the requests, from before the ciphertext was opened.
    pub committed: Option<Vec<Block>>,
}

impl SealedRequests {
    pub fn new(sizes: RecordSizes, ciphertext: Vec<u8>, tags: Vec<u8>) -> Self {
        Self { sizes, ciphertext, tags, committed: None }
    }

    /// The bytes of requests in the records.
    pub fn length(&self) -> usize {
        let data =
            self.sizes.records.iter().filter(|(kind, _)| *kind == ContentType::ApplicationData);
        data.map(|(_, len)| len).sum()
    }

    /// Reads recorded bytes, which must be records of these sizes and nothing else.
    pub fn parse(sizes: RecordSizes, mut bytes: &[u8]) -> Result<Self> {
        let wrong = || Failure::cheating("the records sent to the site");
        let (mut ciphertext, mut tags) = (Vec::new(), Vec::new());
        for (sequence, content_type, len) in sizes.each() {
            let prefix = sealed_prefix(sizes.version, sequence, content_type, len);
            let body = bytes.strip_prefix(prefix.as_slice()).ok_or_else(wrong)?;
            let record;
            (record, bytes) = body.split_at_checked(len + TAG_LEN).ok_or_else(wrong)?;
            ciphertext.extend_from_slice(&record[..len]);
            tags.extend_from_slice(&record[len..]);
        }
        if bytes.is_empty() { Ok(Self::new(sizes, ciphertext, tags)) } else { Err(wrong()) }
    }

    /// Each whole record.
    pub fn records(&self) -> Vec<Vec<u8>> {
        let mut rest = self.ciphertext.as_slice();
        let records = self.sizes.each().zip(self.tags.chunks(TAG_LEN)).map(
            |((sequence, content_type, len), tag)| {
                let own;
                (own, rest) = rest.split_at(len);
                [&sealed_prefix(self.sizes.version, sequence, content_type, len), own, tag].concat()
            },
        );
        records.collect()
    }

    /// Proves every record under `key`, and returns the requests' wires. In `mpc` they must be the
    /// ones that were committed to before the ciphertext was opened (rule S1).
    pub async fn prove<P: Proof<Wire = Block>>(
        &self,
        proof: &mut P,
        key: &Key<P::Wire>,
        verify_data: &[u8],
    ) -> Result<Vec<P::Wire>, P::Error> {
        let keystream = Keystream::new(proof, key, &self.sizes).await?;
        let plaintext = xor(&keystream.bits(&self.sizes), &proof.constant_bytes(&self.ciphertext));
        let requests = self.committed.clone().unwrap_or_else(|| self.sizes.requests(&plaintext));
        let expected =
            self.sizes.interleave(verify_data, &requests, |bytes| proof.constant_bytes(bytes));
        proof.require(
            "the request's ciphertext",
            &xor(&plaintext, &expected),
            &vec![false; plaintext.len()],
        );
        proof.require_bytes(
            REQUEST_TAGS,
            &keystream.into_tags(&self.sizes, &self.ciphertext),
            &self.tags,
        );
        Ok(requests)
    }
}
