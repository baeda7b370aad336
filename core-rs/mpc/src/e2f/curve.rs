//! The three groups behind one interface. Points are passed encoded, and checked on every use:
//! compressed Edwards for X25519, uncompressed SEC1 for the others.

use std::marker::PhantomData;

use curve25519_dalek::constants::ED25519_BASEPOINT_POINT;
use curve25519_dalek::edwards::CompressedEdwardsY;
use curve25519_dalek::{EdwardsPoint, MontgomeryPoint};
use hex_literal::hex;
use p256::elliptic_curve::sec1::{FromSec1Point, ModulusSize, ToSec1Point};
use p256::elliptic_curve::{self as ec, CurveArithmetic, PrimeField};
use zeroize::Zeroizing;

use crate::ole::{Element, Field};

/// A TLS key exchange group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Curve {
    X25519,
    P256,
    P384,
}

/// The site's key share is not a point that an honest key exchange produces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the site's key share is not a point of prime order on its curve, in TLS's encoding")]
pub struct InvalidSiteShare;

impl Curve {
    /// The bytes in a coordinate, and so in a share.
    pub fn field_len(self) -> usize {
        self.modulus().len()
    }

    /// The bits in a coordinate.
    pub fn field_bits(self) -> usize {
        8 * self.field_len() - self.modulus()[0].leading_zeros() as usize
    }

    /// The coordinates' prime, big-endian.
    pub fn modulus(self) -> &'static [u8] {
        match self {
            Self::X25519 => {
                &hex!("7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffed")
            }
            Self::P256 => &hex!("ffffffff00000001000000000000000000000000ffffffffffffffffffffffff"),
            Self::P384 => &hex!(
                "ffffffffffffffffffffffffffffffffffffffffffffffff"
                "fffffffffffffffeffffffff0000000000000000ffffffff"
            ),
        }
    }

    /// The random transfers that `prepare` and `convert` use together: for each bit of a coordinate,
    /// four in the products and one for the verifier's input label.
    pub fn ots_needed(self) -> usize {
        5 * self.field_bits()
    }

    /// Checks a site's key share as `convert` does, so that a caller can name the site as the
    /// cause.
    pub fn check_site_share(self, share: &[u8]) -> Result<(), InvalidSiteShare> {
        self.group().parse_share(share).map(drop).ok_or(InvalidSiteShare)
    }

    pub(super) fn field(self) -> Field {
        Field::new(self.modulus())
    }

    /// The integers modulo the group's order.
    pub(super) fn scalars(self) -> Field {
        Field::new(match self {
            Self::X25519 => {
                &hex!("1000000000000000000000000000000014def9dea2f79cd65812631a5cf5d3ed")
            }
            Self::P256 => &hex!("ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551"),
            Self::P384 => &hex!(
                "ffffffffffffffffffffffffffffffffffffffffffffffff"
                "c7634d81f4372ddf581a0db248b0a77aecec196accc52973"
            ),
        })
    }

    /// The coefficient of x^2 in the curve's equation.
    pub(super) fn a2(self) -> u32 {
        if self == Self::X25519 { MONTGOMERY_A } else { 0 }
    }

    pub(super) fn group(self) -> &'static dyn Group {
        match self {
            Self::X25519 => &Curve25519,
            Self::P256 => &Weierstrass::<p256::NistP256>(PhantomData),
            Self::P384 => &Weierstrass::<p384::NistP384>(PhantomData),
        }
    }

    /// `scalar` times `point`, or times the generator.
    pub(super) fn mul(self, scalar: &Element, point: Option<&[u8]>) -> Option<Zeroizing<Vec<u8>>> {
        let scalar = Zeroizing::new(self.scalars().encode(scalar));
        self.group().mul(&scalar, point).map(Zeroizing::new)
    }
}

/// Every method gives `None` for an input that is not a point of the group's prime order.
pub(super) trait Group {
    fn mul(&self, big_endian_scalar: &[u8], point: Option<&[u8]>) -> Option<Vec<u8>>;
    fn add(&self, a: &[u8], b: &[u8]) -> Option<Vec<u8>>;
    /// From TLS's encoding.
    fn parse_share(&self, share: &[u8]) -> Option<Vec<u8>>;
    /// To TLS's encoding.
    fn key_share(&self, point: &[u8]) -> Option<Vec<u8>>;
    /// (x, y), or Montgomery (u, v).
    fn coordinates(&self, field: &Field, point: &[u8]) -> Option<[Element; 2]>;
}

struct Weierstrass<C>(PhantomData<C>);

