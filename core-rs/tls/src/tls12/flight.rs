//! The site's two flights, and the client's between them.

use super::VERIFY_DATA_LEN;
use crate::certificate::read_chain;
use crate::codec::{Reader, kind, message, vector};
use crate::handshake::Context;
use crate::inbox::{Message, UNEXPECTED_MESSAGE, UNEXPECTED_RECORD};
use crate::protection::EXPLICIT_NONCE_LEN;
use crate::record::CHANGE_CIPHER_SPEC;
use crate::server_hello::{BAD_SHARE, Choice12};
use crate::{
    Alert, ContentType, Error, Record, Result, Step, TAG_LEN, Trust, VerifiedSite, Version,
    signature,
};

const FINISHED_LEN: usize = 4 + VERIFY_DATA_LEN;
const FINISHED_PAYLOAD_LEN: usize = EXPLICIT_NONCE_LEN + FINISHED_LEN + TAG_LEN;

/// The plaintext of a Finished record.
pub fn finished_message(verify_data: &[u8; VERIFY_DATA_LEN]) -> Vec<u8> {
    message(kind::FINISHED, verify_data)
}

/// The next message, with what the earlier ones have established.
enum Expected {
    Certificate,
    KeyExchange { chain: Vec<Vec<u8>>, trust: Trust },
    Done(VerifiedSite),
}

/// The site's first flight is being checked.
pub(crate) struct Flight {
    choice: Choice12,
    expected: Expected,
}

impl Flight {
    pub fn new(choice: Choice12) -> Self {
        Self { choice, expected: Expected::Certificate }
    }

    pub fn read(self, message: &Message, context: &Context) -> Result<Step<Self, Authenticated>> {
        let Self { choice, expected } = self;
        let mut body = Reader(&message.body);
        let expected = match (expected, message.kind) {
            (Expected::Certificate, kind::CERTIFICATE) => {
                let chain = read_chain(Version::Tls12, body)?;
                Expected::KeyExchange { trust: context.verify_chain(&chain)?, chain }
            }
            (Expected::KeyExchange { chain, trust }, kind::SERVER_KEY_EXCHANGE) => {
                let profile = choice.read_group(&context.hello, &mut body)?;
                let key_share = body.vector(1)?.to_vec();
                if !profile.group.is_share(&key_share) {
                    return Err(BAD_SHARE);
                }
                let parameters = &message.body[..message.body.len() - body.0.len()];
                let signed = [&context.hello.random, &choice.random, parameters].concat();
                signature::verify_handshake(choice.suite, &chain, &signed, body)?;
                Expected::Done(VerifiedSite {
                    profile,
                    suite: choice.suite,
                    trust,
                    key_share,
                    chain,
                    certificate_requested: false,
                })
            }
            (Expected::Done(site), kind::CERTIFICATE_REQUEST) if !site.certificate_requested => {
                body.vector(1)?;
                body.vector(2)?;
                body.last_vector(2)?;
                Expected::Done(VerifiedSite { certificate_requested: true, ..site })
            }
            (Expected::Done(site), kind::SERVER_HELLO_DONE) => {
                body.end()?;
                context.inbox.expect_boundary()?;
                return Ok(Step::Done(Authenticated {
                    site,
                    client_random: context.hello.random,
                    site_random: choice.random,
                    transcript: context.inbox.transcript().to_vec(),
                }));
            }
            _ => return Err(UNEXPECTED_MESSAGE),
        };
        Ok(Step::More(Self { choice, expected }))
    }
}

/// The state once the site has signed both randoms and its key share. Its Finished binds the rest.
pub struct Authenticated {
    site: VerifiedSite,
    client_random: [u8; 32],
    site_random: [u8; 32],
    transcript: Vec<u8>,
}

impl Authenticated {
    /// Who answered, and how.
    pub fn site(&self) -> &VerifiedSite {
        &self.site
    }

    /// The random of the ServerHello.
    pub fn site_random(&self) -> [u8; 32] {
        self.site_random
    }

