use std::ops::Not;

use crate::Circuit;
use crate::schedule::{self, Node};

/// A constant or a wire of the circuit being built. `!bit` is free.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bit(u32);

impl Bit {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1);

    pub const fn constant(value: bool) -> Self {
        Self(value as u32)
    }

    /// The constant bits of a byte string.
    pub fn bytes(bytes: &[u8]) -> Vec<Self> {
        crate::bits::from_bytes(bytes).into_iter().map(Self::constant).collect()
    }

    /// The low `width` bits of a constant, least significant first.
    pub fn number(value: u128, width: usize) -> Vec<Self> {
        (0..width).map(|i| Self::constant(i < 128 && value >> i & 1 == 1)).collect()
    }

    pub(crate) fn is_constant(self) -> bool {
        self.node() == 0
    }

    fn node(self) -> u32 {
        self.0 >> 1
    }

    fn negated(self) -> bool {
        self.0 & 1 == 1
    }
}

impl Not for Bit {
    type Output = Self;
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

const ONE_NODE: u32 = 1;

/// Builds a [`Circuit`]. It folds constants and drops gates that no output needs. Only AND gates
/// cost anything; each gadget states its count for operands of `n` bits.
pub struct Builder {
    nodes: Vec<Node>,
}

impl Default for Builder {
    fn default() -> Self {
        Self::new()
    }
}

impl Builder {
    pub fn new() -> Self {
        Self { nodes: vec![Node::Zero, Node::One] }
    }

    /// The circuit's next input.
    pub fn input(&mut self) -> Bit {
        self.push(Node::Input)
    }

    pub fn inputs(&mut self, count: usize) -> Vec<Bit> {
        (0..count).map(|_| self.input()).collect()
    }

    /// Builds the circuit that has these outputs.
    pub fn finish(mut self, outputs: &[Bit]) -> Circuit {
        let outputs: Vec<u32> = outputs.iter().map(|&bit| self.plain_node(bit)).collect();
        schedule::by_and_depth(&self.nodes, &outputs)
    }

    pub fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        if a.node() == 0 || b.node() == 0 || a.node() == b.node() {
            return Bit(a.0 ^ b.0);
        }
        let sum = self.push(Node::Xor(a.node(), b.node()));
        if a.negated() == b.negated() { sum } else { !sum }
    }

    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        if a == Bit::ZERO || b == Bit::ZERO || a == !b {
            Bit::ZERO
        } else if a == Bit::ONE || a == b {
            b
        } else if b == Bit::ONE {
            a
        } else {
            let gate = Node::And(self.plain_node(a), self.plain_node(b));
            self.push(gate)
        }
    }

    pub fn or(&mut self, a: Bit, b: Bit) -> Bit {
        !self.and(!a, !b)
    }

    /// `if_set` if `condition` is set, and `otherwise` if not: one AND.
    pub fn select(&mut self, condition: Bit, if_set: Bit, otherwise: Bit) -> Bit {
        let difference = self.xor(if_set, otherwise);
        let change = self.and(condition, difference);
        self.xor(otherwise, change)
    }

    /// Whether at least two of the three are set: one AND.
    pub fn majority(&mut self, a: Bit, b: Bit, c: Bit) -> Bit {
        // With a constant as the pivot, a second constant folds the gate away.
        let (a, b, c) = match (a.node(), b.node()) {
            (0, _) => (b, c, a),
            (_, 0) => (a, c, b),
            _ => (a, b, c),
        };
        let (left, right) = (self.xor(a, c), self.xor(b, c));
        let both = self.and(left, right);
        self.xor(both, c)
    }

    /// Whether every bit is set, which is true of no bits: `n - 1` ANDs.
    pub fn all(&mut self, bits: &[Bit]) -> Bit {
        match bits {
            [] => Bit::ONE,
            [bit] => *bit,
            _ => {
                let (left, right) = bits.split_at(bits.len() / 2);
                let (left, right) = (self.all(left), self.all(right));
                self.and(left, right)
            }
        }
    }

    /// Whether some bit is set: `n - 1` ANDs.
    pub fn any(&mut self, bits: &[Bit]) -> Bit {
        let negated: Vec<Bit> = bits.iter().map(|&bit| !bit).collect();
        !self.all(&negated)
    }

    pub fn xor_words(&mut self, a: &[Bit], b: &[Bit]) -> Vec<Bit> {
        pairs(a, b).map(|(a, b)| self.xor(a, b)).collect()
    }

    /// [`Self::select`] on each bit: `n` ANDs.
    pub fn select_words(&mut self, condition: Bit, if_set: &[Bit], otherwise: &[Bit]) -> Vec<Bit> {
        pairs(if_set, otherwise).map(|(a, b)| self.select(condition, a, b)).collect()
    }

    /// Whether `a == b`: `n - 1` ANDs.
    pub fn equal(&mut self, a: &[Bit], b: &[Bit]) -> Bit {
        let differences = self.xor_words(a, b);
        !self.any(&differences)
    }

    /// The sum and the carry out: `n` ANDs, one fewer if the carry is unused.
    pub fn add_with_carry(&mut self, a: &[Bit], b: &[Bit], mut carry: Bit) -> (Vec<Bit>, Bit) {
        let mut sum = Vec::with_capacity(a.len());
        for (a, b) in pairs(a, b) {
            let half = self.xor(a, b);
            sum.push(self.xor(half, carry));
            carry = self.majority(a, b, carry);
        }
        (sum, carry)
    }

    /// The sum modulo `2^n`: `n - 1` ANDs.
    pub fn add(&mut self, a: &[Bit], b: &[Bit]) -> Vec<Bit> {
        self.add_with_carry(a, b, Bit::ZERO).0
    }

    /// `a - b` modulo `2^n`, and whether `a < b` as unsigned numbers: `n` ANDs.
    pub fn subtract(&mut self, a: &[Bit], b: &[Bit]) -> (Vec<Bit>, Bit) {
        let negated: Vec<Bit> = b.iter().map(|&bit| !bit).collect();
        let (difference, carry) = self.add_with_carry(a, &negated, Bit::ONE);
        (difference, !carry)
    }

    /// Whether `a < b` as unsigned numbers: `n` ANDs.
    pub fn less_than(&mut self, a: &[Bit], b: &[Bit]) -> Bit {
        self.subtract(a, b).1
    }

    fn push(&mut self, node: Node) -> Bit {
        self.nodes.push(node);
        Bit((self.nodes.len() as u32 - 1) << 1)
    }

    fn plain_node(&mut self, bit: Bit) -> u32 {
        match (bit.node(), bit.negated()) {
            (node, false) => node,
            (0, true) => ONE_NODE,
            (node, true) => self.push(Node::Xor(node, ONE_NODE)).node(),
        }
    }
}

fn pairs<'a>(a: &'a [Bit], b: &'a [Bit]) -> impl Iterator<Item = (Bit, Bit)> + 'a {
    assert_eq!(a.len(), b.len(), "operands differ in width");
    a.iter().copied().zip(b.iter().copied())
}
