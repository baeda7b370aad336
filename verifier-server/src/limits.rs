//! What sessions compete for: slots, memory and each client's share.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::num::NonZeroU32;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use jurat::{Error, Fault};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::config::Limits;

const QUEUE_TIME: Duration = Duration::from_secs(3);
/// Connections that one client may hold besides those of its running sessions.
pub const SPARE_CONNECTIONS: usize = 64;

/// Whom limits apply to: an IPv4 address, or the /64 that one IPv6 subscriber holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClientId(IpAddr);

impl From<IpAddr> for ClientId {
    fn from(address: IpAddr) -> Self {
        Self(match address.to_canonical() {
            IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
            v4 => v4,
        })
    }
}

/// How much each client holds of something.
type Holdings = Arc<Mutex<HashMap<ClientId, usize>>>;

fn locked(holdings: &Holdings) -> MutexGuard<'_, HashMap<ClientId, usize>> {
    holdings.lock().unwrap_or_else(PoisonError::into_inner)
}

fn give_back(holdings: &Holdings, client: ClientId, amount: usize) {
    let mut held = locked(holdings);
    if let Some(rest @ 1..) = held.remove(&client).map(|all| all - amount) {
        held.insert(client, rest);
    }
}

/// Counts what each client holds, up to a limit.
#[derive(Clone)]
pub struct PerClient {
    limit: usize,
    held: Holdings,
}

/// One unit of a [`PerClient`], given back on drop.
pub struct Share(PerClient, ClientId);

impl PerClient {
    pub fn new(limit: usize) -> Self {
        Self { limit, held: Arc::default() }
    }

    pub fn take(&self, client: ClientId) -> Option<Share> {
        let mut held = locked(&self.held);
        let count = held.entry(client).or_default();
        (*count < self.limit).then(|| {
            *count += 1;
            Share(self.clone(), client)
        })
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        give_back(&self.0.held, self.1, 1);
    }
}

/// The server's capacity for sessions.
pub struct Capacity {
    slots: Arc<Semaphore>,
    max_sessions: usize,
    queue: Semaphore,
    clients: PerClient,
    sockets: PerClient,
    rate: Option<DefaultKeyedRateLimiter<ClientId>>,
    memory_budget: usize,
    memory_reserved: Holdings,
}

/// A running session's slot and memory, given back on drop.
pub struct Slot {
    _permit: OwnedSemaphorePermit,
    share: Share,
    bytes: usize,
    budget: usize,
    reserved: Holdings,
}

fn busy() -> Error {
    Error::new("verifier_busy", Fault::Verifier, "The verifier is busy. Try again in a moment.")
}

impl Capacity {
    pub fn new(limits: &Limits) -> Self {
        Self {
            slots: Arc::new(Semaphore::new(limits.max_sessions)),
            max_sessions: limits.max_sessions,
            queue: Semaphore::new(limits.max_queued.into()),
            clients: PerClient::new(limits.max_client_sessions),
            sockets: PerClient::new(limits.max_client_sessions + SPARE_CONNECTIONS),
            rate: NonZeroU32::new(limits.rate_limit)
                .map(|rate| RateLimiter::keyed(Quota::per_minute(rate))),
            memory_budget: limits.memory_mb.saturating_mul(1 << 20),
            memory_reserved: Arc::default(),
        }
    }

    /// Counts one call against the client's rate.
    pub fn charge(&self, client: ClientId) -> Result<(), Error> {
        match &self.rate {
            Some(rate) if rate.check_key(&client).is_err() => Err(Error::new(
                "rate_limited",
                Fault::User,
                "Too many calls have come from your address. Try again in a minute.",
            )),
            _ => Ok(()),
        }
    }

    /// Counts a WebSocket from its upgrade on. Behind a proxy, the listener cannot tell whose it is.
    pub fn open_socket(&self, client: ClientId) -> Result<Share, Error> {
        self.sockets.take(client).ok_or_else(|| {
            let message = "Your address has too many connections open. Close some, and try again.";
            Error::new("rate_limited", Fault::User, message)
        })
    }

    /// Forgets clients that have been quiet.
    pub fn tidy(&self) {
        if let Some(rate) = &self.rate {
            rate.retain_recent();
            rate.shrink_to_fit();
        }
    }

