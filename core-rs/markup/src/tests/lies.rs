//! A prover that announces another page than the site sent. Each test breaks one rule of `docs/security.md`.

use super::*;
use crate::announcement::{BlockKind, List};
use crate::proof::faults;
use crate::tree::Tag;

/// The prover announces `pretended`, and the proof runs on `truth`.
fn lie(pretended: &str, truth: &str, selector: &str) -> Refusal {
    let [pretended, truth] =
        [pretended, truth].map(|page| format!("{page:<0$}", pretended.len().max(truth.len())));
    let announcement = announced(&pretended, &[selector]).unwrap();
    verify(&pretended, &[selector], &announcement).unwrap();
    verify(&truth, &[selector], &announcement).expect_err(&truth)
}

#[test]
fn s14_no_earlier_element_matches() {
    let filler = "<p>text</p>".repeat(200);
    assert_eq!(
        lie("<b class=n>9</b>", "<b class=n>1</b><b class=n>9</b>", "css:.n"),
        faults::VALUE
    );
    let late = |early: &str| format!("<b class={early}>1</b>{filler}<b class=n>9</b>");
    assert_eq!(lie(&late("m"), &late("n"), "css:.n"), faults::ANCHOR);
    let rows = |class: &str| format!("<ul id=l><li class={class}>1<li class=n>9</ul>");
    assert_eq!(lie(&rows("m"), &rows("n"), "css:#l .n"), faults::TAGS);
    assert_eq!(
        lie("<ul id=l><li>1<li>9</ul>", "<ul id=l><li>1<li>9<li>2</ul>", "css:#l li:last-child"),
        faults::TAGS
    );
    assert_eq!(lie("<b id=n>9</b>", "<i id=n>9</i>", "css:#n"), faults::ANCHOR);
}

#[test]
fn s14_a_count_misses_no_element() {
    let filler = "<p>text</p>".repeat(200);
    for selector in ["count(css:.n)", "count(css:p:first-child ~ .n)"] {
        let page = |class: &str| format!("<p></p><b class=n>1</b>{filler}<b class={class}>2</b>");
        assert!([faults::ANCHOR, faults::TAGS].contains(&lie(&page("m"), &page("n"), selector)));
    }
    assert_eq!(
        lie("<b class=n></b>", "<b class=n></b><b class=n></b>", "count(css:.n)"),
        faults::ANCHOR
    );
}

#[test]
fn s14_a_match_that_a_browser_does_not_make_is_none() {
    let planted = "<b id=n>9</b>";
    for truth in [
        "<!-- {} -->",
        "<!-- > {} -->",
        "<?x {}",
        "<script>{}</script>",
        "<SCRIPT\n>'</scripts>{}'</script>",
        "<style>{}</style>",
        "<title>{}</title>",
        "<textarea></title>{}</textarea>",
        "<iframe>{}</iframe>",
        "<noscript>{}</noscript>",
        "<template><template></template>{}</template>",
        "<template><script></template></script>{}</template>",
        "<a title='>{}'>",
        "<a title=\"'>{}\">",
        "<b id=m id=n>9</b>",
        "<b data-id=n>9</b>",
        "<b title=' id=n '>9</b>",
        "<b id=nn>9</b>",
        "<b id=N>9</b>",
    ] {
        lie(planted, &truth.replace("{}", planted), "css:#n");
    }
}

#[test]
fn s14_the_left_side_occurs_once() {
    let (honest, selector) =
        ("<p>You sought: nothing at all</p><p>Balance: 9 EUR</p>", "text:Balance: {} EUR");
    assert_eq!(
        lie(honest, "<p>Balance: 9 EUR</p><p>Balance: 1 EUR</p>", selector),
        faults::LEFT_SIDE
    );
    assert_eq!(
        lie(honest, "<p>Balance: 9 EUR</p><p>Bal<b>ance:</b>\n1 EUR</p>", selector),
        faults::LEFT_SIDE
    );
    let far =
        |name: &str| format!("<p>Balance: 9 EUR</p>{}{name}: 1 EUR", "<p>text</p>".repeat(200));
    assert_eq!(lie(&far("Savings"), &far("Balance"), selector), faults::LEFT_SIDE);

    let mut cut_short = announced(&far("Savings"), &[selector]).unwrap();
    cut_short.blocks.truncate(1);
    assert_eq!(verify(&far("Balance"), &[selector], &cut_short), Err("invalid_layout"));
    let scripts =
        |name: &str| format!("<script>S={{\"a\":9}}</script><script>{name}={{\"a\":1}}</script>");
    assert_eq!(lie(&scripts("T"), &scripts("S"), "after:S= $.a"), faults::LEFT_SIDE);
}

