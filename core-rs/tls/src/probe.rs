//! Finds a site's cheapest profile with throw-away connections, or names why there is none.
//!
//! Nothing here is authenticated, and nothing needs to be: the real handshake checks it all.

use rand_core::CryptoRng;

use crate::codec::{Reader, kind};
use crate::inbox::{Inbox, Message, UNEXPECTED_MESSAGE};
use crate::server_hello::{Choice, Choice12, ServerHello};
use crate::tls13::{Decryptor, HandshakeSecret, check_encrypted_extensions};
use crate::{
    Cipher, ClientHello, Ephemeral, Error, Group, Offer, Profile, Record, Result, Version,
};

const BOTH: &[Version] = &[Version::Tls13, Version::Tls12];
/// A server settles on TLS 1.3 before it looks at the suites, so TLS 1.2 is also offered alone.
/// The first entry is [`Offer::guess`].
const USABLE: [(&[Version], Cipher, &[Group]); 5] = [
    (BOTH, Cipher::Aes128, &Group::CHEAP),
    (BOTH, Cipher::Aes128, &Group::ALL),
    (&[Version::Tls12], Cipher::Aes128, &Group::ALL),
    (BOTH, Cipher::Aes256, &Group::ALL),
    (&[Version::Tls12], Cipher::Aes256, &Group::ALL),
];

const CHACHA20_SUITES: &[u16] = &[0x1303, 0xcca9, 0xcca8, 0xccaa];
/// With ECDHE, DHE and static RSA.
const GCM_SUITES: &[u16] =
    &[0x1301, 0x1302, 0xc02b, 0xc02f, 0xc02c, 0xc030, 0x009e, 0x009f, 0x009c, 0x009d];
const CBC_SUITES: &[u16] = &[
    0xc009, 0xc00a, 0xc013, 0xc014, 0xc023, 0xc024, 0xc027, 0xc028, 0x0033, 0x0039, 0x0067, 0x006b,
    0x002f, 0x0035, 0x003c, 0x003d, 0x000a,
];
/// P-521, X448, the hybrids with ML-KEM, and finite fields.
const OTHER_GROUPS: &[u16] = &[25, 30, 0x11eb, 0x11ec, 0x11ed, 0x0100, 0x0101, 0x0102];
/// P-521, Ed448, keys restricted to PSS, and SHA-1.
const OTHER_SCHEMES: &[u16] = &[0x0603, 0x0808, 0x0809, 0x080a, 0x080b, 0x0201, 0x0203];

/// What the caller of a [`Probe`] does next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProbeStep {
    /// Read more from this connection.
    Read,
    /// Close this connection, open a new one and send [`Probe::hello`].
    Redial,
    /// Close this connection. The site accepts this profile.
    Done(Profile),
}

/// Why a connection is made.
enum Purpose {
    /// To try the entry of `USABLE` with this index.
    Find(usize),
    /// The site chose P-384, and has not yet refused the cheaper groups with this cipher.
    Improve(Profile),
    /// Nothing usable was accepted. If this offer is, the error names the cause.
    Diagnose(usize, Error),
}

/// A search for a site's profile. Dial, send [`Probe::hello`], and feed it the site's bytes until
/// it says [`ProbeStep::Done`]. Most sites take one connection, and none takes more than nine.
pub struct Probe {
    host: String,
    purpose: Purpose,
    attempt: Attempt,
}

impl Probe {
    /// Starts a probe of `host`.
    pub fn new<R: CryptoRng + ?Sized>(host: &str, rng: &mut R) -> Result<Self> {
        Ok(Self {
            host: host.into(),
            purpose: Purpose::Find(0),
            attempt: Attempt::new(host, Offer::guess(), rng)?,
        })
    }

    /// The bytes to send on a new connection.
    pub fn hello(&self) -> Vec<u8> {
        self.attempt.hello.record()
    }

    /// Takes bytes from the site, in pieces of any size.
    pub fn feed<R: CryptoRng + ?Sized>(&mut self, bytes: &[u8], rng: &mut R) -> Result<ProbeStep> {
        let diagnosing = matches!(self.purpose, Purpose::Diagnose(..));
        match (self.attempt.feed(bytes, diagnosing), &self.purpose) {
            (Ok(None), _) => Ok(ProbeStep::Read),
            (Ok(Some(Outcome::Profile(profile))), &Purpose::Find(index))
                if profile.group == Group::P384 && index > 1 =>
            {
                let offer = Offer::new(USABLE[index].0, profile.cipher, &Group::CHEAP);
                self.redial(Purpose::Improve(profile), offer, rng)
            }
            (Ok(Some(Outcome::Profile(profile))), _) => Ok(ProbeStep::Done(profile)),
            (Ok(Some(Outcome::Accepted)), Purpose::Diagnose(_, cause)) => Err(cause.clone()),
            (
                Ok(Some(Outcome::Accepted))
                | Err(Error::Alert(_) | Error::ProfileChanged | Error::Downgrade),
                _,
            )
            | (Err(_), Purpose::Improve(_)) => self.closed(rng),
            (Err(error), _) => Err(error),
        }
    }

    /// Reports that the site closed or reset the connection, which counts as a refusal.
    pub fn closed<R: CryptoRng + ?Sized>(&mut self, rng: &mut R) -> Result<ProbeStep> {
        let diagnosis = match self.purpose {
            Purpose::Improve(profile) => return Ok(ProbeStep::Done(profile)),
            Purpose::Find(index) => match USABLE.get(index + 1) {
                Some(&(versions, cipher, groups)) => {
                    return self.redial(
                        Purpose::Find(index + 1),
                        Offer::new(versions, cipher, groups),
                        rng,
                    );
                }
                None => 0,
            },
            Purpose::Diagnose(index, _) => index + 1,
        };
        let (offer, cause) = diagnostic_offer(diagnosis).ok_or(Error::HandshakeRefused)?;
        self.redial(Purpose::Diagnose(diagnosis, cause), offer, rng)
    }

