//! The OR proof that the prover holds some member's signature (Cramer, Damgård and Schoenmakers,
//! 1994). Each member `i` has a sigma protocol with its own challenge `c_i`, and the `c_i` must XOR
//! to the verifier's `c`. So the prover can plan all but one, `c_j`, and simulate those branches.
//!
//! The prover first commits to `j` and to the planned challenges, as bits of the main proof. The
//! statement then shows that every `c_i` but `c_j` is as planned, which ties the signature to a
//! name.

use jurat_channel::{Error, Lane, Message, message};
use jurat_circuits::{Proof, bits};
use jurat_mpc::zk;
use jurat_primitives::{Block, Prg};
use jurat_tls::Cipher;
use jurat_tls::tls13::signed_content;
use serde::{Deserialize, Serialize};
use subtle::{Choice, ConditionallySelectable, ConstantTimeEq};
use zeroize::Zeroizing;

use crate::branch::{Branch, Challenge, MAX_PART_LEN, PLANNED_IF_TRUE, SignatureNumbers};
use crate::{MAX_MEMBERS, Ring, Witness, checks};

pub(crate) const CHALLENGE_BITS: usize = 8 * size_of::<Challenge>();
/// More than a message holds beside its branches' parts.
const OVERHEAD: usize = 128 + MAX_MEMBERS * size_of::<Challenge>();

/// The prover's first message of the OR proof.
#[derive(Serialize, Deserialize)]
pub struct RingCommitments {
    /// The transcript hash in CertificateVerify.
    pub signed_hash: Vec<u8>,
    /// The first message of each member's branch, joined.
    #[serde(with = "serde_bytes")]
    pub commitments: Vec<u8>,
}
message!(RingCommitments, OVERHEAD + MAX_MEMBERS * MAX_PART_LEN);

/// The verifier's `c`.
#[derive(Serialize, Deserialize)]
pub struct RingChallenge(pub Challenge);
message!(RingChallenge, size_of::<Challenge>());

/// Each member's `c_i`, and its branch's answer.
#[derive(Serialize, Deserialize)]
pub struct RingResponses {
    pub challenges: Vec<Challenge>,
    /// The last message of each member's branch, joined.
    #[serde(with = "serde_bytes")]
    pub responses: Vec<u8>,
}
message!(RingResponses, OVERHEAD + MAX_MEMBERS * MAX_PART_LEN);

/// A finished OR proof: the prover holds some member's signature on a hash. That says nothing of
/// this connection until [`Membership::statement`] is proven.
pub struct Membership<W = Block> {
    pub(crate) ring: Ring,
    pub(crate) cipher: Cipher,
    pub(crate) signed_hash: Vec<u8>,
    pub(crate) challenges: Vec<Challenge>,
    /// For each member, whether it is the true one, and then each member's planned challenge.
    pub(crate) committed: Vec<W>,
    /// `None` for the verifier.
    pub(crate) witness: Option<Witness>,
}

