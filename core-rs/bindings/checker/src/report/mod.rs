//! What the `/verify` page says of a valid proof. The page only draws it.

mod exchange;
mod span;

use jurat_attestation::{Attestation, Payload, printable};
use serde::Serialize;

use self::span::{Span, code, value, words};

/// The notices that are shown as warnings beside the verdict, since they limit what the proof means.
const GRAVE: [&str; 8] = [
    "split_mode",
    "proxy_mode",
    "custom_trust",
    "hidden_site",
    "opaque_body",
    "different_credentials",
    "chosen_ties",
    "context_only",
];

/// The notices that only a reader who issued a nonce can act on. They go with the details.
const TECHNICAL: [&str; 2] = ["no_nonce", "nonce_unchecked"];

/// An account of a valid proof, for a person.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Report {
    /// The verdict.
    title: &'static str,
    /// What the verdict means.
    meaning: &'static str,
    /// What must be read together with the verdict.
    warnings: Vec<String>,
    /// What it proves, and all that can change the meaning of that.
    sections: Vec<Section>,
    /// Selectors, nonces and modes, to be folded away.
    details: Vec<Section>,
}

/// A titled part of a report. Its three lists are drawn in this order: items, notes, facts.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Section {
    title: String,
    items: Vec<Item>,
    notes: Vec<String>,
    facts: Vec<Fact>,
}

/// A field, claim or commitment.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Item {
    /// How it is known, such as `Shown`. Empty if the statement is a sentence that says so.
    label: &'static str,
    statement: Vec<Span>,
    /// Where it stands, or how it was read. Empty if there is no doubt.
    place: Vec<Span>,
}

/// A labelled line.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Fact {
    label: &'static str,
    text: Vec<Span>,
}

fn fact(label: &'static str, text: impl Into<Vec<Span>>) -> Fact {
    Fact { label, text: text.into() }
}

impl Report {
    /// The report on a proof that passed.
    pub fn new(attestation: &Attestation) -> Self {
        let (verdict, meaning) = match attestation.presented_at() {
            None if attestation.parts().count() > 1 => (
                "Valid bundle",
                "This verifier signed an attestation of each host, and equal hidden values tie them together.",
            ),
            None => (
                "Valid attestation",
                "This verifier signed it, and nothing in it has been changed.",
            ),
            Some(_) => (
                "Valid presentation",
                "This verifier signed the attestation inside it, and all that its holder adds is proven.",
            ),
        };
        let (mut warnings, mut notes, mut technical) = (Vec::new(), Vec::new(), Vec::new());
        for notice in attestation.notices() {
            match notice.code {
                code if GRAVE.contains(&code) => &mut warnings,
                code if TECHNICAL.contains(&code) => &mut technical,
                _ => &mut notes,
            }
            .push(notice.message);
        }
        let (mut sections, mut details, mut facts) = (Vec::new(), Vec::new(), Vec::new());
        for part in attestation.parts() {
            for index in 0..part.payload().exchanges.len() {
                sections.push(exchange::lead(part, index));
                details.push(exchange::details(part, index));
            }
            facts.push(fact("Site", site(part.payload())));
            facts.push(fact("Observed", [Span::Time { seconds: part.payload().observed_at }]));
            let notes = std::mem::take(&mut technical);
            details.push(Section { notes, ..assumptions(part, attestation) });
        }
        facts.extend(attestation.presented_at().map(|seconds| {
            fact("Presented", [Span::Time { seconds }, words(", by the holder of the attestation")])
        }));
        facts.extend(attestation.payload().aud.iter().map(|it| fact("Made for", [code(it)])));
        let title = "Before you rely on it".into();
        sections.push(Section { title, notes, facts, ..Section::default() });
        Self { title: verdict, meaning, warnings, sections, details }
    }
}

fn site(payload: &Payload) -> Vec<Span> {
    match payload.port {
        _ if payload.site.is_empty() => vec![words("one of "), code(&payload.sites.join(", "))],
        None | Some(443) => vec![value(&payload.site)],
        Some(port) => vec![value(&format!("{}:{port}", payload.site))],
    }
}

/// The section on what a reader has to trust. `attestation` is a part of `proof`, or all of it.
fn assumptions(attestation: &Attestation, proof: &Attestation) -> Section {
    let mut facts = vec![
        fact("Vouched by", [code(&attestation.payload().iss)]),
        fact("Key", [code(attestation.kid())]),
    ];
    facts.extend(attestation.payload().nonce.iter().map(|nonce| fact("Nonce", [code(nonce)])));
    let lines = attestation.assumptions();
    facts.extend(lines.iter().map(|(label, text)| fact(label, [words(text)])));
    let title = match proof.parts().count() {
        1 => "What it rests on".into(),
        _ => format!("What the part from {} rests on", printable(&attestation.payload().site)),
    };
    Section { title, facts, ..Section::default() }
}
