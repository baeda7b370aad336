//! What a selector asks of a body, in the terms that prover and verifier share.

use jurat_claims::selectors::{Cut, Selector};
use jurat_claims::{Notation, TextNotation};

use crate::Error;
use crate::charset::{Decoding, Language, META};
use crate::css::{self, Complex, Tests, is_named};
use crate::entities::{collapse, unescape_attribute, unescape_text};
use crate::proof::Content;
use crate::tree::INERT;

/// A selector, parsed and spelled for one body.
pub(crate) struct Subject {
    pub css: Option<Complex>,
    pub attribute: Option<Vec<u8>>,
    /// The sides of `text:` or `after:`, in the body's charset and with their blanks collapsed.
    pub left: Vec<u8>,
    pub right: Vec<u8>,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Text,
    /// A path follows.
    Json,
    Count,
}

/// How the bytes of a value are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spelling {
    /// As they are, as in a script.
    Raw,
    Text,
    Attribute,
}

impl Subject {
    pub fn new(selector: &Selector, tests: &mut Tests, reading: &Decoding) -> Result<Self, Error> {
        let (css, attribute, cut, kind) = match selector {
            Selector::Count(css) => (Some(css), None, None, Kind::Count),
            Selector::Value(it) if it.element.is_some() || it.cut.is_some() => (
                it.element.as_ref().map(|element| &element.css),
                it.element.as_ref().and_then(|element| element.attribute.as_ref()),
                it.cut.as_ref(),
                if it.paths.is_empty() { Kind::Text } else { Kind::Json },
            ),
            _ => return Err(Error::Invalid("this selector names no place in a page")),
        };
        if css.is_some() && reading.language == Language::Other {
            return Err(Error::NotMarkup);
        }
        if kind == Kind::Json && reading.language == Language::Html && !reading.is_utf8() {
            return Err(Error::Charset(
                "JSON in a page can be proven only if the page declares UTF-8. Use `css:` with `text:`",
            ));
        }
        if kind == Kind::Json && reading.language == Language::Xml && css.is_none() {
            return Err(Error::Unprovable(
                "in XML, name the element that holds the JSON, as in `css:data $.name`",
            ));
        }
        let (left, right) = match cut {
            Some(Cut::Between(left, right)) => (left.as_str(), right.as_str()),
            Some(Cut::After(left)) => (left.as_str(), ""),
            None => ("", ""),
        };
        let attribute = attribute.map(|name| match reading.language {
            Language::Html => name.to_ascii_lowercase().into_bytes(),
            _ => name.clone().into_bytes(),
        });
        let css = css.map(|css| css::parse(css, tests, reading)).transpose()?;
        let ends_at_row = |css: &Complex| css.row().is_some_and(|row| row.len() == css.0.len());
        if kind == Kind::Count && css.as_ref().is_some_and(ends_at_row) {
            return Err(Error::Unprovable(
                "a count looks inside the row that `:any` stands for, so a step must follow it",
            ));
        }
        Ok(Self {
            css,
            attribute,
            left: with_single_blanks(reading.encode(left)?),
            right: with_single_blanks(reading.encode(right)?),
            kind,
        })
    }

    /// The attribute in which a page declares its charset.
    pub fn of_charset(in_content: bool, tests: &mut Tests) -> Self {
        let css = css::parse(META, tests, &Decoding::utf8(Language::Html)).expect("this is CSS");
        let attribute = Some(if in_content { "content" } else { "charset" }.into());
        Self { css: Some(css), attribute, left: Vec::new(), right: Vec::new(), kind: Kind::Text }
    }

    /// What is read of a body without `css:`, or of the element with this name.
    pub fn content(&self, language: Language, element: Option<&[u8]>) -> Content {
        match (language, element) {
            (Language::Html, Some(b"script")) => Content::Script,
            (Language::Html, Some(name)) if is_named(name, INERT) => Content::Inert,
            (Language::Html, None) if self.kind == Kind::Json => Content::Script,
            (Language::Html, None) | (_, Some(_)) => Content::Text,
            (_, None) => Content::Bytes,
        }
    }

    pub fn spelling(&self, language: Language, element: Option<&[u8]>) -> Spelling {
        let has_entities = match self.content(language, element) {
            Content::Text => true,
            Content::Inert => element.is_some_and(|name| is_named(name, "title textarea")),
            Content::Bytes => language == Language::Xml && self.kind == Kind::Text,
            Content::Script => false,
        };
        match (&self.attribute, has_entities) {
            (Some(_), _) => Spelling::Attribute,
            (None, true) => Spelling::Text,
            (None, false) => Spelling::Raw,
        }
    }

    /// The bytes that the value may not hold. A pattern knows no escapes, and in XML's bytes no tags.
    pub fn forbidden(&self, content: Content, spelling: Spelling) -> &'static [u8] {
        match spelling {
            Spelling::Raw if !(self.left.is_empty() && self.right.is_empty()) => b"\\",
            Spelling::Text if content == Content::Bytes => b"<",
            _ => b"",
        }
    }
}

impl Spelling {
    /// Decodes entities, and leaves blanks as they are.
    pub fn unescape(self, source: &str) -> String {
        match self {
            Self::Raw => source.into(),
            Self::Text => unescape_text(source),
            Self::Attribute => unescape_attribute(source),
        }
    }

    /// The value that `source` spells.
    pub fn value(self, source: &str) -> String {
        let text = self.unescape(source);
        if self == Self::Attribute { text } else { collapse(&text) }
    }

    pub fn notation(self, reading: &Decoding) -> Notation {
        Notation::Text(TextNotation { charset: reading.for_claims(), entities: self != Self::Raw })
    }
}

fn with_single_blanks(mut side: Vec<u8>) -> Vec<u8> {
    side.iter_mut().filter(|byte| byte.is_ascii_whitespace()).for_each(|byte| *byte = b' ');
    side.dedup_by(|next, kept| (*next, *kept) == (b' ', b' '));
    side
}

/// The tests that have a bit in the list of these selectors, in the order of the bits.
pub(crate) fn tests_with_bits<'a>(
    selectors: impl IntoIterator<Item = &'a Complex>,
    tests: &Tests,
) -> Result<Vec<usize>, Error> {
    let mut used = Vec::new();
    selectors.into_iter().for_each(|selector| selector.collect_tests(&mut used));
    used.retain(|&test| tests.all[test].reads_attributes());
    match used.len() {
        0..=crate::MAX_ATTRIBUTE_TESTS => Ok(used),
        _ => Err(Error::TooLarge("32 compounds that test attributes")),
    }
}
