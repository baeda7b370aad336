use std::ops::BitXor;

/// What a backend holds for one bit. XOR is free, and the default value is the constant zero.
pub trait Wire: Copy + Default + BitXor<Output = Self> {}

impl<T: Copy + Default + BitXor<Output = T>> Wire for T {}

/// The gates that differ between the clear text, garbling and a proof.
pub trait Backend {
    type Wire: Wire;

    /// The constant one. XOR with it is NOT.
    fn one(&self) -> Self::Wire;

    fn and_many(&mut self, a: &[Self::Wire], b: &[Self::Wire], out: &mut [Self::Wire]);
}

/// Slots 0 and 1 start as the constants.
pub(crate) const FIRST_INPUT_SLOT: usize = 2;

/// Enough lanes to fill the hash's batches, and few enough to stay in the cache.
const LANES_AT_ONCE: usize = 32;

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

/// A finished component. Given several instances' inputs one after another, it runs them as lanes
/// and returns their outputs in the same order.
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

    /// How many instances so many input wires feed.
    pub fn lanes(&self, inputs: usize) -> usize {
        let lanes = inputs.checked_div(self.inputs).unwrap_or(1);
        assert_eq!(lanes * self.inputs, inputs, "inputs do not fill whole instances");
        lanes
    }

    /// Runs the circuit on plain bits.
    pub fn evaluate(&self, inputs: &[bool]) -> Vec<bool> {
        self.run(&mut crate::clear::Bitwise(true), inputs)
    }

    pub fn run<B: Backend>(&self, backend: &mut B, inputs: &[B::Wire]) -> Vec<B::Wire> {
        let lanes = self.lanes(inputs.len());
        let mut outputs = Vec::with_capacity(lanes * self.outputs.len());
        if lanes == 1 {
            self.run_lanes(backend, inputs, 1, &mut outputs);
        } else {
            for group in inputs.chunks(LANES_AT_ONCE * self.inputs) {
                self.run_lanes(backend, group, group.len() / self.inputs, &mut outputs);
            }
        }
        outputs
    }

    // Inlined so that the one-lane call, the common one, loses its inner loops.
    #[inline(always)]
    fn run_lanes<B: Backend>(
        &self,
        backend: &mut B,
        inputs: &[B::Wire],
        lanes: usize,
        outputs: &mut Vec<B::Wire>,
    ) {
        let at = |slot: u32, lane: usize| slot as usize * lanes + lane;
        let mut wires = vec![B::Wire::default(); self.slots * lanes];
        for lane in 0..lanes {
            wires[at(1, lane)] = backend.one();
            for i in 0..self.inputs {
                wires[(FIRST_INPUT_SLOT + i) * lanes + lane] = inputs[lane * self.inputs + i];
            }
        }

        let widest = self.levels.iter().map(|level| level.ands).max().unwrap_or(0) * lanes;
        let [mut a, mut b, mut products] = [(); 3].map(|()| vec![B::Wire::default(); widest]);
        let mut rest = self.gates.as_slice();
        for level in &self.levels {
            let (xors, ands);
            (xors, rest) = rest.split_at(level.xors);
            (ands, rest) = rest.split_at(level.ands);
            for gate in xors {
                for lane in 0..lanes {
                    wires[at(gate.out, lane)] = wires[at(gate.a, lane)] ^ wires[at(gate.b, lane)];
                }
            }
            if ands.is_empty() {
                continue;
            }
            for (i, gate) in ands.iter().enumerate() {
                for lane in 0..lanes {
                    a[i * lanes + lane] = wires[at(gate.a, lane)];
                    b[i * lanes + lane] = wires[at(gate.b, lane)];
                }
            }
            let width = ands.len() * lanes;
            backend.and_many(&a[..width], &b[..width], &mut products[..width]);
            for (i, gate) in ands.iter().enumerate() {
                for lane in 0..lanes {
                    wires[at(gate.out, lane)] = products[i * lanes + lane];
                }
            }
        }

        for lane in 0..lanes {
            outputs.extend(self.outputs.iter().map(|&slot| wires[at(slot, lane)]));
        }
    }
}
