//! The sections of a report on one request and its answer.

use jurat_attestation::{
    Attestation, Body, BodyPart, Claim, Context, Exchange, Field, Request, meaning, sentences,
};
use serde_json::Value;

use super::{
    Fact, Item, Section, fact,
    span::{Span, absent, code, joined, value, words},
};

/// What an exchange proves in sentences, with the parts of the request that can change their meaning.
pub(super) fn lead(attestation: &Attestation, index: usize) -> Section {
    let exchange @ Exchange { request, response, .. } = &attestation.payload().exchanges[index];
    let mut items = Vec::new();
    for sentence in sentences(attestation.payload(), exchange) {
        items.push(Item { label: "", statement: sentence.spans, place: sentence.note });
    }
    let mut facts = vec![fact("In answer to", request_line(request))];
    facts.extend(request.body.iter().map(|sent| fact("With the body", body(sent))));
    if response.status != 200 {
        facts.push(fact("Status", [words(&response.status.to_string())]));
    }
    let nothing = items.is_empty().then(|| "No value from the answer is shown or proven.".into());
    let title = match attestation.payload().exchanges.len() {
        1 => "What it proves".into(),
        _ => format!("What request {} proves", index + 1),
    };
    Section { title, items, notes: Vec::from_iter(nothing), facts }
}

/// All that was signed of an exchange, with its selectors.
pub(super) fn details(attestation: &Attestation, index: usize) -> Section {
    let exchange = &attestation.payload().exchanges[index];
    let items = items(exchange, attestation.attested_counts(index), attestation.payload().v);
    let title = format!("Request {}", index + 1);
    Section { title, items, facts: facts(exchange), ..Section::default() }
}

/// One item for each value of an exchange. The counts say how many fields and claims the verifier
/// signed; a presentation added the rest.
fn items(exchange: &Exchange, (own_fields, own_claims): (usize, usize), version: u32) -> Vec<Item> {
    let Exchange { fields, claims, commitments, .. } = exchange;
    let mut items = Vec::new();
    for (index, field) in fields.iter().enumerate() {
        let label = if index < own_fields { "Shown" } else { "Opened by the holder" };
        let said = match field.kind.as_str() {
            Field::ABSENT => vec![words("is absent")],
            _ => vec![words("is "), value(&field.value)],
        };
        items.push(item(version, label, &field.selector, said, &field.format, &field.context));
    }
    for (index, claim) in claims.iter().enumerate() {
        let label = if index < own_claims { "Proven, not shown" } else { "Proven by the holder" };
        items.push(item(
            version,
            label,
            &claim.selector,
            predicate(claim),
            &claim.format,
            &claim.context,
        ));
    }
    for commitment in commitments {
        if !fields.iter().any(|field| field.selector == commitment.selector) {
            let said = vec![words("is hidden, and can be presented later")];
            items.push(item(
                version,
                "Committed",
                &commitment.selector,
                said,
                &None,
                &commitment.context,
            ));
        }
    }
    for pseudonym in &exchange.pseudonyms {
        let said = vec![words("is hidden, and the recipient knows it as "), code(&pseudonym.value)];
        items.push(item(version, "Pseudonym", &pseudonym.selector, said, &None, &None));
    }
    for tie in &exchange.ties {
        let said = vec![words("is hidden, and equals all else that is tied as "), code(&tie.name)];
        items.push(item(version, "Tied", &tie.selector, said, &None, &None));
    }
    items
}

fn item(
    version: u32,
    label: &'static str,
    selector: &str,
    said: Vec<Span>,
    format: &Option<String>,
    context: &Option<Context>,
) -> Item {
    let mut statement = vec![code(selector), words(" ")];
    statement.extend(said);
    if let Some(format) = format {
        statement.extend([words(", read like "), code(format)]);
    }
    let between = |context: &Context| {
        [words("Between "), code(&context.before), words(" and "), code(&context.after)]
    };
    let place = match context {
        Some(context) => between(context).into(),
        None => Vec::from_iter(meaning(version, selector).map(|it| words(&format!("From {it}")))),
    };
    Item { label, statement, place }
}

fn predicate(claim: &Claim) -> Vec<Span> {
    let operands = claim.value.as_array().map_or(std::slice::from_ref(&claim.value), Vec::as_slice);
    let mut spans = vec![words(&claim.op)];
    for (index, operand) in operands.iter().filter_map(Value::as_str).enumerate() {
        spans.extend([words(if index == 0 { " " } else { ", " }), value(operand)]);
    }
    spans
}

fn facts(Exchange { request, response, .. }: &Exchange) -> Vec<Fact> {
    let names: Vec<&str> = request.headers.iter().map(|(name, _)| name.as_str()).collect();
    let mut facts =
        vec![fact("Request", request_line(request)), fact("Headers", [code(&names.join(", "))])];
    let mut status = vec![words(&response.status.to_string())];
    let mut headers = response.headers.iter();
    if let Some((_, Some(kind))) =
        headers.find(|(name, _)| name.eq_ignore_ascii_case("content-type"))
    {
        status.extend([words(", "), code(kind)]);
    }
    facts.push(fact("Status", status));
    facts
}

fn request_line(Request { method, path, query, .. }: &Request) -> Vec<Span> {
    let part = |text: &Option<String>| text.as_deref().map_or_else(|| absent("hidden"), code);
    let mut spans = vec![code(method), words(" "), code("/")];
    for (index, segment) in path.iter().enumerate() {
        spans.extend((index > 0).then(|| code("/")));
        spans.push(part(segment));
    }
    for (index, (name, text)) in query.iter().enumerate() {
        spans.extend([code(&format!("{}{name}=", if index == 0 { '?' } else { '&' })), part(text)]);
    }
    joined(spans)
}

fn body(body: &Body) -> Vec<Span> {
    let hidden = |length: &u64| absent(&format!("{length} hidden bytes"));
    let part = |part: &BodyPart| match part {
        BodyPart::Open(text) => code(text),
        BodyPart::Hidden(length) => hidden(length),
        _ => absent("hidden"),
    };
    match body {
        Body::Parts(parts) => parts.iter().map(part).collect(),
        Body::Opaque { opaque } => vec![hidden(opaque)],
        _ => vec![absent("hidden")],
    }
}
