//! The Host of a site that is one of a ring.

use jurat_content::encode_requests_padded;

use super::*;

const WIDTH: usize = 24;

fn hidden(origin: &str) -> Connection {
    let requests = ["/a", "/b"].map(|path| Request::get(format!("https://{origin}{path}")));
    Connection {
        sent: encode_requests_padded(&requests, WIDTH).unwrap().bytes.to_vec(),
        host: ExpectedHost::Hidden { width: WIDTH },
        ..Connection::new(&requests, ok(JSON, "1").repeat(2))
    }
}

fn layout(connection: &Connection, first: Selection) -> Result<Layout> {
    let selections = [first, Selection::default()];
    Ok(declare_padded(&connection.sent, &connection.received, false, &selections, WIDTH)?.layout)
}

#[test]
fn the_layout_is_the_same_for_every_member() {
    let [short, long] = ["a.example", "savings.example.de:65535"].map(hidden);
    let declared = layout(&short, reveal(&["body"])).unwrap();
    assert_eq!(declared, layout(&long, reveal(&["body"])).unwrap());
    assert!(!holds(&declared, "example"));

    let statement = short.verify(&declared).unwrap().statement;
    let hosts = statement.hidden_hosts().iter().map(|range| &short.sent[range.clone()]);
    assert_eq!(hosts.collect::<Vec<_>>(), [b"a.example               "; 2]);
    assert_eq!(statement.exchanges[1].request.headers[0], ("Host".into(), None));
}

#[test]
fn host_cannot_be_revealed() {
    let validate = |selection| validate_padded(&[get("/")], &[selection], WIDTH);
    assert_eq!(validate(reveal(&["request:header:hOst"])).unwrap_err().code(), "invalid_selection");
    assert!(validate(hide(&["request:header:Host"])).is_ok());
    let declared = layout(&hidden("a.example"), reveal(&["request:header:Host"]));
    assert_eq!(declared.unwrap_err().code(), "invalid_selection");
    let too_narrow = validate_padded(&[get("/")], &[Selection::default()], 5);
    assert_eq!(too_narrow.unwrap_err().code(), "cannot_hide");
}

#[test]
fn host_is_hidden_exactly_when_the_site_is_and_at_its_width() {
    let connection = hidden("bank.example");
    let declared = layout(&connection, Selection::default()).unwrap();
    let named = ExpectedHost::Named { site: "bank.example", port: 443 };
    for host in [
        named,
        ExpectedHost::Hidden { width: WIDTH - 1 },
        ExpectedHost::Hidden { width: WIDTH + 1 },
    ] {
        assert_eq!(Connection { host, ..connection.clone() }.refusal(&declared), "invalid_layout");
    }
    let open = connection.declare(&[reveal(&[]), reveal(&[])]).unwrap();
    assert!(open.statement.hidden_hosts().is_empty());
    assert_eq!(connection.refusal(&open.layout), "invalid_layout");
}

#[test]
fn a_page_on_another_host_of_the_site_is_hidden_too() {
    let from = |page: &str, site: &str| {
        let request = Request::get(format!("https://{site}/")).header("Origin", page);
        [request.header("Referer", format!("{page}/home?to={site}"))]
    };
    let sent_len =
        |page, site| encode_requests_padded(&from(page, site), WIDTH).map(|it| it.bytes.len());
    let lengths = [
        sent_len("https://a.example", "a.example"),
        sent_len("https://www.alpha.example", "api.alpha.example"),
        sent_len("https://online.banking.bravobank.example:8443", "api.bravobank.example"),
    ];
    assert_eq!(lengths.map(Result::unwrap), [sent_len("https://b.de", "b.de").unwrap(); 3]);
    let too_long = format!("https://{}.a.example", "w".repeat(40));
    assert_eq!(sent_len(&too_long, "a.example").unwrap_err().code(), "cannot_hide");

    let requests = from("https://www.alpha.example", "api.alpha.example");
    let shown = validate_padded(&requests, &[reveal(&["request:header:Origin"])], WIDTH);
    assert_eq!(shown.unwrap_err().code(), "invalid_selection");
}
