//! TLS 1.2 (RFC 5246) with ECDHE: the states after the ServerHello, and the PRF in the clear.

mod flight;
mod schedule;

pub(crate) use flight::Flight;
pub use flight::{Authenticated, AwaitFinished, KeyExchange, SiteFinished, finished_message};
pub use schedule::{KeyBlock, MASTER_SECRET_LEN, VERIFY_DATA_LEN, prf, verify_data};
