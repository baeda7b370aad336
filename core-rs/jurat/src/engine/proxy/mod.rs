//! `proxy`: the prover runs the handshake alone, and the verifier relays and records it.
//!
//! After the freeze the prover commits to the handshake secret of TLS 1.3, or the master secret of
//! TLS 1.2, and the proof derives all keys from it. The recorded handshake binds that secret: it
//! has to decrypt the site's signed flight, or to give both Finished messages.

mod prover;
mod verifier;

use jurat_channel::message;
use serde::{Deserialize, Serialize};

pub(super) struct Proxy;

/// The prover's key share. TLS 1.2 can choose it only after the site's hello.
#[derive(Serialize, Deserialize)]
struct OwnShare(Vec<u8>);
message!(OwnShare, 128);
