//! What the engines of `mpc` and `split` have in common: a key share that both parties make.
//!
//! The ClientHello carries T_P + T_V, of which each party knows one discrete logarithm. From the
//! site's key share, E2F gives them additive shares s_P and s_V of the shared secret (step 5). The
//! prover then commits to s_P, and to a mask for each value that it alone will get, so that the
//! proof can run the key schedule again (rule S1).

pub(super) mod prover;
pub(super) mod verifier;
