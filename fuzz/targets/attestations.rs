//! Tokens, signed with the fixtures' keys so that they get past the signature, and the files around them.
#![no_main]

use std::sync::LazyLock;

use jurat_attestation::*;
use jurat_fuzz::samples::*;
use jurat_fuzz::{assert_printable, plant, seed, texts};
use jurat_primitives::Prg;

static KEYS: LazyLock<Jwks> = LazyLock::new(|| Jwks::from_json(JWKS).unwrap());

libfuzzer_sys::fuzz_target!(init: plant(seeds), |data: &[u8]| {
    let [case, data @ ..] = data else { return };
    let [first, second, third] = texts(data);
    match case % 5 {
        0 => drop(judge(&first)),
        1 => drop(attestation(&first, &second).map(|token| judge(&token))),
        2 => presentation(&first, &second),
        3 => files(data),
        _ => presented(&first, &second, &third),
    }
});

fn seeds() -> Vec<Vec<u8>> {
    let (header, payload) = (segment(ATTESTATION, 0), segment(ATTESTATION, 1));
    let mut seeds = vec![seed(&[0], &[ATTESTATION]), seed(&[2], &["{}", &payload])];
    seeds.extend([JWKS, KEY, OPENINGS].map(|file| seed(&[3], &[file])));
    seeds.push(seed(&[3], &[b"\xff\xfe{\0}\0\r\0\n\0"]));
    seeds.extend(variants(&payload, "payload").iter().map(|it| seed(&[1], &[&header, it])));
    for variant in variants(&segment(PRESENTATION, 1), "presentation") {
        // Range proofs are slow, so only some seeds keep one.
        let mut presentation = json(&variant);
        presentation["attestation"] = "".into();
        if let Some(claims) = presentation["claims"].as_array_mut() {
            claims.truncate(usize::from(claims.len() == 1));
        }
        seeds.push(seed(&[2], &[presentation.to_string()]));
    }
    seeds.extend(["$.debt", "$.born", "$.address"].map(|open| seed(&[4], &[open, "", OPENINGS])));
    seeds.push(seed(&[4], &["", "$.savings >= 5000", OPENINGS]));
    seeds
}

/// Whatever a token holds, what is said of it is safe to print.
fn judge(token: &str) -> Option<Attestation> {
    let attestation = verify(token, &KEYS, &Checks::at(NOW)).inspect_err(assert_printable).ok()?;
    let summary = attestation.summary();
    let texts = summary.sections.iter().flatten().map(|(_, text)| text).chain(&summary.sentences);
    texts.chain(summary.notices.iter().map(|notice| &notice.message)).for_each(assert_printable);
    let typed = serde_json::from_value::<Payload>(attestation.json().clone());
    assert_eq!(&typed.unwrap(), attestation.payload());
    Some(attestation)
}

/// Signs only what can be read, since the signature is most of the work.
fn attestation(header: &str, payload: &str) -> Option<String> {
    let token = unsigned(header, payload);
    unverified_payload(&token).inspect_err(assert_printable).ok()?;
    Some(sign(token, &json(KEY)))
}

/// A presentation of the frozen attestation, or of `payload` if there is one.
fn presentation(text: &str, payload: &str) {
    let Ok(serde_json::Value::Object(mut members)) = serde_json::from_str(text) else { return };
    let inner = attestation(&segment(ATTESTATION, 0), payload);
    members.insert("attestation".into(), inner.as_deref().unwrap_or(ATTESTATION.trim()).into());
    let token = unsigned(&segment(PRESENTATION, 0), &serde_json::to_string(&members).unwrap());
    let Some(shown) = judge(&sign(token, &json(OPENINGS)["key"])) else { return };
    if inner.is_none() {
        // A commitment opens to one value only.
        static TRUTH: LazyLock<Vec<Field>> = LazyLock::new(|| {
            let all = ["$.savings", "$.debt", "$.born", "$.address"].map(String::from);
            let token = present_with(&Openings::from_json(OPENINGS).unwrap(), &all, &[]).unwrap();
            judge(&token).unwrap().payload().exchanges[0].fields.clone()
        });
        assert!(shown.payload().exchanges[0].fields.iter().all(|field| TRUTH.contains(field)));
    }
}

fn present_with(openings: &Openings, opens: &[String], claims: &[String]) -> Result<String, Error> {
    present(ATTESTATION, openings, opens, claims, "shop", "n", NOW, &mut Prg::new([7; 32]))
}

/// What a holder manages to present is accepted.
fn presented(open: &str, claim: &str, openings: &str) {
    let Ok(openings) = Openings::from_json(openings) else { return };
    let [opens, claims] =
        [open, claim].map(|text| text.lines().take(1).map(String::from).collect::<Vec<_>>());
    if let Ok(token) = present_with(&openings, &opens, &claims) {
        assert!(judge(&token).is_some());
    }
}

fn files(bytes: &[u8]) {
    let Ok(text) = read_text(bytes) else { return };
    if let Ok(keys) = Jwks::from_json(&text).inspect_err(assert_printable) {
        drop(verify(ATTESTATION, &keys, &Checks::at(NOW)).inspect_err(assert_printable));
    }
    if let Ok(key) = SigningKey::from_json(&text) {
        assert_eq!(SigningKey::from_json(&key.to_json()).unwrap().kid(), key.kid());
    }
    if let Ok(saved) = Openings::from_json(&text).map(|openings| openings.to_json()) {
        assert_eq!(Openings::from_json(&saved).unwrap().to_json(), saved);
    }
}
