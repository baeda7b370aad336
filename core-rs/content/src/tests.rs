use jurat_claims::selectors::Selector;

use crate::json::{Document, Extent};
use crate::*;

fn encoded(requests: &[Request]) -> String {
    String::from_utf8(encode_requests(requests).unwrap().bytes.to_vec()).unwrap()
}

fn refusal(request: Request) -> Error {
    encode_requests(&[request]).err().unwrap()
}

const GET: &[u8] = b"GET / HTTP/1.1\r\nHost: a\r\n\r\n";

#[test]
fn target_and_cookie_are_sent_unchanged_in_origin_form() {
    let request = Request::get("HTTPS://Bank.Example:443/a%2Fb/ü?q=%7e+x&r=[1] 2#top")
        .header("cookie", " s=YQ==; t=\"b\" ");
    assert_eq!(
        encoded(&[request]),
        "GET /a%2Fb/%C3%BC?q=%7e+x&r=[1]%202 HTTP/1.1\r\nHost: bank.example\r\ncookie: s=YQ==; t=\"b\"\r\n\
         Accept-Encoding: identity\r\nConnection: close\r\n\r\n"
    );
}

#[test]
fn framing_headers_are_replaced_and_only_the_last_request_closes() {
    let mut first = Request::get("https://[::1]:8443?x");
    for name in ["If-None-Match", "TE", "Connection", "Accept-Encoding", "Content-Length", ":path"]
    {
        first = first.header(name, "1");
    }
    let post = Request {
        method: "POST".into(),
        url: "https://[::1]:8443/p".into(),
        headers: vec![],
        body: Some(b"ab".into()),
    };
    let requests = [first.header("Host", "[::1]:8443").header("Expect", ""), post];
    assert_eq!(
        encoded(&requests),
        "GET /?x HTTP/1.1\r\nHost: [::1]:8443\r\nAccept-Encoding: identity\r\n\r\n\
         POST /p HTTP/1.1\r\nHost: [::1]:8443\r\nAccept-Encoding: identity\r\nContent-Length: 2\r\nConnection: close\r\n\r\nab"
    );
    assert!(!encode_requests(&requests).unwrap().repeatable);
    assert!(encode_requests(&requests[..1]).unwrap().repeatable);
}

#[test]
fn bad_requests_are_refused_without_quoting_a_value() {
    let get = || Request::get("https://a.example/?secret");
    for (request, code) in [
        (Request::get("http://a.example/secret"), "invalid_url"),
        (Request::get("https://me:secret@a.example/"), "invalid_url"),
        (Request::get("https://a.example:0/"), "invalid_url"),
        (Request::get("https://a b/"), "invalid_url"),
        (get().header("Cookie", "secret\r\nX: 1"), "invalid_request"),
        (get().header("Cookie secret", ""), "invalid_request"),
        (get().header("Range", "secret"), "invalid_request"),
        (get().header("Host", "secret.example"), "invalid_request"),
        (get().header("Cookie", "secret".repeat(11_000)), "request_too_large"),
    ] {
        let error = refusal(request);
        assert_eq!(error.code(), code);
        assert!(!error.to_string().contains("secret"));
    }
    assert!(!format!("{:?}", get().header("Cookie", "secret")).contains("secret"));
    assert_eq!(
        encode_requests(&[get(), Request::get("https://b.example")]).err().unwrap().code(),
        "several_sites"
    );
}

#[test]
fn no_prefix_of_a_response_is_complete() {
    for response in [
        "HTTP/1.1 103\r\nLink: x\r\n\r\nHTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nab",
        "HTTP/1.1 200 OK\r\nTransfer-Encoding: Chunked\r\n\r\nA ;x=y\r\n0\r\n\r\n56789\r\n0\r\nT: 1\r\n\r\n",
        "HTTP/1.1 204 \r\n\r\n",
    ] {
        for end in 0..=response.len() {
            assert_eq!(
                responses_complete(GET, &response.as_bytes()[..end], true),
                Ok(end == response.len())
            );
        }
    }
}

