//! Exact signed decimals.

use std::{cmp::Ordering, fmt, str::FromStr};

use zeroize::ZeroizeOnDrop;

use crate::Error;

const MAX_TEXT_LEN: usize = 256;
/// Enough for every IEEE double.
pub(crate) const MAX_EXPONENT_DIGITS: usize = 3;

/// The most that every `i128` can hold.
const MAX_UNIT_DIGITS: usize = 38;

/// The number `±0.d₁d₂… × 10^exponent`. It parses from a JSON number, and prints with no exponent and no
/// needless zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash, ZeroizeOnDrop)]
pub struct Decimal {
    pub(crate) negative: bool,
    /// Neither the first nor the last is 0. Zero has none, is not negative, and has the exponent 0.
    pub(crate) digits: Vec<u8>,
    pub(crate) exponent: i32,
}

impl Decimal {
    /// From the ASCII digits on both sides of the point, and a power of ten.
    pub(crate) fn from_parts(negative: bool, whole: &str, fraction: &str, power: i32) -> Self {
        let all = || whole.bytes().chain(fraction.bytes()).map(|digit| digit - b'0');
        let leading = all().take_while(|&digit| digit == 0).count();
        let mut digits: Vec<u8> = all().skip(leading).collect();
        while digits.last() == Some(&0) {
            digits.pop();
        }
        if digits.is_empty() {
            return Self { negative: false, digits, exponent: 0 };
        }
        Self { negative, digits, exponent: whole.len() as i32 - leading as i32 + power }
    }

    /// The number `units × 10^-scale`.
    pub fn from_units(units: i128, scale: u8) -> Self {
        Self::from_parts(units < 0, &units.unsigned_abs().to_string(), "", -i32::from(scale))
    }

    /// The floor and the ceiling of `self × 10^scale`, saturating beyond 10^37.
    pub(crate) fn units(&self, scale: u16) -> (i128, i128) {
        let places =
            usize::try_from(self.exponent + i32::from(scale)).unwrap_or(0).min(MAX_UNIT_DIGITS);
        let digit = |at| i128::from(self.digits.get(at).copied().unwrap_or(0));
        let whole = (0..places).fold(0, |sum, at| sum * 10 + digit(at));
        let rounded_up = whole + i128::from(self.digits.len() > places);
        if self.negative { (-rounded_up, -whole) } else { (whole, rounded_up) }
    }

    /// `self × 10^-places`.
    pub(crate) fn lowered(mut self, places: u8) -> Self {
        if !self.digits.is_empty() {
            self.exponent -= i32::from(places);
        }
        self
    }

    fn sign(&self) -> i8 {
        if self.negative { -1 } else { i8::from(!self.digits.is_empty()) }
    }
}

pub(crate) fn all_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

impl FromStr for Decimal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if text.len() > MAX_TEXT_LEN {
            return Err(Error::TooLong(MAX_TEXT_LEN));
        }
        let unsigned = text.strip_prefix('-').unwrap_or(text);
        let (mantissa, power) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
        let power_digits = power.strip_prefix(['+', '-']).unwrap_or(power);
        let leading_zero = whole.len() > 1 && whole.starts_with('0');
        if leading_zero || ![whole, fraction, power_digits].into_iter().all(all_digits) {
            return Err(Error::WrongType("a number"));
        }
        match power.parse() {
            Ok(power) if power_digits.len() <= MAX_EXPONENT_DIGITS => {
                Ok(Self::from_parts(text.starts_with('-'), whole, fraction, power))
            }
            _ => Err(Error::Unreadable("an exponent of more than three digits")),
        }
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.negative {
            f.write_str("-")?;
        }
        let first = (self.exponent - 1).min(0);
        for at in first..self.exponent.max(self.digits.len() as i32) {
            if at == self.exponent {
                f.write_str(".")?;
            }
            let digit = usize::try_from(at).ok().and_then(|at| self.digits.get(at));
            write!(f, "{}", digit.unwrap_or(&0))?;
        }
        Ok(())
    }
}

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        let size = (self.exponent, &self.digits).cmp(&(other.exponent, &other.digits));
        self.sign().cmp(&other.sign()).then(if self.negative { size.reverse() } else { size })
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
