//! HMAC (RFC 2104), cut where Garble-then-Prove (section 3.2.2) cuts it. With `f` the compression
//! function, a key `k` has two pad states, `f(IV, k ^ ipad)` and `f(IV, k ^ opad)`. The HMAC hashes
//! the message from the inner state, and that digest from the outer one. Once the inner state is
//! public, the inner hash of a public message needs no circuit.

use std::sync::Arc;

use crate::bits;
use crate::cache::component;
use crate::sha2::{compress, round_inputs, rounds};
use crate::{Bit, Builder, Circuit, Hash};

const INNER_PAD: u8 = 0x36;
const OUTER_PAD: u8 = 0x5c;

/// From a key of `key_len` bytes to the state after its inner pad, then the one after its outer pad.
pub fn pad_states(hash: Hash, key_len: usize) -> Arc<Circuit> {
    component(format!("pad states {hash:?} {key_len}"), |b| {
        let key = b.inputs(8 * key_len);
        [INNER_PAD, OUTER_PAD].into_iter().flat_map(|pad| pad_state(b, hash, &key, pad)).collect()
    })
}

/// From the outer pad's state and [`outer_input`] to the first `length` bytes of the HMAC.
pub fn outer_hash(hash: Hash, length: usize) -> Arc<Circuit> {
    component(format!("outer hash {hash:?} {length}"), |b| {
        let state = b.inputs(8 * hash.state_len());
        let block = last_block(hash, &vec![Bit::ZERO; 8 * hash.digest_len()]);
        let fixed = round_inputs(b, hash, &block).into_iter().enumerate();
        let addends: Vec<_> = fixed
            .map(|(round, word)| {
                vec![if varies(hash, round) { b.inputs(word.len()) } else { word }]
            })
            .collect();
        rounds(b, hash, &state, &addends)[..8 * length].to_vec()
    })
}

/// The public input of [`outer_hash`]: the inner hash of `message`, expanded to K + W.
pub fn outer_input(hash: Hash, inner_state: &[u8], message: &[u8]) -> Vec<bool> {
    let blocks = [message, &hash.padding(hash.block_len() + message.len())].concat();
    let inner = hash.compress_bytes(inner_state, &blocks);
    let expand = component(format!("outer input {hash:?}"), |b| {
        let digest = b.inputs(8 * hash.digest_len());
        let words = round_inputs(b, hash, &last_block(hash, &digest)).into_iter().enumerate();
        words.filter(|&(round, _)| varies(hash, round)).flat_map(|(_, word)| word).collect()
    });
    expand.evaluate(&bits::from_bytes(&inner[..hash.digest_len()]))
}

/// The HMAC, under a key that is a constant of the protocol, of a secret of `length` bytes.
pub fn of_secret(hash: Hash, key: &[u8], length: usize) -> Arc<Circuit> {
    component(format!("hmac {hash:?} {key:?} {length}"), |b| {
        let secret = b.inputs(8 * length);
        Key::new(b, hash, &Bit::bytes(key)).of(b, &secret)
    })
}

/// HMAC as a gadget, for a circuit that opens nothing on the way.
pub struct Key {
    hash: Hash,
    states: [Vec<Bit>; 2],
}

impl Key {
    /// Two compressions, or none for a constant.
    pub fn new(b: &mut Builder, hash: Hash, key: &[Bit]) -> Self {
        Self { hash, states: [INNER_PAD, OUTER_PAD].map(|pad| pad_state(b, hash, key, pad)) }
    }

    /// Two compressions. The message and its padding must fit one block.
    pub fn of(&self, b: &mut Builder, message: &[Bit]) -> Vec<Bit> {
        let hash = self.hash;
        self.states.iter().fold(message.to_vec(), |message, state| {
            compress(b, hash, state, &last_block(hash, &message))[..8 * hash.digest_len()].to_vec()
        })
    }
}

/// Whether a round's word of the outer block depends on the inner hash, and is not just padding.
fn varies(hash: Hash, round: usize) -> bool {
    !(hash.digest_len() / hash.word_len()..16).contains(&round)
}

fn pad_state(b: &mut Builder, hash: Hash, key: &[Bit], pad: u8) -> Vec<Bit> {
    let mut key = key.to_vec();
    key.resize(8 * hash.block_len(), Bit::ZERO);
    let block = b.xor_words(&key, &Bit::bytes(&vec![pad; hash.block_len()]));
    compress(b, hash, &Bit::bytes(&hash.initial_state()), &block)
}

/// A short message that follows a pad, filled up to a block.
fn last_block(hash: Hash, message: &[Bit]) -> Vec<Bit> {
    [message, &Bit::bytes(&hash.padding(hash.block_len() + message.len() / 8))].concat()
}
