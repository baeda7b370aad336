//! Every kind of selector, with its one canonical spelling.

use std::{fmt, str::FromStr};

use serde::de;

use crate::Op;
use crate::selectors::locator::{has_parent, row_of_css};
use crate::selectors::path_parser::one_path;
use crate::selectors::{
    Aggregate, JsonPath, Locator, MAX_SELECTOR_LEN, PathStep, SelectorError, Total,
};

const TOO_LONG: &str = "it is longer than 2048 bytes";

/// Names one part of an exchange. Two spellings of the same selector parse to equal values.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Selector {
    /// One value in the body of a response: `$.a`, `css:`, `text:` or `after:`.
    Value(Locator),
    /// `count(css:#loans tr)`: how many elements of a page match this CSS selector.
    Count(String),
    /// `sum($.tx[*].amount)`: a number computed from a list of JSON.
    Total(Total),
    /// `optional($.owner.title)`: a value, or the proof that its parent lacks it. The locator is all the
    /// text of an element, or ends with a name or an index.
    Optional(Locator),
    /// `header:Date`: a response header. Header names are held in `Title-Case`.
    Header(String),
    /// `header:*`: every header and trailer of a response. It can only be revealed, and yields no field.
    AllHeaders,
    /// `trailer:Digest`: a trailer of a chunked response.
    Trailer(String),
    /// `body`: the whole response body.
    Body,
    /// `request:header:Name`: a request header.
    RequestHeader(String),
    /// `request:query:name`: the value of a query parameter.
    RequestQuery(String),
    /// `request:path:N`: a path segment, counted from 0.
    RequestPath(usize),
    /// `request:body`: the whole request body.
    RequestBody,
    /// `request:body:$.x`: one value of a JSON request body.
    RequestJson(JsonPath),
    /// `request:form:name`: one field of a URL-encoded request body.
    RequestForm(String),
}

impl Selector {
    /// The path, if this is one path into a body that is JSON.
    pub fn as_path(&self) -> Option<&JsonPath> {
        match self {
            Self::Value(Locator { element: None, cut: None, paths }) if paths.len() == 1 => {
                paths.first()
            }
            _ => None,
        }
    }

    /// What leads to its value in the body, or for a total to its list.
    pub fn locator(&self) -> Option<&Locator> {
        match self {
            Self::Value(locator) | Self::Optional(locator) => Some(locator),
            Self::Total(total) => Some(&total.list),
            _ => None,
        }
    }

    /// If it leaves a row to the prover: its spelling up to that `[any]` or `:any`.
    pub fn row(&self) -> Option<String> {
        match self {
            Self::Count(css) => row_of_css(css),
            _ => self.locator()?.row(),
        }
    }

    /// Whether the value is text, in which a number needs a format.
    pub fn is_text(&self) -> bool {
        match self {
            Self::Value(locator) | Self::Optional(locator) => locator.paths.is_empty(),
            other => matches!(other, Self::Header(_) | Self::Trailer(_)),
        }
    }

    /// Whether this names a part of the request.
    pub fn is_request(&self) -> bool {
        use Selector::*;
        matches!(
            self,
            RequestHeader(_)
                | RequestQuery(_)
                | RequestPath(_)
                | RequestBody
                | RequestJson(_)
                | RequestForm(_)
        )
    }

    /// Splits `SELECTOR OP VALUE ...` into the selector and the rest, which starts with the operator.
    ///
    /// A selector may itself hold spaces and `>`, so the split is where an operator is followed by a JSON
    /// value: the first such place whose value ends the text, or else the last.
    pub fn split_prefix(text: &str) -> Result<(Self, &str), SelectorError> {
        let text = text.trim();
        let mut split = None;
        let mut unquoted = None;
        let mut error = None;
        for (at, _) in text.char_indices().take_while(|(at, _)| *at <= MAX_SELECTOR_LEN + 1) {
            let (left, rest) = text.split_at(at);
            let Some(operator) =
                Op::ALL.iter().map(|op| op.as_str()).find(|op| rest.starts_with(op))
            else {
                continue;
            };
            let operand = &rest[operator.len()..];
            let is_word = operator.starts_with(char::is_alphabetic);
            if is_word && !(left.ends_with(' ') && operand.starts_with([' ', '"', '['])) {
                continue;
            }
            match (
                left.strip_suffix(' ').unwrap_or(left).parse::<Self>(),
                after_json_value(operand),
            ) {
                (Ok(selector), Some("")) => return Ok((selector, rest)),
                (Ok(selector), Some(_)) => split = Some((selector, rest)),
                (Ok(selector), None) => unquoted = Some((selector, rest)),
                (Err(cause), _) => error = Some(cause),
            }
        }
        // Without a JSON value the split still stands, so that the caller can say what is wrong with the value.
        split.or(unquoted).ok_or_else(|| {
            error.unwrap_or_else(|| {
                SelectorError::new(
                    text,
                    "a claim has the form `SELECTOR OP VALUE`, such as `$.balance >= 100`",
                )
            })
        })
    }

