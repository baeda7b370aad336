//! The site's encrypted flight, and the client's answer.

use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

use super::{traffic_key, verify_data};
use crate::certificate::read_chain;
use crate::codec::{Extensions, Reader, extension, kind, message};
use crate::handshake::Context;
use crate::inbox::{Inbox, Message, UNEXPECTED_MESSAGE, UNEXPECTED_RECORD};
use crate::profile::Suite;
use crate::record::CHANGE_CIPHER_SPEC;
use crate::{
    Cipher, ClientHello, ContentType, Error, Profile, Record, RecordKey, RecordSequence, Result,
    Secret, Step, Trust, VerifiedSite, Version, signature,
};

/// The ServerHello is read. Nothing is authenticated yet.
pub struct Hello {
    pub(crate) context: Box<Context>,
    pub(crate) suite: Suite,
    pub(crate) profile: Profile,
    pub(crate) key_share: Vec<u8>,
}

impl Hello {
    /// What was negotiated.
    pub fn profile(&self) -> Profile {
        self.profile
    }

    /// The site's key share.
    pub fn key_share(&self) -> &[u8] {
        &self.key_share
    }

    /// The hash of both hellos.
    pub fn transcript_hash(&self) -> Vec<u8> {
        self.profile.cipher.hash(self.context.inbox.transcript())
    }

    /// Starts decrypting the site's flight, with its handshake traffic secret.
    pub fn decrypt_with(self, site_secret: &[u8]) -> Result<AwaitFlight> {
        Ok(AwaitFlight {
            decryptor: Box::new(Decryptor::new(self.profile.cipher, site_secret)?),
            site_secret: Zeroizing::new(site_secret.to_vec()),
            hello: self,
            expected: Expected::Extensions,
        })
    }
}

/// Passes the content of the site's protected handshake records to an inbox.
pub(crate) struct Decryptor {
    key: RecordKey,
    sequence: RecordSequence,
}

impl Decryptor {
    pub fn new(cipher: Cipher, site_secret: &[u8]) -> Result<Self> {
        Ok(Self {
            key: traffic_key(cipher, site_secret)?,
            sequence: RecordSequence::new(Version::Tls13),
        })
    }

    pub fn feed(&mut self, record: Record<'_>, inbox: &mut Inbox) -> Result<()> {
        inbox.count(record)?;
        match record.content_type {
            // Sent for the sake of middleboxes, and means nothing (appendix D.4).
            ContentType::ChangeCipherSpec if record.payload == [1] => inbox.expect_boundary(),
            ContentType::Alert => inbox.push(ContentType::Alert, record.payload),
            ContentType::ApplicationData => {
                let mut content = Vec::new();
                let opened = self.key.open(&self.sequence.next(record)?, &mut content)?;
                inbox.push(opened.content_type, &content)
            }
            _ => Err(UNEXPECTED_RECORD),
        }
    }
}

pub(crate) fn check_encrypted_extensions(hello: &ClientHello, message: &Message) -> Result<()> {
    if message.kind != kind::ENCRYPTED_EXTENSIONS {
        return Err(UNEXPECTED_MESSAGE);
    }
    let extensions = Extensions::parse(Reader(&message.body).last_vector(2)?)?;
    extensions.allow_only(&[
        extension::SERVER_NAME,
        extension::SUPPORTED_GROUPS,
        extension::ALPN,
    ])?;
    hello.check_answers(&extensions)
}

/// The next message, with what the earlier ones have established.
enum Expected {
    Extensions,
    Certificate { requested: bool },
    CertificateVerify { requested: bool, chain: Vec<Vec<u8>>, trust: Trust },
    Finished { site: VerifiedSite, signed_len: usize },
}

/// The site's flight is being decrypted and checked.
pub struct AwaitFlight {
    hello: Hello,
    decryptor: Box<Decryptor>,
    site_secret: Secret,
    expected: Expected,
}

