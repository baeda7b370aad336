//! The verifier's check of a layout from a prover that it does not trust.
//!
//! Whatever can be decided from the open bytes is decided here. Each assumption about a hidden byte becomes
//! a task of the proof, next to the code that makes the assumption.

mod body;
mod credentials;
mod json;
mod json_tree;
mod page;
mod request;
mod response;
mod total;

use std::collections::BTreeSet;

use jurat_attestation::Exchange;
use jurat_content::{MAX_RECEIVED, MAX_SENT, Part, Remark, parse_requests, parse_responses};

pub(crate) use self::credentials::credential_ranges;

pub use self::request::ExpectedHost;
use self::request::body_as_seen;
pub(crate) use self::request::check_requests;
use self::total::Totals;
use crate::check::body::{ResponseCheck, Shared};
use crate::errors::{invalid, too_complex};
use crate::exposure::ExposureParts;
use crate::headers::{attested_headers, header_text};
use crate::selector_rules::{check_css, within_limits};

use crate::identity::{self, IdentifierUse};
use crate::layout::{Layout, Purpose};
use crate::proof::Tasks;
use crate::{Error, Result, Statement};

/// Each step of a path takes a node of a tree.
const MAX_STEPS: usize = 8192;

/// What the verifier knows of the connection by itself.
#[derive(Clone, Copy, Debug)]
pub struct ConnectionFacts<'a> {
    /// What each Host header must be.
    pub host: ExpectedHost<'a>,
    /// The bytes of application data that were sent.
    pub sent_len: usize,
    /// The bytes of application data that were received.
    pub received_len: usize,
    /// Whether the site's close_notify follows them.
    pub close_notify: bool,
}

/// Checks a layout from its first byte, and gives what remains to be proven. Time and memory are bounded
/// whatever the layout holds.
pub fn check(layout: &Layout, facts: &ConnectionFacts) -> Result<Statement> {
    if facts.sent_len > MAX_SENT {
        return Err(Error::user("request_too_large", "the requests exceed the limit of 64 KB"));
    }
    let is_hidden = |purpose: &Purpose| !matches!(purpose, Purpose::Show { .. });
    within_limits(
        layout.items.len(),
        layout.items.iter().filter(|item| is_hidden(&item.purpose)).count(),
    )?;
    identity::check_pseudonym_conflicts(
        layout.items.iter().any(|item| item.purpose == Purpose::Identify(IdentifierUse::Pseudonym)),
        layout.items.iter().any(|item| matches!(item.purpose, Purpose::Commit(_))),
        matches!(facts.host, ExpectedHost::Hidden { .. }),
    )?;
    let steps = layout.items.iter().flat_map(|item| &item.trails).map(|trail| trail.hops.len());
    if steps.sum::<usize>() > MAX_STEPS {
        return Err(too_complex("8192 steps in all JSON paths"));
    }
    check_css(layout.items.iter().map(|item| &item.selector))?;
    let views = layout.sent.view(facts.sent_len).zip(layout.received.view(facts.received_len));
    let (sent, received) =
        views.ok_or_else(|| invalid("its open ranges are out of order, or outside the data"))?;

    let requests = parse_requests(&sent)?;
    let mut sent_tasks = Tasks::default();
    let attested = check_requests(&sent, &requests, facts.host, &layout.asked, &mut sent_tasks)?;
    if layout.same_credentials {
        let credentials = credential_ranges(&requests);
        for ranges in credentials.ok_or_else(|| invalid("the requests' credentials differ"))? {
            sent_tasks.same(ranges)?;
        }
    }
    let responses = parse_responses(&received, &requests, facts.close_notify)?;
    if layout.asked.len() != responses.len() {
        return Err(invalid("it is for another number of requests"));
    }
    if layout.items.iter().any(|item| item.exchange >= responses.len()) {
        return Err(invalid("it selects from a response that does not exist"));
    }

    // A small layout must not make a great attestation by selecting the same bytes again and again.
    let bytes_left = (4 * layout.received.bytes.len() + (2 << 20)).min(2 * MAX_RECEIVED);
    let mut shared = Shared {
        tasks: Tasks::default(),
        commitments: 0,
        bytes_left,
        pages: layout.pages.iter(),
        committed: 0,
    };
    let mut totals = Totals::default();
    let (mut exchanges, mut exposure_parts, mut request_start) = (Vec::new(), Vec::new(), 0);
    for (index, (request, response)) in attested.into_iter().zip(&responses).enumerate() {
        let items = layout.items.iter().filter(|item| item.exchange == index);
        let in_request = items.clone().filter(|item| item.selector.is_request());
        let items = items.filter(|item| !item.selector.is_request());
        let headers = attested_headers(response, layout.asked[index], items.clone());
        let mut exchange = Exchange::new(request, response.status, headers);
        let (value_starts, page) = ResponseCheck::new(&received, response, &mut shared).run(
            items,
            &mut totals,
            &mut exchange,
        )?;
        for item in in_request {
            identity::tie_request(item, &requests[index], &mut exchange, &mut sent_tasks)?;
        }
        exchanges.push(exchange);

        let request_end = requests[index].body.end;
        let remarks: BTreeSet<_> = response.remarks.iter().filter_map(open_remark).collect();
        exposure_parts.push(ExposureParts {
            request_len: request_end - std::mem::replace(&mut request_start, request_end),
            request_body: body_as_seen(&sent, requests[index].body.clone())?,
            response_len: response.range.len(),
            reason: response.reason.as_ref().and_then(open_remark).unwrap_or_default(),
            remarks: remarks.into_iter().collect(),
            body: response.body.clone(),
            value_starts,
            page,
            other_names: response
                .interim
                .0
                .iter()
                .chain(&response.trailers.0)
                .map(|header| match header.value.open() {
                    None | Some([]) => header.name.into(),
                    Some(value) => format!("{}: {}", header.name, header_text(value)),
                })
                .collect(),
        });
    }
    if shared.pages.len() > 0 {
        return Err(invalid("it announces a page that nothing is selected from"));
    }
    totals.finish(&exchanges, &mut shared.tasks)?;
    let chunk_framing =
        responses.iter().flat_map(|response| response.body.chunk_framing()).collect();
    let hosts = requests.iter().map(|request| &request.host);
    Ok(Statement {
        hidden_hosts: hosts
            .filter(|(_, value)| *value == Part::Hidden)
            .map(|(range, _)| range.clone())
            .collect(),
        same_credentials: layout.same_credentials,
        exchanges,
        exposure_parts,
        sent: sent_tasks.finish(layout.sent.clone(), facts.sent_len, Vec::new()),
        received: shared.tasks.finish(layout.received.clone(), facts.received_len, chunk_framing),
    })
}

fn open_remark(remark: &Remark) -> Option<String> {
    remark.text.open().map(|text| header_text(text.trim_ascii()))
}
