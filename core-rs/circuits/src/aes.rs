//! AES (FIPS 197) in GCM's counter mode, under a key on wires: `AES_K(nonce ‖ counter)`.
//!
//! All but SubBytes is linear over GF(2), and so free. A block has 160 S-boxes, or 224 with a
//! 256-bit key, and neighbouring counters share 27 of them. [`Machine::sub_bytes`] sets their cost.

use crate::{Byte, Machine, Wire};

/// Byte `4c + r` is row `r` of column `c`.
type State<W> = [Byte<W>; 16];

/// How many blocks go through the rounds together: 128 KB of wires.
const BLOCKS_AT_ONCE: usize = 64;

/// An expanded key.
pub struct Aes<W> {
    round_keys: Vec<State<W>>,
}

impl<W: Wire> Aes<W> {
    /// Expands a key of 16 or 32 bytes: 40 or 52 S-boxes.
    pub async fn new<M: Machine<Wire = W>>(m: &mut M, key: &[W]) -> Result<Self, M::Error> {
        let mut words: Vec<[Byte<W>; 4]> = key.as_chunks().0.as_chunks().0.to_vec();
        let key_words = words.len();
        let mut round_constant = constant(m, 1);
        for i in key_words..4 * (key_words + 7) {
            let mut word = words[i - 1];
            if i % key_words == 0 {
                word.rotate_left(1);
                m.sub_bytes(&mut word).await?;
                word[0] = xor(word[0], round_constant);
                round_constant = double(round_constant);
            } else if key_words == 8 && i % 8 == 4 {
                m.sub_bytes(&mut word).await?;
            }
            words.push(std::array::from_fn(|row| xor(word[row], words[i - key_words][row])));
        }
        Ok(Self { round_keys: words.as_flattened().as_chunks().0.to_vec() })
    }

    /// GCM's hash key: the encryption of the zero block.
    pub async fn hash_key<M: Machine<Wire = W>>(&self, m: &mut M) -> Result<Vec<W>, M::Error> {
        self.counter_blocks(m, &[W::default(); 96], &[0]).await
    }

    /// The encryptions of a 12-byte nonce followed by each counter. Neighbours that differ only in
    /// their last byte share 27 of the first two rounds' 32 S-boxes.
    pub async fn counter_blocks<M: Machine<Wire = W>>(
        &self,
        m: &mut M,
        nonce: &[W],
        counters: &[u32],
    ) -> Result<Vec<W>, M::Error> {
        let nonce: &[Byte<W>] = nonce.as_chunks().0;
        let mut output = Vec::with_capacity(128 * counters.len());
        let neighbours = counters.chunk_by(|a, b| a >> 8 == b >> 8);
        for counters in neighbours.flat_map(|group| group.chunks(BLOCKS_AT_ONCE)) {
            let block = |counter: &u32| -> State<W> {
                std::array::from_fn(|i| match i.checked_sub(12) {
                    None => xor(nonce[i], self.round_keys[0][i]),
                    Some(j) => xor(constant(m, counter.to_be_bytes()[j]), self.round_keys[0][i]),
                })
            };
            let mut states: Vec<State<W>> = counters.iter().map(block).collect();
            for (round, key) in self.round_keys.iter().enumerate().skip(1) {
                match round {
                    1 => sub_varying_bytes(m, &mut states, 15..16).await?,
                    // ShiftRows took the last byte to the first column, and MixColumns spread it.
                    2 => sub_varying_bytes(m, &mut states, 0..4).await?,
                    _ => m.sub_bytes(states.as_flattened_mut()).await?,
                }
                for state in &mut states {
                    finish_round(state, key, round + 1 < self.round_keys.len());
                }
            }
            output.extend_from_slice(states.as_flattened().as_flattened());
        }
        Ok(output)
    }
}

/// SubBytes for states that are all equal outside `varying`.
async fn sub_varying_bytes<M: Machine>(
    m: &mut M,
    states: &mut [State<M::Wire>],
    varying: std::ops::Range<usize>,
) -> Result<(), M::Error> {
    let mut bytes = states[0].to_vec();
    bytes.extend(states[1..].iter().flat_map(|state| &state[varying.clone()]));
    m.sub_bytes(&mut bytes).await?;
    let (first, others) = bytes.split_at(16);
    states.iter_mut().for_each(|state| state.copy_from_slice(first));
    for (state, own) in states[1..].iter_mut().zip(others.chunks(varying.len())) {
        state[varying.clone()].copy_from_slice(own);
    }
    Ok(())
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
