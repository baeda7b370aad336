//! Spends kits. For each new operand `x`, both parties send their shares of `n = x + r` at once.
//! A product's shares are then those of `Q(n) + B(n, r) + Q(r)`, with no further message.
//!
//! The verifier's shares come with a hash of their MACs, and the prover checks it before it goes on.
//! So no wire leaves this machine that depends on an unchecked bit of the verifier's (rule P17).

use jurat_channel::{Error, Lane};
use jurat_circuits::ghash::Element;
use jurat_circuits::{Byte, Circuit, Machine};
use jurat_primitives::Block;

use super::messages::{LayerOpening, LayerShares};
use super::prepare::expect_bits;
use super::tower::{LAYERS, Open, TOWER};
use super::{Count, Kits, Role, Word, bits_at, field, narrow, sum, tower, widen};
use crate::ot::Secrets;
use crate::shared::{OpenedBits, low_bits};

/// AES and GHASH on shared bits, for either role: four flights a call for S-boxes, and one for
/// products. Its wires are fit to be summed and opened, but have lost the rest of their keys or MACs.
pub struct Live<'a> {
    lane: &'a mut Lane,
    kits: Kits,
    /// Rule P19: this only grows, so a kit is used once.
    spent: Count,
}

impl<'a> Live<'a> {
    pub fn new(lane: &'a mut Lane, kits: Kits) -> Self {
        Self { lane, kits, spent: Count::default() }
    }
}

impl Machine for Live<'_> {
    type Wire = Block;
    type Error = Error;

    /// A round of AES for 128 KB.
    const SBOXES_AT_ONCE: usize = 128 << 10;

    fn one(&self) -> Block {
        widen(self.kits.role.one())
    }

    async fn run(&mut self, _: &Circuit, _: &[Block]) -> Result<Vec<Block>, Error> {
        Err(Error::Unsupported("single AND gates on shared bits"))
    }

    async fn sub_bytes(&mut self, bytes: &mut [Byte<Block>]) -> Result<(), Error> {
        let kits =
            spend::<{ tower::WIDTH }>(&self.kits.sboxes, &mut self.spent.sboxes, bytes.len())?;
        let (tower, one) = (&*TOWER, self.kits.role.one());
        let mut opens = Vec::from_iter(kits.iter().map(|kit| Open { kit, n: 0, one }));
        for (layer, bits) in LAYERS.into_iter().enumerate() {
            let mut masked = Secrets::new(Vec::with_capacity(bits.len() * bytes.len()));
            for (&open, byte) in opens.iter().zip(&*bytes) {
                let operands: &[Word] = match layer {
                    0 => &tower.input(byte.map(narrow)),
                    _ => &tower.operands(layer, open),
                };
                masked
                    .extend(open.kit[bits.clone()].iter().zip(operands).map(|(r, x)| widen(r ^ x)));
            }
            let opened = exchange(self.lane, &self.kits.role, &masked).await?;
            for (i, open) in opens.iter_mut().enumerate() {
                open.n |= bits_at(&opened, i * bits.len(), bits.len()) << bits.start;
            }
        }
        bytes.iter_mut().zip(opens).for_each(|(byte, open)| *byte = tower.output(open).map(widen));
        Ok(())
    }

    async fn multiply(
        &mut self,
        pairs: &[[Element<Block>; 2]],
    ) -> Result<Vec<Element<Block>>, Error> {
        let kits =
            spend::<{ field::WIDTH }>(&self.kits.products, &mut self.spent.products, pairs.len())?;
        let mut masked = Secrets::new(Vec::with_capacity(field::OPERAND_BITS * pairs.len()));
        for (kit, pair) in kits.iter().zip(pairs) {
            masked.extend(kit.iter().zip(pair.as_flattened()).map(|(&r, &x)| widen(r ^ narrow(x))));
        }
        let (role, products) = (&self.kits.role, kits.iter().enumerate());
        let opened = exchange(self.lane, role, &masked).await?;
        Ok(products
            .map(|(i, kit)| field::product(kit, &opened, i, role.one()).map(widen))
            .collect())
    }
}

fn spend<'a, const WIDTH: usize>(
    kits: &'a [Word],
    spent: &mut usize,
    count: usize,
) -> Result<&'a [[Word; WIDTH]], Error> {
    let unspent = kits.as_chunks().0.get(*spent..*spent + count);
    *spent += count;
    unspent.ok_or(Error::Unsupported("a longer request than was prepared for"))
}

/// Opens shared bits to both parties, in one flight.
async fn exchange(lane: &mut Lane, role: &Role, shared: &[Block]) -> Result<Vec<u8>, Error> {
    match role {
        Role::Prover(delta) => {
            let own = LayerShares(low_bits(shared));
            lane.send(&own).await?;
            let LayerOpening(opening) = lane.recv().await?;
            Ok(sum(&own.0, &opening.check(delta, shared)?))
        }
        Role::Verifier => {
            let own = LayerOpening(OpenedBits::new(shared));
            lane.send(&own).await?;
            let LayerShares(shares) = lane.recv().await?;
            expect_bits::<LayerShares>(&shares, shared.len())?;
            Ok(sum(&own.0.bits, &shares))
        }
    }
}
