//! The constraints `a·b = c` of one batch, and their random linear combination. Both roles sum a
//! product and a linear term: the prover `A0` and `A1`, and the verifier `Ka·Kb` and `Kc`.

use jurat_circuits::Byte;
use jurat_primitives::{Block, Prg, gf128, gf256, parallel};

use crate::Role;

/// Terms under one stream of coefficients. It is part of the wire format.
const TERMS_IN_A_TASK: usize = 1 << 13;

#[derive(Default)]
pub(super) struct Constraints {
    a: Vec<Block>,
    b: Vec<Block>,
    linear: Vec<Block>,
    sbox_inputs: Vec<Byte<Block>>,
    sbox_inverses: Vec<Byte<Block>>,
    /// The folded products and the folded linear terms of all earlier batches.
    pub sums: [Block; 2],
}

impl Constraints {
    pub fn push_ands(&mut self, a: &[Block], b: &[Block], linear: impl Iterator<Item = Block>) {
        self.a.extend_from_slice(a);
        self.b.extend_from_slice(b);
        self.linear.extend(linear);
    }

    pub fn push_sbox(&mut self, input: Byte<Block>, inverse: Byte<Block>) {
        self.sbox_inputs.push(input);
        self.sbox_inverses.push(inverse);
    }

    /// Adds the pending constraints to the sums, with `χ` from `seed`, and forgets them.
    pub fn fold(&mut self, seed: Block, role: Role) {
        let and_tasks = self.a.len().div_ceil(TERMS_IN_A_TASK);
        let sbox_tasks = self.sbox_inputs.len().div_ceil(TERMS_IN_A_TASK / 4);
        let parts = parallel::map(and_tasks + sbox_tasks, |task| {
            let mut prg = Prg::from_block(seed, task as u64);
            if let Some(task) = task.checked_sub(and_tasks) {
                let [x, y] = [&self.sbox_inputs, &self.sbox_inverses]
                    .map(|all| piece(all, task, TERMS_IN_A_TASK / 4));
                fold_sboxes(&mut prg, x, y, role)
            } else {
                let [a, b, linear] =
                    [&self.a, &self.b, &self.linear].map(|all| piece(all, task, TERMS_IN_A_TASK));
                gf128::fold_products(&mut prg, a, b, linear)
            }
        });
        for (products, linear) in parts {
            self.sums[0] ^= products;
            self.sums[1] ^= linear;
        }
        self.a.clear();
        self.b.clear();
        self.linear.clear();
        self.sbox_inputs.clear();
        self.sbox_inverses.clear();
    }
}

fn piece<T>(all: &[T], index: usize, length: usize) -> &[T] {
    &all[index * length..all.len().min((index + 1) * length)]
}

/// `x² * y = x` and `y² * x = y` in GF(2^8), which make `y` the inverse of `x`, or both zero.
/// Squaring is linear, so it is done on the authenticated bits.
fn fold_sboxes(prg: &mut Prg, x: &[Byte<Block>], y: &[Byte<Block>], role: Role) -> (Block, Block) {
    let n = x.len();
    let (mut plain, mut squared) = (vec![Block::ZERO; 2 * n], vec![Block::ZERO; 2 * n]);
    gf256::lift_macs(x, &mut plain[..n], &mut squared[..n]);
    gf256::lift_macs(y, &mut plain[n..], &mut squared[n..]);
    let other = [&plain[n..], &plain[..n]].concat();

    if role == Role::Prover {
        let values: Vec<u8> = x.iter().chain(y).map(value).collect();
        let mut first: Vec<Block> = values.iter().map(|&v| gf256::lift(square(v))).collect();
        let mut second: Vec<Block> =
            values[n..].iter().chain(&values[..n]).map(|&v| gf256::lift(v)).collect();
        gf128::mul_many(&mut first, &other);
        gf128::mul_many(&mut second, &squared);
        for ((linear, first), second) in plain.iter_mut().zip(first).zip(second) {
            *linear ^= first ^ second;
        }
    }
    gf128::fold_products(prg, &squared, &other, &plain)
}

/// The byte that the prover's wires hold.
pub(super) fn value(macs: &Byte<Block>) -> u8 {
    macs.iter().rev().fold(0, |byte, mac| byte << 1 | u8::from(mac.lsb()))
}

fn square(byte: u8) -> u8 {
    const EVEN_POWERS: [u8; 8] = [0x01, 0x04, 0x10, 0x40, 0x1b, 0x6c, 0xab, 0x9a];
    (0..8).fold(0, |sum, i| sum ^ (EVEN_POWERS[i] & (byte >> i & 1).wrapping_neg()))
}
