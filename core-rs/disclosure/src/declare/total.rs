//! Computes totals in the clear, so that a false claim is refused before anything is sent.

use jurat_claims::selectors::{Aggregate, Selector};
use jurat_content::json;
use zeroize::Zeroizing;

use crate::errors::false_claim;
use crate::layout::{Hint, Item, Purpose};
use crate::proof::Precision;
use crate::{Error, Result};

/// The amounts that one list adds to a total, as signed decimals without an exponent. For a count each is 1.
pub type Amounts = Vec<Zeroizing<String>>;

/// Reads amounts as the proof will: JSON numbers, or if they are `quoted`, strings.
pub fn read_amounts(function: Aggregate, sources: &[&[u8]], is_quoted: bool) -> Result<Amounts> {
    let read = |source: &&[u8]| {
        let text = match (function, json::type_of(source), is_quoted) {
            (Aggregate::Count, ..) => &b"1"[..],
            (_, Some("number"), false) => source,
            (_, Some("string"), true) => &source[1..source.len() - 1],
            _ => return None,
        };
        let mut parts = text.strip_prefix(b"-").unwrap_or(text).splitn(2, |&byte| byte == b'.');
        let is_decimal =
            parts.all(|digits| !digits.is_empty() && digits.iter().all(u8::is_ascii_digit));
        is_decimal.then(|| String::from_utf8_lossy(text).into_owned().into())
    };
    sources.iter().map(read).collect::<Option<_>>().ok_or_else(|| {
        Error::user(
            "unreadable_element",
            "an amount is not a plain decimal, and a total skips no element. Amounts are JSON numbers \
             without an exponent, or with `as 1234.56` strings such as \"-12.50\"",
        )
    })
}

/// Gives each total its precision and, if it is shown, its result. `amounts` has an entry for each item.
pub fn settle(items: &mut [Item], amounts: &[Amounts]) -> Result<()> {
    for index in 0..items.len() {
        let item = &items[index];
        let (Selector::Total(total), Hint::Total { read_to, .. }) = (&item.selector, &item.hint)
        else {
            continue;
        };
        let parts = (0..items.len()).filter(|&other| other == index || item.joins(&items[other]));
        let all: Vec<_> = parts.flat_map(|part| &amounts[part]).collect();
        let about = |error: Error| error.about(&item.selector);
        let scale_of = |precision: Precision| {
            if total.function == Aggregate::Count { 0 } else { precision.digits().1 }
        };
        let in_units = |precision: Precision| {
            let units =
                all.iter().map(|amount| units(amount, precision.digits().0, scale_of(precision)));
            Some((precision, Zeroizing::new(units.collect::<Option<Vec<_>>>()?)))
        };
        let (precision, units) = Precision::ALL.into_iter().find_map(in_units).ok_or_else(|| {
            let limits = "the amounts of a total have at most 18 digits and 12 decimals, or 12 digits and 18 decimals";
            about(Error::user("number_out_of_scale", limits))
        })?;
        let result = match total.function {
            Aggregate::Count | Aggregate::Sum => Some(units.iter().sum()),
            Aggregate::Min => units.iter().min().copied(),
            Aggregate::Max => units.iter().max().copied(),
        };
        let result = result.ok_or_else(|| {
            about(Error::user("no_match", "no element counts, so there is no least or greatest"))
        })?;
        let shown = match &item.purpose {
            Purpose::Claim(claim)
                if !item
                    .purpose
                    .accepted(scale_of(precision), 0)
                    .map_err(about)?
                    .contains(result) =>
            {
                return Err(false_claim(&item.selector, claim));
            }
            Purpose::Show { .. } => result,
            _ => 0,
        };
        items[index].hint = Hint::Total { read_to: *read_to, precision, shown };
    }
    Ok(())
}

/// `amount × 10^scale`, if that is whole and the amount has at most `digits` before its point.
fn units(amount: &str, digits: usize, scale: usize) -> Option<i128> {
    let size = amount.trim_start_matches('-');
    let (whole, fraction) = size.split_once('.').unwrap_or((size, ""));
    let (whole, fraction) = (whole.trim_start_matches('0'), fraction.trim_end_matches('0'));
    let padded = whole.bytes().chain(fraction.bytes().chain(std::iter::repeat(b'0')).take(scale));
    let sign = if size.len() < amount.len() { -1 } else { 1 };
    (whole.len() <= digits && fraction.len() <= scale)
        .then(|| sign * padded.fold(0, |sum, digit| 10 * sum + i128::from(digit - b'0')))
}
