//! The kinds of request header, and whether several requests were made with one login.

use crate::Payload;
use crate::sets::set_of;

/// It can change how a site writes numbers and dates, so a proof shows its value or leaves it out.
pub(crate) const LANGUAGE: &str = "accept-language";
/// Every request may have these, because the prover writes them itself.
const FRAMING: [&str; 4] = ["host", "connection", "accept-encoding", "content-length"];
const LOGIN: [&str; 2] = ["authorization", "cookie"];
/// What else a browser sends by itself, besides the names that start with `Sec-`, which pages cannot set.
const ROUTINE: [&str; 10] = [
    "accept",
    "cache-control",
    "content-type",
    "dnt",
    "origin",
    "pragma",
    "priority",
    "referer",
    "upgrade-insecure-requests",
    "user-agent",
];

fn is_among(names: &[&str], name: &str) -> bool {
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}

pub(crate) fn is_framing_header(name: &str) -> bool {
    is_among(&FRAMING, name)
}

pub(crate) fn is_login_header(name: &str) -> bool {
    is_among(&LOGIN, name)
}

/// Whether a template's `@browser` stands for this header.
pub(crate) fn is_browser_header(name: &str) -> bool {
    is_login_header(name)
        || is_among(&ROUTINE, name)
        || name.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("sec-"))
}

/// Whether a site might tell its users apart by this header: Cookie, Authorization, and any name that
/// is neither a browser's own nor written by the prover.
pub fn is_credential_header(name: &str) -> bool {
    is_login_header(name) || !(is_browser_header(name) || is_framing_header(name))
}

/// The value of each header with this name, or `None` where it is hidden.
pub(crate) fn header_values<'a>(
    headers: &'a [(String, Option<String>)],
    name: &'a str,
) -> impl Iterator<Item = Option<&'a str>> {
    headers
        .iter()
        .filter(|(found, _)| found.eq_ignore_ascii_case(name))
        .map(|(_, value)| value.as_deref())
}

impl Payload {
    /// A credential header that is not known to be the same in all requests. Hidden values are the same
    /// if that is attested. Open ones are compared here, unless `may_differ` holds of their name:
    /// otherwise a prover could pass two people's keys by showing them.
    pub(crate) fn differing_credential(&self, may_differ: impl Fn(&str) -> bool) -> Option<String> {
        if self.exchanges.len() < 2 {
            return None;
        }
        let lists = || self.exchanges.iter().map(|exchange| &exchange.request.headers);
        let names = lists().flatten().map(|(name, _)| name.to_ascii_lowercase());
        let names = set_of(names.filter(|name| is_credential_header(name)));
        names.into_iter().find(|name| {
            let values: Vec<Vec<_>> =
                lists().map(|headers| header_values(headers, name).collect()).collect();
            if values.iter().flatten().any(Option::is_none) {
                return !self.same_credentials;
            }
            !may_differ(name) && values.iter().any(|own| *own != values[0])
        })
    }
}