#[test]
fn s14_each_case_of_two_readings_fails() {
    for (before, fault) in [
        ("<script><!--<script></script>", faults::SCRIPT_END),
        ("<title><a b='</title>'></title>", faults::INERT_END),
        ("<style><!--</style>--></style>", faults::INERT_END),
        ("<svg><title><![CDATA[></title>", faults::INERT_END),
        ("<textarea/>", faults::SELF_CLOSED),
        ("<IFRAME />", faults::SELF_CLOSED),
        ("<![CDATA[>", faults::CDATA),
        ("<xmp></xmp>", faults::RAW_ELEMENT),
        ("<NOEMBED></noembed>", faults::RAW_ELEMENT),
        ("<noframes></noframes>", faults::RAW_ELEMENT),
        ("<plaintext>", faults::RAW_ELEMENT),
        (&"<template>".repeat(8), faults::TEMPLATE_DEPTH),
        ("<script/></script>", faults::SELF_CLOSED),
        ("<!-- --!>-->", faults::COMMENT_END),
        ("<b class='&#110;'>1</b>", faults::ESCAPED_ATTRIBUTE),
        ("<b class='m&#x20;n'>1</b>", faults::ESCAPED_ATTRIBUTE),
        ("\x1b$B", faults::CHARSET),
        ("\0", faults::CHARSET),
    ] {
        assert_eq!(
            lie("<b class=n>9</b>", &format!("{before}<b class=n>9</b>"), "css:.n"),
            fault,
            "{before}"
        );
    }
    for (pretended, truth, fault) in [
        ("1 2", "1 < 2", faults::BARE_BRACKET),
        ("<i></i>1099", "10<i>99</i>", faults::SPLIT_NUMBER),
        ("&lt;", "&<!---->lt;", faults::SPLIT_ENTITY),
    ] {
        let [pretended, truth] = [pretended, truth].map(|text| format!("<b id=n>{text}</b>"));
        assert_eq!(lie(&pretended, &truth, "css:#n"), fault);
    }
    for harmless in [
        "<script><!-- x --><script></script>",
        "<script><!--\n x()\n//--></script>",
        "<svg><title/><style><![CDATA[a>b{}]]></style></svg>",
        "<![if IE]><![endif]>",
        "<b class=\"before:content-[&#x27;&#x27;] [&amp;>svg]:h-4\"></b>",
        "<noscript><img class=n></noscript><a<script>",
    ] {
        assert_eq!(
            value(&format!("{harmless}<b class=n>9</b>"), "css:.n").unwrap(),
            "9",
            "{harmless}"
        );
    }
}

#[test]
fn s14_a_list_that_needs_repair_is_refused() {
    let tag = |text: &str| {
        let name = text.trim_start_matches('/');
        Tag { name: name.into(), is_end: name != text, ..Tag::default() }
    };
    for names in [
        "li /ul b /b",
        "div b i /b /i",
        "table b /b",
        "div span /div",
        "div title b /b",
        "a a b /b",
    ] {
        let tags: Vec<_> = names.split(' ').map(tag).collect();
        let written = names.split(' ').skip(1).map(|name| format!("<{name}>1"));
        let first = names.split(' ').next().unwrap();
        let page = format!("<{first} id=a>{}", written.collect::<String>());
        let mut announcement = announced("<p id=a><b>1</b></p>", &["css:#a b"]).unwrap();
        announcement.lists[0].tags =
            List::write([Tag { bits: 1, ..tags[0].clone() }].into_iter().chain(tags[1..].to_vec()));
        assert_eq!(
            verify(&page, &["css:#a b"], &announcement),
            Err("unprovable_selector"),
            "{names}"
        );
    }
    assert_eq!(value("<ul><li id=a></ul><b>9</b>", "css:#a"), Err("unprovable_selector"));
    assert_eq!(value("<div></span></p><b>9</b></div>", "css:body b").unwrap(), "9");
    // An ancestor closes the anchor unseen, so only the full parse tells.
    assert_eq!(value("<p><span id=a>1<div>x</div></span>", "css:#a"), Err("unprovable_selector"));
}

#[test]
fn s15_a_blocks_kind_is_proven() {
    let long = "x".repeat(3 * BLOCK_LEN);
    for (name, kind) in [("script", BlockKind::Script), ("style", BlockKind::Style)] {
        let page = format!("<{name}>{long}</{name}><b id=n>9</b>");
        assert_eq!(
            announced(&page, &["css:#n"]).unwrap().blocks,
            [BlockKind::Any, kind, kind, BlockKind::Any]
        );
        assert_eq!(value(&page, "css:#n").unwrap(), "9");
        let mut skipped = page.clone();
        let inside = format!("</{name}><b id=n>1</b><{name}>");
        skipped.replace_range(1500..1500 + inside.len(), &inside);
        assert_eq!(lie(&page, &skipped, "css:#n"), faults::BLOCK_KIND);
        assert_eq!(lie(&page, &page.replace(name, "button"), "css:#n"), faults::BLOCK_KIND);
    }
}

