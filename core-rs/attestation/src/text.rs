//! Text on its way in from a file, and on its way out to a terminal.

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

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<String> {
    let (pairs, []) = bytes.as_chunks() else { return None };
    char::decode_utf16(pairs.iter().copied().map(unit)).map(|c| c.ok()).collect()
}

pub(crate) fn without_bom(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

/// Escapes every character that could break a line, move the cursor, reorder text or hide in it.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_deceptive(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}

fn is_deceptive(c: char) -> bool {
    c.is_control()
        || matches!(c,
            '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{200b}' | '\u{200e}' | '\u{200f}'
            | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}'
            | '\u{fff9}'..='\u{fffb}' | '\u{e0000}'..='\u{e007f}')
}

/// Someone else's text in quotes, cut to `limit` characters.
pub(crate) fn quoted_up_to(text: &str, limit: usize) -> String {
    match escaped_up_to(text, limit) {
        (shown, 0) => format!("\"{shown}\""),
        (shown, more) => format!("\"{shown}\" and {more} more characters"),
    }
}

/// The first `limit` characters of a text, and how many follow. They cannot close quotes around them, nor
/// pad themselves with blanks until the terminal wraps and the rest looks like a line of its own.
pub(crate) fn escaped_up_to(text: &str, limit: usize) -> (String, usize) {
    let (mut shown, mut chars, mut blanks) = (String::new(), text.chars(), 0);
    for c in chars.by_ref().take(limit) {
        let is_blank = c.is_whitespace() || matches!(c, '\u{2800}' | '\u{3164}' | '\u{ffa0}');
        blanks = if is_blank { blanks + 1 } else { 0 };
        match c {
            '"' | '\\' | '`' | '“' | '”' | '″' | 'ʺ' | '＂' => shown.extend(['\\', c]),
            c if is_deceptive(c) => shown.extend(c.escape_default()),
            _ if blanks > 2 => shown.push('·'),
            c => shown.push(c),
        }
    }
    (shown, chars.count())
}

/// Someone else's text, short enough for an error message.
pub(crate) fn quoted(text: &str) -> String {
    quoted_up_to(text, 200)
}

/// Seconds since 1970 as `2026-12-25 08:00:00 UTC`.
pub(crate) fn timestamp(seconds: u64) -> String {
    let (year, month, day) = calendar(day_number(seconds));
    let (hour, minute, second) = (seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
    format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02} UTC")
}

/// The day of this time in UTC, as `25 December 2026`.
pub(crate) fn day_in_words(seconds: u64) -> String {
    let (year, month, day) = calendar(day_number(seconds));
    in_words(year, month, day).unwrap_or_default()
}

/// The same, of a date that is written `2026-12-25`.
pub(crate) fn date_in_words(date: &str) -> Option<String> {
    let mut parts = date.splitn(3, '-').map(|part| part.parse().ok());
    in_words(parts.next()??, parts.next()??, parts.next()??)
}

fn in_words(year: u64, month: u64, day: u64) -> Option<String> {
    const MONTHS: &str =
        "January February March April May June July August September October November December";
    let month = MONTHS.split(' ').nth(usize::try_from(month).ok()?.checked_sub(1)?)?;
    Some(format!("{day} {month} {year}"))
}

/// The days from 1 March of year 0 to this time. So counted, a leap day is the last day of its year.
pub(crate) fn day_number(seconds: u64) -> u64 {
    seconds / 86_400 + 719_468
}

/// The year, month and day of a [`day_number`].
pub(crate) fn calendar(days: u64) -> (u64, u64, u64) {
    let (era, day) = (days / 146_097, days % 146_097);
    let year = (day - day / 1460 + day / 36_524 - day / 146_096) / 365;
    let day = day - (365 * year + year / 4 - year / 100);
    let month = (5 * day + 2) / 153;
    (
        era * 400 + year + u64::from(month >= 10),
        (month + 2) % 12 + 1,
        day - (153 * month + 2) / 5 + 1,
    )
}

/// A length of time, rounded down to its largest sensible unit.
pub(crate) fn duration(seconds: u64) -> String {
    match seconds {
        1 => "1 second".into(),
        0..120 => format!("{seconds} seconds"),
        120..7200 => format!("{} minutes", seconds / 60),
        7200..172_800 => format!("{} hours", seconds / 3600),
        _ => format!("{} days", seconds / 86_400),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn timestamps_follow_the_calendar() {
        assert_eq!(timestamp(0), "1970-01-01 00:00:00 UTC");
        assert_eq!(timestamp(951_868_799), "2000-02-29 23:59:59 UTC");
        assert_eq!(timestamp(1_798_761_600), "2027-01-01 00:00:00 UTC");
        assert_eq!(timestamp(4_107_542_400), "2100-03-01 00:00:00 UTC");
        assert!(timestamp(u64::MAX).ends_with("UTC"));
    }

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
