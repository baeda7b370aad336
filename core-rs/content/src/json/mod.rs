//! JSON in the clear: where a path leads, and what a value's source says.

mod document;
mod layer;
mod list;
mod trail;

pub use document::{Document, Extent};
pub use layer::{ENTITIES, Layer};
use serde_json::value::RawValue;
pub use trail::{Hop, MemberKey, Trail};

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
/// What sites put before JSON so that it cannot be run as a script. Longer spellings come first.
const GUARDS: [&str; 7] =
    [")]}',", ")]}'", "while(1);", "while (1);", "for(;;);", "for (;;);", "/*"];

/// The length of the byte-order mark and the guard that `text` starts with.
pub fn prefix_len(text: &[u8]) -> usize {
    let rest = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
    let guard = GUARDS.iter().find(|guard| rest.starts_with(guard.as_bytes()));
    text.len() - rest.len() + guard.map_or(0, |guard| guard.len())
}

/// The text of `source`, if it is exactly one JSON string.
pub fn decode_string(source: &[u8]) -> Option<String> {
    serde_json::from_slice(source).ok().filter(|_| source.trim_ascii().len() == source.len())
}

/// The name of the type of `source`, if it is exactly one JSON value in UTF-8.
pub fn type_of(source: &[u8]) -> Option<&'static str> {
    let value: &RawValue = serde_json::from_str(str::from_utf8(source).ok()?).ok()?;
    let name = match source.first()? {
        b'"' => "string",
        b'{' => "object",
        b'[' => "array",
        b't' | b'f' => "boolean",
        b'n' => "null",
        _ => "number",
    };
    (value.get().len() == source.len()).then_some(name)
}
