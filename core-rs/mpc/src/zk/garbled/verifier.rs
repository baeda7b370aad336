use curve25519_dalek::RistrettoPoint;
use jurat_channel::{Error, Lane, Message};
use jurat_circuits::{Backend, Circuit, Machine, Proof, bits};
use jurat_primitives::privacy_free::Garbler;
use jurat_primitives::{Block, Prg};

use super::{CHUNK_LEN, GarbledRows, OutputDigest, OutputOpening, ProofInputs, hash_key};
use crate::ot::batches::SoftSpokenSender;
use crate::zk::pedersen::{Conversion, GlobalKeys, MASK_BITS, TEST_BITS};
use crate::zk::requirements::Requirements;
use crate::zk::verifier::Running;
use crate::zk::{self, Generators, ProofBits, Reveal};

/// The garbled proof's verifier, which garbles. [`zk::Verifier`] documents its methods.
pub struct Verifier {
    transfers: SoftSpokenSender,
    session: [u8; 32],
    requirements: Requirements,
}

impl Verifier {
    pub async fn setup(lane: &mut Lane, session: &[u8; 32], prg: &mut Prg) -> Result<Self, Error> {
        let transfers = SoftSpokenSender::setup(lane, session, prg).await?;
        Ok(Self { transfers, session: *session, requirements: Requirements::default() })
    }

    pub fn on<'a>(&'a mut self, lane: &'a mut Lane) -> zk::Verifying<'a> {
        self.run(lane, None)
    }

    fn run<'a>(
        &'a mut self,
        lane: &'a mut Lane,
        garbling: Option<&'a mut Garbling>,
    ) -> zk::Verifying<'a> {
        zk::Verifying(Running::Garbled(Verifying { state: self, lane, garbling }))
    }

    pub async fn verify<E: From<Error>>(
        &mut self,
        lane: &mut Lane,
        nonce: [u8; 32],
        generators: Generators,
        prg: &mut Prg,
        statement: impl AsyncFnOnce(&mut zk::Verifying<'_>) -> Result<Vec<Vec<Block>>, E>,
    ) -> Result<Vec<RistrettoPoint>, E> {
        let ProofInputs { bits, batches } = lane.recv().await?;
        for _ in 0..batches {
            self.transfers.receive(lane).await?;
        }
        let delta = self.transfers.delta();
        let mut garbling = Garbling {
            garbler: Garbler::new(hash_key(&self.session, &nonce), delta),
            one: delta ^ Block::ONE,
            rows: Vec::new(),
            received: ReceivedBits::new(bits)?,
            gates_left: super::MAX_GATES,
        };
        let limbs = statement(&mut self.run(lane, Some(&mut garbling))).await?;
        garbling.received.end()?;
        if !garbling.rows.is_empty() {
            lane.send(&GarbledRows(garbling.rows)).await?;
        }
        Ok(self.finish(lane, generators, limbs, prg).await?)
    }

    async fn finish(
        &mut self,
        lane: &mut Lane,
        generators: Generators,
        limbs: Vec<Vec<Block>>,
        prg: &mut Prg,
    ) -> Result<Vec<RistrettoPoint>, Error> {
        let (mask, test_keys) = (self.transfers.take(MASK_BITS)?, self.transfers.take(TEST_BITS)?);
        let (delta, mut gamma, mut asked) = (self.transfers.delta(), [0; 32], None);
        if !limbs.is_empty() {
            let conversion = Conversion::new(generators, self.session, limbs, mask);
            let (pending, lifted) = conversion.lift_keys(lane.recv().await?, delta, prg)?;
            lane.send(&lifted).await?;
            gamma = pending.gamma.to_bytes();
            asked = Some((conversion, pending));
        }

        // With delta the prover can make any label, so only what it committed to before counts.
        let OutputDigest(digest) = lane.recv().await?;
        lane.send(&GlobalKeys { delta, gamma, test_keys }).await?;
        let opening: OutputOpening = lane.recv().await?;
        if opening.digest() != digest {
            return Err(Error::Cheating("the opening of the garbled proof"));
        }
        self.requirements.compare::<OutputOpening>(&opening.digests)?;
        match (asked, &opening.answer) {
            (None, None) => Ok(Vec::new()),
            (Some((conversion, pending)), Some(answer)) => conversion.check_answer(pending, answer),
            _ => Err(Error::Malformed(OutputOpening::NAME)),
        }
    }
}

