//! Hidden decimals, as `±0.d₁d₂… × 10^exponent` with `d₁ ≠ 0`: the normal form of [`Decimal`].
//!
//! The sizes of two such numbers are ordered as their pairs `(exponent, digits)` are, so one unsigned
//! comparison decides a claim. A commitment's limb is `value × 10^scale + 2^63`.

use jurat_circuits::{Bit, Builder};

use super::words::resized;
use super::{
    compact::{Slot, compact, increment},
    text::Text,
};
use crate::Decimal;

/// Two's complement. An exponent of three digits, moved by a window's worth of places, fits.
pub(super) const EXPONENT_BITS: usize = 12;
/// Enough to count the bytes of a number.
const COUNTER_BITS: usize = 6;
/// 10^19 is the last power of ten below 2^64.
const LIMB_DIGITS: usize = 19;

/// `±0.d₁d₂… × 10^exponent`. The sign and the exponent of zero mean nothing.
pub(super) struct HiddenDecimal {
    negative: Bit,
    zero: Bit,
    digits: Vec<[Bit; 4]>,
    exponent: Vec<Bit>,
}

/// What a byte is to the mantissa.
pub(super) struct DigitRole {
    pub digit: Bit,
    pub point: Bit,
}

impl HiddenDecimal {
    /// The number whose digits and point are marked in `text`, times `10^power`.
    pub fn new(
        b: &mut Builder,
        text: &Text,
        roles: &[DigitRole],
        negative: Bit,
        power: &[Bit],
    ) -> Self {
        let (mut started, mut past_point) = (Bit::ZERO, Bit::ZERO);
        let mut whole_digits = vec![Bit::ZERO; COUNTER_BITS];
        let mut zeros_after_point = whole_digits.clone();
        let mut slots = Vec::new();
        for (at, role) in roles.iter().enumerate() {
            let nonzero = b.any(&text.digit(at));
            let starts = b.and(role.digit, nonzero);
            started = b.or(started, starts);
            past_point = b.or(past_point, role.point);
            let significant = b.and(role.digit, started);
            slots.push(Slot::new(b, significant, text.digit(at)));

            let whole = b.and(significant, !past_point);
            whole_digits = increment(b, &whole_digits, whole);
            let zero = b.all(&[role.digit, !started, past_point]);
            zeros_after_point = increment(b, &zeros_after_point, zero);
        }
        let raised = b.add(power, &resized(&whole_digits, EXPONENT_BITS));
        let (exponent, _) = b.subtract(&raised, &resized(&zeros_after_point, EXPONENT_BITS));
        Self { negative, zero: !started, digits: compact(b, &slots, slots.len()).1, exponent }
    }

    /// `self × 10^-places`.
    pub fn lowered(self, b: &mut Builder, places: u8) -> Self {
        Self { exponent: b.add(&self.exponent, &exponent(-i32::from(places))), ..self }
    }

    /// Whether this is less than `bound`, and whether they are equal.
    pub fn compare(&self, b: &mut Builder, bound: &Decimal) -> (Bit, Bit) {
        let negative = b.and(self.negative, !self.zero);
        let positive = b.and(!self.negative, !self.zero);
        if bound.digits.is_empty() {
            return (negative, self.zero);
        }
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for at in (0..self.digits.len().max(bound.digits.len())).rev() {
            ours.extend(self.digits.get(at).unwrap_or(&[Bit::ZERO; 4]));
            theirs.extend(Bit::number(bound.digits.get(at).map_or(0, |&digit| digit.into()), 4));
        }
        ours.extend(biased(&self.exponent));
        theirs.extend(biased(&exponent(bound.exponent)));

        let same_size = b.equal(&ours, &theirs);
        if bound.negative {
            let larger = b.less_than(&theirs, &ours);
            (b.and(negative, larger), b.and(negative, same_size))
        } else {
            let smaller = b.less_than(&ours, &theirs);
            (b.or(!positive, smaller), b.and(positive, same_size))
        }
    }

    /// Whether `self × 10^scale` is an integer below 2^63 in size, and that integer plus 2^63.
    pub fn limb(&self, b: &mut Builder, scale: u8) -> (Bit, Vec<Bit>) {
        let ours = biased(&self.exponent);
        let is_whole = |b: &mut Builder, place: usize| {
            b.less_than(&biased(&exponent(place as i32 - i32::from(scale))), &ours)
        };
        let too_long = is_whole(b, LIMB_DIGITS);
        let mut faults = vec![b.and(too_long, !self.zero)];
        let mut size = vec![Bit::ZERO; 64];
        for (place, digit) in self.digits.iter().enumerate() {
            let mut dropped = b.any(digit);
            if place < LIMB_DIGITS {
                let whole = is_whole(b, place);
                let longer = append_digit(b, &size, *digit);
                size = b.select_words(whole, &longer, &size);
                dropped = b.and(dropped, !whole);
            }
            faults.push(dropped);
        }
        faults.push(size[63]);
        let signed = negate_if(b, self.negative, &size);
        (!b.any(&faults), biased(&signed))
    }
}

fn exponent(value: i32) -> Vec<Bit> {
    Bit::number(value.cast_unsigned().into(), EXPONENT_BITS)
}

/// From two's complement to an unsigned number of the same order, and back.
pub(super) fn biased(signed: &[Bit]) -> Vec<Bit> {
    let top = signed.len() - 1;
    signed.iter().enumerate().map(|(at, &bit)| if at == top { !bit } else { bit }).collect()
}

pub(super) fn negate_if(b: &mut Builder, condition: Bit, number: &[Bit]) -> Vec<Bit> {
    let flipped = b.xor_words(number, &vec![condition; number.len()]);
    increment(b, &flipped, condition)
}

/// `10 × number + digit`, as wide as `number`.
fn append_digit(b: &mut Builder, number: &[Bit], digit: [Bit; 4]) -> Vec<Bit> {
    let shifted = |by: usize| resized(&[&vec![Bit::ZERO; by], number].concat(), number.len());
    let tenfold = b.add(&shifted(1), &shifted(3));
    b.add(&tenfold, &resized(&digit, number.len()))
}

/// The integer of some decimal digits, most significant first.
pub(super) fn from_digits(
    b: &mut Builder,
    digits: impl IntoIterator<Item = [Bit; 4]>,
    width: usize,
) -> Vec<Bit> {
    digits.into_iter().fold(vec![Bit::ZERO; width], |sum, digit| append_digit(b, &sum, digit))
}
