//! The elements of an array that a total takes in, in the clear.
//!
//! Unlike a filter that picks one element, a total skips nothing that it cannot read: that would make
//! "none" true of any list whose keys were renamed.

use std::cmp::Ordering;
use std::ops::Range;

use jurat_claims::Date;
use jurat_claims::selectors::{Filter, JsonPath, Literal, PathStep};

use super::document::{accepts, order};
use super::{Document, decode_string, type_of};
use crate::{Error, Result, quoted};
use jurat_claims::Op;

const DAY_LEN: usize = "2026-01-31".len();

impl Document<'_> {
    /// The sources of what `key` leads to in each element of the array at `list` that passes `filter`.
    pub fn amounts(
        &self,
        list: &Range<usize>,
        filter: Option<&Filter>,
        key: &[PathStep],
    ) -> Result<Vec<&[u8]>> {
        let elements = self.elements(list).ok_or_else(|| {
            Error::user(
                "no_match",
                "a total needs an array, and the value at this path is none. Check the path",
            )
        })?;
        let mut amounts = Vec::new();
        for (index, element) in elements.iter().enumerate() {
            let unreadable = |(key, flaw): (&[PathStep], &str)| {
                let key = quoted(JsonPath(key.into()).to_string().replacen('$', "@", 1));
                let message = format!(
                    "{key} of the element at index {index} {flaw}, and a total skips no element. Use a key that all of them have"
                );
                Error::user("unreadable_element", message)
            };
            if filter
                .map_or(Ok(true), |filter| self.passes_strictly(element, filter))
                .map_err(unreadable)?
            {
                amounts.push(self.value(element, key).map_err(unreadable)?);
            }
        }
        Ok(amounts)
    }

    fn value<'k>(
        &self,
        element: &Range<usize>,
        key: &'k [PathStep],
    ) -> std::result::Result<&[u8], (&'k [PathStep], &'k str)> {
        self.follow_key(element, key).map(|value| self.source(value)).ok_or((key, "is missing"))
    }

    /// Every comparison is made, whatever the others say.
    fn passes_strictly<'f>(
        &self,
        element: &Range<usize>,
        filter: &'f Filter,
    ) -> std::result::Result<bool, (&'f [PathStep], &'f str)> {
        let each = |parts: &'f [Filter]| {
            parts
                .iter()
                .map(|part| self.passes_strictly(element, part))
                .collect::<std::result::Result<Vec<_>, _>>()
        };
        let (key, comparison, literal) = match filter {
            Filter::Compare(key, comparison, literal) => (key, *comparison, literal),
            Filter::Has(key) => return self.value(element, key).map(|_| true),
            Filter::Not(inner) => return Ok(!self.passes_strictly(element, inner)?),
            Filter::All(parts) => return Ok(!each(parts)?.contains(&false)),
            Filter::Any(parts) => return Ok(each(parts)?.contains(&true)),
        };
        let source = self.value(element, key)?;
        let is_equality = matches!(comparison, Op::Eq | Op::Ne);
        let order = match (literal, type_of(source)) {
            (Literal::String(day), Some("string")) if day.parse::<Date>().is_ok() => Some(
                order_of_days(source, day)
                    .ok_or((&key[..], "does not start with a day written YYYY-MM-DD"))?,
            ),
            (Literal::Null, _)
            | (Literal::Bool(_), Some("boolean"))
            | (Literal::String(_), Some("string"))
            | (Literal::Number(_), Some("number")) => order(source, literal),
            (_, Some("null")) if is_equality => None,
            _ => return Err((key, "has another type than the value that it is compared with")),
        };
        Ok(accepts(comparison, order))
    }
}

/// A time after the day is ignored.
fn order_of_days(source: &[u8], day: &str) -> Option<Ordering> {
    let text = decode_string(source)?;
    let own = text.get(..DAY_LEN)?;
    let fits =
        |(own, known): (u8, u8)| if known == b'-' { own == b'-' } else { own.is_ascii_digit() };
    own.bytes().zip(day.bytes()).all(fits).then(|| own.cmp(day))
}
