//! Finds the tags of a page in the clear, where the proof's tokenizer finds them.
//!
//! Where a page has two readings, this takes one. The rehearsal of the proof then refuses the page.

use std::ops::Range;

use memchr::{memchr, memmem};

use crate::css::is_named;
use crate::proof::starts_name;
use crate::tree::INERT;

/// No proof reads as far as this many tags.
const MAX_TOKENS: usize = 1 << 21;

/// A part of a page that is not visible text.
#[derive(Clone, Copy)]
pub(super) struct Token {
    start: u32,
    end: u32,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Start {
        is_self_closing: bool,
    },
    End,
    /// What a script, an inert element or a template holds. It follows the start tag.
    Script,
    Style,
    Inert,
    Template,
    /// The end tag that follows one of those.
    Closer,
    /// The content of a CDATA section.
    Cdata,
    /// A comment or its like, or a bare `<`.
    Other,
}

impl Token {
    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Whether a list announces it.
    pub fn is_tag(&self) -> bool {
        matches!(self.kind, Kind::Start { .. } | Kind::End | Kind::Closer)
    }
}

/// The tokens of a page, and how far they reach.
pub(super) fn scan(body: &[u8], is_html: bool) -> (Vec<Token>, usize) {
    let mut scanner = Scanner { body, is_html, ..Scanner::default() };
    while let Some(distance) = memchr(b'<', &body[scanner.at..]) {
        scanner.at += distance;
        if scanner.tokens.len() >= MAX_TOKENS {
            return (scanner.tokens, scanner.at);
        }
        scanner.read_markup();
    }
    if std::mem::take(&mut scanner.templates) > 0 {
        scanner.at = scanner.template_start;
        scanner.push(Kind::Template, body.len());
    }
    (scanner.tokens, body.len())
}

#[derive(Default)]
struct Scanner<'a> {
    body: &'a [u8],
    is_html: bool,
    at: usize,
    tokens: Vec<Token>,
    templates: usize,
    template_start: usize,
}

impl Scanner<'_> {
    fn push(&mut self, kind: Kind, end: usize) {
        if self.templates == 0 {
            self.tokens.push(Token { start: self.at as u32, end: end as u32, kind });
        }
        self.at = end;
    }

    /// Where `needle` next starts, `skip` bytes or more from here.
    fn find(&self, skip: usize, needle: &[u8]) -> usize {
        let from = self.at + skip;
        memmem::find(&self.body[from..], needle).map_or(self.body.len(), |distance| from + distance)
    }

    fn skip_past(&mut self, skip: usize, needle: &[u8]) {
        self.push(Kind::Other, self.body.len().min(self.find(skip, needle) + needle.len()));
    }

    fn read_markup(&mut self) {
        match &self.body[self.at + 1..] {
            [first, ..] | [b'/', first, ..] if starts_name(*first, self.is_html) => self.read_tag(),
            [b'!', b'-', b'-', ..] => self.skip_past(2, b"-->"),
            [b'!', b'[', ..] if !self.is_html => {
                self.skip_past(3, b"[");
                self.push(Kind::Cdata, self.find(0, b"]]>"));
                self.skip_past(0, b"]]>");
            }
            [b'?', ..] if !self.is_html => self.skip_past(2, b"?>"),
            [b'!' | b'?' | b'/', ..] => self.skip_past(2, b">"),
            _ => self.push(Kind::Other, self.at + 1),
        }
    }

    fn read_tag(&mut self) {
        let mut tag = RawTag::at(self.body, self.at);
        let (name, is_end) = (tag.name.to_ascii_lowercase(), self.body[self.at + 1] == b'/');
        let Some((end, is_self_closing)) = tag.end() else {
            return self.push(Kind::Other, self.body.len());
        };
        let is_template = self.is_html && name == b"template";
        if is_end && is_template && self.templates > 0 {
            self.templates -= 1;
            let start = std::mem::replace(&mut self.at, self.template_start);
            self.push(Kind::Template, start);
            return self.push(Kind::Closer, end);
        }
        self.push(if is_end { Kind::End } else { Kind::Start { is_self_closing } }, end);
        match &name[..] {
            _ if is_end || !self.is_html => {}
            b"template" => {
                self.template_start = if self.templates == 0 { end } else { self.template_start };
                self.templates += 1;
            }
            b"script" => self.read_raw_text(Kind::Script, &name),
            _ if is_self_closing => {}
            b"style" => self.read_raw_text(Kind::Style, &name),
            _ if is_named(&name, INERT) => self.read_raw_text(Kind::Inert, &name),
            _ => {}
        }
    }

    fn read_raw_text(&mut self, kind: Kind, name: &[u8]) {
        let (body, from) = (self.body, self.at);
        let is_own_end = |&at: &usize| match body.get(at + 2..at + 3 + name.len()) {
            Some([found @ .., last]) => found.eq_ignore_ascii_case(name) && ends_name(*last),
            _ => false,
        };
        let closer = memmem::find_iter(&body[from..], b"</")
            .map(|distance| from + distance)
            .find(is_own_end);
        self.push(kind, closer.unwrap_or(body.len()));
        match closer.and_then(|at| RawTag::at(body, at).end()) {
            Some((end, _)) => self.push(Kind::Closer, end),
            None => self.push(Kind::Other, body.len()),
        }
    }
}

