//! The pseudonyms and ties that a template lists.

use jurat_claims::selectors::Selector;

use super::RequestTemplate;
use super::common::{INVALID, MISMATCH};
use super::model::TemplateFile;
use crate::{
    Exchange, Tie,
    error::{Error, Result, ensure},
    text::quoted,
};

/// The most pseudonyms in a request, and the most ties.
pub(super) const MAX_IDENTIFIERS: usize = 64;

impl RequestTemplate {
    /// Whether this value must equal another. If it is a part of the request, the other is a value of
    /// some response, so the prover cannot choose it.
    pub fn is_tied(&self, selector: &Selector) -> bool {
        self.tied().any(|(_, own)| own == selector)
    }

    /// The name and the selector of each tie.
    pub fn tied(&self) -> impl Iterator<Item = (&str, &Selector)> {
        self.ties.iter().map(|tie| (tie.name.as_str(), &tie.selector))
    }

    /// The ties to prove, each as `NAME=SELECTOR`.
    pub fn tie(&self) -> Vec<String> {
        self.tied().map(|(name, selector)| format!("{name}={selector}")).collect()
    }

    /// The selectors to get a pseudonym for.
    pub fn pseudonym(&self) -> Vec<String> {
        self.pseudonyms.iter().map(|rule| rule.selector.to_string()).collect()
    }

    pub(super) fn validate_identity(&self) -> Result<()> {
        ensure!(
            self.pseudonyms.len().max(self.ties.len()) <= MAX_IDENTIFIERS,
            INVALID,
            "A request has at most {MAX_IDENTIFIERS} pseudonyms, and as many ties."
        );
        let is_value = |selector: &Selector| {
            matches!(selector, Selector::Value(_) | Selector::Header(_) | Selector::Trailer(_))
        };
        ensure!(
            self.pseudonyms
                .iter()
                .all(|rule| is_value(&rule.selector) && rule.selector.row().is_none()),
            INVALID,
            "A pseudonym is of one value of the response, and of no row that the user chooses."
        );
        for (index, rule) in self.ties.iter().enumerate() {
            ensure!(
                Tie::is_name(&rule.name),
                INVALID,
                "Rename {}: {}.",
                quoted(&rule.name),
                Tie::NAME_RULE
            );
            let can_be_tied = match &rule.selector {
                Selector::RequestPath(index) => self.path.get(*index) == Some(&None),
                Selector::RequestQuery(name) => {
                    let named = self.query.iter().filter(|(own, _)| own == name);
                    named.map(|(_, value)| value).eq([&None])
                }
                other => is_value(other),
            };
            ensure!(
                can_be_tied && !self.ties[..index].contains(rule),
                INVALID,
                "The tie on {} must be listed once, and name one value of the response, or one path segment or query value that is null.",
                quoted(&rule.selector.to_string())
            );
        }
        Ok(())
    }

    /// The pseudonyms and ties must be the listed ones. That tied values are equal is checked with
    /// or without a template.
    pub(super) fn check_identity(&self, exchange: &Exchange) -> Result<()> {
        let Exchange { request, pseudonyms, ties, .. } = exchange;
        let attested = pseudonyms.iter().map(|it| it.selector.clone());
        require_same("pseudonym", self.pseudonym(), attested.collect())?;
        let attested = ties.iter().map(|it| format!("{}={}", it.name, it.selector));
        require_same("tie", self.tie(), attested.collect())?;
        // Rule S20: the attested path is a part of the pseudonym, so showing a segment would give
        // the same person a second one.
        let mut segments = self.path.iter().zip(&request.path);
        ensure!(
            pseudonyms.is_empty() || segments.all(|(own, found)| own == found),
            MISMATCH,
            "Beside a pseudonym, a path segment that the template leaves open must stay hidden."
        );
        Ok(())
    }
}

fn require_same(what: &str, listed: Vec<String>, attested: Vec<String>) -> Result<()> {
    let message = match (first_not_in(&listed, &attested), first_not_in(&attested, &listed)) {
        (Some(lacking), _) => format!("It lacks the {what} {lacking}."),
        (_, Some(surplus)) => format!("The template does not list its {what} {surplus}."),
        _ => return Ok(()),
    };
    Err(Error::new(MISMATCH, message))
}

fn first_not_in(items: &[String], others: &[String]) -> Option<String> {
    items.iter().find(|item| !others.contains(item)).map(|item| quoted(item))
}

impl TemplateFile {
    /// The rules on pseudonyms and ties that span requests.
    pub(super) fn validate_identity(&self) -> Result<()> {
        let ties = || self.requests.iter().flat_map(RequestTemplate::tied);
        let has_pseudonym = self.requests.iter().any(|request| !request.pseudonyms.is_empty());
        ensure!(
            self.v > 1 || (!has_pseudonym && ties().next().is_none()),
            INVALID,
            "Pseudonyms and ties need \"v\": 2."
        );
        ensure!(
            !has_pseudonym || !self.commits_or_hides_site(),
            INVALID,
            "A template with a pseudonym can have neither commitments nor allow.hidden_among."
        );
        for (name, _) in ties() {
            let named = || ties().filter(|(own, _)| *own == name);
            ensure!(
                named().nth(1).is_some() && named().any(|(_, selector)| !selector.is_request()),
                INVALID,
                "The tie {} needs at least two values, and one of them from a response.",
                quoted(name)
            );
        }
        Ok(())
    }

    pub(super) fn commits_or_hides_site(&self) -> bool {
        !self.allow.hidden_among.is_empty()
            || self.requests.iter().any(|request| !request.commitments.is_empty())
    }
}
