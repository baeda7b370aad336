//! AES-GCM under a secret key, for records whose ciphertext will be public.

use std::ops::Range;

use crate::aes::Aes;
use crate::ghash::{self, Powers};
use crate::{Machine, Wire};

/// All that sealing needs of the key: each record's mask and keystream, and the hash key's powers.
pub struct Keystream<W> {
    /// For each record, the mask and then the keystream. The hash key comes last.
    blocks: Vec<W>,
    /// Where each record's wires are.
    records: Vec<Range<usize>>,
    powers: Powers<W>,
}

impl<W: Wire> Keystream<W> {
    /// For records with these nonces and these lengths in bytes, all side by side.
    pub async fn new<M: Machine<Wire = W>>(
        m: &mut M,
        key: &[W],
        records: &[(Vec<W>, usize)],
    ) -> Result<Self, M::Error> {
        let longest = records.iter().map(|&(_, len)| len).max().unwrap_or(0);
        let block_count = |len: usize| 1 + len.div_ceil(16);
        let counters: Vec<u32> = (1..=block_count(longest) as u32).collect();
        let zeros = [W::default(); 96];
        let each = records.iter().map(|(nonce, len)| (&nonce[..], &counters[..block_count(*len)]));
        let inputs: Vec<_> = each.chain([(&zeros[..], &[0][..])]).collect();
        let blocks = Aes::all_at_once(m, key, &inputs).await?;

        let mut end = 0;
        let records = Vec::from_iter(records.iter().map(|&(_, len)| {
            let start = end;
            end += 128 * block_count(len);
            start..end
        }));
        let powers = ghash::powers(m, &blocks[end..], ghash::powers_needed(longest)).await?;
        Ok(Self { blocks, records, powers })
    }

    /// The first `len` bytes of a record's keystream.
    pub fn bits(&self, record: usize, len: usize) -> &[W] {
        &self.blocks[self.records[record].clone()][128..128 + 8 * len]
    }

    /// A record's tag. Two tags for one record give the hash key away.
    pub fn tag(&self, record: usize, aad: &[u8], ciphertext: &[u8]) -> Vec<W> {
        self.powers.tag(&self.blocks[self.records[record].clone()][..128], aad, ciphertext)
    }
}
