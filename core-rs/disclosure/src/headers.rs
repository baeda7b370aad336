//! What headers say of a body, and which of their values are attested. Both parties use this.

use jurat_claims::selectors::Selector;
use jurat_content::{Header, ReceivedResponse};

use crate::layout::{Asked, Item, Purpose};
use crate::{Error, Result};

const ALWAYS_OPEN: [&str; 4] =
    ["content-length", "transfer-encoding", "content-type", "content-encoding"];

/// Whether the verifier needs this header of a response to read it.
pub fn is_always_open(name: &str) -> bool {
    ALWAYS_OPEN.iter().any(|known| name.eq_ignore_ascii_case(known))
}

/// A value is attested if it is open and wanted.
pub fn attested_header(header: &Header, is_wanted: bool) -> (String, Option<String>) {
    (header.name.into(), header.value.open().filter(|_| is_wanted).map(header_text))
}

pub fn is_content_length(header: &Header) -> bool {
    header.name.eq_ignore_ascii_case("content-length")
}

/// UTF-8, or failing that Latin-1, in which HTTP was defined.
pub fn header_text(bytes: &[u8]) -> String {
    str::from_utf8(bytes)
        .map_or_else(|_| bytes.iter().copied().map(char::from).collect(), String::from)
}

/// Every header's name. A value is attested if it was asked for or says how to read the body: that the
/// verifier sees a length, or that a value is empty, is no reason to tell every recipient.
pub fn attested_headers<'i>(
    response: &ReceivedResponse,
    asked: Asked,
    items: impl Iterator<Item = &'i Item>,
) -> Vec<(String, Option<String>)> {
    let shown = items.filter_map(|item| match (&item.selector, &item.purpose) {
        (Selector::Header(name), Purpose::Show { .. }) => Some(name),
        _ => None,
    });
    let shown: Vec<_> = shown.collect();
    let is_wanted = |header: &Header| {
        asked.all_headers
            || (is_always_open(header.name) && !is_content_length(header))
            || shown.iter().any(|name| name.eq_ignore_ascii_case(header.name))
    };
    response.headers.0.iter().map(|header| attested_header(header, is_wanted(header))).collect()
}

/// The one header or trailer that a selector names. All names are open, so both parties can count them.
pub fn the_header<'r>(
    response: &'r ReceivedResponse,
    selector: &Selector,
) -> Result<&'r Header<'r>> {
    let found: Vec<_> = match selector {
        Selector::Header(name) => response.headers.named(name).collect(),
        Selector::Trailer(name) => response.trailers.named(name).collect(),
        _ => Vec::new(),
    };
    match found[..] {
        [header] => Ok(header),
        [] => Err(Error::user("no_match", "the response has no such header. Check its name")),
        _ => Err(Error::user(
            "several_matches",
            format!(
                "the response has {} such headers, and a selector names one value",
                found.len()
            ),
        )),
    }
}

/// Refuses a compressed body.
pub fn require_plain(response: &ReceivedResponse) -> Result<()> {
    if response.headers.is_encoded() {
        return Err(Error::site(
            "encoded_body",
            "the site compressed the body although `identity` was asked, so no part of it can be proven alone. \
             Reveal `body` to disclose all of it",
        ));
    }
    Ok(())
}
