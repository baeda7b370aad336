use jurat_markup::find_value;

use crate::{HTML, prove};

const PAGE: &str = r#"<!doctype html><title>Bank</title><script>var b = "10.000,00 €"</script>
<p>Welcome to your account, dear Zo&euml;, and enjoy</p>
<div data-testid=owner class=x><b class=x>Zo&euml; M&uuml;ller</b></div>
<span id="1:bal" class=x>
  10.000,00&nbsp;&euro; </span>
<table><tr><th>Credit limit</th><td>500</td><tr><th>Fee</th><td>1,500</td></table>
<input value=token><p>42</p>"#;

fn suggest(shown: &str) -> Vec<String> {
    find_value(PAGE.as_bytes(), HTML, shown).iter().map(ToString::to_string).collect()
}

#[test]
fn the_most_telling_selector_comes_first() {
    for (shown, best) in [
        ("10.000,00\u{a0}€", r"css:#\000031\:bal"),
        (" Zoë Müller\n", "css:[data-testid=owner]"),
        ("500", "text:Credit limit</th><td>{}</td>"),
        ("Zoë", "text:your account, dear {},"),
        ("42", "css:html > body > p:nth-child(6)"),
    ] {
        let found = suggest(shown);
        assert_eq!(found[0], best);
        for selector in found {
            let value = prove(PAGE.as_bytes(), HTML, &selector).unwrap().1.value.unwrap();
            assert_eq!(value, shown.trim());
        }
    }
}

#[test]
fn nothing_is_suggested_for_absent_text_or_a_part_of_a_number() {
    for shown in ["", "absent", "000,00", "50", "token"] {
        assert_eq!(suggest(shown), Vec::<String>::new());
    }
}
