//! Presentations: the holder opens committed values, or proves new claims on them, with no verifier.

use std::ops::RangeInclusive;

use curve25519_dalek::RistrettoPoint;
use jurat_claims::selectors::Selector;
use jurat_claims::{ClaimSpec, Encoding, Op, Operand, Predicate, Value, ValueType};
use rand_core::CryptoRng;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::attestation::{Presented, read_payload};
use crate::{
    Attestation, Claim, Commitment, Field, Openings, Payload, base64url,
    error::{Error, Result, ensure},
    jws::{self, Token},
    openings::Opening,
    pedersen,
    range::Binding,
    text::quoted,
};

const VERSION: u32 = 1;
/// The most openings, and the most claims, in one presentation.
const MAX_ITEMS: usize = 64;
const MAX_LIMBS: usize = 9;
const TEXT_LIMB_LEN: usize = 31;
const MAX_TEXT_LEN: usize = 256;
const MEMBERS: &[&str] = &["v", "iat", "aud", "nonce", "attestation", "openings", "claims"];

#[derive(Serialize, Deserialize)]
struct Presentation {
    v: u32,
    iat: u64,
    aud: String,
    nonce: String,
    attestation: String,
    openings: Vec<Opening>,
    claims: Vec<RangeClaim>,
}

#[derive(Serialize, Deserialize)]
struct RangeClaim {
    exchange: usize,
    selector: String,
    op: Op,
    value: String,
    proof: String,
}

/// Makes a presentation of an attestation for one audience and nonce. The nonce is empty if the audience
/// gave none.
///
/// `opens` are selectors of committed values to show. `claims`, such as `$.balance >= 5000`, compare a
/// committed number, date or time with `==`, `<`, `<=`, `>` or `>=`, and show nothing else of it. A selector that is
/// committed in several exchanges is presented in each.
#[expect(clippy::too_many_arguments, reason = "each is an independent input")]
pub fn present(
    token: &str,
    openings: &Openings,
    opens: &[String],
    claims: &[String],
    audience: &str,
    nonce: &str,
    now: u64,
    rng: &mut (impl CryptoRng + ?Sized),
) -> Result<String> {
    let token = Token::parse(token)?;
    let (payload, _) = read_payload(&token)?;
    ensure!(
        holder_key(&payload)? == *openings.key.0.verifying_key(),
        "wrong_openings",
        "These openings belong to another attestation. Use the file that was saved with this one."
    );
    ensure!(
        !audience.is_empty(),
        "binding_required",
        "A presentation must name its recipient, or anyone could pass it off as their own."
    );
    let binding = Binding::new(&token.compact, audience, nonce);
    let mut presentation = Presentation {
        v: VERSION,
        iat: now,
        aud: audience.into(),
        nonce: nonce.into(),
        attestation: token.compact,
        openings: Vec::new(),
        claims: Vec::new(),
    };
    for selector in opens {
        for (_, opening, _) in held(&payload, openings, &selector.parse()?)? {
            let is_same = |other: &Opening| {
                other.exchange == opening.exchange && other.selector == opening.selector
            };
            if !presentation.openings.iter().any(is_same) {
                presentation.openings.push(opening);
            }
        }
    }
    for claim in claims {
        let ClaimSpec { selector, predicate } = claim.parse()?;
        for (commitment, opening, value) in held(&payload, openings, &selector)? {
            let (point, range) = bounds(commitment, &predicate)?;
            ensure!(
                predicate.holds_of(&value),
                "false_claim",
                "The claim {} is false, so it cannot be presented.",
                quoted(claim)
            );
            let limb = opening.limbs[0].0.first_chunk().map(|low| u64::from_le_bytes(*low));
            let proof = limb
                .zip(pedersen::scalar(&opening.blindings[0].0))
                .and_then(|(limb, blinding)| binding.prove(&point, &range, limb, &blinding, rng));
            let (Some(proof), Operand::One(value)) = (proof, predicate.value()) else {
                return Err(damaged(&opening.selector));
            };
            presentation.claims.push(RangeClaim {
                exchange: opening.exchange,
                selector: opening.selector,
                op: predicate.op(),
                value: value.clone(),
                proof: base64url::encode(proof),
            });
        }
    }
    presentation.check_size()?;
    Ok(jws::sign(&openings.key.0, &openings.key.kid(), jws::PRESENTATION, &presentation))
}

