use jurat_channel::{Error, Lane};
use jurat_circuits::{Byte, Circuit, Machine, Proof};
use jurat_primitives::{Block, Prg};

use super::{Generators, Limb, Reveal, System, quicksilver};

/// The prover's state, from its first commitment to the end of its one proof.
pub struct Prover(State);

enum State {
    QuickSilver(Box<quicksilver::Prover>),
    #[cfg(not(target_arch = "wasm32"))]
    Garbled(Box<super::garbled::Prover>),
}

impl Prover {
    /// Makes the first correlated OTs. `correlations` is QuickSilver's estimate, alike in both
    /// roles.
    pub async fn setup(
        system: System,
        lane: &mut Lane,
        session: &[u8; 32],
        prg: &mut Prg,
        correlations: usize,
    ) -> Result<Self, Error> {
        Ok(Self(match system {
            System::QuickSilver => State::QuickSilver(
                quicksilver::Prover::setup(lane, session, prg, correlations).await?.into(),
            ),
            #[cfg(not(target_arch = "wasm32"))]
            System::Garbled => {
                State::Garbled(super::garbled::Prover::setup(lane, session, prg).await?.into())
            }
            #[cfg(target_arch = "wasm32")]
            System::Garbled => return Err(Error::Unsupported("garbled proofs in a browser")),
        }))
    }

    /// Returns a handle for committing to bits ahead of the proof. Gates belong in the statement.
    pub fn on<'a>(&'a mut self, lane: &'a mut Lane) -> Proving<'a> {
        each!(State, &mut self.0, prover => prover.on(lane))
    }

    /// Proves a statement, and makes a Pedersen commitment to each limb that it returns: an integer
    /// of at most 252 bits, the least significant first.
    ///
    /// The statement sends nothing of its own. It may be run several times, and must do the same
    /// each time. If it does not hold, the proof stops early with [`Error::Unsatisfied`].
    pub async fn prove<E: From<Error>>(
        &mut self,
        lane: &mut Lane,
        nonce: [u8; 32],
        generators: Generators,
        prg: &mut Prg,
        statement: impl AsyncFnMut(&mut Proving<'_>) -> Result<Vec<Vec<Block>>, E>,
    ) -> Result<Vec<Limb>, E> {
        each!(State, &mut self.0, prover => prover.prove(lane, nonce, generators, prg, statement).await)
    }

    /// Makes this a prover that finishes the proof of a false statement.
    #[cfg(any(test, feature = "tampering"))]
    pub fn go_on_regardless(&mut self) {
        each!(State, &mut self.0, prover => prover.requirements.regardless = true);
    }
}

/// The prover as a [`Proof`].
pub struct Proving<'a>(pub(super) Running<'a>);

pub(super) enum Running<'a> {
    QuickSilver(quicksilver::Proving<'a>),
    #[cfg(not(target_arch = "wasm32"))]
    Garbled(super::garbled::Proving<'a>),
}

impl Proving<'_> {
    /// Sends what is pending. Do so before any other message.
    pub async fn flush(&mut self) -> Result<(), Error> {
        match &mut self.0 {
            Running::QuickSilver(zk) => zk.flush().await,
            #[cfg(not(target_arch = "wasm32"))]
            Running::Garbled(_) => Ok(()),
        }
    }

    /// Announces about how many more correlated OTs will be used. Both roles must say the same.
    pub fn expect(&mut self, correlations: usize) {
        match &mut self.0 {
            Running::QuickSilver(zk) => zk.expect(correlations),
            #[cfg(not(target_arch = "wasm32"))]
            Running::Garbled(_) => {}
        }
    }

    /// Fresh authenticated random bits.
    pub async fn random(&mut self, count: usize) -> Result<Vec<Block>, Error> {
        each!(Running, &mut self.0, zk => zk.random(count).await)
    }
}

impl Machine for Proving<'_> {
    type Wire = Block;
    type Error = Error;

    fn one(&self) -> Block {
        Block::ONE
    }

    async fn run(&mut self, circuit: &Circuit, inputs: &[Block]) -> Result<Vec<Block>, Error> {
        each!(Running, &mut self.0, zk => zk.run(circuit, inputs).await)
    }

    async fn sub_bytes(&mut self, bytes: &mut [Byte<Block>]) -> Result<(), Error> {
        each!(Running, &mut self.0, zk => zk.sub_bytes(bytes).await)
    }
}

impl Proof for Proving<'_> {
    async fn witness(&mut self, count: usize, bits: Option<&[bool]>) -> Result<Vec<Block>, Error> {
        each!(Running, &mut self.0, zk => zk.witness(count, bits).await)
    }

    fn require(&mut self, what: &'static str, wires: &[Block], bits: &[bool]) {
        each!(Running, &mut self.0, zk => zk.require(what, wires, bits));
    }
}

impl Reveal for Proving<'_> {
    async fn reveal(&mut self, what: &'static str, wires: &[Block]) -> Result<Vec<u8>, Error> {
        each!(Running, &mut self.0, zk => zk.reveal(what, wires).await)
    }
}
