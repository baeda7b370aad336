//! How many circuits to make, and how many of them go into a bucket.
//!
//! The paper's tables bound the chance of cheating in one given execution. Here 2^-41 bounds the
//! chance of cheating in any execution of the batch, which takes a factor N more. So a proof's two
//! functions together stay within 2^-40. The bound is the sum of:
//!
//! | the garbler wins if | chance |
//! |---|---|
//! | all of some bucket's circuits are bad | 2^-42 |
//! | most of some bucket's recovery circuits are bad | 2^-43 |
//! | it guesses the challenge of the proofs of difference | 2^-44 |
//! | it probes enough transfers to learn something, and is not caught | 2^-45 |

use crate::MAX_EXECUTIONS;

const ALL_BAD_BITS: u32 = 42;
const MOST_BAD_BITS: u32 = 43;

/// What a circuit in a bucket costs beyond a checked one, which is garbled once by each party: it
/// is also sent and stored.
const KEPT_WEIGHT: usize = 4;

/// More circuits than any search needs.
const TOO_MANY: usize = 1 << 24;

/// The sizes of one cut-and-choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CutSizes {
    /// The circuits that an execution evaluates: the paper's B.
    pub size: usize,
    /// All circuits, checked or not: the paper's M.
    pub total: usize,
}

/// The sizes of a batch. Both parties compute them alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameters {
    pub executions: usize,
    /// For the function itself.
    pub main: CutSizes,
    /// For the small circuit that recovers a cheating garbler's input.
    pub recovery: CutSizes,
}

impl Parameters {
    /// The cheapest sizes with which a garbler cheats anywhere in the batch with a chance of at
    /// most 2^-41. Panics unless `executions` is from 1 to [`MAX_EXECUTIONS`].
    pub fn search(executions: usize) -> Self {
        assert!((1..=MAX_EXECUTIONS).contains(&executions), "no such number of executions");
        let all_bad = (1..).map(|size| Game { executions, size, fatal: size });
        let most_bad = (0..).map(|half| Game { executions, size: 2 * half + 1, fatal: half + 1 });
        Self {
            executions,
            main: cheapest(all_bad, ALL_BAD_BITS),
            recovery: cheapest(most_bad, MOST_BAD_BITS),
        }
    }
}

/// `games` have ever larger buckets.
fn cheapest(games: impl Iterator<Item = Game>, bits: u32) -> CutSizes {
    let mut best = (usize::MAX, CutSizes { size: 0, total: 0 });
    for game in games {
        let kept = game.executions * game.size;
        if kept + KEPT_WEIGHT * kept >= best.0 {
            break;
        }
        let total = game.least_total(one_in(bits) / game.executions as f64);
        if total + KEPT_WEIGHT * kept < best.0 {
            best = (total + KEPT_WEIGHT * kept, CutSizes { size: game.size, total });
        }
    }
    best.1
}

pub(crate) fn one_in(bits: u32) -> f64 {
    1.0 / (1u128 << bits) as f64
}

/// The cut-and-choose game: the garbler wins a bucket of `size` circuits if `fatal` of them are
/// bad.
#[derive(Clone, Copy)]
pub(crate) struct Game {
    pub executions: usize,
    pub size: usize,
    pub fatal: usize,
}

impl Game {
    /// The fewest circuits for which [`Self::risk`] is at most `bound`.
    pub fn least_total(self, bound: f64) -> usize {
        let (mut unsafe_total, mut safe_total) = (self.executions * self.size, TOO_MANY);
        while safe_total - unsafe_total > 1 {
            let middle = unsafe_total.midpoint(safe_total);
            if self.risk(middle) <= bound {
                safe_total = middle;
            } else {
                unsafe_total = middle;
            }
        }
        safe_total
    }

    /// The chance that no bad circuit is checked and a given bucket is won, for the best number of
    /// bad circuits. This is Lemma 2.3 without its factor N, and the exact value that Lemma 2.4
    /// bounds. It only adds, multiplies and divides, which every processor rounds alike.
    pub fn risk(self, total: usize) -> f64 {
        let Self { executions, size, fatal } = self;
        let kept = executions * size;
        let ratio = |above: usize, below: usize| above as f64 / below as f64;
        let mut unchecked: f64 = (0..fatal).map(|bad| ratio(kept - bad, total - bad)).product();
        // The chance that the latest bad circuit is the one that wins the bucket.
        let mut decisive: f64 = (0..fatal).map(|bad| ratio(size - bad, kept - bad)).product();
        let (mut won, mut best) = (decisive, unchecked * decisive);
        for bad in fatal..kept - (size - fatal) {
            unchecked *= ratio(kept - bad, total - bad);
            decisive *=
                ratio(bad, bad + 1 - fatal) * ratio(kept - bad - (size - fatal), kept - bad);
            won += decisive;
            // Both factors are log-concave in the number of bad circuits, so there is one peak.
            if unchecked * won <= best {
                break;
            }
            best = unchecked * won;
        }
        best
    }
}
