//! Compares each hidden string and number with public ones, as its bytes go by.

use std::cell::RefCell;

use jurat_circuits::stream::{Signal, Step};
use jurat_claims::Decimal;

use super::faults::INEXACT;
use super::lexer::Lexeme;

/// How a string or a number compares with a public one. It holds at the byte that ends it.
#[derive(Clone, Copy)]
pub struct Order<'a> {
    pub is_less: Signal<'a>,
    pub is_equal: Signal<'a>,
    /// The two are set wrongly, or may be.
    pub is_unsure: Signal<'a>,
}

/// The comparisons of one search, which share a count of the bytes or digits read so far.
pub struct Comparer<'a, 'l> {
    step: &'a Step,
    lexeme: &'l Lexeme<'a>,
    /// Entry `n` says that `n` have been read. The last entry stands for more too.
    read: Vec<Signal<'a>>,
    /// What has been compared with, so that each has its registers once.
    known: RefCell<Vec<(Vec<u8>, bool)>>,
}

/// The sign of a number, its digits, and how many of them stand before the point.
pub fn digits(number: &Decimal) -> (bool, Vec<u8>, usize) {
    let written = number.to_string();
    let size = written.trim_start_matches('-');
    (size.len() < written.len(), size.replace('.', "").into(), size.find('.').unwrap_or(size.len()))
}

impl<'a, 'l> Comparer<'a, 'l> {
    /// `longest` is the most bytes or digits in anything that will be compared with.
    pub fn new(step: &'a Step, lexeme: &'l Lexeme<'a>, longest: usize) -> Self {
        let count = step.get_word("read", (usize::BITS - longest.leading_zeros()) as usize);
        let mut read = step.one_hot(&count);
        read.truncate(longest);
        read.push(!step.one_of(read.iter().copied()));
        let grows = (lexeme.in_string ^ lexeme.is_digit) & !read[longest];
        let (next, _) = step.count(&count, grows, step.constant(false));
        step.set_word("read", next.into_iter().map(|bit| bit & !lexeme.is_between));
        Self { step, lexeme, read, known: RefCell::default() }
    }

