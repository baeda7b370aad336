//! The TLS handshake as a chain of states, each of which consumes the one before:
//!
//! | state | the party knows | step |
//! |---|---|---|
//! | [`Greeted`] | the site's key share | 4 |
//! | [`Unchecked`] | the key schedule's public inputs | 5, 6 |
//! | [`Checked`] | that the site is who it should be. Only this state can send a request | 7 |
//! | [`Finished`] | where the site's application records begin | 8 |
//!
//! Each party runs this for itself, over the same bytes (rules S4 and P1).

use jurat_channel::Lane;
use jurat_tls::tls12::{self, KeyExchange, VERIFY_DATA_LEN};
use jurat_tls::{
    AwaitHello, ClientHello, Greeting, Record, Step, Trust, VerifiedSite, Version, tls13,
};

use super::{Connection, PATIENCE, SITE_CLOSED, site_silent};
use crate::failure::{Failure, Result};
use crate::messages::FlightHash;
use crate::schedule::{KnownTranscript, PublicInputs, Seeds, Transcript, curve};
use crate::{Profile, Roots};

/// A position in the site's bytes.
struct Reader<'a> {
    connection: &'a Connection<'a>,
    position: usize,
}

impl Reader<'_> {
    /// Feeds records to a TLS state until it is done, and waits for the site where it must.
    async fn drive<S, T>(
        &mut self,
        mut state: S,
        feed: impl Fn(S, Record<'_>) -> jurat_tls::Result<Step<S, T>>,
    ) -> Result<T> {
        loop {
            let length = {
                let log = self.connection.log();
                while let Some(record) = Record::parse(&log[self.position..])? {
                    self.position += record.wire_len();
                    state = match feed(state, record)? {
                        Step::More(state) => state,
                        Step::Done(done) => return Ok(done),
                    };
                }
                log.len()
            };
            if self.connection.ended() {
                let message = "The site closed the connection during the TLS handshake. Try again.";
                return Err(Failure::site(SITE_CLOSED, message));
            }
            if !self.connection.changes(length, PATIENCE).await {
                return Err(site_silent());
            }
        }
    }
}

/// How the handshake of a hidden site differs. The prover alone reads it.
pub(crate) struct Hiding {
    /// Where the prover announces the hash of the site's flight.
    pub lane: Lane,
    /// The trust in the ring, which is attested in place of the site's own.
    pub trust: Trust,
}

/// The site has answered the ClientHello with its key share.
pub(crate) struct Greeted<'a> {
    pub profile: Profile,
    pub site_share: Vec<u8>,
    reader: Reader<'a>,
    hello: SiteHello,
}

enum SiteHello {
    Tls13 { hello_hash: Vec<u8>, flight: Unread },
    Tls12(tls12::Authenticated),
}

/// Who will read the encrypted flight of TLS 1.3.
enum Unread {
    ThisParty(tls13::Hello, Option<Hiding>),
    TheProver(Hiding),
}

impl<'a> Greeted<'a> {
    /// Sends the ClientHello if this party dialled, and reads the answer. `now` is the time at
    /// which certificates must be valid, in seconds.
    pub async fn read(
        connection: &'a Connection<'a>,
        hello: ClientHello,
        roots: &Roots,
        now: u64,
        hiding: Option<Hiding>,
    ) -> Result<Self> {
        connection.write(hello.record()).await?;
        let mut reader = Reader { connection, position: 0 };
        let awaiting = AwaitHello::new(hello, &roots.0, now);
        let greeting = reader.drive(awaiting, AwaitHello::feed).await?;
        let (profile, site_share) = (greeting.profile(), greeting.key_share().to_vec());
        let invalid = jurat_tls::Error::Protocol("an invalid key share");
        curve(profile.group).check_site_share(&site_share).or(Err(invalid))?;
        let hello = match greeting {
            Greeting::Tls13(hello) => SiteHello::Tls13 {
                hello_hash: hello.transcript_hash(),
                flight: Unread::ThisParty(hello, hiding),
            },
            Greeting::Tls12(flight) => SiteHello::Tls12(flight),
        };
        Ok(Self { profile, site_share, reader, hello })
    }

    /// The verifier's state if the site is hidden. It has only the prover's word, which the proof
    /// will cover, and its copy of the site's bytes starts after the handshake.
    pub fn announced(
        connection: &'a Connection<'a>,
        profile: Profile,
        site_share: Vec<u8>,
        hello_hash: Vec<u8>,
        hiding: Hiding,
    ) -> Self {
        let hello = SiteHello::Tls13 { hello_hash, flight: Unread::TheProver(hiding) };
        Self { profile, site_share, reader: Reader { connection, position: 0 }, hello }
    }

