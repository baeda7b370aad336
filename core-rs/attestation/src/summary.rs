//! What a checked attestation says, in words.

use std::fmt;

use jurat_claims::selectors::{PathStep, Selector};
use serde::Serialize;
use serde_json::Value;

use crate::{
    Attestation, Body, BodyPart, Claim, Context, Exchange, Field, Mode, Payload, Pseudonym, Route,
    Trust,
    headers::{LANGUAGE, header_values, is_login_header},
    printable, sentences,
    text::{duration, quoted, quoted_up_to, timestamp},
    unplaced::Unplaced,
};

/// The most characters shown of one value.
const VALUE_LIMIT: usize = 2000;
/// The age, in seconds, above which a reader who gave no template is told.
const OLD: u64 = 86_400;

/// An account of an attestation for a person, which `Display` writes. It is safe to print, and its wording may change.
#[derive(Clone, Debug)]
pub struct Summary {
    /// Whether this is an attestation, a presentation or a bundle.
    title: &'static str,
    /// Each field, claim and commitment as a sentence.
    ///
    /// Private to Jurat.
    #[doc(hidden)]
    pub sentences: Vec<String>,
    /// Groups of labelled lines: the origin, then each exchange, then the assumptions.
    ///
    /// Private to Jurat.
    #[doc(hidden)]
    pub sections: Vec<Vec<(&'static str, String)>>,
    /// Whatever makes the proof weaker than it could be.
    pub notices: Vec<Notice>,
}

/// A weakness that the reader should weigh.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Notice {
    /// A stable name, such as `custom_trust`.
    pub code: &'static str,
    /// The weakness in a sentence.
    pub message: String,
}

type Lines = Vec<(&'static str, String)>;

impl Summary {
    pub(crate) fn new(attestation: &Attestation) -> Self {
        let (mut sections, mut said) = (Vec::new(), Vec::new());
        for attestation in attestation.parts() {
            let Attestation { payload, presented, .. } = attestation;
            sections.push(origin(attestation));
            for (index, exchange) in payload.exchanges.iter().enumerate() {
                let attested =
                    presented.as_ref().and_then(|presented| presented.attested.get(index));
                said.extend(sentences(payload, exchange).iter().map(ToString::to_string));
                sections.push(describe(exchange, attested.copied(), payload.v));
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

/// For a presentation, `attested` counts the fields and claims that the attestation itself holds.
fn describe(exchange: &Exchange, attested: Option<(usize, usize)>, version: u32) -> Lines {
    let Exchange { request, response, fields, claims, commitments, .. } = exchange;
    let (own_fields, own_claims) = attested.unwrap_or((fields.len(), claims.len()));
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

/// Which value a selector is proven to name, where more than one could come to mind.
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

pub(crate) fn target(path: &[Option<String>], query: &[(String, Option<String>)]) -> String {
    let shown = |value: &Option<String>| value.clone().unwrap_or_else(|| "<hidden>".into());
    let mut target = format!("/{}", path.iter().map(shown).collect::<Vec<_>>().join("/"));
    for (index, (name, value)) in query.iter().enumerate() {
        target += &format!("{}{name}={}", if index == 0 { '?' } else { '&' }, shown(value));
    }
    target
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

pub(crate) fn assumptions(payload: &Payload) -> Lines {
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

pub(crate) fn notices(attestation: &Attestation) -> Vec<Notice> {
    let Attestation { payload, checked, .. } = attestation;
    let any = |test: fn(&Exchange) -> bool| payload.exchanges.iter().any(test);
    let has_row = |e: &Exchange| {
        let stated =
            e.fields.iter().map(|it| &it.selector).chain(e.claims.iter().map(|it| &it.selector));
        let mut all = stated.chain(e.commitments.iter().map(|it| &it.selector));
        all.any(|selector| selector.parse::<Selector>().is_ok_and(|it| it.row().is_some()))
    };
    let hides_target = |e: &Exchange| {
        e.request.path.contains(&None) || e.request.query.iter().any(|(_, value)| value.is_none())
    };
    let open = !checked.template;
    [
        (payload.mode == Mode::Split, "split_mode", "Someone who can divert the verifier's route to the site could have changed the request."),
        (payload.mode == Mode::Proxy, "proxy_mode", "Someone who can divert the verifier's route to the site could have forged all of this."),
        (payload.route == Route::Prover, "prover_route", "Some server with the site's certificate answered. Its address and port are not proven, nor that it received the whole request, so an error may be the prover's doing."),
        (payload.trust == Trust::Custom, "custom_trust", "The site's certificate comes from an authority that the verifier's operator added, not one that browsers trust."),
        (payload.site.is_empty(), "hidden_site", "The site is hidden, and any of the listed sites could have made this answer."),
        (any(|e| matches!(e.request.body, Some(Body::Opaque { .. } | Body::Hidden))), "opaque_body", "A request's body is hidden, and it may have changed what the answer means."),
        (payload.differing_credential(|name| !is_login_header(name)).is_some(), "different_credentials", "The requests are not proven to carry the same credentials, so the answers may be about different people."),
        (any(|e| header_values(&e.request.headers, LANGUAGE).any(|value| value.is_none())), "hidden_language", "A request asked for a language that is hidden, which can change how a number or a date reads."),
        (open && any(|e| !e.ties.is_empty()), "chosen_ties", "The prover chose which values are tied. Unless those name one person, the answers may be about different people."),
        (open && any(hides_target), "hidden_target", "A part of the address is hidden, so the answer may be about another account or record."),
        (open && any(|e| !(200..300).contains(&e.response.status)), "unusual_status", "The site answered with a redirect or an error."),
        (Unplaced::ContextOnly.is_in(payload), "context_only", "An earlier release made this proof. A value is proven to be in the page, between any texts shown, but not where: the prover chose the place."),
        (any(has_row), "chosen_row", "The prover chose one row of a list. The other rows may say otherwise."),
        (Unplaced::Filter.is_in(payload), "filter_not_unique", "An earlier release made this proof. Other elements of a list may pass a filter too, and the prover chose among them."),
        (attestation.presented.is_some(), "presentation", "The holder named the recipient and the nonce afterwards. The site's answer may have been fetched for someone else."),
        (payload.aud.is_none(), "no_audience", "The proof names no recipient, so anyone with a copy can pass it off as their own."),
        (payload.aud.is_some() && !checked.audience, "audience_unchecked", "The recipient was not checked. Make sure that it is you."),
        (payload.nonce.is_none(), "no_nonce", "The proof has no nonce, so it may have been used before."),
        (payload.nonce.is_some() && !checked.nonce, "nonce_unchecked", "The nonce was not checked. Make sure that you issued it."),
        (open && checked.now.saturating_sub(payload.observed_at) > OLD, "old", "The site answered more than a day ago, and its data may have changed."),
        (open, "no_template", "No template was checked. Judge for yourself whether this request and these values mean what you need."),
    ]
    .into_iter()
    .filter(|(applies, ..)| *applies)
    .map(|(_, code, message)| Notice { code, message: message.into() })
    .collect()
}
