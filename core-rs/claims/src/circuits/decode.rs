//! From a window to the value's text: find its end, decode it, and close the gaps that escapes leave.

use jurat_circuits::{Bit, Builder};

use super::source::Source;
use super::words::Byte;
use super::{
    compact::{Slot, compact},
    text::Text,
    unescape::Unescaper,
};
use crate::{
    Charset, Notation, TextNotation,
    notation::{ESCAPE, ReadLimits},
};

/// Whether the window holds a readable value and its end, and `limits.text` bytes of zero-padded UTF-8.
pub(super) fn decode(
    b: &mut Builder,
    notation: &Notation,
    limits: ReadLimits,
    window: &[Byte],
) -> (Bit, Vec<Byte>) {
    let width = notation.window(limits);
    let (mut source, slots) = match notation {
        Notation::Json => {
            let (mut source, escaped) = Source::json_string(b, window, limits.source);
            let slots = Unescaper::json(b, &mut source, &escaped);
            (source, slots)
        }
        Notation::Header => {
            let text = Text::of_window(b, window, width);
            let mut source = Source::up_to(b, text, limits.source, b'\r');
            source.forbid(b, b"\0\n");
            let slots = source.verbatim(b);
            (source, slots)
        }
        Notation::Text(notation) => {
            let text = Text::of_window(b, window, width);
            in_text(b, notation, limits, text)
        }
    };
    let (fits, bytes) = compact(b, &slots, limits.text);
    source.faults.push(!fits);
    (!b.any(&source.faults), bytes)
}

fn in_text(
    b: &mut Builder,
    notation: &TextNotation,
    limits: ReadLimits,
    text: Text,
) -> (Source, Vec<Slot<8>>) {
    let mut source = Source::up_to(b, text, limits.source, 0);
    source.forbid(b, &[ESCAPE]);
    let mut slots = if notation.entities {
        Unescaper::html(b, &mut source, limits.entities)
    } else {
        source.verbatim(b)
    };
    match &notation.charset {
        Charset::Utf8 => {}
        Charset::Ascii => source.forbid(b, &(0x80..=0xff).collect::<Vec<u8>>()),
        Charset::SingleByte(high) => slots = source.transcode(b, &slots, high),
    }
    (source, slots)
}
