//! The language of a proof: [`selectors`] that name a value, claims on a hidden value, and the encodings of
//! a committed one. Private to Jurat.
//!
//! A value is read twice: in the clear by the prover, who needs to know why a claim fails, and by the
//! circuits of the `circuits` feature, which the verifier trusts. Both refuse what they cannot read exactly.

mod affix;
mod amount;
mod as_text;
mod calendar;
#[cfg(feature = "circuits")]
pub mod circuits;
mod date;
mod decimal;
mod encoding;
mod entities;
mod error;
mod format;
mod instant;
mod notation;
mod operator;
mod predicate;
mod reading;
pub mod selectors;
mod syntax;
mod value;

pub use affix::is_affix;
pub use amount::{MINUSES, SPACES};
pub use calendar::DateFormat;
pub use date::Date;
pub use decimal::Decimal;
pub use encoding::{Encoding, Limb};
pub use error::Error;
pub use format::{Format, NumberFormat};
pub use instant::{Instant, Time};
pub use notation::{Charset, Notation, TextNotation};
pub use operator::{Op, Operand, ValueType};
pub use predicate::Predicate;
pub use reading::{Reading, readings};
pub use syntax::{ClaimSpec, CommitSpec};
pub use value::Value;
