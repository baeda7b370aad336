use jurat_claims::{Encoding, Notation};

use crate::{
    commitments::Committer,
    harness::{Judge, html, western},
};

#[test]
fn the_and_counts_of_claims_are_pinned() {
    let pinned = [
        (">= 10000", Notation::Json, 5_602),
        (">= 10000 as $1,234.56", Notation::Json, 12_865),
        (">= 10000 as 1.234,56 €", html(), 19_391),
        (">= 10000 as 1.234,56 €", western(), 35_283),
        (r#"<= "2008-12-25""#, Notation::Json, 9_635),
        (r#"<= "2008-12-25" as MMM D, YYYY"#, Notation::Json, 15_787),
        (r#"<= "2008-12-25T12:00:00Z""#, Notation::Json, 19_785),
        (r#"<= "2008-12-25" as epoch"#, Notation::Json, 24_573),
        ("== true", Notation::Json, 60),
        (r#"endswith "@uni.example" as long text"#, Notation::Json, 417_416),
        (r#"endswith "@uni.example" as long text"#, html(), 685_269),
        (r#"in ["DE","FR"]"#, Notation::Json, 2_220),
        (r#"endswith "@uni.example""#, Notation::Json, 67_811),
        (r#"endswith "@uni.example""#, html(), 226_142),
    ];
    let counts =
        pinned.iter().map(|(claim, notation, _)| Judge::new(claim, notation).circuit.and_count());
    assert_eq!(counts.collect::<Vec<_>>(), pinned.map(|entry| entry.2));
}

#[test]
fn the_and_counts_of_commitments_are_pinned() {
    let encodings = [
        Encoding::Number { format: None, scale: 4 },
        Encoding::Date,
        Encoding::Text { width: 124 },
    ];
    let counts =
        encodings.map(|encoding| Committer::new(encoding, Notation::Json).circuit.and_count());
    assert_eq!(counts, [9_137, 9_813, 56_323]);
}

#[test]
fn the_largest_claim_that_a_peer_can_ask_for_is_bounded() {
    let varied = |len: usize| (0..len).map(|at| b'a' + (at * at % 23) as u8).collect::<Vec<u8>>();
    let claim = format!("contains \"{}\"", String::from_utf8(varied(256)).unwrap());
    let count = Judge::new(&claim, &western()).circuit.and_count();
    assert!(count < 1_000_000, "{count}");
    let count = Judge::new(&format!("{claim} as long text"), &western()).circuit.and_count();
    assert!(count <= 1 << 20, "{count}");
}
