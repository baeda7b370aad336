//! Hashes of the transcript at hidden lengths. It is compressed once, to its greatest length. For
//! each length the block in which it ends is picked out, with the state before it, and padded apart.

use jurat_circuits::{Bit, Builder, Circuit, Hash, Proof, bits};

use super::hash::Hasher;
use crate::checks;

/// Bits of a length: enough for the longest transcript, with its Finished.
pub(super) const LENGTH_BITS: usize = 16;

/// The start of the transcript, hashed but for its last block.
pub(super) struct Prefix<W> {
    hasher: Hasher,
    /// In bytes.
    length: Vec<W>,
    state: Vec<W>,
    /// It goes on past the prefix's end.
    block: Vec<W>,
}

impl<W: jurat_circuits::Wire> Prefix<W> {
    /// The prefixes of two `lengths`, which must ascend from above `least`. `rest` is the transcript
    /// from the block in which `least` falls, and `state` has absorbed all before.
    pub async fn pair<P: Proof<Wire = W>>(
        proof: &mut P,
        hasher: Hasher,
        mut state: Vec<W>,
        rest: &[W],
        least: usize,
        lengths: &[W],
    ) -> Result<[Self; 2], P::Error> {
        let (hash, block_len) = (hasher.hash, hasher.hash.block_len());
        let (first, second) = lengths.split_at(LENGTH_BITS);
        let end = least - least % block_len + rest.len() / 8;
        let in_order = proof.run(&order(least, end), lengths).await?;
        proof.require(checks::LENGTHS, &in_order, &[true]);

        let pick = pick(hash);
        let mut picked = [(); 2].map(|()| vec![W::default(); pick.output_count()]);
        for (index, block) in (least / block_len..).zip(rest.chunks(8 * block_len)) {
            let start = proof.constant_bytes(&((index * block_len) as u16).to_le_bytes());
            for (picked, length) in picked.iter_mut().zip([first, second]) {
                let inputs = [&bits::xor(length, &start), &state, block].concat();
                *picked = bits::xor(picked, &proof.run(&pick, &inputs).await?);
            }
            if (index + 1) * block_len < end {
                state = hasher.absorb(proof, state, block).await?;
            }
        }
        Ok([(first, &picked[0]), (second, &picked[1])].map(|(length, picked)| {
            let (state, block) = picked.split_at(8 * hash.state_len());
            Self { hasher, length: length.to_vec(), state: state.to_vec(), block: block.to_vec() }
        }))
    }

    /// The digest of the prefix and then `suffix`, which is at most a Finished message.
    pub async fn hash<P: Proof<Wire = W>>(
        &self,
        proof: &mut P,
        suffix: &[W],
    ) -> Result<Vec<W>, P::Error> {
        let hash = self.hasher.hash;
        let inputs = [&self.length, &self.block, suffix].concat();
        let padded = proof.run(&pad(hash, suffix.len() / 8), &inputs).await?;
        let (is_short, blocks) = padded.split_at(1);
        let (first, second) = blocks.split_at(blocks.len() / 2);
        let short = self.hasher.absorb(proof, self.state.clone(), first).await?;
        let long = self.hasher.absorb(proof, short.clone(), second).await?;
        let width = 8 * hash.digest_len();
        proof.run(&select(width), &[is_short, &short[..width], &long[..width]].concat()).await
    }
}

fn number(value: usize) -> Vec<Bit> {
    Bit::number(value as u128, LENGTH_BITS)
}

/// The low bits of a length, which say where in its block it falls.
fn offset_bits(hash: Hash) -> usize {
    hash.block_len().ilog2() as usize
}

/// Whether two lengths ascend strictly from `least` to `end`.
fn order(least: usize, end: usize) -> Circuit {
    let mut b = Builder::new();
    let chain = [number(least), b.inputs(LENGTH_BITS), b.inputs(LENGTH_BITS), number(end)];
    let steps: Vec<_> = chain.windows(2).map(|pair| b.less_than(&pair[0], &pair[1])).collect();
    let ascends = b.all(&steps);
    b.finish(&[ascends])
}

