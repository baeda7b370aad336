//! The part of JSONPath (RFC 9535) whose results can be proven, with its one canonical spelling.

use crate::Op;
use std::fmt::{self, Write};

/// A path from the root of a JSON document to one value. No steps is the root itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct JsonPath(pub Vec<PathStep>);

/// One step into an object or an array.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum PathStep {
    /// The member of an object with this name.
    Name(String),
    /// The element of an array at this index, from 0.
    Index(u32),
    /// `[-1]`: an element of an array, counted from 1 at its end.
    FromEnd(u32),
    /// `[*]`: an element or a member. See [`JsonPath::resolved`].
    Any,
    /// `[any]`: the element of an array that the prover chooses. All selectors share that choice.
    Chosen,
    /// `..name`: the only member with this name, at any depth.
    Descendant(String),
    /// The only element or member that passes.
    Filter(Filter),
}

/// A test of one element. Each key holds names and indexes, from the element down.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Filter {
    /// `@.key OP value`, where OP is one of `== != < <= > >=`.
    Compare(Vec<PathStep>, Op, Literal),
    /// `@.key`: the element has this key.
    Has(Vec<PathStep>),
    /// `!`
    Not(Box<Filter>),
    /// `&&`
    All(Vec<Filter>),
    /// `||`
    Any(Vec<Filter>),
}

/// The right-hand side of a filter.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Literal {
    /// A string, decoded.
    String(String),
    /// A JSON number, as it was written.
    Number(String),
    /// `true` or `false`.
    Bool(bool),
    /// `null`.
    Null,
}

impl JsonPath {
    /// The steps, with each `*` written as the filter that it stands for: the only child that has
    /// the names and indexes which follow.
    pub fn resolved(&self) -> Vec<PathStep> {
        let resolve = |(at, step): (usize, &PathStep)| match step {
            PathStep::Any => {
                let key = self.0[at + 1..].iter().take_while(|step| step.is_direct());
                PathStep::Filter(Filter::Has(key.cloned().collect()))
            }
            other => other.clone(),
        };
        self.0.iter().enumerate().map(resolve).collect()
    }
}

impl PathStep {
    /// Whether it is sure only once all of its container has been read.
    pub fn reads_all(&self) -> bool {
        !self.is_direct() && *self != Self::Chosen
    }

    /// Whether this is a name or an index, which is found without reading what follows it.
    pub fn is_direct(&self) -> bool {
        matches!(self, Self::Name(_) | Self::Index(_))
    }
}

pub(super) fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || (!c.is_ascii() && !c.is_control())
}

pub(super) fn is_shorthand(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(is_name_char)
}

/// Unquoted, a no-break space at the end would be trimmed, and name another member.
fn needs_no_quotes(name: &str) -> bool {
    is_shorthand(name) && !name.contains(char::is_whitespace)
}

fn write_quoted(f: &mut fmt::Formatter, text: &str) -> fmt::Result {
    f.write_char('\'')?;
    for c in text.chars() {
        match c {
            '\'' | '\\' => write!(f, "\\{c}")?,
            c if c.is_control() => write!(f, "\\u{:04x}", u32::from(c))?,
            c => f.write_char(c)?,
        }
    }
    f.write_char('\'')
}

fn write_steps(f: &mut fmt::Formatter, root: char, steps: &[PathStep]) -> fmt::Result {
    f.write_char(root)?;
    steps.iter().try_for_each(|step| write!(f, "{step}"))
}

impl fmt::Display for JsonPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write_steps(f, '$', &self.0)
    }
}

impl fmt::Display for PathStep {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Name(name) if needs_no_quotes(name) => write!(f, ".{name}"),
            Self::Name(name) => {
                f.write_char('[')?;
                write_quoted(f, name)?;
                f.write_char(']')
            }
            Self::Descendant(name) if needs_no_quotes(name) => write!(f, "..{name}"),
            Self::Descendant(name) => write!(f, "..{}", Self::Name(name.clone())),
            Self::Index(index) => write!(f, "[{index}]"),
            Self::FromEnd(index) => write!(f, "[-{index}]"),
            Self::Any => f.write_str("[*]"),
            Self::Chosen => f.write_str("[any]"),
            Self::Filter(filter) => write!(f, "[?{filter}]"),
        }
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (parts, joint) = match self {
            Self::Compare(key, comparison, value) => {
                write_steps(f, '@', key)?;
                return write!(f, "{}{value}", comparison.as_str());
            }
            Self::Has(key) => return write_steps(f, '@', key),
            Self::Not(inner) if matches!(**inner, Self::Has(_)) => return write!(f, "!{inner}"),
            Self::Not(inner) => return write!(f, "!({inner})"),
            Self::All(parts) => (parts, " && "),
            Self::Any(parts) => (parts, " || "),
        };
        parts.iter().enumerate().try_for_each(|(at, part)| {
            f.write_str(if at == 0 { "" } else { joint })?;
            match part {
                Self::All(_) | Self::Any(_) => write!(f, "({part})"),
                _ => part.fmt(f),
            }
        })
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::String(text) => write_quoted(f, text),
            Self::Number(text) => f.write_str(text),
            Self::Bool(value) => value.fmt(f),
            Self::Null => f.write_str("null"),
        }
    }
}
