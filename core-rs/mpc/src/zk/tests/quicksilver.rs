use super::*;
use crate::zk::{ProofBits, ProofEnd};

const GATES: Error = Error::Cheating("the gates of the proof");
/// Nothing is required of the result, so only the gates' check can notice a lie.
const UNCHECKED: Churn = Churn { rounds: 1, required: None };

fn refusal(by_prover: Option<Tamper>, statement: &Churn) -> Option<Error> {
    Trial { by_prover, ..Trial::new(System::QuickSilver, &[]) }.run(statement).verifier.err()
}

#[test]
fn a_wrong_gate_or_sbox_is_refused() {
    // After 2,048 bits of witness come as many of S-box outputs, the first for input 0, then ANDs.
    for bit in [2048, 2048 + 8 * 77 + 3, 4096, 4096 + 895] {
        let flip = edit(move |batch: &mut ProofBits| batch.bits[bit / 8] ^= 1 << (bit % 8));
        assert_eq!(refusal(flip, &UNCHECKED), Some(GATES), "bit {bit}");
    }
    let false_sum = edit(|end: &mut ProofEnd| end.sums[1] ^= Block::ONE);
    assert_eq!(refusal(false_sum, &UNCHECKED), Some(GATES));
}

#[test]
fn batches_of_the_wrong_size_are_refused() {
    let changes: [fn(&mut ProofBits); 4] = [
        |batch| batch.count = 0,
        |batch| batch.count -= 1,
        |batch| batch.count = u32::MAX,
        |batch| {
            batch.count += 8;
            batch.bits.push(0);
        },
    ];
    for change in changes {
        assert_eq!(refusal(edit(change), &UNCHECKED), Some(Error::Malformed("ProofBits")));
    }
    let drop_digests = edit(|end: &mut ProofEnd| end.digests.clear());
    assert_eq!(
        refusal(drop_digests, &Churn::with_true_result(1)),
        Some(Error::Malformed("ProofEnd"))
    );
}
