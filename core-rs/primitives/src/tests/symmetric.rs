use super::{LENGTHS, begin, blocks, oracle};
use crate::kernels::{self, ChaChaKey};
use crate::{BitHash, Block, Prg, parallel, transpose};

#[test]
fn the_fast_backend_is_the_one_in_use() {
    begin("backend choice");
    let name = kernels::best().name;
    assert_eq!(name == "simd128", cfg!(target_feature = "simd128"));
    #[cfg(target_arch = "x86_64")]
    assert_eq!(name != "portable", is_x86_feature_detected!("pclmulqdq"));
}

#[test]
fn aes_matches_the_aes_crate() {
    let mut prg = begin("AES");
    for backend in kernels::available() {
        for len in LENGTHS {
            let (key, mut data) = (prg.block(), blocks(&mut prg, len));
            let expected: Vec<_> = data.iter().map(|block| oracle::aes(key, *block)).collect();
            (backend.aes)(key)(&mut data);
            assert!(data == expected, "{}, {len} blocks", backend.name);
        }
    }
}

#[test]
fn the_bit_hash_has_a_tweak_for_each_place_and_a_key_for_each_row() {
    let mut prg = begin("bit hash");
    let (seed, delta) = (prg.block(), prg.block());
    let (mut hash, mut keys) = (BitHash::new(seed, 3), Prg::from_block(seed, 3));
    let tweaks = blocks(&mut keys, BitHash::ROW);
    for len in [8, 64, 72, 128] {
        let row = blocks(&mut prg, len);
        let expected = |key: Block, offset: Block| {
            [0, 1].map(|half| {
                (0..len).rfold(0, |bits, i| {
                    let y = row[i] ^ tweaks[i] ^ offset;
                    let bit = (oracle::aes(key, y).halves()[half] ^ y.halves()[half] >> 63) & 1;
                    bits << 1 | u128::from(bit)
                })
            })
        };
        assert_eq!(hash.row(&row), expected(keys.block(), Block::ZERO));
        let key = keys.block();
        assert_eq!(hash.both_rows(&row, delta), [Block::ZERO, delta].map(|by| expected(key, by)));
    }
}

#[test]
fn chacha_matches_the_chacha20_crate_across_a_counter_carry() {
    let mut prg = begin("ChaCha");
    for backend in kernels::available() {
        for len in LENGTHS {
            let (key, nonce) = (prg.bytes(), u64::from_le_bytes(prg.bytes()));
            let (counter, mut out) = ((1 << 32) - 6, vec![[0; 64]; len]);
            (backend.chacha_stream)(&ChaChaKey::new(&key, nonce, 8), counter, &mut out);
            let expected = oracle::chacha8(bytemuck::cast(key), nonce, counter, 64 * len);
            assert!(out.as_flattened() == expected, "{}, {len} blocks", backend.name);
            (backend.chacha_stream)(&ChaChaKey::new(&key, 0, 20), 0, &mut out);
            assert!(out.as_flattened() == oracle::chacha20(key, 64 * len), "{}", backend.name);
        }
    }
}

#[test]
fn a_generator_is_one_stream_however_it_is_read() {
    let mut prg = begin("generator streams");
    let (seed, key) = (prg.block(), prg.bytes());
    let total = LENGTHS.iter().sum::<usize>() + 16 * LENGTHS.len();
    let streams = [
        (Prg::new(key), oracle::chacha20(key, total)),
        (
            Prg::from_block(seed, 7),
            oracle::chacha8([seed.to_bytes(), *b"jurat prg stream"], 7, 0, total),
        ),
    ];
    for (mut generator, expected) in streams {
        let mut read = Vec::new();
        for len in LENGTHS {
            let skipped = generator.ahead(len / 16).bytes::<5>();
            assert_eq!(skipped, expected[read.len() + len / 16 * 16..][..5]);
            let mut bytes = vec![0; len];
            generator.fill_bytes(&mut bytes);
            read.extend(bytes.into_iter().chain(generator.block().to_bytes()));
        }
        assert!(read == expected);
    }
}

#[test]
fn a_fork_is_seeded_by_bytes_that_the_parent_skips() {
    let key = begin("forks").bytes();
    let (mut parent, stream) = (Prg::new(key), oracle::chacha20(key, 48));
    let child = parent.fork().bytes::<16>();
    assert_eq!(child[..], oracle::chacha20(stream[..32].try_into().unwrap(), 16));
    assert_eq!(parent.bytes::<16>(), stream[32..]);
}

#[test]
fn ggm_children_are_the_chacha8_stream_of_their_parent_and_salt() {
    let mut prg = begin("GGM");
    for backend in kernels::available() {
        for len in LENGTHS {
            let (salt, parents) = (prg.block(), blocks(&mut prg, len));
            let mut children = vec![[Block::ZERO; 2]; len];
            (backend.expand2)(salt, &parents, &mut children);
            for (parent, two) in parents.iter().zip(children) {
                let expected = oracle::chacha8([parent.to_bytes(), salt.to_bytes()], 0, 0, 32);
                assert_eq!(bytemuck::bytes_of(&two), expected, "{}", backend.name);
            }
        }
    }
}

#[test]
fn transpose_moves_every_bit() {
    let mut prg = begin("transpose");
    for width in [0, 1, 3] {
        let rows = blocks(&mut prg, 128 * width);
        let mut columns = blocks(&mut prg, 128 * width);
        transpose(&rows, &mut columns);
        for (j, column) in columns.iter().enumerate() {
            for i in 0..128 {
                let expected = rows[i * width + j / 128].to_u128() >> (j % 128) & 1;
                assert_eq!(column.to_u128() >> i & 1, expected);
            }
        }
    }
}

#[test]
fn parallel_work_keeps_its_order() {
    begin("parallel helpers");
    assert_eq!(parallel::map(4, |i| i * i), [0, 1, 4, 9]);
    let mut items = [9; 7];
    parallel::for_each_chunk(&mut items, 3, |index, chunk| chunk.fill(index));
    assert_eq!(items, [0, 0, 0, 1, 1, 1, 2]);
    assert_eq!(parallel::workers_seen() > 0, cfg!(feature = "threads"));
    assert!(parallel::workers_seen() <= parallel::threads());
}
