use super::*;

fn suggested(page: &str, text: &str) -> Vec<String> {
    find_value(page.as_bytes(), Some(HTML), text).iter().map(ToString::to_string).collect()
}

#[test]
fn a_suggestion_starts_at_the_nearest_element_with_a_name_of_its_own() {
    for (page, text, selectors) in [
        ("<div id=a><b id=sum>$<i>5</i></b></div>", "$5", &["css:#sum"][..]),
        ("<b class='n x'>4</b><b class='n y'>5</b>", "5", &["css:b.y"]),
        ("<b data-testid=sum>5</b>", "5", &["css:b[data-testid=sum]"]),
        ("<table id=t><tr><td>4<td>5</table>", "5", &["css:#t > tbody > tr > td:nth-of-type(2)"]),
        ("<p id=account-12345678>5</p>", "5", &["css:body > p"]),
        ("<p id=a>5</p><p id=b>5</p><script>5</script>", "5", &["css:#a", "css:#b"]),
        ("<p id=a>Dear Zed, your balance: 5 EUR today</p>", "5", &["css:#a text:balance: {} EUR"]),
        ("<input id=m value=z@x><input type=hidden value=z@x>", "z@x", &["css:#m@value"]),
        ("<p id=a>1,500 or 25</p>", "5", &[]),
        ("<p id=a>1,500</p>", "500", &[]),
    ] {
        assert_eq!(suggested(page, text), selectors, "{page}");
    }
}

/// `steps` go from the element to the root, as in `td2 tr1`.
fn pointed_at(
    page: &str,
    text: &str,
    steps: &str,
) -> jurat_content::Result<Vec<crate::Suggestion>> {
    let step = |step: &str| {
        let (name, position) = step.split_at(step.find(char::is_numeric).unwrap());
        (name.to_string(), position.parse().unwrap())
    };
    let steps: Vec<_> = steps.split(' ').map(step).collect();
    crate::suggest(page.as_bytes(), Some(HTML), text, &steps)
}

#[test]
fn of_equal_cells_the_one_that_was_pointed_at_comes_first() {
    let page = format!("<div><table id=t>{}</table></div>", "<tr><td>EUR<td>EUR".repeat(30));
    let cell = "css:#t > tbody > tr:nth-of-type(21) > td:nth-of-type(2)";
    // In the second, a script has put another `div` first.
    for (steps, is_exact) in [("div1 body1 html1", true), ("div2 body1 html1", false)] {
        let found = pointed_at(&page, "EUR", &format!("td2 tr21 tbody1 table1 {steps}")).unwrap();
        assert_eq!((&*found[0].selector.to_string(), found[0].is_pointed_at), (cell, is_exact));
        assert!(found[1..].iter().all(|other| !other.is_pointed_at));
    }
}

#[test]
fn a_text_is_found_however_a_browser_spaces_it() {
    for (page, text, value) in [
        ("<p id=a>1&nbsp;234,50&#8239;€</p>", "1 234,50 €", "1\u{a0}234,50\u{202f}€"),
        ("<div id=a><div>Main St</div><div>Town</div></div>", "Main St Town", "Main StTown"),
    ] {
        let found = pointed_at(page, text, "p1").unwrap();
        assert_eq!((&*found[0].selector.to_string(), &*found[0].value), ("css:#a", value));
    }
}

#[test]
fn a_place_that_cannot_be_proven_is_not_replaced_by_another() {
    let page = "<p id=a>a &lt; b</p><p id=b>a < b</p>";
    assert_eq!(pointed_at(page, "a < b", "p1 body1 html1").unwrap().len(), 1);
    let refusal = pointed_at(page, "a < b", "p2 body1 html1").unwrap_err();
    assert_eq!(refusal.code(), "unprovable_selector");
}
