//! The cost, in bits, of the two cheapest known attacks on regular LPN with a sparse matrix. The
//! formulas and the figures that they are checked against are from emp-ot's `docs/lpn-security.md`.

use crate::ot::supply::{ENTRIES_A_ROW, SIZES, Size, TREES};

const ENTRIES: f64 = ENTRIES_A_ROW as f64;

struct Instance {
    rows: f64,
    secret: f64,
    blocks: f64,
}

impl Instance {
    fn new(blocks: usize, Size { depth, secret }: Size) -> Self {
        Self { rows: (blocks << depth) as f64, secret: secret as f64, blocks: blocks as f64 }
    }

    /// Guesses rows that are free of noise, and solves the quadratic equations that hold within a
    /// block by Wiedemann's method (WXL: Furue and Aikawa, ePrint 2026/2470).
    fn algebraic(&self) -> f64 {
        let guesses = (0..self.secret as usize).step_by(4);
        guesses.filter_map(|count| self.after_guessing(count as f64)).fold(f64::MAX, f64::min)
    }

    fn after_guessing(&self, guesses: f64) -> Option<f64> {
        let block = self.rows / self.blocks;
        // Every block loses `each` rows, and `more` of them lose another.
        let (each, more) = ((guesses / self.blocks).floor(), guesses % self.blocks);
        let with_block_sums = self.coranks(block - each - 1.0, more);
        let degree = (2..with_block_sums.len()).find(|&degree| with_block_sums[degree] <= 0.0)?;

        let binomials = (0..degree).scan(1.0, |last, i| {
            *last *= (self.secret - i as f64) / (i + 1) as f64;
            Some(*last)
        });
        let monomials = 1.0 + binomials.sum::<f64>();
        let sparse = (ENTRIES + 1.0).powi(2);
        let dense = self.secret * (1.0 - (1.0 - 2.0 / self.secret).powf(ENTRIES * block)) / 2.0;
        let dense_share = self.coranks(block - each, more)[degree].max(0.0) / monomials;
        let luck = more * (1.0 - (each + 1.0) / block).log2()
            + (self.blocks - more) * (1.0 - each / block).log2();
        Some((3.0 * (sparse + dense_share * (dense - sparse)) * monomials.powi(2)).log2() - luck)
    }

    /// The series (1 + (w - 1)z)^f (1 + wz)^(t - f) / ((1 + z)^(n - k) (1 - z)), for `f` narrower
    /// blocks among those of width `w`, by Newton's identities.
    fn coranks(&self, width: f64, narrower: f64) -> [f64; 8] {
        let power_sums: [f64; 8] = std::array::from_fn(|j| {
            let blocks = narrower * (width - 1.0).powi(j as i32)
                + (self.blocks - narrower) * width.powi(j as i32);
            1.0 - (-1f64).powi(j as i32) * (blocks - self.rows + self.secret)
        });
        let mut series = [1.0; 8];
        for m in 1..series.len() {
            series[m] = (1..=m).map(|j| power_sums[j] * series[m - j]).sum::<f64>() / m as f64;
        }
        series
    }

    /// Keeps a part of the secret and the rows that lie within it, and hopes that none is noisy.
    fn restricted(&self) -> f64 {
        // A fit to the share that greedy peeling keeps, for 10 to 35 rows a column.
        let kept = self.secret * 0.613 * (self.rows / self.secret / 18.75).powf(-0.115);
        (3.0 * ENTRIES * kept * kept).log2() - kept * (1.0 - self.blocks / self.rows).log2()
    }
}

#[test]
fn the_estimates_match_the_published_ones() {
    for (blocks, depth, algebraic, restricted) in
        [(2400, 9, 144.2, 148.8), (2800, 10, 141.3, 148.3), (3800, 11, 142.8, 146.0)]
    {
        let instance = Instance::new(blocks, Size { depth, secret: 128 << depth });
        assert!((instance.algebraic() - algebraic).abs() < 0.1, "depth {depth}");
        assert!((instance.restricted() - restricted).abs() < 1.0, "depth {depth}");
    }
}

#[test]
fn every_window_takes_over_140_bits_of_work() {
    for size in SIZES {
        let instance = Instance::new(TREES, size);
        let costs = [instance.algebraic(), instance.restricted()];
        assert!(costs.iter().all(|bits| *bits > 140.0), "depth {}: {costs:?}", size.depth);
    }
}
