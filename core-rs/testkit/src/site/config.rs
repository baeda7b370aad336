//! Turns a site's settings into rustls's.

use std::sync::Arc;

use rustls::crypto::CryptoProvider;
use rustls::crypto::ring::{cipher_suite::*, kx_group, sign::any_supported_type};
use rustls::pki_types::PrivateKeyDer;
use rustls::server::WebPkiClientVerifier;
use rustls::sign::{CertifiedKey, Signer, SigningKey, SingleCertAndKey};
use rustls::{RootCertStore, ServerConfig, SignatureAlgorithm, SignatureScheme, version};

use crate::{Ca, ClientCertificate, Group, Identity, Key, SiteBuilder, Suite, Version};

pub(super) struct Config {
    pub settings: SiteBuilder,
    pub tls: ServerConfig,
}

impl Config {
    pub fn new(settings: SiteBuilder) -> Arc<Self> {
        assert!(
            settings.extended_master_secret,
            "rustls cannot turn the extended master secret off: use a stock server"
        );
        let provider = Arc::new(provider(&settings));
        let versions = settings.versions.iter().map(|version| match version {
            Version::Tls11 => panic!("rustls has no TLS 1.1: use a stock server"),
            Version::Tls12 => &version::TLS12,
            Version::Tls13 => &version::TLS13,
        });
        let mut roots = RootCertStore::empty();
        roots.add(Ca::shared().der().into()).expect("the test root");
        let clients = WebPkiClientVerifier::builder_with_provider(roots.into(), provider.clone());
        let clients = match settings.client_certificate {
            ClientCertificate::None => Ok(WebPkiClientVerifier::no_client_auth()),
            ClientCertificate::Optional => clients.allow_unauthenticated().build(),
            ClientCertificate::Required => clients.build(),
        };
        let mut tls = ServerConfig::builder_with_provider(provider)
            .with_protocol_versions(&versions.collect::<Vec<_>>())
            .expect("a suite for the versions")
            .with_client_cert_verifier(clients.expect("a client verifier"))
            .with_cert_resolver(Arc::new(SingleCertAndKey::from(certified_key(
                &settings.identity,
            ))));
        tls.ignore_client_order = true;
        tls.enable_secret_extraction = true;
        tls.alpn_protocols = match &settings.alpn {
            Some(names) => names.iter().map(|name| name.clone().into_bytes()).collect(),
            None => vec![b"http/1.1".to_vec()],
        };
        Arc::new(Self { settings, tls })
    }
}

#[allow(deprecated, reason = "the default groups, which lack ML-KEM, are replaced")]
fn provider(settings: &SiteBuilder) -> CryptoProvider {
    let suites = settings.suites.iter().flat_map(|suite| match suite {
        Suite::Aes128 => [
            TLS13_AES_128_GCM_SHA256,
            TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256,
            TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,
        ],
        Suite::Aes256 => [
            TLS13_AES_256_GCM_SHA384,
            TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384,
            TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,
        ],
        Suite::ChaCha20 => [
            TLS13_CHACHA20_POLY1305_SHA256,
            TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256,
            TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256,
        ],
        Suite::Cbc => panic!("rustls has no CBC: use a stock server"),
    });
    let groups = settings.groups.iter().map(|group| match group {
        Group::X25519 => kx_group::X25519,
        Group::P256 => kx_group::SECP256R1,
        Group::P384 => kx_group::SECP384R1,
        Group::P521 => panic!("rustls has no P-521: use a stock server"),
    });
    CryptoProvider {
        cipher_suites: suites.collect(),
        kx_groups: groups.collect(),
        ..rustls::crypto::ring::default_provider()
    }
}

fn certified_key(identity: &Identity) -> CertifiedKey {
    let key = any_supported_type(&PrivateKeyDer::Pkcs8(identity.key_der.as_slice().into()))
        .expect("the site's key");
    let key = match identity.key {
        Key::RsaPss | Key::SecondRsa => Arc::new(Preferring(key, SignatureScheme::RSA_PSS_SHA256)),
        Key::RsaPkcs1Sha384 => Arc::new(Preferring(key, SignatureScheme::RSA_PKCS1_SHA384)),
        _ => key,
    };
    CertifiedKey::new(identity.chain.iter().map(|der| der.clone().into()).collect(), key)
}

/// A key that uses one scheme wherever that is allowed.
#[derive(Debug)]
struct Preferring(Arc<dyn SigningKey>, SignatureScheme);

impl SigningKey for Preferring {
    fn choose_scheme(&self, offered: &[SignatureScheme]) -> Option<Box<dyn Signer>> {
        self.0.choose_scheme(if offered.contains(&self.1) {
            std::slice::from_ref(&self.1)
        } else {
            offered
        })
    }

    fn algorithm(&self) -> SignatureAlgorithm {
        self.0.algorithm()
    }
}
