//! The verifier garbles, and the prover evaluates and checks every gate. All sums are XOR.
//!
//! A wire's mask λ is the colour of its label of zero, so the colour `p` that the prover sees is
//! the wire's value plus λ. The verifier commits to the masks under the prover's Δ, which makes
//! each wire a [shared](crate::shared) bit. An AND gate with inputs x, y and output z is right if
//!
//! ```text
//! e = px·py + pz + px·λy + py·λx + λx·λy + λz
//! ```
//!
//! is zero. Once λx·λy is committed too, that is linear in committed bits, so `e` has a MAC. Two
//! more rows for each gate hand the prover the part of that MAC which depends on its colours, and
//! the verifier never learns them. This is the check of authenticated garbling (Wang, Ranellucci
//! and Katz, CCS 2017) with masks on one side only.
//!
//! Public wires and the prover's input have λ = 0, and the constant one has λ = 1 and the label
//! zero. So the prover knows their colours, and nothing is committed or opened for them.
//!
//! | when | verifier | prover |
//! |---|---|---|
//! | at once | [`Garbling::send`] | [`Tables::receive`](crate::garble::Tables::receive) |
//! | once there are committed bits | [`Garbling::commit`] | [`Checks::receive`] |
//! | on the live connection | [`LiveGarbler`] | [`Evaluator`] |
//! | once the verifier's share is open | [`Replay`](crate::garble::Replay) | the same |
//!
//! A stage is the gates between two openings. The prover is not checked here: the last run proves
//! every value that the verifier recorded.

mod checks;
mod commit;
mod evaluator;
mod garbling;
mod live_garbler;
mod messages;
mod pass;
mod products;
mod rows;
#[cfg(test)]
mod tests;

pub use checks::Checks;
pub use commit::Committed;
pub use evaluator::{Evaluator, Label};
pub use garbling::Garbling;
use jurat_channel::Error;
use jurat_primitives::Block;
pub use live_garbler::LiveGarbler;
pub use messages::{GateRows, GatesEnd, ProductNonce, ShareLabels};
use zeroize::Zeroizing;

use crate::garble::{GateCounter, Joint};
use crate::ot::Domain;

/// A spoilt row makes the prover's abort depend on a wire. If that were a wire of the keystream,
/// each session would test a bit of the request.
const NO_AES: Error = Error::Unsupported("AES in a circuit that the verifier garbles");

/// A computation on two parties' shares, as it runs before the connection.
#[allow(async_fn_in_trait, reason = "the futures never cross threads")]
pub trait Program {
    type Error: From<Error>;

    /// The bits of each party's share.
    fn share_bits(&self) -> usize;

    /// Makes the same calls as the live run will, and returns the wires that become shared bits.
    async fn run<M: Joint>(
        &self,
        machine: &mut M,
        prover: &[M::Wire],
        verifier: &[M::Wire],
    ) -> Result<Vec<M::Wire>, Self::Error>;
}

/// The wires of the two parties' shares in a live run.
pub struct Inputs<W> {
    pub prover: Vec<W>,
    pub verifier: Vec<W>,
}

/// What a live run leaves. The prover gets one only if every stage has passed its check.
pub struct Finished {
    /// The wires that the [`Program`] returns, as [shared](crate::shared) bits.
    pub shared: Zeroizing<Vec<Block>>,
    /// What the verifier recorded for each call of `open`, for [`Replay`](crate::garble::Replay).
    pub opened: Vec<Vec<u8>>,
}

/// What a program takes, apart from the making of its committed bits.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    /// Exactly the random committed bits that the preparation spends.
    pub correlations: usize,
    /// About the bytes that the prover sends.
    pub up: usize,
    /// About the bytes that the verifier sends.
    pub down: usize,
}

impl Cost {
    pub fn of(counts: &GateCounter, share_bits: usize) -> Self {
        let gates = counts.table_bytes() + rows::BYTES * counts.ands + counts.ands / 4;
        let labels = size_of::<Block>() * (counts.public_bits + 3 * share_bits);
        Self {
            correlations: share_bits + 2 * counts.ands + products::MASK_BITS,
            up: size_of::<ProductNonce>() + counts.opened_bits / 8,
            down: gates + labels + counts.opened_bits / 8,
        }
    }
}

/// Hides a label for bit `index` of the prover's share, under one MAC of its commitment in the
/// proof. The pad is even, so the label's colour shows.
fn transfer_pad(session: &[u8; 32], index: usize, mac: Block) -> Block {
    Domain::new(session, "labels of the prover's share").key(index, mac).with_lsb(false)
}
