//! The ClientHello. It is a function of a few values, so the verifier rebuilds it and parses nothing.

use rustls_pki_types::ServerName;

use crate::codec::{Extensions, extension, extension_list, id_list, kind, message, vector};
use crate::profile::Suite;
use crate::{Cipher, Error, Group, Profile, Result, Version, signature};

/// The ALPN extension's body, the same in both directions.
const HTTP_1_1: &[u8] = b"\x00\x09\x08http/1.1";

/// What a ClientHello offers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offer {
    pub(crate) tls12: bool,
    /// The group of the key share, if TLS 1.3 is offered.
    pub(crate) share_group: Option<Group>,
    pub(crate) suites: Vec<u16>,
    pub(crate) groups: Vec<u16>,
    pub(crate) schemes: Vec<u16>,
    /// The only outcome that is accepted, if there is one.
    pub(crate) prepared: Option<Profile>,
}

impl Offer {
    /// Offers, and accepts, only what was prepared. Fails if the profile is not valid.
    pub fn exact(profile: Profile) -> Result<Self> {
        profile.validate()?;
        let groups: &[Group] = match profile.version {
            Version::Tls13 => &[profile.group],
            Version::Tls12 if profile.lists_p384 => &Group::ALL,
            Version::Tls12 => &Group::CHEAP,
        };
        Ok(Self {
            prepared: Some(profile),
            ..Self::new(&[profile.version], profile.cipher, groups)
        })
    }

    /// What nearly every site accepts: both versions, AES-128, X25519 and P-256, and an X25519 share.
    /// P-384 is left out, since some servers would choose it, and ask for another share.
    pub fn guess() -> Self {
        Self::new(&[Version::Tls13, Version::Tls12], Cipher::Aes128, &Group::CHEAP)
    }

    /// The group of the key share that the ClientHello needs, or `None` if it offers only TLS 1.2.
    pub fn share_group(&self) -> Option<Group> {
        self.share_group
    }

    /// Offers these versions and groups. The key share, if any, is for the first group.
    pub(crate) fn new(versions: &[Version], cipher: Cipher, groups: &[Group]) -> Self {
        let suites = Suite::ALL
            .iter()
            .filter(|suite| suite.cipher == cipher && versions.contains(&suite.version));
        Self {
            tls12: versions.contains(&Version::Tls12),
            share_group: groups.first().copied().filter(|_| versions.contains(&Version::Tls13)),
            suites: suites.map(|suite| suite.id).collect(),
            groups: groups.iter().map(|group| group.id()).collect(),
            schemes: signature::SCHEMES.to_vec(),
            prepared: None,
        }
    }

    /// The group with this identifier, if it was offered.
    pub(crate) fn group(&self, id: u16) -> Result<Group> {
        Group::from_id(id).filter(|_| self.groups.contains(&id)).ok_or(Error::ProfileChanged)
    }

    /// Passes on the site's choice, unless something else was prepared.
    pub(crate) fn accept(&self, chosen: Profile) -> Result<Profile> {
        self.prepared
            .is_none_or(|prepared| prepared == chosen)
            .then_some(chosen)
            .ok_or(Error::ProfileChanged)
    }
}

/// A ClientHello, with no PSK, no request for tickets, and `http/1.1` as its only protocol.
#[derive(Clone, Debug)]
pub struct ClientHello {
    pub(crate) name: ServerName<'static>,
    pub(crate) random: [u8; 32],
    pub(crate) session_id: Vec<u8>,
    pub(crate) offer: Offer,
    message: Vec<u8>,
    share_end: usize,
}

impl ClientHello {
    /// Builds the hello for `host`: a DNS name in ASCII, or an IP address, which gets no SNI.
    ///
    /// `key_share` must be given exactly if [`Offer::share_group`] names a group. An offer of
    /// TLS 1.2 alone leaves `session_id` out.
    pub fn new(
        host: &str,
        random: [u8; 32],
        session_id: [u8; 32],
        offer: Offer,
        key_share: Option<&[u8]>,
    ) -> Result<Self> {
        Self::arranged(host, random, session_id, offer, key_share, |_| ())
    }

