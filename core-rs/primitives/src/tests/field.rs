use super::{LENGTHS, begin, blocks, oracle};
use crate::gf256::lift;
use crate::{Block, Prg, gf128, gf256, kernels};

/// Random, but for the operands that cause the most carries.
fn operands(prg: &mut Prg, len: usize) -> Vec<Block> {
    let mut operands = blocks(prg, len);
    for (operand, edge) in operands.iter_mut().skip(1).zip([u128::MAX, 1 << 127, 0]) {
        *operand = Block::from_u128(edge);
    }
    operands
}

fn products(a: &[Block], b: &[Block]) -> Vec<Block> {
    a.iter().zip(b).map(|(a, b)| oracle::mul(*a, *b)).collect()
}

fn lifted(macs: &[Block; 8]) -> (Block, Block) {
    let powers: [Block; 8] = std::array::from_fn(|i| lift(1 << i));
    (oracle::dot(macs, &powers), oracle::dot(macs, &products(&powers, &powers)))
}

#[test]
fn products_match_ghash() {
    let mut prg = begin("products");
    for backend in kernels::available() {
        for len in LENGTHS {
            let (mut a, b) = (operands(&mut prg, len), operands(&mut prg, len));
            let (name, expected) = (backend.name, products(&a, &b));
            assert!((0..len).all(|i| (backend.mul)(a[i], b[i]) == expected[i]), "{name}");
            assert_eq!((backend.dot)(&a, &b), oracle::dot(&a, &b), "{name}, {len} terms");
            (backend.mul_many)(&mut a, &b);
            assert!(a == expected, "{name}, {len} terms");
        }
    }
}

#[test]
fn random_sums_match_ghash_and_use_up_their_coefficients() {
    let mut prg = begin("random sums");
    for backend in kernels::available() {
        for len in LENGTHS {
            let [a, b, c] = [(); 3].map(|()| operands(&mut prg, len));
            let mut twin = prg.ahead(0);
            let (name, chi) = (backend.name, blocks(&mut twin, len));
            let expected = (oracle::dot(&chi, &products(&a, &b)), oracle::dot(&chi, &c));
            assert_eq!((backend.fold_products)(&mut prg, &a, &b, &c), expected, "{name}, {len}");
            assert_eq!(prg.block(), twin.block());
        }
    }
}

#[test]
fn calls_that_threads_share_give_the_same_results() {
    let mut prg = begin("long calls");
    const LEN: usize = 40_001;
    let [a, b, c] = [(); 3].map(|()| operands(&mut prg, LEN));
    let macs = blocks(&mut prg, 8 * LEN);
    prg.bytes::<3>();
    let mut twin = prg.ahead(0);
    let chi = blocks(&mut twin, LEN);
    let expected = (oracle::dot(&chi, &products(&a, &b)), oracle::dot(&chi, &c));
    assert_eq!(gf128::fold_products(&mut prg, &a, &b, &c), expected);
    assert_eq!(prg.block(), twin.block());

    let (bytes, mut plain, mut squared) = (macs.as_chunks().0, a, b);
    gf256::lift_macs(bytes, &mut plain, &mut squared);
    assert!((0..LEN).step_by(100).all(|i| (plain[i], squared[i]) == lifted(&bytes[i])));
}

#[test]
fn pack_weights_by_powers_of_x() {
    let values = blocks(&mut begin("pack"), 128);
    let powers: Vec<_> = (0..128).map(|i| Block::from_u128(1 << i)).collect();
    assert_eq!(gf128::pack(values[..].try_into().unwrap()), oracle::dot(&values, &powers));
}

#[test]
fn lift_is_a_field_homomorphism() {
    begin("lift");
    let aes_mul = |a: u8, b: u8| {
        (0..8).rev().fold(0, |sum: u8, i| (sum << 1) ^ ((sum >> 7) * 0x1b) ^ ((b >> i & 1) * a))
    };
    assert_eq!(aes_mul(0x57, 0x83), 0xc1, "FIPS 197, section 4.2");
    assert_eq!(lift(1), Block::ONE);
    for a in 0..=255 {
        for b in 0..=255 {
            assert_eq!(lift(a ^ b), lift(a) ^ lift(b));
            assert_eq!(lift(aes_mul(a, b)), gf128::mul(lift(a), lift(b)));
        }
    }
}

#[test]
fn lifted_macs_match_ghash() {
    let mut prg = begin("lifted MACs");
    for backend in kernels::available() {
        for len in LENGTHS {
            let macs = operands(&mut prg, 8 * len);
            let (mut plain, mut squared) = (blocks(&mut prg, len), blocks(&mut prg, len));
            (backend.lift_macs)(macs.as_chunks().0, &mut plain, &mut squared);
            for (i, macs) in macs.as_chunks().0.iter().enumerate() {
                assert_eq!((plain[i], squared[i]), lifted(macs), "{}, {i} of {len}", backend.name);
            }
        }
    }
}
