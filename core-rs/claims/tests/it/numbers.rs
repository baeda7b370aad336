use bigdecimal::BigDecimal;
use jurat_claims::{Decimal, Error, Notation, Op, Predicate};

use crate::harness::{Judge, for_all, html, western};

const OPS: [Op; 6] = [Op::Eq, Op::Ne, Op::Lt, Op::Le, Op::Gt, Op::Ge];
pub const JSON_NUMBER: &str =
    r"-?(0|[1-9][0-9]{0,20}|10{0,6})(\.[0-9]{1,8}|\.0{0,5}[015])?([eE][+-]?0?[0-9]{1,2})?";

fn big(text: &str) -> BigDecimal {
    text.parse().unwrap()
}

fn settle(claim: &str, source: &str) -> Result<String, Error> {
    let settled = claim.parse::<Predicate>()?.settle(&html(), source.as_bytes())?;
    Ok(settled.format().unwrap().to_string())
}

#[test]
fn json_numbers_compare_exactly() {
    let values = "9999.99 10000 10000.01 -20000 1e5 1e4 1E+4 0.001e7 100000e-1 9007199254740993 \
        9007199254740992 -0 0 0.0 -0e9 -0.5 -0.05 1e999 -1e999 1e-999";
    for bound in ["10000", "9007199254740992", "0", "-20000", "-0.5"] {
        for op in OPS {
            let judge = Judge::new(&format!("{op} {bound}"), &Notation::Json);
            for value in values.split_whitespace() {
                assert_eq!(judge.verdict(value), Ok(op.accepts(big(value).cmp(&big(bound)))));
            }
        }
    }
}

#[test]
fn comparisons_agree_with_bigdecimal() {
    let bound = r"-?(0|10{0,4}|[1-9][0-9]{0,18})(\.[0-9]{1,3})?";
    let cases = (bound, 0..6usize, proptest::collection::vec(JSON_NUMBER, 30));
    for_all(60, cases, |(bound, op, values)| {
        let judge = Judge::new(&format!("{} {bound}", OPS[op]), &Notation::Json);
        let near = ["0", "1e-9", "-1e-9"].map(|step| (big(&bound) + big(step)).to_plain_string());
        for value in values.iter().chain(&near) {
            assert_eq!(judge.verdict(value), Ok(OPS[op].accepts(big(value).cmp(&big(&bound)))));
        }
    });
}

#[test]
fn the_canonical_text_keeps_the_value() {
    for_all(2000, JSON_NUMBER, |text| {
        let canonical = text.parse::<Decimal>().unwrap().to_string();
        assert_eq!(canonical, big(&text).normalized().to_plain_string());
    });
}

#[test]
fn the_syntax_of_json_numbers_agrees_with_serde_json() {
    let judge = Judge::new("!= 77", &Notation::Json);
    for_all(3000, r"[-+.eE0012]{0,5}", |text| {
        let valid = serde_json::from_str::<serde_json::Number>(&text).is_ok();
        assert_eq!(judge.verdict(&text).is_ok(), valid);
    });
}

#[test]
fn overflow_fails() {
    let judge = Judge::new("> 0", &Notation::Json);
    assert_eq!(judge.verdict("9".repeat(48)), Ok(true));
    assert_eq!(judge.verdict("9".repeat(49)), Err(Error::TooLong(48)));
    assert_eq!(judge.verdict("1e1000").unwrap_err().code(), "unreadable_value");
    let judge = Judge::new("> 0 as 1,234.56", &html());
    assert_eq!(judge.verdict("9".repeat(32)), Ok(true));
    assert_eq!(judge.verdict("9".repeat(33)), Err(Error::TooLong(32)));
}

#[test]
fn an_unambiguous_format_is_inferred_and_proven() {
    for (source, format, value) in [
        ("10,000.00", "1,234.56", "10000"),
        ("$10,000.00", "$1,234.56", "10000"),
        ("$999.50", "$1,234.56", "999.5"),
        ("-$1,000.25", "$1,234.56", "-1000.25"),
        ("$-1,000.25", "$1,234.56", "-1000.25"),
        ("10.000,00 €", "1.234,56 €", "10000"),
        ("&minus;10.000,00&nbsp;&euro;", "1.234,56 €", "-10000"),
        ("\u{2212}1\u{202f}234\u{202f}567,8 kr", "1 234,56 kr", "-1234567.8"),
        ("CHF 1&#039;234.50", "CHF 1'234.56", "1234.5"),
        ("Rs.12,34,567.00", "Rs. 1,23,456.78", "1234567"),
        ("+1,000,000", "1,234.56", "1000000"),
        ("0.500", "1,234.56", "0.5"),
        ("12,5%", "1.234,56 %", "12.5"),
    ] {
        assert_eq!(settle(">= 0", source).as_deref(), Ok(format), "{source}");
        assert_eq!(
            Judge::new(&format!("== {value} as {format}"), &html()).verdict(source),
            Ok(true)
        );
    }
}

