//! The inside of a block: a vector register where the target always has one.

use std::mem::transmute;

use bytemuck::{Pod, Zeroable};

/// Sixteen bytes, aligned to sixteen.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Word(pub(super) target::Register);

// SAFETY: on each target the register is sixteen bytes with no padding, and any bits are valid.
// The transmutes below rest on the same fact.
unsafe impl Zeroable for Word {}
unsafe impl Pod for Word {}

impl Word {
    #[inline(always)]
    pub const fn from_halves(halves: [u64; 2]) -> Self {
        unsafe { transmute(halves) }
    }

    #[inline(always)]
    pub const fn halves(self) -> [u64; 2] {
        unsafe { transmute(self) }
    }

    #[inline(always)]
    pub const fn from_bytes(bytes: [u8; 16]) -> Self {
        unsafe { transmute(bytes) }
    }

    #[inline(always)]
    pub const fn to_bytes(self) -> [u8; 16] {
        unsafe { transmute(self) }
    }
}

// SAFETY: SSE2 is part of x86-64.
#[cfg(target_arch = "x86_64")]
mod target {
    use std::arch::x86_64::*;

    use super::Word;

    pub type Register = __m128i;

    impl Word {
        #[inline(always)]
        pub fn xor(self, other: Self) -> Self {
            Self(unsafe { _mm_xor_si128(self.0, other.0) })
        }

        #[inline(always)]
        pub fn and(self, other: Self) -> Self {
            Self(unsafe { _mm_and_si128(self.0, other.0) })
        }

        #[inline(always)]
        pub fn halves_shl(self, bits: u32) -> Self {
            Self(unsafe { _mm_sll_epi64(self.0, _mm_cvtsi32_si128(bits as i32)) })
        }

        #[inline(always)]
        pub fn halves_shr(self, bits: u32) -> Self {
            Self(unsafe { _mm_srl_epi64(self.0, _mm_cvtsi32_si128(bits as i32)) })
        }

        /// The bytes of the two words, taken in turn.
        #[inline(always)]
        pub fn zip_bytes(self, other: Self) -> [Self; 2] {
            let (a, b) = (self.0, other.0);
            unsafe { [Self(_mm_unpacklo_epi8(a, b)), Self(_mm_unpackhi_epi8(a, b))] }
        }
    }
}

#[cfg(target_feature = "simd128")]
mod target {
    use std::arch::wasm32::*;

    use super::Word;

    pub type Register = v128;

    impl Word {
        #[inline(always)]
        pub fn xor(self, other: Self) -> Self {
            Self(v128_xor(self.0, other.0))
        }

        #[inline(always)]
        pub fn and(self, other: Self) -> Self {
            Self(v128_and(self.0, other.0))
        }

        #[inline(always)]
        pub fn halves_shl(self, bits: u32) -> Self {
            Self(u64x2_shl(self.0, bits))
        }

        #[inline(always)]
        pub fn halves_shr(self, bits: u32) -> Self {
            Self(u64x2_shr(self.0, bits))
        }

        /// The bytes of the two words, taken in turn.
        #[inline(always)]
        pub fn zip_bytes(self, other: Self) -> [Self; 2] {
            let (a, b) = (self.0, other.0);
            let low = u8x16_shuffle::<0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23>;
            let high =
                u8x16_shuffle::<8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31>;
            [Self(low(a, b)), Self(high(a, b))]
        }
    }
}

#[cfg(not(any(target_arch = "x86_64", target_feature = "simd128")))]
mod target {
    use super::Word;

    #[derive(Clone, Copy)]
    #[repr(C, align(16))]
    pub struct Register([u64; 2]);

    impl Word {
        #[inline(always)]
        pub fn xor(self, other: Self) -> Self {
            let (a, b) = (self.0.0, other.0.0);
            Self::from_halves([a[0] ^ b[0], a[1] ^ b[1]])
        }

        #[inline(always)]
        pub fn and(self, other: Self) -> Self {
            let (a, b) = (self.0.0, other.0.0);
            Self::from_halves([a[0] & b[0], a[1] & b[1]])
        }

        #[inline(always)]
        pub fn halves_shl(self, bits: u32) -> Self {
            Self::from_halves(self.halves().map(|half| half << bits))
        }

        #[inline(always)]
        pub fn halves_shr(self, bits: u32) -> Self {
            Self::from_halves(self.halves().map(|half| half >> bits))
        }

        /// The bytes of the two words, taken in turn.
        #[inline(always)]
        pub fn zip_bytes(self, other: Self) -> [Self; 2] {
            let bytes = [self.to_bytes(), other.to_bytes()];
            bytemuck::cast::<[u8; 32], _>(std::array::from_fn(|i| bytes[i % 2][i / 2]))
        }
    }
}
