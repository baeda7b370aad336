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
