//! The verifier's check of the pseudonyms and ties in a layout.

use std::ops::Range;

use jurat_attestation::{Exchange, Pseudonym, Tie};
use jurat_claims::Notation;
use jurat_claims::selectors::Selector;
use jurat_content::{Parameter, Part, SentRequest};
use percent_encoding::percent_decode;

use super::{IDENTIFIER_LEN, IdentifierPlace, IdentifierUse};
use crate::errors::{no_such_part, unsupported};
use crate::layout::{Item, Purpose};
use crate::proof::{Goal, Tasks, Window};
use crate::{Error, Result};

/// Rule P11: refuses a pseudonym in a proof in which it would undo another promise.
pub fn check_pseudonym_conflicts(
    has_pseudonym: bool,
    commits: bool,
    hides_site: bool,
) -> Result<()> {
    let reason = match (has_pseudonym, commits, hides_site) {
        (true, true, _) => {
            "a pseudonym cannot stand beside commitments, since each presentation would carry it to \
             another audience. Make two proofs"
        }
        (true, _, true) => {
            "a pseudonym depends on the site's name, so the site cannot be hidden. Leave out one of the two"
        }
        _ => return Ok(()),
    };
    Err(Error::user("invalid_selection", reason))
}

/// Lists an item in its exchange, and returns where.
pub fn attest(
    item: &Item,
    role: &IdentifierUse,
    exchange: &mut Exchange,
) -> Result<IdentifierPlace> {
    let selector = item.selector.to_string();
    match role {
        IdentifierUse::Pseudonym => {
            exchange.pseudonyms.push(Pseudonym::new(selector));
            Ok(IdentifierPlace::Pseudonym(item.exchange, exchange.pseudonyms.len() - 1))
        }
        IdentifierUse::Tie(name) if Tie::is_name(name) => {
            exchange.ties.push(Tie::new(name.clone(), selector));
            Ok(IdentifierPlace::Tie(item.exchange, exchange.ties.len() - 1))
        }
        IdentifierUse::Tie(_) => Err(Error::user("invalid_selection", Tie::NAME_RULE)),
    }
}

/// Checks an item whose selector names a part of the request. The parser of requests has proven where
/// that part starts and ends.
pub fn tie_request(
    item: &Item,
    request: &SentRequest,
    exchange: &mut Exchange,
    tasks: &mut Tasks,
) -> Result<()> {
    let (span, part) = part_of_url(request, &item.selector)?;
    let (Purpose::Identify(role @ IdentifierUse::Tie(_)), Part::Hidden) = (&item.purpose, part)
    else {
        return Err(unsupported(&item.selector, "of a request, only a hidden value can be tied"));
    };
    let goal = Goal::IdentifierInUrl(attest(item, role, exchange)?);
    let (notation, len) = (Notation::Header, span.len());
    tasks.window(span, Window { notation, goal, len, suffix: b"", layers: Vec::new() })
}

/// The one path segment or query value that `selector` names. It has 1 to [`IDENTIFIER_LEN`] bytes.
pub fn part_of_url<'a>(
    request: &SentRequest<'a>,
    selector: &Selector,
) -> Result<(Range<usize>, Part<'a>)> {
    let found: Vec<_> = match selector {
        Selector::RequestPath(index) => request.path.get(*index).cloned().into_iter().collect(),
        Selector::RequestQuery(name) => {
            // Two spellings of one name are one name to the site.
            let has_name =
                |pair: &&Parameter| percent_decode(pair.name).eq(percent_decode(name.as_bytes()));
            let named = request.query.iter().filter(has_name);
            named.map(|pair| (pair.range.clone(), pair.value)).collect()
        }
        _ => return Err(unsupported(selector, "only a path segment or a query value can be tied")),
    };
    let error = match &found[..] {
        [(range, part)] if (1..=IDENTIFIER_LEN).contains(&range.len()) => {
            return Ok((range.clone(), *part));
        }
        [_] => Error::user("invalid_selection", "a tied part of a URL has 1 to 256 bytes"),
        [] => no_such_part(),
        _ => Error::user("several_matches", "the request repeats it, and a tie names one value"),
    };
    Err(error.about(selector))
}
