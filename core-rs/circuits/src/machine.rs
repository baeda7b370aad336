//! What protocol code is written against, so that one function serves both parties and every
//! backend. The futures never cross threads, so they need no `Send` bound.
#![allow(async_fn_in_trait)]

use std::ops::Range;

use crate::ghash::{self, Element};
use crate::{Byte, Circuit, Wire, bits, sbox};

/// Runs circuits, and talks to the other party where it must.
pub trait Machine {
    type Wire: Wire;
    type Error;

    /// The most bytes that one call of [`Machine::sub_bytes`] is given.
    const SBOXES_AT_ONCE: usize = 1024;

    /// The constant one. The constant zero is `Wire::default()`.
    fn one(&self) -> Self::Wire;

    /// Runs one or several instances of a circuit: at most 2^20 AND gates a call.
    async fn run(
        &mut self,
        circuit: &Circuit,
        inputs: &[Self::Wire],
    ) -> Result<Vec<Self::Wire>, Self::Error>;

    /// Applies the AES S-box to each byte. A proof has a cheaper argument than the circuit.
    async fn sub_bytes(&mut self, bytes: &mut [Byte<Self::Wire>]) -> Result<(), Self::Error> {
        let outputs = self.run(sbox::circuit(), bytes.as_flattened()).await?;
        bytes.as_flattened_mut().copy_from_slice(&outputs);
        Ok(())
    }

    /// The product of each pair in GHASH's field.
    async fn multiply(
        &mut self,
        pairs: &[[Element<Self::Wire>; 2]],
    ) -> Result<Vec<Element<Self::Wire>>, Self::Error>
    where
        Self: Sized,
    {
        let mut products = Vec::with_capacity(pairs.len());
        for pair in pairs {
            products.push(ghash::multiply(self, pair).await?);
        }
        Ok(products)
    }

    fn constant(&self, bit: bool) -> Self::Wire {
        if bit { self.one() } else { Self::Wire::default() }
    }

    /// The wires of public bytes.
    fn constant_bytes(&self, bytes: &[u8]) -> Vec<Self::Wire> {
        bits::from_bytes(bytes).into_iter().map(|bit| self.constant(bit)).collect()
    }
}

/// A machine whose wires the prover knows and the verifier does not.
pub trait Proof: Machine {
    /// Commits to `count` bits of the prover's choice. The verifier passes `None`.
    async fn witness(
        &mut self,
        count: usize,
        bits: Option<&[bool]>,
    ) -> Result<Vec<Self::Wire>, Self::Error>;

    /// Fails the proof unless the wires hold these public bits. The failure comes at the end, and
    /// its message quotes `what`: a short phrase such as "the opened bytes of the response".
    fn require(&mut self, what: &'static str, wires: &[Self::Wire], bits: &[bool]);

    /// [`Proof::require`] for whole bytes.
    fn require_bytes(&mut self, what: &'static str, wires: &[Self::Wire], bytes: &[u8]) {
        self.require(what, wires, &bits::from_bytes(bytes));
    }
}

/// One direction of a connection's application data, as wires of a proof.
pub trait Plaintext<P: Proof> {
    /// Eight wires for each byte of `range`, which must lie inside the data. Reading in ascending
    /// order proves no block twice.
    async fn read(&mut self, proof: &mut P, range: Range<usize>) -> Result<Vec<P::Wire>, P::Error>;
}
