//! What both parties work out from the terms of a session: the garbled program and its cost.

use futures::FutureExt;
use jurat_disclosure::Cost;
use jurat_mpc::e2f::Curve;
use jurat_mpc::garble::{Joint, Nothing, Tally};
use jurat_tls::{Cipher, Group};
use serde::Serialize;

use crate::failure::Result;
use crate::records::{Keystream, RecordPlan};
use crate::schedule::{self, Blank, Derived, Transcript};
use crate::{MAX_REQUEST_BYTES, Mode, Profile};

/// What most sites choose. It sizes things while the true profile is not known.
const USUAL: Profile = Profile::tls13(Cipher::Aes128, Group::X25519);
/// Correlations that are set up in advance for the response and the disclosure: about 4 KB.
const RESPONSE_ALLOWANCE: usize = 280_000;
/// Correlations for one AES-256 block, which is the dearer kind.
pub(crate) const BLOCK_CORRELATIONS: usize = 8 * 197;
/// Committed bits that decrypt one byte inside the proof, with AES-128.
const BITS_A_BYTE_READ: u64 = 66;
/// AND gates for each byte of markup before a selector's anchor. `jurat-markup` pins the count.
const GATES_A_BYTE_OF_MARKUP: u64 = 250;

/// The transfers towards the verifier start before the curve is known.
pub(crate) fn transfers_needed() -> usize {
    Curve::P384.ots_needed()
}

#[derive(Clone, Copy)]
pub(crate) struct Setup {
    pub profile: Profile,
    pub mode: Mode,
    /// Bytes of requests that the circuit can encrypt.
    pub capacity: usize,
    /// The verifier is not to learn the site.
    pub hidden: bool,
}

/// What the garbled program leaves.
pub(crate) struct Garbled<W> {
    pub derived: Derived<W>,
    /// In `mpc`.
    pub keystream: Option<Keystream<W>>,
}

impl Setup {
    pub fn or_usual(profile: Option<Profile>, mode: Mode, capacity: usize) -> Self {
        Self { profile: profile.unwrap_or(USUAL), mode, capacity, hidden: false }
    }

    pub fn curve(&self) -> Curve {
        schedule::curve(self.profile.group)
    }

    /// The records for requests of `length` bytes. Only `mpc` is tied to what it prepared.
    pub fn plan(&self, length: usize) -> RecordPlan {
        let capacity = if self.mode == Mode::Mpc { self.capacity } else { length };
        RecordPlan::new(self.profile.version, length, capacity)
    }

    /// Everything that `mpc` and `split` garble. Its only inputs are the two shares (rule P2).
    pub async fn program<M: Joint>(
        &self,
        m: &mut M,
        prover_share: &[M::Wire],
        verifier_share: &[M::Wire],
        transcript: &mut impl Transcript,
    ) -> Result<Garbled<M::Wire>> {
        let secret =
            schedule::shared_secret(m, self.profile.group, prover_share, verifier_share).await?;
        let derived = schedule::derive(m, self.mode, &secret, transcript).await?;
        let keystream = match &derived.client_key {
            Some(key) if self.mode == Mode::Mpc => {
                Some(Keystream::new(m, key, &self.plan(self.capacity)).await?)
            }
            _ => None,
        };
        Ok(Garbled { derived, keystream })
    }

    /// What is garbled.
    pub fn tally(&self) -> Tally {
        let (mut tally, share) = (Tally::default(), vec![Nothing; self.curve().field_bits()]);
        if self.mode != Mode::Proxy {
            count(self.program(&mut tally, &share, &share, &mut Blank(*self)));
        }
        tally
    }

    /// Correlations for the key schedule and the client's records, and an allowance for the rest.
    /// It is a formula, so that the set-up need not wait for any circuit to be built.
    pub fn correlations(&self) -> usize {
        let (schedule, a_request_byte) = match self.profile.cipher {
            Cipher::Aes128 => (430_000, 110),
            Cipher::Aes256 => (1_090_000, 150),
        };
        schedule + a_request_byte * self.capacity + RESPONSE_ALLOWANCE
    }

    /// Builds the components that the proof will need. Call it while waiting for something else.
    pub fn build_circuits(&self) {
        let (mut tally, secret) =
            (Tally::default(), vec![Nothing; 8 * schedule::root_len(self.profile)]);
        count(async {
            let derived =
                schedule::derive(&mut tally, self.mode, &secret, &mut Blank(*self)).await?;
            let keys = derived.complete(&mut tally, &[]).await?;
            Ok(Keystream::new(&mut tally, &keys.client, &self.plan(1)).await?)
        });
    }

    /// About the bytes that the prover sends, for a response of a few kilobytes.
    pub fn upload(&self, tally: &Tally) -> u64 {
        const TRANSFERS: usize = 154 << 10;
        let key_share = if self.mode == Mode::Proxy { 0 } else { 260 * self.curve().field_bits() };
        let garbled = tally.table_bytes() + 16 * tally.public_bits + 64 * tally.opened_bits;
        (TRANSFERS + key_share + garbled + self.correlations() / 8 + 2 * self.capacity) as u64
    }
}

fn count<T>(run: impl Future<Output = Result<T>>) {
    assert!(matches!(run.now_or_never(), Some(Ok(_))), "a tally neither waits nor fails");
}

/// The estimated bytes that a prover sends in each mode.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Uploads {
    /// In [`Mode::Mpc`].
    pub mpc: u64,
    /// In [`Mode::Split`].
    pub split: u64,
    /// In [`Mode::Proxy`].
    pub proxy: u64,
}

impl Uploads {
    /// For requests of `request_bytes` in all. With no profile it assumes the commonest one.
    pub fn estimate(profile: Option<&Profile>, request_bytes: usize) -> Self {
        let [mpc, split, proxy] = [Mode::Mpc, Mode::Split, Mode::Proxy].map(|mode| {
            let setup =
                Setup::or_usual(profile.copied(), mode, request_bytes.min(MAX_REQUEST_BYTES));
            setup.upload(&setup.tally())
        });
        Self { mpc, split, proxy }
    }

    /// Adds what it takes to read the requests and the responses, as a preview gives it.
    pub fn with_reading(self, cost: Cost) -> Self {
        let reading = Self::of_reading(cost);
        Self { mpc: self.mpc + reading, split: self.split + reading, proxy: self.proxy + reading }
    }

    /// The bytes that reading adds in every mode: a bit for each gate, and those that decrypt.
    pub fn of_reading(cost: Cost) -> u64 {
        (cost.and_gates + BITS_A_BYTE_READ * cost.bytes_read as u64) / 8
    }

    /// About the bytes that a value adds if it stands after `len` bytes of markup.
    pub fn of_markup(len: usize) -> u64 {
        Self::of_reading(Cost { and_gates: GATES_A_BYTE_OF_MARKUP * len as u64, bytes_read: len })
    }

    /// About the seconds that a browser takes, on a link of 20 Mbit/s, for a proof that sends
    /// `upload` bytes, its reading included. Reading is slower than the link.
    pub fn seconds_in_a_browser(upload: u64, cost: Cost) -> u64 {
        const LINK_BYTES_A_SECOND: u64 = 2_500_000;
        const READING_BYTES_A_SECOND: u64 = 500_000;
        let reading = Self::of_reading(cost);
        upload.saturating_sub(reading).div_ceil(LINK_BYTES_A_SECOND)
            + reading / READING_BYTES_A_SECOND
    }
}
