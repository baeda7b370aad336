//! Makes the runs of text of a report's details, which show a proof's text whole.

pub use jurat_attestation::Span;
use jurat_attestation::printable;

/// A value of more characters than this is folded away.
const LONG_VALUE: usize = 600;
/// More characters of one value than this would stall the page.
const MAX_SHOWN: usize = 200_000;

/// Jurat's own words.
pub fn words(text: &str) -> Span {
    Span::Words { text: printable(text) }
}

/// A selector, an address or a name from the proof.
pub fn code(text: &str) -> Span {
    Span::Code { text: printable(text) }
}

/// A label in the place of something hidden or empty.
pub fn absent(label: &str) -> Span {
    Span::Absent { text: label.into() }
}

/// Joins neighbouring runs of code, whose gaps would read as spaces.
pub fn joined(mut spans: Vec<Span>) -> Vec<Span> {
    spans.dedup_by(|next, last| match (last, next) {
        (Span::Code { text }, Span::Code { text: more }) => {
            text.push_str(more);
            true
        }
        _ => false,
    });
    spans
}

/// A value from the site. A long one is folded away.
pub fn value(text: &str) -> Span {
    let count = text.chars().count();
    if count == 0 {
        return absent("empty");
    }
    if count <= LONG_VALUE {
        return Span::Value { text: printable(text) };
    }
    let shown: String = text.chars().take(MAX_SHOWN).collect();
    let cut = if count > MAX_SHOWN { ", of which only the start is shown" } else { "" };
    Span::Folded {
        label: format!("a text of {count} characters{cut}"),
        text: shown.lines().map(printable).collect::<Vec<_>>().join("\n"),
    }
}
