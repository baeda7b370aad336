//! The two grammars of numbers: JSON's, and that of an [`Amount`].

use jurat_circuits::{Bit, Builder};

use super::words::{Byte, gather, one_of};
use super::{
    decimal::{DigitRole, EXPONENT_BITS, HiddenDecimal, from_digits, negate_if},
    positions::{Matcher, Pattern, Positions, characters, literal, sets},
    text::{DIGITS, Text},
};
use crate::{
    amount::{Amount, MINUSES, SIGNS, SPACES},
    decimal::MAX_EXPONENT_DIGITS,
    notation::ReadLimits,
};

const NONZERO_DIGITS: &[u8] = b"123456789";
pub(super) const JSON_TERMINATORS: &[u8] = b",]} \t\n\r";

/// Whether the window starts with a JSON number and a terminator, and that number.
pub(super) fn json(b: &mut Builder, window: &[Byte]) -> (Bit, HiddenDecimal) {
    json_up_to(b, window, JSON_TERMINATORS)
}

/// The same, for a number that ends at one of `terminators`.
pub(super) fn json_up_to(
    b: &mut Builder,
    window: &[Byte],
    terminators: &[u8],
) -> (Bit, HiddenDecimal) {
    let mut text = Text::of_window(b, window, ReadLimits::JSON_NUMBER_LEN + 1);
    let valid = is_json_number(&mut Matcher { b, text: &mut text }, terminators);

    let (mut inside, mut past_e, mut negative_power) = (Bit::ONE, Bit::ZERO, Bit::ZERO);
    let mut power_digits = [[Bit::ZERO; 4]; MAX_EXPONENT_DIGITS];
    let mut roles = Vec::new();
    for at in 0..ReadLimits::JSON_NUMBER_LEN {
        let [terminator, e, digit, point, minus] =
            [terminators, b"eE", DIGITS, b".", b"-"].map(|set| text.is(b, at, set));
        inside = b.and(inside, !terminator);
        past_e = b.or(past_e, e);
        let in_power = b.and(inside, past_e);
        let in_mantissa = b.xor(inside, in_power);
        roles.push(DigitRole { digit: b.and(in_mantissa, digit), point });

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

fn is_json_number(m: &mut Matcher, terminators: &[u8]) -> Bit {
    let signed = m.maybe(&m.start(), &[literal("-")]);
    let zero = m.then(&signed, &[literal("0")]);
    let nonzero = m.then(&signed, &[sets(&[NONZERO_DIGITS])]);
    let nonzero = m.repeat(&nonzero, &[digits(1)]);
    let whole = m.either(&zero, &nonzero);
    let mantissa = with_fraction(m, &whole, '.');
    let e = m.then(&mantissa, &[sets(&[b"eE"]), sets(&[b"eE", b"+-"])]);
    let power = m.then(&e, &(1..=MAX_EXPONENT_DIGITS).map(digits).collect::<Vec<_>>());
    let number = m.either(&mantissa, &power);
    m.ends_at(&number, terminators)
}

/// Whether zero-padded text is a number in `format`, and that number.
pub(super) fn formatted(
    b: &mut Builder,
    format: &Amount,
    bytes: Vec<Byte>,
) -> (Bit, HiddenDecimal) {
    let mut text = Text::new(b, bytes);
    let (fits, marked) = is_formatted(&mut Matcher { b, text: &mut text }, format);

    // No currency or unit holds a digit, a sign or a parenthesis, so in valid text these are the number's.
    let (mut signs, mut closers) = (SignCounter::default(), SignCounter::default());
    let (mut minuses, mut openers, mut roles) = (Vec::new(), Vec::new(), Vec::new());
    for at in 0..text.len() {
        let found: Vec<_> =
            MINUSES.iter().map(|minus| text.has(b, at, minus.to_string().as_bytes())).collect();
        let [plus, opener, closer] = [b"+", b"(", b")"].map(|set| text.is(b, at, set));
        let minus = one_of(b, found);
        let sign = one_of(b, [minus, plus, opener]);
        signs.count(b, sign);
        closers.count(b, closer);
        minuses.push(minus);
        openers.push(opener);
        let point = at.checked_sub(1).map_or(Bit::ZERO, |before| {
            text.fits(b, before, [DIGITS, &[format.style.point as u8]])
        });
        roles.push(DigitRole { digit: text.is(b, at, DIGITS), point });
    }
    marked.into_iter().for_each(|mark| signs.count(b, mark));
    // With at most one sign, these sums are exact.
    let (has_minus, is_open) = (one_of(b, minuses), one_of(b, openers));
    let negative = one_of(b, [has_minus, is_open, marked[0]]);
    let has_point = b.any(&roles.iter().map(|role| role.point).collect::<Vec<_>>());
    let is_count = b.all(&[is_open, !has_point, Bit::constant(!format.has_currency())]);
    let is_unpaired = b.xor(is_open, closers.is_odd);
    let valid = b.all(&[fits, !signs.is_several, !closers.is_several, !is_unpaired, !is_count]);
    (valid, HiddenDecimal::new(b, &text, &roles, negative, &[Bit::ZERO; EXPONENT_BITS]))
}

/// A count that stops mattering at two.
struct SignCounter {
    is_odd: Bit,
    is_several: Bit,
}

impl Default for SignCounter {
    fn default() -> Self {
        Self { is_odd: Bit::ZERO, is_several: Bit::ZERO }
    }
}

impl SignCounter {
    fn count(&mut self, b: &mut Builder, found: Bit) {
        let is_second = b.and(self.is_odd, found);
        self.is_several = b.or(self.is_several, is_second);
        self.is_odd = b.xor(self.is_odd, found);
    }
}

/// Whether the text fits the format, with any count of signs. And whether it ends in the negative one of DR
/// and CR, or in the positive one.
fn is_formatted(m: &mut Matcher, format: &Amount) -> (Bit, [Bit; 2]) {
    let spaces = characters(SPACES);
    let openers = characters(&[SIGNS, &['(']].concat());
    let closers = characters(&[MINUSES, &[')']].concat());
    let maybe_opened = |m: &mut Matcher, from: &Positions| {
        let opened = m.then(from, &openers);
        let opened = m.maybe(&opened, &spaces);
        m.either(from, &opened)
    };
    let maybe_closed = |m: &mut Matcher, from: &Positions| {
        let spaced = m.maybe(from, &spaces);
        let closed = m.then(&spaced, &closers);
        m.either(from, &closed)
    };
    let start = m.start();
    let mut before = maybe_opened(m, &start);
    if !format.prefix.is_empty() {
        let prefixed = m.then(&before, &[literal(format.prefix)]);
        let prefixed = m.maybe(&prefixed, &spaces);
        before = maybe_opened(m, &prefixed);
    }
    let number = after_digits(m, &before, format);
    let mut number = maybe_closed(m, &number);
    if !format.suffix.is_empty() {
        let spaced = m.maybe(&number, &spaces);
        let suffixed = m.then(&spaced, &[literal(&format.suffix)]);
        number = maybe_closed(m, &suffixed);
    }
    let marked = format.ledger.map_or([Bit::ZERO; 2], |ledger| {
        let spaced = m.maybe(&number, &spaces);
        ledger.marks().map(|marks| {
            let marked = m.then(&spaced, &marks.map(literal));
            m.ends_at(&marked, b"\0")
        })
    });
    let unmarked = m.ends_at(&number, b"\0");
    (m.b.any(&[unmarked, marked[0], marked[1]]), marked)
}

/// `before`, followed by the digits of an amount with their separators.
fn after_digits(m: &mut Matcher, before: &Positions, format: &Amount) -> Positions {
    let ungrouped = m.then(before, &[digits(1)]);
    let ungrouped = m.repeat(&ungrouped, &[digits(1)]);
    let groups_of = |count: usize| -> Vec<Pattern> {
        let separators = characters(format.style.separators).into_iter();
        separators.map(|separator| [separator, digits(count)].concat()).collect()
    };
    let first_group = |more: usize| [sets(&[NONZERO_DIGITS]), digits(more)].concat();
    let grouped = m.then(before, &(0..format.style.group).map(first_group).collect::<Vec<_>>());
    let grouped = m.repeat(&grouped, &groups_of(format.style.group));
    let grouped = m.then(&grouped, &groups_of(3));
    let whole = m.either(&ungrouped, &grouped);
    if format.is_raised {
        return m.maybe(&whole, &[sets(&[&[format.style.point as u8], DIGITS, DIGITS])]);
    }
    with_fraction(m, &whole, format.style.point)
}

fn with_fraction(m: &mut Matcher, whole: &Positions, point: char) -> Positions {
    let fraction = m.then(whole, &[sets(&[&[point as u8], DIGITS])]);
    let fraction = m.repeat(&fraction, &[digits(1)]);
    m.either(whole, &fraction)
}

fn digits(count: usize) -> Pattern {
    vec![DIGITS.to_vec(); count]
}
