use std::ops::{BitAnd, BitXor, BitXorAssign};

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};
use subtle::{Choice, ConstantTimeEq};

use crate::kernels::Word;

/// 128 bits: a wire label, a MAC, a seed or an element of GF(2^128). Bit `i` is the coefficient
/// of `x^i`, and the byte form is little-endian.
#[derive(Clone, Copy, Pod, Zeroable, Serialize, Deserialize)]
#[serde(from = "[u8; 16]", into = "[u8; 16]")]
#[repr(transparent)]
pub struct Block(pub(crate) Word);

impl Block {
    pub const ZERO: Self = Self::from_u128(0);
    pub const ONE: Self = Self::from_u128(1);

    #[inline(always)]
    pub const fn from_u128(value: u128) -> Self {
        Self::from_halves([value as u64, (value >> 64) as u64])
    }

    #[inline(always)]
    pub const fn to_u128(self) -> u128 {
        let [low, high] = self.halves();
        low as u128 | (high as u128) << 64
    }

    #[inline(always)]
    pub const fn from_bytes(bytes: [u8; 16]) -> Self {
        Self(Word::from_bytes(bytes))
    }

    #[inline(always)]
    pub const fn to_bytes(self) -> [u8; 16] {
        self.0.to_bytes()
    }

    /// From the low and the high 64 bits.
    #[inline(always)]
    pub const fn from_halves(halves: [u64; 2]) -> Self {
        Self(Word::from_halves(halves))
    }

    /// The low and the high 64 bits.
    #[inline(always)]
    pub const fn halves(self) -> [u64; 2] {
        self.0.halves()
    }

    /// The lowest bit: a label's colour, or the bit that a MAC authenticates.
    #[inline(always)]
    pub const fn lsb(self) -> bool {
        self.halves()[0] & 1 == 1
    }

    #[inline(always)]
    pub const fn with_lsb(self, bit: bool) -> Self {
        let [low, high] = self.halves();
        Self::from_halves([low & !1 | bit as u64, high])
    }

    /// `self` if `bit` is set and zero otherwise, without a branch.
    #[inline(always)]
    pub fn times_bit(self, bit: bool) -> Self {
        // If the compiler can see that this is all ones or zero, it makes a branch of it.
        let mask = std::hint::black_box((bit as u64).wrapping_neg());
        self & Self::from_halves([mask, mask])
    }

    /// `pair[bit]`, without a branch.
    #[inline]
    pub fn select([zero, one]: [Self; 2], bit: bool) -> Self {
        zero ^ (zero ^ one).times_bit(bit)
    }

    #[inline(always)]
    pub(crate) fn halves_shl(self, bits: u32) -> Self {
        Self(self.0.halves_shl(bits))
    }

    #[inline(always)]
    pub(crate) fn halves_shr(self, bits: u32) -> Self {
        Self(self.0.halves_shr(bits))
    }

    /// The block whose every byte is `byte`.
    #[inline(always)]
    pub(crate) const fn splat(byte: u8) -> Self {
        Self::from_bytes([byte; 16])
    }
}

impl Default for Block {
    #[inline(always)]
    fn default() -> Self {
        Self::ZERO
    }
}

impl BitXor for Block {
    type Output = Self;
    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(self.0.xor(other.0))
    }
}

impl BitXorAssign for Block {
    #[inline(always)]
    fn bitxor_assign(&mut self, other: Self) {
        *self = *self ^ other;
    }
}

impl BitAnd for Block {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0.and(other.0))
    }
}

impl ConstantTimeEq for Block {
    fn ct_eq(&self, other: &Self) -> Choice {
        self.halves().ct_eq(&other.halves())
    }
}

impl PartialEq for Block {
    fn eq(&self, other: &Self) -> bool {
        self.ct_eq(other).into()
    }
}

impl Eq for Block {}

impl From<[u8; 16]> for Block {
    fn from(bytes: [u8; 16]) -> Self {
        Self::from_bytes(bytes)
    }
}

impl From<Block> for [u8; 16] {
    fn from(block: Block) -> Self {
        block.to_bytes()
    }
}

impl zeroize::DefaultIsZeroes for Block {}

/// Most blocks are secrets, so none is ever printed.
impl std::fmt::Debug for Block {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Block(..)")
    }
}