    /// Answers with the client's key share.
    pub fn exchange(mut self, client_share: &[u8]) -> Result<KeyExchange> {
        if !self.site.profile.group.is_share(client_share) {
            return Err(Error::BadInput("a key share that does not fit the site's group"));
        }
        let mut messages = Vec::new();
        if self.site.certificate_requested {
            messages = message(kind::CERTIFICATE, &[0; 3]);
        }
        messages.extend(message(kind::CLIENT_KEY_EXCHANGE, &vector(1, client_share)));
        self.transcript.extend(&messages);
        let mut records =
            Record { content_type: ContentType::Handshake, payload: &messages }.to_bytes();
        records.extend(CHANGE_CIPHER_SPEC);
        Ok(KeyExchange { handshake: self, records })
    }
}

/// The state once the client's key share is chosen. Each seed here has its PRF label in front.
pub struct KeyExchange {
    handshake: Authenticated,
    records: Vec<u8>,
}

impl KeyExchange {
    /// Who answered, and how.
    pub fn site(&self) -> &VerifiedSite {
        &self.handshake.site
    }

    /// What the client sends before its Finished: an empty Certificate if one was asked for,
    /// ClientKeyExchange and ChangeCipherSpec.
    pub fn records(&self) -> &[u8] {
        &self.records
    }

    /// The hash through ClientKeyExchange: the session hash, and what the client's Finished covers.
    fn transcript_hash(&self) -> Vec<u8> {
        self.site().profile.cipher.hash(&self.handshake.transcript)
    }

    /// The seed of the master secret, extended or not as the site chose.
    pub fn master_secret_seed(&self) -> Vec<u8> {
        if self.site().profile.extended_master_secret {
            [&b"extended master secret"[..], &self.transcript_hash()].concat()
        } else {
            [&b"master secret"[..], &self.handshake.client_random, &self.handshake.site_random]
                .concat()
        }
    }

    /// The seed of the key block.
    pub fn key_block_seed(&self) -> Vec<u8> {
        [&b"key expansion"[..], &self.handshake.site_random, &self.handshake.client_random].concat()
    }

    /// The seed of the client's verify_data.
    pub fn client_finished_seed(&self) -> Vec<u8> {
        [&b"client finished"[..], &self.transcript_hash()].concat()
    }

    /// Goes on with the client's verify_data, whose record the caller seals and sends.
    pub fn finish(self, verify_data: &[u8; VERIFY_DATA_LEN]) -> AwaitFinished {
        let Authenticated { site, mut transcript, .. } = self.handshake;
        transcript.extend(finished_message(verify_data));
        let seed = [&b"server finished"[..], &site.profile.cipher.hash(&transcript)].concat();
        AwaitFinished { site, seed, key_changed: false }
    }
}

/// The client's Finished is sent, and the site's ChangeCipherSpec and Finished are awaited.
pub struct AwaitFinished {
    site: VerifiedSite,
    seed: Vec<u8>,
    key_changed: bool,
}

impl AwaitFinished {
    /// Takes the site's next record.
    pub fn feed(self, record: Record<'_>) -> Result<Step<Self, SiteFinished>> {
        match (self.key_changed, record.content_type) {
            (false, ContentType::Alert) => {
                Err(self.site.early_alert(Alert::parse(record.payload)?))
            }
            (false, ContentType::ChangeCipherSpec) if record.payload == [1] => {
                Ok(Step::More(Self { key_changed: true, ..self }))
            }
            (true, ContentType::Handshake) => {
                let payload = record.payload.try_into().map_err(|_| Error::BadFinished)?;
                Ok(Step::Done(SiteFinished { seed: self.seed, site: self.site, payload }))
            }
            _ => Err(UNEXPECTED_RECORD),
        }
    }
}

/// The site's Finished record, still encrypted and NOT yet checked.
pub struct SiteFinished {
    site: VerifiedSite,
    seed: Vec<u8>,
    payload: [u8; FINISHED_PAYLOAD_LEN],
}

impl SiteFinished {
    /// Who answered, and how.
    pub fn site(&self) -> &VerifiedSite {
        &self.site
    }

    /// The PRF's seed for the site's verify_data, with its label in front.
    pub fn seed(&self) -> &[u8] {
        &self.seed
    }

    /// Record 0 under the site's key. It must hold the [`finished_message`] of the site's verify_data.
    pub fn record(&self) -> Record<'_> {
        Record { content_type: ContentType::Handshake, payload: &self.payload }
    }
}
