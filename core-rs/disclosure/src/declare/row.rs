//! Picks the row that `[any]` or `:any` leaves to the user.

use jurat_claims::selectors::Selector;

use super::response::{Drafted, ResponseDraft};
use crate::selection::{Intent, ParsedSelection};
use crate::{Error, Result};

/// How many rows are tried when the user names none.
const MAX_TRIES: usize = 2000;

impl ResponseDraft<'_> {
    /// The row's index. Unless the user names it, it is the one row of which all claims hold. Where several
    /// fit, any will do only if nothing of the row is disclosed.
    pub(super) fn choose_row(&mut self, choices: &ParsedSelection) -> Result<usize> {
        let of_row: Vec<_> =
            choices.intents.iter().filter(|(selector, _)| selector.row().is_some()).collect();
        let Some(row) = of_row.first().and_then(|(selector, _)| selector.row()) else {
            return Ok(0);
        };
        if let Some(named) = choices.row {
            return Ok(named);
        }
        let whole_row = (row.parse::<Selector>()?, Intent::Show);
        let only_claims = of_row.iter().all(|(_, intent)| matches!(intent, Intent::Claim(_)));
        let (mut fitting, mut refusal) = (Vec::new(), None::<Error>);
        for index in 0..MAX_TRIES {
            match self.try_row(&of_row, index) {
                Ok(()) if only_claims => return Ok(index),
                Ok(()) => fitting.push(index + 1),
                Err(error) => {
                    // A row that has the values says more than a heading that lacks them.
                    refusal = refusal.filter(|known| known.code() != "no_match").or(Some(error));
                    if self
                        .try_row(&[&whole_row], index)
                        .is_err_and(|error| error.code() == "no_match")
                    {
                        break;
                    }
                }
            }
            if fitting.len() > 5 {
                break;
            }
        }
        match (&fitting[..], refusal) {
            ([only], _) => Ok(only - 1),
            ([], Some(refusal)) => Err(refusal),
            _ => {
                let message = format!(
                    "several rows fit, such as {fitting:?}, counted from 1. Name one with --row"
                );
                Err(Error::user("several_matches", message).about(row))
            }
        }
    }

    fn try_row(&mut self, intents: &[&(Selector, Intent)], row: usize) -> Result<()> {
        let (body, headers) = (self.open_in_body.len(), self.open_headers.len());
        let outcome = self.add_in_row(0, intents, row, &mut Drafted::default());
        self.open_in_body.truncate(body);
        self.open_headers.truncate(headers);
        outcome
    }
}
