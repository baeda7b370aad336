//! Reads hidden dates, instants and times in a [`DateFormat`].
//!
//! A format is a row of steps, each a choice among literals that have a `value`. A one-hot cursor takes the
//! steps in turn. The result is `Σ worth(field, value)` over the choices taken: YYYYMMDD for a date, or
//! else nanoseconds.

use std::ops::RangeInclusive;

use jurat_circuits::{Bit, Builder};

use super::words::{Byte, gather, one_of, resized};
use super::{decimal::biased, decode::decode, number, text::Text};
use crate::{
    DateFormat, Notation, ValueType,
    calendar::{
        DateLayout,
        steps::{self, DateField, DateStep},
    },
    instant::DAY,
};

/// Two's complement. Ten thousand years of nanoseconds fit.
const WIDTH: usize = 70;
const MONTH_LENS: [i64; 12] = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
/// From the last day of the year -1 to 1970-01-01, without the leap day of the year 0.
const DAYS_TO_1970: i64 = 719_528;

/// A date as YYYYMMDD, or the nanoseconds since 1970 or since midnight.
pub(super) struct HiddenMoment(Vec<Bit>);

/// Whether the window holds a value in `format` and its end, and that value.
pub(super) fn read(
    b: &mut Builder,
    format: &DateFormat,
    notation: &Notation,
    window: &[Byte],
) -> (Bit, HiddenMoment) {
    let (decoded, bytes) = decode(b, notation, format.limits(), window);
    let tokens = match &format.layout {
        DateLayout::Pattern(tokens) => tokens,
        DateLayout::Epoch(places) => {
            let (is_number, count) = number::json_up_to(b, &bytes, b"\0");
            let mut readings = vec![(b.and(decoded, is_number), count)];
            // A quote starts no number, so at most one reading is valid.
            readings.extend((*notation == Notation::Json).then(|| number::json(b, window)));
            let (mut valid, mut signed) = (Bit::ZERO, vec![Bit::ZERO; 64]);
            for (is_number, count) in readings {
                let (fits, limb) = count.limb(b, *places);
                let is_read = b.and(is_number, fits);
                gather(b, &mut signed, is_read, &biased(&limb));
                valid = b.xor(valid, is_read);
            }
            signed.resize(WIDTH, signed[63]);
            return (valid, HiddenMoment(signed));
        }
    };
    let mut cursor = Cursor::new(bytes);
    let taken = Taken(steps::of(tokens).map(|step| cursor.take(b, &step)).collect());
    let is_whole = cursor.is_at_end(b);
    let (is_real, value) = taken.value(b, format.value_type());
    (b.all(&[decoded, is_whole, is_real]), HiddenMoment(value))
}

/// A hidden place in zero-padded text.
struct Cursor {
    bytes: Vec<Byte>,
    /// One bit is set, or none once a step has failed.
    places: Vec<Bit>,
    took_some: Bit,
}

/// A step's field, and each of its values with whether it was chosen. At most one was.
type Chosen = (DateField, Vec<(Bit, i64)>);

impl Cursor {
    fn new(bytes: Vec<Byte>) -> Self {
        let places = (0..=bytes.len()).map(|at| Bit::constant(at == 0)).collect();
        Self { bytes, places, took_some: Bit::ZERO }
    }

    /// The next `len` bytes. Matching on these once is cheaper than matching at every place.
    fn ahead(&self, b: &mut Builder, len: usize) -> Text {
        let mut ahead = vec![[Bit::ZERO; 8]; len];
        for (at, &is_here) in self.places.iter().enumerate() {
            for (to, from) in ahead.iter_mut().zip(&self.bytes[at..]) {
                gather(b, to, is_here, from);
            }
        }
        Text::new(b, ahead)
    }

    fn take(&mut self, b: &mut Builder, step: &DateStep) -> Chosen {
        let mut choices: Vec<_> = step.choices.iter().collect();
        choices.sort_by_key(|(choice, _)| std::cmp::Reverse(choice.len()));
        let longest = choices.first().map_or(0, |(choice, _)| choice.len());
        let mut ahead = self.ahead(b, longest);
        let mut chosen: Vec<(Bit, i64)> = Vec::new();
        let mut lengths = vec![Bit::ZERO; longest + 1];
        for (choice, value) in &choices {
            let cases: Vec<_> = choice.bytes().map(|it| [it, it.to_ascii_uppercase()]).collect();
            let mut fits = ahead.fits(b, 0, cases.iter().map(|case| &case[..]));
            if step.is_dependent && !choice.is_empty() {
                fits = b.and(fits, self.took_some);
            }
            // Two choices both fit only if one begins the other, and then the longer one wins.
            let longer = choices.iter().zip(&chosen).filter(|(it, _)| it.0.starts_with(choice));
            let wins = one_of(b, longer.map(|(_, (wins, _))| *wins).chain([fits]));
            lengths[choice.len()] = b.xor(lengths[choice.len()], wins);
            chosen.push((wins, *value));
        }
        let mut places = vec![Bit::ZERO; self.places.len()];
        for (len, &is_len) in lengths.iter().enumerate().take(places.len()) {
            gather(b, &mut places[len..], is_len, &self.places);
        }
        (self.places, self.took_some) = (places, !lengths[0]);
        (step.field, chosen)
    }

