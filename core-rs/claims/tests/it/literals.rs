use jurat_claims::Notation;

use crate::harness::{Judge, html};

const OTHERS: [&str; 7] = ["0", "-1", r#""true""#, r#""null""#, r#""""#, "[]", "{}"];

#[test]
fn a_boolean_claim_holds_only_of_a_boolean() {
    for (claim, of_true) in
        [("== true", true), ("!= false", true), ("== false", false), ("!= true", false)]
    {
        let judge = Judge::new(claim, &Notation::Json);
        assert_eq!((judge.verdict("true"), judge.verdict("false")), (Ok(of_true), Ok(!of_true)));
        for other in OTHERS.into_iter().chain(["null", "truer", "falsey", " true"]) {
            assert_eq!(judge.verdict(other).unwrap_err().code(), "wrong_value_type");
        }
    }
}

#[test]
fn every_other_json_value_differs_from_null() {
    let [is, is_not] = ["== null", "!= null"].map(|claim| Judge::new(claim, &Notation::Json));
    assert_eq!((is.verdict("null"), is_not.verdict("null")), (Ok(true), Ok(false)));
    for other in OTHERS.into_iter().chain(["true", "false"]) {
        assert_eq!((is.verdict(other), is_not.verdict(other)), (Ok(false), Ok(true)));
    }
    for broken in [" null", "nulls", "ull", ""] {
        assert!(is.verdict(broken).is_err() && is_not.verdict(broken).is_err());
    }
}

#[test]
fn text_is_no_literal() {
    for (claim, source) in [("== true", "true"), ("== null", "null"), ("!= null", "5")] {
        let judge = Judge::new(claim, &html());
        assert_eq!(judge.verdict(source).unwrap_err().code(), "wrong_value_type");
        assert!(!judge.passes(format!("{source} ")));
    }
}
