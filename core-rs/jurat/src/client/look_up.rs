//! Finds the id that one request needs in the answer to another, before any proof.
//!
//! A proof's requests are all sent at once, so the id has to be known first. Nothing rests on this
//! answer: the proof fetches it again, and ties the id to that.

use jurat_claims::selectors::Selector;
use jurat_content::{Encoded, encode_requests};
use jurat_disclosure::{TiedValues, declare};
use zeroize::Zeroizing;

use crate::connection::handshake::Checked;
use crate::connection::{Connection, PATIENCE, plain, site_silent, within};
use crate::failure::Result;
use crate::records::{Decrypted, RecordSizes};
use crate::schedule::clear::ClearKeys;
use crate::{Error, Fault, Host, Job, Plan, Request, Roots, Selection, rules};

/// Looks up the values of the ties with these `names`, and writes each into the path segments and
/// query values that are tied to it, in place of whatever stands there.
///
/// For each name it sends one of the job's GET requests whose answer has the value. That goes over a
/// connection of [`Host::dial`], with no verifier, so the site sees the host's own address.
///
/// A value goes to another host than the one that gave it only if `passed_on` names its tie (rule P13).
/// Otherwise a stranger's template could fetch a token at a bank, and send it to the stranger.
pub async fn look_up(
    host: &dyn Host,
    job: &mut Job,
    names: &[String],
    passed_on: &[String],
) -> Result<(), Error> {
    job.settle(&[], host.now().as_secs())?;
    let roots = Roots::new(&job.extra_roots)?;
    let mut unknown = names.to_vec();
    while let Some(name) = unknown.first() {
        let (index, wanted) = next_source(&job.plan, &unknown).ok_or_else(|| {
            let message = format!(
                "The value of the tie `{name}` cannot be looked up, since no GET request that can be \
                 sent first gives it. Give the value, or the URLs."
            );
            Error::new("cannot_look_up", Fault::User, message)
        })?;
        keep_at_its_host(&job.plan, index, &wanted, passed_on)?;
        let found = read_ties(host, &job.plan.requests[index], wanted, &roots).await?;
        for (request, selection) in job.plan.requests.iter_mut().zip(&job.plan.selections) {
            for (name, selector) in ties(selection) {
                found.get(name).map(|value| fill(request, &selector, value)).transpose()?;
            }
        }
        unknown.retain(|name| found.get(name).is_none());
    }
    Ok(())
}

/// Refuses to fill a value that request `source` gives as `wanted` into a request to another host.
fn keep_at_its_host(
    plan: &Plan,
    source: usize,
    wanted: &Selection,
    passed_on: &[String],
) -> Result<(), Error> {
    let site = |request: &Request| {
        encode_requests(&[Request::get(&request.url)])
            .map(|it| it.site)
            .map_err(Error::from_content)
    };
    let from = site(&plan.requests[source])?;
    for (name, selector) in ties(wanted).filter(|(name, _)| !passed_on.iter().any(|it| it == name))
    {
        for (request, selection) in plan.requests.iter().zip(&plan.selections) {
            let to = site(request)?;
            if to != from && ties(selection).any(|(own, part)| own == name && part.is_request()) {
                let message = format!(
                    "The value of {selector} at {from} would be sent to {to}. If that host may have \
                     it, give --pass-on {name}."
                );
                return Err(Error::new("tie_crosses_hosts", Fault::User, message));
            }
        }
    }
    Ok(())
}

/// Those that are well formed. The proof refuses the others.
fn ties(selection: &Selection) -> impl Iterator<Item = (&str, Selector)> {
    selection.ties.iter().filter_map(|tie| {
        tie.split_once('=').and_then(|(name, selector)| Some((name, selector.parse().ok()?)))
    })
}

/// The first request that needs no unknown value and gives some, and the selection of those. It is
/// sent twice, so it must only read.
fn next_source(plan: &Plan, unknown: &[String]) -> Option<(usize, Selection)> {
    plan.requests.iter().zip(&plan.selections).enumerate().find_map(|(index, (request, own))| {
        let open = ties(own).filter(|(name, _)| unknown.iter().any(|it| it == name));
        let (needed, given): (Vec<_>, Vec<_>) =
            open.partition(|(_, selector)| selector.is_request());
        let only_reads =
            encode_requests(std::slice::from_ref(request)).is_ok_and(|it| it.repeatable);
        let mut wanted = Selection::default();
        wanted.ties = given.iter().map(|(name, selector)| format!("{name}={selector}")).collect();
        wanted.statuses = own.statuses.clone();
        (only_reads && needed.is_empty() && !given.is_empty()).then_some((index, wanted))
    })
}

