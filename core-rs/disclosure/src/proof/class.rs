//! Sets of bytes. Each is defined once, and its circuit is derived from that definition.

use std::collections::HashMap;

use jurat_circuits::{Bit, Builder};

/// These would start a string or a comment of JavaScript, or show that the JSON is escaped. Either way, a
/// scan for double quotes would then see another structure than the site wrote.
pub const NEVER_OUTSIDE_STRINGS: &[u8] = b"'`/\\";

/// A set of bytes, in which a hidden byte is proven to lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    RequestHeader,
    ResponseHeader,
    QueryValue,
    FormValue,
    Unreserved,
    Dot,
    Whitespace,
    Comma,
    /// What may follow a JSON value.
    Terminator,
    /// What a JSON number is made of.
    Numeric,
    Control,
    HexDigit,
    LetterU,
    /// The name of a JSONP callback, with what servers put before it.
    Callback,
    /// What may lead up to JSON in a script, as `window.state =` does. It holds no bracket and no quote.
    Assignment,
    NeverOutsideStrings,
}

impl Class {
    pub fn contains(self, byte: u8) -> bool {
        match self {
            Self::RequestHeader => !byte.is_ascii_control() || byte == b'\t',
            Self::ResponseHeader => !b"\r\n".contains(&byte),
            // Some servers split the request line at 0x85 and 0xA0 too.
            Self::QueryValue => byte.is_ascii() && Self::FormValue.contains(byte),
            Self::FormValue => !byte.is_ascii_control() && !b" &;#".contains(&byte),
            Self::Unreserved => byte.is_ascii_alphanumeric() || b"-._~".contains(&byte),
            Self::Dot => byte == b'.',
            Self::Whitespace => b" \t\r\n".contains(&byte),
            Self::Comma => byte == b',',
            Self::Terminator => b" \t\r\n,]}".contains(&byte),
            Self::Numeric => b"0123456789+-.eE".contains(&byte),
            Self::Control => byte.is_ascii_control(),
            Self::HexDigit => byte.is_ascii_hexdigit(),
            Self::LetterU => byte == b'u',
            Self::Callback => byte.is_ascii_alphanumeric() || b"_$./* \t\r\n".contains(&byte),
            Self::Assignment => Self::Callback.contains(byte) || b"=(<!-".contains(&byte),
            Self::NeverOutsideStrings => NEVER_OUTSIDE_STRINGS.contains(&byte),
        }
    }

    /// A reduced decision diagram over the byte's bits: one AND a node, from 7 to about 20.
    pub fn test(self, builder: &mut Builder, byte: &[Bit]) -> Bit {
        let table: Vec<bool> = (0..=u8::MAX).map(|value| self.contains(value)).collect();
        decide(builder, byte, &table, &mut HashMap::new())
    }
}

fn decide<'t>(
    builder: &mut Builder,
    bits: &[Bit],
    table: &'t [bool],
    known: &mut HashMap<&'t [bool], Bit>,
) -> Bit {
    let Some((&top, lower)) = bits.split_last() else { return Bit::constant(table[0]) };
    if let Some(&bit) = known.get(table) {
        return bit;
    }
    let (if_clear, if_set) = table.split_at(table.len() / 2);
    let (if_clear, if_set) =
        (decide(builder, lower, if_clear, known), decide(builder, lower, if_set, known));
    let bit = builder.select(top, if_set, if_clear);
    known.insert(table, bit);
    bit
}
