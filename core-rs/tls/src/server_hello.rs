//! Reads a ServerHello, and checks it against the ClientHello.

use crate::codec::{Extensions, Reader, extension, kind};
use crate::inbox::{Message, UNEXPECTED_MESSAGE};
use crate::profile::Suite;
use crate::{Cipher, ClientHello, Error, Group, Profile, Result, Version};

/// A server that could have spoken TLS 1.3 ends its random with this (RFC 8446, section 4.1.3).
const DOWNGRADE_SENTINEL: &[u8] = b"DOWNGRD";

pub(crate) const BAD_SHARE: Error = Error::Protocol("an invalid key share");

/// What the site chose.
pub(crate) enum Choice {
    Tls13 {
        suite: Suite,
        profile: Profile,
        key_share: Vec<u8>,
    },
    /// A HelloRetryRequest: the site would accept this.
    Retry(Profile),
    Tls12(Choice12),
}

/// What a TLS 1.2 ServerHello settles. The group comes later.
#[derive(Clone, Copy)]
pub(crate) struct Choice12 {
    pub suite: Suite,
    pub random: [u8; 32],
    extended_master_secret: bool,
}

impl Choice12 {
    /// Completes the profile with the group that starts a ServerKeyExchange.
    pub fn read_group(
        &self,
        hello: &ClientHello,
        key_exchange: &mut Reader<'_>,
    ) -> Result<Profile> {
        const NAMED_CURVE: u8 = 3;
        if key_exchange.u8()? != NAMED_CURVE {
            return Err(Error::UnsupportedKeyExchange);
        }
        let group = hello.offer.group(key_exchange.u16()?)?;
        let lists_p384 = hello.offer.groups.contains(&Group::P384.id());
        hello.offer.accept(Profile {
            lists_p384,
            ..Profile::tls12(self.suite.cipher, group, self.extended_master_secret)
        })
    }
}

pub(crate) struct ServerHello<'a> {
    random: [u8; 32],
    session_id: &'a [u8],
    pub suite: u16,
    extensions: Extensions<'a>,
}

impl<'a> ServerHello<'a> {
    pub fn parse(message: &'a Message) -> Result<Self> {
        if message.kind != kind::SERVER_HELLO {
            return Err(UNEXPECTED_MESSAGE);
        }
        let mut reader = Reader(&message.body);
        match reader.u16()? {
            0x0303 => {}
            0x0300..0x0303 => return Err(Error::OnlyOldTls),
            _ => return Err(Error::Protocol("an unknown version")),
        }
        let (random, session_id, suite) = (reader.array()?, reader.vector(1)?, reader.u16()?);
        if session_id.len() > 32 {
            return Err(Error::Protocol("an oversized session id"));
        }
        if reader.u8()? != 0 {
            return Err(Error::Forbidden("compress records"));
        }
        let list = if reader.is_empty() { &[] } else { reader.last_vector(2)? };
        Ok(Self { random, session_id, suite, extensions: Extensions::parse(list)? })
    }

    pub fn negotiate(&self, hello: &ClientHello) -> Result<Choice> {
        match self.extensions.get(extension::SUPPORTED_VERSIONS) {
            Some([3, 4]) if hello.offer.share_group.is_some() => self.negotiate_13(hello),
            Some(_) => Err(Error::Protocol("a version that was not offered")),
            None if hello.offer.tls12 => self.negotiate_12(hello).map(Choice::Tls12),
            None => Err(Error::ProfileChanged),
        }
    }

    fn offered_suite(&self, hello: &ClientHello, version: Version) -> Result<Suite> {
        Suite::ALL
            .into_iter()
            .find(|suite| {
                suite.id == self.suite
                    && suite.version == version
                    && hello.offer.suites.contains(&suite.id)
            })
            .ok_or(Error::ProfileChanged)
    }

    fn negotiate_13(&self, hello: &ClientHello) -> Result<Choice> {
        let suite = self.offered_suite(hello, Version::Tls13)?;
        if self.session_id != hello.session_id {
            return Err(Error::Protocol("another session id than the client's"));
        }
        let key_share = self.extensions.get(extension::KEY_SHARE);
        if self.random[..] == Cipher::Aes128.hash(b"HelloRetryRequest") {
            // A retry for the sake of a cookie alone would come again on every connection.
            let mut reader = Reader(
                key_share.ok_or(Error::Forbidden("demand a second ClientHello with a cookie"))?,
            );
            return Ok(Choice::Retry(Profile::tls13(
                suite.cipher,
                hello.offer.group(reader.u16()?)?,
            )));
        }
        self.extensions.allow_only(&[extension::SUPPORTED_VERSIONS, extension::KEY_SHARE])?;
        let mut reader = Reader(key_share.ok_or(BAD_SHARE)?);
        let group = hello.offer.group(reader.u16()?)?;
        let key_share = reader.last_vector(2)?.to_vec();
        if Some(group) != hello.offer.share_group || !group.is_share(&key_share) {
            return Err(BAD_SHARE);
        }
        let profile = hello.offer.accept(Profile::tls13(suite.cipher, group))?;
        Ok(Choice::Tls13 { suite, profile, key_share })
    }

    fn negotiate_12(&self, hello: &ClientHello) -> Result<Choice12> {
        // To a client that offered only TLS 1.2, the sentinel is the honest answer.
        let marked = self.random[24..31] == *DOWNGRADE_SENTINEL && self.random[31] <= 1;
        if marked && hello.offer.share_group.is_some() {
            return Err(Error::Downgrade);
        }
        let suite = self.offered_suite(hello, Version::Tls12)?;
        if !self.session_id.is_empty() && self.session_id == hello.session_id {
            return Err(Error::Forbidden("resume a session"));
        }
        self.extensions.allow_only(&[
            extension::SERVER_NAME,
            // Not meant to be answered in TLS 1.2, but some load balancers do.
            extension::SUPPORTED_GROUPS,
            extension::POINT_FORMATS,
            extension::ALPN,
            extension::EXTENDED_MASTER_SECRET,
            extension::RENEGOTIATION_INFO,
        ])?;
        hello.check_answers(&self.extensions)?;
        if self.extensions.get(extension::RENEGOTIATION_INFO).is_some_and(|body| body != [0]) {
            return Err(Error::Forbidden("renegotiate"));
        }
        let extended = self.extensions.get(extension::EXTENDED_MASTER_SECRET);
        Reader(extended.unwrap_or_default()).end()?;
        Ok(Choice12 { suite, random: self.random, extended_master_secret: extended.is_some() })
    }
}
