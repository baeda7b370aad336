//! Turns the element that a selector matches into the reader that proves its value.

use std::ops::Range;

use super::context::{Answer, Item, JsonHost, PageContext, within};
use super::list::Outcome;
use crate::announcement::{BLOCK_LEN, blocks_between};
use crate::proof::{Goal, ListCheck, Reader, Source, Value};
use crate::subject::{Kind, Spelling};
use crate::{Error, numbers};

pub(crate) const HAS_NO_TEXT: Error =
    Error::Unprovable("the element has no text. Name an attribute, as in `css:input#mail@value`");
pub(crate) const HOLDS_ESCAPES: Error = Error::Unprovable(
    "the value holds a backslash or a tag, and a pattern decodes neither. For JSON use a path, as in \
     `$.name` or `after:window.STATE = $.name`, and for XML use `css:`",
);

/// The chance that a false value has the true one's fold grows with its length.
const MAX_VALUE_BLOCKS: usize = 4096;

impl PageContext<'_> {
    pub(super) fn check_value(
        &self,
        item: &Item,
        outcome: Outcome,
        lists: &[ListCheck],
    ) -> Result<(Option<Reader>, Answer), Error> {
        let (subject, place, language) = (&item.subject, item.place, self.reading.language);
        let element = match &outcome {
            Outcome::Count(count) => return Ok((None, Answer::Count(*count))),
            Outcome::Element { name, .. } => Some(&name[..]),
            Outcome::None => None,
        };
        let (content, spelling) =
            (subject.content(language, element), subject.spelling(language, element));
        let (source, blocks) = self.source(item, &outcome, lists)?;
        let mut watches_sign = false;
        let (goal, answer) = if subject.kind == Kind::Json {
            let is_attribute = spelling == Spelling::Attribute;
            let mark = place.json_start.saturating_sub(usize::from(!is_attribute));
            within(&blocks_between(mark, mark), &blocks)?;
            if !(1..self.body.len).contains(&place.json_start) {
                return Err(Error::Invalid("JSON starts outside the body"));
            }
            let host = match spelling {
                Spelling::Raw => JsonHost::Raw,
                Spelling::Text => JsonHost::Text,
                Spelling::Attribute => JsonHost::Attribute,
            };
            (Goal::Mark(mark), Answer::Json(place.json_start, host))
        } else {
            let value_blocks = within(&place.value_blocks, &blocks)?;
            // Nothing but the end of their blocks stops these two folds.
            let fills_blocks = match source {
                Source::Attribute { .. } => value_blocks == blocks,
                Source::Element { end: None, .. } if subject.right.is_empty() => {
                    value_blocks.end == blocks.end
                }
                _ => true,
            };
            if value_blocks.len() > MAX_VALUE_BLOCKS {
                return Err(Error::TooLarge("4 MB for a value"));
            }
            if !fills_blocks || place.shown.len() > value_blocks.len() * BLOCK_LEN {
                return Err(Error::Invalid("a value's blocks are not its element's"));
            }
            let (value, answer);
            (value, answer, watches_sign) =
                self.text(item, spelling, subject.forbidden(content, spelling))?;
            if let Value::Shown(shown) = &value
                && source.may_hold_tags()
            {
                numbers::require_plain_digits(shown)?;
            }
            (Goal::Text { right: subject.right.clone(), blocks: value_blocks, value }, answer)
        };
        let raised_point = item.window.as_ref().and_then(|window| window.raised_point);
        Ok((
            Some(Reader {
                source,
                blocks,
                left: subject.left.clone(),
                goal,
                raised_point,
                watches_sign,
            }),
            answer,
        ))
    }

    fn source(
        &self,
        item: &Item,
        outcome: &Outcome,
        lists: &[ListCheck],
    ) -> Result<(Source, Range<usize>), Error> {
        let (subject, place, language) = (&item.subject, item.place, self.reading.language);
        let &Outcome::Element { ref name, has_tag, opened_by, closed_by } = outcome else {
            return match subject.css {
                None => Ok((Source::Body(subject.content(language, None)), self.whole_body()?)),
                Some(_) => Err(Error::Invalid("a selector has no list of tags")),
            };
        };
        let (list, check) = (place.list, &lists[place.list]);
        let blocks = within(&place.element_blocks, &check.blocks)?;
        if let Some(name) = subject.attribute.clone() {
            return match has_tag {
                true => Ok((Source::Attribute { list, tag: opened_by, name }, blocks)),
                false => Err(Error::Invalid("an implied element has no attribute")),
            };
        }
        let needs_end = subject.kind == Kind::Text || !subject.left.is_empty();
        let end = match closed_by {
            _ if closed_by == opened_by => return Err(HAS_NO_TEXT),
            _ if closed_by < check.tags => Some(closed_by),
            _ if !needs_end || (check.is_complete && blocks.end == check.blocks.end) => None,
            _ => return Err(Error::Invalid("an element's end is not announced")),
        };
        Ok((
            Source::Element {
                list,
                start: opened_by,
                end,
                content: subject.content(language, Some(name)),
            },
            blocks,
        ))
    }

    /// The last member is [`Reader::watches_sign`].
    fn text(
        &self,
        item: &Item,
        spelling: Spelling,
        forbidden: &'static [u8],
    ) -> Result<(Value, Answer, bool), Error> {
        let [left, right] = [&item.subject.left, &item.subject.right]
            .map(|side| spelling.unescape(&self.reading.decode_lossy(side)));
        let is_watched = numbers::is_one_separator(&item.subject.right);
        if let Some(window) = &item.window {
            if window.has_digits {
                numbers::require_whole_digits(&left, "0", &right, is_watched)?;
            }
            let watches_sign =
                window.is_number && numbers::require_whole_amount(&left, &right, is_watched)?;
            let value = Value::Committed(window.committed.clone(), forbidden);
            return Ok((value, Answer::Hidden(spelling.notation(&self.reading)), watches_sign));
        }
        let source = &item.place.shown;
        if source.iter().any(|byte| forbidden.contains(byte)) {
            return Err(HOLDS_ESCAPES);
        }
        let text = spelling.value(&self.reading.decode(source)?);
        numbers::require_whole_digits(&left, &text, &right, is_watched)?;
        Ok((Value::Shown(source.clone()), Answer::Shown(text), false))
    }
}