impl Membership {
    /// Runs the OR proof. Its work and its messages' sizes are the same whichever member answered.
    pub async fn prove(
        zk: &mut zk::Prover,
        lane: &mut Lane,
        ring: &Ring,
        witness: Witness,
        prg: &mut Prg,
    ) -> Result<Self, Error> {
        let signed_hash = witness.signed_hash();
        let branches = branches(ring, &signed_hash);
        let signature = SignatureNumbers::read(&witness.parts.signature);
        let index = witness.parts.index.unwrap_or(usize::MAX);

        let mut chosen = Zeroizing::new(Vec::with_capacity(committed_bits(ring)));
        let mut all_planned = Zeroizing::new(Vec::with_capacity(branches.len()));
        let (mut commitments, mut responders) = (Vec::new(), Vec::new());
        for (at, branch) in branches.iter().enumerate() {
            let is_true = at.ct_eq(&index);
            let planned = select(&prg.bytes(), &PLANNED_IF_TRUE, is_true);
            let (commitment, respond) =
                branch.commit(&signature.or_random(is_true, prg), &planned, prg);
            chosen.push(is_true.into());
            all_planned.push(planned);
            commitments.extend(commitment);
            responders.push(respond);
        }
        chosen.extend(Zeroizing::new(bits::from_bytes(all_planned.as_flattened())).iter());
        let mut proving = zk.on(lane);
        let committed = proving.witness(chosen.len(), Some(&chosen)).await?;
        proving.flush().await?;
        lane.send(&RingCommitments { signed_hash: signed_hash.clone(), commitments }).await?;

        let RingChallenge(challenge) = lane.recv().await?;
        let free = xor(all_planned.iter().chain([&PLANNED_IF_TRUE, &challenge]));
        let challenges: Vec<_> = all_planned
            .iter()
            .enumerate()
            .map(|(at, planned)| select(planned, &free, at.ct_eq(&index)))
            .collect();
        let answers = responders.into_iter().zip(&challenges);
        let responses = answers.flat_map(|(respond, challenge)| respond(challenge)).collect();
        lane.send(&RingResponses { challenges: challenges.clone(), responses }).await?;

        let (ring, cipher) = (ring.clone(), witness.cipher);
        Ok(Self { ring, cipher, signed_hash, challenges, committed, witness: Some(witness) })
    }

    /// Checks the OR proof. `cipher` is the connection's.
    pub async fn verify(
        zk: &mut zk::Verifier,
        lane: &mut Lane,
        ring: &Ring,
        cipher: Cipher,
        prg: &mut Prg,
    ) -> Result<Self, Error> {
        let mut verifying = zk.on(lane);
        let committed = verifying.witness(committed_bits(ring), None).await?;
        verifying.flush()?;
        let RingCommitments { signed_hash, commitments } = lane.recv().await?;
        if signed_hash.len() != cipher.hash_len() {
            return Err(Error::Malformed(RingCommitments::NAME));
        }
        let branches = branches(ring, &signed_hash);
        let commitments = cut(&commitments, branches.iter().map(|branch| branch.commitment_len()))
            .ok_or(Error::Malformed(RingCommitments::NAME))?;

        let challenge = prg.bytes();
        lane.send(&RingChallenge(challenge)).await?;
        let RingResponses { challenges, responses } = lane.recv().await?;
        let responses = cut(&responses, branches.iter().map(|branch| branch.response_len()))
            .filter(|_| challenges.len() == branches.len())
            .ok_or(Error::Malformed(RingResponses::NAME))?;
        let holds = |at: usize| branches[at].check(commitments[at], &challenges[at], responses[at]);
        if xor(&challenges) != challenge || !(0..branches.len()).all(|at| holds(at).is_some()) {
            return Err(Error::Cheating(checks::SIGNATURE));
        }
        Ok(Self { ring: ring.clone(), cipher, signed_hash, challenges, committed, witness: None })
    }
}

fn committed_bits(ring: &Ring) -> usize {
    ring.members().len() * (1 + CHALLENGE_BITS)
}

fn branches(ring: &Ring, signed_hash: &[u8]) -> Vec<Box<dyn Branch>> {
    let message = signed_content(signed_hash);
    ring.keys.iter().map(|key| key.branch(&message)).collect()
}

/// Into pieces of these lengths, with nothing left over.
fn cut(mut bytes: &[u8], lengths: impl Iterator<Item = usize>) -> Option<Vec<&[u8]>> {
    let pieces = lengths.map(|len| bytes.split_off(..len)).collect::<Option<_>>();
    pieces.filter(|_| bytes.is_empty())
}

fn select(otherwise: &Challenge, if_set: &Challenge, choice: Choice) -> Challenge {
    std::array::from_fn(|i| u8::conditional_select(&otherwise[i], &if_set[i], choice))
}

fn xor<'a>(challenges: impl IntoIterator<Item = &'a Challenge>) -> Challenge {
    challenges.into_iter().fold([0; _], |sum, next| std::array::from_fn(|i| sum[i] ^ next[i]))
}
