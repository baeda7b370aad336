//! The structure of hidden JSON, one byte at a time, from the opening bracket of a container.

use jurat_circuits::stream::{Signal, Step, Symbol};
use jurat_content::json::Layer;

use super::faults::{DEPTH, SYNTAX};
use super::layers::Escapes;
use crate::proof::{automaton::DEPTH_BITS, class::NEVER_OUTSIDE_STRINGS};

/// Where a container stands, and how it is written.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Container {
    /// Blanks may come before its opening bracket.
    pub start: usize,
    /// The outermost first.
    pub layers: Vec<Layer>,
    /// `start` is the opening quote of the innermost layer's string.
    pub at_quote: bool,
    /// It is the lines of a body, which has no brackets around them.
    pub is_lines: bool,
    /// It lies in a page or a script, where it may turn out to be other than JSON.
    pub is_embedded: bool,
}

/// What one byte is to the container. After the container's end, nothing is set.
pub struct Lexeme<'a> {
    step: &'a Step,
    pub byte: Symbol<'a>,
    /// Before this byte. It is 1 directly inside the container.
    depth: Vec<Signal<'a>>,
    /// Outside strings, or a string's opening quote, and no blank.
    pub is_solid: Signal<'a>,
    pub opens: Signal<'a>,
    pub closes: Signal<'a>,
    /// A comma, or between JSON lines a line feed.
    pub separates: Signal<'a>,
    pub is_colon: Signal<'a>,
    pub opens_string: Signal<'a>,
    pub closes_string: Signal<'a>,
    /// A blank, a bracket, a comma, a colon or an opening quote: it is part of no value's content.
    pub is_between: Signal<'a>,
    /// A decoded byte of a string is ready.
    pub in_string: Signal<'a>,
    /// A digit of a number.
    pub is_digit: Signal<'a>,
    /// That decoded byte, or that digit.
    pub content: [Signal<'a>; 8],
}

impl<'a> Lexeme<'a> {
    /// With `only_ascii`, strings are compared with nothing but printable ASCII.
    pub fn read(step: &'a Step, byte: Symbol<'a>, container: &Container, only_ascii: bool) -> Self {
        let (in_string, is_done) = (step.get("string"), step.get("done"));
        let escapes = Escapes::read(step, &byte, in_string);
        let content = if only_ascii {
            escapes.decode_ascii(step, &byte)
        } else {
            escapes.decode(step, &byte)
        };
        let closes_string = escapes.closes;
        let is_outside = !(in_string ^ is_done);
        let outside = |bytes: &[u8]| is_outside & byte.is_in(bytes.iter().copied());
        let (opens, closes, opens_string) = (outside(b"[{"), outside(b"]}"), outside(b"\""));
        step.set("string", in_string ^ opens_string ^ closes_string);
        if container.is_embedded {
            step.forbid(SYNTAX, outside(NEVER_OUTSIDE_STRINGS));
        }

        let depth = step.get_word("depth", DEPTH_BITS);
        let (next, overflows) = step.count(&depth, opens ^ closes, closes);
        step.set_word("depth", next);
        step.forbid(DEPTH, overflows);
        let is_solid = is_outside ^ outside(b" \t\r\n");
        step.forbid(SYNTAX, step.equals(&depth, 0) & (is_solid ^ opens));
        let is_top = step.equals(&depth, 1);
        step.set("done", is_done ^ (closes & is_top));

        let is_digit = outside(b"0123456789");
        let ends_line =
            if container.is_lines { outside(b"\n") & is_top } else { step.constant(false) };
        Self {
            step,
            depth,
            is_solid,
            opens,
            closes,
            separates: outside(b",") ^ ends_line,
            is_colon: outside(b":"),
            opens_string,
            closes_string,
            is_between: is_outside
                ^ is_solid
                ^ opens
                ^ closes
                ^ outside(b",")
                ^ outside(b":")
                ^ opens_string,
            in_string: content.is_ready,
            is_digit,
            content: content.bits,
            byte,
        }
    }

    /// Whether this byte stands directly inside `level` brackets.
    pub fn at(&self, level: usize) -> Signal<'a> {
        self.step.equals(&self.depth, level)
    }
}
