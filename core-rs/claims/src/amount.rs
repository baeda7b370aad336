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

/// What marks an amount as a debit, and as a credit.
const DEBITS: [&str; 3] = ["DR", "Dr", "dr"];
const CREDITS: [&str; 3] = ["CR", "Cr", "cr"];
const RAISED: &str = " with raised cents";

/// Which of DR and CR is negative. An account's statement and a card's differ in that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Ledger {
    DebitIsNegative,
    CreditIsNegative,
}

impl Ledger {
    /// The marks of a negative amount, and those of a positive one.
    pub fn marks(self) -> [[&'static str; 3]; 2] {
        match self {
            Self::DebitIsNegative => [DEBITS, CREDITS],
            Self::CreditIsNegative => [CREDITS, DEBITS],
        }
    }
}

/// The format of a number in text, named by a sample such as `$1,234.56` or `1.234,56 €`.
///
/// Grouping may be left out, but where it is used it is strict. Every format reads one sign, before or after
/// the digits or the currency, or else parentheses. So a format never tells the sign.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Amount {
    pub style: Style,
    pub prefix: Affix,
    /// A listed currency or unit, or a plain word.
    pub suffix: String,
    pub ledger: Option<Ledger>,
    /// Whether a tag may stand for the point. Decimals are then two, so `1<b>000</b>` is not 1.
    pub is_raised: bool,
}

impl Amount {
    /// The number that `text` means in this format.
    pub fn read(&self, text: &str) -> Result<Decimal, Error> {
        self.try_read(text).ok_or_else(|| Error::FormatMismatch(self.to_string()))
    }

    fn try_read(&self, text: &str) -> Option<Decimal> {
        let (opens, closes) = (text.matches('(').count(), text.matches(')').count());
        let signs = text.matches(SIGNS).count() + opens;
        if signs > 1 || opens != closes {
            return None;
        }
        let unmarked = self.digits(text).and_then(|digits| {
            // As in "Inbox (45)", parentheses around a bare count are no sign.
            let is_money = self.has_currency() || digits.contains(self.style.point);
            let negative = opens == 1 || text.contains(MINUSES);
            self.style.read(negative, digits).filter(|_| opens == 0 || is_money)
        });
        unmarked.or_else(|| {
            let [negative, _] = self.ledger.filter(|_| signs == 0)?.marks();
            let is_negative = negative.iter().any(|mark| text.ends_with(mark));
            self.style.read(is_negative, self.digits(without_ledger_mark(text)?)?)
        })
    }

    /// `text` without its currency or unit and what may be a sign.
    fn digits<'a>(&self, text: &'a str) -> Option<&'a str> {
        let opens = |c| c == '(' || SIGNS.contains(&c);
        let closes = |c| c == ')' || MINUSES.contains(&c);
        let after_sign = |text: &'a str| text.strip_prefix(opens).map_or(text, after_space);
        let before_sign = |text: &'a str| text.strip_suffix(closes).map_or(text, before_space);
        let mut rest = before_sign(after_sign(text));
        if !self.prefix.is_empty() {
            rest = after_sign(after_space(rest.strip_prefix(self.prefix)?));
        }
        if !self.suffix.is_empty() {
            rest = before_sign(before_space(rest.strip_suffix(&self.suffix)?));
        }
        let decimals = rest.split_once(self.style.point).map(|(_, decimals)| decimals.len());
        (!self.is_raised || decimals.is_none_or(|count| count == 2)).then_some(rest)
    }

    /// The format of `text`. What `named` leaves open is filled in, if there is only one reading.
    pub fn settle(named: Option<&Self>, text: &str) -> Result<Self, Error> {
        let (prefix, suffix, has_ledger_mark) = affixes(text, named)?;
        if has_ledger_mark && named.is_none_or(|named| named.ledger.is_none()) {
            return Err(Error::AmbiguousSign);
        }
        if let Some(named) = named {
            let mut format = named.clone();
            if !named.has_affix() {
                (format.prefix, format.suffix) = (prefix, suffix.into());
            }
            // The error quotes what was named: a word that was filled in is a part of the hidden value.
            let fits = format.try_read(text).is_some();
            return fits.then_some(format).ok_or_else(|| Error::FormatMismatch(named.to_string()));
        }
        let mut readings = Self::readings(text).into_iter();
        let (format, number) =
            readings.next().ok_or(Error::WrongType("a number in a known format"))?;
        if readings.any(|(_, other)| other != number) {
            return Err(Error::AmbiguousNumber);
        }
        Ok(format)
    }

    /// Each format that reads `text`, with the number that it gives, in the order that inference prefers.
    pub fn readings(text: &str) -> Vec<(Self, Decimal)> {
        let Ok((prefix, suffix, has_ledger_mark)) = affixes(text, None) else { return Vec::new() };
        let ledgers = match has_ledger_mark {
            true => &[Some(Ledger::DebitIsNegative), Some(Ledger::CreditIsNegative)][..],
            false => &[None],
        };
        let formats = STYLES.into_iter().flat_map(|style| {
            let format = move |&ledger| Self {
                style,
                prefix,
                suffix: suffix.into(),
                ledger,
                is_raised: false,
            };
            ledgers.iter().map(format)
        });
        formats.filter_map(|format| format.try_read(text).map(|number| (format, number))).collect()
    }

    pub fn has_affix(&self) -> bool {
        !self.prefix.is_empty() || !self.suffix.is_empty()
    }

    pub fn has_currency(&self) -> bool {
        affix::is_currency(self.prefix) || affix::is_currency(&self.suffix)
    }
}

