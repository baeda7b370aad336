use std::ops::{BitAnd, BitXor};

/// What a backend holds for one bit. XOR is free, and the default value is the constant zero.
pub trait Wire: Copy + Default + BitXor<Output = Self> {}

impl<T: Copy + Default + BitXor<Output = T>> Wire for T {}

/// Eight wires, the least significant first.
pub type Byte<W> = [W; 8];

/// The gates that differ between the clear text, garbling and a proof.
pub trait Backend {
    type Wire: Wire;

    /// The constant one. XOR with it is NOT.
    fn one(&self) -> Self::Wire;

    /// Computes `out[i] = a[i] & b[i]` for independent gates.
    fn and_many(&mut self, a: &[Self::Wire], b: &[Self::Wire], out: &mut [Self::Wire]);
}

/// Plain bits, or a word of them side by side. It holds the word of all ones.
pub(crate) struct Bitwise<W>(pub W);

impl<W: Wire + BitAnd<Output = W>> Backend for Bitwise<W> {
    type Wire = W;

    fn one(&self) -> W {
        self.0
    }

    fn and_many(&mut self, a: &[W], b: &[W], out: &mut [W]) {
        for ((out, &a), &b) in out.iter_mut().zip(a).zip(b) {
            *out = a & b;
        }
    }
}

/// Slots 0 and 1 start as the constants.
pub(crate) const FIRST_INPUT_SLOT: usize = 2;

/// Enough instances to fill the hash's batches, and few enough to stay in the cache.
const INSTANCES_AT_ONCE: usize = 32;

#[derive(Clone, Copy)]
pub(crate) struct Gate {
    pub a: u32,
    pub b: u32,
    pub out: u32,
}

/// How many of the next gates are XORs, and how many after them are independent ANDs.
pub(crate) struct Level {
    pub xors: usize,
    pub ands: usize,
}

/// A finished component. Given several instances' inputs one after another, it runs them side
/// by side and returns their outputs in the same order.
pub struct Circuit {
    pub(crate) inputs: usize,
    pub(crate) slots: usize,
    pub(crate) and_count: usize,
    pub(crate) outputs: Vec<u32>,
    pub(crate) gates: Vec<Gate>,
    pub(crate) levels: Vec<Level>,
}

impl Circuit {
    pub fn input_count(&self) -> usize {
        self.inputs
    }

    pub fn output_count(&self) -> usize {
        self.outputs.len()
    }

    /// AND gates in one instance.
    pub fn and_count(&self) -> usize {
        self.and_count
    }

    /// How many instances of the circuit this many input wires feed.
    pub fn instances(&self, inputs: usize) -> usize {
        let instances = inputs.checked_div(self.inputs).unwrap_or(1);
        assert_eq!(instances * self.inputs, inputs, "inputs do not fill whole instances");
        instances
    }

    /// Runs the circuit on plain bits.
    pub fn evaluate(&self, inputs: &[bool]) -> Vec<bool> {
        self.run(&mut Bitwise(true), inputs)
    }

    /// Runs the circuit on a backend's wires.
    pub fn run<B: Backend>(&self, backend: &mut B, inputs: &[B::Wire]) -> Vec<B::Wire> {
        let instances = self.instances(inputs.len());
        let mut outputs = Vec::with_capacity(instances * self.outputs.len());
        if instances == 1 {
            self.run_instances(backend, inputs, 1, &mut outputs);
        } else {
            for group in inputs.chunks(INSTANCES_AT_ONCE * self.inputs) {
                self.run_instances(backend, group, group.len() / self.inputs, &mut outputs);
            }
        }
        outputs
    }

    // Inlined so that the one-instance call, the common one, loses its inner loops.
    #[inline(always)]
    fn run_instances<B: Backend>(
        &self,
        backend: &mut B,
        inputs: &[B::Wire],
        copies: usize,
        outputs: &mut Vec<B::Wire>,
    ) {
        let at = |slot: u32, copy: usize| slot as usize * copies + copy;
        let mut wires = vec![B::Wire::default(); self.slots * copies];
        for copy in 0..copies {
            wires[at(1, copy)] = backend.one();
            for i in 0..self.inputs {
                wires[(FIRST_INPUT_SLOT + i) * copies + copy] = inputs[copy * self.inputs + i];
            }
        }

        let widest = self.levels.iter().map(|level| level.ands).max().unwrap_or(0) * copies;
        let [mut a, mut b, mut products] = [(); 3].map(|()| vec![B::Wire::default(); widest]);
        let mut rest = self.gates.as_slice();
        for level in &self.levels {
            let (xors, ands);
            (xors, rest) = rest.split_at(level.xors);
            (ands, rest) = rest.split_at(level.ands);
            for gate in xors {
                for copy in 0..copies {
                    wires[at(gate.out, copy)] = wires[at(gate.a, copy)] ^ wires[at(gate.b, copy)];
                }
            }
            if ands.is_empty() {
                continue;
            }
            for (i, gate) in ands.iter().enumerate() {
                for copy in 0..copies {
                    a[i * copies + copy] = wires[at(gate.a, copy)];
                    b[i * copies + copy] = wires[at(gate.b, copy)];
                }
            }
            let width = ands.len() * copies;
            backend.and_many(&a[..width], &b[..width], &mut products[..width]);
            for (i, gate) in ands.iter().enumerate() {
                for copy in 0..copies {
                    wires[at(gate.out, copy)] = products[i * copies + copy];
                }
            }
        }

        for copy in 0..copies {
            outputs.extend(self.outputs.iter().map(|&slot| wires[at(slot, copy)]));
        }
    }
}
