//! Opening TCP connections, behind the address guard where a stranger names the host.

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};

use crate::address::{Endpoint, Resolution, is_public};

const DIAL_TIME: Duration = Duration::from_secs(10);
/// The head start that one address gets over the next (RFC 8305, section 5).
const STAGGER: Duration = Duration::from_millis(250);
const MAX_ADDRESSES: usize = 8;

/// Why no connection was made.
#[derive(Debug, thiserror::Error)]
pub enum DialError {
    /// The guard refused.
    #[error("{0} is not a public address on port 443, and is not on the list of exceptions")]
    Forbidden(Endpoint),
    /// The name has no address.
    #[error("the name {} does not resolve", .0.host())]
    Unresolved(Endpoint),
    /// Every address refused the connection or stayed silent.
    #[error("cannot connect to {0}: {1}")]
    Unreachable(Endpoint, io::ErrorKind),
}

/// The resolver and the sockets, which tests replace.
trait Network {
    type Stream;
    async fn resolve(&self, host: &str) -> io::Result<Vec<IpAddr>>;
    async fn connect(&self, address: SocketAddr) -> io::Result<Self::Stream>;
}

struct System;

impl Network for System {
    type Stream = TcpStream;

    async fn resolve(&self, host: &str) -> io::Result<Vec<IpAddr>> {
        Ok(tokio::net::lookup_host((host, 0)).await?.map(|address| address.ip()).collect())
    }

    async fn connect(&self, address: SocketAddr) -> io::Result<TcpStream> {
        let stream = TcpStream::connect(address).await?;
        stream.set_nodelay(true)?;
        Ok(stream)
    }
}

/// Opens connections by name.
#[derive(Clone, Debug)]
pub struct Dialer {
    resolutions: Vec<Resolution>,
    /// What the guard lets through besides public addresses on port 443; `None` is no guard.
    exceptions: Option<Vec<Endpoint>>,
}

impl Dialer {
    /// Dials anything: for hosts that the user of this program named.
    pub fn open(resolutions: Vec<Resolution>) -> Self {
        Self { resolutions, exceptions: None }
    }

    /// Dials only public addresses on port 443, and `exceptions`.
    pub fn guarded(resolutions: Vec<Resolution>, exceptions: Vec<Endpoint>) -> Self {
        Self { resolutions, exceptions: Some(exceptions) }
    }

    /// Whether the guard is lifted for `endpoint`.
    pub fn is_exempt(&self, endpoint: &Endpoint) -> bool {
        self.exceptions.as_ref().is_none_or(|list| list.contains(endpoint))
    }

    /// False if the guard would refuse `endpoint`, whatever a look-up said.
    pub fn might_allow(&self, endpoint: &Endpoint) -> bool {
        let is_private = endpoint.host().parse().is_ok_and(|literal| !is_public(literal));
        self.is_exempt(endpoint) || endpoint.port() == 443 && !is_private
    }

    /// Resolves once, checks, and dials the very addresses that were checked.
    pub async fn dial(&self, endpoint: &Endpoint) -> Result<TcpStream, DialError> {
        timeout(DIAL_TIME, self.dial_on(&System, endpoint)).await.unwrap_or_else(|_| {
            Err(DialError::Unreachable(endpoint.clone(), io::ErrorKind::TimedOut))
        })
    }

    async fn dial_on<N: Network>(
        &self,
        network: &N,
        to: &Endpoint,
    ) -> Result<N::Stream, DialError> {
        let exempt = self.is_exempt(to);
        if !self.might_allow(to) {
            return Err(DialError::Forbidden(to.clone()));
        }
        let mut addresses = match self.resolutions.iter().find(|pin| pin.endpoint == *to) {
            Some(pin) => pin.addresses.clone(),
            None => match to.host().parse() {
                Ok(literal) => vec![literal],
                Err(_) => network.resolve(to.host()).await.unwrap_or_default(),
            },
        };
        if addresses.is_empty() {
            return Err(DialError::Unresolved(to.clone()));
        }
        addresses.retain(|&address| exempt || is_public(address));
        if addresses.is_empty() {
            return Err(DialError::Forbidden(to.clone()));
        }
        let addresses = addresses.into_iter().take(MAX_ADDRESSES);
        race(network, addresses.map(|ip| SocketAddr::new(ip, to.port())))
            .await
            .map_err(|kind| DialError::Unreachable(to.clone(), kind))
    }
}

