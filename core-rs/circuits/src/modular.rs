//! Adds two shares of a field element: `a + b`, less `p` unless the sum is below `p`.

use std::sync::Arc;

use crate::bits::swap_bytes;
use crate::cache::component;
use crate::{Bit, Builder, Circuit};

/// From two integers below a big-endian `modulus`, each of `width` bits with the least significant
/// first, to their fully reduced sum in the same form.
pub fn add(modulus: &[u8], width: usize) -> Arc<Circuit> {
    component(format!("add {modulus:?} {width}"), |b| {
        let (left, right) = (b.inputs(width), b.inputs(width));
        sum(b, modulus, &left, &right)
    })
}

/// [`add`] as a gadget.
pub fn sum(b: &mut Builder, modulus: &[u8], left: &[Bit], right: &[Bit]) -> Vec<Bit> {
    let width = left.len();
    let (mut sum, carry) = b.add_with_carry(left, right, Bit::ZERO);
    sum.push(carry);
    let mut modulus = swap_bytes(&Bit::bytes(modulus));
    modulus.resize(width + 1, Bit::ZERO);
    let (reduced, is_below) = b.subtract(&sum, &modulus);
    b.select_words(is_below, &sum[..width], &reduced[..width])
}