#[test]
fn a_body_without_a_length_needs_close_notify() {
    let response = b"HTTP/1.0 200 OK\r\n\r\nab";
    assert_eq!(responses_complete(GET, response, true), Ok(true));
    assert_eq!(responses_complete(GET, response, false), Ok(false));
}

#[test]
fn a_length_that_overflows_is_too_large() {
    let response = b"HTTP/1.1 200 OK\r\nContent-Length: 99999999999999999999999\r\n\r\na";
    assert_eq!(responses_complete(GET, response, true).unwrap_err().code(), "response_too_large");
}

#[test]
fn s7_ambiguous_framing_is_refused() {
    for response in [
        "HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 1\r\n\r\na",
        "HTTP/1.1 200 OK\r\nContent-Length: +1\r\n\r\na",
        "HTTP/1.1 200 OK\r\nContent-Length : 1\r\n\r\na",
        "HTTP/1.1 200 OK\r\nContent-Length: 5\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
        "HTTP/1.1 200 OK\r\nTransfer-Encoding: gzip, chunked\r\n\r\n0\r\n\r\n",
        "HTTP/1.0 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
        "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nabc0\r\n\r\n",
        "HTTP/1.1 200 OK\r\nA: b\r\n c: d\r\nContent-Length: 0\r\n\r\n",
        "HTTP/1.1 200 OK\r\nA: b\nContent-Length: 0\r\n\r\n",
        "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\nmore",
        "HTTP/1.1 206 Partial\r\nContent-Length: 0\r\n\r\n",
        "HTTP/1.1 101 Switching\r\n\r\nHTTP/1.1 204\r\n\r\n",
        "HTTP/1.1 2040\r\n\r\n",
    ] {
        assert_eq!(
            responses_complete(GET, response.as_bytes(), true).unwrap_err().code(),
            "invalid_response",
            "{response}"
        );
    }
}

#[test]
fn paths_lead_to_exact_ranges() {
    let text =
        b"xx\n {\"l\":\"\xe9\",\"\\u0061\" : [ 1, {\"k\":1.0,\"v\":\"]\"}, {\"k\":2}, {\"k\":2} ]}";
    let document = Document::parse(text, 2..text.len(), Extent::Whole).unwrap();
    let locate = |path: &str| {
        let found = document.locate(path.parse::<Selector>().unwrap().as_path().unwrap(), 0);
        found.map(|(_, range)| document.source(range)).map_err(|error| error.code())
    };
    assert_eq!(locate("$.a[0]"), Ok(&b"1"[..]));
    assert_eq!(locate("$.a[?@.k==1].v"), Ok(&b"\"]\""[..]));
    assert_eq!(locate("$.a[?@.k==2]"), Err("several_matches"));
    assert_eq!(locate("$.a[4]"), Err("no_match"));
    assert_eq!(locate("$.a.k"), Err("no_match"));
    assert_eq!(document.scalars().len(), 6);
}

#[test]
fn limits_are_named() {
    let interim = format!("HTTP/1.1 103\r\n{}\r\n", "a:\r\n".repeat(1000));
    let chunked = "HTTP/1.1 200\r\nTransfer-Encoding: chunked\r\n\r\n";
    for (response, limit) in [
        (format!("HTTP/1.1 200\r\n{}", "a:\r\n".repeat(1025)), "1024 headers"),
        (interim.repeat(17), "16,384 headers"),
        ("HTTP/1.1 100\r\n\r\n".repeat(17), "16 interim"),
        (chunked.to_owned() + &"1\r\na\r\n".repeat(MAX_CHUNKS + 1), "262,144 chunks"),
        ("HTTP/1.1 200\r\nContent-Length: 20000000\r\n\r\n".into(), "16 MB"),
    ] {
        let error = responses_complete(GET, response.as_bytes(), false).unwrap_err();
        assert!(error.to_string().contains(limit), "{error}");
    }
}
