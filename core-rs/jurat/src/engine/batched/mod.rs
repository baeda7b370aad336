//! `split` with key schedules that were prepared for many proofs at once, by Lindell and Riva's
//! cut-and-choose. The verifier garbles, and no inner pad's state is opened on a live connection.
//!
//! A proof spends one bucket of circuits for each of two stages. The first gives the prover both
//! handshake secrets, and the second the client's application secret.

mod circuits;
pub(crate) mod prover;
pub(crate) mod verifier;

use jurat_channel::message;
use serde::{Deserialize, Serialize};

/// The site's handshake secret, with which the verifier reads the site's flight. The proof binds it.
#[derive(Serialize, Deserialize)]
pub(crate) struct SiteSecret(pub Vec<u8>);
message!(SiteSecret, 64);

/// Names one part of a batch in every hash.
pub(crate) fn part_id(batch: &[u8; 32], part: &str, index: usize) -> [u8; 32] {
    let mut hasher = blake3::Hasher::new_derive_key("jurat 1 part of a batch");
    hasher.update(batch).update(&(index as u64).to_le_bytes()).update(part.as_bytes());
    hasher.finalize().into()
}
