//! Hosts for both roles, on one thread, with real sockets to the site.

use std::cell::RefCell;
use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use futures::executor::{LocalSpawner, block_on, block_on_stream};
use futures::future::{LocalBoxFuture, OptionFuture, ready};
use futures::task::LocalSpawnExt;
use futures::{FutureExt, SinkExt};
use jurat_attestation::SigningKey;
use jurat_primitives::Prg;

use super::cheat::tamper_point;
use crate::{
    Admission, Error, Exchange, Fault, Host, Pipe, Plan, ProverHost, Roots, Stats, Verified,
    VerifierHost, verify,
};

pub(super) type MakeLink = Box<dyn Fn(&LocalSpawner) -> (Pipe, Pipe)>;

pub(super) struct World {
    pub prg: RefCell<Prg>,
    /// Timeouts run this many times faster.
    pub haste: u32,
    pub key: SigningKey,
    pub verifier_roots: Roots,
    /// How each of the verifier's sessions ended.
    pub sessions: RefCell<Vec<Result<Stats, Error>>>,
    pub revision: RefCell<Option<Plan>>,
    pub confirms: bool,
    /// Stands between the parties.
    pub link: MakeLink,
    /// Opening the link takes two of these, and the first answer a third.
    pub round_trip: Duration,
    pub spawner: LocalSpawner,
}

#[derive(Clone)]
pub(super) struct TestHost(pub Rc<World>);

/// A timeout that has just been started. It passes the point `timer`.
pub(super) struct Timer {
    pub duration: Duration,
    pub end: LocalBoxFuture<'static, ()>,
}

/// A host with no other party, whose timeouts run `haste` times faster.
pub(super) struct Loopback {
    pub haste: u32,
}

impl Host for Loopback {
    fn now(&self) -> Duration {
        SystemTime::UNIX_EPOCH.elapsed().unwrap()
    }

    fn entropy(&self) -> [u8; 32] {
        [7; 32]
    }

    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'_, ()> {
        let end = futures_timer::Delay::new(duration / self.haste).boxed_local();
        tamper_point("timer", Timer { duration, end }).end
    }

    /// Whatever the name, the site is on loopback.
    fn dial<'a>(&'a self, _: &'a str, port: u16) -> LocalBoxFuture<'a, Result<Pipe, Error>> {
        let unreachable = |error: std::io::Error| {
            Error::new("site_unreachable", Fault::Network, error.to_string())
        };
        let socket = TcpStream::connect(("127.0.0.1", port)).map(pump).map_err(unreachable);
        ready(tamper_point("dial", socket)).boxed_local()
    }
}

const LOOPBACK: Loopback = Loopback { haste: 1 };

impl Host for TestHost {
    fn now(&self) -> Duration {
        LOOPBACK.now()
    }

    fn entropy(&self) -> [u8; 32] {
        self.0.prg.borrow_mut().bytes()
    }

    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'_, ()> {
        LOOPBACK.sleep(duration / self.0.haste)
    }

    fn dial<'a>(&'a self, site: &'a str, port: u16) -> LocalBoxFuture<'a, Result<Pipe, Error>> {
        LOOPBACK.dial(site, port)
    }
}

fn pump(mut reader: TcpStream) -> Pipe {
    reader.set_nodelay(true).unwrap();
    let (near, Pipe { mut tx, rx, .. }) = Pipe::pair(0);
    let mut writer = reader.try_clone().unwrap();
    std::thread::spawn(move || {
        block_on_stream(rx).for_each(|bytes| drop(writer.write_all(&bytes)));
        writer.shutdown(Shutdown::Both)
    });
    std::thread::spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = reader.read(&mut buffer)
            && block_on(tx.send(buffer[..length].to_vec())).is_ok()
        {}
    });
    near
}

impl ProverHost for TestHost {
    fn connect_verifier(&self) -> LocalBoxFuture<'_, Result<Pipe, Error>> {
        let ((near, far), host) = ((self.0.link)(&self.0.spawner), self.clone());
        let after = |trips: u32| futures_timer::Delay::new(trips * self.0.round_trip);
        let is_far = !self.0.round_trip.is_zero();
        let [opened, answered] =
            [2, 3].map(|trips| OptionFuture::from(is_far.then(|| after(trips))));
        let session = async move {
            answered.await;
            let outcome = verify(&host, far, &host.0.verifier_roots).await;
            host.0.sessions.borrow_mut().push(outcome);
        };
        self.0.spawner.spawn_local(session).unwrap();
        opened.map(|_| Ok(near)).boxed_local()
    }

    fn approve(&self) -> LocalBoxFuture<'_, Result<Option<Plan>, Error>> {
        ready(Ok(self.0.revision.take())).boxed_local()
    }

    fn confirm<'a>(&'a self, actual: &'a crate::Preview) -> LocalBoxFuture<'a, Result<(), Error>> {
        let shown: &[Exchange] = &actual.exchanges;
        tamper_point("shown to the user", shown.to_vec());
        let declined = Error::new("declined", Fault::User, "The user said no.");
        ready(if self.0.confirms { Ok(()) } else { Err(declined) }).boxed_local()
    }
}

impl VerifierHost for TestHost {
    fn admit<'a>(&'a self, _: &'a Admission) -> LocalBoxFuture<'a, Result<(), Error>> {
        ready(Ok(())).boxed_local()
    }

    fn pseudonym_key(&self) -> Option<&[u8; 32]> {
        tamper_point("verifier's pseudonym key", Some(&[9u8; 32]))
    }

    fn issue(&self, verified: Verified) -> LocalBoxFuture<'_, Result<String, Error>> {
        let payload =
            tamper_point("verifier's payload", verified.into_payload("https://verifier.example"));
        ready(Ok(self.0.key.sign(&payload))).boxed_local()
    }
}
