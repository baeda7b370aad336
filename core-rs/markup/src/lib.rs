//! Proves where a value stands in a page or a text. Private to Jurat. `docs/pages.md` has the argument.
//!
//! The prover makes an [`Announcement`]: the names of the tags around each value, and no offset finer
//! than a block. Both parties turn it into a [`PageCheck`], which builds the tree in the clear and runs the
//! selectors. What the plan says is true only once its [`PageProof`] has passed: that tokenizes the hidden
//! bytes inside the proof, and compares what it finds with what was announced.

mod announcement;
mod charset;
mod check;
mod css;
mod entities;
mod error;
mod numbers;
mod proof;
mod prover;
mod subject;
#[cfg(test)]
mod tests;
mod tree;

pub use announcement::{Announcement, BLOCK_LEN};
pub use check::{Answer, BodyFacts, CommittedText, JsonHost, PageCheck, Query, Structure};
pub use error::Error;
pub use proof::PageProof;
pub use prover::{Found, Outlined, Page, Suggestion, Target, Wanted};

/// The most compounds that test attributes, in all the selectors of a proof.
pub const MAX_ATTRIBUTE_TESTS: usize = 32;

/// Refuses a CSS selector that no page could satisfy. Returns its compounds that test attributes.
pub fn validate_css(css: &str) -> Result<Vec<String>, Error> {
    let mut tests = css::Tests::default();
    css::parse(css, &mut tests, &charset::Decoding::utf8(charset::Language::Html))?;
    Ok(tests.guesses)
}
