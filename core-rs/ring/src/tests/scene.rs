//! Banks, an ordinary client's visit to one, and both roles' runs.

use std::cell::RefCell;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::rc::Rc;
use std::time::Duration;

use futures::executor::block_on;
use jurat_channel::Lane;
use jurat_channel::testing::{Tamper, tampered_pair};
use jurat_circuits::{Clear, Proof, bits};
use jurat_mpc::zk;
use jurat_mpc::zk::System;
use jurat_primitives::{Block, Prg};
use jurat_testkit::{Ca, Identity, Key, Leaf, Site, SiteBuilder};
use jurat_tls::tls13::{self, HandshakeSecret};
use jurat_tls::*;

use crate::{Member, Membership, PublicHandshake, Ring, Witness};

/// In 2026.
pub const NOW: u64 = 1_780_000_000;
pub const USUAL: Profile = Profile::tls13(Cipher::Aes128, Group::X25519);
pub const BODY: &str = r#"{"balance":12345}"#;

pub fn roots() -> Roots {
    Roots::new([Ca::shared().pem()]).unwrap()
}

pub struct Bank {
    pub name: &'static str,
    pub identity: Identity,
}

impl Bank {
    pub fn new(name: &'static str, key: Key) -> Self {
        Self { name, identity: Ca::shared().issue(&Leaf { key, ..Leaf::named(&[name]) }) }
    }

    pub fn member(&self) -> Member {
        Member { name: self.name.into(), chain: self.identity.chain.clone() }
    }

    pub fn settings(&self) -> SiteBuilder {
        Site::builder().identity(self.identity.clone()).file("account.json", BODY)
    }

    pub fn visit(&self, ring: &Ring, profile: Profile) -> Visit {
        Visit::to(self.settings().start().address(), self.name, ring, profile)
    }
}

/// One of each kind of key, in the ring's order.
pub fn banks() -> ([Bank; 3], Ring) {
    let banks = [
        Bank::new("a.example", Key::P256),
        Bank::new("bank.example", Key::P384),
        Bank::new("online.savings.example", Key::RsaPss),
    ];
    let ring = ring_of(&banks);
    (banks, ring)
}

pub fn ring_of(banks: &[Bank]) -> Ring {
    Ring::new(banks.iter().map(Bank::member).collect(), &roots(), NOW).unwrap()
}

pub fn ephemeral(group: Group, seed: u8) -> Ephemeral {
    Ephemeral::new(group, &mut Prg::new([seed; 32]))
}

/// A finished handshake, and what would be claimed of it.
pub struct Visit {
    pub name: &'static str,
    pub flight: tls13::Authenticated,
    pub client_share: Vec<u8>,
    pub site_share: Vec<u8>,
    pub hello_hash: Vec<u8>,
    pub flight_hash: Vec<u8>,
    pub site_secret: Vec<u8>,
    pub hosts: Vec<String>,
    secret: HandshakeSecret,
    stream: TcpStream,
}

impl Visit {
    pub fn to(address: SocketAddr, name: &'static str, ring: &Ring, profile: Profile) -> Self {
        let key = ephemeral(profile.group, 1);
        let hello = ring.client_hello(name, [7; 32], [9; 32], profile, &key.share()).unwrap();
        Self::with(address, name, hello, key)
    }

    pub fn with(
        address: SocketAddr,
        name: &'static str,
        hello: ClientHello,
        key: Ephemeral,
    ) -> Self {
        let mut stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream.write_all(&hello.record()).unwrap();
        let start = AwaitHello::new(hello, &roots(), NOW);
        let Greeting::Tls13(hello) = drive(&mut stream, start, AwaitHello::feed) else {
            panic!("TLS 1.2 was not offered")
        };
        let (client_share, site_share) = (key.share(), hello.key_share().to_vec());
        let secret = HandshakeSecret::new(hello.profile().cipher, &key.agree(&site_share).unwrap());
        let hello_hash = hello.transcript_hash();
        let site_secret = secret.traffic(&hello_hash).site.to_vec();
        let flight = hello.decrypt_with(&site_secret).unwrap();
        let flight = drive(&mut stream, flight, tls13::AwaitFlight::feed);
        let (flight_hash, hosts) = (flight.transcript_hash(), vec![name.into()]);
        Self {
            name,
            flight,
            client_share,
            site_share,
            hello_hash,
            flight_hash,
            site_secret,
            hosts,
            secret,
            stream,
        }
    }

    /// Ends the handshake, sends `request`, and reads until the site closes.
    pub fn fetch(&mut self, request: &[u8]) -> String {
        let cipher = self.profile().cipher;
        let finished = self.flight.client_flight(&self.secret.traffic(&self.hello_hash).client);
        let secrets = self.secret.master().traffic(&self.flight_hash);
        let [sending, receiving] = [secrets.client, secrets.site]
            .map(|secret| tls13::traffic_key(cipher, &secret).unwrap());
        let request = sending.seal(0, ContentType::ApplicationData, request);
        self.stream.write_all(&[finished.unwrap(), request].concat()).unwrap();

        let (mut sequence, mut answer) = (RecordSequence::new(Version::Tls13), Vec::new());
        while let Some(bytes) = record(&mut self.stream) {
            let sealed = sequence.next(Record::parse(&bytes).unwrap().unwrap()).unwrap();
            let mut content = Vec::new();
            if receiving.open(&sealed, &mut content).unwrap().content_type
                == ContentType::ApplicationData
            {
                answer.extend(content);
            }
        }
        String::from_utf8(answer).unwrap()
    }

    fn profile(&self) -> Profile {
        self.flight.site().profile()
    }

    pub fn witness(&self, ring: &Ring) -> Witness {
        Witness::new(ring, self.name, &self.flight).unwrap()
    }

