//! What a prover is told that a text can mean.

use jurat_claims::{Notation, Predicate, Value, readings};

#[test]
fn a_text_has_one_reading_for_each_meaning_and_a_claim_reads_it_so() {
    for (text, expected) in [
        ("$7,345.12", &["7345.12"][..]),
        ("− 420,10 €", &["-420.1"]),
        ("1.234", &["1.234", "1234"]),
        ("5.00 DR", &["-5", "5"]),
        ("12 Followers", &["12"]),
        ("Dec 3, 2026", &["2026-12-03"]),
        ("04/03/2026", &["2026-03-04", "2026-04-03"]),
        ("14/03/2026", &["2026-03-14"]),
        ("09:15, 3 December 2026", &["2026-12-03"]),
        ("2026-12-03T23:30:00-05:00", &["2026-12-03", "2026-12-04T04:30:00Z"]),
        ("Thu, 3 Dec 2026 10:00:00 GMT", &["2026-12-03T10:00:00Z"]),
        ("5k", &[]),
        ("12 Linden Street", &[]),
        ("Feb 30, 2026", &[]),
    ] {
        let found = readings(text);
        let values: Vec<_> = found.iter().map(|it| it.value.to_string()).collect();
        assert_eq!(values, expected, "{text}");
        for reading in found {
            let quote = if matches!(reading.value, Value::Number(_)) { "" } else { "\"" };
            let format = reading.format.map(|it| format!(" as {it}")).unwrap_or_default();
            let claim: Predicate =
                format!("== {quote}{}{quote}{format}", reading.value).parse().unwrap();
            let source = serde_json::to_vec(text).unwrap();
            assert_eq!(claim.holds(&Notation::Json, &source), Ok(true), "{text} {claim}");
        }
    }
}
