//! Reads JSON paths.

use crate::Op;
use crate::selectors::path::{is_name_char, is_shorthand};
use crate::selectors::{Filter, JsonPath, Literal, Parsed, PathStep};

const MAX_STEPS: usize = 32;
/// How many paths may follow each other. Each further one is JSON inside a string.
const MAX_PATHS: usize = 3;
const MAX_FILTER_DEPTH: usize = 8;
const FILTER_FORM: &str = "a filter has the form `[?@.name=='value']`, with == != < <= > or >=, \
    and may join such tests with && and ||";

/// One path, which must be all of `text`.
pub(super) fn one_path(text: &str) -> Parsed<JsonPath> {
    let [path] = paths(text)?.try_into().map_err(|_| "a request's body takes only one path")?;
    Ok(path)
}

/// Paths with spaces between them, which must be all of `text`.
pub(super) fn paths(text: &str) -> Parsed<Vec<JsonPath>> {
    let (mut cursor, mut paths) = (Cursor(text), Vec::new());
    while paths.is_empty() || cursor.0.starts_with(' ') {
        if !cursor.eat_after_spaces("$") {
            return Err("a JSON path starts with `$`");
        }
        paths.push(JsonPath(cursor.steps(true)?));
    }
    if !cursor.0.is_empty() {
        return Err(
            "expected `.name` or `[`; write a name with other characters as `['the name']`",
        );
    }
    if paths.len() > MAX_PATHS {
        return Err("at most 3 paths can follow each other");
    }
    if paths[1..].iter().any(|path| path.0.is_empty()) {
        return Err("name a value inside the string, or leave out the last `$`");
    }
    Ok(paths)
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

    /// The key of a filter may not `search`: it holds only names and indexes.
    fn steps(&mut self, search: bool) -> Parsed<Vec<PathStep>> {
        let mut steps = Vec::new();
        loop {
            let step = if self.eat("..") {
                match if self.eat("[") { self.bracketed(false)? } else { self.shorthand()? } {
                    PathStep::Name(name) => PathStep::Descendant(name),
                    _ => return Err("only a name can follow `..`"),
                }
            } else if self.eat(".[") || self.eat("[") {
                self.bracketed(search)?
            } else if self.eat(".") {
                self.shorthand()?
            } else {
                return Ok(steps);
            };
            if !search && !step.is_direct() {
                return Err("the key of a filter holds only names, and indexes from 0");
            }
            steps.push(step);
            if steps.len() > MAX_STEPS {
                return Err("a path has at most 32 steps");
            }
        }
    }

    fn shorthand(&mut self) -> Parsed<PathStep> {
        if self.eat("*") {
            return Ok(PathStep::Any);
        }
        match self.take_while(is_name_char) {
            name if is_shorthand(name) => Ok(PathStep::Name(name.into())),
            _ => Err(
                "expected a name after `.`; write an index as `[0]` and other names as `['the name']`",
            ),
        }
    }

    fn bracketed(&mut self, filters: bool) -> Parsed<PathStep> {
        let step = if self.eat_after_spaces("?") {
            if !filters {
                return Err("a filter cannot hold another filter, or follow `..`");
            }
            PathStep::Filter(self.alternatives(0)?)
        } else if self.eat("*") {
            PathStep::Any
        } else if self.eat("any") {
            PathStep::Chosen
        } else if self.0.starts_with(['\'', '"']) {
            PathStep::Name(self.string()?)
        } else {
            let from_end = self.eat("-");
            let digits = self.take_while(|c| c.is_ascii_digit());
            let is_plain = !digits.starts_with('0') || (digits == "0" && !from_end);
            let index = digits.parse().ok().filter(|_| is_plain).ok_or(
                "expected an index, a quoted name, `*` or a filter such as `?@.id==7` after `[`",
            )?;
            if from_end { PathStep::FromEnd(index) } else { PathStep::Index(index) }
        };
        if self.eat_after_spaces("]") {
            Ok(step)
        } else {
            Err("expected `]`; a step holds one name, index or filter")
        }
    }

    /// Tests joined by `||`, each of which may be tests joined by `&&`.
    fn alternatives(&mut self, depth: usize) -> Parsed<Filter> {
        if depth > MAX_FILTER_DEPTH {
            return Err("a filter has at most 8 levels of parentheses");
        }
        self.joined("||", Filter::Any, |cursor| {
            cursor.joined("&&", Filter::All, |cursor| cursor.test(depth))
        })
    }

    fn joined(
        &mut self,
        joint: &str,
        join: fn(Vec<Filter>) -> Filter,
        mut part: impl FnMut(&mut Self) -> Parsed<Filter>,
    ) -> Parsed<Filter> {
        let mut parts = vec![part(self)?];
        while self.eat_after_spaces(joint) {
            parts.push(part(self)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { join(parts) })
    }

    fn test(&mut self, depth: usize) -> Parsed<Filter> {
        let is_negated = self.eat_after_spaces("!");
        let test = if self.eat_after_spaces("(") {
            let inner = self.alternatives(depth + 1)?;
            self.eat_after_spaces(")").then_some(inner).ok_or("expected `)` in the filter")?
        } else if self.eat("@") {
            let key = self.steps(false)?;
            let mut comparisons = Op::ALL.iter().copied().filter(|op| op.is_for_numbers());
            match comparisons.find(|it| self.eat_after_spaces(it.as_str())) {
                Some(comparison) if !is_negated => self.comparison(key, comparison)?,
                None if self.0.starts_with([']', ')', '&', '|']) => Filter::Has(key),
                _ => return Err(FILTER_FORM),
            }
        } else {
            return Err(FILTER_FORM);
        };
        Ok(if is_negated { Filter::Not(test.into()) } else { test })
    }

    fn comparison(&mut self, key: Vec<PathStep>, comparison: Op) -> Parsed<Filter> {
        self.0 = self.0.trim_start_matches(' ');
        let value = self.literal()?;
        let orders = !matches!(comparison, Op::Eq | Op::Ne);
        if orders && matches!(value, Literal::Bool(_) | Literal::Null) {
            return Err("`true`, `false` and `null` compare only with == and !=");
        }
        Ok(Filter::Compare(key, comparison, value))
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
