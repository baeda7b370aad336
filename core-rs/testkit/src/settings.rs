//! What a test site speaks and serves, whichever server runs it.

use std::sync::Arc;
use std::time::Duration;

use crate::{Ca, Identity, Leaf, Script};

/// A TLS version. The scripted site and Caddy have no TLS 1.1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    Tls11,
    Tls12,
    Tls13,
}

/// A key exchange group. The scripted site has no P-521.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    X25519,
    P256,
    P384,
    P521,
}

/// A cipher, in every version that has it. The scripted site has no CBC.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suite {
    Aes128,
    Aes256,
    ChaCha20,
    Cbc,
}

/// Whether a site asks for a client certificate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClientCertificate {
    None,
    Optional,
    Required,
}

pub(crate) type Edit = Arc<dyn Fn(&mut Vec<Vec<u8>>) + Send + Sync>;

/// Describes a site. The default speaks TLS 1.3 and 1.2 with X25519, P-256 and P-384, with both
/// AES-GCM ciphers and ChaCha20, as `localhost` under [`Ca::shared`].
#[derive(Clone)]
pub struct SiteBuilder {
    pub(crate) versions: Vec<Version>,
    pub(crate) groups: Vec<Group>,
    pub(crate) suites: Vec<Suite>,
    pub(crate) alpn: Option<Vec<String>>,
    pub(crate) extended_master_secret: bool,
    pub(crate) client_certificate: ClientCertificate,
    pub(crate) identity: Identity,
    pub(crate) files: Vec<(String, Vec<u8>)>,
    pub(crate) scripts: Vec<Script>,
    pub(crate) fragment_size: Option<usize>,
    pub(crate) edit: Option<Edit>,
    pub(crate) handshake_deadline: Option<Duration>,
    pub(crate) socket_buffer: Option<usize>,
}

impl Default for SiteBuilder {
    fn default() -> Self {
        Self {
            versions: vec![Version::Tls13, Version::Tls12],
            groups: vec![Group::X25519, Group::P256, Group::P384],
            suites: vec![Suite::Aes128, Suite::Aes256, Suite::ChaCha20],
            alpn: None,
            extended_master_secret: true,
            client_certificate: ClientCertificate::None,
            identity: Ca::shared().issue(&Leaf::default()),
            files: Vec::new(),
            scripts: Vec::new(),
            fragment_size: None,
            edit: None,
            handshake_deadline: None,
            socket_buffer: None,
        }
    }
}

impl SiteBuilder {
    /// The versions to accept.
    pub fn versions(self, versions: &[Version]) -> Self {
        Self { versions: versions.to_vec(), ..self }
    }

    /// The groups to accept, the preferred one first. rustls ranks them by itself.
    pub fn groups(self, groups: &[Group]) -> Self {
        Self { groups: groups.to_vec(), ..self }
    }

    /// The ciphers to accept, the preferred one first.
    pub fn suites(self, suites: &[Suite]) -> Self {
        Self { suites: suites.to_vec(), ..self }
    }

    /// The only protocols to accept. With none, ALPN is ignored. Not for nginx and Caddy.
    pub fn alpn(self, protocols: &[&str]) -> Self {
        Self { alpn: Some(protocols.iter().map(|name| name.to_string()).collect()), ..self }
    }

    /// Turns the extended master secret off. Only for nginx, gnutls-serv and Node.
    pub fn without_extended_master_secret(self) -> Self {
        Self { extended_master_secret: false, ..self }
    }

    /// Whether to ask for a client certificate.
    pub fn client_certificate(self, client_certificate: ClientCertificate) -> Self {
        Self { client_certificate, ..self }
    }

    /// Presents `leaf`, issued by [`Ca::shared`].
    pub fn leaf(self, leaf: Leaf) -> Self {
        self.identity(Ca::shared().issue(&leaf))
    }

    /// Presents a certificate from any CA.
    pub fn identity(self, identity: Identity) -> Self {
        Self { identity, ..self }
    }

    /// Serves `content` at `/name`, as JSON or HTML if the name ends so. gnutls-serv answers every
    /// request with the first file, as `application/octet-stream`, or else with a page of its own.
    pub fn file(mut self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.files.push((name.trim_start_matches('/').into(), content.as_ref().to_vec()));
        self
    }

    /// Adds the script of the next connection that completes a handshake, so a probe uses none up.
    /// The last script repeats. With no script, the files are served. Only for the scripted site.
    pub fn script(mut self, script: Script) -> Self {
        self.scripts.push(script);
        self
    }

    /// Joins the messages of the site's first flight, and cuts them into records of `size` bytes,
    /// from 1 to 16,384. Only for the scripted site.
    pub fn fragment_size(self, size: usize) -> Self {
        assert!((1..=16_384).contains(&size), "a record holds from 1 to 16,384 bytes");
        Self { fragment_size: Some(size), ..self }
    }

    /// Changes the messages of the site's first flight, each with its header, before they are
    /// encrypted and sent. The site's own transcript stays as it was. Only for the scripted site.
    pub fn edit_flight(self, edit: impl Fn(&mut Vec<Vec<u8>>) + Send + Sync + 'static) -> Self {
        Self { edit: Some(Arc::new(edit)), ..self }
    }

    /// Closes a connection whose handshake takes longer. Only for the scripted site.
    pub fn handshake_deadline(self, deadline: Duration) -> Self {
        Self { handshake_deadline: Some(deadline), ..self }
    }

    /// The size of the kernel's buffers for each connection. Only for the scripted site.
    pub fn socket_buffer(self, size: usize) -> Self {
        Self { socket_buffer: Some(size), ..self }
    }

    /// The versions that have one of the ciphers.
    pub(crate) fn usable_versions(&self) -> Vec<Version> {
        let has_aead = self.suites.iter().any(|suite| *suite != Suite::Cbc);
        self.versions
            .iter()
            .copied()
            .filter(|version| has_aead || *version != Version::Tls13)
            .collect()
    }
}
