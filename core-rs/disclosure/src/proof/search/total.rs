//! Counts, adds up or ranks the elements of a hidden array, as its bytes go by.
//!
//! An amount's decimal digits are gathered in a register. Whether its element passes shows only at the
//! element's end. The next amount is then some bytes away, so the arithmetic is a chore that runs once in
//! that many bytes. It is done on decimal digits, which needs no conversion and is exact.

use jurat_circuits::stream::{Part, Registers, Signal, Step};
use jurat_circuits::{Bit, Builder, Wire};
use jurat_claims::selectors::{Aggregate, Filter, PathStep};
use serde::{Deserialize, Serialize};

use super::faults::UNREADABLE;
use super::lexer::Lexeme;
use super::paths::{Children, Follower};

/// A result is a signed integer of this width, in units of the amounts' last decimal.
pub const RESULT_BITS: usize = 128;
/// A proof holds fewer than 10^7 elements, so with these more digits no sum overflows. The last is its sign.
const SPARE_DIGITS: usize = 8;
const COUNT_BITS: usize = 24;

/// How many digits an amount may have. The prover names the first that fits, since each digit costs gates
/// at every byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Precision {
    Usual,
    Large,
    Fine,
}

impl Precision {
    pub const ALL: [Self; 3] = [Self::Usual, Self::Large, Self::Fine];

    /// The digits before the point, and after it.
    pub fn digits(self) -> (usize, usize) {
        [(9, 3), (18, 12), (12, 18)][self as usize]
    }
}

/// One total of the array that a search reads.
#[derive(Clone, PartialEq)]
pub struct ListTotal {
    pub function: Aggregate,
    pub filter: Option<Filter>,
    pub key: Vec<PathStep>,
    pub precision: Precision,
    /// The amounts are strings such as `"-12.50"`, and not numbers.
    pub is_quoted: bool,
}

pub fn part(index: usize) -> Part {
    ("total", index)
}

impl ListTotal {
    /// The decimals of its result.
    pub fn scale(&self) -> usize {
        if self.function == Aggregate::Count { 0 } else { self.precision.digits().1 }
    }

    fn amount_bits(&self) -> usize {
        4 * (self.precision.digits().0 + self.precision.digits().1)
    }

    /// The fewest bytes from the comma after an element to the next amount, that comma included. A count has
    /// no chore.
    pub fn period(&self) -> Option<usize> {
        let shortest = |step: &PathStep| match step {
            PathStep::Name(name) => name.len() + r#"{"":"#.len(),
            _ => 1,
        };
        (self.function != Aggregate::Count)
            .then(|| 1 + self.key.iter().map(shortest).sum::<usize>())
    }