async fn read_ties(
    host: &dyn Host,
    request: &Request,
    wanted: Selection,
    roots: &Roots,
) -> Result<TiedValues> {
    let job = Job::new(Plan::new(vec![request.clone()], vec![wanted]));
    let sent = encode_requests(&job.plan.requests).map_err(Error::from_content)?;
    let answer = fetch(host, &sent, roots).await?;
    rules::check_statuses(&job, &sent.bytes, &answer.data, answer.close_notify())?;
    let declared = declare(&sent.bytes, &answer.data, answer.close_notify(), &job.plan.selections);
    Ok(declared.map_err(Error::from_content)?.tied)
}

/// Sends `request` over an ordinary TLS connection, and reads the answer.
async fn fetch(host: &dyn Host, request: &Encoded, roots: &Roots) -> Result<Decrypted> {
    let exchange = async |connection: &Connection<'_>, handshake: Checked<'_>, keys: ClearKeys| {
        let (version, length) = (handshake.facts.profile().version, request.bytes.len());
        let sizes = RecordSizes::new(version, length, length);
        let records = sizes.seal(&keys.client, &keys.finished, &request.bytes);
        let (flight, write) =
            (handshake.facts.client_flight(&keys.finished)?, handshake.site_writer());
        let handshake = handshake.send(flight, &keys.finished, &records, write).await?;

        let mut answer = Decrypted::new(&handshake);
        loop {
            let received = connection.received();
            answer.advance(&keys.site, &connection.log())?;
            if connection.ended() || answer.answers(&request.bytes) != Some(false) {
                break;
            }
            if !connection.changes(received, PATIENCE).await {
                return Err(site_silent());
            }
        }
        match answer.data.is_empty() {
            true => Err(answer.why_empty(&handshake.facts, connection.ended())),
            false => Ok(answer),
        }
    };
    let fetching = plain::connect(host, (&request.site, request.port), roots, exchange);
    within(host, 4 * PATIENCE, fetching).await.ok_or_else(site_silent)?
}

/// Puts `value` where `selector` points, if that is in the request's URL.
fn fill(request: &mut Request, selector: &Selector, value: &[u8]) -> Result<(), Error> {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-._~".contains(byte);
    let mut escaped = Zeroizing::new(String::with_capacity(3 * value.len()));
    for byte in value {
        let digit = |nibble: u8| char::from(b"0123456789ABCDEF"[usize::from(nibble)]);
        match is_plain(byte) {
            true => escaped.push(char::from(*byte)),
            false => escaped.extend(['%', digit(byte >> 4), digit(byte & 15)]),
        }
    }
    let url = request.url.split('#').next().unwrap_or_default();
    let (path, query) = url.split_once('?').unwrap_or((url, ""));
    let old = match selector {
        Selector::RequestPath(_)
            if !value.iter().all(is_plain) || value.iter().all(|&it| it == b'.') =>
        {
            let message = format!(
                "The site gave a value that cannot stay hidden as {selector}: a hidden segment has \
                 only letters, digits and `-._~`, and is not all dots."
            );
            return Err(Error::new("cannot_hide", Fault::Site, message));
        }
        // The path starts after `https://` and the host.
        Selector::RequestPath(index) => path.split('/').skip(3).nth(*index),
        Selector::RequestQuery(name) => {
            query.split('&').find_map(|pair| pair.strip_prefix(name.as_str())?.strip_prefix('='))
        }
        _ => return Ok(()),
    };
    let old = old.ok_or_else(|| {
        Error::new("no_match", Fault::User, format!("The request has no {selector} to fill in."))
    })?;
    let start = old.as_ptr().addr() - url.as_ptr().addr();
    let filled = [&url[..start], &escaped, &url[start + old.len()..]].concat();
    drop(Zeroizing::new(std::mem::replace(&mut request.url, filled)));
    Ok(())
}
