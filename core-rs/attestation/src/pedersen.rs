//! Pedersen commitments on ristretto255: `point = limb·G + blinding·H`.
//!
//! A limb is one integer of a committed value. `G` is the base point and `H` is hashed to the curve, so
//! nobody knows the logarithm of `H`, and a point opens to one limb only. A random `blinding` hides the
//! limb.

use std::sync::LazyLock;

use curve25519_dalek::{RistrettoPoint, Scalar, ristretto::CompressedRistretto};
use tari_bulletproofs_plus::{
    PedersenGens, generators::pedersen_gens::ExtensionDegree,
    ristretto::create_pedersen_gens_with_extension_degree,
};
use zeroize::Zeroizing;

use crate::base64url;

pub(crate) static GENERATORS: LazyLock<PedersenGens<RistrettoPoint>> =
    LazyLock::new(|| create_pedersen_gens_with_extension_degree(ExtensionDegree::DefaultPedersen));

/// `(G, H)`: the base point, which carries the value, and a hashed point, which carries the blinding.
pub fn generators() -> (RistrettoPoint, RistrettoPoint) {
    // The range proof library names the two the other way round.
    (GENERATORS.h_base, GENERATORS.g_base_vec[0])
}

/// Commits in constant time. `None` unless both are canonical little-endian scalars.
pub fn commit(limb: &[u8; 32], blinding: &[u8; 32]) -> Option<RistrettoPoint> {
    let (g, h) = generators();
    Some(g * *scalar(limb)? + h * *scalar(blinding)?)
}

/// A point as it stands in [`Commitment::points`](crate::Commitment::points).
pub fn encode_point(point: &RistrettoPoint) -> String {
    base64url::encode(point.compress().as_bytes())
}

/// The inverse of [`encode_point`].
pub fn decode_point(text: &str) -> Option<RistrettoPoint> {
    CompressedRistretto(base64url::decode_32(text)?).decompress()
}

pub(crate) fn scalar(bytes: &[u8; 32]) -> Option<Zeroizing<Scalar>> {
    Scalar::from_canonical_bytes(*bytes).into_option().map(Zeroizing::new)
}
