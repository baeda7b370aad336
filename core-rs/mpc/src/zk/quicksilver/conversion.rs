//! The conversion to Pedersen commitments, after the proof has been accepted.

use curve25519_dalek::RistrettoPoint;
use jurat_channel::Error;
use jurat_primitives::{Block, Prg};

use super::{Proving, Verifying};
use crate::zk::pedersen::{
    AnswerDigest, CombinedOpening, Conversion, FALSE_ANSWER, GlobalKeys, MASK_BITS, TEST_BITS,
};
use crate::zk::{Generators, Limb};

pub async fn prove(
    mut zk: Proving<'_>,
    generators: Generators,
    session: [u8; 32],
    limbs: Vec<Vec<Block>>,
    prg: &mut Prg,
) -> Result<Vec<Limb>, Error> {
    if limbs.is_empty() {
        return Ok(Vec::new());
    }
    let (mask, test) = (zk.random(MASK_BITS).await?, zk.random(TEST_BITS).await?);
    let conversion = Conversion::new(generators, session, limbs, mask);
    let committed = conversion.commit_to_values(prg);
    zk.lane.send(&committed.points()).await?;

    let lifted = zk.lane.recv().await?;
    let answer = conversion.answer(&committed, &lifted, prg)?;
    zk.lane.send(&AnswerDigest(answer.digest())).await?;

    let keys: GlobalKeys = zk.lane.recv().await?;
    keys.test(&test)?;
    conversion.check_lifting(&lifted, &keys)?;
    zk.lane.send(&answer).await?;
    Ok(committed.into_limbs())
}

pub async fn verify(
    mut zk: Verifying<'_>,
    generators: Generators,
    session: [u8; 32],
    limbs: Vec<Vec<Block>>,
    prg: &mut Prg,
) -> Result<Vec<RistrettoPoint>, Error> {
    if limbs.is_empty() {
        return Ok(Vec::new());
    }
    let (mask, test_keys) = (zk.random(MASK_BITS).await?, zk.random(TEST_BITS).await?);
    let (conversion, delta) = (Conversion::new(generators, session, limbs, mask), zk.delta());
    let (question, lifted) = conversion.ask(zk.lane.recv().await?, delta, prg)?;
    zk.lane.send(&lifted).await?;

    let AnswerDigest(digest) = zk.lane.recv().await?;
    zk.lane.send(&GlobalKeys { delta, gamma: question.gamma.to_bytes(), test_keys }).await?;

    let answer: CombinedOpening = zk.lane.recv().await?;
    if answer.digest() != digest {
        return Err(FALSE_ANSWER);
    }
    conversion.check_answer(question, &answer)
}
