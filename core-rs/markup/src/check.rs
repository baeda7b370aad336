//! The verifier's side: whether opened bytes fit a selector, and what they say.

use jurat_claims::{Carrier, MAX_CONTEXT_LEN, TextCarrier};
use memchr::memmem;

use crate::{
    Error, Target,
    charset::Reading,
    css::Selector,
    tokens::{is_raw_text, scan, unescape},
    tree::Tree,
};

pub(crate) const MAX_LEFT_LEN: usize = 8192;
const MAX_EVIDENCE: usize = 8;

/// What the verifier knows of a value. The caller proves that `left`, the value and `right` are adjacent.
#[derive(Clone, Copy, Debug)]
pub struct Opened<'a> {
    /// The response's Content-Type.
    pub content_type: Option<&'a str>,
    /// Opened pieces of the body that show its charset, each with its offset.
    pub evidence: &'a [(usize, &'a [u8])],
    /// What stands before the value.
    pub left: &'a [u8],
    /// The value, unless it stays hidden. Then a circuit must check it, with [`Checked::carrier`].
    pub value: Option<&'a [u8]>,
    /// What stands after the value.
    pub right: &'a [u8],
}

/// A context that fits its selector.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checked {
    /// The source before the value.
    pub left: String,
    /// The source after the value.
    pub right: String,
    /// The value's text, with its entities decoded.
    pub value: Option<String>,
    /// How a circuit reads the value.
    pub carrier: Carrier,
    /// Whether the value is the content of an element such as `script`, where `&` means nothing.
    pub raw_text: bool,
    /// Unless this is empty, the blanks that end `left` begin a pattern's right side, and this is the rest
    /// of it. The caller must prove that it does not follow `left` in place of a hidden value.
    pub false_start: Vec<u8>,
}

/// Checks that any page which holds these bytes holds, there, a value that `target` selects.
pub fn check(target: &Target, opened: &Opened) -> Result<Checked, Error> {
    if opened.evidence.len() > MAX_EVIDENCE {
        return Err(Error::Mismatch("it comes with too much evidence of its charset"));
    }
    let reading = Reading::new(opened.content_type, opened.evidence)?;
    check_as(&reading, target, opened.left, opened.value, opened.right)
}

pub(crate) fn check_as(
    reading: &Reading,
    target: &Target,
    left: &[u8],
    value: Option<&[u8]>,
    right: &[u8],
) -> Result<Checked, Error> {
    if left.len() > MAX_LEFT_LEN || right.len() > MAX_CONTEXT_LEN {
        return Err(Error::Unprovable(
            "its context is longer than 8192 bytes before it or 1024 after it; select an inner element",
        ));
    }
    let (left_text, right_text) = (reading.decode(left)?, reading.decode(right)?);
    let (end_len, blanks, raw_text) = match target {
        Target::Css(_) if !reading.is_html => return Err(Error::NotHtml),
        Target::Css(css) => {
            let raw_text = check_element(reading, &css.parse()?, left, value, right)?;
            (right.trim_ascii_start().len(), &[][..], raw_text)
        }
        Target::Text { left: before, right: after } => {
            let (blanks, end_len) = check_sides(reading, [before, after], left, right)?;
            (end_len, blanks, false)
        }
    };
    let (padding, end) = right.split_at(right.len() - end_len);
    let (lead, rest) = end.split_at(end.len() - end.trim_ascii_start().len());
    let false_start = if !lead.is_empty() && blanks.ends_with(lead) { rest } else { &[] };
    let entities = reading.has_entities && !raw_text;
    let value = value.map(|value| {
        check_value(value, padding, end, raw_text)?;
        if !false_start.is_empty() && [value, right].concat().starts_with(false_start) {
            return Err(Error::Mismatch("the pattern's right side starts before the value"));
        }
        let text = reading.decode(value)?;
        Ok(if entities { unescape(&text) } else { text.into_owned() })
    });
    let carrier = TextCarrier {
        padding: padding.into(),
        right: end.into(),
        charset: reading.for_claims(),
        entities,
    };
    Ok(Checked {
        left: left_text.into(),
        right: right_text.into(),
        value: value.transpose()?,
        carrier: Carrier::Text(carrier),
        raw_text,
        false_start: false_start.into(),
    })
}

