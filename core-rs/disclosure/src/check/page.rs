//! Hands the selectors with `css:`, `text:` or `after:` to the check of their page.

use jurat_claims::selectors::Selector;
use jurat_claims::{Format, ValueType};
use jurat_markup::{Answer, BodyFacts, CommittedText, PageCheck, Query, Structure};

use crate::Result;
use crate::check::body::ResponseCheck;
use crate::errors::invalid;
use crate::headers::require_plain;
use crate::layout::{Item, Purpose};

/// What a page says of one item, and where the item's window starts in the committed bytes.
pub type Placed = (Answer, usize);

impl ResponseCheck<'_, '_> {
    /// Checks the layout's next announcement against `items` and what they ask of the page, unless there are none.
    pub(super) fn check_page(
        &mut self,
        items: &[(&Item, Selector)],
    ) -> Result<(Vec<Placed>, Option<Structure>)> {
        if items.is_empty() {
            return Ok((Vec::new(), None));
        }
        require_plain(self.response)?;
        let announcement =
            self.shared.pages.next().ok_or_else(|| invalid("a page is not announced"))?;
        let mut starts = Vec::new();
        let queries = items.iter().map(|(item, selector)| {
            let committed = self.shared.committed..self.shared.committed + item.committed_len();
            self.shared.committed = committed.end;
            starts.push(committed.start);
            let format = match &item.purpose {
                Purpose::Claim(predicate) => predicate.format().cloned(),
                Purpose::Commit(encoding) => encoding.format(),
                _ => None,
            };
            // A number in text has a format, or its circuit fails.
            let window = (!matches!(item.purpose, Purpose::Show { .. })).then(|| CommittedText {
                committed,
                is_number: format.as_ref().is_some_and(Format::is_numeric),
                has_digits: match &item.purpose {
                    Purpose::Claim(claim) => claim.value_type() != ValueType::String,
                    Purpose::Commit(encoding) => encoding.value_type() != ValueType::String,
                    _ => true,
                },
                raised_point: format.as_ref().and_then(Format::raised_point),
            });
            Query { selector, window }
        });
        let queries: Vec<_> = queries.collect();
        let content_type = self.response.headers.content_type();
        let body = BodyFacts {
            content_type: content_type.as_deref(),
            len: self.response.body.len(),
            has_proven_end: !self.response.is_open_ended,
        };
        let mut plan =
            PageCheck::new(announcement, body, &queries, self.shared.tasks.gates_left())?;
        let (answers, structure) =
            (std::mem::take(&mut plan.answers), std::mem::take(&mut plan.structure));
        let span = self.span(0..structure.scanned)?;
        self.shared.tasks.page(span, plan)?;
        Ok((answers.into_iter().zip(starts).collect(), Some(structure)))
    }
}