    /// Builds a hello whose list of extensions `arrange` may change.
    pub(crate) fn arranged(
        host: &str,
        random: [u8; 32],
        session_id: [u8; 32],
        offer: Offer,
        key_share: Option<&[u8]>,
        arrange: impl FnOnce(&mut Vec<(u16, Vec<u8>)>),
    ) -> Result<Self> {
        let name = server_name(host)?;
        let (share, session_id) = match (offer.share_group, key_share) {
            (Some(group), Some(share)) if group.is_share(share) => {
                (Some((group, share)), session_id.to_vec())
            }
            (None, None) => (None, Vec::new()),
            _ => return Err(Error::BadInput("a key share that does not fit the offer")),
        };
        let mut list = extensions(&name, &offer, share);
        arrange(&mut list);
        let key_share = list.iter().position(|(id, _)| *id == extension::KEY_SHARE);
        let after_share = extension_list(&list[key_share.map_or(0, |at| at + 1)..]).len();
        let body = [
            &[3, 3][..],
            &random,
            &vector(1, &session_id),
            &id_list(2, &offer.suites),
            &vector(1, &[0]),
            &vector(2, &extension_list(&list)),
        ];
        let message = message(kind::CLIENT_HELLO, &body.concat());
        let share_end = message.len() - after_share;
        Ok(Self { name, random, session_id, offer, message, share_end })
    }

    /// The bytes to send.
    pub fn record(&self) -> Vec<u8> {
        // Old servers expect TLS 1.0 in the header of the first record.
        [&[22, 3, 1][..], &vector(2, &self.message)].concat()
    }

    /// The handshake message, as it enters the transcript.
    pub fn message(&self) -> &[u8] {
        &self.message
    }

    /// Where in [`Self::message`] the key share ends, if there is one.
    pub fn share_end(&self) -> usize {
        self.share_end
    }

    /// Checks the site's answers to SNI and ALPN, which look the same in both versions.
    pub(crate) fn check_answers(&self, extensions: &Extensions<'_>) -> Result<()> {
        let sent_name = matches!(self.name, ServerName::DnsName(_));
        if extensions.get(extension::SERVER_NAME).is_some_and(|body| !sent_name || !body.is_empty())
        {
            return Err(Error::Protocol("a wrong answer to the server name"));
        }
        match extensions.get(extension::ALPN) {
            None | Some(HTTP_1_1) => Ok(()),
            Some(_) => Err(Error::OnlyHttp2),
        }
    }
}

/// Reads a URL's host. SNI has no final dot (RFC 6066, section 3).
pub(crate) fn server_name(host: &str) -> Result<ServerName<'static>> {
    if let Some(address) = host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        let address: std::net::Ipv6Addr = address.parse().map_err(|_| Error::BadHost)?;
        return Ok(ServerName::IpAddress(address.into()));
    }
    let bare = host.strip_suffix('.').unwrap_or(host);
    if bare.ends_with('.') {
        return Err(Error::BadHost);
    }
    ServerName::try_from(bare.to_ascii_lowercase()).map_err(|_| Error::BadHost)
}

fn extensions(
    name: &ServerName<'_>,
    offer: &Offer,
    share: Option<(Group, &[u8])>,
) -> Vec<(u16, Vec<u8>)> {
    let mut list = Vec::new();
    let mut add = |id: u16, body: &[u8]| list.push((id, body.to_vec()));
    if let ServerName::DnsName(name) = name {
        let entry = [&[0][..], &vector(2, name.as_ref().as_bytes())].concat();
        add(extension::SERVER_NAME, &vector(2, &entry));
    }
    if offer.tls12 {
        add(extension::EXTENDED_MASTER_SECRET, &[]);
        add(extension::RENEGOTIATION_INFO, &[0]);
        add(extension::POINT_FORMATS, &[1, 0]);
    }
    add(extension::SUPPORTED_GROUPS, &id_list(2, &offer.groups));
    add(extension::ALPN, HTTP_1_1);
    add(extension::SIGNATURE_ALGORITHMS, &id_list(2, &offer.schemes));
    if let Some((group, share)) = share {
        let versions: &[u16] = if offer.tls12 { &[0x0304, 0x0303] } else { &[0x0304] };
        add(extension::SUPPORTED_VERSIONS, &id_list(1, versions));
        let entry = [&group.id().to_be_bytes()[..], &vector(2, share)].concat();
        add(extension::KEY_SHARE, &vector(2, &entry));
    }
    list
}
