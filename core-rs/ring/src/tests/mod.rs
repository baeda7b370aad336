//! Real handshakes with local sites, proven on plain bits and by the real proof.

mod branches;
mod cheating;
mod members;
mod proofs;
mod scene;
