//! A page's source as the proof sees it: its tags, their bits, and the text between them.

use std::ops::Range;

use zeroize::Zeroizing;

use super::tokens::{Kind, RawTag, Token, scan};
use crate::announcement::{BLOCK_LEN, BlockKind};
use crate::charset::Language;
use crate::css::Test;
use crate::entities::LITERAL_AMPERSAND;
use crate::proof::Content;
use crate::tree::Tag;

pub(super) struct Source<'a> {
    pub body: &'a [u8],
    is_html: bool,
    tokens: Vec<Token>,
    /// Whether the tokens reach the body's end.
    pub is_whole: bool,
}

/// A start tag's name and attributes. In HTML the names are in lower case.
pub(super) struct StartTag<'a> {
    body: &'a [u8],
    pub name: Vec<u8>,
    attributes: Vec<(Vec<u8>, Range<usize>)>,
}

/// Bytes with each run of blanks made one space and none at the start, and where each stood.
#[derive(Default)]
pub(super) struct Text {
    pub bytes: Zeroizing<Vec<u8>>,
    /// Each place in `bytes` from which they are consecutive in the body, with its offset there.
    runs: Vec<(u32, u32)>,
    /// The places of the ampersands that start no entity.
    literal_ampersands: Vec<usize>,
    /// The places that follow a digit and a tag, ascending.
    tags_after_digits: Vec<usize>,
}

impl<'a> Source<'a> {
    pub fn new(body: &'a [u8], language: Language) -> Self {
        let is_html = language == Language::Html;
        let (tokens, end) = if language == Language::Other {
            (Vec::new(), body.len())
        } else {
            scan(body, is_html)
        };
        Self { body, is_html, tokens, is_whole: end == body.len() }
    }

    /// The tags that a list can announce, from the first that starts at `offset` or later.
    pub fn tags_from(&self, offset: usize) -> impl Iterator<Item = Token> {
        self.tokens_from(offset).filter(Token::is_tag)
    }

    pub fn tokens_from(&self, offset: usize) -> impl Iterator<Item = Token> {
        self.tokens[self.tokens.partition_point(|token| token.span().start < offset)..]
            .iter()
            .copied()
    }

    /// About how many elements and how many texts a parser will make.
    pub fn count_nodes(&self) -> (usize, usize) {
        let starts = self.tokens.iter().filter(|it| matches!(it.kind, Kind::Start { .. }));
        let gaps = self.tokens.windows(2).filter(|pair| pair[0].span().end < pair[1].span().start);
        (starts.count(), gaps.count())
    }

