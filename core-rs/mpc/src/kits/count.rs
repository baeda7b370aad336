//! How many kits a computation needs, and what they cost.

use futures::FutureExt;
use jurat_circuits::{gcm, ghash};

use super::batch::{MIN_SBOXES, Size};
use super::prepare::{AHEAD, PIECE};
use super::{field, tower};
use crate::garble::{GateCounter, NoWire};

/// A number of kits of each kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Count {
    pub sboxes: usize,
    /// Products in GHASH's field.
    pub products: usize,
}

impl Count {
    /// What [`gcm::Keystream`] spends on records of these lengths, under a key of `key_len` bytes.
    pub fn for_records(key_len: usize, lengths: impl IntoIterator<Item = usize>) -> Self {
        let records = Vec::from_iter(lengths.into_iter().map(|len| (vec![NoWire; 96], len)));
        let (mut counts, key) = (GateCounter::default(), vec![NoWire; 8 * key_len]);
        let counted = gcm::Keystream::new(&mut counts, &key, &records).now_or_never();
        assert!(matches!(counted, Some(Ok(_))), "counting neither waits nor fails");
        Self { sboxes: counts.sboxes, products: counts.ands / ghash::PRODUCT_ANDS }
    }

    /// The committed bits that preparing takes from the supply.
    pub fn correlations(self) -> usize {
        self.batches().into_iter().map(shared_bits).sum()
    }

    /// The bytes that the prover sends to make and spend the kits, without the supply's or framing.
    pub fn upload(self) -> usize {
        let bits = |size: Size| size.raw * size.kind.shape().sent_bits() + size.opened_bits();
        (self.batches().into_iter().map(bits).sum::<usize>() + self.live_bits()) / 8
    }

    /// The same for the verifier.
    pub fn download(self) -> usize {
        let bits = |size: Size| size.raw * size.kind.shape().product_bits + size.opened_bits();
        (self.batches().into_iter().map(bits).sum::<usize>() + self.live_bits()) / 8
    }

    /// About the most bytes that the prover holds while it prepares, without the supply's.
    pub fn prover_memory(self) -> usize {
        self.memory(2 * AHEAD + 1)
    }

    /// The same for the verifier.
    pub fn verifier_memory(self) -> usize {
        self.memory(AHEAD + 1)
    }

    /// GHASH's kits come first. Those of S-boxes are cut into as many batches as are large enough.
    pub(super) fn batches(self) -> Vec<Size> {
        let products = (0..self.products).step_by(MAX_PRODUCTS);
        let products = products.map(|at| Size::products(MAX_PRODUCTS.min(self.products - at)));
        let batches = (self.sboxes / MIN_SBOXES).max(usize::from(self.sboxes > 0));
        products.chain((0..batches).map(|_| Size::sboxes(self.sboxes.div_ceil(batches)))).collect()
    }

    fn live_bits(self) -> usize {
        self.sboxes * tower::OPERAND_BITS + self.products * field::OPERAND_BITS
    }

    /// The kits, the largest batches that can be under way at once, and one piece's committed bits.
    fn memory(self, under_way: usize) -> usize {
        let raw: usize = self.batches().into_iter().rev().take(under_way).map(shared_bits).sum();
        let kept = self.sboxes * tower::WIDTH + self.products * field::WIDTH;
        8 * (kept + raw) + 16 * PIECE.min(raw)
    }
}

/// With more of GHASH's kits in a batch, its `t` would not fit one message.
const MAX_PRODUCTS: usize = 64;

fn shared_bits(size: Size) -> usize {
    size.raw * size.kind.shape().width()
}
