//! The plaintext backend: the reference that the others are tested against, and a gate counter.

use std::convert::Infallible;
use std::ops::Range;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use crate::{Circuit, Machine, Plaintext, Proof, bits};

/// Runs a statement on plain bits.
#[derive(Debug, Default)]
pub struct Clear {
    /// AND gates run so far.
    pub and_count: usize,
    /// The first requirement that did not hold.
    pub violated: Option<&'static str>,
}

impl Clear {
    /// The result of work that runs in this backend alone, and so never waits.
    pub fn finish<T>(work: impl Future<Output = Result<T, Infallible>>) -> T {
        match pin!(work).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(Ok(result)) => result,
            Poll::Pending => unreachable!("plain bits need no message"),
        }
    }
}

impl Machine for Clear {
    type Wire = bool;
    type Error = Infallible;

    fn one(&self) -> bool {
        true
    }

    async fn run(&mut self, circuit: &Circuit, inputs: &[bool]) -> Result<Vec<bool>, Infallible> {
        self.and_count += circuit.and_count() * circuit.instances(inputs.len());
        Ok(circuit.evaluate(inputs))
    }
}

impl Proof for Clear {
    async fn witness(
        &mut self,
        count: usize,
        bits: Option<&[bool]>,
    ) -> Result<Vec<bool>, Infallible> {
        let mut bits = bits.unwrap_or_default().to_vec();
        bits.resize(count, false);
        Ok(bits)
    }

    fn require(&mut self, what: &'static str, wires: &[bool], bits: &[bool]) {
        if wires != bits {
            self.violated.get_or_insert(what);
        }
    }
}

/// Application data in the clear.
pub struct ClearText<'a>(pub &'a [u8]);

impl Plaintext<Clear> for ClearText<'_> {
    async fn read(&mut self, _: &mut Clear, range: Range<usize>) -> Result<Vec<bool>, Infallible> {
        Ok(bits::from_bytes(&self.0[range]))
    }
}
