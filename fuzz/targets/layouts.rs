//! Honest layouts, which must be proven, and arbitrary ones, which must prove nothing false.
#![no_main]

use jurat_content::encode_requests;
use jurat_disclosure::*;
use jurat_fuzz::connection::{Connection, showing};
use jurat_fuzz::samples::*;
use jurat_fuzz::{first_parts, plant, position, request, response, seed, texts};

/// Greater statements are checked and not run.
const MAX_RUN_GATES: u64 = 300_000;
const COOKIE: &str = "c00k1e-0f-th3-us3r";
const CONTENT_TYPES: [&str; 4] =
    ["application/json", "text/html", "text/html; charset=windows-1252", "text/plain"];
/// In place of a content type: the input is the whole response.
const RAW: u8 = 4;

libfuzzer_sys::fuzz_target!(init: plant(seeds), |data: &[u8]| match data {
    [0..128, content_type, chunk_len, data @ ..] => honest(*content_type, *chunk_len, data),
    [_, data @ ..] => arbitrary(data),
    [] => {}
});

fn seeds() -> Vec<Vec<u8>> {
    let shown = |selectors: &[&str]| selectors.iter().map(|text| format!("r{text}")).collect();
    let mut of_json: Vec<String> = shown(&[JSON_SELECTORS, OTHER_SELECTORS].concat());
    let mut of_page: Vec<String> = shown(PAGE_SELECTORS);
    let hidden = ["c$.a[1] > 1", "c$.b contains \"EUR\"", "m$.born", "m$.b", "cheader:x-total > 5"];
    of_json.extend(hidden.map(String::from));
    let hidden = ["ccss:b >= 1000", "ccss:#d $.z[0] == 5", "mcss:li + li as text(12)"];
    of_page.extend(hidden.map(String::from));

    let mut seeds = Vec::new();
    for (exchange, (wishes, body)) in [(of_json, JSON), (of_page, PAGE)].into_iter().enumerate() {
        for wish in wishes {
            let parts = [&wish, REQUESTS[0], body];
            seeds.extend([0, 9].map(|chunk_len| seed(&[0, exchange as u8, chunk_len], &parts)));
            let mut selections = [selection("hrequest:path:1"), selection("hrequest:body:$.pin")];
            selections[exchange] = selection(&wish);
            let layout = sample().declare(&selections).expect(&wish).layout;
            seeds.push(seed(&[128], &[postcard::to_allocvec(&layout).unwrap()]));
        }
    }
    for (selector, request) in REQUEST_SELECTORS.iter().flat_map(|s| [(s, 2), (s, 3)]) {
        let wishes = [format!("r{selector}"), format!("h{selector}")];
        seeds.extend(wishes.map(|wish| seed(&[0, 0, 0], &[&wish, REQUESTS[request], "1"])));
    }
    seeds.extend(RESPONSES.iter().map(|text| seed(&[0, RAW, 1], &["rbody", REQUESTS[0], text])));
    seeds
}

/// Each line is a wish, after a letter for its kind.
fn selection(text: &str) -> Selection {
    let lines = |kind| text.lines().filter_map(move |line| line.strip_prefix(kind));
    let mut wishes = Selection::default();
    [wishes.reveal, wishes.claims, wishes.commit, wishes.hide] =
        ['r', 'c', 'm', 'h'].map(|kind| lines(kind).take(3).map(String::from).collect());
    wishes
}

fn sample() -> Connection {
    let sent = encode_requests(&[request(REQUESTS[0]), request(REQUESTS[2])]).unwrap();
    let json = response(CONTENT_TYPES[0], JSON.as_bytes(), 50);
    let page = response(CONTENT_TYPES[1], PAGE.as_bytes(), 0);
    Connection { sent, received: [json, page].concat(), close_notify: false }
}

/// A failure here would strike an honest user at the end of a proof.
fn honest(content_type: u8, chunk_len: u8, data: &[u8]) {
    let ([wishes, text], [_, _, body]) = (texts(data), first_parts(data));
    let (requests, selections) = ([request(&text).header("Cookie", COOKIE)], [selection(&wishes)]);
    if validate(&requests, &selections, None).is_err() {
        return;
    }
    let received = match CONTENT_TYPES.get(usize::from(content_type % (RAW + 1))) {
        Some(content_type) => response(content_type, body, chunk_len),
        None => body.into(),
    };
    let sent = encode_requests(&requests).unwrap();
    let connection = Connection { sent, received, close_notify: chunk_len & 1 == 1 };
    let Ok(declared) = connection.declare(&selections) else { return };

    let bytes = postcard::to_allocvec(&declared.layout).unwrap();
    let has_cookie = |bytes| position(bytes, COOKIE.as_bytes()).is_some();
    assert!(!has_cookie(&bytes) || has_cookie(data) || wishes.to_lowercase().contains("cookie"));
    let layout: Layout = postcard::from_bytes(&bytes).unwrap();
    assert_eq!(layout, declared.layout);
    let statement = connection.check(&layout).unwrap();
    assert_eq!(statement.preview(), declared.statement.preview());
    if statement.cost().and_gates <= MAX_RUN_GATES {
        let commitments = statement.exchanges()[0].commitments.len();
        assert_eq!(connection.run(&statement, &declared.committed), Ok(commitments));
    }
}

/// Whatever is proven of the sample's JSON or headers, an honest prover could have proven.
fn arbitrary(data: &[u8]) {
    let Ok(layout) = postcard::from_bytes::<Layout>(data) else { return };
    let connection = sample();
    let Ok(statement) = connection.check(&layout) else { return };
    statement.preview();
    let committed = vec![0; layout.committed_len()];
    if statement.cost().and_gates > MAX_RUN_GATES || connection.run(&statement, &committed).is_err()
    {
        return;
    }
    let exchange = &statement.exchanges()[0];
    let honestly = |selection| connection.declare(&[selection, Selection::default()]).unwrap();
    for field in &exchange.fields {
        let truth = honestly(showing(&field.selector));
        assert_eq!(truth.statement.exchanges()[0].fields[0], *field);
    }
    for claim in &exchange.claims {
        let number = claim.value.as_str().filter(|_| claim.kind == "number");
        let value = number.map_or(claim.value.to_string(), String::from);
        let format = claim.format.as_ref().map_or(String::new(), |format| format!(" as {format}"));
        let mut claiming = Selection::default();
        claiming.claims.push(format!("{} {} {value}{format}", claim.selector, claim.op));
        honestly(claiming);
    }
}
