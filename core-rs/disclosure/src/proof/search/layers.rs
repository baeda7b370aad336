//! The escapes of JSON strings and of HTML, decoded as the hidden bytes go by.
//!
//! An escape gives its bytes at its last positions, and none at the others. A character that this does
//! not decode exactly, such as an emoji, starts with 0xFF, which no text in UTF-8 holds.

use jurat_circuits::stream::{Part, Signal, Step, Symbol};
use jurat_content::json::{ENTITIES, Layer};

/// A byte that a decoder may give.
#[derive(Clone, Copy)]
pub struct Decoded<'a> {
    pub is_ready: Signal<'a>,
    pub bits: [Signal<'a>; 8],
}

/// The part of a layer, counted from the outermost. Its register `busy` is set inside an escape.
pub fn part(depth: usize) -> Part {
    ("layer", depth)
}

/// Takes `layers` off a byte. With `at_quote`, the innermost starts at its string's opening quote.
/// Once a layer has ended, or met what it cannot decode, no more bytes come.
pub fn unwrap<'a>(
    step: &'a Step,
    byte: &Symbol<'a>,
    layers: &[Layer],
    at_quote: bool,
) -> (Signal<'a>, Symbol<'a>) {
    let (mut is_ready, mut byte) = (step.constant(true), byte.clone());
    for (depth, &layer) in layers.iter().enumerate() {
        let decode = || {
            let (decoded, ends) = match layer {
                Layer::String => string_layer(step, &byte, at_quote && depth + 1 == layers.len()),
                _ => entities(step, &byte, layer == Layer::Text),
            };
            (decoded, step.seen("ended", ends, step.constant(false)))
        };
        let (decoded, has_ended) = step.part(part(depth), || step.when(is_ready, decode));
        (is_ready, byte) =
            (is_ready & decoded.is_ready & !has_ended, Symbol::new(step, decoded.bits));
    }
    (is_ready, byte)
}

fn string_layer<'a>(
    step: &'a Step,
    byte: &Symbol<'a>,
    at_quote: bool,
) -> (Decoded<'a>, Signal<'a>) {
    let has_begun =
        if at_quote { step.previous("begun", step.constant(true)) } else { step.constant(true) };
    let escapes = Escapes::read(step, byte, has_begun);
    (escapes.decode(step, byte), escapes.closes ^ (!has_begun & !byte.is(b'"')))
}

/// Where a byte stands among the escapes of a JSON string.
pub struct Escapes<'a> {
    /// It is the string's closing quote.
    pub closes: Signal<'a>,
    /// It stands for itself, or with a backslash before it for one byte.
    is_single: Signal<'a>,
    is_escaped: Signal<'a>,
    /// It is that digit of a `\u`.
    digits: Vec<Signal<'a>>,
}

impl<'a> Escapes<'a> {
    pub fn read(step: &'a Step, byte: &Symbol<'a>, in_string: Signal<'a>) -> Self {
        let (is_escaped, digits) = (step.get("escaped"), step.get_word("digit", 4));
        let is_plain = in_string ^ step.get("busy");
        let (escapes, closes) = (is_plain & byte.is(b'\\'), is_plain & byte.is(b'"'));
        let starts_code = is_escaped & byte.is(b'u');
        step.set("escaped", escapes);
        step.set_word("digit", [starts_code, digits[0], digits[1], digits[2]]);
        step.set("busy", escapes ^ starts_code ^ digits[0] ^ digits[1] ^ digits[2]);
        Self {
            closes,
            is_single: is_plain ^ escapes ^ closes ^ is_escaped ^ starts_code,
            is_escaped,
            digits,
        }
    }

