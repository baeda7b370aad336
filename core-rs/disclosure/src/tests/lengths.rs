//! The verifier sees lengths, and attests none that was not asked for.

use jurat_attestation::BodyPart;

use super::*;

fn length(headers: &[(String, Option<String>)]) -> Option<&str> {
    headers.iter().find(|(name, _)| name == "Content-Length").unwrap().1.as_deref()
}

#[test]
fn p8_gold_and_silver_are_attested_alike() {
    for hidden in [&[][..], &["request:body:$.tier"]] {
        let [gold, silver] = [("gold", ""), ("silver", "yes")].map(|(tier, flag)| {
            let body = format!(r#"{{"tier":"{tier}"}}"#);
            let response = format!(
                "HTTP/1.1 200 OK\r\nX-Flag: {flag}\r\nContent-Length: {}\r\n\r\n{body}",
                body.len()
            );
            let connection = Connection::new(&[post(JSON, &body)], response);
            let selection =
                Selection { hide: strings(hidden), ..claim(&[r#"$.tier in ["gold","silver"]"#]) };
            connection.verify(&connection.layout(selection)).unwrap().statement.preview()
        });
        assert_eq!(gold.exchanges, silver.exchanges);
        assert_eq!([gold.exposure[0].body_len, silver.exposure[0].body_len], [15, 17]);
        let seen = BodyPart::Hidden(if hidden.is_empty() { 15 } else { 4 });
        assert!(gold.exposure[0].request_body.contains(&seen));
    }
}

#[test]
fn a_length_is_attested_when_it_is_asked_for() {
    let connection = Connection::new(&[post(JSON, "[12]")], ok(JSON, "[1]"));
    for (selection, lengths) in [
        (reveal(&["header:content-length"]), [None, Some("3")]),
        (reveal(&["header:*"]), [None, Some("3")]),
        (reveal(&["request:header:content-length"]), [Some("4"), None]),
        (reveal(&["request:body"]), [Some("4"), None]),
        (claim(&["header:Content-Length < 9"]), [None, None]),
    ] {
        let Exchange { request, response, .. } = connection.attest(selection).unwrap();
        assert_eq!([length(&request.headers), length(&response.headers)], lengths);
    }
    let layout = Layout { asked: Vec::new(), ..connection.layout(reveal(&[])) };
    assert_eq!(connection.refusal(&layout), "invalid_layout");
}
