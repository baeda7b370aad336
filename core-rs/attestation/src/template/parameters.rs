//! The values that a template leaves to whoever asks for the proof.

use std::collections::{BTreeMap, BTreeSet};

use jurat_claims::{Op, Operand, Predicate, ValueType};
use serde::{Deserialize, Serialize};

use super::common::INVALID;
use super::common::is_default;
use super::relative::Times;
use crate::{
    error::{Error, Result, ensure},
    text::quoted,
};

pub(super) const MAX_PARAMETERS: usize = 64;
const MAX_NAME_LEN: usize = 64;
const TYPES: [ValueType; 5] =
    [ValueType::Number, ValueType::Date, ValueType::Instant, ValueType::Time, ValueType::String];

pub(super) type Parameters = BTreeMap<String, Parameter>;

/// A value that the asker fills in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct Parameter {
    #[serde(rename = "type")]
    #[cfg_attr(feature = "schema", schemars(with = "String", extend("enum" = TYPES)))]
    kind: ValueType,
    /// A string, also for a number. It is required of the asker if it is absent here.
    #[serde(default, skip_serializing_if = "is_default")]
    value: Option<String>,
}

/// A value as a template writes it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
#[serde(untagged, deny_unknown_fields)]
#[serde(
    expecting = "a value is a string, also for a number, or a list of strings, or an object that names a parameter"
)]
pub(super) enum Given {
    Outright(#[cfg_attr(feature = "schema", schemars(with = "crate::schema::Operand"))] Operand),
    Parameter { parameter: String },
}

/// Gives parameters the asker's values.
pub(super) fn fill(parameters: &mut Parameters, values: &[(&str, &str)]) -> Result<()> {
    for (index, (name, value)) in values.iter().enumerate() {
        let Some(parameter) = parameters.get_mut(*name) else {
            let known: Vec<_> = parameters.keys().map(|name| quoted(name)).collect();
            let known = if known.is_empty() { "none".into() } else { known.join(", ") };
            let message =
                format!("The template has no parameter {}. It has {known}.", quoted(name));
            return Err(Error::new("unknown_parameter", message));
        };
        ensure!(
            values[..index].iter().all(|(earlier, _)| earlier != name),
            "invalid_parameter",
            "The parameter {} is given twice. Keep one.",
            quoted(name)
        );
        parameter.value = Some((*value).into());
    }
    Ok(())
}

/// Refuses a parameter that has no value of its type.
pub(super) fn validate(parameters: &Parameters) -> Result<()> {
    ensure!(
        parameters.len() <= MAX_PARAMETERS,
        INVALID,
        "A template has at most {MAX_PARAMETERS} parameters."
    );
    for (name, Parameter { kind, value }) in parameters {
        ensure!(
            is_name(name),
            INVALID,
            "A parameter's name is 1 to {MAX_NAME_LEN} ASCII letters, digits and underscores, and {} is not.",
            quoted(name)
        );
        ensure!(
            TYPES.contains(kind),
            INVALID,
            "A parameter is a number, a date, an instant, a time or a string."
        );
        let value = value.clone().ok_or_else(|| {
            let message = format!("The template needs a {kind} for its parameter \"{name}\".");
            Error::new("missing_parameter", message)
        })?;
        Predicate::new(*kind, Op::Eq, Operand::One(value), None).map_err(|cause| {
            let message = format!("The parameter \"{name}\" is not a valid {kind}: {cause}");
            Error::new("invalid_parameter", message)
        })?;
    }
    Ok(())
}

pub(super) fn is_name(text: &str) -> bool {
    (1..=MAX_NAME_LEN).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// What a template's open values are worked out from. It notes what they used.
pub(super) struct Scope<'a> {
    parameters: &'a Parameters,
    times: Times,
    used: BTreeSet<&'a str>,
    pub is_dated: bool,
}

impl<'a> Scope<'a> {
    pub fn new(parameters: &'a Parameters, times: Times) -> Self {
        Self { parameters, times, used: BTreeSet::new(), is_dated: false }
    }

    pub fn times(&mut self) -> Times {
        self.is_dated = true;
        self.times
    }

    /// A parameter's type and value.
    pub fn parameter(&mut self, name: &str) -> Result<(ValueType, &'a str)> {
        let (name, parameter) = self.parameters.get_key_value(name).ok_or_else(|| {
            Error::new(INVALID, format!("List {} in the template's parameters.", quoted(name)))
        })?;
        self.used.insert(name);
        Ok((parameter.kind, parameter.value.as_deref().unwrap_or_default()))
    }

    /// What a value stands for, in an item of this type.
    pub fn operand(&mut self, given: &Given, kind: Option<&str>) -> Result<Operand> {
        let name = match given {
            Given::Outright(operand) => return Ok(operand.clone()),
            Given::Parameter { parameter } => parameter,
        };
        let (own, value) = self.parameter(name)?;
        ensure!(
            kind.is_none_or(|kind| kind == own.as_str()),
            INVALID,
            "The parameter \"{name}\" is a {own}, and is used in an item of another type."
        );
        Ok(Operand::One(value.into()))
    }

    /// An asker would believe that the value of an unused parameter is checked.
    pub fn require_all_used(&self) -> Result<()> {
        match self.parameters.keys().find(|name| !self.used.contains(name.as_str())) {
            None => Ok(()),
            Some(name) => Err(Error::new(
                INVALID,
                format!("Nothing in the template uses its parameter \"{name}\"."),
            )),
        }
    }
}
