//! Follows the paths of a selector through the JSON of a body, and notes what must be opened for them.

use std::collections::btree_map::{BTreeMap, Entry};
use std::ops::Range;
use std::rc::Rc;

use jurat_claims::selectors::JsonPath;
use jurat_content::json::{self, Document, Extent, Trail};
use jurat_markup::BLOCK_LEN;

use crate::Result;
use crate::json_origin::{Lead, Origin, WRAPPERS};
use crate::proof::Class;

/// The JSON documents of one body. Each is parsed once.
pub struct JsonDraft<'a> {
    body: &'a [u8],
    roots: BTreeMap<Origin, Rc<Root<'a>>>,
    /// Those inside strings, by where the string starts in the body and how many hold it.
    inner: BTreeMap<(usize, usize), Rc<Document<'a>>>,
}

/// The document at which a selector's first path begins.
struct Root<'a> {
    document: Rc<Document<'a>>,
    opening: Range<usize>,
    is_escaped: bool,
}

/// Where some paths lead.
pub struct Reached<'a> {
    pub trails: Vec<Trail>,
    pub document: Rc<Document<'a>>,
    /// In the document.
    pub value: Range<usize>,
    /// How far a proof reads the body to get to the value's end.
    pub read_to: usize,
}

impl<'a> JsonDraft<'a> {
    pub fn new(body: &'a [u8]) -> Self {
        Self { body, roots: BTreeMap::new(), inner: BTreeMap::new() }
    }

    /// Follows `paths`, in which `[any]` stands for `row`. `end` is that of whatever holds the JSON.
    pub fn follow(
        &mut self,
        origin: &Origin,
        end: usize,
        paths: &[JsonPath],
        row: usize,
        open: &mut Vec<Range<usize>>,
    ) -> Result<Reached<'a>> {
        if !self.roots.contains_key(origin) {
            self.roots.insert(origin.clone(), self.parse(origin, end)?.into());
        }
        let root = self.roots[origin].clone();
        let (mut document, mut value, mut trails) = (root.document.clone(), 0..0, Vec::new());
        for (index, path) in paths.iter().enumerate() {
            if index > 0 {
                let key = (document.in_body(value.start), index);
                document = match self.inner.entry(key) {
                    Entry::Occupied(known) => known.get().clone(),
                    Entry::Vacant(new) => new.insert(document.parse_string(value)?.into()).clone(),
                };
            }
            let mut trail = Trail::default();
            (trail.hops, value) = document.locate(path, row)?;
            let is_open = index == 0 && !root.is_escaped;
            if is_open && origin.lead != Lead::Lines {
                (trail.opening, trail.root) = (root.opening.clone(), document.root());
                open.push(trail.opening.clone());
            }
            let mut container = trail.root;
            for (at, (step, hop)) in path.0.iter().zip(&mut trail.hops).enumerate() {
                if step.reads_all() {
                    hop.read_to = self.rounded(hop.read_to);
                } else if step.is_direct() && is_open && (at > 0 || origin.lead != Lead::Lines) {
                    open.push(container..container + 1);
                    open.extend(
                        hop.key
                            .iter()
                            .flat_map(|key| [key.range.clone(), key.colon..key.colon + 1]),
                    );
                }
                container = hop.value;
            }
            trails.push(trail);
        }
        let end = document.in_body(value.end.min(document.len()));
        Ok(Reached { read_to: self.rounded(end), trails, document, value })
    }

    /// The end of the block that holds a container's end, which so stays hidden.
    fn rounded(&self, end: usize) -> usize {
        end.next_multiple_of(BLOCK_LEN).min(self.body.len())
    }

    fn parse(&self, origin: &Origin, end: usize) -> Result<Root<'a>> {
        let (body, start) = (self.body, origin.start);
        let skip = |class: Class| {
            start + body[start..end].iter().take_while(|&&byte| class.contains(byte)).count()
        };
        let plain = |opening: Range<usize>, extent| {
            let document = Document::parse(body, opening.end..end, extent)?.into();
            Ok(Root { document, opening, is_escaped: false })
        };
        let after_blanks = skip(Class::Whitespace);
        let wrapper = WRAPPERS.iter().find(|wrapper| body[after_blanks..end].starts_with(wrapper));
        match (origin.lead, wrapper, &origin.layers[..]) {
            (Lead::Lines, ..) => plain(start..start, Extent::Lines),
            (Lead::Body, ..) => {
                let (name_end, guard) = (skip(Class::Callback), json::prefix_len(body));
                let is_comment = body[..guard].ends_with(b"/*");
                match body.get(name_end) {
                    Some(b'(') if guard == 0 || is_comment => {
                        plain(name_end..name_end + 1, Extent::Start)
                    }
                    _ => plain(0..guard, if is_comment { Extent::Start } else { Extent::Whole }),
                }
            }
            (Lead::Element, Some(wrapper), _) => {
                plain(after_blanks..after_blanks + wrapper.len(), Extent::Start)
            }
            (Lead::Script, ..) => {
                plain(skip(Class::Assignment)..skip(Class::Assignment), Extent::Start)
            }
            (_, _, []) => plain(start..start, Extent::Start),
            (_, _, layers) => {
                let document = Document::parse_escaped(body, start..end, layers)?.into();
                Ok(Root { document, opening: 0..0, is_escaped: true })
            }
        }
    }
}
