//! The reader's check: signature, time, audience, nonce and template.

use crate::attestation::{Checked, read_payload};
use crate::clock::{CLOCK_SKEW, duration, timestamp};
use crate::{
    Attestation, Jwks, Payload, Template, bundle,
    error::{Error, Result, ensure},
    jws::Token,
    presentation,
    text::quoted,
};

/// What the reader expects. A program that acts on the result should give a template, an audience and a nonce.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Checks<'a> {
    /// The reader's own name, usually its origin.
    pub audience: Option<&'a str>,
    /// The challenge that the reader issued, and accepts only once.
    pub nonce: Option<&'a str>,
    /// The most seconds since the site was dialled. If the template states a limit too, both apply.
    pub max_age: Option<u64>,
    /// What must have been asked and proven. With one, a token's `aud` and `nonce` cannot go unchecked.
    pub template: Option<&'a Template>,
    /// The time, in seconds since 1970.
    pub now: u64,
}

impl Checks<'_> {
    /// Checks for the time `now`. They cover only the signature and the dates until you set the other
    /// fields.
    pub fn at(now: u64) -> Self {
        Self { audience: None, nonce: None, max_age: None, template: None, now }
    }
}

/// Checks an attestation, a presentation or a bundle against keys that the reader chose.
///
/// The [crate's example](crate) checks all that a program should. This one shows a proof to a person:
///
/// ```
/// use jurat_attestation::{Checks, Jwks, verify};
///
/// # let token = include_str!("../tests/fixtures/presentation.jws");
/// # let jwks = Jwks::from_json(include_str!("../tests/fixtures/jwks.json"))?;
/// # let now = 1_798_171_260;
/// let summary = verify(token, &jwks, &Checks::at(now))?.summary();
/// println!("{summary}");
/// assert!(summary.notices.iter().any(|notice| notice.code == "no_template"));
///
/// let refusal = verify(token, &Jwks::default(), &Checks::at(now)).unwrap_err();
/// assert_eq!(refusal.code(), "unknown_key");
/// # Ok::<(), jurat_attestation::Error>(())
/// ```
pub fn verify(token: &str, jwks: &Jwks, checks: &Checks) -> Result<Attestation> {
    let mut parts = Vec::new();
    for token in bundle::tokens(token)? {
        parts.push(verify_part(token, jwks, checks)?);
    }
    let first = parts.remove(0);
    let proof = Attestation { others: parts, ..first };
    bundle::check_unity(&proof)?;
    if let Some(template) = checks.template {
        template.check_parts(&proof)?;
    }
    Ok(proof)
}

/// All but the template's requests and the ties.
fn verify_part(token: &str, jwks: &Jwks, checks: &Checks) -> Result<Attestation> {
    let token = Token::parse(token)?;
    let attestation = if token.is_presentation {
        presentation::verify(&token, |inner| authenticate(inner, jwks, checks))?
    } else {
        authenticate(&token, jwks, checks)?
    };
    let payload = &attestation.payload;
    let strict = checks.template.is_some();
    check_binding(
        "audience",
        ["audience_mismatch", "audience_required"],
        &payload.aud,
        checks.audience,
        strict,
    )?;
    check_binding(
        "nonce",
        ["nonce_mismatch", "nonce_required"],
        &payload.nonce,
        checks.nonce,
        strict,
    )?;
    check_age(&attestation, checks)?;
    Ok(attestation)
}

/// Reads an attestation **without checking it**, for a holder who wants to see their own.
pub fn unverified_payload(token: &str) -> Result<Payload> {
    Ok(read_payload(&Token::parse(token)?)?.0)
}

/// What each part of a proof would tell its reader, **without checking the verifier's signature**, for a
/// holder who wants to see their own. A presentation's openings and claims are checked and merged in.
pub fn unverified_statements(token: &str) -> Result<Vec<Payload>> {
    let unchecked = |token: &Token| Attestation::read(token, Checked::default());
    let read = |token| match Token::parse(token)? {
        token if token.is_presentation => presentation::verify(&token, unchecked),
        token => unchecked(&token),
    };
    bundle::tokens(token)?.into_iter().map(|token| Ok(read(token)?.payload)).collect()
}

/// Whether a token's header, or one in a bundle, calls it a presentation. Nothing else of it is read.
pub fn is_presentation(token: &str) -> Result<bool> {
    bundle::tokens(token)?
        .into_iter()
        .try_fold(false, |any, token| Ok(any | Token::parse(token)?.is_presentation))
}

fn authenticate(token: &Token, jwks: &Jwks, checks: &Checks) -> Result<Attestation> {
    let mut named = jwks.keys.iter().filter(|jwk| !jwk.kid.is_empty() && jwk.kid == token.kid);
    let (jwk, key) = named.find_map(|jwk| Some((jwk, jwk.verifying_key()?))).ok_or_else(|| {
        let kid = quoted(&token.kid);
        Error::new("unknown_key", format!("The key {kid} is not in the key set. Another verifier signed this, or the key was revoked."))
    })?;
    ensure!(
        token.is_signed_by(&key),
        "bad_signature",
        "The signature is wrong: the attestation was changed or cut short. Ask for the original file."
    );
    let checked = Checked {
        audience: checks.audience.is_some(),
        nonce: checks.nonce.is_some(),
        template: checks.template.is_some(),
        now: checks.now,
    };
    let attestation = Attestation::read(token, checked)?;
    let payload = &attestation.payload;
    let in_service = jwk.nbf.is_none_or(|made| made.saturating_sub(CLOCK_SKEW) <= payload.iat)
        && jwk.exp.is_none_or(|retired| payload.iat <= retired.saturating_add(CLOCK_SKEW));
    ensure!(
        in_service,
        "key_not_valid",
        "The attestation is dated {}, when its key was not in service. Ask for a new proof.",
        timestamp(payload.iat)
    );
    Ok(attestation)
}

fn check_binding(
    name: &str,
    [mismatch, required]: [&'static str; 2],
    found: &Option<String>,
    expected: Option<&str>,
    strict: bool,
) -> Result<()> {
    let (code, message) = match (found.as_deref(), expected) {
        (Some(found), Some(expected)) if found != expected => (
            mismatch,
            format!(
                "The proof's {name} is {}, not {}. Ask for a new proof.",
                quoted(found),
                quoted(expected)
            ),
        ),
        (None, Some(expected)) => (
            mismatch,
            format!(
                "The proof has no {name}. Ask for one that is made with the {name} {}.",
                quoted(expected)
            ),
        ),
        (Some(_), None) if strict => (
            required,
            format!("The proof is bound to its {name}. Supply the {name} that you expect."),
        ),
        _ => return Ok(()),
    };
    Err(Error::new(code, message))
}

fn check_age(attestation: &Attestation, checks: &Checks) -> Result<()> {
    let Payload { iat, observed_at, .. } = attestation.payload;
    let latest = iat.max(observed_at).max(attestation.presented_at().unwrap_or(0));
    ensure!(
        latest <= checks.now.saturating_add(CLOCK_SKEW),
        "not_yet_valid",
        "The proof is dated {}, which is in the future. Check this computer's clock.",
        timestamp(latest)
    );
    let limit =
        checks.template.map_or(checks.max_age, |template| template.age_limit(checks.max_age));
    let (age, limit) = (checks.now.saturating_sub(observed_at), limit.unwrap_or(u64::MAX));
    ensure!(
        age <= limit,
        "too_old",
        "The site answered {} ago, and the maximum age is {}. Ask for a new proof, or allow a greater age.",
        duration(age),
        duration(limit)
    );
    Ok(())
}
