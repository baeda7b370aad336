use jurat_channel::{Error, Lane};
use jurat_circuits::{Circuit, Machine, Proof, bits};
use jurat_primitives::{Block, Prg, parallel};

use super::passes::{Evaluation, Regarbling, Values};
use super::{MAX_INPUT_BITS, OutputDigest, OutputOpening, ProofInputs, hash_key};
use crate::ot::Secrets;
use crate::ot::batches::SoftSpokenReceiver;
use crate::zk::pedersen::{Committed, Conversion, GlobalKeys, MASK_BITS, TEST_BITS};
use crate::zk::prover::Running;
use crate::zk::requirements::Requirements;
use crate::zk::{self, Generators, Limb, ProofBits, Reveal};

/// Two of the runs wait for no message, so they let the host's timers run after this many gates.
const GATES_A_TURN: usize = 1 << 18;

/// The garbled proof's prover, which evaluates. [`zk::Prover`] documents its methods.
pub struct Prover {
    transfers: SoftSpokenReceiver,
    session: [u8; 32],
    pub requirements: Requirements,
    /// The labels that the statement's first run took, for the later runs.
    inputs: Secrets<Block>,
}

/// Which run of the statement this is, with the state that it needs.
enum Pass<'a> {
    /// Commitments ahead of the proof, which are sent at once.
    BeforeProof,
    /// The run on values, with the bits that wait to be sent.
    Clear(&'a mut Values, &'a mut Vec<bool>),
    Evaluate(&'a mut Evaluation),
    Check(&'a mut Regarbling),
}

impl Prover {
    pub async fn setup(lane: &mut Lane, session: &[u8; 32], prg: &mut Prg) -> Result<Self, Error> {
        Ok(Self {
            transfers: SoftSpokenReceiver::setup(lane, session, prg).await?,
            session: *session,
            requirements: Requirements::default(),
            inputs: Secrets::default(),
        })
    }

    pub fn on<'a>(&'a mut self, lane: &'a mut Lane) -> zk::Proving<'a> {
        self.run(lane, Pass::BeforeProof)
    }

    fn run<'a>(&'a mut self, lane: &'a mut Lane, pass: Pass<'a>) -> zk::Proving<'a> {
        zk::Proving(Running::Garbled(Proving { state: self, lane, pass, inputs_read: 0, turn: 0 }))
    }

    pub async fn prove<E: From<Error>>(
        &mut self,
        lane: &mut Lane,
        nonce: [u8; 32],
        generators: Generators,
        prg: &mut Prg,
        mut statement: impl AsyncFnMut(&mut zk::Proving<'_>) -> Result<Vec<Vec<Block>>, E>,
    ) -> Result<Vec<Limb>, E> {
        let (mut values, mut bits) = (Values::default(), Vec::new());
        let limbs = statement(&mut self.run(lane, Pass::Clear(&mut values, &mut bits))).await?;
        self.requirements.satisfied()?;
        if values.gates > super::MAX_GATES {
            return Err(super::TOO_MANY_GATES.into());
        }
        let (mask, test) = (self.transfers.take(MASK_BITS)?, self.transfers.take(TEST_BITS)?);
        self.send_inputs(lane, bits).await?;
        let session = self.session;
        let convert = |limbs| Conversion::new(generators, session, limbs, mask.clone());
        let committed = (!limbs.is_empty()).then(|| convert(limbs).commit_to_values(prg));
        if let Some(committed) = &committed {
            lane.send(&committed.points()).await?;
        }

        let key = hash_key(&session, &nonce);
        let mut evaluation = Evaluation::new(key, values.gates);
        let conversion =
            convert(statement(&mut self.run(lane, Pass::Evaluate(&mut evaluation))).await?);
        let (mut lifted, mut answer) = (None, None);
        if let Some(committed) = &committed {
            answer = Some(conversion.answer(committed, lifted.insert(lane.recv().await?), prg)?);
        }
        let opening =
            OutputOpening { digests: self.requirements.digests(), answer, salt: prg.bytes() };
        lane.send(&OutputDigest(opening.digest())).await?;

        // Rule P5: each check is blind to the hidden bits only if those before it have passed.
        let keys: GlobalKeys = lane.recv().await?;
        keys.test(&test)?;
        let mut regarbling = Regarbling::new(key, keys.delta);
        statement(&mut self.run(lane, Pass::Check(&mut regarbling))).await?;
        if regarbling.digest() != evaluation.digest() {
            return Err(Error::Cheating("the garbled proof's rows").into());
        }
        if let Some(lifted) = &lifted {
            conversion.check_lifting(lifted, &keys)?;
        }
        lane.send(&opening).await?;
        Ok(committed.map(Committed::into_limbs).unwrap_or_default())
    }

    async fn send_inputs(&mut self, lane: &mut Lane, bits: Vec<bool>) -> Result<(), Error> {
        if bits.len() > MAX_INPUT_BITS {
            return Err(Error::Unsupported(
                "a garbled proof that commits to and reveals over 1 MB",
            ));
        }
        let batches = self.transfers.unsent() as u32;
        lane.send(&ProofInputs { bits: ProofBits::new(&bits), batches }).await?;
        self.transfers.send(lane).await
    }
}

