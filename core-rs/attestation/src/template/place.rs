//! A selector as a template writes it.

use std::ops::Deref;

use jurat_selectors::{Element, Locator, MAX_SELECTOR_LEN, Selector, SelectorError};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Reads as the selector that a proof must have.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Place {
    selector: Selector,
    written: Written,
}

#[derive(Clone, Debug, PartialEq)]
enum Written {
    Plainly,
    /// Version 1 took any text after `css:`. Such a template opens, and no proof passes it.
    AsVersion1(SelectorError),
}

impl Place {
    fn parse(text: &str) -> Result<Self, SelectorError> {
        text.parse().map(Selector::into).or_else(|error| {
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

    /// Why only version 1 can hold this selector.
    pub fn fault(&self) -> Option<&SelectorError> {
        if let Written::AsVersion1(error) = &self.written { Some(error) } else { None }
    }
}

impl From<Selector> for Place {
    fn from(selector: Selector) -> Self {
        Self { selector, written: Written::Plainly }
    }
}

impl Deref for Place {
    type Target = Selector;

    fn deref(&self) -> &Selector {
        &self.selector
    }
}

impl Serialize for Place {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.selector.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Place {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
