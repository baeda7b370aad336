//! Checks a certificate chain with rustls's webpki, and says what is wrong with a bad one.

use std::sync::Arc;
use std::time::Duration;

use rustls_pki_types::pem::PemObject;
use rustls_pki_types::{CertificateDer, ServerName, TrustAnchor, UnixTime};
use webpki::{EndEntityCert, KeyUsage};

use crate::client_hello::server_name;
use crate::codec::Reader;
use crate::signature::CHAIN_ALGORITHMS;
use crate::{Error, Result, Version};

const MAX_CHAIN: usize = 32;
const NAMES_SHOWN: usize = 3;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Which kind of root a chain ended in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trust {
    /// One of Mozilla's roots.
    WebPki,
    /// Only an extra root.
    Extra,
}

/// Mozilla's roots, and any extra ones. The default has no extra ones. Cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Roots {
    extra: Arc<[TrustAnchor<'static>]>,
}

impl Roots {
    /// Adds the roots in `files`. Each holds PEM certificates, or one certificate in DER.
    pub fn new(files: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Result<Self> {
        let mut extra = Vec::new();
        for file in files {
            extra.extend(read_roots(file.as_ref())?);
        }
        Ok(Self { extra: extra.into() })
    }

    /// Checks a chain in DER, the site's own certificate first, for `host` at `now` (seconds since
    /// 1970). Revocation is not checked.
    pub fn verify(&self, chain: &[Vec<u8>], host: &str, now: u64) -> Result<Trust> {
        self.verify_for(chain, &server_name(host)?, now)
    }

    pub(crate) fn verify_for(
        &self,
        chain: &[Vec<u8>],
        name: &ServerName<'_>,
        now: u64,
    ) -> Result<Trust> {
        if chain.len() > MAX_CHAIN {
            return Err(TOO_MANY);
        }
        let chain: Vec<_> = chain.iter().map(|der| CertificateDer::from(der.as_slice())).collect();
        let (leaf, intermediates) = chain.split_first().ok_or(Error::Protocol("no certificate"))?;
        let leaf = EndEntityCert::try_from(leaf)
            .map_err(|_| Error::BadCertificate("it cannot be read"))?;
        let time = UnixTime::since_unix_epoch(Duration::from_secs(now));
        let ends_in = |anchors| {
            leaf.verify_for_usage(
                CHAIN_ALGORITHMS,
                anchors,
                intermediates,
                time,
                KeyUsage::server_auth(),
                None,
                None,
            )
            .map(drop)
        };
        // Mozilla's roots go first, so that an extra root never relabels a public site.
        let trust = match ends_in(webpki_roots::TLS_SERVER_ROOTS) {
            Ok(()) => Trust::WebPki,
            Err(public) => match ends_in(&self.extra) {
                Ok(()) => Trust::Extra,
                Err(webpki::Error::UnknownIssuer) => {
                    return Err(self.explain(public, &leaf, intermediates));
                }
                Err(extra) => return Err(self.explain(extra, &leaf, intermediates)),
            },
        };
        leaf.verify_is_valid_for_subject_name(name).map_err(|_| wrong_name(&leaf, name))?;
        Ok(trust)
    }

    fn explain(
        &self,
        error: webpki::Error,
        leaf: &EndEntityCert<'_>,
        intermediates: &[CertificateDer<'_>],
    ) -> Error {
        use webpki::Error::*;
        let self_issued = leaf.subject() == leaf.issuer();
        let issuer_sent = intermediates
            .iter()
            .filter_map(|der| EndEntityCert::try_from(der).ok())
            .any(|other| other.subject() == leaf.issuer());
        let issuer_added = self.extra.iter().any(|anchor| *anchor.subject == *leaf.issuer());
        match error {
            CertExpired { .. } => Error::CertificateExpired,
            CertNotValidYet { .. } => Error::CertificateNotYetValid,
            UnknownIssuer if self_issued || issuer_sent => Error::UnknownRoot,
            UnknownIssuer => Error::MissingIntermediate,
            CaUsedAsEndEntity if self_issued && !issuer_added => Error::UnknownRoot,
            CaUsedAsEndEntity => Error::BadCertificate("it is a CA's certificate, not a server's"),
            UnsupportedSignatureAlgorithmContext(_)
            | UnsupportedSignatureAlgorithmForPublicKeyContext(_) => Error::UnsupportedSignature,
            InvalidSignatureForPublicKey => {
                Error::BadCertificate("a signature in its chain is wrong, or made with a weak key")
            }
            RequiredEkuNotFoundContext(_) => {
                Error::BadCertificate("it is not meant for a TLS server")
            }
            CertDistrusted => Error::BadCertificate("its issuer is no longer trusted"),
            EndEntityUsedAsCa | NameConstraintViolation | PathLenConstraintViolated => {
                Error::BadCertificate("its issuer was not allowed to issue it")
            }
            _ => Error::BadCertificate("its chain is malformed or too complex"),
        }
    }
}

const TOO_MANY: Error = Error::TooLarge("32 certificates");

/// Only well-formed DNS names are shown, so the site cannot put its own text in the message.
fn wrong_name(leaf: &EndEntityCert<'_>, name: &ServerName<'_>) -> Error {
    let mut names: Vec<_> = leaf.valid_dns_names().take(NAMES_SHOWN + 1).collect();
    if let Some(surplus) = names.get_mut(NAMES_SHOWN) {
        *surplus = "and more";
    }
    let names = if names.is_empty() { "no DNS name".into() } else { names.join(", ") };
    Error::WrongName { host: name.to_str().into_owned(), names }
}

fn read_roots(file: &[u8]) -> Result<Vec<TrustAnchor<'static>>> {
    let anchor = |der: &CertificateDer<'_>| {
        webpki::anchor_from_trusted_cert(der).map(|anchor| anchor.to_owned())
    };
    if let Ok(root) = anchor(&CertificateDer::from(file)) {
        return Ok(vec![root]);
    }
    // Files that were joined or pasted have marks and indents on any line.
    let lines = file
        .split(|byte| b"\r\n".contains(byte))
        .map(|line| line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line).trim_ascii());
    let text = lines.collect::<Vec<_>>().join(&b'\n');
    let roots = CertificateDer::pem_slice_iter(&text)
        .map(|der| {
            der.ok()
                .and_then(|der| anchor(&der).ok())
                .ok_or(Error::BadRoots("holds a damaged certificate"))
        })
        .collect::<Result<Vec<_>>>()?;
    if roots.is_empty() { Err(Error::BadRoots("holds no certificate")) } else { Ok(roots) }
}

/// Reads the list that ends a Certificate message.
pub(crate) fn read_chain(version: Version, body: Reader<'_>) -> Result<Vec<Vec<u8>>> {
    let mut list = Reader(body.last_vector(3)?);
    let mut chain = Vec::new();
    while !list.is_empty() {
        if chain.len() == MAX_CHAIN {
            return Err(TOO_MANY);
        }
        chain.push(list.vector(3)?.to_vec());
        if version == Version::Tls13 && !list.vector(2)?.is_empty() {
            return Err(Error::Protocol("an extension that was not offered"));
        }
    }
    Ok(chain)
}
