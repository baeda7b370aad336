//! E2F's arithmetic on additive shares, which is nearly the same for both parties.

use jurat_channel::Error;
use zeroize::Zeroize;

use super::Curve;
use crate::Role;
use crate::ole::Element;

/// One party's shares of random a, b, b' and r, and of their products.
#[derive(Zeroize)]
pub(super) struct Masks {
    a: Element,
    b: [Element; 2],
    ab: [Element; 2],
    r: Element,
    r_squared: Element,
}

/// A party's own a, b, b' and r.
pub(super) type Factors = [Element; 4];
/// The five cross products, as indexes into each party's [`Factors`]: a*b, b*a, a*b', b'*a and r*r.
pub(super) const PROVER_FACTORS: [usize; 5] = [0, 1, 0, 2, 3];
pub(super) const VERIFIER_FACTORS: [usize; 5] = [1, 0, 2, 0, 3];

impl Masks {
    pub fn new(&[a, b0, b1, r]: &Factors, cross: &[Element]) -> Self {
        let ab = [a * b0 + cross[0] + cross[1], a * b1 + cross[2] + cross[3]];
        Self { a, b: [b0, b1], ab, r, r_squared: r.square() + cross[4].double() }
    }

    /// Shares of dx - b and dy - b', where (dx, dy) is the verifier's point less the prover's.
    pub fn masked_differences(&self, role: Role, point: &[Element; 2]) -> [Element; 2] {
        [0, 1].map(|i| if role == Role::Prover { -point[i] } else { point[i] } - self.b[i])
    }

    /// Shares of w = a*dx and of a*dy - r, from the opened differences.
    pub fn masked_products(&self, differences: &[Element; 2]) -> [Element; 2] {
        let [w, z] = [0, 1].map(|i| differences[i] * self.a + self.ab[i]);
        [w, z - self.r]
    }

    /// A share of the sum's x-coordinate, from the opened products. The slope is a*dy / w.
    pub fn x_share(
        &self,
        curve: Curve,
        role: Role,
        own_x: &Element,
        [w, masked]: [Element; 2],
    ) -> Result<Element, Error> {
        let w_inverse = w.invert().into_option().ok_or(Error::Cheating("E2F denominator"))?;
        let scale = w_inverse.square();
        let share = ((masked * self.r).double() + self.r_squared) * scale - own_x;
        Ok(match role {
            Role::Prover => share,
            Role::Verifier => share + masked.square() * scale - curve.field().small(curve.a2()),
        })
    }
}
