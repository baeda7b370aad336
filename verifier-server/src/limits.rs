//! What sessions compete for: slots, memory, and each client's share of them and of the bandwidth.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::num::NonZeroU32;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use jurat::Error;
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::config::Limits;
use crate::refusals::{busy, user};

const QUEUE_TIME: Duration = Duration::from_secs(3);
/// About the most that one ordinary proof downloads, in MiB.
const LARGE_PROOF_MB: u32 = 36;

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
#[derive(Clone, Default)]
pub struct Holdings(Arc<Mutex<HashMap<ClientId, usize>>>);

/// A part of one client's holding, given back on drop.
pub struct Share {
    of: Holdings,
    client: ClientId,
    amount: usize,
}

impl Holdings {
    /// One unit more for `client`, unless it has `limit` already.
    pub fn take_one(&self, client: ClientId, limit: usize) -> Option<Share> {
        let mut held = self.lock();
        let count = held.get(&client).map_or(1, |count| count + 1);
        (count <= limit).then(|| {
            held.insert(client, count);
            Share { of: self.clone(), client, amount: 1 }
        })
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<ClientId, usize>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        let mut held = self.of.lock();
        if let Some(rest @ 1..) = held.remove(&self.client).map(|all| all - self.amount) {
            held.insert(self.client, rest);
        }
    }
}

/// The server's capacity for sessions.
pub struct Capacity {
    limits: Limits,
    slots: Semaphore,
    queue: Semaphore,
    sessions: Holdings,
    sockets: Holdings,
    memory: Holdings,
    rate: Option<DefaultKeyedRateLimiter<ClientId>>,
    /// Counts in MiB.
    downloads: Option<DefaultKeyedRateLimiter<ClientId>>,
}

/// A running session's slot and memory, given back on drop.
pub struct Slot<'a> {
    _place: (SemaphorePermit<'a>, Share),
    memory: Share,
    memory_budget: usize,
}

impl Capacity {
    pub fn new(limits: &Limits) -> Self {
        let (sessions, sockets, memory) = Default::default();
        let slots = Semaphore::new(limits.max_sessions);
        let queue = Semaphore::new(limits.max_queued.into());
        let rate =
            NonZeroU32::new(limits.rate_limit).map(Quota::per_minute).map(RateLimiter::keyed);
        let downloads =
            NonZeroU32::new(limits.hourly_download_mb).map(Quota::per_hour).map(RateLimiter::keyed);
        Self { limits: limits.clone(), slots, queue, sessions, sockets, memory, rate, downloads }
    }

    /// Counts one call against the client's rate.
    pub fn charge(&self, client: ClientId) -> Result<(), Error> {
        let message = "Too many calls have come from your address. Try again in a minute.";
        let Some(rate) = &self.rate else { return Ok(()) };
        rate.check_key(&client).map_err(|_| user("rate_limited", message))
    }

    /// Takes `bytes`, rounded up to whole MiB, from what the client may still be sent, and returns the
    /// bytes that it took. A refusal takes nothing.
    pub fn charge_download(&self, client: ClientId, bytes: u64) -> Result<u64, Error> {
        let mb = u32::try_from(bytes.div_ceil(1 << 20)).unwrap_or(u32::MAX);
        let (limit, taken) = (self.limits.hourly_download_mb, u64::from(mb) << 20);
        let Some((downloads, cells)) = self.downloads.as_ref().zip(NonZeroU32::new(mb)) else {
            return Ok(taken);
        };
        // A session has paid a first MiB before it asks for the rest, so `limit` never fits.
        let advice = match (mb < limit).then(|| downloads.check_key_n(&client, cells)) {
            Some(Ok(Ok(()))) => return Ok(taken),
            Some(Ok(Err(refill))) => {
                // The next try pays for a whole proof, and not only for this part of one.
                let proof = Duration::from_secs(3600) / limit * LARGE_PROOF_MB;
                let wait = refill.wait_time_from(downloads.clock().now()) + proof;
                let minutes = wait.as_secs().div_ceil(60).clamp(1, 60);
                format!("yours has used that up. Try again in {minutes} min.")
            }
            _ => format!("this takes {mb} MiB or more. Use a prover's token, or another verifier."),
        };
        let message = format!("The verifier sends one address {limit} MiB an hour, and {advice}");
        Err(user("download_limit", message))
    }

