use jurat_claims::{Charset, Error, Notation};

use crate::harness::{Judge, for_all, html, text, western};

#[test]
fn operators_agree_with_serde_json_and_the_standard_library() {
    type Oracle = fn(&str) -> bool;
    let claims: [(&str, Oracle); 7] = [
        (r#"== "a@""#, |text| text == "a@"),
        (r#"== """#, str::is_empty),
        (r#"!= "a""#, |text| text != "a"),
        (r#"in ["a","é/","\\\""]"#, |text| ["a", "é/", "\\\""].contains(&text)),
        (r#"startswith "aé""#, |text| text.starts_with("aé")),
        (r#"endswith "@a""#, |text| text.ends_with("@a")),
        (r#"contains "a😀""#, |text| text.contains("a😀")),
    ];
    let json = r#""(a|a|\\u0061|@|\\u0040|é|\\u00E9|\\/|\\\\|\\"|\\n|😀|\\ud83d\\ude00){0,4}""#;
    for (claim, oracle) in claims {
        let judge = Judge::new(claim, &Notation::Json);
        for_all(400, json, |source| {
            let text: String = serde_json::from_str(&source).unwrap();
            assert_eq!(judge.verdict(&source), Ok(oracle(&text)));
        });
    }
}

#[test]
fn s9_escapes_never_make_a_false_claim_pass() {
    let not_admin = Judge::new(r#"!= "a@b""#, &Notation::Json);
    assert_eq!(not_admin.verdict(r#""a\u0040b""#), Ok(false));
    assert_eq!(
        Judge::new(r#"endswith "0040b""#, &Notation::Json).verdict(r#""a\u0040b""#),
        Ok(false)
    );
    let ends = Judge::new(r#"endswith "@b""#, &Notation::Json);
    assert_eq!(ends.verdict(r#""a\\u0040b""#), Ok(false));
    assert_eq!(Judge::new(r#"contains "net""#, &Notation::Json).verdict(r#""\net""#), Ok(false));
    for broken in [r#""\x""#, r#""\u00""#, r#""\u0000""#, r#""\ud83d""#, r#""\ude00""#, "\"\n\""] {
        assert_eq!(not_admin.verdict(broken).unwrap_err().code(), "unreadable_value");
    }

    let not_admin = Judge::new(r#"!= "a@b""#, &html());
    for same in ["a&#64;b", "a&#x40;b", "a&commat;b", "a&#00064;b"] {
        assert_eq!(not_admin.verdict(same), Ok(false));
    }
    for unread in ["a&#64b", "a&#000064;b", "&hearts;", "&amp", "&#128;", "&#0;", "&#65600;"] {
        assert_eq!(not_admin.verdict(unread).unwrap_err().code(), "unreadable_value");
    }
    assert_eq!(Judge::new(r#"!= "a\nb""#, &html()).verdict("a\r\nb"), Ok(false));
    assert_eq!(Judge::new(r#"contains "amp""#, &html()).verdict("a&amp;b"), Ok(false));
}

#[test]
fn entities_and_charsets_are_decoded() {
    let claim = r#"== "Zoë & AT&T €""#;
    assert_eq!(Judge::new(claim, &html()).verdict("Zo&euml; &amp; AT&T &#8364;"), Ok(true));
    let latin = Judge::new(claim, &western());
    assert_eq!(latin.verdict(b"Zo\xeb & AT&#x26;T \x80"), Ok(true));
    assert_eq!(latin.verdict("Zoë & AT&T &euro;"), Ok(false));

    let plain = Judge::new(r#"!= "x""#, &text(Charset::Ascii, false));
    assert_eq!(plain.verdict("&hearts"), Ok(true));
    assert_eq!(plain.verdict("\x1b$B0!").unwrap_err().code(), "unreadable_value");
    assert_eq!(plain.verdict("é").unwrap_err().code(), "unreadable_value");
}

#[test]
fn the_longest_string_is_read_and_a_longer_one_is_not() {
    let judge = Judge::new(r#"endswith "a""#, &Notation::Header);
    assert_eq!(judge.verdict("a".repeat(256)), Ok(true));
    assert_eq!(judge.verdict("a".repeat(257)), Err(Error::TooLong(256)));
}

#[test]
fn the_limit_counts_decoded_bytes() {
    let json = |count| format!("\"{}\"", "\\u0061".repeat(count));
    let judge = Judge::new(r#"endswith "a" as long text"#, &Notation::Json);
    assert_eq!(judge.verdict(json(256)), Ok(true));
    assert_eq!(judge.verdict(json(255).replace("1\"", "2\"")), Ok(false));
    assert_eq!(judge.verdict(format!("\"{}\"", "a".repeat(257))), Err(Error::TooLong(256)));
    let judge = Judge::new(r#"endswith "é" as long text"#, &html());
    assert_eq!(judge.verdict("&#233;".repeat(128)), Ok(true));
}
