//! What the prover tells the verifier of one page. All of it is a hint: the proof checks every part.

use std::ops::Range;

use jurat_content::at_most;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::tree::Tag;

/// The verifier learns no offset in a page that is finer than this, but those of JSON.
pub const BLOCK_LEN: usize = 1024;
/// The most tags in the lists of one proof.
pub(crate) const MAX_TAGS: usize = 1 << 18;
pub(crate) const TOO_MANY_TAGS: Error = Error::TooLarge("262,144 tags between anchors and values");

/// Where the selected values of one body stand.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Announcement {
    /// The body starts with UTF-8's byte-order mark, which overrules the Content-Type.
    pub(crate) has_mark: bool,
    /// The page's own declaration of its charset, and whether that is in the tag's `content`.
    pub(crate) meta: Option<(Place, bool)>,
    /// The kind of each block that the proof reads, from the first.
    #[serde(deserialize_with = "at_most::<{ jurat_content::MAX_RECEIVED / BLOCK_LEN }, _, _>")]
    pub(crate) blocks: Vec<BlockKind>,
    #[serde(deserialize_with = "at_most::<512, _, _>")]
    pub(crate) lists: Vec<List>,
    /// One for each query.
    #[serde(deserialize_with = "at_most::<512, _, _>")]
    pub(crate) places: Vec<Place>,
}

/// A block of one kind takes fewer gates than one that may hold anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum BlockKind {
    Any,
    /// Wholly inside a script.
    Script,
    /// Wholly inside a style, and with no `<`.
    Style,
}

/// The tags from an anchor until the answers of its selectors cannot change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct List {
    /// It starts with the page's first tag, and not at an anchor.
    pub is_document: bool,
    /// The page has no later tag.
    pub is_complete: bool,
    pub blocks: Range<usize>,
    /// The element that `:any` stands for, by its place in the tree.
    pub row: usize,
    /// For each tag: its name, `>`, a byte of flags, and four bytes of bits.
    #[serde(with = "serde_bytes")]
    pub tags: Vec<u8>,
}

/// Where one value stands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Place {
    /// For a selector with `css:`.
    pub list: usize,
    /// Those that hold the element.
    pub element_blocks: Range<usize>,
    /// Those that hold the value.
    pub value_blocks: Range<usize>,
    /// The source of a value that is shown.
    #[serde(with = "serde_bytes")]
    pub shown: Vec<u8>,
    /// Where the JSON starts, if a path follows.
    pub json_start: usize,
}

impl List {
    pub fn write(tags: impl IntoIterator<Item = Tag>) -> Vec<u8> {
        let write =
            |tag: Tag| [&tag.name[..], &[b'>', tag.flags()], &tag.bits.to_le_bytes()].concat();
        tags.into_iter().flat_map(write).collect()
    }

    /// `tags_left` is how many more tags the proof may have.
    pub fn read(&self, tags_left: &mut usize) -> Result<Vec<Tag>, Error> {
        let (mut rest, mut tags) = (&self.tags[..], Vec::new());
        while !rest.is_empty() {
            *tags_left = tags_left.checked_sub(1).ok_or(TOO_MANY_TAGS)?;
            let name = memchr::memchr(b'>', rest).and_then(|len| rest.split_off(..len));
            let (Some(name), Some(&[_, flags @ 0..3, a, b, c, d])) = (name, rest.split_off(..6))
            else {
                return Err(Error::Invalid("a list of tags is malformed"));
            };
            let bits = u32::from_le_bytes([a, b, c, d]);
            tags.push(Tag {
                name: name.into(),
                is_end: flags == 1,
                is_self_closing: flags == 2,
                bits,
            });
        }
        Ok(tags)
    }
}

impl Tag {
    fn flags(&self) -> u8 {
        u8::from(self.is_end) | u8::from(self.is_self_closing) << 1
    }

    /// The symbol that ends this tag in the list's fold. No byte of a name is `>`.
    pub fn last_symbol(&self) -> u64 {
        u64::from(b'>') | u64::from(self.flags()) << 8 | u64::from(self.bits) << 10
    }
}

/// The blocks that hold the bytes from `first` to `last`.
pub(crate) fn blocks_between(first: usize, last: usize) -> Range<usize> {
    first / BLOCK_LEN..last / BLOCK_LEN + 1
}