/// Bits from the prover, all of which must be read.
struct ReceivedBits {
    message: ProofBits,
    read: usize,
}

impl ReceivedBits {
    const MALFORMED: Error = Error::Malformed(ProofBits::NAME);

    fn new(message: ProofBits) -> Result<Self, Error> {
        if message.has_valid_len() { Ok(Self { message, read: 0 }) } else { Err(Self::MALFORMED) }
    }

    fn next(&mut self, count: usize) -> Result<Vec<bool>, Error> {
        let range = self.read..self.read + count;
        if range.end > self.message.count as usize {
            return Err(Self::MALFORMED);
        }
        self.read = range.end;
        Ok(range.map(|i| self.message.bits[i / 8] >> (i % 8) & 1 == 1).collect())
    }

    fn end(&self) -> Result<(), Error> {
        if self.read == self.message.count as usize { Ok(()) } else { Err(Self::MALFORMED) }
    }
}

/// The garbler's state while it streams a statement. A wire is its label of zero.
struct Garbling {
    garbler: Garbler,
    one: Block,
    /// Not yet sent.
    rows: Vec<u8>,
    received: ReceivedBits,
    gates_left: u64,
}

impl Backend for Garbling {
    type Wire = Block;

    fn one(&self) -> Block {
        self.one
    }

    fn and_many(&mut self, a: &[Block], b: &[Block], out: &mut [Block]) {
        self.garbler.and_many(a, b, out, &mut self.rows);
    }
}

pub struct Verifying<'a> {
    state: &'a mut Verifier,
    lane: &'a mut Lane,
    /// `None` ahead of the proof, when each input comes in messages of its own.
    garbling: Option<&'a mut Garbling>,
}

impl Verifying<'_> {
    pub async fn random(&mut self, count: usize) -> Result<Vec<Block>, Error> {
        while self.garbling.is_none() && self.state.transfers.available() < count {
            self.state.transfers.receive(self.lane).await?;
        }
        self.state.transfers.take(count)
    }

    async fn next_bits(&mut self, count: usize) -> Result<Vec<bool>, Error> {
        if let Some(garbling) = &mut self.garbling {
            return garbling.received.next(count);
        }
        let mut received = ReceivedBits::new(self.lane.recv().await?)?;
        let bits = received.next(count)?;
        received.end().map(|()| bits)
    }
}

impl Machine for Verifying<'_> {
    type Wire = Block;
    type Error = Error;

    fn one(&self) -> Block {
        self.state.transfers.delta() ^ Block::ONE
    }

    async fn run(&mut self, circuit: &Circuit, inputs: &[Block]) -> Result<Vec<Block>, Error> {
        let garbling = self.garbling.as_deref_mut().ok_or(super::GATES_TOO_EARLY)?;
        let gates = circuit.and_count() * circuit.instances(inputs.len());
        garbling.gates_left =
            garbling.gates_left.checked_sub(gates as u64).ok_or(super::TOO_MANY_GATES)?;
        // Growing by doubling could take twice the memory that the verifier has set aside.
        garbling.rows.reserve_exact((gates * super::ROW_LEN).max(CHUNK_LEN - garbling.rows.len()));
        let outputs = circuit.run(garbling, inputs);
        for chunk in garbling.rows.chunks_exact(CHUNK_LEN) {
            self.lane.send(&GarbledRows(chunk.to_vec())).await?;
        }
        garbling.rows.drain(..garbling.rows.len() / CHUNK_LEN * CHUNK_LEN);
        Ok(outputs)
    }
}

impl Proof for Verifying<'_> {
    async fn witness(&mut self, count: usize, _: Option<&[bool]>) -> Result<Vec<Block>, Error> {
        let (mut keys, one) = (self.random(count).await?, self.one());
        for (key, flip) in keys.iter_mut().zip(self.next_bits(count).await?) {
            *key ^= one.times_bit(flip);
        }
        Ok(keys)
    }

    fn require(&mut self, what: &'static str, wires: &[Block], bits: &[bool]) {
        self.state.requirements.absorb_keys(what, wires, bits, self.state.transfers.delta());
    }
}

impl Reveal for Verifying<'_> {
    async fn reveal(&mut self, what: &'static str, wires: &[Block]) -> Result<Vec<u8>, Error> {
        let values = self.next_bits(wires.len()).await?;
        self.require(what, wires, &values);
        Ok(bits::to_bytes(&values))
    }
}
