//! A key exchange whose client is two parties (Garble-then-Prove's E2F). The key share is
//! `(t_P + t_V)·G`. For the site's point `S`, each party knows its own `Z = t·S`, and they end with
//! additive shares `s_P + s_V` of the secret that TLS uses, the x-coordinate of `Z_P + Z_V`:
//!
//! ```text
//! x = λ² - a2 - x_P - x_V,   λ = dy / dx,   (dx, dy) = Z_V - Z_P, coordinate by coordinate
//! ```
//!
//! OLE gives shares of random `a`, `b`, `b'` and `r`, and of `a·b`, `a·b'` and `r²`. The parties
//! open `dx - b` and `dy - b'`, and then `w = a·dx` and `m = a·dy - r`. Now `λ² = (m + r)² / w²` is
//! linear in the shares. The paper masks `λ` itself, which needs `w` first and two more flights.
//!
//! Either party can shift the result. That shows when the handshake fails to decrypt, and at the
//! latest in [`ProverSecret::recover`] or in the prover's proof.

mod curve;
mod key;
mod shares;

pub use curve::{Curve, InvalidSiteShare};
use jurat_channel::{Error, Lane, message};
use jurat_primitives::{Block, Prg};
use key::ProvenPoint;
use serde::{Deserialize, Serialize};
use shares::{Factors, Masks, PROVER_FACTORS, VERIFIER_FACTORS};
use subtle::ConstantTimeEq;
use zeroize::{Zeroize, ZeroizeOnDrop, Zeroizing};

use crate::Role;
use crate::ole::{Corrections, Element, Field, Ole};
use crate::ot::{Answer, Choices, Domain, RandomOtReceiver, RandomOtSender};

/// A party's shares of two values that are being opened.
type Pair = [Vec<u8>; 2];

#[derive(Serialize, Deserialize)]
struct VerifierKey {
    key: ProvenPoint,
    factors: Choices,
}
message!(VerifierKey, 512);

#[derive(Serialize, Deserialize)]
struct ProverKey {
    key: ProvenPoint,
    products: Corrections,
}
message!(ProverKey, 96 << 10);

#[derive(Serialize, Deserialize)]
struct VerifierDifferences(Pair);
message!(VerifierDifferences, 128);

#[derive(Serialize, Deserialize)]
struct ProverOpenings {
    differences: Pair,
    products: Pair,
}
message!(ProverOpenings, 256);

#[derive(Serialize, Deserialize)]
struct VerifierProducts {
    products: Pair,
    share_bits: Choices,
}
message!(VerifierProducts, 256);

/// The prover's half of a key share, good for one handshake.
pub struct ProverShare {
    prepared: Prepared,
    verifier_point: Vec<u8>,
}

impl ProverShare {
    /// Exchanges points and prepares the masks, in two flights, of which the verifier's is first.
    pub async fn prepare(
        lane: &mut Lane,
        session: &[u8; 32],
        curve: Curve,
        prg: &mut Prg,
        ot: &mut RandomOtSender,
    ) -> Result<Self, Error> {
        let (own, key) = OwnRandomness::new(session, curve, Role::Prover, prg);
        let theirs: VerifierKey = lane.recv().await?;
        let verifier_point =
            theirs.key.verify(curve, &role_domain(session, curve, Role::Verifier))?;
        let factors = Zeroizing::new(PROVER_FACTORS.map(|i| own.factors[i]));
        let (products, cross) = own.ole().answer(ot, &theirs.factors, &*factors)?;
        lane.send(&ProverKey { key, products }).await?;
        Ok(Self { prepared: own.finish(&verifier_point, &cross)?, verifier_point })
    }

    /// The sum of both parties' points, as the ClientHello carries it.
    pub fn key_share(&self) -> Vec<u8> {
        self.prepared.key_share.clone()
    }

