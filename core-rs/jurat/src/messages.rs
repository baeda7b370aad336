//! The messages of every session, in the order in which they first appear. An engine or an identity
//! keeps its own messages in its folder.

use jurat_channel::{Lane, message};
use jurat_disclosure::{Layout, MAX_LAYOUT_LEN};
use jurat_mpc::e2f::Opening;
use serde::{Deserialize, Serialize};

use crate::options::Options;
use crate::params::SessionParams;
use crate::records::MAX_RECORDS;
use crate::{
    Engine, MAX_REQUEST_BYTES, MAX_RESPONSE_BYTES, Mode, PROTOCOL_VERSIONS, Profile, Route,
};

/// The lanes besides the first.
pub(crate) mod lanes {
    pub const CORRELATIONS: u8 = 1;
    pub const KEY_SHARE: u8 = 2;
    pub const ENGINE: u8 = 3;
    pub const SITE: u8 = 4;
    /// It carries nothing; it is a handle on the counters.
    pub const METER: u8 = 5;
    pub const HIDDEN_SITE: u8 = 6;
    pub const BATCH: u8 = 7;
    pub const VERIFIER_BITS: u8 = 8;
    pub const GATE_CHECKS: u8 = 9;
    pub const KITS: u8 = 10;
}

/// The first message in every version of the protocol.
#[derive(Serialize, Deserialize)]
pub(crate) struct Version(pub u16);
message!(Version, 3);

/// The most bytes in an audience, a nonce, a token or a request's id.
pub(crate) const MAX_TEXT: usize = 2048;

/// Step 1: the terms that the prover asks for.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Hello {
    pub random: [u8; 32],
    pub site: String,
    pub port: u16,
    pub mode: Mode,
    /// `None` in `proxy` and in a batch, which have engines of their own.
    pub engine: Option<Engine>,
    pub route: Route,
    pub tls: TlsChoice,
    /// Bytes of requests to prepare for.
    pub capacity: usize,
    pub audience: Option<String>,
    pub nonce: Option<String>,
    pub token: Option<String>,
    pub request_id: Option<String>,
    pub options: Options,
}
message!(Hello, 32 << 10);

impl Hello {
    /// Sends the protocol's version, and then these terms.
    pub async fn send(&self, lane: &mut Lane) -> Result<(), jurat_channel::Error> {
        lane.send(&Version(PROTOCOL_VERSIONS[0])).await?;
        lane.send(self).await
    }

    /// The session's parameters with this profile, or with the usual one while none is known.
    pub fn params(&self, profile: Option<Profile>) -> SessionParams {
        let hidden = self.options.hides_site();
        SessionParams { hidden, ..SessionParams::new(profile, self.mode, self.capacity) }
    }

    /// The correlations to set up at the start.
    pub fn correlations(&self) -> usize {
        self.params(self.tls.known()).correlations()
    }
}

/// How the ClientHello's offer is chosen.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum TlsChoice {
    Known(Profile),
    /// The verifier is to probe the site.
    Probe,
    /// Offer what nearly every site accepts. Only `proxy` can, since it prepares no circuit.
    Guess,
}

/// Step 1: the verifier accepts the terms.
#[derive(Serialize, Deserialize)]
pub(crate) struct Welcome {
    pub random: [u8; 32],
}
message!(Welcome, 32);

/// Step 2: what the verifier's probe found.
#[derive(Serialize, Deserialize)]
pub(crate) struct SiteProfile(pub Profile);
message!(SiteProfile, 16);

/// The hash of the handshake through the site's Finished, if the site is hidden.
#[derive(Serialize, Deserialize)]
pub(crate) struct FlightHash(pub Vec<u8>);
message!(FlightHash, 64);

/// What the site sent, passed on by the party that dialled. The last one is empty.
#[derive(Serialize, Deserialize)]
pub(crate) struct FromSite(#[serde(with = "serde_bytes")] pub Vec<u8>);
message!(FromSite, crate::connection::MAX_PIECE + 8);

/// Step 8, in `mpc`: the handshake records that the prover makes alone, and the length of its requests.
/// There are no records if the site is hidden.
#[derive(Serialize, Deserialize)]
pub(crate) struct RequestLength {
    pub flight: Vec<u8>,
    pub length: usize,
}
message!(RequestLength, 512);

/// The most that a prover may send the site after its ClientHello.
pub(crate) const MAX_CLIENT_BYTES: usize = MAX_REQUEST_BYTES + (16 << 10);

/// Steps 8 and 9: what the prover tells the verifier while the site is answering.
#[derive(Serialize, Deserialize)]
pub(crate) enum ToSite {
    /// In `split` and `proxy`: records that the prover made alone.
    Records(#[serde(with = "serde_bytes")] Vec<u8>),
    /// The prover has stopped listening.
    Done,
}
message!(ToSite, MAX_CLIENT_BYTES);

/// Step 10: the site's bytes are frozen.
#[derive(Serialize, Deserialize)]
pub(crate) struct Frozen {
    /// The verifier's share of the secret, if it has one.
    pub opening: Option<Opening>,
    /// For the proof's challenges.
    pub nonce: [u8; 32],
}
message!(Frozen, 192);

/// Step 12: what the prover is about to prove of the two byte streams.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Declared {
    pub request_len: usize,
    /// For each of the site's records, its content type and the length of its content.
    pub records: Vec<(u8, u16)>,
    /// The content of its alerts.
    pub alerts: Vec<[u8; 2]>,
    pub layout: Layout,
    /// The key that may present the commitments, if there are any.
    pub holder: Option<Vec<u8>>,
}
message!(Declared, MAX_LAYOUT_LEN + 4 * MAX_RECORDS);

/// Step 12: the random value with which a page's tags and texts are folded.
#[derive(Serialize, Deserialize)]
pub(crate) struct FoldPoint(pub [u8; 8]);
message!(FoldPoint, 8);

/// Step 14: the signed attestation.
#[derive(Serialize, Deserialize)]
pub(crate) struct Token(pub String);
message!(Token, 4 * MAX_RESPONSE_BYTES);

/// Names the session in every hash. Both parties' randomness is in it.
pub(crate) fn session_id(hello: &Hello, welcome: &Welcome) -> [u8; 32] {
    blake3::derive_key("jurat 1 session", [hello.random, welcome.random].as_flattened())
}

impl TlsChoice {
    pub fn known(self) -> Option<Profile> {
        match self {
            Self::Known(profile) => Some(profile),
            Self::Probe | Self::Guess => None,
        }
    }
}
