//! The format of a date for which none is named. It is public, so it may follow from how the site writes
//! all its dates, and never from which date this is.

use super::{DateFormat, epoch_count};
use crate::{Error, Notation, ValueType, instant::SECOND, notation::ReadLimits};

/// No text fits two of these. Dots are taken to mean that the day is first, as wherever they are in use.
const DAYS: &str = "DD.MM.YYYY|DD. MM. YYYY|YYYY/MM/DD|YYYY.MM.DD|YYYY年M月D日|D MMM YYYY|D MMM, YYYY|\
    D. MMM YYYY|Do MMM YYYY|DD-MMM-YYYY|DD/MMM/YYYY|MMM D, YYYY|MMM D YYYY|MMM Do, YYYY|MMM Do YYYY";
const TIMES: [&str; 7] =
    ["", " HH:mm", ", HH:mm", " at HH:mm", " h:mm A", ", h:mm A", " at h:mm A"];

/// Even 14/03/2026 is refused: choosing a format for it would tell that the day is past the 12th.
const AMBIGUOUS: [(&str, &str); 2] = [
    ("DD/MM/YYYY|MM/DD/YYYY", "`as DD/MM/YYYY` or `as MM/DD/YYYY`"),
    ("DD-MM-YYYY|MM-DD-YYYY", "`as DD-MM-YYYY` or `as MM-DD-YYYY`"),
];

/// From here on, in September 2001, an epoch has 10 digits in seconds and 13 in milliseconds.
const TEN_DIGITS: i128 = 1_000_000_000 * SECOND as i128;

impl DateFormat {
    /// The format of a value that is not in ISO form, for a claim or commitment of the type `wanted`.
    ///
    /// An epoch's unit shows only in its size. So it is inferred only if the size is no secret: if a claim
    /// says that the value is `at_least` some nanoseconds since 1970.
    pub(crate) fn infer(
        wanted: ValueType,
        at_least: Option<i128>,
        notation: &Notation,
        source: &[u8],
    ) -> Result<Self, Error> {
        if let Some(count) = epoch_count(notation, source).filter(|_| wanted != ValueType::Time) {
            let is_recent = at_least.is_some_and(|least| least >= TEN_DIGITS) && !count.negative;
            return match count.exponent {
                10 if is_recent => "epoch".parse(),
                13 if is_recent => "epoch-ms".parse(),
                _ => Err(Error::AmbiguousDate(
                    "`as epoch` (seconds), `as epoch-ms` or `as YYYYMMDD`",
                )),
            };
        }
        let text = notation.decode(source, ReadLimits::WRITTEN_DATE)?;
        let fitting = |spelling: String| {
            spelling.parse::<Self>().ok().filter(|format| format.read_text(&text).is_some())
        };
        if wanted == ValueType::Time {
            let wrong = Error::WrongType("a time of day, such as 21:15 or 9:15 PM");
            return fitting("h:mm A".into()).ok_or(wrong);
        }
        if let Some((_, choices)) =
            AMBIGUOUS.iter().find(|(days, _)| spellings(days).any(|it| fitting(it).is_some()))
        {
            return Err(Error::AmbiguousDate(choices));
        }
        let found = spellings(DAYS).find_map(fitting);
        match wanted {
            ValueType::Instant => found.filter(|format| format.value_type() == wanted).ok_or(
                Error::WrongType("an instant with a zone (without one, compare whole days)"),
            ),
            _ => found.ok_or(Error::WrongType(
                "a date in a known form (name one, as in `as DD.MM.YYYY`)",
            )),
        }
    }
}

/// Formats that put the time elsewhere than after the day, as wikis and C's `ctime` do.
const OTHERS: &str = "HH:mm, D MMM YYYY|HH:mm, MMM D, YYYY|HH:mm D MMM YYYY|ddd MMM D HH:mm YYYY|\
    ddd MMM D HH:mm YYYY Z";

/// The formats that can be inferred, and those between which a user has to choose.
pub(crate) fn known_spellings() -> impl Iterator<Item = String> {
    let days = [DAYS, "YYYY-MM-DD"].into_iter().chain(AMBIGUOUS.map(|(days, _)| days));
    days.flat_map(spellings).chain(OTHERS.split('|').map(String::from))
}

/// Each of `days`, with and without a weekday, a time and a zone.
fn spellings(days: &str) -> impl Iterator<Item = String> {
    let days = days.split('|').flat_map(|day| ["", "ddd, ", "ddd "].map(|it| format!("{it}{day}")));
    days.flat_map(|day| TIMES.map(|time| format!("{day}{time}")))
        .flat_map(|local| [format!("{local} Z"), local])
}
