//! The honest prover's layout.

mod request;
mod response;

use jurat_claims::{Encoding, Limb, Value};
use jurat_content::{
    Request, SentRequest, View, encode_requests, parse_requests, parse_responses, split_authority,
};
use zeroize::Zeroizing;

use self::response::ResponseDraft;
pub(crate) use self::response::is_always_open;
use crate::check::check_requests;
use crate::layout::{Layout, Opened};
use crate::proof::Tasks;
use crate::selection::Choices;
use crate::{Facts, Result, Selection, Statement, check, ranges};

/// What the prover makes of a finished connection.
pub struct Declaration {
    /// For the verifier.
    pub layout: Layout,
    /// What [`check`] makes of it.
    pub statement: Statement,
    /// For each commitment, in the attestation's order. These stay with the prover.
    pub committed: Vec<Committed>,
}

/// The value behind a commitment.
pub struct Committed {
    /// How the value becomes limbs.
    pub encoding: Encoding,
    /// The value.
    pub value: Value,
    /// What the wires from [`Statement::prove`] hold.
    pub limbs: Zeroizing<Vec<Limb>>,
}

/// Refuses, before anything is sent, whatever cannot work with these requests.
pub fn validate(requests: &[Request], selections: &[Selection]) -> Result<()> {
    let encoded = encode_requests(requests)?;
    let choices = Choices::of(selections, requests.len())?;
    let opened =
        open_requests(&encoded.bytes, &parse_requests(&View::whole(&encoded.bytes))?, &choices)?;
    let view = opened.view(encoded.bytes.len()).expect("the ranges were merged");
    check_requests(
        &view,
        &parse_requests(&view)?,
        &encoded.site,
        encoded.port,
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
    let requests = parse_requests(&View::whole(sent))?;
    let view = View::whole(received);
    let responses = parse_responses(&view, &requests, close_notify)?;
    let choices = Choices::of(selections, requests.len())?;

    let (mut open, mut items, mut committed) = (Vec::new(), Vec::new(), Vec::new());
    for (exchange, (response, choices)) in responses.iter().zip(&choices).enumerate() {
        let body = Zeroizing::new(
            response.body.get(&view, 0..response.body.len()).expect("nothing is hidden"),
        );
        let mut draft = ResponseDraft::new(response, &body, choices.shows_all_headers);
        for (selector, wish) in &choices.wishes {
            items.push(draft.item(exchange, selector, wish, &mut committed)?);
        }
        open.extend(draft.open_ranges());
    }
    let layout = Layout {
        sent: open_requests(sent, &requests, &choices)?,
        received: Opened::new(received, open),
        items,
    };

    let (site, port) = split_authority(&String::from_utf8_lossy(requests[0].host))?;
    let facts = Facts {
        site: &site,
        port,
        sent_len: sent.len(),
        received_len: received.len(),
        close_notify,
    };
    Ok(Declaration { statement: check(&layout, &facts)?, layout, committed })
}

fn open_requests(sent: &[u8], requests: &[SentRequest], choices: &[Choices]) -> Result<Opened> {
    let mut hidden = Vec::new();
    for (request, choices) in requests.iter().zip(choices) {
        hidden.extend(request::hidden_ranges(sent, request, choices)?);
    }
    Ok(Opened::new(sent, ranges::without(0..sent.len(), &ranges::merged(hidden))))
}
