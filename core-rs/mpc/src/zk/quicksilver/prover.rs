use jurat_channel::{Error, Lane};
use jurat_circuits::{Backend, Byte, Circuit, Machine, Proof, bits, sbox};
use jurat_primitives::{Block, Prg, gf128};

use super::constraints::{self, Constraints};
use super::{BATCH_BITS, ProofEnd, challenge, still_wanted};
use crate::Role;
use crate::ot::CotReceiver;
use crate::zk::pedersen::{AnswerDigest, Conversion, GlobalKeys, MASK_BITS, TEST_BITS};
use crate::zk::prover::Running;
use crate::zk::requirements::Requirements;
use crate::zk::{self, Generators, Limb, ProofBits, Reveal};

/// QuickSilver's prover. [`zk::Prover`] documents its methods.
pub struct Prover {
    cots: CotReceiver,
    session: [u8; 32],
    nonce: [u8; 32],
    batch: Vec<bool>,
    constraints: Constraints,
    pub requirements: Requirements,
    used: usize,
    expected: usize,
}

impl Prover {
    pub async fn setup(
        lane: &mut Lane,
        session: &[u8; 32],
        prg: &mut Prg,
        correlations: usize,
    ) -> Result<Self, Error> {
        Ok(Self {
            cots: CotReceiver::setup(lane, session, prg, correlations).await?,
            session: *session,
            nonce: [0; 32],
            batch: Vec::new(),
            constraints: Constraints::default(),
            requirements: Requirements::default(),
            used: 0,
            expected: 0,
        })
    }

    pub fn on<'a>(&'a mut self, lane: &'a mut Lane) -> zk::Proving<'a> {
        zk::Proving(Running::QuickSilver(Proving { state: self, lane }))
    }

    pub async fn prove<E: From<Error>>(
        &mut self,
        lane: &mut Lane,
        nonce: [u8; 32],
        generators: Generators,
        prg: &mut Prg,
        mut statement: impl AsyncFnMut(&mut zk::Proving<'_>) -> Result<Vec<Vec<Block>>, E>,
    ) -> Result<Vec<Limb>, E> {
        self.nonce = nonce;
        let limbs = statement(&mut self.on(lane)).await?;
        self.requirements.satisfied()?;
        let mut zk = Proving { state: self, lane };
        zk.finish().await?;
        Ok(zk.convert(generators, limbs, prg).await?)
    }
}

/// The prover as a [`Proof`].
pub struct Proving<'a> {
    state: &'a mut Prover,
    lane: &'a mut Lane,
}

impl Proving<'_> {
    pub async fn flush(&mut self) -> Result<(), Error> {
        let state = &mut *self.state;
        if !state.batch.is_empty() {
            self.lane.send(&ProofBits::new(&state.batch)).await?;
            state.batch.clear();
            state.constraints.fold(challenge(&state.nonce, self.lane.sent_digest()), Role::Prover);
        }
        Ok(())
    }

    pub fn expect(&mut self, correlations: usize) {
        self.state.expected = self.state.used.saturating_add(correlations);
    }

    /// Sends the end of the proof.
    async fn finish(&mut self) -> Result<(), Error> {
        let macs = self.random(128).await?;
        self.flush().await?;
        let mask = gf128::pack(&std::array::from_fn(|i| macs[i]));
        let bits = macs.iter().rev().fold(0, |bits, mac| bits << 1 | u128::from(mac.lsb()));
        let [products, linear] = self.state.constraints.sums;
        let digests = self.state.requirements.digests();
        let sums = [products ^ mask, linear ^ Block::from_u128(bits)];
        self.lane.send(&ProofEnd { sums, digests }).await
    }

    /// Converts the limbs to Pedersen commitments, once the proof has been sent.
    async fn convert(
        mut self,
        generators: Generators,
        limbs: Vec<Vec<Block>>,
        prg: &mut Prg,
    ) -> Result<Vec<Limb>, Error> {
        if limbs.is_empty() {
            return Ok(Vec::new());
        }
        let (mask, test) = (self.random(MASK_BITS).await?, self.random(TEST_BITS).await?);
        let conversion = Conversion::new(generators, self.state.session, limbs, mask);
        let committed = conversion.commit_to_values(prg);
        self.lane.send(&committed.points()).await?;

        let lifted = self.lane.recv().await?;
        let answer = conversion.answer(&committed, &lifted, prg)?;
        self.lane.send(&AnswerDigest(answer.digest())).await?;

        let keys: GlobalKeys = self.lane.recv().await?;
        keys.test(&test)?;
        conversion.check_lifting(&lifted, &keys)?;
        self.lane.send(&answer).await?;
        Ok(committed.into_limbs())
    }

    /// Fresh authenticated random bits.
    pub async fn random(&mut self, count: usize) -> Result<Vec<Block>, Error> {
        if self.state.batch.len() >= BATCH_BITS {
            self.flush().await?;
        }
        while self.state.cots.available() < count {
            self.flush().await?;
            let wanted = still_wanted(self.state.expected, self.state.used, count);
            self.state.cots.extend(self.lane, wanted).await?;
        }
        let mut macs = vec![Block::ZERO; count];
        self.state.cots.take(&mut macs);
        self.state.used += count;
        Ok(macs)
    }
}