    /// A slot, after a short wait if the queue has room.
    pub async fn enter(&self, client: ClientId) -> Result<Slot, Error> {
        let share = self.clients.take(client).ok_or_else(|| {
            let limit = self.clients.limit;
            let message = format!("Your address has {limit} proofs running. Wait for one to end.");
            Error::new("rate_limited", Fault::User, message)
        })?;
        let permit = match self.slots.clone().try_acquire_owned() {
            Ok(permit) => permit,
            Err(_) => {
                let _place = self.queue.try_acquire().map_err(|_| busy())?;
                let waited = tokio::time::timeout(QUEUE_TIME, self.slots.clone().acquire_owned());
                waited.await.ok().and_then(Result::ok).ok_or_else(busy)?
            }
        };
        Ok(Slot {
            _permit: permit,
            share,
            bytes: 0,
            budget: self.memory_budget,
            reserved: self.memory_reserved.clone(),
        })
    }

    pub fn sessions(&self) -> usize {
        self.max_sessions - self.slots.available_permits()
    }

    pub fn memory_reserved(&self) -> usize {
        locked(&self.memory_reserved).values().sum()
    }
}

impl Slot {
    /// Raises this session's reservation to `bytes` in all.
    pub fn reserve(&mut self, bytes: usize) -> Result<(), Error> {
        if bytes > self.budget {
            let (needed, budget) = (bytes.div_ceil(1 << 20), self.budget >> 20);
            let message = format!(
                "This proof needs {needed} MiB of the verifier's memory, and its limit is \
                 {budget} MiB. Send fewer headers, or use another mode."
            );
            return Err(Error::new("memory_limit", Fault::User, message));
        }
        let more = bytes.saturating_sub(self.bytes);
        let (client, mut reserved) = (self.share.1, locked(&self.reserved));
        let own = reserved.get(&client).copied().unwrap_or(0);
        // One client's sessions together leave a quarter to the others.
        let is_greedy =
            own > self.bytes && more > (self.budget - self.budget / 4).saturating_sub(own);
        if is_greedy || more > self.budget - reserved.values().sum::<usize>() {
            return Err(busy());
        }
        reserved.insert(client, own + more);
        self.bytes += more;
        Ok(())
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        give_back(&self.reserved, self.share.1, self.bytes);
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    fn capacity(flags: &str) -> Capacity {
        Capacity::new(&crate::config::Cli::parse_from(flags.split(' ')).config.limits)
    }

    fn client(address: &str) -> ClientId {
        address.parse::<IpAddr>().unwrap().into()
    }

    fn code<T>(outcome: Result<T, Error>) -> String {
        outcome.err().map_or("ok".into(), |error| error.code)
    }

    #[tokio::test]
    async fn the_queue_gets_a_freed_slot_and_the_rest_are_refused() {
        let capacity = capacity("x --max-sessions 1 --max-queued 1 --max-client-sessions 1");
        let first = capacity.enter(client("2001:db8::1")).await.unwrap();
        assert_eq!(code(capacity.enter(client("2001:db8::2")).await), "rate_limited");
        let (queued, refused, ()) = futures::join!(
            capacity.enter(client("192.0.2.2")),
            capacity.enter(client("192.0.2.3")),
            async { drop(first) },
        );
        assert_eq!([code(queued), code(refused)], ["ok", "verifier_busy"]);
        assert_eq!(capacity.sessions(), 0);
        assert!(locked(&capacity.clients.held).is_empty());
    }

    #[tokio::test]
    async fn reservations_never_exceed_the_budget() {
        let capacity = capacity("x --memory-mb 10");
        let mut first = capacity.enter(client("192.0.2.1")).await.unwrap();
        let mut second = capacity.enter(client("192.0.2.2")).await.unwrap();
        assert_eq!([4, 6, 2].map(|mb| code(first.reserve(mb << 20))), ["ok"; 3]);
        let outcomes = [4, 5, 11].map(|mb| code(second.reserve(mb << 20)));
        assert_eq!(outcomes, ["ok", "verifier_busy", "memory_limit"]);
        drop(first);
        assert_eq!(capacity.memory_reserved(), 4 << 20);
    }

    #[tokio::test]
    async fn one_clients_sessions_leave_memory_for_the_others() {
        let capacity = capacity("x --memory-mb 12");
        let enter = async |address| capacity.enter(client(address)).await.unwrap();
        let (mut first, mut second) = (enter("192.0.2.1").await, enter("192.0.2.1").await);
        assert_eq!(code(first.reserve(5 << 20)), "ok");
        assert_eq!([5, 4].map(|mb| code(second.reserve(mb << 20))), ["verifier_busy", "ok"]);
        assert_eq!(code(enter("192.0.2.2").await.reserve(3 << 20)), "ok");
        drop(second);
        assert_eq!(code(first.reserve(12 << 20)), "ok");
        drop(first);
        assert!(locked(&capacity.memory_reserved).is_empty());
    }
}
