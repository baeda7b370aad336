//! What the user chose to disclose.

use jurat_claims::selectors::{Locator, Selector};
use jurat_claims::{ClaimSpec, CommitSpec, Predicate};
use serde::{Deserialize, Serialize};

use crate::errors::unsupported;
use crate::identity::IdentifierUse;
use crate::layout::Purpose;
use crate::selector_rules::{check_css, check_row, within_limits};
use crate::{Error, Result};
use jurat_attestation::Tie;

/// What to disclose of one request and its response.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Selection {
    /// Selectors of the values to show.
    pub reveal: Vec<String>,
    /// Claims to prove, each as `SELECTOR OP VALUE`.
    pub claims: Vec<String>,
    /// Selectors of the values to commit to.
    pub commit: Vec<String>,
    /// Selectors of the hidden values to get a pseudonym for.
    pub pseudonyms: Vec<String>,
    /// Hidden values to prove equal to all others of the same name, each as `NAME=SELECTOR`.
    pub ties: Vec<String>,
    /// Selectors of the parts of the request to hide.
    pub hide: Vec<String>,
    /// The statuses that the response may have. If none is listed, it must be one of 200 to 299.
    pub statuses: Vec<u16>,
    /// The row that `[any]` or `:any` stands for, counted from 1. Without it, the one row that fits.
    pub row: Option<usize>,
}

/// What the user wants done with one value of a response.
#[derive(PartialEq)]
pub(crate) enum Intent {
    Show,
    Claim(Predicate),
    Commit(CommitSpec),
    Identify(IdentifierUse),
}

impl Intent {
    /// The decimal separator for which a tag between two digits stands, if the named format says so.
    pub fn raised_point(&self) -> Option<u8> {
        match self {
            Self::Claim(predicate) => predicate.format()?.raised_point(),
            Self::Commit(spec) => spec.encoding.as_ref()?.format()?.raised_point(),
            _ => None,
        }
    }
}

/// A parsed [`Selection`].
#[derive(Default)]
pub(crate) struct ParsedSelection {
    /// Parts of the request.
    pub shown: Vec<Selector>,
    /// Parts of the request.
    pub hidden: Vec<Selector>,
    pub intents: Vec<(Selector, Intent)>,
    /// Parts of the request, each after the name of its tie.
    pub request_ties: Vec<(String, Selector)>,
    /// `header:*`
    pub shows_all_headers: bool,
    /// Counted from 0.
    pub row: Option<usize>,
}

impl Selection {
    /// Whether `selector` is among those to show, in any spelling.
    #[doc(hidden)]
    pub fn reveals(&self, selector: &Selector) -> bool {
        self.reveal.iter().any(|text| text.parse().is_ok_and(|own: Selector| own == *selector))
    }

    fn parse(&self) -> Result<ParsedSelection> {
        let mut choices = ParsedSelection::default();
        for text in &self.reveal {
            match text.parse()? {
                Selector::AllHeaders => choices.shows_all_headers = true,
                selector if selector.is_request() => choices.shown.push(selector),
                selector => choices.add(selector, Intent::Show)?,
            }
        }
        for text in &self.claims {
            let claim: ClaimSpec = text.parse().map_err(|error| Error::from(error).about(text))?;
            choices.add(claim.selector, Intent::Claim(claim.predicate))?;
        }
        for text in &self.commit {
            let commit: CommitSpec =
                text.parse().map_err(|error| Error::from(error).about(text))?;
            choices.add(commit.selector.clone(), Intent::Commit(commit))?;
        }
        for text in &self.hide {
            let selector: Selector = text.parse()?;
            if !selector.is_request() {
                return Err(unsupported(
                    &selector,
                    "only `request:` selectors can be hidden; a response is hidden unless it is revealed",
                ));
            }
            if choices.shown.contains(&selector) {
                return Err(unsupported(&selector, "it is both revealed and hidden. Choose one"));
            }
            choices.hidden.push(selector);
        }
        add_identifiers(self, &mut choices)?;
        check_row(choices.intents.iter().map(|(selector, _)| selector))?;
        let zero = || Error::user("invalid_selection", "a row counts from 1");
        choices.row = self.row.map(|row| row.checked_sub(1).ok_or_else(zero)).transpose()?;
        Ok(choices)
    }
}

