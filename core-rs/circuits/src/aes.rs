//! AES (FIPS 197) in GCM's counter mode, under a key on wires: `AES_K(nonce ‖ counter)`.
//!
//! All but SubBytes is linear over GF(2), and so free. A block has 160 S-boxes, or 224 with a
//! 256-bit key, and neighbouring counters share 27 of them. [`Machine::sub_bytes`] sets their cost.

use std::ops::Range;

use crate::{Byte, Machine, Wire};

/// Byte `4c + r` is row `r` of column `c`.
type State<W> = [Byte<W>; 16];

/// How many blocks [`Aes::counter_blocks`] takes through the rounds together: 128 KB of wires.
const BLOCKS_AT_ONCE: usize = 64;

/// An expanded key.
#[derive(Clone)]
pub struct Aes<W> {
    /// How many round keys the key itself fills: 1 or 2.
    given: usize,
    round_keys: Vec<State<W>>,
}

/// A 12-byte nonce, and the counters that follow it in one block each.
pub type Counters<'a, W> = (&'a [W], &'a [u32]);

impl<W: Wire> Aes<W> {
    /// Expands a key of 16 or 32 bytes: 40 or 52 S-boxes.
    pub async fn new<M: Machine<Wire = W>>(m: &mut M, key: &[W]) -> Result<Self, M::Error> {
        let mut aes = Self::unexpanded(key);
        aes.rounds(m, &[]).await?;
        Ok(aes)
    }

