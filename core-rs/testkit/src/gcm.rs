//! The two AES blocks from which GCM makes a tag (NIST SP 800-38D, section 7.1).

use aes::cipher::{BlockCipherEncrypt, KeyInit};
use aes::{Aes128, Aes256};

/// The GHASH key that belongs to an AES key of 16 or 32 bytes.
pub fn hash_key(key: &[u8]) -> [u8; 16] {
    encrypt(key, [0; 16])
}

/// The mask of the tag of the record with this nonce.
pub fn mask(key: &[u8], nonce: [u8; 12]) -> [u8; 16] {
    let mut block = 1u128.to_be_bytes();
    block[..12].copy_from_slice(&nonce);
    encrypt(key, block)
}

fn encrypt(key: &[u8], block: [u8; 16]) -> [u8; 16] {
    let mut block = block.into();
    match Aes128::new_from_slice(key) {
        Ok(aes) => aes.encrypt_block(&mut block),
        Err(_) => Aes256::new_from_slice(key).expect("an AES key").encrypt_block(&mut block),
    }
    block.into()
}