pub struct Proving<'a> {
    state: &'a mut Prover,
    lane: &'a mut Lane,
    pass: Pass<'a>,
    inputs_read: usize,
    /// Gates since the host last ran.
    turn: usize,
}

impl Proving<'_> {
    pub async fn random(&mut self, count: usize) -> Result<Vec<Block>, Error> {
        self.input(count, None).await
    }

    /// Fresh labels, of `bits` or else of random bits.
    async fn input(&mut self, count: usize, bits: Option<&[bool]>) -> Result<Vec<Block>, Error> {
        if let Pass::Evaluate(_) | Pass::Check(_) = self.pass {
            let labels = self.state.inputs.get(self.inputs_read..self.inputs_read + count);
            self.inputs_read += count;
            return Ok(labels.expect("a statement has the same inputs in every run").to_vec());
        }
        let mut labels = self.state.transfers.take(count)?;
        if let Pass::BeforeProof = self.pass {
            self.state.transfers.send(self.lane).await?;
        }
        if let Some(bits) = bits {
            let flips = labels
                .iter_mut()
                .zip(bits)
                .map(|(label, &bit)| std::mem::replace(label, label.with_lsb(bit)).lsb() ^ bit);
            self.send_bits(&flips.collect::<Vec<_>>()).await?;
        }
        if let Pass::Clear(..) = self.pass {
            self.state.inputs.extend_from_slice(&labels);
        }
        Ok(labels)
    }

    async fn send_bits(&mut self, bits: &[bool]) -> Result<(), Error> {
        match &mut self.pass {
            Pass::BeforeProof => self.lane.send(&ProofBits::new(bits)).await?,
            Pass::Clear(_, pending) => pending.extend_from_slice(bits),
            Pass::Evaluate(_) | Pass::Check(_) => {}
        }
        Ok(())
    }
}

impl Machine for Proving<'_> {
    type Wire = Block;
    type Error = Error;

    fn one(&self) -> Block {
        Block::ONE
    }

    async fn run(&mut self, circuit: &Circuit, inputs: &[Block]) -> Result<Vec<Block>, Error> {
        let gates = circuit.and_count() * circuit.instances(inputs.len());
        self.turn += gates;
        if self.turn >= GATES_A_TURN {
            self.turn = 0;
            parallel::yield_now().await;
        }
        match &mut self.pass {
            Pass::BeforeProof => Err(super::GATES_TOO_EARLY),
            Pass::Clear(values, _) => Ok(circuit.run(*values, inputs)),
            Pass::Evaluate(evaluation) => {
                evaluation.receive(self.lane, gates).await?;
                Ok(circuit.run(*evaluation, inputs))
            }
            Pass::Check(regarbling) => Ok(circuit.run(*regarbling, inputs)),
        }
    }
}

impl Proof for Proving<'_> {
    async fn witness(&mut self, count: usize, bits: Option<&[bool]>) -> Result<Vec<Block>, Error> {
        let bits = bits.filter(|bits| bits.len() == count).expect("the prover knows its witness");
        self.input(count, Some(bits)).await
    }

    fn require(&mut self, what: &'static str, wires: &[Block], bits: &[bool]) {
        if let Pass::BeforeProof | Pass::Clear(..) = self.pass {
            self.state.requirements.check_own(what, wires, bits);
        }
        if let Pass::BeforeProof | Pass::Evaluate(_) = self.pass {
            self.state.requirements.absorb(what, wires);
        }
    }
}

impl Reveal for Proving<'_> {
    async fn reveal(&mut self, what: &'static str, wires: &[Block]) -> Result<Vec<u8>, Error> {
        let values: Vec<bool> = wires.iter().map(|label| label.lsb()).collect();
        self.send_bits(&values).await?;
        self.require(what, wires, &values);
        Ok(bits::to_bytes(&values))
    }
}
