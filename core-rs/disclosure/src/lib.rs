//! What a prover opens, how a verifier checks it, and what is proven of the rest. Private to Jurat:
//! nothing here is a stable API.
//!
//! The prover [`declare`]s a [`Layout`]. Both parties [`check`] it, which trusts nothing in it, and get
//! the same [`Statement`]. What the statement says is true only once [`Statement::prove`] has passed.

mod approval;
mod caption;
mod check;
mod declare;
mod errors;
mod exposure;
mod headers;
mod identity;
mod json_origin;
mod layout;
mod preview;
mod proof;
mod ranges;
mod selection;
mod selector_rules;
mod statement;
#[cfg(test)]
mod tests;

pub use caption::{Captioned, find_caption};
pub use check::{ConnectionFacts, ExpectedHost, check};
pub use declare::{Declaration, declare, declare_padded, validate, validate_padded};
pub use exposure::{Cost, Exposure, Preview, Unasked};
pub use identity::{IDENTIFIER_LEN, Identifiers, TiedValues};
pub use jurat_content::{Error, Fault, Result};
pub use layout::Layout;
pub use preview::{PreviewResponse, preview, preview_padded};
pub use proof::PageChallenge;
pub use selection::Selection;
pub use statement::{HiddenValues, Statement};

/// The most fields, claims and commitments in one proof, together.
pub const MAX_ITEMS: usize = 256;
/// The most claims and commitments in one proof, together.
pub const MAX_HIDDEN_ITEMS: usize = 64;
/// The most AND gates in one statement, without those that decrypt. The greatest JSON response fits,
/// and about 9 MB of markup.
pub const MAX_GATES: u64 = 1 << 31;
/// A frame of this size holds the layout of the greatest response, opened whole.
pub const MAX_LAYOUT_LEN: usize = 20 << 20;
