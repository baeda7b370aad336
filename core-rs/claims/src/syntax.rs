//! Claims and commitments as users type them.

use std::{fmt, str::FromStr};

use jurat_selectors::Selector;

use crate::{
    Carrier, Date, Encoding, Error, NumberFormat, Op, Operand, Predicate, Value, ValueType,
    amount::Amount,
};

/// `SELECTOR OP VALUE [as FORMAT]`, where VALUE is JSON.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClaimSpec {
    /// The hidden value.
    pub selector: Selector,
    /// What is claimed of it. Its number format may still have to be [settled](Predicate::settle).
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

/// Parses `OP VALUE [as FORMAT]`. A string of the form `YYYY-MM-DD` is a date wherever one can be.
impl FromStr for Predicate {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        let (op, rest) = Op::ALL
            .iter()
            .find_map(|op| Some((*op, text.strip_prefix(op.as_str())?.trim_start())))
            .ok_or(Error::Syntax("a claim has the form `SELECTOR OP VALUE`"))?;
        let (word, after_word) = rest.split_once(' ').unwrap_or((rest, ""));
        let (value_type, value, rest) = if matches!(word, "true" | "false" | "null") {
            let value_type = if word == "null" { ValueType::Null } else { ValueType::Boolean };
            (value_type, Operand::One(word.into()), after_word)
        } else if rest.starts_with(|c: char| c == '-' || c.is_ascii_digit()) {
            // A JSON parser would round the number.
            if word.parse::<Date>().is_ok() {
                return Err(Error::Syntax("a date needs double quotes, as in \"2008-12-25\""));
            }
            (ValueType::Number, Operand::One(word.into()), after_word)
        } else {
            let mut stream = serde_json::Deserializer::from_str(rest).into_iter();
            let value = stream.next().and_then(Result::ok).ok_or(Error::Syntax(
                "the value of a claim is a number, a string in double quotes, a list of such \
                 strings, true, false or null",
            ))?;
            let is_date = op.is_for_numbers()
                && matches!(&value, Operand::One(text) if text.parse::<Date>().is_ok());
            let value_type = if is_date { ValueType::Date } else { ValueType::String };
            (value_type, value, &rest[stream.byte_offset()..])
        };
        let format = match rest.trim_start() {
            "" => None,
            rest => Some(rest.strip_prefix("as ").ok_or(Error::Syntax(
                "only a number format, such as `as 1,234.56`, may follow the value of a claim",
            ))?),
        };
        Self::new(value_type, op, value, format)
    }
}

/// `SELECTOR [as number | FORMAT | date | text | text(WIDTH)] [scale N]`.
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
    pub fn settle(&self, carrier: &Carrier, source: &[u8]) -> Result<Encoding, Error> {
        let encoding = match &self.encoding {
            Some(Encoding::Number { format, scale }) => Encoding::Number {
                format: NumberFormat::settle(format.as_ref(), carrier, source)?,
                scale: *scale,
            },
            Some(named) => named.clone(),
            None => infer(carrier, source)?,
        };
        encoding.encode(&encoding.read(carrier, source)?)?;
        Ok(encoding)
    }
}

fn infer(carrier: &Carrier, source: &[u8]) -> Result<Encoding, Error> {
    match NumberFormat::settle(None, carrier, source) {
        Ok(format) if NumberFormat::parts(format.as_ref()).0.is_none_or(Amount::has_affix) => {
            Ok(Encoding::Number { format, scale: Encoding::DEFAULT_SCALE })
        }
        Err(error) if error == Error::AmbiguousNumber || carrier.is_bare_json(source) => Err(error),
        _ if Value::date(carrier, source).is_ok() => Ok(Encoding::Date),
        _ => Ok(Encoding::Text { width: Encoding::DEFAULT_WIDTH }),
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
                "text" | "string" => Encoding::Text { width: Encoding::DEFAULT_WIDTH },
                name => match name.strip_prefix("text(").and_then(|rest| rest.strip_suffix(')')) {
                    Some(width) => Encoding::Text { width: width.parse().unwrap_or(0) },
                    None => number(Some(name.parse().ok()?)),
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
                "; after `as` comes number, date, text, text(WIDTH) or a format such as 1,234.56";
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
            Some(Encoding::Text { width }) => write!(f, " as text({width})"),
        }
    }
}
