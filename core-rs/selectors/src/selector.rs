//! Every kind of selector, with its one canonical spelling.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{JsonPath, MAX_SELECTOR_LEN, SelectorError};

const OPERATORS: [&str; 10] =
    ["==", "!=", "<=", ">=", "<", ">", "in", "startswith", "endswith", "contains"];

const TOO_LONG: &str = "it is longer than 2048 bytes";

/// Names one part of an exchange. Two spellings of the same selector parse to equal values.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Selector {
    /// `$.a.b[0]`: one value of a JSON response.
    Json(JsonPath),
    /// `css:#balance`: the text of one HTML element. The CSS itself is parsed where it is used.
    Css(String),
    /// `css:script#data $.a.b`: one value of the JSON that a script element holds.
    Script {
        /// Selects the script element.
        css: String,
        /// Selects the value inside it.
        path: JsonPath,
    },
    /// `text:Balance: {} EUR`: what stands between two literal sides.
    Text {
        /// The left side, never empty.
        before: String,
        /// The right side, never empty.
        after: String,
    },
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
            let Some(operator) = OPERATORS.iter().find(|operator| rest.starts_with(**operator))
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
        // Spaces at the end of a pattern are part of its right side.
        if let Some(pattern) = text.trim_start().strip_prefix("text:") {
            return match pattern.split_once("{}") {
                Some((_, after)) if after.contains("{}") => Err("a pattern holds `{}` only once"),
                Some(("", _) | (_, "")) | None => {
                    Err("a pattern has text on both sides of `{}`, as in `text:Total: {} EUR`")
                }
                Some((before, after)) => {
                    Ok(Self::Text { before: before.into(), after: after.into() })
                }
            };
        }
        let text = text.trim();
        if text.starts_with('$') {
            return JsonPath::parse(text).map(Self::Json);
        }
        match text.split_once(':') {
            None if text == "body" => Ok(Self::Body),
            Some(("css", css)) => Self::parse_css(css.trim_start()),
            Some(("header", "*")) => Ok(Self::AllHeaders),
            Some(("header", name)) => header_name(name).map(Self::Header),
            Some(("trailer", name)) => header_name(name).map(Self::Trailer),
            Some(("request", part)) => Self::parse_request(part),
            _ => Err(
                "expected `$.path`, `css:`, `text:`, `header:`, `trailer:`, `body` or `request:`",
            ),
        }
    }

    fn parse_css(css: &str) -> Result<Self, &'static str> {
        if css.is_empty() || css.starts_with('$') {
            return Err("expected a CSS selector after `css:`, as in `css:#balance`");
        }
        let Some(at) = json_path_start(css) else { return Ok(Self::Css(css.into())) };
        let element = css[..at].trim_end();
        // In the canonical spelling it would escape the space, and the path would read as CSS.
        if (element.len() - element.trim_end_matches('\\').len()) % 2 == 1 {
            return Err("the CSS before the path ends in a backslash");
        }
        Ok(Self::Script { css: element.into(), path: JsonPath::parse(&css[at..])? })
    }

    fn parse_request(part: &str) -> Result<Self, &'static str> {
        match part.split_once(':') {
            None if part == "body" => Ok(Self::RequestBody),
            Some(("body", path)) => JsonPath::parse(path).map(Self::RequestJson),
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

/// Where a `$` follows a space outside brackets and quotes, which CSS never allows.
fn json_path_start(css: &str) -> Option<usize> {
    let (mut quote, mut bracketed, mut previous) = (None, false, '\0');
    let mut chars = css.char_indices();
    while let Some((at, c)) = chars.next() {
        match (c, quote) {
            ('\\', _) => drop(chars.next()),
            (c, Some(open)) if c == open => quote = None,
            ('\'' | '"', None) => quote = Some(c),
            ('[' | ']', None) => bracketed = c == '[',
            ('$', None) if !bracketed && previous == ' ' => return Some(at),
            _ => {}
        }
        previous = c;
    }
    None
}

fn after_json_value(text: &str) -> Option<&str> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<de::IgnoredAny>();
    values.next()?.ok()?;
    text.get(values.byte_offset()..).filter(|rest| rest.is_empty() || rest.starts_with(' '))
}

fn header_name(name: &str) -> Result<String, &'static str> {
    if name.is_empty()
        || !name.bytes().all(|b| b.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&b))
    {
        return Err("expected a header name, such as `Date`");
    }
    let mut starts_word = true;
    let recase = |c: char| {
        let upper = std::mem::replace(&mut starts_word, c == '-');
        if upper { c.to_ascii_uppercase() } else { c.to_ascii_lowercase() }
    };
    Ok(name.chars().map(recase).collect())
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
            Self::Json(path) => path.fmt(f),
            Self::Css(css) => write!(f, "css:{css}"),
            Self::Script { css, path } => write!(f, "css:{css} {path}"),
            Self::Text { before, after } => write!(f, "text:{before}{{}}{after}"),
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

impl Serialize for Selector {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Selector {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
