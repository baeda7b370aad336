//! Each field, claim and commitment as a sentence that anyone can read. `/verify`, `jurat verify`, a
//! link's page and the extension all show these.

mod predicate;
mod span;
mod subject;

use std::fmt;

use jurat_claims::selectors::{Caption, CaptionRole, Selector};
use serde::Serialize;

pub use self::span::Span;
use self::{predicate::Tense, span::Line};
use crate::{Claim, Exchange, Field, Payload};

/// No verifier signs more fields, so no more are searched for a caption.
const MAX_FIELDS: usize = 256;

/// One thing that a proof says, or that a template asks for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Sentence {
    /// What becomes of the value: `shown`, `proven`, `sealed`, `pseudonym` or `tied`.
    pub kind: &'static str,
    /// Where the value stands.
    pub selector: String,
    /// The sentence itself.
    pub spans: Vec<Span>,
    /// How the value was read, where another reading would change the sentence.
    pub note: Vec<Span>,
    /// A template's name for the value. It is the asker's word, and no proof has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
}

impl fmt::Display for Sentence {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.spans.iter().try_for_each(|span| span.fmt(f))?;
        f.write_str(if self.note.is_empty() { "" } else { " " })?;
        self.note.iter().try_for_each(|span| span.fmt(f))
    }
}

/// What is said of one value.
#[derive(Clone, Copy)]
pub(crate) enum Said<'a> {
    Shown(&'a Field),
    Proven(&'a Claim),
    /// Nothing but its [`Sentence::kind`], and its selector.
    Named(&'static str, &'a str),
}

impl<'a> Said<'a> {
    fn selector(self) -> &'a str {
        match self {
            Self::Shown(Field { selector, .. }) | Self::Proven(Claim { selector, .. }) => selector,
            Self::Named(_, selector) => selector,
        }
    }

    /// Its type and its format.
    fn reading(self) -> (&'a str, Option<&'a str>) {
        match self {
            Self::Shown(Field { kind, format, .. }) | Self::Proven(Claim { kind, format, .. }) => {
                (kind, format.as_deref())
            }
            Self::Named(..) => ("", None),
        }
    }

    fn caption(self, fields: &[Field]) -> Option<Caption<'_>> {
        let Selector::Value(locator) = self.selector().parse().ok()? else { return None };
        locator.caption(&|selector| {
            let field = fields.iter().take(MAX_FIELDS).find(|field| field.selector == selector)?;
            (field.kind == "string").then_some(&field.value)
        })
    }

    /// Whether this could hold of several values that stand in a row, and not of the first: "5" and "900"
    /// read as 5,900 with spaces between groups, and "Suspended Limit 5" is not "Suspended".
    fn may_span_values(self) -> bool {
        let joins = |format: &str| format.contains("1 234") || format.contains("raised");
        self.reading().1.is_some_and(joins)
            || matches!(self, Self::Proven(Claim { kind, op, .. }) if kind == "string" && op != "==" && op != "in")
    }

    fn subject(self, caption: Option<&Caption>, is_placed: bool) -> Line {
        let caption =
            caption.filter(|it| it.role != CaptionRole::Leader || !self.may_span_values());
        let mut line = Line::default();
        subject::write(&mut line, self.selector(), caption, is_placed);
        line
    }

    /// The sentence in which a template asks for this. `fields` are those whose value it fixes.
    pub fn asked(self, fields: &[Field], label: Option<&str>) -> Sentence {
        let mut line = self.subject(self.caption(fields).as_ref(), true);
        self.predicate(&mut line, Tense::Present);
        Sentence { label: label.map(crate::printable), ..self.finish(line, "", Line::default()) }
    }

    /// The sentence in which a proof states this.
    fn stated(self, caption: Option<&Caption>, payload: &Payload) -> Sentence {
        let (mut line, mut note) = (self.subject(caption, payload.v > 1), Line::default());
        match payload.port {
            _ if payload.site.is_empty() => {
                line.say(&format!(" at one of {} sites", payload.sites.len()))
            }
            None | Some(443) => line.say(" at ").plain(&payload.site),
            Some(port) => line.say(" at ").plain(&format!("{}:{port}", payload.site)),
        };
        self.predicate(&mut line, Tense::Past);
        line.say(match (self, self.reading().0) {
            (Self::Named(..), _) => " was sealed on ",
            (_, "date" | "instant" | "time") => ", as seen on ",
            _ => " on ",
        });
        line.0.push(Span::Day { seconds: payload.observed_at });
        // The prover picks the format, so the reader is told of each reading that could be a wrong one.
        match (self, self.reading()) {
            (Self::Named(..), _) => note.say("The proof hides it. Its holder can show it later."),
            (_, (_, Some("cents"))) => &mut note,
            (_, (_, Some("epoch"))) => note.say("The site's number is read as seconds since 1970."),
            (_, (_, Some("epoch-ms"))) => {
                note.say("The site's number is read as milliseconds since 1970.")
            }
            (_, (_, Some(format))) => {
                note.say("This assumes that the site writes it like ").quote(format).say(".")
            }
            (Self::Proven(claim), ("number", None)) if !is_count(&claim.selector) => {
                note.say("This is the site's bare number. If it is money, it may be in cents.")
            }
            _ => &mut note,
        };
        self.finish(line, ".", note)
    }

    fn predicate(self, line: &mut Line, tense: Tense) {
        match self {
            Self::Shown(field) => predicate::of_field(line, field, tense),
            Self::Proven(claim) => predicate::of_claim(line, claim, tense),
            Self::Named(..) => {}
        }
    }

    fn finish(self, mut line: Line, end: &str, note: Line) -> Sentence {
        let is_in_cents = |format: &str| format == "cents" || format.ends_with(" in cents");
        if self.reading().1.is_some_and(is_in_cents) {
            line.say(", if the site's number is in cents");
        }
        line.say(end);
        let kind = match self {
            Self::Shown(_) => "shown",
            Self::Proven(_) => "proven",
            Self::Named(kind, _) => kind,
        };
        Sentence {
            kind,
            selector: self.selector().into(),
            spans: line.0,
            note: note.0,
            label: None,
        }
    }
}

fn is_count(selector: &str) -> bool {
    selector.trim_start_matches("all:").starts_with("count(")
}

/// What one exchange of `payload` says. A page's caption has no sentence of its own, since it stands in
/// that of its value.
pub fn sentences(payload: &Payload, exchange: &Exchange) -> Vec<Sentence> {
    let Exchange { fields, claims, commitments, .. } = exchange;
    // In version 1 the prover chose each place, so nothing ties two of them.
    let captions = if payload.v > 1 { &fields[..] } else { &[] };
    let mut all: Vec<_> = fields.iter().map(Said::Shown).collect();
    all.extend(claims.iter().map(Said::Proven));
    for selector in commitments.iter().map(|it| it.selector.as_str()) {
        // That a value is sealed is worth a sentence only if nothing else is said of it.
        let is_spoken_of = all.iter().take(2 * MAX_FIELDS).any(|it| it.selector() == selector);
        all.extend((!is_spoken_of).then_some(Said::Named("sealed", selector)));
    }
    let (mut sentences, mut quoted) = (Vec::new(), Vec::new());
    for said in all {
        let caption = said.caption(captions);
        sentences.push(said.stated(caption.as_ref(), payload));
        let caption =
            caption.filter(|it| it.role != CaptionRole::Element && !quoted.contains(&it.selector));
        quoted.extend(caption.map(|it| it.selector));
    }
    sentences.retain(|it| it.kind != "shown" || !quoted.contains(&it.selector));
    sentences
}
