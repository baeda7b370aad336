//! The names that a refusal quotes, in the order in which the checks run.

/// Every branch of the OR proof holds.
pub const SIGNATURE: &str = "the signature of a member of the ring";
/// The prover committed to exactly one member.
pub const ONE_MEMBER: &str = "the choice of one member of the ring";
/// Every other branch got the challenge that was planned for it.
pub const CHALLENGES: &str = "the challenges of the ring's other members";
/// The ClientHello holds this connection's key share.
pub const CLIENT_SHARE: &str = "the ClientHello up to its key share";
/// The ClientHello names the chosen member.
pub const SERVER_NAME: &str = "the server name in the ClientHello";
/// The ServerHello holds the site's key share.
pub const SERVER_HELLO: &str = "the ServerHello and its key share";
/// Both hellos have the hash that the key schedule took.
pub const HELLO_HASH: &str = "the hash of the hellos";
/// The hellos, the signed part and the part before Finished end in that order.
pub const LENGTHS: &str = "the lengths of the site's handshake";
/// The transcript has the hash that the OR proof is about.
pub const SIGNED_HASH: &str = "the hash that the site signed";
/// The site's Finished is right for the transcript.
pub const FINISHED: &str = "the hidden site's Finished";
/// The whole flight has the hash that the key schedule took.
pub const FLIGHT_HASH: &str = "the hash through the site's Finished";
/// The site asked for no client certificate.
pub const NO_CERTIFICATE_REQUEST: &str = "the absence of a request for a client certificate";
/// Each Host header names the chosen member.
pub const HOST: &str = "the hidden Host header";
