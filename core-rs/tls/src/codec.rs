//! TLS's presentation language: big-endian integers and vectors with a length prefix.

use crate::{Error, Result};

const MALFORMED: Error = Error::Protocol("a malformed handshake message");

/// Handshake message types.
pub(crate) mod kind {
    pub const HELLO_REQUEST: u8 = 0;
    pub const CLIENT_HELLO: u8 = 1;
    pub const SERVER_HELLO: u8 = 2;
    pub const NEW_SESSION_TICKET: u8 = 4;
    pub const ENCRYPTED_EXTENSIONS: u8 = 8;
    pub const CERTIFICATE: u8 = 11;
    pub const SERVER_KEY_EXCHANGE: u8 = 12;
    pub const CERTIFICATE_REQUEST: u8 = 13;
    pub const SERVER_HELLO_DONE: u8 = 14;
    pub const CERTIFICATE_VERIFY: u8 = 15;
    pub const CLIENT_KEY_EXCHANGE: u8 = 16;
    pub const FINISHED: u8 = 20;
    pub const KEY_UPDATE: u8 = 24;
}

/// Extension types.
pub(crate) mod extension {
    pub const SERVER_NAME: u16 = 0;
    pub const SUPPORTED_GROUPS: u16 = 10;
    pub const POINT_FORMATS: u16 = 11;
    pub const SIGNATURE_ALGORITHMS: u16 = 13;
    pub const ALPN: u16 = 16;
    pub const PADDING: u16 = 21;
    pub const EXTENDED_MASTER_SECRET: u16 = 23;
    pub const SUPPORTED_VERSIONS: u16 = 43;
    pub const KEY_SHARE: u16 = 51;
    pub const RENEGOTIATION_INFO: u16 = 0xff01;
}

/// A cursor that fails instead of reading past its end.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn take(&mut self, len: usize) -> Result<&'a [u8]> {
        self.0.split_off(..len).ok_or(MALFORMED)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.take(N)?.try_into().map_err(|_| MALFORMED)
    }

    pub fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_be_bytes)
    }

    pub fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_be_bytes)
    }

    /// A vector whose length takes `width` bytes.
    pub fn vector(&mut self, width: usize) -> Result<&'a [u8]> {
        let len = self.take(width)?.iter().fold(0, |len, &byte| len << 8 | usize::from(byte));
        self.take(len)
    }

    /// A vector that must be the last thing.
    pub fn last_vector(mut self, width: usize) -> Result<&'a [u8]> {
        let content = self.vector(width)?;
        self.end().map(|()| content)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn end(self) -> Result<()> {
        self.is_empty().then_some(()).ok_or(MALFORMED)
    }
}

/// The extensions of one message from the site.
pub(crate) struct Extensions<'a>(Vec<(u16, &'a [u8])>);

impl<'a> Extensions<'a> {
    /// Far more than any ClientHello here offers.
    const MAX: usize = 32;

    pub fn parse(list: &'a [u8]) -> Result<Self> {
        let mut reader = Reader(list);
        let mut extensions = Self(Vec::new());
        while !reader.is_empty() {
            let id = reader.u16()?;
            if extensions.get(id).is_some() || extensions.0.len() == Self::MAX {
                return Err(Error::Protocol("a repeated extension, or too many"));
            }
            extensions.0.push((id, reader.vector(2)?));
        }
        Ok(extensions)
    }

    pub fn get(&self, id: u16) -> Option<&'a [u8]> {
        self.0.iter().find(|(other, _)| *other == id).map(|(_, body)| *body)
    }

    pub fn allow_only(&self, allowed: &[u16]) -> Result<()> {
        let offered = self.0.iter().all(|(id, _)| allowed.contains(id));
        offered.then_some(()).ok_or(Error::Protocol("an extension that was not offered"))
    }
}

/// `content` after its length in `width` bytes. Only for content that is known to fit.
pub(crate) fn vector(width: usize, content: &[u8]) -> Vec<u8> {
    assert!(content.len() >> (8 * width) == 0, "a vector is too long for its length field");
    [&(content.len() as u32).to_be_bytes()[4 - width..], content].concat()
}

/// A vector of 16-bit identifiers.
pub(crate) fn id_list(width: usize, ids: &[u16]) -> Vec<u8> {
    vector(width, &ids.iter().flat_map(|id| id.to_be_bytes()).collect::<Vec<_>>())
}

/// Extensions, each with its type and length.
pub(crate) fn extension_list(list: &[(u16, Vec<u8>)]) -> Vec<u8> {
    list.iter().flat_map(|(id, body)| [&id.to_be_bytes()[..], &vector(2, body)].concat()).collect()
}

/// A handshake message with its header.
pub(crate) fn message(kind: u8, body: &[u8]) -> Vec<u8> {
    [&[kind][..], &vector(3, body)].concat()
}
