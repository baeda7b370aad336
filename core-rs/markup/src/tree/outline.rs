//! Builds a tree from the names of tags, as the verifier must, and stops where they need repair.
//!
//! How a browser repairs tags depends on text and on ancestors, and neither is announced.

use html5ever::tokenizer::{self, Doctype, TagKind, Token, TokenSink, TokenSinkResult};
use html5ever::tree_builder::{TreeBuilder, TreeBuilderOpts};

use super::{MAX_DEPTH, Sink, Tree};
use crate::charset::Language;
use crate::css::{Test, is_named};

const VOID: &str = "area base br col embed hr img input link meta param source track wbr";
const ONLY_IN_SVG: &str = "g text tspan textpath defs symbol path circle rect line use desc";

/// All that is announced of a tag.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tag {
    /// Empty for the end tag of a script, a template or an inert element, which follows its start tag.
    pub name: Vec<u8>,
    pub is_end: bool,
    pub is_self_closing: bool,
    /// Which of the list's tests it passes.
    pub bits: u32,
}

#[derive(Default)]
pub(crate) struct Outline {
    pub tree: Tree,
    /// The element that the first tag made, unless the list is a whole document.
    pub anchor: Option<usize>,
    /// How many tags are in the tree. The next one, if there is one, needs repair or lies past the anchor.
    pub tags: usize,
    pub needs_repair: bool,
    /// The bits of each element that has a tag.
    bits: Vec<Option<u32>>,
}

impl Outline {
    /// With `is_complete`, the document ends after the last tag. That end counts as one more tag.
    pub fn new(
        tags: impl IntoIterator<Item = Tag>,
        language: Language,
        is_document: bool,
        is_complete: bool,
    ) -> Self {
        let mut outline = Self { tree: Tree::new(), bits: vec![None], ..Self::default() };
        let mut html = (language == Language::Html).then(Html::new);
        for tag in tags {
            if outline.anchor.is_some_and(|anchor| outline.tree[anchor].closed_by() < outline.tags)
            {
                return outline;
            }
            let is_anchor = outline.tags == 0 && !is_document;
            let fits = match &mut html {
                Some(html) => html.add(&mut outline, &tag, is_document),
                None => outline.add_xml(&tag),
            };
            if !fits || (is_anchor && tag.is_end) || outline.tree.depth() > MAX_DEPTH {
                outline.needs_repair = true;
                return outline;
            }
            outline.bits.resize(outline.tree.len(), None);
            if !tag.is_end {
                outline.bits[outline.tree.len() - 1] = Some(tag.bits);
            }
            outline.anchor = outline.anchor.or(is_anchor.then(|| outline.tree.len() - 1));
            outline.tags += 1;
        }
        while is_complete && outline.tree.depth() > 0 {
            outline.tree.close(outline.tags);
        }
        outline
    }

    /// The elements that can match.
    pub fn scope(&self) -> std::ops::Range<usize> {
        let all = self.anchor.map_or(1..self.tree.len(), |anchor| self.tree.subtree(anchor));
        all.start..all.end.min(self.bits.len())
    }

    /// Whether an element passes a test, which has this `bit` in the list if it reads attributes.
    pub fn passes(&self, element: usize, test: &Test, bit: Option<usize>) -> bool {
        match self.bits[element].zip(bit) {
            Some((bits, bit)) => bits >> bit & 1 == 1,
            None => test.passes(self.tree.name(element), &|_| None),
        }
    }

    /// Whether the page has a start tag for this element.
    pub fn has_tag(&self, element: usize) -> bool {
        self.bits[element].is_some()
    }

    fn add_xml(&mut self, tag: &Tag) -> bool {
        if !tag.is_end {
            self.tree.open(&tag.name, self.tags);
        }
        let fits = !tag.name.is_empty() && self.tree.name(self.tree.current()) == tag.name;
        if fits && (tag.is_end || tag.is_self_closing) {
            self.tree.close(self.tags);
        }
        fits
    }
}

