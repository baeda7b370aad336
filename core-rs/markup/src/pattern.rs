//! Locating `text:` selectors.

use std::{collections::BTreeMap, ops::Range};

use memchr::memmem::Finder;

use crate::{Error, Located, Target, check::check_pattern, locate::Page, tokens::unescape};

/// How many different spellings of one side are tried.
const MAX_SPELLINGS: usize = 4;
const MAX_ENTITY_LEN: usize = 34;
const MAX_SPACES: usize = 256;

struct Hit {
    context: Range<usize>,
    value: Range<usize>,
}

impl Page<'_> {
    /// The sides match the source as they are. Failing that, they match as a browser shows it, and the
    /// selector is narrowed to the source's spelling: `{} €` finds `&nbsp;&euro;`.
    pub fn locate_pattern(&self, sides: [&str; 2]) -> Result<Located, Error> {
        check_pattern(sides)?;
        let mut spellings = sides.map(|side| vec![side.to_owned()]);
        let mut best = self.nearest_hits(&spellings);
        if best.is_empty() && self.reading.has_entities {
            spellings = sides.map(|side| self.spellings(side));
            best = self.nearest_hits(&spellings);
        }
        match (best.pop_first(), best.len()) {
            (None, _) => Err(Error::NoMatch),
            (Some((_, (hit, [left, right]))), 0) => {
                let target = Target::Text { left: left.into(), right: right.into() };
                self.vetted(target, hit.context, hit.value)
            }
            (_, others) => Err(Error::SeveralPlaces(others + 1)),
        }
    }

    /// For each place where a value starts, the shortest value and the sides that give it.
    fn nearest_hits<'s>(
        &self,
        [lefts, rights]: &'s [Vec<String>; 2],
    ) -> BTreeMap<usize, (Hit, [&'s str; 2])> {
        let mut best = BTreeMap::<usize, (Hit, _)>::new();
        for sides in
            lefts.iter().flat_map(|left| rights.iter().map(move |right| [&**left, &**right]))
        {
            let [Some(left), Some(right)] = sides.map(|side| self.reading.encode(side)) else {
                continue;
            };
            for hit in hits(self.body, &left, &right) {
                if best.get(&hit.value.start).is_none_or(|known| hit.value.end < known.0.value.end)
                {
                    best.insert(hit.value.start, (hit, sides));
                }
            }
        }
        best
    }

    fn spellings(&self, text: &str) -> Vec<String> {
        let mut spellings = Vec::new();
        for found in self.find_shown(text, 0..self.body.len()) {
            let spelling = self.reading.decode_lossy(&self.body[found]).into_owned();
            if !spellings.contains(&spelling) {
                spellings.push(spelling);
            }
            if spellings.len() == MAX_SPELLINGS {
                break;
            }
        }
        spellings
    }

    /// The pieces of source that a browser would show as `text`, whatever their entities and spaces.
    pub fn find_shown(
        &self,
        text: &str,
        within: Range<usize>,
    ) -> impl Iterator<Item = Range<usize>> {
        let encoded = |c: char| self.reading.encode(&c.to_string()).map(Vec::from);
        let mut wanted: Vec<_> = text.chars().map(|c| (c, encoded(c))).collect();
        wanted.dedup_by(|one, other| one.0.is_whitespace() && other.0.is_whitespace());
        let spaces = ['\u{a0}', '\u{2009}', '\u{202f}'].into_iter().filter_map(encoded);
        let spaces: Vec<Vec<u8>> = spaces.chain(b" \t\r\n\x0c".map(|blank| vec![blank])).collect();
        let body = &self.body[..within.end];
        let starts_with_space = text.starts_with(char::is_whitespace);

        let space_len = move |at: usize| {
            let raw = spaces.iter().find(|space| body[at..].starts_with(space)).map(Vec::len);
            raw.or_else(|| self.entity(&body[at..], char::is_whitespace))
        };
        within.filter_map(move |start| {
            if starts_with_space && body[..start].last().is_some_and(u8::is_ascii_whitespace) {
                return None;
            }
            let mut at = start;
            for (c, raw) in &wanted {
                if c.is_whitespace() {
                    let ends = std::iter::successors(Some(at), |&at| Some(at + space_len(at)?));
                    at = ends.skip(1).take(MAX_SPACES).last()?;
                } else {
                    let raw = raw.as_ref().filter(|raw| body[at..].starts_with(raw)).map(Vec::len);
                    at += self.entity(&body[at..], |decoded| decoded == *c).or(raw)?;
                }
            }
            Some(start..at)
        })
    }

    /// The length of the entity that `source` starts with, if it is a wanted character.
    fn entity(&self, source: &[u8], wanted: impl Fn(char) -> bool) -> Option<usize> {
        if !self.reading.has_entities || !source.starts_with(b"&") {
            return None;
        }
        let len = source.iter().take(MAX_ENTITY_LEN).position(|&byte| byte == b';')? + 1;
        let decoded = unescape(str::from_utf8(&source[..len]).ok()?);
        decoded.parse().is_ok_and(wanted).then_some(len)
    }
}

/// Each `left` that `right` follows with no `<` in between, in time linear in the body.
fn hits(body: &[u8], left: &[u8], right: &[u8]) -> Vec<Hit> {
    let (lefts, rights) = (Finder::new(left), Finder::new(right));
    let mut hits = Vec::new();
    let (mut start, mut next_right, mut next_tag) = (0, 0, 0);
    let mut end = None;
    for at in lefts.find_iter(body) {
        start = start.max(at + left.len());
        if next_right < start {
            let Some(distance) = rights.find(&body[start..]) else { break };
            (next_right, end) = (start + distance, None);
        }
        while start < next_right && body[start].is_ascii_whitespace() {
            start += 1;
        }
        if next_tag < start {
            next_tag =
                memchr::memchr(b'<', &body[start..]).map_or(body.len(), |found| start + found);
        }
        if next_tag >= next_right {
            let end = *end.get_or_insert_with(|| body[..next_right].trim_ascii_end().len());
            hits.push(Hit { context: at..next_right + right.len(), value: start..end.max(start) });
        }
    }
    hits
}
