//! Rules on the selectors of a proof, which the prover applies to a selection and the verifier to a layout.

use std::collections::BTreeSet;

use jurat_claims::selectors::{Locator, Selector};
use jurat_markup::MAX_ATTRIBUTE_TESTS;

use crate::errors::too_complex;
use crate::{Error, MAX_HIDDEN_ITEMS, MAX_ITEMS, Result};

/// Refuses more items, or more hidden ones, than a proof may have.
pub(crate) fn within_limits(items: usize, hidden_items: usize) -> Result<()> {
    if items > MAX_ITEMS || hidden_items > MAX_HIDDEN_ITEMS {
        return Err(too_complex(
            "256 values, 64 of them in claims, commitments, pseudonyms and ties",
        ));
    }
    Ok(())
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
