//! Reads a hidden `YYYY-MM-DD`. A regular expression accepts only real days, and the eight digits compare
//! as one integer.

use jurat_circuits::{Bit, Builder};

use super::words::{Byte, resized};
use super::{
    decimal::from_digits,
    positions::{Matcher, Pattern, literal, sets},
    text::{DIGITS, Text},
};
use crate::{Date, date::TIME_TAIL};

/// The digits of YYYYMMDD.
pub(super) struct HiddenDate([[Bit; 4]; 8]);

/// Whether zero-padded text is a real day, perhaps followed by a time, and that day.
pub(super) fn parse(b: &mut Builder, bytes: Vec<Byte>) -> (Bit, HiddenDate) {
    let mut text = Text::new(b, bytes);
    let mut m = Matcher { b, text: &mut text };
    let day = m.then(&m.start(), &days());
    let time = m.then(&day, &[sets(&[b"T ", b"012", DIGITS, b":", b"012345", DIGITS])]);
    let time = m.repeat(&time, &[sets(&[TIME_TAIL])]);
    let whole = m.either(&day, &time);
    let valid = m.ends_at(&whole, b"\0");
    (valid, HiddenDate([0, 1, 2, 3, 5, 6, 8, 9].map(|at| text.digit(at))))
}

/// Patterns that together match exactly the days of the Gregorian calendar.
fn days() -> Vec<Pattern> {
    let pairs = |pairs: &[[&[u8]; 2]]| pairs.iter().map(|pair| sets(pair)).collect::<Vec<_>>();
    let any = pairs(&[[DIGITS, DIGITS]]);
    let fourth = pairs(&[[b"0", b"48"], [b"2468", b"048"], [b"13579", b"26"]]);
    let zero = vec![literal("00")];
    let months = pairs(&[[b"0", b"123456789"], [b"1", b"012"]]);
    let to_28 = pairs(&[[b"0", b"123456789"], [b"1", DIGITS], [b"2", b"012345678"]]);
    let not_february = pairs(&[[b"0", b"13456789"], [b"1", b"012"]]);
    let long_months = pairs(&[[b"0", b"13578"], [b"1", b"02"]]);
    let (february, day_29) = (vec![literal("02")], vec![literal("29")]);
    let dash = vec![literal("-")];
    let shapes = [
        [&any, &any, &months, &to_28],
        [&any, &any, &not_february, &vec![literal("29"), literal("30")]],
        [&any, &any, &long_months, &vec![literal("31")]],
        [&any, &fourth, &february, &day_29],
        [&[&fourth[..], &zero].concat(), &zero, &february, &day_29],
    ];
    let spell_out = |[century, year, month, day]: [&Vec<Pattern>; 4]| {
        [century, year, &dash, month, &dash, day].into_iter().fold(vec![vec![]], followed_by)
    };
    shapes.into_iter().flat_map(spell_out).collect()
}

fn followed_by(heads: Vec<Pattern>, tails: impl AsRef<[Pattern]>) -> Vec<Pattern> {
    let tails = tails.as_ref();
    heads.iter().flat_map(|head| tails.iter().map(move |tail| [&head[..], tail].concat())).collect()
}

impl HiddenDate {
    /// Whether this is before `bound`, and whether it is the same day.
    pub fn compare(&self, b: &mut Builder, bound: Date) -> (Bit, Bit) {
        let ours: Vec<Bit> = self.0.into_iter().rev().flatten().collect();
        let digit = |place: u32| Bit::number((bound.number() / 10u32.pow(place) % 10).into(), 4);
        let theirs: Vec<Bit> = (0..8).flat_map(digit).collect();
        (b.less_than(&ours, &theirs), b.equal(&ours, &theirs))
    }

    /// YYYYMMDD + 2^63.
    pub fn limb(&self, b: &mut Builder) -> Vec<Bit> {
        let mut limb = resized(&from_digits(b, self.0, 27), 63);
        limb.push(Bit::ONE);
        limb
    }
}