    /// The hash of both hellos in TLS 1.3. It is empty in TLS 1.2, which has no use for one.
    pub fn hello_hash(&self) -> &[u8] {
        match &self.hello {
            SiteHello::Tls13 { hello_hash, .. } => hello_hash,
            SiteHello::Tls12(_) => &[],
        }
    }

    /// Fixes the client's key share. TLS 1.2 sends it only now; TLS 1.3 had it in the ClientHello.
    pub fn answer(self, client_share: Vec<u8>) -> Result<Unchecked<'a>> {
        let (hidden, seeds, pending) = match self.hello {
            SiteHello::Tls13 { hello_hash, flight } => {
                let hidden = !matches!(flight, Unread::ThisParty(_, None));
                (hidden, Seeds::Tls13 { hello_hash }, Pending::Tls13(flight))
            }
            SiteHello::Tls12(flight) => {
                let exchange = flight.exchange(&client_share)?;
                let seeds = Seeds::Tls12 {
                    master: exchange.master_secret_seed(),
                    key_block: exchange.key_block_seed(),
                    client_finished: exchange.client_finished_seed(),
                };
                (false, seeds, Pending::Tls12(exchange))
            }
        };
        let inputs = PublicInputs { profile: self.profile, hidden, seeds };
        let (reader, site_share) = (self.reader, self.site_share);
        Ok(Unchecked { inputs, client_share, site_share, reader, pending })
    }
}

/// Both key shares are fixed, so the key schedule can begin. It calls [`Transcript::check`].
pub(crate) struct Unchecked<'a> {
    pub site_share: Vec<u8>,
    client_share: Vec<u8>,
    inputs: PublicInputs,
    reader: Reader<'a>,
    pending: Pending,
}

enum Pending {
    Tls13(Unread),
    /// The site's flight is not encrypted, so it has been checked already.
    Tls12(KeyExchange),
}

impl<'a> Transcript for Unchecked<'a> {
    type Checked = Checked<'a>;

    fn inputs(&self) -> &PublicInputs {
        &self.inputs
    }

    async fn check(self, site_secret: &[u8]) -> Result<(Vec<u8>, Checked<'a>)> {
        let Self { site_share, client_share, inputs, mut reader, pending } = self;
        let (flight_hash, trust, flight, exchange) = match pending {
            Pending::Tls13(Unread::ThisParty(hello, hiding)) => {
                let awaiting = hello.decrypt_with(site_secret)?;
                let flight = reader.drive(awaiting, tls13::AwaitFlight::feed).await?;
                let (hash, mut trust) = (flight.transcript_hash(), flight.site().trust());
                if let Some(mut hiding) = hiding {
                    hiding.lane.send(&FlightHash(hash.clone())).await?;
                    trust = hiding.trust;
                }
                (hash, trust, Flight::Tls13(flight), None)
            }
            Pending::Tls13(Unread::TheProver(mut hiding)) => {
                let FlightHash(hash) = hiding.lane.recv().await?;
                if hash.len() != inputs.profile.cipher.hash_len() {
                    return Err(Failure::malformed("FlightHash"));
                }
                (hash, hiding.trust, Flight::Unseen, None)
            }
            Pending::Tls12(exchange) => {
                let (site, client_records) = (exchange.site().clone(), exchange.records().to_vec());
                (vec![], site.trust(), Flight::Tls12 { site, client_records }, Some(exchange))
            }
        };
        let transcript = KnownTranscript { inputs, flight_hash: flight_hash.clone() };
        let facts = HandshakeFacts { transcript, client_share, site_share, trust, flight };
        Ok((flight_hash, Checked { facts, reader, exchange }))
    }
}

/// The site's chain, name, time and signature have been checked.
pub(crate) struct Checked<'a> {
    pub facts: HandshakeFacts,
    reader: Reader<'a>,
    /// In TLS 1.2, where the site's Finished is still to come.
    exchange: Option<KeyExchange>,
}

impl<'a> Checked<'a> {
    /// Sends the client's flight and its `records` through `write`. TLS 1.2 holds the requests back
    /// until the site has answered the client's Finished.
    pub async fn send(
        self,
        flight: Vec<u8>,
        verify_data: &[u8],
        records: &[Vec<u8>],
        mut write: impl AsyncFnMut(Vec<u8>) -> Result<()>,
    ) -> Result<Finished> {
        let has_finished_record = self.facts.profile().version == Version::Tls12;
        let (finished, requests) = records.split_at(usize::from(has_finished_record));
        write([flight, finished.concat()].concat()).await?;
        let handshake = self.finish(verify_data).await?;
        write(requests.concat()).await?;
        Ok(handshake)
    }

