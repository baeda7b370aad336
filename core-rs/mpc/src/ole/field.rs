use crypto_bigint::modular::{FixedMontyForm, FixedMontyParams};
use crypto_bigint::{Odd, U384};
use jurat_primitives::Prg;
use subtle::ConstantTimeLess;
use zeroize::Zeroizing;

use crate::ot::Secrets;

/// An element of a [`Field`]. All arithmetic on it is constant-time.
pub(crate) type Element = FixedMontyForm<{ U384::LIMBS }>;

/// A prime field of at most 384 bits. The modulus is a run-time value, so that one copy of the code
/// serves the coordinates and the scalars of every curve.
#[derive(Clone, Copy)]
pub(crate) struct Field {
    params: FixedMontyParams<{ U384::LIMBS }>,
    two_to_256: Element,
}

impl Field {
    pub fn new(modulus: &[u8]) -> Self {
        let modulus = Odd::new(integer(modulus)).expect("the modulus is an odd prime");
        let params = FixedMontyParams::new_vartime(modulus);
        Self { params, two_to_256: Element::new(&U384::ONE.shl_vartime(256), &params) }
    }

    pub fn bits(&self) -> usize {
        self.params.modulus().bit_width_vartime() as usize
    }

    /// The bytes in an element's encoding.
    pub fn width(&self) -> usize {
        self.bits().div_ceil(8)
    }

    pub fn small(&self, value: u32) -> Element {
        Element::new(&U384::from_u32(value), &self.params)
    }

    /// At most 48 big-endian bytes, reduced.
    pub fn reduce(&self, bytes: &[u8]) -> Element {
        Element::new(&integer(bytes), &self.params)
    }

    /// 512 bits are at least 128 more than the field has, so uniform bytes give a uniform element.
    pub fn reduce_wide(&self, bytes: &[u8; 64]) -> Element {
        self.reduce(&bytes[..32]) * self.two_to_256 + self.reduce(&bytes[32..])
    }

    pub fn random(&self, prg: &mut Prg) -> Element {
        self.reduce_wide(&Zeroizing::new(prg.bytes()))
    }

    /// Reads big-endian bytes, unless their length is wrong or their value is not below the modulus.
    pub fn decode(&self, bytes: &[u8]) -> Option<Element> {
        let canonical =
            bytes.len() == self.width() && integer(bytes).ct_lt(self.params.modulus()).into();
        canonical.then(|| self.reduce(bytes))
    }

    pub fn encode(&self, element: &Element) -> Vec<u8> {
        element.retrieve().to_be_bytes()[U384::BYTES - self.width()..].to_vec()
    }

    /// The element's bits as an integer, least significant first.
    pub fn bits_of(&self, element: &Element) -> Secrets<bool> {
        let bytes = element.retrieve().to_le_bytes();
        Secrets::new((0..self.bits()).map(|i| bytes[i / 8] >> (i % 8) & 1 == 1).collect())
    }
}

fn integer(big_endian: &[u8]) -> U384 {
    let mut padded = Zeroizing::new([0; U384::BYTES]);
    padded[U384::BYTES - big_endian.len()..].copy_from_slice(big_endian);
    U384::from_be_slice(&*padded)
}
