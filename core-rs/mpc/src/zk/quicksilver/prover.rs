use jurat_channel::{Error, Lane};
use jurat_circuits::{Backend, Byte, Circuit, Machine, Proof, bits, sbox};
use jurat_primitives::{Block, Prg, gf128};

use super::terms::{self, Role, Terms};
use super::{BATCH_BITS, ProofEnd, challenge, conversion, still_wanted};
use crate::ot::CotReceiver;
use crate::zk::prover::Running;
use crate::zk::requirements::Requirements;
use crate::zk::{self, Generators, Limb, ProofBits, Reveal};

pub struct Prover {
    cots: CotReceiver,
    session: [u8; 32],
    nonce: [u8; 32],
    batch: Vec<bool>,
    terms: Terms,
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
            terms: Terms::default(),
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
        let session = self.session;
        let mut zk = Proving { state: self, lane };
        zk.finish().await?;
        Ok(conversion::prove(zk, generators, session, limbs, prg).await?)
    }
}

/// The prover as a [`Proof`].
pub struct Proving<'a> {
    state: &'a mut Prover,
    pub(super) lane: &'a mut Lane,
}

impl Proving<'_> {
    pub async fn flush(&mut self) -> Result<(), Error> {
        let state = &mut *self.state;
        if !state.batch.is_empty() {
            self.lane.send(&ProofBits::new(&state.batch)).await?;
            state.batch.clear();
            state.terms.fold(challenge(&state.nonce, self.lane.sent_digest()), Role::Prover);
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
        let [products, linear] = self.state.terms.sums;
        let digests = self.state.requirements.digests();
        let sums = [products ^ mask, linear ^ Block::from_u128(bits)];
        self.lane.send(&ProofEnd { sums, digests }).await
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
        self.state.terms.push_ands(a, b, linear);
    }
}

impl Machine for Proving<'_> {
    type Wire = Block;
    type Error = Error;

    fn one(&self) -> Block {
        Block::ONE
    }

    async fn run(&mut self, circuit: &Circuit, inputs: &[Block]) -> Result<Vec<Block>, Error> {
        let random = self.random(circuit.and_count() * circuit.lanes(inputs.len())).await?;
        Ok(circuit.run(&mut Gates { state: self.state, random: &random }, inputs))
    }

    async fn sub_bytes(&mut self, bytes: &mut [Byte<Block>]) -> Result<(), Error> {
        let random = self.random(8 * bytes.len()).await?;
        let mut values: Vec<u8> = bytes.iter().map(terms::value).collect();
        sbox::apply(&mut values);
        for ((byte, value), random) in bytes.iter_mut().zip(values).zip(random.chunks(8)) {
            let batch = &mut self.state.batch;
            let output = std::array::from_fn(|i| commit(batch, random[i], value >> i & 1 == 1));
            self.state.terms.push_sbox(*byte, sbox::inverse_from_output(&output, Block::ONE));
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
