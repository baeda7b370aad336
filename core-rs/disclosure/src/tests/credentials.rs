//! Whether several requests are of one login.

use jurat_content::encode_requests_padded;

use super::*;

const EQUALITY: Refusal = "the equality of the requests' credentials";

/// One request for each list of `Name: value` lines.
fn requests(heads: &[&str]) -> Vec<Request> {
    let with = |request: Request, line: &str| {
        let (name, value) = line.split_once(':').unwrap();
        request.header(name, value)
    };
    heads.iter().map(|head| head.lines().fold(get("/"), with)).collect()
}

/// What an honest prover has attested, and what becomes of a prover that says "the same" anyway.
fn outcome(heads: &[&str], shown: &[&[&str]]) -> (bool, Option<Refusal>) {
    let connection = Connection::new(&requests(heads), ok(JSON, "1").repeat(heads.len()));
    let selections = (0..heads.len()).map(|at| reveal(shown.get(at).unwrap_or(&&[][..])));
    let layout = connection.declare(&selections.collect::<Vec<_>>()).unwrap().layout;
    let honest = connection.verify(&layout).unwrap();
    assert_eq!(honest.statement.preview().same_credentials, honest.statement.same_credentials());
    let plain = connection.verify(&Layout { same_credentials: false, ..layout.clone() }).unwrap();
    assert_eq!(honest.and_gates, plain.and_gates);
    let claimed = connection.verify(&Layout { same_credentials: true, ..layout });
    (honest.statement.same_credentials(), claimed.err())
}

#[test]
fn s11_the_same_credentials_are_attested() {
    for heads in [
        &["", ""][..],
        &["Cookie: ann", "cOOkie: ann", "Cookie: ann"],
        &["Cookie: a\nX-Key: k\nCookie: b", "X-Key: k\nCookie: a\nCookie: b"],
        &["Cookie: ann\nAccept: a/b\nReferer: x", "Cookie: ann\nAccept: c/d\nSec-Fetch-Mode: cors"],
        &["Cookie:", "Cookie:"],
    ] {
        assert_eq!(outcome(heads, &[]), (true, None), "{heads:?}");
    }
    let key: &[&str] = &["request:header:X-Key"];
    assert_eq!(outcome(&["X-Key: ann", "X-Key: ann"], &[key]), (true, None));
    assert_eq!(outcome(&["X-Key: ann", "X-Key: bob"], &[key, key]), (true, None));

    let long = format!("Cookie: {}", "a".repeat(9000));
    assert_eq!(outcome(&[&format!("{long}a"), &format!("{long}a")], &[]), (true, None));
    assert_eq!(outcome(&[&format!("{long}a"), &format!("{long}b")], &[]), (false, Some(EQUALITY)));
}

#[test]
fn s11_other_credentials_are_not_attested_and_cannot_be_claimed() {
    for (heads, refusal) in [
        (&["Cookie: ann", "Cookie: bob"][..], EQUALITY),
        (&["Cookie: ann", "Cookie: ann", "cookie: bob"], EQUALITY),
        (&["Cookie: a\nAuthorization: ann", "Cookie: a\nAuthorization: bob"], EQUALITY),
        (&["X-Key: ann", "X-Key: bob"], EQUALITY),
        (&["Cookie: ann\nCookie: bob", "Cookie: bob\nCookie: ann"], EQUALITY),
        (&["X-Key: ann\nX_Key: bob", "X_Key: bob\nX-Key: ann"], "invalid_layout"),
        (&["Cookie: ann", "Cookie: ann2"], "invalid_layout"),
        (&["Cookie: ann", "Cookie: ann\nCookie: bob"], "invalid_layout"),
        (&["Cookie: ann", "Cookie: ann\nX-User: bob"], "invalid_layout"),
        (&["Cookie: ann", ""], "invalid_layout"),
        (&["Cookie:", ""], "invalid_layout"),
        (&["Cookie: ann"], "invalid_layout"),
    ] {
        assert_eq!(outcome(heads, &[]), (false, Some(refusal)), "{heads:?}");
    }
    let (cookie, key): (&[&str], &[&str]) = (&["request:header:Cookie"], &["request:header:X-Key"]);
    for (heads, shown) in [
        (["Cookie: ann", "Cookie: bob"], [cookie, cookie]),
        (["X-Key: ann", "X-Key: bob"], [key, &[]]),
        (["X-Key: ann", "X-Key: bob"], [&[], key]),
    ] {
        assert_eq!(outcome(&heads, &shown), (false, Some(EQUALITY)), "{heads:?}");
    }
}

#[test]
fn s11_a_hidden_site_s_padding_is_no_difference() {
    let is_same = |heads: &[&str]| {
        let requests = requests(heads);
        let connection = Connection {
            sent: encode_requests_padded(&requests, 24).unwrap().bytes.to_vec(),
            host: ExpectedHost::Hidden { width: 24 },
            ..Connection::new(&requests, ok(JSON, "1").repeat(2))
        };
        let selections = [reveal(&[]), reveal(&[])];
        let declared =
            declare_padded(&connection.sent, &connection.received, false, &selections, 24);
        connection.verify(&declared.unwrap().layout).unwrap().statement.same_credentials()
    };
    assert!(is_same(&["Cookie: ann@bank.example", "Cookie: ann@bank.example"]));
    assert!(!is_same(&["Cookie: ann@bank.example", "Cookie: bob@bank.example"]));
}
