//! The byte automata that run over hidden bytes. A component takes a state and a block of bytes, and
//! gives the next state.

use std::collections::HashMap;

use jurat_circuits::{Bit, Builder, Circuit};

use super::Class;

/// Components come in these widths, so that any number of bytes can be fed.
pub const WIDTHS: [usize; 3] = [64, 8, 1];
/// Depth is counted from the container that a gap must not leave.
pub const DEPTH_BITS: usize = 8;
pub const COUNT_BITS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Automaton {
    /// State: whether every byte so far is in the class.
    All(Class),
    /// State: failed, in a string, after a backslash, and the depth. It fails if the depth leaves its
    /// range at either end. 26 ANDs a byte. If it `counts`, the count of commas outside strings at
    /// depth 0 follows, for 14 more. If it `is_strict`, it fails at [`Class::NeverOutsideStrings`] too.
    Nesting { counts: bool, is_strict: bool },
    /// State: whether only whitespace has come since a comma.
    Separator,
    /// State: failed, after a backslash, and which digit of a `\u` escape is due. It fails at a control
    /// byte, and wherever a JSON string would end.
    StringContent,
}

impl Automaton {
    fn state_len(self) -> usize {
        match self {
            Self::All(_) | Self::Separator => 1,
            Self::Nesting { counts, .. } => 3 + DEPTH_BITS + usize::from(counts) * COUNT_BITS,
            Self::StringContent => 6,
        }
    }

    fn build(self, width: usize) -> Circuit {
        let mut builder = Builder::new();
        let b = &mut builder;
        let mut state = b.inputs(self.state_len());
        let input = b.inputs(8 * width);
        let bytes = input.chunks(8);
        match self {
            Self::All(class) => {
                state.extend(bytes.map(|byte| class.test(b, byte)));
                state = vec![b.all(&state)];
            }
            Self::Nesting { is_strict, .. } => {
                let (nesting, count) = state.split_at_mut(3 + DEPTH_BITS);
                let commas: Vec<Bit> =
                    bytes.map(|byte| nesting_step(b, nesting, byte, is_strict)).collect();
                // With no count to add to, the builder drops the gates that find commas.
                let commas = count_ones(b, &commas, count.len());
                let sum = b.add(count, &commas);
                count.copy_from_slice(&sum);
            }
            Self::Separator => bytes.for_each(|byte| {
                let (is_blank, is_comma) =
                    (Class::Whitespace.test(b, byte), Class::Comma.test(b, byte));
                let stays = b.and(state[0], is_blank);
                state[0] = b.xor(stays, is_comma);
            }),
            Self::StringContent => bytes.for_each(|byte| string_step(b, &mut state, byte)),
        }
        builder.finish(&state)
    }
}

/// Builds each component once.
#[derive(Default)]
pub struct Components(HashMap<(Automaton, usize), Circuit>);

impl Components {
    pub fn get(&mut self, automaton: Automaton, width: usize) -> &Circuit {
        self.0.entry((automaton, width)).or_insert_with(|| automaton.build(width))
    }
}

/// The bytes that give JSON its structure. Every hidden byte before a field pays for this, so the tests
/// share what gates they can.
struct Punctuation {
    quote: Bit,
    backslash: Bit,
    comma: Bit,
    /// Any of `[`, `]`, `{` and `}`. Bit 2 is set in those that close.
    bracket: Bit,
}

impl Punctuation {
    fn of(b: &mut Builder, byte: &[Bit]) -> Self {
        let from_58_or_78 = b.all(&[!byte[7], byte[6], byte[4], byte[3]]);
        let from_20 = b.all(&[!byte[7], !byte[6], byte[5], !byte[4]]);
        let one_of_two = b.xor(byte[1], byte[2]);
        let ends_in_2_or_4 = b.and(one_of_two, !byte[0]);
        let ends_in_3_or_5 = b.xor(one_of_two, ends_in_2_or_4);
        let ends_in_4 = b.and(ends_in_2_or_4, byte[2]);
        let ends_in_2 = b.xor(ends_in_2_or_4, ends_in_4);
        Self {
            quote: b.all(&[from_20, !byte[3], ends_in_2]),
            backslash: b.all(&[from_58_or_78, !byte[5], ends_in_4]),
            comma: b.all(&[from_20, byte[3], ends_in_4]),
            bracket: b.and(from_58_or_78, ends_in_3_or_5),
        }
    }
}

/// Returns whether the byte is a comma outside strings at depth 0.
fn nesting_step(b: &mut Builder, state: &mut [Bit], byte: &[Bit], is_strict: bool) -> Bit {
    let [failed, in_string, escaped, depth @ ..] = state else {
        unreachable!("the state has a fixed length")
    };
    let is = Punctuation::of(b, byte);
    let is_nested = b.any(depth);
    let separates = b.all(&[is.comma, !*in_string, !is_nested]);

    // One chain counts both ways, and what leaves its top is an overflow or an underflow.
    let mut carry = b.and(is.bracket, !*in_string);
    for bit in depth {
        let passes = b.xor(*bit, byte[2]);
        *bit = b.xor(*bit, carry);
        carry = b.and(carry, passes);
    }
    *failed = b.or(*failed, carry);
    if is_strict {
        let is_foreign = Class::NeverOutsideStrings.test(b, byte);
        let is_misplaced = b.and(is_foreign, !*in_string);
        *failed = b.or(*failed, is_misplaced);
    }

    let delimits = b.and(is.quote, !*escaped);
    *escaped = b.all(&[is.backslash, *in_string, !*escaped]);
    *in_string = b.xor(*in_string, delimits);
    separates
}

fn string_step(b: &mut Builder, state: &mut [Bit], byte: &[Bit]) {
    let [failed, escaped, digits @ ..] = state else {
        unreachable!("the state has a fixed length")
    };
    let is = Punctuation::of(b, byte);
    let [is_control, is_hex, is_u] =
        [Class::Control, Class::HexDigit, Class::LetterU].map(|class| class.test(b, byte));
    let ends_string = b.and(is.quote, !*escaped);
    // A lenient parser takes any four bytes after `\u`, a closing quote among them.
    let digit_is_due = b.any(digits);
    let lacks_digit = b.and(digit_is_due, !is_hex);
    *failed = b.any(&[*failed, is_control, ends_string, lacks_digit]);
    digits.rotate_right(1);
    digits[0] = b.and(*escaped, is_u);
    *escaped = b.and(is.backslash, !*escaped);
}

/// How many of `bits` are set, as a number of `width` bits. About two ANDs a bit.
fn count_ones(b: &mut Builder, bits: &[Bit], width: usize) -> Vec<Bit> {
    if let [bit] = bits {
        return (0..width).map(|place| if place == 0 { *bit } else { Bit::ZERO }).collect();
    }
    let (left, right) = bits.split_at(bits.len() / 2);
    let (left, right) = (count_ones(b, left, width), count_ones(b, right, width));
    b.add(&left, &right)
}
