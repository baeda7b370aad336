use bigdecimal::{BigDecimal, ToPrimitive};
use jurat_circuits::{Builder, Circuit, bits};
use jurat_claims::{CommitSpec, Encoding, Error, Limb, Notation, Predicate, Value, circuits};

use crate::{
    harness::{for_all, html, in_message, run, western, window},
    numbers::JSON_NUMBER,
};

pub struct Committer {
    encoding: Encoding,
    notation: Notation,
    pub circuit: Circuit,
}

impl Committer {
    pub fn new(encoding: Encoding, notation: Notation) -> Self {
        let mut b = Builder::new();
        let window = window(&mut b, encoding.window(&notation));
        let (valid, limbs) = circuits::limbs(&mut b, &encoding, &notation, &window);
        assert_eq!(limbs.iter().map(Vec::len).collect::<Vec<_>>(), encoding.limb_bits());
        Self { encoding, notation, circuit: b.finish(&[vec![valid], limbs.concat()].concat()) }
    }

    /// The limbs in the clear, after checking them against the circuit's and decoding them again.
    fn limbs(&self, source: impl AsRef<[u8]>) -> Result<Vec<Limb>, Error> {
        let outputs = run(&self.circuit, &in_message(&self.notation, source.as_ref()));
        let value = self.encoding.read(&self.notation, source.as_ref());
        let limbs = value.clone().and_then(|value| self.encoding.encode(&value));
        assert_eq!(outputs[0], limbs.is_ok(), "{limbs:?}");
        if let Ok(limbs) = &limbs {
            for (limb, proven) in limbs.iter().zip(outputs[1..].chunks(248)) {
                let mut proven = bits::to_bytes(proven);
                proven.resize(32, 0);
                assert_eq!(proven, limb);
            }
            assert_eq!(self.encoding.decode(limbs), value);
        }
        limbs
    }

    pub fn integer(&self, source: &str) -> Result<u64, Error> {
        Ok(u64::from_le_bytes(*self.limbs(source)?[0].first_chunk().unwrap()))
    }
}

fn number(scale: u8) -> Encoding {
    Encoding::Number { format: None, scale }
}

#[test]
fn the_encodings_are_frozen() {
    let numbers = Committer::new(number(4), Notation::Json);
    assert_eq!(numbers.integer("10000.01"), Ok(0x8000_0000_05f5_e164));
    assert_eq!(numbers.integer("-0.0001"), Ok(0x7fff_ffff_ffff_ffff));
    assert_eq!(numbers.integer("-0e99"), Ok(1 << 63));
    assert_eq!(numbers.integer("922337203685477.5807"), Ok(u64::MAX));
    for unfit in ["922337203685477.5808", "-922337203685477.5808", "1844674407370955.1617", "1e-5"]
    {
        assert_eq!(numbers.integer(unfit), Err(Error::OutOfScale(4)));
    }
    let dates = Committer::new(Encoding::Date, html());
    assert_eq!(dates.integer("9999-12-31"), Ok((1 << 63) + 99_991_231));
    let text = Committer::new(Encoding::Text { width: 33 }, html()).limbs("a".repeat(31) + "é");
    let text = text.unwrap();
    assert_eq!((&text[0][30..], &text[1][..3]), (&b"a\0"[..], &b"\xc3\xa9\0"[..]));
}

#[test]
fn number_limbs_agree_with_bigdecimal() {
    for scale in [0, 4, 18] {
        let committer = Committer::new(number(scale), Notation::Json);
        for_all(700, JSON_NUMBER, |text| {
            let units =
                text.parse::<BigDecimal>().unwrap() * BigDecimal::from(10u64.pow(scale.into()));
            let expected = units.to_i64().filter(|_| units.is_integer());
            let signed = committer.integer(&text).ok().map(|limb| (limb ^ 1 << 63).cast_signed());
            assert_eq!(signed, expected);
        });
    }
}

#[test]
fn every_json_string_decodes_as_serde_json_does() {
    let committer = Committer::new(Encoding::Text { width: 20 }, Notation::Json);
    let piece = r#"[^"\\\x00]|[a-u]|\\["\\/bfnrtx]|\\u0[0-9][0-9a-f]{2}|\\u[0-9a-fA-F]{4}|\\ud[89ab][0-9a-f]{2}\\uD[c-f][0-9A-F]{2}"#;
    for_all(1500, &format!("\"({piece}){{0,9}}\"")[..], |source| {
        let expected = serde_json::from_str::<String>(&source).ok();
        let expected = expected.filter(|text| text.len() <= 20 && !text.contains('\0'));
        let value = committer.limbs(&source).and_then(|limbs| committer.encoding.decode(&limbs));
        assert_eq!(value.ok(), expected.map(Value::Text));
    });
}