    /// In TLS 1.2, waits for the site's Finished record, which answers the client's `verify_data`.
    pub async fn finish(self, verify_data: &[u8]) -> Result<Finished> {
        let Self { facts, mut reader, exchange } = self;
        let Some(exchange) = exchange else {
            return Ok(Finished { facts, site_finished_seed: vec![], start: reader.position });
        };
        let verify_data = std::array::from_fn::<_, VERIFY_DATA_LEN, _>(|i| verify_data[i]);
        let awaiting = exchange.finish(&verify_data);
        let finished = reader.drive(awaiting, |state, record| state.feed(record)).await?;
        let start = reader.position - finished.record().wire_len();
        Ok(Finished { facts, site_finished_seed: finished.seed().to_vec(), start })
    }

    /// A writer for [`Self::send`] that writes to the site, if this party dialled.
    pub fn site_writer(&self) -> impl AsyncFnMut(Vec<u8>) -> Result<()> + use<'a> {
        let connection = self.reader.connection;
        async move |bytes| connection.write(bytes).await
    }
}

/// The handshake is over.
pub(crate) struct Finished {
    pub facts: HandshakeFacts,
    /// In TLS 1.2, the seed of the site's verify_data.
    pub site_finished_seed: Vec<u8>,
    /// Where the records under the site's application key begin in its bytes. In TLS 1.2 the first
    /// of them is its Finished.
    pub start: usize,
}

/// What a checked handshake has established.
pub(crate) struct HandshakeFacts {
    pub transcript: KnownTranscript,
    pub client_share: Vec<u8>,
    pub site_share: Vec<u8>,
    /// Which roots vouch for the site, or for the ring that hides it.
    pub trust: Trust,
    pub flight: Flight,
}

/// The site's certificate and signature, as far as this party has them.
pub(crate) enum Flight {
    Tls13(tls13::Authenticated),
    Tls12 {
        site: VerifiedSite,
        client_records: Vec<u8>,
    },
    /// The verifier's, if the site is hidden.
    Unseen,
}

impl HandshakeFacts {
    pub fn profile(&self) -> Profile {
        self.transcript.inputs.profile
    }

    /// The site's checked certificate, if this party has seen it.
    pub fn site(&self) -> Option<&VerifiedSite> {
        match &self.flight {
            Flight::Tls13(flight) => Some(flight.site()),
            Flight::Tls12 { site, .. } => Some(site),
            Flight::Unseen => None,
        }
    }

    /// The cipher suite's IANA name.
    pub fn suite(&self) -> &str {
        self.site().map_or(self.profile().cipher.tls13_suite(), VerifiedSite::suite)
    }

    /// The certificate's digest in hexadecimal. A hidden site has none, since it would name the site.
    pub fn certificate_sha256(&self) -> Option<String> {
        let site = self.site().filter(|_| !self.transcript.inputs.hidden)?;
        Some(site.certificate_sha256().iter().map(|byte| format!("{byte:02x}")).collect())
    }

    /// The client's records between its hello and the first under its application key. `secret` is
    /// the client's handshake secret, which TLS 1.2 does not need.
    pub fn client_flight(&self, secret: &[u8]) -> Result<Vec<u8>> {
        Ok(match &self.flight {
            Flight::Tls13(flight) => flight.client_flight(secret)?,
            Flight::Tls12 { client_records, .. } => client_records.clone(),
            Flight::Unseen => vec![],
        })
    }

    /// Refuses a site that asks for a client certificate, where the prover dials (rule S12).
    ///
    /// TLS 1.3's application keys do not depend on the client's flight, so nothing would show that
    /// the prover presented one. In TLS 1.2 the site's Finished shows it, and for a hidden site the
    /// ring's proof does.
    pub fn refuse_certificate_request(&self) -> Result<()> {
        match &self.flight {
            Flight::Tls13(flight) if flight.site().certificate_requested() => Err(Failure::site(
                "client_certificate_requested",
                "The site asks for a client certificate, and only on the verifier's own route can \
                 a proof show that none was presented. Prove the site by name, and not directly \
                 or through a relay.",
            )),
            _ => Ok(()),
        }
    }
}
