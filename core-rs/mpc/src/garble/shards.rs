//! Cuts a component's instances into shards that threads can garble side by side. Each shard has a hash
//! key of its own, so none has to know how many gates came before it.

use jurat_circuits::Circuit;
use jurat_primitives::Block;

/// Enough gates to be worth a thread. It is part of the wire format.
const GATES_A_SHARD: usize = 2048;

pub(crate) struct Shards {
    pub seed: [u8; 32],
    count: u64,
}

impl Shards {
    pub fn new(seed: [u8; 32]) -> Self {
        Self { seed, count: 0 }
    }

    /// Each shard's hash key and inputs.
    pub fn cut<'a>(&mut self, circuit: &Circuit, inputs: &'a [Block]) -> Vec<(Block, &'a [Block])> {
        let instances = GATES_A_SHARD.div_ceil(circuit.and_count().max(1));
        inputs.chunks(instances * circuit.input_count()).map(|shard| (self.key(), shard)).collect()
    }

    pub fn key(&mut self) -> Block {
        self.count += 1;
        let key = blake3::keyed_hash(&self.seed, &self.count.to_le_bytes());
        Block::from_bytes(key.as_bytes().as_chunks().0[0])
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use jurat_circuits::sbox;

    use super::*;

    /// Tweaks start again in each shard, so a repeated key would repeat them.
    #[test]
    fn no_key_serves_two_shards() {
        let inputs = vec![Block::ZERO; 8 * 150];
        let mut keys = HashSet::new();
        for seed in [[1; 32], [2; 32]] {
            let mut shards = Shards::new(seed);
            for _ in 0..2 {
                let cut = shards.cut(sbox::circuit(), &inputs);
                let instances: Vec<_> = cut.iter().map(|(_, inputs)| inputs.len() / 8).collect();
                assert_eq!(instances, [64, 64, 22]);
                keys.extend(cut.iter().map(|(key, _)| key.to_bytes()));
            }
        }
        assert_eq!(keys.len(), 12);
    }
}
