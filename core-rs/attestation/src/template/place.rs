//! A selector as a template writes it.

use std::ops::{Deref, Range};

use jurat_claims::ValueType;
use jurat_claims::selectors::{
    Element, Literal, Locator, MAX_SELECTOR_LEN, Selector, SelectorError,
};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::common::INVALID;
use super::{
    parameters::{Scope, is_name},
    relative::Relative,
};
use crate::{Error, text::quoted};

/// Reads as the selector that a proof must have.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct WrittenSelector {
    selector: Selector,
    written: Written,
}

#[derive(Clone, Debug, PartialEq)]
enum Written {
    Plainly,
    /// Filters compare with `{amount}` or `{90 days before}`, which [`WrittenSelector::resolve`] fills in.
    WithSlots(String),
    /// Version 1 took any text after `css:`. Such a template opens, and no proof passes it.
    AsVersion1(SelectorError),
}

impl WrittenSelector {
    fn parse(text: &str) -> Result<Self, SelectorError> {
        text.parse().map(Selector::into).or_else(|error| {
            if text.len() <= MAX_SELECTOR_LEN && !slots(text).is_empty() {
                let selector =
                    filled(text, |_| Ok::<_, SelectorError>(Literal::Number("0".into())))?;
                return Ok(Self { selector, written: Written::WithSlots(text.into()) });
            }
            let css = text.trim().strip_prefix("css:").map(str::trim_start);
            let is_css = |css: &&str| !css.is_empty() && !css.starts_with('$');
            let Some(css) = css.filter(is_css).filter(|_| text.len() <= MAX_SELECTOR_LEN) else {
                return Err(error);
            };
            let element = Some(Element { css: css.into(), attribute: None });
            let selector = Selector::Value(Locator { element, cut: None, paths: Vec::new() });
            Ok(Self { selector, written: Written::AsVersion1(error) })
        })
    }

    pub fn has_slots(&self) -> bool {
        matches!(self.written, Written::WithSlots(_))
    }

    pub fn resolve(&mut self, scope: &mut Scope) -> Result<(), Error> {
        if let Written::WithSlots(text) = &self.written {
            self.selector = filled(text, |slot| literal(slot, scope))?;
        }
        Ok(())
    }

    /// Why only version 1 can hold this selector.
    pub fn fault(&self) -> Option<&SelectorError> {
        if let Written::AsVersion1(error) = &self.written { Some(error) } else { None }
    }
}

fn literal(slot: &str, scope: &mut Scope) -> Result<Literal, Error> {
    if is_name(slot) {
        return Ok(match scope.parameter(slot)? {
            (ValueType::Number, value) => Literal::Number(value.into()),
            (_, value) => Literal::String(value.into()),
        });
    }
    let relative = Relative::parse(slot).ok_or_else(|| {
        let (slot, form) = (quoted(slot), Relative::FORM);
        Error::new(
            INVALID,
            format!("In a filter's braces, {slot} must be a parameter's name, or {form}."),
        )
    })?;
    Ok(Literal::String(relative.date(scope.times().filter)))
}

/// The selector with a literal for each slot. A literal is written with its escapes, so it stays one value.
fn filled<E: From<SelectorError>>(
    text: &str,
    mut literal: impl FnMut(&str) -> Result<Literal, E>,
) -> Result<Selector, E> {
    let (mut selector, mut copied) = (String::new(), 0);
    for slot in slots(text) {
        selector += &text[copied..slot.start - 1];
        copied = slot.end + 1;
        selector += &literal(&text[slot])?.to_string();
    }
    Ok((selector + &text[copied..]).parse()?)
}

/// What stands in braces after an operator of a filter, outside quotes.
fn slots(text: &str) -> Vec<Range<usize>> {
    let (mut slots, mut depth, mut in_filter) = (Vec::new(), 0usize, false);
    let (mut quote, mut previous) = (None, ' ');
    let mut chars = text.char_indices();
    while let Some((at, c)) = chars.next() {
        match (c, quote) {
            ('\\', _) => drop(chars.next()),
            (c, Some(open)) => quote = (c != open).then_some(open),
            ('\'' | '"', _) if depth > 0 => quote = Some(c),
            ('[', _) => depth += 1,
            (']', _) => {
                depth = depth.saturating_sub(1);
                in_filter &= depth > 0;
            }
            ('?', _) => in_filter |= previous == '[',
            ('{', _) if in_filter && matches!(previous, '=' | '<' | '>') => {
                slots.extend(chars.find(|(_, c)| *c == '}').map(|(end, _)| at + 1..end));
            }
            _ => {}
        }
        previous = if c == ' ' { previous } else { c };
    }
    slots
}

impl From<Selector> for WrittenSelector {
    fn from(selector: Selector) -> Self {
        Self { selector, written: Written::Plainly }
    }
}

impl Deref for WrittenSelector {
    type Target = Selector;

    fn deref(&self) -> &Selector {
        &self.selector
    }
}

impl Serialize for WrittenSelector {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.written {
            Written::WithSlots(text) => text.serialize(serializer),
            _ => self.selector.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for WrittenSelector {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
