//! An ordinary TLS client, made only of the crate's public pieces.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use jurat_testkit::gcm;
use jurat_testkit::{Ca, Script, Site, SiteBuilder, http_response};
use jurat_tls::*;
use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;

pub const BODY: &str = r#"{"balance":12345}"#;
pub const REQUEST: &[u8] =
    b"GET /account.json HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n";
pub const RANDOM: [u8; 32] = [7; 32];
pub const SESSION_ID: [u8; 32] = [9; 32];
pub const TLS13: Profile = Profile::tls13(Cipher::Aes128, Group::X25519);
pub const TLS12: Profile = Profile::tls12(Cipher::Aes128, Group::X25519, true);

pub fn rng() -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(1)
}

pub fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs()
}

pub fn roots() -> Roots {
    Roots::new([Ca::shared().pem()]).unwrap()
}

/// Settings that answer [`REQUEST`] with [`BODY`] on every server.
pub fn bank() -> SiteBuilder {
    Site::builder().file("account.json", BODY)
}

pub fn response() -> Vec<u8> {
    http_response("application/json", BODY)
}

pub fn scripted(script: Script) -> Site {
    Site::builder().script(script).start()
}

pub fn exact(profile: Profile) -> Offer {
    Offer::exact(profile).unwrap()
}

pub fn dial(address: SocketAddr) -> TcpStream {
    let stream = TcpStream::connect(address).unwrap();
    stream.set_nodelay(true).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    stream
}

/// The probe's result, and how many connections it took.
pub fn probe(address: SocketAddr) -> (Result<Profile>, usize) {
    let rng = &mut rng();
    let mut probe = Probe::new("localhost", rng).unwrap();
    let mut connections = 0;
    loop {
        connections += 1;
        let mut stream = dial(address);
        stream.write_all(&probe.hello()).ok();
        loop {
            let mut buffer = [0; 61];
            let step = match stream.read(&mut buffer) {
                Ok(0) | Err(_) => probe.closed(rng),
                Ok(len) => probe.feed(&buffer[..len], rng),
            };
            match step {
                Ok(ProbeStep::Read) => {}
                Ok(ProbeStep::Redial) => break,
                Ok(ProbeStep::Done(profile)) => return (Ok(profile), connections),
                Err(error) => return (Err(error), connections),
            }
        }
    }
}

/// The crate leaves a closed socket to its caller.
pub const CLOSED: Error = Error::Protocol("an early end of the stream");

pub struct Wire {
    stream: TcpStream,
    /// Everything that the site has sent.
    pub received: Vec<u8>,
    position: usize,
}

impl Wire {
    pub fn send(&mut self, bytes: &[u8]) {
        self.stream.write_all(bytes).ok();
    }

    pub fn record(&mut self) -> Result<Option<Record<'_>>> {
        while Record::parse(&self.received[self.position..])?.is_none() {
            let mut buffer = [0; 4096];
            match self.stream.read(&mut buffer) {
                Ok(0) | Err(_) => return Ok(None),
                Ok(len) => self.received.extend(&buffer[..len]),
            }
        }
        Ok(Record::parse(&self.received[self.position..])?
            .inspect(|record| self.position += record.wire_len()))
    }

    pub fn drive<S, N>(
        &mut self,
        mut state: S,
        feed: fn(S, Record<'_>) -> Result<Step<S, N>>,
    ) -> Result<N> {
        loop {
            match feed(state, self.record()?.ok_or(CLOSED)?)? {
                Step::More(same) => state = same,
                Step::Done(next) => return Ok(next),
            }
        }
    }
}

/// The same offer always gives the same hello.
pub fn hello(host: &str, offer: Offer) -> Result<(ClientHello, Option<Ephemeral>)> {
    let key = offer.share_group().map(|group| Ephemeral::new(group, &mut rng()));
    let share = key.as_ref().map(Ephemeral::share);
    Ok((ClientHello::new(host, RANDOM, SESSION_ID, offer, share.as_deref())?, key))
}

pub fn greet(
    address: SocketAddr,
    host: &str,
    offer: Offer,
    roots: &Roots,
) -> Result<(Wire, Greeting, Option<Ephemeral>)> {
    let mut wire = Wire { stream: dial(address), received: Vec::new(), position: 0 };
    let (hello, key) = hello(host, offer)?;
    wire.send(&hello.record());
    let greeting = wire.drive(AwaitHello::new(hello, roots, now()), AwaitHello::feed)?;
    Ok((wire, greeting, key))
}

pub struct Client {
    pub site: VerifiedSite,
    wire: Wire,
    sending: RecordKey,
    sent: u64,
    receiving: RecordKey,
    sequence: RecordSequence,
}

#[derive(Debug)]
pub struct Fetched {
    pub site: VerifiedSite,
    pub data: Vec<u8>,
    pub records: Vec<Opened>,
    pub close_notify: bool,
}

