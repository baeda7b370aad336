//! Gives the protocol the browser's sockets, clock and randomness.

use std::cell::RefCell;
use std::pin::pin;
use std::task::Poll;
use std::time::Duration;

use futures::channel::{mpsc, oneshot};
use futures::future::{LocalBoxFuture, join_all};
use futures::{FutureExt, SinkExt, StreamExt, pending, poll};
use js_sys::{Array, Promise, Uint8Array};
use jurat::{Error, Host, Pipe, Plan, Preview, Progress, ProverHost};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::WorkerGlobalScope;

use crate::boundary::{from_json, rejection, to_json};

/// The length of a socket's queues. They hold all that the verifier's flow control lets through, so
/// those frames leave before the next long computation.
const QUEUED_FRAMES: usize = 64;

#[wasm_bindgen]
extern "C" {
    /// The extension's own object with its sockets and the user's answers. It is made in
    /// extension/src/worker/prove.ts. The sockets are not in this worker, so they send while it computes.
    #[derive(Clone)]
    pub type JsHost;

    #[wasm_bindgen(method)]
    fn connect(this: &JsHost) -> Promise;
    #[wasm_bindgen(method)]
    fn dial(this: &JsHost, site: &str, port: u16) -> Promise;
    #[wasm_bindgen(method)]
    fn send(this: &JsHost, socket: &JsValue, bytes: Uint8Array);
    #[wasm_bindgen(method)]
    fn receive(this: &JsHost, socket: &JsValue) -> Promise;
    #[wasm_bindgen(method)]
    fn close(this: &JsHost, socket: &JsValue) -> Promise;
    #[wasm_bindgen(method)]
    fn turn(this: &JsHost) -> Promise;
    #[wasm_bindgen(method)]
    fn progress(this: &JsHost, progress: &str);
    #[wasm_bindgen(method)]
    fn approve(this: &JsHost) -> Promise;
    #[wasm_bindgen(method)]
    fn confirm(this: &JsHost, preview: &str) -> Promise;
}

/// The time in seconds since 1970.
pub fn unix_time() -> u64 {
    (js_sys::Date::now() / 1000.0) as u64
}

/// A [`ProverHost`] that passes each call on to a [`JsHost`].
pub struct BrowserHost {
    js: JsHost,
    /// For each socket, a signal that it has sent its last frame and closed.
    closed: RefCell<Vec<oneshot::Receiver<()>>>,
}

impl BrowserHost {
    /// A host with no open sockets.
    pub fn new(js: JsHost) -> Self {
        Self { js, closed: RefCell::default() }
    }

    /// Runs `work`, and gives the worker's event loop a turn after each long step. A task that only
    /// wakes itself never gives it one, and no frame would leave or arrive until the task had to wait.
    pub async fn run<T>(&self, work: impl Future<Output = T>) -> T {
        const BUSY: Duration = Duration::from_millis(5);
        let (mut work, mut busy) = (pin!(work), Duration::ZERO);
        loop {
            let started = self.now();
            if let Poll::Ready(result) = poll!(work.as_mut()) {
                return result;
            }
            busy += self.now().saturating_sub(started);
            if busy < BUSY {
                pending!();
            } else {
                busy = Duration::ZERO;
                resolved(self.js.turn()).await.ok();
            }
        }
    }

    /// Waits until the last frames have left: one may tell the verifier why the proof ended.
    pub async fn flush(self) {
        join_all(self.closed.into_inner()).await;
    }

    /// Waits for a socket to open, and starts the two tasks that carry its frames.
    async fn pipe(&self, opening: Promise) -> Result<Pipe, Error> {
        let socket = resolved(opening).await?;
        let (near, Pipe { tx, rx, .. }) = Pipe::pair(QUEUED_FRAMES);
        let (done, closed) = oneshot::channel();
        self.closed.borrow_mut().push(closed);
        spawn_local(send_all(self.js.clone(), socket.clone(), rx).map(|()| drop(done)));
        spawn_local(receive_all(self.js.clone(), socket, tx).map(drop));
        Ok(near)
    }
}

fn worker() -> WorkerGlobalScope {
    js_sys::global().unchecked_into()
}

async fn resolved(promise: Promise) -> Result<JsValue, Error> {
    JsFuture::from(promise).await.map_err(rejection)
}

async fn send_all(js: JsHost, socket: JsValue, mut frames: mpsc::Receiver<Vec<u8>>) {
    while let Some(frame) = frames.next().await {
        // A copy, since a view of shared memory cannot be sent.
        js.send(&socket, Uint8Array::from(frame.as_slice()));
    }
    resolved(js.close(&socket)).await.ok();
}

async fn receive_all(js: JsHost, socket: JsValue, mut frames: mpsc::Sender<Vec<u8>>) -> Option<()> {
    loop {
        let batch: Array = resolved(js.receive(&socket)).await.ok()?.unchecked_into();
        if batch.length() == 0 {
            return None;
        }
        for frame in batch {
            frames.feed(frame.unchecked_into::<Uint8Array>().to_vec()).await.ok()?;
        }
    }
}

impl Host for BrowserHost {
    fn now(&self) -> Duration {
        let clock = worker().performance().expect("every worker has a clock");
        Duration::from_secs_f64((clock.time_origin() + clock.now()) / 1000.0)
    }

    fn entropy(&self) -> [u8; 32] {
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes).expect("every browser has crypto.getRandomValues");
        bytes
    }

    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'_, ()> {
        let ms = duration.as_millis().try_into().unwrap_or(i32::MAX);
        let timer = Promise::new(&mut |wake, _| {
            worker().set_timeout_with_callback_and_timeout_and_arguments_0(&wake, ms).ok();
        });
        resolved(timer).map(drop).boxed_local()
    }

    fn dial<'a>(&'a self, site: &'a str, port: u16) -> LocalBoxFuture<'a, Result<Pipe, Error>> {
        self.pipe(self.js.dial(site, port)).boxed_local()
    }
}

impl ProverHost for BrowserHost {
    fn connect_verifier(&self) -> LocalBoxFuture<'_, Result<Pipe, Error>> {
        self.pipe(self.js.connect()).boxed_local()
    }

    fn progress(&self, progress: Progress) {
        self.js.progress(&to_json(&progress));
    }

    fn approve(&self) -> LocalBoxFuture<'_, Result<Option<Plan>, Error>> {
        async {
            let plan = resolved(self.js.approve()).await?.as_string().unwrap_or_default();
            from_json(&plan).map(Some).map_err(|problem| problem.0)
        }
        .boxed_local()
    }

    fn confirm<'a>(&'a self, actual: &'a Preview) -> LocalBoxFuture<'a, Result<(), Error>> {
        resolved(self.js.confirm(&to_json(actual))).map(|answer| answer.map(drop)).boxed_local()
    }
}
