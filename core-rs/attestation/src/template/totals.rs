//! What a template must fix before a total means anything. A total is only as whole as its list, and
//! the request chooses the list.

use jurat_claims::selectors::Selector;

use super::RequestTemplate;
use super::address::Pairs;
use super::common::INVALID;
use crate::{
    error::{Error, Result, ensure},
    text::quoted,
};

impl RequestTemplate {
    /// The parts of the request that the user fills in, and that no tie fixes.
    fn open_parts(&self) -> Vec<Selector> {
        self.user_parts().filter(|part| !self.is_tied(part)).collect()
    }

    /// A count that only says that a match is the only one is no total.
    fn first_total(&self) -> Option<&Selector> {
        let claims = self.claims.iter().filter(|claim| !claim.is_only_match());
        let selectors =
            claims.map(|claim| &*claim.selector).chain(self.fields.iter().map(|it| &*it.selector));
        selectors
            .into_iter()
            .find(|selector| matches!(selector, Selector::Total(_) | Selector::Count(_)))
    }

    /// For a template that is made from a proof, and so allows what that proof left open.
    pub(super) fn free_open_parts(&mut self) {
        if self.first_total().is_some() {
            self.free = self.open_parts();
            self.free.dedup();
        }
    }

    /// Whether the two fix some part of the request to different values.
    fn is_pinned_apart(&self, other: &Self) -> bool {
        let apart = |a: &Option<String>, b: &Option<String>| a.is_some() && b.is_some() && a != b;
        let in_pairs = |a: &Pairs, b: &Pairs| {
            let is_own = |(name, value): &(String, Option<String>)| {
                value.is_some() && b.iter().all(|(other, its)| other != name || apart(value, its))
            };
            a.iter().any(is_own)
        };
        let in_body = self.body.as_ref().zip(other.body.as_ref()).is_some_and(|(a, b)| {
            match (&a.form, &b.form) {
                (Some(a), Some(b)) => in_pairs(a, b),
                _ => a.hidden == b.hidden && (&a.text, &a.json) != (&b.text, &b.json),
            }
        });
        self.path.len() != other.path.len()
            || self.path.iter().zip(&other.path).any(|(a, b)| apart(a, b))
            || in_pairs(&self.query, &other.query)
            || in_pairs(&other.query, &self.query)
            || in_body
    }
}

pub(super) fn validate(requests: &[RequestTemplate]) -> Result<()> {
    for (index, request) in requests.iter().enumerate() {
        let (number, open) = (index + 1, request.open_parts());
        if let Some(part) = request.free.iter().find(|part| !open.contains(part)) {
            let part = quoted(&part.to_string());
            let message = format!(
                "Request {number} lists {part} as free, and that is no part of it that is null and untied."
            );
            return Err(Error::new(INVALID, message));
        }
        if let Some((total, part)) =
            request.first_total().zip(open.iter().find(|it| !request.free.contains(it)))
        {
            let [total, part] = [total, part].map(|selector| quoted(&selector.to_string()));
            let message = format!(
                "In request {number} the user chooses {part}, which could empty the list of {total}. Pin it, tie it, or list it in \"free\"."
            );
            return Err(Error::new(INVALID, message));
        }
        let is_fixed = |name: &str| {
            let others = requests.iter().enumerate().filter(|&(other, _)| other != index);
            let mut ties = others.flat_map(|(_, other)| other.tied());
            ties.any(|(own, source)| own == name && !source.is_request() && source.row().is_none())
        };
        ensure!(
            request.first_total().is_none()
                || request.tied().all(|(name, part)| !part.is_request() || is_fixed(name)),
            INVALID,
            "Request {number} has a total, so each tied part of it needs its value from the answer to another request, and from no row that the user chooses."
        );
        let spans = |selector: &&Selector| matches!(selector, Selector::Total(total) if total.spans_requests);
        for total in request.selectors().filter(spans) {
            let mut earlier =
                requests[..index].iter().filter(|it| it.selectors().any(|own| own == total));
            ensure!(
                earlier.all(|it| (&it.site, it.port) == (&request.site, request.port)
                    && it.is_pinned_apart(request)),
                INVALID,
                "The requests of {} must go to one site and differ in a pinned part, or one page could be counted twice.",
                quoted(&total.to_string())
            );
        }
    }
    Ok(())
}
