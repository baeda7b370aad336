//! Frames sent to each role, and the messages' encodings. The site is in memory too.
#![no_main]

use std::cell::RefCell;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

use futures::FutureExt;
use futures::future::{LocalBoxFuture, join, pending, ready};
use jurat::*;
use jurat_fuzz::site::{Connection, NAME, NOW, PEM};
use jurat_fuzz::{assert_printable, parts, plant, rarely, seed};
use jurat_tls::{Cipher, Group};
use serde::{Serialize, de::DeserializeOwned};

/// The lane on which the correlations are set up, which takes far longer than all else.
const CORRELATIONS: u8 = 1;
/// The seeds leave longer frames out. So a session ends before its proof.
const MAX_SEED_FRAME: usize = 10_000;
const QUEUE: usize = 64;

libfuzzer_sys::fuzz_target!(init: plant(seeds), |input: &[u8]| {
    let [case, choice, data @ ..] = input else { return };
    let world = World { is_patient: rarely(input, 256), ..World::default() };
    let (near, far) = Pipe::pair(QUEUE);
    match case % 3 {
        0 => world.attack(verify(&world, near, &roots()).map(Result::err), far, data),
        1 => {
            world.link.replace(Some(near));
            let job = job(if world.is_patient { *choice } else { choice % 3 });
            world.attack(prove(&world, job).map(Result::err), far, data);
        }
        _ => match choice % 5 {
            0 => decode::<Error>(data),
            1 => decode::<Profile>(data),
            2 => decode::<jurat_mpc::e2f::Opening>(data),
            3 => decode::<jurat_claims::Encoding>(data),
            _ => decode::<jurat_claims::selectors::Selector>(data),
        },
    }
});

/// Each direction of honest sessions. Both roles are deterministic, so these replay.
fn seeds() -> Vec<Vec<u8>> {
    let error = postcard::to_allocvec(&Error::new("busy", Fault::Verifier, "Wait.")).unwrap();
    let mut seeds = vec![seed(&[0, 0, 3], &[&error]), seed(&[1, 0, 3], &[&error])];
    seeds.extend((0..5).map(|choice| seed(&[2, choice], &[&error])));
    for choice in [0, 2, 3, 4] {
        let (world, roots) = (World { is_patient: true, ..World::default() }, roots());
        let [(prover, mut up), (verifier, mut down)] = [(); 2].map(|()| Pipe::pair(QUEUE));
        world.link.replace(Some(prover));
        let mut roles = pin!(join(verify(&world, verifier, &roots), prove(&world, job(choice))));
        let (mut sent, mut moved) = ([Vec::new(), Vec::new()], true);
        while std::mem::take(&mut moved) && world.settle(roles.as_mut()).is_pending() {
            let ways = [(&mut up.rx, &mut down.tx), (&mut down.rx, &mut up.tx)];
            for ((from, to), sent) in ways.into_iter().zip(&mut sent) {
                while let Ok(frame) = from.try_recv() {
                    if frame.len() <= MAX_SEED_FRAME {
                        moved |= to.try_send(frame.clone()).is_ok();
                        sent.push(frame);
                    }
                }
            }
        }
        assert!(choice != 0 || world.sites.borrow()[0].1.is_over, "the site got no request");
        seeds.extend([seed(&[0, choice], &sent[0]), seed(&[1, choice], &sent[1])]);
    }
    seeds
}

fn roots() -> Roots {
    Roots::new(&[PEM.into()]).unwrap()
}

/// The first three garble nothing.
fn job(choice: u8) -> Job {
    let requests = vec![Request::get(format!("https://{NAME}/"))];
    let mut job = Job::new(Plan::new(requests, Vec::new()));
    let tls12 = Profile::tls12(Cipher::Aes128, Group::X25519, false);
    (job.mode, job.profile) = match choice % 5 {
        0 => (Mode::Proxy, None),
        1 => (Mode::Proxy, Some(Profile::tls13(Cipher::Aes256, Group::X25519))),
        2 => (Mode::Proxy, Some(tls12)),
        3 => (Mode::Split, Some(tls12)),
        _ => (Mode::Mpc, None),
    };
    job.extra_roots.push(PEM.into());
    job
}

