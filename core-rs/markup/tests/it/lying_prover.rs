//! Contexts that a prover could cut from a real page, and that the verifier must refuse.

use jurat_markup::{Opened, check};

use crate::{HTML, target};

/// `opened` is `left|value|right`, with `?` for a hidden value.
fn accepts(selector: &str, opened: &str) -> bool {
    let parts: Vec<&[u8]> = opened.split('|').map(str::as_bytes).collect();
    let (left, value, right) = (parts[0], Some(parts[1]).filter(|value| value != b"?"), parts[2]);
    check(&target(selector), &Opened { content_type: HTML, evidence: &[], left, value, right })
        .is_ok()
}

#[test]
fn s9_a_context_cannot_take_a_part_of_the_value() {
    assert!(accepts("css:#b", "<b id=b>|?|</b>"));
    for opened in [
        "<b id=b>-|?|</b>",
        "<b id=b>|?|000</b>",
        "<b id=b>|?|",
        "<b id=b>|?|</b",
        "<b id=b>|?|</bdi>",
        "<b id=b>|?|<sup>",
        "<b id=b>|?|<!-- ",
        "<b id=b>|?|</b title='>",
        "<b id=b><i>-</i>|?|</b>",
        "<b id=b><i>|?|</i>",
        "<b id=b><b>|?|</b>",
        "<b id=b><div>|?|</b>",
        "<b id=b>|?|</div>",
        "<li id=b>|?|<link>",
        "<li id=b><ul>|?|<li>",
        "<td id=b><table>|?|</tr>",
        "<form id=b><b>|?|</form>",
    ] {
        assert!(!accepts("css:#b", opened), "{opened}");
    }
}

#[test]
fn s8_the_value_must_lie_in_the_matching_element() {
    for opened in [
        "<b id=c>|1|</b>",
        "<b data-id=b>|1|</b>",
        "<b id=c id=b>|1|</b>",
        "<b title=' id=b '>|1|</b>",
        "id=b>|1|</b>",
        "<b id=b></b><b>|1|</b>",
        "<br id=b><b>|1|</b>",
        "<b id=b title='|1|'></b>",
        "<b id=b><!--|1|--></b>",
        "<!--<b id=b>--><b>|1|</b>",
        "<b id=b>|1</b><b>2|</b>",
        "<b id=b>| 1|</b>",
        "<script id=b>|1</script ><script>2|</script>",
        "<script id=b>|<!--<script>|</script>",
    ] {
        assert!(!accepts("css:#b", opened), "{opened}");
    }
}

#[test]
fn only_a_selector_that_the_context_decides_is_accepted() {
    assert!(accepts("css:tr > td", "<tr><td>|1|</td>"));
    assert!(!accepts("css:#sum td", "<tr><td>|1|</td>"));
    assert!(!accepts("css:body td", "<tr><td>|1|</td>"));
    assert!(!accepts("css:tr:first-child td", "<tr><td>|1|</td>"));
    assert!(!accepts("css:th + td", "<tr><th></th><td>|1|</td>"));
    assert!(!accepts("css:td", &format!("<td a='{}'>|1|</td>", "x".repeat(8192))));
}

#[test]
fn s9_a_pattern_takes_the_whole_value() {
    assert!(accepts("text:Sum:{} EUR", "Sum: |1|  EUR"));
    for opened in
        ["Sum: -|1| EUR", "Sum:|1|0 EUR", "Fee:|1| EUR", "Sum:|1 EUR, 2|  EUR", "Sum:|1<b>2| EUR"]
    {
        assert!(!accepts("text:Sum:{} EUR", opened), "{opened}");
    }
    assert!(!accepts("text:Name:{}\n", "Name:\n|City: X|\n"));
}
