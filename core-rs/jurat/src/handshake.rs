//! Feeds the site's log to the TLS states. Each party runs this for itself (rules S4 and P1).

use jurat_channel::Lane;
use jurat_tls::tls12::{KeyExchange, SiteFinished, VERIFY_DATA_LEN};
use jurat_tls::{
    AwaitHello, ClientHello, Greeting, Offer, Record, Step, VerifiedSite, Version, tls13,
};

use crate::failure::{Failure, Result};
use crate::messages::Dial;
use crate::options::hidden::{FlightHash, Hellos};
use crate::schedule::{Seeds, Transcript, curve};
use crate::site::{PATIENCE, Site, silent};
use crate::{Profile, Roots};

pub(crate) const SITE_CLOSED: &str = "site_closed";

/// The ClientHello that a [`Dial`] stands for in the session `id`. With no profile it offers the
/// usual choices.
pub(crate) fn client_hello(
    id: &[u8; 32],
    site: &str,
    profile: Option<Profile>,
    dial: &Dial,
    share: &[u8],
) -> Result<ClientHello> {
    let offer = offer(profile)?;
    let share = offer.share_group().map(|_| share);
    Ok(ClientHello::new(site, dial.client_random(id), dial.session_id, offer, share)?)
}

pub(crate) fn offer(profile: Option<Profile>) -> Result<Offer> {
    Ok(profile.map_or(Ok(Offer::guess()), Offer::exact)?)
}

struct Reader<'a> {
    site: &'a Site<'a>,
    position: usize,
}

impl Reader<'_> {
    /// Feeds records to a state until it is done.
    async fn drive<S, T>(
        &mut self,
        mut state: S,
        feed: impl Fn(S, Record<'_>) -> jurat_tls::Result<Step<S, T>>,
    ) -> Result<T> {
        loop {
            let length = {
                let log = self.site.log();
                while let Some(record) = Record::parse(&log[self.position..])? {
                    self.position += record.wire_len();
                    state = match feed(state, record)? {
                        Step::More(state) => state,
                        Step::Done(done) => return Ok(done),
                    };
                }
                log.len()
            };
            if self.site.ended() {
                let message = "The site closed the connection during the TLS handshake. Try again.";
                return Err(Failure::site(SITE_CLOSED, message));
            }
            if !self.site.changes(length, PATIENCE).await {
                return Err(silent());
            }
        }
    }
}

/// The site has named its key share.
pub(crate) struct Greeted<'a> {
    reader: Reader<'a>,
    greeting: Greeting,
}

/// `now` is when the site was dialled, in seconds.
pub(crate) async fn greet<'a>(
    site: &'a Site<'a>,
    hello: ClientHello,
    roots: &Roots,
    now: u64,
) -> Result<Greeted<'a>> {
    let mut reader = Reader { site, position: 0 };
    let greeting = reader.drive(AwaitHello::new(hello, &roots.0, now), AwaitHello::feed).await?;
    let invalid = jurat_tls::Error::Protocol("an invalid key share");
    curve(greeting.profile().group).check_site_share(greeting.key_share()).or(Err(invalid))?;
    Ok(Greeted { reader, greeting })
}

impl<'a> Greeted<'a> {
    pub fn profile(&self) -> Profile {
        self.greeting.profile()
    }

    /// TLS 1.2 puts `client_share` into the transcript here; TLS 1.3 had it in the ClientHello.
    pub fn answer(self, client_share: &[u8]) -> Result<Handshake<'a>> {
        let (profile, site_share) = (self.profile(), self.greeting.key_share().to_vec());
        let (seeds, state) = match self.greeting {
            Greeting::Tls13(hello) => {
                (Seeds::Tls13 { hello_hash: hello.transcript_hash() }, State::Hello(hello))
            }
            Greeting::Tls12(flight) => {
                let exchange = flight.exchange(client_share)?;
                let seeds = Seeds::Tls12 {
                    master: exchange.master_secret_seed(),
                    key_block: exchange.key_block_seed(),
                    client_finished: exchange.client_finished_seed(),
                };
                (seeds, State::Exchange(exchange))
            }
        };
        let (reader, client_share) = (self.reader, client_share.into());
        Ok(Handshake {
            reader,
            profile,
            client_share,
            site_share,
            seeds,
            state: Some(state),
            hidden: None,
        })
    }
}