fn ends_name(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == b'/' || byte == b'>'
}

/// A tag as it is written. It iterates over the names of its attributes, and where their values lie.
pub(super) struct RawTag<'a> {
    pub name: &'a [u8],
    body: &'a [u8],
    at: usize,
    follows_slash: bool,
}

impl<'a> RawTag<'a> {
    /// The tag whose `<` is at `start`.
    pub fn at(body: &'a [u8], start: usize) -> Self {
        let at = start + if body[start + 1] == b'/' { 2 } else { 1 };
        let mut tag = Self { name: b"", body, at, follows_slash: false };
        tag.name = &body[tag.take_until(ends_name)];
        tag
    }

    /// Where the tag ends, and whether it does so with `/>`.
    fn end(&mut self) -> Option<(usize, bool)> {
        self.by_ref().for_each(drop);
        (self.at < self.body.len()).then_some((self.at + 1, self.follows_slash))
    }

    fn take_until(&mut self, stops: impl Fn(u8) -> bool) -> Range<usize> {
        let start = self.at;
        self.at += self.body[start..].iter().take_while(|&&byte| !stops(byte)).count();
        start..self.at
    }

    /// The next byte that is no blank.
    fn peek(&mut self) -> Option<u8> {
        self.take_until(|byte| !byte.is_ascii_whitespace());
        self.body.get(self.at).copied()
    }
}

impl<'a> Iterator for RawTag<'a> {
    type Item = (&'a [u8], Range<usize>);

    fn next(&mut self) -> Option<Self::Item> {
        let gap = self.take_until(|byte| !byte.is_ascii_whitespace() && byte != b'/');
        self.follows_slash = self.body[gap].ends_with(b"/");
        self.body.get(self.at).filter(|&&byte| byte != b'>')?;
        // The first byte of a name may be `=`.
        self.at += 1;
        let name = self.take_until(|byte| ends_name(byte) || byte == b'=');
        let name = &self.body[name.start - 1..name.end];
        if self.peek() != Some(b'=') {
            return Some((name, self.at..self.at));
        }
        self.at += 1;
        let Some(quote @ (b'"' | b'\'')) = self.peek() else {
            return Some((
                name,
                self.take_until(|byte| byte.is_ascii_whitespace() || byte == b'>'),
            ));
        };
        self.at += 1;
        let value = self.take_until(|byte| byte == quote);
        self.at = self.body.len().min(self.at + 1);
        Some((name, value))
    }
}
