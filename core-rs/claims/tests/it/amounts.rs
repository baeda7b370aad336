//! Signs, units and raised cents.

use bigdecimal::BigDecimal;
use jurat_claims::{Error, Notation, Predicate};
use proptest::sample::select;

use crate::harness::{Judge, for_all, html};

fn settle(claim: &str, source: &str) -> Result<String, Error> {
    let settled = claim.parse::<Predicate>()?.settle(&html(), source.as_bytes())?;
    Ok(settled.format().unwrap().to_string())
}

#[test]
fn every_way_to_write_a_sign_agrees_with_bigdecimal_and_has_one_format() {
    let dollars = ["$N", "+$N", "- $N", "−$N", "$ - N", "($N)", "$(N)", "( $N )", "$N-", "$N –"];
    let euros = ["N €", "+ N€", "-N €", "(N €)", "(N) €", "N- €", "N €-"];
    let bare = ["N", "- N", "(N)", "N-"];
    for (format, shapes) in
        [("$1,234.56", &dollars[..]), ("1,234.56 €", &euros), ("1,234.56", &bare)]
    {
        let judges =
            ["-45.5", "45.5"].map(|it| (it, Judge::new(&format!(">= {it} as {format}"), &html())));
        for_all(
            300,
            (select(shapes.to_vec()), r"(45|[1-9][0-9]?|0)\.(50|[0-9]{2})"),
            |(shape, size)| {
                let source = shape.replace('N', &size);
                let sign = if shape.contains(['-', '−', '–', '(']) { "-" } else { "" };
                let value: BigDecimal = format!("{sign}{size}").parse().unwrap();
                assert_eq!(settle("> 0", &source).as_deref(), Ok(format));
                for (bound, judge) in &judges {
                    assert_eq!(
                        judge.verdict(&source),
                        Ok(value >= bound.parse::<BigDecimal>().unwrap())
                    );
                }
            },
        );
    }
}

#[test]
fn signs_do_not_add_up_and_a_count_in_parentheses_has_none() {
    let judge = Judge::new("!= 7 as 1,234.56", &html());
    for source in
        ["-(4.5)", "(-4.5)", "-4.5-", "+4.5-", "(4.5", "4.5)", "-4.5)", "((4.5))", "(45)", "45.-"]
    {
        assert!(judge.verdict(source).is_err(), "{source}");
    }
    assert_eq!(Judge::new("== -45 as $1,234.56", &html()).verdict("($45)"), Ok(true));
}

#[test]
fn the_format_says_whether_dr_or_cr_is_negative() {
    for source in ["5 DR", "5 CR", "$5.00Dr", "5 € cr"] {
        assert_eq!(settle("< 0", source), Err(Error::AmbiguousSign));
        assert_eq!(settle("< 0 as 1,234.56", source), Err(Error::AmbiguousSign));
    }
    assert!(Judge::new("> 0 as 1,234.56", &html()).verdict("5 DR").is_err());
    for (format, negative, positive) in [("DR", "5 DR", "5 CR"), ("CR negative", "5Cr", "5 dr")] {
        let judge = Judge::new(&format!("< 0 as 1,234.56 {format}"), &html());
        assert_eq!(
            [negative, positive, "5"].map(|it| judge.verdict(it)),
            [Ok(true), Ok(false), Ok(false)]
        );
        assert!(judge.verdict(format!("-{negative}")).is_err());
    }
    assert_eq!(settle("< 0 as 1,234.56 DR", "5 IDR").as_deref(), Ok("1,234.56 IDR DR"));
    assert_eq!(Judge::new("> 0 as 1,234.56 IDR DR", &html()).verdict("5 IDR"), Ok(true));
}

#[test]
fn a_plain_word_is_an_attested_unit() {
    assert_eq!(settle(">= 10", "12 Followers").as_deref(), Ok("1,234.56 Followers"));
    assert_eq!(settle(">= 1 as 1.234,56", "1.200 Beiträge").as_deref(), Ok("1.234,56 Beiträge"));
    let judge = Judge::new(">= 10 as 1,234.56 Followers", &Notation::Header);
    assert_eq!(["12 Followers", "9 Followers"].map(|it| judge.verdict(it)), [Ok(true), Ok(false)]);
    for other in ["12 Following", "12k Followers", "12", "(12 Followers)"] {
        assert!(judge.verdict(other).is_err(), "{other}");
    }
    let message = settle("> 0 as 1,234.56", "1,2 Secrets").unwrap_err().to_string();
    assert!(!message.contains("Secrets"), "{message}");
}

#[test]
fn the_circuit_reads_exactly_the_signs_that_the_clear_reader_does() {
    let soup = r"[-+(]? ?(\$)?[-( ]?[19]{1,2}(\.[05]{1,3})?[-) ]?( ?IDR)?[-) ]?(DR|CR)?";
    for format in
        ["$1,234.56", "1,234.56 IDR DR", "$1,234.56 CR negative", "1,234.56 with raised cents"]
    {
        let judge = Judge::new(&format!("< 10 as {format}"), &Notation::Header);
        let passed = std::cell::Cell::new(0);
        for_all(4000, soup, |text| {
            passed.set(passed.get() + u32::from(judge.verdict(text) == Ok(true)))
        });
        assert!(passed.get() > 10, "{format}");
    }
}
