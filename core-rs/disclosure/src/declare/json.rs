//! Follows the paths of a selector through the JSON of a body, and notes what must be opened for them.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use jurat_content::json::{self, Document, Extent, Trail};
use jurat_markup::BLOCK_LEN;
use jurat_selectors::JsonPath;
use zeroize::Zeroizing;

use crate::check::{Lead, Origin, WRAPPERS};
use crate::proof::Class;
use crate::{Error, Result};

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

impl<'a> JsonDraft<'a> {
    pub fn new(body: &'a [u8]) -> Self {
        Self { body, roots: BTreeMap::new(), inner: BTreeMap::new() }
    }

    /// The trails of `paths`, where their value lies in the body, and its source without the layers of
    /// escapes around it. `end` is that of whatever holds the JSON.
    pub fn follow(
        &mut self,
        origin: &Origin,
        end: usize,
        paths: &[JsonPath],
        open: &mut Vec<Range<usize>>,
    ) -> Result<(Vec<Trail>, Range<usize>, Zeroizing<Vec<u8>>)> {
        if !self.roots.contains_key(origin) {
            self.roots.insert(origin.clone(), self.parse(origin, end)?.into());
        }
        let root = self.roots[origin].clone();
        let (mut document, mut value, mut trails) = (root.document.clone(), 0..0, Vec::new());
        for (index, path) in paths.iter().enumerate() {
            if index > 0 {
                let key = (document.in_body(value.start), index);
                if !self.inner.contains_key(&key) {
                    self.inner.insert(key, document.parse_string(value)?.into());
                }
                document = self.inner[&key].clone();
            }
            let mut trail = Trail::default();
            (trail.hops, value) = document.locate(path)?;
            let is_open = index == 0 && !root.is_escaped;
            if is_open && origin.lead != Lead::Lines {
                (trail.opening, trail.root) = (root.opening.clone(), document.root());
                open.push(trail.opening.clone());
            }
            let mut container = trail.root;
            for (at, (step, hop)) in path.0.iter().zip(&mut trail.hops).enumerate() {
                if !step.is_direct() {
                    // Where the container ends stays hidden.
                    hop.read_to = hop.read_to.next_multiple_of(BLOCK_LEN).min(self.body.len());
                } else if is_open && (at > 0 || origin.lead != Lead::Lines) {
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
        if value.end > document.len() {
            return Err(Error::user(
                "invalid_selection",
                "name one of the lines, as in `$[0]`, or reveal `body`",
            ));
        }
        let in_body = document.in_body(value.start)..document.in_body(value.end);
        Ok((trails, in_body, document.source(value).to_vec().into()))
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
