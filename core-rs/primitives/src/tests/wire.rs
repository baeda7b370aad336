//! The choices that no oracle pins. If one of these changes, so must the protocol's version.

use super::{begin, blocks};
use crate::gates::GateGarbler;
use crate::{Block, gf128, gf256};

#[test]
fn the_embedding_and_the_garbled_tables_are_frozen() {
    let mut prg = begin("frozen outputs");
    assert_eq!(gf256::lift(2).to_u128(), 0x053d_8555_a997_9a1c_a13f_e8ac_5560_ce0d);

    let mut garbler = GateGarbler::new(prg.block(), prg.block().with_lsb(true), prg.fork());
    let (mut out, mut tables) = (vec![Block::ZERO; 45], Vec::new());
    for _ in 0..2 {
        garbler.and_many(&blocks(&mut prg, 45), &blocks(&mut prg, 45), &mut out, &mut tables);
    }
    out.extend(tables.into_iter().map(|byte| Block::from_u128(byte.into())));
    let digest = gf128::dot(&blocks(&mut prg, out.len()), &out);
    assert_eq!(digest.to_u128(), 0x325c_82f8_fd0c_c275_b35c_e864_1959_ad45);
}
