//! The language in which one step of an automaton is written.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::{Bit, Builder};

/// A kind of component, and which one of that kind. It keeps the names of registers apart.
pub type Part = (&'static str, usize);

/// A register of one bit: its part, its name there, and its place in a word.
pub(super) type Key = (Part, &'static str, usize);

/// A bit of the step. `&` and `|` cost one AND gate, `^` and `!` nothing. No gate is built twice, so
/// an expression can be repeated freely.
#[derive(Clone, Copy)]
pub struct Signal<'a> {
    step: &'a Step,
    pub(super) bit: Bit,
}

pub(super) struct Register {
    pub key: Key,
    pub now: Bit,
    pub next: Bit,
}

/// The circuit under construction, with the automaton's registers.
pub struct Step {
    pub(super) builder: RefCell<Builder>,
    gates: RefCell<HashMap<(bool, Bit, Bit), Bit>>,
    pub(super) registers: RefCell<Vec<Register>>,
    places: RefCell<HashMap<Key, usize>>,
    pub(super) faults: RefCell<Vec<(&'static str, Bit)>>,
    part: Cell<Part>,
    enabled: Cell<Bit>,
    /// Whether registers start at zero, and not as inputs.
    starts_at_zero: bool,
}

impl Step {
    pub(super) fn new(builder: Builder, starts_at_zero: bool) -> Self {
        Self {
            builder: builder.into(),
            starts_at_zero,
            gates: RefCell::default(),
            registers: RefCell::default(),
            places: RefCell::default(),
            faults: RefCell::default(),
            part: Cell::new(("", 0)),
            enabled: Cell::new(Bit::ONE),
        }
    }

    pub(super) fn signal(&self, bit: Bit) -> Signal<'_> {
        Signal { step: self, bit }
    }

    /// Moves on to the next byte.
    pub(super) fn advance(&self) {
        self.registers.borrow_mut().iter_mut().for_each(|register| register.now = register.next);
    }

    /// A public bit.
    pub fn constant(&self, value: bool) -> Signal<'_> {
        self.signal(Bit::constant(value))
    }

    /// Runs `logic` with the registers of `part`.
    pub fn part<T>(&self, part: Part, logic: impl FnOnce() -> T) -> T {
        let outer = self.part.replace(part);
        let result = logic();
        self.part.set(outer);
        result
    }

    /// Runs `logic` so that, unless `enabled` is set, its registers keep their values and its faults
    /// do not count. That costs one AND for each of them. What `logic` returns is not masked.
    pub fn when<T>(&self, enabled: Signal, logic: impl FnOnce() -> T) -> T {
        let outer = self.enabled.get();
        self.enabled.set((self.signal(outer) & enabled).bit);
        let result = logic();
        self.enabled.set(outer);
        result
    }

    /// Fails the proof if `fault` is set. `what` is quoted in the refusal.
    pub fn forbid(&self, what: &'static str, fault: Signal) {
        let fault = (fault & self.signal(self.enabled.get())).bit;
        if fault != Bit::ZERO {
            self.faults.borrow_mut().push((what, fault));
        }
    }

    fn place(&self, name: &'static str, index: usize) -> usize {
        let key = (self.part.get(), name, index);
        *self.places.borrow_mut().entry(key).or_insert_with(|| {
            let now =
                if self.starts_at_zero { Bit::ZERO } else { self.builder.borrow_mut().input() };
            let mut registers = self.registers.borrow_mut();
            registers.push(Register { key, now, next: now });
            registers.len() - 1
        })
    }

    /// What bit `index` of a register held before this byte.
    pub fn get_at(&self, name: &'static str, index: usize) -> Signal<'_> {
        let place = self.place(name, index);
        self.signal(self.registers.borrow()[place].now)
    }

    /// Sets bit `index` of a register for the next byte.
    pub fn set_at(&self, name: &'static str, index: usize, next: Signal) {
        let next = self.signal(self.enabled.get()).select(next, self.get_at(name, index));
        let place = self.place(name, index);
        self.registers.borrow_mut()[place].next = next.bit;
    }

    /// What a register of one bit held before this byte.
    pub fn get(&self, name: &'static str) -> Signal<'_> {
        self.get_at(name, 0)
    }

    /// Sets a register of one bit for the next byte.
    pub fn set(&self, name: &'static str, next: Signal) {
        self.set_at(name, 0, next);
    }

    /// What a register of `len` bits held before this byte, least significant first.
    pub fn get_word(&self, name: &'static str, len: usize) -> Vec<Signal<'_>> {
        (0..len).map(|index| self.get_at(name, index)).collect()
    }

    /// Sets a register of several bits for the next byte.
    pub fn set_word<'a>(&self, name: &'static str, next: impl IntoIterator<Item = Signal<'a>>) {
        next.into_iter().enumerate().for_each(|(index, bit)| self.set_at(name, index, bit));
    }

    /// What `signal` was at the previous byte. Free.
    pub fn previous(&self, name: &'static str, signal: Signal) -> Signal<'_> {
        self.set(name, signal);
        self.get(name)
    }

    /// A flag that `set` raises and `clear` lowers, as it is after this byte. `set` must be 0 while
    /// the flag stays up. One AND.
    pub fn flag<'a>(
        &'a self,
        name: &'static str,
        set: Signal<'a>,
        clear: Signal<'a>,
    ) -> Signal<'a> {
        let next = (self.get(name) & !clear) ^ set;
        self.set(name, next);
        next
    }

    /// Whether `set` has been 1 since `clear` last was, this byte included. Two ANDs.
    pub fn seen<'a>(
        &'a self,
        name: &'static str,
        set: Signal<'a>,
        clear: Signal<'a>,
    ) -> Signal<'a> {
        let next = (self.get(name) & !clear) | set;
        self.set(name, next);
        next
    }

    /// Follows a sequence of tests over consecutive bytes, the first of which must come with `start`.
    /// Entry `i` says that the `i` bytes before this one passed the first `i` tests. One AND a test.
    pub fn chain<'a>(
        &'a self,
        name: &'static str,
        start: Signal<'a>,
        tests: impl IntoIterator<Item = Signal<'a>>,
    ) -> Vec<Signal<'a>> {
        let mut reached = vec![start];
        for (index, test) in tests.into_iter().enumerate() {
            self.set_at(name, index, reached[index] & test);
            reached.push(self.get_at(name, index));
        }
        reached
    }

    /// Whether all are set.
    pub fn all<'a>(&'a self, signals: impl IntoIterator<Item = Signal<'a>>) -> Signal<'a> {
        signals.into_iter().fold(self.constant(true), BitAnd::bitand)
    }

    /// Whether any is set.
    pub fn any<'a>(&'a self, signals: impl IntoIterator<Item = Signal<'a>>) -> Signal<'a> {
        !self.all(signals.into_iter().map(Not::not))
    }

    /// Whether any is set, of signals of which at most one can be. Free.
    pub fn one_of<'a>(&'a self, signals: impl IntoIterator<Item = Signal<'a>>) -> Signal<'a> {
        signals.into_iter().fold(self.constant(false), BitXor::bitxor)
    }

    /// Whether `word` is the number `value`. Nearby values share the gates of their high bits.
    pub fn equals<'a>(&'a self, word: &[Signal<'a>], value: usize) -> Signal<'a> {
        let fits = self.constant((value as u128) >> word.len() == 0);
        let bits = word.iter().enumerate().rev();
        fits & self
            .all(bits.map(|(at, &bit)| if (value as u128) >> at & 1 == 1 { bit } else { !bit }))
    }

    /// `word` plus or minus 1 if `changes` is set, and whether that leaves its range.
    pub fn count<'a>(
        &'a self,
        word: &[Signal<'a>],
        changes: Signal<'a>,
        is_down: Signal<'a>,
    ) -> (Vec<Signal<'a>>, Signal<'a>) {
        let mut carry = changes;
        let next = word.iter().map(|&bit| {
            let passed = carry & (bit ^ is_down);
            bit ^ std::mem::replace(&mut carry, passed)
        });
        (next.collect(), carry)
    }

    /// The sum of two words of one length and a carry, and the carry out. One AND a bit.
    pub fn add<'a>(
        &'a self,
        a: &[Signal<'a>],
        b: &[Signal<'a>],
        mut carry: Signal<'a>,
    ) -> (Vec<Signal<'a>>, Signal<'a>) {
        let sum = a.iter().zip(b).map(|(&a, &b)| {
            let passed = carry ^ ((a ^ carry) & (b ^ carry));
            a ^ b ^ std::mem::replace(&mut carry, passed)
        });
        (sum.collect(), carry)
    }

    /// Entry `n` is set if `word` is the number `n`: 11 ANDs for four bits.
    pub fn one_hot<'a>(&'a self, word: &[Signal<'a>]) -> Vec<Signal<'a>> {
        let mut hot = vec![self.constant(true)];
        for &bit in word {
            let mut upper: Vec<_> = hot[1..].iter().map(|&lower| lower & bit).collect();
            // The upper half sums to `bit`, which gives its first entry for free.
            upper.insert(0, self.one_of(upper.iter().copied()) ^ bit);
            hot = hot
                .iter()
                .zip(&upper)
                .map(|(&all, &high)| all ^ high)
                .chain(upper.clone())
                .collect();
        }
        hot
    }

    fn gate(&self, is_and: bool, a: Bit, b: Bit) -> Signal<'_> {
        let build = || match is_and {
            true => self.builder.borrow_mut().and(a, b),
            false => self.builder.borrow_mut().xor(a, b),
        };
        if a.is_constant() || b.is_constant() {
            return self.signal(build());
        }
        self.signal(
            *self.gates.borrow_mut().entry((is_and, a.min(b), a.max(b))).or_insert_with(build),
        )
    }
}

impl Signal<'_> {
    /// `if_set` if this is set, and `otherwise` if not. One AND.
    pub fn select(self, if_set: Self, otherwise: Self) -> Self {
        match self.bit {
            Bit::ONE => if_set,
            _ => otherwise ^ (self & (if_set ^ otherwise)),
        }
    }
}

impl BitAnd for Signal<'_> {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        self.step.gate(true, self.bit, other.bit)
    }
}

impl BitOr for Signal<'_> {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        // Written so, it needs no NOT gates, and shares its AND with `self & other`.
        self ^ other ^ (self & other)
    }
}

impl BitXor for Signal<'_> {
    type Output = Self;
    fn bitxor(self, other: Self) -> Self {
        self.step.gate(false, self.bit, other.bit)
    }
}

impl Not for Signal<'_> {
    type Output = Self;
    fn not(self) -> Self {
        Self { bit: !self.bit, ..self }
    }
}
