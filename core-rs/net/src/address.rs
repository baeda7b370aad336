//! Names of places on the network, as flags spell them, and which addresses are public.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::str::FromStr;

use ipnet::{Ipv4Net, Ipv6Net};
use url::{Host, Url};

/// A host and a port. The host is lower-case ASCII, and an IPv6 address has no brackets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Endpoint {
    host: String,
    port: u16,
}

impl Endpoint {
    /// Normalises `host`, so that two spellings of one name compare equal.
    pub fn new(host: &str, port: u16) -> Result<Self, String> {
        if let Ok(address) = host.parse::<IpAddr>() {
            return Ok(Self { host: address.to_string(), port });
        }
        let host = match Host::parse(host) {
            Ok(Host::Domain(name)) if name.len() <= 254 => name.trim_end_matches('.').to_owned(),
            Ok(Host::Ipv4(address)) => address.to_string(),
            Ok(Host::Ipv6(address)) => address.to_string(),
            _ => return Err("the host is neither a name nor an IP address".into()),
        };
        Ok(Self { host, port })
    }

    /// Where `url` points.
    pub fn of_url(url: &Url) -> Result<Self, String> {
        match (url.host_str(), url.port_or_known_default()) {
            (Some(host), Some(port)) => Self::new(host, port),
            _ => Err("the URL has no host".into()),
        }
    }

    /// The name or address.
    pub fn host(&self) -> &str {
        &self.host
    }

    /// The TCP port.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// Whether the host names this machine, judged without a look-up.
    pub fn is_loopback(&self) -> bool {
        self.host == "localhost" || self.host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    }
}

impl FromStr for Endpoint {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (host, port) = text
            .rsplit_once(':')
            .and_then(|(host, port)| Some((host, port.parse().ok()?)))
            .ok_or("expected HOST:PORT, such as bank.example:8443")?;
        Self::new(host, port)
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.host.contains(':') {
            write!(f, "[{}]:{}", self.host, self.port)
        } else {
            write!(f, "{}:{}", self.host, self.port)
        }
    }
}

/// The URL of `path` on the server at `base`, which may sit under a prefix or already end in `path`.
pub fn route_of(base: &Url, path: &str) -> Url {
    let prefix = base.path().trim_end_matches('/');
    let mut url = base.clone();
    url.set_path(&format!("{}{path}", prefix.strip_suffix(path).unwrap_or(prefix)));
    url
}

/// curl's `--resolve HOST:PORT:ADDRESS[,ADDRESS]...`: addresses to use in place of a look-up.
#[derive(Clone, Debug)]
pub struct Resolution {
    pub(crate) endpoint: Endpoint,
    pub(crate) addresses: Vec<IpAddr>,
}

impl FromStr for Resolution {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const FORM: &str = "expected HOST:PORT:ADDRESS, such as bank.example:443:127.0.0.1";
        let (host, rest) = text.split_once(':').ok_or(FORM)?;
        let (port, addresses) = rest.split_once(':').ok_or(FORM)?;
        let addresses = addresses
            .split(',')
            .map(|address| address.trim_matches(['[', ']']).parse().map_err(|_| FORM))
            .collect::<Result<_, _>>()?;
        Ok(Self { endpoint: Endpoint::new(host, port.parse().map_err(|_| FORM)?)?, addresses })
    }
}

const fn v4(a: u8, b: u8, c: u8, bits: u8) -> Ipv4Net {
    Ipv4Net::new_assert(Ipv4Addr::new(a, b, c, 0), bits)
}

const fn v6(a: u16, b: u16, bits: u8) -> Ipv6Net {
    Ipv6Net::new_assert(Ipv6Addr::new(a, b, 0, 0, 0, 0, 0, 0), bits)
}

const RESERVED_V4: [Ipv4Net; 15] = [
    v4(0, 0, 0, 8),                                           // this network
    v4(10, 0, 0, 8),                                          // private
    v4(100, 64, 0, 10),                                       // carrier-grade NAT
    v4(127, 0, 0, 8),                                         // loopback
    v4(169, 254, 0, 16),  // link-local, with most clouds' metadata services
    v4(172, 16, 0, 12),   // private
    v4(192, 0, 0, 24),    // protocol assignments
    v4(192, 0, 2, 24),    // documentation
    v4(192, 88, 99, 24),  // 6to4 relays
    v4(192, 168, 0, 16),  // private
    v4(198, 18, 0, 15),   // benchmarking
    v4(198, 51, 100, 24), // documentation
    v4(203, 0, 113, 24),  // documentation
    v4(224, 0, 0, 3),     // multicast, reserved and broadcast
    Ipv4Net::new_assert(Ipv4Addr::new(168, 63, 129, 16), 32), // Azure's host agent
];

const GLOBAL_UNICAST: Ipv6Net = v6(0x2000, 0, 3);
const NAT64: Ipv6Net = v6(0x64, 0xff9b, 96);
const RESERVED_V6: [Ipv6Net; 4] = [
    v6(0x2001, 0, 23),     // protocol assignments, with Teredo
    v6(0x2001, 0xdb8, 32), // documentation
    v6(0x2002, 0, 16),     // 6to4, which embeds any IPv4 address
    v6(0x3fff, 0, 20),     // documentation
];

/// Whether `address` belongs to the public internet. One that wraps an IPv4 address is judged by it.
pub fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(ip) => !RESERVED_V4.iter().any(|net| net.contains(&ip)),
        IpAddr::V6(ip) if NAT64.contains(&ip) => {
            let [.., a, b, c, d] = ip.octets();
            is_public(Ipv4Addr::new(a, b, c, d).into())
        }
        IpAddr::V6(ip) => {
            GLOBAL_UNICAST.contains(&ip) && !RESERVED_V6.iter().any(|net| net.contains(&ip))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_endpoint_are_equal() {
        for (spelled, plain) in [
            ("Bank.Example.:443", "bank.example:443"),
            ("bücher.example:443", "xn--bcher-kva.example:443"),
            ("0x7f.1:80", "127.0.0.1:80"),
            ("[0:0::1]:80", "[::1]:80"),
        ] {
            assert_eq!(spelled.parse::<Endpoint>().unwrap().to_string(), plain);
        }
        for bad in ["bank.example", "bank.example:https", ":443", "a b:443", "a\r\n.example:443"] {
            assert!(bad.parse::<Endpoint>().is_err(), "{bad:?}");
        }
    }

    #[test]
    fn a_resolution_takes_several_addresses() {
        let pin: Resolution = "bank.example:443:127.0.0.1,[::1]".parse().unwrap();
        assert_eq!(pin.addresses, [IpAddr::V4(Ipv4Addr::LOCALHOST), Ipv6Addr::LOCALHOST.into()]);
        assert!("bank.example:443".parse::<Resolution>().is_err());
    }
}
