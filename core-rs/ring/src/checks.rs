//! The names that a refusal quotes, in the order in which the checks run.

pub const SIGNATURE: &str = "the signature of a member of the ring";
pub const ONE_MEMBER: &str = "the choice of one member of the ring";
pub const CHALLENGES: &str = "the challenges of the ring's other members";
pub const CLIENT_SHARE: &str = "the ClientHello up to its key share";
pub const SERVER_NAME: &str = "the server name in the ClientHello";
pub const SERVER_HELLO: &str = "the ServerHello and its key share";
pub const HELLO_HASH: &str = "the hash of the hellos";
pub const LENGTHS: &str = "the lengths of the site's handshake";
pub const SIGNED_HASH: &str = "the hash that the site signed";
pub const FINISHED: &str = "the hidden site's Finished";
pub const FLIGHT_HASH: &str = "the hash through the site's Finished";
pub const NO_CERTIFICATE_REQUEST: &str = "the absence of a request for a client certificate";
pub const HOST: &str = "the hidden Host header";
