//! The site asked for no client certificate, so the prover cannot have presented one unseen.

use jurat_circuits::{Bit, Builder, Proof};

use crate::checks;

const ENCRYPTED_EXTENSIONS: u8 = 8;
const CERTIFICATE: u8 = 11;
/// A message's type and its three bytes of length.
const HEADER_LEN: usize = 4;
/// What the last of those bytes can hold. The extensions that a site may answer are far shorter.
const LENGTHS: usize = 256;

/// `flight` is the transcript after the hellos. A CertificateRequest could only stand between
/// EncryptedExtensions and Certificate, so this picks the type of the second message.
pub(super) async fn prove<P: Proof>(proof: &mut P, flight: &[P::Wire]) -> Result<(), P::Error> {
    let mut b = Builder::new();
    let length = b.inputs(8);
    let mut bytes: Vec<Vec<Bit>> = (0..LENGTHS).map(|_| b.inputs(8)).collect();
    for bit in length {
        bytes = bytes.chunks(2).map(|pair| b.select_words(bit, &pair[1], &pair[0])).collect();
    }
    let (start, rest) = flight[..8 * (HEADER_LEN + LENGTHS)].split_at(8 * (HEADER_LEN - 1));
    let next_type = proof.run(&b.finish(&bytes[0]), rest).await?;
    let expected = [ENCRYPTED_EXTENSIONS, 0, 0, CERTIFICATE];
    proof.require_bytes(checks::NO_CERTIFICATE_REQUEST, &[start, &next_type].concat(), &expected);
    Ok(())
}
