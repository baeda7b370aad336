//! Each component against RustCrypto, with its AND count pinned.

use ::aes::cipher::BlockCipherEncrypt;
use ::hmac::{Hmac, KeyInit, Mac};
use ::sha2::{Digest, Sha256, Sha384};
use aes_gcm::aead::Aead;
use futures::executor::block_on;

use crate::aes::Aes;
use crate::bits::{from_bytes, to_bytes};
use crate::{Bit, Builder, Clear, Hash, gcm, ghash, hmac, modular, sbox};

fn seeded(seed: &str, length: usize) -> Vec<u8> {
    (0u32..).flat_map(|i| Sha256::digest(format!("{seed} {i}"))).take(length).collect()
}

fn reference_hmac(hash: Hash, key: &[u8], message: &[u8]) -> Vec<u8> {
    match hash {
        Hash::Sha256 => Hmac::<Sha256>::new_from_slice(key)
            .unwrap()
            .chain_update(message)
            .finalize()
            .into_bytes()
            .to_vec(),
        Hash::Sha384 => Hmac::<Sha384>::new_from_slice(key)
            .unwrap()
            .chain_update(message)
            .finalize()
            .into_bytes()
            .to_vec(),
    }
}

#[test]
fn hmac_cut_at_the_inner_pad_matches() {
    for (hash, key_len) in
        [(Hash::Sha256, 32), (Hash::Sha256, 48), (Hash::Sha384, 32), (Hash::Sha384, 48)]
    {
        let key = seeded("key", key_len);
        let states = hmac::pad_states(hash, key_len).evaluate(&from_bytes(&key));
        let (inner, outer) = states.split_at(8 * hash.state_len());
        for length in [0, 55, 56, 111, 112, 200] {
            let message = seeded("message", length);
            let inputs = [outer, &hmac::outer_input(hash, &to_bytes(inner), &message)].concat();
            let mac = hmac::outer_hash(hash, hash.digest_len()).evaluate(&inputs);
            assert_eq!(to_bytes(&mac), reference_hmac(hash, &key, &message));
        }
        let of_secret = hmac::of_secret(hash, b"salt", key_len).evaluate(&from_bytes(&key));
        assert_eq!(to_bytes(&of_secret), reference_hmac(hash, b"salt", &key));
    }
}

#[test]
fn and_counts_are_pinned() {
    let counts = [
        sbox::circuit().and_count(),
        hmac::pad_states(Hash::Sha256, 32).and_count(),
        hmac::outer_hash(Hash::Sha256, 32).and_count(),
        hmac::pad_states(Hash::Sha384, 48).and_count(),
        hmac::outer_hash(Hash::Sha384, 48).and_count(),
    ];
    assert_eq!(counts, [32, 43_248, 16_231, 111_469, 40_838]);
}

#[test]
fn the_sbox_hides_an_inverse() {
    let multiply = |a: u8, b: u8| {
        (0..8).rev().fold(0u8, |sum, i| (sum << 1) ^ ((sum >> 7) * 0x1b) ^ ((b >> i & 1) * a))
    };
    let mut outputs: Vec<u8> = (0..=255).collect();
    sbox::apply(&mut outputs);
    assert_eq!((outputs[0], outputs[0x53]), (0x63, 0xed));
    for (x, output) in (0..=255).zip(outputs) {
        let output = from_bytes(&[output]).try_into().unwrap();
        let y = to_bytes(&sbox::inverse_from_output(&output, true))[0];
        assert_eq!(if x == 0 { y + 1 } else { multiply(x, y) }, 1);
    }
}

#[test]
fn counter_blocks_match_across_a_carry_and_share_their_first_rounds() {
    let (key, nonce) = (seeded("key", 32), seeded("nonce", 12));
    let counters: Vec<u32> = (250..260).collect();
    let mut m = Clear::default();
    let aes = block_on(Aes::new(&mut m, &from_bytes(&key))).unwrap();
    let blocks = block_on(aes.counter_blocks(&mut m, &from_bytes(&nonce), &counters)).unwrap();
    for (counter, block) in counters.iter().zip(to_bytes(&blocks).chunks(16)) {
        let mut expected = [&nonce[..], &counter.to_be_bytes()].concat()[..].try_into().unwrap();
        ::aes::Aes256::new_from_slice(&key).unwrap().encrypt_block(&mut expected);
        assert_eq!(block, &expected[..]);
    }
    assert_eq!(m.and_count, 32 * (52 + 2 * 27 + 10 * (133 + 64)));
}

