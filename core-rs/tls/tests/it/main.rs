//! The pieces against test vectors, and joined into a plain client against real servers.

mod certificates;
mod client;
mod flights;
mod probe;
mod records;
mod servers;
mod vectors;
