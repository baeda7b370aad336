//! What a checked attestation says, in words.

use std::fmt;

use jurat_claims::selectors::{PathStep, Selector};
use serde_json::Value;

use crate::Notice;
use crate::clock::{duration, timestamp};
use crate::text::target;
use crate::{
    Attestation, Body, BodyPart, Claim, Context, Exchange, Field, Mode, Payload, Pseudonym, Route,
    headers::header_values,
    printable, sentences,
    text::{quoted, quoted_up_to},
};

/// The most characters shown of one value.
const VALUE_LIMIT: usize = 2000;

/// An account of an attestation for a person, which `Display` writes. It is safe to print, and its wording may change.
#[derive(Clone, Debug)]
pub struct Summary {
    /// Whether this is an attestation, a presentation or a bundle.
    title: &'static str,
    /// Each field, claim and commitment as a sentence.
    #[doc(hidden)]
    pub sentences: Vec<String>,
    /// Groups of labelled lines: the origin, then each exchange, then the assumptions.
    #[doc(hidden)]
    pub sections: Vec<Vec<(&'static str, String)>>,
    /// The weaknesses of the proof.
    pub notices: Vec<Notice>,
}

type Lines = Vec<(&'static str, String)>;

impl Summary {
    pub(crate) fn new(attestation: &Attestation) -> Self {
        let (mut sections, mut said) = (Vec::new(), Vec::new());
        for attestation in attestation.parts() {
            let payload = &attestation.payload;
            sections.push(origin(attestation));
            for (index, exchange) in payload.exchanges.iter().enumerate() {
                said.extend(sentences(payload, exchange).iter().map(ToString::to_string));
                sections.push(describe(exchange, attestation.attested_counts(index), payload.v));
            }
            sections.push(assumptions(payload));
        }
        for (_, text) in sections.iter_mut().flatten() {
            *text = printable(text);
        }
        let title = match (&attestation.presented, &attestation.others[..]) {
            (Some(_), _) => "Valid presentation",
            (None, []) => "Valid attestation",
            (None, _) => "Valid bundle",
        };
        Self { title, sentences: said, sections, notices: attestation.notices() }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", self.title)?;
        f.write_str(if self.sentences.is_empty() { "" } else { "\n" })?;
        self.sentences.iter().try_for_each(|sentence| writeln!(f, "{sentence}"))?;
        let notices: Lines =
            self.notices.iter().map(|notice| ("Notice", notice.message.clone())).collect();
        for section in self.sections.iter().chain([&notices]).filter(|lines| !lines.is_empty()) {
            writeln!(f)?;
            section.iter().try_for_each(|(label, text)| writeln!(f, "{label:<11} {text}"))?;
        }
        Ok(())
    }
}

fn origin(attestation: &Attestation) -> Lines {
    let Attestation { payload, checked, kid, .. } = attestation;
    let site = match payload.port {
        _ if payload.site.is_empty() => format!("one of {}", payload.sites.join(", ")),
        None | Some(443) => payload.site.clone(),
        Some(port) => format!("{}:{port}", payload.site),
    };
    let age = duration(checked.now.saturating_sub(payload.observed_at));
    let mut lines = vec![
        ("Site", site),
        ("When", format!("{} ({age} ago)", timestamp(payload.observed_at))),
        ("Vouched by", format!("{} (key {kid})", payload.iss)),
    ];
    lines.extend(
        attestation
            .presented_at()
            .map(|at| ("Presented", format!("{}, by the attestation's holder", timestamp(at)))),
    );
    lines.extend(payload.aud.as_deref().map(|audience| ("Made for", quoted(audience))));
    lines.extend(payload.nonce.as_deref().map(|nonce| ("Nonce", quoted(nonce))));
    lines
}

/// The lines on one exchange. `attested` counts the fields and claims that the verifier signed.
fn describe(exchange: &Exchange, attested: (usize, usize), version: u32) -> Lines {
    let Exchange { request, response, fields, claims, commitments, .. } = exchange;
    let (own_fields, own_claims) = attested;
    let place = |selector: &str, context| place(version, selector, context);
    let names: Vec<&str> = request.headers.iter().map(|(name, _)| name.as_str()).collect();
    let mut lines = vec![
        ("Asked", format!("{} {}", request.method, target(&request.path, &request.query))),
        ("Headers", names.join(", ")),
    ];
    lines.extend(request.body.as_ref().map(|body| ("Sent", describe_body(body))));
    let content_type = header_values(&response.headers, "content-type").flatten().next();
    let content_type = content_type.map(|value| format!(", {}", quoted(value))).unwrap_or_default();
    lines.push(("Answered", format!("{}{content_type}", response.status)));
    for (index, field) in fields.iter().enumerate() {
        let is_plain = field.kind != "string"
            && field.value.bytes().all(|b| b.is_ascii_alphanumeric() || b"+-.:".contains(&b));
        let value = if field.kind == Field::ABSENT {
            "absent".into()
        } else if is_plain && field.value.len() <= VALUE_LIMIT {
            field.value.clone()
        } else {
            quoted_up_to(&field.value, VALUE_LIMIT)
        };
        let label = if index < own_fields { "Shown" } else { "Opened" };
        let (format, place) = (reading(&field.format), place(&field.selector, &field.context));
        lines.push((label, format!("{} = {value}{format}{place}", name(&field.selector))));
    }
    for (index, claim) in claims.iter().enumerate() {
        let source = if index < own_claims { "" } else { ", by the holder from the commitment" };
        let place = place(&claim.selector, &claim.context);
        lines.push(("Proven", format!("{}{place}{source}", statement(claim))));
    }
    for commitment in commitments {
        if !fields.iter().any(|field| field.selector == commitment.selector) {
            lines.push((
                "Committed",
                format!("{} (a hidden {})", name(&commitment.selector), commitment.kind),
            ));
        }
    }
    for Pseudonym { selector, value } in &exchange.pseudonyms {
        lines.push(("Pseudonym", format!("{} for the hidden {}", name(value), name(selector))));
    }
    for tie in &exchange.ties {
        let (selector, tie) = (name(&tie.selector), quoted(&tie.name));
        lines.push((
            "Tied",
            format!("{selector} is hidden, and equals all else that is tied as {tie}"),
        ));
    }
    lines
}

/// The prover chose the selector, so one that could pass for `a = "b"` is put in quotes.
fn name(selector: &str) -> String {
    if selector.contains(|c: char| c.is_whitespace() || c == '"' || !c.is_ascii()) {
        quoted_up_to(selector, VALUE_LIMIT)
    } else {
        selector.into()
    }
}

fn statement(claim: &Claim) -> String {
    let operand = |value: &Value| match value.as_str() {
        Some(text) if claim.kind == "string" => quoted_up_to(text, VALUE_LIMIT),
        Some(text) => text.into(),
        None => value.to_string(),
    };
    let value = match &claim.value {
        Value::Array(values) => {
            format!("[{}]", values.iter().map(operand).collect::<Vec<_>>().join(", "))
        }
        value => operand(value),
    };
    format!("{} {} {value}{}", name(&claim.selector), claim.op, reading(&claim.format))
}

fn reading(format: &Option<String>) -> String {
    match format.as_deref() {
        None => String::new(),
        Some("cents") => ", in whole units of a value in cents".into(),
        Some("epoch") => ", read as seconds since 1970 in UTC".into(),
        Some("epoch-ms") => ", read as milliseconds since 1970 in UTC".into(),
        Some(format) => format!(", read like {}", quoted(format)),
    }
}

fn place(version: u32, selector: &str, context: &Option<Context>) -> String {
    match context {
        Some(Context { before, after }) => {
            format!(", between {} and {}", quoted(before), quoted(after))
        }
        None => meaning(version, selector).map(|text| format!(" ({text})")).unwrap_or_default(),
    }
}

/// Says in words which value a selector is proven to name, such as "the first element that matches". It is
/// `None` where that is plain.
pub fn meaning(version: u32, selector: &str) -> Option<String> {
    let selector: Selector = selector.parse().ok().filter(|_| version > 1)?;
    let locator = match &selector {
        _ if selector.row().is_some() => return Some("one row that the prover chose".into()),
        Selector::Count(_) => return Some("the matches in the whole page".into()),
        Selector::Total(total) if total.spans_requests => {
            return Some("the lists of all requests that have it".into());
        }
        Selector::Total(_) => return Some("the whole list".into()),
        other => other.locator()?,
    };
    let is_search = |step: &PathStep| !step.is_direct() && !matches!(step, PathStep::FromEnd(_));
    let parts = [
        (locator.element.is_some(), "the first element that matches"),
        (locator.cut.is_some(), "the only place with this text before it"),
        (locator.paths.iter().flat_map(|path| &path.0).any(is_search), "the only entry that fits"),
    ];
    let parts: Vec<_> = parts.iter().filter(|part| part.0).map(|part| part.1).collect();
    (!parts.is_empty()).then(|| parts.join(", and in it "))
}

fn describe_body(body: &Body) -> String {
    let part = |part: &BodyPart| match part {
        BodyPart::Open(text) => quoted_up_to(text, VALUE_LIMIT),
        BodyPart::Hidden(length) => format!("<{length} hidden bytes>"),
        BodyPart::Withheld => "<hidden>".into(),
    };
    match body {
        Body::Opaque { opaque } => part(&BodyPart::Hidden(*opaque)),
        Body::Hidden => part(&BodyPart::Withheld),
        Body::Parts(parts) => parts.iter().map(part).collect::<Vec<_>>().join(" "),
    }
}

fn assumptions(payload: &Payload) -> Lines {
    let mode = match payload.mode {
        Mode::Mpc => "The prover had neither traffic key until the answer was fixed.",
        Mode::Split => "The prover did not have the site's traffic key until the answer was fixed.",
        Mode::Proxy => {
            "The prover had both traffic keys, and the verifier recorded the connection."
        }
    };
    let route = match payload.route {
        Route::Verifier => "The verifier looked the site up and dialled it.",
        Route::Prover => "The prover dialled the site.",
    };
    let mut lines = vec![("Mode", format!("{}. {mode}", payload.mode))];
    lines.extend(payload.options.iter().map(|name| ("Option", option(name))));
    lines.push(("Route", format!("{}. {route}", payload.route)));
    if payload.same_credentials {
        lines.push(("Login", "All requests carried the same credentials.".into()));
    }
    lines.extend(
        payload
            .certificate_sha256
            .iter()
            .map(|hash| ("Certificate", format!("SHA-256 {}", name(hash)))),
    );
    lines.push(("Assumes", "The verifier did not collude with the prover.".into()));
    lines
}

fn option(name: &str) -> String {
    let meaning = match name {
        "hidden-site" => "The verifier was shown only that one of the listed sites answered.",
        "garbled-proof" => "The proof was a circuit that the verifier garbled.",
        "batch" => "The keys came from circuits that were prepared for a series of proofs.",
        _ => return quoted(name),
    };
    format!("{name}. {meaning}")
}

impl Attestation {
    /// What the proof says, as text for a person to read.
    pub fn summary(&self) -> Summary {
        Summary::new(self)
    }

    /// The summary's labelled lines on the proof's mode, route and assumptions. The caller must make them
    /// printable.
    #[doc(hidden)]
    pub fn assumptions(&self) -> Vec<(&'static str, String)> {
        assumptions(&self.payload)
    }
}
