//! JSON escapes and HTML entities. Each is replaced in place by its UTF-8, which is never longer.

use jurat_circuits::{Bit, Builder};

use super::source::Source;
use super::words::{gather, one_of, resized};
use super::{compact::Slot, decimal::from_digits, text::DIGITS};
use crate::entities::{Entities, MAX_DECIMAL_REFERENCE_DIGITS, MAX_HEX_REFERENCE_DIGITS};

/// The escapes of JSON other than `\u`.
const JSON_ESCAPES: [(u8, u8); 8] = [
    (b'"', b'"'),
    (b'\\', b'\\'),
    (b'/', b'/'),
    (b'b', 8),
    (b'f', 12),
    (b'n', b'\n'),
    (b'r', b'\r'),
    (b't', b'\t'),
];

const HEX_DIGITS: &[u8] = b"0123456789abcdefABCDEF";
/// `\u0041`
const UNICODE_ESCAPE_LEN: usize = 6;
/// `&#9;`
const SHORTEST_REFERENCE: usize = 4;

/// Fills one slot for each byte of the source.
///
/// Two numeric escapes cannot end within a few bytes of each other, so each block of that many bytes shares
/// one conversion from digits to UTF-8.
pub(super) struct Unescaper<'a> {
    b: &'a mut Builder,
    source: &'a mut Source,
    slots: Vec<Slot<8>>,
    hex_digits: Vec<Vec<Bit>>,
}

/// A numeric character reference that may end at some byte.
#[derive(Clone)]
struct Reference {
    /// For each digit from the last, whether the reference ends here and has that digit.
    has_digit: [Bit; MAX_DECIMAL_REFERENCE_DIGITS],
    is_hex: Bit,
}

impl<'a> Unescaper<'a> {
    /// Starts from the bytes that are part of no escape.
    fn new(b: &'a mut Builder, source: &'a mut Source, in_escape: &[Bit]) -> Self {
        let mut slots = Vec::new();
        for (at, &in_escape) in in_escape.iter().enumerate() {
            let verbatim = b.and(source.inside(at), !in_escape);
            slots.push(Slot::new(b, verbatim, source.text.byte(at)));
        }
        Self { hex_digits: hex_digits(b, source), b, source, slots }
    }

    /// `escaped[i]` says that a backslash escapes byte `i`.
    pub fn json(b: &'a mut Builder, source: &'a mut Source, escaped: &[Bit]) -> Vec<Slot<8>> {
        let len = source.len();
        let mut in_escape = b.xor_words(&escaped[..len], &escaped[1..=len]);
        let mut unicode_ends = vec![Bit::ZERO; len];
        let mut simple = Vec::new();
        for at in 0..len {
            let due = b.and(escaped[at], source.inside(at));
            let mut known = Vec::new();
            for (letter, meaning) in JSON_ESCAPES {
                let is_letter = source.text.is(b, at, &[letter]);
                let found = b.and(due, is_letter);
                simple.push((at, found, char::from(meaning)));
                known.push(found);
            }
            if at + 4 < len {
                let sets = [b"u", HEX_DIGITS, HEX_DIGITS, HEX_DIGITS, HEX_DIGITS];
                let fits = source.text.fits(b, at, sets);
                let found = b.and(due, fits);
                unicode_ends[at + 4] = found;
                known.push(found);
                in_escape[at + 1..=at + 4].iter_mut().for_each(|bit| *bit = b.xor(*bit, found));
            }
            source.faults.push(one_of(b, known.into_iter().chain([due])));
        }
        let mut this = Self::new(b, source, &in_escape);
        for (at, found, character) in simple {
            Slot::fill_with(this.b, &mut this.slots[at..], found, character);
        }
        this.unicode_escapes(&unicode_ends);
        this.slots
    }

