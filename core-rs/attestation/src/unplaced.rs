//! The values of which a version 1 attestation did not prove the place.

use jurat_claims::selectors::{PathStep, Selector};

use crate::{Context, Exchange, Payload};

/// What was left to the prover's choice.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unplaced {
    /// The value is somewhere in the body, between the texts of its context.
    ContextOnly,
    /// Other elements of the list may pass the filter too.
    Filter,
}

impl Unplaced {
    /// Of one value in an attestation of this version.
    pub fn of(version: u32, selector: &str, context: &Option<Context>) -> Option<Self> {
        let is_in_page = selector.starts_with("css:") || selector.starts_with("text:");
        if context.is_some() || (version == 1 && is_in_page) {
            return Some(Self::ContextOnly);
        }
        (version == 1 && has_filter(selector)).then_some(Self::Filter)
    }

    /// Whether this is so of any value of the proof.
    pub fn is_in(self, payload: &Payload) -> bool {
        let mut places = payload.exchanges.iter().flat_map(|e| stated(e).chain(committed(e)));
        places.any(|(selector, context)| Self::of(payload.v, selector, context) == Some(self))
    }
}

fn has_filter(selector: &str) -> bool {
    let Ok(selector) = selector.parse::<Selector>() else { return false };
    selector.as_path().is_some_and(|path| path.0.iter().any(|it| matches!(it, PathStep::Filter(_))))
}

/// The selector and the context of each field and claim.
pub(crate) fn stated(exchange: &Exchange) -> impl Iterator<Item = (&str, &Option<Context>)> {
    let fields = exchange.fields.iter().map(|it| (&*it.selector, &it.context));
    fields.chain(exchange.claims.iter().map(|it| (&*it.selector, &it.context)))
}

/// The same of each commitment.
pub(crate) fn committed(exchange: &Exchange) -> impl Iterator<Item = (&str, &Option<Context>)> {
    exchange.commitments.iter().map(|it| (&*it.selector, &it.context))
}
