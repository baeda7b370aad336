//! Which circuits are checked, and which bucket each of the others goes to. Both parties expand it
//! from the evaluator's seed, so no circuit can be both checked and evaluated, or used twice.

use crate::spec::BatchSpec;

/// One bucket and a share of the checked circuits, which are sent together in preparation.
pub struct Round {
    /// They are spread over the rounds, so that neither party waits long for the other.
    pub checked: Vec<usize>,
    /// The function's circuits, and then those for recovery.
    pub bucket: Vec<usize>,
}

/// One round for each execution.
pub fn rounds(spec: &BatchSpec, seed: &[u8; 32]) -> Vec<Round> {
    let executions = spec.parameters.executions;
    let mut prg = spec.oracle.child("cut").prg(seed);
    let mut rounds: Vec<Round> =
        (0..executions).map(|_| Round { checked: Vec::new(), bucket: Vec::new() }).collect();
    let mut first = 0;
    for buckets in [spec.parameters.main, spec.parameters.recovery] {
        let mut order: Vec<usize> = (first..first + buckets.total).collect();
        first += buckets.total;
        for last in 1..order.len() {
            // 128 bits leave no bias that counts.
            order.swap(last, (prg.block().to_u128() % (last as u128 + 1)) as usize);
        }
        let (kept, checked) = order.split_at(executions * buckets.size);
        for (round, kept) in rounds.iter_mut().zip(kept.chunks(buckets.size)) {
            round.bucket.extend(kept);
        }
        for (place, &index) in checked.iter().enumerate() {
            rounds[place % executions].checked.push(index);
        }
    }
    rounds
}
