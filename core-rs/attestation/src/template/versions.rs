//! What sets the versions of templates apart, and what each takes of a version 1 attestation.

use jurat_claims::selectors::{Cut, Locator, Selector};

use super::address::media_type;
use super::common::{INVALID, MISMATCH};
use super::request::Implied;
use super::{RequestTemplate, parameters::Given, rules::ClaimRule};
use crate::{
    Exchange,
    error::{Error, Result, ensure},
    sets::set_of,
    text::quoted,
    unplaced::{self, Unplaced},
};

/// The version that this crate writes. It reads the earlier one too.
pub(super) const VERSION: u32 = 2;

pub(super) fn check_version(version: u64) -> Result<()> {
    ensure!(
        (1..=VERSION.into()).contains(&version),
        "unsupported_version",
        "The template has version {version}, and this program reads up to version {VERSION}. Update Jurat."
    );
    Ok(())
}

impl RequestTemplate {
    /// Refuses what this version lacks, and works out what version 1 implies.
    pub(super) fn read_as(&mut self, version: u32) -> Result<()> {
        if version == 1 {
            let is_newer = self.label_texts().next().is_some()
                || self.places().any(|place| place.has_slots())
                || self.fields.iter().any(|field| field.value.is_some())
                || self.claims.iter().any(|claim| {
                    claim.relative_bound().is_some() || !matches!(claim.value, Given::Outright(_))
                });
            ensure!(
                !is_newer,
                INVALID,
                "Labels, parameters, relative dates and a field's value need \"v\": 2."
            );
            self.implied = self.implied_by_version_1();
            return Ok(());
        }
        if let Some(fault) = self.places().find_map(|place| place.fault()) {
            return Err(Error::new(INVALID, format!("{fault}.")));
        }
        let contexts = self.fields.iter().map(|it| &it.context);
        let contexts = contexts.chain(self.claims.iter().map(|it| &it.context));
        ensure!(
            contexts.chain(self.commitments.iter().map(|it| &it.context)).all(Option::is_none),
            INVALID,
            "Version 2 has no context, since a selector is proven as it is written. Leave it out."
        );
        Ok(())
    }

    pub(super) fn implied_by_version_1(&self) -> Implied {
        let elements = set_of(
            self.selectors().filter_map(|selector| Some(&locator(selector)?.element.as_ref()?.css)),
        );
        let is_page = self.content_type().is_none_or(|content_type| {
            matches!(&*media_type(content_type), "text/html" | "application/xhtml+xml")
        });
        let is_pattern = |selector: &&Selector| {
            matches!(
                locator(selector),
                Some(Locator { element: None, cut: Some(Cut::Between(..)), .. })
            )
        };
        Implied {
            only_matches: elements.into_iter().map(|css| ClaimRule::only_match(css)).collect(),
            source_pattern: self.selectors().find(is_pattern).filter(|_| is_page).cloned(),
        }
    }

    /// Why no proof passes this request of a version 1 template, and what to write instead.
    pub fn outdated(&self) -> Option<String> {
        let pattern = self.implied.source_pattern.as_ref()?.to_string();
        Some(format!(
            "In version 1, {} was looked for in the page's source, where the prover chose the place. Set \"v\": 2, drop each context, and write `css:ELEMENT text:LEFT{{}}RIGHT` with the sides as the page shows them, without tags or entities.",
            quoted(&pattern)
        ))
    }

    /// Refuses values whose place the prover chose. `versions` are the template's and the attestation's.
    pub(super) fn check_places(&self, versions: [u32; 2], exchange: &Exchange) -> Result<()> {
        if let Some(cause) = self.outdated() {
            return Err(Error::new(MISMATCH, cause));
        }
        // A presentation may hold commitments of which the template says nothing.
        let listed = set_of(self.commitments.iter().map(|it| it.selector.to_string()));
        let committed = unplaced::committed(exchange).filter(|(name, _)| listed.contains(*name));
        for (selector, context) in unplaced::stated(exchange).chain(committed) {
            let lack = match Unplaced::of(versions[1], selector, context) {
                Some(Unplaced::ContextOnly) => "where in the answer it stands",
                Some(Unplaced::Filter) if versions[0] > 1 => {
                    "that no other element passes its filter"
                }
                _ => continue,
            };
            let name = quoted(selector);
            let message = format!(
                "An earlier release attested {name}, and did not prove {lack}. Ask for a new proof."
            );
            return Err(Error::new(MISMATCH, message));
        }
        Ok(())
    }
}

fn locator(selector: &Selector) -> Option<&Locator> {
    if let Selector::Value(locator) = selector { Some(locator) } else { None }
}
