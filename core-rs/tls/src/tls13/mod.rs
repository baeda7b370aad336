//! TLS 1.3 (RFC 8446): the states after the ServerHello, and the key schedule in the clear.

mod flight;
mod schedule;

pub use flight::{
    Authenticated, AwaitFlight, Hello, check_tickets, finished_header, signed_content,
};
pub(crate) use flight::{Decryptor, check_encrypted_extensions};
pub use schedule::{
    HandshakeSecret, MasterSecret, TrafficSecrets, expand_label, handshake_salt, hkdf_label,
    traffic_key, verify_data,
};

pub use crate::uniform::server_hellos;
