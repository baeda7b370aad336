//! What `html5ever` builds into: linked nodes in one list, with all their text in one string.

use std::borrow::Cow;
use std::cell::{Cell, Ref, RefCell};
use std::collections::HashMap;
use std::ops::Range;

use html5ever::interface::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::tendril::StrTendril;
use html5ever::{Attribute, LocalName, QualName};

/// The handle of every comment. None is kept.
const COMMENT: u32 = u32::MAX;

/// An element or a text. Node 0 is the document, so a link of 0 leads nowhere.
#[derive(Clone, Default)]
pub(crate) struct Node {
    /// An index into the names. A text has none.
    pub name: Option<u32>,
    /// Of the attributes, or for a text of the string.
    pub content: Range<u32>,
    pub parent: u32,
    pub first_child: u32,
    pub next: u32,
    last_child: u32,
    previous: u32,
    depth: u32,
}

#[derive(Default)]
pub(crate) struct Sink {
    pub nodes: RefCell<Vec<Node>>,
    pub names: RefCell<Vec<QualName>>,
    name_ids: RefCell<HashMap<QualName, u32>>,
    /// Each with its value's place in the string.
    pub attributes: RefCell<Vec<(LocalName, Range<u32>)>>,
    pub string: RefCell<String>,
    /// The node that got the latest comment: a way to ask for the innermost open element.
    pub comment_parent: Cell<u32>,
    /// Whether the parser has met an error.
    pub erred: Cell<bool>,
    /// Whether it has put a node anywhere but at the end.
    pub rearranged: Cell<bool>,
    pub greatest_depth: Cell<u32>,
    pub is_in_quirks_mode: Cell<bool>,
}

impl Sink {
    pub fn new() -> Self {
        Self { nodes: vec![Node::default()].into(), ..Self::default() }
    }

    fn store(&self, text: &str) -> Range<u32> {
        let mut string = self.string.borrow_mut();
        string.push_str(text);
        (string.len() - text.len()) as u32..string.len() as u32
    }

    fn add(&self, node: Node) -> u32 {
        self.nodes.borrow_mut().push(node);
        self.nodes.borrow().len() as u32 - 1
    }

    /// Puts a child before `next`, or at the end if that is 0.
    fn insert(&self, parent: u32, next: u32, child: NodeOrText<u32>) {
        let links = |nodes: &[Node]| match next {
            0 => nodes[parent as usize].last_child,
            _ => nodes[next as usize].previous,
        };
        let child = match child {
            NodeOrText::AppendNode(COMMENT) => return self.comment_parent.set(parent),
            NodeOrText::AppendNode(node) => node,
            NodeOrText::AppendText(text) => {
                let (content, previous) = (self.store(&text), links(&self.nodes.borrow()));
                if let Node { name: None, content: before, .. } =
                    &mut self.nodes.borrow_mut()[previous as usize]
                    && previous != 0
                    && before.end == content.start
                {
                    before.end = content.end;
                    return;
                }
                self.add(Node { content, ..Node::default() })
            }
        };
        self.unlink(child);
        let nodes = &mut *self.nodes.borrow_mut();
        let (previous, depth) = (links(nodes), nodes[parent as usize].depth + 1);
        let node = &mut nodes[child as usize];
        (node.parent, node.previous, node.next, node.depth) = (parent, previous, next, depth);
        self.greatest_depth.set(self.greatest_depth.get().max(depth));
        link(nodes, parent, previous, child);
        link(nodes, parent, child, next);
    }

    fn unlink(&self, node: u32) {
        let nodes = &mut *self.nodes.borrow_mut();
        let Node { parent, previous, next, depth, .. } = nodes[node as usize];
        if depth > 0 {
            link(nodes, parent, previous, next);
            nodes[node as usize].depth = 0;
        }
    }
}

/// Makes two children of `parent` neighbours. Either may be 0, for that end of the list.
fn link(nodes: &mut [Node], parent: u32, left: u32, right: u32) {
    match left {
        0 => nodes[parent as usize].first_child = right,
        _ => nodes[left as usize].next = right,
    }
    match right {
        0 => nodes[parent as usize].last_child = left,
        _ => nodes[right as usize].previous = left,
    }
}

