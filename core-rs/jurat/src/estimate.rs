//! What a proof will cost, for a user who has yet to start it.

use jurat_disclosure::Cost;
use serde::Serialize;

use crate::params::SessionParams;
use crate::{Engine, MAX_REQUEST_BYTES, Mode, Profile, engine};

/// Committed bits that decrypt one byte inside the proof, with AES-128.
const BITS_A_BYTE_READ: u64 = 66;
/// AND gates for each byte of markup before a selector's anchor. `jurat-markup` pins the count.
const GATES_A_BYTE_OF_MARKUP: u64 = 250;

/// The estimated bytes between a prover and its verifier.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Transfer {
    /// From the prover.
    pub up: u64,
    /// To the prover.
    pub down: u64,
}

impl Transfer {
    pub(crate) fn new(up: usize, down: usize) -> Self {
        Self { up: up as u64, down: down as u64 }
    }

    /// For a proof of `request_bytes` of requests, and a response of a few kilobytes. With no profile
    /// it assumes the commonest one. [`Mode::Proxy`] ignores the engine.
    pub fn estimate(
        profile: Option<&Profile>,
        mode: Mode,
        engine: Engine,
        request_bytes: usize,
    ) -> Self {
        let params =
            SessionParams::new(profile.copied(), mode, request_bytes.min(MAX_REQUEST_BYTES));
        let engine = engine::for_prover((mode != Mode::Proxy).then_some(engine));
        params.proof_transfer() + engine.transfer(&params, &params.count())
    }

    /// What it adds to read the requests and the responses, at the cost that a preview gives.
    pub fn of_reading(cost: Cost) -> Self {
        // Each bit that is committed takes a correlation, whose trees the verifier sends.
        let up = Uploads::of_reading(cost);
        Self { up, down: up * 8 / 5 }
    }
}

impl std::ops::Add for Transfer {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { up: self.up + other.up, down: self.down + other.down }
    }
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
        let [mpc, split, proxy] = [Mode::Mpc, Mode::Split, Mode::Proxy]
            .map(|mode| Transfer::estimate(profile, mode, Engine::default(), request_bytes).up);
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