/// The standard's tree builder. While it repairs nothing, its nodes have the numbers of the tree's.
struct Html {
    builder: TreeBuilder<u32, Sink>,
    /// Whether it reads raw text, in which it takes nothing but the end tag.
    is_in_raw_text: bool,
}

impl Html {
    fn new() -> Self {
        let builder = TreeBuilder::new(Sink::new(), TreeBuilderOpts::default());
        let doctype = Doctype { name: Some("html".into()), ..Doctype::default() };
        let _ = builder.process_token(Token::DoctypeToken(doctype), 1);
        Self { builder, is_in_raw_text: false }
    }

    /// Returns whether the tag fits without repair.
    fn add(&mut self, outline: &mut Outline, tag: &Tag, is_document: bool) -> bool {
        let (tree, index) = (&mut outline.tree, outline.tags);
        if index == 0 && !is_document {
            for name in ancestors(&tag.name) {
                self.feed(tree, &Tag { name: name.as_bytes().into(), ..Tag::default() }, 0);
            }
        }
        let is_unnamed = tag.name.is_empty();
        if (self.is_in_raw_text && !is_unnamed) || (is_unnamed && !tag.is_end) {
            return false;
        }
        // Whatever follows these goes back into the element that was open.
        if tag.is_end && is_named(&tag.name, "body html") {
            return true;
        }
        let (before, elements) = (tree.current(), tree.len());
        let name = if is_unnamed { tree.name(before).into() } else { tag.name.clone() };
        if !self.feed(tree, &Tag { name, ..*tag }, index) {
            return false;
        }
        // In a fragment a stray end tag might close an ancestor, unless no such element is ever open.
        let is_stray = tag.is_end && tree.current() == before;
        let is_harmless = is_stray && (is_document || is_named(&tag.name, VOID));
        (!self.builder.sink.erred.take() || is_harmless) && (tag.is_end || tree.len() > elements)
    }

    /// Returns whether the builder only added to the end of the tree.
    fn feed(&mut self, tree: &mut Tree, tag: &Tag, index: usize) -> bool {
        let token = tokenizer::Tag {
            kind: if tag.is_end { TagKind::EndTag } else { TagKind::StartTag },
            name: String::from_utf8_lossy(&tag.name).into(),
            self_closing: tag.is_self_closing,
            attrs: Vec::new(),
            had_duplicate_attributes: false,
        };
        let result = self.builder.process_token(Token::TagToken(token), 1);
        self.is_in_raw_text = matches!(result, TokenSinkResult::RawData(_));
        if !self.is_in_raw_text {
            let _ = self.builder.process_token(Token::CommentToken("".into()), 1);
        }
        let sink = &self.builder.sink;
        if sink.rearranged.get() || result == TokenSinkResult::Plaintext {
            return false;
        }
        let close_down_to = |tree: &mut Tree, node: u32| {
            while tree.current() > node as usize {
                tree.close(index);
            }
            tree.current() == node as usize
        };
        for node in &sink.nodes.borrow()[tree.len()..] {
            let Some(name) = node.name.filter(|_| close_down_to(tree, node.parent)) else {
                return false;
            };
            tree.open(
                &sink.names.borrow()[name as usize].local.as_bytes().to_ascii_lowercase(),
                index,
            );
        }
        self.is_in_raw_text || close_down_to(tree, sink.comment_parent.get())
    }
}

/// The start tags that must come before an anchor with this name.
fn ancestors(name: &[u8]) -> &'static [&'static str] {
    match name {
        b"html" | b"head" | b"body" => &[],
        b"td" | b"th" => &["table", "tbody", "tr"],
        b"tr" => &["table", "tbody"],
        b"tbody" | b"thead" | b"tfoot" | b"caption" | b"colgroup" | b"col" => &["table"],
        b"option" | b"optgroup" => &["select"],
        _ if is_named(name, ONLY_IN_SVG) => &["svg"],
        _ => &["body"],
    }
}
