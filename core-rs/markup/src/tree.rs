//! The elements of a page as offsets into its source, with the tags that HTML lets a page leave out.
//!
//! Misnested formatting tags and content misplaced in tables are not moved, as a browser would move them.

use std::{collections::HashMap, ops::Range, rc::Rc};

use crate::{
    nesting::{self, HEADINGS, is_boundary, is_special, table_level},
    tokens::{Kind, Token, scan},
};

/// Deeper elements become siblings, as in browsers. This bounds the work for each tag.
const MAX_DEPTH: usize = 256;

/// Offsets and indexes of 32 bits halve the memory that a large page needs.
#[derive(Clone, Copy, Default)]
pub(crate) struct Span(u32, u32);

impl Span {
    fn new(range: &Range<usize>) -> Self {
        Self(range.start as u32, range.end as u32)
    }

    pub fn range(self) -> Range<usize> {
        self.0 as usize..self.1 as usize
    }
}

pub(crate) struct Element {
    pub name: Rc<str>,
    parent: Option<u32>,
    /// The start tag; empty if it is implied.
    pub tag: Span,
    /// The least source that shows where the element ends; empty if there is none.
    pub end: Span,
    /// The runs of text inside it, as indexes.
    pub runs: Span,
}

impl Element {
    pub fn parent(&self) -> Option<usize> {
        self.parent.map(|parent| parent as usize)
    }
}

/// Text between two tokens, without the blanks around it. Never empty.
pub(crate) struct Run {
    pub span: Span,
    pub owner: Option<usize>,
}

/// Elements and runs of text, each in source order.
#[derive(Default)]
pub(crate) struct Tree {
    pub elements: Vec<Element>,
    pub runs: Vec<Run>,
}

impl Tree {
    /// A whole page, of less than 4 GiB.
    pub fn of_page(source: &[u8]) -> Self {
        Builder::new(source, Section::BeforeHead).build()
    }

    /// A piece from the middle of a page, whose ancestors are unknown.
    pub fn of_fragment(source: &[u8]) -> Self {
        Builder::new(source, Section::Fragment).build()
    }

    /// An element and its ancestors, from the inside out.
    pub fn lineage(&self, element: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(element), |&element| self.elements[element].parent())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Section {
    BeforeHead,
    Head,
    Body,
    Fragment,
}

struct Builder<'a> {
    source: &'a [u8],
    section: Section,
    tree: Tree,
    stack: Vec<usize>,
    /// Each name seen, with how many such elements are open.
    open: HashMap<Rc<str>, usize>,
    /// What ends the elements that the current token ends.
    ender: Span,
    /// A `</body>` or `</html>` that no content has followed so far.
    page_end: Option<Span>,
}

impl<'a> Builder<'a> {
    fn new(source: &'a [u8], section: Section) -> Self {
        let (tree, stack, open, ender) = Default::default();
        Self { source, section, tree, stack, open, ender, page_end: None }
    }

    fn build(mut self) -> Tree {
        let mut position = 0;
        if self.section != Section::Fragment {
            position = if self.source.starts_with(b"\xef\xbb\xbf") { 3 } else { 0 };
            self.push("html", Span::default());
        }
        scan(self.source, |Token { kind, span }| {
            self.text(position..span.start);
            position = span.end;
            match kind {
                Kind::Start { name, self_closing } => return self.start(&name, self_closing, span),
                Kind::End { name } => self.end(&name, span),
                Kind::Aside => {}
            }
            false
        });
        self.text(position..self.source.len());
        self.ender = self.page_end.unwrap_or_default();
        self.close_from(0);
        self.tree
    }

    fn text(&mut self, gap: Range<usize>) {
        let text = self.source.get(gap.clone()).unwrap_or_default().trim_ascii_start();
        if !text.is_empty() {
            self.ender = Span::default();
            self.enter_section("", Span::default());
            let start = gap.end - text.len();
            let span = Span::new(&(start..start + text.trim_ascii_end().len()));
            self.tree.runs.push(Run { span, owner: self.stack.last().copied() });
            self.page_end = None;
        }
    }

    /// Returns whether the element stays open.
    fn start(&mut self, name: &str, self_closing: bool, span: Range<usize>) -> bool {
        // The name and one more byte show which tag this is; its attributes may be secret.
        self.ender = Span::new(&(span.start..span.end.min(span.start + name.len() + 2)));
        let tag = Span::new(&span);
        self.enter_section(name, tag);
        if self.section != Section::Fragment && matches!(name, "html" | "head" | "body") {
            return false;
        }
        self.close_implied(name);
        let is_foreign = ["svg", "math"].iter().any(|root| name == *root || self.is_open(root));
        let is_empty = nesting::is_void(name) || (self_closing && is_foreign);
        self.ender = Span::default();
        self.close_from(MAX_DEPTH - 1);
        self.push(name, tag);
        if is_empty {
            self.close_from(self.stack.len() - 1);
        }
        !is_empty
    }