    /// `knows` is whether this role is the prover.
    async fn statement<P: Proof>(
        &self,
        proof: &mut P,
        membership: &Membership<P::Wire>,
        knows: bool,
    ) -> std::result::Result<(), P::Error> {
        let Self { client_share, site_share, hello_hash, flight_hash, .. } = self;
        let handshake =
            PublicHandshake::new(self.profile(), client_share, site_share, hello_hash, flight_hash)
                .unwrap();
        let width = membership.ring.host_width();
        let hosts = self.hosts.iter().map(|host| format!("{host:width$}").into_bytes());
        let mut wires = Vec::new();
        for bytes in hosts.chain([self.site_secret.clone()]) {
            let bits = bits::from_bytes(&bytes);
            wires.push(proof.witness(bits.len(), knows.then_some(&bits)).await?);
        }
        let site_secret = wires.pop().unwrap();
        membership.statement(proof, &handshake, &site_secret, &wires).await
    }

    pub fn in_the_clear(&self, membership: &Membership<bool>) -> Clear {
        let mut proof = Clear::default();
        let Ok(()) = block_on(self.statement(&mut proof, membership, true));
        proof
    }

    /// The first check that fails: the real OR proof, and then the statement on plain bits.
    pub fn refusal(&self, ring: &Ring) -> Option<&'static str> {
        match or_proof(ring, self.witness(ring), None) {
            Ok(membership) => self.in_the_clear(&membership).violated,
            Err(jurat_channel::Error::Cheating(what)) => Some(what),
            Err(error) => panic!("{error}"),
        }
    }

    /// The real proof. Returns all that the prover sent, if the verifier accepts it.
    pub fn prove(&self, ring: &Ring, system: System) -> Outcome<Vec<(&'static str, Vec<u8>)>> {
        let sent = Rc::new(RefCell::new(Vec::new()));
        let log = sent.clone();
        let cipher = self.profile().cipher;
        let gates = ring.and_gates(cipher, self.hosts.len());
        // No limb is committed to.
        let unused = zk::Generators { value: Default::default(), blinding: Default::default() };
        let (_, verdict) = tampered_pair(
            Some(Box::new(move |name, bytes| log.borrow_mut().push((name, bytes.clone())))),
            async |lane| {
                let (mut prover, membership) =
                    prover(system, lane, ring, self.witness(ring)).await?;
                prover.go_on_regardless();
                let statement = async |zk: &mut zk::Proving<'_>| {
                    zk.expect(gates);
                    self.statement(zk, &membership, true).await.map(|()| Vec::new())
                };
                prover.prove(lane, [3; 32], unused, &mut Prg::new([4; 32]), statement).await
            },
            None,
            async |lane| {
                let (mut verifier, membership) = verifier(system, lane, ring, cipher).await?;
                let statement = async |zk: &mut zk::Verifying<'_>| {
                    zk.expect(gates);
                    self.statement(zk, &membership, false).await.map(|()| Vec::new())
                };
                verifier.verify(lane, [3; 32], unused, &mut Prg::new([5; 32]), statement).await
            },
        );
        verdict.map(|_| sent.take())
    }
}

pub type Outcome<T> = std::result::Result<T, jurat_channel::Error>;

/// If the verifier accepts, the prover's side with its committed bits in the clear.
pub fn or_proof(
    ring: &Ring,
    witness: Witness,
    tamper: Option<Tamper>,
) -> Outcome<Membership<bool>> {
    let cipher = witness.cipher;
    let (proven, verdict) = tampered_pair(
        tamper,
        async |lane| prover(System::QuickSilver, lane, ring, witness).await,
        None,
        async |lane| verifier(System::QuickSilver, lane, ring, cipher).await,
    );
    verdict?;
    let Membership { ring, cipher, signed_hash, challenges, committed, witness } = proven?.1;
    let committed = committed.into_iter().map(Block::lsb).collect();
    Ok(Membership { ring, cipher, signed_hash, challenges, committed, witness })
}

async fn prover(
    system: System,
    lane: &mut Lane,
    ring: &Ring,
    witness: Witness,
) -> Outcome<(zk::Prover, Membership)> {
    let prg = &mut Prg::new([1; 32]);
    let mut zk = zk::Prover::setup(system, lane, &[7; 32], prg, 1).await?;
    let membership = Membership::prove(&mut zk, lane, ring, witness, prg).await?;
    Ok((zk, membership))
}

async fn verifier(
    system: System,
    lane: &mut Lane,
    ring: &Ring,
    cipher: Cipher,
) -> Outcome<(zk::Verifier, Membership)> {
    let prg = &mut Prg::new([2; 32]);
    let mut zk = zk::Verifier::setup(system, lane, &[7; 32], prg, 1).await?;
    let membership = Membership::verify(&mut zk, lane, ring, cipher, prg).await?;
    Ok((zk, membership))
}

fn record(stream: &mut TcpStream) -> Option<Vec<u8>> {
    let mut bytes = vec![0; HEADER_LEN];
    stream.read_exact(&mut bytes).ok()?;
    bytes.resize(HEADER_LEN + usize::from(u16::from_be_bytes([bytes[3], bytes[4]])), 0);
    stream.read_exact(&mut bytes[HEADER_LEN..]).ok().map(|()| bytes)
}

fn drive<S, N>(
    stream: &mut TcpStream,
    mut state: S,
    feed: fn(S, Record<'_>) -> Result<Step<S, N>>,
) -> N {
    loop {
        let bytes = record(stream).expect("the site goes on");
        match feed(state, Record::parse(&bytes).unwrap().unwrap()).unwrap() {
            Step::More(same) => state = same,
            Step::Done(next) => return next,
        }
    }
}
