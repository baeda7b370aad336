use std::io::Write;
use std::net::{SocketAddr, TcpListener};

use jurat_testkit::{self as kit, ClientCertificate, Suite};
use jurat_tls::*;

use crate::client::*;

#[test]
fn a_usual_site_takes_one_connection() {
    let site = bank().start();
    assert_eq!(probe(site.address()), (Ok(TLS13), 1));
    assert_eq!(site.handshakes(), 0);
}

#[test]
fn a_hello_retry_request_names_the_group() {
    let site = bank().groups(&[kit::Group::P256]).start();
    assert_eq!(probe(site.address()), (Ok(Profile::tls13(Cipher::Aes128, Group::P256)), 1));
}

#[test]
fn aes_256_is_used_only_if_nothing_else_is_accepted() {
    let site = bank().suites(&[Suite::Aes256, Suite::Aes128]).start();
    assert_eq!(probe(site.address()), (Ok(TLS13), 1));
    site.reconfigure(bank().suites(&[Suite::Aes256]));
    assert_eq!(probe(site.address()), (Ok(Profile::tls13(Cipher::Aes256, Group::X25519)), 5));
}

#[test]
fn aes_128_in_tls_1_2_beats_aes_256_in_tls_1_3() {
    let (site, rng) = (bank().suites(&[Suite::Aes256]).start(), &mut rng());
    let mut probe = Probe::new("localhost", rng).unwrap();
    let mut attempt = || {
        let mut stream = dial(site.address());
        stream
            .write_all(&probe.hello())
            .and_then(|()| stream.shutdown(std::net::Shutdown::Write))
            .unwrap();
        probe.feed(&read_all(stream), rng).unwrap()
    };
    assert_eq!([attempt(), attempt()], [ProbeStep::Redial; 2]);
    // Only the offers with TLS 1.3 in them have been refused.
    site.reconfigure(bank().groups(&[kit::Group::X25519]));
    assert_eq!(attempt(), ProbeStep::Done(Profile { lists_p384: true, ..TLS12 }));
}

fn read_all(mut stream: std::net::TcpStream) -> Vec<u8> {
    let mut bytes = Vec::new();
    std::io::Read::read_to_end(&mut stream, &mut bytes).unwrap();
    bytes
}

#[test]
fn a_site_that_has_changed_asks_for_a_new_probe() {
    let changes = [
        (TLS13, bank().groups(&[kit::Group::P256])),
        (TLS13, bank().versions(&[kit::Version::Tls12])),
        (TLS13, bank().suites(&[Suite::Aes256])),
        (TLS12, bank().versions(&[kit::Version::Tls13])),
        (TLS12, bank().groups(&[kit::Group::P256])),
        (Profile { extended_master_secret: false, ..TLS12 }, bank()),
    ];
    for (profile, settings) in changes {
        assert_eq!(
            get(settings.start().address(), exact(profile)).unwrap_err(),
            Error::ProfileChanged
        );
    }
}

#[test]
fn a_guess_serves_both_versions_or_asks_for_a_probe() {
    let guess = |settings: kit::SiteBuilder| {
        get(settings.start().address(), Offer::guess()).map(|fetched| fetched.site.profile())
    };
    assert_eq!(guess(bank()), Ok(TLS13));
    let old = bank().versions(&[kit::Version::Tls12]).groups(&[kit::Group::P256]);
    assert_eq!(guess(old), Ok(Profile { group: Group::P256, ..TLS12 }));
    assert_eq!(guess(bank().groups(&[kit::Group::P256])), Err(Error::ProfileChanged));
}

#[test]
fn the_scripted_sites_refusals_are_named() {
    for version in [kit::Version::Tls13, kit::Version::Tls12] {
        let cause =
            |settings: kit::SiteBuilder| probe(settings.versions(&[version]).start().address()).0;
        assert_eq!(cause(bank().suites(&[Suite::ChaCha20])), Err(Error::OnlyChaCha20));
        assert_eq!(cause(bank().alpn(&["h2"])), Err(Error::OnlyHttp2));
        assert!(cause(bank().alpn(&[])).is_ok());
        let site =
            bank().versions(&[version]).client_certificate(ClientCertificate::Required).start();
        assert_eq!(probe_and_get(site.address()).unwrap_err(), Error::ClientCertificateRequired);
    }
}

/// Probes a server that gives each of `connections` the same answer.
fn probe_answering(answer: &'static [u8], connections: usize) -> (Result<Profile>, usize) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address: SocketAddr = listener.local_addr().unwrap();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().take(connections).flatten() {
            stream.write_all(answer).unwrap();
            stream.shutdown(std::net::Shutdown::Write).ok();
            std::io::copy(&mut stream, &mut std::io::sink()).ok();
        }
    });
    probe(address)
}

#[test]
fn a_site_that_is_not_tls_or_refuses_everything_is_named() {
    assert_eq!(probe_answering(b"HTTP/1.1 400 Bad Request\r\n\r\n", 1), (Err(Error::NotTls), 1));
    assert_eq!(probe_answering(&[21, 3, 3, 0, 2, 2, 112], 1), (Err(Error::UnknownName), 1));
    assert_eq!(probe_answering(&[21, 3, 3, 0, 2, 2, 40], 9), (Err(Error::HandshakeRefused), 9));
    assert_eq!(probe_answering(b"", 9), (Err(Error::HandshakeRefused), 9));
}
