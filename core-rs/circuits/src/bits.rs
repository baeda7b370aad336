//! Conversions between bytes and bits, least significant bit first.

use std::ops::BitXor;

/// Unpacks bytes into bits.
pub fn from_bytes(bytes: &[u8]) -> Vec<bool> {
    bytes.iter().flat_map(|byte| (0..8).map(move |i| byte >> i & 1 == 1)).collect()
}

/// Packs bits into bytes. A last partial byte is filled with zeros.
pub fn to_bytes(bits: &[bool]) -> Vec<u8> {
    bits.chunks(8).map(|byte| byte.iter().rev().fold(0, |sum, &bit| sum << 1 | bit as u8)).collect()
}

/// Turns a big-endian byte string into an integer's bits, and back.
pub fn swap_bytes<T: Copy>(bits: &[T]) -> Vec<T> {
    bits.rchunks(8).flatten().copied().collect()
}

/// The XOR of two strings of bits, bytes or wires. Panics if their lengths differ.
pub fn xor<T: Copy + BitXor<Output = T>>(a: &[T], b: &[T]) -> Vec<T> {
    assert_eq!(a.len(), b.len(), "operands differ in width");
    a.iter().zip(b).map(|(&a, &b)| a ^ b).collect()
}
