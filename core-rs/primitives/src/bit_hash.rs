//! Two bits of the garbling hash, `AES_k(Y) ^ σ(Y)` with `Y = X ^ U`, for rows of blocks.
//!
//! Each place in a row has a random tweak `U`, and each row a key `k`. So one AES call tests a
//! guess of delta against at most 128 hashes, and finding it takes 2^120 calls. Whoever does not
//! know delta must have no say in the seed, nor see it before the blocks are fixed.

use zeroize::{Zeroize, ZeroizeOnDrop};

use crate::{Block, FixedKeyAes, Prg};

#[derive(Zeroize, ZeroizeOnDrop)]
pub struct BitHash {
    keys: Prg,
    tweaks: [Block; Self::ROW],
    outputs: [Block; Self::ROW],
}

impl BitHash {
    /// The most blocks in a row.
    pub const ROW: usize = 128;

    /// Different `stream`s of one seed are independent.
    pub fn new(seed: Block, stream: u64) -> Self {
        let (mut keys, mut tweaks) = (Prg::from_block(seed, stream), [Block::ZERO; Self::ROW]);
        keys.fill_blocks(&mut tweaks);
        Self { keys, tweaks, outputs: [Block::ZERO; Self::ROW] }
    }

    /// The hashes of the next row. Bit `i` of each word belongs to block `i`.
    pub fn row(&mut self, row: &[Block]) -> [u128; 2] {
        let aes = FixedKeyAes::new(self.keys.block());
        self.bits(&aes, row, Block::ZERO)
    }

    /// What [`Self::row`] would give for the next row as it is, and with `delta` added to each block.
    pub fn both_rows(&mut self, row: &[Block], delta: Block) -> [[u128; 2]; 2] {
        let aes = FixedKeyAes::new(self.keys.block());
        [Block::ZERO, delta].map(|offset| self.bits(&aes, row, offset))
    }

    /// The lowest bit of each half. There, σ(Y) has the highest bit of Y's half.
    fn bits(&mut self, aes: &FixedKeyAes, row: &[Block], offset: Block) -> [u128; 2] {
        let (outputs, tweaks) = (&mut self.outputs[..row.len()], &self.tweaks[..row.len()]);
        let input = |i: usize| row[i] ^ tweaks[i] ^ offset;
        outputs.iter_mut().enumerate().for_each(|(i, output)| *output = input(i));
        aes.encrypt_many(outputs);
        let gather = |places: std::ops::Range<usize>| {
            let bits = places.map(|i| outputs[i] ^ input(i).halves_shr(63));
            let lowest = Block::from_halves([1, 1]);
            bits.rfold(Block::ZERO, |word, bits| word.halves_shl(1) ^ (bits & lowest)).halves()
        };
        let (low, high) = (gather(0..row.len().min(64)), gather(64..row.len()));
        [0, 1].map(|half| u128::from(low[half]) | u128::from(high[half]) << 64)
    }
}
