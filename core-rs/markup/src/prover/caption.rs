//! Selectors that tie a value of a page to its caption.

use jurat_claims::is_affix;
use jurat_claims::selectors::{CaptionPair, Locator, Selector};

use super::Page;
use super::document::Document;
use super::suggest::{is_plain, lineage, paths};
use crate::charset::Language;
use crate::entities::collapse;
use crate::numbers::require_whole_amount;

/// How many elements may wrap a value inside the one that has its caption.
const MAX_WRAPPERS: usize = 6;
/// How many anchors are tried for one container.
const MAX_ANCHORS: usize = 2;

impl Page<'_> {
    /// Other selectors for the place of `value`, each with that of a caption, the likeliest first. Not
    /// every pair can be proven, and some select more text than `value` does.
    pub fn captions(&self, value: &Selector) -> Vec<[Locator; 2]> {
        let element = || self.expected(&[(value, true)], 0).ok()?.pop()??.element;
        let (Selector::Value(locator), Language::Html, None, Some(element)) =
            (value, self.reading.language, value.row(), element())
        else {
            return Vec::new();
        };
        let document = self.document();
        if let Some(attribute) = locator.element.as_ref().and_then(|it| it.attribute.as_deref()) {
            let id = document.attribute(element, b"id").filter(|id| is_plain(id));
            let is_input = document.tree.name(element) == b"input" && attribute == "value";
            return Vec::from_iter(id.filter(|_| is_input).map(Locator::labelled_input));
        }
        let (text, mut found) = (squeeze(document.text(element)), Vec::new());
        let anchored = |element| paths(document, element, &[]).take(MAX_ANCHORS);
        for ancestor in lineage(&document.tree, element).take(MAX_WRAPPERS) {
            if let Some(caption) = leading_text(document, ancestor) {
                found
                    .extend(anchored(ancestor).map(|it| Locator::after_first_child(&it, &caption)));
            }
            if squeeze(document.text(ancestor)) != text {
                break;
            }
            for (pair, container) in pairs(document, ancestor) {
                found.extend(anchored(container).map(|it| pair.selectors(&it)));
            }
        }
        found
    }
}

/// The pairs of which `element` may be the value, each with its container.
fn pairs(document: &Document, element: usize) -> Vec<(CaptionPair, usize)> {
    let tree = &document.tree;
    let (parent, (position, _)) = (tree[element].parent(), tree.position(element, true));
    match tree.name(element) {
        b"dd" => vec![(CaptionPair::Term(position), parent)],
        b"td" | b"th" => {
            let ((cell, cells), (row, _)) =
                (tree.position(element, false), tree.position(parent, false));
            let table = tree[tree[parent].parent()].parent();
            let column =
                |has_head| CaptionPair::Column { has_head, row, cell, from_end: cells + 1 - cell };
            vec![
                (column(true), table),
                (column(false), table),
                (CaptionPair::Heading(position), parent),
            ]
        }
        _ => Vec::new(),
    }
}

/// The text of the first child of `element`, if that could name the rest of its text.
fn leading_text(document: &Document, element: usize) -> Option<String> {
    let tree = &document.tree;
    let child = Some(element + 1).filter(|child| tree.subtree(element).contains(child))?;
    // In a table with headers, the cell before a value is another value.
    let table = tree[tree[element].parent()].parent();
    if tree.name(element) == b"tr" && tree.subtree(table).any(|it| tree.name(it) == b"thead") {
        return None;
    }
    let text = collapse(document.text(child));
    let comes_first = squeeze(document.text(element)).starts_with(&squeeze(&text));
    // The value must stay provable as a hidden number, so the caption is neither its currency nor its sign.
    let is_apart = !is_affix(&text) && require_whole_amount(&text, "", false).is_ok();
    (comes_first && is_apart).then_some(text)
}

/// Leaves out every kind of space, which the tags between two texts may or may not add.
fn squeeze(text: &str) -> String {
    text.split_whitespace().collect()
}
