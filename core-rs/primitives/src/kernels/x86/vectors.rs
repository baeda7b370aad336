//! The same operations on registers of one, two and four blocks. The parent module says why the
//! instructions are there when these run.

use std::arch::x86_64::*;
use std::mem::transmute;

use crate::Block;
use crate::kernels::chacha::Lanes;

/// AES and carry-less multiplication on each block of a vector.
pub trait Wide: Lanes {
    fn broadcast(block: Block) -> Self;
    fn load(blocks: &[Block]) -> Self;
    fn store(self, blocks: &mut [Block]);
    fn swap_halves(self) -> Self;
    /// Bit 0 of `HALVES` picks a half of `self`, and bit 4 a half of `other`.
    fn clmul<const HALVES: i32>(self, other: Self) -> Self;
    fn aes_round(self, key: Self) -> Self;
    fn aes_last_round(self, key: Self) -> Self;
}

macro_rules! vector {
    (
        $name:ident($register:ty), $blocks:literal,
        $splat:ident, $add:ident, $xor:ident, $shl:ident, $shr:ident, $shuffle:ident,
        $zip_low:ident, $zip_high:ident, $clmul:ident, $aes:ident, $aes_last:ident
    ) => {
        #[derive(Clone, Copy)]
        pub struct $name($register);

        impl $name {
            #[inline(always)]
            fn from_blocks(blocks: [Block; $blocks]) -> Self {
                Self(unsafe { transmute::<[Block; $blocks], $register>(blocks) })
            }

            #[inline(always)]
            fn to_blocks(self) -> [Block; $blocks] {
                unsafe { transmute(self.0) }
            }

            #[inline(always)]
            fn zip(self, other: Self) -> (Self, Self) {
                unsafe { (Self($zip_low(self.0, other.0)), Self($zip_high(self.0, other.0))) }
            }
        }

        impl Lanes for $name {
            const BLOCKS: usize = $blocks;

            #[inline(always)]
            fn splat(word: u32) -> Self {
                Self(unsafe { $splat(word as i32) })
            }

            #[inline(always)]
            fn gather(blocks: &[Block], stride: usize) -> Self {
                Self::from_blocks(std::array::from_fn(|i| blocks[i * stride]))
            }

            #[inline(always)]
            fn block(self, index: usize) -> Block {
                self.to_blocks()[index]
            }

            #[inline(always)]
            fn add(self, other: Self) -> Self {
                Self(unsafe { $add(self.0, other.0) })
            }

            #[inline(always)]
            fn xor(self, other: Self) -> Self {
                Self(unsafe { $xor(self.0, other.0) })
            }

            /// The compiler makes one rotation or byte shuffle of this where there is one.
            #[inline(always)]
            fn rotate<const BITS: i32>(self) -> Self {
                unsafe {
                    let left = $shl(self.0, _mm_cvtsi32_si128(BITS));
                    Self($xor(left, $shr(self.0, _mm_cvtsi32_si128(32 - BITS))))
                }
            }

            #[inline(always)]
            fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
                let ((a, b), (c, d)) = (a.zip(c), b.zip(d));
                let ((a, b), (c, d)) = (a.zip(c), b.zip(d));
                [a, b, c, d]
            }
        }

        impl Wide for $name {
            #[inline(always)]
            fn broadcast(block: Block) -> Self {
                Self::from_blocks([block; $blocks])
            }

            #[inline(always)]
            fn load(blocks: &[Block]) -> Self {
                Self(unsafe { blocks[..$blocks].as_ptr().cast::<$register>().read_unaligned() })
            }

            #[inline(always)]
            fn store(self, blocks: &mut [Block]) {
                blocks[..$blocks].copy_from_slice(&self.to_blocks());
            }

            #[inline(always)]
            fn swap_halves(self) -> Self {
                Self(unsafe { $shuffle::<0x4e>(self.0) })
            }

            #[inline(always)]
            fn clmul<const HALVES: i32>(self, other: Self) -> Self {
                Self(unsafe { $clmul::<HALVES>(self.0, other.0) })
            }

            #[inline(always)]
            fn aes_round(self, key: Self) -> Self {
                Self(unsafe { $aes(self.0, key.0) })
            }

            #[inline(always)]
            fn aes_last_round(self, key: Self) -> Self {
                Self(unsafe { $aes_last(self.0, key.0) })
            }
        }
    };
}

vector! {
    Xmm(__m128i), 1,
    _mm_set1_epi32, _mm_add_epi32, _mm_xor_si128, _mm_sll_epi32, _mm_srl_epi32, _mm_shuffle_epi32,
    _mm_unpacklo_epi32, _mm_unpackhi_epi32, _mm_clmulepi64_si128,
    _mm_aesenc_si128, _mm_aesenclast_si128
}

vector! {
    Ymm(__m256i), 2,
    _mm256_set1_epi32, _mm256_add_epi32, _mm256_xor_si256, _mm256_sll_epi32, _mm256_srl_epi32,
    _mm256_shuffle_epi32, _mm256_unpacklo_epi32, _mm256_unpackhi_epi32, _mm256_clmulepi64_epi128,
    _mm256_aesenc_epi128, _mm256_aesenclast_epi128
}

vector! {
    Zmm(__m512i), 4,
    _mm512_set1_epi32, _mm512_add_epi32, _mm512_xor_si512, _mm512_sll_epi32, _mm512_srl_epi32,
    _mm512_shuffle_epi32, _mm512_unpacklo_epi32, _mm512_unpackhi_epi32, _mm512_clmulepi64_epi128,
    _mm512_aesenc_epi128, _mm512_aesenclast_epi128
}
