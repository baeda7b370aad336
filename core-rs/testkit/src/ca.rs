//! A certificate authority that lives as long as the test.

use std::sync::LazyLock;

use rcgen::{
    BasicConstraints, Certificate, CertificateParams, DnType, ExtendedKeyUsagePurpose, IsCa,
    Issuer, KeyUsagePurpose, date_time_ymd,
};

use crate::keys::{IssuerKey, Key, random};

/// When a leaf is valid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Validity {
    Current,
    Expired,
    NotYet,
}

/// What a site sends after its leaf.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chain {
    /// Its issuer.
    Complete,
    /// Nothing.
    MissingIntermediate,
    /// Two intermediates, the upper one first.
    Shuffled,
    /// A stranger's root, the issuer twice, and the root.
    Surplus,
}

/// A leaf to issue. The default is a current P-256 one for `localhost` and 127.0.0.1.
#[derive(Clone, Debug)]
pub struct Leaf {
    /// DNS names, wildcards and IP addresses.
    pub names: Vec<String>,
    pub key: Key,
    pub validity: Validity,
    pub chain: Chain,
}

impl Default for Leaf {
    fn default() -> Self {
        Self::named(&["localhost", "127.0.0.1"])
    }
}

impl Leaf {
    /// The default leaf, for other names.
    pub fn named(names: &[&str]) -> Self {
        let names = names.iter().map(|name| name.to_string()).collect();
        Self { names, key: Key::P256, validity: Validity::Current, chain: Chain::Complete }
    }
}

/// A leaf with its chain and its private key.
#[derive(Clone)]
pub struct Identity {
    /// In DER, the leaf first.
    pub chain: Vec<Vec<u8>>,
    pub chain_pem: String,
    /// In PKCS#8.
    pub key_der: Vec<u8>,
    pub key_pem: String,
    /// The root that the chain leads to.
    pub root_pem: String,
    pub(crate) key: Key,
}

/// A root, or an intermediate below one.
pub struct Ca {
    certificate: Certificate,
    issuer: Issuer<'static, IssuerKey>,
}

impl Ca {
    /// The root of every site that is given no other.
    pub fn shared() -> &'static Self {
        static SHARED: LazyLock<Ca> = LazyLock::new(Ca::generate);
        &SHARED
    }

    /// A new root, with a name of its own.
    pub fn generate() -> Self {
        Self::create("root", Key::P256, None)
    }

    fn create(role: &str, key: Key, parent: Option<&Self>) -> Self {
        let mut params = params(&[], Validity::Current);
        let name = format!("Jurat test {role} {:08x}", u32::from_le_bytes(random()));
        params.distinguished_name.push(DnType::CommonName, name);
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        params.key_usages = vec![KeyUsagePurpose::KeyCertSign];
        let key = key.issuer();
        let certificate = match parent {
            Some(parent) => params.signed_by(&key.pair, &parent.issuer),
            None => params.self_signed(&key.pair),
        };
        Self {
            certificate: certificate.expect("a CA certificate"),
            issuer: Issuer::new(params, key),
        }
    }

    /// The root in PEM.
    pub fn pem(&self) -> String {
        self.certificate.pem()
    }

    /// The root in DER.
    pub fn der(&self) -> Vec<u8> {
        self.certificate.der().to_vec()
    }

    /// Issues `leaf` through a new intermediate.
    pub fn issue(&self, leaf: &Leaf) -> Identity {
        let upper = (leaf.chain == Chain::Shuffled)
            .then(|| Self::create("intermediate", Key::P256, Some(self)));
        let issuer = Self::create("issuer", leaf.key, Some(upper.as_ref().unwrap_or(self)));
        let stranger = (leaf.chain == Chain::Surplus).then(Self::generate);

        let key = leaf.key.leaf();
        let mut params = params(&leaf.names, leaf.validity);
        params.distinguished_name.push(DnType::CommonName, "Jurat test site");
        params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
        let certificate = params.signed_by(&key, &issuer.issuer).expect("a leaf certificate");

        let sent: Vec<&Self> = match leaf.chain {
            Chain::MissingIntermediate => Vec::new(),
            Chain::Complete | Chain::Shuffled => upper.iter().chain([&issuer]).collect(),
            Chain::Surplus => stranger.iter().chain([&issuer, &issuer, self]).collect(),
        };
        let chain: Vec<_> =
            [&certificate].into_iter().chain(sent.iter().map(|ca| &ca.certificate)).collect();
        Identity {
            chain: chain.iter().map(|certificate| certificate.der().to_vec()).collect(),
            chain_pem: chain.iter().map(|certificate| certificate.pem()).collect(),
            key_der: key.serialize_der(),
            key_pem: key.serialize_pem(),
            root_pem: self.pem(),
            key: leaf.key,
        }
    }
}

fn params(names: &[String], validity: Validity) -> CertificateParams {
    let mut params = CertificateParams::new(names).expect("names in ASCII");
    let (first_year, last_year) = match validity {
        Validity::Current => (2020, 2099),
        Validity::Expired => (2020, 2021),
        Validity::NotYet => (2098, 2099),
    };
    params.not_before = date_time_ymd(first_year, 1, 1);
    params.not_after = date_time_ymd(last_year, 1, 1);
    params
}
