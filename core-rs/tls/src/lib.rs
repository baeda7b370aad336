//! The pieces of a TLS 1.3 and 1.2 client, with no I/O and no MPC. Private to Jurat.
//!
//! The prover and the verifier run this code over the same bytes, and neither holds the ECDH
//! secret while they do. So the states take the secrets that they need as arguments:
//!
//! 1. A [`Probe`] finds the site's cheapest [`Profile`].
//! 2. Both parties build the same [`ClientHello`], and feed the site's records to an [`AwaitHello`].
//! 3. The states in [`tls13`] or [`tls12`] finish the handshake, and yield a [`VerifiedSite`].
//! 4. A [`RecordSequence`] splits the protected records, which a [`RecordKey`] opens.

mod alert;
mod certificate;
mod client_hello;
mod codec;
mod ecdh;
mod error;
mod handshake;
mod inbox;
mod probe;
mod profile;
mod protection;
mod record;
mod server_hello;
mod signature;
pub mod tls12;
pub mod tls13;
mod uniform;

pub use alert::Alert;
pub use certificate::{Roots, Trust};
pub use client_hello::{ClientHello, Offer};
pub use ecdh::Ephemeral;
pub use error::{Error, Result};
pub use handshake::{AwaitHello, Greeting, Step, VerifiedSite};
pub use probe::{Probe, ProbeStep};
pub use profile::{Cipher, Group, Profile, Secret, Version};
pub use protection::{
    Opened, RecordKey, RecordSequence, Sealed, TAG_LEN, aad, nonce, sealed_prefix, tag,
};
pub use record::{ContentType, HEADER_LEN, MAX_PAYLOAD, MAX_PLAINTEXT, Record};
pub use uniform::{HELLO_RANDOM, HELLO_SESSION_ID, UniformShape};
