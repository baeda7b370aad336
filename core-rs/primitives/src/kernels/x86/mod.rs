//! x86-64, by what the processor reports at run time.
//!
//! SAFETY: the vector types of this module use instructions that a processor may lack. They are
//! named only in `backend!`, which hands out its functions once it has detected their features.

use std::sync::Arc;

use super::round_keys::round_keys;
use super::{ChaChaKey, Kernels, chacha};
use crate::{Block, Prg};

mod aes;
mod field;
mod vectors;

use vectors::{Xmm, Ymm, Zmm};

/// Compiles `$body` with the features, as a plain function pointer.
macro_rules! kernel {
    ([$($feature:tt),*], |$($arg:ident: $type:ty),*| $(-> $out:ty)? { $body:expr }) => {{
        $(#[target_feature(enable = $feature)])*
        fn kernel($($arg: $type),*) $(-> $out)? {
            $body
        }
        |$($arg),*| unsafe { kernel($($arg),*) }
    }};
}

/// The backend that runs ChaCha on `$lanes` and the rest on `$wide`, if the features are there.
macro_rules! backend {
    ($name:literal, $lanes:ty, $wide:ty, $features:tt) => {
        backend!(@detected $features).then_some(Kernels {
            name: $name,
            min_terms_a_task: 16_384,
            aes: |key| {
                let keys = round_keys(key);
                let encrypt: fn(&[Block; 11], &mut [Block]) =
                    kernel!($features, |keys: &[Block; 11], blocks: &mut [Block]| {
                        aes::encrypt::<$wide>(keys, blocks)
                    });
                Arc::new(move |blocks| encrypt(&keys, blocks))
            },
            chacha_stream: kernel!($features, |key: &ChaChaKey, at: u64, out: &mut [[u8; 64]]| {
                chacha::stream::<$lanes>(key, at, out)
            }),
            expand2: kernel!($features, |salt: Block, seeds: &[Block], out: &mut [[Block; 2]]| {
                chacha::expand::<$lanes, 2>(salt, seeds, out)
            }),
            mul: kernel!($features, |a: Block, b: Block| -> Block { field::mul(a, b) }),
            mul_many: kernel!($features, |a: &mut [Block], b: &[Block]| {
                field::mul_many::<$wide>(a, b)
            }),
            dot: kernel!($features, |a: &[Block], b: &[Block]| -> Block {
                field::dot::<$wide>(a, b)
            }),
            fold_products: kernel!(
                $features,
                |prg: &mut Prg, a: &[Block], b: &[Block], c: &[Block]| -> (Block, Block) {
                    field::fold_products::<$wide>(prg, a, b, c)
                }
            ),
            lift_macs: kernel!(
                $features,
                |bytes: &[[Block; 8]], plain: &mut [Block], squared: &mut [Block]| {
                    field::lift_macs::<$wide>(bytes, plain, squared)
                }
            ),
        })
    };
    (@detected [$($feature:tt),*]) => {
        ($(is_x86_feature_detected!($feature))&&*)
    };
}

/// The backends that this processor can run, the fastest last.
pub fn available() -> impl Iterator<Item = Kernels> {
    let backends = [
        backend!("aes-ni", Xmm, Xmm, ["aes", "pclmulqdq", "ssse3"]),
        backend!("avx2", Ymm, Xmm, ["aes", "pclmulqdq", "avx2"]),
        backend!("vaes", Ymm, Ymm, ["aes", "pclmulqdq", "avx2", "vaes", "vpclmulqdq"]),
        backend!("avx512", Zmm, Zmm, ["aes", "pclmulqdq", "avx512f", "vaes", "vpclmulqdq"]),
    ];
    backends.into_iter().flatten()
}
