//! The runs of text that sentences and reports are made of. Each is safe to show: no character in it can
//! break a line, reorder text or hide.

use std::fmt;

use serde::Serialize;

use crate::clock::{day_in_words, timestamp};
use crate::text::{escaped_up_to, printable};

/// The most characters of one text in a sentence. More would push the rest of the sentence out of sight.
const MAX_QUOTED: usize = 120;

/// A run of text, with how to draw it. Only `words` are Jurat's own, so the others must be set apart.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "style", rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Span {
    /// Jurat's own words.
    Words { text: String },
    /// A name or other text from the proof.
    Code { text: String },
    /// A value that the reader came for.
    Value { text: String },
    /// Text from the proof, to be put in quotes. Its own quotes are escaped.
    Quote { text: String },
    /// A value of many lines, to be folded away under its label.
    Folded { label: String, text: String },
    /// Stands for text that the proof does not show.
    Absent { text: String },
    /// A moment, to be written in the reader's time zone.
    Time { seconds: u64 },
    /// The same, of which only the day is written.
    Day { seconds: u64 },
}

/// For a terminal, where times are in UTC.
impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Words { text } | Self::Value { text } => f.write_str(text),
            Self::Code { text } => write!(f, "`{text}`"),
            Self::Quote { text } => write!(f, "\"{text}\""),
            Self::Folded { label: text, .. } | Self::Absent { text } => write!(f, "<{text}>"),
            Self::Time { seconds } => f.write_str(&timestamp(*seconds)),
            Self::Day { seconds } => f.write_str(&day_in_words(*seconds)),
        }
    }
}

/// A sentence that is being written.
#[derive(Default)]
pub(crate) struct Line(pub Vec<Span>);

impl Line {
    /// Adds Jurat's own words.
    pub fn say(&mut self, words: &str) -> &mut Self {
        match self.0.last_mut() {
            Some(Span::Words { text }) => text.push_str(words),
            _ => self.0.push(Span::Words { text: words.into() }),
        }
        self
    }

    /// Adds someone else's text.
    pub fn quote(&mut self, text: &str) -> &mut Self {
        self.cut(text, |text| Span::Quote { text })
    }

    /// Adds a key or a selector.
    pub fn code(&mut self, text: &str) -> &mut Self {
        self.cut(text, |text| Span::Code { text })
    }

    /// Adds what should be a number, a date or a host's name. Anything else is quoted.
    pub fn plain(&mut self, text: &str) -> &mut Self {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"+-.:_".contains(&byte);
        match (1..=MAX_QUOTED).contains(&text.len()) && text.bytes().all(is_plain) {
            true => self.value(text),
            false => self.quote(text),
        }
    }

    /// Adds a value that Jurat has spelled.
    pub fn value(&mut self, text: &str) -> &mut Self {
        self.0.push(Span::Value { text: printable(text) });
        self
    }

    fn cut(&mut self, text: &str, span: fn(String) -> Span) -> &mut Self {
        let (shown, more) = escaped_up_to(text, MAX_QUOTED);
        self.0.push(span(shown));
        if more > 0 {
            self.say(&format!(" (and {more} more characters)"));
        }
        self
    }
}
