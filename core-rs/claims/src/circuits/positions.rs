//! Regular expressions on hidden text, as operations on sets of positions.

use jurat_circuits::{Bit, Builder};

use super::text::Text;

/// A fixed count of bytes, each from its own set.
pub(super) type Pattern = Vec<Vec<u8>>;

pub(super) fn literal(text: &str) -> Pattern {
    text.bytes().map(|byte| vec![byte]).collect()
}

pub(super) fn sets(sets: &[&[u8]]) -> Pattern {
    sets.iter().map(|set| set.to_vec()).collect()
}

pub(super) fn characters(characters: &[char]) -> Vec<Pattern> {
    characters.iter().map(|character| literal(&character.to_string())).collect()
}

/// Bit `i` is set if the expression so far matches the first `i` bytes.
#[derive(Clone)]
pub(super) struct Positions(Vec<Bit>);

pub(super) struct Matcher<'a> {
    pub b: &'a mut Builder,
    pub text: &'a mut Text,
}

impl Matcher<'_> {
    /// The empty expression.
    pub fn start(&self) -> Positions {
        Positions((0..=self.text.len()).map(|at| Bit::constant(at == 0)).collect())
    }

    /// `from` followed by one of `patterns`.
    pub fn then(&mut self, from: &Positions, patterns: &[Pattern]) -> Positions {
        let mut to = Positions(vec![Bit::ZERO; from.0.len()]);
        for (at, &reached) in from.0.iter().enumerate() {
            self.step(&mut to, at, reached, patterns);
        }
        to
    }

    /// `from` followed by one of `patterns`, or by nothing.
    pub fn maybe(&mut self, from: &Positions, patterns: &[Pattern]) -> Positions {
        let taken = self.then(from, patterns);
        self.either(from, &taken)
    }

    /// `from` followed by any count of `patterns`.
    pub fn repeat(&mut self, from: &Positions, patterns: &[Pattern]) -> Positions {
        let mut to = from.clone();
        for at in 0..to.0.len() {
            let reached = to.0[at];
            self.step(&mut to, at, reached, patterns);
        }
        to
    }

    pub fn either(&mut self, one: &Positions, other: &Positions) -> Positions {
        Positions(one.0.iter().zip(&other.0).map(|(&one, &other)| self.b.or(one, other)).collect())
    }

    /// Whether one of `terminators` follows a match.
    pub fn ends_at(&mut self, from: &Positions, terminators: &[u8]) -> Bit {
        let mut ends = Vec::new();
        for (at, &reached) in from.0.iter().enumerate() {
            let terminated = self.text.is(self.b, at, terminators);
            ends.push(self.b.and(reached, terminated));
        }
        self.b.any(&ends)
    }

    fn step(&mut self, to: &mut Positions, at: usize, reached: Bit, patterns: &[Pattern]) {
        for pattern in patterns {
            if let Some(end) = to.0.get_mut(at + pattern.len()).filter(|_| reached != Bit::ZERO) {
                let fits = self.text.fits(self.b, at, pattern.iter().map(Vec::as_slice));
                let matched = self.b.and(reached, fits);
                *end = self.b.or(*end, matched);
            }
        }
    }
}
