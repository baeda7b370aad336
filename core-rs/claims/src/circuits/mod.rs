//! Claims and commitments inside a proof.
//!
//! Each function reads a window of hidden bytes that starts at the value's first byte: a JSON string's
//! opening quote, or the first byte of a header's value or of a committed text. The caller proves that it
//! starts there. The window has the width that `window` gives, or less where the message ends.
//!
//! A JSON number is parsed in place. Any other value is first decoded to zero-padded UTF-8, so that the
//! parsers of numbers, dates and strings know nothing of ends, escapes and charsets.

mod calendar;
mod compact;
mod date;
mod decimal;
mod decode;
mod literal;
mod number;
mod positions;
mod source;
mod text;
mod unescape;
mod words;

use std::ops::RangeInclusive;

use jurat_circuits::{Bit, Builder};

use crate::{
    Encoding, Notation, NumberFormat, Op, Predicate, encoding::TEXT_LIMB_LEN, format::CENT_PLACES,
    notation::ReadLimits, predicate::Bound,
};
use decimal::HiddenDecimal;
use decode::decode;
use positions::Matcher;
use text::Text;
pub use words::Byte;

/// Set only if the window holds a well-formed value and its end, and `predicate` holds of the whole value.
pub fn claim(b: &mut Builder, predicate: &Predicate, notation: &Notation, window: &[Byte]) -> Bit {
    let (is_json, is_eq) = (Bit::constant(*notation == Notation::Json), predicate.op() == Op::Eq);
    let (valid, holds) = match &predicate.bound {
        Bound::Number(bound) => {
            let (valid, number) = read_number(b, predicate.number_format(), notation, window);
            let (less, equal) = number.compare(b, bound);
            (valid, accepts(b, predicate.op(), less, equal))
        }
        Bound::Date(bound) if predicate.format().is_none() => {
            let (valid, date) = read_date(b, notation, window);
            let (less, equal) = date.compare(b, *bound);
            (valid, accepts(b, predicate.op(), less, equal))
        }
        Bound::Date(_) | Bound::Instant(_) | Bound::Time(_) => {
            let format = predicate.date_format();
            let span = format.as_ref().and_then(|format| predicate.span(format.value_type()));
            let Some((format, span)) = format.zip(span) else { return Bit::ZERO };
            let (valid, moment) = calendar::read(b, &format, notation, window);
            let (less, equal) = moment.compare(b, &span);
            (valid, accepts(b, predicate.op(), less, equal))
        }
        Bound::Text { .. } => {
            let (valid, bytes) = decode(b, notation, predicate.limits(notation), window);
            let mut text = Text::new(b, bytes);
            (valid, text_holds(b, &mut text, predicate))
        }
        Bound::Boolean(bound) => {
            (is_json, literal::is(b, window, if *bound == is_eq { "true" } else { "false" }))
        }
        Bound::Null if is_eq => (is_json, literal::is(b, window, "null")),
        Bound::Null => (is_json, literal::is_not_null(b, window)),
    };
    b.and(valid, holds)
}

/// A bit that is set only if the window holds a value that fits `encoding`, and the value's limbs. Each limb
/// is little-endian, of the length that [`Encoding::limb_bits`] gives.
pub fn limbs(
    b: &mut Builder,
    encoding: &Encoding,
    notation: &Notation,
    window: &[Byte],
) -> (Bit, Vec<Vec<Bit>>) {
    if encoding.validate().is_err() {
        let zeros = encoding.limb_bits().into_iter().map(|bits| vec![Bit::ZERO; bits]);
        return (Bit::ZERO, zeros.collect());
    }
    match encoding {
        Encoding::Number { format, scale } => {
            let (valid, number) = read_number(b, format.as_ref(), notation, window);
            let (fits, limb) = number.limb(b, *scale);
            (b.and(valid, fits), vec![limb])
        }
        Encoding::Date => {
            let (valid, date) = read_date(b, notation, window);
            (valid, vec![date.limb(b)])
        }
        Encoding::Moment { format } => {
            let (valid, moment) = calendar::read(b, format, notation, window);
            let (fits, limb) = moment.limb(b);
            (b.and(valid, fits), vec![limb])
        }
        Encoding::Text { .. } | Encoding::LongText { .. } => {
            let (valid, bytes) = decode(b, notation, encoding.limits(notation), window);
            (valid, bytes.chunks(TEXT_LIMB_LEN).map(<[Byte]>::concat).collect())
        }
    }
}

