//! Claims and commitments as users type them.

use std::{fmt, str::FromStr};

use crate::selectors::Selector;

use crate::{
    DateFormat, Encoding, Error, Notation, NumberFormat, Op, Operand, Predicate, Value, ValueType,
    amount::{self, Amount},
    notation::ReadLimits,
    predicate::Bound,
};

/// `SELECTOR OP VALUE [as FORMAT]`, where VALUE is JSON.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClaimSpec {
    /// The hidden value.
    pub selector: Selector,
    /// What is claimed of it. Its format may still have to be [settled](Predicate::settle).
    pub predicate: Predicate,
}

impl FromStr for ClaimSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (selector, rest) =
            Selector::split_prefix(text).map_err(|error| Error::Selector(error.to_string()))?;
        Ok(Self { selector, predicate: rest.parse()? })
    }
}

impl fmt::Display for ClaimSpec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.selector, self.predicate)
    }
}

/// Parses `OP VALUE [as FORMAT]`. A string in ISO form is a date, an instant or a time wherever one can be,
/// unless `as text` follows.
impl FromStr for Predicate {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        let (op, rest) = Op::ALL
            .iter()
            .find_map(|op| Some((*op, text.strip_prefix(op.as_str())?.trim_start())))
            .ok_or(Error::Syntax("a claim has the form `SELECTOR OP VALUE`"))?;
        let is_quoted = rest.starts_with(['"', '[']);
        let (value_type, value, rest) = split_operand(op, rest)?;
        let format = match rest.trim_start() {
            "" => None,
            rest => Some(rest.strip_prefix("as ").map(str::trim).ok_or(Error::Syntax(
                "only a format, such as `as 1,234.56` or `as DD.MM.YYYY`, may follow the value of a claim",
            ))?),
        };
        if let Some(name @ ("text" | "long text")) = format.filter(|_| is_quoted) {
            let mut predicate = Self::new(ValueType::String, op, value, None)?;
            predicate.bound = Bound::Text { is_long: name != "text" };
            return Ok(predicate);
        }
        if value_type == ValueType::String
            && format.is_some_and(|it| it.parse::<DateFormat>().is_ok())
        {
            return Err(Error::Syntax(
                "whatever the site's format, write the bound in ISO form: \"2026-03-04\", \
                 \"2026-03-04T09:15:00Z\" or \"09:15\"",
            ));
        }
        Self::new(value_type, op, value, format)
    }
}

/// The operand at the start of `text` with its type, and what follows it.
fn split_operand(op: Op, text: &str) -> Result<(ValueType, Operand, &str), Error> {
    let (word, rest) = text.split_once(' ').unwrap_or((text, ""));
    let value_type = match word {
        "true" | "false" => ValueType::Boolean,
        "null" => ValueType::Null,
        _ if Operand::One(word.into()).evident_type(Op::Eq) != ValueType::String => {
            return Err(Error::Syntax("a date or time needs double quotes, as in \"2008-12-25\""));
        }
        // A JSON parser would round the number.
        _ if word.starts_with(|c: char| c == '-' || c.is_ascii_digit()) => ValueType::Number,
        _ => {
            let mut stream = serde_json::Deserializer::from_str(text).into_iter();
            let value: Operand = stream.next().and_then(Result::ok).ok_or(Error::Syntax(
                "the value of a claim is a number, a string in double quotes, a list of such strings, \
                 true, false or null",
            ))?;
            return Ok((value.evident_type(op), value, &text[stream.byte_offset()..]));
        }
    };
    Ok((value_type, Operand::One(word.into()), rest))
}

/// `SELECTOR [as number | FORMAT | date | instant | time | text | text(WIDTH)] [scale N]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommitSpec {
    /// The hidden value.
    pub selector: Selector,
    /// The type that was named, if any. A number's format may still be open.
    pub encoding: Option<Encoding>,
}

