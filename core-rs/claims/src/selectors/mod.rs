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