/// Every commitment that the selector names, with its checked opening and its value.
fn held<'a>(
    payload: &'a Payload,
    openings: &Openings,
    selector: &Selector,
) -> Result<Vec<(&'a Commitment, Opening, Value)>> {
    let name = selector.to_string();
    let mut found = Vec::new();
    for exchange in 0..payload.exchanges.len() {
        let Ok(commitment) = committed(payload, exchange, &name) else { continue };
        let mut candidates = openings
            .commitments
            .iter()
            .filter(|opening| opening.exchange == exchange && opening.selector == name);
        let (opening, value) = candidates
            .find_map(|opening| Some((opening, open(commitment, opening).ok()?)))
            .ok_or_else(|| damaged(&name))?;
        found.push((commitment, opening.clone(), value));
    }
    let all = payload.exchanges.iter().flat_map(|exchange| &exchange.commitments);
    let all: Vec<String> = all.map(|commitment| quoted(&commitment.selector)).collect();
    ensure!(
        !found.is_empty(),
        "not_committed",
        "The attestation has no commitment to {}. It commits to: {}.",
        quoted(&name),
        if all.is_empty() { "nothing".into() } else { all.join(", ") }
    );
    Ok(found)
}

/// Checks a presentation, once `authenticate` has accepted the attestation inside it.
pub(crate) fn verify(
    token: &Token,
    authenticate: impl FnOnce(&Token) -> Result<Attestation>,
) -> Result<Attestation> {
    let (presentation, _) = token.payload::<Presentation>(VERSION, MEMBERS)?;
    presentation.check_size()?;
    let inner = Token::parse(&presentation.attestation)?;
    ensure!(
        !inner.is_presentation,
        "wrong_type",
        "A presentation must hold an attestation, not another presentation."
    );
    let mut attestation = authenticate(&inner)?;
    let Attestation { payload, json, .. } = &mut attestation;
    ensure!(
        token.is_signed_by(&holder_key(payload)?),
        "bad_holder_signature",
        "The presentation was changed, or was not made by the attestation's holder. Ask for a new one."
    );
    let attested = payload.exchanges.iter().map(|e| (e.fields.len(), e.claims.len())).collect();

    for opening in &presentation.openings {
        let commitment = committed(payload, opening.exchange, &opening.selector)?;
        let value = open(commitment, opening)?.to_string();
        let Commitment { selector, kind, format, context, .. } = commitment.clone();
        let field = Field { selector, kind, value, format, context };
        append(json, opening.exchange, "fields", &field);
        payload.exchanges[opening.exchange].fields.push(field);
    }
    let binding = Binding::new(&inner.compact, &presentation.aud, &presentation.nonce);
    for claim in &presentation.claims {
        let proven =
            claim.verify(committed(payload, claim.exchange, &claim.selector)?, &binding)?;
        append(json, claim.exchange, "claims", &proven);
        payload.exchanges[claim.exchange].claims.push(proven);
    }

    let Presentation { iat, aud, nonce, .. } = presentation;
    (json["aud"], json["nonce"], json["presented_at"]) = (json!(aud), json!(nonce), json!(iat));
    (payload.aud, payload.nonce) = (Some(aud), Some(nonce).filter(|nonce| !nonce.is_empty()));
    if let (None, Some(members)) = (&payload.nonce, json.as_object_mut()) {
        members.remove("nonce");
    }
    attestation.presented = Some(Presented { at: iat, attested });
    Ok(attestation)
}

impl Presentation {
    fn check_size(&self) -> Result<()> {
        ensure!(
            self.openings.len().max(self.claims.len()) <= MAX_ITEMS,
            "too_large",
            "A presentation holds at most {MAX_ITEMS} openings and {MAX_ITEMS} claims. Split it."
        );
        Ok(())
    }
}

impl RangeClaim {
    fn verify(&self, commitment: &Commitment, binding: &Binding) -> Result<Claim> {
        let operand = Operand::One(self.value.clone());
        // The bound gives the type, since a committed instant also compares with a day.
        let kind = match operand.evident_type(self.op) {
            ValueType::String => ValueType::Number,
            kind => kind,
        };
        let proven = || {
            let predicate = Predicate::new(kind, self.op, operand.clone(), None).ok()?;
            let (point, range) = bounds(commitment, &predicate).ok()?;
            Some(
                *predicate.value() == operand
                    && binding.verify(&point, &range, &base64url::decode(&self.proof)?),
            )
        };
        ensure!(
            proven() == Some(true),
            "bad_range_proof",
            "The claim on {} is not proven. Ask for a new presentation.",
            quoted(&self.selector)
        );
        let Commitment { selector, format, context, .. } = commitment.clone();
        Ok(Claim {
            selector,
            kind: kind.to_string(),
            op: self.op.to_string(),
            value: json!(self.value),
            format,
            context,
        })
    }
}

