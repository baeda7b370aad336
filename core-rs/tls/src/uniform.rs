//! Hellos whose shape does not depend on the site, so that a proof can compare them with templates.

use std::ops::Range;

use crate::codec::{extension, extension_list, kind, message, vector};
use crate::profile::Suite;
use crate::{ClientHello, Error, Offer, Profile, Result, Version};

/// Where the random lies in either hello's message.
pub const HELLO_RANDOM: Range<usize> = 6..38;
/// Where a session id of 32 bytes lies in either hello's message.
pub const HELLO_SESSION_ID: Range<usize> = 39..71;

/// SHA-256 on P-256, and SHA-384 on P-384.
const ECDSA_SCHEMES: [u16; 2] = [0x0403, 0x0503];
/// Only with SHA-256: a choice of hashes would show that the key is RSA.
const PSS_SCHEMES: [u16; 1] = [0x0804];
/// PKCS#1, which in TLS 1.3 signs only certificates.
const CHAIN_SCHEMES: [u16; 3] = [0x0401, 0x0501, 0x0601];

/// How to pad a ClientHello, so that its length is that of the hellos to other sites.
#[derive(Clone, Copy, Debug)]
pub struct UniformShape {
    /// The length of the longest of those sites' names.
    pub name_width: usize,
    /// Whether the site may sign with ECDSA.
    pub ecdsa: bool,
    /// Whether the site may sign with RSA-PSS.
    pub rsa: bool,
}

impl ClientHello {
    /// A TLS 1.3 hello to a DNS name, with one signature scheme for each kind of key. Its length
    /// depends only on the profile and the name's width, and all that names the site follows the share.
    pub fn uniform(
        host: &str,
        random: [u8; 32],
        session_id: [u8; 32],
        profile: Profile,
        key_share: &[u8],
        shape: UniformShape,
    ) -> Result<Self> {
        let host = host.strip_suffix('.').unwrap_or(host);
        let mut spare = shape.name_width.checked_sub(host.len()).ok_or(Error::BadHost)?;
        let mut schemes = Vec::new();
        for (is_offered, more) in
            [(shape.ecdsa, &ECDSA_SCHEMES[..]), (shape.rsa, &PSS_SCHEMES), (true, &CHAIN_SCHEMES)]
        {
            if is_offered {
                schemes.extend(more);
            } else {
                spare += size_of_val(more);
            }
        }
        let offer = Offer { schemes, ..Offer::exact(profile)? };
        Self::arranged(host, random, session_id, offer, Some(key_share), |list| {
            list.sort_by_key(|&(id, _)| {
                (id == extension::SERVER_NAME, id == extension::SIGNATURE_ALGORITHMS)
            });
            // Some servers refuse a hello whose last extension is empty.
            list.push((extension::PADDING, vec![0; 1 + spare]));
        })
    }
}

/// The TLS 1.3 ServerHello with this key share, in both orders of its two extensions. Its random
/// and its session id are zeros.
pub fn server_hellos(profile: Profile, key_share: &[u8]) -> [Vec<u8>; 2] {
    let is_chosen =
        |suite: &&Suite| (suite.version, suite.cipher) == (Version::Tls13, profile.cipher);
    let suite = Suite::ALL.iter().find(is_chosen).expect("a suite for each cipher");
    let version = (extension::SUPPORTED_VERSIONS, vec![3, 4]);
    let entry = [&profile.group.id().to_be_bytes()[..], &vector(2, key_share)].concat();
    let share = (extension::KEY_SHARE, entry);
    [[version.clone(), share.clone()], [share, version]].map(|list| {
        let body = [
            &[3, 3][..],
            &[0; 32],
            &vector(1, &[0; 32]),
            &suite.id.to_be_bytes(),
            &[0],
            &vector(2, &extension_list(&list)),
        ];
        message(kind::SERVER_HELLO, &body.concat())
    })
}
