//! The honest prover's layout.

mod request;
mod response;

use jurat_content::{
    Encoded, Request, SentRequest, View, encode_requests_padded, parse_requests, parse_responses,
    split_authority,
};
use zeroize::Zeroizing;

use self::response::ResponseDraft;
pub(crate) use self::response::is_always_open;
use crate::check::check_requests;
use crate::layout::{Layout, Opened};
use crate::proof::Tasks;
use crate::selection::Choices;
use crate::{Facts, Host, Result, Selection, Statement, check, ranges};

/// What the prover makes of a finished connection.
pub struct Declaration {
    /// For the verifier.
    pub layout: Layout,
    /// What [`check`] makes of it.
    pub statement: Statement,
}

/// Refuses, before anything is sent, whatever cannot work with these requests.
pub fn validate(requests: &[Request], selections: &[Selection]) -> Result<()> {
    validate_for(requests, selections, None)
}

/// [`validate`] for a hidden site, whose Host values are padded to `host_width` bytes.
pub fn validate_hidden(
    requests: &[Request],
    selections: &[Selection],
    host_width: usize,
) -> Result<()> {
    validate_for(requests, selections, Some(host_width))
}

fn validate_for(
    requests: &[Request],
    selections: &[Selection],
    host_width: Option<usize>,
) -> Result<()> {
    let Encoded { site, port, bytes, .. } =
        encode_requests_padded(requests, host_width.unwrap_or(0))?;
    let choices = Choices::of(selections, requests.len())?;
    let opened =
        open_requests(&bytes, &parse_requests(&View::whole(&bytes))?, &choices, host_width)?;
    let view = opened.view(bytes.len()).expect("the ranges were merged");
    check_requests(
        &view,
        &parse_requests(&view)?,
        host(&site, port, host_width),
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
    declare_for(sent, received, close_notify, selections, None)
}

/// [`declare`] for a hidden site, whose Host values were padded to `host_width` bytes.
pub fn declare_hidden(
    sent: &[u8],
    received: &[u8],
    close_notify: bool,
    selections: &[Selection],
    host_width: usize,
) -> Result<Declaration> {
    declare_for(sent, received, close_notify, selections, Some(host_width))
}

fn declare_for(
    sent: &[u8],
    received: &[u8],
    close_notify: bool,
    selections: &[Selection],
    host_width: Option<usize>,
) -> Result<Declaration> {
    let requests = parse_requests(&View::whole(sent))?;
    let view = View::whole(received);
    let responses = parse_responses(&view, &requests, close_notify)?;
    let choices = Choices::of(selections, requests.len())?;

    let (mut open, mut items) = (Vec::new(), Vec::new());
    for (exchange, (response, choices)) in responses.iter().zip(&choices).enumerate() {
        let body = Zeroizing::new(
            response.body.get(&view, 0..response.body.len()).expect("nothing is hidden"),
        );
        let mut draft = ResponseDraft::new(response, &body, choices.shows_all_headers);
        for (selector, wish) in &choices.wishes {
            items.push(draft.item(exchange, selector, wish)?);
        }
        open.extend(draft.open_ranges());
    }
    let layout = Layout {
        sent: open_requests(sent, &requests, &choices, host_width)?,
        received: Opened::new(received, open),
        items,
    };

    let (site, port) =
        split_authority(&String::from_utf8_lossy(&sent[requests[0].host.0.clone()]))?;
    let facts = Facts {
        host: host(&site, port, host_width),
        sent_len: sent.len(),
        received_len: received.len(),
        close_notify,
    };
    Ok(Declaration { statement: check(&layout, &facts)?, layout })
}

fn host(site: &str, port: u16, host_width: Option<usize>) -> Host<'_> {
    host_width.map_or(Host::Named { site, port }, |width| Host::Hidden { width })
}

fn open_requests(
    sent: &[u8],
    requests: &[SentRequest],
    choices: &[Choices],
    host_width: Option<usize>,
) -> Result<Opened> {
    let mut hidden = Vec::new();
    for (request, choices) in requests.iter().zip(choices) {
        hidden.extend(request::hidden_ranges(sent, request, choices, host_width)?);
    }
    Ok(Opened::new(sent, ranges::without(0..sent.len(), &ranges::merged(hidden))))
}
