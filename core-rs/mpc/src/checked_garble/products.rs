//! QuickSilver with the roles turned round: the verifier proves that each committed λx·λy is the
//! product of λx and λy. With MACs `m` and keys `k`, that holds exactly if
//!
//! ```text
//! k[λx]·k[λy] + k[λx·λy]·Δ = m[λx]·m[λy] + (λx·m[λy] + λy·m[λx] + m[λx·λy])·Δ
//! ```
//!
//! Each party folds an instance's terms as soon as it has them, so neither keeps them. The
//! coefficients are a hash of the prover's nonce and of all commitments so far. The nonce must
//! follow Ferret: the verifier has a say in its random bits until then, and could fit them to
//! coefficients that it knew.

use jurat_circuits::{Backend, Circuit};
use jurat_primitives::{Block, Prg, gf128};

use super::ProductNonce;
use crate::ot::Secrets;
use crate::shared::{BitDifferences, Delta};

/// Random committed bits that hide the two sums.
pub const MASK_BITS: usize = 128;

/// The MACs or keys of the masks on one instance's AND gates.
pub struct Masks<'a> {
    one: Block,
    x: Secrets<Block>,
    y: Secrets<Block>,
    /// For each gate, λz and λx·λy.
    committed: &'a [[Block; 2]],
}

impl<'a> Masks<'a> {
    /// Follows the masks through the XOR gates, and also returns those of the outputs.
    pub fn trace(
        circuit: &Circuit,
        one: Block,
        inputs: &[Block],
        committed: &'a [Block],
    ) -> (Self, Vec<Block>) {
        let [x, y] = [(); 2].map(|()| Secrets::new(Vec::with_capacity(circuit.and_count())));
        let mut masks = Self { one, x, y, committed: committed.as_chunks().0 };
        let outputs = circuit.run(&mut masks, inputs);
        (masks, outputs)
    }

    /// For each gate λx, λy, λz and λx·λy.
    pub fn gates(&self) -> impl Iterator<Item = [Block; 4]> {
        let gates = self.x.iter().zip(self.y.iter()).zip(self.committed);
        gates.map(|((&x, &y), &[z, product])| [x, y, z, product])
    }
}

impl Backend for Masks<'_> {
    type Wire = Block;

    fn one(&self) -> Block {
        self.one
    }

    fn and_many(&mut self, x: &[Block], y: &[Block], z: &mut [Block]) {
        z.iter_mut().zip(&self.committed[self.x.len()..]).for_each(|(z, pair)| *z = pair[0]);
        self.x.extend_from_slice(x);
        self.y.extend_from_slice(y);
    }
}

/// One party's folded products and folded linear terms.
pub struct Products {
    transcript: blake3::Hasher,
    sums: zeroize::Zeroizing<[Block; 2]>,
}

impl Products {
    /// `inputs` commits to the masks of the verifier's share.
    pub fn new(nonce: &ProductNonce, inputs: &BitDifferences) -> Self {
        let mut transcript = blake3::Hasher::new_derive_key("jurat 1 products of masks");
        transcript.update(&nonce.0).update(&inputs.0);
        Self { transcript, sums: Default::default() }
    }

    pub fn fold_macs(&mut self, commitments: &BitDifferences, macs: &Masks<'_>) {
        self.fold(commitments, macs, |[x, y, _, product]| {
            y.times_bit(x.lsb()) ^ x.times_bit(y.lsb()) ^ product
        });
    }

    pub fn fold_keys(&mut self, commitments: &BitDifferences, keys: &Masks<'_>) {
        self.fold(commitments, keys, |[.., product]| product);
    }

    /// The verifier's answer, hidden by unused random bits.
    pub fn prove(self, macs: &[Block; MASK_BITS]) -> [Block; 2] {
        let bits = macs.iter().rfold(0, |bits, mac| bits << 1 | u128::from(mac.lsb()));
        [self.sums[0] ^ gf128::pack(macs), self.sums[1] ^ Block::from_u128(bits)]
    }

    pub fn accepts(self, answer: [Block; 2], delta: &Delta, keys: &[Block; MASK_BITS]) -> bool {
        self.sums[0] ^ gf128::pack(keys) ^ answer[0]
            == gf128::mul(self.sums[1] ^ answer[1], delta.block())
    }

    /// The program fixes the length of every commitment, so they are simply joined.
    fn fold(
        &mut self,
        commitments: &BitDifferences,
        masks: &Masks<'_>,
        linear: impl Fn([Block; 4]) -> Block,
    ) {
        let seed = self.transcript.update(&commitments.0).finalize();
        let mut coefficients =
            Prg::from_block(Block::from_bytes(seed.as_bytes().as_chunks().0[0]), 0);
        let linear = Secrets::new(masks.gates().map(linear).collect());
        let (products, linear) =
            gf128::fold_products(&mut coefficients, &masks.x, &masks.y, &linear);
        self.sums[0] ^= products;
        self.sums[1] ^= linear;
    }
}

/// Hands out MACs or keys of random bits, each once.
pub struct Unused<'a>(pub &'a mut [Block]);

impl<'a> Unused<'a> {
    pub fn take(&mut self, count: usize) -> &'a mut [Block] {
        self.0.split_off_mut(..count).expect("as many correlations as the cost says")
    }

    /// The last ones, which hide the sums.
    pub fn rest(self) -> &'a [Block; MASK_BITS] {
        (&*self.0).try_into().expect("as many correlations as the cost says")
    }
}
