//! A validated list of members, in one order for both parties.

use std::collections::HashSet;
use std::sync::Arc;

use jurat_tls::{ClientHello, Profile, Roots, Trust, UniformShape, Version};
use rustls_pki_types::ServerName;

use crate::branch::Key;
use crate::{Error, Member, certificate};

/// The most certificates in a ring.
pub const MAX_MEMBERS: usize = 64;
/// A message of this size holds the members of any ring.
pub const MAX_ENCODED_LEN: usize = MAX_MEMBERS * (MAX_CHAIN_LEN + MAX_NAME_LEN + 32);

const MAX_CHAIN: usize = 8;
const MAX_CHAIN_LEN: usize = 16 << 10;
const MAX_NAME_LEN: usize = 253;
/// A colon and five digits.
const PORT_LEN: usize = 6;
/// Both hellos on P-384, without the name, and the headers of the later messages.
const FRAMING_LEN: usize = 512;
/// For extensions, a CertificateRequest, or a certificate that the listed chain lacks.
const SLACK: usize = 2 << 10;

/// The sites of which one answered. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Ring {
    members: Arc<[Member]>,
    /// For each member.
    pub(crate) keys: Arc<[Key]>,
    trust: Trust,
}

impl Ring {
    /// Checks each chain for its name at `now`, in seconds since 1970. The order given is forgotten.
    pub fn new(mut members: Vec<Member>, roots: &Roots, now: u64) -> Result<Self, Error> {
        if !(2..=MAX_MEMBERS).contains(&members.len()) {
            return Err(Error::Size(members.len()));
        }
        for member in &mut members {
            member.name = dns_name(&member.name)?;
            let len: usize = member.chain.iter().map(Vec::len).sum();
            if member.chain.len() > MAX_CHAIN || len > MAX_CHAIN_LEN {
                return Err(Error::ChainTooLarge(member.name.clone()));
            }
        }
        members.sort();

        let (mut keys, mut trust) = (Vec::new(), Trust::WebPki);
        for Member { name, chain } in &members {
            let refused = |cause| Error::BadCertificate { name: name.clone(), cause };
            if roots.verify(&one_path(chain), name, now).map_err(refused)? == Trust::Extra {
                trust = Trust::Extra;
            }
            let key = Key::of(&chain[0]).ok_or(Error::UnsupportedKey(name.clone()))?;
            if members.iter().zip(&keys).any(|(other, known)| other.name == *name && *known == key)
            {
                return Err(Error::Duplicate(name.clone()));
            }
            keys.push(key);
        }
        let ring = Self { members: members.into(), keys: keys.into(), trust };
        match ring.names()[..] {
            [name] => Err(Error::OneName(name.into())),
            _ => Ok(ring),
        }
    }

    /// The members, sorted, with their names in lower case.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// The members' names, sorted and each once.
    pub fn names(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.members.iter().map(|member| member.name.as_str()).collect();
        names.dedup();
        names
    }

    /// [`Trust::Extra`] if any chain needs an extra root.
    pub fn trust(&self) -> Trust {
        self.trust
    }

    /// The bytes that every Host value is padded to.
    pub fn host_width(&self) -> usize {
        self.name_width() + PORT_LEN
    }

    /// Refuses a site that no member names.
    pub fn require_name(&self, name: &str) -> Result<(), Error> {
        self.named(name).next().map(drop).ok_or_else(|| Error::UnlistedName(name.into()))
    }

    /// The member with this name and the key of `leaf`, which may have been renewed since.
    pub fn position(&self, name: &str, leaf: &[u8]) -> Result<usize, Error> {
        self.require_name(name)?;
        let key = Key::of(leaf);
        let found = self.named(name).find(|(_, known)| Some(*known) == key.as_ref());
        found.map(|(index, _)| index).ok_or_else(|| Error::UnlistedKey(name.into()))
    }

    /// The hello to the member `name`. It has one length for all members.
    pub fn client_hello(
        &self,
        name: &str,
        random: [u8; 32],
        session_id: [u8; 32],
        profile: Profile,
        share: &[u8],
    ) -> Result<ClientHello, Error> {
        self.require_name(name)?;
        if profile.version != Version::Tls13 {
            return Err(Error::NeedsTls13);
        }
        // A site with both kinds of certificate then picks one that the ring holds.
        let shape = UniformShape {
            name_width: self.name_width(),
            ecdsa: self.named(name).any(|(_, key)| !matches!(key, Key::Rsa(_))),
            rsa: self.named(name).any(|(_, key)| matches!(key, Key::Rsa(_))),
        };
        ClientHello::uniform(name, random, session_id, profile, share, shape)
            .or(Err(Error::BadHandshake))
    }

    /// The greatest length of a transcript before the site's Finished.
    pub(crate) fn capacity(&self) -> usize {
        let lengths = self.members.iter().zip(self.keys.iter()).map(|(member, key)| {
            member.chain.iter().map(Vec::len).sum::<usize>() + key.signature_len()
        });
        FRAMING_LEN + self.name_width() + lengths.max().unwrap_or(0) + SLACK
    }

    fn name_width(&self) -> usize {
        self.members.iter().map(|member| member.name.len()).max().unwrap_or(0)
    }

    fn named(&self, name: &str) -> impl Iterator<Item = (usize, &Key)> {
        let name = name.strip_suffix('.').unwrap_or(name);
        let keys = self.keys.iter().enumerate();
        keys.filter(move |(index, _)| self.members[*index].name.eq_ignore_ascii_case(name))
    }
}

fn dns_name(name: &str) -> Result<String, Error> {
    let bare = name.strip_suffix('.').unwrap_or(name);
    match ServerName::try_from(bare) {
        Ok(ServerName::DnsName(_)) if !bare.ends_with('.') => Ok(bare.to_ascii_lowercase()),
        _ => Err(Error::BadName(name.chars().take(64).collect())),
    }
}

/// Keeps the first issuer of each name. With several, each member could cost the verifier a hundred
/// signature checks on paths that fail.
fn one_path(chain: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let mut subjects = HashSet::new();
    let issuers = chain.iter().skip(1).filter(|der| subjects.insert(certificate::subject(der)));
    chain.first().into_iter().chain(issuers).cloned().collect()
}