#[test]
fn s15_each_fold_starts_and_ends_in_the_blocks_that_run_it() {
    let page = format!(
        "<i>{}</i><b id=n title='a{}b'>1{}x</b>",
        " ".repeat(1100),
        " ".repeat(1100),
        " ".repeat(1100)
    );
    for (selector, part) in
        [("css:#n", "1"), ("css:#n", "x"), ("css:#n@title", "a"), ("css:#n@title", "b")]
    {
        let honest = announced(&page, &[selector]).unwrap();
        verify(&page, &[selector], &honest).unwrap();
        for (start, end) in (0..4).flat_map(|start| (start..5).map(move |end| (start, end))) {
            for which in 0..3 {
                let mut cut = honest.clone();
                cut.places[0].shown = part.into();
                cut.places[0].value_blocks = start..end;
                if which > 0 {
                    cut.places[0].element_blocks = start..end;
                }
                if which > 1 {
                    cut.lists[0].blocks = start..end;
                }
                assert!(verify(&page, &[selector], &cut).is_err());
            }
        }
    }
}

#[test]
fn s15_the_value_is_the_text_between_the_tags_that_the_tree_names() {
    let (page, selector) = ("<p id=a><b>-12</b><b title=7>900</b></p>", "css:#a b:first-child");
    for other in ["900", "12", "-1", "-12900", ""] {
        let mut announcement = announced(page, &[selector]).unwrap();
        announcement.places[0].shown = other.into();
        assert_eq!(verify(page, &[selector], &announcement), Err(faults::VALUE));
    }
    assert_eq!(lie("<a id=n x=9>", "<i x=9></i><a id=n x=1>", "css:#n@x"), faults::VALUE);
    assert_eq!(lie("<a id=n x=9>", "<a id=n x=1 x=9>", "css:#n@x"), faults::VALUE);
    assert_eq!(lie("<a id=n x=''>", "<a id=n>", "css:#n@x"), faults::VALUE);
    assert_eq!(lie("Tier: a b EUR", "Tier: a EUR b EUR", "text:Tier: {} EUR"), faults::VALUE);
    assert_eq!(lie("<a id=n x=[1]>", "<a id=n y=[1] x=2>", "css:#n@x $[0]"), faults::JSON_START);
    let scripts = |first: &str| format!("<script id={first}>[1]</script><script id=n>[9]</script>");
    assert_eq!(lie(&scripts("m"), &scripts("n"), "css:#n $[0]"), faults::JSON_START);
}

#[test]
fn an_anchor_is_announced_in_lower_case() {
    let page = "<td id=a>1<td>2";
    let mut announcement = announced("<i id=a>1</i>  ", &["css:#a"]).unwrap();
    announcement.lists[0].tags =
        List::write([Tag { name: "TD".into(), bits: 1, ..Tag::default() }]);
    assert_eq!(verify(page, &["css:#a"], &announcement), Err("invalid_layout"));
}

#[test]
fn s14_a_named_entity_does_not_get_past_a_test() {
    let truth = "<b class=a&lowbar;b>1</b><b class=a_b>9</b>";
    assert_eq!(lie("<b class=a_b>9</b>", truth, "css:.a_b"), faults::ESCAPED_ATTRIBUTE);
}

#[test]
fn s14_a_page_has_one_count() {
    let (page, selector) = ("<p>a</p></p>", "count(css:p)");
    assert_eq!(
        verify(page, &[selector], &announced(page, &[selector]).unwrap()),
        Err("unprovable_selector")
    );
}

#[test]
fn s15_xml_has_no_blocks_that_skip_its_tags() {
    let xml = format!("<r><n>1</n>{}<n>9</n></r>", " ".repeat(2 * BLOCK_LEN));
    let selector = "css:n".parse().unwrap();
    let pretended = xml.replacen("<n>1</n>", "<m>1</m>", 1);
    let (mut announcement, _) = crate::Page::new(pretended.as_bytes(), Some("text/xml"))
        .unwrap()
        .announce(&[(&selector, true)], 0)
        .unwrap();
    let body = BodyFacts { content_type: Some("text/xml"), len: xml.len(), has_proven_end: true };
    for kind in [BlockKind::Script, BlockKind::Style] {
        announcement.blocks[0] = kind;
        let plan = PageCheck::new(
            &announcement,
            body,
            &[Query { selector: &selector, window: None }],
            1 << 31,
        );
        assert_eq!(plan.err().unwrap().code(), "invalid_layout");
    }
}

#[test]
fn a_list_cannot_be_greater_than_its_page() {
    let page = format!("<b id=n>9</b>{}", " ".repeat(900));
    let named = |len: usize| Tag { name: vec![b'b'; len], bits: 1, ..Tag::default() };
    for (tags, refusal) in [
        (vec![named(1 << 20)], "invalid_layout"),
        (vec![named(300)], "disclosure_too_large"),
        (vec![named(1); 2500], "disclosure_too_large"),
    ] {
        let mut announcement = announced(&page, &["css:#n"]).unwrap();
        announcement.lists[0].tags = List::write(tags);
        assert_eq!(verify(&page, &["css:#n"], &announcement), Err(refusal));
    }
}
