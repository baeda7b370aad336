//! The scripted site, as rustls's own client sees it.

use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use jurat_testkit::{Ca, Script, Site, Suite, Version};
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};

const REQUEST: &str = "GET /a.json?x=1 HTTP/1.1\r\nConnection: Close\r\n\r\n";

fn fetch(site: &Site, request: &str) -> io::Result<String> {
    let mut roots = RootCertStore::empty();
    roots.add(Ca::shared().der().into()).unwrap();
    #[allow(deprecated, reason = "the site has no ML-KEM either")]
    let config =
        ClientConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
    let config = config
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_root_certificates(roots)
        .with_no_client_auth();
    let connection = ClientConnection::new(config.into(), "localhost".try_into().unwrap()).unwrap();
    let mut stream = StreamOwned::new(connection, TcpStream::connect(site.address())?);
    stream.write_all(request.as_bytes())?;
    let mut response = String::new();
    stream.read_to_string(&mut response).map(|_| response)
}

#[test]
fn scripted_records_are_valid_tls() {
    for version in [Version::Tls13, Version::Tls12] {
        for suite in [Suite::Aes128, Suite::Aes256, Suite::ChaCha20] {
            let script = Script::new()
                .read_request()
                .ticket()
                .write_padded("ab", 99)
                .write_records("cde", 1)
                .close_notify();
            let site = Site::builder()
                .versions(&[version])
                .suites(&[suite])
                .fragment_size(50)
                .script(script)
                .start();
            assert_eq!(fetch(&site, REQUEST).unwrap(), "abcde");
            assert_eq!(site.requests(), [REQUEST.as_bytes()]);
        }
    }
}

#[test]
fn each_connection_gets_its_own_script_and_the_last_repeats() {
    let read = || Script::new().read_request();
    let site = Site::builder()
        .script(read().write("cut"))
        .script(read().reset())
        .script(Script::reply("whole"))
        .start();
    let outcomes = [(); 4].map(|()| fetch(&site, REQUEST).map_err(|error| error.kind()));
    assert_eq!(
        outcomes,
        [
            Err(ErrorKind::UnexpectedEof),
            Err(ErrorKind::ConnectionReset),
            Ok("whole".into()),
            Ok("whole".into())
        ]
    );
    site.wait_until_idle();
    assert_eq!(
        (site.connections(), site.handshakes(), site.application_bytes()),
        (4, 4, 4 * REQUEST.len())
    );
}

#[test]
fn files_are_served_to_pipelined_requests() {
    let site = Site::builder().file("a.json", "[1]").start();
    let responses = fetch(&site, &format!("GET /none HTTP/1.1\r\n\r\n{REQUEST}")).unwrap();
    assert!(
        responses.starts_with("HTTP/1.1 404")
            && responses.ends_with("json\r\nContent-Length: 3\r\n\r\n[1]")
    );
}

#[test]
fn a_slow_handshake_is_dropped() {
    let site = Site::builder().handshake_deadline(Duration::from_millis(20)).start();
    assert_eq!(TcpStream::connect(site.address()).unwrap().read(&mut [0]).unwrap(), 0);
}
