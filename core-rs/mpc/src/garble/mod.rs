//! Garble-then-prove (Xie, Yang, Wang and Yu, USENIX Security 2024).
//!
//! A computation is one function over [`Joint`], and it runs several times:
//!
//! | run | prover | verifier |
//! |---|---|---|
//! | to size it | [`GateCounter`] | [`GateCounter`] |
//! | in preparation | [`Garbler`] | stores the [`Tables`] |
//! | on the live connection | [`LiveGarbler`] | [`Evaluator`] |
//! | once the verifier's share is open | [`Replay`] | [`Replay`] |
//!
//! Nothing stops the prover from garbling something else. But the last run proves every value that
//! the verifier returned, so a prover that got anything else out of it gets no attestation.

mod counter;
mod evaluator;
mod garbler;
mod live_garbler;
pub mod opening;
mod replay;
pub(crate) mod shards;

pub use counter::{GateCounter, NoWire};
pub use evaluator::{Evaluator, Tables};
pub use garbler::{Garbled, Garbler};
use jurat_channel::{Error, message};
use jurat_circuits::Machine;
use jurat_primitives::Block;
pub use live_garbler::LiveGarbler;
pub use replay::Replay;
use serde::{Deserialize, Serialize};

/// Wires to open, and to whom.
pub enum Output<'a, W> {
    ToBoth(&'a [W]),
    /// The verifier sees them XORed with a random mask that the prover has committed to.
    ToProver(&'a [W]),
}

impl<'a, W> Output<'a, W> {
    fn wires(&self) -> &'a [W] {
        match self {
            Self::ToBoth(wires) | Self::ToProver(wires) => wires,
        }
    }
}

/// A machine that both parties run. The verifier supplies no input through it (rule P2).
#[allow(async_fn_in_trait, reason = "the futures never cross threads")]
pub trait Joint: Machine<Wire: 'static, Error = Error> {
    /// Bits that both parties know by the time they are needed, but not when they are garbled.
    /// The prover supplies their labels; the proof uses the verifier's own bits.
    async fn public(&mut self, bits: &[bool]) -> Result<Vec<Self::Wire>, Error>;

    /// Opens whole bytes, all in one round trip. Before the live run they read as zeros.
    async fn open<const N: usize>(
        &mut self,
        outputs: [Output<'_, Self::Wire>; N],
    ) -> Result<[Vec<u8>; N], Error>;
}

/// The garbled tables of one or more whole components.
#[derive(Serialize, Deserialize)]
pub struct TableChunk {
    #[serde(with = "serde_bytes")]
    pub tables: Vec<u8>,
    /// In the last chunk: the seed of the gates' hash keys. They protect the garbler, so the
    /// evaluator has no say in them.
    pub seed: Option<[u8; 32]>,
}
message!(TableChunk, 4 << 20);

#[derive(Serialize, Deserialize)]
pub struct InputLabels(pub Vec<Block>);
message!(InputLabels, 128 << 10);

/// Cuts the bytes of several outputs apart.
pub(crate) fn split<W, const N: usize>(
    outputs: &[Output<'_, W>; N],
    mut bytes: &[u8],
) -> [Vec<u8>; N] {
    outputs.each_ref().map(|output| {
        let own;
        (own, bytes) = bytes.split_at(output.wires().len() / 8);
        own.to_vec()
    })
}

pub(crate) fn zeros<W, const N: usize>(outputs: &[Output<'_, W>; N]) -> [Vec<u8>; N] {
    outputs.each_ref().map(|output| vec![0; output.wires().len() / 8])
}

pub(crate) fn concat<W: Copy>(outputs: &[Output<'_, W>]) -> Vec<W> {
    outputs.iter().flat_map(Output::wires).copied().collect()
}

/// For each output wire its mask, or the default where there is none.
pub(crate) fn masks_of<W, T: Default>(
    outputs: &[Output<'_, W>],
    masks: &mut impl Iterator<Item = T>,
) -> Vec<T> {
    let mut all = Vec::new();
    for output in outputs {
        let end = all.len() + output.wires().len();
        match output {
            Output::ToBoth(_) => all.resize_with(end, T::default),
            Output::ToProver(wires) => all.extend(masks.take(wires.len())),
        }
        assert_eq!(all.len(), end, "the counts counted every mask");
    }
    all
}
