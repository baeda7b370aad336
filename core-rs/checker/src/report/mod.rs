//! What the `/verify` page says of a valid proof. The page only draws it.

mod exchange;
mod span;

use jurat_attestation::{Attestation, Payload, printable};
use serde::Serialize;

use self::span::{Span, code, value, words};

/// The notices that bear on whether the proof is true at all.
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
    sections: Vec<Section>,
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
    /// How it is known, such as `Shown`.
    label: &'static str,
    statement: Vec<Span>,
    /// Where it stands. Empty if the selector leaves no doubt.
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
        let (title, meaning) = match attestation.presented_at() {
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
        let notices = attestation.notices();
        let grave = notices.iter().filter(|notice| GRAVE.contains(&notice.code));
        let warnings = grave.map(|notice| notice.message.clone()).collect();

        let mut sections = Vec::new();
        for part in attestation.parts() {
            sections.push(origin(part));
            let exchanges = 0..part.payload().exchanges.len();
            sections.extend(exchanges.map(|index| exchange::section(part, index)));
        }
        sections.push(Section {
            title: "Before you rely on it".into(),
            notes: notices.into_iter().map(|notice| notice.message).collect(),
            ..Section::default()
        });
        sections.extend(attestation.parts().map(|part| assumptions(part, attestation)));
        Self { title, meaning, warnings, sections }
    }
}

fn origin(attestation: &Attestation) -> Section {
    let payload = attestation.payload();
    let mut facts = vec![
        fact("Site", site(payload)),
        fact("Observed", [Span::Time { seconds: payload.observed_at }]),
    ];
    facts.extend(attestation.presented_at().map(|seconds| {
        fact("Presented", [Span::Time { seconds }, words(", by the holder of the attestation")])
    }));
    facts.extend(payload.aud.iter().map(|audience| fact("Made for", [code(audience)])));
    facts.extend(payload.nonce.iter().map(|nonce| fact("Nonce", [code(nonce)])));
    Section { title: "Where and when".into(), facts, ..Section::default() }
}

fn site(payload: &Payload) -> Vec<Span> {
    match payload.port {
        _ if payload.site.is_empty() => vec![words("one of "), code(&payload.sites.join(", "))],
        None | Some(443) => vec![value(&payload.site)],
        Some(port) => vec![value(&format!("{}:{port}", payload.site))],
    }
}

/// `attestation` is a part of `proof`, or all of it.
fn assumptions(attestation: &Attestation, proof: &Attestation) -> Section {
    let mut facts = vec![
        fact("Vouched by", [code(&attestation.payload().iss)]),
        fact("Key", [code(attestation.kid())]),
    ];
    let lines = attestation.assumptions();
    facts.extend(lines.iter().map(|(label, text)| fact(label, [words(text)])));
    let title = match proof.parts().count() {
        1 => "What it rests on".into(),
        _ => format!("What the part from {} rests on", printable(&attestation.payload().site)),
    };
    Section { title, facts, ..Section::default() }
}
