//! Proves that a TLS 1.3 site is one of a list, and not which (after DiStefano). Private to Jurat:
//! nothing here is a stable API.
//!
//! 1. Both parties validate the same [`Ring`].
//! 2. The prover runs the handshake alone, from [`Ring::client_hello`], and keeps a [`Witness`].
//! 3. [`Membership::prove`] shows that it holds some member's signature on a hash.
//! 4. [`Membership::statement`] ties that hash and that member to the connection.

mod branch;
mod certificate;
pub mod checks;
mod error;
mod member;
mod membership;
mod ring;
mod statement;
#[cfg(any(test, feature = "tampering"))]
pub mod tampering;
mod witness;

pub use error::Error;
pub use member::{Member, read_pem};
pub use membership::{Membership, RingChallenge, RingCommitments, RingResponses};
pub use ring::{MAX_ENCODED_LEN, MAX_MEMBERS, Ring};
pub use statement::PublicHandshake;
pub use witness::Witness;
#[cfg(any(test, feature = "tampering"))]
pub use witness::WitnessParts;

#[cfg(test)]
mod tests;
