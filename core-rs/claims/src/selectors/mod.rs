//! The grammar of selectors. A selector names one part of an HTTP exchange, such as `$.balance` or
//! `header:Date`.

mod caption;
mod locator;
mod path;
mod path_parser;
mod selector;
#[cfg(test)]
mod tests;
mod total;

pub use caption::{Caption, CaptionPair, CaptionRole};
pub use locator::{Cut, Element, Locator};
pub use path::{Filter, JsonPath, Literal, PathStep};
pub use selector::{Selector, is_token};
pub use total::{Aggregate, Total};

/// The longest selector, in bytes.
pub const MAX_SELECTOR_LEN: usize = 2048;

/// What a parser gives: a value, or what is wrong with its text.
type Parsed<T> = Result<T, &'static str>;

/// Text that is not a selector.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{text}` is not a valid selector: {reason}")]
pub struct SelectorError {
    text: String,
    reason: &'static str,
}

impl SelectorError {
    fn new(text: &str, reason: &'static str) -> Self {
        Self { text: text.chars().take(120).flat_map(printable).collect(), reason }
    }

    /// The stable code of this error.
    pub fn code(&self) -> &'static str {
        "invalid_selector"
    }
}

fn printable(c: char) -> Vec<char> {
    if c.is_control() { c.escape_default().collect() } else { vec![c] }
}
