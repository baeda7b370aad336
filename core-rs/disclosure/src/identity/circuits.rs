//! From a window to an identifier. Each circuit gives a bit that is set only if the window holds a whole
//! value that is not empty, and then the value's bytes.

use jurat_circuits::{Bit, Builder};
use jurat_claims::Notation;
use jurat_claims::circuits::{Byte, limbs, marked_bytes};

use super::{AS_TEXT, IDENTIFIER_LEN};
use crate::proof::Class;

/// The longest JSON number that is read.
pub const NUMBER_LEN: usize = 48;

/// A string or a text is decoded, and a JSON number is taken as it is written. Which of the two a JSON
/// value is stays hidden.
pub fn in_response(b: &mut Builder, notation: &Notation, window: &[Byte]) -> Vec<Bit> {
    let (mut is_valid, text) = limbs(b, &AS_TEXT, notation, window);
    let mut value = text.concat();
    if *notation == Notation::Json {
        let (is_number, mut digits) = json_number(b, window);
        digits.resize(value.len(), Bit::ZERO);
        for (bit, digit) in value.iter_mut().zip(digits) {
            *bit = b.select(is_number, digit, *bit);
        }
        is_valid = b.or(is_valid, is_number);
    }
    // Everybody who has no id has the empty one.
    let has_content = b.any(&value[..8]);
    [vec![b.and(is_valid, has_content)], value].concat()
}

/// Whether the window starts with the characters of a number and a terminator, and those characters.
fn json_number(b: &mut Builder, window: &[Byte]) -> (Bit, Vec<Bit>) {
    let (mut is_inside, mut ends, mut digits) = (Bit::ONE, Vec::new(), Vec::new());
    for byte in window.iter().take(NUMBER_LEN + 1) {
        let is_terminator = Class::Terminator.test(b, byte);
        ends.push(b.and(is_inside, is_terminator));
        let is_numeric = Class::Numeric.test(b, byte);
        is_inside = b.and(is_inside, is_numeric);
        digits.extend(byte.map(|bit| b.and(is_inside, bit)));
    }
    (b.any(&ends), digits)
}

/// `source` is all of a path segment or a query value, and is percent-decoded. A `+` is refused, since
/// some sites read it as a space and others do not.
pub fn in_url(b: &mut Builder, source: &[Byte]) -> Vec<Bit> {
    let is = |b: &mut Builder, byte: &Byte, character: u8| b.equal(byte, &Bit::bytes(&[character]));
    let (mut faults, mut marked) = (Vec::new(), Vec::new());
    // Whether this byte is the first digit of an escape, or its second.
    let (mut is_first, mut is_second, mut high) = (Bit::ZERO, Bit::ZERO, vec![Bit::ZERO; 4]);
    for byte in source {
        let (is_percent, is_hex) = (is(b, byte, b'%'), Class::HexDigit.test(b, byte));
        let in_escape = b.or(is_first, is_second);
        faults.extend([is(b, byte, b'+'), b.and(in_escape, !is_hex)]);
        // Of the hexadecimal digits, only the letters have bit 6, and they count on from 9.
        let nibble = b.add(&byte[..4], &[byte[6], Bit::ZERO, Bit::ZERO, byte[6]]);
        let escaped = [&nibble[..], &high].concat();
        let decoded: Byte = std::array::from_fn(|at| b.select(is_second, escaped[at], byte[at]));
        let (is_kept, is_not_nul) = (!b.or(is_percent, is_first), b.any(&decoded));
        // A NUL would pass for padding.
        faults.push(b.and(is_kept, !is_not_nul));
        marked.push((is_kept, decoded));
        (is_first, is_second, high) = (is_percent, is_first, nibble);
    }
    let is_cut_off = Bit::constant(!(1..=IDENTIFIER_LEN).contains(&source.len()));
    faults.extend([is_first, is_second, is_cut_off]);
    [vec![!b.any(&faults)], marked_bytes(b, &marked, IDENTIFIER_LEN).concat()].concat()
}
