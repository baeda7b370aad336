//! Values in HTML and text. Private to Jurat.
//!
//! The prover [`locate`]s a value in the whole body, and opens the bytes on either side of it. The verifier
//! [`check`]s that those bytes alone fit the selector. So a proof shows that the page contains the value in
//! that context, not where, and nothing rests on the prover's parse of the page.

mod charset;
mod check;
mod css;
mod error;
mod locate;
mod nesting;
mod pattern;
mod suggest;
mod tokens;
mod tree;

use std::fmt;

pub use check::{Checked, Opened, check};
pub use error::Error;
pub use locate::{Located, locate};
pub use suggest::find_value;

/// A `css:` or `text:` selector.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// The text of the one element that a CSS selector matches.
    Css(String),
    /// What stands between two pieces of the body's source.
    Text {
        /// The side before the value.
        left: String,
        /// The side after it.
        right: String,
    },
}

/// Prints the selector with its prefix.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Css(css) => write!(f, "css:{css}"),
            Self::Text { left, right } => write!(f, "text:{left}{{}}{right}"),
        }
    }
}
