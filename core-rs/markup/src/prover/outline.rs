//! A page's elements, as the extension holds them against those that the browser shows.

use serde::Serialize;

use super::Page;
use crate::charset::Language;

/// An element of the page as the site sent it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Outlined<'a> {
    /// In lower case, if the page is HTML.
    pub name: String,
    /// Its parent's index. Element 0 is the document.
    pub parent: usize,
    /// Decoded.
    pub attributes: Vec<(&'a str, &'a str)>,
    /// The text before each of its children, and that after the last. A script's is its source.
    pub texts: Vec<&'a str>,
}

impl Page<'_> {
    /// Every element in the document's order. A body that is neither HTML nor XML has none.
    pub fn outline(&self) -> Vec<Outlined<'_>> {
        if self.reading.language == Language::Other {
            return Vec::new();
        }
        let document = self.document();
        let outlined = |element| Outlined {
            name: String::from_utf8_lossy(document.tree.name(element)).into(),
            parent: document.tree[element].parent(),
            attributes: document.attributes(element).collect(),
            texts: document.own_texts(element),
        };
        (0..document.tree.len()).map(outlined).collect()
    }
}