impl TreeSink for Sink {
    type Handle = u32;
    type Output = Self;
    type ElemName<'a> = Ref<'a, QualName>;

    fn finish(self) -> Self {
        self
    }

    fn parse_error(&self, message: Cow<'static, str>) {
        // The slash of `<div/>` is ignored, whatever surrounds the tag.
        if message != "Unacknowledged self-closing tag" {
            self.erred.set(true);
        }
    }

    fn get_document(&self) -> u32 {
        0
    }

    fn elem_name<'a>(&'a self, node: &'a u32) -> Ref<'a, QualName> {
        let name = self.nodes.borrow()[*node as usize].name.unwrap_or(0);
        Ref::map(self.names.borrow(), |names| &names[name as usize])
    }

    fn create_element(&self, name: QualName, attributes: Vec<Attribute>, _: ElementFlags) -> u32 {
        let name = *self.name_ids.borrow_mut().entry(name).or_insert_with_key(|name| {
            self.names.borrow_mut().push(name.clone());
            self.names.borrow().len() as u32 - 1
        });
        let mut all = self.attributes.borrow_mut();
        let start = all.len() as u32;
        all.extend(attributes.into_iter().map(|Attribute { name, value }| {
            let written = match name.prefix.filter(|prefix| !prefix.is_empty()) {
                Some(prefix) => format!("{prefix}:{}", name.local).into(),
                None => name.local,
            };
            (written, self.store(&value))
        }));
        self.add(Node { name: Some(name), content: start..all.len() as u32, ..Node::default() })
    }

    fn create_comment(&self, _: StrTendril) -> u32 {
        COMMENT
    }

    fn create_pi(&self, _: StrTendril, _: StrTendril) -> u32 {
        COMMENT
    }

    fn append(&self, parent: &u32, child: NodeOrText<u32>) {
        self.insert(*parent, 0, child);
    }

    fn append_based_on_parent_node(&self, table: &u32, outer: &u32, child: NodeOrText<u32>) {
        self.rearranged.set(true);
        let is_attached = self.nodes.borrow()[*table as usize].depth > 0;
        if is_attached {
            self.append_before_sibling(table, child)
        } else {
            self.append(outer, child)
        }
    }

    fn append_before_sibling(&self, sibling: &u32, child: NodeOrText<u32>) {
        self.rearranged.set(true);
        let parent = self.nodes.borrow()[*sibling as usize].parent;
        self.insert(parent, *sibling, child);
    }

    fn remove_from_parent(&self, node: &u32) {
        self.rearranged.set(true);
        self.unlink(*node);
    }

    fn reparent_children(&self, node: &u32, new_parent: &u32) {
        self.rearranged.set(true);
        let first_child = || self.nodes.borrow()[*node as usize].first_child;
        while first_child() != 0 {
            self.append(new_parent, NodeOrText::AppendNode(first_child()));
        }
    }

    /// Whoever reads the nodes skips a template's children.
    fn get_template_contents(&self, template: &u32) -> u32 {
        *template
    }

    fn same_node(&self, a: &u32, b: &u32) -> bool {
        a == b
    }

    fn allow_declarative_shadow_roots(&self, _: &u32) -> bool {
        false
    }

    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}

    fn set_quirks_mode(&self, mode: QuirksMode) {
        self.is_in_quirks_mode.set(mode == QuirksMode::Quirks);
    }

    /// A second `<body>` adds its attributes to the first.
    fn add_attrs_if_missing(&self, node: &u32, added: Vec<Attribute>) {
        let (mut all, mut nodes) = (self.attributes.borrow_mut(), self.nodes.borrow_mut());
        let own = &mut nodes[*node as usize].content;
        // Each time copies those that it has, so a page of such tags must not go on for ever.
        if own.len() < 64 && !added.is_empty() {
            let start = all.len() as u32;
            all.extend_from_within(own.start as usize..own.end as usize);
            all.extend(added.into_iter().map(|it| (it.name.local, self.store(&it.value))));
            *own = start..all.len() as u32;
        }
    }
}
