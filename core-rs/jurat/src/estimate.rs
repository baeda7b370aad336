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
        Self::of_gates(cost.and_gates + BITS_A_BYTE_READ * cost.bytes_read as u64)
    }

    /// About what a value adds if it stands after `len` bytes of markup.
    pub fn of_markup(len: usize) -> Self {
        Self::of_reading(Cost { and_gates: GATES_A_BYTE_OF_MARKUP * len as u64, bytes_read: len })
    }

    /// What it adds to prove `count` more AND gates.
    pub fn of_gates(count: u64) -> Self {
        // The prover sends a bit for each. That takes a correlation, whose trees the verifier sends.
        Self { up: count / 8, down: count / 5 }
    }

    /// About the seconds that a browser takes for this transfer and then for `reading`, on a link of
    /// 50 Mbit/s down and 10 up. Reading is slower than the link.
    pub fn seconds_in_a_browser(self, reading: Self) -> u64 {
        const UP_BYTES_A_SECOND: u64 = 1_250_000;
        const DOWN_BYTES_A_SECOND: u64 = 6_250_000;
        const READING_BYTES_A_SECOND: u64 = 500_000;
        const ROUND_TRIP_SECONDS: u64 = 1;
        let link = self.up.div_ceil(UP_BYTES_A_SECOND).max(self.down.div_ceil(DOWN_BYTES_A_SECOND));
        link + ROUND_TRIP_SECONDS + reading.up / READING_BYTES_A_SECOND
    }
}

impl std::ops::Add for Transfer {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { up: self.up + other.up, down: self.down + other.down }
    }
}