/// Turns a random authenticated bit into one that holds `bit`.
#[inline]
fn commit(batch: &mut Vec<bool>, random: Block, bit: bool) -> Block {
    batch.push(random.lsb() ^ bit);
    random.with_lsb(bit)
}

struct Gates<'a> {
    state: &'a mut Prover,
    random: &'a [Block],
}

impl Backend for Gates<'_> {
    type Wire = Block;

    fn one(&self) -> Block {
        Block::ONE
    }

    fn and_many(&mut self, a: &[Block], b: &[Block], out: &mut [Block]) {
        let random;
        (random, self.random) = self.random.split_at(out.len());
        let batch = &mut self.state.batch;
        let linear = a.iter().zip(b).zip(random).zip(out).map(|(((a, b), &random), out)| {
            *out = commit(batch, random, a.lsb() & b.lsb());
            a.times_bit(b.lsb()) ^ b.times_bit(a.lsb()) ^ *out
        });
        self.state.constraints.push_ands(a, b, linear);
    }
}

impl Machine for Proving<'_> {
    type Wire = Block;
    type Error = Error;

    fn one(&self) -> Block {
        Block::ONE
    }

    async fn run(&mut self, circuit: &Circuit, inputs: &[Block]) -> Result<Vec<Block>, Error> {
        let random = self.random(circuit.and_count() * circuit.instances(inputs.len())).await?;
        Ok(circuit.run(&mut Gates { state: self.state, random: &random }, inputs))
    }

    async fn sub_bytes(&mut self, bytes: &mut [Byte<Block>]) -> Result<(), Error> {
        let random = self.random(8 * bytes.len()).await?;
        let mut values: Vec<u8> = bytes.iter().map(constraints::value).collect();
        sbox::apply(&mut values);
        for ((byte, value), random) in bytes.iter_mut().zip(values).zip(random.chunks(8)) {
            let batch = &mut self.state.batch;
            let output = std::array::from_fn(|i| commit(batch, random[i], value >> i & 1 == 1));
            self.state.constraints.push_sbox(*byte, sbox::inverse_from_output(&output, Block::ONE));
            *byte = output;
        }
        Ok(())
    }
}

impl Proof for Proving<'_> {
    async fn witness(&mut self, count: usize, bits: Option<&[bool]>) -> Result<Vec<Block>, Error> {
        let bits = bits.filter(|bits| bits.len() == count).expect("the prover knows its witness");
        let random = self.random(count).await?;
        let batch = &mut self.state.batch;
        Ok(random.into_iter().zip(bits).map(|(random, &bit)| commit(batch, random, bit)).collect())
    }

    fn require(&mut self, what: &'static str, wires: &[Block], bits: &[bool]) {
        self.state.requirements.check_own(what, wires, bits);
        self.state.requirements.absorb(what, wires);
    }
}

impl Reveal for Proving<'_> {
    async fn reveal(&mut self, what: &'static str, wires: &[Block]) -> Result<Vec<u8>, Error> {
        if self.state.batch.len() >= BATCH_BITS {
            self.flush().await?;
        }
        let values: Vec<bool> = wires.iter().map(|mac| mac.lsb()).collect();
        self.state.batch.extend(&values);
        self.state.requirements.absorb(what, wires);
        Ok(bits::to_bytes(&values))
    }
}
