//! The whole page as a browser parses it. An honest prover proves only what this agrees with.

use std::ops::Range;

use html5ever::tendril::TendrilSink;
use html5ever::{LocalName, ParseOpts};
use zeroize::Zeroizing;

use super::source::Source;
use super::tokens::Kind;
use crate::charset::{Decoding, Language};
use crate::css::{Operator, Test, is_named};
use crate::entities::{unescape_attribute, unescape_text};
use crate::tree::{INERT, MAX_DEPTH, Sink, Tree};

/// Beyond this many nodes a page is read no further, so that memory stays bounded.
const MAX_NODES: usize = 1 << 20;
/// The limits are checked after each piece of this size.
const PIECE_LEN: usize = 4096;

pub(super) struct Document {
    pub tree: Tree,
    /// As a page without a doctype is.
    pub is_in_quirks_mode: bool,
    /// For each element.
    details: Vec<Details>,
    attributes: Vec<(LocalName, Range<u32>)>,
    /// The values of attributes.
    values: Zeroizing<String>,
    /// The visible text, and that of scripts and inert elements.
    texts: [Zeroizing<String>; 2],
    /// Which of the two is being written.
    hidden_depth: usize,
}

struct Details {
    attributes: Range<u32>,
    text: Range<u32>,
    is_hidden: bool,
    hides: bool,
}

impl Document {
    pub fn new(source: &Source, reading: &Decoding) -> Self {
        let mut document = Self {
            tree: Tree::new(),
            is_in_quirks_mode: false,
            details: vec![Details { attributes: 0..0, text: 0..0, is_hidden: false, hides: false }],
            attributes: Vec::new(),
            values: Zeroizing::default(),
            texts: Default::default(),
            hidden_depth: 0,
        };
        // A list that doubles as it grows would be the peak of a long page's proof.
        let (elements, texts) = source.count_nodes();
        let room = |count: usize| count.min(MAX_NODES) + PIECE_LEN;
        document.details.reserve(room(elements));
        document.tree.reserve(room(elements));
        match reading.language {
            Language::Html => {
                document.read_html(&reading.decode_lossy(source.body), room(elements + texts))
            }
            _ => document.read_xml(source, reading),
        }
        while document.tree.depth() > 0 {
            document.close();
        }
        document
    }

    /// Decoded, and with its blanks as they are. A `br` is one too.
    pub fn text(&self, element: usize) -> &str {
        let Details { text, is_hidden, .. } = &self.details[element];
        &self.texts[usize::from(*is_hidden)][wide(text)]
    }

    /// The text before each child of an element, and that after the last. A child that hides its own
    /// text, such as a script, follows an empty one.
    pub fn own_texts(&self, element: usize) -> Vec<&str> {
        let Details { text: own, is_hidden, .. } = &self.details[element];
        let (all, mut from) = (&self.texts[usize::from(*is_hidden)], own.start);
        let (mut texts, mut child) = (Vec::new(), element + 1);
        while child < self.tree.subtree(element).end {
            let inner = &self.details[child];
            let place = if inner.is_hidden == *is_hidden { inner.text.clone() } else { from..from };
            texts.push(&all[wide(&(from..place.start))]);
            (from, child) = (place.end, self.tree[child].end());
        }
        texts.push(&all[wide(&(from..own.end))]);
        texts
    }

    pub fn attribute(&self, element: usize, name: &[u8]) -> Option<&str> {
        self.attributes(element).find(|(own, _)| own.as_bytes() == name).map(|(_, value)| value)
    }

    pub fn attributes(&self, element: usize) -> impl Iterator<Item = (&str, &str)> {
        let own = &self.attributes[wide(&self.details[element].attributes)];
        own.iter().map(|(name, value)| (&**name, &self.values[wide(value)]))
    }

    pub fn passes(&self, element: usize, test: &Test) -> bool {
        test.passes(self.tree.name(element), &|name| {
            self.attribute(element, name).map(str::as_bytes)
        })
    }

    fn open(&mut self, name: &[u8], attributes: Range<u32>, hides: bool) {
        self.tree.open(name, 0);
        self.hidden_depth += usize::from(hides);
        let start = self.current_text().len() as u32;
        self.details.push(Details {
            attributes,
            text: start..start,
            is_hidden: self.hidden_depth > 0,
            hides,
        });
    }

    fn close(&mut self) {
        let (element, end) = (self.tree.current(), self.current_text().len() as u32);
        self.details[element].text.end = end;
        self.hidden_depth -= usize::from(self.details[element].hides);
        self.tree.close(0);
    }

