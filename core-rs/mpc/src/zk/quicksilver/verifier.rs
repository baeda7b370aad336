use curve25519_dalek::RistrettoPoint;
use jurat_channel::{Error, Lane, Message};
use jurat_circuits::{Backend, Byte, Circuit, Machine, Proof, bits, sbox};
use jurat_primitives::{Block, Prg, gf128};

use super::constraints::Constraints;
use super::{BATCH_BITS, MAX_BATCH_BITS, ProofEnd, challenge, still_wanted};
use crate::Role;
use crate::ot::CotSender;
use crate::zk::pedersen::{
    AnswerDigest, CombinedOpening, Conversion, FALSE_ANSWER, GlobalKeys, MASK_BITS, TEST_BITS,
};
use crate::zk::requirements::Requirements;
use crate::zk::verifier::Running;
use crate::zk::{self, Generators, ProofBits, Reveal};

/// QuickSilver's verifier. [`zk::Verifier`] documents its methods.
pub struct Verifier {
    cots: CotSender,
    session: [u8; 32],
    nonce: [u8; 32],
    batch: Vec<bool>,
    read: usize,
    challenge: Block,
    constraints: Constraints,
    requirements: Requirements,
    used: usize,
    expected: usize,
}

impl Verifier {
    pub async fn setup(
        lane: &mut Lane,
        session: &[u8; 32],
        prg: &mut Prg,
        correlations: usize,
    ) -> Result<Self, Error> {
        Ok(Self {
            cots: CotSender::setup(lane, session, prg, correlations).await?,
            session: *session,
            nonce: [0; 32],
            batch: Vec::new(),
            read: 0,
            challenge: Block::ZERO,
            constraints: Constraints::default(),
            requirements: Requirements::default(),
            used: 0,
            expected: 0,
        })
    }

    pub fn on<'a>(&'a mut self, lane: &'a mut Lane) -> zk::Verifying<'a> {
        zk::Verifying(Running::QuickSilver(Verifying { state: self, lane }))
    }

    pub async fn verify<E: From<Error>>(
        &mut self,
        lane: &mut Lane,
        nonce: [u8; 32],
        generators: Generators,
        prg: &mut Prg,
        statement: impl AsyncFnOnce(&mut zk::Verifying<'_>) -> Result<Vec<Vec<Block>>, E>,
    ) -> Result<Vec<RistrettoPoint>, E> {
        self.nonce = nonce;
        let limbs = statement(&mut self.on(lane)).await?;
        let mut zk = Verifying { state: self, lane };
        zk.finish().await?;
        Ok(zk.convert(generators, limbs, prg).await?)
    }

    /// Closes the current batch, which must have been used up.
    fn fold(&mut self) -> Result<(), Error> {
        if self.read < self.batch.len() {
            return Err(Error::Malformed(ProofBits::NAME));
        }
        self.constraints.fold(self.challenge, Role::Verifier);
        Ok(())
    }
}

/// The verifier as a [`Proof`].
pub struct Verifying<'a> {
    state: &'a mut Verifier,
    lane: &'a mut Lane,
}

