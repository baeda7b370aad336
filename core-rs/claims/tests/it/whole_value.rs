//! Rule S9, on messages as a lying prover would offer them.

use jurat_claims::{Charset, Notation};

use crate::harness::{Judge, html, text};

#[test]
fn s9_a_claim_does_not_hold_of_a_prefix() {
    let small = Judge::new("< 100", &Notation::Json);
    assert!(small.passes("99}"));
    for message in ["995}", "99e1,", "99.5e+1]", "99x,", "99\","] {
        assert!(!small.passes(message), "{message}");
    }
    let small = Judge::new("< 100 as 1,234.56", &html());
    assert!(small.passes("99\0"));
    for message in ["99,000\0", "99 million\0", "99<i>0\0"] {
        assert!(!small.passes(message), "{message}");
    }
}

#[test]
fn s9_a_claim_does_not_hold_of_a_suffix() {
    let positive = Judge::new("> 100 as $1,234.56", &html());
    assert!(positive.passes("$500\0"));
    for message in ["-$500\0", "$-500\0", "&#8722;$500\0", "$0.500\0", "owes $500\0"] {
        assert!(!positive.passes(message), "{message}");
    }
}

#[test]
fn s9_digits_in_a_string_or_a_later_value_do_not_count() {
    let rich = Judge::new(">= 10000", &Notation::Json);
    for message in [r#""10000","#, "5,10000,", " 10000,", "null,10000,", "5 e9,"] {
        assert!(!rich.passes(message), "{message}");
    }
    assert!(!Judge::new(">= 10000", &html()).passes("10000 \0"));
}

#[test]
fn s9_a_string_ends_at_its_first_unescaped_quote() {
    let judge = Judge::new(r#"endswith "@uni.example""#, &Notation::Json);
    assert!(judge.passes(r#""a\"b@uni.example","#));
    for message in [
        r#""a@uni.example.evil","#,
        r#""a@uni.example\"@evil","#,
        r#""a\\","b":"c@uni.example","#,
        r#"1,a@uni.example","#,
    ] {
        assert!(!judge.passes(message), "{message}");
    }
    assert!(!judge.passes(format!("\"{}@uni.example.evil\"", "a".repeat(244))));
}

#[test]
fn s9_text_ends_at_its_first_terminator() {
    let judge = Judge::new(r#"contains "gold""#, &text(Charset::Utf8, false));
    assert!(judge.passes("gold\0"));
    assert!(!judge.passes("lead\0gold\0"));

    let judge = Judge::new(r#"contains "gold""#, &Notation::Header);
    assert!(judge.passes("gold\r\n"));
    assert!(!judge.passes("lead\r\nTier: gold\r\n"));
    assert!(!judge.passes("lead\nTier: gold\r\n"));
}

#[test]
fn s9_blanks_left_in_a_value_do_not_make_it_differ() {
    let judge = Judge::new(r#"!= "closed""#, &html());
    assert!(judge.passes("open\0"));
    assert!(!judge.passes(" closed\0"));
    assert!(!judge.passes("closed\n\0"));
    assert!(judge.verdict("closed&#32;").is_err());
}

#[test]
fn s9_the_end_must_lie_inside_a_window_that_is_cut_short() {
    for (claim, notation, message) in
        [("< 100", Notation::Json, "99}"), (r#"== "ab""#, Notation::Json, "\"ab\"")]
    {
        assert!(Judge::with_window(claim, &notation, message.len()).passes(message));
        for len in 1..message.len() {
            assert!(!Judge::with_window(claim, &notation, len).passes(message));
        }
    }
}

#[test]
fn s9_a_value_in_another_charset_does_not_differ_from_its_own_text() {
    for notation in [Notation::Json, Notation::Header, html()] {
        let judge = Judge::new(r#"!= "Türkiye""#, &notation);
        let quote: &[u8] = if notation == Notation::Json { b"\"" } else { b"" };
        let verdict = |value: &[u8]| judge.verdict([quote, value, quote].concat());
        for value in ["Turkiye", "", "Österreich", "\u{800}\u{d7ff}\u{ffff}日本😀\u{10ffff}"] {
            assert_eq!(verdict(value.as_bytes()), Ok(true));
        }
        assert_eq!(verdict(&[b'a'; 256]), Ok(true));
        for value in [&b"T\xfcrkiye"[..], b"T\xc3", b"\xbc", b"\xc1\x94", b"\xed\xa0\x80"] {
            assert!(verdict(value).is_err());
        }
    }
}

#[test]
fn s9_a_longer_value_is_not_cut_to_the_length_of_the_operand() {
    let judge = Judge::new(r#"== "DE""#, &Notation::Json);
    assert!(judge.passes(r#""DE","#));
    assert!(!judge.passes(r#""DEU","#));
}

#[test]
fn s9_a_value_whose_end_is_not_found_is_not_empty() {
    let judge = Judge::new(r#"== """#, &html());
    assert!(judge.passes("\0"));
    assert!(!judge.passes("blocked\0"));
}
