use jurat_markup::Error;

use crate::{prove, shown};

#[test]
fn a_pattern_takes_what_lies_between_its_sides() {
    for (body, selector, expected) in [
        ("<p>Total: 10 EUR, 20 EUR", "text:Total: {} EUR", "text:Total: {} EUR|Total: |10| EUR"),
        ("Total:\n 10\n EUR", "text:Total:{}EUR", "text:Total:{}EUR|Total:\n |10|\n EUR"),
        ("A: <b>x</b>; A: y;", "text:A: {};", "text:A: {};|A: |y|;"),
        ("Name:\nCity: X\n", "text:Name:{}\n", "text:Name:{}\n|Name:||\n"),
        (
            "<input name=c value=\"K&ouml;ln\">",
            "text:value=\"{}\"",
            "text:value=\"{}\"|value=\"|Köln|\"",
        ),
    ] {
        assert_eq!(shown(body, selector).as_deref(), Ok(expected));
    }
}

#[test]
fn a_pattern_is_narrowed_to_the_spelling_of_the_source() {
    let body = "<p>Geb&uuml;hr\n  heute: 10,00&nbsp;&euro;</p><p>5 &euro;</p>";
    let expected =
        "text:Geb&uuml;hr\n  heute: {}&nbsp;&euro;|Geb&uuml;hr\n  heute: |10,00|&nbsp;&euro;";
    assert_eq!(shown(body, "text:Gebühr heute: {} €").as_deref(), Ok(expected));
}

#[test]
fn plain_text_has_no_entities() {
    let (_, checked) = prove("a=é&amp;b.".as_bytes(), Some("text/plain"), "text:a={}.").unwrap();
    assert_eq!(checked.value.unwrap(), "é&amp;b");
}

#[test]
fn none_or_several_matches_are_refused() {
    assert_eq!(shown("A: <b>1</b>;", "text:A: {};"), Err(Error::NoMatch));
    assert_eq!(shown("A: 1; A: 2;", "text:A: {};"), Err(Error::SeveralPlaces(2)));
    assert_eq!(shown("A: 1;", "text:{};").unwrap_err().code(), "invalid_selector");
    let repetitive = "A: ".repeat(100_000) + ";";
    assert_eq!(shown(&repetitive, "text:A:{};"), Err(Error::SeveralPlaces(100_000)));
}
