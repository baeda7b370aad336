//! The start of a handshake, until its version is known.

use sha2::{Digest, Sha256};

use crate::inbox::Inbox;
use crate::profile::Suite;
use crate::server_hello::{Choice, ServerHello};
use crate::{Alert, ClientHello, Error, Profile, Record, Result, Roots, Trust, tls12, tls13};

/// The result of feeding one record to a handshake state.
pub enum Step<Same, Next> {
    /// The state needs another record.
    More(Same),
    /// The state is complete. Later records belong to the next one.
    Done(Next),
}

/// Proof that the chain, name, time and handshake signature were checked. Only this crate makes one.
#[derive(Clone, Debug)]
pub struct VerifiedSite {
    pub(crate) profile: Profile,
    pub(crate) suite: Suite,
    pub(crate) trust: Trust,
    pub(crate) key_share: Vec<u8>,
    pub(crate) chain: Vec<Vec<u8>>,
    pub(crate) certificate_requested: bool,
}

impl VerifiedSite {
    /// What was negotiated.
    pub fn profile(&self) -> Profile {
        self.profile
    }

    /// The IANA name of the cipher suite.
    pub fn suite(&self) -> &'static str {
        self.suite.name
    }

    /// Which kind of root the chain ended in.
    pub fn trust(&self) -> Trust {
        self.trust
    }

    /// The key share that the site signed.
    pub fn key_share(&self) -> &[u8] {
        &self.key_share
    }

    /// The certificates as the site sent them, in DER, its own first.
    pub fn chain(&self) -> &[Vec<u8>] {
        &self.chain
    }

    /// The SHA-256 of the site's own certificate.
    pub fn certificate_sha256(&self) -> [u8; 32] {
        Sha256::digest(&self.chain[0]).into()
    }

    /// Whether the site asked for a client certificate.
    pub fn certificate_requested(&self) -> bool {
        self.certificate_requested
    }

    /// The error for an alert that came before any of the site's application data.
    pub fn early_alert(&self, alert: Alert) -> Error {
        alert.error(self.certificate_requested)
    }
}

/// The ClientHello, transcript, roots and time, which every handshake state needs.
pub(crate) struct Context {
    pub hello: ClientHello,
    pub inbox: Inbox,
    roots: Roots,
    now: u64,
}

impl Context {
    pub fn verify_chain(&self, chain: &[Vec<u8>]) -> Result<Trust> {
        self.roots.verify_for(chain, &self.hello.name, self.now)
    }
}

/// The site's unencrypted answer to the ClientHello: all that can be read without a secret.
pub enum Greeting {
    /// A ServerHello. Nothing is authenticated yet.
    Tls13(tls13::Hello),
    /// The whole first flight, checked.
    Tls12(tls12::Authenticated),
}

impl Greeting {
    /// What was negotiated. After [`crate::Offer::exact`], it is that profile.
    pub fn profile(&self) -> Profile {
        match self {
            Self::Tls13(hello) => hello.profile(),
            Self::Tls12(flight) => flight.site().profile(),
        }
    }

    /// The site's key share.
    pub fn key_share(&self) -> &[u8] {
        match self {
            Self::Tls13(hello) => hello.key_share(),
            Self::Tls12(flight) => flight.site().key_share(),
        }
    }
}

/// The ClientHello is sent, and the site's answer is awaited.
pub struct AwaitHello {
    context: Box<Context>,
    flight_12: Option<tls12::Flight>,
}

impl AwaitHello {
    /// Starts a handshake. `now` is in seconds since 1970.
    pub fn new(hello: ClientHello, roots: &Roots, now: u64) -> Self {
        let inbox = Inbox::new(hello.message());
        Self {
            context: Box::new(Context { hello, inbox, roots: roots.clone(), now }),
            flight_12: None,
        }
    }

    /// Takes the site's next record. [`Error::ProfileChanged`] means that a new probe may help.
    pub fn feed(mut self, record: Record<'_>) -> Result<Step<Self, Greeting>> {
        match self.context.inbox.push_plain(record) {
            Err(Error::Alert(_)) => return Err(Error::ProfileChanged),
            other => other?,
        }
        while let Some(message) = self.context.inbox.next()? {
            if let Some(flight) = self.flight_12.take() {
                match flight.read(&message, &self.context)? {
                    Step::More(flight) => self.flight_12 = Some(flight),
                    Step::Done(done) => return Ok(Step::Done(Greeting::Tls12(done))),
                }
                continue;
            }
            match ServerHello::parse(&message)?.negotiate(&self.context.hello)? {
                Choice::Retry(_) => return Err(Error::ProfileChanged),
                Choice::Tls12(choice) => self.flight_12 = Some(tls12::Flight::new(choice)),
                Choice::Tls13 { suite, profile, key_share } => {
                    self.context.inbox.expect_boundary()?;
                    let hello = tls13::Hello { context: self.context, suite, profile, key_share };
                    return Ok(Step::Done(Greeting::Tls13(hello)));
                }
            }
        }
        Ok(Step::More(self))
    }
}
