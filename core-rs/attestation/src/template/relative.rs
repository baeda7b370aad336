//! Dates that are counted from the day of the answer, such as `18 years before`. Days are those of UTC.

use jurat_claims::{Date, Op};

use crate::clock::{CLOCK_SKEW, DAY};

/// How long after it has worked out its dates a prover may take to reach the site, in seconds.
const LEAD: u64 = 900;
const MAX_YEARS: u64 = 200;
/// A time in the year 9000. Up to it, every result has a year of four digits.
const LAST_TIME: u64 = 221_845_392_000;

/// A distance from the day of the answer.
#[derive(Clone, Copy)]
pub(super) struct Relative {
    days: i64,
    months: i64,
}

impl Relative {
    pub const FORM: &str = "a whole number of days, months or years, up to 200 years, and `before` or `after`, as in `18 years before`";

    pub fn parse(text: &str) -> Option<Self> {
        let (count, rest) = text.split_once(' ')?;
        let (unit, direction) = rest.split_once(' ')?;
        let (days, months, in_a_year) = match unit.strip_suffix('s').unwrap_or(unit) {
            "day" => (1, 0, 365),
            "month" => (0, 1, 12),
            "year" => (0, 12, 1),
            _ => return None,
        };
        let count = count.parse::<u64>().ok().filter(|count| *count <= MAX_YEARS * in_a_year)?;
        let count = match direction {
            "before" => -(count as i64),
            "after" => count as i64,
            _ => return None,
        };
        Some(Self { days: days * count, months: months * count })
    }

    /// As `YYYY-MM-DD`, for an answer at this time. A day that the month lacks becomes its last.
    pub fn date(self, time: u64) -> String {
        let day = Date::from_days((time.min(LAST_TIME) / DAY) as i64 + self.days);
        let day = day.and_then(|day| day.add_months(self.months as i32));
        day.expect("200 years from 1970 to 9000 stay in the calendar").to_string()
    }
}

/// The times from which a template's dates are counted.
#[derive(Clone, Copy, Default)]
pub(super) struct Times {
    /// For a date in a filter.
    pub filter: u64,
    /// The answer comes between these two.
    earliest: u64,
    latest: u64,
}

impl Times {
    /// A prover does not know when the verifier will see the answer, so its bounds must do for any such time.
    pub fn of_prover(now: u64) -> Self {
        Self {
            filter: now,
            earliest: now.saturating_sub(CLOCK_SKEW),
            latest: now.saturating_add(LEAD),
        }
    }

    /// The readings that a check accepts, the exact one first. A wider filter is neither weaker nor
    /// stronger, so near midnight all filters together may count from the day on the prover's clock.
    pub fn of_answer(observed_at: u64) -> impl Iterator<Item = Self> {
        let near = [observed_at.saturating_sub(LEAD), observed_at.saturating_add(CLOCK_SKEW)];
        let other = near.into_iter().find(|time| time / DAY != observed_at / DAY);
        let times = move |filter| Self { filter, earliest: observed_at, latest: observed_at };
        [observed_at].into_iter().chain(other).map(times)
    }

    /// The time that gives the strongest bound for this operator.
    pub fn for_bound(self, op: Op) -> u64 {
        if is_upper_bound(op) { self.earliest } else { self.latest }
    }
}

fn is_upper_bound(op: Op) -> bool {
    matches!(op, Op::Lt | Op::Le)
}

/// Whether a claim with the day `proven` implies the same claim with the day `wanted`.
pub(super) fn is_as_strong(op: Op, proven: &str, wanted: &str) -> bool {
    let is_day = proven.len() == wanted.len() && proven.parse::<Date>().is_ok();
    is_day && if is_upper_bound(op) { proven <= wanted } else { proven >= wanted }
}
