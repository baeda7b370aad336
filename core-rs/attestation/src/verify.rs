//! The reader's check: signature, time, audience, nonce and template.

use serde_json::Value;

use crate::{
    Jwks, Notice, Payload, Summary, Template, bundle,
    error::{Error, Result, ensure},
    jws::Token,
    payload,
    presentation::{self, Presented},
    summary,
    text::{duration, quoted, timestamp},
};

/// How far two clocks may differ, in seconds.
pub(crate) const CLOCK_SKEW: u64 = 300;

const MEMBERS: &[&str] = &[
    "v",
    "iss",
    "iat",
    "observed_at",
    "jti",
    "aud",
    "nonce",
    "cnf",
    "mode",
    "options",
    "route",
    "trust",
    "site",
    "sites",
    "port",
    "tls",
    "certificate_sha256",
    "same_credentials",
    "exchanges",
];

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
    /// Checks the signature and the dates, and nothing else until you set the other fields.
    pub fn at(now: u64) -> Self {
        Self { audience: None, nonce: None, max_age: None, template: None, now }
    }
}

/// An attestation, a presentation or a bundle that passed [`verify`].
#[derive(Clone, Debug)]
pub struct Attestation {
    pub(crate) payload: Payload,
    pub(crate) json: Value,
    pub(crate) kid: String,
    pub(crate) presented: Option<Presented>,
    pub(crate) checked: Checked,
    /// In a bundle, the attestations after this one.
    pub(crate) others: Vec<Attestation>,
}

/// Which of the optional checks the reader asked for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Checked {
    pub audience: bool,
    pub nonce: bool,
    pub template: bool,
    pub now: u64,
}

impl Attestation {
    /// What was proven. A presentation's openings and claims stand among the fields and claims, and
    /// its audience and nonce replace the attestation's. Of a bundle, it is the first of [`Self::parts`].
    pub fn payload(&self) -> &Payload {
        &self.payload
    }

    /// The attestation of each host, in order. Only a bundle has more than one.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.others)
    }

    /// The payload as JSON, with any members that this version does not know. A presentation adds `presented_at`.
    pub fn json(&self) -> &Value {
        &self.json
    }

    /// The id of the verifier's key.
    pub fn kid(&self) -> &str {
        &self.kid
    }

    /// For a presentation, when its holder says that it was made.
    pub fn presented_at(&self) -> Option<u64> {
        self.presented.as_ref().map(|presented| presented.at)
    }

    /// An account for a person to read.
    pub fn summary(&self) -> Summary {
        Summary::new(self)
    }

    /// Whatever makes the proof weaker than it could be.
    pub fn notices(&self) -> Vec<Notice> {
        let mut all = Vec::new();
        for notice in self.parts().flat_map(summary::notices) {
            all.extend((!all.contains(&notice)).then_some(notice));
        }
        all
    }

    /// The summary's labelled lines on what the proof rests on, not yet made printable.
    ///
    /// Private to Jurat.
    #[doc(hidden)]
    pub fn assumptions(&self) -> Vec<(&'static str, String)> {
        summary::assumptions(&self.payload)
    }

    /// How many of an exchange's fields and claims the verifier signed. A presentation added the rest.
    ///
    /// Private to Jurat.
    #[doc(hidden)]
    pub fn attested_counts(&self, exchange: usize) -> (usize, usize) {
        let all = &self.payload.exchanges[exchange];
        let all = (all.fields.len(), all.claims.len());
        self.presented.as_ref().map_or(all, |presented| presented.attested[exchange])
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
    let unchecked = |token: &Token| {
        let (payload, json) = read_payload(token)?;
        let checked = Checked { audience: false, nonce: false, template: false, now: 0 };
        let kid = token.kid.clone();
        Ok(Attestation { payload, json, kid, presented: None, checked, others: Vec::new() })
    };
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

pub(crate) fn read_payload(token: &Token) -> Result<(Payload, Value)> {
    ensure!(
        !token.is_presentation,
        "wrong_type",
        "This is a presentation. Use the attestation that it was made from."
    );
    let (payload, json) = token.payload::<Payload>(payload::VERSION, MEMBERS)?;
    ensure!(
        payload.site.is_empty() != payload.sites.is_empty(),
        "malformed",
        "An attestation names either one site or a list of sites."
    );
    let is_operand = |value: &Value| {
        value.as_array().map_or(value.is_string(), |items| items.iter().all(Value::is_string))
    };
    ensure!(
        payload.exchanges.iter().flat_map(|e| &e.claims).all(|claim| is_operand(&claim.value)),
        "malformed",
        "A claim's value is a string or a list of strings."
    );
    Ok((payload, json))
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
    let (payload, json) = read_payload(token)?;
    let in_service = jwk.nbf.is_none_or(|made| made.saturating_sub(CLOCK_SKEW) <= payload.iat)
        && jwk.exp.is_none_or(|retired| payload.iat <= retired.saturating_add(CLOCK_SKEW));
    ensure!(
        in_service,
        "key_not_valid",
        "The attestation is dated {}, when its key was not in service. Ask for a new proof.",
        timestamp(payload.iat)
    );
    let checked = Checked {
        audience: checks.audience.is_some(),
        nonce: checks.nonce.is_some(),
        template: checks.template.is_some(),
        now: checks.now,
    };
    Ok(Attestation {
        payload,
        json,
        kid: token.kid.clone(),
        presented: None,
        checked,
        others: Vec::new(),
    })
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
