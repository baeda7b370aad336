//! The kit's own parts. The stock servers are tested by the TLS client's tests, which use them.

mod link;
mod site;
