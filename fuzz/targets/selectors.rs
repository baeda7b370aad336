//! Claims and commitments as users type them, the values that they meet, and suggested selectors.
#![no_main]

use jurat_claims::*;
use jurat_fuzz::samples::*;
use jurat_fuzz::{first_parts, plant, reprinted, seed};
use jurat_markup::{Page, Target, Wanted};

libfuzzer_sys::fuzz_target!(init: plant(seeds), |data: &[u8]| {
    let [case, choice, data @ ..] = data else { return };
    let [text, source] = first_parts(data);
    let Ok(text) = str::from_utf8(text) else { return };
    match case % 3 {
        0 => syntax(text),
        1 => value(text, &notation(*choice), source),
        _ => pointed_at(text, content_type(*choice), source),
    }
});

fn seeds() -> Vec<Vec<u8>> {
    let selectors = [JSON_SELECTORS, PAGE_SELECTORS, OTHER_SELECTORS, REQUEST_SELECTORS].concat();
    let mut seeds = Vec::new();
    for tail in ["", " >= 1.5e3 as $1,234.56", r#" in ["a","b"]"#, " as text(31)", " scale 2"] {
        seeds.extend(selectors.iter().map(|selector| seed(&[0, 0], &[[selector, tail].concat()])));
    }
    let values = [
        ["$ >= 1000", "-12.5e2"],
        ["$ < 5 as 1.234,56 €", "1.204,50&nbsp;€"],
        ["$ as 1,23,456.78 scale 2", "12,34,567.80"],
        ["$ != 0", "CHF -1'204.50"],
        [r#"$ <= "2008-12-25""#, r#""1990-02-28T10:00:00Z""#],
        [r#"$ startswith "Zoë""#, r#""Zo\u00eb \ud83d\ude00""#],
        ["$", "Zo&#235; &amp; Co"],
    ];
    seeds.extend((0..5).flat_map(|choice| values.map(|parts| seed(&[1, choice], &parts))));
    seeds.extend(["7", "1,204.50", "Zoë"].map(|shown| seed(&[2, 0], &[shown, PAGE])));
    seeds
}

fn notation(choice: u8) -> Notation {
    let charset = match choice % 5 {
        0 => return Notation::Json,
        1 => return Notation::Header,
        2 => Charset::Utf8,
        3 => Charset::Ascii,
        _ => Charset::SingleByte(Box::new(std::array::from_fn(|at| char::from(0x80 + at as u8)))),
    };
    let entities = choice < 128;
    Notation::Text(TextNotation { charset, entities })
}

fn content_type(choice: u8) -> Option<&'static str> {
    let types = [
        "text/html",
        "text/html; charset=utf-8",
        "text/html; charset=windows-1252",
        "text/html; charset=shift_jis",
        "application/xml",
        "text/plain",
    ];
    types.get(usize::from(choice % 7)).copied()
}

/// Each is sent to the verifier, and signed, as the text that is printed of it.
fn syntax(text: &str) {
    reprinted::<ClaimSpec>(text);
    reprinted::<CommitSpec>(text);
    reprinted::<NumberFormat>(text);
    reprinted::<Date>(text);
    if let Some(predicate) = reprinted::<Predicate>(text) {
        let members = serde_json::to_string(&predicate).unwrap();
        assert_eq!(serde_json::from_str::<Predicate>(&members).unwrap(), predicate);
    }
    if let Ok(number) = text.parse::<Decimal>()
        && let (Ok(printed), Ok(float)) = (number.to_string().parse::<f64>(), text.parse::<f64>())
    {
        assert_eq!(printed, float);
    }
}

fn value(text: &str, notation: &Notation, source: &[u8]) {
    let claim =
        text.parse::<ClaimSpec>().and_then(|claim| claim.predicate.settle(notation, source));
    if let Ok(predicate) = &claim {
        assert_eq!(predicate.to_string().parse().as_ref(), Ok(predicate));
        drop(predicate.holds(notation, source));
    }
    let commitment: CommitSpec = text.parse().unwrap_or_else(|_| "$".parse().unwrap());
    let Ok(encoding) = commitment.settle(notation, source) else { return };
    let value = encoding.read(notation, source).unwrap();
    let limbs = encoding.encode(&value).unwrap();
    assert_eq!(encoding.decode(&limbs).as_ref(), Ok(&value));
    // A later claim's range holds the limb exactly if the claim is true.
    if let Ok(predicate) = claim
        && let Ok(range) = encoding.limb_range(&predicate)
    {
        let limb = u64::from_le_bytes(*limbs[0].first_chunk().unwrap());
        assert_eq!(range.contains(&limb), predicate.holds_of(&value));
    }
}

/// What is suggested to a user still works once it has been written down.
fn pointed_at(shown: &str, content_type: Option<&str>, page: &[u8]) {
    let Ok(parsed) = Page::new(page, content_type) else { return };
    let targets = (0..parsed.outline().len().min(16)).flat_map(|element| {
        [Wanted::Text, Wanted::Part(shown.into()), Wanted::Count].map(|wanted| Target {
            element,
            wanted,
            unstable: Vec::new(),
        })
    });
    for selector in targets.filter_map(|target| Some(parsed.suggest(&target).ok()?.selector)) {
        assert_eq!(selector.to_string().parse().as_ref(), Ok(&selector));
        Page::new(page, content_type).unwrap().announce(&[(&selector, true)], 0).unwrap();
    }
}