    /// Counts a WebSocket from its upgrade on. Behind a proxy, the listener cannot tell whose it is.
    pub fn open_socket(&self, client: ClientId) -> Result<Share, Error> {
        let message = "Your address has too many connections open. Close some, and try again.";
        let share = self.sockets.take_one(client, self.limits.max_client_connections());
        share.ok_or_else(|| user("rate_limited", message))
    }

    /// Forgets clients that have been quiet.
    pub fn tidy(&self) {
        for limiter in self.rate.iter().chain(&self.downloads) {
            limiter.retain_recent();
            limiter.shrink_to_fit();
        }
    }

    /// A slot, after a short wait if the queue has room.
    pub async fn enter(&self, client: ClientId) -> Result<Slot<'_>, Error> {
        let limit = self.limits.max_client_sessions;
        let session = self.sessions.take_one(client, limit).ok_or_else(|| {
            let message = format!("Your address has {limit} proofs running. Wait for one to end.");
            user("rate_limited", message)
        })?;
        let permit = match self.slots.try_acquire() {
            Ok(permit) => permit,
            Err(_) => {
                let _place = self.queue.try_acquire().map_err(|_| busy())?;
                let waited = tokio::time::timeout(QUEUE_TIME, self.slots.acquire());
                waited.await.ok().and_then(Result::ok).ok_or_else(busy)?
            }
        };
        let memory = Share { of: self.memory.clone(), client, amount: 0 };
        let memory_budget = self.limits.memory_mb.saturating_mul(1 << 20);
        Ok(Slot { _place: (permit, session), memory, memory_budget })
    }

    pub fn sessions(&self) -> usize {
        self.limits.max_sessions - self.slots.available_permits()
    }

    pub fn memory_reserved(&self) -> usize {
        self.memory.lock().values().sum()
    }
}

impl Slot<'_> {
    /// Raises this session's reservation to `bytes` in all.
    pub fn reserve(&mut self, bytes: usize) -> Result<(), Error> {
        let (budget, Share { of, client, amount }) = (self.memory_budget, &mut self.memory);
        if bytes > budget {
            let (needed, budget) = (bytes.div_ceil(1 << 20), budget >> 20);
            let message = format!(
                "This proof needs {needed} MiB of the verifier's memory, and its limit is \
                 {budget} MiB. Send fewer headers, or use another mode."
            );
            return Err(user("memory_limit", message));
        }
        let (more, mut reserved) = (bytes.saturating_sub(*amount), of.lock());
        let own = reserved.get(client).copied().unwrap_or(0);
        // One client's sessions together leave a quarter to the others.
        let is_greedy = own > *amount && more > (budget - budget / 4).saturating_sub(own);
        if is_greedy || more > budget - reserved.values().sum::<usize>() {
            return Err(busy());
        }
        reserved.insert(*client, own + more);
        *amount += more;
        Ok(())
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
        assert!(capacity.sessions.lock().is_empty());
    }

    #[test]
    fn each_client_has_a_download_budget_that_refills() {
        let capacity = capacity("x --hourly-download-mb 360");
        let charge = |address, mb: u64| capacity.charge_download(client(address), mb << 20);
        assert_eq!(capacity.charge_download(client("2001:db8::1"), 1).unwrap(), 1 << 20);
        assert_eq!(code(charge("2001:db8::2", 349)), "ok");
        // It lacks 30 MiB, and a MiB comes back every 10 seconds.
        assert!(charge("2001:db8::3", 40).unwrap_err().message.ends_with("again in 11 min."));
        assert_eq!([10, 1].map(|mb| code(charge("2001:db8::1", mb))), ["ok", "download_limit"]);
        assert_eq!(code(charge("192.0.2.1", 359)), "ok");
        assert!(charge("192.0.2.2", 1 << 40).unwrap_err().message.contains("token"));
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
        assert!(capacity.memory.lock().is_empty());
    }
}