    /// Computes the prover's share of the secret, and gives the verifier one label of each pair:
    /// `label_pairs[i]` is for bit `i` of its share, least significant first. There may be none.
    pub async fn convert(
        self,
        lane: &mut Lane,
        site_share: &[u8],
        ot: &mut RandomOtSender,
        label_pairs: &[[Block; 2]],
    ) -> Result<ProverSecret, Error> {
        let Self { prepared, verifier_point } = self;
        let (curve, field) = (prepared.curve, prepared.curve.field());
        let (site_point, point) = prepared.multiply(site_share)?;

        let differences = prepared.masks.masked_differences(Role::Prover, &point);
        let VerifierDifferences(theirs) = lane.recv().await?;
        let products = prepared.masks.masked_products(&open(&field, &differences, &theirs)?);
        let (differences, encoded) = (encode(&field, &differences), encode(&field, &products));
        lane.send(&ProverOpenings { differences, products: encoded }).await?;

        let theirs: VerifierProducts = lane.recv().await?;
        let products = open(&field, &products, &theirs.products)?;
        let share = prepared.masks.x_share(curve, Role::Prover, &point[0], products)?;
        lane.send(&ot.answer(theirs.share_bits, label_pairs)?).await?;
        let share = Zeroizing::new(field.encode(&share));
        Ok(ProverSecret { curve, scalar: prepared.scalar, share, site_point, verifier_point })
    }
}

/// The verifier's half of a key share, good for one handshake.
pub struct VerifierShare(Prepared);

impl VerifierShare {
    /// The other side of [`ProverShare::prepare`].
    pub async fn prepare(
        lane: &mut Lane,
        session: &[u8; 32],
        curve: Curve,
        prg: &mut Prg,
        ot: &mut RandomOtReceiver,
    ) -> Result<Self, Error> {
        let (own, key) = OwnRandomness::new(session, curve, Role::Verifier, prg);
        let (factors, pending) = own.ole().choose(ot, &*own.factors);
        lane.send(&VerifierKey { key, factors }).await?;
        let theirs: ProverKey = lane.recv().await?;
        let prover_point = theirs.key.verify(curve, &role_domain(session, curve, Role::Prover))?;
        let cross = own.ole().finish(pending, &theirs.products)?;
        own.finish(&prover_point, &cross).map(Self)
    }

    /// The sum of both parties' points, as the ClientHello must carry it.
    pub fn key_share(&self) -> Vec<u8> {
        self.0.key_share.clone()
    }

    /// The other side of [`ProverShare::convert`], which also returns the labels of the first
    /// `labels` bits. It speaks first.
    pub async fn convert(
        self,
        lane: &mut Lane,
        site_share: &[u8],
        ot: &mut RandomOtReceiver,
        labels: usize,
    ) -> Result<(VerifierSecret, Vec<Block>), Error> {
        let Self(prepared) = self;
        let (curve, field) = (prepared.curve, prepared.curve.field());
        let (_, point) = prepared.multiply(site_share)?;
        let differences = prepared.masks.masked_differences(Role::Verifier, &point);
        lane.send(&VerifierDifferences(encode(&field, &differences))).await?;

        let theirs: ProverOpenings = lane.recv().await?;
        let products =
            prepared.masks.masked_products(&open(&field, &differences, &theirs.differences)?);
        let opened = open(&field, &products, &theirs.products)?;
        let share =
            Zeroizing::new(prepared.masks.x_share(curve, Role::Verifier, &point[0], opened)?);
        let (share_bits, pending) = ot.choose(&field.bits_of(&share)[..labels]);
        lane.send(&VerifierProducts { products: encode(&field, &products), share_bits }).await?;

        let labels = pending.finish(lane.recv::<Answer>().await?)?;
        let (scalar, share) = (curve.scalars().encode(&prepared.scalar), field.encode(&share));
        Ok((VerifierSecret(Opening { scalar, share }), labels))
    }
}

/// The prover's share of the secret, and what it needs to check the verifier's.
pub struct ProverSecret {
    curve: Curve,
    scalar: Zeroizing<Element>,
    share: Zeroizing<Vec<u8>>,
    site_point: Vec<u8>,
    verifier_point: Vec<u8>,
}

impl ProverSecret {
    /// s_P: fully reduced, big-endian, of the field's length.
    pub fn share(&self) -> &[u8] {
        &self.share
    }

    /// Checks the verifier's opening, and returns the shared secret in TLS's byte order.
    pub fn recover(&self, opening: &Opening) -> Result<Zeroizing<Vec<u8>>, Error> {
        let (curve, field) = (self.curve, self.curve.field());
        let scalar = curve.scalars().decode(&opening.scalar).ok_or(Error::Malformed("Opening"))?;
        let share = field.decode(&opening.share).ok_or(Error::Malformed("Opening"))?;
        if curve.mul(&scalar, None).as_deref() != Some(&self.verifier_point) {
            return Err(Error::Cheating("opened key"));
        }
        let secret = Zeroizing::new(field.reduce(&self.share) + share);
        let point = coordinates(curve, &Zeroizing::new(*self.scalar + scalar), &self.site_point);
        if !point.is_some_and(|point| point[0].ct_eq(&secret).into()) {
            return Err(Error::Cheating("opened share"));
        }
        let mut bytes = Zeroizing::new(field.encode(&secret));
        if curve == Curve::X25519 {
            bytes.reverse();
        }
        Ok(bytes)
    }
}

