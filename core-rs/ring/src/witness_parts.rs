//! The prover's record of its handshake.

use zeroize::{Zeroize, ZeroizeOnDrop};

/// The fields of a [`Witness`](crate::Witness), which a test can rewrite.
#[derive(Clone, Zeroize, ZeroizeOnDrop)]
pub struct WitnessParts {
    /// The member that answered.
    pub index: Option<usize>,
    /// From the ClientHello through the site's Finished.
    pub transcript: Vec<u8>,
    /// How much of it the site signed.
    pub signed_len: usize,
    /// As in CertificateVerify.
    pub signature: Vec<u8>,
}