#[test]
fn gcm_tags_match() {
    let (key, nonce, aad) = (seeded("key", 16), seeded("nonce", 12), seeded("aad", 13));
    let mut m = Clear::default();
    let aes = block_on(Aes::new(&mut m, &from_bytes(&key))).unwrap();
    let hash_key = block_on(aes.hash_key(&mut m)).unwrap();
    let mask = block_on(aes.counter_blocks(&mut m, &from_bytes(&nonce), &[1])).unwrap();
    m.and_count = 0;
    let powers = block_on(ghash::powers(&mut m, &hash_key, ghash::powers_needed(100))).unwrap();
    assert_eq!(m.and_count, 4 * 2187);
    for length in [0, 1, 16, 17, 100] {
        let payload = aes_gcm::aead::Payload { msg: &seeded("text", length), aad: &aad };
        let cipher = aes_gcm::Aes128Gcm::new_from_slice(&key).unwrap();
        let sealed = cipher.encrypt(nonce[..].try_into().unwrap(), payload).unwrap();
        let (ciphertext, tag) = sealed.split_at(length);
        assert_eq!(to_bytes(&powers.tag(&mask, &aad, ciphertext)), tag);
    }
}

#[test]
fn records_side_by_side_match_and_cost_what_they_do_one_by_one() {
    let (key, aad) = (seeded("key", 16), seeded("aad", 5));
    let lengths = [0, 17, 4100];
    let nonce = |record: usize| seeded(&format!("nonce {record}"), 12);
    let records: Vec<_> = (0..3).map(|i| (from_bytes(&nonce(i)), lengths[i])).collect();
    let mut m = Clear::default();
    let keystream = block_on(gcm::Keystream::new(&mut m, &from_bytes(&key), &records)).unwrap();
    for (record, length) in lengths.into_iter().enumerate() {
        let payload = aes_gcm::aead::Payload { msg: &vec![0; length], aad: &aad };
        let cipher = aes_gcm::Aes128Gcm::new_from_slice(&key).unwrap();
        let sealed = cipher.encrypt(nonce(record)[..].try_into().unwrap(), payload).unwrap();
        let (ciphertext, tag) = sealed.split_at(length);
        assert_eq!(to_bytes(keystream.bits(record, length)), ciphertext);
        assert_eq!(to_bytes(&keystream.tag(record, &aad, ciphertext)), tag);
    }
    // The hash key and the records make five groups of neighbours, since the last has a carry.
    assert_eq!(m.and_count, 32 * (40 + 5 * 27 + (1 + 1 + 3 + 258) * 133) + 129 * 2187);
}

#[test]
fn shares_add_up_fully_reduced() {
    for (modulus, width) in [(251u8, 8), (109, 7)] {
        let circuit = modular::add(&[modulus], width);
        for (a, b) in (0..modulus).flat_map(|a| (0..modulus).map(move |b| (a, b))) {
            let inputs = [&from_bytes(&[a])[..width], &from_bytes(&[b])[..width]].concat();
            let expected = (u16::from(a) + u16::from(b)) % u16::from(modulus);
            assert_eq!(to_bytes(&circuit.evaluate(&inputs)), [expected as u8]);
        }
    }
}

#[test]
fn constants_fold_and_unused_gates_vanish() {
    let mut b = Builder::new();
    let (x, y) = (b.input(), b.input());
    b.and(x, y);
    let outputs =
        [b.and(x, Bit::ONE), b.and(x, !x), b.xor(y, !y), b.majority(x, Bit::ONE, Bit::ZERO), !y];
    let circuit = b.finish(&outputs);
    assert_eq!(circuit.and_count(), 0);
    let two_lanes = circuit.evaluate(&[true, false, false, true]);
    assert_eq!(two_lanes, [true, false, true, true, true, false, false, true, false, false]);
}