/// From a length XOR a block's start, the state and the block, to both if the length falls in that
/// block, and otherwise zeros.
fn pick(hash: Hash) -> Circuit {
    let mut b = Builder::new();
    let difference = b.inputs(LENGTH_BITS);
    let falls_here = !b.any(&difference[offset_bits(hash)..]);
    let both = b.inputs(8 * (hash.state_len() + hash.block_len()));
    let picked: Vec<_> = both.into_iter().map(|bit| b.and(falls_here, bit)).collect();
    b.finish(&picked)
}

/// From a length, its last block and a suffix, to whether one padded block is enough, and two.
fn pad(hash: Hash, suffix_len: usize) -> Circuit {
    let (mut b, block_len) = (Builder::new(), hash.block_len());
    let (length, block) = (b.inputs(LENGTH_BITS), b.inputs(8 * block_len));
    let offset = &length[..offset_bits(hash)];
    let offset_below = |b: &mut Builder, bound: usize| {
        b.less_than(offset, &Bit::number(bound as u128, offset.len()))
    };

    let mut blocks = [b.inputs(8 * suffix_len), Bit::bytes(&[0x80])].concat();
    blocks.resize(16 * block_len, Bit::ZERO);
    for (power, &bit) in offset.iter().enumerate() {
        let mut shifted = blocks.clone();
        shifted.rotate_right(8 << power);
        blocks = b.select_words(bit, &shifted, &blocks);
    }
    for (at, byte) in block.chunks(8).enumerate().take(block_len - 1) {
        let is_kept = !offset_below(&mut b, at + 1);
        for (sum, &bit) in blocks[8 * at..].iter_mut().zip(byte) {
            let kept = b.and(is_kept, bit);
            *sum = b.xor(*sum, kept);
        }
    }

    // The last eighth of the last block holds the count of bits.
    let is_short = offset_below(&mut b, block_len - block_len / 8 - suffix_len);
    let total = b.add(&length, &number(suffix_len));
    let count = bits::swap_bytes(&[&[Bit::ZERO; 3], &total[..], &[Bit::ZERO; 5]].concat());
    for (block, is_last) in blocks.chunks_mut(8 * block_len).zip([is_short, Bit::ONE]) {
        for (sum, &bit) in block.iter_mut().rev().zip(count.iter().rev()) {
            let bit = b.and(is_last, bit);
            *sum = b.xor(*sum, bit);
        }
    }
    b.finish(&[&[is_short], &blocks[..]].concat())
}

fn select(width: usize) -> Circuit {
    let mut b = Builder::new();
    let (condition, if_set, otherwise) = (b.input(), b.inputs(width), b.inputs(width));
    let selected = b.select_words(condition, &if_set, &otherwise);
    b.finish(&selected)
}

#[cfg(test)]
mod tests {
    use futures::executor::block_on;
    use jurat_circuits::Clear;
    use jurat_tls::Cipher;

    use super::*;

    #[test]
    fn every_length_hashes_as_the_sha2_crate_does() {
        for cipher in [Cipher::Aes128, Cipher::Aes256] {
            let (hasher, proof) = (Hasher::new(cipher), &mut Clear::default());
            let block_len = hasher.hash.block_len();
            let data: Vec<u8> = (0..3 * block_len).map(|at| (7 * at + 1) as u8).collect();
            let (wires, suffix) = (bits::from_bytes(&data), vec![0xa5; 4 + cipher.hash_len()]);
            for first in block_len - 1..2 * block_len {
                let lengths = [first, first + block_len];
                let bytes = lengths.map(|len| (len as u16).to_le_bytes());
                let (state, bits) =
                    (hasher.initial_state(proof), bits::from_bytes(bytes.as_flattened()));
                let Ok(prefixes) = block_on(Prefix::pair(proof, hasher, state, &wires, 1, &bits));
                for ((prefix, len), suffix) in prefixes.iter().zip(lengths).zip([&[][..], &suffix])
                {
                    let Ok(digest) = block_on(prefix.hash(proof, &bits::from_bytes(suffix)));
                    assert_eq!(
                        bits::to_bytes(&digest),
                        cipher.hash(&[&data[..len], suffix].concat()),
                        "{len}"
                    );
                }
            }
            assert_eq!(proof.violated, None);
        }
    }
}
