use super::*;
use crate::encoding::{BLOCK_BITS, DISTANCE, PARITY_BITS, decode, encoded_len};
use crate::parameters::{Game, one_in};
use crate::{CutSizes, Parameters, difference};

/// Executions, all circuits and a bucket's circuits, for 2^-40 in one given execution.
#[rustfmt::skip]
const TABLE_1: [(usize, usize, usize); 10] = [
    (8, 136, 10), (8, 165, 8), (32, 362, 7), (32, 437, 6), (128, 998, 6), (128, 1143, 5),
    (1024, 5627, 5), (1024, 5689, 4), (4096, 18005, 4), (4096, 25600, 3),
];

/// The same for 2^-80.
#[rustfmt::skip]
const TABLE_2: [(usize, usize, usize); 8] = [
    (8, 277, 19), (8, 296, 17), (32, 706, 15), (32, 771, 13), (128, 1995, 12), (128, 2246, 10),
    (1024, 10843, 9), (4096, 36294, 7),
];

#[test]
fn the_search_gives_the_papers_tables() {
    for (bits, table) in [(40, &TABLE_1[..]), (80, &TABLE_2[..])] {
        for &(executions, total, size) in table {
            let least = Game { executions, size, fatal: size }.least_total(one_in(bits));
            // The paper evaluates a whole percentage of its circuits.
            let totals = (1..100).map(|percent| (100 * executions * size).div_ceil(percent));
            assert_eq!(totals.filter(|&total| total >= least).min(), Some(total));
        }
    }
}

#[test]
fn the_risk_is_that_of_playing_the_game_in_every_way() {
    const TOTAL: usize = 14;
    for (executions, size, fatal) in [(3, 3, 3), (3, 3, 2), (2, 5, 3), (1, 5, 3), (4, 2, 2)] {
        // The first places are the given bucket, and the last are checked.
        let (mut wins, mut plays) = ([0.0; TOTAL + 1], [0.0; TOTAL + 1]);
        for bad in 0..1u32 << TOTAL {
            let won = bad >> (executions * size) == 0 && (bad % (1 << size)).count_ones() >= fatal;
            wins[bad.count_ones() as usize] += f64::from(won);
            plays[bad.count_ones() as usize] += 1.0;
        }
        let best = wins.iter().zip(plays).map(|(wins, plays)| wins / plays).fold(0.0, f64::max);
        let risk = Game { executions, size, fatal: fatal as usize }.risk(TOTAL);
        assert!((risk / best - 1.0).abs() < 1e-12, "{risk} against {best}");
    }
}

#[test]
fn a_whole_batch_is_cheated_with_a_chance_below_two_to_the_minus_41() {
    for executions in (1..=40).chain([100, 128, 500, 1023, 1024]) {
        let Parameters { main, recovery, .. } = Parameters::search(executions);
        let all_bad = Game { executions, size: main.size, fatal: main.size }.risk(main.total);
        let most_bad = Game { executions, size: recovery.size, fatal: recovery.size.div_ceil(2) };
        let cuts = executions as f64 * (all_bad + most_bad.risk(recovery.total));
        assert!(cuts + one_in(difference::SPLITS as u32) + one_in(DISTANCE as u32) <= one_in(41));
    }
}

#[test]
fn the_sizes_are_part_of_the_protocol() {
    for (executions, main, recovery) in [(2, (11, 83), (25, 210)), (1024, (5, 7707), (9, 17207))] {
        let [main, recovery] = [main, recovery].map(|(size, total)| CutSizes { size, total });
        assert_eq!(Parameters::search(executions), Parameters { executions, main, recovery });
    }
}

#[test]
fn the_cut_uses_each_circuit_once_and_puts_it_anywhere() {
    let spec = Setup::new(2).spec;
    let mut places = [0; 3];
    for seed in 0..1000u16 {
        let rounds = cut::rounds(&spec, blake3::hash(&seed.to_le_bytes()).as_bytes());
        let all = rounds.iter().flat_map(|round| round.bucket.iter().chain(&round.checked));
        let mut all: Vec<usize> = all.copied().collect();
        all.sort_unstable();
        assert!(all.into_iter().eq(0..spec.circuit_count()));
        places[rounds.iter().position(|round| round.bucket.contains(&0)).unwrap_or(2)] += 1;
    }
    // A bucket has 11 of the 83 circuits.
    assert!(places[..2].iter().all(|count| (100..180).contains(count)), "{places:?}");
}

/// The BCH bound: if every row has α to α^(d - 1) as roots, every sum of rows has d ones or more.
#[test]
fn every_row_of_the_encoding_has_the_roots_that_give_its_distance() {
    let double = |&power: &u16| Some((power << 1) ^ ((power >> 9) * 0x409));
    let powers: Vec<u16> = std::iter::successors(Some(1), double).take(1023).collect();
    assert!(!powers[1..].contains(&1), "α generates the field");
    for root in 1..DISTANCE {
        let terms: Vec<u16> = (0..1023).map(|term| powers[term * root % 1023]).collect();
        assert_eq!(*decode(&terms), [0; BLOCK_BITS]);
    }
}

#[test]
fn the_encoding_reaches_every_input() {
    let bits = BLOCK_BITS + 5;
    let own: Vec<u16> = (0..bits as u16).collect();
    let blocks = own.chunks(BLOCK_BITS).flat_map(|own| [&[0; PARITY_BITS], own].concat());
    let encoded: Vec<u16> = blocks.collect();
    assert_eq!((encoded.len(), &*decode(&encoded)), (encoded_len(bits), &own));
}
