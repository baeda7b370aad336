//! Totals of a list, and values that are proven absent.

use jurat_attestation::{Body, BodyPart, Exchange, Request};
use jurat_claims::selectors::{Locator, Total};
use jurat_markup::JsonHost;

use super::json::Json;
use crate::check::body::{Found, ResponseCheck};
use crate::errors::invalid;
use crate::layout::{Hint, Item, Purpose};
use crate::proof::{ListTotal, Tasks, TotalCheck, is_quoted};
use crate::{Error, Result};
use jurat_claims::Decimal;

/// The totals of a proof, each with the items that it takes in.
#[derive(Default)]
pub struct Totals {
    groups: Vec<(Vec<Item>, TotalCheck)>,
    lists: usize,
}

impl ResponseCheck<'_, '_> {
    pub(super) fn total(
        &mut self,
        item: &Item,
        total: &Total,
        origin: Option<(usize, JsonHost)>,
        json: &mut Json,
        totals: &mut Totals,
    ) -> Result<Found> {
        let Hint::Total { read_to, precision, shown } = item.hint else {
            return Err(invalid("a total does not say how far it reads"));
        };
        // A total has no length. One that differed would part the lists of one total.
        if matches!(item.purpose, Purpose::Show { len: 1.. }) {
            return Err(invalid("a total has a length"));
        }
        let list = json.follow(self, origin, &total.list, &item.trails)?;
        let own = ListTotal {
            function: total.function,
            filter: total.filter.clone(),
            key: total.key.clone(),
            precision,
            is_quoted: matches!(&item.purpose, Purpose::Claim(claim) if is_quoted(claim)),
        };
        let (scale, search) = (own.scale(), json.read_all(self, list, read_to)?);
        let accepted = item.purpose.accepted(scale, shown)?;
        // Claims on one total share its automaton.
        let known =
            search.totals.iter().find(|(known, _)| *known == own).map(|(_, number)| *number);
        let number = known.unwrap_or_else(|| {
            totals.lists += 1;
            search.totals.push((own.clone(), totals.lists));
            totals.lists
        });
        match totals.groups.iter_mut().find(|(items, _)| items[0].joins(item)) {
            None => totals.groups.push((
                vec![item.clone()],
                TotalCheck { total: own, parts: vec![number], accepted },
            )),
            Some((items, check)) if check.total == own && check.accepted == accepted => {
                items.push(item.clone());
                check.parts.push(number);
            }
            Some(_) => return Err(invalid("the parts of a total disagree")),
        }
        Ok(match item.purpose {
            Purpose::Show { .. } => {
                Found::Shown("number", Decimal::from_units(shown, scale as u8).to_string())
            }
            _ => Found::Total,
        })
    }

    /// The parent of the value that `locator` names lacks it.
    pub(super) fn absence(
        &mut self,
        item: &Item,
        locator: &Locator,
        read_to: usize,
        origin: Option<(usize, JsonHost)>,
        json: &mut Json,
    ) -> Result<Found> {
        let mut parent = locator.clone();
        let step = parent.paths.last_mut().and_then(|path| path.0.pop());
        let landing = (step.ok_or_else(|| invalid("an absent value has no parent"))?, None);
        let parent = json.follow(self, origin, &parent, &item.trails)?;
        let search = json.read_all(self, parent, read_to)?;
        if !search.landings.contains(&landing) {
            search.landings.push(landing);
        }
        Ok(Found::absent())
    }
}

impl Totals {
    /// Adds each total's last check to the proof.
    pub fn finish(self, exchanges: &[Exchange], tasks: &mut Tasks) -> Result<()> {
        for (items, check) in self.groups {
            let requests: Vec<_> =
                items.iter().map(|item| &exchanges[item.exchange].request).collect();
            let is_new =
                |at: usize| requests[..at].iter().all(|earlier| differ(earlier, requests[at]));
            if !(0..requests.len()).all(is_new) {
                let message = "its requests must differ in a part that is shown, or one page could be \
                    counted twice. Reveal what tells them apart, such as `request:query:page`";
                return Err(Error::user("invalid_selection", message).about(&items[0].selector));
            }
            tasks.total(check)?;
        }
        Ok(())
    }
}

/// Whether two requests differ in a value that both show.
fn differ(a: &Request, b: &Request) -> bool {
    let shown_apart = |a: &Option<String>, b: &Option<String>| a.is_some() && b.is_some() && a != b;
    let text =
        |part: &BodyPart| if let BodyPart::Open(text) = part { Some(text.clone()) } else { None };
    let in_body = match (&a.body, &b.body) {
        (Some(Body::Parts(a)), Some(Body::Parts(b))) if a.len() == b.len() => {
            a.iter().zip(b).any(|(a, b)| shown_apart(&text(a), &text(b)))
        }
        _ => false,
    };
    let in_query = |(name, value): &(String, Option<String>)| {
        let mut others = b.query.iter().filter(|(own, _)| own == name);
        others.all(|(_, other)| shown_apart(value, other)) && value.is_some()
    };
    a.path.len() != b.path.len()
        || a.path.iter().zip(&b.path).any(|(a, b)| shown_apart(a, b))
        || a.query.iter().any(in_query)
        || (a.query.len() < b.query.len() && differ(b, a))
        || in_body
}