/// Whether `text` could be a number with a plain word for its unit.
pub(crate) fn ends_in_word(text: &str) -> bool {
    affixes(text, None).is_ok_and(|(_, suffix, _)| affix::is_plain_word(suffix))
}

/// The currency before the digits, the unit after them, and whether DR or CR follows.
fn affixes<'a>(text: &'a str, named: Option<&Amount>) -> Result<(Affix, &'a str, bool), Error> {
    let (before, _, after) = split_at_digits(text).ok_or(Error::WrongType("a number"))?;
    let before = before.trim_matches(|c| c == '(' || SIGNS.contains(&c) || SPACES.contains(&c));
    let prefix = affix::known(before).ok_or(Error::UnknownAffix)?;
    let after = after.trim_matches(|c| c == ')' || MINUSES.contains(&c) || SPACES.contains(&c));
    // A word after "$5" is seldom its unit, so it has to be named.
    let takes_word = named.is_none_or(|named| named.ledger.is_none())
        && (prefix.is_empty() || named.is_some_and(Amount::has_affix));
    let listed = |unit: &&str| affix::known(unit).is_some();
    match without_ledger_mark(after).filter(listed) {
        _ if listed(&after) => Ok((prefix, after, false)),
        Some(unit) => Ok((prefix, unit, true)),
        None if takes_word && affix::is_plain_word(after) => Ok((prefix, after, false)),
        None => Err(Error::UnknownAffix),
    }
}

fn after_space(text: &str) -> &str {
    text.strip_prefix(SPACES).unwrap_or(text)
}

fn before_space(text: &str) -> &str {
    text.strip_suffix(SPACES).unwrap_or(text)
}

fn without_ledger_mark(text: &str) -> Option<&str> {
    DEBITS.iter().chain(&CREDITS).find_map(|mark| text.strip_suffix(mark)).map(before_space)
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
        let (text, is_raised) = text.strip_suffix(RAISED).map_or((text, false), |it| (it, true));
        let (text, ledger) = match (text.strip_suffix(" DR"), text.strip_suffix(" CR negative")) {
            (Some(text), _) => (text, Some(Ledger::DebitIsNegative)),
            (_, Some(text)) => (text, Some(Ledger::CreditIsNegative)),
            _ if text.ends_with(" CR") => return Err(Error::AmbiguousSign),
            _ => (text, None),
        };
        // Every format reads parentheses and a trailing minus, so a sample that shows them is no other.
        let inner = text.strip_prefix('(').and_then(|text| text.strip_suffix(')'));
        let text = inner.or(text.strip_suffix('-')).unwrap_or(text);
        let (before, sample, after) = split_at_digits(text).ok_or(Error::UnknownFormat)?;
        let sample = sample.replace(SPACES, " ").replace('’', "'");
        let style = STYLES.into_iter().find(|style| style.sample == sample);
        let suffix = after.trim();
        let is_unit =
            affix::known(suffix).is_some() || (ledger.is_none() && affix::is_plain_word(suffix));
        match (style, affix::known(before.trim())) {
            (Some(style), Some(prefix)) if is_unit => {
                Ok(Self { style, prefix, suffix: suffix.into(), ledger, is_raised })
            }
            _ => Err(Error::UnknownFormat),
        }
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let is_word = self.prefix.ends_with(|c: char| c.is_alphabetic() || c == '.');
        let before = if is_word { " " } else { "" };
        let after = if self.suffix.is_empty() { "" } else { " " };
        write!(f, "{}{before}{}{after}{}", self.prefix, self.style.sample, self.suffix)?;
        f.write_str(match self.ledger {
            None => "",
            Some(Ledger::DebitIsNegative) => " DR",
            Some(Ledger::CreditIsNegative) => " CR negative",
        })?;
        f.write_str(if self.is_raised { RAISED } else { "" })
    }
}
