//! Stored formats, and files as people save them.

use jurat_attestation::*;

use crate::sample::*;

fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("{}\r\n\r\n  \r\n", text.replace('\n', "\r\n"));
    let marked = format!("\u{feff}{windows}");
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
    vec![
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(&windows, u16::to_le_bytes),
        marked.into(),
        windows.into(),
    ]
}

#[test]
fn files_read_the_same_however_they_were_saved() {
    let read = |text| as_saved(text).into_iter().map(|bytes| read_text(&bytes).unwrap());
    let lines: Vec<_> = ATTESTATION.as_bytes().chunks(76).map(String::from_utf8_lossy).collect();
    let (wrapped, in_quotes) = (lines.join("\n  "), format!("\"{}\"", ATTESTATION.trim()));
    for text in [ATTESTATION, &wrapped, &in_quotes].into_iter().flat_map(read) {
        assert_eq!(*check(&text).unwrap().payload(), payload());
    }
    read(TEMPLATE)
        .for_each(|text| assert_eq!(Template::from_json(&text), Template::from_json(TEMPLATE)));
    read(JWKS).for_each(|text| assert_eq!(Jwks::from_json(&text), Jwks::from_json(JWKS)));
    read(OPENINGS).for_each(|text| {
        assert_eq!(Openings::from_json(&text).unwrap().to_json(), openings().to_json())
    });
}

#[test]
fn the_frozen_files_are_written_again_as_they_are() {
    let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    assert_eq!(key().sign(&payload()), ATTESTATION.trim());
    assert_eq!(json(&key().to_json()), json(KEY));
    assert_eq!(json(&openings().to_json()), json(OPENINGS));
    assert_eq!(json(&serde_json::to_string(&Jwks::from_json(JWKS).unwrap()).unwrap()), json(JWKS));
    assert_eq!(json(&Template::from_json(TEMPLATE).unwrap().to_json()), json(TEMPLATE));
    assert!(check(PRESENTATION).unwrap().presented_at().is_some());
    let second = check(ATTESTATION_2).unwrap();
    assert_eq!(serde_json::json!(second.payload()), *second.json());
    for stored in [TEMPLATE_2, include_str!("../fixtures/pages-template.json")] {
        assert_eq!(json(&Template::from_json(stored).unwrap().to_json()), json(stored));
    }
}

#[test]
fn version_1_opens_with_any_css_that_it_took() {
    for css in ["css:a@", "css:a\\\\", "css:a after:b", "css:a text:{}", "css:a@b c $.d"] {
        let stored = TEMPLATE.replace("$.owner.name", css);
        let template = Template::from_json(&stored).expect(css);
        assert!(template.to_json().contains(css));
        assert_eq!(template.check(&payload()).unwrap_err().code(), "template_mismatch");
        let error = Template::from_json(&stored.replace(r#""v": 1"#, r#""v": 2"#)).unwrap_err();
        assert!(error.to_string().contains("is not a valid selector"), "{error}");
    }
}

#[test]
fn a_token_with_too_many_values_is_refused_before_they_are_parsed() {
    use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD as BASE64};
    // The list is never closed, so a parser that read on would call it malformed.
    let padded = |token: &str, count| {
        let body = BASE64.encode(format!(r#"{{"v":1,"more":[{}"#, "{},".repeat(count)));
        format!("{}.{body}.", token.split('.').next().unwrap())
    };
    assert_eq!(check(&padded(PRESENTATION, 20_000)).unwrap_err().code(), "too_large");
    assert_eq!(check(&padded(PRESENTATION, 10_000)).unwrap_err().code(), "malformed");
    assert_eq!(unverified_payload(&padded(ATTESTATION, 600_000)).unwrap_err().code(), "too_large");

    let mut largest = payload();
    largest.exchanges[0].request.query = vec![(String::new(), None); 64 << 10];
    largest.exchanges[0].response.headers = vec![("a".into(), None); 16_384];
    largest.exchanges[0].claims[0].value = vec!["a"; 64 * 512].into();
    assert_eq!(*check(&key().sign(&largest)).unwrap().payload(), largest);
}

#[test]
fn no_change_to_a_token_passes_or_panics() {
    let mut rng = rng();
    for (token, tries) in [(ATTESTATION.trim(), 300), (PRESENTATION.trim(), 100)] {
        for _ in 0..tries {
            let at = usize::from(u16::from_le_bytes(rng.bytes())) % token.len();
            let other = ["A", "z", ".", "é", "=", ""][usize::from(rng.bytes::<1>()[0]) % 6];
            let changed = format!("{}{other}{}", &token[..at], &token[at + 1..]);
            assert!(changed == token || check(&changed).is_err(), "{at} {other}");
            assert!(check(&token[..at]).is_err());
        }
    }
}

#[test]
fn damaged_secrets_are_refused_without_being_quoted() {
    let mut stored: serde_json::Value = serde_json::from_str(KEY).unwrap();
    let secret = stored["d"].as_str().unwrap().to_owned();
    assert!(!format!("{:?} {:?}", key(), openings()).contains(&secret));

    stored["d"] = format!("AAAA{}", &secret[4..]).into();
    assert_eq!(SigningKey::from_json(&stored.to_string()).unwrap_err().code(), "invalid_key");
    stored["v"] = 2.into();
    assert_eq!(
        SigningKey::from_json(&stored.to_string()).unwrap_err().code(),
        "unsupported_version"
    );
    stored["v"] = secret.clone().into();
    assert!(!SigningKey::from_json(&stored.to_string()).unwrap_err().to_string().contains(&secret));
    assert_eq!(Openings::from_json(KEY).unwrap_err().code(), "invalid_openings");
}

#[test]
fn a_holders_key_is_validated() {
    let holder = Openings::new(&mut rng());
    assert_eq!(Confirmation::from_sec1(&holder.holder_key()).unwrap(), holder.confirmation());
    for bytes in [&[][..], &[0], &[4; 65]] {
        assert_eq!(Confirmation::from_sec1(bytes).unwrap_err().code(), "invalid_key");
    }
}

#[test]
fn serde_cannot_make_an_invalid_template() {
    assert!(serde_json::from_str::<Template>(TEMPLATE).is_ok());
    assert!(serde_json::from_str::<Template>(r#"{"v":1,"requests":[]}"#).is_err());
    let repeated = TEMPLATE.replace(r#""scale": 2"#, r#""scale": 2, "scale": 4"#);
    assert!(serde_json::from_str::<Template>(&repeated).is_err());
}

#[test]
fn a_typo_in_a_template_is_named_with_its_line() {
    let error = Template::from_json("{\n\"v\": 1,\n\"max_aeg\": 5 }").unwrap_err().to_string();
    assert!(error.contains("max_aeg") && error.contains("line 3"), "{error}");
}

#[test]
fn a_fault_deep_in_a_template_is_reported_with_its_line() {
    let text = include_str!("../fixtures/template-bundle.json");
    for (from, to, saying) in [
        ("\"type\"", "\"kind\"", "at line 18 "),
        ("[\"accounts\", null]", "[\"accounts\", 7]", "at line 16 "),
        ("\"site\": \"api.bank.example\",", "", "`site` at line 13 "),
    ] {
        let error = Template::from_json(&text.replace(from, to)).unwrap_err().to_string();
        assert!(error.contains(saying), "{error}");
    }
}
