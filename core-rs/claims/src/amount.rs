//! Numbers as people write them.

use std::{fmt, str::FromStr};

use crate::{
    Decimal, Error,
    affix::{self, Affix},
    decimal::all_digits,
};

/// What may stand between groups of digits, and between digits and a currency.
pub const SPACES: &[char] = &[' ', '\u{a0}', '\u{2009}', '\u{202f}'];
/// What makes a number negative.
pub const MINUSES: &[char] = &['-', '\u{2212}', '\u{2013}'];
pub(crate) const SIGNS: &[char] = &['+', '-', '\u{2212}', '\u{2013}'];

/// How the digits are grouped, and what marks the decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Style {
    sample: &'static str,
    pub separators: &'static [char],
    pub point: char,
    /// The length of the groups before the last, which always has three digits.
    pub group: usize,
}

/// Inference takes the first that fits, so that 999.50 and 1,999.50 get the same public format.
const STYLES: [Style; 8] = [
    Style { sample: "1,234.56", separators: &[','], point: '.', group: 3 },
    Style { sample: "1.234,56", separators: &['.'], point: ',', group: 3 },
    Style { sample: "1 234,56", separators: SPACES, point: ',', group: 3 },
    Style { sample: "1 234.56", separators: SPACES, point: '.', group: 3 },
    Style { sample: "1'234.56", separators: &['\'', '’'], point: '.', group: 3 },
    Style { sample: "1,23,456.78", separators: &[','], point: '.', group: 2 },
    Style { sample: "1234.56", separators: &[], point: '.', group: 3 },
    Style { sample: "1234,56", separators: &[], point: ',', group: 3 },
];

impl Style {
    fn read(&self, negative: bool, text: &str) -> Option<Decimal> {
        let (whole, fraction) = text.split_once(self.point).unwrap_or((text, "0"));
        let groups: Vec<&str> = whole.split(self.separators).collect();
        if let [first, middle @ .., last] = &groups[..] {
            let strict = first.len() <= self.group
                && !first.starts_with('0')
                && middle.iter().all(|group| group.len() == self.group)
                && last.len() == 3;
            if !strict {
                return None;
            }
        }
        (groups.iter().copied().all(all_digits) && all_digits(fraction))
            .then(|| Decimal::from_parts(negative, &groups.concat(), fraction, 0))
    }
}

/// The format of a number in text, named by a sample such as `$1,234.56` or `1.234,56 €`.
///
/// Grouping may be left out, but where it is used it is strict. One sign may stand before the prefix or
/// before the digits, and one space between the digits and a currency or unit.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Amount {
    pub(crate) style: Style,
    pub(crate) prefix: Affix,
    pub(crate) suffix: Affix,
}

impl Amount {
    /// The number that `text` means in this format.
    pub(crate) fn read(&self, text: &str) -> Result<Decimal, Error> {
        self.try_read(text).ok_or_else(|| Error::FormatMismatch(self.to_string()))
    }

    fn try_read(&self, text: &str) -> Option<Decimal> {
        let signed_first = text.strip_prefix(SIGNS);
        let mut rest = signed_first.unwrap_or(text);
        if !self.prefix.is_empty() {
            rest = rest.strip_prefix(self.prefix)?;
            rest = rest.strip_prefix(SPACES).unwrap_or(rest);
            if signed_first.is_none() {
                rest = rest.strip_prefix(SIGNS).unwrap_or(rest);
            }
        }
        if !self.suffix.is_empty() {
            rest = rest.strip_suffix(self.suffix)?;
            rest = rest.strip_suffix(SPACES).unwrap_or(rest);
        }
        self.style.read(text.contains(MINUSES), rest)
    }

    /// The format of `text`. What `named` leaves open is filled in, if there is only one reading.
    pub(crate) fn settle(named: Option<&Self>, text: &str) -> Result<Self, Error> {
        let (before, _, after) = split_at_digits(text).ok_or(Error::WrongType("a number"))?;
        let before = before.trim_matches(|c| SIGNS.contains(&c) || SPACES.contains(&c));
        let prefix = affix::known(before).ok_or(Error::UnknownAffix)?;
        let suffix = affix::known(after.trim_matches(SPACES)).ok_or(Error::UnknownAffix)?;
        if let Some(named) = named {
            let format =
                if named.has_affix() { named.clone() } else { Self { prefix, suffix, ..*named } };
            return format.read(text).map(|_| format);
        }
        let mut readings = STYLES.into_iter().filter_map(|style| {
            let format = Self { style, prefix, suffix };
            format.try_read(text).map(|number| (format, number))
        });
        let (format, number) =
            readings.next().ok_or(Error::WrongType("a number in a known format"))?;
        if readings.any(|(_, other)| other != number) {
            return Err(Error::AmbiguousNumber);
        }
        Ok(format)
    }

    pub(crate) fn has_affix(&self) -> bool {
        !self.prefix.is_empty() || !self.suffix.is_empty()
    }
}

/// What stands before the first digit, from there to the last digit, and after it.
fn split_at_digits(text: &str) -> Option<(&str, &str, &str)> {
    let start = text.find(|c: char| c.is_ascii_digit())?;
    let end = text.rfind(|c: char| c.is_ascii_digit())? + 1;
    Some((&text[..start], &text[start..end], &text[end..]))
}

impl FromStr for Amount {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (before, sample, after) = split_at_digits(text).ok_or(Error::UnknownFormat)?;
        let sample = sample.replace(SPACES, " ").replace('’', "'");
        let style = STYLES.into_iter().find(|style| style.sample == sample);
        match (style, affix::known(before.trim()), affix::known(after.trim())) {
            (Some(style), Some(prefix), Some(suffix)) => Ok(Self { style, prefix, suffix }),
            _ => Err(Error::UnknownFormat),
        }
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let is_word = self.prefix.ends_with(|c: char| c.is_alphabetic() || c == '.');
        let before = if is_word { " " } else { "" };
        let after = if self.suffix.is_empty() { "" } else { " " };
        write!(f, "{}{before}{}{after}{}", self.prefix, self.style.sample, self.suffix)
    }
}
