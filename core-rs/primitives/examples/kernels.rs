//! Nanoseconds an item for each kernel, the best of many short runs.
//!
//! Natively: `cargo run --release -p jurat-primitives --example kernels`.
//! In Node: `node core-rs/primitives/test-wasm.mjs --bench`.

use std::hint::black_box;

use jurat_primitives::gates::{GateEvaluator, GateGarbler, table_len};
use jurat_primitives::{Block, FixedKeyAes, Prg, gf128, gf256, ggm, transpose};

const ITEMS: usize = 8192;

fn main() {
    let mut prg = Prg::from_block(Block::ONE, 0);
    let mut random = |len| -> Vec<_> { (0..len).map(|_| prg.block()).collect() };
    let [a, b, c, mut out, mut other] = [ITEMS; 5].map(&mut random);
    let mut long = random(8 * ITEMS);
    let (key, delta) = (a[0], b[0].with_lsb(true));

    time("ChaCha8 stream, a block", || prg.fill_blocks(&mut out));
    time("GGM, a parent of two", || ggm::expand_salted(key, &a, &mut long[..2 * ITEMS]));
    let aes = FixedKeyAes::new(key);
    time("AES, a block", || aes.encrypt_many(&mut out));
    time("AES, a new key", || a.iter().for_each(|key| drop(black_box(FixedKeyAes::new(*key)))));
    time("transpose, a block", || transpose(&a, &mut out));
    time("mul", || out.iter_mut().zip(&a).for_each(|(out, a)| *out = gf128::mul(*out, *a)));
    time("mul_many, a product", || gf128::mul_many(&mut out, &a));
    time("dot, a term", || gf128::dot(&a, &b));
    time("fold_products, a term", || gf128::fold_products(&mut prg, &a, &b, &c));
    time("lift_macs, a byte", || gf256::lift_macs(long.as_chunks().0, &mut out, &mut other));

    let (mut garbler, mut evaluator) = (GateGarbler::new(key, delta, prg), GateEvaluator::new(key));
    let mut tables = Vec::new();
    for gates in [8, 1024] {
        let calls = || a.chunks(gates).zip(b.chunks(gates));
        time(&format!("garble, a gate of {gates}"), || {
            tables.clear();
            calls().for_each(|(a, b)| garbler.and_many(a, b, &mut out[..gates], &mut tables));
        });
        time(&format!("evaluate, a gate of {gates}"), || {
            for ((a, b), tables) in calls().zip(tables.chunks(table_len(gates))) {
                evaluator.and_many(a, b, &mut out[..gates], tables);
            }
        });
    }
}

fn time<R>(name: &str, mut run: impl FnMut() -> R) {
    let mut best = f64::INFINITY;
    for _ in 0..100 {
        let start = host::nanoseconds();
        black_box(run());
        best = best.min(host::nanoseconds() - start);
    }
    host::print(&format!("{name:<28}{:>8.2} ns", best / ITEMS as f64));
}

#[cfg(not(target_arch = "wasm32"))]
mod host {
    use std::sync::LazyLock;
    use std::time::Instant;

    pub fn nanoseconds() -> f64 {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        START.elapsed().as_nanos() as f64
    }

    pub fn print(line: &str) {
        println!("{line}");
    }
}

#[cfg(target_arch = "wasm32")]
#[allow(unsafe_code)]
mod host {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        pub safe fn nanoseconds() -> f64;
        safe fn print_line(text: *const u8, len: usize);
    }

    pub fn print(line: &str) {
        print_line(line.as_ptr(), line.len());
    }
}
