//! Writes HTTP requests, and maps HTTP and JSON to byte ranges. Private to Jurat: nothing here is a
//! stable API.
//!
//! The HTTP parsers read a [`View`], in which bytes may be hidden. So the prover, who sees every byte,
//! and the verifier, who sees a few, find the same boundaries with the same code.

mod body;
mod bounded;
mod encode;
mod error;
mod head;
pub mod json;
mod received;
mod sent;
#[cfg(test)]
mod tests;
mod url;
mod view;

pub use body::BodyMap;
pub use bounded::at_most;
pub use encode::{
    Encoded, Request, encode_requests, encode_requests_padded, mentions, names_the_page,
};
pub use error::{Error, Fault, Result, quoted};
pub use head::{Header, Headers, MediaType};
pub use received::{ReceivedResponse, Remark, parse_responses, responses_complete};
pub use sent::{Parameter, SentRequest, parse_parameters, parse_requests};
pub use url::{authority, split_authority};
pub use view::{Part, View};

/// The most bytes that the requests of one proof may have together.
pub const MAX_SENT: usize = 64 << 10;
/// The most bytes that the responses of one proof may have together.
pub const MAX_RECEIVED: usize = 16 << 20;
/// The most requests in one proof.
pub const MAX_REQUESTS: usize = 64;
/// The most chunks in the responses of one proof.
pub const MAX_CHUNKS: usize = 1 << 18;
