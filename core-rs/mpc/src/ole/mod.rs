//! Oblivious linear evaluation (OLE): additive shares of `x·y` in a prime field, by Gilboa's
//! method.
//!
//! Each bit `y_i` of the receiver's factor chooses one of two pads `p_0` and `p_1`, by OT. The
//! sender sends `c = p_0 - p_1 + x`, so the receiver can compute `p_0 + y_i·x`. The shares are
//! `-Σ 2^i·p_0` and `Σ 2^i·(p_0 + y_i·x)`.
//!
//! This is Garble-then-Prove's "OLE with errors" (Figure 6). Both factors stay private, but a
//! sender can add an error that depends on the receiver's bits. E2F tolerates that.

mod field;

pub(crate) use field::{Element, Field};
use jurat_channel::Error;
use jurat_primitives::Block;
use serde::{Deserialize, Serialize};
use subtle::{Choice, ConditionallySelectable};

use crate::ot::{Choices, Domain, Pending, RandomOtReceiver, RandomOtSender, Secrets};

/// For each product and each bit, the sender's factor masked with the difference of two keys.
#[derive(Serialize, Deserialize)]
pub(crate) struct Corrections(#[serde(with = "serde_bytes")] pub Vec<u8>);

/// A batch of products. One of the receiver's factors may serve in several, on the same transfers.
pub(crate) struct Ole<'a> {
    pub field: &'a Field,
    pub domain: Domain,
    /// For each product, the index of the receiver's factor.
    pub receiver_factors: &'a [usize],
}

impl Ole<'_> {
    /// The receiver's first step.
    pub fn choose(&self, ot: &mut RandomOtReceiver, factors: &[Element]) -> (Choices, Pending) {
        let mut bits = Secrets::new(Vec::with_capacity(factors.len() * self.field.bits()));
        factors.iter().for_each(|factor| bits.extend_from_slice(&self.field.bits_of(factor)));
        ot.choose(&bits)
    }

    /// The sender's message and its shares, given its factor of each product.
    pub fn answer(
        &self,
        ot: &mut RandomOtSender,
        choices: &Choices,
        factors: &[Element],
    ) -> Result<(Corrections, Secrets<Element>), Error> {
        let field = self.field;
        let distinct = self.receiver_factors.iter().max().map_or(0, |last| last + 1);
        let keys = ot.keys_for(choices, distinct * field.bits())?;
        let mut corrections = Vec::new();
        let mut shares = Secrets::new(vec![field.small(0); factors.len()]);
        for (product, (share, factor)) in shares.iter_mut().zip(factors).enumerate() {
            for transfer in self.transfers(product) {
                let [zero, one] = keys[transfer].map(|key| self.pad(product, transfer, key));
                corrections.extend(field.encode(&(zero - one + factor)));
                *share = share.double() - zero;
            }
        }
        Ok((Corrections(corrections), shares))
    }

    /// The receiver's shares.
    pub fn finish(
        &self,
        pending: Pending,
        Corrections(bytes): &Corrections,
    ) -> Result<Secrets<Element>, Error> {
        let (field, products) = (self.field, self.receiver_factors.len());
        let malformed = || Error::Malformed("OLE corrections");
        if bytes.len() != products * field.bits() * field.width() {
            return Err(malformed());
        }
        let mut shares = Secrets::new(vec![field.small(0); products]);
        let mut corrections = bytes.chunks(field.width());
        for (product, share) in shares.iter_mut().enumerate() {
            for (transfer, correction) in self.transfers(product).zip(&mut corrections) {
                // Refused whether or not it is needed, or the refusal would show the bit.
                let correction = field.decode(correction).ok_or_else(malformed)?;
                let pad = self.pad(product, transfer, pending.keys[transfer]);
                let bit = Choice::from(u8::from(pending.bits[transfer]));
                *share =
                    share.double() + Element::conditional_select(&pad, &(pad + correction), bit);
            }
        }
        Ok(shares)
    }

    /// A product's transfers, from the factor's highest bit down.
    fn transfers(&self, product: usize) -> impl Iterator<Item = usize> + use<> {
        let first = self.receiver_factors[product] * self.field.bits();
        (first..first + self.field.bits()).rev()
    }

    fn pad(&self, product: usize, transfer: usize, key: Block) -> Element {
        let index = (product as u64) << 32 | transfer as u64;
        self.field.reduce_wide(&self.domain.hash(index, &[&key.to_bytes()]))
    }
}
