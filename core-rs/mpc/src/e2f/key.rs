//! One party's part `T = t·G` of the client's key share, with a Schnorr proof that it knows `t`:
//! `R = k·G` and `z = k + c·t` for `c = H(T, R)`, checked as `z·G = R + c·T`. Without the proof,
//! whoever speaks second could cancel the other's point and own the whole key.

use jurat_channel::Error;
use jurat_primitives::Prg;
use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

use super::Curve;
use crate::ole::Element;
use crate::ot::Domain;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct ProvenPoint {
    pub point: Vec<u8>,
    pub commitment: Vec<u8>,
    pub response: Vec<u8>,
}

impl ProvenPoint {
    /// A random scalar and its point. `role` binds the proof to the session, curve and party.
    pub fn generate(curve: Curve, role: &Domain, prg: &mut Prg) -> (Zeroizing<Element>, Self) {
        let scalars = curve.scalars();
        let [secret, nonce] = [(); 2].map(|()| Zeroizing::new(scalars.random(prg)));
        let [point, commitment] = [&secret, &nonce]
            .map(|scalar| curve.mul(scalar, None).expect("a reduced scalar").to_vec());
        let response = *nonce + challenge(curve, role, &point, &commitment) * *secret;
        (secret, Self { point, commitment, response: scalars.encode(&response) })
    }

    /// The point, if it has prime order and its proof holds.
    pub fn verify(self, curve: Curve, role: &Domain) -> Result<Vec<u8>, Error> {
        let challenge = challenge(curve, role, &self.point, &self.commitment);
        let expected = curve
            .mul(&challenge, Some(&self.point))
            .and_then(|product| curve.group().add(&self.commitment, &product))
            .ok_or(Error::Malformed("key share point"))?;
        let response =
            curve.scalars().decode(&self.response).ok_or(Error::Malformed("key share proof"))?;
        if curve.mul(&response, None).as_deref() != Some(&expected) {
            return Err(Error::Cheating("key share proof"));
        }
        Ok(self.point)
    }
}

pub(super) fn challenge(curve: Curve, role: &Domain, point: &[u8], commitment: &[u8]) -> Element {
    curve.scalars().reduce_wide(&role.hash(point.len() as u64, &[point, commitment]))
}
