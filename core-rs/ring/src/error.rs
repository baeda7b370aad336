//! Why a ring cannot be used.

/// A refusal, whose message is the first line of its variant's comment. Those that name the prover's own
/// site must not reach the verifier.
#[derive(Clone, Debug, PartialEq, Eq, displaydoc::Display, thiserror::Error)]
#[ignore_extra_doc_attributes]
#[expect(missing_docs, reason = "a field is explained by the message that shows it")]
pub enum Error {
    /// The ring file {problem} (line {line}). Give PEM certificate chains, each with the site's own certificate first.
    BadFile { line: usize, problem: &'static str },
    /// The certificate at line {line} of the ring file has no DNS name but wildcards. Put a line such as `Site: bank.example` before it.
    Unnamed { line: usize },
    /// A ring holds from 2 to 64 certificates, and this one has {0}.
    Size(usize),
    /// Every certificate of the ring is for {0}, so it hides nothing. Add another site.
    OneName(String),
    /// The ring lists {0} twice with the same key. Remove one.
    Duplicate(String),
    /// The ring names the site {0:?}, which is not a DNS name. Give it in ASCII, with no port or wildcard; an IP address cannot be hidden.
    ///
    /// Holds the start of the name, which may be any text.
    BadName(String),
    /// The ring's chain for {0} is over the limit of 8 certificates and 16 KiB. Leave out those that it does not need.
    ChainTooLarge(String),
    /// The ring's chain for {name} is refused. {cause}
    BadCertificate { name: String, cause: jurat_tls::Error },
    /// The ring's certificate for {0} has a key that cannot be hidden. A ring takes ECDSA on P-256 or P-384, and RSA of 2,048 to 8,192 bits with the exponent 65537.
    UnsupportedKey(String),
    /// {0} is outside the ring. Save its chain with `jurat probe`, and add it.
    UnlistedName(String),
    /// {0} answered with a certificate that is outside the ring; it may have a new key, or several. Save every chain of the ring again with `jurat probe`: if only this one were new, it would stand out.
    UnlistedKey(String),
    /// The handshake of {0} is over 2 KiB longer than the ring's longest chain allows. Save every chain of the ring again with `jurat probe`.
    HandshakeTooLong(String),
    /// A hidden site must speak TLS 1.3. Prove this one by name, without a ring.
    NeedsTls13,
    /// A key share or a hash of the hidden handshake does not fit its TLS settings. Check that the prover and the verifier are up to date.
    BadHandshake,
}

impl Error {
    /// A stable name for programs.
    pub fn code(&self) -> &'static str {
        match self {
            Self::BadFile { .. } => "ring_bad_file",
            Self::Unnamed { .. } => "ring_unnamed_member",
            Self::Size(_) | Self::OneName(_) => "ring_size",
            Self::Duplicate(_) => "ring_duplicate_member",
            Self::BadName(_) => "ring_bad_name",
            Self::ChainTooLarge(_) => "ring_chain_too_large",
            Self::BadCertificate { .. } => "ring_bad_certificate",
            Self::UnsupportedKey(_) => "ring_unsupported_key",
            Self::UnlistedName(_) | Self::UnlistedKey(_) => "outside_ring",
            Self::HandshakeTooLong(_) => "ring_handshake_too_long",
            Self::NeedsTls13 => "ring_needs_tls13",
            Self::BadHandshake => "ring_bad_handshake",
        }
    }
}
