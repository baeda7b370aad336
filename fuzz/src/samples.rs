//! What the seeds are made of.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD as BASE64};
use p256::ecdsa::{Signature, SigningKey, signature::Signer};
use serde_json::Value;

pub const JSON: &str = r#" {"a":[{"k":"x","v":1},2,{"k":"y\u00e9","v":-3.5e1,"t":true}], "b" : "1,204.50 EUR","born":"1990-02-28","the name":null}"#;
pub const PAGE: &str = r#"<!doctype html><meta charset=utf-8><title>A</title><!-- <b>1</b> --><div class="a b" data-k='x'><p id=n>7</p><table><tr><td>Balance: <td><b> &euro;1,204.50 </b></table><ul><li>Zo&#235;<li>1990-02-28</ul></div><svg><g/></svg><script id=d>{"z":[5]}</script>"#;

pub const JSON_SELECTORS: &[&str] = &[
    "$",
    "$.b",
    "$.a[1]",
    "$['the name']",
    "$.a[?@.k=='y\\u00e9'].v",
    "$.a[?(@.v == -35)]",
    "$.a[?@.t==true].k",
];
pub const PAGE_SELECTORS: &[&str] = &[
    "css:#n",
    "css:div.a.b[data-k^='x'] > p",
    "css:td + td b",
    "css:li:nth-child(2)",
    "css:#d $.z[0]",
    "text:Balance: {} Zo",
];
/// It has decoys in every kind of element that hides them, and odd spelling.
pub const TRICKY_PAGE: &str = r#"<!doctype html><textarea><b id=x>1</textarea><script>var s = {"n":2}; '<b id=x>'</script><template><b id=x>3</template><noscript><b id=x></noscript><DIV Id = 'a' title='>' data-p='{&quot;n&quot;:4}'><b id=x/ class=k>5<!-- -->6</b><br><p>Sum: 7 EUR<p><i>8</i><input value="&lt;9"></div>"#;
pub const TRICKY_SELECTORS: &[&str] = &[
    "css:#a > b",
    "css:b[id='x/' i]:not(.z, i)",
    "css:div p:has(> i):last-of-type",
    "css:body > :is(div, p) > :nth-last-child(2n + 4)",
    "css:#a b ~ p input@value",
    "css:#a@data-p $.n",
    "css:#a text:Sum: {} EUR",
    "after:var s = $.n",
    "count(css:#a p)",
];
pub const LIST: &str = r#"{"l":[{"k":"a\/b","n":-1.50,"t":true},{"k":"Zo\u00eb","n":10,"u":{"w":[0,7]}},"x"],"d":"{\"e\":[{\"k\":4}]}"}"#;
pub const SEARCHES: &[&str] = &[
    "$.l[?@.k=='a/b'].n",
    "$.l[?@.k>'Zoe' && @.k<'a'].n",
    "$.l[?@.t==true || @.n==11].k",
    "$.l[?@.n>=0 && !(@.n!=10)].k",
    "$.l[?@.k && !@.t].u",
    "$.l[?@.u.w[1]==7].n",
    "$.l[?@=='x']",
    "$.l.[-3].n",
    "$.*[*].u.w[-1]",
    "$..w",
    "$.d $.e[?@.k>3].k",
];
pub const OTHER_SELECTORS: &[&str] = &["body", "header:*", "header:x-total", "trailer:Digest"];
pub const REQUEST_SELECTORS: &[&str] = &[
    "request:header:Accept",
    "request:query:id",
    "request:path:1",
    "request:body",
    "request:body:$.pin",
    "request:form:pin",
];
pub const REQUESTS: &[&str] = &[
    "GET https://bank.example/u/17?id=3&view\nAccept: */*",
    "HEAD https://[::1]:8443?%41=é#top\nHost: [::1]:8443",
    "POST https://bank.example/u/17?id=3\nContent-Type: application/json\n\n{\"pin\":\"12\",\"n\":3}",
    "POST https://bank.example/u/17\nContent-Type: application/x-www-form-urlencoded\n\npin=12&n=3",
];
pub const RESPONSES: &[&str] = &[
    "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: 7\r\n\r\n{\"b\":1}",
    "HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\nHTTP/1.1 204 No Content\r\nX-Total:  5 \r\n\r\n",
    "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n3;e=\"x\"\r\n{\"b\r\n4\r\n\":1}\r\n0\r\nDigest: 7\r\n\r\n",
    "HTTP/1.0 302 Found\r\nContent-Encoding: identity\r\nContent-Type: text/html; charset=latin1\r\n\r\n<p id=n>7</p>",
];

macro_rules! test_file {
    ($path:literal) => {
        include_str!(concat!("../../core-rs/attestation/tests/", $path))
    };
}

pub const ATTESTATION: &str = test_file!("fixtures/attestation.jws");
pub const PRESENTATION: &str = test_file!("fixtures/presentation.jws");
pub const OPENINGS: &str = test_file!("fixtures/openings.json");
pub const TEMPLATE: &str = test_file!("fixtures/template.json");
pub const KEY: &str = test_file!("fixtures/key.json");
pub const JWKS: &str = test_file!("fixtures/jwks.json");
/// A time at which the frozen files are valid.
pub const NOW: u64 = 1_798_171_260;

pub fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// The JSON of a token's header (0) or payload (1).
pub fn segment(token: &str, index: usize) -> String {
    String::from_utf8(BASE64.decode(token.split('.').nth(index).unwrap()).unwrap()).unwrap()
}

/// A token with an empty signature.
pub fn unsigned(header: &str, payload: &str) -> String {
    format!("{}.{}.", BASE64.encode(header), BASE64.encode(payload))
}

/// Completes an [`unsigned`] token, with a private key in the form of a JWK.
pub fn sign(token: String, key: &Value) -> String {
    let key = SigningKey::from_slice(&BASE64.decode(key["d"].as_str().unwrap()).unwrap()).unwrap();
    let signature: Signature = key.sign(&token.as_bytes()[..token.len() - 1]);
    token + &BASE64.encode(signature.to_bytes())
}

/// `document` as each case of the attestation crate's vectors edits it under the name `member`.
pub fn variants(document: &str, member: &str) -> Vec<String> {
    let files = [
        test_file!("vectors/bodies.json"),
        test_file!("vectors/exchanges.json"),
        test_file!("vectors/presentations.json"),
        test_file!("vectors/templates.json"),
        test_file!("vectors/tokens.json"),
    ];
    let cases = files.map(|file| serde_json::from_str::<Vec<Value>>(file).unwrap()).concat();
    let edited = |case: &Value| {
        let mut document = json(document);
        for (pointer, value) in case[member].as_object().into_iter().flatten() {
            let (parent, last) = pointer.rsplit_once('/').unwrap();
            match (document.pointer_mut(parent).unwrap(), value == "$remove") {
                (Value::Array(items), _) if last == "-" => items.push(value.clone()),
                (Value::Array(items), true) => drop(items.remove(last.parse().unwrap())),
                (Value::Array(items), false) => {
                    items[last.parse::<usize>().unwrap()] = value.clone()
                }
                (Value::Object(members), true) => drop(members.remove(last)),
                (parent, _) => parent[last] = value.clone(),
            }
        }
        document.to_string()
    };
    cases.iter().map(edited).collect()
}