    /// At a closing quote. With `needs_order` unset, only equality is right.
    pub fn string(&self, text: &[u8], needs_order: bool) -> Order<'a> {
        self.in_own_part(text, needs_order, || {
            let (step, content) = (self.step, &self.lexeme.content);
            let (differs, order) =
                self.compare(text, content, self.lexeme.in_string, true, needs_order);
            // Such a character is surely greater than any of ASCII.
            let is_inexact = differs & self.expected(text, 7) & step.all(*content);
            let is_unsure = match text.is_ascii() {
                true => step.constant(false),
                false => {
                    step.flag("unsure", is_inexact, self.lexeme.is_between) | step.get("unsure")
                }
            };
            Order { is_unsure, ..order }
        })
    }

    /// At a closing quote, for a `day` in ISO form. A time may follow the hidden day, and is ignored. It is
    /// unsure of any string that does not start as such a day does.
    pub fn day(&self, day: &[u8]) -> Order<'a> {
        self.in_own_part(&[b"\xfe", day].concat(), true, || {
            let (step, lexeme, is_whole) = (self.step, self.lexeme, self.has_read(day.len()));
            let is_read = lexeme.in_string & !is_whole;
            let (_, order) = self.compare(day, &lexeme.content[..4], is_read, false, true);
            let is_dash = lexeme.byte.is(b'-');
            let fits = self.read[4] ^ self.read[7];
            let fits = fits.select(is_dash, lexeme.byte.is_in(b'0'..=b'9'));
            step.seen("no day", is_read & !fits, lexeme.is_between);
            Order { is_unsure: step.get("no day") | !is_whole, ..order }
        })
    }

    /// At the byte after a number.
    pub fn number(&self, number: &Decimal) -> Order<'a> {
        let (step, lexeme) = (self.step, self.lexeme);
        let (is_negative, digits, whole_len) = digits(number);
        let so_far = |register, set: Signal<'a>| {
            step.seen(register, set & !lexeme.is_between, lexeme.is_between);
            step.get(register)
        };
        let (has_minus, in_fraction) =
            (so_far("minus", lexeme.byte.is(b'-')), so_far("point", lexeme.byte.is(b'.')));
        let is_unsure = so_far("exponent", lexeme.byte.is_any_case(b'e'));
        // No JSON string is spelled so, which keeps the parts of the two kinds apart.
        let name = [b"\xff", number.to_string().as_bytes()].concat();
        self.in_own_part(&name, true, || {
            let (_, digits) =
                self.compare(&digits, &lexeme.content[..4], lexeme.is_digit, false, true);
            let has_all = !in_fraction & self.has_read(whole_len);
            let is_long_enough = so_far("long enough", has_all) | has_all;
            let is_longer = so_far("longer", has_all & lexeme.is_digit);
            let is_as_long = is_long_enough ^ is_longer;
            let (is_smaller, is_same) =
                (!is_long_enough ^ (is_as_long & digits.is_less), is_as_long & digits.is_equal);
            let (is_less, is_equal) = match is_negative {
                true => (has_minus & !(is_smaller ^ is_same), has_minus & is_same),
                false if number.to_string() == "0" => (has_minus & !is_same, is_same),
                false => (has_minus | is_smaller, !has_minus & is_same),
            };
            Order { is_less, is_equal, is_unsure }
        })
    }

    /// Fails the proof if `order` is used now, and unsure.
    pub fn rely_on(&self, order: &Order<'a>, is_used: Signal<'a>) {
        self.step.forbid(INEXACT, is_used & order.is_unsure);
    }

    fn in_own_part<T>(&self, name: &[u8], needs_order: bool, logic: impl FnOnce() -> T) -> T {
        let (mut known, name) = (self.known.borrow_mut(), (name.to_vec(), needs_order));
        let index = known.iter().position(|it| *it == name).unwrap_or_else(|| {
            known.push(name);
            known.len() - 1
        });
        self.step.part(("comparison", index), logic)
    }

    fn has_read(&self, count: usize) -> Signal<'a> {
        !self.step.one_of(self.read[..count].iter().copied())
    }

    /// One bit of the byte of `text` that is due. Past its end that is 0. Free.
    fn expected(&self, text: &[u8], bit: usize) -> Signal<'a> {
        self.step.one_of(
            text.iter().zip(&self.read).filter(|(byte, _)| *byte >> bit & 1 == 1).map(|it| *it.1),
        )
    }

    /// The first difference decides. Also says whether that is at this byte. Past its end a string
    /// differs from anything, and a number only from a digit other than 0.
    fn compare(
        &self,
        text: &[u8],
        bits: &[Signal<'a>],
        is_read: Signal<'a>,
        is_string: bool,
        needs_order: bool,
    ) -> (Signal<'a>, Order<'a>) {
        let (step, no, is_past) = (self.step, self.step.constant(false), self.has_read(text.len()));
        let pairs = || bits.iter().enumerate().map(|(at, &bit)| (bit, self.expected(text, at)));
        // A bit that all of a string's bytes share needs no count, and its gates serve other strings too.
        let fixed = |at: usize| {
            text.first()
                .map(|it| it >> at & 1)
                .filter(|bit| is_string && text.iter().all(|it| it >> at & 1 == *bit))
        };
        let others = pairs().enumerate().rev().map(|(at, (bit, expected))| {
            bit ^ fixed(at).map_or(expected, |it| step.constant(it == 1))
        });
        let is_other = step.any(others.chain(is_string.then_some(is_past)));
        let has_differed = step.get("differs");
        let differs = is_read & is_other & !has_differed;
        step.flag("differs", differs, self.lexeme.is_between);
        let is_equal = !has_differed & is_past;
        let mut is_less = no;
        if needs_order {
            let is_lower =
                pairs().fold(no, |lower, (bit, expected)| (bit ^ expected).select(expected, lower));
            step.flag("less", differs & is_lower, self.lexeme.is_between);
            is_less = step.get("less") ^ !has_differed ^ is_equal;
        }
        (differs, Order { is_less, is_equal, is_unsure: no })
    }
}
