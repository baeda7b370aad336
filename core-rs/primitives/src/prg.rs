use std::convert::Infallible;

use rand_core::{TryCryptoRng, TryRng};
use zeroize::{Zeroize, ZeroizeOnDrop};

use crate::Block;
use crate::kernels::{self, ChaChaKey};

const CHACHA_BLOCK: usize = 64;
const BUFFER: usize = 4 * CHACHA_BLOCK;

/// The upper half of the ChaCha key when the seed is one block.
const STREAM_DOMAIN: [u8; 16] = *b"jurat prg stream";

/// A ChaCha key stream. Every method takes the next bytes of that one stream, so the output does
/// not depend on how it is cut into calls.
#[derive(Zeroize, ZeroizeOnDrop)]
pub struct Prg {
    key: ChaChaKey,
    /// The next ChaCha block after those in the buffer.
    counter: u64,
    buffer: [Block; BUFFER / 16],
    /// The bytes at the buffer's end that are still unread.
    unread: usize,
}

impl Prg {
    /// ChaCha20, for a party's own randomness.
    pub fn new(seed: [u8; 32]) -> Self {
        Self::at(ChaChaKey::new(&seed, 0, 20), 0)
    }

    /// ChaCha8, for bulk expansion. Different `stream`s of one seed are independent.
    pub fn from_block(seed: Block, stream: u64) -> Self {
        let key = bytemuck::cast([seed.to_bytes(), STREAM_DOMAIN]);
        Self::at(ChaChaKey::new(&key, stream, 8), 0)
    }

    fn at(key: ChaChaKey, counter: u64) -> Self {
        Self { key, counter, buffer: [Block::ZERO; BUFFER / 16], unread: 0 }
    }

    /// An independent ChaCha20 generator, seeded with the next 32 bytes.
    pub fn fork(&mut self) -> Self {
        Self::new(self.bytes())
    }

    /// The next 16 bytes.
    #[inline]
    pub fn block(&mut self) -> Block {
        Block::from_bytes(self.bytes())
    }

    /// The next `count` blocks.
    pub fn blocks(&mut self, count: usize) -> Vec<Block> {
        let mut blocks = vec![Block::ZERO; count];
        self.fill_blocks(&mut blocks);
        blocks
    }

    /// The next `N` bytes.
    #[inline]
    pub fn bytes<const N: usize>(&mut self) -> [u8; N] {
        let mut bytes = [0; N];
        self.fill_bytes(&mut bytes);
        bytes
    }

    /// Overwrites `blocks` with the next bytes.
    #[inline]
    pub fn fill_blocks(&mut self, blocks: &mut [Block]) {
        self.fill_bytes(bytemuck::cast_slice_mut(blocks));
    }

    /// Overwrites `bytes` with the next bytes.
    #[inline]
    pub fn fill_bytes(&mut self, bytes: &mut [u8]) {
        if bytes.len() <= self.unread {
            self.read_buffer(bytes);
        } else {
            self.fill_past_buffer(bytes);
        }
    }

    #[inline]
    fn read_buffer(&mut self, bytes: &mut [u8]) {
        let unread = &bytemuck::bytes_of(&self.buffer)[BUFFER - self.unread..];
        bytes.copy_from_slice(&unread[..bytes.len()]);
        self.unread -= bytes.len();
    }

    fn fill_past_buffer(&mut self, bytes: &mut [u8]) {
        let (head, rest) = bytes.split_at_mut(self.unread);
        self.read_buffer(head);
        let (body, tail) = rest.split_at_mut(rest.len() / BUFFER * BUFFER);
        (kernels::best().chacha_stream)(&self.key, self.counter, body.as_chunks_mut().0);
        self.counter += (body.len() / CHACHA_BLOCK) as u64;
        if !tail.is_empty() {
            self.refill();
            self.read_buffer(tail);
        }
    }

    fn refill(&mut self) {
        (kernels::best().chacha_stream)(
            &self.key,
            self.counter,
            bytemuck::cast_slice_mut(&mut self.buffer),
        );
        self.counter += (BUFFER / CHACHA_BLOCK) as u64;
        self.unread = BUFFER;
    }

    /// This generator as it will be after `blocks` more blocks, so that threads can share a stream.
    pub(crate) fn ahead(&self, blocks: usize) -> Self {
        let position = self.counter * CHACHA_BLOCK as u64 - self.unread as u64 + 16 * blocks as u64;
        let mut ahead = Self::at(self.key.clone(), position / CHACHA_BLOCK as u64);
        ahead.fill_bytes(&mut [0; CHACHA_BLOCK][..position as usize % CHACHA_BLOCK]);
        ahead
    }
}

impl TryRng for Prg {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(u32::from_le_bytes(self.bytes()))
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(u64::from_le_bytes(self.bytes()))
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.fill_bytes(bytes);
        Ok(())
    }
}

impl TryCryptoRng for Prg {}

impl std::fmt::Debug for Prg {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Prg(..)")
    }
}
