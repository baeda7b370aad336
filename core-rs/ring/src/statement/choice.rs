//! One member is chosen, and only its branch of the OR proof got a challenge that was not planned.

use jurat_circuits::{Bit, Builder, Proof};

use crate::branch::Challenge;
use crate::checks;
use crate::membership::CHALLENGE_BITS;

pub(super) async fn prove<P: Proof>(
    proof: &mut P,
    chosen: &[P::Wire],
    all_planned: &[P::Wire],
    challenges: &[Challenge],
) -> Result<(), P::Error> {
    let mut b = Builder::new();
    let (mut some, mut several, mut strays) = (Bit::ZERO, Bit::ZERO, Bit::ZERO);
    for (is_chosen, challenge) in b.inputs(chosen.len()).into_iter().zip(challenges) {
        let again = b.and(some, is_chosen);
        (some, several) = (b.or(some, is_chosen), b.or(several, again));
        let planned = b.inputs(CHALLENGE_BITS);
        let kept = b.equal(&planned, &Bit::bytes(challenge));
        let stray = b.and(!is_chosen, !kept);
        strays = b.or(strays, stray);
    }
    let verdicts =
        proof.run(&b.finish(&[some, several, strays]), &[chosen, all_planned].concat()).await?;
    proof.require(checks::ONE_MEMBER, &verdicts[..2], &[true, false]);
    proof.require(checks::CHALLENGES, &verdicts[2..], &[false]);
    Ok(())
}