    pub(super) fn read<'a>(
        &self,
        step: &'a Step,
        lexeme: &Lexeme<'a>,
        follower: &Follower<'a, '_>,
        children: Children<'a>,
    ) {
        step.forbid(UNREADABLE, follower.root() & !children.is_array);
        let passes = self
            .filter
            .as_ref()
            .map_or(step.constant(true), |it| follower.passes(children, it, true));
        let counts = children.ends & passes;
        if self.function == Aggregate::Count {
            let count =
                step.count(&step.get_word("result", COUNT_BITS), counts, step.constant(false)).0;
            return step.set_word("result", count);
        }
        let starts = follower.follow(children.starts, 1, &self.key);
        // The chore has emptied the register by now, unless the key is repeated.
        step.forbid(UNREADABLE, starts & step.get("filled"));
        step.set("filled", step.get("filled") ^ starts);
        let (is_read, is_broken) = self.gather(step, lexeme, starts);
        let is_good = step.seen("read", is_read, children.starts)
            & !step.seen("broken", is_broken, children.starts);
        step.forbid(UNREADABLE, counts & !is_good);
        step.set("ended", step.get("ended") | children.ends);
        step.set("counts", step.get("counts") ^ counts);
    }

    /// Gathers the digits of the amount that `starts`. Returns a pulse at its end, and one at any flaw.
    fn gather<'a>(
        &self,
        step: &'a Step,
        lexeme: &Lexeme<'a>,
        starts: Signal<'a>,
    ) -> (Signal<'a>, Signal<'a>) {
        let byte = &lexeme.byte;
        let (is_first, ends) = match self.is_quoted {
            true => (step.previous("quote", starts & lexeme.opens_string), lexeme.closes_string),
            false => (starts & (lexeme.is_digit ^ byte.is(b'-')), lexeme.is_between),
        };
        let reached = is_first ^ step.get("inside");
        let (is_read, is_inside) = (reached & ends, reached & !ends);
        step.set("inside", is_inside);
        let (is_digit, is_minus) = (is_inside & byte.is_in(b'0'..=b'9'), is_first & byte.is(b'-'));
        let is_point = is_inside & byte.is(b'.') & !step.get("in fraction");
        step.flag("in fraction", is_point, is_read);
        step.set("negative", step.get("negative") ^ is_minus);
        let lacks_digit = (is_read ^ is_point) & !step.previous("after digit", is_digit);

        // A negative sum adds 9 minus each digit. That is stored XOR 9, so that empty places stay zero.
        let (own, flips) =
            (&byte.bits, step.get("negative") & step.constant(self.function == Aggregate::Sum));
        let digit =
            [own[0], own[1], own[2] ^ (flips & own[1]), own[3] ^ (flips & (own[1] | own[2]))];
        let (whole_len, fraction_len) = self.precision.digits();
        let mut amount = step.get_word("amount", self.amount_bits());
        let (fraction, whole) = amount.split_at_mut(4 * fraction_len);

        let is_decimal = is_digit & step.get("in fraction");
        let due = step.chain(
            "decimals",
            step.previous("after point", is_point),
            vec![is_digit; fraction_len],
        );
        let due = &due[..fraction_len];
        for (place, &is_due) in fraction.rchunks_mut(4).zip(due) {
            place
                .iter_mut()
                .zip(digit)
                .for_each(|(stored, bit)| *stored = *stored ^ (is_due & is_digit & bit));
        }
        let is_too_fine = is_decimal & !step.one_of(due.iter().copied()) & !byte.is(b'0');

        let shifts = is_digit ^ is_decimal;
        let is_too_large = shifts & step.any(whole[4 * (whole_len - 1)..].iter().copied());
        let shifted = [&digit[..], whole].concat();
        whole
            .iter_mut()
            .zip(shifted)
            .for_each(|(stored, lower)| *stored = shifts.select(lower, *stored));
        step.set_word("amount", amount);
        (
            is_read,
            (is_inside ^ is_digit ^ is_minus ^ is_point)
                | lacks_digit
                | (is_too_fine ^ is_too_large),
        )
    }

    /// Takes in the amount of an element that has ended, and empties the register.
    pub(super) fn do_chore(&self, step: &Step) {
        if self.function == Aggregate::Count {
            return;
        }
        let (has_ended, counts, no) = (step.get("ended"), step.get("counts"), step.constant(false));
        let (amount, is_negative) =
            (step.get_word("amount", self.amount_bits()), step.get("negative"));
        step.set_word("amount", amount.iter().map(|&bit| bit & !has_ended));
        for register in ["negative", "filled"] {
            step.set(register, step.get(register) & !has_ended);
        }
        step.set("ended", no);
        step.set("counts", no);
        step.set("has any", step.get("has any") | counts);

        if self.function == Aggregate::Sum {
            let (mut sum, mut carry) =
                (step.get_word("result", self.result_bits()), is_negative & counts);
            let (nine, mut added) =
                ([carry, no, no, carry], amount.into_iter().map(|bit| bit & counts));
            for digit in sum.chunks_mut(4) {
                let other = nine.map(|of_nine| added.next().unwrap_or(no) ^ of_nine);
                carry = add_digit(step, digit, &other, carry);
            }
            return step.set_word("result", sum);
        }
        // With a negative amount's bits flipped, amounts are ordered as unsigned numbers are.
        let rank: Vec<_> =
            amount.iter().map(|&bit| bit ^ is_negative).chain([!is_negative]).collect();
        let best = step.get_word("result", self.result_bits());
        let is_less =
            rank.iter().zip(&best).fold(no, |less, (&own, &best)| (own ^ best).select(best, less));
        let wins = counts
            & (!step.get("has any") | (is_less ^ step.constant(self.function == Aggregate::Max)));
        step.set_word(
            "result",
            rank.into_iter().zip(best).map(|(own, best)| wins.select(own, best)),
        );
    }

    fn result_bits(&self) -> usize {
        match self.function {
            Aggregate::Count => COUNT_BITS,
            Aggregate::Sum => self.amount_bits() + 4 * SPARE_DIGITS,
            Aggregate::Min | Aggregate::Max => self.amount_bits() + 1,
        }
    }

    /// What [`Self::result`] takes, once the array has ended.
    pub fn registers<W: Wire>(&self, registers: &Registers<W>, index: usize) -> Vec<W> {
        [
            registers.word(part(index), "result", self.result_bits()),
            vec![registers.get(part(index), "has any")],
        ]
        .concat()
    }

    /// Takes [`Self::registers`] as inputs, and gives the result and whether an amount went into it.
    pub fn result(&self, b: &mut Builder) -> (Vec<Bit>, Bit) {
        let (stored, has_any) = (b.inputs(self.result_bits()), b.input());
        let widened = |bits: &[Bit]| [bits, &vec![Bit::ZERO; RESULT_BITS - bits.len()]].concat();
        let to_binary = |b: &mut Builder, digits: &[Bit]| {
            digits.rchunks(4).fold(widened(&[]), |number, digit| {
                let shifted =
                    |by: usize| [&vec![Bit::ZERO; by], &number[..RESULT_BITS - by]].concat();
                let tenfold = b.add(&shifted(1), &shifted(3));
                b.add(&tenfold, &widened(digit))
            })
        };
        let result = match self.function {
            Aggregate::Count => widened(&stored),
            Aggregate::Sum => {
                // A negative sum is held as 10^digits less its size, and its first digit is 9.
                let (digits, is_negative) = (&stored[..stored.len() - 4], stored[stored.len() - 1]);
                let power = Bit::number(10u128.pow(digits.len() as u32 / 4), RESULT_BITS);
                let (number, excess) =
                    (to_binary(b, digits), b.select_words(is_negative, &power, &widened(&[])));
                b.subtract(&number, &excess).0
            }
            Aggregate::Min | Aggregate::Max => {
                let (rank, is_negative) = (&stored[..stored.len() - 1], !stored[stored.len() - 1]);
                let digits = b.xor_words(rank, &vec![is_negative; rank.len()]);
                let size = to_binary(b, &digits);
                let flipped = b.xor_words(&size, &[is_negative; RESULT_BITS]);
                b.add_with_carry(&flipped, &widened(&[]), is_negative).0
            }
        };
        (result, has_any)
    }
}

/// Adds a decimal digit and a carry to `digit`, and returns the carry out: 8 ANDs.
fn add_digit<'a>(
    step: &'a Step,
    digit: &mut [Signal<'a>],
    other: &[Signal<'a>],
    carry: Signal<'a>,
) -> Signal<'a> {
    let (sum, sixteen) = step.add(digit, other, carry);
    let (exceeds, no) = (sixteen ^ (sum[3] & (sum[1] | sum[2])), step.constant(false));
    digit.copy_from_slice(&step.add(&sum, &[no, exceeds, exceeds, no], no).0);
    exceeds
}