/// The rest of the handshake. A step that is repeated, as in the proof, reads nothing again.
pub(crate) struct Handshake<'a> {
    reader: Reader<'a>,
    profile: Profile,
    pub client_share: Vec<u8>,
    pub site_share: Vec<u8>,
    seeds: Seeds,
    /// `None` after a failure.
    state: Option<State>,
    /// If the site is hidden: where the prover announces the flight's hash.
    hidden: Option<Lane>,
}

enum State {
    Hello(tls13::Hello),
    Flight(tls13::Authenticated),
    Exchange(KeyExchange),
    Finished {
        site: SiteFinished,
        client_records: Vec<u8>,
    },
    /// The verifier's, if the site is hidden.
    Announced {
        flight_hash: Option<Vec<u8>>,
    },
}

const OUT_OF_TURN: &str = "the key schedule has read the site's flight by now";

impl Transcript for Handshake<'_> {
    fn profile(&self) -> Profile {
        self.profile
    }

    fn seeds(&self) -> Seeds {
        self.seeds.clone()
    }

    fn is_hidden(&self) -> bool {
        self.hidden.is_some()
    }

    async fn flight_hash(&mut self, site_secret: &[u8]) -> Result<Vec<u8>> {
        let flight = match (self.state.take(), &mut self.hidden) {
            (Some(State::Hello(hello)), hidden) => {
                let flight = hello.decrypt_with(site_secret)?;
                let flight = self.reader.drive(flight, tls13::AwaitFlight::feed).await?;
                if let Some(lane) = hidden {
                    lane.send(&FlightHash(flight.transcript_hash())).await?;
                }
                flight
            }
            (Some(State::Flight(flight)), _) => flight,
            (Some(State::Announced { flight_hash }), Some(lane)) => {
                let hash = match flight_hash {
                    Some(hash) => hash,
                    None => lane.recv::<FlightHash>().await?.0,
                };
                if hash.len() != self.profile.cipher.hash_len() {
                    return Err(Failure::malformed("FlightHash"));
                }
                self.state = Some(State::Announced { flight_hash: Some(hash.clone()) });
                return Ok(hash);
            }
            _ => unreachable!("only TLS 1.3 has such a flight"),
        };
        let hash = flight.transcript_hash();
        self.state = Some(State::Flight(flight));
        Ok(hash)
    }
}

impl<'a> Handshake<'a> {
    /// All that the verifier has of a hidden site's handshake. Its log starts after the flight.
    pub fn announced(
        site: &'a Site<'a>,
        profile: Profile,
        client_share: Vec<u8>,
        Hellos { site_share, hash }: Hellos,
        lane: Lane,
    ) -> Self {
        Self {
            reader: Reader { site, position: 0 },
            profile,
            client_share,
            site_share,
            seeds: Seeds::Tls13 { hello_hash: hash },
            state: Some(State::Announced { flight_hash: None }),
            hidden: Some(lane),
        }
    }

    /// From now on the prover alone reads the handshake.
    pub fn hide(&mut self, lane: Lane) {
        self.hidden = Some(lane);
    }

    pub fn hello_hash(&self) -> &[u8] {
        match &self.seeds {
            Seeds::Tls13 { hello_hash } => hello_hash,
            Seeds::Tls12 { .. } => unreachable!("only TLS 1.3 was offered"),
        }
    }

    /// TLS 1.3, once it is read.
    pub fn flight(&self) -> &tls13::Authenticated {
        match &self.state {
            Some(State::Flight(flight)) => flight,
            _ => unreachable!("{OUT_OF_TURN}"),
        }
    }