fn decode<T: Serialize + DeserializeOwned>(bytes: &[u8]) {
    let encoded = |value: T| postcard::to_allocvec(&value).unwrap();
    if let Ok(once) = postcard::from_bytes(bytes).map(encoded) {
        assert_eq!(encoded(postcard::from_bytes(&once).unwrap()), once);
    }
}

/// The host of both roles. Its clock stands still, and every name leads to the site in memory.
#[derive(Default)]
struct World {
    /// Whether this input may take the slow paths.
    is_patient: bool,
    link: RefCell<Option<Pipe>>,
    sites: RefCell<Vec<(Pipe, Connection)>>,
}

struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Relaxed);
    }
}

impl World {
    /// Runs `role` and the site until neither has anything to do.
    fn settle<T>(&self, mut role: Pin<&mut impl Future<Output = T>>) -> Poll<T> {
        let woken = Arc::new(Woken(AtomicBool::new(true)));
        let waker = Waker::from(woken.clone());
        while woken.0.swap(false, Relaxed) {
            if let Poll::Ready(outcome) = role.as_mut().poll(&mut Context::from_waker(&waker)) {
                return Poll::Ready(outcome);
            }
            for (socket, site) in self.sites.borrow_mut().iter_mut() {
                while let Ok(bytes) = socket.rx.try_recv() {
                    let answer = site.answer(&bytes);
                    if !answer.is_empty() {
                        socket.tx.try_send(answer).ok();
                    }
                }
                if site.is_over {
                    socket.tx.close_channel();
                }
            }
        }
        Poll::Pending
    }

    /// Sends each part as a frame and hangs up. The role must then fail, with a fit message.
    fn attack(&self, role: impl Future<Output = Option<Error>>, mut link: Pipe, data: &[u8]) {
        let mut role = pin!(role);
        let is_fast = |frame: &&[u8]| self.is_patient || frame.get(1) != Some(&CORRELATIONS);
        let mut frames = parts(data).into_iter().filter(is_fast);
        let outcome = loop {
            if let Poll::Ready(outcome) = self.settle(role.as_mut()) {
                break outcome;
            }
            while link.rx.try_recv().is_ok() {}
            match frames.next() {
                Some(frame) => drop(link.tx.try_send(frame.into())),
                None if link.tx.is_closed() => panic!("the role outlives its link"),
                None => link.tx.close_channel(),
            }
        };
        assert_printable(&outcome.expect("a session with no proof has succeeded"));
    }
}

fn refused<'a, T: 'a>() -> LocalBoxFuture<'a, Result<T, Error>> {
    ready(Err(Error::new("refused", Fault::Verifier, "No."))).boxed_local()
}

impl Host for World {
    fn now(&self) -> Duration {
        Duration::from_secs(NOW)
    }

    fn entropy(&self) -> [u8; 32] {
        [1; 32]
    }

    fn sleep(&self, _: Duration) -> LocalBoxFuture<'_, ()> {
        pending().boxed_local()
    }

    fn dial<'a>(&'a self, _: &'a str, _: u16) -> LocalBoxFuture<'a, Result<Pipe, Error>> {
        let (near, far) = Pipe::pair(QUEUE);
        self.sites.borrow_mut().push((far, Connection::default()));
        ready(Ok(near)).boxed_local()
    }
}

impl ProverHost for World {
    fn connect_verifier(&self) -> LocalBoxFuture<'_, Result<Pipe, Error>> {
        self.link.take().map_or_else(refused, |link| ready(Ok(link)).boxed_local())
    }
}

impl VerifierHost for World {
    fn admit<'a>(&'a self, admission: &'a Admission) -> LocalBoxFuture<'a, Result<(), Error>> {
        let is_fast = self.is_patient || admission.mode == Mode::Proxy;
        if is_fast { ready(Ok(())).boxed_local() } else { refused() }
    }

    fn issue(&self, _: Verified) -> LocalBoxFuture<'_, Result<String, Error>> {
        panic!("the verifier signs with no proof")
    }
}
