use jurat_claims::{Carrier, Charset};
use jurat_markup::{Error, Opened, check, locate};

use crate::{prove, target};

#[test]
fn text_is_decoded_by_header_mark_or_meta() {
    let cases: [(&str, &[u8], &str); 9] = [
        ("text/html; charset=UTF-8", "\u{feff}é漢😀<b>Zoë 漢😀</b>".as_bytes(), "Zoë 漢😀"),
        ("text/html", b"<b>Zo&euml; &#x1F600;&#128; &notin; &amp &x;</b>", "Zoë 😀€ ∉ & &x;"),
        ("TEXT/HTML; Charset=\"ISO-8859-1\"", b"\xe9<b>Zo\xeb \x80</b>", "Zoë €"),
        ("text/html; charset=latin1", "\u{feff}<b>Zoë</b>".as_bytes(), "Zoë"),
        ("text/html; charset=utf-8", "<meta charset=latin1><b>Zoë</b>".as_bytes(), "Zoë"),
        ("text/html", "<!--<meta charset=koi8-r>--><meta charset=utf-8><b>Zoë</b>".as_bytes(), "Zoë"),
        ("text/html", b"<META HTTP-EQUIV=Content-Type CONTENT='text/html; charset=windows-1251'><b>\xc4\xe0</b>", "Да"),
        ("text/html; charset=Shift_JIS", b"<b>\x95\x5c\x8e\xa6</b>", "表示"),
        ("text/html", b"<b>a\r\nb</b>", "a\nb"),
    ];
    for (content_type, body, text) in cases {
        assert_eq!(prove(body, Some(content_type), "css:b").unwrap().1.value.unwrap(), text);
    }
    let (_, checked) =
        prove(b"Geb\xfchr: 5 \x80", Some("text/plain; charset=latin1"), "text:Gebühr: {} €")
            .unwrap();
    assert_eq!((&*checked.left, &*checked.right), ("Gebühr: ", " €"));
}

#[test]
fn an_uncertain_charset_is_refused() {
    let cases: [(&str, &[u8]); 4] = [
        ("text/html", "<b>Zoë</b>".as_bytes()),
        ("text/html; charset=utf-8", b"<b>Zo\xeb</b>"),
        ("text/html", b"\xff\xfe<\0b\0>\0"),
        ("text/html; charset=iso-2022-jp", b"<b>a</b>"),
    ];
    for (content_type, body) in cases {
        assert_eq!(prove(body, Some(content_type), "css:b").unwrap_err().code(), "unknown_charset");
    }
}

#[test]
fn the_evidence_is_small_and_does_not_depend_on_the_value() {
    let body = b"<title>Private</title><meta charset=latin1><b>1</b>";
    assert_eq!(locate(body, Some("text/html"), &target("css:b")).unwrap().evidence, [0..1, 22..43]);
    assert_eq!(locate(body, crate::HTML, &target("css:b")).unwrap().evidence, []);
}

#[test]
fn a_prover_cannot_choose_the_charset() {
    let read = |content_type, evidence: &[(usize, &[u8])], value: Option<&[u8]>| {
        let content_type = Some(content_type);
        check(
            &target("css:b"),
            &Opened { content_type, evidence, left: b"<b>", value, right: b"</b>" },
        )
    };
    let text = |content_type, evidence: &[(usize, &[u8])]| {
        read(content_type, evidence, Some(b"\xc3\xa9")).map(|checked| checked.value.unwrap())
    };
    let (start, meta): (&[u8], &[u8]) = (b"<", b"<meta charset=latin1>");
    assert_eq!(text("text/html", &[(0, start), (9, meta)]).unwrap(), "Ã©");
    assert_eq!(text("text/html; charset=utf-8", &[(0, start), (9, meta)]).unwrap(), "é");
    for (content_type, evidence) in [
        ("text/html", &[][..]),
        ("text/html", &[(9, meta)]),
        ("text/html", &[(0, start), (1024, meta)]),
        ("text/html", &[(0, start), (usize::MAX, meta)]),
        ("text/html", &[(5, b"\xef\xbb\xbf")]),
        ("text/html; charset=latin1", &[]),
        ("text/html; charset=latin1", &[(0, b"\xef\xbb")]),
    ] {
        assert!(matches!(text(content_type, evidence), Err(Error::Charset(_))));
        let carrier = read(content_type, evidence, None).unwrap().carrier;
        assert!(matches!(carrier, Carrier::Text(text) if text.charset == Charset::Ascii));
    }
}
