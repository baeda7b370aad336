//! The one place that picks the code for this processor. All backends give the same outputs.

use std::sync::{Arc, LazyLock};

use crate::{Block, Prg, parallel};

mod chacha;
#[cfg(any(target_arch = "x86_64", target_feature = "simd128"))]
mod round_keys;
#[cfg(target_feature = "simd128")]
mod simd128;
mod soft;
#[allow(unsafe_code)]
mod word;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86;

pub use chacha::ChaChaKey;
pub use word::Word;

/// AES-128 under one key, on blocks in place.
pub type Aes = Arc<dyn Fn(&mut [Block]) + Send + Sync>;

type Sums = (Block, Block);

/// One backend. The public functions of the same names say what these do, and check the lengths.
#[derive(Clone, Copy)]
pub struct Kernels {
    #[cfg_attr(not(test), expect(dead_code, reason = "only tests report it"))]
    pub name: &'static str,
    /// Fewer field terms than this are not worth waking a thread for.
    min_terms_a_task: usize,
    pub aes: fn(key: Block) -> Aes,
    pub chacha_stream: fn(&ChaChaKey, counter: u64, &mut [[u8; 64]]),
    pub expand2: fn(salt: Block, &[Block], &mut [[Block; 2]]),
    pub mul: fn(Block, Block) -> Block,
    pub mul_many: fn(&mut [Block], &[Block]),
    pub dot: fn(&[Block], &[Block]) -> Block,
    pub fold_products: fn(&mut Prg, &[Block], &[Block], &[Block]) -> Sums,
    pub lift_macs: fn(&[[Block; 8]], &mut [Block], &mut [Block]),
}

impl Kernels {
    /// How many threads should share this many field terms.
    pub fn tasks_for(&self, terms: usize) -> usize {
        match terms / self.min_terms_a_task {
            0 | 1 => 1,
            tasks => tasks.min(parallel::threads()),
        }
    }
}

/// The backends that run here, from the portable one to the fastest.
pub fn available() -> Vec<Kernels> {
    let backends = [soft::KERNELS].into_iter();
    #[cfg(target_arch = "x86_64")]
    let backends = backends.chain(x86::available());
    #[cfg(target_feature = "simd128")]
    let backends = backends.chain([simd128::KERNELS]);
    backends.collect()
}

/// The fastest backend that runs here.
#[inline]
pub fn best() -> &'static Kernels {
    static BEST: LazyLock<Kernels> = LazyLock::new(|| available().pop().unwrap_or(soft::KERNELS));
    &BEST
}