    /// The client's records between its hello and the first under its application key. `secret` is
    /// the client's handshake secret, which TLS 1.2 does not need.
    pub fn client_flight(&self, secret: &[u8]) -> Result<Vec<u8>> {
        Ok(match &self.state {
            Some(State::Flight(flight)) => flight.client_flight(secret)?,
            Some(State::Exchange(exchange)) => exchange.records().to_vec(),
            Some(State::Finished { client_records, .. }) => client_records.clone(),
            _ => unreachable!("{OUT_OF_TURN}"),
        })
    }

    /// For a prover that dials. TLS 1.3's application keys do not depend on the client's flight, so
    /// nothing would show that it answered a request for a certificate with one (rule S12). In
    /// TLS 1.2 the site's Finished shows it, and of a hidden site the ring's proof does.
    pub fn refuse_certificate_request(&self) -> Result<()> {
        match &self.state {
            Some(State::Flight(flight)) if flight.site().certificate_requested() => {
                Err(Failure::site(
                    "client_certificate_requested",
                    "The site asks for a client certificate, and only on the verifier's own route \
                     can a proof show that none was presented. Prove the site by name, and not \
                     directly or through a relay.",
                ))
            }
            _ => Ok(()),
        }
    }

    /// In TLS 1.2, waits for the site's Finished record, which answers the client's `verify_data`.
    pub async fn finish(&mut self, verify_data: &[u8]) -> Result<()> {
        self.state = match self.state.take() {
            Some(State::Exchange(exchange)) => {
                let client_records = exchange.records().to_vec();
                let verify_data = std::array::from_fn::<_, VERIFY_DATA_LEN, _>(|i| verify_data[i]);
                let site = self
                    .reader
                    .drive(exchange.finish(&verify_data), |state, record| state.feed(record))
                    .await?;
                Some(State::Finished { site, client_records })
            }
            other => other,
        };
        Ok(())
    }

    /// Sends the client's flight and its records through `write`. TLS 1.2 holds the requests back
    /// until the site has answered the Finished.
    pub async fn deliver(
        &mut self,
        flight: Vec<u8>,
        verify_data: &[u8],
        records: &[Vec<u8>],
        mut write: impl AsyncFnMut(Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        let (finished, requests) =
            records.split_at(usize::from(self.profile.version == Version::Tls12));
        write([flight, finished.concat()].concat()).await?;
        self.finish(verify_data).await?;
        write(requests.concat()).await
    }

    /// Writes to the site, if this party dialled.
    pub fn writer(&self) -> impl AsyncFnMut(Vec<u8>) -> Result<()> + use<'a> {
        let site = self.reader.site;
        async move |bytes| site.write(bytes).await
    }

    /// TLS 1.2, once finished.
    pub fn site_finished(&self) -> Option<&SiteFinished> {
        match &self.state {
            Some(State::Finished { site, .. }) => Some(site),
            _ => None,
        }
    }

    pub fn site(&self) -> &VerifiedSite {
        match &self.state {
            Some(State::Flight(flight)) => flight.site(),
            Some(State::Exchange(exchange)) => exchange.site(),
            Some(State::Finished { site, .. }) => site.site(),
            _ => unreachable!("{OUT_OF_TURN}"),
        }
    }

    /// In hexadecimal. `None` if the site is hidden, since it would tell which one answered.
    pub fn certificate_sha256(&self) -> Option<String> {
        let digest = self.hidden.is_none().then(|| self.site().certificate_sha256())?;
        Some(digest.iter().map(|byte| format!("{byte:02x}")).collect())
    }

    /// Once finished: where in the log the records under the site's application key begin. In
    /// TLS 1.2 the first of them is its Finished.
    pub fn protected_start(&self) -> usize {
        self.reader.position
            - self.site_finished().map_or(0, |finished| finished.record().wire_len())
    }
}