/// The first `len` of the bytes that are marked, padded with zeros.
pub fn marked_bytes(b: &mut Builder, bytes: &[(Bit, Byte)], len: usize) -> Vec<Byte> {
    let slots: Vec<_> =
        bytes.iter().map(|&(is_marked, byte)| compact::Slot::new(b, is_marked, byte)).collect();
    compact::compact(b, &slots, len).1
}

fn read_number(
    b: &mut Builder,
    format: Option<&NumberFormat>,
    notation: &Notation,
    window: &[Byte],
) -> (Bit, HiddenDecimal) {
    let (amount, in_cents) = NumberFormat::parts(format);
    let (readable, (valid, number)) = match amount {
        None => (Bit::constant(*notation == Notation::Json), number::json(b, window)),
        Some(amount) => {
            let (decoded, bytes) = decode(b, notation, ReadLimits::NUMBER, window);
            (decoded, number::formatted(b, amount, bytes))
        }
    };
    (b.and(readable, valid), if in_cents { number.lowered(b, CENT_PLACES) } else { number })
}

fn read_date(b: &mut Builder, notation: &Notation, window: &[Byte]) -> (Bit, date::HiddenDate) {
    let (decoded, bytes) = decode(b, notation, ReadLimits::DATE, window);
    let (valid, date) = date::parse(b, bytes);
    (b.and(decoded, valid), date)
}

fn accepts(b: &mut Builder, op: Op, less: Bit, equal: Bit) -> Bit {
    match op {
        Op::Eq => equal,
        Op::Ne => !equal,
        Op::Lt => less,
        Op::Ge => !less,
        Op::Le => b.or(less, equal),
        Op::Gt => !b.or(less, equal),
        Op::In | Op::StartsWith | Op::EndsWith | Op::Contains => Bit::ZERO,
    }
}

fn text_holds(b: &mut Builder, text: &mut Text, predicate: &Predicate) -> Bit {
    let op = predicate.op();
    let starts = if matches!(op, Op::EndsWith | Op::Contains) { text.len() } else { 1 };
    // No value holds a NUL, so one marks the end.
    let end: &[u8] = if matches!(op, Op::StartsWith | Op::Contains) { b"" } else { b"\0" };
    let mut matches = Vec::new();
    for item in predicate.value().items() {
        let needle = [item.as_bytes(), end].concat();
        matches.extend((0..starts).map(|at| text.has(b, at, &needle)));
    }
    let found = b.any(&matches);
    if op != Op::Ne {
        return found;
    }
    // Otherwise a value in Latin-1 would differ from its own text.
    let readable = is_utf8(&mut Matcher { b, text });
    b.and(readable, !found)
}

/// Whether zero-padded text is UTF-8 (RFC 3629, section 4).
fn is_utf8(m: &mut Matcher) -> Bit {
    const TAIL: RangeInclusive<u8> = 0x80..=0xbf;
    let characters: [&[RangeInclusive<u8>]; 9] = [
        &[0x01..=0x7f],
        &[0xc2..=0xdf, TAIL],
        &[0xe0..=0xe0, 0xa0..=0xbf, TAIL],
        &[0xe1..=0xec, TAIL, TAIL],
        &[0xed..=0xed, 0x80..=0x9f, TAIL],
        &[0xee..=0xef, TAIL, TAIL],
        &[0xf0..=0xf0, 0x90..=0xbf, TAIL, TAIL],
        &[0xf1..=0xf3, TAIL, TAIL, TAIL],
        &[0xf4..=0xf4, 0x80..=0x8f, TAIL, TAIL],
    ];
    let patterns = characters.map(|bytes| bytes.iter().cloned().map(Vec::from_iter).collect());
    let text = m.repeat(&m.start(), &patterns);
    m.ends_at(&text, b"\0")
}
