use curve25519_dalek::RistrettoPoint;
use jurat_channel::{Error, Lane};
use jurat_circuits::{Byte, Circuit, Machine, Proof};
use jurat_primitives::{Block, Prg};

use super::{Generators, Reveal, System, quicksilver};

/// The token that a proof passed its last check. Only [`Verifier::verify`] makes one.
#[derive(Debug)]
pub struct Accepted(());

/// The verifier's state, from the prover's first commitment to the end of its one proof.
pub struct Verifier {
    state: State,
    /// A proof may give delta away, and with it the prover could forge the next.
    spent: bool,
}

enum State {
    QuickSilver(Box<quicksilver::Verifier>),
    #[cfg(not(target_arch = "wasm32"))]
    Garbled(Box<super::garbled::Verifier>),
}

impl Verifier {
    /// The other side of [`Prover::setup`](super::Prover::setup).
    pub async fn setup(
        system: System,
        lane: &mut Lane,
        session: &[u8; 32],
        prg: &mut Prg,
        correlations: usize,
    ) -> Result<Self, Error> {
        let state = match system {
            System::QuickSilver => State::QuickSilver(
                quicksilver::Verifier::setup(lane, session, prg, correlations).await?.into(),
            ),
            #[cfg(not(target_arch = "wasm32"))]
            System::Garbled => {
                State::Garbled(super::garbled::Verifier::setup(lane, session, prg).await?.into())
            }
            #[cfg(target_arch = "wasm32")]
            System::Garbled => return Err(Error::Unsupported("garbled proofs in a browser")),
        };
        Ok(Self { state, spent: false })
    }

    /// Returns a handle for receiving commitments ahead of the proof. Gates belong in the
    /// statement.
    pub fn on<'a>(&'a mut self, lane: &'a mut Lane) -> Verifying<'a> {
        each!(State, &mut self.state, verifier => verifier.on(lane))
    }

    /// Checks a statement, and returns a Pedersen commitment for each limb that it returns.
    ///
    /// `nonce` is fresh. The prover must not have seen it until every public value that the
    /// verifier brings to the statement was fixed.
    pub async fn verify<E: From<Error>>(
        &mut self,
        lane: &mut Lane,
        nonce: [u8; 32],
        generators: Generators,
        prg: &mut Prg,
        statement: impl AsyncFnOnce(&mut Verifying<'_>) -> Result<Vec<Vec<Block>>, E>,
    ) -> Result<(Accepted, Vec<RistrettoPoint>), E> {
        if std::mem::replace(&mut self.spent, true) {
            return Err(Error::Unsupported("a second proof in one session").into());
        }
        let points = each!(State, &mut self.state, verifier => {
            verifier.verify(lane, nonce, generators, prg, statement).await?
        });
        Ok((Accepted(()), points))
    }
}

/// The verifier as a [`Proof`].
pub struct Verifying<'a>(pub(super) Running<'a>);

pub(super) enum Running<'a> {
    QuickSilver(quicksilver::Verifying<'a>),
    #[cfg(not(target_arch = "wasm32"))]
    Garbled(super::garbled::Verifying<'a>),
}

impl Verifying<'_> {
    /// The counterpart of [`Proving::flush`](super::Proving::flush): no bit may be left over.
    pub fn flush(&mut self) -> Result<(), Error> {
        match &mut self.0 {
            Running::QuickSilver(zk) => zk.flush(),
            #[cfg(not(target_arch = "wasm32"))]
            Running::Garbled(_) => Ok(()),
        }
    }

    /// The counterpart of [`Proving::expect`](super::Proving::expect).
    pub fn expect(&mut self, correlations: usize) {
        match &mut self.0 {
            Running::QuickSilver(zk) => zk.expect(correlations),
            #[cfg(not(target_arch = "wasm32"))]
            Running::Garbled(_) => {}
        }
    }

    /// The keys of fresh authenticated random bits.
    pub async fn random(&mut self, count: usize) -> Result<Vec<Block>, Error> {
        each!(Running, &mut self.0, zk => zk.random(count).await)
    }
}

impl Machine for Verifying<'_> {
    type Wire = Block;
    type Error = Error;

    fn one(&self) -> Block {
        each!(Running, &self.0, zk => zk.one())
    }

    async fn run(&mut self, circuit: &Circuit, inputs: &[Block]) -> Result<Vec<Block>, Error> {
        each!(Running, &mut self.0, zk => zk.run(circuit, inputs).await)
    }

    async fn sub_bytes(&mut self, bytes: &mut [Byte<Block>]) -> Result<(), Error> {
        each!(Running, &mut self.0, zk => zk.sub_bytes(bytes).await)
    }
}

impl Proof for Verifying<'_> {
    async fn witness(&mut self, count: usize, bits: Option<&[bool]>) -> Result<Vec<Block>, Error> {
        each!(Running, &mut self.0, zk => zk.witness(count, bits).await)
    }

    fn require(&mut self, what: &'static str, wires: &[Block], bits: &[bool]) {
        each!(Running, &mut self.0, zk => zk.require(what, wires, bits));
    }
}

impl Reveal for Verifying<'_> {
    async fn reveal(&mut self, what: &'static str, wires: &[Block]) -> Result<Vec<u8>, Error> {
        each!(Running, &mut self.0, zk => zk.reveal(what, wires).await)
    }
}