    fn is_at_end(&self, b: &mut Builder) -> Bit {
        let is_somewhere = one_of(b, self.places.iter().copied());
        let is_padding = self.ahead(b, 1).is(b, 0, b"\0");
        b.and(is_somewhere, is_padding)
    }
}

/// What all steps chose. Any function of one step's value costs no gate.
struct Taken(Vec<Chosen>);

impl Taken {
    /// Whether there is such a day, and the value.
    fn value(&self, b: &mut Builder, value_type: ValueType) -> (Bit, Vec<Bit>) {
        if value_type == ValueType::Time {
            return (Bit::ONE, self.sum(b, WIDTH, |_, value| value.into()));
        }
        let is_round = self.test(b, DateField::Year, |year| year == 0);
        let is_fourth = self.test(b, DateField::Year, |year| year % 4 == 0);
        let is_fourth_century = self.test(b, DateField::Century, |century| century % 4 == 0);
        let is_leap = b.select(is_round, is_fourth_century, is_fourth);

        let mut faults = Vec::new();
        for day in 29..=31 {
            let is_day = self.test(b, DateField::Day, |it| it == day);
            let is_short =
                self.test(b, DateField::Month, |month| MONTH_LENS[month as usize - 1] < day);
            faults.push(b.all(&[is_day, is_short, if day == 29 { !is_leap } else { Bit::ONE }]));
        }
        let is_real = !b.any(&faults);
        if value_type == ValueType::Date {
            let number = self.sum(b, 27, |field, value| (value * field.weight()).into());
            return (is_real, resized(&number, WIDTH));
        }
        // This counts the year's own leap day, which January and February have yet to reach.
        let sum = self.sum(b, WIDTH, |field, value| {
            let days = match field {
                DateField::Century => 36_524 * value + value / 4 - DAYS_TO_1970,
                DateField::Year => 365 * value + value / 4,
                DateField::Month => MONTH_LENS[..value as usize - 1].iter().sum(),
                DateField::Day => value,
                DateField::Nanoseconds => return value.into(),
            };
            i128::from(days) * DAY
        });
        let is_early = self.test(b, DateField::Month, |month| month <= 2);
        let (is_too_late, mut back) = (b.and(is_leap, is_early), vec![Bit::ZERO; WIDTH]);
        gather(b, &mut back, is_too_late, &signed(-DAY, WIDTH));
        (is_real, b.add(&sum, &back))
    }

    /// Whether the value of a date's `field` passes `test`.
    fn test(&self, b: &mut Builder, field: DateField, test: impl Fn(i64) -> bool) -> Bit {
        let choices = self.0.iter().filter(|(own, _)| *own == field).flat_map(|(_, it)| it);
        one_of(b, choices.filter(|(_, value)| test(*value)).map(|(is_chosen, _)| *is_chosen))
    }

    /// The sum of `worth` over all steps.
    fn sum(
        &self,
        b: &mut Builder,
        width: usize,
        worth: impl Fn(DateField, i64) -> i128,
    ) -> Vec<Bit> {
        self.0.iter().fold(vec![Bit::ZERO; width], |sum, (field, choices)| {
            let mut term = vec![Bit::ZERO; width];
            for &(is_chosen, value) in choices {
                gather(b, &mut term, is_chosen, &signed(worth(*field, value), width));
            }
            b.add(&sum, &term)
        })
    }
}

fn signed(value: i128, width: usize) -> Vec<Bit> {
    (0..width).map(|at| Bit::constant(value >> at & 1 == 1)).collect()
}

impl HiddenMoment {
    /// Whether this is before `span`, and whether it is in it.
    pub fn compare(&self, b: &mut Builder, span: &RangeInclusive<i128>) -> (Bit, Bit) {
        let ours = biased(&self.0);
        let [first, last] = [span.start(), span.end()].map(|end| biased(&signed(*end, WIDTH)));
        let (is_before, is_after) = (b.less_than(&ours, &first), b.less_than(&last, &ours));
        (is_before, b.and(!is_before, !is_after))
    }

    /// Whether this fits 64 bits, and this plus 2^63.
    pub fn limb(&self, b: &mut Builder) -> (Bit, Vec<Bit>) {
        (b.equal(&self.0[63..WIDTH - 1], &self.0[64..]), biased(&self.0[..64]))
    }
}
