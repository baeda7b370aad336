//! The PRF (RFC 5246, section 5), and what is cut from its output. With `A(0) = seed` and
//! `A(i) = HMAC(secret, A(i-1))`, block `i` is `HMAC(secret, A(i) ‖ seed)`.

use zeroize::Zeroizing;

use crate::{Cipher, Secret, Version};

/// Bytes of the master secret.
pub const MASTER_SECRET_LEN: usize = 48;
/// Bytes of a Finished message's body.
pub const VERIFY_DATA_LEN: usize = 12;

/// `len` bytes of `P_hash(secret, seed)`. The states hand out each seed with its label in front.
pub fn prf(cipher: Cipher, secret: &[u8], seed: &[u8], len: usize) -> Secret {
    // With room for a whole last block, growing never leaves a copy behind.
    let mut output = Zeroizing::new(Vec::with_capacity(len + cipher.hash_len()));
    let mut chained = Zeroizing::new(seed.to_vec());
    while output.len() < len {
        chained = cipher.hmac(secret, &[&chained]);
        output.extend_from_slice(&cipher.hmac(secret, &[&chained, seed]));
    }
    output.truncate(len);
    output
}

/// The body of a Finished message, from the client's or the site's Finished seed.
pub fn verify_data(cipher: Cipher, master_secret: &[u8], seed: &[u8]) -> [u8; VERIFY_DATA_LEN] {
    let output = prf(cipher, master_secret, seed, VERIFY_DATA_LEN);
    std::array::from_fn(|index| output[index])
}

/// The key block, in the order that it is derived (section 6.3).
pub struct KeyBlock {
    pub client_key: Secret,
    pub site_key: Secret,
    pub client_iv: Secret,
    pub site_iv: Secret,
}

impl KeyBlock {
    /// Derives it from the master secret and [`super::KeyExchange::key_block_seed`].
    pub fn new(cipher: Cipher, master_secret: &[u8], seed: &[u8]) -> Self {
        let (key_len, iv_len) = (cipher.key_len(), Version::Tls12.iv_len());
        let block = prf(cipher, master_secret, seed, 2 * (key_len + iv_len));
        let cut = |start: usize, len: usize| Zeroizing::new(block[start..start + len].to_vec());
        Self {
            client_key: cut(0, key_len),
            site_key: cut(key_len, key_len),
            client_iv: cut(2 * key_len, iv_len),
            site_iv: cut(2 * key_len + iv_len, iv_len),
        }
    }
}