    fn parse(text: &str) -> Result<Self, &'static str> {
        if text.len() > MAX_SELECTOR_LEN {
            return Err(TOO_LONG);
        }
        let text = text.trim_start();
        if ["$", "css:", "text:", "after:"].iter().any(|start| text.starts_with(start)) {
            // A pattern may end in anything.
            let list = text
                .trim_end()
                .strip_suffix(".length()")
                .and_then(|list| Locator::parse(list).ok());
            return match list.filter(|list| !list.paths.is_empty()) {
                Some(list) => Self::parse(&format!("count({list}[*])")),
                None => Locator::parse(text).map(Self::Value),
            };
        }
        let text = text.trim_end();
        if let Some(call) =
            text.split_once('(').and_then(|(name, rest)| Self::parse_call(name, rest))
        {
            return call;
        }
        match text.split_once(':') {
            None if text == "body" => Ok(Self::Body),
            Some(("header", "*")) => Ok(Self::AllHeaders),
            Some(("header", name)) => header_name(name).map(Self::Header),
            Some(("trailer", name)) => header_name(name).map(Self::Trailer),
            Some(("request", part)) => Self::parse_request(part),
            _ => Err(
                "expected `$.path`, `css:`, `text:`, `after:`, a total such as `sum(`, `optional(`, `header:`, `trailer:`, `body` or `request:`",
            ),
        }
    }

    /// `name(argument)`, of which `rest` follows the opening parenthesis.
    fn parse_call(name: &str, rest: &str) -> Option<Result<Self, &'static str>> {
        let (name, spans_requests) =
            name.strip_prefix("all:").map_or((name, false), |name| (name, true));
        let function = Aggregate::ALL.into_iter().find(|function| function.as_str() == name);
        if function.is_none() && (name != "optional" || spans_requests) {
            return None;
        }
        let argument = rest.strip_suffix(')').ok_or("expected `)` at the end");
        Some(argument.and_then(|argument| Locator::parse(argument.trim())).and_then(|locator| {
            let last_step = locator.paths.last().and_then(|path| path.0.last());
            match (function, locator.whole_element()) {
                (Some(Aggregate::Count), Some(css)) if !spans_requests => {
                    Ok(Self::Count(css.into()))
                }
                (Some(function), _) => {
                    Total::new(function, locator, spans_requests).map(Self::Total)
                }
                (None, Some(css)) if !has_parent(css) => Err(
                    "`optional` needs a parent that exists, as in `optional(css:#owner .title)`",
                ),
                (None, None) if !last_step.is_some_and(PathStep::is_direct) => {
                    Err("`optional` takes an element, or a path that ends with a name or an index")
                }
                (None, _) => Ok(Self::Optional(locator)),
            }
        }))
    }

    fn parse_request(part: &str) -> Result<Self, &'static str> {
        match part.split_once(':') {
            None if part == "body" => Ok(Self::RequestBody),
            Some(("body", path)) => one_path(path).map(Self::RequestJson),
            Some(("header", name)) => header_name(name).map(Self::RequestHeader),
            Some(("query", name)) if !name.is_empty() => Ok(Self::RequestQuery(name.into())),
            Some(("form", name)) if !name.is_empty() => Ok(Self::RequestForm(name.into())),
            Some(("path", index)) => index
                .parse()
                .map(Self::RequestPath)
                .map_err(|_| "expected the number of a path segment, counted from 0"),
            _ => Err(
                "after `request:` comes `header:NAME`, `query:NAME`, `path:N`, `form:NAME`, `body` or `body:$.path`",
            ),
        }
    }
}

fn after_json_value(text: &str) -> Option<&str> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<de::IgnoredAny>();
    values.next()?.ok()?;
    text.get(values.byte_offset()..).filter(|rest| rest.is_empty() || rest.starts_with(' '))
}

fn header_name(name: &str) -> Result<String, &'static str> {
    if !is_token(name) {
        return Err("expected a header name, such as `Date`");
    }
    let mut starts_word = true;
    let recase = |c: char| {
        let upper = std::mem::replace(&mut starts_word, c == '-');
        if upper { c.to_ascii_uppercase() } else { c.to_ascii_lowercase() }
    };
    Ok(name.chars().map(recase).collect())
}

impl From<JsonPath> for Selector {
    fn from(path: JsonPath) -> Self {
        Self::Value(Locator { element: None, cut: None, paths: vec![path] })
    }
}

impl FromStr for Selector {
    type Err = SelectorError;

    fn from_str(text: &str) -> Result<Self, SelectorError> {
        // The canonical spelling may have more escapes, and has to parse again.
        let fits = |selector: &Self| selector.to_string().len() <= MAX_SELECTOR_LEN;
        let parsed = Self::parse(text).and_then(|it| fits(&it).then_some(it).ok_or(TOO_LONG));
        parsed.map_err(|reason| SelectorError::new(text, reason))
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Value(locator) => locator.fmt(f),
            Self::Count(css) => write!(f, "count(css:{css})"),
            Self::Total(total) => total.fmt(f),
            Self::Optional(locator) => write!(f, "optional({locator})"),
            Self::Header(name) => write!(f, "header:{name}"),
            Self::AllHeaders => f.write_str("header:*"),
            Self::Trailer(name) => write!(f, "trailer:{name}"),
            Self::Body => f.write_str("body"),
            Self::RequestHeader(name) => write!(f, "request:header:{name}"),
            Self::RequestQuery(name) => write!(f, "request:query:{name}"),
            Self::RequestPath(index) => write!(f, "request:path:{index}"),
            Self::RequestBody => f.write_str("request:body"),
            Self::RequestJson(path) => write!(f, "request:body:{path}"),
            Self::RequestForm(name) => write!(f, "request:form:{name}"),
        }
    }
}

/// Whether `text` is a token of HTTP (RFC 9110, section 5.6.2), as the name of a header must be.
pub fn is_token(text: impl AsRef<[u8]>) -> bool {
    let is_allowed = |byte: &u8| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(byte);
    !text.as_ref().is_empty() && text.as_ref().iter().all(is_allowed)
}
