//! Templates: one description of a proof, which drives the prover and checks the result.

mod address;
mod asks;
mod body;
mod check;
mod common;
mod derive;
mod drive;
mod headers;
mod hosts;
mod identity;
mod json_match;
mod model;
mod parameters;
mod place;
mod read;
mod relative;
mod request;
mod rules;
#[cfg(feature = "schema")]
mod schema;
mod totals;
mod versions;

pub use self::{model::Template, request::RequestTemplate};