/// Tries each address in turn, without waiting long for one that is silent.
async fn race<N: Network>(
    network: &N,
    mut addresses: impl Iterator<Item = SocketAddr>,
) -> Result<N::Stream, io::ErrorKind> {
    let mut attempts = FuturesUnordered::new();
    let mut failure = io::ErrorKind::HostUnreachable;
    loop {
        attempts.extend(addresses.next().map(|address| network.connect(address)));
        tokio::select! {
            outcome = attempts.next() => match outcome {
                Some(Ok(stream)) => return Ok(stream),
                Some(Err(error)) => failure = error.kind(),
                None => return Err(failure),
            },
            () = sleep(STAGGER) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    /// Answers look-ups from a script and notes each dial. It opens no socket.
    #[derive(Default)]
    struct Stub {
        answers: RefCell<Vec<Vec<IpAddr>>>,
        dialled: RefCell<Vec<IpAddr>>,
        silent: Option<IpAddr>,
    }

    impl Stub {
        fn answering(answers: &[&[&str]]) -> Self {
            let answers = answers.iter().map(|list| list.iter().map(|text| ip(text)).collect());
            Self { answers: RefCell::new(answers.collect()), ..Self::default() }
        }
    }

    impl Network for Stub {
        type Stream = IpAddr;

        async fn resolve(&self, _: &str) -> io::Result<Vec<IpAddr>> {
            Ok(self.answers.borrow_mut().remove(0))
        }

        async fn connect(&self, address: SocketAddr) -> io::Result<IpAddr> {
            self.dialled.borrow_mut().push(address.ip());
            if self.silent == Some(address.ip()) {
                std::future::pending::<()>().await;
            }
            Ok(address.ip())
        }
    }

    fn ip(text: &str) -> IpAddr {
        text.parse().unwrap()
    }

    async fn dial(stub: &Stub, endpoint: &str) -> Result<IpAddr, DialError> {
        let dialer = Dialer::guarded(
            vec!["pinned.example:443:10.0.0.1".parse().unwrap()],
            vec!["intranet.example:8443".parse().unwrap()],
        );
        dialer.dial_on(stub, &endpoint.parse().unwrap()).await
    }

    async fn assert_forbidden(stub: &Stub, endpoint: &str) {
        let outcome = dial(stub, endpoint).await;
        assert!(matches!(outcome, Err(DialError::Forbidden(_))), "{endpoint}: {outcome:?}");
        assert!(stub.dialled.borrow().is_empty());
    }

    #[tokio::test]
    async fn private_link_local_and_mapped_addresses_are_never_dialled() {
        let private = "0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 172.16.0.1 172.31.255.255 \
                       192.168.1.1 198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 fd00::1 ff02::1";
        let link_local = "169.254.0.1 169.254.169.254 fe80::1";
        let mapped = "::ffff:127.0.0.1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 \
                      64:ff9b:1::1 2002:a00:1::1 2001:0:a00:1::1";
        for address in [private, link_local, mapped].join(" ").split_whitespace() {
            assert_forbidden(&Stub::answering(&[&[address]]), "site.example:443").await;
            let literal = SocketAddr::new(ip(address), 443).to_string();
            assert_forbidden(&Stub::default(), &literal).await;
        }
        assert_forbidden(&Stub::default(), "2130706433:443").await;
        assert_forbidden(&Stub::default(), "pinned.example:443").await;
    }

    #[tokio::test]
    async fn public_addresses_are_dialled_on_port_443_only() {
        for address in ["11.0.0.1", "172.32.0.1", "2a00::1", "64:ff9b::11.0.0.1"] {
            let stub = Stub::answering(&[&[address]]);
            assert_forbidden(&stub, "site.example:22").await;
            assert_eq!(dial(&stub, "site.example:443").await.unwrap(), ip(address));
        }
    }

    #[tokio::test]
    async fn a_rebinding_name_is_resolved_once_and_checked_every_time() {
        let stub = Stub::answering(&[&["10.0.0.1", "11.0.0.1"], &["127.0.0.1"]]);
        dial(&stub, "site.example:443").await.unwrap();
        assert_eq!(stub.dialled.take(), [ip("11.0.0.1")]);
        assert_forbidden(&stub, "site.example:443").await;
    }

    #[tokio::test]
    async fn an_exception_covers_one_name_and_port() {
        let stub = Stub::answering(&[&["10.0.0.1"], &["10.0.0.1"]]);
        assert_forbidden(&stub, "intranet.example:443").await;
        assert_forbidden(&stub, "other.example:8443").await;
        assert_eq!(dial(&stub, "INTRANET.example:8443").await.unwrap(), ip("10.0.0.1"));
    }

    #[tokio::test]
    async fn a_silent_address_does_not_hold_up_the_next() {
        let mut stub = Stub::answering(&[&["2a00::1", "11.0.0.1"]]);
        stub.silent = Some(ip("2a00::1"));
        assert_eq!(dial(&stub, "site.example:443").await.unwrap(), ip("11.0.0.1"));
    }
}