fn append(json: &mut serde_json::Value, exchange: usize, list: &str, item: &impl Serialize) {
    let list = json.pointer_mut(&format!("/exchanges/{exchange}/{list}"));
    if let Some(serde_json::Value::Array(items)) = list {
        items.push(json!(item));
    }
}

fn holder_key(payload: &Payload) -> Result<p256::ecdsa::VerifyingKey> {
    payload.cnf.as_ref().and_then(|cnf| cnf.verifying_key()).ok_or_else(|| {
        Error::new("no_holder_key", "The attestation names no holder, so it cannot be presented. Prove the page again, and commit to a value.")
    })
}

fn committed<'a>(payload: &'a Payload, exchange: usize, selector: &str) -> Result<&'a Commitment> {
    let commitments = payload.exchanges.get(exchange).map_or(&[][..], |e| &e.commitments);
    commitments.iter().find(|commitment| commitment.selector == selector).ok_or_else(|| {
        Error::new(
            "not_committed",
            format!("The attestation has no commitment to {}.", quoted(selector)),
        )
    })
}

/// How the commitment's limbs are to be read. Text is padded, so the widest width that fits will do.
pub(crate) fn encoding(commitment: &Commitment) -> Option<Encoding> {
    let encoding = match (commitment.kind.parse().ok()?, commitment.points.len()) {
        (ValueType::Number, 1) => {
            let format = commitment.format.as_deref().map(str::parse).transpose().ok()?;
            Encoding::Number { format, scale: commitment.scale? }
        }
        (ValueType::Date, 1) if commitment.format.is_none() => Encoding::Date,
        (ValueType::Date | ValueType::Instant | ValueType::Time, 1) => {
            Encoding::Moment { format: commitment.format.as_deref()?.parse().ok()? }
        }
        (ValueType::String, limbs @ 1..=MAX_LIMBS) => {
            Encoding::Text { width: (limbs * TEXT_LIMB_LEN).min(MAX_TEXT_LEN) as u16 }
        }
        _ => return None,
    };
    let is_valid = encoding.validate().is_ok() && encoding.value_type().as_str() == commitment.kind;
    is_valid.then_some(encoding)
}

/// The committed value, if the opening is right. It then has one limb and blinding for each point.
fn open(commitment: &Commitment, opening: &Opening) -> Result<Value> {
    let value = || {
        let (encoding, count) = (encoding(commitment)?, commitment.points.len());
        if opening.limbs.len() != count || opening.blindings.len() != count {
            return None;
        }
        for ((limb, blinding), point) in
            opening.limbs.iter().zip(&opening.blindings).zip(&commitment.points)
        {
            (pedersen::commit(&limb.0, &blinding.0)? == pedersen::decode_point(point)?)
                .then_some(())?;
        }
        let limbs =
            zeroize::Zeroizing::new(opening.limbs.iter().map(|limb| limb.0).collect::<Vec<_>>());
        encoding.decode(&limbs).ok()
    };
    value().ok_or_else(|| Error::new("bad_opening", format!("The value given for {} is not the one that was committed. Ask for a new presentation.", quoted(&commitment.selector))))
}

/// The commitment's point, and the range in which its limb lies exactly when the claim holds.
fn bounds(
    commitment: &Commitment,
    predicate: &Predicate,
) -> Result<(RistrettoPoint, RangeInclusive<u64>)> {
    let name = quoted(&commitment.selector);
    ensure!(
        commitment.kind != "string",
        "unsupported_claim",
        "{name} is committed as text, which can be opened but not compared. Make the claim while proving the page."
    );
    ensure!(
        predicate.op() != Op::Ne,
        "unsupported_claim",
        "A presentation cannot prove `!=`. Use `<` or `>`, or make the claim while proving the page."
    );
    let same_format =
        predicate.format().is_none_or(|format| commitment.format == Some(format.to_string()));
    ensure!(
        same_format,
        "unsupported_claim",
        "The format of {name} was fixed when it was committed. Leave `as` out of the claim."
    );
    let point = commitment.points.first().and_then(|point| pedersen::decode_point(point));
    let (point, encoding) =
        point.zip(encoding(commitment)).ok_or_else(|| damaged(&commitment.selector))?;
    Ok((point, encoding.limb_range(predicate)?))
}

fn damaged(selector: &str) -> Error {
    Error::new(
        "wrong_openings",
        format!(
            "The openings do not fit the commitment to {}. Prove the page again.",
            quoted(selector)
        ),
    )
}
