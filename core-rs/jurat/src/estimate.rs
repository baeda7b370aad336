//! What a proof will cost, for a user who has yet to start it.

use jurat_disclosure::Cost;
use serde::Serialize;

use crate::engine::EngineName;
use crate::params::SessionParams;
use crate::{MAX_REQUEST_BYTES, Mode, Profile};

/// Committed bits that decrypt one byte inside the proof, with AES-128.
const BITS_A_BYTE_READ: u64 = 66;
/// AND gates for each byte of markup before a selector's anchor. `jurat-markup` pins the count.
const GATES_A_BYTE_OF_MARKUP: u64 = 250;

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
            let capacity = request_bytes.min(MAX_REQUEST_BYTES);
            let params = SessionParams::new(profile.copied(), mode, capacity);
            let engine = EngineName::for_mode(mode).for_prover();
            (params.proof_upload() + engine.upload(&params, &params.count())) as u64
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