    /// The encryptions of all blocks, end to end. They and the key's expansion go through the
    /// rounds side by side, so the depth is 10 or 14 S-boxes however many there are.
    pub async fn all_at_once<M: Machine<Wire = W>>(
        m: &mut M,
        key: &[W],
        blocks: &[Counters<'_, W>],
    ) -> Result<Vec<W>, M::Error> {
        let groups: Vec<_> = blocks.iter().copied().flat_map(neighbours).collect();
        Self::unexpanded(key).rounds(m, &groups).await
    }

    /// GCM's hash key: the encryption of the zero block.
    pub async fn hash_key<M: Machine<Wire = W>>(&self, m: &mut M) -> Result<Vec<W>, M::Error> {
        self.counter_blocks(m, &[W::default(); 96], &[0]).await
    }

    /// The encryptions of a 12-byte nonce followed by each counter.
    pub async fn counter_blocks<M: Machine<Wire = W>>(
        &self,
        m: &mut M,
        nonce: &[W],
        counters: &[u32],
    ) -> Result<Vec<W>, M::Error> {
        let (mut aes, mut output) = (self.clone(), Vec::with_capacity(128 * counters.len()));
        for (nonce, counters) in neighbours((nonce, counters)) {
            for counters in counters.chunks(BLOCKS_AT_ONCE) {
                output.extend(aes.rounds(m, &[(nonce, counters)]).await?);
            }
        }
        Ok(output)
    }

    fn unexpanded(key: &[W]) -> Self {
        let round_keys = key.as_chunks().0.as_chunks().0.to_vec();
        Self { given: round_keys.len(), round_keys }
    }

    /// Encrypts groups of [`neighbours`]. A round whose key is still missing makes it on the way.
    async fn rounds<M: Machine<Wire = W>>(
        &mut self,
        m: &mut M,
        groups: &[Counters<'_, W>],
    ) -> Result<Vec<W>, M::Error> {
        let blocks: usize = groups.iter().map(|(_, counters)| counters.len()).sum();
        let mut states: Vec<Byte<W>> = Vec::with_capacity(16 * blocks + 4);
        for &(nonce, counters) in groups {
            for counter in counters {
                let counter = counter.to_be_bytes().map(|byte| constant(m, byte));
                let block = nonce.as_chunks().0.iter().chain(&counter);
                states.extend(block.zip(&self.round_keys[0]).map(|(&byte, &key)| xor(byte, key)));
            }
        }
        let last = 6 + 4 * self.given;
        for round in 1..=last {
            let varying = match round {
                1 => 15..16,
                // ShiftRows took the last byte to the first column, and MixColumns spread it.
                2 => 0..4,
                _ => 0..16,
            };
            if varying.len() < 16 {
                drop_repeats(&mut states, groups, &varying);
            }
            let expands = round == self.round_keys.len();
            if expands {
                states.extend_from_slice(&self.round_keys[round - 1][12..]);
            }
            for bytes in states.chunks_mut(M::SBOXES_AT_ONCE) {
                m.sub_bytes(bytes).await?;
            }
            if expands {
                let at = states.len() - 4;
                self.push_round_key(m, std::array::from_fn(|row| states[at + row]));
                states.truncate(at);
            }
            if varying.len() < 16 {
                restore_repeats(&mut states, groups, &varying);
            }
            for state in states.as_chunks_mut().0 {
                finish_round(state, &self.round_keys[round], round < last);
            }
        }
        Ok(states.into_flattened())
    }

    /// `word` is the S-box of each byte in the newest round key's last column.
    fn push_round_key<M: Machine<Wire = W>>(&mut self, m: &M, mut word: [Byte<W>; 4]) {
        let round = self.round_keys.len();
        if round.is_multiple_of(self.given) {
            word.rotate_left(1);
            let round_constant = (1..round / self.given).fold(constant(m, 1), |x, _| double(x));
            word[0] = xor(word[0], round_constant);
        }
        let mut key = self.round_keys[round - self.given];
        for (i, byte) in key.iter_mut().enumerate() {
            word[i % 4] = xor(word[i % 4], *byte);
            *byte = word[i % 4];
        }
        self.round_keys.push(key);
    }
}

/// Cuts blocks into groups that differ only in their last byte. Those share 27 of the first two
/// rounds' 32 S-boxes.
fn neighbours<W>((nonce, counters): Counters<'_, W>) -> impl Iterator<Item = Counters<'_, W>> {
    counters.chunk_by(|a, b| a >> 8 == b >> 8).map(move |counters| (nonce, counters))
}

/// Keeps each group's first state, and of its others only the `varying` bytes.
fn drop_repeats<W>(states: &mut Vec<Byte<W>>, groups: &[Counters<'_, W>], varying: &Range<usize>) {
    let positions = groups.iter().flat_map(|(_, counters)| 0..16 * counters.len());
    let mut keep = positions.map(|i| i < 16 || varying.contains(&(i % 16)));
    states.retain(|_| keep.next() == Some(true));
}

/// Undoes [`drop_repeats`].
fn restore_repeats<W: Wire>(
    states: &mut Vec<Byte<W>>,
    groups: &[Counters<'_, W>],
    varying: &Range<usize>,
) {
    let mut bytes = &Vec::from_iter(states.drain(..))[..];
    for (_, counters) in groups {
        let mut state: State<W> = std::array::from_fn(|i| bytes[i]);
        states.extend_from_slice(&state);
        let others;
        (others, bytes) = bytes[16..].split_at(varying.len() * (counters.len() - 1));
        for own in others.chunks(varying.len()) {
            state[varying.clone()].copy_from_slice(own);
            states.extend_from_slice(&state);
        }
    }
}

/// ShiftRows, MixColumns unless it is the last round, and AddRoundKey.
fn finish_round<W: Wire>(state: &mut State<W>, key: &State<W>, mix: bool) {
    let before = *state;
    for column in 0..4 {
        let byte = |row: usize| before[(4 * column + 5 * (row % 4)) % 16];
        let total = xor(xor(byte(0), byte(1)), xor(byte(2), byte(3)));
        for row in 0..4 {
            let mut mixed = byte(row);
            if mix {
                mixed = xor(xor(mixed, total), double(xor(mixed, byte(row + 1))));
            }
            state[4 * column + row] = xor(mixed, key[4 * column + row]);
        }
    }
}

#[inline(always)]
fn xor<W: Wire>(mut a: Byte<W>, b: Byte<W>) -> Byte<W> {
    for i in 0..8 {
        a[i] = a[i] ^ b[i];
    }
    a
}

/// Times x in AES's field.
#[inline(always)]
fn double<W: Wire>(b: Byte<W>) -> Byte<W> {
    [b[7], b[0] ^ b[7], b[1], b[2] ^ b[7], b[3] ^ b[7], b[4], b[5], b[6]]
}

fn constant<M: Machine>(m: &M, byte: u8) -> Byte<M::Wire> {
    std::array::from_fn(|i| m.constant(byte >> i & 1 == 1))
}
