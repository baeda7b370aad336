//! The ECDSA branch. For the key `Q` and the digest `z`, it opens the signature's point `R`, and is
//! a Schnorr proof of the `s` with `s·R = T`, where `T = z·G + r·Q` (`target`) and `r = x(R)`.
//!
//! The commitment is `A = k·R + c'·T`, the response `u = k + (c' - c)·s`, and the check
//! `u·R + c·T = A`. `R` alone tells nothing: it is uniform, and every point has such an `s`.

use jurat_primitives::Prg;
use p256::elliptic_curve::group::GroupEncoding;
use p256::elliptic_curve::ops::Reduce;
use p256::elliptic_curve::point::AffineCoordinates;
use p256::elliptic_curve::{CurveArithmetic, Field, FieldBytes, Group, PrimeField, PublicKey};
use sha2::Digest;
use zeroize::Zeroizing;

use super::{Branch, Challenge, Respond, SignatureNumbers};

pub(super) struct Ecdsa<C: CurveArithmetic> {
    key: C::ProjectivePoint,
    /// z·G
    digest: C::ProjectivePoint,
}

impl<C: CurveArithmetic> Ecdsa<C> {
    /// `D` is as wide as the curve.
    pub fn new<D: Digest>(key: &PublicKey<C>, message: &[u8]) -> Self {
        let digest = C::ProjectivePoint::generator() * Self::scalar(&D::digest(message));
        Self { key: key.to_projective(), digest }
    }

    /// Big-endian, and no wider than the curve.
    fn scalar(bytes: &[u8]) -> C::Scalar {
        let mut field = FieldBytes::<C>::default();
        let start = field.len() - bytes.len();
        field[start..].copy_from_slice(bytes);
        <C::Scalar as Reduce<FieldBytes<C>>>::reduce(&field)
    }

    /// The r of a signature whose point this is.
    fn r(point: C::ProjectivePoint) -> C::Scalar {
        let affine: C::AffinePoint = point.into();
        Self::scalar(&affine.x())
    }

    fn target(&self, r: C::Scalar) -> C::ProjectivePoint {
        self.digest + self.key * r
    }

    fn encode(point: C::ProjectivePoint) -> Vec<u8> {
        let affine: C::AffinePoint = point.into();
        affine.to_bytes().as_ref().to_vec()
    }

    fn decode(bytes: &[u8]) -> Option<C::ProjectivePoint> {
        let mut encoding = <C::AffinePoint as GroupEncoding>::Repr::default();
        encoding.as_mut().copy_from_slice(bytes);
        C::AffinePoint::from_bytes(&encoding).into_option().map(Into::into)
    }
}

impl<C: CurveArithmetic> Branch for Ecdsa<C> {
    /// Two compressed points.
    fn commitment_len(&self) -> usize {
        2 * (1 + self.response_len())
    }

    fn response_len(&self) -> usize {
        FieldBytes::<C>::default().len()
    }

    fn commit(
        &self,
        signature: &SignatureNumbers,
        planned: &Challenge,
        prg: &mut Prg,
    ) -> (Vec<u8>, Respond<'_>) {
        // Random numbers give a uniform point here.
        let [r, s] = signature.scalars(self.response_len()).map(Self::scalar);
        let point = self.target(r) * Field::invert(&s).unwrap_or(C::Scalar::ONE);
        let (s, nonce) = (Zeroizing::new(s), Zeroizing::new(C::Scalar::random(prg)));
        let planned = Self::scalar(planned);
        let commitment = point * *nonce + self.target(Self::r(point)) * planned;
        let respond = move |challenge: &Challenge| {
            (*nonce + (planned - Self::scalar(challenge)) * *s).to_repr().to_vec()
        };
        ([Self::encode(point), Self::encode(commitment)].concat(), Box::new(respond))
    }

    fn check(&self, commitment: &[u8], challenge: &Challenge, response: &[u8]) -> Option<()> {
        let (point, commitment) = commitment.split_at(commitment.len() / 2);
        let point = Self::decode(point)?;
        let r = Self::r(point);
        let target = self.target(r);
        // With r = 0 the key drops out, and anyone knows s = 0.
        if bool::from(point.is_identity() | r.is_zero() | target.is_identity()) {
            return None;
        }
        let response = C::Scalar::from_repr(response.try_into().ok()?).into_option()?;
        (Self::encode(point * response + target * Self::scalar(challenge)) == commitment)
            .then_some(())
    }
}
