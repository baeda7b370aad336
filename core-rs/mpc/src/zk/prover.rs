use jurat_circuits::{Backend, Byte, Circuit, Machine, Proof, bits, sbox};
use jurat_primitives::{Block, Prg, gf128};
use subtle::ConstantTimeEq;

use super::requirements::Requirements;
use super::terms::{self, Role, Terms};
use super::{BATCH_BITS, ProofBits, ProofEnd, Reveal, challenge, still_wanted};
use super::{Generators, Limb, Pedersen, System};
use crate::ot::CotReceiver;
use crate::{Error, Lane};

/// The prover's state, from its first commitment to the end of the proof.
pub struct Prover {
    cots: CotReceiver,
    session: [u8; 32],
    regardless: bool,
    nonce: [u8; 32],
    batch: Vec<bool>,
    terms: Terms,
    requirements: Requirements,
    violated: Option<&'static str>,
    used: usize,
    expected: usize,
}

impl Prover {
    pub async fn setup(
        system: System,
        lane: &mut Lane,
        session: &[u8; 32],
        prg: &mut Prg,
        correlations: usize,
    ) -> Result<Self, Error> {
        if system == System::Garbled {
            return Err(Error::Unsupported("garbled proofs"));
        }
        let cots = CotReceiver::setup(lane, session, prg, correlations).await?;
        Ok(Self { session: *session, ..Self::new(cots) })
    }

    /// Proves a statement, and commits to the limbs that it returns.
    pub async fn prove<E: From<Error>>(
        &mut self,
        lane: &mut Lane,
        nonce: [u8; 32],
        generators: Generators,
        prg: &mut Prg,
        mut statement: impl AsyncFnMut(&mut Proving<'_>) -> Result<Vec<Vec<Block>>, E>,
    ) -> Result<Vec<Limb>, E> {
        self.begin(nonce);
        let limbs = statement(&mut self.on(lane)).await?;
        if let Some(what) = self.violated.filter(|_| !self.regardless) {
            return Err(Error::Unsatisfied(what).into());
        }
        self.on(lane).finish().await?;
        if limbs.is_empty() {
            return Ok(Vec::new());
        }
        let session = self.session;
        Ok(Pedersen { generators, session: &session, limbs: &limbs }
            .prove(self.on(lane), prg)
            .await?)
    }

    /// Makes this a prover that finishes the proof of a false statement.
    #[cfg(any(test, feature = "tampering"))]
    pub fn go_on_regardless(&mut self) {
        self.regardless = true;
    }

    pub fn new(cots: CotReceiver) -> Self {
        Self {
            cots,
            session: [0; 32],
            regardless: false,
            nonce: [0; 32],
            batch: Vec::new(),
            terms: Terms::default(),
            requirements: Requirements::default(),
            violated: None,
            used: 0,
            expected: 0,
        }
    }

    /// Takes the verifier's nonce, before the first gate.
    pub fn begin(&mut self, nonce: [u8; 32]) {
        self.nonce = nonce;
    }

    pub fn on<'a>(&'a mut self, lane: &'a mut Lane) -> Proving<'a> {
        Proving { state: self, lane }
    }

    /// The first requirement that the prover's own values broke. The proof would fail, and its
    /// last message would give the verifier a way to test guesses of those values.
    pub fn violated(&self) -> Option<&'static str> {
        self.violated
    }
}

/// The prover as a [`Proof`].
pub struct Proving<'a> {
    state: &'a mut Prover,
    pub(super) lane: &'a mut Lane,
}

impl Proving<'_> {
    /// Sends what is pending. Do so before any other message.
    pub async fn flush(&mut self) -> Result<(), Error> {
        let state = &mut *self.state;
        if !state.batch.is_empty() {
            let count = state.batch.len() as u32;
            self.lane.send(&ProofBits { count, bits: bits::to_bytes(&state.batch) }).await?;
            state.batch.clear();
            state.terms.fold(challenge(&state.nonce, self.lane.sent_digest()), Role::Prover);
        }
        Ok(())
    }

    /// About how many more correlations the proof will use. Both roles must say the same.
    pub fn expect(&mut self, correlations: usize) {
        self.state.expected = self.state.used.saturating_add(correlations);
    }

    /// Sends the end of the proof.
    pub async fn finish(&mut self) -> Result<(), Error> {
        let macs = self.random(128).await?;
        self.flush().await?;
        let mask = gf128::pack(&std::array::from_fn(|i| macs[i]));
        let bits = macs.iter().rev().fold(0, |bits, mac| bits << 1 | u128::from(mac.lsb()));
        let [products, linear] = self.state.terms.sums;
        let digests = self.state.requirements.digests().map(|(_, hash)| hash.into()).collect();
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
        assert_eq!(wires.len(), bits.len(), "a requirement has a value for each wire");
        let wrong =
            wires.iter().zip(bits).fold(0, |wrong, (mac, &bit)| wrong | u8::from(mac.lsb() ^ bit));
        if bool::from(wrong.ct_ne(&0)) {
            self.state.violated.get_or_insert(what);
        }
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
        self.require(what, wires, &values);
        Ok(bits::to_bytes(&values))
    }
}
