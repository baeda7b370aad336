//! The CSS selectors that pick one element.

mod matching;
mod parse;

/// Compounds from the outermost to the element itself.
pub(crate) struct Selector(Vec<Compound>);

/// The conditions on one element.
struct Compound {
    /// How it relates to the compound before it.
    combinator: Combinator,
    name: Option<String>,
    attributes: Vec<AttributeTest>,
    positions: Vec<Position>,
    /// The source of all but the positions.
    source: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Combinator {
    Descendant,
    Child,
    NextSibling,
    LaterSibling,
}

struct AttributeTest {
    name: String,
    relation: Relation,
    value: String,
}

#[derive(Clone, Copy)]
enum Relation {
    Present,
    Equals,
    HasWord,
    HasDashedPrefix,
    StartsWith,
    EndsWith,
    Contains,
}

/// `:nth-child(step × n + offset)` and its kin.
#[derive(Clone, Copy)]
struct Position {
    step: i32,
    offset: i32,
    of_type: bool,
    from_end: bool,
}

impl Combinator {
    fn is_sideways(self) -> bool {
        matches!(self, Self::NextSibling | Self::LaterSibling)
    }
}

impl Selector {
    /// Whether a piece of a page can show that an element matches. Positions and siblings need the rest.
    pub fn is_local(&self) -> bool {
        self.0
            .iter()
            .all(|compound| compound.positions.is_empty() && !compound.combinator.is_sideways())
    }

    /// The local selectors that this one implies, the most specific first. `name` is the element's.
    pub fn narrowings(&self, name: &str) -> Vec<String> {
        let mut narrowings = Vec::new();
        let mut tail = String::new();
        for compound in self.0.iter().rev() {
            let source = match compound.source.as_str() {
                "" if tail.is_empty() => &escape(name),
                "" => "*",
                source => source,
            };
            narrowings.insert(0, format!("{source}{tail}"));
            match compound.combinator {
                Combinator::Descendant => tail = format!(" {source}{tail}"),
                Combinator::Child => tail = format!(" > {source}{tail}"),
                Combinator::NextSibling | Combinator::LaterSibling => break,
            }
        }
        narrowings
    }
}

/// Any text as a CSS identifier.
pub(crate) fn escape(text: &str) -> String {
    let escaped = |(at, c): (usize, char)| match c {
        '0'..='9' | '-' if at > 0 => c.to_string(),
        _ if c == '_' || c.is_alphabetic() => c.to_string(),
        _ if c.is_ascii_punctuation() => format!("\\{c}"),
        _ => format!("\\{:06x}", u32::from(c)),
    };
    text.char_indices().map(escaped).collect()
}