    fn unicode_escapes(&mut self, ends: &[Bit]) {
        let first = UNICODE_ESCAPE_LEN - 1;
        let mut high_ends = vec![Bit::ZERO; ends.len() + UNICODE_ESCAPE_LEN];
        let mut low_ends = high_ends.clone();
        for start in (first..ends.len()).step_by(UNICODE_ESCAPE_LEN) {
            let block = start..ends.len().min(start + UNICODE_ESCAPE_LEN);
            let mut code = [Bit::ZERO; 16];
            let mut carried = [Bit::ZERO; 2];
            for end in block.clone() {
                for (place, nibble) in code.chunks_mut(4).enumerate() {
                    gather(self.b, nibble, ends[end], &self.hex_digits[end - place]);
                }
                if let Some(previous) = end.checked_sub(UNICODE_ESCAPE_LEN) {
                    gather(self.b, &mut carried, ends[end], &self.hex_digits[previous]);
                }
            }
            let surrogate = is_surrogate(self.b, &code);
            let low = self.b.and(surrogate, code[10]);
            let high = self.b.xor(surrogate, low);
            let mut bytes = [Slot::GAP; 3];
            for (condition, half) in [
                (!surrogate, utf8(self.b, &code)),
                (high, first_half(self.b, &code)),
                (low, second_half(&code, carried)),
            ] {
                bytes.iter_mut().zip(half).for_each(|(to, from)| to.fill(self.b, condition, from));
            }
            for end in block.clone() {
                high_ends[end + UNICODE_ESCAPE_LEN] = self.b.and(ends[end], high);
                low_ends[end] = self.b.and(ends[end], low);
            }
            let is_nul = !self.b.any(&code);
            self.write(block.map(|end| (end, ends[end])), bytes, is_nul);
        }
        // A low surrogate stands exactly where a high one calls for it.
        self.source.faults.extend(self.b.xor_words(&high_ends, &low_ends));
    }

    pub fn html(b: &'a mut Builder, source: &'a mut Source, entities: Entities) -> Vec<Slot<8>> {
        let len = source.len();
        let alphanumeric: Vec<u8> = (0..0x80).filter(u8::is_ascii_alphanumeric).collect();
        let table = entities.table().into_iter();
        let table: Vec<_> = table.map(|(name, meaning)| (format!("&{name};"), meaning)).collect();
        let none = Reference { has_digit: [Bit::ZERO; _], is_hex: Bit::ZERO };
        let mut references = vec![none; len];
        let (mut in_escape, mut named) = (Vec::new(), Vec::new());
        let mut continues = Bit::ZERO;
        for at in 0..len {
            let numbered = source.text.has(b, at, b"&#");
            let numbered = b.and(numbered, source.inside(at + 1));
            let lettered = source.text.fits(b, at, [b"&", &alphanumeric[..], &alphanumeric]);
            let lettered = b.and(lettered, source.inside(at + 2));
            let opens = b.xor(numbered, lettered);
            let open = b.or(opens, continues);
            let closes = source.text.is(b, at, b";");
            continues = b.and(open, !closes);
            // Browsers read CRLF as one line feed.
            let (cr, crlf) = (source.text.has(b, at, b"\r"), source.text.has(b, at, b"\r\n"));
            in_escape.push(b.or(open, cr));
            source.faults.push(b.all(&[source.inside(at), cr, !crlf]));

            let mut known = find_references(b, source, at, &mut references);
            for (spelling, meaning) in &table {
                let found = source.text.has(b, at, spelling.as_bytes());
                let found = b.and(found, source.inside(at + spelling.len() - 1));
                named.push((at, found, *meaning));
                known.push(found);
            }
            source.faults.push(one_of(b, known.into_iter().chain([opens])));
        }
        let mut this = Self::new(b, source, &in_escape);
        for (at, found, character) in named {
            Slot::fill_with(this.b, &mut this.slots[at..], found, character);
        }
        this.numeric_references(&references, entities);
        this.slots
    }

    fn numeric_references(&mut self, references: &[Reference], entities: Entities) {
        for start in (SHORTEST_REFERENCE - 1..references.len()).step_by(SHORTEST_REFERENCE) {
            let block = start..references.len().min(start + SHORTEST_REFERENCE);
            let mut digits = [[Bit::ZERO; 4]; MAX_DECIMAL_REFERENCE_DIGITS];
            for end in block.clone() {
                for (place, digit) in digits.iter_mut().enumerate().take(end) {
                    let present = references[end].has_digit[place];
                    gather(self.b, digit, present, &self.hex_digits[end - 1 - place]);
                }
            }
            let is_hex = one_of(self.b, block.clone().map(|end| references[end].is_hex));
            let decimal = from_digits(self.b, digits.into_iter().rev(), 17);
            let code = self.b.select_words(is_hex, &digits.concat()[..17], &decimal);
            let unreadable = [
                code[16],
                !self.b.less_than(&Bit::number(0x20, 17), &code),
                is_surrogate(self.b, &code),
                self.b.equal(&code[5..16], &Bit::number(0x80 >> 5, 11)),
                if entities == Entities::OfNumbers { is_digit(self.b, &code) } else { Bit::ZERO },
            ];
            let (bytes, unreadable) = (utf8(self.b, &code), self.b.any(&unreadable));
            self.write(block.map(|end| (end, references[end].has_digit[0])), bytes, unreadable);
        }
    }