#[test]
fn an_ambiguous_number_needs_a_named_format() {
    for source in ["10.000", "10,000", "$10,000", "1.234 €"] {
        assert_eq!(settle(">= 0", source), Err(Error::AmbiguousNumber));
    }
    assert_eq!(settle(">= 0 as 1,234.56", "$10,000").as_deref(), Ok("$1,234.56"));
    assert_eq!(
        settle(">= 0 as €1,234.56", "$10,000").unwrap_err().code(),
        "number_format_mismatch"
    );
    assert_eq!(Judge::new("== 10000 as 1.234,56", &html()).verdict("10.000"), Ok(true));
    assert_eq!(Judge::new("== 10 as 1,234.56", &html()).verdict("10.000"), Ok(true));
}

#[test]
fn no_affix_hides_a_sign_or_a_size() {
    let judge = Judge::new("!= 7 as 1,234.56", &html());
    for source in [
        "10k",
        "5 M€",
        "5 MIO",
        "5 Millionen",
        "5 lakh",
        "5万円です",
        "5 overdrawn",
        "$5 owing",
        "500+",
        ".5",
        ">5",
    ] {
        assert_eq!(settle(">= 0", source), Err(Error::UnknownAffix), "{source}");
        assert!(judge.verdict(source).is_err());
    }
    for format in ["-1,234.56", "1,234.56 Mio", "1,234.56k", "11,234.56", "1,234.560"] {
        assert_eq!(format!("> 0 as {format}").parse::<Predicate>(), Err(Error::UnknownFormat));
    }
}

#[test]
fn a_wrong_format_fails_on_strict_grouping() {
    let judge = Judge::new("> 0 as 1.234,56", &html());
    for source in ["99.99", "0.500", "1000.000", "1.0000", "1,000.00", "1.00.000", "1.", "1..000"] {
        assert_eq!(judge.verdict(source).unwrap_err().code(), "number_format_mismatch");
    }
}

#[test]
fn formatted_numbers_agree_with_bigdecimal() {
    for (format, separator, point) in
        [("1,234.56", ",", "."), ("1.234,56", ".", ","), ("1 234,56", "\\u00A0", ",")]
    {
        let judge = Judge::new(&format!(">= 10000.5 as {format} €"), &Notation::Json);
        let parts = ("-?", "([1-9][0-9]{0,9}|10000|0)", "[0-9]{1,3}");
        for_all(300, parts, |(sign, whole, fraction)| {
            let groups =
                whole.as_bytes().rchunks(3).rev().map(|group| str::from_utf8(group).unwrap());
            let grouped = groups.collect::<Vec<_>>().join(separator);
            let expected = big(&format!("{sign}{whole}.{fraction}")) >= big("10000.5");
            let source = format!("\"{sign}{grouped}{point}{fraction} \\u20ac\"");
            assert_eq!(judge.verdict(source), Ok(expected));
        });
    }
}

#[test]
fn the_circuit_reads_exactly_the_formats_that_the_clear_reader_does() {
    let soup = "(-|\\+|−)?(\\$|Rs\\.)? ?-?[019]{0,3}([,.' ][019]{2,3}){0,3}(&nbsp;)?(kr\\.)?";
    for format in
        ["$1,234.56", "1.234,56 kr.", "1 234.56", "Rs. 1,23,456.78", "1'234.56", "1234,56"]
    {
        let judge = Judge::new(&format!("> -100 as {format}"), &html());
        let passed = std::cell::Cell::new(0);
        for_all(1500, soup, |text| {
            passed.set(passed.get() + u32::from(judge.verdict(text) == Ok(true)));
        });
        assert!(passed.get() > 0, "{format}");
    }
}

#[test]
fn numbers_in_a_single_byte_charset_and_in_a_header() {
    let judge = Judge::new("== 10000 as 1 234,56 €", &western());
    assert_eq!(judge.verdict(b"10\xa0000,00&nbsp;\x80"), Ok(true));
    assert!(judge.verdict(b"10\xa0000,00 \xa3").is_err());
    assert_eq!(Judge::new("< 60 as 1,234.56", &Notation::Header).verdict("59"), Ok(true));
}

#[test]
fn cents_compare_with_a_bound_in_whole_units() {
    for op in OPS {
        let judge = Judge::new(&format!("{op} 100.5 as cents"), &Notation::Json);
        for_all(150, &format!("100[45][019]|{JSON_NUMBER}")[..], |cents| {
            assert_eq!(judge.verdict(&cents), Ok(op.accepts(big(&cents).cmp(&big("10050")))));
        });
    }
    assert_eq!(settle(">= 0 as cents", "10050").as_deref(), Ok("1,234.56 in cents"));
    let judge = Judge::new(">= 100.5 as 1,234.56 in cents", &html());
    assert_eq!((judge.verdict("10,050"), judge.verdict("10049")), (Ok(true), Ok(false)));
}

#[test]
fn a_bound_is_given_in_units_of_the_value_as_written() {
    let units = |claim: &str, scale| claim.parse::<Predicate>().unwrap().bound_in_units(scale);
    assert_eq!(units(">= 1.255", 2), Some((125, 126)));
    assert_eq!(units(">= -1.255 as cents", 0), Some((-126, -125)));
    assert_eq!(units(">= 9000 as cents", 4), Some((9_000_000_000, 9_000_000_000)));
    assert_eq!(units(">= 1e36", 1), Some((10i128.pow(37), 10i128.pow(37))));
    assert!(units("< 1e99 as cents", 255).unwrap().0 >= 10i128.pow(37));
    assert_eq!((units(">= 1 as 1,234.56", 2), units("== true", 2)), (None, None));
}
