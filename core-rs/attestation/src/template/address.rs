//! Compares paths, queries, forms and media types with those of a template.

use std::collections::BTreeMap;

use jurat_claims::selectors::is_token;
use percent_encoding::percent_decode_str;

use super::common::{INVALID, MAX_LIST_LEN};
use crate::{
    error::{Result, ensure},
    text::quoted,
};

/// Names with their values as they are sent. `None` stands for any value.
pub(super) type Pairs = [(String, Option<String>)];

const BLANKS: [char; 2] = [' ', '\t'];

pub(super) fn validate_pairs(pairs: &Pairs) -> Result<()> {
    ensure!(pairs.len() <= MAX_LIST_LEN, INVALID, "A list has at most {MAX_LIST_LEN} entries.");
    let mut is_fixed = BTreeMap::new();
    for (name, value) in pairs {
        let is_encoded =
            is_sendable(name, "=&#") && value.iter().all(|value| is_sendable(value, "&#"));
        ensure!(
            is_encoded,
            INVALID,
            "The parameter {} and its value must be percent-encoded, as they are sent.",
            quoted(name)
        );
        // A selector shows or hides every parameter of one name, as it is sent or decoded.
        let is_uniform =
            [name.as_bytes().to_vec(), percent_decode_str(name).collect()].into_iter().all(
                |spelling| *is_fixed.entry(spelling).or_insert(value.is_some()) == value.is_some(),
            );
        ensure!(
            is_uniform,
            INVALID,
            "The repeated parameter {} must be null every time, or never, however it is spelt.",
            quoted(name)
        );
    }
    Ok(())
}

/// Whether `text` is visible ASCII without any of these delimiters.
pub(super) fn is_sendable(text: &str, delimiters: &str) -> bool {
    text.chars().all(|c| c.is_ascii_graphic() && !delimiters.contains(c))
}

pub(super) fn is_unreserved(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-._~".contains(&byte)
}

/// Whether a segment that the user chose stays one segment, whatever the server decodes.
pub(super) fn is_free_segment(segment: &str) -> bool {
    segment.bytes().all(is_unreserved) && segment.bytes().any(|byte| byte != b'.')
}

/// A value that was shown where any may stand must keep the rules that a hidden one is proven to keep.
pub(super) fn path_matches(expected: &[Option<String>], found: &[Option<String>]) -> bool {
    let is_root = |path: &[Option<String>]| path.is_empty() || path == [Some(String::new())];
    let fits = |(expected, found): (&Option<String>, &Option<String>)| match expected {
        Some(_) => expected == found,
        None => found.as_deref().is_none_or(is_free_segment),
    };
    (is_root(expected) && is_root(found))
        || (expected.len() == found.len() && expected.iter().zip(found).all(fits))
}

pub(super) fn pairs_match(expected: &Pairs, found: &Pairs) -> bool {
    expected.len() == found.len()
        && expected.iter().zip(found).all(|((name, expected), (found_name, found))| {
            name == found_name
                && match expected {
                    Some(_) => expected == found,
                    None => found.iter().all(|value| is_sendable(value, "&;#")),
                }
        })
}

/// Splits a query or a form. A name without `=` has an empty value.
pub(super) fn split_pairs(text: &str) -> Vec<(String, Option<String>)> {
    let split = |pair: &str| {
        let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
        (name.to_owned(), Some(value.to_owned()))
    };
    if text.is_empty() { Vec::new() } else { text.split('&').map(split).collect() }
}

/// A Content-Type in lower case, without `charset=utf-8` and the blanks and quotes that RFC 9110 makes optional.
pub(super) fn normal_type(content_type: &str) -> String {
    let mut normal = media_type(content_type);
    for parameter in content_type.split(';').skip(1) {
        let parameter = parameter.trim_matches(BLANKS).to_ascii_lowercase();
        normal += &match parameter.strip_suffix('"').and_then(|rest| rest.split_once("=\"")) {
            Some((name, value)) if is_token(name) && is_token(value) => format!(";{name}={value}"),
            _ => format!(";{parameter}"),
        };
    }
    normal.strip_suffix(";charset=utf-8").unwrap_or(&normal).into()
}

/// A Content-Type in lower case, without its parameters.
pub(super) fn media_type(content_type: &str) -> String {
    content_type.split(';').next().unwrap_or_default().trim_matches(BLANKS).to_ascii_lowercase()
}

/// The host and the port, which is `None` if it is not a port.
pub(super) fn split_authority(authority: &str) -> (&str, Option<u16>) {
    let (host, port) = authority.split_once(':').unwrap_or((authority, "443"));
    (host, port.parse().ok().filter(|_| !port.starts_with('+')))
}