/// The verifier's scalar and share, while they are still secret.
pub struct VerifierSecret(Opening);

impl VerifierSecret {
    /// s_V: fully reduced, big-endian, of the field's length.
    pub fn share(&self) -> &[u8] {
        self.0.share()
    }

    /// Gives the prover every key of the connection, so the transcript must be frozen by now.
    pub fn open(&self) -> Opening {
        Opening { scalar: self.0.scalar.clone(), share: self.0.share.clone() }
    }
}

/// The verifier's scalar t_V and its share s_V.
#[derive(Serialize, Deserialize, Zeroize, ZeroizeOnDrop)]
pub struct Opening {
    scalar: Vec<u8>,
    share: Vec<u8>,
}
message!(Opening, 128);

impl Opening {
    /// s_V. The prover may rely on it, and on its length, once [`ProverSecret::recover`] has passed.
    pub fn share(&self) -> &[u8] {
        &self.share
    }
}

/// What a party draws before it hears from the other.
struct OwnRandomness {
    curve: Curve,
    field: Field,
    domain: Domain,
    scalar: Zeroizing<Element>,
    point: Vec<u8>,
    factors: Zeroizing<Factors>,
}

impl OwnRandomness {
    fn new(session: &[u8; 32], curve: Curve, role: Role, prg: &mut Prg) -> (Self, ProvenPoint) {
        let (scalar, key) = ProvenPoint::generate(curve, &role_domain(session, curve, role), prg);
        let (field, domain) = (curve.field(), Domain::new(session, "e2f products"));
        let factors = Zeroizing::new(std::array::from_fn(|_| field.random(prg)));
        (Self { curve, field, domain, scalar, point: key.point.clone(), factors }, key)
    }

    fn ole(&self) -> Ole<'_> {
        Ole { field: &self.field, domain: self.domain, receiver_factors: &VERIFIER_FACTORS }
    }

    fn finish(self, their_point: &[u8], cross: &[Element]) -> Result<Prepared, Error> {
        let group = self.curve.group();
        let key_share = group.add(&self.point, their_point).and_then(|sum| group.key_share(&sum));
        Ok(Prepared {
            curve: self.curve,
            scalar: self.scalar,
            key_share: key_share.ok_or(Error::Malformed("key share point"))?,
            masks: Box::new(Zeroizing::new(Masks::new(&self.factors, cross))),
        })
    }
}

/// What either party holds between the two phases.
struct Prepared {
    curve: Curve,
    scalar: Zeroizing<Element>,
    key_share: Vec<u8>,
    masks: Box<Zeroizing<Masks>>,
}

type Coordinates = Zeroizing<[Element; 2]>;

impl Prepared {
    /// The site's point, and its product with this party's scalar.
    fn multiply(&self, site_share: &[u8]) -> Result<(Vec<u8>, Coordinates), Error> {
        let site_point = self.curve.group().parse_share(site_share);
        let product =
            site_point.as_ref().and_then(|site| coordinates(self.curve, &self.scalar, site));
        site_point.zip(product).ok_or(Error::Malformed("the site's key share"))
    }
}

fn coordinates(curve: Curve, scalar: &Element, point: &[u8]) -> Option<Coordinates> {
    let product = curve.mul(scalar, Some(point))?;
    curve.group().coordinates(&curve.field(), &product).map(Zeroizing::new)
}

fn role_domain(session: &[u8; 32], curve: Curve, role: Role) -> Domain {
    Domain::new(session, "e2f key").nth(curve.field_bits() as u64).nth(role as u64)
}

fn encode(field: &Field, shares: &[Element; 2]) -> Pair {
    shares.each_ref().map(|share| field.encode(share))
}

fn open(field: &Field, own: &[Element; 2], theirs: &Pair) -> Result<[Element; 2], Error> {
    let sum = |i: usize| Some(own[i] + field.decode(&theirs[i])?);
    sum(0).zip(sum(1)).map(Into::into).ok_or(Error::Malformed("field element"))
}

#[cfg(test)]
mod tests;
