//! The connection to the site, as both parties see it. The one that dialled passes every byte on,
//! so both hold the same log and run the same TLS code over it.

pub(crate) mod handshake;
pub(crate) mod plain;
pub(crate) mod probe;

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::pin::pin;
use std::rc::Rc;
use std::task::Poll;
use std::time::Duration;

use futures::channel::{mpsc, oneshot};
use futures::future::{Either, select, try_join};
use futures::{SinkExt, StreamExt};
use jurat_channel::Lane;
use jurat_tls::Offer;

use crate::failure::{Failure, Result};
use crate::messages::FromSite;
use crate::{Host, MAX_RESPONSE_BYTES, Pipe, Profile};

pub(crate) const SITE_CLOSED: &str = "site_closed";
/// The most of the site's bytes that one message passes on.
pub(crate) const MAX_PIECE: usize = 60 << 10;
/// The responses, and room for the handshake and each record's overhead.
const MAX_LOG: usize = MAX_RESPONSE_BYTES + (2 << 20);
/// For each step of the handshake, and for the site to take what is sent.
pub(crate) const PATIENCE: Duration = Duration::from_secs(30);

/// What a ClientHello offers: exactly this profile, or with none what nearly every site accepts.
pub(crate) fn offer(profile: Option<Profile>) -> Result<Offer> {
    Ok(profile.map_or(Ok(Offer::guess()), Offer::exact)?)
}

/// All that the site sent, once no more can be added. Only [`Connection::record`] makes one (rule S3).
pub(crate) struct FrozenLog(Rc<Vec<u8>>);

impl FrozenLog {
    /// Another handle on the same bytes.
    pub fn shared(&self) -> Rc<Vec<u8>> {
        self.0.clone()
    }
}

impl std::ops::Deref for FrozenLog {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

/// Where a party gets the site's bytes.
pub(crate) enum Source {
    /// It dialled, and passes them on.
    SharedSocket(Pipe, Lane),
    /// The other party dialled.
    OtherParty(Lane),
    /// It dialled, and keeps them to itself.
    OwnSocket(Pipe),
}

/// The log of the site's bytes, and the socket if this party dialled.
pub(crate) struct Connection<'a> {
    pub host: &'a dyn Host,
    /// Shared only once it has stopped growing.
    log: RefCell<Rc<Vec<u8>>>,
    ended: Cell<bool>,
    writer: RefCell<Option<mpsc::Sender<Vec<u8>>>>,
    stop: Cell<Option<oneshot::Sender<()>>>,
}

impl<'a> Connection<'a> {
    pub fn new(host: &'a dyn Host) -> Self {
        Self {
            host,
            log: RefCell::default(),
            ended: Cell::new(false),
            writer: RefCell::default(),
            stop: Cell::new(None),
        }
    }

    /// Fills the log while `exchange` runs; `grown` is told each new length. Returns the
    /// result of `exchange`, and the log.
    pub async fn record<T>(
        &self,
        source: Source,
        grown: impl Fn(usize) -> Result<()>,
        exchange: impl Future<Output = Result<T>>,
    ) -> Result<(T, FrozenLog)> {
        let pump = async {
            match source {
                Source::OwnSocket(socket) => self.read_socket(socket, None, grown).await?,
                Source::SharedSocket(socket, lane) => {
                    self.read_socket(socket, Some(lane), grown).await?
                }
                Source::OtherParty(mut lane) => {
                    while let FromSite(piece) = lane.recv().await?
                        && !piece.is_empty()
                    {
                        grown(self.append(&piece)?)?;
                    }
                }
            }
            self.ended.set(true);
            Ok(())
        };
        // The pump is polled first, so that `until` needs no waker.
        let ((), outcome) = try_join(pump, exchange).await?;
        Ok((outcome, FrozenLog(self.log())))
    }

    /// Writes to the site if this party dialled. If the site has gone, the log's end will say so.
    pub async fn write(&self, bytes: Vec<u8>) -> Result<()> {
        let Some(mut writer) = self.writer.take() else { return Ok(()) };
        within(self.host, PATIENCE, writer.feed(bytes)).await.ok_or_else(site_silent)?.ok();
        self.writer.replace(Some(writer).filter(|_| !self.ended()));
        Ok(())
    }

    /// Hangs up, if this party dialled.
    pub fn hang_up(&self) {
        self.stop.take();
    }

    pub fn ended(&self) -> bool {
        self.ended.get()
    }

    pub fn log(&self) -> Rc<Vec<u8>> {
        self.log.borrow().clone()
    }

    pub fn received(&self) -> usize {
        self.log.borrow().len()
    }

    /// Waits for the log to end or to grow past `length`. False if `patience` ran out first.
    pub async fn changes(&self, length: usize, patience: Duration) -> bool {
        within(self.host, patience, self.until(|| self.ended() || self.received() > length))
            .await
            .is_some()
    }

    pub async fn ends(&self) {
        self.until(|| self.ended()).await;
    }

    async fn until(&self, condition: impl Fn() -> bool) {
        poll_fn(|_| if condition() { Poll::Ready(()) } else { Poll::Pending }).await;
    }

    async fn read_socket(
        &self,
        socket: Pipe,
        mut peer: Option<Lane>,
        grown: impl Fn(usize) -> Result<()>,
    ) -> Result<()> {
        let (stop, stopped) = oneshot::channel();
        self.stop.set(Some(stop));
        self.writer.replace(Some(socket.tx));
        let mut pass_on = async |piece: &[u8]| match &mut peer {
            Some(lane) => lane.send(&FromSite(piece.into())).await,
            None => Ok(()),
        };
        let mut reader = socket.rx.take_until(stopped);
        while let Some(bytes) = reader.next().await {
            for piece in bytes.chunks(MAX_PIECE) {
                grown(self.append(piece)?)?;
                pass_on(piece).await?;
            }
        }
        self.writer.take();
        Ok(pass_on(&[]).await?)
    }

    fn append(&self, piece: &[u8]) -> Result<usize> {
        let mut log = self.log.borrow_mut();
        if log.len() + piece.len() > MAX_LOG {
            return Err(too_large());
        }
        Rc::make_mut(&mut log).extend_from_slice(piece);
        Ok(log.len())
    }
}

/// `None` if `patience` ran out first.
pub(crate) async fn within<T>(
    host: &dyn Host,
    patience: Duration,
    task: impl Future<Output = T>,
) -> Option<T> {
    // The timer is made only if the task has to wait.
    match select(pin!(task), pin!(async { host.sleep(patience).await })).await {
        Either::Left((value, _)) => Some(value),
        Either::Right(_) => None,
    }
}

pub(crate) fn site_silent() -> Failure {
    Failure::site("site_timeout", "The site stopped answering. Try again later.")
}

pub(crate) fn too_large() -> Failure {
    let megabytes = MAX_RESPONSE_BYTES >> 20;
    Failure::site(
        "response_too_large",
        format!("The site's answer is over the limit of {megabytes} MB. Ask for a smaller page."),
    )
}
