use jurat_claims::{ClaimSpec, Op, Operand, Predicate, ValueType};
use serde_json::json;

use crate::harness::for_all;

#[test]
fn claims_parse_to_one_spelling() {
    for (typed, canonical, value_type) in [
        ("$.balance>=1e4", "$.balance >= 10000", ValueType::Number),
        ("$.id == 9007199254740993", "$.id == 9007199254740993", ValueType::Number),
        ("css:tr > td < -0.50 as 1 234,56€", "css:tr > td < -0.5 as 1 234,56 €", ValueType::Number),
        ("$.a!=null", "$.a != null", ValueType::Null),
        ("$.a == false", "$.a == false", ValueType::Boolean),
        ("$.a > 1.50 as cents", "$.a > 1.5 as cents", ValueType::Number),
        (r#"$.a == "2008-12-25" as text"#, r#"$.a == "2008-12-25" as text"#, ValueType::String),
        (r#"$.a < "09:15:00""#, r#"$.a < "09:15""#, ValueType::Time),
        (
            r#"$.a < "2026-01-01T00:30+01:00""#,
            r#"$.a < "2025-12-31T23:30:00Z""#,
            ValueType::Instant,
        ),
        ("$.a < 0 as ($1,234.56)", "$.a < 0 as $1,234.56", ValueType::Number),
        (r#"$.born <= "2008-12-25""#, r#"$.born <= "2008-12-25""#, ValueType::Date),
        (r#"$.a startswith "2008-12-25""#, r#"$.a startswith "2008-12-25""#, ValueType::String),
        (r#"$.land in [ "DE", "FR" ]"#, r#"$.land in ["DE","FR"]"#, ValueType::String),
        (r#"text:Hi {}! == "a as b""#, r#"text:Hi {}! == "a as b""#, ValueType::String),
    ] {
        let spec: ClaimSpec = typed.parse().unwrap();
        assert_eq!(
            (spec.to_string().as_str(), spec.predicate.value_type()),
            (canonical, value_type)
        );
        assert_eq!(canonical.parse(), Ok(spec));
    }
}

#[test]
fn mistakes_are_named() {
    for (typed, cause) in [
        ("$.a", "SELECTOR OP VALUE"),
        ("$.a >= 10,000", "as JSON does"),
        ("$.a >= \"10000\"", "without quotes"),
        ("$.a <= 2008-12-25", "needs double quotes"),
        ("$.a <= \"2008-02-30\"", "or a date"),
        ("$.a == DE", "in double quotes"),
        ("$.a >= true", "with == or !="),
        ("$.a in \"DE\"", "takes a list"),
        ("$.a in []", "from 1 to 512"),
        ("$.a contains 5", "numbers and dates compare"),
        ("$.a contains \"\"", "empty string"),
        ("$.a == \"x\" as 1,234.56", "only a number, a date or a time has a format"),
        ("$.a > 5 as german", "unknown number format"),
        ("$.a > \"04.03.2026\" as DD.MM.YYYY", "in ISO form"),
        ("$.a > \"2026-03-04\" as DD.MM.YY", "unknown date format"),
        ("$.a > \"2026-03-04\" as DD.MM.YYYY Z", "unknown date format"),
        ("$.a > \"2026-03-04\" as HH:mm", "only to a time of day"),
        ("$.a > \"2026-03-04T09:15:00Z\" as DD.MM.YYYY HH:mm", "without a zone"),
        ("$.a > \"2026-03-04T09:15:00\"", "with a zone"),
        ("$.a > 09:15", "needs double quotes"),
        ("$.a > 5 as 1,234.56 CR", "CR negative"),
        ("$.a > 5 EUR", "may follow"),
    ] {
        let message = typed.parse::<ClaimSpec>().unwrap_err().to_string();
        assert!(message.contains(cause), "{typed}: {message}");
    }
}

#[test]
fn a_predicate_is_sent_as_its_text() {
    let amount: Predicate = ">= 10 as $1,234.56".parse().unwrap();
    let wire = b"\x12>= 10 as $1,234.56";
    assert_eq!(postcard::to_allocvec(&amount).unwrap(), wire);
    assert_eq!(postcard::from_bytes::<Predicate>(wire).unwrap(), amount);
}

#[test]
fn a_predicate_from_a_peer_is_bounded() {
    for text in [
        "> 1e999".into(),
        format!("> {}", "1".repeat(49)),
        "in 1".into(),
        "> 1 as -1,234.56".into(),
        format!("== {}", json!("a".repeat(257))),
        format!("startswith {}", json!("a\0")),
        format!("!= {}", json!(["a", "b"])),
        format!("in {}", json!(vec!["a"; 513])),
        format!("in {}", json!(vec!["a".repeat(200); 50])),
        format!("> 1{}", " ".repeat(64 << 10)),
    ] {
        assert!(serde_json::from_value::<Predicate>(json!(text)).is_err(), "{text}");
    }
    assert!(
        Predicate::new(ValueType::Date, Op::Contains, Operand::One("2008-12-25".into()), None)
            .is_err()
    );
}

#[test]
fn whatever_parses_prints_to_the_same_claim() {
    let soup = r#"\$\.a ?(==|>=|in|contains) ?(-?[0-9]{1,2}|"[a é\\]{0,3}"|\PC{0,3})( as (1,234\.56)?\PC{0,2})?"#;
    for_all(2000, soup, |text| {
        if let Ok(spec) = text.parse::<ClaimSpec>() {
            assert_eq!(spec.to_string().parse(), Ok(spec));
        }
    });
}
