//! The part of JSONPath (RFC 9535) whose results can be proven: names, indexes and `==` filters.

use std::fmt::{self, Write};

type Parsed<T> = Result<T, &'static str>;

const MAX_STEPS: usize = 32;

/// A path from the root of a JSON document to one value. No steps is the root itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct JsonPath(pub Vec<Step>);

/// One step into an object or an array.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Step {
    /// The member of an object with this name.
    Name(String),
    /// The element of an array at this index, from 0.
    Index(u32),
    /// The element of an array in which `key` leads to `value`.
    Filter {
        /// Names and indexes, from the element down. Never empty, and holds no filter.
        key: Vec<Step>,
        /// What must stand there.
        value: Literal,
    },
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
    pub(crate) fn parse(text: &str) -> Parsed<Self> {
        let mut cursor = Cursor(text.strip_prefix('$').ok_or("a JSON path starts with `$`")?);
        let steps = cursor.steps(true)?;
        if !cursor.0.is_empty() {
            return Err(
                "expected `.name` or `[`; write a name with other characters as `['the name']`",
            );
        }
        Ok(Self(steps))
    }
}

struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    fn eat(&mut self, token: &str) -> bool {
        self.0.strip_prefix(token).map(|rest| self.0 = rest).is_some()
    }

    fn eat_after_spaces(&mut self, token: &str) -> bool {
        self.0 = self.0.trim_start_matches(' ');
        self.eat(token)
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.0.split_at(self.0.find(|c| !keep(c)).unwrap_or(self.0.len()));
        self.0 = rest;
        taken
    }

    fn steps(&mut self, filters: bool) -> Parsed<Vec<Step>> {
        let mut steps = Vec::new();
        loop {
            if self.eat(".") {
                steps.push(self.shorthand()?);
            } else if self.eat("[") {
                steps.push(self.bracketed(filters)?);
            } else {
                return Ok(steps);
            }
            if steps.len() > MAX_STEPS {
                return Err("a path has at most 32 steps");
            }
        }
    }

    fn shorthand(&mut self) -> Parsed<Step> {
        if self.0.starts_with(['.', '*']) {
            return Err("`..` and `*` can match several values; spell out the path to one");
        }
        match self.take_while(is_name_char) {
            name if is_shorthand(name) => Ok(Step::Name(name.into())),
            _ => Err(
                "expected a name after `.`; write an index as `[0]` and other names as `['the name']`",
            ),
        }
    }

    fn bracketed(&mut self, filters: bool) -> Parsed<Step> {
        let step = if self.eat_after_spaces("?") {
            if !filters {
                return Err("a filter cannot hold another filter");
            }
            self.filter()?
        } else if self.0.starts_with(['\'', '"']) {
            Step::Name(self.string()?)
        } else if self.0.starts_with('-') {
            return Err("an index counts from the start, so it cannot be negative");
        } else {
            let digits = self.take_while(|c| c.is_ascii_digit());
            let index = digits.parse().ok().filter(|_| digits == "0" || !digits.starts_with('0'));
            Step::Index(index.ok_or(
                "expected an index, a quoted name or a filter such as `?@.id==7` after `[`",
            )?)
        };
        if self.eat_after_spaces("]") {
            Ok(step)
        } else {
            Err("expected `]`; a step holds one name, index or `==` filter")
        }
    }

    fn filter(&mut self) -> Parsed<Step> {
        let parenthesised = self.eat_after_spaces("(");
        let key = if self.eat_after_spaces("@") { self.steps(false)? } else { Vec::new() };
        if key.is_empty() || !self.eat_after_spaces("==") {
            return Err("a filter has the form `[?@.name=='value']`");
        }
        self.0 = self.0.trim_start_matches(' ');
        let value = self.literal()?;
        if parenthesised && !self.eat_after_spaces(")") {
            return Err("expected `)` after the filter's value");
        }
        Ok(Step::Filter { key, value })
    }

    fn literal(&mut self) -> Parsed<Literal> {
        if self.0.starts_with(['\'', '"']) {
            return self.string().map(Literal::String);
        }
        match self.take_while(|c| c.is_ascii_alphanumeric() || "+-.".contains(c)) {
            "true" => Ok(Literal::Bool(true)),
            "false" => Ok(Literal::Bool(false)),
            "null" => Ok(Literal::Null),
            word if word.parse::<serde_json::Number>().is_ok() => Ok(Literal::Number(word.into())),
            _ => Err("a filter compares with a quoted string, a number, `true`, `false` or `null`"),
        }
    }

    /// Rewrites either kind of quoted string as a JSON string, and lets the JSON parser decode it.
    fn string(&mut self) -> Parsed<String> {
        const UNCLOSED: &str = "a quote is not closed";
        let mut chars = self.0.chars();
        let quote = chars.next().ok_or(UNCLOSED)?;
        let mut json = String::from('"');
        loop {
            match chars.next().ok_or(UNCLOSED)? {
                c if c == quote => break,
                '"' => json.push_str("\\\""),
                '\\' => match chars.next().ok_or(UNCLOSED)? {
                    '\'' => json.push('\''),
                    escaped => json.extend(['\\', escaped]),
                },
                c => json.push(c),
            }
        }
        json.push('"');
        self.0 = chars.as_str();
        serde_json::from_str(&json)
            .map_err(|_| "a quoted string holds a control character or an invalid `\\` escape")
    }
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || (!c.is_ascii() && !c.is_control())
}

fn is_shorthand(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(is_name_char)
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

impl fmt::Display for JsonPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_char('$')?;
        self.0.iter().try_for_each(|step| step.fmt(f))
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            // Unquoted, a no-break space at the end would be trimmed, and name another member.
            Self::Name(name) if is_shorthand(name) && !name.contains(char::is_whitespace) => {
                write!(f, ".{name}")
            }
            Self::Name(name) => {
                f.write_char('[')?;
                write_quoted(f, name)?;
                f.write_char(']')
            }
            Self::Index(index) => write!(f, "[{index}]"),
            Self::Filter { key, value } => {
                f.write_str("[?@")?;
                key.iter().try_for_each(|step| step.fmt(f))?;
                write!(f, "=={value}]")
            }
        }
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