impl ParsedSelection {
    /// Parses one selection for each of `requests` requests.
    pub fn of(selections: &[Selection], requests: usize) -> Result<Vec<Self>> {
        if selections.len() != requests {
            return Err(Error::user(
                "invalid_selection",
                "each request needs one selection, even an empty one",
            ));
        }
        let all = selections.iter().map(Selection::parse).collect::<Result<Vec<_>>>()?;
        let intents = || all.iter().flat_map(|choices| &choices.intents);
        let in_requests: usize = all.iter().map(|choices| choices.request_ties.len()).sum();
        let hidden = intents().filter(|(_, intent)| *intent != Intent::Show).count();
        within_limits(intents().count() + in_requests, hidden + in_requests)?;
        check_css(intents().map(|(selector, _)| selector))?;
        if all.iter().any(|it| it.row.is_some()) && intents().all(|(it, _)| it.row().is_none()) {
            return Err(Error::user(
                "invalid_selection",
                "a row is named, and no selector has `[any]` or `:any`",
            ));
        }
        Ok(all)
    }

    pub fn add(&mut self, selector: Selector, intent: Intent) -> Result<()> {
        let is_whole = matches!(selector, Selector::Body | Selector::AllHeaders);
        if intent != Intent::Show && (selector.is_request() || is_whole) {
            return Err(unsupported(
                &selector,
                "claims and commitments are on one value of the response. Select one, or reveal this",
            ));
        }
        let starts_at_element = matches!(&selector, Selector::Value(Locator { element: Some(_), cut: None, paths })
            if matches!(&paths[..], [only] if only.0.is_empty()));
        if starts_at_element {
            return Err(unsupported(
                &selector,
                "name a value inside the JSON, or leave out `$` to select all of its text",
            ));
        }
        if matches!((&selector, &intent), (Selector::Count(_), Intent::Commit(_))) {
            return Err(unsupported(
                &selector,
                "the verifier learns a count of elements, so reveal it or claim it",
            ));
        }
        match (&selector, &intent) {
            (_, Intent::Show) => {}
            (Selector::Total(_), Intent::Claim(claim)) => {
                Purpose::Claim(claim.clone())
                    .accepted(0, 0)
                    .map_err(|error| error.about(&selector))?;
            }
            (Selector::Total(_), _) => {
                return Err(unsupported(&selector, "a total can only be revealed or claimed"));
            }
            (Selector::Optional(_), _) => {
                return Err(unsupported(&selector, "an optional value can only be revealed"));
            }
            _ => {}
        }
        let entry = (selector, intent);
        if !self.intents.contains(&entry) {
            self.intents.push(entry);
        }
        within_limits(self.intents.len(), 0)
    }
}

/// Adds the pseudonyms and ties of `selection` to `choices`, which holds all else of it.
fn add_identifiers(selection: &Selection, choices: &mut ParsedSelection) -> Result<()> {
    let pseudonyms =
        selection.pseudonyms.iter().map(|text| Ok((IdentifierUse::Pseudonym, text.as_str())));
    let ties = selection.ties.iter().map(|text| match text.split_once('=') {
        Some((name, selector)) if Tie::is_name(name) => {
            Ok((IdentifierUse::Tie(name.into()), selector))
        }
        _ => {
            let reason = format!("write a tie as NAME=SELECTOR; {}", Tie::NAME_RULE);
            Err(Error::user("invalid_selection", reason).about(text))
        }
    });
    for entry in pseudonyms.chain(ties) {
        let (role, text) = entry?;
        let selector = text.parse::<Selector>()?;
        match (&selector, role) {
            (Selector::Value(_) | Selector::Header(_) | Selector::Trailer(_), role) => {
                choices.add(selector, Intent::Identify(role))?
            }
            (Selector::RequestPath(_) | Selector::RequestQuery(_), IdentifierUse::Tie(name)) => {
                if choices.shown.contains(&selector) {
                    return Err(unsupported(&selector, "it is both revealed and tied. Choose one"));
                }
                choices.hidden.push(selector.clone());
                if !choices.request_ties.contains(&(name.clone(), selector.clone())) {
                    choices.request_ties.push((name, selector));
                }
            }
            (_, IdentifierUse::Pseudonym) => {
                return Err(unsupported(&selector, "a pseudonym is of one value of the response"));
            }
            (_, IdentifierUse::Tie(_)) => {
                let reason =
                    "a tie is on one value of the response, a path segment or a query value";
                return Err(unsupported(&selector, reason));
            }
        }
    }
    Ok(())
}
