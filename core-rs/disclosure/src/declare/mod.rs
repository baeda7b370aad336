//! Makes the honest prover's layout: which bytes it opens, and where the selected values lie.

mod json;
mod login;
mod request;
mod response;
mod row;
mod total;

use jurat_attestation::is_credential_header;
use jurat_claims::selectors::Selector;
use jurat_content::{
    Encoded, Request, SentRequest, View, encode_requests_padded, parse_requests, parse_responses,
    split_authority,
};
use subtle::{Choice, ConstantTimeEq};
use zeroize::Zeroizing;

use self::response::{Drafted, ResponseDraft};
use crate::check::{check_requests, credential_ranges};
use crate::identity::{self, TiedValues};
use crate::layout::{Asked, Layout, Opened};
use crate::proof::Tasks;
use crate::selection::ParsedSelection;
use crate::{
    ConnectionFacts, ExpectedHost, MAX_HIDDEN_ITEMS, Result, Selection, Statement, check, ranges,
};

/// The prover's layout for a finished connection, with the secrets that its proof needs.
pub struct Declaration {
    /// What is sent to the verifier.
    pub layout: Layout,
    /// What [`check`] makes of it.
    pub statement: Statement,
    /// What the prover must commit to if the layout needs a challenge: the hidden texts of pages.
    pub committed: Zeroizing<Vec<u8>>,
    /// The decoded values of the ties.
    pub tied: TiedValues,
}

/// Refuses, before anything is sent, whatever cannot work with these requests.
pub fn validate(requests: &[Request], selections: &[Selection]) -> Result<()> {
    validate_padded(requests, selections, None)
}

/// As [`validate`]. With a `host_width` the site is hidden, and Host values are padded to that many bytes.
pub fn validate_padded(
    requests: &[Request],
    selections: &[Selection],
    host_width: impl Into<Option<usize>>,
) -> Result<()> {
    let host_width = host_width.into();
    let Encoded { site, port, bytes, .. } =
        encode_requests_padded(requests, host_width.unwrap_or(0))?;
    let choices = ParsedSelection::of(selections, requests.len())?;
    let whole = parse_requests(&View::whole(&bytes))?;
    identity::validate(&bytes, &whole, &choices, host_width.is_some())?;
    let opened = open_requests(&bytes, &whole, &choices, host_width)?;
    let view = opened.view(bytes.len()).expect("the ranges were merged");
    check_requests(
        &view,
        &parse_requests(&view)?,
        host(&site, port, host_width),
        &[],
        &mut Tasks::default(),
    )
    .map(drop)
}

/// Opens what the selections need and nothing more. A false claim is an error.
pub fn declare(
    sent: &[u8],
    received: &[u8],
    close_notify: bool,
    selections: &[Selection],
) -> Result<Declaration> {
    declare_padded(sent, received, close_notify, selections, None)
}

/// As [`declare`]. With a `host_width` the site is hidden, and Host values were padded to that many bytes.
pub fn declare_padded(
    sent: &[u8],
    received: &[u8],
    close_notify: bool,
    selections: &[Selection],
    host_width: impl Into<Option<usize>>,
) -> Result<Declaration> {
    let host_width = host_width.into();
    let requests = parse_requests(&View::whole(sent))?;
    let view = View::whole(received);
    let responses = parse_responses(&view, &requests, close_notify)?;
    let choices = ParsedSelection::of(selections, requests.len())?;

    let (mut open, mut drafted) = (Vec::new(), Drafted::default());
    // Reserved at once, so that no copy of a hidden text is left behind as it grows.
    drafted.committed.reserve(MAX_HIDDEN_ITEMS * 512);
    let may_log_in = requests.iter().zip(&choices).any(may_log_in);
    for (exchange, (response, choices)) in responses.iter().zip(&choices).enumerate() {
        let body = Zeroizing::new(
            response.body.get(&view, 0..response.body.len()).expect("nothing is hidden"),
        );
        let mut draft = ResponseDraft::new(response, &body);
        if choices.shows_all_headers {
            draft.show_all_headers(may_log_in);
        }
        draft.add(exchange, choices, &mut drafted)?;
        open.extend(draft.open_ranges());
    }
    let opened = open_requests(sent, &requests, &choices, host_width)?;
    let Drafted { mut items, pages, committed, mut tied, amounts } = drafted;
    total::settle(&mut items, &amounts)?;
    identity::add_request_ties(sent, &requests, &choices, &mut items, &mut tied)?;
    let layout = Layout {
        same_credentials: has_same_credentials(sent, &opened)?,
        asked: choices.iter().map(asked).collect(),
        sent: opened,
        received: Opened::new(received, open),
        items,
        pages,
    };

    let (site, port) =
        split_authority(&String::from_utf8_lossy(&sent[requests[0].host.0.clone()]))?;
    let facts = ConnectionFacts {
        host: host(&site, port, host_width),
        sent_len: sent.len(),
        received_len: received.len(),
        close_notify,
    };
    let statement = check(&layout, &facts)?;
    statement.received.rehearse(received, &committed)?;
    Ok(Declaration { layout, statement, committed, tied })
}

/// Whether a request has room for something that tells the site who the user is.
fn may_log_in((request, choices): (&SentRequest, &ParsedSelection)) -> bool {
    let has_credential = request.headers.0.iter().any(|header| is_credential_header(header.name));
    let has_input = !request.query.is_empty() || !request.body.is_empty();
    has_credential || has_input || !choices.hidden.is_empty()
}

fn asked(choices: &ParsedSelection) -> Asked {
    let is_length = |selector: &Selector| match selector {
        Selector::RequestHeader(name) => name.eq_ignore_ascii_case("content-length"),
        _ => false,
    };
    Asked {
        request_length: choices.shown.iter().any(is_length),
        all_headers: choices.shows_all_headers,
    }
}

/// Compares the very ranges that the verifier will find, in which a hidden value has its padding.
fn has_same_credentials(sent: &[u8], opened: &Opened) -> Result<bool> {
    let view = opened.view(sent.len()).expect("the ranges were merged");
    let Some(credentials) = credential_ranges(&parse_requests(&view)?) else { return Ok(false) };
    let pairs = credentials.iter().flat_map(|ranges| ranges.windows(2));
    let each = pairs.map(|pair| sent[pair[0].clone()].ct_eq(&sent[pair[1].clone()]));
    Ok(each.fold(Choice::from(1), |all, same| all & same).into())
}

fn host(site: &str, port: u16, host_width: Option<usize>) -> ExpectedHost<'_> {
    host_width.map_or(ExpectedHost::Named { site, port }, |width| ExpectedHost::Hidden { width })
}

fn open_requests(
    sent: &[u8],
    requests: &[SentRequest],
    choices: &[ParsedSelection],
    host_width: Option<usize>,
) -> Result<Opened> {
    let mut hidden = Vec::new();
    for (request, choices) in requests.iter().zip(choices) {
        hidden.extend(request::hidden_ranges(sent, request, choices, host_width)?);
    }
    Ok(Opened::new(sent, ranges::without(0..sent.len(), &ranges::merged(hidden))))
}