impl AwaitFlight {
    /// Takes the site's next record. Records after the last one are under the application key.
    pub fn feed(mut self, record: Record<'_>) -> Result<Step<Self, Authenticated>> {
        self.decryptor.feed(record, &mut self.hello.context.inbox)?;
        while let Some(message) = self.hello.context.inbox.next()? {
            let Hello { context, suite, profile, key_share } = &self.hello;
            let hash_before = || suite.cipher.hash(&context.inbox.transcript()[..message.offset]);
            let mut body = Reader(&message.body);
            self.expected = match (self.expected, message.kind) {
                (Expected::Extensions, _) => {
                    check_encrypted_extensions(&context.hello, &message)?;
                    Expected::Certificate { requested: false }
                }
                (Expected::Certificate { requested: false }, kind::CERTIFICATE_REQUEST) => {
                    expect_no_context(&mut body)?;
                    body.last_vector(2)?;
                    Expected::Certificate { requested: true }
                }
                (Expected::Certificate { requested }, kind::CERTIFICATE) => {
                    expect_no_context(&mut body)?;
                    let chain = read_chain(Version::Tls13, body)?;
                    Expected::CertificateVerify {
                        requested,
                        trust: context.verify_chain(&chain)?,
                        chain,
                    }
                }
                (
                    Expected::CertificateVerify { requested, chain, trust },
                    kind::CERTIFICATE_VERIFY,
                ) => {
                    if !context.hello.offer.schemes.contains(&{ body }.u16()?) {
                        return Err(Error::UnsupportedSignature);
                    }
                    let signed = signed_content(&hash_before());
                    signature::verify_handshake(*suite, &chain, &signed, body)?;
                    let site = VerifiedSite {
                        profile: *profile,
                        suite: *suite,
                        trust,
                        key_share: key_share.clone(),
                        chain,
                        certificate_requested: requested,
                    };
                    Expected::Finished { site, signed_len: message.offset }
                }
                (Expected::Finished { site, signed_len }, kind::FINISHED) => {
                    let expected = verify_data(suite.cipher, &self.site_secret, &hash_before());
                    if !bool::from(expected.ct_eq(&message.body)) {
                        return Err(Error::BadFinished);
                    }
                    context.inbox.expect_boundary()?;
                    return Ok(Step::Done(Authenticated {
                        site,
                        transcript: context.inbox.transcript().to_vec(),
                        signed_len,
                    }));
                }
                _ => return Err(UNEXPECTED_MESSAGE),
            };
        }
        Ok(Step::More(self))
    }
}

/// What the site signs in CertificateVerify (section 4.4.3).
pub fn signed_content(transcript_hash: &[u8]) -> Vec<u8> {
    [&[b' '; 64][..], b"TLS 1.3, server CertificateVerify\0", transcript_hash].concat()
}

/// What precedes the verify_data in a Finished message.
pub fn finished_header(cipher: Cipher) -> [u8; 4] {
    [kind::FINISHED, 0, 0, cipher.hash_len() as u8]
}

fn expect_no_context(body: &mut Reader<'_>) -> Result<()> {
    body.vector(1)?
        .is_empty()
        .then_some(())
        .ok_or(Error::Protocol("a certificate context during the handshake"))
}

/// The site's flight has passed every check.
pub struct Authenticated {
    site: VerifiedSite,
    transcript: Vec<u8>,
    signed_len: usize,
}

impl Authenticated {
    /// Who answered, and how.
    pub fn site(&self) -> &VerifiedSite {
        &self.site
    }

    /// Every handshake message from the ClientHello through the site's Finished.
    pub fn transcript(&self) -> &[u8] {
        &self.transcript
    }

    /// How much of [`Self::transcript`] precedes CertificateVerify.
    pub fn signed_len(&self) -> usize {
        self.signed_len
    }

    /// The signature in CertificateVerify.
    pub fn signature(&self) -> &[u8] {
        // The message's header, the scheme and the signature's length come first.
        let cipher = self.site.profile.cipher;
        let finished_len = finished_header(cipher).len() + cipher.hash_len();
        &self.transcript[self.signed_len + 8..self.transcript.len() - finished_len]
    }

    /// The hash of [`Self::transcript`], for the application secrets.
    pub fn transcript_hash(&self) -> Vec<u8> {
        self.site.profile.cipher.hash(&self.transcript)
    }

    /// The records that end the handshake: ChangeCipherSpec, an empty Certificate if one was asked
    /// for, and Finished. `client_secret` is the client's handshake traffic secret.
    pub fn client_flight(&self, client_secret: &[u8]) -> Result<Vec<u8>> {
        let cipher = self.site.profile.cipher;
        let key = traffic_key(cipher, client_secret)?;
        let mut messages = Vec::new();
        if self.site.certificate_requested {
            messages = message(kind::CERTIFICATE, &[0; 4]);
        }
        let hash = cipher.hash(&[&self.transcript[..], &messages].concat());
        messages.extend(message(kind::FINISHED, &verify_data(cipher, client_secret, &hash)));
        Ok([&CHANGE_CIPHER_SPEC[..], &key.seal(0, ContentType::Handshake, &messages)].concat())
    }
}

/// Checks the joined content of the site's later handshake records, of which the last message may
/// be cut short: only tickets are allowed.
pub fn check_tickets(content: &[u8]) -> Result<()> {
    let mut reader = Reader(content);
    while let Ok(kind) = reader.u8() {
        match kind {
            kind::NEW_SESSION_TICKET if reader.vector(3).is_ok() => {}
            kind::NEW_SESSION_TICKET => break,
            kind::KEY_UPDATE => return Err(Error::Forbidden("change its keys in mid-connection")),
            _ => return Err(UNEXPECTED_MESSAGE),
        }
    }
    Ok(())
}