impl Verifying<'_> {
    pub fn flush(&mut self) -> Result<(), Error> {
        self.state.fold()
    }

    pub fn expect(&mut self, correlations: usize) {
        self.state.expected = self.state.used.saturating_add(correlations);
    }

    /// Checks every gate and every requirement.
    async fn finish(&mut self) -> Result<(), Error> {
        let keys = self.random(128).await?;
        self.state.fold()?;
        let end: ProofEnd = self.lane.recv().await?;

        let [products, linear] = self.state.constraints.sums;
        let mask = gf128::pack(&std::array::from_fn(|i| keys[i]));
        if products ^ mask ^ end.sums[0] != gf128::mul(linear ^ end.sums[1], self.delta()) {
            return Err(Error::Cheating("the gates of the proof"));
        }
        self.state.requirements.compare::<ProofEnd>(&end.digests)
    }

    /// Converts the limbs to Pedersen commitments. It opens delta, so the proof must have passed.
    async fn convert(
        mut self,
        generators: Generators,
        limbs: Vec<Vec<Block>>,
        prg: &mut Prg,
    ) -> Result<Vec<RistrettoPoint>, Error> {
        if limbs.is_empty() {
            return Ok(Vec::new());
        }
        let (mask, test_keys) = (self.random(MASK_BITS).await?, self.random(TEST_BITS).await?);
        let conversion = Conversion::new(generators, self.state.session, limbs, mask);
        let delta = self.delta();
        let (pending, lifted) = conversion.lift_keys(self.lane.recv().await?, delta, prg)?;
        self.lane.send(&lifted).await?;

        let AnswerDigest(digest) = self.lane.recv().await?;
        self.lane.send(&GlobalKeys { delta, gamma: pending.gamma.to_bytes(), test_keys }).await?;

        let answer: CombinedOpening = self.lane.recv().await?;
        if answer.digest() != digest {
            return Err(FALSE_ANSWER);
        }
        conversion.check_answer(pending, &answer)
    }

    /// The keys of fresh authenticated random bits.
    pub async fn random(&mut self, count: usize) -> Result<Vec<Block>, Error> {
        while self.state.cots.available() < count {
            self.state.fold()?;
            let wanted = still_wanted(self.state.expected, self.state.used, count);
            self.state.cots.extend(self.lane, wanted).await?;
        }
        let mut keys = vec![Block::ZERO; count];
        self.state.cots.take(&mut keys);
        self.state.used += count;
        Ok(keys)
    }

    fn delta(&self) -> Block {
        self.state.cots.delta()
    }

    /// The prover's next bits. They lie in one batch, so their constraints get its challenge.
    async fn next_bits(&mut self, count: usize) -> Result<&[bool], Error> {
        let state = &mut *self.state;
        if count > 0 && state.read == state.batch.len() {
            state.fold()?;
            let batch: ProofBits = self.lane.recv().await?;
            let length = batch.count as usize;
            if length > MAX_BATCH_BITS || !batch.has_valid_len() {
                return Err(Error::Malformed(ProofBits::NAME));
            }
            state.batch = bits::from_bytes(&batch.bits);
            state.batch.truncate(length);
            state.read = 0;
            state.challenge = challenge(&state.nonce, self.lane.received_digest());
        }
        // A full batch ends with the call that filled it, which bounds the terms that are kept.
        if count > 0 && state.read >= BATCH_BITS {
            return Err(Error::Malformed(ProofBits::NAME));
        }
        let range = state.read..state.read + count;
        state.read += count;
        state.batch.get(range).ok_or(Error::Malformed(ProofBits::NAME))
    }

    /// The keys of the next bits that the prover commits to.
    async fn committed(&mut self, count: usize) -> Result<Vec<Block>, Error> {
        let (mut keys, one) = (self.random(count).await?, self.one());
        for (key, &flip) in keys.iter_mut().zip(self.next_bits(count).await?) {
            *key ^= one.times_bit(flip);
        }
        Ok(keys)
    }
}

struct Gates<'a> {
    constraints: &'a mut Constraints,
    one: Block,
    committed: &'a [Block],
}

impl Backend for Gates<'_> {
    type Wire = Block;

    fn one(&self) -> Block {
        self.one
    }

    fn and_many(&mut self, a: &[Block], b: &[Block], out: &mut [Block]) {
        let products;
        (products, self.committed) = self.committed.split_at(out.len());
        out.copy_from_slice(products);
        self.constraints.push_ands(a, b, products.iter().copied());
    }
}

impl Machine for Verifying<'_> {
    type Wire = Block;
    type Error = Error;

    fn one(&self) -> Block {
        self.delta() ^ Block::ONE
    }

    async fn run(&mut self, circuit: &Circuit, inputs: &[Block]) -> Result<Vec<Block>, Error> {
        let gates = circuit.and_count() * circuit.instances(inputs.len());
        let committed = &self.committed(gates).await?;
        let (one, constraints) = (self.one(), &mut self.state.constraints);
        Ok(circuit.run(&mut Gates { constraints, one, committed }, inputs))
    }

    async fn sub_bytes(&mut self, bytes: &mut [Byte<Block>]) -> Result<(), Error> {
        let (outputs, one) = (self.committed(8 * bytes.len()).await?, self.one());
        for (byte, output) in bytes.iter_mut().zip(outputs.as_chunks().0) {
            self.state.constraints.push_sbox(*byte, sbox::inverse_from_output(output, one));
            *byte = *output;
        }
        Ok(())
    }
}

impl Proof for Verifying<'_> {
    async fn witness(&mut self, count: usize, _: Option<&[bool]>) -> Result<Vec<Block>, Error> {
        self.committed(count).await
    }

    fn require(&mut self, what: &'static str, wires: &[Block], bits: &[bool]) {
        let delta = self.delta();
        self.state.requirements.absorb_keys(what, wires, bits, delta);
    }
}

impl Reveal for Verifying<'_> {
    async fn reveal(&mut self, what: &'static str, wires: &[Block]) -> Result<Vec<u8>, Error> {
        let values = self.next_bits(wires.len()).await?.to_vec();
        self.require(what, wires, &values);
        Ok(bits::to_bytes(&values))
    }
}