impl CommitSpec {
    /// The encoding of the value written as `source`, which is sure to fit it.
    ///
    /// With no type named, a JSON number or an amount with a currency or unit is a number, an ISO date is
    /// a date, and all else is text: a postal code is no number.
    pub fn settle(&self, notation: &Notation, source: &[u8]) -> Result<Encoding, Error> {
        let encoding = match &self.encoding {
            Some(Encoding::Number { format, scale }) => Encoding::Number {
                format: NumberFormat::settle(format.as_ref(), notation, source)?,
                scale: *scale,
            },
            // ISO 8601 stands for any format of its type, as it does in a claim that names none.
            Some(named) if named.is_iso() && named.read(notation, source).is_err() => {
                Encoding::Moment {
                    format: DateFormat::infer(named.value_type(), None, notation, source)?,
                }
            }
            Some(named) => named.clone(),
            None => infer(notation, source)?,
        };
        let encoding = match encoding {
            Encoding::Text { width } if notation.is_long(source) => Encoding::LongText { width },
            other => other,
        };
        encoding.encode(&encoding.read(notation, source)?)?;
        Ok(encoding)
    }
}

fn infer(notation: &Notation, source: &[u8]) -> Result<Encoding, Error> {
    let text = Encoding::Text { width: Encoding::DEFAULT_WIDTH };
    match NumberFormat::settle(None, notation, source) {
        // "12 Downing" is no amount.
        _ if notation
            .decode(source, ReadLimits::NUMBER)
            .is_ok_and(|it| amount::ends_in_word(&it)) =>
        {
            Ok(text)
        }
        Ok(format) if NumberFormat::parts(format.as_ref()).0.is_none_or(Amount::has_affix) => {
            Ok(Encoding::Number { format, scale: Encoding::DEFAULT_SCALE })
        }
        Err(error @ (Error::AmbiguousNumber | Error::AmbiguousSign)) => Err(error),
        Err(error) if notation.is_bare_json(source) => Err(error),
        _ if Value::date(notation, source).is_ok() => Ok(Encoding::Date),
        _ => Ok(text),
    }
}

impl FromStr for CommitSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let scaled = text.rsplit_once(" scale ").and_then(|(rest, scale)| {
            Some((rest, scale.trim().parse::<u32>().ok()?.try_into().unwrap_or(u8::MAX)))
        });
        let (text, scale) = scaled.map_or((text, None), |(rest, scale)| (rest, Some(scale)));
        let number =
            |format| Encoding::Number { format, scale: scale.unwrap_or(Encoding::DEFAULT_SCALE) };
        // ` as ` may also be part of the selector, as in `text:Signed in as {}.`
        let typed = text.rsplit_once(" as ").and_then(|(selector, name)| {
            let encoding = match name.trim() {
                "number" => number(None),
                "date" => Encoding::Date,
                "instant" => Encoding::Moment { format: DateFormat::iso_instant() },
                "time" => Encoding::Moment { format: DateFormat::iso_time() },
                "text" | "string" => Encoding::Text { width: Encoding::DEFAULT_WIDTH },
                name => match name.strip_prefix("text(").and_then(|rest| rest.strip_suffix(')')) {
                    Some(width) => Encoding::Text { width: width.parse().unwrap_or(0) },
                    None => match name.parse() {
                        Ok(format) => Encoding::Moment { format },
                        Err(_) => number(Some(name.parse().ok()?)),
                    },
                },
            };
            Some((selector, Some(encoding)))
        });
        let (selector, encoding) = typed.unwrap_or((text, scale.map(|_| number(None))));
        if let Some(encoding) = &encoding {
            encoding.validate()?;
            if scale.is_some() && encoding.value_type() != ValueType::Number {
                return Err(Error::Syntax("only a committed number has a scale"));
            }
        }
        let selector = Selector::from_str(selector).map_err(|error| {
            let hint =
                "; after `as` comes number, date, instant, time, text, text(WIDTH) or a format such as \
                 1,234.56 or DD.MM.YYYY";
            Error::Selector(format!("{error}{}", if selector.contains(" as ") { hint } else { "" }))
        })?;
        Ok(Self { selector, encoding })
    }
}

impl fmt::Display for CommitSpec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.selector.fmt(f)?;
        match &self.encoding {
            None => Ok(()),
            Some(Encoding::Number { format: None, scale }) => write!(f, " as number scale {scale}"),
            Some(Encoding::Number { format: Some(format), scale }) => {
                write!(f, " as {format} scale {scale}")
            }
            Some(Encoding::Date) => f.write_str(" as date"),
            Some(Encoding::Moment { format }) => write!(f, " as {format}"),
            Some(Encoding::Text { width } | Encoding::LongText { width }) => {
                write!(f, " as text({width})")
            }
        }
    }
}