    fn redial<R: CryptoRng + ?Sized>(
        &mut self,
        purpose: Purpose,
        offer: Offer,
        rng: &mut R,
    ) -> Result<ProbeStep> {
        self.attempt = Attempt::new(&self.host, offer, rng)?;
        self.purpose = purpose;
        Ok(ProbeStep::Redial)
    }
}

/// Offers that no proof can use, each with what it means if the site accepts it.
fn diagnostic_offer(index: usize) -> Option<(Offer, Error)> {
    let usual = Offer::new(BOTH, Cipher::Aes128, &Group::ALL);
    let groups = [&usual.groups, OTHER_GROUPS].concat();
    let schemes = [&usual.schemes, OTHER_SCHEMES].concat();
    Some(match index {
        0 => (Offer { suites: CHACHA20_SUITES.to_vec(), ..usual }, Error::OnlyChaCha20),
        1 => {
            (Offer { suites: GCM_SUITES.to_vec(), groups, ..usual }, Error::UnsupportedKeyExchange)
        }
        2 => (
            Offer { suites: GCM_SUITES.to_vec(), groups, schemes, ..usual },
            Error::UnsupportedSignature,
        ),
        // With no list of versions, a server of TLS 1.1 or older answers this one too.
        3 => (
            Offer { suites: CBC_SUITES.to_vec(), groups, schemes, share_group: None, ..usual },
            Error::OnlyCbc,
        ),
        _ => return None,
    })
}

enum Outcome {
    Profile(Profile),
    /// The site took a diagnostic offer.
    Accepted,
}

enum Expected {
    Hello(Ephemeral),
    KeyExchange(Choice12),
    /// Some servers refuse HTTP/1.1 only once they encrypt, so one message is decrypted.
    Extensions(Profile, Box<Decryptor>),
}

/// One connection.
struct Attempt {
    hello: ClientHello,
    unread: Vec<u8>,
    inbox: Inbox,
    /// `None` once there is an answer or an error.
    expected: Option<Expected>,
}

impl Attempt {
    fn new<R: CryptoRng + ?Sized>(host: &str, offer: Offer, rng: &mut R) -> Result<Self> {
        let (mut random, mut session_id) = ([0; 32], [0; 32]);
        rng.fill_bytes(&mut random);
        rng.fill_bytes(&mut session_id);
        let key = Ephemeral::new(Group::X25519, rng);
        let share = offer.share_group.map(|_| key.share());
        let hello = ClientHello::new(host, random, session_id, offer, share.as_deref())?;
        Ok(Self {
            inbox: Inbox::new(hello.message()),
            hello,
            unread: Vec::new(),
            expected: Some(Expected::Hello(key)),
        })
    }

    fn feed(&mut self, bytes: &[u8], diagnosing: bool) -> Result<Option<Outcome>> {
        self.unread.extend_from_slice(bytes);
        let unread = std::mem::take(&mut self.unread);
        let mut rest = unread.as_slice();
        while let Some(record) = Record::parse(rest)? {
            rest = &rest[record.wire_len()..];
            match &mut self.expected {
                Some(Expected::Extensions(_, decryptor)) => {
                    decryptor.feed(record, &mut self.inbox)?
                }
                _ => self.inbox.push_plain(record)?,
            }
            while let Some(message) = self.inbox.next()? {
                if diagnosing {
                    let offered =
                        self.hello.offer.suites.contains(&ServerHello::parse(&message)?.suite);
                    return offered.then_some(Some(Outcome::Accepted)).ok_or(Error::ProfileChanged);
                }
                if let Some(profile) = self.read(&message)? {
                    return Ok(Some(Outcome::Profile(profile)));
                }
            }
        }
        self.unread = rest.to_vec();
        Ok(None)
    }

    fn read(&mut self, message: &Message) -> Result<Option<Profile>> {
        self.expected = Some(match (self.expected.take(), message.kind) {
            (Some(Expected::Hello(key)), _) => {
                match ServerHello::parse(message)?.negotiate(&self.hello)? {
                    Choice::Retry(profile) => return Ok(Some(profile)),
                    Choice::Tls12(choice) => Expected::KeyExchange(choice),
                    Choice::Tls13 { profile, key_share, .. } => {
                        self.inbox.expect_boundary()?;
                        let secret = HandshakeSecret::new(profile.cipher, &key.agree(&key_share)?);
                        let traffic = secret.traffic(&profile.cipher.hash(self.inbox.transcript()));
                        Expected::Extensions(
                            profile,
                            Box::new(Decryptor::new(profile.cipher, &traffic.site)?),
                        )
                    }
                }
            }
            (Some(Expected::KeyExchange(choice)), kind::CERTIFICATE) => {
                Expected::KeyExchange(choice)
            }
            (Some(Expected::KeyExchange(choice)), kind::SERVER_KEY_EXCHANGE) => {
                return choice.read_group(&self.hello, &mut Reader(&message.body)).map(Some);
            }
            (Some(Expected::Extensions(profile, _)), _) => {
                return check_encrypted_extensions(&self.hello, message).map(|()| Some(profile));
            }
            _ => return Err(UNEXPECTED_MESSAGE),
        });
        Ok(None)
    }
}
