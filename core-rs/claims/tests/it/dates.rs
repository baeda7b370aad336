use jurat_claims::{Date, Notation};

use crate::harness::{Judge, for_all, html};

#[test]
fn dates_compare_as_their_text_does() {
    let judge = Judge::new(r#"<= "2008-12-25""#, &html());
    for_all(1500, "(2008|[12][09][0-9]{2})-(12|[01][0-9])-(25|[0-3][0-9])", |text| {
        let expected = text.parse::<Date>().map(|_| text.as_str() <= "2008-12-25");
        assert_eq!(judge.verdict(&text), expected);
    });
}

#[test]
fn only_real_days_are_read() {
    let judge = Judge::new(r#"< "3000-01-01""#, &html());
    for real in ["2000-02-29", "2024-02-29", "1996-02-29", "1999-12-31", "0001-01-01"] {
        assert_eq!(judge.verdict(real), Ok(true));
    }
    for unreal in "1900-02-29 2023-02-29 2024-02-30 2024-04-31 0000-00-00 2024-13-01 2024-1-01 \
        +024-01-01 20240101 02024-01-01"
        .split_whitespace()
    {
        assert_eq!(judge.verdict(unreal).unwrap_err().code(), "wrong_value_type");
    }
}

#[test]
fn a_time_is_ignored_and_nothing_else_may_follow() {
    let judge = Judge::new(r#"== "2008-12-25""#, &Notation::Json);
    for time in ["", " 00:00", "T23:59:59Z", "T23:59:59.123456789-11:00"] {
        assert_eq!(judge.verdict(format!("\"2008-12-25{time}\"")), Ok(true));
    }
    for tail in ["1", "T", " BC", "/2030-01-01", " 00:00 to 2030", "é"] {
        assert!(judge.verdict(format!("\"2008-12-25{tail}\"")).is_err());
    }
}
