//! JSON's `true`, `false` and `null`.

use jurat_circuits::{Bit, Builder};

use super::words::Byte;
use super::{number::JSON_TERMINATORS, text::Text};
use crate::value::NOT_NULL_STARTS;

/// Whether the window starts with `word` and a terminator.
pub(super) fn is(b: &mut Builder, window: &[Byte], word: &str) -> Bit {
    let sets = word.as_bytes().chunks(1).chain([JSON_TERMINATORS]);
    Text::of_window(b, window, word.len() + 1).fits(b, 0, sets)
}

/// Whether the window starts a JSON value other than `null`. Its first byte tells.
pub(super) fn is_not_null(b: &mut Builder, window: &[Byte]) -> Bit {
    Text::of_window(b, window, 1).is(b, 0, NOT_NULL_STARTS)
}
