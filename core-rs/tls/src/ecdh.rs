//! An ordinary ephemeral key exchange, for a client that holds the whole secret.

use curve25519_dalek::MontgomeryPoint;
use p256::elliptic_curve::Generate;
use p256::elliptic_curve::point::AffineCoordinates;
use p256::elliptic_curve::sec1::ToSec1Point;
use rand_core::CryptoRng;
use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

use crate::server_hello::BAD_SHARE;
use crate::{Group, Result, Secret};

enum Key {
    X25519(Zeroizing<[u8; 32]>),
    P256(p256::SecretKey),
    P384(p384::SecretKey),
}

/// A private key for one handshake.
pub struct Ephemeral(Key);

impl Ephemeral {
    /// Draws a key.
    pub fn new<R: CryptoRng + ?Sized>(group: Group, rng: &mut R) -> Self {
        Self(match group {
            Group::X25519 => {
                let mut scalar = Zeroizing::new([0; 32]);
                rng.fill_bytes(&mut *scalar);
                Key::X25519(scalar)
            }
            Group::P256 => Key::P256(Generate::generate_from_rng(rng)),
            Group::P384 => Key::P384(Generate::generate_from_rng(rng)),
        })
    }

    /// The key share, as it goes on the wire.
    pub fn share(&self) -> Vec<u8> {
        match &self.0 {
            Key::X25519(scalar) => MontgomeryPoint::mul_base_clamped(**scalar).0.to_vec(),
            Key::P256(key) => key.public_key().to_sec1_point(false).as_bytes().to_vec(),
            Key::P384(key) => key.public_key().to_sec1_point(false).as_bytes().to_vec(),
        }
    }

    /// The shared secret. Refuses a share that is off the curve, or of small order.
    pub fn agree(self, site_share: &[u8]) -> Result<Secret> {
        let secret = Zeroizing::new(match &self.0 {
            Key::X25519(scalar) => {
                let point = MontgomeryPoint(site_share.try_into().map_err(|_| BAD_SHARE)?);
                Zeroizing::new(point.mul_clamped(**scalar)).0.to_vec()
            }
            Key::P256(key) => {
                let point = p256::PublicKey::from_sec1_bytes(site_share).map_err(|_| BAD_SHARE)?;
                (point.to_projective() * *key.to_nonzero_scalar()).to_affine().x().to_vec()
            }
            Key::P384(key) => {
                let point = p384::PublicKey::from_sec1_bytes(site_share).map_err(|_| BAD_SHARE)?;
                (point.to_projective() * *key.to_nonzero_scalar()).to_affine().x().to_vec()
            }
        });
        if matches!(self.0, Key::X25519(_)) && bool::from(secret.ct_eq(&[0; 32])) {
            return Err(BAD_SHARE);
        }
        Ok(secret)
    }
}
