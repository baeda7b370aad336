//! The two grammars of numbers: JSON's, and that of an [`Amount`].

use jurat_circuits::{Bit, Builder};

use super::{
    Byte,
    decimal::{EXPONENT_BITS, HiddenDecimal, Role, from_digits, negate_if},
    gather,
    positions::{Matcher, Pattern, Positions, characters, literal, sets},
    text::{DIGITS, Text},
};
use crate::{
    amount::{Amount, MINUSES, SIGNS, SPACES},
    carrier::Reach,
    decimal::MAX_EXPONENT_DIGITS,
};

const NONZERO_DIGITS: &[u8] = b"123456789";
pub(super) const JSON_TERMINATORS: &[u8] = b",]} \t\n\r";

/// Whether the window starts with a JSON number and a terminator, and that number.
pub(super) fn json(b: &mut Builder, window: &[Byte]) -> (Bit, HiddenDecimal) {
    let mut text = Text::of_window(b, window, Reach::JSON_NUMBER_LEN + 1);
    let valid = is_json_number(&mut Matcher { b, text: &mut text });

    let (mut inside, mut past_e, mut negative_power) = (Bit::ONE, Bit::ZERO, Bit::ZERO);
    let mut power_digits = [[Bit::ZERO; 4]; MAX_EXPONENT_DIGITS];
    let mut roles = Vec::new();
    for at in 0..Reach::JSON_NUMBER_LEN {
        let [terminator, e, digit, point, minus] =
            [JSON_TERMINATORS, b"eE", DIGITS, b".", b"-"].map(|set| text.is(b, at, set));
        inside = b.and(inside, !terminator);
        past_e = b.or(past_e, e);
        let in_power = b.and(inside, past_e);
        let in_mantissa = b.xor(inside, in_power);
        roles.push(Role { digit: b.and(in_mantissa, digit), point });

        let negates = b.and(in_power, minus);
        negative_power = b.xor(negative_power, negates);
        let shifts = b.and(in_power, digit);
        for place in 0..MAX_EXPONENT_DIGITS {
            let next = power_digits.get(place + 1).copied().unwrap_or(text.digit(at));
            let change = b.xor_words(&power_digits[place], &next);
            gather(b, &mut power_digits[place], shifts, &change);
        }
    }
    let power = from_digits(b, power_digits, EXPONENT_BITS);
    let power = negate_if(b, negative_power, &power);
    let negative = text.is(b, 0, b"-");
    (valid, HiddenDecimal::new(b, &text, &roles, negative, &power))
}

fn is_json_number(m: &mut Matcher) -> Bit {
    let signed = m.maybe(&m.start(), &[literal("-")]);
    let zero = m.then(&signed, &[literal("0")]);
    let nonzero = m.then(&signed, &[sets(&[NONZERO_DIGITS])]);
    let nonzero = m.repeat(&nonzero, &[digits(1)]);
    let whole = m.either(&zero, &nonzero);
    let mantissa = with_fraction(m, &whole, '.');
    let e = m.then(&mantissa, &[sets(&[b"eE"]), sets(&[b"eE", b"+-"])]);
    let power = m.then(&e, &(1..=MAX_EXPONENT_DIGITS).map(digits).collect::<Vec<_>>());
    let number = m.either(&mantissa, &power);
    m.ends_at(&number, JSON_TERMINATORS)
}

/// Whether zero-padded text is a number in `format`, and that number.
pub(super) fn formatted(
    b: &mut Builder,
    format: &Amount,
    bytes: Vec<Byte>,
) -> (Bit, HiddenDecimal) {
    let mut text = Text::new(b, bytes);
    let valid = is_formatted(&mut Matcher { b, text: &mut text }, format);

    // No currency or unit holds a digit or a minus, so in valid text these belong to the number.
    let mut minuses = Vec::new();
    let mut roles = Vec::new();
    for at in 0..text.len() {
        minuses.extend(MINUSES.iter().map(|minus| text.has(b, at, minus.to_string().as_bytes())));
        let point = at.checked_sub(1).map_or(Bit::ZERO, |before| {
            text.fits(b, before, [DIGITS, &[format.style.point as u8]])
        });
        roles.push(Role { digit: text.is(b, at, DIGITS), point });
    }
    let negative = b.any(&minuses);
    (valid, HiddenDecimal::new(b, &text, &roles, negative, &[Bit::ZERO; EXPONENT_BITS]))
}

fn is_formatted(m: &mut Matcher, format: &Amount) -> Bit {
    let (signs, spaces) = (characters(SIGNS), characters(SPACES));
    let start = m.start();
    let mut signed = m.then(&start, &signs);
    let mut unsigned = start;
    if !format.prefix.is_empty() {
        for positions in [&mut signed, &mut unsigned] {
            let prefixed = m.then(positions, &[literal(format.prefix)]);
            *positions = m.maybe(&prefixed, &spaces);
        }
        unsigned = m.maybe(&unsigned, &signs);
    }
    let before = m.either(&signed, &unsigned);

    let ungrouped = m.then(&before, &[digits(1)]);
    let ungrouped = m.repeat(&ungrouped, &[digits(1)]);
    let groups_of = |count: usize| -> Vec<Pattern> {
        let separators = characters(format.style.separators).into_iter();
        separators.map(|separator| [separator, digits(count)].concat()).collect()
    };
    let first_group = |more: usize| [sets(&[NONZERO_DIGITS]), digits(more)].concat();
    let grouped = m.then(&before, &(0..format.style.group).map(first_group).collect::<Vec<_>>());
    let grouped = m.repeat(&grouped, &groups_of(format.style.group));
    let grouped = m.then(&grouped, &groups_of(3));
    let whole = m.either(&ungrouped, &grouped);

    let mut number = with_fraction(m, &whole, format.style.point);
    if !format.suffix.is_empty() {
        let spaced = m.maybe(&number, &spaces);
        number = m.then(&spaced, &[literal(format.suffix)]);
    }
    m.ends_at(&number, b"\0")
}

fn with_fraction(m: &mut Matcher, whole: &Positions, point: char) -> Positions {
    let fraction = m.then(whole, &[sets(&[&[point as u8], DIGITS])]);
    let fraction = m.repeat(&fraction, &[digits(1)]);
    m.either(whole, &fraction)
}

fn digits(count: usize) -> Pattern {
    vec![DIGITS.to_vec(); count]
}
