//! What the handshake's states of both versions take and yield.

use sha2::{Digest, Sha256};

use crate::inbox::Inbox;
use crate::profile::Suite;
use crate::{Alert, ClientHello, Error, Profile, Result, Roots, Trust};

/// The result of feeding one record to a handshake state.
pub enum Step<Same, Next> {
    /// The state needs another record.
    More(Same),
    /// The state is complete. Later records belong to the next one.
    Done(Next),
}

/// Proof that the chain, name, time and handshake signature were checked. Only this crate makes one.
#[derive(Clone, Debug, getset::CopyGetters, getset::Getters)]
pub struct VerifiedSite {
    /// What was negotiated.
    #[getset(get_copy = "pub")]
    pub(crate) profile: Profile,
    pub(crate) suite: Suite,
    /// Which kind of root the chain ended in.
    #[getset(get_copy = "pub")]
    pub(crate) trust: Trust,
    /// The key share that the site signed.
    #[getset(get = "pub")]
    pub(crate) key_share: Vec<u8>,
    /// The certificates as the site sent them, in DER, its own first.
    #[getset(get = "pub")]
    pub(crate) chain: Vec<Vec<u8>>,
    /// Whether the site asked for a client certificate.
    #[getset(get_copy = "pub")]
    pub(crate) certificate_requested: bool,
}

impl VerifiedSite {
    /// The IANA name of the cipher suite.
    pub fn suite(&self) -> &'static str {
        self.suite.name
    }

    /// The SHA-256 of the site's own certificate.
    pub fn certificate_sha256(&self) -> [u8; 32] {
        Sha256::digest(&self.chain[0]).into()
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
    pub roots: Roots,
    pub now: u64,
}

impl Context {
    pub fn verify_chain(&self, chain: &[Vec<u8>]) -> Result<Trust> {
        self.roots.verify_for(chain, &self.hello.name, self.now)
    }
}
