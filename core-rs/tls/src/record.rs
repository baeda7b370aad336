//! Record framing.

use crate::codec::vector;
use crate::{Error, Result};

/// Bytes of a record's header.
pub const HEADER_LEN: usize = 5;
/// The most content that a record carries.
pub const MAX_PLAINTEXT: usize = 1 << 14;
/// The most bytes that follow a record's header.
pub const MAX_PAYLOAD: usize = MAX_PLAINTEXT + 256;

pub(crate) const CHANGE_CIPHER_SPEC: [u8; 6] = [20, 3, 3, 0, 1, 1];
pub(crate) const OVERSIZED: Error = Error::Protocol("an oversized record");

/// What a record carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum ContentType {
    /// Announces the switch to encryption. It means nothing in TLS 1.3.
    ChangeCipherSpec = 20,
    /// An error, or the end of the data.
    Alert = 21,
    /// Handshake messages, or pieces of them.
    Handshake = 22,
    /// HTTP, and in TLS 1.3 every protected record.
    ApplicationData = 23,
}

impl ContentType {
    /// The type with this number on the wire.
    pub fn from_byte(byte: u8) -> Option<Self> {
        [Self::ChangeCipherSpec, Self::Alert, Self::Handshake, Self::ApplicationData]
            .into_iter()
            .find(|content_type| *content_type as u8 == byte)
    }
}

/// One record, borrowed from the stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record<'a> {
    /// The type in the header.
    pub content_type: ContentType,
    /// Everything after the header.
    pub payload: &'a [u8],
}

impl<'a> Record<'a> {
    /// The record at the start of `bytes`, or `None` until all of it has arrived. What cannot
    /// become a record is refused at once.
    pub fn parse(bytes: &'a [u8]) -> Result<Option<Self>> {
        let Some(&first) = bytes.first() else { return Ok(None) };
        let content_type = ContentType::from_byte(first).ok_or(Error::NotTls)?;
        let Some((&[_, major, minor, high, low], rest)) = bytes.split_first_chunk() else {
            return Ok(None);
        };
        if major != 3 || minor > 4 {
            return Err(Error::NotTls);
        }
        let len = usize::from(u16::from_be_bytes([high, low]));
        if len > MAX_PAYLOAD {
            return Err(OVERSIZED);
        }
        Ok(rest.get(..len).map(|payload| Self { content_type, payload }))
    }

    /// How many bytes of the stream this record takes.
    pub fn wire_len(&self) -> usize {
        HEADER_LEN + self.payload.len()
    }

    /// The record with its header.
    pub fn to_bytes(&self) -> Vec<u8> {
        [&[self.content_type as u8, 3, 3][..], &vector(2, self.payload)].concat()
    }
}
