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
//! let mut checks = Checks::at(now);
//! checks.template = Some(&template);
//! checks.audience = Some("https://lender.example");
//! checks.nonce = Some("n-1");
//! let attestation = verify(token, &Jwks::from_json(jwks_json)?, &checks)?;
//! assert_eq!(attestation.payload().exchanges[0].fields[0].value, "Zoë Müller");
//! # Ok::<(), jurat_attestation::Error>(())
//! ```
//!
//! The crate does no I/O. Callers pass in the time.
//!
//! What these pages show keeps working in later releases, which may add fields, variants and codes. Items that
//! they hide are private to Jurat. The only other crates in the interface are `serde` and `serde_json`.

#![warn(missing_docs)]

mod attestation;
mod base64url;
mod bundle;
mod clock;
mod constructors;
mod error;
mod file;
mod headers;
mod json;
mod jws;
mod keys;
mod notice;
mod openings;
mod payload;
// Private to Jurat.
#[doc(hidden)]
pub mod pedersen;
mod presentation;
mod range;
#[cfg(feature = "schema")]
mod schema;
mod sentence;
mod sets;
mod summary;
mod template;
mod text;
mod unplaced;
mod verify;

pub use attestation::Attestation;
pub use error::Error;
pub use file::read_text;
pub use keys::{Jwk, Jwks};
pub use notice::Notice;
pub use payload::*;
pub use summary::Summary;
pub use template::Template;
pub use verify::{Checks, verify};

// Private to Jurat: what its own provers and verifiers need. These may change in any release.
#[doc(hidden)]
pub use {
    bundle::bundle,
    headers::is_credential_header,
    keys::SigningKey,
    openings::Openings,
    presentation::present,
    sentence::{Sentence, Span, sentences},
    summary::meaning,
    template::RequestTemplate,
    text::printable,
    verify::{is_presentation, unverified_payload, unverified_statements},
};