    pub fn start_tag(&self, token: Token) -> StartTag<'a> {
        let tag = RawTag::at(self.body, token.span().start);
        let name = self.name(tag.name);
        StartTag {
            body: self.body,
            name,
            attributes: tag.map(|(name, value)| (self.name(name), value)).collect(),
        }
    }

    fn name(&self, written: &[u8]) -> Vec<u8> {
        if self.is_html { written.to_ascii_lowercase() } else { written.into() }
    }

    /// What a list with these tests announces of a tag.
    pub fn announce(&self, token: Token, tests: &[&Test]) -> Tag {
        match token.kind {
            Kind::Start { is_self_closing } => {
                let tag = self.start_tag(token);
                let bits = tests
                    .iter()
                    .rev()
                    .fold(0, |bits, test| bits << 1 | u32::from(tag.passes(test)));
                Tag { name: tag.name, is_end: false, is_self_closing, bits }
            }
            Kind::End => Tag {
                name: self.name(RawTag::at(self.body, token.span().start).name),
                is_end: true,
                ..Tag::default()
            },
            _ => Tag { is_end: true, ..Tag::default() },
        }
    }

    /// The kinds of the first `count` blocks.
    pub fn blocks(&self, count: usize) -> Vec<BlockKind> {
        let mut kinds = vec![BlockKind::Any; count];
        for token in
            self.tokens.iter().filter(|token| matches!(token.kind, Kind::Script | Kind::Style))
        {
            let Range { start, end } = token.span();
            let before_end = kinds.iter_mut().enumerate().take(end / BLOCK_LEN);
            for (block, kind) in before_end.skip(start.div_ceil(BLOCK_LEN)) {
                *kind = match token.kind {
                    Kind::Script => BlockKind::Script,
                    _ if self.body[block * BLOCK_LEN..][..BLOCK_LEN].contains(&b'<') => {
                        BlockKind::Any
                    }
                    _ => BlockKind::Style,
                };
            }
        }
        kinds
    }

    /// What a reader of this `content` reads in `range`, which cuts no token.
    pub fn text(&self, range: Range<usize>, content: Content) -> Text {
        let mut text = Text::default();
        if matches!(content, Content::Bytes | Content::Inert) {
            text.extend(self.body, range);
            return text;
        }
        let mut at = range.start;
        for token in self.tokens_from(range.start).take_while(|token| token.span().end <= range.end)
        {
            let span = token.span();
            if content == Content::Script {
                if token.kind == Kind::Script {
                    text.extend(
                        self.body,
                        span.start..self.body.len().min(span.end + "</script".len()),
                    );
                }
                continue;
            }
            text.extend(self.body, std::mem::replace(&mut at, span.end)..span.start);
            match token.kind {
                Kind::Start { .. } | Kind::End
                    if self.is_html
                        && RawTag::at(self.body, span.start).name.eq_ignore_ascii_case(b"br") =>
                {
                    text.push(b' ', span.end - 1);
                }
                Kind::Start { .. } | Kind::End
                    if text.bytes.last().is_some_and(u8::is_ascii_digit) =>
                {
                    text.tags_after_digits.push(text.bytes.len());
                }
                Kind::Cdata => {
                    for offset in span.filter(|&offset| self.body[offset] != b']') {
                        text.literal_ampersands
                            .extend((self.body[offset] == b'&').then_some(text.bytes.len()));
                        text.push(self.body[offset], offset);
                    }
                }
                _ => {}
            }
        }
        if content == Content::Text {
            text.extend(self.body, at..range.end);
        }
        text
    }
}

impl StartTag<'_> {
    /// Where the value of the first attribute with this name lies.
    pub fn attribute(&self, name: &[u8]) -> Option<Range<usize>> {
        self.attributes.iter().find(|(own, _)| own == name).map(|(_, value)| value.clone())
    }

    pub fn attributes(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        self.attributes.iter().map(|(name, value)| (&name[..], &self.body[value.clone()]))
    }

    pub fn passes(&self, test: &Test) -> bool {
        test.passes(&self.name, &|name| self.attribute(name).map(|value| &self.body[value]))
    }
}

impl Text {
    fn extend(&mut self, body: &[u8], range: Range<usize>) {
        range.for_each(|offset| self.push(body[offset], offset));
    }

    fn push(&mut self, byte: u8, offset: usize) {
        let byte = if byte.is_ascii_whitespace() { b' ' } else { byte };
        if byte == b' ' && self.bytes.last().is_none_or(|last| *last == b' ') {
            return;
        }
        let (place, offset) = (self.bytes.len() as u32, offset as u32);
        if self.runs.last().is_none_or(|(start, from)| from + (place - start) != offset) {
            self.runs.push((place, offset));
        }
        self.bytes.push(byte);
    }

    /// Where the byte at `place` stands in the body.
    pub fn offset(&self, place: usize) -> usize {
        let (start, from) =
            self.runs[self.runs.partition_point(|(start, _)| *start as usize <= place) - 1];
        from as usize + place - start as usize
    }

    /// The places in `range` where a tag parts two digits, counted from its start.
    pub fn splits(&self, range: Range<usize>) -> Vec<usize> {
        let places = self.tags_after_digits.iter().filter(|&&place| {
            range.start < place && place < range.end && self.bytes[place].is_ascii_digit()
        });
        let mut places: Vec<_> = places.map(|place| place - range.start).collect();
        places.dedup();
        places
    }

    /// The bytes of `range` as they are folded.
    pub fn source(&self, range: Range<usize>) -> Zeroizing<Vec<u8>> {
        let mut source = Zeroizing::new(self.bytes[range.clone()].to_vec());
        for place in self.literal_ampersands.iter().filter(|place| range.contains(place)) {
            source[place - range.start] = LITERAL_AMPERSAND;
        }
        source
    }
}
