//! Reassembles the site's handshake messages from records, and keeps the transcript.

use crate::codec::kind;
use crate::record::OVERSIZED;
use crate::{Alert, ContentType, Error, MAX_PLAINTEXT, Record, Result};

const MAX_MESSAGE: usize = 128 << 10;
/// Counts headers and padding too, so that no stream of tiny or empty records goes on for ever.
const MAX_WIRE: usize = 1 << 20;
const MESSAGE_HEADER_LEN: usize = 4;

pub(crate) const UNEXPECTED_RECORD: Error = Error::Protocol("a record out of place");
pub(crate) const UNEXPECTED_MESSAGE: Error = Error::Protocol("a handshake message out of place");

pub(crate) struct Message {
    pub kind: u8,
    pub body: Vec<u8>,
    /// The length of the transcript before this message.
    pub offset: usize,
}

pub(crate) struct Inbox {
    /// The transcript, and then the bytes that no message has taken yet.
    bytes: Vec<u8>,
    transcript_len: usize,
    wire_len: usize,
}

impl Inbox {
    pub fn new(client_hello: &[u8]) -> Self {
        Self { bytes: client_hello.to_vec(), transcript_len: client_hello.len(), wire_len: 0 }
    }

    pub fn transcript(&self) -> &[u8] {
        &self.bytes[..self.transcript_len]
    }

    /// Counts `record` against the limit.
    pub fn count(&mut self, record: Record<'_>) -> Result<()> {
        self.wire_len += record.wire_len();
        (self.wire_len <= MAX_WIRE).then_some(()).ok_or(Error::TooLarge("1 MiB"))
    }

    /// Takes a record from before any key is in use. An alert becomes its error.
    pub fn push_plain(&mut self, record: Record<'_>) -> Result<()> {
        self.count(record)?;
        if record.content_type == ContentType::Alert
            && Alert::parse(record.payload)?.is_name_warning()
        {
            return Ok(());
        }
        self.push(record.content_type, record.payload)
    }

    /// Takes a record's content. An alert becomes its error.
    pub fn push(&mut self, content_type: ContentType, content: &[u8]) -> Result<()> {
        match content_type {
            ContentType::Alert => Err(Alert::parse(content)?.error(false)),
            ContentType::Handshake if content.len() > MAX_PLAINTEXT => Err(OVERSIZED),
            ContentType::Handshake if !content.is_empty() => {
                self.bytes.extend_from_slice(content);
                Ok(())
            }
            _ => Err(UNEXPECTED_RECORD),
        }
    }

    /// The next whole message, which thereby joins the transcript.
    pub fn next(&mut self) -> Result<Option<Message>> {
        let offset = self.transcript_len;
        let Some((&[kind, high, middle, low], rest)) = self.bytes[offset..].split_first_chunk()
        else {
            return Ok(None);
        };
        let len = u32::from_be_bytes([0, high, middle, low]) as usize;
        if len > MAX_MESSAGE {
            return Err(Error::TooLarge("128 KiB a message"));
        }
        if kind == kind::HELLO_REQUEST {
            return Err(Error::Forbidden("renegotiate"));
        }
        let Some(body) = rest.get(..len) else { return Ok(None) };
        self.transcript_len += MESSAGE_HEADER_LEN + len;
        Ok(Some(Message { kind, body: body.to_vec(), offset }))
    }

    /// Requires that nothing is left over where the key or the speaker changes.
    pub fn expect_boundary(&self) -> Result<()> {
        let drained = self.bytes.len() == self.transcript_len;
        drained.then_some(()).ok_or(Error::Protocol("handshake bytes that span a change of keys"))
    }
}