impl<C> Weierstrass<C>
where
    C: CurveArithmetic<AffinePoint: FromSec1Point<C> + ToSec1Point<C>, FieldBytesSize: ModulusSize>,
{
    fn decode(bytes: &[u8]) -> Option<C::ProjectivePoint> {
        const UNCOMPRESSED: u8 = 4;
        let point = C::AffinePoint::from_sec1_bytes(bytes).ok()?;
        (bytes.first() == Some(&UNCOMPRESSED)).then(|| point.into())
    }

    fn encode(point: C::ProjectivePoint) -> Vec<u8> {
        let affine: C::AffinePoint = point.into();
        affine.to_sec1_point(false).as_bytes().to_vec()
    }
}

impl<C> Group for Weierstrass<C>
where
    C: CurveArithmetic<AffinePoint: FromSec1Point<C> + ToSec1Point<C>, FieldBytesSize: ModulusSize>,
{
    fn mul(&self, scalar: &[u8], point: Option<&[u8]>) -> Option<Vec<u8>> {
        let scalar = C::Scalar::from_repr(ec::FieldBytes::<C>::try_from(scalar).ok()?);
        let scalar = Zeroizing::new(scalar.into_option()?);
        let point = point.map_or_else(|| Some(ec::Group::generator()), Self::decode)?;
        Some(Self::encode(point * *scalar))
    }

    fn add(&self, a: &[u8], b: &[u8]) -> Option<Vec<u8>> {
        Some(Self::encode(Self::decode(a)? + Self::decode(b)?))
    }

    fn parse_share(&self, share: &[u8]) -> Option<Vec<u8>> {
        Self::decode(share).map(|_| share.to_vec())
    }

    fn key_share(&self, point: &[u8]) -> Option<Vec<u8>> {
        self.parse_share(point)
    }

    fn coordinates(&self, field: &Field, point: &[u8]) -> Option<[Element; 2]> {
        Self::decode(point)?;
        let (x, y) = point[1..].split_at(field.width());
        Some([field.reduce(x), field.reduce(y)])
    }
}

struct Curve25519;

/// RFC 7748, section 4.1.
const MONTGOMERY_A: u32 = 486_662;
const BASE_U: u32 = 9;
const BASE_V: [u8; 32] = hex!("20ae19a1b8a086b4e01edd2c7748d14c923d4d7e6d7c61b229e9c5a27eced3d9");

impl Curve25519 {
    fn decode(bytes: &[u8]) -> Option<EdwardsPoint> {
        let point = CompressedEdwardsY::from_slice(bytes).ok()?.decompress()?;
        let canonical = point.compress().as_bytes() == bytes;
        (canonical && point.is_torsion_free() && !point.is_small_order()).then_some(point)
    }

    fn encode(point: EdwardsPoint) -> Vec<u8> {
        point.compress().as_bytes().to_vec()
    }
}

impl Group for Curve25519 {
    fn mul(&self, scalar: &[u8], point: Option<&[u8]>) -> Option<Vec<u8>> {
        let mut bytes = Zeroizing::new(<[u8; 32]>::try_from(scalar).ok()?);
        bytes.reverse();
        let scalar = Zeroizing::new(curve25519_dalek::Scalar::from_bytes_mod_order(*bytes));
        let point = point.map_or(Some(ED25519_BASEPOINT_POINT), Self::decode)?;
        Some(Self::encode(point * *scalar))
    }

    fn add(&self, a: &[u8], b: &[u8]) -> Option<Vec<u8>> {
        Some(Self::encode(Self::decode(a)? + Self::decode(b)?))
    }

    /// Both parties lift u to the same sign, and the other would only negate their sum. A site's
    /// clamped scalar always gives a point of prime order, so the twist and torsion are refused.
    fn parse_share(&self, share: &[u8]) -> Option<Vec<u8>> {
        let point = Self::encode(MontgomeryPoint(share.try_into().ok()?).to_edwards(0)?);
        Self::decode(&point).map(|_| point)
    }

    fn key_share(&self, point: &[u8]) -> Option<Vec<u8>> {
        Some(Self::decode(point)?.to_montgomery().as_bytes().to_vec())
    }

    /// dalek shows only u. Okeya and Sakurai's formula gives v from the u of Q and of Q + G.
    fn coordinates(&self, field: &Field, point: &[u8]) -> Option<[Element; 2]> {
        let point = Zeroizing::new(Self::decode(point)?);
        let [u, next] = [*point, *point + ED25519_BASEPOINT_POINT].map(|point| {
            let mut bytes = Zeroizing::new(point.to_montgomery().to_bytes());
            bytes.reverse();
            field.reduce(&*bytes)
        });
        let (base, two_a) = (field.small(BASE_U), field.small(2 * MONTGOMERY_A));
        let numerator =
            (u * base + field.small(1)) * (u + base + two_a) - two_a - (u - base).square() * next;
        Some([u, numerator * field.reduce(&BASE_V).double().invert().into_option()?])
    }
}
