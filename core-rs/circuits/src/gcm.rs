//! AES-GCM under a secret key, for records whose ciphertext will be public.

use crate::aes::Aes;
use crate::ghash::{self, Powers};
use crate::{Machine, Wire};

/// All that sealing needs of the key: each record's mask and keystream, and the hash key's powers.
pub struct Keystream<W> {
    /// For each record, the mask and then the keystream.
    blocks: Vec<Vec<W>>,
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
        let encrypted = Aes::all_at_once(m, key, &inputs).await?;

        let (mut blocks, mut rest) = (Vec::new(), &encrypted[..]);
        for &(_, len) in records {
            let own;
            (own, rest) = rest.split_at(128 * block_count(len));
            blocks.push(own.to_vec());
        }
        // What is left is the encryption of the zero block, which is the hash key.
        Ok(Self { blocks, powers: ghash::powers(m, rest, ghash::powers_needed(longest)).await? })
    }

    /// The first `len` bytes of a record's keystream.
    pub fn bits(&self, record: usize, len: usize) -> &[W] {
        &self.blocks[record][128..128 + 8 * len]
    }

    /// A record's tag. Two tags for one record give the hash key away.
    pub fn tag(&self, record: usize, aad: &[u8], ciphertext: &[u8]) -> Vec<W> {
        self.powers.tag(&self.blocks[record][..128], aad, ciphertext)
    }
}
