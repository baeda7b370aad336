//! The AES-128 key schedule (FIPS 197, section 5.2) for public keys: it looks up a table.

use crate::Block;

/// The eleven round keys.
pub fn round_keys(key: Block) -> [Block; 11] {
    let mut words = [0u32; 44];
    words[..4].copy_from_slice(&bytemuck::cast::<_, [u32; 4]>(key));
    let mut constant = 1;
    for i in 4..44 {
        let mut word = words[i - 1];
        if i % 4 == 0 {
            let bytes = word.rotate_right(8).to_le_bytes().map(|byte| SBOX[usize::from(byte)]);
            word = u32::from_le_bytes(bytes) ^ u32::from(constant);
            constant = double(constant);
        }
        words[i] = words[i - 4] ^ word;
    }
    bytemuck::cast(words)
}

const fn double(byte: u8) -> u8 {
    (byte << 1) ^ ((byte >> 7) * 0x1b)
}

const SBOX: [u8; 256] = {
    // The powers of the generator x + 1; the inverse of the i-th is the (255 - i)-th.
    let mut powers = [1; 256];
    let mut i = 1;
    while i < 256 {
        powers[i] = powers[i - 1] ^ double(powers[i - 1]);
        i += 1;
    }
    let mut sbox = [0x63; 256];
    while i > 1 {
        i -= 1;
        let y: u8 = powers[255 - i];
        sbox[powers[i] as usize] ^=
            y ^ y.rotate_left(1) ^ y.rotate_left(2) ^ y.rotate_left(3) ^ y.rotate_left(4);
    }
    sbox
};
