use std::ops::{BitAnd, BitXor, BitXorAssign};

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};
use subtle::{Choice, ConstantTimeEq};

/// 128 bits: a wire label, a MAC, a seed or an element of GF(2^128). Bit `i` is the coefficient
/// of `x^i`, and the byte form is little-endian.
#[derive(Clone, Copy, Default, Eq, Pod, Zeroable, Serialize, Deserialize)]
#[serde(from = "[u8; 16]", into = "[u8; 16]")]
#[repr(C, align(16))]
pub struct Block([u64; 2]);

impl Block {
    pub const ZERO: Self = Self([0, 0]);
    pub const ONE: Self = Self([1, 0]);

    #[inline(always)]
    pub const fn from_u128(value: u128) -> Self {
        Self([value as u64, (value >> 64) as u64])
    }

    #[inline(always)]
    pub const fn to_u128(self) -> u128 {
        self.0[0] as u128 | (self.0[1] as u128) << 64
    }

    #[inline(always)]
    pub const fn from_bytes(bytes: [u8; 16]) -> Self {
        Self::from_u128(u128::from_le_bytes(bytes))
    }

    #[inline(always)]
    pub const fn to_bytes(self) -> [u8; 16] {
        self.to_u128().to_le_bytes()
    }

    /// The low and the high 64 bits.
    #[inline(always)]
    pub const fn halves(self) -> [u64; 2] {
        self.0
    }

    #[inline(always)]
    pub const fn from_halves(halves: [u64; 2]) -> Self {
        Self(halves)
    }

    #[inline(always)]
    pub(crate) fn halves_shl(self, bits: u32) -> Self {
        Self([self.0[0] << bits, self.0[1] << bits])
    }

    #[inline(always)]
    pub(crate) fn halves_shr(self, bits: u32) -> Self {
        Self([self.0[0] >> bits, self.0[1] >> bits])
    }

    #[inline(always)]
    pub const fn lsb(self) -> bool {
        self.0[0] & 1 == 1
    }

    #[inline(always)]
    pub const fn with_lsb(self, bit: bool) -> Self {
        Self([self.0[0] & !1 | bit as u64, self.0[1]])
    }

    /// `self` if `bit` is set and zero otherwise, without a branch.
    #[inline(always)]
    pub fn times_bit(self, bit: bool) -> Self {
        let mask = (bit as u64).wrapping_neg();
        self & Self([mask, mask])
    }
}

impl BitXor for Block {
    type Output = Self;
    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self([self.0[0] ^ other.0[0], self.0[1] ^ other.0[1]])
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
        Self([self.0[0] & other.0[0], self.0[1] & other.0[1]])
    }
}

impl ConstantTimeEq for Block {
    fn ct_eq(&self, other: &Self) -> Choice {
        self.0.ct_eq(&other.0)
    }
}

impl PartialEq for Block {
    fn eq(&self, other: &Self) -> bool {
        self.ct_eq(other).into()
    }
}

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
