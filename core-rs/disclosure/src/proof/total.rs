//! Joins the totals of one or several lists, and holds the result against a public range.

use jurat_circuits::{Bit, Builder, Circuit};
use jurat_claims::selectors::Aggregate;
use jurat_claims::{Op, Predicate, ValueType};

use super::search::{ListTotal, RESULT_BITS};

/// The results for which a claim holds, in units of the result's last decimal.
#[derive(Clone, Copy, PartialEq)]
pub struct Accepted {
    low: i128,
    high: i128,
    /// It holds of all others instead.
    is_inverted: bool,
}

/// The one format in which the amounts of a total can be strings.
const QUOTED: &str = "1234.56";

impl Accepted {
    pub fn exactly(units: i128) -> Self {
        Self { low: units, high: units, is_inverted: false }
    }

    /// `None` unless the claim is on a number, in a format that a total can read.
    pub fn by(claim: &Predicate, scale: usize) -> Option<Self> {
        let plain = Predicate::new(ValueType::Number, claim.op(), claim.value().clone(), None).ok();
        let (floor, ceiling) = plain
            .as_ref()
            .filter(|_| is_quoted(claim))
            .unwrap_or(claim)
            .bound_in_units(scale as u8)?;
        let is_inverted = claim.op() == Op::Ne;
        let op = if is_inverted { Op::Eq } else { claim.op() };
        op.integer_range(floor, ceiling).map(|(low, high)| Self { low, high, is_inverted })
    }

    pub fn contains(&self, units: i128) -> bool {
        (self.low..=self.high).contains(&units) != self.is_inverted
    }
}

/// Whether a claim's format says that the amounts are strings.
pub fn is_quoted(claim: &Predicate) -> bool {
    claim.format().is_some_and(|format| format.to_string() == QUOTED)
}

/// One field or claim on a total.
pub struct TotalCheck {
    pub total: ListTotal,
    /// The number that the total has in each list.
    pub parts: Vec<usize>,
    pub accepted: Accepted,
}

impl TotalCheck {
    /// It takes each part's registers, and its one output must be 1.
    pub fn circuit(&self) -> Circuit {
        let (mut builder, function) = (Builder::new(), self.total.function);
        let b = &mut builder;
        let (mut result, mut has_any) = self.total.result(b);
        for _ in 1..self.parts.len() {
            let (other, other_has_any) = self.total.result(b);
            result = match function {
                Aggregate::Count | Aggregate::Sum => b.add(&result, &other),
                Aggregate::Min | Aggregate::Max => {
                    let is_less = is_less(b, &other, &result);
                    let is_better =
                        b.or(if function == Aggregate::Min { is_less } else { !is_less }, !has_any);
                    let wins = b.and(other_has_any, is_better);
                    b.select_words(wins, &other, &result)
                }
            };
            has_any = b.or(has_any, other_has_any);
        }
        let Accepted { low, high, is_inverted } = self.accepted;
        let [low, high] = [low, high].map(|bound| Bit::number(bound.cast_unsigned(), RESULT_BITS));
        let outside = [is_less(b, &result, &low), is_less(b, &high, &result)];
        let is_outside = b.any(&outside);
        let is_defined =
            if matches!(function, Aggregate::Min | Aggregate::Max) { has_any } else { Bit::ONE };
        let holds = b.and(is_defined, if is_inverted { is_outside } else { !is_outside });
        builder.finish(&[holds])
    }
}

/// Compares two signed numbers.
fn is_less(b: &mut Builder, x: &[Bit], y: &[Bit]) -> Bit {
    let [x, y] =
        [x, y].map(|number| [&number[..RESULT_BITS - 1], &[!number[RESULT_BITS - 1]]].concat());
    b.less_than(&x, &y)
}
