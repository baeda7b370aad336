//! What only the prover knows of the handshake.

use jurat_tls::Cipher;
use jurat_tls::tls13::Authenticated;
use zeroize::{Zeroize, ZeroizeOnDrop};

use crate::{Error, Ring};

/// A Finished message's type and length.
pub(crate) const FINISHED_HEADER_LEN: usize = 4;

/// The prover's handshake with a member. It would identify the site, so it is wiped when dropped.
pub struct Witness {
    pub(crate) cipher: Cipher,
    pub(crate) parts: WitnessParts,
}

/// The fields of a [`Witness`], which a test can rewrite.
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

impl Witness {
    /// Records `flight`, the answer to [`Ring::client_hello`] for `name`. The errors name the site.
    pub fn new(ring: &Ring, name: &str, flight: &Authenticated) -> Result<Self, Error> {
        let position = ring.position(name, &flight.site().chain()[0]);
        let parts = WitnessParts {
            index: position.as_ref().ok().copied(),
            transcript: flight.transcript().to_vec(),
            signed_len: flight.signed_len(),
            signature: flight.signature().to_vec(),
        };
        #[cfg(any(test, feature = "tampering"))]
        let parts = crate::tampering::apply(parts);
        if parts.index.is_none() {
            position?;
        }
        let witness = Self { cipher: flight.site().profile().cipher, parts };
        if witness.before_finished().len() > ring.capacity() {
            return Err(Error::HandshakeTooLong(name.into()));
        }
        Ok(witness)
    }

    pub(crate) fn signed_hash(&self) -> Vec<u8> {
        self.cipher.hash(&self.parts.transcript[..self.parts.signed_len])
    }

    pub(crate) fn before_finished(&self) -> &[u8] {
        let finished_len = FINISHED_HEADER_LEN + self.cipher.hash_len();
        &self.parts.transcript[..self.parts.transcript.len() - finished_len]
    }

    pub(crate) fn finished(&self) -> &[u8] {
        &self.parts.transcript[self.before_finished().len()..]
    }
}
