//! The records under the application keys: the client's, which are made jointly or checked
//! afterwards, and the site's, which the prover decrypts and then proves.

mod client;
mod decrypt;
mod site;
mod text;

use jurat_circuits::bits::xor;

pub(crate) use self::client::{Keystream, REQUEST_TAGS, RecordSizes, SealedRequests};
pub(crate) use decrypt::Decrypted;
pub(crate) use site::SiteRecords;
pub(crate) use text::WireText;

/// The most records that the site may send after the handshake: 16 MB in records of 512 bytes.
pub(crate) const MAX_RECORDS: usize = 1 << 15;

fn too_many_records() -> crate::failure::Failure {
    let message = format!(
        "The site's answer is over the limit of {MAX_RECORDS} TLS records. Ask for a smaller page."
    );
    crate::failure::Failure::site("response_too_large", message)
}
