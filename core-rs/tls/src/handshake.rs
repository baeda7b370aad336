//! The start of a handshake, until its version is known.

use crate::inbox::Inbox;
use crate::server_hello::{Choice, ServerHello};
use crate::state::Context;
use crate::{ClientHello, Error, Profile, Record, Result, Roots, Step, tls12, tls13};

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