    /// Decodes well enough to compare with printable ASCII, for a third of the gates: an escaped control
    /// character gives some other one, and an escape beyond ASCII gives some byte beyond it.
    pub fn decode_ascii(&self, step: &'a Step, byte: &Symbol<'a>) -> Decoded<'a> {
        let (own, digits, no) = (byte.bits, &self.digits, step.constant(false));
        let is_beyond =
            ((digits[0] ^ digits[1]) & !byte.is(b'0')) ^ (digits[2] & (own[3] ^ own[6]));
        step.seen("beyond ASCII", is_beyond, digits[3]);
        let last = step.get_word("last digit", 3);
        step.set_word("last digit", own[..3].iter().copied());
        let (is_letter, is_control) = (digits[3] & own[6], self.is_escaped & own[6] & own[5]);
        let low = step.add(&own[..4], &[is_letter, no, no, is_letter], no).0;
        let high = [own[4], own[5] ^ is_control, own[6] ^ is_control, own[7]];
        let of_code = [last[0], last[1], last[2], step.get("beyond ASCII")];
        let bits = std::array::from_fn(|at| {
            if at < 4 { low[at] } else { digits[3].select(of_code[at - 4], high[at - 4]) }
        });
        Decoded { is_ready: self.is_single ^ digits[3], bits }
    }

    /// Outside strings nothing is ready, and the bits are the byte's own.
    pub fn decode(&self, step: &'a Step, byte: &Symbol<'a>) -> Decoded<'a> {
        let (no, escaped, digits) = (step.constant(false), self.is_escaped, &self.digits);
        // Each byte of the UTF-8 needs only this digit of the code and the one before.
        let (own, last) = (hex_digit(step, byte), step.get_word("last digit", 4));
        step.set_word("last digit", own.iter().copied());
        let needs_three = step.any(last.iter().copied().chain([own[3]]));
        let is_surrogate = step.equals(&last, 0xd) & own[3];
        let had_three = step.previous("three", needs_three);
        let needs_two = needs_three | had_three;
        let had_two = step.previous("two", needs_two);
        let lead = [last[0], last[1] ^ is_surrogate, last[2], last[3], is_surrogate, !no, !no, !no];
        let middle = [own[2], own[3], last[0], last[1], last[2], last[3], !had_three, !no];
        let end = [own[0], own[1], own[2], own[3], last[0], last[1], last[2] & !had_two, had_two];

        let simple = [(b'b', 8), (b'f', 12), (b'n', b'\n'), (b'r', b'\r'), (b't', b'\t')];
        let bits = std::array::from_fn(|at| {
            let changes =
                simple.iter().filter(|(letter, meaning)| (letter ^ meaning) >> at & 1 == 1);
            let own =
                byte.bits[at] ^ step.one_of(changes.map(|(letter, _)| escaped & byte.is(*letter)));
            let of_code = [lead, middle, end].into_iter().zip(&digits[1..]);
            (own & !step.one_of(digits[1..].iter().copied()))
                ^ step.one_of(of_code.map(|(it, &is)| it[at] & is))
        });
        let is_ready =
            self.is_single ^ (digits[1] & needs_three) ^ (digits[2] & needs_two) ^ digits[3];
        Decoded { is_ready, bits }
    }
}

/// The value of a hexadecimal digit: a letter's low nibble is 9 short of it.
fn hex_digit<'a>(step: &'a Step, byte: &Symbol<'a>) -> Vec<Signal<'a>> {
    let (letter, no) = (byte.bits[6], step.constant(false));
    step.add(&byte.bits[..4], &[letter, no, no, letter], no).0
}

/// Decodes [`ENTITIES`] and numeric references, and says whether the layer ends at this byte.
fn entities<'a>(step: &'a Step, byte: &Symbol<'a>, ends_at_tag: bool) -> (Decoded<'a>, Signal<'a>) {
    let (no, is_busy) = (step.constant(false), step.get("busy"));
    let opens = !is_busy & byte.is(b'&');
    let closes = is_busy & byte.is(b';');
    step.set("busy", is_busy ^ opens ^ closes);
    let is_first = step.previous("opened", opens);
    let named = ENTITIES.map(|(name, meaning)| {
        let letters = name.bytes().take(name.len() - 1).map(|letter| byte.is(letter));
        (step.chain(name, is_first, letters)[name.len() - 1] & closes, meaning)
    });

    let after_hash = step.previous("hash", is_first & byte.is(b'#'));
    let (was_decimal, was_hex) = (step.get("decimal"), step.get("hex"));
    let is_decimal = (after_hash ^ was_decimal) & byte.is_in(b'0'..=b'9');
    let is_hex = was_hex & byte.is_in((0..0x80).filter(u8::is_ascii_hexdigit));
    step.set("decimal", is_decimal);
    step.set("hex", is_hex ^ (after_hash & byte.is_any_case(b'x')));
    let (code, digit) = (step.get_word("code", 7), hex_digit(step, byte));
    let shifted = |by: usize| [vec![no; by], code.clone(), vec![no; 4 - by]].concat();
    let tenfold = step.add(&shifted(1), &shifted(3), no).0;
    let moved: Vec<_> = shifted(4)
        .into_iter()
        .zip(tenfold)
        .map(|(hex, ten)| (hex & is_hex) ^ (ten & is_decimal))
        .collect();
    let digit: Vec<_> =
        digit.into_iter().map(|bit| bit & (is_hex ^ is_decimal)).chain([no; 7]).collect();
    let next = step.add(&moved, &digit, no).0;
    step.set_word("code", next[..7].iter().copied());
    step.seen("beyond ASCII", step.any(next[7..].iter().copied()), opens);

    let numbered = (was_decimal ^ was_hex) & closes;
    let is_inexact = step.get("beyond ASCII");
    let bits = std::array::from_fn(|at| {
        let of_name =
            step.one_of(named.iter().filter(|(_, meaning)| meaning >> at & 1 == 1).map(|it| it.0));
        let of_code = code.get(at).map_or(is_inexact, |&bit| bit | is_inexact);
        (byte.bits[at] & !is_busy) ^ of_name ^ (of_code & numbered)
    });
    let is_known = numbered ^ step.one_of(named.map(|it| it.0));
    // A reference that ends without a semicolon, or with no name that is known, could mean anything.
    let may_go_on =
        byte.is_in((0..0x80).filter(|it: &u8| it.is_ascii_alphanumeric() || *it == b'#'));
    let is_unknown = (is_busy & !may_go_on) ^ is_known;
    let is_tag = if ends_at_tag { byte.is(b'<') } else { no };
    (Decoded { is_ready: !(is_busy ^ opens) ^ is_known, bits }, is_unknown | is_tag)
}
