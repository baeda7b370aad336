use jurat_testkit::rfc8448::*;
use jurat_tls::*;

use crate::client::{TLS12, TLS13, exact, hello, rng};

/// Yields the private key of the RFC's client.
struct Fixed;

impl rand_core::TryRng for Fixed {
    type Error = std::convert::Infallible;

    fn try_next_u32(&mut self) -> std::result::Result<u32, Self::Error> {
        unreachable!("X25519 asks for bytes")
    }

    fn try_next_u64(&mut self) -> std::result::Result<u64, Self::Error> {
        unreachable!("X25519 asks for bytes")
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> std::result::Result<(), Self::Error> {
        bytes.copy_from_slice(&CLIENT_PRIVATE_KEY);
        Ok(())
    }
}

impl rand_core::TryCryptoRng for Fixed {}

#[test]
fn rfc_8448_from_the_private_key_to_the_first_record() {
    let cipher = Cipher::Aes128;
    let key = Ephemeral::new(Group::X25519, &mut Fixed);
    assert_eq!(key.share(), CLIENT_SHARE);
    assert_eq!(*key.agree(&SITE_SHARE).unwrap(), SHARED_SECRET);
    assert_eq!(tls13::handshake_salt(cipher), HANDSHAKE_SALT);

    let secret = tls13::HandshakeSecret::new(cipher, &SHARED_SECRET);
    assert_eq!(secret.as_bytes(), HANDSHAKE_SECRET);
    assert_eq!(*secret.traffic(&HELLO_HASH).client, CLIENT_HANDSHAKE_SECRET);
    assert_eq!(*secret.traffic(&HELLO_HASH).site, SITE_HANDSHAKE_SECRET);
    assert_eq!(
        *tls13::verify_data(cipher, &CLIENT_HANDSHAKE_SECRET, &HANDSHAKE_HASH),
        CLIENT_VERIFY_DATA
    );
    assert_eq!(*secret.derived(), DERIVED_SECRET);
    assert_eq!(secret.master().as_bytes(), MASTER_SECRET);

    let application = secret.master().traffic(&HANDSHAKE_HASH);
    assert_eq!(*application.client, CLIENT_APPLICATION_SECRET);
    assert_eq!(*application.site, SITE_APPLICATION_SECRET);
    let client = tls13::traffic_key(cipher, &application.client).unwrap();
    let site = tls13::traffic_key(cipher, &application.site).unwrap();
    assert_eq!((&client.key()[..], &client.iv()[..]), (&CLIENT_KEY[..], &CLIENT_IV[..]));
    assert_eq!((&site.key()[..], &site.iv()[..]), (&SITE_KEY[..], &SITE_IV[..]));
    assert_eq!(
        client.seal(0, ContentType::ApplicationData, &(0..50).collect::<Vec<u8>>()),
        CLIENT_RECORD
    );
    assert_eq!(tls13::hkdf_label("key", &[], 16), b"\x00\x10\x09tls13 key\x00");
}

#[test]
fn a_key_exchange_refuses_shares_off_the_curve_or_of_small_order() {
    for group in Group::ALL {
        let mut share = Ephemeral::new(group, &mut rng()).share();
        assert_eq!(share.len(), group.share_len());
        let secret = Ephemeral::new(group, &mut rng()).agree(&share).unwrap();
        assert_eq!(secret.len(), if group == Group::P384 { 48 } else { 32 });
        share[1..].fill(0);
        share[0] = if group == Group::X25519 { 1 } else { 4 };
        assert!(Ephemeral::new(group, &mut rng()).agree(&share).is_err());
        assert!(Ephemeral::new(group, &mut rng()).agree(&[]).is_err());
    }
}

/// The verifier rebuilds these bytes, so a change to them is a change of Jurat's protocol.
#[test]
fn s4_the_client_hello_is_frozen() {
    let digest = |offer| {
        let hash = Cipher::Aes128.hash(&hello("bank.example", offer).unwrap().0.record());
        u64::from_be_bytes(hash[..8].try_into().unwrap())
    };
    assert_eq!(
        [exact(TLS13), exact(TLS12), Offer::guess()].map(digest),
        [14414610299235314358, 5508940306823810807, 14914489128296320417]
    );
}

#[test]
fn a_profile_has_a_frozen_encoding_and_is_validated() {
    let profile = Profile::tls12(Cipher::Aes256, Group::P384, false);
    assert_eq!(postcard::to_allocvec(&profile).unwrap(), [0, 1, 2, 0, 1]);
    assert!(postcard::from_bytes::<Profile>(&[0, 1, 3, 0, 1]).is_err());
    assert!(Offer::exact(Profile { lists_p384: false, ..profile }).is_err());
    assert!(Offer::exact(Profile { extended_master_secret: true, ..TLS13 }).is_err());
}

#[test]
fn a_host_is_normalised_and_an_address_gets_no_sni() {
    let record = |host: &str| hello(host, exact(TLS12)).map(|(hello, _)| hello.record());
    assert_eq!(record("Bank.Example."), record("bank.example"));
    assert_eq!(record("[::1]").unwrap(), record("127.0.0.1").unwrap());
    assert_eq!(
        record("bank.example").unwrap().len(),
        record("::1").unwrap().len() + 9 + "bank.example".len()
    );
    for host in [
        "",
        "a b",
        "bank.example:443",
        "bänk.example",
        "*.example",
        "a..",
        "[x]",
        &"a.".repeat(40_000),
    ] {
        assert_eq!(record(host), Err(Error::BadHost), "{host}");
    }
}

#[test]
fn a_key_share_must_fit_the_offer() {
    let build = |profile, share| {
        ClientHello::new("a.example", [0; 32], [0; 32], exact(profile), share).is_ok()
    };
    assert!(build(TLS13, Some(&CLIENT_SHARE)));
    assert!(!build(TLS13, None));
    assert!(!build(TLS12, Some(&CLIENT_SHARE)));
    assert!(!build(Profile::tls13(Cipher::Aes128, Group::P256), Some(&[4; 65])));
}
