use super::*;

/// The suggestion for the last element that has `text` as its first text, or as an attribute's value.
fn suggested(page: &str, text: &str, wanted: Wanted) -> Result<(String, String), Refusal> {
    let page = Page::new(page.as_bytes(), Some(HTML)).unwrap();
    let outline = page.outline();
    let has_text =
        |it: &Outlined| it.texts[0] == text || it.attributes.iter().any(|it| it.1 == text);
    let is_unstable = |&it: &usize| outline[it].attributes.contains(&("id", "random"));
    let element = outline.iter().rposition(has_text).unwrap();
    let target =
        Target { element, wanted, unstable: (0..outline.len()).filter(is_unstable).collect() };
    page.suggest(&target)
        .map(|it| (it.selector.to_string(), it.value))
        .map_err(|error| error.code())
}

#[test]
fn a_suggestion_starts_at_the_nearest_element_with_a_name_of_its_own() {
    for (page, selector) in [
        ("<div id=a><b id=sum>5</b></div>", "css:#sum"),
        ("<b class='n x'>4</b><b class='n y'>5</b>", "css:b.y"),
        ("<b data-testid=sum>5</b>", "css:b[data-testid=sum]"),
        ("<table id=t><tr><td>5<td>5</table>", "css:#t > tbody > tr > td:nth-of-type(2)"),
        ("<p id=account-12345678>5</p>", "css:body > p"),
        ("<div id=a><p id=random>5</p></div>", "css:#a > p"),
        ("<select id=s><option>4<option id=o selected>5</select>", "css:#s > option[selected]"),
    ] {
        assert_eq!(suggested(page, "5", Wanted::Text), Ok((selector.into(), "5".into())), "{page}");
    }
}

#[test]
fn a_part_an_attribute_json_and_a_count_are_suggested() {
    let letter = "Dear Zed, your balance: 5 EUR today";
    let page = format!(
        "<p id=a>{letter}</p><input id=m value=z@x><ul id=u><li>x<li>y</ul>\
         <script type=application/ld+json>[1]</script>"
    );
    for (text, wanted, selector, value) in [
        (letter, Wanted::Part("5".into()), "css:#a text:balance: {} EUR", "5"),
        ("z@x", Wanted::Attribute("value".into()), "css:#m@value", "z@x"),
        ("y", Wanted::Count, "count(css:#u > li)", "2"),
        ("[1]", Wanted::Json(" $[0]".into()), r#"css:script[type="application/ld+json"] $[0]"#, ""),
    ] {
        assert_eq!(suggested(&page, text, wanted), Ok((selector.into(), value.into())));
    }
}

#[test]
fn what_cannot_be_proven_is_refused() {
    for (text, wanted) in [
        ("1,500 or 25", Wanted::Part("5".into())),
        ("1,500", Wanted::Part("500".into())),
        ("a < b", Wanted::Text),
    ] {
        assert_eq!(
            suggested(&format!("<p id=a>{text}</p>"), text, wanted),
            Err("unprovable_selector")
        );
    }
}

#[test]
fn an_outline_has_the_text_around_each_child() {
    let page = Page::new(b"<p>a&amp;<b>c</b>d<script>e</script>f<br>g</p>", Some(HTML)).unwrap();
    let outline = page.outline();
    let texts: Vec<_> = outline[4..].iter().map(|it| (&*it.name, it.texts.join("|"))).collect();
    let expected = [("p", "a&||df |g"), ("b", "c"), ("script", "e"), ("br", "")];
    assert_eq!(texts, expected.map(|(name, text)| (name, text.to_string())));
}
