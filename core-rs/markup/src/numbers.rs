//! Keeps a pattern from cutting a number out of a longer one, or away from its sign.

use jurat_claims::{MINUSES, SPACES, is_affix};

use crate::Error;
use crate::entities::unescape_text;

const CUT: Error = Error::Unprovable(
    "a side of the pattern could be a part of the number, or its sign. Let `{}` take in the whole amount \
     with its currency, and end it with a word, or name its element with `css:`",
);

/// What follows an amount to change its sign or its size.
const MODIFIERS: [&str; 12] =
    ["dr", "cr", "k", "m", "mn", "mio", "mrd", "bn", "thousand", "million", "billion", "tsd"];

fn is_separator(c: char) -> bool {
    ".,'’".contains(c) || SPACES.contains(&c)
}

/// Whether a right side is one byte that can stand inside a number. The proof then looks past it.
pub(crate) fn is_one_separator(right: &[u8]) -> bool {
    matches!(right, [byte] if byte.is_ascii() && is_separator(char::from(*byte)))
}

/// Whether text that is read away from a digit could continue that digit's number.
fn continues_digits(mut away: impl Iterator<Item = char>, is_watched: bool) -> bool {
    match (away.next(), away.next()) {
        (Some(first), _) if first.is_ascii_digit() => true,
        (Some(first), Some(second)) => is_separator(first) && second.is_ascii_digit(),
        (Some(first), None) => is_separator(first) && !is_watched,
        (None, _) => false,
    }
}

/// For a value that is shown. The sides are decoded, and an empty one is the element's edge. If the
/// right one `is_watched`, the proof looks past it.
pub(crate) fn require_whole_digits(
    left: &str,
    value: &str,
    right: &str,
    is_watched: bool,
) -> Result<(), Error> {
    let is_digit = |c: char| c.is_ascii_digit();
    let cuts_start = value.starts_with(is_digit) && continues_digits(left.chars().rev(), false);
    let cuts_end = value.ends_with(is_digit) && continues_digits(right.chars(), is_watched);
    if cuts_start || cuts_end { Err(CUT) } else { Ok(()) }
}

/// For the source of a shown value in which tags may stand. The proof finds a tag between two digits by
/// their bytes, so `10<sup>&#57;&#57;</sup>` would show as 1099.
pub(crate) fn require_plain_digits(source: &[u8]) -> Result<(), Error> {
    let is_digit = |reference: &str| {
        unescape_text(&format!("&#{reference}")).starts_with(|c: char| c.is_ascii_digit())
    };
    match String::from_utf8_lossy(source).split("&#").skip(1).any(is_digit) {
        true => Err(Error::Unprovable(
            "a digit is written as an entity, and a tag could part it from the next. Select the \
             innermost element that holds the value",
        )),
        false => Ok(()),
    }
}

/// For a hidden value that is read as a number. Its reader sees the sides, but not that they touch it.
/// Returns whether the right side ends at a currency, so that the proof must look past it for a sign.
pub(crate) fn require_whole_amount(
    left: &str,
    right: &str,
    is_watched: bool,
) -> Result<bool, Error> {
    require_whole_digits(left, "0", right, is_watched)?;
    // A sign may stand beyond a currency. So the left side must show what precedes that.
    let before = left.trim_end_matches(SPACES);
    let starts = before.char_indices().map(|(at, _)| at).filter(|&at| is_affix(&before[at..]));
    let before = before[..starts.min().unwrap_or(before.len())].trim_end_matches(SPACES);
    let is_signed = (before.is_empty() && !left.is_empty())
        || before.ends_with(MINUSES)
        || before.ends_with('(')
        || left.strip_suffix('.').is_some_and(|rest| !rest.ends_with(char::is_alphabetic));

    let after = right.trim_start_matches(SPACES);
    // And the right side must show what follows the number, and then what follows its currency.
    let ends =
        after.char_indices().map(|(at, c)| at + c.len_utf8()).filter(|&at| is_affix(&after[..at]));
    let ends = ends.filter(|&at| !after[at..].starts_with(char::is_alphabetic));
    let beyond = after[ends.max().unwrap_or(0)..].trim_start_matches(SPACES);
    let word = beyond.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    let is_modified = (after.is_empty() && !right.is_empty())
        || beyond.starts_with(MINUSES)
        || MODIFIERS.contains(&word.to_lowercase().as_str());
    if is_signed || is_modified { Err(CUT) } else { Ok(beyond.is_empty() && !right.is_empty()) }
}