    /// Opens the head or the body, if `name` is the first thing in it. Text has the empty name.
    fn enter_section(&mut self, name: &str, tag: Span) {
        let at_top = matches!(self.top(), "html" | "head");
        let own_tag = |section| if name == section { tag } else { Span::default() };
        match self.section {
            Section::BeforeHead if name == "html" => self.tree.elements[0].tag = tag,
            Section::BeforeHead | Section::Head if at_top && name != "html" => {
                if self.section == Section::BeforeHead {
                    self.push("head", own_tag("head"));
                    self.section = Section::Head;
                }
                if name != "head" && !nesting::belongs_in_head(name) {
                    self.close_from(1);
                    self.push("body", own_tag("body"));
                    self.section = Section::Body;
                }
            }
            _ => {}
        }
    }

    fn close_implied(&mut self, name: &str) {
        match name {
            "li" => self.close(&["li"], nesting::hides_list_items),
            "dd" | "dt" => self.close(&["dd", "dt"], nesting::hides_list_items),
            "option" | "optgroup" => self.close(&["option"], |_| true),
            "rt" | "rp" => self.close(&["rt", "rp"], |_| true),
            "a" => self.close(&["a"], is_special),
            "button" => self.close(&["button"], is_boundary),
            _ if table_level(name).is_some_and(|level| level > 0) => self.enter_table_part(name),
            _ => {}
        }
        if name == "optgroup" {
            self.close(&["optgroup"], |_| true);
        }
        if nesting::is_block(name) {
            self.close(&["p"], |open| is_boundary(open) || open == "button");
        }
        if HEADINGS.contains(&name) {
            self.close(HEADINGS, |_| true);
        }
    }

    fn enter_table_part(&mut self, part: &str) {
        let depths = 0..self.stack.len();
        if let Some(depth) = depths.clone().rfind(|&at| nesting::fits_in_table(part, self.name(at)))
        {
            self.close_from(depth + 1);
            for implied in nesting::implied_in_table(part, self.name(depth)) {
                self.push(implied, Span::default());
            }
        } else if let Some(depth) =
            depths.into_iter().find(|&at| table_level(self.name(at)).is_some())
        {
            self.close_from(depth);
        }
    }

    fn end(&mut self, name: &str, span: Range<usize>) {
        self.ender = Span::new(&span);
        let stops: fn(&str) -> bool = match name {
            "body" | "html" | "head" if self.section != Section::Fragment => {
                // Browsers put whatever follows these back where it was.
                self.page_end.get_or_insert(self.ender);
                return;
            }
            "template" => |_| false,
            // It ends the form, but nothing that is open inside it.
            "form" => |open| !matches!(open, "p" | "li" | "dd" | "dt" | "option"),
            "li" => |open| is_boundary(open) || matches!(open, "ul" | "ol"),
            "p" => |open| is_boundary(open) || open == "button",
            "body" | "html" => is_boundary,
            _ if table_level(name).is_some() => |open| matches!(open, "table" | "template"),
            _ if is_special(name) => is_boundary,
            _ => is_special,
        };
        let names = if HEADINGS.contains(&name) { HEADINGS } else { &[name] };
        if names.iter().any(|name| self.is_open(name)) {
            self.close(names, stops);
        } else if self.section == Section::Fragment
            && !self.stack.is_empty()
            && nesting::ends_with_parent(self.name(0), name)
            && !(0..self.stack.len()).any(|depth| stops(self.name(depth)))
        {
            self.close_from(0);
        }
    }

    /// Closes the innermost open element of these names, unless one that `stops` lies inside it.
    fn close(&mut self, names: &[&str], stops: fn(&str) -> bool) {
        if !names.iter().any(|name| self.is_open(name)) {
            return;
        }
        let is_named = |depth: &usize| names.contains(&self.name(*depth));
        let nearest =
            (0..self.stack.len()).rfind(|depth| is_named(depth) || stops(self.name(*depth)));
        if let Some(depth) = nearest.filter(is_named) {
            self.close_from(depth);
        }
    }

    fn close_from(&mut self, depth: usize) {
        for element in self.stack.drain(depth.min(self.stack.len())..) {
            let element = &mut self.tree.elements[element];
            element.end = self.ender;
            element.runs.1 = self.tree.runs.len() as u32;
            self.open.entry(element.name.clone()).and_modify(|count| *count -= 1);
        }
    }

    fn push(&mut self, name: &str, tag: Span) {
        let name =
            self.open.get_key_value(name).map_or_else(|| name.into(), |known| known.0.clone());
        *self.open.entry(name.clone()).or_default() += 1;
        let parent = self.stack.last().map(|&parent| parent as u32);
        let runs = Span(self.tree.runs.len() as u32, 0);
        self.stack.push(self.tree.elements.len());
        self.tree.elements.push(Element { name, parent, tag, end: Span::default(), runs });
        self.page_end = None;
    }

    fn is_open(&self, name: &str) -> bool {
        self.open.get(name).is_some_and(|&count| count > 0)
    }

    fn name(&self, depth: usize) -> &str {
        &self.tree.elements[self.stack[depth]].name
    }

    fn top(&self) -> &str {
        self.stack.len().checked_sub(1).map_or("", |depth| self.name(depth))
    }
}
