//! Reads the text of a file as people save it.

use crate::error::{Error, Result};

/// Decodes a file as editors and shells save it: UTF-8 or UTF-16, with or without a byte-order mark.
///
/// Line ends become `\n`, and blank lines at the end are dropped.
pub fn read_text(bytes: &[u8]) -> Result<String> {
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(bytes, u16::from_be_bytes),
        _ => String::from_utf8(bytes.to_vec()).ok(),
    };
    let text = text.ok_or_else(|| {
        Error::new("not_text", "The file is not UTF-8 or UTF-16 text. Save it as UTF-8.")
    })?;
    let mut text = without_bom(&text).replace("\r\n", "\n");
    // Blanks that end the last line stay: in a cookie file, a tab there precedes an empty value.
    let content = text.trim_end().len();
    text.truncate(text[content..].find('\n').map_or(text.len(), |at| content + at));
    Ok(text)
}

pub(crate) fn without_bom(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

/// Decodes UTF-16 whose code units `unit` reads. `encoding_rs` would bring the tables of every charset into
/// the checker's module.
fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<String> {
    let (pairs, []) = bytes.as_chunks() else { return None };
    char::decode_utf16(pairs.iter().copied().map(unit)).map(|c| c.ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tab_that_ends_the_last_line_stays() {
        assert_eq!(read_text(b"a\tb\t\r\n \r\n\r\n").unwrap(), "a\tb\t");
    }

    #[test]
    fn bytes_that_are_not_text_are_refused() {
        for bytes in [&b"\xe9t\xe9"[..], b"\xff\xfea\0b", b"\xff\xfe\0\xd8"] {
            assert_eq!(read_text(bytes).unwrap_err().code(), "not_text");
        }
    }
}
