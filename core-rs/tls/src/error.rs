//! Everything that can go wrong, each with a stable code and a sentence for the user.

use std::borrow::Cow;

/// The result of any step in this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a site cannot be spoken to. A variant's message is the first line of its comment, and holds no
/// secret.
#[derive(Clone, Debug, PartialEq, Eq, displaydoc::Display, thiserror::Error)]
#[ignore_extra_doc_attributes]
#[expect(missing_docs, reason = "a field is explained by the message that shows it")]
pub enum Error {
    /// The host is neither a DNS name nor an IP address. Check the URL.
    BadHost,
    /// The extra CA file {0}. Give a file of PEM certificates, or one DER certificate.
    BadRoots(&'static str),
    /// The TLS client was given {0}. Check that the prover and the verifier are up to date.
    ///
    /// The caller, or the other party through it, passed a value of the wrong shape.
    BadInput(&'static str),
    /// The site sent bytes that are not TLS. Check the host and the port: the site must serve HTTPS there.
    NotTls,
    /// The site accepts CBC ciphers but no AES-GCM, which a proof needs. Ask its operator to enable AES-GCM.
    OnlyCbc,
    /// The site accepts ChaCha20-Poly1305 but no AES-GCM, which a proof needs. Ask its operator to enable AES-GCM.
    OnlyChaCha20,
    /// The site refuses HTTP/1.1, which a proof needs; most likely it speaks only HTTP/2. Ask its operator to enable HTTP/1.1.
    OnlyHttp2,
    /// The site speaks only TLS 1.1 or older, and a proof needs TLS 1.2 or 1.3. Ask its operator to upgrade it.
    OnlyOldTls,
    /// The site accepts no ECDHE key exchange on X25519, P-256 or P-384, which a proof needs. Ask its operator to enable one.
    UnsupportedKeyExchange,
    /// The site or its certificate chain signs with an unsupported algorithm. A proof needs RSA, ECDSA on P-256 or P-384, or Ed25519, and no SHA-1. Ask its operator for such a certificate.
    UnsupportedSignature,
    /// The site refused every TLS handshake that was offered. Check that the address opens in a browser.
    HandshakeRefused,
    /// The site does not serve this host name. Check the URL.
    UnknownName,
    /// The site demands a client certificate, which a proof cannot present. Use an address that takes a cookie or a token instead.
    ClientCertificateRequired,
    /// The site did not accept the TLS settings that were prepared for it. Try again.
    ///
    /// The site no longer takes the offer. Probe again, and retry in a new session.
    ProfileChanged,
    /// The site supports TLS 1.3, but something on the way forced TLS 1.2. Try another network.
    Downgrade,
    /// The site tried to {0}, which a proof does not allow. Ask its operator to turn that off.
    Forbidden(&'static str),
    /// The site ended the connection with the TLS alert {0}. Try again, and check that the address opens in a browser.
    Alert(Cow<'static, str>),
    /// The site broke the TLS protocol: it sent {0}. Try again, or try another network.
    Protocol(&'static str),
    /// The site's TLS handshake is over the limit of {0}. Ask its operator to shorten it.
    TooLarge(&'static str),
    /// A TLS record failed its integrity check: it was changed on the way, or the key is wrong. Try again.
    BadTag,
    /// The site's handshake signature does not match its certificate. Someone may be posing as the site; try another network.
    BadSignature,
    /// The site's Finished message does not match the handshake, which was changed on the way. Try another network.
    BadFinished,
    /// The site's certificate has expired. Check this computer's clock, or wait until the site renews it.
    CertificateExpired,
    /// The site's certificate is not valid yet. Check this computer's clock.
    CertificateNotYetValid,
    /// The site's certificate is not for {host}, but for {names}. Check the URL.
    WrongName { host: String, names: String },
    /// The site's certificate chain ends in a root that is not trusted. If it is a private CA, both the prover and the verifier must add it as an extra CA.
    UnknownRoot,
    /// The site did not send the intermediate certificate that issued its own. Ask its operator to serve the full chain. If the issuer is a private CA, both the prover and the verifier must add it as an extra CA.
    MissingIntermediate,
    /// The site's certificate is not acceptable: {0}. Ask its operator to replace it.
    BadCertificate(&'static str),
}

impl Error {
    /// A stable name for programs.
    pub fn code(&self) -> &'static str {
        match self {
            Self::BadHost => "bad_host",
            Self::BadRoots(_) => "bad_ca_file",
            Self::BadInput(_) => "tls_bad_input",
            Self::NotTls => "not_tls",
            Self::OnlyCbc => "only_cbc",
            Self::OnlyChaCha20 => "only_chacha20",
            Self::OnlyHttp2 => "only_http2",
            Self::OnlyOldTls => "only_old_tls",
            Self::UnsupportedKeyExchange => "unsupported_key_exchange",
            Self::UnsupportedSignature => "unsupported_signature",
            Self::HandshakeRefused => "handshake_refused",
            Self::UnknownName => "unknown_site_name",
            Self::ClientCertificateRequired => "client_certificate_required",
            Self::ProfileChanged => "profile_changed",
            Self::Downgrade => "tls_downgrade",
            Self::Forbidden(_) => "tls_feature_refused",
            Self::Alert(_) => "tls_alert",
            Self::Protocol(_) => "tls_protocol",
            Self::TooLarge(_) => "tls_handshake_too_large",
            Self::BadTag => "bad_record_tag",
            Self::BadSignature => "bad_handshake_signature",
            Self::BadFinished => "bad_finished",
            Self::CertificateExpired => "certificate_expired",
            Self::CertificateNotYetValid => "certificate_not_yet_valid",
            Self::WrongName { .. } => "certificate_wrong_name",
            Self::UnknownRoot => "certificate_unknown_root",
            Self::MissingIntermediate => "certificate_missing_intermediate",
            Self::BadCertificate(_) => "certificate_invalid",
        }
    }
}
