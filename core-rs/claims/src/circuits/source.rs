//! Finds where a hidden value ends in its window, and checks the bytes up to there.

use jurat_circuits::{Bit, Builder};

use super::words::{Byte, one_of};
use super::{compact::Slot, text::Text};

const BLANKS: &[u8] = b" \t\n\x0c\r";

/// The source of a value, and the ways found so far in which it may be broken.
pub(super) struct Source {
    pub text: Text,
    /// For each byte within the limits, whether it belongs to the value: ones, then zeros.
    inside: Vec<Bit>,
    pub faults: Vec<Bit>,
}

impl Source {
    pub fn len(&self) -> usize {
        self.inside.len()
    }

    pub fn inside(&self, at: usize) -> Bit {
        self.inside.get(at).copied().unwrap_or(Bit::ZERO)
    }

    /// What follows the opening quote, and for each byte whether a backslash escapes it.
    pub fn json_string(b: &mut Builder, window: &[Byte], len: usize) -> (Self, Vec<Bit>) {
        let quoted = Text::of_window(b, window, 1).is(b, 0, b"\"");
        let mut text = Text::of_window(b, window.get(1..).unwrap_or_default(), len + 1);
        let (mut inside, mut escaped) = (Vec::new(), vec![Bit::ZERO]);
        let mut open = Bit::ONE;
        for at in 0..=len {
            let (quote, backslash) = (text.is(b, at, b"\""), text.is(b, at, b"\\"));
            let closes = b.and(quote, !escaped[at]);
            open = b.and(open, !closes);
            inside.push(open);
            escaped.push(b.and(backslash, !escaped[at]));
        }
        inside.pop();
        let mut source = Self { text, inside, faults: vec![!quoted, open] };
        source.forbid(b, &(0..0x20).collect::<Vec<u8>>());
        (source, escaped)
    }

    /// What precedes the first `end`. It must neither start nor end with a blank.
    pub fn up_to(b: &mut Builder, mut text: Text, len: usize, end: u8) -> Self {
        let mut searching = Bit::ONE;
        let mut ends = Vec::new();
        for at in 0..=len {
            let here = text.is(b, at, &[end]);
            ends.push(b.and(searching, here));
            searching = b.xor(searching, ends[at]);
        }
        let mut faults = vec![!one_of(b, ends.iter().copied())];
        let mut inside = vec![Bit::ZERO; len];
        let mut ends_later = Bit::ZERO;
        for at in (0..len).rev() {
            ends_later = b.xor(ends_later, ends[at + 1]);
            inside[at] = ends_later;
            let blank = text.is(b, at, BLANKS);
            faults.push(b.and(blank, if at == 0 { ends_later } else { ends[at + 1] }));
        }
        Self { text, inside, faults }
    }

    pub fn forbid(&mut self, b: &mut Builder, set: &[u8]) {
        for (at, &inside) in self.inside.iter().enumerate() {
            let found = self.text.is(b, at, set);
            self.faults.push(b.and(inside, found));
        }
    }

    pub fn verbatim(&self, b: &mut Builder) -> Vec<Slot<8>> {
        (0..self.len()).map(|at| Slot::new(b, self.inside(at), self.text.byte(at))).collect()
    }

    /// Gives each slot room for three bytes, and turns each source byte from 0x80 on into its UTF-8.
    pub fn transcode(
        &mut self,
        b: &mut Builder,
        slots: &[Slot<8>],
        high: &[char; 128],
    ) -> Vec<Slot<8>> {
        let encodable = |c: char| c != '\0' && c.len_utf8() <= 3;
        let table = || (0x80..=0xff).zip(high.iter().copied());
        let unassigned = table().filter(|entry| !encodable(entry.1)).map(|entry| entry.0);
        self.forbid(b, &unassigned.collect::<Vec<u8>>());

        let mut wide = Vec::new();
        for (at, &slot) in slots.iter().enumerate() {
            let mut utf8 = [Slot::GAP; 3];
            for (byte, character) in table().filter(|entry| encodable(entry.1)) {
                let found = self.text.is(b, at, &[byte]);
                Slot::fill_with(b, &mut utf8, found, character);
            }
            // Escapes are ASCII, so a high byte of the source is never part of one.
            let is_high = b.and(self.inside(at), self.text.byte(at)[7]);
            let mut three = [Slot::GAP; 3];
            three[0].fill(b, !is_high, slot);
            for (to, from) in three.iter_mut().zip(utf8) {
                to.fill(b, is_high, from);
            }
            wide.extend(three);
        }
        wide
    }
}

impl Slot<8> {
    /// Writes a public character into the first slots if `condition` is set. Free.
    pub fn fill_with(b: &mut Builder, slots: &mut [Self], condition: Bit, character: char) {
        for (slot, byte) in slots.iter_mut().zip(character.encode_utf8(&mut [0; 4]).bytes()) {
            let word = std::array::from_fn(|bit| Bit::constant(byte >> bit & 1 == 1));
            slot.fill(b, condition, Self { full: Bit::ONE, word });
        }
    }
}
