//! The elements of a page in the document's order, built from all of it or from announced tags alone.

mod outline;
mod sink;

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;

pub(crate) use outline::{Outline, Tag};
pub(crate) use sink::Sink;

/// Browsers stop nesting at about this depth, and a deeper stack makes tree building quadratic.
pub(crate) const MAX_DEPTH: usize = 512;

/// Elements that end only at their own end tag, and in which nothing matches.
pub(crate) const INERT: &str = "style title textarea iframe noscript";

/// Element 0 is the document.
#[derive(Default, derive_more::Index)]
pub(crate) struct Tree {
    #[index]
    elements: Vec<Element>,
    names: Vec<Vec<u8>>,
    name_ids: HashMap<Vec<u8>, u32>,
    /// The elements that are still open, outermost first.
    stack: Vec<usize>,
    /// Each element's position among the siblings with its name, and their count.
    typed_positions: OnceCell<Vec<(u32, u32)>>,
}

pub(crate) struct Element {
    name: u32,
    parent: u32,
    /// From 1.
    position: u32,
    children: u32,
    end: u32,
    opened_by: u32,
    closed_by: u32,
}

impl Element {
    pub fn parent(&self) -> usize {
        self.parent as usize
    }

    /// One past its last descendant. While it is open, that is beyond every element.
    pub fn end(&self) -> usize {
        self.end as usize
    }

    /// The index of the tag that made it.
    pub fn opened_by(&self) -> usize {
        self.opened_by as usize
    }

    /// The index of the tag that closed it. While it is open, that is beyond every tag.
    pub fn closed_by(&self) -> usize {
        self.closed_by as usize
    }
}

impl Tree {
    /// A count of tags that takes in all of them, and the end of the document if it was reached.
    pub const ALL_TAGS: usize = u32::MAX as usize;

    pub fn new() -> Self {
        let mut tree = Self::default();
        tree.open(b"", 0);
        tree
    }

    pub fn reserve(&mut self, elements: usize) {
        self.elements.reserve(elements);
    }

    /// Adds a last child to the innermost open element.
    pub fn open(&mut self, name: &[u8], tag: usize) -> usize {
        let name = self.name_ids.get(name).copied().unwrap_or_else(|| {
            self.name_ids.insert(name.into(), self.names.len() as u32);
            self.names.push(name.into());
            self.names.len() as u32 - 1
        });
        let parent = self.current();
        let position = self.elements.get_mut(parent).map_or(0, |parent| {
            parent.children += 1;
            parent.children
        });
        self.stack.push(self.elements.len());
        let (parent, opened_by, open) = (parent as u32, tag as u32, u32::MAX);
        self.elements.push(Element {
            name,
            parent,
            position,
            children: 0,
            end: open,
            opened_by,
            closed_by: open,
        });
        self.current()
    }

    /// Closes the innermost open element.
    pub fn close(&mut self, tag: usize) {
        if let Some(element) = self.stack.pop() {
            (self.elements[element].end, self.elements[element].closed_by) =
                (self.len() as u32, tag as u32);
        }
    }

    /// The innermost open element.
    pub fn current(&self) -> usize {
        self.stack.last().copied().unwrap_or(0)
    }

    /// How many elements are open, the document included.
    pub fn depth(&self) -> usize {
        self.stack.len()
    }

    pub fn len(&self) -> usize {
        self.elements.len()
    }

    /// How many elements the first `tags` tags made.
    pub fn len_after(&self, tags: usize) -> usize {
        self.elements.partition_point(|element| element.opened_by() < tags)
    }

    pub fn name(&self, element: usize) -> &[u8] {
        &self.names[self[element].name as usize]
    }

    /// The element and all that it holds.
    pub fn subtree(&self, element: usize) -> Range<usize> {
        element..self[element].end().min(self.len())
    }

    /// An element's position among its siblings, from 1, and their count.
    pub fn position(&self, element: usize, of_type: bool) -> (usize, usize) {
        let (position, count) = match of_type {
            true => self.typed_positions.get_or_init(|| self.count_by_type())[element],
            false => (self[element].position, self[self[element].parent()].children),
        };
        (position as usize, count as usize)
    }

    fn count_by_type(&self) -> Vec<(u32, u32)> {
        let mut counts = HashMap::new();
        let positions = self.elements.iter().map(|element| {
            *counts
                .entry((element.parent, element.name))
                .and_modify(|count| *count += 1)
                .or_insert(1)
        });
        let positions: Vec<u32> = positions.collect();
        let totals = self.elements.iter().map(|element| counts[&(element.parent, element.name)]);
        positions.into_iter().zip(totals).collect()
    }
}