#[test]
fn html_text_decodes_alike_in_the_circuit_and_in_the_clear() {
    let piece = "[a&#; é\r]|a\r\na|&(amp|lt|euro|thinsp|Agrave|yuml|nope);|&#[0-9]{1,5};|&#[xX][0-9a-fA-F]{1,4};|&#x?[0-9]{0,6};?";
    for notation in [html(), western()] {
        let committer = Committer::new(Encoding::Text { width: 16 }, notation);
        let readable = std::cell::Cell::new(0);
        for_all(700, &format!("({piece}){{0,6}}")[..], |source| {
            readable.set(readable.get() + u32::from(committer.limbs(source).is_ok()));
        });
        assert!(readable.get() > 150);
    }
    let committer = Committer::new(Encoding::Text { width: 4 }, western());
    assert!((0x80..=0xff).all(|byte| committer.limbs([byte]).is_ok() == (byte != 0x81)));
}

#[test]
fn a_range_of_limbs_means_exactly_the_claim() {
    let encoding = number(1);
    let cases = ("(==|<|<=|>|>=) (-?[0-2](\\.[0-9]{1,2})?|-?1e60)", "-?[0-2]\\.[0-9]");
    for_all(3000, cases, |(claim, text)| {
        let predicate: Predicate = claim.parse().unwrap();
        let value = Value::Number(text.parse().unwrap());
        let limb = u64::from_le_bytes(*encoding.encode(&value).unwrap()[0].first_chunk().unwrap());
        let in_range = encoding.limb_range(&predicate).is_ok_and(|range| range.contains(&limb));
        assert_eq!(in_range, predicate.holds_of(&value));
    });
    let before = r#"< "2008-12-25""#.parse().unwrap();
    assert_eq!(Encoding::Date.limb_range(&before), Ok(0..=(1 << 63) + 20_081_224));
    assert!(encoding.limb_range(&before).is_err());
    assert!(encoding.limb_range(&"!= 1".parse().unwrap()).is_err());
}

#[test]
fn only_canonical_limbs_decode() {
    let limb = |at: usize| std::array::from_fn(|index| u8::from(index == at || index == 0));
    assert!(number(4).decode(&[limb(0)]).is_ok());
    assert_eq!(number(4).decode(&[limb(8)]), Err(Error::BadLimbs));
    assert_eq!(number(4).decode(&[limb(0), limb(0)]), Err(Error::BadLimbs));
    assert_eq!(number(4).decode(&[]), Err(Error::BadLimbs));
    assert_eq!(Encoding::Date.decode(&[limb(0)]), Err(Error::BadLimbs));
    assert_eq!(Encoding::Text { width: 31 }.decode(&[limb(2)]), Err(Error::BadLimbs));
}

#[test]
fn the_type_of_a_commitment_is_named_or_evident() {
    let settle = |spec: &str, source: &str| {
        let spec: CommitSpec = spec.parse()?;
        let encoding = Some(spec.settle(&Notation::Json, source.as_bytes())?);
        Ok::<_, Error>(CommitSpec { encoding, ..spec }.to_string())
    };
    for (spec, source, settled) in [
        ("$.a", "12.5", "$.a as number scale 4"),
        ("$.a scale 8", "1e-8", "$.a as number scale 8"),
        ("$.a", r#""$1,000.50""#, "$.a as $1,234.56 scale 4"),
        ("$.a as 1.234,56 scale 2", r#""10.000 €""#, "$.a as 1.234,56 € scale 2"),
        ("$.a", r#""2008-12-25""#, "$.a as date"),
        ("$.a", r#""12 Downing""#, "$.a as text(124)"),
        ("$.a", r#""($5.00)""#, "$.a as $1,234.56 scale 4"),
        ("$.a as cents scale 2", "1050", "$.a as cents scale 2"),
        ("$.a as MMM D, YYYY", r#""May 4, 2026""#, "$.a as MMM D, YYYY"),
        ("$.a", r#""01234""#, "$.a as text(124)"),
        ("text:Signed in as {}. as text(8)", r#""zoe""#, "text:Signed in as {}. as text(8)"),
    ] {
        assert_eq!(settle(spec, source).as_deref(), Ok(settled));
        assert_eq!(settle(settled, source).as_deref(), Ok(settled));
    }
    for (spec, source, code) in [
        ("$.a", r#""10.000""#, "ambiguous_number"),
        ("$.a", "0.00001", "number_out_of_scale"),
        ("$.a", "true", "wrong_value_type"),
        ("$.a as text(2)", r#""abc""#, "value_too_long"),
        ("$.a as text(257)", r#""abc""#, "invalid_claim"),
        ("$.a scale 300", "1", "invalid_claim"),
        ("$.a as date scale 2", "1", "invalid_claim"),
        ("$.a as money", "1", "invalid_selector"),
    ] {
        assert_eq!(settle(spec, source).unwrap_err().code(), code, "{spec}");
    }
}