    /// Puts `bytes` in the last slots of the one escape that ends in a block, if there is one.
    fn write(&mut self, ends: impl Iterator<Item = (usize, Bit)>, bytes: [Slot<8>; 3], fault: Bit) {
        let mut any_ends = Bit::ZERO;
        for (end, ends_here) in ends {
            for (slot, byte) in self.slots[end - 2..].iter_mut().zip(bytes) {
                slot.fill(self.b, ends_here, byte);
            }
            any_ends = self.b.xor(any_ends, ends_here);
        }
        self.source.faults.push(self.b.and(any_ends, fault));
    }
}

/// Records the numeric references that start at `at`, and returns a bit for each of their shapes.
fn find_references(
    b: &mut Builder,
    source: &mut Source,
    at: usize,
    references: &mut [Reference],
) -> Vec<Bit> {
    let mut shapes = Vec::new();
    for (marker, digit, most) in [
        (None, DIGITS, MAX_DECIMAL_REFERENCE_DIGITS),
        (Some(&b"xX"[..]), HEX_DIGITS, MAX_HEX_REFERENCE_DIGITS),
    ] {
        for count in 1..=most {
            let opening = [&b"&"[..], b"#"].into_iter().chain(marker);
            let sets: Vec<&[u8]> = opening.chain(vec![digit; count]).chain([&b";"[..]]).collect();
            let end = at + sets.len() - 1;
            let Some(reference) = references.get_mut(end) else { continue };
            let found = source.text.fits(b, at, sets);
            let found = b.and(found, source.inside(end));
            reference.has_digit[..count].iter_mut().for_each(|bit| *bit = b.xor(*bit, found));
            if marker.is_some() {
                reference.is_hex = b.xor(reference.is_hex, found);
            }
            shapes.push(found);
        }
    }
    shapes
}

/// The value of each byte as a hexadecimal digit: a letter's low nibble is 9 short of it.
fn hex_digits(b: &mut Builder, source: &Source) -> Vec<Vec<Bit>> {
    let value = |at| {
        let letter = source.text.byte(at)[6];
        b.add(&source.text.digit(at), &[letter, Bit::ZERO, Bit::ZERO, letter])
    };
    (0..source.len()).map(value).collect()
}

fn is_digit(b: &mut Builder, code: &[Bit]) -> Bit {
    let in_row = b.equal(&code[4..16], &Bit::number(0x30 >> 4, 12));
    let is_decimal = b.less_than(&code[..4], &Bit::number(10, 4));
    b.and(in_row, is_decimal)
}

fn is_surrogate(b: &mut Builder, code: &[Bit]) -> Bit {
    b.equal(&code[11..16], &Bit::number(0xd800 >> 11, 5))
}

/// A code point of 16 bits as one to three bytes, in the last slots.
fn utf8(b: &mut Builder, code: &[Bit]) -> [Slot<8>; 3] {
    let three = b.any(&code[11..16]);
    let wide = b.any(&[three, code[7], code[8], code[9], code[10]]);
    let two = b.xor(wide, three);
    let (ascii_bit, carried_bit) = (b.and(code[6], !wide), b.and(code[6], wide));
    [
        slot(three, &[&code[12..16], &[Bit::ZERO, three, three, three]]),
        slot(wide, &[&[carried_bit], &code[7..12], &[two, wide]]),
        slot(Bit::ONE, &[&code[..6], &[ascii_bit, wide]]),
    ]
}

/// The first two of the four bytes of a surrogate pair, from its high half.
fn first_half(b: &mut Builder, high: &[Bit]) -> [Slot<8>; 3] {
    let top = b.add(&resized(&high[..10], 11), &Bit::number(0x40, 11));
    let lead = slot(Bit::ONE, &[&top[8..], &Bit::number(0b11110, 5)]);
    [Slot::GAP, lead, continuation(&top[2..8])]
}

/// The last two bytes, from the low half and the last two bits of the high one.
fn second_half(low: &[Bit], carried: [Bit; 2]) -> [Slot<8>; 3] {
    [Slot::GAP, continuation(&[&low[6..10], &carried].concat()), continuation(&low[..6])]
}

fn continuation(six_bits: &[Bit]) -> Slot<8> {
    slot(Bit::ONE, &[six_bits, &[Bit::ZERO, Bit::ONE]])
}

fn slot(full: Bit, parts: &[&[Bit]]) -> Slot<8> {
    let bits = parts.concat();
    Slot { full, word: std::array::from_fn(|at| bits[at]) }
}
