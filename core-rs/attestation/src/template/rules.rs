//! The fields, claims and commitments that a template lists.

use jurat_claims::selectors::Selector;
use jurat_claims::{
    ClaimSpec, CommitSpec, Decimal, Encoding, Format, Op, Operand, Predicate, ValueType,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::common::is_default;
use super::common::stated;
use super::common::{INVALID, Stated};
use super::{
    parameters::{Given, Scope},
    place::WrittenSelector,
    relative::{Relative, is_as_strong},
};
use crate::{
    Claim, Commitment, Field,
    error::{Error, Result, ensure},
    text::quoted,
};

pub(super) const MAX_LABEL_LEN: usize = 200;
pub(super) const FIELD_TYPES: [&str; 11] = [
    "string",
    "number",
    "boolean",
    "null",
    "object",
    "array",
    "date",
    "instant",
    "time",
    "bytes",
    Field::ABSENT,
];

/// The text around a value, as version 1 states it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct ContextRule {
    pub before: String,
    pub after: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct FieldRule {
    /// What the item means, for people. It takes no part in the check.
    #[serde(default, skip_serializing_if = "is_default")]
    pub label: Option<String>,
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub selector: WrittenSelector,
    #[serde(rename = "type", default, skip_serializing_if = "is_default")]
    pub kind: Option<String>,
    /// The value that the field must have. A string, also for a number.
    #[serde(default, skip_serializing_if = "is_default")]
    pub value: Option<Given>,
    /// What `value` stands for.
    #[serde(skip)]
    expected: Option<String>,
    /// How a number or date is written, such as `$1,234.56`, `cents`, `DD.MM.YYYY` or `epoch`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub format: Option<String>,
    /// Only version 1 has this, and it is ignored.
    #[serde(default, deserialize_with = "stated", skip_serializing_if = "is_default")]
    pub context: Stated<ContextRule>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct ClaimRule {
    /// What the item means, for people. It takes no part in the check.
    #[serde(default, skip_serializing_if = "is_default")]
    pub label: Option<String>,
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub selector: WrittenSelector,
    #[serde(rename = "type")]
    #[cfg_attr(feature = "schema", schemars(schema_with = "crate::schema::value_type"))]
    pub kind: ValueType,
    #[cfg_attr(feature = "schema", schemars(schema_with = "crate::schema::operator"))]
    pub op: Op,
    /// A string, also for a number. A list of them for `in`. A date may be as `18 years before`.
    pub value: Given,
    /// What `value` stands for, spelt as attestations do.
    #[serde(skip, default = "no_operand")]
    operand: Operand,
    /// How a number or date is written, such as `$1,234.56`, `cents`, `DD.MM.YYYY` or `epoch`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub format: Option<String>,
    /// Only version 1 has this, and it is ignored.
    #[serde(default, deserialize_with = "stated", skip_serializing_if = "is_default")]
    pub context: Stated<ContextRule>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct CommitmentRule {
    /// What the item means, for people. It takes no part in the check.
    #[serde(default, skip_serializing_if = "is_default")]
    pub label: Option<String>,
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub selector: WrittenSelector,
    #[serde(rename = "type")]
    #[cfg_attr(feature = "schema", schemars(schema_with = "crate::schema::value_type"))]
    pub kind: ValueType,
    /// The decimal places that a number keeps.
    #[serde(default, skip_serializing_if = "is_default")]
    pub scale: Option<u8>,
    /// The bytes to which a string is padded.
    #[serde(default, skip_serializing_if = "is_default")]
    pub width: Option<u16>,
    /// How a number or date is written, such as `$1,234.56`, `cents`, `DD.MM.YYYY` or `epoch`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub format: Option<String>,
    /// Only version 1 has this, and it is ignored.
    #[serde(default, deserialize_with = "stated", skip_serializing_if = "is_default")]
    pub context: Stated<ContextRule>,
}

fn no_operand() -> Operand {
    Operand::Many(Vec::new())
}

/// One listed item, against which attested items are held.
pub(super) trait Rule<Item> {
    fn admits(&self, item: &Item) -> bool;

    /// The selector and the value that a proof must have, once all is filled in.
    fn resolved(&self) -> (&Selector, Option<Value>);
}

impl FieldRule {
    /// The field that a proof must have, if its value is fixed.
    pub fn fixed(&self) -> Option<Field> {
        Some(Field {
            selector: self.selector.to_string(),
            kind: self.kind.clone().unwrap_or_else(|| "string".into()),
            value: self.expected.clone()?,
            format: self.format.clone(),
            context: None,
        })
    }

    pub fn resolve(&mut self, scope: &mut Scope) -> Result<()> {
        self.selector.resolve(scope)?;
        let Some(given) = &self.value else { return Ok(()) };
        let Operand::One(text) = scope.operand(given, self.kind.as_deref())? else {
            return Err(Error::new(
                INVALID,
                "A field's value is one string. Claim `in` for a list.",
            ));
        };
        ensure!(
            self.kind.as_deref() != Some("number") || text.parse::<Decimal>().is_ok(),
            INVALID,
            "Write the value of a number as JSON does, such as \"10000\" or \"-0.5\"."
        );
        self.expected = Some(text);
        Ok(())
    }

    pub fn validate(&self) -> Result<()> {
        ensure!(
            self.kind.as_deref().is_none_or(|kind| FIELD_TYPES.contains(&kind)),
            INVALID,
            "A field's type is one of {}.",
            FIELD_TYPES.join(", ")
        );
        match self.kind.as_deref().and_then(|kind| kind.parse().ok()) {
            Some(kind) => validate_format(&self.selector, kind, &self.format)?,
            None => ensure!(
                self.format.is_none(),
                INVALID,
                "Only a field of the type number, date, instant or time has a format."
            ),
        }
        validate_place(&self.selector)
    }
}

impl Rule<Field> for FieldRule {
    fn admits(&self, field: &Field) -> bool {
        self.selector.to_string() == field.selector
            && (self.kind.as_ref().is_none_or(|kind| *kind == field.kind)
                || field.kind == Field::ABSENT)
            && self.format == field.format
            && self.expected.as_ref().is_none_or(|expected| has_value(field, expected))
    }

    fn resolved(&self) -> (&Selector, Option<Value>) {
        (&self.selector, self.expected.as_deref().map(Value::from))
    }
}

/// A number is compared exactly, however it is spelt: `7.50` is `7.5`.
fn has_value(field: &Field, expected: &str) -> bool {
    let number = |text: &str| text.parse::<Decimal>().ok().filter(|_| field.kind == "number");
    field.value == expected
        || number(&field.value).is_some_and(|found| Some(found) == number(expected))
}

impl ClaimRule {
    /// The claim that a proof must have.
    pub fn claim(&self) -> Claim {
        Claim {
            selector: self.selector.to_string(),
            kind: self.kind.to_string(),
            op: self.op.to_string(),
            value: json!(self.operand),
            format: self.format.clone(),
            context: None,
        }
    }

    /// Whether this says that a selector's match is its only one.
    pub fn is_only_match(&self) -> bool {
        matches!(*self.selector, Selector::Count(_))
            && self.op == Op::Eq
            && self.operand == Operand::One("1".into())
    }

    /// `count(css:CSS) == 1`
    pub fn only_match(css: &str) -> Self {
        Self {
            selector: Selector::Count(css.into()).into(),
            kind: ValueType::Number,
            op: Op::Eq,
            label: None,
            value: Given::Outright(Operand::One("1".into())),
            operand: Operand::One("1".into()),
            format: None,
            context: None,
        }
    }

    pub fn validate(&self) -> Result<()> {
        self.spec()?;
        ensure!(
            !self.selector.is_text() || !matches!(self.kind, ValueType::Boolean | ValueType::Null),
            INVALID,
            "Only a JSON value is true, false or null. Compare text with a string."
        );
        validate_format(&self.selector, self.kind, &self.format)?;
        validate_place(&self.selector)
    }

    /// Also writes `10000.00` as `10000`, as attestations do.
    pub fn resolve(&mut self, scope: &mut Scope) -> Result<()> {
        self.selector.resolve(scope)?;
        if let Some(text) = self.relative_bound() {
            let relative = Relative::parse(text).ok_or_else(|| {
                let form = Relative::FORM;
                Error::new(INVALID, format!("A date is written YYYY-MM-DD, or as {form}."))
            })?;
            ensure!(
                matches!(self.op, Op::Lt | Op::Le | Op::Gt | Op::Ge),
                INVALID,
                "A date that is counted from the answer is compared with <, <=, > or >=."
            );
            self.operand = Operand::One(relative.date(scope.times().for_bound(self.op)));
            return Ok(());
        }
        self.operand = scope.operand(&self.value, Some(self.kind.as_str()))?;
        self.operand = self.spec()?.predicate.value().clone();
        if let Given::Outright(operand) = &mut self.value {
            operand.clone_from(&self.operand);
        }
        Ok(())
    }

    /// The bound, if it is a date in words.
    pub fn relative_bound(&self) -> Option<&str> {
        let Given::Outright(Operand::One(text)) = &self.value else { return None };
        let is_in_words = text.ends_with(|c: char| c.is_ascii_lowercase());
        (self.kind == ValueType::Date && is_in_words).then_some(text)
    }

    /// A bound that moves with the day may be met by a stronger one, which a prover sends near midnight.
    fn admits_value(&self, value: &Value) -> bool {
        match (self.relative_bound(), value.as_str(), &self.operand) {
            (Some(_), Some(proven), Operand::One(wanted)) => is_as_strong(self.op, proven, wanted),
            _ => json!(self.operand) == *value,
        }
    }

    pub fn spec(&self) -> Result<ClaimSpec> {
        let predicate =
            Predicate::new(self.kind, self.op, self.operand.clone(), self.format.as_deref())?;
        Ok(ClaimSpec { selector: (*self.selector).clone(), predicate })
    }
}

impl Rule<Claim> for ClaimRule {
    fn admits(&self, claim: &Claim) -> bool {
        self.selector.to_string() == claim.selector
            && self.kind.as_str() == claim.kind
            && self.op.as_str() == claim.op
            && self.admits_value(&claim.value)
            && self.format == claim.format
    }

    fn resolved(&self) -> (&Selector, Option<Value>) {
        (&self.selector, Some(json!(self.operand)))
    }
}

impl CommitmentRule {
    pub fn validate(&self) -> Result<()> {
        ensure!(
            self.kind == ValueType::Number || self.scale.is_none(),
            INVALID,
            "Only a committed number has a scale."
        );
        ensure!(
            self.kind == ValueType::String || self.width.is_none(),
            INVALID,
            "Only a committed string has a width."
        );
        self.spec()?;
        validate_format(&self.selector, self.kind, &self.format)?;
        validate_place(&self.selector)
    }

    pub fn spec(&self) -> Result<CommitSpec> {
        let encoding = match self.kind {
            ValueType::Number => Encoding::Number {
                format: self.format.as_deref().map(str::parse).transpose()?,
                scale: self.scale.unwrap_or(Encoding::DEFAULT_SCALE),
            },
            ValueType::Date if self.format.is_none() => Encoding::Date,
            ValueType::Date | ValueType::Instant | ValueType::Time => {
                let missing = "Give the format of a committed instant or time, such as \
                    \"YYYY-MM-DDTHH:mm:ssZ\", \"epoch\" or \"HH:mm:ss\".";
                let format = self.format.as_deref().ok_or_else(|| Error::new(INVALID, missing))?;
                Encoding::Moment { format: format.parse()? }
            }
            ValueType::String => {
                Encoding::Text { width: self.width.unwrap_or(Encoding::DEFAULT_WIDTH) }
            }
            ValueType::Boolean | ValueType::Null => {
                return Err(Error::new(
                    INVALID,
                    "True, false and null are claimed, not committed.",
                ));
            }
        };
        let read = encoding.value_type();
        ensure!(read == self.kind, INVALID, "A commitment in this format has the type {read}.");
        encoding.validate()?;
        Ok(CommitSpec { selector: (*self.selector).clone(), encoding: Some(encoding) })
    }
}

impl Rule<Commitment> for CommitmentRule {
    fn admits(&self, commitment: &Commitment) -> bool {
        self.selector.to_string() == commitment.selector
            && self.kind.as_str() == commitment.kind
            && (self.scale.is_none() || self.scale == commitment.scale)
            && self.format == commitment.format
    }

    fn resolved(&self) -> (&Selector, Option<Value>) {
        (&self.selector, None)
    }
}

/// Left to the prover, the format could turn "10.000" into ten thousand, or March into April.
fn validate_format(selector: &Selector, kind: ValueType, format: &Option<String>) -> Result<()> {
    let parsed = format.as_deref().map(|format| Format::new(kind, format)).transpose()?;
    let has_sample = matches!(&parsed, Some(Format::Number(format)) if format.is_text());
    ensure!(
        !selector.is_text() || kind != ValueType::Number || has_sample,
        INVALID,
        "The number at {} is written as text, so give its format, such as \"$1,234.56\" or \"1234.56 in cents\".",
        quoted(&selector.to_string())
    );
    let Some((format, parsed)) = format.as_ref().zip(parsed) else { return Ok(()) };
    let canonical = parsed.to_string();
    ensure!(
        canonical == *format,
        INVALID,
        "Write the format {} as {}.",
        quoted(format),
        quoted(&canonical)
    );
    Ok(())
}

fn validate_place(selector: &Selector) -> Result<()> {
    ensure!(
        *selector != Selector::AllHeaders,
        INVALID,
        "`header:*` is not one value. List each header."
    );
    ensure!(
        !selector.is_request(),
        INVALID,
        "Fields, claims and commitments are parts of the response. Fix a part of the request in its path, query or body."
    );
    Ok(())
}