    fn current_text(&mut self) -> &mut String {
        &mut self.texts[usize::from(self.hidden_depth > 0)]
    }

    fn read_html(&mut self, mut text: &str, expected_nodes: usize) {
        let sink = Sink::new();
        sink.nodes.borrow_mut().reserve(expected_nodes);
        let mut parser = html5ever::parse_document(sink, ParseOpts::default());
        while !text.is_empty() {
            let sink = &parser.tokenizer.sink.sink;
            if sink.nodes.borrow().len() > MAX_NODES
                || sink.greatest_depth.get() as usize > MAX_DEPTH
            {
                break;
            }
            let piece;
            (piece, text) = text.split_at(text.ceil_char_boundary(PIECE_LEN));
            parser.process(piece.into());
        }
        let sink = parser.finish();
        self.is_in_quirks_mode = sink.is_in_quirks_mode.get();
        let (nodes, names) = (sink.nodes.take(), sink.names.take());
        (self.attributes, self.values) = (sink.attributes.take(), sink.string.take().into());
        for (name, _) in
            self.attributes.iter_mut().filter(|(name, _)| name.contains(char::is_uppercase))
        {
            *name = name.to_ascii_lowercase();
        }
        let names: Vec<_> =
            names.iter().map(|name| name.local.as_bytes().to_ascii_lowercase()).collect();

        // For each open element, the sibling that comes after it.
        let (mut next, mut resume) = (nodes[0].first_child, Vec::new());
        loop {
            if next == 0 {
                let Some(sibling) = resume.pop() else { return };
                self.close();
                next = sibling;
                continue;
            }
            let node = &nodes[next as usize];
            let Some(name) = node.name.map(|name| &names[name as usize][..]) else {
                self.texts[usize::from(self.hidden_depth > 0)]
                    .push_str(&self.values[wide(&node.content)]);
                next = node.next;
                continue;
            };
            if name == b"br" {
                self.current_text().push(' ');
            }
            self.open(name, node.content.clone(), name == b"script" || is_named(name, INERT));
            resume.push(node.next);
            next = if name == b"template" { 0 } else { node.first_child };
        }
    }

    /// It stops where the document stops being well formed.
    fn read_xml(&mut self, source: &Source, reading: &Decoding) {
        let decode = |range: Range<usize>| reading.decode_lossy(&source.body[range]);
        let mut at = 0;
        for token in source.tokens_from(0) {
            let gap = std::mem::replace(&mut at, token.span().end)..token.span().start;
            if !gap.is_empty() {
                self.current_text().push_str(&unescape_text(&decode(gap)));
            }
            match token.kind {
                _ if self.tree.len() > MAX_NODES || self.tree.depth() > MAX_DEPTH => return,
                Kind::Cdata => self.current_text().push_str(&decode(token.span())),
                Kind::Start { is_self_closing } => {
                    let (tag, first) = (source.start_tag(token), self.attributes.len() as u32);
                    for (name, value) in tag.attributes() {
                        let start = self.values.len() as u32;
                        self.values.push_str(&unescape_attribute(&reading.decode_lossy(value)));
                        self.attributes.push((
                            reading.decode_lossy(name).into(),
                            start..self.values.len() as u32,
                        ));
                    }
                    self.open(
                        reading.decode_lossy(&tag.name).as_bytes(),
                        first..self.attributes.len() as u32,
                        false,
                    );
                    if is_self_closing {
                        self.close();
                    }
                }
                Kind::End => {
                    let name = source.announce(token, &[]).name;
                    if reading.decode_lossy(&name).as_bytes() != self.tree.name(self.tree.current())
                    {
                        return;
                    }
                    self.close();
                }
                _ => {}
            }
        }
    }
}

/// Makes a test match ids and classes in any case, as a browser does in quirks mode and a proof never does.
pub(super) fn ignore_case_of_labels(test: &mut Test) {
    match test {
        Test::Attribute(test) => {
            if let (b"id", Operator::Equals) | (b"class", Operator::HasWord) =
                (&test.name[..], test.operator)
            {
                test.ignores_case = true;
                test.value.make_ascii_lowercase();
            }
        }
        Test::Not(inner) => ignore_case_of_labels(inner),
        Test::All(parts) | Test::Any(parts) => parts.iter_mut().for_each(ignore_case_of_labels),
        Test::Name { .. } => {}
    }
}

fn wide(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}