impl Client {
    pub fn connect(address: SocketAddr, host: &str, offer: Offer, roots: &Roots) -> Result<Self> {
        match greet(address, host, offer, roots)? {
            (wire, Greeting::Tls13(hello), key) => Self::finish_13(wire, hello, key.unwrap()),
            (wire, Greeting::Tls12(flight), _) => Self::finish_12(wire, flight),
        }
    }

    fn finish_13(mut wire: Wire, hello: tls13::Hello, key: Ephemeral) -> Result<Self> {
        let cipher = hello.profile().cipher;
        let secret = tls13::HandshakeSecret::new(cipher, &key.agree(hello.key_share())?);
        let handshake = secret.traffic(&hello.transcript_hash());
        let flight = wire.drive(hello.decrypt_with(&handshake.site)?, tls13::AwaitFlight::feed)?;
        wire.send(&flight.client_flight(&handshake.client)?);
        let application = secret.master().traffic(&flight.transcript_hash());
        Ok(Self {
            site: flight.site().clone(),
            wire,
            sending: tls13::traffic_key(cipher, &application.client)?,
            sent: 0,
            receiving: tls13::traffic_key(cipher, &application.site)?,
            sequence: RecordSequence::new(Version::Tls13),
        })
    }

    fn finish_12(mut wire: Wire, flight: tls12::Authenticated) -> Result<Self> {
        let Profile { cipher, group, .. } = flight.site().profile();
        let key = Ephemeral::new(group, &mut rng());
        let exchange = flight.exchange(&key.share())?;
        let shared = key.agree(exchange.site().key_share())?;
        let master =
            tls12::prf(cipher, &shared, &exchange.master_secret_seed(), tls12::MASTER_SECRET_LEN);
        let keys = tls12::KeyBlock::new(cipher, &master, &exchange.key_block_seed());
        let sending = RecordKey::new(Version::Tls12, &keys.client_key, &keys.client_iv)?;
        let receiving = RecordKey::new(Version::Tls12, &keys.site_key, &keys.site_iv)?;

        let verify_data = tls12::verify_data(cipher, &master, &exchange.client_finished_seed());
        let finished =
            sending.seal(0, ContentType::Handshake, &tls12::finished_message(&verify_data));
        wire.send(&[&exchange.records()[..], &finished].concat());

        let site = exchange.site().clone();
        let finished = wire.drive(exchange.finish(&verify_data), tls12::AwaitFinished::feed)?;
        let (mut sequence, mut content) = (RecordSequence::new(Version::Tls12), Vec::new());
        receiving.open(&sequence.next(finished.record())?, &mut content)?;
        assert_eq!(
            content,
            tls12::finished_message(&tls12::verify_data(cipher, &master, finished.seed()))
        );
        Ok(Self { site, wire, sending, sent: 1, receiving, sequence })
    }

    /// Sends `request`, and reads until the site closes. Each tag is also checked without the key.
    pub fn fetch(mut self, request: &[u8]) -> Result<Fetched> {
        for (piece, sequence) in request.chunks(512).zip(self.sent..) {
            self.wire.send(&self.sending.seal(sequence, ContentType::ApplicationData, piece));
        }
        let mut fetched =
            Fetched { site: self.site, data: Vec::new(), records: Vec::new(), close_notify: false };
        while let Some(record) = self.wire.record()? {
            let (sealed, mut content) = (self.sequence.next(record)?, Vec::new());
            let keyless = sealed.check_tag(
                &gcm::hash_key(self.receiving.key()),
                &gcm::mask(
                    self.receiving.key(),
                    jurat_tls::nonce(self.receiving.iv(), sealed.counter),
                ),
            );
            let opened = self.receiving.open(&sealed, &mut content);
            assert_eq!(keyless.is_err(), opened == Err(Error::BadTag));
            let opened = opened?;
            fetched.records.push(opened);
            match opened.content_type {
                ContentType::ApplicationData => fetched.data.extend(content),
                ContentType::Alert if Alert::parse(&content)?.is_close_notify() => {
                    return Ok(Fetched { close_notify: true, ..fetched });
                }
                ContentType::Alert => {
                    return Err(fetched.site.early_alert(Alert::parse(&content)?));
                }
                _ => tls13::check_tickets(&content)?,
            }
        }
        Ok(fetched)
    }
}

pub fn get(address: SocketAddr, offer: Offer) -> Result<Fetched> {
    Client::connect(address, "localhost", offer, &roots())?.fetch(REQUEST)
}

/// Probes, fetches the account with exactly that profile, and checks the body.
pub fn probe_and_get(address: SocketAddr) -> Result<VerifiedSite> {
    let profile = probe(address).0?;
    let fetched = get(address, exact(profile))?;
    assert_eq!(fetched.site.profile(), profile);
    assert!(fetched.data.ends_with(BODY.as_bytes()), "{}", String::from_utf8_lossy(&fetched.data));
    Ok(fetched.site)
}
