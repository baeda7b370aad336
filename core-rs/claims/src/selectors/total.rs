//! The selectors that stand for a number computed from a whole list of JSON.

use std::fmt;

use crate::selectors::{Filter, JsonPath, Locator, Parsed, PathStep};

/// `sum($.tx[?@.kind=='salary'].amount)` and its kin.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Total {
    /// What is computed.
    pub function: Aggregate,
    /// Leads to the array.
    pub list: Locator,
    /// Which of its elements count. Without one, all do.
    pub filter: Option<Filter>,
    /// Names and indexes, from an element to its amount. A count has none.
    pub key: Vec<PathStep>,
    /// With `all:`, it takes in the lists of all the requests that have it.
    pub spans_requests: bool,
}

/// What a [`Total`] computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Aggregate {
    Count,
    Sum,
    Min,
    Max,
}

impl Aggregate {
    pub(super) const ALL: [Self; 4] = [Self::Count, Self::Sum, Self::Min, Self::Max];

    pub(super) fn as_str(self) -> &'static str {
        ["count", "sum", "min", "max"][self as usize]
    }
}

impl Total {
    /// Splits the last path of `locator` at its last `[*]` or filter.
    pub(super) fn new(
        function: Aggregate,
        mut list: Locator,
        spans_requests: bool,
    ) -> Parsed<Self> {
        const NO_LIST: &str = "a total takes a list of JSON, as in `sum($.tx[*].amount)`; of a page, \
            only `count(css:…)` can be taken, for one request";
        let JsonPath(steps) = list.paths.last_mut().ok_or(NO_LIST)?;
        let fan_out =
            steps.iter().rposition(|step| matches!(step, PathStep::Any | PathStep::Filter(_)));
        let mut key = steps.split_off(fan_out.unwrap_or(steps.len())).into_iter();
        let filter = match key.next() {
            Some(PathStep::Filter(filter)) => Some(filter),
            _ => None,
        };
        let key: Vec<_> = key.collect();
        if steps.contains(&PathStep::Any) || !key.iter().all(PathStep::is_direct) {
            return Err("a total takes one list, and then only names and indexes from 0");
        }
        if function == Aggregate::Count && !key.is_empty() {
            return Err("end a count with the list's `[*]` or filter, as in `count($.tx[*])`");
        }
        if filter.as_ref().is_some_and(tests_existence) {
            return Err(
                "a total's filter must compare, as in `[?@.flag==true]`, so that a renamed key fails it",
            );
        }
        Ok(Self { function, list, filter, key, spans_requests })
    }
}

fn tests_existence(filter: &Filter) -> bool {
    match filter {
        Filter::Has(_) => true,
        Filter::Compare(..) => false,
        Filter::Not(inner) => tests_existence(inner),
        Filter::All(parts) | Filter::Any(parts) => parts.iter().any(tests_existence),
    }
}

impl fmt::Display for Total {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let scope = if self.spans_requests { "all:" } else { "" };
        let elements = self.filter.clone().map_or(PathStep::Any, PathStep::Filter);
        write!(f, "{scope}{}({}{elements}", self.function.as_str(), self.list)?;
        self.key.iter().try_for_each(|step| step.fmt(f))?;
        f.write_str(")")
    }
}
