//! Splits a URL without normalising it: a signed or strict target must reach the site as it was given.

use std::fmt::Write;
use std::net::Ipv6Addr;

use zeroize::Zeroizing;

use crate::{Error, Result};

pub(crate) struct Url {
    pub site: String,
    pub port: u16,
    /// In origin form.
    pub target: Zeroizing<String>,
}

/// The value of the Host header for a site.
pub fn authority(site: &str, port: u16) -> String {
    let host = if site.contains(':') { format!("[{site}]") } else { site.to_ascii_lowercase() };
    if port == 443 { host } else { format!("{host}:{port}") }
}

fn invalid(reason: &str) -> Error {
    Error::user("invalid_url", format!("the URL {reason}"))
}

impl Url {
    pub fn parse(url: &str) -> Result<Self> {
        let rest = match url.trim().split_once("://") {
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("https") => rest,
            _ => return Err(invalid("must start with https://, since only TLS can be proven")),
        };
        let rest = rest.split('#').next().unwrap_or_default();
        let (authority, target) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
        let (site, port) = split_authority(authority)?;

        let mut encoded = Zeroizing::new(String::with_capacity(3 * target.len() + 1));
        if !target.starts_with('/') {
            encoded.push('/');
        }
        for byte in target.bytes() {
            if byte.is_ascii_graphic() {
                encoded.push(byte.into());
            } else {
                // Writing to a string cannot fail.
                let _ = write!(encoded, "%{byte:02X}");
            }
        }
        Ok(Self { site, port, target: encoded })
    }
}

/// The site and the port of a Host header.
pub fn split_authority(authority: &str) -> Result<(String, u16)> {
    if authority.contains('@') {
        return Err(invalid("holds a user name. Send credentials in an Authorization header"));
    }
    let (host, port) = match authority.rsplit_once(':') {
        Some((host, port)) if !port.ends_with(']') => (host, port),
        _ => (authority, ""),
    };
    let port = match port.parse() {
        Ok(number @ 1..) if !port.starts_with('+') => number,
        _ if port.is_empty() => 443,
        _ => return Err(invalid("has a port that is not a number from 1 to 65535")),
    };
    if let Some(Ok(address)) =
        host.strip_prefix('[').and_then(|host| host.strip_suffix(']')).map(str::parse::<Ipv6Addr>)
    {
        return Ok((address.to_string(), port));
    }
    if !host.is_ascii() {
        return Err(invalid(
            "has an international host name. Give its xn-- form, which a browser shows when the address is copied",
        ));
    }
    let host = host.strip_suffix('.').unwrap_or(host);
    let is_label = |label: &str| {
        !label.is_empty()
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
    };
    if host.len() > 253 || !host.split('.').all(is_label) {
        return Err(invalid("has no valid host name"));
    }
    Ok((host.to_ascii_lowercase(), port))
}
