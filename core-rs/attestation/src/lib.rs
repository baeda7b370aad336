//! Checks Jurat attestations and presentations offline, with no MPC code.
//!
//! A signature says only that a verifier saw *something*. Give [`verify`] a [`Template`], an audience and a
//! nonce, so that it also checks that this is what you asked for.
//!
//! ```
//! use jurat_attestation::{Checks, Jwks, Template, verify};
//!
//! # let token = include_str!("../tests/fixtures/attestation.jws");
//! # let jwks_json = include_str!("../tests/fixtures/jwks.json");
//! # let template_json = include_str!("../tests/fixtures/template.json");
//! # let now = 1_798_171_260;
//! let template = Template::from_json(template_json)?;
//! let checks = Checks {
//!     template: Some(&template),
//!     audience: Some("https://lender.example"),
//!     nonce: Some("n-1"),
//!     ..Checks::at(now)
//! };
//! let attestation = verify(token, &Jwks::from_json(jwks_json)?, &checks)?;
//! assert_eq!(attestation.payload().exchanges[0].fields[0].value, "Zoë Müller");
//! # Ok::<(), jurat_attestation::Error>(())
//! ```
//!
//! The crate does no I/O. Callers pass in the time and randomness.

#![warn(missing_docs)]

mod base64url;
mod error;
mod jws;
mod keys;
mod openings;
mod payload;
pub mod pedersen;
mod presentation;
mod range;
mod summary;
mod template;
mod text;
mod verify;

pub use error::Error;
pub use jws::MAX_TOKEN_LEN;
pub use keys::{Jwk, Jwks, SigningKey};
pub use openings::Openings;
pub use payload::*;
pub use presentation::present;
pub use summary::{Notice, Summary};
pub use template::{RequestTemplate, Template};
pub use text::{printable, read_text};
pub use verify::{Attestation, Checks, unverified_payload, verify};