/// What the circuits check of a hidden value.
fn check_value(value: &[u8], padding: &[u8], end: &[u8], raw_text: bool) -> Result<(), Error> {
    if !raw_text && value.contains(&b'<') {
        return Err(Error::Unprovable("it holds a `<`; select a part of it with `text:`"));
    }
    if memmem::find(&[value, padding, end].concat(), end) != Some(value.len() + padding.len()) {
        return Err(Error::Mismatch("the value holds its right-hand context"));
    }
    if value.trim_ascii() != value {
        return Err(Error::Mismatch("the value starts or ends with a blank"));
    }
    Ok(())
}

/// Returns the blanks after the pattern's left side, and the length of its right side in the body's charset.
fn check_sides<'a>(
    reading: &Reading,
    sides: [&str; 2],
    left: &'a [u8],
    right: &'a [u8],
) -> Result<(&'a [u8], usize), Error> {
    check_pattern(sides)?;
    let fitting = || {
        let (before, after) = (reading.encode(sides[0])?, reading.encode(sides[1])?);
        let paddings = [left.strip_prefix(&*before)?, right.strip_suffix(&*after)?];
        let blank = paddings.iter().all(|padding| padding.trim_ascii().is_empty());
        (blank && memmem::find(paddings[0], &after).is_none()).then_some((paddings[0], after.len()))
    };
    fitting()
        .ok_or(Error::Mismatch("it is not the pattern's two sides, with only blanks inside them"))
}

pub(crate) fn check_pattern(sides: [&str; 2]) -> Result<(), Error> {
    if sides.iter().any(|side| side.is_empty() || side.contains("{}")) {
        return Err(Error::Syntax("a pattern has text on both sides of one `{}`"));
    }
    Ok(())
}

/// Checks that the value is all the text of a matching element. Returns whether it is raw text.
fn check_element(
    reading: &Reading,
    selector: &Selector,
    left: &[u8],
    value: Option<&[u8]>,
    right: &[u8],
) -> Result<bool, Error> {
    if !selector.is_local() {
        return Err(Error::Mismatch("no context shows an element's position or its siblings"));
    }
    // A tag may be cut off before its attributes, but not inside its name.
    let completion: &[u8] = match right.last() {
        Some(b'>') => b"",
        Some(&last) if last == b'/' || last.is_ascii_whitespace() => b">",
        _ => return Err(Error::Mismatch("it does not end with a tag")),
    };
    // Text with no `<` cannot change the structure, so any such text stands for all.
    let fragment = [left, b"x", right, completion].concat();
    let tree = Tree::of_fragment(&fragment);

    let owner = match &tree.runs[..] {
        [run] if run.span.range() == (left.len()..left.len() + 1) => run.owner,
        _ => None,
    };
    let owner = owner.ok_or(Error::Mismatch("the value is not the only text between its tags"))?;
    let matches = selector.select(&tree, &fragment, reading);
    let mut enclosing = tree.lineage(owner).filter(|element| matches.contains(element));
    if !enclosing.any(|element| !tree.elements[element].end.range().is_empty()) {
        return Err(Error::Mismatch(
            "no matching element starts before the value and ends after it",
        ));
    }
    let owner = &tree.elements[owner];
    let raw_text = is_raw_text(&owner.name);
    if let Some(value) = value.filter(|_| raw_text) {
        check_raw_text(&fragment[owner.tag.range()], value, &owner.name)?;
    }
    Ok(raw_text)
}

/// Raw text may hold `<`, as long as it neither ends its element early nor hides the end tag.
fn check_raw_text(tag: &[u8], value: &[u8], name: &str) -> Result<(), Error> {
    let element = [tag, value, b"</", name.as_bytes(), b">"].concat();
    let (mut tokens, mut last_start) = (0usize, 0);
    scan(&element, |token| {
        (tokens, last_start) = (tokens + 1, token.span.start);
        true
    });
    if (tokens, last_start) != (2, tag.len() + value.len()) {
        return Err(Error::Mismatch("the value moves the end of its element"));
    }
    Ok(())
}
