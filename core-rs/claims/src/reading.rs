//! Every way in which a claim could read a text. It is for a prover that has to match a value, or to ask
//! its user which format the site means.

use std::sync::LazyLock;

use crate::{
    Date, DateFormat, Value, amount::Amount, calendar::known_spellings, notation::ReadLimits,
};

/// What a text means in one format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    /// What follows `as` in a claim. ISO 8601 needs none.
    pub format: Option<String>,
    /// A number, a date or an instant.
    pub value: Value,
}

/// One reading for each number, date and instant that `text` can mean: "1.234" has two, and so has
/// 04/03/2026. A text with a zone is an instant, and in ISO form also the date that it starts with.
pub fn readings(text: &str) -> Vec<Reading> {
    let mut all = Vec::<Reading>::new();
    let mut add = |format: Option<String>, value: Value| {
        if all.iter().all(|known| known.value != value) {
            all.push(Reading { format, value });
        }
    };
    if text.len() <= ReadLimits::NUMBER.text {
        for (format, number) in Amount::readings(text) {
            add(Some(format.to_string()), Value::Number(number));
        }
    }
    if text.len() <= ReadLimits::WRITTEN_DATE.text && has_year(text) {
        let iso = Date::ignoring_time(text).ok().filter(|_| text.len() <= ReadLimits::DATE.text);
        let iso = [iso.map(Value::Date), DateFormat::iso_instant().read_text(text)];
        iso.into_iter().flatten().for_each(|value| add(None, value));
        for (spelling, format) in FORMATS.iter().filter(|(spelling, _)| may_fit(spelling, text)) {
            format.read_text(text).into_iter().for_each(|value| add(Some(spelling.clone()), value));
        }
    }
    all
}

static FORMATS: LazyLock<Vec<(String, DateFormat)>> = LazyLock::new(|| {
    let parsed = |spelling: String| Some((spelling.clone(), spelling.parse().ok()?));
    known_spellings().filter_map(parsed).collect()
});

fn has_year(text: &str) -> bool {
    text.as_bytes().windows(4).any(|digits| digits.iter().all(u8::is_ascii_digit))
}

/// Rules out most of the hundreds of formats by their punctuation, which is far quicker than reading.
fn may_fit(spelling: &str, text: &str) -> bool {
    [':', '/', ',', '年'].into_iter().all(|mark| spelling.contains(mark) == text.contains(mark))
        && ['.', '-'].into_iter().all(|mark| !spelling.contains(mark) || text.contains(mark))
}
