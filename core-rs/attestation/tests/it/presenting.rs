use jurat_attestation::*;
use jurat_primitives::Prg;

use crate::sample::*;

fn strings(items: &[&str]) -> Vec<String> {
    items.iter().map(|item| item.to_string()).collect()
}

fn show(opens: &[&str], claims: &[&str]) -> Result<String, Error> {
    present(
        ATTESTATION,
        &openings(),
        &strings(opens),
        &strings(claims),
        "https://shop.example",
        "n-2",
        NOW,
        &mut rng(),
    )
}

#[test]
fn committed_values_of_each_type_open() {
    let token = show(&["$.savings", "$['debt']", "$.debt", "$.born", "$.address"], &[]).unwrap();
    let checked = check(&token).unwrap();
    let fields = &checked.payload().exchanges[0].fields[2..];
    let values: Vec<_> = fields.iter().map(|field| field.value.as_str()).collect();
    assert_eq!(values, ["12345.6", "-250.75", "1994-05-17", "Große Lindenstraße 12, 10115 Berlin"]);
    assert_eq!(checked.payload().aud.as_deref(), Some("https://shop.example"));
    assert_eq!(
        serde_json::from_value::<Payload>(checked.json().clone()).unwrap(),
        *checked.payload()
    );
}

#[test]
fn claims_are_exact_at_their_boundaries() {
    let subjects = [
        ("$.savings", ["12345.5999999", "12345.60", "12345.6000001"]),
        ("$.debt", ["-250.7501", "-250.75", "-250.74999"]),
        ("$.born", ["\"1994-05-16\"", "\"1994-05-17\"", "\"1994-05-18\""]),
    ];
    let truths = [
        ("==", [false, true, false]),
        ("<", [false, false, true]),
        ("<=", [false, true, true]),
        (">", [true, false, false]),
        (">=", [true, true, false]),
    ];
    for (selector, bounds) in subjects {
        for (op, truths) in truths {
            for (bound, is_true) in bounds.iter().zip(truths) {
                let claim = format!("{selector} {op} {bound}");
                let proven = show(&[], &[&claim]).map(|token| check(&token).unwrap());
                assert_eq!(proven.is_ok(), is_true, "{claim}");
            }
        }
    }
}

#[test]
fn bounds_beyond_64_bits_do_not_wrap() {
    check(&show(&[], &["$.savings < 1e40", "$.debt > -1e40"]).unwrap()).unwrap();
    assert!(show(&[], &["$.savings > 1e40"]).is_err());
    assert!(show(&[], &["$.debt < -1e40"]).is_err());
}

#[test]
fn a_claim_carries_neither_the_value_nor_its_blinding() {
    use base64::Engine;
    let token = show(&[], &["$.savings >= 5000"]).unwrap();
    let content =
        base64::engine::general_purpose::URL_SAFE_NO_PAD.decode(token.split('.').nth(1).unwrap());
    let content = String::from_utf8(content.unwrap()).unwrap();
    let stored: serde_json::Value = serde_json::from_str(OPENINGS).unwrap();
    let opening = &stored["commitments"][0];
    for secret in [&opening["limbs"][0], &opening["blindings"][0], &stored["key"]["d"]] {
        assert!(!content.contains(secret.as_str().unwrap()));
    }
    assert!(!content.contains("12345"));
}

#[test]
fn what_cannot_be_presented_is_refused_with_its_cause() {
    let refusals = [
        ("$.savings >= 20000", "false_claim"),
        ("$.savings != 5", "unsupported_claim"),
        ("$.savings > 5 as 1.234,56", "unsupported_claim"),
        ("$.address contains \"Berlin\"", "unsupported_claim"),
        ("$.balance >= 1", "not_committed"),
    ];
    for (claim, code) in refusals {
        assert_eq!(show(&[], &[claim]).unwrap_err().code(), code, "{claim}");
    }
    assert!(show(&[], &["$.born >= 1"]).is_err());
    assert!(show(&["$.nope"], &[]).unwrap_err().to_string().contains("$.savings"));

    let mut unheld = payload();
    unheld.cnf = None;
    let unheld = key().sign(&unheld);
    let open = |token, openings: &Openings, audience| {
        present(token, openings, &strings(&["$.born"]), &[], audience, "n", NOW, &mut rng())
            .unwrap_err()
            .code()
    };
    assert_eq!(open(ATTESTATION, &Openings::new(&mut Prg::new([9; 32])), "n"), "wrong_openings");
    assert_eq!(open(ATTESTATION, &openings(), ""), "binding_required");
    assert_eq!(open(PRESENTATION, &openings(), "n"), "wrong_type");
    assert_eq!(open(&unheld, &openings(), "n"), "no_holder_key");
}

#[test]
fn a_presentation_without_a_nonce_answers_no_challenge() {
    let opens = strings(&["$.born"]);
    let token = present(ATTESTATION, &openings(), &opens, &[], "a", "", NOW, &mut rng()).unwrap();
    let checked = check(&token).unwrap();
    assert!(checked.json().get("nonce").is_none());
    assert!(checked.notices().iter().any(|notice| notice.code == "no_nonce"));
    // The attestation inside has a nonce, which must not stand in.
    for nonce in ["", &payload().nonce.unwrap()] {
        let mut checks = Checks::at(NOW);
        checks.nonce = Some(nonce);
        let refusal = verify(&token, &Jwks::from_json(JWKS).unwrap(), &checks).unwrap_err();
        assert_eq!(refusal.code(), "nonce_mismatch");
    }
}

#[test]
fn the_generators_are_those_of_the_commitments() {
    let (g, h) = pedersen::generators();
    let scalar = |value: u8| std::array::from_fn(|at| if at == 0 { value } else { 0 });
    assert_eq!(pedersen::commit(&scalar(2), &scalar(1)), Some(g + g + h));
    assert_eq!(pedersen::commit(&[0xff; 32], &scalar(1)), None);
}

#[test]
fn a_committed_instant_opens_and_compares_with_days_and_instants() {
    let mut limb = [0; 32];
    limb[..8].copy_from_slice(&(1_772_615_700_000_000_000u64 + (1 << 63)).to_le_bytes());
    let (mut payload, mut openings, blinding) = (payload(), openings(), [1; 32]);
    let mut commitment =
        Commitment::new("$.t".into(), "instant".into(), None, Some("epoch".into()));
    commitment.points.push(pedersen::encode_point(&pedersen::commit(&limb, &blinding).unwrap()));
    payload.exchanges[0].commitments.push(commitment);
    openings.add(0, "$.t", &[limb], &[blinding]);
    let token = key().sign(&payload);
    let show = |claims: &[&str]| {
        let (opens, claims) = (strings(&["$.t"]), strings(claims));
        present(&token, &openings, &opens, &claims, "a", "n", NOW, &mut rng())
    };

    let shown = show(&[r#"$.t == "2026-03-04""#, r#"$.t < "2026-03-04T10:16+01:00""#]).unwrap();
    let exchange = check(&shown).unwrap().payload().exchanges[0].clone();
    assert_eq!(exchange.fields.last().unwrap().value, "2026-03-04T09:15:00Z");
    let claims = exchange.claims.iter().filter(|claim| claim.format.as_deref() == Some("epoch"));
    assert_eq!(claims.map(|claim| &claim.kind).collect::<Vec<_>>(), ["date", "instant"]);
    for twin in [r#"$.t > "2026-03-04""#, r#"$.t < "2026-03-04T09:15:00Z""#] {
        assert_eq!(show(&[twin]).unwrap_err().code(), "false_claim");
    }
}
