//! What both parties know of a batch before it starts.

use jurat_channel::Error;
use jurat_circuits::{Bit, Builder, Circuit};

use crate::{Digest, Domain, Function, MAX_BITS, MAX_EXECUTIONS, Parameters, encoding, gates};

const TRAPDOOR_BITS: usize = 128;

/// The sizes of one kind of circuit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct CircuitSizes {
    pub garbler_bits: usize,
    pub evaluator_bits: usize,
    pub outputs: usize,
    pub table_bytes: usize,
}

impl CircuitSizes {
    pub fn of(Function { circuit, garbler_bits }: Function<'_>) -> Self {
        let evaluator_bits =
            circuit.input_count().checked_sub(garbler_bits).expect("the garbler's bits are inputs");
        let outputs = circuit.output_count();
        assert!(garbler_bits.max(evaluator_bits).max(outputs) <= MAX_BITS, "too wide a function");
        Self { garbler_bits, evaluator_bits, outputs, table_bytes: gates::table_bytes(circuit) }
    }

    /// Wires whose labels the garbler sends in an execution: those of its own input, and then
    /// those of the evaluator's masked input.
    pub fn released(&self) -> usize {
        self.garbler_bits + self.evaluator_bits
    }

    /// Wires whose labels the evaluator gets by oblivious transfer: its encoded mask.
    pub fn transferred(&self) -> usize {
        encoding::encoded_len(self.evaluator_bits)
    }

    pub fn garbler_bytes(&self) -> usize {
        self.garbler_bits.div_ceil(8)
    }
}

/// A batch's sizes and oracle. Circuits share one numbering: the function's, then those for
/// recovery.
pub struct BatchSpec {
    pub oracle: Domain,
    pub parameters: Parameters,
    pub main: CircuitSizes,
    pub recovery: CircuitSizes,
    pub recovery_circuit: Circuit,
    /// What a dishonest garbler garbles in place of some circuits.
    #[cfg(test)]
    pub substitutes: std::collections::BTreeMap<usize, Circuit>,
}

impl BatchSpec {
    pub fn new(
        session: &[u8; 32],
        function: Function<'_>,
        executions: usize,
    ) -> Result<Self, Error> {
        if !(1..=MAX_EXECUTIONS).contains(&executions) {
            return Err(Error::Malformed("the number of executions"));
        }
        let garbler_bits = function.garbler_bits;
        let recovery_circuit = recovery_circuit(garbler_bits);
        Ok(Self {
            oracle: Domain::from_key(blake3::derive_key("jurat 1 batch", session)),
            parameters: Parameters::search(executions),
            main: CircuitSizes::of(function),
            recovery: CircuitSizes::of(Function { circuit: &recovery_circuit, garbler_bits }),
            recovery_circuit,
            #[cfg(test)]
            substitutes: Default::default(),
        })
    }

    pub fn circuit_count(&self) -> usize {
        self.parameters.main.total + self.parameters.recovery.total
    }

    pub fn is_main(&self, index: usize) -> bool {
        index < self.parameters.main.total
    }

    pub fn shape(&self, index: usize) -> &CircuitSizes {
        if self.is_main(index) { &self.main } else { &self.recovery }
    }

    pub fn circuit<'a>(&'a self, index: usize, function: Function<'a>) -> &'a Circuit {
        #[cfg(test)]
        if let Some(substitute) = self.substitutes.get(&index) {
            return substitute;
        }
        if self.is_main(index) { function.circuit } else { &self.recovery_circuit }
    }

    /// The oracle for one purpose in one circuit or bucket.
    pub fn oracle(&self, purpose: &str, index: usize) -> Domain {
        self.oracle.child(purpose).nth(index as u64)
    }

    /// Hashes the session and the sizes, so that parties with different batches notice at once.
    pub fn digest(&self) -> Digest {
        let CircuitSizes { garbler_bits, evaluator_bits, outputs, table_bytes } = self.main;
        let sizes =
            [self.parameters.executions, garbler_bits, evaluator_bits, outputs, table_bytes];
        let sizes = sizes.map(|size| (size as u64).to_le_bytes());
        self.oracle.child("terms").digest(0, &[sizes.as_flattened()])
    }

    /// The evaluator's commitment to one of its random seeds.
    pub fn commit(&self, purpose: &str, seed: &[u8; 32]) -> Digest {
        self.oracle.child("commitment").child(purpose).digest(0, &[seed])
    }
}

/// The circuit that outputs the garbler's input if the evaluator's is zero, and otherwise zeros.
/// The evaluator's input is its guess plus `D`, which is public by the time that labels are
/// released.
pub fn recovery_circuit(garbler_bits: usize) -> Circuit {
    let mut builder = Builder::new();
    let (secret, error) = (builder.inputs(garbler_bits), builder.inputs(TRAPDOOR_BITS));
    let guessed = !builder.any(&error);
    let outputs: Vec<Bit> = secret.iter().map(|&bit| builder.and(bit, guessed)).collect();
    builder.finish(&outputs)
}
