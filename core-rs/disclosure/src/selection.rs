//! What the user chose to disclose.

use std::collections::BTreeSet;

use jurat_claims::selectors::{Locator, Selector};
use jurat_claims::{ClaimSpec, CommitSpec, Predicate};
use jurat_markup::MAX_ATTRIBUTE_TESTS;
use serde::{Deserialize, Serialize};

use crate::check::accepted;
use crate::identity::{self, IdentifierUse};
use crate::layout::Purpose;
use crate::{Error, MAX_HIDDEN_ITEMS, MAX_ITEMS, Result, claim_error, too_complex};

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

/// What is wanted of one value of a response.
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
        let parse = |text: &String| {
            text.parse::<Selector>().map_err(|error| Error::user(error.code(), error))
        };
        let mut choices = ParsedSelection::default();
        for text in &self.reveal {
            match parse(text)? {
                Selector::AllHeaders => choices.shows_all_headers = true,
                selector if selector.is_request() => choices.shown.push(selector),
                selector => choices.add(selector, Intent::Show)?,
            }
        }
        for text in &self.claims {
            let claim: ClaimSpec = text.parse().map_err(|error| claim_error(error).about(text))?;
            choices.add(claim.selector, Intent::Claim(claim.predicate))?;
        }
        for text in &self.commit {
            let commit: CommitSpec =
                text.parse().map_err(|error| claim_error(error).about(text))?;
            choices.add(commit.selector.clone(), Intent::Commit(commit))?;
        }
        for text in &self.hide {
            let selector = parse(text)?;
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
        identity::choose(self, &mut choices)?;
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
                accepted(&Purpose::Claim(claim.clone()), 0, 0)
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

pub(crate) fn within_limits(items: usize, hidden_items: usize) -> Result<()> {
    if items > MAX_ITEMS || hidden_items > MAX_HIDDEN_ITEMS {
        return Err(too_complex(
            "256 values, 64 of them in claims, commitments, pseudonyms and ties",
        ));
    }
    Ok(())
}

pub(crate) fn unsupported(selector: &Selector, reason: &str) -> Error {
    Error::user("invalid_selection", reason).about(selector)
}

/// What a selector asks of a page, if it has `css:`, `text:` or `after:`. An element that `is_absent` is
/// counted.
pub(crate) fn in_page(selector: &Selector, is_absent: bool) -> Option<Selector> {
    let Some(locator) = selector.locator() else {
        return matches!(selector, Selector::Count(_)).then(|| selector.clone());
    };
    match locator.whole_element() {
        Some(css) if is_absent => Some(Selector::Count(css.into())),
        _ => (locator.element.is_some() || locator.cut.is_some())
            .then(|| Selector::Value(locator.clone())),
    }
}

/// Refuses selectors of one response that leave different rows to the prover. A reader would take their
/// values for those of one row.
pub(crate) fn check_row<'a>(selectors: impl Iterator<Item = &'a Selector>) -> Result<()> {
    let mut rows = selectors.filter_map(Selector::row);
    match rows.next().and_then(|first| rows.find(|row| *row != first)) {
        Some(row) => Err(Error::user(
            "invalid_selection",
            "all selectors that leave a row to the user must be spelled alike up to their `any`",
        )
        .about(row)),
        None => Ok(()),
    }
}

/// Refuses CSS that is malformed, or that makes too many guesses at the attributes of a page. The verifier
/// sees the result of each at every announced tag.
pub(crate) fn check_css<'a>(selectors: impl Iterator<Item = &'a Selector>) -> Result<()> {
    let mut guesses = BTreeSet::new();
    for selector in selectors {
        let css = match (selector, selector.locator()) {
            (_, Some(Locator { element: Some(element), .. })) => &element.css,
            (Selector::Count(css), _) => css,
            _ => continue,
        };
        guesses.extend(
            jurat_markup::validate_css(css).map_err(|error| Error::from(error).about(selector))?,
        );
    }
    if guesses.len() > MAX_ATTRIBUTE_TESTS {
        return Err(too_complex(
            "32 different CSS compounds that test an id, a class or another attribute; use `:nth-child()` for the others",
        ));
    }
    Ok(())
}
