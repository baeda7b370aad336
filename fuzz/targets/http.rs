//! Requests, responses, URLs, and where values lie in JSON.
#![no_main]

use jurat_claims::selectors::{JsonPath, Locator, PathStep, Selector};
use jurat_content::json::{Document, Extent, decode_string, prefix_len, type_of};
use jurat_content::*;
use jurat_fuzz::samples::{JSON, JSON_SELECTORS, REQUESTS, RESPONSES};
use jurat_fuzz::{first_parts, parts, plant, request, response, seed};
use serde_json::Value;

libfuzzer_sys::fuzz_target!(init: plant(seeds), |data: &[u8]| {
    let [case, choice, data @ ..] = data else { return };
    match case % 5 {
        0 => encoded_requests(data),
        1 => drop(parse_requests(&with_holes(data, *choice))),
        2 => responses(data, *choice),
        3 => host(data),
        _ => json(data),
    }
});

fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = vec![seed(&[0, 0], &[REQUESTS[0], REQUESTS[2]])];
    for text in REQUESTS {
        let encoded = encode_requests(&[request(text)]).unwrap();
        seeds.extend([seed(&[0, 0], &[text]), seed(&[1, b'*'], &[&*encoded.bytes])]);
    }
    seeds.extend(RESPONSES.iter().map(|text| seed(&[2, 1], &[text])));
    seeds.push(seed(&[2, 2], &[RESPONSES[..2].concat()]));
    seeds.extend(["Bank.example.:8443", "[::ffff:1.2.3.4]"].map(|text| seed(&[3, 0], &[text])));
    seeds.extend(JSON_SELECTORS.iter().map(|path| seed(&[4, 0], &[JSON, path])));
    seeds.push(seed(&[4, 0], &["\u{feff})]}',\n[1]", "$[0]"]));
    seeds
}

/// A view in which each byte that equals `hidden` is hidden.
fn with_holes(data: &[u8], hidden: u8) -> View<'_> {
    let runs = data.split(|byte| *byte == hidden).filter(|run| !run.is_empty());
    let runs = runs.map(|run| (run.as_ptr().addr() - data.as_ptr().addr(), run));
    View::sparse(data.len(), runs.collect()).unwrap()
}

/// Whatever is written is read back as the same requests: nothing can be smuggled in.
fn encoded_requests(data: &[u8]) {
    let requests: Vec<_> =
        parts(data).iter().map(|part| request(&String::from_utf8_lossy(part))).collect();
    let Ok(encoded) = encode_requests(&requests) else { return };
    let view = View::whole(&encoded.bytes);
    // The parser is the stricter of the two, and `validate` runs it before anything is sent.
    let Ok(parsed) = parse_requests(&view) else { return };
    assert_eq!(parsed.len(), requests.len());
    for (parsed, request) in parsed.iter().zip(&requests) {
        assert_eq!(parsed.method, request.method);
        assert_eq!(parsed.host.1.open(), Some(authority(&encoded.site, encoded.port).as_bytes()));
        assert_eq!(view.get(parsed.body.clone()), request.body.as_deref());
        assert!(parsed.headers.0.len() <= request.headers.len() + 4);
    }
}

fn responses(data: &[u8], choice: u8) {
    let close_notify = choice & 1 == 1;
    let method = if choice & 4 == 0 { "GET" } else { "HEAD" };
    let one = format!("{method} / HTTP/1.1\r\nHost: a\r\n\r\n");
    let sent = one.repeat(if choice & 2 == 0 { 1 } else { 2 }).into_bytes();
    let requests = parse_requests(&View::whole(&sent)).unwrap();
    drop(parse_responses(&with_holes(data, b'*'), &requests, close_notify));
    let view = View::whole(data);
    let Ok(responses) = parse_responses(&view, &requests, close_notify) else { return };

    // A response that is cut short is never taken for a whole one, nor given up on.
    for len in (0..data.len()).rev().step_by(1 + data.len() / 64) {
        assert_eq!(responses_complete(&sent, &data[..len], false), Ok(false), "cut at {len}");
    }
    // The verifier, who sees no body, finds the same boundaries.
    let (mut runs, mut at) = (Vec::new(), 0);
    for piece in responses.iter().flat_map(|response| response.body.pieces(0..usize::MAX)) {
        runs.push((at, &data[at..piece.start]));
        at = piece.end;
    }
    runs.extend((at < data.len()).then(|| (at, &data[at..])));
    let sparse = View::sparse(data.len(), runs).unwrap();
    let outline = |response: &ReceivedResponse| {
        let headers: Vec<_> = response.all_headers().map(|header| header.range.clone()).collect();
        let pieces: Vec<_> = response.body.pieces(0..usize::MAX).collect();
        (response.status, response.range.clone(), headers, pieces)
    };
    let seen = parse_responses(&sparse, &requests, close_notify).unwrap();
    assert!(seen.iter().map(outline).eq(responses.iter().map(outline)));

    // No body can pass for framing.
    if let [only] = &responses[..]
        && method == "GET"
    {
        let body = only.body.get(&view, 0..only.body.len()).unwrap();
        let again = response("text/plain", &body, choice >> 3);
        let view = View::whole(&again);
        let parsed = parse_responses(&view, &requests, false).unwrap().remove(0);
        assert_eq!(parsed.body.get(&view, 0..parsed.body.len()), Some(body));
    }
}

fn host(data: &[u8]) {
    let Ok((site, port)) = split_authority(&String::from_utf8_lossy(data)) else { return };
    assert_eq!(split_authority(&authority(&site, port)), Ok((site, port)));
}

/// Compares the ranges that are found with serde_json's tree.
fn json(data: &[u8]) {
    let [text, path] = first_parts(data);
    let tree = serde_json::from_slice::<Value>(&text[prefix_len(text)..]);
    let Ok(document) = Document::parse(text, prefix_len(text)..text.len(), Extent::Whole) else {
        return assert!(tree.is_err());
    };
    let scalars = document.scalars();
    assert!(scalars.is_sorted_by(|left, right| left.end <= right.start));
    if let Ok(Selector::Value(Locator { paths, .. })) = String::from_utf8_lossy(path).parse()
        && let Some(Ok((hops, range))) = paths.first().map(|path| document.locate(path, 0))
    {
        for key in hops.iter().filter_map(|hop| hop.key.as_ref()) {
            assert_eq!((text[key.range.start], text[key.colon]), (b'"', b':'));
        }
        assert!(type_of(document.source(range)).is_some() || str::from_utf8(text).is_err());
    }
    if let Ok(tree) = tree {
        compare(&document, &tree, &mut Vec::new());
    }
}

fn compare(document: &Document, value: &Value, path: &mut Vec<PathStep>) {
    let source = match document.locate(&JsonPath(path.clone()), 0) {
        Ok((_, range)) => document.source(range),
        // The tree keeps the last of several members with one name.
        Err(error) => return assert_eq!(error.code(), "several_matches"),
    };
    assert_eq!(serde_json::from_slice::<Value>(source).unwrap(), *value);
    assert_eq!(decode_string(source).as_deref(), value.as_str());
    let members = value.as_object().into_iter().flatten();
    let members = members.map(|(name, value)| (PathStep::Name(name.clone()), value));
    let elements = (0..).map(PathStep::Index).zip(value.as_array().into_iter().flatten());
    for (step, value) in members.chain(elements).take(if path.len() < 4 { 8 } else { 0 }) {
        path.push(step);
        compare(document, value, path);
        path.pop();
    }
}
